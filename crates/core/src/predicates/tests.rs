use std::collections::BTreeSet;

use expect_test::expect;

use super::order::{Order, broken_law, comes_before};
use crate::Question;
use crate::report::find_value;
use crate::testing::random::{self, Language, Recipe};
use crate::testing::{emit, json, listing, steps, summary, why, with_context};

const BRANCHES: &str = "\
define i8 @f(i8 %x, i8 %y) {
entry:
  %above = icmp ugt i8 %x, 3
  %below = icmp ult i8 %x, %y
  %both = and i1 %above, %below
  br i1 %both, label %then, label %join
then:
  %sum = add i8 %x, 1
  switch i8 %y, label %join [ i8 7, label %seven ]
seven:
  ret i8 %y
join:
  %merged = phi i8 [ %x, %entry ], [ %y, %then ]
  ret i8 %merged
}
";

/// `%a` and `%c` meet at one branch, and `%b` is in a sibling block.
const SIBLINGS: &str = "\
define i8 @f(i8 %x, i1 %way) {
entry:
  br i1 %way, label %left, label %right
left:
  %a = add i8 %x, 1
  br label %inner
inner:
  %c = mul i8 %x, 3
  %less = icmp ult i8 %a, %c
  br i1 %less, label %both, label %out
both:
  %gap = sub i8 %c, %a
  ret i8 %gap
right:
  %b = add i8 %x, 2
  %small = icmp ult i8 %b, 9
  br i1 %small, label %one, label %out
one:
  ret i8 %b
out:
  ret i8 0
}
";

