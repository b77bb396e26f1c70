use expect_test::expect;

use super::{rewrite, stays};

#[test]
fn parts_of_a_store_follow_the_byte_order() {
    let text = "define void @f(ptr %p, i64 %x) {
          store i64 %x, ptr %p
          %at = getelementptr i8, ptr %p, i64 4
          %half = load float, ptr %at
          %beyond = load i64, ptr %at
          call void @use(float %half, i64 %beyond)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        store i64 %x, ptr %p
        %at = getelementptr i8, ptr %p, i64 4
        %half.lshr = lshr i64 %x, 32
        %half.trunc = trunc i64 %half.lshr to i32
        %half.bitcast = bitcast i32 %half.trunc to float
        %beyond = load i64, ptr %at
        call void @use(float %half.bitcast, i64 %beyond)
        ret void
    "#]],
    );
    rewrite(
        "gvn",
        &format!("target datalayout = \"E\"\n{text}"),
        expect![[r#"
        store i64 %x, ptr %p
        %at = getelementptr i8, ptr %p, i64 4
        %half.trunc = trunc i64 %x to i32
        %half.bitcast = bitcast i32 %half.trunc to float
        %beyond = load i64, ptr %at
        call void @use(float %half.bitcast, i64 %beyond)
        ret void
    "#]],
    );
}

#[test]
fn fills_copies_constants_and_fresh_memory_are_read() {
    let text = r#"@text = constant { i8, [3 x i8], ptr } { i8 1, [3 x i8] c"abc", ptr @text }
        @weak = weak constant i8 1
        declare noalias ptr @calloc(i64, i64) allockind("alloc,zeroed") memory(inaccessiblemem: readwrite)
        define void @f(ptr noalias %p, ptr noalias %q, i8 %byte) {
          %slot = alloca i8
          %new = call ptr @calloc(i64 1, i64 8)
          call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 2, i1 false)
          call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @text, i64 4, i1 false)
          %filled = load i16, ptr %p
          %past = load i32, ptr %p
          %copied = load i16, ptr %q
          %self = load ptr, ptr getelementptr (i8, ptr @text, i64 8)
          %replaceable = load i8, ptr @weak
          %unwritten = load i8, ptr %slot
          %zeroed = load double, ptr %new
          call void @use(i16 %filled, i32 %past, i16 %copied, ptr %self, i8 %replaceable, i8 %unwritten, double %zeroed)
          ret void
        }"#;
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %slot = alloca i8
        %new = call ptr @calloc(i64 1, i64 8)
        call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 2, i1 false)
        call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @text, i64 4, i1 false)
        %filled.zext = zext i8 %byte to i16
        %filled.mul = mul i16 %filled.zext, 257
        %past = load i32, ptr %p
        %replaceable = load i8, ptr @weak
        call void @use(i16 %filled.mul, i32 %past, i16 24833, ptr @text, i8 %replaceable, i8 undef, double 0.0)
        ret void
    "#]],
    );
}

#[test]
fn a_value_that_comes_round_a_loop_gets_a_phi() {
    let text = "define i32 @f(ptr %p, i32 %n) {
        entry:
          store i32 0, ptr %p
          switch i32 %n, label %loop [ i32 1, label %loop ]
        dead:
          br label %loop
        loop:
          %old = load i32, ptr %p
          %new = add i32 %old, 1
          store i32 %new, ptr %p
          %more = icmp ult i32 %new, %n
          br i1 %more, label %loop, label %exit
        exit:
          %last = load i32, ptr %p
          ret i32 %last
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        entry:
        store i32 0, ptr %p
        switch i32 %n, label %loop [ i32 1, label %loop ]
        dead:
        br label %loop
        loop:
        %old.phi = phi i32 [ 0, %entry ], [ 0, %entry ], [ poison, %dead ], [ %new, %loop ]
        %new = add i32 %old.phi, 1
        store i32 %new, ptr %p
        %more = icmp ult i32 %new, %n
        br i1 %more, label %loop, label %exit
        exit:
        ret i32 %new
    "#]],
    );
    rewrite(
        "gvn memory-state=off",
        &text.replace("switch i32 %n, label %loop [ i32 1, label %loop ]", "br label %loop"),
        expect![[r#"
            entry:
            store i32 0, ptr %p
            br label %loop
            dead:
            br label %loop
            loop:
            %old = load i32, ptr %p
            %new = add i32 %old, 1
            store i32 %new, ptr %p
            %more = icmp ult i32 %new, %n
            br i1 %more, label %loop, label %exit
            exit:
            %last = load i32, ptr %p
            ret i32 %last
        "#]],
    );
}

#[test]
fn an_address_is_translated_through_a_phi() {
    let text = "define i8 @f(i1 %c, ptr %p, ptr %q) {
          br i1 %c, label %left, label %right
        left:
          %p4 = getelementptr i8, ptr %p, i64 4
          store i8 1, ptr %p4
          br label %join
        right:
          %q4 = getelementptr i8, ptr %q, i64 4
          %narrow = load i8, ptr %q4, !range !0
          br label %join
        join:
          %base = phi ptr [ %p, %left ], [ %q, %right ]
          %at = getelementptr i8, ptr %base, i64 4
          %value = load i8, ptr %at
          ret i8 %value
        }
        !0 = !{i8 0, i8 2}";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        br i1 %c, label %left, label %right
        left:
        %p4 = getelementptr i8, ptr %p, i64 4
        store i8 1, ptr %p4
        br label %join
        right:
        %q4 = getelementptr i8, ptr %q, i64 4
        %narrow = load i8, ptr %q4
        br label %join
        join:
        %value.phi = phi i8 [ 1, %left ], [ %narrow, %right ]
        %base = phi ptr [ %p, %left ], [ %q, %right ]
        ret i8 %value.phi
    "#]],
    );
}

