//! All that keeps a load, each cause tested: the pass runs again with the writes in the way overlooked.

use std::cell::Cell;

use irlens_ir::Inst;

use super::Narrator;
use super::hoisting::Hoisting;
use super::remedies::Goal;
use crate::flow::Point;
use crate::gvn::draft::Holder;
use crate::gvn::events::Recorder;
use crate::gvn::pass::{Pass, Switches};
use crate::meaning::{Op, Term};
use crate::memory::{Memory, Verdict};
use crate::report::needed;
use crate::rich;
use crate::view::{Explanation, Mode, Piece, Section, counted};

/// All the runs for one answer may visit so many instructions, but there are always a few.
const WORK: usize = 1_000_000;
const FEWEST_RUNS: usize = 12;
/// So many terms of a load's address are searched for other loads.
const ADDRESS_TERMS: usize = 16;
const MOST_LISTED: usize = 20;

/// Counts the runs that are left.
pub(super) struct Runs(Cell<usize>);

impl Runs {
    pub fn for_size(insts: usize) -> Runs {
        Runs(Cell::new((WORK / insts.max(1)).clamp(FEWEST_RUNS, 200)))
    }

    pub fn take(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

impl Narrator<'_> {
    pub fn diagnose(&self, load: Term) -> Vec<Section> {
        let mut explanation = Explanation::default();
        let writes = self.writes_in_the_way(load, &mut explanation);
        let hoisting = Hoisting::of(self, load);
        if let Some(hoisting) = &hoisting {
            // What keeps it in the loop has mostly been listed as what keeps it at all.
            let is_new = |(write, _): &&_| writes.iter().flatten().all(|(listed, _)| listed != write);
            hoisting.write(
                self,
                |all, explanation| {
                    self.list(&Vec::from_iter(all.iter().filter(is_new).copied()), explanation)
                },
                &mut explanation,
            );
        }
        let in_loop = hoisting.filter(|hoisting| hoisting.is_worth_asking() && !hoisting.is_possible());
        let goal = if writes.is_none() && in_loop.is_some() { Goal::Hoisted } else { Goal::Removed };
        let writes = Vec::from_iter(
            writes.into_iter().flatten().chain(in_loop.into_iter().flat_map(|hoisting| hoisting.writes)),
        );
        self.offer_remedies(load, goal, &writes, &mut explanation);
        explanation.sections
    }

    /// The writes without which the load would go; None if it would stay even so.
    fn writes_in_the_way(&self, load: Term, explanation: &mut Explanation) -> Option<Vec<(Inst, Verdict)>> {
        let (inst, reads) = (self.meaning[load].inst?, self.loads_behind(load));
        if !self.is_plain(inst) {
            return None;
        }
        let switches =
            Switches { load_pre: true, memory_state: true, numbers_stores: false, ..self.switches };
        let run = |suspects: Option<Vec<Inst>>, switches| {
            Pass::run_on(
                || Memory::new(self.cx, Mode::Precise).overlooking(&reads, suspects.clone()),
                switches,
                Recorder::deaf(),
            )
        };
        // What it takes to remove the load outright says more than what it takes to move it.
        let attempts = [Switches { load_pre: self.switches.load_pre, ..switches }, switches].into_iter();
        let Some((blind, switches)) =
            attempts.map(|it| (run(None, it), it)).find(|(pass, _)| pass.draft.replacements[load].is_some())
        else {
            let sentence = "Even if no write were in its way, some path to it would have neither loaded nor stored these bytes.";
            explanation.paragraph(rich![sentence, Piece::cause("number.first-read")]);
            return None;
        };
        let mut suspects = blind.memory.overlooked();
        if let Some((Holder::Term(source), _)) = blind.draft.replacements[load].filter(|_| reads.len() == 1) {
            let source = self.meaning[source].inst.filter(|_| self.meaning[source].op == Op::Load);
            suspects.retain(|&(write, _)| {
                source.is_none_or(|source| {
                    !self.cx.dominators().precedes(self.function, write, Point::before(self.function, source))
                })
            });
        }
        let (runs, mut untested) = (Runs::for_size(self.function.insts.len()), 0);
        let writes = needed(suspects, |writes| {
            let has_run = runs.take();
            untested += usize::from(!has_run);
            has_run
                && run(Some(writes.iter().map(|&(write, _)| write).collect()), switches).draft.replacements
                    [load]
                    .is_some()
        })?;
        if !writes.is_empty() {
            explanation.heading("What is in the way");
            let how = if switches.load_pre == self.switches.load_pre { "" } else { ", with `load-pre`," };
            explanation.paragraph(format!("It would go{how} if none of these could change what it rests on. Each alone is enough to keep it."));
            self.list(&writes[..writes.len() - untested], explanation);
        }
        if untested > 0 {
            explanation
                .paragraph(format!("The function is too large to test {} more.", counted(untested, "write")));
        }
        Some(writes)
    }

    /// The load's instruction, and those of the loads that stay and from which its address is computed.
    fn loads_behind(&self, load: Term) -> Vec<Inst> {
        let mut terms = vec![load];
        for next in 0..ADDRESS_TERMS {
            let Some(data) = terms.get(next).map(|&term| &self.meaning[term]) else { break };
            if !matches!(data.op, Op::Phi(_) | Op::Call(_)) {
                let current = data.args.iter().map(|&arg| self.draft.current(Holder::Term(arg)));
                terms.extend(
                    current.filter_map(
                        |holder| {
                            if let Holder::Term(term) = holder { Some(term) } else { None }
                        },
                    ),
                );
            }
        }
        terms
            .into_iter()
            .filter(|&term| self.meaning[term].op == Op::Load)
            .filter_map(|term| self.meaning[term].inst)
            .collect()
    }

    fn list(&self, writes: &[(Inst, Verdict)], explanation: &mut Explanation) {
        for (write, verdict) in writes.iter().take(MOST_LISTED) {
            let note = if self.memory.is_through_char(*write) {
                " In the source it is a `char` store, which may alias anything."
            } else {
                ""
            };
            explanation.line(0, rich![self.cx.inst(*write), ": ", self.memory.reason(verdict), ".", note]);
        }
        if writes.len() > MOST_LISTED {
            explanation.line(0, format!("And {} more.", writes.len() - MOST_LISTED));
        }
    }
}
