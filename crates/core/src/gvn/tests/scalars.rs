use expect_test::expect;

use super::{rewrite, stays};
use crate::testing::{emit, listing};

#[test]
fn equal_expressions_keep_only_common_claims() {
    let text = "declare i32 @pure(ptr) memory(none)
        define void @f(i32 %x, i32 %y, ptr %p, float %a, float %b) {
          %sum = add nuw nsw i32 %x, %y
          %turned = add nuw i32 %y, %x
          %less = icmp slt i32 %x, %y
          %more = icmp sgt i32 %y, %x
          %field = getelementptr inbounds nuw { i32, i32 }, ptr %p, i32 0, i32 1
          %bytes = getelementptr inbounds i8, ptr %p, i64 4
          %product = fmul fast float %a, %b
          %careful = fmul nnan float %b, %a
          %first = call noundef range(i32 0, 9) i32 @pure(ptr nonnull %p)
          %second = call noundef i32 @pure(ptr %p)
          %other = call i32 @pure(ptr inreg %p)
          call void @use(i32 %turned, i1 %more, ptr %bytes, float %careful, i32 %second, i32 %other)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %sum = add nuw i32 %x, %y
        %less = icmp slt i32 %x, %y
        %field = getelementptr { i32, i32 }, ptr %p, i32 0, i32 1
        %product = fmul nnan float %a, %b
        %first = call noundef i32 @pure(ptr %p)
        %other = call i32 @pure(ptr inreg %p)
        call void @use(i32 %sum, i1 %less, ptr %field, float %product, i32 %first, i32 %other)
        ret void
    "#]],
    );
}

#[test]
fn constants_fold_and_identities_apply() {
    let text = "define void @f(i8 %x, i32 %y, { ptr, i32 } %pair) {
          %six = mul i32 2, 3
          %sum = add i32 %y, %six
          %back = sub i32 %sum, 6
          %wide = zext i8 %x to i32
          %narrow = trunc i32 %wide to i8
          %small = icmp ult i32 %wide, 256
          %trap = udiv i32 1, 0
          %real = sitofp i32 %six to float
          %tenth = fdiv float %real, 60.0
          %below = fcmp olt float %tenth, 1.0
          %lanes = add <2 x i8> splat (i8 1), splat (i8 2)
          %put = insertvalue { ptr, i32 } %pair, i32 %y, 1
          %taken = extractvalue { ptr, i32 } %put, 1
          call void @use(i32 %back, i8 %narrow, i1 %small, i32 %trap, float %tenth, i1 %below, <2 x i8> %lanes, i32 %taken)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %sum = add i32 %y, 6
        %wide = zext i8 %x to i32
        %trap = udiv i32 1, 0
        %put = insertvalue { ptr, i32 } %pair, i32 %y, 1
        call void @use(i32 %y, i8 %x, i1 true, i32 %trap, float 0x3FB99999A0000000, i1 true, <2 x i8> splat (i8 3), i32 %y)
        ret void
    "#]],
    );
}

#[test]
fn a_cut_index_is_not_taken_for_the_value_that_was_extended() {
    stays(
        "define void @f(ptr %p, i8 %x) {
          %unsigned = zext i8 %x to i128
          %signed = sext i8 %x to i128
          %a = getelementptr i32, ptr %p, i128 %unsigned
          %b = getelementptr i32, ptr %p, i128 %signed
          ret void
        }",
    );
}