#[test]
fn a_load_moves_only_with_load_pre() {
    let text = "define i32 @f(i1 %c, ptr %p) {
          br i1 %c, label %left, label %right
        left:
          store i32 1, ptr %p
          br label %join
        right:
          br label %join
        join:
          %value = load i32, ptr %p, align 4
          ret i32 %value
        }";
    stays(text);
    rewrite(
        "gvn load-pre=on",
        text,
        expect![[r#"
        br i1 %c, label %left, label %right
        left:
        store i32 1, ptr %p
        br label %join
        right:
        %value.pre = load i32, ptr %p, align 4
        br label %join
        join:
        %value.phi = phi i32 [ 1, %left ], [ %value.pre, %right ]
        ret i32 %value.phi
    "#]],
    );
}

#[test]
fn an_aligned_store_of_the_same_value_is_passed() {
    let text = "define i32 @f(ptr %p, ptr %q) {
          %first = load i32, ptr %p, align 4
          store i32 %first, ptr %q, align 4
          %second = load i32, ptr %p, align 4
          ret i32 %second
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %first = load i32, ptr %p, align 4
        store i32 %first, ptr %q, align 4
        ret i32 %first
    "#]],
    );
    stays(&text.replace("%q, align 4", "%q, align 2"));
    stays(&text.replace("store i32", "call void @g()\n store i32"));
}

#[test]
fn ordered_invariant_and_partly_poison_memory_is_respected() {
    for body in [
        "%a = load volatile i32, ptr %p\n %b = load volatile i32, ptr %p",
        "store i32 1, ptr %p\n %a = load atomic i32, ptr %p unordered, align 4",
        "%a = load i32, ptr %p\n fence acquire\n %b = load i32, ptr %p",
        "%s = alloca i32\n call void @fill(ptr %s)\n %a = load i32, ptr %s, !invariant.load !{}",
        "%a = load i32, ptr %p\n %b = load i8, ptr %p",
        "store <4 x i8> <i8 1, i8 2, i8 3, i8 poison>, ptr %p\n %a = load i16, ptr %p",
        "store i1 true, ptr %p\n %a = load i8, ptr %p",
    ] {
        stays(&format!("define void @f(ptr %p) {{\n {body}\n ret void\n}}"));
    }
}

#[test]
fn a_pointer_that_comes_back_inside_another_type_still_reaches_its_object() {
    for (ty, unwrap) in
        [("{ ptr, i64 }", "extractvalue { ptr, i64 } %back, 0"), ("i64", "inttoptr i64 %back to ptr")]
    {
        stays(&format!(
            "declare {ty} @wrap(ptr captures(ret: address, provenance)) memory(none)
define i32 @f() {{
  %local = alloca i32
  %back = call {ty} @wrap(ptr %local)
  %same = {unwrap}
  store i32 1, ptr %local
  store i32 2, ptr %same
  %read = load i32, ptr %local
  ret i32 %read
}}"
        ));
    }
}

#[test]
fn one_poison_byte_does_not_spread_over_the_lanes_of_a_later_load() {
    stays(
        "define <2 x i32> @f(ptr %p) {
  %whole = load i64, ptr %p
  %lanes = load <2 x i32>, ptr %p
  ret <2 x i32> %lanes
}",
    );
}

#[test]
fn a_call_moves_above_a_write_only_if_it_returns() {
    let text = |attributes: &str| {
        format!(
            "declare i32 @pure(i32) memory(none) {attributes}
define i32 @f(i1 %c, i32 %x, ptr %p) {{
  br i1 %c, label %has, label %lacks
has:
  %first = call i32 @pure(i32 %x)
  br label %join
lacks:
  br label %join
join:
  store i32 1, ptr %p
  %again = call i32 @pure(i32 %x)
  ret i32 %again
}}"
        )
    };
    ["", "nounwind", "willreturn"].into_iter().for_each(|attributes| stays(&text(attributes)));
    assert!(crate::testing::emit("gvn", &text("nounwind willreturn")).contains("%again.pre = call"));
}

#[test]
fn two_selects_on_undef_need_not_choose_alike() {
    stays(
        "define i32 @f(ptr noalias %p, ptr noalias %q) {
  %one = select i1 undef, ptr %p, ptr %q
  %other = select i1 undef, ptr %q, ptr %p
  store i32 1, ptr %one
  store i32 2, ptr %other
  %read = load i32, ptr %one
  ret i32 %read
}",
    );
}

#[test]
fn a_call_with_very_many_pointers_still_reads_and_writes_them() {
    let arguments = ["ptr captures(none) %local"; 70].join(", ");
    for access in ["read", "readwrite"] {
        stays(&format!(
            "define i32 @f(ptr %callee) {{
  %local = alloca i32
  store i32 1, ptr %local
  %first = call i32 %callee({arguments}) memory(argmem: {access})
  store i32 2, ptr %local
  %second = call i32 %callee({arguments}) memory(argmem: {access})
  {}
  ret i32 %second
}}",
            if access == "read" { "" } else { "%read = load i32, ptr %local" }
        ));
    }
}
