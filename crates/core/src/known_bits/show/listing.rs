//! The findings as a whole: annotations and the summary.

use irlens_ir::{Inst, Int, Type, Value};

use super::why::Conflict;
use crate::context::Context;
use crate::domain::{Facts, KnownBits, Lattice};
use crate::flow::Stage;
use crate::known_bits::findings::{is_listed, listed_values};
use crate::known_bits::precise::Use;
use crate::known_bits::{BitsReport, PIN, show};
use crate::report::{Annotation, Place};
use crate::rich;
use crate::view::{Action, Bits, Explanation, Mode, Piece, Rich, Tone, counted};

/// A list in an explanation is cut after this many values.
const MOST_LISTED: usize = 12;

impl BitsReport<'_> {
    pub(crate) fn bits(&self, value: Value) -> &KnownBits {
        self.findings.row(self.mode, value).0
    }

    /// The bits that are known only thanks to a pin.
    pub(crate) fn assumed(&self, value: Value) -> Int {
        let known = self.bits(value).known();
        let unpinned = self.unpinned.as_ref().map(|unpinned| unpinned.row(self.mode, value).0.known());
        known.and(&unpinned.unwrap_or_else(|| known.clone()).not())
    }

    pub(crate) fn has_value_without_pins(&self, value: Value, at: Option<Inst>) -> bool {
        self.unpinned.as_ref().is_some_and(|unpinned| unpinned.has_value(value, at))
    }

    /// The bits that precise mode knows and LLVM mode does not.
    pub(crate) fn precise_only(&self, value: Value) -> Int {
        let known = |mode| self.findings.row(mode, value).0.known();
        known(Mode::Precise).and(&known(Mode::Llvm).not())
    }

    /// A value's cells, marked, and each ready to be asked why.
    pub(crate) fn row(&self, value: Value) -> Rich {
        let (bits, sign_bits) = self.findings.row(self.mode, value);
        let gained =
            if self.mode == Mode::Precise { self.precise_only(value) } else { Int::zero(bits.width()) };
        let marked =
            show::marked(bits, &[(&self.assumed(value), Bits::ASSUMED), (&gained, Bits::PRECISE_ONLY)]);
        let mut row = Rich::from(Bits { of: Some(self.cx.function().value_name(value)), ..marked });
        let note = |text: String| rich![" ", Piece::label(text, Tone::Faint)];
        match (self.mode == Mode::Precise).then(|| self.findings.precise_facts(value)) {
            Some(None) if self.has_value_without_pins(value, None) => {
                row.push(note("never has a value under the pins".into()))
            }
            Some(None) => row.push(note("never has a value".into())),
            Some(Some(facts)) if facts.sign_bits() == bits.sign_bits() && !is_nearly_everything(facts) => {
                row.push(show::beyond_bits(facts))
            }
            _ if sign_bits > bits.sign_bits() => row.push(note(format!("{sign_bits} sign bits"))),
            _ => {}
        }
        if let Some(conflict) = Conflict::of(self, value) {
            row.push(rich![" ", Piece::label(conflict.label(), Tone::Bad)]);
        } else if !self.assumed(value).is_zero() {
            let is_pinned = self.findings.pins.of(value.into()).is_some();
            row.push(rich![" ", Piece::label(if is_pinned { "pinned" } else { "by a pin" }, Tone::Notable)]);
        }
        row
    }

    /// The uses at which conditions add bits to a value's own.
    pub(super) fn sharper_uses(&self) -> Vec<(&Use, &KnownBits)> {
        let uses = if self.mode == Mode::Precise { self.findings.fixed_point().guarded_uses() } else { &[] };
        let named = uses.iter().filter(|used| self.cx.function()[used.value].name.is_some());
        let with_bits =
            named.filter_map(|used| Some((used, &self.findings.fixed_point().at(used.node)?.bits)));
        with_bits.filter(|(used, bits)| !self.bits(used.value).implies(bits)).collect()
    }

    fn at_use(&self, used: &Use, bits: &KnownBits) -> Rich {
        let added = bits.known().and(&self.findings.row(Mode::Llvm, used.value).0.known().not());
        let unpinned = self.unpinned.as_ref().map(|unpinned| unpinned.bits_at(used.value, used.inst));
        let assumed = bits.known().and(&unpinned.unwrap_or(bits).known().not());
        let cells = show::marked(bits, &[(&assumed, Bits::ASSUMED), (&added, Bits::PRECISE_ONLY)]);
        rich![Piece::label("here", Tone::Faint), " ", self.cx.value(used.value), " ", cells]
    }
}

