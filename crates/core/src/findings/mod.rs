//! `findings`: what the other analyses show that the optimiser has left, with the deepest loops first.
//!
//! It proves nothing of its own. Each finding is a fact of `branches`, `known-bits`, `gvn` or `loops`, and that command
//! explains it. A rewrite either puts an equal value in an instruction's place, or adds a flag that holds in every run.

mod bits;
mod emit;
pub(crate) mod json;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use irlens_ir::{Flags, Inst, Opcode, Value};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::branches::{self, Branches};
use crate::context::Context;
use crate::meaning::Origin;
use crate::report::{Annotation, Focus, Place, Trace, to_json};
use crate::rewrite::Edit;
use crate::view::{
    About, Explanation, Finding, FindingKind, Piece, Rich, Scope, Settings, Switch, SwitchKind, Tone, counted,
};
use crate::{gvn, induction, known_bits, rich};

const INSTRUCTION: Switch = Switch {
    name: "instruction",
    label: "Instruction",
    help: "Only the findings at the instruction with this index",
    kind: SwitchKind::Seed,
    defaults: ["", ""],
    needs: None,
};

pub(crate) static ABOUT: About = About {
    command: "findings",
    scope: Scope::Function,
    tab: None,
    purpose: "List what the optimiser has left: checks, masks, extensions, missing flags, loads and endless loops",
    imitates: None,
    emits: Some("the input, with the checks, masks, extensions and flags rewritten"),
    details: &[],
    needs_ssa: true,
    switches: &[INSTRUCTION],
};

struct Findings<'a> {
    cx: &'a Context<'a>,
    all: Vec<Found>,
    /// They are those of one instruction.
    is_chosen: bool,
}

struct Found {
    kind: FindingKind,
    place: Place,
    /// What follows the name of the place.
    predicate: Rich,
    explainer: &'static About,
    /// The operand to ask about, if not the place itself.
    operand: Option<Value>,
    change: Option<Change>,
}

#[derive(Clone, Copy)]
enum Change {
    Constant(bool),
    Operand(Value),
    Flags(Flags),
    /// All of GVN's rewrite, since a load's removal may need new PHIs and weaker claims elsewhere.
    Gvn,
}

impl Found {
    fn new(kind: FindingKind, place: Place, explainer: &'static About, predicate: Rich) -> Found {
        Found { kind, place, predicate, explainer, operand: None, change: None }
    }
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    let (function, branches) = (cx.function(), Branches::of(cx));
    let mut all = Vec::from_iter(checks(cx, &branches));
    all.extend(function.insts.keys().filter_map(|inst| bits::finding(cx, &branches, inst)));
    all.extend(gvn::idle_loads(cx).into_iter().map(|(place, holder)| match holder {
        Some(holder) => Found {
            change: Some(Change::Gvn),
            ..Found::new(
                FindingKind::RedundantLoad,
                place,
                &gvn::ABOUT,
                rich![" loads what is at hand in ", holder],
            )
        },
        None => Found::new(
            FindingKind::InvariantLoad,
            place,
            &gvn::ABOUT,
            " loads from one address on every trip".into(),
        ),
    }));
    all.retain(|found| branches.is_live(found.place.block(function)));
    let headers = Vec::from_iter(
        cx.loops().all().map(|this| cx.loops()[this].header).filter(|&it| branches.is_live(it)),
    );
    if !headers.is_empty() {
        cx.learn(|| branches.into_settled());
        let endless = induction::endless_loops(cx).into_iter().filter(|header| headers.contains(header));
        all.extend(endless.map(|header| {
            Found::new(
                FindingKind::EndlessLoop,
                header.into(),
                &induction::ABOUT,
                " heads a loop that takes no exit".into(),
            )
        }));
    }
    let chosen = settings.value(&INSTRUCTION).parse::<u64>().ok();
    all.retain(|found| {
        chosen.is_none() || found.place.inst(function).map(|inst| inst.as_u32().into()) == chosen
    });
    // Machine code has classes and constraints that a plain replacement would break.
    all.iter_mut().filter(|_| function.is_mir()).for_each(|found| found.change = None);
    let mut findings = Findings { cx, all: Vec::new(), is_chosen: chosen.is_some() };
    all.sort_by_key(|found| (Reverse(findings.loop_depth(found)), found.place.span(function).start));
    findings.all = all;
    findings
}

