//! The expected bits and sign bits are those that `print<gisel-value-tracking>` gives in LLVM 22.

use expect_test::expect;
use irlens_ir::{Flags, Int};

use super::rule::Rule;
use crate::domain::testing::{all_bits, members, tuples};
use crate::domain::{Facts, KnownBits};
use crate::meaning::{BinaryOp, Op, UnaryOp};
use crate::operation::{Evaluated, evaluate};
use crate::testing::{json, steps};

fn function(body: &str) -> String {
    format!(
        "--- |\n  target triple = \"aarch64\"\n  define void @f() {{ ret void }}\n...\n---\nname: f\nbody: |\n  bb.0:{body}\n"
    )
}

fn printed(switches: &str, body: &str) -> String {
    let json = json(&format!("known-bits mode=llvm {switches}"), &function(body));
    let row = |value: &serde_json::Value| {
        format!(
            "{} {} {}\n",
            value["name"].as_str().unwrap(),
            value["bits"].as_str().unwrap(),
            value["sign_bits"]
        )
    };
    json["values"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn scalars() {
    let body = "
    %p:_(p0) = G_IMPLICIT_DEF
    %x:_(s8) = G_LOAD %p :: (load (s8))
    %three:_(s8) = G_CONSTANT i8 3
    %nine:_(s8) = G_CONSTANT i8 9
    %narrow:_(s8) = G_SEXT_INREG %x, 3
    %sum:_(s8) = G_ADD %narrow, %three
    %size:_(s8) = G_ABS %narrow
    %left:_(s8) = G_SHL %narrow, %three
    %poison:_(s8) = G_SHL %x, %nine
    %field:_(s8) = G_UBFX %x, %three, %three
    %high:_(s8) = G_UMULH %x, %nine
    %quotient:_(s8) = G_UDIV %nine, %three
    %total:_(s8), %carry:_(s8) = G_UADDO %nine, %three
    %less:_(s8) = G_ICMP intpred(ult), %x, %three
    %zext:_(s16) = G_ZEXTLOAD %p :: (load (s8))
    %sext:_(s16) = G_SEXTLOAD %p :: (load (s8))
    %pair:_(s16) = G_MERGE_VALUES %three, %x
    %lower:_(s8), %upper:_(s8) = G_UNMERGE_VALUES %zext";
    expect![[r#"
        %p ???????????????????????????????????????????????????????????????? 1
        %x ???????? 1
        %three 00000011 6
        %nine 00001001 4
        %narrow ???????? 6
        %sum ???????? 5
        %size 00000??? 5
        %left ?????000 3
        %poison 00000000 8
        %field 00000??? 5
        %high 0000???? 4
        %quotient ???????? 1
        %total 00001100 4
        %carry 0000000? 7
        %less 0000000? 7
        %zext 00000000???????? 8
        %sext ???????????????? 9
        %pair ????????00000011 1
        %lower ???????? 1
        %upper 00000000 8
    "#]]
    .assert_eq(&printed("", body));
}

#[test]
fn only_demanded_lanes_count() {
    let body = "
    %x:_(s8) = G_IMPLICIT_DEF
    %five:_(s8) = G_CONSTANT i8 5
    %one:_(s64) = G_CONSTANT i64 1
    %v:_(<2 x s8>) = G_BUILD_VECTOR %x, %five
    %splat:_(<2 x s8>) = G_SHUFFLE_VECTOR %v, %v, shufflemask(1, 3)
    %open:_(<2 x s8>) = G_SHUFFLE_VECTOR %v, %v, shufflemask(1, undef)
    %long:_(<4 x s8>) = G_CONCAT_VECTORS %splat, %v
    %a:_(<2 x s8>), %b:_(<2 x s8>) = G_UNMERGE_VALUES %long
    %lane:_(s8) = G_EXTRACT_VECTOR_ELT %v, %one
    %mask:_(<2 x s8>) = G_ICMP intpred(eq), %v, %splat";
    expect![[r#"
        %x ???????? 1
        %five 00000101 5
        %one 0000000000000000000000000000000000000000000000000000000000000001 63
        %v ???????? 1
        %splat 00000101 5
        %open ???????? 1
        %long ???????? 1
        %a 00000101 5
        %b ???????? 1
        %lane 00000101 5
        %mask ???????? 8
    "#]]
    .assert_eq(&printed("", body));
}

const COPIES: &str = "
    %0:_(s4) = G_CONSTANT i4 3
    %1:_(s4) = COPY %0
    %2:_(s4) = COPY %1
  bb.1:
    %3:_(s4) = G_PHI %2, %bb.0";

#[test]
fn the_three_switches() {
    let last = |switches: &str| printed(switches, COPIES).lines().last().unwrap().to_owned();
    assert_eq!(last("depth=2"), "%3 0011 2");
    assert_eq!(last("depth=1"), "%3 ???? 1");
    assert_eq!(last("depth=3 copy-costs-depth=on"), "%3 ???? 1");
    assert_eq!(last("depth=4 copy-costs-depth=on"), "%3 0011 2");
    assert_eq!(last("through-phis=off"), "%3 ???? 1");
}

#[test]
fn steps_walk_each_query_tree() {
    expect![[r#"
        %0 is 0011: a constant.
        Ask for %1 at depth 0. Its COPY asks its inputs.
          %0 is 0011: a constant.
        %1 is 0011: a copy, which costs no depth.
        Ask for %2 at depth 0. Its COPY asks its inputs.
          %0 is 0011: a constant.
        %2 is 0011: a copy, which costs no depth.
        Ask for %3 at depth 0. Its G_PHI asks its inputs.
          Ask for %2 at depth 1. Its COPY asks its inputs.
            %0 at depth 1 is 0011: a constant.
          %2 at depth 1 is 0011: a copy, which costs no depth.
        %3 is 0011: a PHI knows only the bits on which its inputs agree.
    "#]]
    .assert_eq(&steps("known-bits mode=llvm", &function(COPIES)));
}

#[test]
fn a_long_chain_of_copies_needs_no_stack() {
    let copies: String =
        (0..20_000).map(|index| format!("\n    %{}:_(s4) = COPY %{index}", index + 1)).collect();
    assert!(printed("", &format!("\n    %0:_(s4) = G_CONSTANT i4 3{copies}")).ends_with("%20000 0011 2\n"));
}

#[test]
fn operands_of_the_wrong_width_give_nothing() {
    let body = "
    %0:_(s4) = G_CONSTANT i4 3
    %1:_(s8) = G_ADD %0, %0
    %2:_(s2) = G_SEXT %0
    %3:_(s4) = G_SEXT_INREG %0, 9
    %4:_(s4) = G_BSWAP %0
    %5:_(s4) = G_MERGE_VALUES %0, %0
    %6:_(s4) = G_SHL";
    assert_eq!(printed("", body).lines().filter(|row| !row.contains('?')).collect::<Vec<_>>(), ["%0 0011 2"]);
}

/// What a rule's instruction computes; None for poison.
fn computed(rule: &Rule, inputs: &[&Int]) -> Option<Int> {
    let (x, width) = (inputs[0], inputs[0].width());
    let by_meaning = |op: Op| match evaluate(&op, Flags::empty(), width, inputs).unwrap() {
        Evaluated::Value(value) => Some(value),
        Evaluated::Poison | Evaluated::Trap => None,
    };
    let extend = |x: &Int, signed: bool, width| if signed { x.resize_signed(width) } else { x.resize(width) };
    match *rule {
        Rule::Binary(op) => by_meaning(Op::Binary(op)),
        Rule::Abs => by_meaning(Op::Unary(UnaryOp::Abs)),
        Rule::CountOnes => by_meaning(Op::Unary(UnaryOp::CountOnes)),
        Rule::ReverseBits => by_meaning(Op::Unary(UnaryOp::ReverseBits)),
        Rule::LeadingZeros => by_meaning(Op::Unary(UnaryOp::LeadingZeros { zero_is_poison: false })),
        Rule::AddWithCarry => Some(x.add(inputs[1]).add(&inputs[2].resize(width))),
        Rule::SignExtendFrom(count) => Some(x.resize(count).resize_signed(width)),
        Rule::AssertZerosFrom(count) => (x.active_bits() <= count).then(|| x.clone()),
        Rule::MulHigh { signed } => Some(
            extend(x, signed, 2 * width).mul(&extend(inputs[1], signed, 2 * width)).extract(width, width),
        ),
        Rule::BitField { signed } => {
            let (low, count) = (inputs[1].at_most(9), inputs[2].at_most(9));
            (count > 0 && low + count <= width).then(|| extend(&x.extract(low, count), signed, width))
        }
        _ => unreachable!(),
    }
}

#[test]
fn rules_are_sound_on_all_bits() {
    use BinaryOp::*;
    for width in 1..=4 {
        let binary = [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, UMin, UMax, SMin, SMax].map(Rule::Binary);
        let unary = [Rule::Abs, Rule::CountOnes, Rule::ReverseBits, Rule::LeadingZeros];
        let mut cases = vec![(Rule::AddWithCarry, vec![width, width, 1])];
        cases.extend(binary.map(|rule| (rule, vec![width; 2])));
        cases.extend(unary.map(|rule| (rule, vec![width])));
        for signed in [false, true] {
            cases.push((Rule::MulHigh { signed }, vec![width; 2]));
            cases.push((Rule::BitField { signed }, vec![width, width.min(2), width.min(3)]));
        }
        cases.extend(
            (1..=width)
                .flat_map(|count| [Rule::SignExtendFrom(count), Rule::AssertZerosFrom(count)])
                .map(|rule| (rule, vec![width])),
        );
        for (rule, widths) in cases {
            let with_members = |bits: KnownBits| (members(&Facts::loose(bits.clone())), bits);
            let all: Vec<Vec<_>> =
                widths.iter().map(|&width| all_bits(width).map(with_members).collect()).collect();
            for inputs in tuples(&all) {
                let found = rule.combine(width, &inputs.iter().map(|(_, bits)| bits).collect::<Vec<_>>());
                let members: Vec<Vec<Int>> = inputs.iter().map(|(members, _)| members.clone()).collect();
                for numbers in tuples(&members) {
                    assert!(
                        computed(&rule, &numbers).is_none_or(|result| found.admits(&result)),
                        "{rule:?} {numbers:?}: {found:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_walk_stops_at_a_very_long_vector() {
    for (lanes, expected) in [(1024, "0000????"), (1025, "????????")] {
        let text = format!(
            "define void @f(<{lanes} x i4> %v) {{\n%wide = zext <{lanes} x i4> %v to <{lanes} x i8>\n\
             %lane = extractelement <{lanes} x i8> %wide, i32 7\nret void\n}}"
        );
        assert_eq!(json("known-bits mode=llvm", &text)["values"][2]["bits"], expected);
    }
}

#[test]
fn the_transfer_functions_of_value_tracking_are_sound() {
    let flags = [Flags::empty(), Flags::EXACT, Flags::NSW, Flags::NUW, Flags::NSW | Flags::NUW];
    let all: Vec<_> = all_bits(3).map(|bits| (members(&Facts::from_bits(bits.clone())), bits)).collect();
    for (op, flags) in BinaryOp::NAMES.iter().flat_map(|&(op, _)| flags.map(|flags| (Op::Binary(op), flags)))
    {
        for ((lefts, x), (rights, y)) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
            let claim = super::value_tracking::transfer(&op, flags, 3, &[x, y]);
            for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
                if let Some(Evaluated::Value(result)) = evaluate(&op, flags, 3, &[left, right]) {
                    assert!(claim.admits(&result), "{op:?} {flags:?} {x:?} {y:?}: {claim:?}");
                }
            }
        }
    }
}
