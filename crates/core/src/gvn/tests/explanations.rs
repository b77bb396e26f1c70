use expect_test::expect;

use crate::Question;
use crate::testing::{json, listing, steps, summary, why};

const TEXT: &str = "define i32 @f(ptr %p, ptr %q) {
  %before = load i32, ptr %p
  store i32 1, ptr %q
  %after = load i32, ptr %p
  %one = shl nuw i32 %before, 1
  %two = shl i32 %after, 1
  ret i32 %two
}";

#[test]
fn a_load_that_stays_names_its_blocker_and_the_remedy() {
    expect![].assert_eq(&why("gvn", TEXT, "%after"));
    let mended = TEXT.replace("ptr %q)", "ptr noalias %q)");
    expect![].assert_eq(&listing("gvn", &mended));
    expect![].assert_eq(&summary("gvn", &mended));
    expect![].assert_eq(&json("gvn", &mended)["values"][3].to_string());
}

#[test]
fn two_values_are_followed_to_where_they_part() {
    expect![].assert_eq(&why("gvn", TEXT, Question::about("%one").versus("%two")));
    expect![].assert_eq(&why("gvn memory-state=off", TEXT, Question::about("%one").versus("%two")));
}

#[test]
fn steps_show_walks_translations_and_rounds() {
    let text = "define void @f(ptr %p, i1 %c) {
        entry:
          store i8 0, ptr %p
          br label %loop
        loop:
          %old = load i8, ptr %p
          store i8 1, ptr %p
          br label %loop
        }";
    expect![].assert_eq(&steps("gvn", text));
    assert!(why("gvn", text, "%old").contains("A new PHI in %loop takes 0 from %entry, 1 from %loop."));
}
