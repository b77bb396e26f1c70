//! Why, witnesses, pins, passes and steps.

use expect_test::expect;

use super::LOOP;
use crate::testing::{json, listing, options, steps, summary, why};
use crate::{Document, Error, Question};

fn why_bit(command: &str, value: &str, bit: u32) -> String {
    why(command, LOOP, Question::about(value).bit(bit))
}

#[test]
fn a_known_bit_is_derived_round_a_loop_down_to_a_condition() {
    expect![[r#"
        Why bit 6 of %r is 0
        000????1
          %r 000????1 has 0 in bit 6: what the PHI's inputs share
            from %entry, the constant 3 has 0 in bit 6
            from %loop, %mixed 000????1 has 0 in bit 6: from %sum ^ %twice
              %sum 000????1 has 0 in bit 6: what the PHI's inputs share
                from %entry, the constant 1 has 0 in bit 6
                from %loop, %mixed 000????1 has 0 in bit 6: by induction, as on the trip before
              %twice 000????0 has 0 in bit 6: from %x << 1
                %x 0000???? has 0 in bit 5: backwards from %x <u 16
                  since %x <u 16, on the edge %entry → %loop
                  the constant 16
                the constant 1

        What stopped LLVM mode
        Only precise mode knows that bit 6 is 0.
        Each of these is in the way. With all of them gone, the walk finds the bit.
          What is needed of %sum takes a fixed point round a loop. No depth would make up for that. See computeKnownBitsFromOperator.
          At %r, the walk looks only one level into a PHI's inputs. See computeKnownBitsFromOperator.
    "#]].assert_eq(&why_bit("known-bits", "%r", 6));
}

#[test]
fn an_unknown_bit_has_a_cause_and_witnesses() {
    expect![[r#"
        Why bit 2 of %r is unknown
        000????1
        Bit 1 of %x is unknown: it is an argument.
          %r 000????1 bit 2: what the PHI's inputs share
            %mixed 000????1 bit 2: from %sum ^ %twice
              %twice 000????0 bit 2: from %x << 1
                %x ???????? bit 1: it is an argument

        Witnesses
        The bit really varies.
          0 in  %r = 1  with %x=0 and seed 0
          1 in  %r = 5  with %x=2 and seed 0

        What if
          With bit 1 of %x pinned to 0, bit 2 is 0: --pin=%x=0?
    "#]]
    .assert_eq(&why_bit("known-bits", "%r", 2));
    expect![[r#"
        Why bit 3 of %i is unknown
        0?????00
        The analysis cannot show that the loop keeps bit 3 of %i: it lost that bit in round 3.
          %i 0?????00 bit 3: what the PHI's inputs share
            %next 0?????00 bit 3: from %i + 4

        Witnesses
        The bit really varies.
          0 in  %i = 0  in the 1st iteration of %loop, with %x=0 and seed 0
          1 in  %i = 8  in the 3rd iteration of %loop, with %x=0 and seed 0
    "#]]
    .assert_eq(&why_bit("known-bits", "%i", 3));
}

#[test]
fn llvm_mode_runs_out_of_depth_round_a_loop() {
    expect![[r#"
        Why bit 0 of %i is 0
        ??????00
          %i ??????00 has 0 in bit 0: a simple recurrence keeps what its start and its step cannot change
            0 at depth 1 00000000 has 0 in bit 0: a constant
            4 at depth 1 00000100 has 0 in bit 0: a constant
    "#]]
    .assert_eq(&why_bit("known-bits mode=llvm depth=4", "%i", 0));
}

#[test]
fn a_use_has_the_facts_of_its_conditions() {
    expect![[r#"
        Why bit 7 of %x in %twice = shl i8 %x, 1 is 0
        0000????
          %x 0000???? has 0 in bit 7: backwards from %x <u 16
            since %x <u 16, on the edge %entry → %loop
            the constant 16 has 0 in bit 7

        What stopped LLVM mode
        Only precise mode knows that bit 7 is 0.
        It holds at this use, and LLVM mode asks only at the definition.
    "#]]
    .assert_eq(&why("known-bits", LOOP, Question::about("%x").at(4).bit(7)));
}

#[test]
fn a_whole_value_shows_its_inputs() {
    let text = "
define i8 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i8 [ 3, %entry ], [ 2, %then ]
  ret i8 %x
}";
    expect![[r#"
        %x is 0000001?
          from %entry 3  00000011
          from %then 2   00000010
          in common      0000001?

        The known bits
          %x 0000001? has 0 in bits 7–2 and has 1 in bit 1: what the PHI's inputs share
            from %entry, the constant 3
            from %then, the constant 2

        An unknown bit: bit 0
        The inputs of %x disagree on bit 0: 2 from %then has 0, and 3 from %entry has 1.
    "#]]
    .assert_eq(&why("known-bits", text, "%x"));
}

#[test]
fn a_bit_that_the_analysis_missed_has_one_witness_only() {
    let text = "
define i8 @f(i8 %x) {
  %next = add i8 %x, 1
  %even = mul i8 %x, %next
  ret i8 %even
}";
    expect![[r#"
        Why bit 0 of %even is unknown
        ????????
        Bit 0 of %x is unknown: it is an argument.
          %even ???????? bit 0: from %x * %next
            %x ???????? bit 0: it is an argument

        Witnesses
        The analysis missed a fact: the solver proves that the bit is always 0. It takes no input to be undef.
          0 in  %even = 0  with %x=0 and seed 0

        What if
          With bit 0 of %x pinned to 0, bit 0 is 0: --pin=%x=0
          With bit 0 of %x pinned to 1, bit 0 is 0: --pin=%x=1
    "#]]
    .assert_eq(&why("known-bits", text, Question::about("%even").bit(0)));
}

const MASKED: &str = "
define i8 @f(i8 %x, ptr %p) {
  %loaded = load i8, ptr %p
  %low = and i8 %loaded, 63
  %sum = add i8 %low, %x
  ret i8 %sum
}";

#[test]
fn pins_spread_in_both_modes_and_are_marked() {
    let pins = "pin=%x=0000_0100 pin=%loaded=00 pin=%low=1??????? pin=%nothing=1";
    expect![[r#"
        Known: 17 of 96 bits in 5 values
        Precise mode knows no bit here that LLVM mode does not.

        What if
        Known only by a pin: 15 bits.
          %x is taken to be 00000100
          %loaded is taken to be ??????00
          %low=1??????? is ignored: the value is known to be 00??????.
          %nothing=1 is ignored: the function has no such value.
    "#]]
    .assert_eq(&summary(&format!("known-bits {pins}"), MASKED));
    for mode in ["precise", "llvm"] {
        let sum = &json(&format!("known-bits mode={mode} {pins}"), MASKED)["values"][4];
        assert_eq!((&sum["bits"], &sum["assumed"]), (&"0?????00".into(), &"0?????00".into()));
    }
    expect![[r#"
        define i8 @f(i8 %x, ptr %p) {  ; %x ????????  %p ????????????????????????????????????????????????????????????????
        %loaded = load i8, ptr %p  ; ??????00 pinned
        %low = and i8 %loaded, 63  ; 00????00 by a pin
        %sum = add i8 %low, %x  ; ????????
    "#]].assert_eq(&listing("known-bits pin=%loaded=00", MASKED));
    expect![[r#"
        Why bit 0 of %low is 0
        00????00
          %low 00????00 has 0 in bit 0: from %loaded & 63
            %loaded ??????00 has 0 in bit 0: it is pinned
        This bit rests on a pin.
    "#]]
    .assert_eq(&why("known-bits pin=%loaded=00", MASKED, Question::about("%low").bit(0)));
}

#[test]
fn a_malformed_pin_is_an_error() {
    for pin in ["%x=2", "%x=", "%nothing=high", "%x=101010101"] {
        let (document, options) = (Document::read(MASKED), options(&format!("known-bits pin={pin}")));
        assert!(matches!(document.function(0).unwrap().analyse(&options), Err(Error::Usage(_))), "{pin}");
    }
}

#[test]
fn a_pin_that_contradicts_a_loop_is_named() {
    expect![[r#"
        %next never has a value under the pins
        The pin %i = ?????1?? contradicts the loop %loop: %i gets 00000000 from %entry.
        No run that keeps to the pins gives it a value here. Any claim about its bits is then true, and the row shows LLVM mode's.
    "#]].assert_eq(&why("known-bits pin=%x=1 pin=%i=1??", LOOP, "%next"));
    expect![[r#"
        Known: 33 of 58 bits in 9 values
        Only precise mode knows 23 of the bits, in %i, %sum, %mixed, %next, %more, %r.

        What if
        Known only by a pin: 11 bits.
          %i is taken to be ?????0??
        The pin %i = ?????0?? contradicts the loop %loop: %i gets 00000100 from %loop.
    "#]]
    .assert_eq(&summary("known-bits pin=%i=0??", LOOP));
    expect![[r#"
        define i8 @f(i8 %x) {  ; %x ????????
        %c = icmp ult i8 %x, 16  ; ?
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]  ; 00000000 by a pin
        %sum = phi i8 [ 1, %entry ], [ %mixed, %loop ]  ; 000????1
        %twice = shl i8 %x, 1  ; 000????0  here %x 0000????
        %mixed = xor i8 %sum, %twice  ; 000????1
        %next = add i8 %i, 4  ; ?????000 never has a value under the pins the pin contradicts the loop
        %more = icmp ult i8 %next, 100  ; ? never has a value under the pins
        %r = phi i8 [ 3, %entry ], [ %mixed, %loop ]  ; 000????1
    "#]]
    .assert_eq(&listing("known-bits pin=%next=0??", LOOP));
}

#[test]
fn precise_steps_are_rounds() {
    expect![[r#"
        Nothing is known of %x: it is an argument.
        %c is ?: from %x <u 16.
        A cycle runs through %i. Hope for the best: start from bottom, which is no value at all. At worst, %i is 0??????? 0 to 99.
        Round 1.
          %i is 00000000: what the PHI's inputs share.
          %next is 00000100: from %i + 4.
        Round 2.
          %i is 00000?00: what the PHI's inputs share.
          %next is 0000??00 4 to 8: from %i + 4.
        Round 3.
          %i is 0000??00 0 to 8: what the PHI's inputs share.
          %next is 0000??00 4 to 12: from %i + 4.
        Round 4.
          What is known of %i keeps changing, so it is widened to 0?????00 0 to 96.
          %i is 0?????00 0 to 96: what the PHI's inputs share.
          %next is 0?????00 4 to 100: from %i + 4.
          %next is 0?????00 4 to 96: %next <u 100, on the edge %loop → %loop.
          %i is 0?????00 0 to 92: %next <u 100, on the edge %loop → %loop.
        Round 5.
        Round 5 changed nothing, so these facts hold on every trip.
        %x is 0000????: %x <u 16, on the edge %entry → %loop.
        %twice is 000????0: from %x << 1.
        A cycle runs through %sum. Hope for the best: start from bottom, which is no value at all.
        Round 1.
          %sum is 00000001: what the PHI's inputs share.
          %mixed is 000????1: from %sum ^ %twice.
        Round 2.
          %sum is 000????1: what the PHI's inputs share.
        Round 3.
        Round 3 changed nothing, so these facts hold on every trip.
        %more is ?: from %next <u 100.
        %r is 000????1: what the PHI's inputs share.
    "#]].assert_eq(&steps("known-bits", LOOP));
}
