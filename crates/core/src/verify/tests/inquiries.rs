//! What the solver adds to the analyses' explanations.

use expect_test::expect;

use crate::Question;
use crate::testing::why;

fn witnesses(body: &str, bit: u32) -> String {
    let text =
        format!("define i32 @f(i32 noundef %x, ptr %p) {{\n{}\nret i32 %r\n}}", body.replace(';', "\n"));
    let answer = why("known-bits", &text, Question::about("%r").bit(bit));
    answer
        .split("Witnesses\n")
        .nth(1)
        .unwrap_or_else(|| panic!("{answer}"))
        .split("\n\n")
        .next()
        .unwrap()
        .into()
}

#[test]
fn an_unknown_bit_is_a_missed_fact_or_has_two_inputs() {
    expect![[r#"
        The analysis missed a fact: the solver proves that the bit is always 0.
          0 in  %r = 0  with %x=0 and seed 0"#]]
    .assert_eq(&witnesses(
        "%n = add i32 %x, 7; %m = mul i32 %n, %x; %s = add i32 %m, %x; %r = xor i32 %s, %x",
        0,
    ));
    expect![[r#"
        The bit really varies. It took the solver to show that.
          0 in  %r = 0  with %x=0 and seed 0
          1 in  %r = 1  with %x=2101181957 %p=null
    "#]]
    .assert_eq(&witnesses(
        "%m = mul i32 %x, 77777; %c = icmp eq i32 %m, 123456789; %r = zext i1 %c to i32",
        0,
    ));
    expect![[r#"
        The bit really varies. It took the solver to show that.
          0 in  %r = 0  with %x=0 and seed 0
          1 in  %r = 1  with %x=0 %p=&A. A has 5 bytes at 0x20000, and holds [0: 0xC4, 1: 0xE2, 2: 0x5A, 3: 0x07]."#]]
    .assert_eq(&witnesses(
        "%v = load i32, ptr %p; %m = xor i32 %v, 77777; %c = icmp eq i32 %m, 123456789; %r = zext i1 %c to i32",
        0,
    ));
}

#[test]
fn two_numbers_are_a_missed_equality_or_really_differ() {
    let text = "define i8 @f(i8 %x, i8 %y) {\n%or = or i8 %x, %y\n%and = and i8 %x, %y\n%a = add i8 %or, %and\n%b = add i8 %x, %y\nret i8 %a\n}";
    let ending = |other: &str| {
        why("gvn", text, Question::about("%b").versus(other))
            .split("Can they differ?\n")
            .nth(1)
            .unwrap()
            .to_owned()
    };
    expect![[r#"
        The analysis missed a fact: the solver proves them equal, unless one is poison or an input is undef.
        They really differ: %or = 255 and %b = 0 with %x=-1 %y=1.
    "#]]
    .assert_eq(&(ending("%a") + &ending("%or")));
}
