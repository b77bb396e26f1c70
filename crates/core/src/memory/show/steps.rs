//! A walk's events as sentences, for stepping through and for "why?".

use crate::memory::walker::{Event, Guide, Walk};
use crate::memory::{AliasResult, Memory, Query, State};
use crate::report::{Place, Sink, Step};
use crate::rich;
use crate::view::{Explanation, Piece, Tone};

impl State {
    fn place(self) -> Option<Place> {
        match self {
            State::Entry => None,
            State::Def(inst) => Some(inst.into()),
            State::Phi(block) => Some(block.into()),
        }
    }
}

impl Memory<'_> {
    /// A walk starts at depth 0, goes on at 1, and is at 2 or 3 behind a MemoryPhi.
    pub fn narrate(&self, event: Event) -> Step {
        let cx = self.cx;
        let (depth, at, sentence) = match event {
            Event::Start { query, from } => {
                let sentence = rich!["Walk up from ", self.state(from), " for ", self.subject(&query), "."];
                return Step::new(sentence).at(query.inst).reading(from.place());
            }
            Event::NeverChanges(verdict) => {
                (1, None, rich!["No write matters: ", self.reason(&verdict), "."])
            }
            Event::Test { def, verdict, is_on_path } => {
                let outcome = match verdict.result {
                    AliasResult::NoAlias => Piece::label("passes", Tone::Good),
                    _ => Piece::label("stops at", Tone::Bad),
                };
                let sentence = rich![outcome, " ", cx.inst(def), ": ", self.reason(&verdict), "."];
                (if is_on_path { 3 } else { 1 }, Some(def.into()), sentence)
            }
            Event::SkipSelf(def) => {
                (3, Some(def.into()), "This is the write that the walk is for, so it is skipped.".into())
            }
            Event::Enter(block) => (
                1,
                Some(block.into()),
                rich!["Paths meet at ", self.state(State::Phi(block)), ", and each must be clear."],
            ),
            Event::Edge { from, to, query } => {
                let changed = query.map(|query| rich![", for ", self.subject(&query)]).unwrap_or_default();
                (
                    2,
                    Some(from.into()),
                    rich!["Back from ", cx.block(to), " to ", cx.block(from), changed, "."],
                )
            }
            Event::PassPhi { block, to } => {
                let outcome = Piece::label("passes", Tone::Good);
                (
                    1,
                    Some(block.into()),
                    rich![
                        outcome,
                        " the MemoryPhi of ",
                        cx.block(block),
                        ": every path leads to ",
                        self.state(to),
                        "."
                    ],
                )
            }
            Event::StopAtPhi(block) => {
                let outcome = Piece::label("stops at", Tone::Bad);
                (
                    1,
                    Some(block.into()),
                    rich![outcome, " the MemoryPhi of ", cx.block(block), ": one path to it has a clobber."],
                )
            }
            Event::Recall { from, found } => (
                1,
                found.place(),
                rich![
                    "From ",
                    self.state(from),
                    " an earlier walk for these bytes led to ",
                    self.state(found),
                    "."
                ],
            ),
            Event::ReachEntry => {
                (1, None, "That is the entry: nothing in the function has written these bytes.".into())
            }
            Event::GiveUp(state) => (
                1,
                state.place(),
                rich!["The walk's budget runs out, so it settles for ", self.state(state), "."],
            ),
        };
        Step { at, ..Step::new(sentence).depth(depth) }
    }

    /// Adds the walk that led from one state to `found`: each write that it passed, and the one that stopped it.
    pub fn explain_walk(&self, explanation: &mut Explanation, from: State, query: &Query, found: State) {
        let mut sink = Sink::<Event>::listening();
        Walk::new(self, query, Guide::Retrace(found), &mut sink).run(from);
        for step in sink.narrate(&[], |event| self.narrate(event)).steps {
            explanation.line(step.depth, step.sentence);
        }
    }
}