#[test]
fn conditions_settle_integers_but_not_pointers_or_zeros() {
    let text = "define void @f(i32 %x, ptr %p, ptr %q, double %d) {
          %five = icmp eq i32 %x, 5
          %same = icmp eq ptr %p, %q
          %zero = fcmp oeq double %d, 0.0
          %two = and i1 %five, %same
          %all = and i1 %two, %zero
          br i1 %all, label %yes, label %no
        yes:
          %next = add i32 %x, 1
          %not = icmp ne i32 5, %x
          call void @use(i32 %next, i1 %not, ptr %q, double %d)
          br label %no
        no:
          call void @use(i32 %x)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %five = icmp eq i32 %x, 5
        %same = icmp eq ptr %p, %q
        %zero = fcmp oeq double %d, 0.0
        %two = and i1 %five, %same
        %all = and i1 %two, %zero
        br i1 %all, label %yes, label %no
        yes:
        call void @use(i32 6, i1 false, ptr %q, double %d)
        br label %no
        no:
        call void @use(i32 %x)
        ret void
    "#]],
    );
}

#[test]
fn a_partial_redundancy_moves_unless_that_could_trap() {
    let text = "define i32 @f(i1 %c, i32 %x, i32 %y) {
          br i1 %c, label %left, label %right
        left:
          %early = add nsw i32 %x, 1
          %quotient = udiv i32 %x, %y
          br label %join
        right:
          br label %join
        join:
          %z = phi i32 [ %x, %left ], [ %y, %right ]
          call void @may_exit()
          %late = add i32 %z, 1
          %again = udiv i32 %x, %y
          %sum = add i32 %late, %again
          ret i32 %sum
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        br i1 %c, label %left, label %right
        left:
        %early = add i32 %x, 1
        %quotient = udiv i32 %x, %y
        br label %join
        right:
        %late.pre = add i32 %y, 1
        br label %join
        join:
        %late.phi = phi i32 [ %early, %left ], [ %late.pre, %right ]
        %z = phi i32 [ %x, %left ], [ %y, %right ]
        call void @may_exit()
        %again = udiv i32 %x, %y
        %sum = add i32 %late.phi, %again
        ret i32 %sum
    "#]],
    );
}

