//! The answers of `promote`: JSON, annotations, explanations and steps.

pub(crate) mod json;

use super::Promotion;
use super::slots::{Refusal, Slot};
use super::ssa::{self, Event, Held, Ssa};
use crate::analysis::Analysis;
use crate::report::{Annotation, Change, Focus, Place, Sink, Step, TableHeading, Trace, to_json};
use crate::rewrite::Edit;
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Tone, counted};

const TABLES: &[TableHeading] = &[
    TableHeading { title: "PHIs", columns: &["slot", "block"] },
    TableHeading { title: "Reaching definitions", columns: &["slot", "holds"] },
];

impl Promotion<'_> {
    fn refusal(&self, refusal: Refusal) -> Rich {
        match refusal {
            Refusal::NotSingle => "it is not a single value in the entry block".into(),
            Refusal::Volatile(inst) => rich![self.cx.inst(inst), " is volatile"],
            Refusal::OtherType(inst) => rich![self.cx.inst(inst), " takes it as another type"],
            Refusal::Escapes(inst) => rich![self.cx.inst(inst), " uses its address"],
            Refusal::Fragment => "blocks that the text leaves out may use it".into(),
        }
    }

    fn verdict(&self, slot: &Slot) -> Rich {
        match slot.refusal {
            Some(refusal) => rich![Piece::label("stays", Tone::Faint), ": ", self.refusal(refusal)],
            None => Piece::label("can be promoted", Tone::Good).into(),
        }
    }

    fn held(&self, held: Held) -> Rich {
        match held {
            Held::Undefined => "`undef`".into(),
            Held::Value(value) => self.cx.value(value).into(),
            Held::Phi(phi) => {
                let phi = &self.ssa.phis[phi];
                rich![
                    "the PHI for ",
                    self.cx.value(self.slots[phi.slot].address),
                    " in ",
                    self.cx.block(phi.block)
                ]
            }
        }
    }

    fn narrate(&self, event: Event) -> Step {
        let name = |slot: usize| self.cx.value(self.slots[slot].address);
        let holding = |slot: usize, held| Change::Put {
            table: 1,
            key: slot as u64,
            cells: vec![name(slot).into(), self.held(held)],
        };
        match event {
            Event::Entered { block, holdings } => {
                let sentence =
                    rich!["Renaming goes down the dominator tree into ", self.cx.block(block), "."];
                let step = Step::new(sentence).at(block).change(Change::Clear { table: 1 });
                holdings.into_iter().fold(step, |step, (slot, held)| step.change(holding(slot, held)))
            }
            Event::Judged { slot } => {
                let (address, verdict) = (self.slots[slot].address, self.verdict(&self.slots[slot]));
                Step::new(rich![name(slot), " ", verdict.clone(), "."]).at(address).annotate(address, verdict)
            }
            Event::Placed { phi } => {
                let ssa::Phi { slot, block, .. } = self.ssa.phis[phi];
                Step::new(rich![
                    "Stores to ",
                    name(slot),
                    " meet in ",
                    self.cx.block(block),
                    ", which is in their iterated dominance frontier and gets a PHI."
                ])
                .at(block)
                .change(Change::Put {
                    table: 0,
                    key: phi as u64,
                    cells: vec![name(slot).into(), self.cx.block(block).into()],
                })
            }
            Event::Stored { slot, store, held } => {
                Step::new(rich![name(slot), " now holds ", self.held(held), "."])
                    .at(store)
                    .change(holding(slot, held))
            }
            Event::Loaded { slot, load, held } => {
                let sentence =
                    rich![self.cx.value(load), " is what ", name(slot), " holds: ", self.held(held), "."];
                Step::new(sentence).at(load).annotate(load, rich!["is ", self.held(self.ssa.resolved(held))])
            }
            Event::Dropped { phi } => {
                let data = &self.ssa.phis[phi];
                let reason = data
                    .same_as
                    .map_or("no load reads it".into(), |same| rich!["it merges only ", self.held(same)]);
                Step::new(rich!["Drop ", self.held(Held::Phi(phi)), ": ", reason, "."])
                    .at(data.block)
                    .change(Change::Remove { table: 0, key: phi as u64 })
            }
        }
    }
}

impl Analysis for Promotion<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self))
    }

    fn annotations(&self) -> Vec<Annotation> {
        let verdicts = self.slots.iter().map(|slot| (slot.address.into(), self.verdict(slot)));
        let load = |value| Some((Place::Value(value), rich!["is ", self.held(self.ssa.loaded(value)?)]));
        let needed = self.ssa.phis.iter().filter(|phi| phi.is_needed());
        let phis = needed
            .map(|phi| (phi.block.into(), rich!["PHI for ", self.cx.value(self.slots[phi.slot].address)]));
        verdicts.chain(phis).chain(self.cx.function().values.keys().filter_map(load)).collect()
    }

    fn summary(&self) -> Explanation {
        if self.cx.function().is_mir() {
            return Explanation::new("Only the stack slots of IR can be promoted");
        }
        Explanation::new(format!(
            "{} of {} can be promoted",
            self.promoted().count(),
            counted(self.slots.len(), "stack slot")
        ))
    }

    fn why(&self, focus: Focus) -> Explanation {
        let Some(value) = focus.place.value() else { return self.summary() };
        if let Some(slot) = self.slots.iter().find(|slot| slot.address == value) {
            let mut explanation = Explanation::new(rich![self.cx.value(value), " ", self.verdict(slot)]);
            if slot.refusal.is_none() {
                explanation.paragraph("Its address is used only to load and to store one type.");
            }
            return explanation;
        }
        let Some(held) = self.ssa.loaded(value) else {
            return Explanation::new(rich![
                self.cx.value(value),
                " is not loaded from a slot that can be promoted"
            ]);
        };
        let mut explanation = Explanation::new(rich![self.cx.value(value), " is ", self.held(held)]);
        match held {
            Held::Undefined => explanation.paragraph("No store comes before it."),
            Held::Value(_) => explanation.paragraph("That is the last value stored on every path to it."),
            Held::Phi(phi) => self.ssa.phis[phi].inputs.iter().for_each(|&(input, from)| {
                explanation
                    .line(0, rich!["from ", self.cx.block(from), ": ", self.held(self.ssa.resolved(input))]);
            }),
        }
        explanation
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        let mut sink = Sink::listening();
        Ssa::build(self.cx, &self.slots, &mut sink);
        sink.narrate(TABLES, |event| self.narrate(event))
    }

    fn edits(&self) -> Vec<Edit> {
        self.rewrite()
    }
}
