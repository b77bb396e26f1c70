//! A bit of a sum or a difference, with the carry that comes into it.

use irlens_ir::Int;

use crate::context::Context;
use crate::domain::KnownBits;
use crate::known_bits::derivation::{Derivation, Node};
use crate::known_bits::show;
use crate::meaning::{BinaryOp, Op};
use crate::rich;
use crate::view::{Bits, Explanation, Rich};

/// Writes nothing unless the node is a sum or a difference.
pub(super) fn write(
    cx: &Context,
    derivation: &dyn Derivation,
    node: Node,
    bit: u32,
    explanation: &mut Explanation,
) -> Option<()> {
    let data = &cx.meaning()[derivation.term(node)];
    let (is_sum, carry) = match data.op {
        Op::Binary(BinaryOp::Add) | Op::PointerAdd => (true, "carry"),
        Op::Binary(BinaryOp::Sub) => (false, "borrow"),
        _ => return None,
    };
    let &[left, right] = derivation.premises(node) else { return None };
    let bits_of = |node: Node| Some(derivation.facts(node)?.bits).filter(|bits| bits.width() == data.width());
    let (x, y) = (bits_of(left)?, bits_of(right)?);
    // `x - y` borrows just where `~x + y` carries.
    let addend = if is_sum { x.clone() } else { x.not() };
    let carries_of = |left: Int, right: Int| left.add(&right).xor(&left).xor(&right);
    let carries = KnownBits {
        zeros: carries_of(addend.greatest(), y.greatest()).not(),
        ones: carries_of(addend.least(), y.least()),
    };
    let asked = Int::single_bit(data.width(), bit);
    let row = |name: Rich, bits: &KnownBits| vec![name, show::marked(bits, &[(&asked, Bits::ASKED)]).into()];
    explanation.heading(format!("The {carry}"));
    explanation.table(
        &[],
        vec![
            row(format!("{carry} in").into(), &carries),
            row(derivation.subject(left), &x),
            row(rich![if is_sum { "+ " } else { "− " }, derivation.subject(right)], &y),
        ],
    );
    let digit = |bits: &KnownBits| bits.bit(bit).map_or('?', |is_set| if is_set { '1' } else { '0' });
    // Below a column whose two bits are known and equal, nothing matters.
    let deciding =
        (0..bit).rev().find(|&below| addend.bit(below).is_some() && addend.bit(below) == y.bit(below));
    let open = (deciding.map_or(0, |below| below + 1)..bit)
        .rev()
        .find(|&below| addend.bit(below).is_none() || y.bit(below).is_none());
    let origin = match (carries.bit(bit), deciding, open) {
        _ if bit == 0 => format!("No {carry} comes into the lowest bit."),
        (None, _, Some(open)) => {
            format!("The unknown operand bits at and below bit {open} decide whether a {carry} comes in.")
        }
        (Some(true), Some(below), _) => {
            format!("Bit {below} makes a {carry}, and no bit in between can stop it.")
        }
        (_, Some(below), _) => format!("No {carry} leaves bit {below}, and no bit in between can make one."),
        _ => format!("No lower bit can make a {carry}."),
    };
    explanation.paragraph(format!(
        "Bit {bit} is the exclusive or of its column: {}, {} and the {carry} {}. {origin}",
        digit(&x),
        digit(&y),
        digit(&carries)
    ));
    Some(())
}
