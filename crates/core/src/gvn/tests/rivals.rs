//! What LLVM has in only one of `gvn` and `newgvn`.

use expect_test::expect;

use super::{rewrite, stays};
use crate::testing::{emit, steps};

const FLAG: &str = "
    define i32 @f(i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %x = phi i32 [ 1, %entry ], [ %y, %latch ]
      %changed = icmp ne i32 %x, 1
      br i1 %changed, label %reset, label %latch
    reset:
      %two = add i32 %x, %n
      br label %latch
    latch:
      %y = phi i32 [ %two, %reset ], [ %x, %loop ]
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret i32 %y
    }";

#[test]
fn optimism_finds_a_constant_that_only_a_dead_edge_would_change() {
    rewrite(
        "gvn",
        FLAG,
        expect![[r#"
        entry:
        br label %loop
        loop:
        %i = phi i32 [ 0, %entry ], [ %next, %latch ]
        br i1 false, label %reset, label %latch
        reset:
        br label %latch
        latch:
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %n
        br i1 %more, label %loop, label %exit
        exit:
        ret i32 1
    "#]],
    );
    assert_eq!(emit("gvn optimistic=off", FLAG), FLAG);
}

#[test]
fn the_steps_make_withdraw_and_confirm_assumptions() {
    let told = steps("gvn", FLAG);
    let about_assumptions =
        told.lines().filter(|line| ["assum", "withdrawn"].iter().any(|word| line.contains(word)));
    expect![[r#"
        Ignore the back edges, and assume that %i is 0.
        Ignore the back edges, and assume that %x is 1.
        That %i is 0 is withdrawn, for a back edge brings something else. It gets a number of its own.
        A further trip over the loop %loop changes nothing, so what is still assumed is confirmed.
        %x is replaced by 1, because that holds on entry to its loop, and holds again after each trip on which it is assumed.
    "#]].assert_eq(&about_assumptions.fold(String::new(), |all, line| all + line + "\n"));
}

#[test]
fn twin_counters_keep_only_the_flags_that_both_have() {
    let text = "
        define i32 @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
          %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
          %i.next = add nsw nuw i32 %i, 3
          %j.next = add nuw i32 %j, 3
          %more = icmp ult i32 %j.next, %n
          br i1 %more, label %loop, label %exit
        exit:
          ret i32 %j
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        entry:
        br label %loop
        loop:
        %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
        %i.next = add nuw i32 %i, 3
        %more = icmp ult i32 %i.next, %n
        br i1 %more, label %loop, label %exit
        exit:
        ret i32 %i
    "#]],
    );
}

#[test]
fn a_load_is_carried_round_a_loop_from_a_split_edge() {
    let text = "
        define void @f(ptr %a, i64 %n, i1 %any) {
        entry:
          br i1 %any, label %loop, label %exit
        loop:
          %i = phi i64 [ 3, %entry ], [ %next, %loop ]
          %here = getelementptr i16, ptr %a, i64 %i
          %left = getelementptr i8, ptr %here, i64 -2
          %last = load i16, ptr %left
          %half = lshr i16 %last, 1
          store i16 %half, ptr %here
          %next = add i64 %i, 1
          %more = icmp ult i64 %next, %n
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }";
    rewrite(
        "gvn load-pre=on",
        text,
        expect![[r#"
        entry:
        br i1 %any, label %split, label %exit
        split:
        %here.pre = getelementptr i16, ptr %a, i64 3
        %left.pre = getelementptr i8, ptr %here.pre, i64 -2
        %last.pre = load i16, ptr %left.pre
        br label %loop
        loop:
        %last.phi = phi i16 [ %last.pre, %split ], [ %half, %loop ]
        %i = phi i64 [ 3, %split ], [ %next, %loop ]
        %here = getelementptr i16, ptr %a, i64 %i
        %left = getelementptr i8, ptr %here, i64 -2
        %half = lshr i16 %last.phi, 1
        store i16 %half, ptr %here
        %next = add i64 %i, 1
        %more = icmp ult i64 %next, %n
        br i1 %more, label %loop, label %exit
        exit:
        ret void
    "#]],
    );
}

#[test]
fn a_header_load_after_a_write_is_not_hoisted() {
    let text = "define void @f(ptr %p, ptr %q) {\nentry:\n br label %loop\nloop:\n store i32 1, ptr %q\n %v = load i32, ptr %p\n br label %loop\n}";
    assert_eq!(emit("gvn load-pre=on", text), text);
}

#[test]
fn loads_see_through_selects_copies_lanes_and_fills() {
    let text = "
        define void @f(ptr noalias %p, ptr noalias %q, i1 %c, <2 x i32> %v, i64 %i) {
          %zeros = alloca [4 x i32]
          call void @llvm.memset.p0.i64(ptr %zeros, i8 0, i64 16, i1 false)
          store <2 x i32> %v, ptr %p
          call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
          %high = getelementptr i32, ptr %q, i64 1
          %either = select i1 %c, ptr %high, ptr %p
          %x = load i32, ptr %either
          %any = getelementptr i32, ptr %zeros, i64 %i
          %y = load i32, ptr %any
          call void @use(i32 %x, i32 %y)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %zeros = alloca [4 x i32]
        call void @llvm.memset.p0.i64(ptr %zeros, i8 0, i64 16, i1 false)
        store <2 x i32> %v, ptr %p
        call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
        %high = getelementptr i32, ptr %q, i64 1
        %either = select i1 %c, ptr %high, ptr %p
        %x.extractelement = extractelement <2 x i32> %v, i64 1
        %x.extractelement1 = extractelement <2 x i32> %v, i64 0
        %x.select = select i1 %c, i32 %x.extractelement, i32 %x.extractelement1
        %any = getelementptr i32, ptr %zeros, i64 %i
        call void @use(i32 %x.select, i32 0)
        ret void
    "#]],
    );
}

#[test]
fn a_store_of_what_is_already_there_goes() {
    let function = |body: &str| {
        format!(
            "define void @f(ptr %p, ptr %q, i32 %x) {{\n {body}\n ret void\n}}\n!0 = !{{!1, !1, i64 0}}\n!1 = !{{!\"int\"}}"
        )
    };
    let repeated =
        "%v = load i32, ptr %p\n store i32 %v, ptr %p\n store i32 %x, ptr %q\n store i32 %x, ptr %q";
    rewrite(
        "gvn",
        &function(repeated),
        expect![[r#"
        %v = load i32, ptr %p
        store i32 %x, ptr %q
        ret void
    "#]],
    );
    stays(&function("%v = load i32, ptr %p\n store i32 %x, ptr %q\n store i32 %v, ptr %p"));
    stays(&function("store i32 %x, ptr %p\n store i32 %x, ptr %p, !tbaa !0"));
    stays(&function("store i32 %x, ptr %p\n store volatile i32 %x, ptr %p"));
}
