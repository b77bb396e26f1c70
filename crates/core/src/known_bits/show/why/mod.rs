//! The answer to "why?" for a value, or for one of its bits.

mod carry;
mod cause;
mod conflict;
mod counterpart;
mod obstacles;
mod passes;
pub(in crate::known_bits) mod proof;
pub(crate) mod what_if;
pub(crate) mod witness;

use irlens_ir::{Inst, Int, Value};

use self::cause::Cause;
pub(crate) use self::conflict::Conflict;
use self::proof::Proof;
use super::listing;
use crate::context::Context;
use crate::domain::{Facts, KnownBits};
use crate::known_bits::derivation::{Derivation, Inference, Node};
use crate::known_bits::llvm::Walk;
use crate::known_bits::{BitsReport, show};
use crate::rich;
use crate::view::{Action, Bits, Explanation, Mode, Piece, Rich, Section};

/// The table of a value's inputs is cut after this many.
const MOST_INPUTS: usize = 12;

struct Why<'r, 'a> {
    report: &'r BitsReport<'a>,
    value: Value,
    /// The instruction at which conditions add to what is known of the value.
    at: Option<Inst>,
    /// The record of the mode on show, and the value's fact in it.
    derivation: &'r dyn Derivation,
    node: Node,
    bits: KnownBits,
    explanation: Explanation,
}

pub(crate) fn without_bits(cx: &Context, value: Value) -> Explanation {
    let mut explanation = Explanation::new(rich![cx.value(value), " has no bits to know"]);
    explanation.paragraph("It is not a number, a pointer or a vector of a width that can be computed with.");
    explanation
}

/// The use, if a condition tells more there than the definition does.
pub(crate) fn telling_use(report: &BitsReport, value: Value, at: Option<Inst>) -> Option<Inst> {
    at.filter(|&inst| {
        report.mode == Mode::Precise && report.findings.fixed_point().at_use(value, inst).is_some()
    })
}

pub(crate) fn explain(report: &BitsReport, value: Value, at: Option<Inst>, bit: Option<u32>) -> Explanation {
    let (mut walk, at) = (None, telling_use(report, value, at));
    let (derivation, node): (&dyn Derivation, _) = if report.mode == Mode::Precise {
        let found = report.findings.fixed_point();
        (found, at.and_then(|inst| found.at_use(value, inst)).or(found.definition(value)))
    } else {
        let walk = walk.insert(Walk::new(report.findings.program()));
        let answer = walk.query(value);
        (walk, Some(answer))
    };
    let Some((node, facts)) = node.and_then(|node| Some((node, derivation.facts(node)?))) else {
        return never_computed(report, value, at);
    };
    let mut why = Why {
        report,
        value,
        at,
        derivation,
        node,
        bits: facts.bits.clone(),
        explanation: Explanation::default(),
    };
    match bit {
        Some(bit) if bit < facts.width() => why.one_bit(bit),
        Some(bit) => {
            why.explanation.title =
                rich![why.name(), format!(" has no bit {bit}: its highest is bit {}", facts.width() - 1)]
        }
        None => why.whole_value(&facts),
    }
    // What rests on a pin is only as good as the pin.
    if !report.assumed(value).is_zero() || report.findings.pins.of(value.into()).is_some() {
        Conflict::all(report).for_each(|conflict| why.explanation.paragraph(conflict.sentence(report)));
    }
    passes::follow(report, value, &mut why.explanation);
    why.explanation
}

fn never_computed(report: &BitsReport, value: Value, at: Option<Inst>) -> Explanation {
    let place = if at.is_some() { " at this use" } else { "" };
    let mut explanation = Explanation::new(rich![report.cx.value(value), " never has a value", place]);
    if report.has_value_without_pins(value, at) {
        explanation.title.push(" under the pins");
        conflict::blame_pins(report, value, at, &mut explanation);
        return explanation;
    }
    explanation.paragraph(
        "The conditions on the way here contradict each other, or the result is always poison or undefined behaviour. \
         Any claim about its bits is then true, and the row shows LLVM mode's.",
    );
    explanation
}

impl Why<'_, '_> {
    fn name(&self) -> Rich {
        let cx = self.report.cx;
        rich![cx.value(self.value), self.at.map(|inst| rich![" in ", cx.inst(inst)]).unwrap_or_default()]
    }

    fn cells(&self, asked: &Int) -> Bits {
        let of = Some(self.report.cx.function().value_name(self.value));
        Bits { of, ..show::marked(&self.bits, &[(asked, Bits::ASKED)]) }
    }

    fn one_bit(&mut self, bit: u32) {
        let asked = Int::single_bit(self.bits.width(), bit);
        let state = self.bits.bit(bit).map_or("unknown", |is_set| if is_set { "1" } else { "0" });
        self.explanation.title = rich![format!("Why bit {bit} of "), self.name(), format!(" is {state}")];
        self.explanation.paragraph(self.cells(&asked));
        if self.bits.bit(bit).is_some() {
            self.prove(&asked);
            what_if::release(self.report, self.value, bit, &mut self.explanation);
        }
        let may_vary = self.bits.bit(bit).is_none() && !self.precise_only().bit(bit) && self.blame(bit);
        carry::write(self.report.cx, self.derivation, self.unsharpened(), bit, &mut self.explanation);
        if self.precise_only().bit(bit) {
            self.compare_modes(bit);
        } else if may_vary {
            self.explanation.heading("Witnesses");
            self.explanation.sections.push(Section::Deferred("Searching for witnesses".into()));
        }
    }

