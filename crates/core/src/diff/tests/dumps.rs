//! Two dumps, twins, loop passes, and an instruction's history.

use expect_test::expect;

use crate::testing::options;
use crate::{Choice, Diff, Document};

fn dump(copies: &[(&str, &str, &str)]) -> Document {
    let copy = |(pass, name, body): &(&str, &str, &str)| {
        format!(
            "; *** IR Dump After {pass} on {name} ***\ndefine i8 @{name}(i8 %x) {{\n{body}\nret i8 %r\n}}\n"
        )
    };
    Document::read(copies.iter().map(copy).collect::<String>())
}

const TWICE: &str = "%a = mul i8 %x, 3\n%b = mul i8 %x, 3\n%r = add i8 %a, %b";
const ONCE: &str = "%a = mul i8 %x, 3\n%r = add i8 %a, %a";
const FOLDED: &str = "%r = mul i8 %x, 6";

#[test]
fn two_dumps_part_at_the_first_pass_after_which_they_differ() {
    let first = dump(&[
        ("SROA", "f", TWICE),
        ("CSE", "f", ONCE),
        ("Fold", "f", FOLDED),
        ("SROA", "g", FOLDED),
        ("CSE", "g", FOLDED),
    ]);
    let second =
        dump(&[("SROA", "f", TWICE), ("Fold", "f", FOLDED), ("SROA", "g", FOLDED), ("SROA", "h", ONCE)]);
    let diff = Diff::between(&first, &second);
    assert_eq!(diff.divergences(), [("f", Some("CSE")), ("g", None)]);
    expect![[r#"
        @f: After SROA
        @f: After CSE, only in the first
        @f: After Fold
        @g: After SROA
        @g: After CSE, only in the first
        @h (added): After SROA
    "#]]
    .assert_eq(&diff.pairs().iter().map(|pair| pair.title() + "\n").collect::<String>());
}

#[test]
fn twins_in_one_dump_part_in_the_same_way() {
    let both = dump(&[("SROA", "f", TWICE), ("CSE", "f", ONCE), ("SROA", "g", TWICE), ("CSE", "g", TWICE)]);
    let diff = Diff::asked(&both, None, &[Choice::Name("f".into())], &options("diff versus=g")).unwrap();
    assert_eq!(diff.divergences(), [("f", Some("CSE"))]);
}

#[test]
fn an_instruction_is_followed_or_searched_for() {
    let renamed = "%1 = mul i8 %x, 3\n%r = add nsw i8 %1, %1";
    let passes = dump(&[
        ("SROA", "f", TWICE),
        ("CSE", "f", ONCE),
        ("Idle", "f", ONCE),
        ("Flags", "f", renamed),
        ("Fold", "f", FOLDED),
    ]);
    let history = |subject: &str| {
        let diff = Diff::asked(&passes, None, &[], &options("diff").set("why", subject).unwrap()).unwrap();
        let touches = diff.history().unwrap().into_iter();
        touches
            .map(|it| format!("{} {} {}\n", diff.pairs()[it.pair as usize].title(), it.fate, it.line.text))
            .collect::<String>()
    };
    let line = passes.text().lines().position(|line| line == "%r = add i8 %a, %a").unwrap() + 1;
    expect![[r#"
        @f: CSE changed %r = add i8 %a, %a
        @f: Flags changed %r = add nsw i8 %a, %a
        @f: Fold removed %r = add nsw i8 %1, %1
    "#]]
    .assert_eq(&history(&line.to_string()));
    expect![[r#"
        @f: CSE removed %b = mul i8 %x, 3
        @f: Fold changed %r = mul i8 %x, 6
    "#]]
    .assert_eq(&history("mul"));
}

#[test]
fn a_loop_pass_has_its_own_change_though_the_numbers_shift() {
    let text = "\
; *** IR Dump After LCSSAPass on f ***
define void @f(ptr %0, i8 %1) {
  br label %3
3:
  %4 = phi i8 [ 0, %2 ], [ %6, %3 ]
  %5 = mul i8 %1, 3
  %6 = add i8 %4, %5
  %7 = icmp eq i8 %6, 9
  br i1 %7, label %8, label %3
8:
  br label %9
9:
  store i8 1, ptr %0
  ret void
}
; *** IR Dump After LICMPass on loop %<unnamed loop> in function f ***
; Preheader:
  %3 = mul i8 %1, 3
  br label %4
; Loop:
4:
  %5 = phi i8 [ 0, %2 ], [ %6, %4 ]
  %6 = add i8 %5, %3
  %7 = icmp eq i8 %6, 9
  br i1 %7, label %8, label %4
; Exit blocks
8:
  br label %9
; *** IR Dump After DCEPass on f ***
define void @f(ptr %0, i8 %1) {
  %3 = mul i8 %1, 3
  br label %4
4:
  %5 = phi i8 [ 0, %2 ], [ %6, %4 ]
  %6 = add i8 %5, %3
  %7 = icmp eq i8 %6, 9
  br i1 %7, label %8, label %4
8:
  br label %9
9:
  store i8 1, ptr %0
  ret void
}
";
    expect![[r#"
        @@ -0,0 +18,1 @@ @f: LICMPass
        +  %5 = mul i8 %1, 3
        @@ -6,1 +0,0 @@ @f: LICMPass
        -  %5 = mul i8 %1, 3
    "#]]
    .assert_eq(&Diff::of_passes(&Document::read(text)).context(0).unified());
}
