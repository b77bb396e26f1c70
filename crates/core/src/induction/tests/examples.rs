//! Input text and expected text.

use expect_test::{Expect, expect};

use crate::testing::{json, listing, steps, summary, why};

/// A function with one loop, whose header is `%loop` and which is entered from `%entry`.
fn looping(arguments: &str, before: &str, body: &str) -> String {
    let enter = if before.contains("label %loop") { "" } else { "br label %loop" };
    format!("define void @f({arguments}) {{\nentry:\n{before}\n{enter}\nloop:\n{body}\nexit:\nret void\n}}\n")
}

/// A loop that is tested at the bottom, and goes on while the test holds.
fn counting(start: &str, bump: &str, test: &str) -> String {
    let body = format!(
        "%i = phi i32 [ {start}, %entry ], [ %next, %loop ]\n%next = {bump}\n%more = icmp {test}\n\
         br i1 %more, label %loop, label %exit"
    );
    looping("i32 %n, i32 %s", "", &body)
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&listing("loops", text));
}

#[test]
fn counts_of_simple_loops() {
    let cases = [
        ("0", "add i32 %i, 4", "ult i32 %next, 100"),
        ("50", "add nsw i32 %i, 1", "slt i32 %next, 10"),
        ("0", "add i32 %i, 1", "ne i32 %next, 0"),
        ("0", "add i32 %i, 3", "ne i32 %next, 1"),
        ("0", "add i32 %i, 1000000007", "ugt i32 %next, 5"),
        ("0", "add i32 %i, 2", "ne i32 %next, 7"),
        ("0", "add nsw i32 %i, 1", "slt i32 %next, %n"),
        ("0", "add i32 %i, 1", "ne i32 %next, %n"),
        ("%n", "add i32 %i, -1", "sgt i32 %next, 0"),
        ("0", "add i32 %i, 1", "ule i32 %next, %n"),
        ("0", "add i32 %i, 4", "ult i32 %i, %n"),
        ("0", "add i32 %i, 3", "ult i32 %i, %n"),
        ("0", "add nsw i32 %i, 3", "slt i32 %i, %n"),
        ("0", "add nsw i32 %i, 7", "ult i32 %next, %n"),
        ("0", "add nsw i32 %i, %s", "slt i32 %i, %n"),
        ("0", "add i32 %i, %s", "slt i32 %i, %n"),
        ("9", "add i32 %i, -1", "ult i32 %i, %n"),
        ("1", "mul i32 %i, 3", "ult i32 %next, 1000"),
        ("1", "shl i32 %i, 1", "ult i32 %next, %n"),
        ("%n", "lshr i32 %i, 4", "ne i32 %next, 0"),
        ("%n", "sdiv i32 %i, 10", "ne i32 %next, 0"),
        ("%n", "xor i32 %i, %s", "ne i32 %next, 0"),
        ("undef", "add i32 %i, 1", "ne i32 %next, 0"),
    ];
    let line = |(start, bump, test)| {
        let title = summary("loops", &counting(start, bump, test))
            .lines()
            .next()
            .unwrap()
            .replace("Loop %loop: ", "");
        format!("{start}; {bump}; {test}  →  {title}\n")
    };
    expect![[r#"
        0; add i32 %i, 4; ult i32 %next, 100  →  25 trips
        50; add nsw i32 %i, 1; slt i32 %next, 10  →  1 trip
        0; add i32 %i, 1; ne i32 %next, 0  →  4294967296 trips
        0; add i32 %i, 3; ne i32 %next, 1  →  2863311531 trips
        0; add i32 %i, 1000000007; ugt i32 %next, 5  →  1751814803 trips
        0; add i32 %i, 2; ne i32 %next, 7  →  never takes an exit
        0; add nsw i32 %i, 1; slt i32 %next, %n  →  smax(%n, 1) trips
        0; add i32 %i, 1; ne i32 %next, %n  →  %n (2^32 if that is 0) trips
        %n; add i32 %i, -1; sgt i32 %next, 0  →  smax(%n - 1, 0) + 1 trips
        0; add i32 %i, 1; ule i32 %next, %n  →  zext64(%n) + 1 trips, if it ends
        0; add i32 %i, 4; ult i32 %i, %n  →  ((%n + 3) /u 4) + 1 trips, if it ends
        0; add i32 %i, 3; ult i32 %i, %n  →  ((%n + 2) /u 3) + 1 trips under an assumption
        0; add nsw i32 %i, 3; slt i32 %i, %n  →  ((smax(%n, 0) + 2) /u 3) + 1 trips
        0; add nsw i32 %i, 7; ult i32 %next, %n  →  ((umax(%n, 7) - 1) /u 7) + 1 trips
        0; add nsw i32 %i, %s; slt i32 %i, %n  →  ((umax(%s, 1) + smax(%n, 0) - 1) /u umax(%s, 1)) + 1 trips, if it ends
        0; add i32 %i, %s; slt i32 %i, %n  →  ((umax(%s, 1) + smax(%n, 0) - 1) /u umax(%s, 1)) + 1 trips under an assumption
        9; add i32 %i, -1; ult i32 %i, %n  →  (%n >u 9 ? 10 : 0) + 1 trips
        1; mul i32 %i, 3; ult i32 %next, 1000  →  7 trips
        1; shl i32 %i, 1; ult i32 %next, %n  →  at most 33 trips, if it ends
        %n; lshr i32 %i, 4; ne i32 %next, 0  →  at most 9 trips
        %n; sdiv i32 %i, 10; ne i32 %next, 0  →  at most 11 trips
        %n; xor i32 %i, %s; ne i32 %next, 0  →  no trip count
        undef; add i32 %i, 1; ne i32 %next, 0  →  at most 4294967296 trips
    "#]].assert_eq(&cases.map(line).concat());
}

#[test]
fn a_guard_takes_the_maximum_away() {
    let guard = "%any = icmp sgt i32 %n, 0\n%wide = zext i32 %n to i64\nbr i1 %any, label %loop, label %exit";
    let body = "%i = phi i64 [ 0, %entry ], [ %next, %loop ]\n%next = add i64 %i, 1\n\
                %done = icmp eq i64 %next, %wide\nbr i1 %done, label %exit, label %loop";
    expect![[r#"
        Loop %loop: %n trips
          preheader  none
          latches    %loop
          exits      %loop → %exit

        Induction variables
          %i  {0,+,1}<%loop>

        Trip count
          %loop leaves when %i + 1 == zext64(%n)
            %i + 1 is {1,+,1}<%loop>
            that first holds after zext64(%n) - 1 back edges
              The steps must add up to the distance between the two sides.
          Known on entry:
            %n >s 0, on the edge %entry → %loop
        The header runs once more than the back edge is taken.
        It is at most 2147483647.

        The first iterations, for %n = 10
          %i + 1: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10

        Hexagon's matcher
        induction register %i, %n trips
    "#]]
    .assert_eq(&summary("loops", &looping("i32 %n", guard, body)));
}

#[test]
fn a_pointer_walk_has_a_count_but_may_never_end() {
    let body = "%at = phi ptr [ %p, %entry ], [ %next, %loop ]\n%next = getelementptr [4 x i32], ptr %at, i64 1\n\
                %more = icmp ne ptr %next, %end\nbr i1 %more, label %loop, label %exit";
    let expected = concat!(
        r#"{"header":"%loop","trip_count":"((%end - %p - 16) /u 16) + 1","parent":null,"#,
        r#""preheader":"%entry","latches":["%loop"],"exits":[{"from":"%loop","to":"%exit"}],"#,
        r#""induction_variables":[{"name":"%at","recurrence":"{%p,+,16}<%loop>"}],"#,
        r#""max_trip_count":"1152921504606846976","may_never_end":true,"#,
        r#""formula":["add",64,["lshr",64,["sub",64,["sub",64,"%end","%p"],"16"],"4"],"1"],"line":5}"#,
    );
    assert_eq!(json("loops", &looping("ptr %p, ptr %end", "", body))["loops"][0].to_string(), expected);
}

#[test]
fn an_assumed_count_is_not_given_as_exact() {
    let found = &json("loops", &counting("0", "add i32 %i, 3", "ult i32 %i, %n"))["loops"][0];
    assert!(found["trip_count"].is_null() && found["formula"].is_null());
    expect![[r#"{"trip_count":"((%n + 2) /u 3) + 1","assumptions":["%n <=u 4294967293"]}"#]]
        .assert_eq(&found["assumed"].to_string());
}

const NEST: &str = "define void @f(ptr %p) {
entry:
  br label %rows
rows:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %base = phi ptr [ %p, %entry ], [ %cell.next, %tail ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %tail ]
  br label %columns
columns:
  %j = phi i32 [ 0, %rows ], [ %j.next, %columns ]
  %cell = phi ptr [ %base, %rows ], [ %cell.next, %columns ]
  %cell.next = getelementptr i32, ptr %cell, i64 1
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 8
  br i1 %more, label %columns, label %triangle
triangle:
  %k = phi i32 [ 0, %columns ], [ %k.next, %triangle ]
  %k.next = add i32 %k, 1
  %below = icmp ult i32 %k, %i
  br i1 %below, label %triangle, label %tail
tail:
  %square = mul i32 %i, %i
  %wide = sext i32 %i to i64
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, 1
  %again = icmp slt i32 %i.next, 10
  br i1 %again, label %rows, label %exit
exit:
  %total = phi i32 [ %sum.next, %tail ]
  ret void
}";

#[test]
fn nested_derived_and_quadratic_recurrences() {
    check(
        NEST,
        expect![[r#"
            br label %rows  ; preheader of %rows
            rows:  ; loop: 10 trips
            %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]  ; {0,+,1}<%rows>
            %base = phi ptr [ %p, %entry ], [ %cell.next, %tail ]  ; {%p,+,32}<%rows>
            %sum = phi i32 [ 0, %entry ], [ %sum.next, %tail ]  ; {0,+,0,+,1}<%rows>
            br label %columns  ; preheader of %columns
            columns:  ; loop at depth 2: 8 trips
            %j = phi i32 [ 0, %rows ], [ %j.next, %columns ]  ; {0,+,1}<%columns>
            %cell = phi ptr [ %base, %rows ], [ %cell.next, %columns ]  ; {{%p,+,32}<%rows>,+,4}<%columns>
            %cell.next = getelementptr i32, ptr %cell, i64 1  ; {{%p + 4,+,32}<%rows>,+,4}<%columns>
            %j.next = add i32 %j, 1  ; {1,+,1}<%columns>
            br i1 %more, label %columns, label %triangle  ; latch and exit of %columns
            triangle:  ; loop at depth 2: %i + 1 trips
            %k = phi i32 [ 0, %columns ], [ %k.next, %triangle ]  ; {0,+,1}<%triangle>
            %k.next = add i32 %k, 1  ; {1,+,1}<%triangle>
            br i1 %below, label %triangle, label %tail  ; latch and exit of %triangle
            %square = mul i32 %i, %i  ; {0,+,1,+,2}<%rows>
            %wide = sext i32 %i to i64  ; {0,+,1}<%rows>
            %sum.next = add i32 %sum, %i  ; {0,+,1,+,1}<%rows>
            %i.next = add i32 %i, 1  ; {1,+,1}<%rows>
            br i1 %again, label %rows, label %exit  ; latch and exit of %rows
            %total = phi i32 [ %sum.next, %tail ]  ; ends at 45
        "#]],
    );
    expect![[r#"
        3 loops
          %rows: 10 trips
            %columns: 8 trips
            %triangle: %i + 1 trips
    "#]]
    .assert_eq(&summary("loops", NEST));
    expect![[r#"
        %sum.next: {0,+,1,+,1}<%rows>
          %sum.next = %sum + %i: {0,+,1,+,1}<%rows>
            %sum starts at 0, with a step of 0, which grows by 1 in %rows: {0,+,0,+,1}<%rows>
            %i starts at 0, with a step of 1 in %rows: {0,+,1}<%rows>
              %i.next = %i + 1: {1,+,1}<%rows>
        Its loop %rows: 10 trips.
    "#]]
    .assert_eq(&why("loops", NEST, "%sum.next"));
}

#[test]
fn a_narrow_counter_in_a_wide_register() {
    let body = "%i = phi i64 [ 250, %entry ], [ %next, %loop ]\n%sum = add i64 %i, 3\n%high = shl i64 %sum, 56\n\
                %next = lshr i64 %high, 56\n%more = icmp ne i64 %next, 12\nbr i1 %more, label %loop, label %exit";
    check(
        &looping("", "", body),
        expect![[r#"
            br label %loop  ; preheader of %loop
            loop:  ; loop: 6 trips
            %i = phi i64 [ 250, %entry ], [ %next, %loop ]  ; zext64({-6,+,3}<%loop>)
            %sum = add i64 %i, 3  ; low 8 bits {-3,+,3}<%loop>
            %next = lshr i64 %high, 56  ; zext64({-3,+,3}<%loop>)
            br i1 %more, label %loop, label %exit  ; latch and exit of %loop
        "#]],
    );
}

#[test]
fn several_exits_give_a_minimum_or_a_maximum() {
    let search = |test: &str| {
        let body = format!(
            "%i = phi i32 [ 0, %entry ], [ %next, %body ]\n%more = icmp ult i32 %i, %n\n\
             br i1 %more, label %body, label %exit\nbody:\n%next = add i32 %i, 1\n%x = load i32, ptr %p\n\
             %found = icmp eq i32 {test}, 99\nbr i1 %found, label %exit, label %loop"
        );
        summary("loops", &looping("ptr %p, i32 range(i32 0, 1000) %n", "", &body))
    };
    expect!["Loop %loop: umin(%n, 99) + 1 trips"].assert_eq(search("%i").lines().next().unwrap());
    expect![[r#"
        Loop %loop: at most %n + 1 trips
          preheader  %entry
          latches    %body
          exits      %loop → %exit, %body → %exit

        Induction variables
          %i  {0,+,1}<%loop>

        Trip count
          %loop leaves when %i >=u %n
            %i is {0,+,1}<%loop>
            that first holds after %n back edges
              The distance to the bound is divided by the step, rounding up.
          %body leaves when %x == 99
            %x is loaded from memory in the loop
        There is no exact count: at the exit from %body, %x is loaded from memory in the loop.
        It is at most %n + 1, and at most 1000.

        The first iterations, for %n = 10, if no other exit is taken
          %i: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10

        Hexagon's matcher
        no match, since %found = icmp eq i32 %x, 99 does not directly read the result of such an add
    "#]]
    .assert_eq(&search("%x"));
}

#[test]
fn a_symbolic_maximum_does_not_wrap_beside_a_smaller_constant_one() {
    let body = "%i = phi i8 [ 0, %entry ], [ %next, %body ]\n%more = icmp ne i8 %i, %n\n\
                br i1 %more, label %body, label %exit\nbody:\n%next = add i8 %i, 1\n\
                %x = load i8, ptr %p, !range !{i8 0, i8 9}\n%below = icmp ult i8 %i, %x\n\
                br i1 %below, label %loop, label %exit";
    let text = looping("ptr %p, i8 %n", "", body);
    expect!["Loop %loop: at most zext16(%n) + 1 trips"]
        .assert_eq(summary("loops", &text).lines().next().unwrap());
    assert_eq!(json("loops", &text)["loops"][0]["max_trip_count"], "9");
}

#[test]
fn counters_that_close_in_on_each_other() {
    let body = "%i = phi i32 [ 0, %entry ], [ %up, %loop ]\n%j = phi i32 [ 11, %entry ], [ %down, %loop ]\n\
                %up = add i32 %i, 1\n%down = add i32 %j, -1\n%more = icmp slt i32 %up, %down\n\
                br i1 %more, label %loop, label %exit";
    expect![[r#"
        %loop heads a loop: it dominates %loop, which branches back to it.
          A recurrence: %i starts at 0, with a step of 1 in %loop.
          A recurrence: %j starts at 11, with a step of -1 in %loop.
          %loop leaves when %i + 1 >=s %j - 1: that first holds after 5 back edges.
          %loop runs once more than its back edge is taken: 6 trips.
        %up is %i + 1, and so: {1,+,1}<%loop>.
        %down is %j + -1, and so: {10,+,-1}<%loop>.
    "#]]
    .assert_eq(&steps("loops", &looping("", "", body)));
}

#[test]
fn an_irreducible_cycle_is_named() {
    let text =
        "define void @f(i1 %c) {\nentry:\nbr i1 %c, label %a, label %b\na:\nbr label %b\nb:\nbr label %a\n}";
    check(
        text,
        expect![[r#"
        br label %a  ; irreducible cycle through %a
    "#]],
    );
    expect![[r#"
        This function has no loop
        The edge %b → %a closes an irreducible cycle. It can be entered without passing %a, so it has no header, and no trip count.
    "#]].assert_eq(&summary("loops", text));
}

#[test]
fn a_counter_in_a_stack_slot_is_pointed_out() {
    let body = "%old = load i32, ptr %i\n%new = add i32 %old, 1\nstore i32 %new, ptr %i\n\
                %more = icmp slt i32 %new, 10\nbr i1 %more, label %loop, label %exit";
    let text = looping("", "%i = alloca i32\nstore i32 0, ptr %i", body);
    expect![[r#"
        Loop %loop: no trip count
        Variables that change in the loop live in stack slots, as in clang -O0 output, so there is no PHI to follow: %i. promote turns them into SSA values.
          preheader  %entry
          latches    %loop
          exits      %loop → %exit

        Trip count
          %loop leaves when %old + 1 >=s 10
            %old is loaded from memory in the loop
        There is no exact count: at the exit from %loop, %old is loaded from memory in the loop.

        Hexagon's matcher
        no match, since the header has no PHI
    "#]].assert_eq(&summary("loops", &text));
    assert_eq!(json("loops", &crate::testing::emit("promote", &text))["loops"][0]["trip_count"], "10");
}

#[test]
fn the_classic_matcher_names_its_register_or_its_failure() {
    let matched = counting("0", "add i32 %i, 4", "ult i32 %next, 100");
    expect![[r#"
        Loop %loop: induction register %i, 25 trips
          yes The loop has a preheader, or can be given one: %entry
          yes It has one latch: %loop
          yes One exit controls it: %loop
          yes A header PHI gets back itself plus an immediate: %next = %i + 4
          yes The exit branches on a compare: %next <u 100
          yes Exactly one operand of the compare is such a sum: %next = %i + 4
          register  %i
          bump      4
          add       %next = add i32 %i, 4
        This is the matcher of Hexagon's hwloops, which never runs on IR. There, LLVM's ScalarEvolution knows more.

        Precise mode
        25 trips
    "#]]
    .assert_eq(&summary("loops mode=llvm", &matched));
    expect![[r#"
        br label %loop  ; preheader of %loop
        loop:  ; loop: induction register %i, 25 trips
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]  ; induction register
        %next = add i32 %i, 4  ; bump 4
        br i1 %more, label %loop, label %exit  ; latch and exit of %loop
    "#]]
    .assert_eq(&listing("loops mode=llvm", &matched));
    expect![[r#"
        Loop %loop: no match, since what comes round, %next = mul i32 %i, 2, is not directly an add of its PHI and an immediate
          yes The loop has a preheader, or can be given one: %entry
          yes It has one latch: %loop
          yes One exit controls it: %loop
          NO  A header PHI gets back itself plus an immediate: what comes round, %next = mul i32 %i, 2, is not directly an add of its PHI and an immediate
           -  The exit branches on a compare
           -  Exactly one operand of the compare is such a sum
        This is the matcher of Hexagon's hwloops, which never runs on IR. There, LLVM's ScalarEvolution knows more.

        Precise mode
        7 trips
    "#]]
        .assert_eq(&summary("loops mode=llvm", &counting("1", "mul i32 %i, 2", "ult i32 %next, 100")));
    expect![[r#"
        Loop %loop. The loop has a preheader, or can be given one? yes: %entry.
          It has one latch? yes: %loop.
          One exit controls it? yes: %loop.
          A header PHI gets back itself plus an immediate? yes: %next = %i + 4.
          The exit branches on a compare? yes: %i <u 100.
          Exactly one operand of the compare is such a sum? no: %more = icmp ult i32 %i, 100 does not directly read the result of such an add.
    "#]].assert_eq(&steps("loops mode=llvm", &counting("0", "add i32 %i, 4", "ult i32 %i, 100")));
}

#[test]
fn every_place_has_an_answer() {
    for (command, instruction) in
        ["loops", "loops mode=llvm"].into_iter().flat_map(|command| (0..23).map(move |at| (command, at)))
    {
        assert!(!why(command, NEST, instruction.to_string().as_str()).is_empty());
    }
}

#[test]
fn counts_are_as_short_as_flags_and_guards_allow() {
    let walk = |entry: &str, step: &str, test: &str, attribute: &str| {
        let text = format!(
            "define void @f(ptr %p, ptr %last, i64 %n) {attribute} {{\nentry:\n{entry}\nbr i1 %any, label %loop, label %exit\n\
             loop:\n%at = phi ptr [ %p, %entry ], [ %next, %loop ]\n%next = getelementptr {step}\n%more = icmp {test}\n\
             br i1 %more, label %loop, label %exit\nexit:\nret void\n}}"
        );
        summary("loops", &text).lines().next().unwrap().to_owned() + "\n"
    };
    let elements = "%any = icmp ne i64 %n, 0\n%bytes = shl nuw i64 %n, 2\n%end = getelementptr nuw i8, ptr %p, i64 %bytes";
    let counts = [
        walk("%any = icmp ne ptr %p, %last", "i32, ptr %at, i64 1", "ne ptr %next, %last", ""),
        walk("%any = icmp ne ptr %p, %last", "i32, ptr %at, i64 1", "ne ptr %next, %last", "mustprogress"),
        walk("%any = icmp ne i64 %n, 0", "i8, ptr %at, i64 1", "ne ptr %next, %last", ""),
        walk("%any = icmp ne i64 %n, 0", "nuw i8, ptr %at, i64 24", "ne ptr %next, %last", ""),
        walk("%any = icmp ult ptr %p, %last", "nuw i8, ptr %at, i64 24", "ult ptr %next, %last", ""),
        walk(elements, "i32, ptr %at, i64 1", "ne ptr %next, %end", ""),
    ];
    expect![[r#"
        Loop %loop: (%last - %p) /u 4 trips, if it ends
        Loop %loop: (%last - %p) /u 4 trips
        Loop %loop: %last - %p (2^64 if that is 0) trips
        Loop %loop: (%last - %p) /u 24 trips, if it ends
        Loop %loop: ((%last - %p - 1) /u 24) + 1 trips
        Loop %loop: %n trips
    "#]]
    .assert_eq(&counts.concat());
}

#[test]
fn a_counter_that_stands_still_only_on_its_way_out_is_counted() {
    let text = "define void @f(i8 %from, i8 %to) {\nentry:\n%any = icmp ule i8 %from, %to\nbr i1 %any, label %loop, label %exit\n\
        loop:\n%i = phi i8 [ %from, %entry ], [ %next, %loop ]\n%goes = icmp ult i8 %i, %to\n%step = zext i1 %goes to i8\n\
        %next = add i8 %i, %step\n%within = icmp ule i8 %next, %to\n%more = and i1 %goes, %within\n\
        br i1 %more, label %loop, label %exit\nexit:\nret void\n}";
    expect!["Loop %loop: %to - %from + 1 (2^8 if that is 0) trips"]
        .assert_eq(summary("loops", text).lines().next().unwrap());
}

#[test]
fn the_matcher_takes_a_compare_of_the_phi_unless_it_is_unsigned() {
    let matched = |test: &str| {
        summary("loops mode=llvm", &counting("0", "add i32 %i, 4", test)).lines().next().unwrap().to_owned()
    };
    expect![[r#"
        Loop %loop: induction register %i, 26 trips
        Loop %loop: no match, since %more = icmp ult i32 %i, 100 does not directly read the result of such an add
        Loop %loop: no match, since %more = icmp slt i32 %i, %n does not directly read the result of such an add"#]]
        .assert_eq(&["slt i32 %i, 100", "ult i32 %i, 100", "slt i32 %i, %n"].map(matched).join("\n"));
}

/// With `%n` at 6 the counter would overflow before it met its bound, but the other exit may come first.
#[test]
fn a_bound_does_not_rest_on_a_flag() {
    let body = "%i = phi i8 [ 6, %entry ], [ %next, %loop ]\n%next = add nsw i8 %i, 1\n%more = icmp ne i8 %next, %n\n\
                %wanted = load i1, ptr %p\n%both = and i1 %wanted, %more\nbr i1 %both, label %loop, label %exit";
    expect!["Loop %loop: at most %n - 6 (2^8 if that is 0) trips"]
        .assert_eq(summary("loops", &looping("ptr %p, i8 %n", "", body)).lines().next().unwrap());
}
