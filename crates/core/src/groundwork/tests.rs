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
    expect![[""]].assert_eq(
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