#[test]
fn copies_stack_and_are_made_only_for_uses() {
    expect![[r#"
        define i8 @f(i8 %x, i8 %y) {
        entry:
          %above = icmp ugt i8 %x, 3
          %below = icmp ult i8 %x, %y
          %both = and i1 %above, %below
          %x.0 = bitcast i8 %x to i8
          %x.1 = bitcast i8 %x.0 to i8
          %y.0 = bitcast i8 %y to i8
          br i1 %both, label %then, label %join
        then:
          %sum = add i8 %x.1, 1
          %y.1 = bitcast i8 %y.0 to i8
          switch i8 %y.0, label %join [ i8 7, label %seven ]
        seven:
          ret i8 %y.1
        join:
          %merged = phi i8 [ %x, %entry ], [ %y.0, %then ]
          ret i8 %merged
        }
    "#]]
    .assert_eq(&emit("predicates mode=llvm", BRANCHES));
}

#[test]
fn precise_mode_also_knows_a_switch_default() {
    expect![[r#"
        then:  ; %x.0: %x >u 3  %x.1: %x <u %y  %y.0: %x <u %y, on the edge %entry → %then
        %sum = add i8 %x, 1  ; reads %x.1
        switch i8 %y, label %join [ i8 7, label %seven ]  ; %y.1: %y is none of {7}, on the edge %then → %join (edge only)  reads %y.0
        seven:  ; %y.2: %y == 7, on the edge %then → %seven
        ret i8 %y  ; reads %y.2
        %merged = phi i8 [ %x, %entry ], [ %y, %then ]  ; reads %y.1
    "#]].assert_eq(&listing("predicates", BRANCHES));
}

#[test]
fn stacked_copies_of_an_assume_follow_their_operands() {
    let text = "\
define i8 @f(i8 %0, i8 %y) {\r
  %above = icmp ugt i8 %0, 1\r
  %below = icmp ult i8 %0, %y\r
  %both = and i1 %above, %below\r
  call void @llvm.assume(i1 %both)\r
  %y.0 = add i8 %0, %y\r
  ret i8 %y.0\r
}";
    let emitted = emit("predicates mode=llvm", text);
    assert_eq!(emitted.matches('\n').count(), emitted.matches("\r\n").count());
    expect![[r#"
        define i8 @f(i8 %0, i8 %y) {
          %above = icmp ugt i8 %0, 1
          %below = icmp ult i8 %0, %y
          %both = and i1 %above, %below
          call void @llvm.assume(i1 %both)
          %y.1 = bitcast i8 %y to i8
          %v0.0 = bitcast i8 %0 to i8
          %v0.1 = bitcast i8 %v0.0 to i8
          %y.0 = add i8 %v0.1, %y.1
          ret i8 %y.0
        }"#]]
    .assert_eq(&emitted.replace('\r', ""));
}

#[test]
fn a_rewrite_that_changes_uses_drops_their_stated_order() {
    let text = BRANCHES.replace("\n}\n", "\n  uselistorder i8 %y, { 2, 1, 0, 3, 4 }\n}\n");
    let text = format!("{text}uselistorder ptr @g, {{ 1, 0 }} ; kept\n");
    let copied = emit("predicates", &text);
    assert!(!copied.contains("uselistorder") && copied.ends_with("}\n ; kept\n"), "{copied}");
    assert_eq!(emit("rename", &text).matches("uselistorder").count(), 2);
}

#[test]
fn a_use_lists_facts_that_give_no_copy() {
    let text = "define i8 @f(i8 %x) {\nentry:\n  %low = and i8 %x, 3\n  %c = icmp eq i8 %low, 0
        br i1 %c, label %yes, label %no\nyes:\n  ret i8 %x\nno:\n  ret i8 0\n}";
    expect![[r#"
        %x in ret i8 %x
        This use reads the value itself: no predicate on it holds here.

        What holds here
          %low == 0, on the edge %entry → %yes
    "#]]
    .assert_eq(&why("predicates", text, Question::about("%x").at(3)));
    expect![[r#"
        %x in %sum = add i8 %x, 1
        This use reads %x.1, the top of this stack:
          Copy  Of    Fact
          %x.1  %x.0  %x <u %y, on the edge %entry → %then
          %x.0  %x    %x >u 3, on the edge %entry → %then

        What holds here
          %x <u %y, on the edge %entry → %then
          %x >u 3, on the edge %entry → %then
          %both is true, on the edge %entry → %then
    "#]]
    .assert_eq(&why("predicates mode=llvm", BRANCHES, Question::about("%x").at(4)));
}

#[test]
fn generic_mir_gets_annotations_in_which_constants_are_numbers() {
    let text = "\
bb.0:
  %0:_(s32) = COPY $w0
  %1:_(s32) = G_CONSTANT i32 16
  %2:_(s1) = G_ICMP intpred(ugt), %1, %0
  G_BRCOND %2, %bb.1
  G_BR %bb.2
bb.1:
  $w0 = COPY %0
  $w1 = COPY %1
  RET_ReallyLR implicit $w0
bb.2:
  RET_ReallyLR
";
    expect![[r#"
        bb.1:  ; %v0.0: %0 <u 16, on the edge %bb.0 → %bb.1
        $w0 = COPY %0  ; reads %v0.0
    "#]]
    .assert_eq(&listing("predicates", text));
}

#[test]
fn selected_mir_joins_a_compare_with_its_branch() {
    let text = "\
bb.0:
  %0:gpr32common = COPY $w0
  %1:gpr32 = SUBSWri %0, 16, 0, implicit-def $nzcv
  Bcc 2, %bb.2, implicit $nzcv
bb.1:
  $w0 = COPY %0
  RET_ReallyLR implicit $w0
bb.2:
  RET_ReallyLR
";
    expect![[r#"
        bb.1:  ; %v0.0: %0 <u 16, on the edge %bb.0 → %bb.1
        $w0 = COPY %0  ; reads %v0.0
    "#]]
    .assert_eq(&listing("predicates", text));
}

#[test]
fn steps_show_the_sort_and_the_stack() {
    expect![[r#"
        A predicate on %a: %a <u %c, on the edge %inner → %both.
        A predicate on %c: %a <u %c, on the edge %inner → %both.
        A predicate on %a: %a >=u %c, on the edge %inner → %out (edge only).
        A predicate on %c: %a >=u %c, on the edge %inner → %out (edge only).
        A predicate on %b: %b <u 9, on the edge %right → %one.
        A predicate on %b: %b >=u 9, on the edge %right → %out (edge only).
        A walk of the dominator tree enters %entry at 0 and leaves it at 13.
        A walk of the dominator tree enters %left at 1 and leaves it at 6.
        A walk of the dominator tree enters %inner at 2 and leaves it at 5.
        A walk of the dominator tree enters %both at 3 and leaves it at 4.
        A walk of the dominator tree enters %out at 7 and leaves it at 8.
        A walk of the dominator tree enters %right at 9 and leaves it at 12.
        A walk of the dominator tree enters %one at 10 and leaves it at 11.
        The values come out of their set in an arbitrary order: %a, %c, %b.
          Does %c come before %a? No: the other's block dominates its own.
          Does %a come before %b? No: neither block dominates the other, so the sort takes them as equal.
        The sort gives the visiting order: %b, %a, %c.
        Renaming %b: its predicates and uses are sorted by their blocks' DFS-in numbers.
          The stack is empty, so this use keeps the value itself.
          Push %b >=u 9, on the edge %right → %out (edge only).
          Pop %b >=u 9, on the edge %right → %out: the next entry is not on that edge.
          Push %b <u 9, on the edge %right → %one.
          A use needs this predicate, so it becomes %b.0, a copy of %b.
          This use reads %b.0, the top of the stack.
        Renaming %a: its predicates and uses are sorted by their blocks' DFS-in numbers.
          The stack is empty, so this use keeps the value itself.
          Push %a >=u %c, on the edge %inner → %out (edge only).
          Pop %a >=u %c, on the edge %inner → %out: the next entry is not on that edge.
          Push %a <u %c, on the edge %inner → %both.
          A use needs this predicate, so it becomes %a.0, a copy of %a.
          This use reads %a.0, the top of the stack.
        Renaming %c: its predicates and uses are sorted by their blocks' DFS-in numbers.
          The stack is empty, so this use keeps the value itself.
          Push %a >=u %c, on the edge %inner → %out (edge only).
          Pop %a >=u %c, on the edge %inner → %out: the next entry is not on that edge.
          Push %a <u %c, on the edge %inner → %both.
          A use needs this predicate, so it becomes %c.0, a copy of %c.
          This use reads %c.0, the top of the stack.
    "#]]
    .assert_eq(&steps("predicates order=dominance", SIBLINGS));
    expect![[r#"
        3 copies from 6 predicates
        A predicate becomes a copy only if a use needs it. Select a use to see every fact that holds there.

        Visiting order
        %b, %a, %c
        The ordering law is broken by these three values:
          %a and %b are unordered, so a sort takes them as equal
          %b and %c are unordered, so it takes them as equal too
          yet %a dominates %c, and must come before it
        So the result depends on the order before sorting.

        Copies, in the order in which they were made
          Copy  Of  Fact
          %b.0  %b  %b <u 9, on the edge %right → %one
          %a.0  %a  %a <u %c, on the edge %inner → %both
          %c.0  %c  %a <u %c, on the edge %inner → %both
    "#]]
    .assert_eq(&summary("predicates order=dominance", SIBLINGS));
}

#[test]
fn only_the_dominance_order_lets_a_seed_change_the_text() {
    let texts = |order: &str| -> BTreeSet<String> {
        (0..20).map(|seed| emit(&format!("predicates order={order} seed={seed}"), SIBLINGS)).collect()
    };
    assert_eq!((texts("dominance").len(), texts("dfs-in").len(), texts("discovery").len()), (2, 1, 1));
}

/// Each block tests a value of its own, and uses it again.
fn random_graph(dice: &mut fastrand::Rng) -> String {
    let blocks = random::edges(dice, 12).into_iter().enumerate().map(|(n, successors)| {
        let exit = match successors[..] {
            [] => "ret void".into(),
            [to] => format!("br label %b{to}"),
            [then, otherwise] => format!("br i1 %c{n}, label %b{then}, label %b{otherwise}"),
            [default, one, two, ..] => format!("switch i8 %v{n}, label %b{default} [ i8 1, label %b{one} i8 2, label %b{two} ]"),
        };
        format!("b{n}:\n %v{n} = load i8, ptr %p\n %c{n} = icmp ult i8 %v{n}, %x\n store i8 %v{n}, ptr %p\n {exit}\n")
    });
    format!("define void @f(ptr %p, i8 %x) {{\n{}}}", blocks.collect::<String>())
}

#[test]
fn the_dfs_in_order_ignores_the_seed_and_respects_dominance() {
    let mut dice = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let text = random_graph(&mut dice);
        let [first, second] =
            [(); 2].map(|()| json(&format!("predicates order=dfs-in seed={}", dice.u32(..)), &text));
        assert_eq!(first, second, "{text}");
        with_context(&text, |cx| {
            let names = first["order"].as_array().unwrap().iter();
            let values: Vec<_> =
                names.map(|name| find_value(cx.function(), name.as_str().unwrap()).unwrap()).collect();
            let dominates = |upper, lower| comes_before(cx, Order::Dominance, upper, lower).0;
            for (place, &later) in values.iter().enumerate() {
                assert!(!values[..place].iter().any(|&earlier| dominates(later, earlier)), "{text}");
            }
            let apart = |a, b| a != b && !dominates(a, b) && !dominates(b, a);
            let breaks = |[a, b, c]: [_; 3]| dominates(a, c) && apart(a, b) && apart(b, c);
            let exists =
                values.iter().any(|&a| values.iter().any(|&b| values.iter().any(|&c| breaks([a, b, c]))));
            assert_eq!(broken_law(cx, values).map(breaks), exists.then_some(true), "{text}");
        });
    }
}

#[test]
fn copies_keep_a_program_valid_and_its_result() {
    for seed in 0..100 {
        let text = random::program(seed, Language::Ir, &Recipe::default());
        for mode in ["llvm", "precise"] {
            let copied = emit(&format!("predicates mode={mode}"), &text);
            let [before, after] =
                [&text, &copied].map(|text| json("run set=%a0=5 set=%a2=77", text)["message"].clone());
            assert_eq!(before, after, "{copied}");
        }
    }
}
