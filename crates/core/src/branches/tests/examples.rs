use expect_test::expect;

use crate::Question;
use crate::testing::{json, listing, options, steps, why, with_remedies};

const SUM: &str = "
declare void @panic() noreturn
define void @sum(i64 noundef %n, i64 noundef %len) {
entry:
  %fits = icmp ule i64 %n, %len
  br i1 %fits, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %check, label %exit
check:
  %out = icmp uge i64 %i, %len
  br i1 %out, label %trap, label %step
step:
  %next = add i64 %i, 1
  br label %loop
trap:
  call void @panic()
  unreachable
exit:
  ret void
}";

const SEARCH: &str = "
define void @search(i64 noundef %len) {
entry:
  br label %loop
loop:
  %lo = phi i64 [ 0, %entry ], [ %up, %right ], [ %lo, %probe ]
  %hi = phi i64 [ %len, %entry ], [ %hi, %right ], [ %mid, %probe ]
  %more = icmp ult i64 %lo, %hi
  br i1 %more, label %probe, label %exit
probe:
  %size = sub i64 %hi, %lo
  %half = lshr i64 %size, 1
  %mid = add i64 %lo, %half
  %ok = icmp ult i64 %mid, %len
  %less = call i1 @look(i1 %ok)
  br i1 %less, label %right, label %loop
right:
  %up = add i64 %mid, 1
  br label %loop
exit:
  ret void
}
declare i1 @look(i1)";

#[test]
fn two_conditions_settle_a_bounds_check() {
    expect![[r#"
        %fits = icmp ule i64 %n, %len  ; open
        loop:  ; invariant %i <=u %n, %i <=u %len
        %more = icmp ult i64 %i, %n  ; open
        %out = icmp uge i64 %i, %len  ; never
        br i1 %out, label %trap, label %step  ; always to %step
        trap:  ; dead
    "#]]
    .assert_eq(&listing("branches", SUM));
    expect![[r#"
        %out never holds
        %n <=u %len (line 5) and %i <u %n (line 9), so %i >=u %len does not hold.
    "#]]
    .assert_eq(&why("branches", SUM, "%out"));
    expect![[r#"
        %trap is dead
          The edge from %check is never taken: br i1 %out, label %trap, label %step never goes here.
    "#]]
    .assert_eq(&why("branches", SUM, "%trap"));
}

#[test]
fn an_invariant_settles_a_binary_search() {
    expect![[r#"
        %ok always holds
          %mid <=u %lo + %half (from %lo + %half, line 13)
          2 * %half <=u %size (from %size >>u 1, line 12)
          %lo + %size <=u %hi (from %hi - %lo, line 11)
            %lo <u %hi (line 8)
          %hi <=u %len (an invariant of %loop)
        So %mid <u %len holds.

        The invariants of %loop
        Each holds when the loop is entered. If all hold on one trip, each holds on the next. So they hold on every trip.
          %lo <=u %len
          %hi <=u %len
          %lo <=u %hi
    "#]]
    .assert_eq(&why("branches", SEARCH, "%ok"));
    assert!(listing("branches", SEARCH).contains("%len  ; always"));
    let rotated = &std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/programs/debug/search.ll"
    ))
    .unwrap();
    assert!(listing("branches", rotated).contains("; always to"));
    assert!(steps("branches", SEARCH).contains("%hi <=u %len holds on entry to %loop"));
}

#[test]
fn an_open_check_gets_an_input_and_an_assume_that_settles_it() {
    let open = SUM.replace("br i1 %fits, label %loop, label %exit", "br label %loop");
    expect![[r#"
        %out is open
        Nothing that is known here decides %i >=u %len.
        It is true with %n=-1 %len=0.
        It is false with %n=1 %len=1.

        The missing fact
        It would always be false if %n <=u %len were known. An assume of icmp ule i64 %n, %len supplies it.
    "#]]
    .assert_eq(&why("branches", &open, "%out"));
    let remedies = with_remedies(&options("branches"), &open, &Question::about("%out"), |_, _, mended| {
        assert!(listing("branches", mended).contains("%out = icmp uge i64 %i, %len  ; never"), "{mended}");
    });
    assert_eq!(remedies, 1);
}

#[test]
fn a_dead_exit_spoils_no_count_and_a_dead_edge_adds_nothing_to_a_phi() {
    assert!(listing("loops", SUM).contains("loop: zext128(%n) + 1 trips"));
    let join = "
define i8 @f(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
entry:
  %ab = icmp ult i8 %a, %b
  %bc = icmp ult i8 %b, %c
  %both = and i1 %ab, %bc
  call void @llvm.assume(i1 %both)
  %ca = icmp ult i8 %c, %a
  br i1 %ca, label %odd, label %join
odd:
  br label %join
join:
  %r = phi i8 [ 1, %odd ], [ 2, %entry ]
  ret i8 %r
}";
    assert!(
        listing("known-bits", join).contains("[ 2, %entry ]  ; 00000010"),
        "{}",
        listing("known-bits", join)
    );
}

#[test]
fn objects_are_apart_only_if_they_exist_together() {
    let text = "
@a = global [4 x i8] zeroinitializer
@b = global i32 0
@merged = unnamed_addr constant i32 0
@replaced = weak global i32 0
define void @f() {
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  %globals = icmp eq ptr @a, @b
  %within = icmp ne ptr getelementptr (i8, ptr @a, i64 1), getelementptr (i8, ptr @a, i64 2)
  %past.end = icmp eq ptr getelementptr (i8, ptr @a, i64 4), @b
  %unnamed = icmp eq ptr @merged, @b
  %weak = icmp eq ptr @replaced, @b
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.lifetime.start.p0(ptr %y)
  call void @llvm.lifetime.end.p0(ptr %x)
  call void @llvm.lifetime.start.p0(ptr %z)
  %together = icmp eq ptr %x, %y
  %in.turn = icmp eq ptr %x, %z
  ret void
}";
    let verdicts = json("branches", text)["conditions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["always"].to_string())
        .collect::<Vec<_>>();
    assert_eq!(verdicts, ["false", "true", "null", "null", "null", "false", "null"]);
}

#[test]
fn switch_cases_overflow_flags_and_machine_code_are_settled() {
    let ir = "
define void @f(i8 noundef %x, i8 noundef %y) {
entry:
  %below = icmp ult i8 %x, %y
  br i1 %below, label %then, label %exit
then:
  %difference = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %y, i8 %x)
  %borrows = extractvalue { i8, i1 } %difference, 1
  %low = and i8 %x, 3
  switch i8 %low, label %exit [ i8 1, label %one
                                i8 4, label %four ]
one:
  ret void
four:
  ret void
exit:
  ret void
}";
    expect![[r#"
        %below = icmp ult i8 %x, %y  ; open
        %borrows = extractvalue { i8, i1 } %difference, 1  ; never
        switch i8 %low, label %exit [ i8 1, label %one  ; never to %four
        four:  ; dead
    "#]]
    .assert_eq(&listing("branches", ir));
    let mir = "
bb.0:
  %0:_(s32) = COPY $w0
  %1:_(s32) = COPY $w1
  %2:_(s1) = G_ICMP intpred(slt), %0, %1
  G_BRCOND %2, %bb.1
  G_BR %bb.2
bb.1:
  %3:_(s1) = G_ICMP intpred(sge), %1, %0
bb.2:
";
    expect![[r#"
        %2:_(s1) = G_ICMP intpred(slt), %0, %1  ; open
        %3:_(s1) = G_ICMP intpred(sge), %1, %0  ; always
    "#]]
    .assert_eq(&listing("branches", mir));
}