#[test]
fn convergent_calls_stay_and_relocations_go_by_their_pointers() {
    let text = "declare i32 @ballot(i1) convergent memory(none)
        define void @f(ptr addrspace(1) %p) gc \"statepoint-example\" {
          %one = call i32 @ballot(i1 true)
          %two = call i32 @ballot(i1 true)
          %t = call token @llvm.experimental.gc.statepoint.p0() [ \"gc-live\"(ptr addrspace(1) %p, ptr addrspace(1) %p) ]
          %a = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
          %b = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 1, i32 1)
          call void @use(i32 %two, ptr addrspace(1) %b)
          ret void
        }";
    rewrite(
        "gvn",
        text,
        expect![[r#"
        %one = call i32 @ballot(i1 true)
        %two = call i32 @ballot(i1 true)
        %t = call token @llvm.experimental.gc.statepoint.p0() [ "gc-live"(ptr addrspace(1) %p, ptr addrspace(1) %p) ]
        %a = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
        call void @use(i32 %two, ptr addrspace(1) %a)
        ret void
    "#]],
    );
}

#[test]
fn unnamed_values_are_numbered_anew_unless_a_block_address_needs_them() {
    let text = "define i32 @f(i32 %0) {\r\n  %2 = add i32 %0, 0 ; idle\r\n  br label %3\r\n\r\n\
        3: ; preds = %1, %3\r\n    #dbg_value(i32 %2, !0, !DIExpression(), !0)\r\n  call i1 @g(i32 %2)\r\n  \
        br i1 %4, label %3, label %5\r\n  ret i32 %2\r\n}\r\n";
    let after = emit("gvn", text);
    assert!(!after.replace("\r\n", "").contains('\n'));
    expect![[r#"
        define i32 @f(i32 %0) {
          br label %2

        2: ; preds = %1, %2
            #dbg_value(i32 %0, !0, !DIExpression(), !0)
          call i1 @g(i32 %0)
          br i1 %3, label %2, label %4
          ret i32 %0
        }
    "#]]
    .assert_eq(&after.replace('\r', ""));
    let text = format!("@a = global ptr blockaddress(@f, %3)\n{}", text.replace('\r', ""));
    rewrite(
        "gvn",
        &text
            .replace("  call i1", "  %4 = xor i32 %0, 0\n  call i1")
            .replace("%4, label %3, label %5", "%5, label %3, label %6"),
        expect![[r#"
            br label %3

            3: ; preds = %1, %3
            #dbg_value(i32 %0, !0, !DIExpression(), !0)
            %5 = call i1 @g(i32 %0)
            br i1 %5, label %3, label %6
            ret i32 %0
        "#]],
    );
}

#[test]
fn mir_loses_only_exact_repeats() {
    let text = "name: f
body: |
  bb.0:
    %0:_(p0) = COPY $x0
    %1:_(s64) = G_CONSTANT i64 0
    %2:_(s64) = G_LOAD %0(p0) :: (load (s64))
    %3:_(s64) = G_LOAD killed %0(p0) :: (load (s64))
    %4:_(s64) = G_MUL %2, killed %2
    %5:_(s64) = G_MUL %3, %3
    %6:_(s64) = G_ADD %5, %1
    $x0 = COPY %6(s64)
";
    expect![[r#"
        %0:_(p0) = COPY $x0  ; #1
        %1:_(s64) = G_CONSTANT i64 0  ; 0
        %2:_(s64) = G_LOAD %0(p0) :: (load (s64))  ; #2  MemoryUse(liveOnEntry)
        %3:_(s64) = G_LOAD killed %0(p0) :: (load (s64))  ; #2 redundant = %2  MemoryUse(liveOnEntry)
        %4:_(s64) = G_MUL %2, killed %2  ; #3
        %5:_(s64) = G_MUL %3, %3  ; #3 redundant = %4
        %6:_(s64) = G_ADD %5, %1  ; #3 = %4
    "#]]
    .assert_eq(&listing("gvn", text));
    expect![[r#"
        name: f
        body: |
          bb.0:
            %0:_(p0) = COPY $x0
            %1:_(s64) = G_CONSTANT i64 0
            %2:_(s64) = G_LOAD %0(p0) :: (load (s64))
            %4:_(s64) = G_MUL %2, %2
            %6:_(s64) = G_ADD %4, %1
            $x0 = COPY %6(s64)
    "#]]
    .assert_eq(&emit("gvn", text));
}

#[test]
fn mir_keeps_a_register_that_a_field_names() {
    stays(
        "name: f
liveins:
  - { reg: '$x0', virtual-reg: '%1' }
body: |
  bb.0:
    %0:_(s64) = COPY $x0
    %1:_(s64) = COPY $x0
    $x0 = COPY %1(s64)
",
    );
}

#[test]
fn a_getelementptr_keeps_its_flags_only_for_the_same_steps() {
    rewrite(
        "gvn",
        "define [2 x ptr] @f(ptr %p) {
           %far = getelementptr inbounds [4 x i32], ptr %p, i64 100, i64 -399
           %near = getelementptr inbounds [4 x i32], ptr %p, i64 0, i64 1
           %first = getelementptr inbounds i32, ptr %near, i64 2
           %again = getelementptr inbounds i32, ptr %near, i64 2
           %both = insertvalue [2 x ptr] poison, ptr %again, 0
           ret [2 x ptr] %both
         }",
        expect![[r#"
            %far = getelementptr [4 x i32], ptr %p, i64 100, i64 -399
            %first = getelementptr inbounds i32, ptr %far, i64 2
            %both = insertvalue [2 x ptr] poison, ptr %first, 0
            ret [2 x ptr] %both
        "#]],
    );
}

#[test]
fn a_long_constant_is_not_repeated_at_each_use() {
    let lanes: Vec<String> = (0..500).map(|lane| format!("i32 {lane}")).collect();
    super::stays(&format!(
        "define i32 @f() {{
           %all = add <500 x i32> <{}>, zeroinitializer
           %one = extractelement <500 x i32> %all, i32 7
           ret i32 %one
         }}",
        lanes.join(", ")
    ));
}
