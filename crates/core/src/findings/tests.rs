use expect_test::expect;

use crate::testing::random::{Language, Recipe, program};
use crate::testing::{emit, options, seeds, summary, why};
use crate::{Document, Verdict};

const LEFT: &str = "
define i32 @f(i8 %byte, ptr %limit, ptr %out) {
entry:
  %wide = zext i8 %byte to i32
  %masked = and i32 %wide, 255
  %short = trunc nuw nsw i32 %masked to i16
  %again = sext i16 %short to i32
  %small = icmp ult i32 %again, 256
  %first = load i32, ptr %limit
  %second = load i32, ptr %limit
  br i1 %small, label %loop, label %exit
loop:
  %i = phi i32 [ %second, %entry ], [ %next, %body ]
  store i32 %i, ptr %out
  %n = load i32, ptr %limit
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %spin
body:
  %next = add i32 %i, 1
  br label %loop
spin:
  br label %spin
exit:
  ret i32 %again
}";

#[test]
fn each_kind_is_listed_with_the_deepest_first() {
    expect![[r#"
        7 findings
          %n loads from one address on every trip.
          %next could have nsw.
          %spin heads a loop that takes no exit.
          %masked is %wide, since the bits that it clears are 0 already.
          %again is %masked, since that fits the narrow type.
          %small, which is %again <u 256, always holds.
          %second loads what is at hand in %first.
    "#]]
    .assert_eq(&summary("findings", LEFT));
}

#[test]
fn a_finding_is_explained_by_its_analysis() {
    expect![[r#"
        %next could have nsw.
        As a signed number (nsw), %i + 1 fits its type.
          %i <s %n (line 16)
    "#]]
    .assert_eq(&why("findings", LEFT, "%next"));
    assert!(why("findings", LEFT, "%n").contains("It cannot be hoisted"));
}

#[test]
fn all_rewrites_or_one_are_made() {
    expect![[r#"

        define i32 @f(i8 %byte, ptr %limit, ptr %out) {
        entry:
          %wide = zext i8 %byte to i32
          %short = trunc nuw nsw i32 %wide to i16
          %first = load i32, ptr %limit
          %second = load i32, ptr %limit
          br i1 true, label %loop, label %exit
        loop:
          %i = phi i32 [ %second, %entry ], [ %next, %body ]
          store i32 %i, ptr %out
          %n = load i32, ptr %limit
          %more = icmp slt i32 %i, %n
          br i1 %more, label %body, label %spin
        body:
          %next = add nsw i32 %i, 1
          br label %loop
        spin:
          br label %spin
        exit:
          ret i32 %wide
        }"#]]
    .assert_eq(&emit("findings", LEFT));
    assert_eq!(emit("findings instruction=13", LEFT), LEFT.replace("add i32", "add nsw i32"));
    assert!(!emit("findings instruction=6", LEFT).contains("%second"));
}

#[test]
fn what_an_assume_tests_stays() {
    let text = "%small = icmp ult i8 %x, 9\ncall void @llvm.assume(i1 %small)\n%fits = icmp ult i8 %x, 10\nret i1 %fits";
    assert_eq!(
        emit("findings", text),
        text.replace("%fits = icmp ult i8 %x, 10\nret i1 %fits", "ret i1 true")
    );
}

#[test]
fn no_rewrite_of_a_seeded_program_is_refuted() {
    let mut proved = 0;
    for seed in seeds(300) {
        let text =
            program(seed, Language::Ir, &Recipe { widths: &[3, 6], statements: 12, ..Recipe::default() });
        let [before, after] = [text.clone(), emit("findings", &text)].map(Document::read);
        let [old, new] = [&before, &after].map(|document| document.functions().last().unwrap());
        let verdict = new.refines(&old, &options("verify budget=2")).unwrap();
        assert!(
            !matches!(verdict, Verdict::Refuted(_)),
            "seed {seed}: {verdict:?}\n{text}\n{}",
            after.text()
        );
        proved += usize::from(verdict == Verdict::Proved && after.text() != text);
    }
    assert!(proved > 30, "{proved}");
}