fn checks<'b>(cx: &'b Context, branches: &'b Branches) -> impl Iterator<Item = Found> {
    // What an assume tests holds because of that assume, which would be lost without it.
    let assumed: FxHashSet<_> = cx
        .function()
        .insts
        .keys()
        .flat_map(|inst| cx.conditions().given_by(Origin::Assume(inst)))
        .map(|it| it.claim.term())
        .collect();
    branches.checks.iter().filter(move |check| !assumed.contains(&check.term)).filter_map(move |check| {
        let (holds, place) = (check.always?, branches.place(check));
        let expression = Piece::Code(cx.meaning().expression(cx.function(), check.term));
        let predicate =
            rich![", which is ", expression, if holds { ", always holds" } else { ", never holds" }];
        let change = (cx.function()[check.inst].opcode == Opcode::ICmp).then_some(Change::Constant(holds));
        Some(Found { change, ..Found::new(FindingKind::Check, place, &branches::ABOUT, predicate) })
    })
}

impl Findings<'_> {
    fn loop_depth(&self, found: &Found) -> u32 {
        let loops = self.cx.loops();
        loops.innermost(found.place.block(self.cx.function())).map_or(0, |this| loops[this].depth)
    }

    fn inst(&self, found: &Found) -> Option<Inst> {
        found.place.inst(self.cx.function())
    }

    fn message(&self, found: &Found) -> Rich {
        rich![self.cx.piece(found.place), found.predicate.clone(), "."]
    }

    fn question(&self, found: &Found) -> Focus {
        let at = self.inst(found).filter(|_| found.operand.is_some());
        Focus { place: found.operand.map_or(found.place, Place::Value), at, bit: None, other: None }
    }

    fn explainer(&self, found: &Found) -> Box<dyn Analysis + '_> {
        let (cx, settings) = (self.cx, Settings::default());
        match found.kind {
            FindingKind::RedundantLoad | FindingKind::InvariantLoad => Box::new(gvn::run(cx, &settings)),
            FindingKind::EndlessLoop => Box::new(induction::run(cx, &settings)),
            _ if found.operand.is_some() => Box::new(known_bits::run(cx, &settings)),
            _ => Box::new(branches::run(cx, &settings)),
        }
    }
}

impl Analysis for Findings<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self))
    }

    fn findings(&self) -> Vec<Finding> {
        let (cx, function) = (self.cx, self.cx.function());
        let listed = |found: &Found| Finding {
            kind: found.kind,
            message: self.message(found),
            loop_depth: self.loop_depth(found),
            line: cx.line(found.place.span(function).start) + 1,
            source: found.place.chain(cx).first().map(|it| format!("{}:{}", it.file, it.line)),
            command: found.explainer.command.into(),
            question: self.question(found).selection(function),
            is_rewrite: found.change.is_some(),
        };
        self.all.iter().map(listed).collect()
    }

    fn annotations(&self) -> Vec<Annotation> {
        self.all
            .iter()
            .map(|found| (found.place, Piece::label(found.kind.word(), Tone::Notable).into()))
            .collect()
    }

    fn summary(&self) -> Explanation {
        let mut summary = Explanation::new(counted(self.all.len(), "finding"));
        self.all.iter().for_each(|found| summary.line(0, self.message(found)));
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        let Some(found) = self.all.iter().find(|found| found.place == focus.place) else {
            return Explanation::new(rich!["Nothing is found at ", self.cx.piece(focus.place)]);
        };
        let (explainer, question) = (self.explainer(found), self.question(found));
        Explanation {
            title: self.message(found),
            ..explainer.why(question).completed(|| explainer.deferred(question, None))
        }
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        branches::run(self.cx, &Settings::default()).trace(None)
    }

    fn edits(&self) -> Vec<Edit> {
        match &self.all[..] {
            [Found { change: Some(Change::Gvn), .. }] if self.is_chosen => {
                gvn::run(self.cx, &Settings::default()).edits()
            }
            _ => emit::edits(self),
        }
    }
}