/// Bounds that leave out less than half of the numbers would only crowd a listing.
fn is_nearly_everything(facts: &Facts) -> bool {
    let least_span = facts.unsigned().span().umin(&facts.signed().span());
    least_span.active_bits() + 1 >= facts.width() && facts.width() > 8
}

pub(crate) fn annotations(report: &BitsReport) -> Vec<Annotation> {
    let function = report.cx.function();
    let is_shown = |&value: &Value| {
        !matches!(function[value].ty.scalar(), Type::Float(_)) || !report.bits(value).is_unknown()
    };
    let rows =
        listed_values(report.cx).into_iter().filter(is_shown).map(|value| (value.into(), report.row(value)));
    let uses =
        report.sharper_uses().into_iter().map(|(used, bits)| (used.inst.into(), report.at_use(used, bits)));
    let unused = report.unused.iter().map(|setting| (function.entry().into(), setting.notice()));
    rows.chain(uses).chain(unused).collect()
}

pub(super) fn too_late_for_llvm(cx: &Context) -> Option<&'static str> {
    let is_late = matches!(cx.stage(), Some(Stage::OutOfSsa | Stage::Allocated));
    is_late.then_some("LLVM tracks known bits only while the code is in SSA form, so LLVM mode has nothing to say at this stage.")
}

pub(crate) fn summary(report: &BitsReport) -> Explanation {
    let values = listed_values(report.cx);
    let count = |mask: &dyn Fn(Value) -> Int| {
        values.iter().map(|&value| u64::from(mask(value).count_ones())).sum::<u64>()
    };
    let all = count(&|value| Int::all_ones(report.bits(value).width()));
    let known = count(&|value| report.bits(value).known());
    let mut explanation = Explanation::new(format!(
        "Known: {known} of {} in {}",
        counted(all, "bit"),
        counted(values.len(), "value")
    ));
    too_late_for_llvm(report.cx)
        .filter(|_| report.mode == Mode::Llvm)
        .into_iter()
        .for_each(|it| explanation.paragraph(it));
    let gaining: Vec<Value> =
        values.iter().copied().filter(|&value| !report.precise_only(value).is_zero()).collect();
    match count(&|value| report.precise_only(value)) {
        0 => explanation.paragraph("Precise mode knows no bit here that LLVM mode does not."),
        gained => {
            let names =
                Rich::join(gaining.iter().take(MOST_LISTED).map(|&value| report.cx.value(value)), ", ");
            let more = if gaining.len() > MOST_LISTED {
                format!(" and {} more", gaining.len() - MOST_LISTED)
            } else {
                String::new()
            };
            explanation.paragraph(rich![
                format!("Only precise mode knows {gained} of the bits, in "),
                names,
                more,
                "."
            ]);
        }
    }
    if report.unpinned.is_some() {
        describe_pins(report, count(&|value| report.assumed(value)), &mut explanation);
    }
    explanation
}

fn describe_pins(report: &BitsReport, assumed: u64, explanation: &mut Explanation) {
    let pins = &report.findings.pins;
    explanation.heading("What if");
    let unpin_all =
        Piece::button("Remove all pins", Action::Set { switch: PIN.name.into(), value: String::new() });
    explanation.paragraph(rich![format!("Known only by a pin: {}. ", counted(assumed, "bit")), unpin_all]);
    for (value, bits) in &pins.accepted {
        explanation.line(0, rich![report.cx.value(*value), " is taken to be ", show::cells(bits)]);
    }
    pins.refused.iter().for_each(|pin| explanation.line(0, pin.notice()));
    Conflict::all(report).for_each(|conflict| explanation.paragraph(conflict.sentence(report)));
}

/// For a block, or an instruction without a result: the bits of the values in it.
pub(crate) fn place(report: &BitsReport, place: Place) -> Explanation {
    let (cx, function) = (report.cx, report.cx.function());
    let (title, values): (Rich, Vec<Value>) = match place.inst(function) {
        Some(inst) => (rich!["The operands of ", cx.inst(inst)], function.inputs_of(inst).collect()),
        None => {
            let block = place.block(function);
            (rich!["The values of ", cx.block(block)], function.values_of(block).collect())
        }
    };
    let mut explanation = Explanation::new(title);
    let rows: Vec<_> = values
        .into_iter()
        .filter(|&value| is_listed(cx, value))
        .take(4 * MOST_LISTED)
        .map(|value| vec![cx.value(value).into(), report.row(value)])
        .collect();
    if rows.is_empty() {
        explanation.paragraph("No named value here has bits.")
    } else {
        explanation.table(&[], rows)
    }
    for (used, bits) in report.sharper_uses().into_iter().filter(|(used, _)| place == Place::Inst(used.inst))
    {
        explanation.paragraph(report.at_use(used, bits));
    }
    explanation
}
