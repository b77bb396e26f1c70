//! Pins that the code contradicts. What follows from such a pin holds of few runs or of none.

use irlens_ir::{Block, Inst, Value};

use super::what_if;
use crate::domain::{Facts, KnownBits, Lattice};
use crate::known_bits::derivation::{Derivation, Inference};
use crate::known_bits::findings::Findings;
use crate::known_bits::pins::Pins;
use crate::known_bits::{BitsReport, show};
use crate::report::needed;
use crate::rich;
use crate::view::{Explanation, Rich};

/// A pinned value gets bits that its pin excludes.
pub(crate) struct Conflict<'r> {
    value: Value,
    pin: &'r KnownBits,
    gets: Facts,
    /// For a PHI, the block from which they come.
    from: Option<Block>,
    /// The header of the value's loop.
    header: Option<Block>,
}

impl<'r> Conflict<'r> {
    pub fn all(report: &'r BitsReport) -> impl Iterator<Item = Conflict<'r>> {
        report.findings.pins.accepted.iter().filter_map(|&(value, _)| Conflict::of(report, value))
    }

    pub fn of(report: &'r BitsReport, value: Value) -> Option<Conflict<'r>> {
        let (cx, pin) = (report.cx, report.findings.pins.of(value.into())?);
        let found = report.findings.fixed_point();
        let mut computed = found.definition(value)?;
        while let Inference::Sharpens(position) = found.inference(computed) {
            computed = found.premises(computed)[position];
        }
        let block = cx.meaning()[value.into()].block;
        let header = block.and_then(|block| cx.loops().innermost(block)).map(|this| cx.loops()[this].header);
        // Elsewhere than at a header, a pin that excludes one input of a PHI only chooses among paths.
        let inputs =
            found.premises(computed).iter().enumerate().filter(|_| header.is_some() && header == block);
        let edges =
            inputs.filter_map(|(position, &input)| Some((input, Some(found.edge(computed, position)?))));
        let allowed = Facts::from_bits(pin.clone());
        edges.chain([(computed, None)]).find_map(|(node, from)| {
            let gets = found.facts(node).filter(|facts| facts.meet(&allowed).is_none())?;
            Some(Conflict { value, pin, gets, from, header })
        })
    }

    pub fn label(&self) -> &'static str {
        if self.header.is_some() { "the pin contradicts the loop" } else { "the pin contradicts the code" }
    }

    pub fn sentence(&self, report: &BitsReport) -> Rich {
        let cx = report.cx;
        let what = self.header.map_or("the code".into(), |header| rich!["the loop ", cx.block(header)]);
        let from = self.from.map(|from| rich![" from ", cx.block(from)]).unwrap_or_default();
        let gets = rich![cx.value(self.value), " gets ", show::facts(&Some(self.gets.clone())), from];
        let unpin = what_if::unpin(report, self.value);
        rich![
            "The pin ",
            spelled(report, self.value, self.pin),
            " contradicts ",
            what,
            ": ",
            gets,
            ". ",
            unpin
        ]
    }
}

fn spelled(report: &BitsReport, value: Value, pin: &KnownBits) -> Rich {
    rich![report.cx.value(value), " = ", show::cells(pin)]
}

/// For a value that only the pins leave without a number: names pins that suffice for that, none of
/// which can be spared.
pub(super) fn blame_pins(report: &BitsReport, value: Value, at: Option<Inst>, explanation: &mut Explanation) {
    let Findings { cx, limits, pins: all, .. } = &report.findings;
    let leave_no_value = |pins: &[(Value, KnownBits)]| {
        let pins = Pins { accepted: pins.to_vec(), refused: Vec::new() };
        !pins.accepted.is_empty() && !Findings::new(cx, *limits, pins).has_value(value, at)
    };
    for (pinned, pin) in &needed(all.accepted.clone(), leave_no_value).unwrap_or_default() {
        explanation.paragraph(match Conflict::of(report, *pinned) {
            Some(conflict) => conflict.sentence(report),
            None => {
                let unpin = what_if::unpin(report, *pinned);
                rich!["The pin ", spelled(report, *pinned, pin), " is a cause. ", unpin]
            }
        });
    }
    explanation.paragraph(
        "No run that keeps to the pins gives it a value here. Any claim about its bits is then true, and the row shows LLVM mode's.",
    );
}
