use expect_test::expect;

use super::dominance::Dominance;
use crate::testing::random::{Language, Recipe, program};
use crate::testing::{listing, seeds, steps, why, with_context};

const COUNT: &str = "
define i8 @f(i1 %c) {
entry:
  %x = alloca i8
  store i8 0, ptr %x
  br label %head
head:
  br i1 %c, label %body, label %exit
body:
  store i8 1, ptr %x
  br label %head
exit:
  %r = load i8, ptr %x
  ret i8 %r
}";

#[test]
fn each_topic_has_its_results_and_its_steps() {
    let topics = ["dominators", "loops", "ssa"].map(|topic| format!("flow topic={topic}"));
    expect![[r#"
        entry:  ; root
        head:  ; idom %entry  frontier %head
        body:  ; idom %head  frontier %head
        exit:  ; idom %head
        The immediate dominator of %body is %head
        Its predecessors are %head. The last block that every path to it must pass is %head.
          %head is in its frontier: it dominates the predecessor %body, but does not strictly dominate %head.
        A depth-first search reaches %entry as number 0.
        A depth-first search reaches %head as number 1.
        A depth-first search reaches %body as number 2.
        A depth-first search reaches %exit as number 3.
        The semidominator of %exit is %head: the earliest block with a path to it through later blocks alone.
        The semidominator of %body is %head: the earliest block with a path to it through later blocks alone.
        The semidominator of %head is %entry: the earliest block with a path to it through later blocks alone.
        Every path to %head passes %entry, and no nearer block. That is its immediate dominator.
        Every path to %body passes %head, and no nearer block. That is its immediate dominator.
        Every path to %exit passes %head, and no nearer block. That is its immediate dominator.
        %body dominates the edge %body → %head but not its end, so %head is in its frontier.
        %head dominates the edge %body → %head but not its end, so %head is in its frontier.

        head:  ; header, depth 1
        body:  ; in the loop of %head, depth 1
        %body is in the loop of %head
        The header dominates it, and a path leads from it to a latch, which is the source of a back edge.
          Latches: %body.
          Entered from: %entry.
          Left for: %exit.
        %head dominates %body, so the edge between them is a back edge, and %head is a header.
        Walking back from the latches of %head finds %body, so that is in its loop.

        %x = alloca i8  ; can be promoted
        head:  ; PHI for %x
        %r = load i8, ptr %x  ; is the PHI for %x in %head
        1 of 1 stack slot can be promoted
        %x can be promoted.
        Stores to %x meet in %head, which is in their iterated dominance frontier and gets a PHI.
        Renaming goes down the dominator tree into %entry.
        %x now holds 0.
        Renaming goes down the dominator tree into %head.
        Renaming goes down the dominator tree into %body.
        %x now holds 1.
        Renaming goes down the dominator tree into %exit.
        %r is what %x holds: the PHI for %x in %head.
    "#]]
    .assert_eq(
        &topics.map(|it| listing(&it, COUNT) + &why(&it, COUNT, "%body") + &steps(&it, COUNT)).join("\n"),
    );
}

#[test]
fn frontiers_agree_with_their_definition() {
    for seed in seeds(100) {
        with_context(&program(seed, Language::Ir, &Recipe::default()), |cx| {
            let (found, dominators) = (Dominance::of(cx).frontiers.unwrap(), cx.dominators());
            for block in cx.function().blocks.keys() {
                let is_in_frontier = |&join: &irlens_ir::Block| {
                    cx.cfg().predecessors(join).iter().any(|&from| dominators.dominates(block, from))
                        && (join == block || !dominators.dominates(block, join))
                };
                assert_eq!(
                    found[block],
                    Vec::from_iter(cx.function().blocks.keys().filter(is_in_frontier)),
                    "seed {seed}"
                );
            }
        });
    }
}