    fn unsharpened(&self) -> Node {
        let mut node = self.node;
        while let Inference::Sharpens(position) = self.derivation.inference(node) {
            node = self.derivation.premises(node)[position];
        }
        node
    }

    fn whole_value(&mut self, facts: &Facts) {
        let width = self.bits.width();
        self.explanation.title =
            rich![self.name(), " is ", self.cells(&Int::zero(width)), show::beyond_bits(facts)];
        self.inputs();
        self.sign_bits(facts);
        let known = self.bits.known();
        if !known.is_zero() {
            self.explanation.heading("The known bits");
            self.prove(&known);
        }
        let gained = self.precise_only();
        if let Some(highest) = known.or(&gained).not().active_bits().checked_sub(1) {
            self.explanation.heading(format!("An unknown bit: bit {highest}"));
            self.blame(highest);
        }
        if let Some(highest) = gained.active_bits().checked_sub(1) {
            self.compare_modes(highest);
        }
    }

    /// The facts that the value's own was made from, one above the other.
    fn inputs(&mut self) {
        let (cx, derivation, node) = (self.report.cx, self.derivation, self.unsharpened());
        let row = |(position, &premise): (usize, &Node)| {
            let edge = derivation.edge(node, position).map(|from| rich!["from ", cx.block(from), " "]);
            vec![
                rich![edge.unwrap_or_default(), derivation.subject(premise)],
                show::facts(&derivation.facts(premise)),
            ]
        };
        let mut rows: Vec<_> =
            derivation.premises(node).iter().enumerate().take(MOST_INPUTS).map(row).collect();
        if !rows.is_empty() {
            let hidden = derivation.premises(node).len() - rows.len();
            rows.extend((hidden > 0).then(|| vec![format!("{hidden} more").into(), Rich::default()]));
            let is_merge = derivation.inference(node) == Inference::Merge && rows.len() > 1;
            rows.push(vec![
                if is_merge { "in common" } else { "result" }.into(),
                show::facts(&derivation.facts(node)),
            ]);
            self.explanation.table(&[], rows);
        }
    }

    fn sign_bits(&mut self, facts: &Facts) {
        let (count, source) = match self.report.mode {
            Mode::Precise => (facts.sign_bits(), "by its signed bounds"),
            Mode::Llvm => (self.report.findings.row(Mode::Llvm, self.value).1, "by a walk of their own"),
        };
        if count != self.bits.sign_bits() {
            self.explanation.paragraph(format!("Sign bits: {count}, {source}."));
        }
    }

    fn prove(&mut self, mask: &Int) {
        let proof = Proof::find(self.derivation, self.node, Facts::loose(self.bits.only(mask)));
        proof.write(self.report.cx, self.derivation, &mut self.explanation);
    }

    /// For a bit that neither mode knows. False if a switch is all that keeps LLVM mode from it.
    fn blame(&mut self, bit: u32) -> bool {
        let (cx, findings) = (self.report.cx, &self.report.findings);
        if self.report.mode == Mode::Llvm
            && obstacles::write(findings, self.value, bit, &mut self.explanation)
        {
            return false;
        }
        // LLVM's own trail may end at a limit that is not what keeps the bit unknown.
        if let Some((node, _)) = self.precise() {
            if self.report.mode == Mode::Llvm {
                self.explanation.paragraph(
                    "No limit of LLVM's is to blame, since precise mode does not know this bit either.",
                );
            }
            Cause::find(findings.fixed_point(), (node, bit)).write(
                cx,
                findings.fixed_point(),
                &mut self.explanation,
            );
        } else {
            self.explanation
                .paragraph("Precise mode finds that it never has a value, so any bit would be right.");
        }
        true
    }

    /// The value's node in precise mode, and its bits there.
    fn precise(&self) -> Option<(Node, &KnownBits)> {
        let found = self.report.findings.fixed_point();
        let node =
            if self.report.mode == Mode::Precise { self.node } else { found.definition(self.value)? };
        Some((node, &found.at(node)?.bits))
    }

    fn precise_only(&self) -> Int {
        let by_llvm = self.report.findings.row(Mode::Llvm, self.value).0;
        self.precise().map_or(by_llvm, |(_, bits)| bits).known().and(&by_llvm.known().not())
    }

    /// Says what stopped LLVM mode short of a bit that precise mode knows.
    fn compare_modes(&mut self, bit: u32) {
        let Some((_, bits)) = self.precise() else { return };
        let digit = u8::from(bits.ones.bit(bit));
        let (other, label) = match self.report.mode {
            Mode::Precise => ("llvm", "Show LLVM mode"),
            Mode::Llvm => ("precise", "Show precise mode"),
        };
        self.explanation.heading("What stopped LLVM mode");
        self.explanation.paragraph(rich![
            format!("Only precise mode knows that bit {bit} is {digit}. "),
            Piece::button(label, Action::Set { switch: "mode".into(), value: other.into() })
        ]);
        if let Some(reason) = listing::too_late_for_llvm(self.report.cx) {
            self.explanation.paragraph(reason);
        } else if !obstacles::write(&self.report.findings, self.value, bit, &mut self.explanation) {
            self.explanation.paragraph("It holds at this use, and LLVM mode asks only at the definition.");
        }
    }
}
