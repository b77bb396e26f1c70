//! The buttons that pin a bit, and that let it go again.

use irlens_ir::{Inst, Value};

use super::cause::Cause;

use crate::context::Context;
use crate::domain::KnownBits;
use crate::known_bits::findings::{Findings, is_listed};
use crate::known_bits::pins::Pins;
use crate::known_bits::precise::FixedPoint;
use crate::known_bits::{BitsReport, PIN};
use crate::meaning::{Op, Term};
use crate::report::needed;
use crate::rich;
use crate::view::{Action, Explanation, Piece, Rich, Section};

/// A search for pins that settle a bit adds so many at most.
const MOST_PINNED_BITS: usize = 12;

/// Bits of inputs, each with the digit that it is pinned to.
type PinnedBits = Vec<(Value, u32, bool)>;

/// All that keeps a bit unknown, found by pinning what is blamed and asking again. It offers the pins only if they settle it.
pub(crate) fn search(report: &BitsReport, value: Value, at: Option<Inst>, bit: u32) -> Vec<Section> {
    let (cx, mut explanation) = (report.cx, Explanation::default());
    let findings_with = |pinned: &[_]| Findings::new(cx, report.findings.limits, pins_with(report, pinned));
    let outcome = |pinned: &[_]| {
        let findings = findings_with(pinned);
        let bits =
            at.map_or_else(|| findings.row(report.mode, value).0, |inst| findings.bits_at(value, inst));
        bits.bit(bit).filter(|_| findings.has_value(value, at))
    };
    let mut further = None;
    for digit in [false, true] {
        let (pinned, end) = blame_in_turn(report, value, at, bit, digit);
        let Some(pinned) = needed(pinned, |pinned| outcome(pinned).is_some()) else {
            further = further.or(end);
            continue;
        };
        let is_set = u8::from(outcome(&pinned) == Some(true));
        let setting = pins_with(report, &pinned).setting(cx);
        let bits = Rich::join(
            pinned.iter().map(|&(input, bit, _)| rich![format!("bit {bit} of "), cx.value(input)]),
            ", ",
        );
        let flags = Rich::join(setting.lines().map(|entry| Piece::Code(format!("--pin={entry}"))), " ");
        let apply = Piece::button(
            format!("Pin to {}", u8::from(digit)),
            Action::Set { switch: PIN.name.into(), value: setting },
        );
        explanation.line(
            0,
            rich![
                "With ",
                bits,
                format!(" pinned to {}, bit {bit} is {is_set}: ", u8::from(digit)),
                flags,
                " ",
                apply
            ],
        );
    }
    if let Some(further) = further.filter(|_| explanation.sections.is_empty()) {
        explanation
            .paragraph(rich!["Pinning the inputs that are to blame does not settle the bit. ", further]);
    }
    let heading = (!explanation.sections.is_empty()).then(|| Section::Heading("What if".into()));
    heading.into_iter().chain(explanation.sections).collect()
}

/// Pins one blamed input after another. If some were pinned, it also gives the cause that no pin can remove.
fn blame_in_turn(
    report: &BitsReport,
    value: Value,
    at: Option<Inst>,
    bit: u32,
    digit: bool,
) -> (PinnedBits, Option<Rich>) {
    let mut pinned = PinnedBits::new();
    while pinned.len() < MOST_PINNED_BITS {
        let found = FixedPoint::find(report.cx, &pins_with(report, &pinned));
        let node = at.and_then(|inst| found.at_use(value, inst)).or(found.definition(value));
        let Some(node) =
            node.filter(|&node| found.at(node).is_some_and(|facts| facts.bits.bit(bit).is_none()))
        else {
            break;
        };
        let cause = Cause::find(&found, (node, bit));
        let input = cause.input(&found).and_then(|(term, bit)| Some((holder(report, term)?, bit, digit)));
        match input.filter(|input| input.1 < report.bits(input.0).width() && !pinned.contains(input)) {
            Some(input) => pinned.push(input),
            None if pinned.is_empty() => break,
            None => return (pinned, Some(cause.sentence(report.cx, &found))),
        }
    }
    (pinned, None)
}

fn pins_with(report: &BitsReport, pinned: &[(Value, u32, bool)]) -> Pins {
    pinned.iter().fold(report.findings.pins.clone(), |pins, &(value, bit, digit)| {
        let own = pins.of(value.into()).cloned().unwrap_or_else(|| pin_of(report, value));
        pins.with(value, own.with_bit(bit, Some(digit)))
    })
}

/// Says so if a known bit rests on a pin.
pub(super) fn release(report: &BitsReport, value: Value, bit: u32, explanation: &mut Explanation) {
    if report.assumed(value).bit(bit) {
        let pin = pin_of(report, value);
        let unpin = pin.bit(bit).map(|_| button(report, "Unpin this bit", value, pin.with_bit(bit, None)));
        explanation.paragraph(rich!["This bit rests on a pin. ", unpin.map(Rich::from).unwrap_or_default()]);
    }
}

/// If the term is an input, the first named value that has its low bits. In MIR, an incoming register
/// or a narrow load has no name of its own.
fn holder(report: &BitsReport, term: Term) -> Option<Value> {
    let cx = report.cx;
    let is_input = |&term: &Term| {
        matches!(
            cx.meaning()[term].op,
            Op::Argument | Op::Register(_) | Op::Load | Op::Call(_) | Op::Opaque(_) | Op::Unknown(_)
        )
    };
    let term = low_bit_sources(cx, term).find(is_input)?;
    let mut candidates = cx.meaning().value_of(term).into_iter().chain(cx.function().values.keys());
    candidates
        .find(|&value| is_listed(cx, value) && low_bit_sources(cx, value.into()).any(|source| source == term))
}

pub(super) fn unpin(report: &BitsReport, value: Value) -> Piece {
    button(report, "Remove this pin", value, KnownBits::unknown(report.bits(value).width()))
}

fn pin_of(report: &BitsReport, value: Value) -> KnownBits {
    let width = report.cx.meaning()[value.into()].width();
    report.findings.pins.of(value.into()).cloned().unwrap_or_else(|| KnownBits::unknown(width))
}

fn button(report: &BitsReport, label: &str, value: Value, pin: KnownBits) -> Piece {
    let setting = report.findings.pins.clone().with(value, pin).setting(report.cx);
    Piece::button(label, Action::Set { switch: PIN.name.into(), value: setting })
}

/// A term, and those from which it has its low bits through a few copies and casts.
pub(super) fn low_bit_sources<'c>(cx: &'c Context, term: Term) -> impl Iterator<Item = Term> + 'c {
    use Op::*;
    let meaning = cx.meaning();
    let operand = move |&term: &Term| {
        matches!(meaning[term].op, Copy | Reinterpret | ZeroExtend | SignExtend | AnyExtend | Truncate)
            .then(|| meaning[term].args[0])
    };
    std::iter::successors(Some(term), operand).take(4)
}
