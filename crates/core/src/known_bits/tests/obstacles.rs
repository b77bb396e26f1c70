//! Causes are tested before they are named, and remedies before they are offered.

use expect_test::expect;

use crate::testing::random::{Language, Recipe, program};
use crate::testing::{json, options, why, with_remedies};
use crate::{Document, Question};

fn stopped(text: &str, value: &str, bit: u32) -> String {
    let told = why("known-bits mode=llvm", text, Question::about(value).bit(bit));
    told.split_once("What stopped LLVM mode\n").unwrap().1.into()
}

#[test]
fn a_missing_rule_is_not_the_whole_cause_where_its_operand_is_unknown_too() {
    let text = "bb.0:
        %0:_(s8) = COPY $b0
        %1:_(s8) = G_CONSTANT i8 16
        %2:_(s8) = G_UDIV %0, %1
        %3:_(s8) = COPY $b1
        %4:_(s8) = G_UREM %3, %2";
    expect![[r#"
        Only precise mode knows that bit 7 is 0.
        Each of these is in the way. With all of them gone, the walk finds the bit.
          At %4, the walk has no rule for G_UREM. See GISelValueTracking::computeKnownBitsImpl.
          At %2, the walk has no rule for G_UDIV. See GISelValueTracking::computeKnownBitsImpl.
    "#]]
    .assert_eq(&stopped(text, "%4", 7));
}

#[test]
fn the_depth_is_not_blamed_for_a_cycle() {
    let text = "bb.0:
        %0:_(s8) = G_CONSTANT i8 4
      bb.1:
        %1:_(s8) = G_PHI %0, %bb.0, %2, %bb.1
        %2:_(s8) = G_ADD %1, %0
        G_BR %bb.1";
    expect![[r#"
        Only precise mode knows that bit 0 is 0.
          What is needed of %1 takes a fixed point round a loop. No depth would make up for that. See GISelValueTracking::computeKnownBitsImpl.
    "#]].assert_eq(&stopped(text, "%2", 0));
}

#[test]
fn the_least_depth_that_works_is_offered() {
    let chain: String = (0..8).map(|step| format!("%v{} = xor i8 %v{step}, 1\n", step + 1)).collect();
    expect![[r#"
        Only precise mode knows that bit 7 is 0.
          The depth limit of 6 runs out. See MaxAnalysisRecursionDepth.
        With --depth=9 the walk finds the bit.
    "#]]
    .assert_eq(&stopped(
        &format!("define i8 @f(i8 %x) {{\n%v0 = and i8 %x, 3\n{chain}ret i8 %v8\n}}"),
        "%v8",
        7,
    ));
}

#[test]
fn a_bit_of_a_sum_comes_with_its_carry_and_all_the_pins_that_settle_it() {
    let text = "define i4 @f(i4 %a, i4 %b) {\n%x = or i4 %a, 1\n%y = or i4 %b, 1\n%sum = add i4 %x, %y\nret i4 %sum\n}";
    let told = why("known-bits", text, Question::about("%sum").bit(1));
    let sections = told
        .split("\n\n")
        .filter(|section| section.starts_with("The carry") || section.starts_with("What if"));
    expect![[r#"
        The carry
          carry in  ??10
          %x        ???1
          + %y      ???1
        Bit 1 is the exclusive or of its column: ?, ? and the carry 1. Bit 0 makes a carry, and no bit in between can stop it.
        What if
          With bit 1 of %a, bit 1 of %b pinned to 0, bit 1 is 1: --pin=%a=0? --pin=%b=0?
          With bit 1 of %a, bit 1 of %b pinned to 1, bit 1 is 1: --pin=%a=1? --pin=%b=1?
    "#]].assert_eq(&Vec::from_iter(sections).join("\n"));
}

#[test]
fn each_offered_remedy_settles_its_bit() {
    let mut applied = 0;
    for (seed, language) in (0..16).zip([Language::Ir, Language::Mir].into_iter().cycle()) {
        let text = program(seed, language, &Recipe { widths: &[4, 8], statements: 12, ..Recipe::default() });
        let command = if seed % 4 < 2 { "known-bits mode=llvm depth=2" } else { "known-bits" };
        for value in json(command, &text)["values"].as_array().unwrap().iter().step_by(2) {
            let (name, bits) = (value["name"].as_str().unwrap(), value["bits"].as_str().unwrap());
            let Some(place) = bits.find('?') else { continue };
            let question = Question::about(name).bit((bits.len() - 1 - place) as u32);
            applied += with_remedies(&options(command), &text, &question, |promise, options, text| {
                let facts = Document::read(text).functions().last().unwrap().analyse(options).unwrap().json();
                let found = facts["values"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
                assert_ne!(
                    found["bits"].as_str().unwrap().as_bytes()[place],
                    b'?',
                    "{name}: {promise}\n{text}"
                );
            });
        }
    }
    assert!(applied > 40, "{applied}");
}
