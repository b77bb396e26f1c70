//! What the pass reports as it runs.

use irlens_ir::{Block, Inst};

use super::claims::Loss;
use super::draft::{Added, Holder, Reason};
use super::scoped::Position;
use super::simplify::Clause;
use super::table::Number;
use crate::meaning::{Origin, Term};
use crate::memory::{self, Query, State};
use crate::report::Sink;

/// `was` is the number that a term had before.
pub(super) enum Event {
    Round(u32),
    Numbered {
        term: Term,
        number: Number,
        is_new: bool,
        was: Option<Number>,
    },
    Simplified {
        term: Term,
        number: Number,
        clause: Clause,
    },
    Leads {
        term: Term,
        number: Number,
    },
    Equal {
        number: Number,
        kept: Number,
        from: Position,
        origin: Origin,
    },
    DeadEdge {
        from: Block,
        to: Block,
    },
    /// Optimistic numbering takes a loop's PHI to have this number. If it had another, that is withdrawn.
    Assumed {
        phi: Term,
        number: Number,
        withdrawn: Option<Number>,
    },
    /// Another trip round this header's loop has changed nothing or, if the flag is false, the trips have run out.
    Assumptions {
        header: Block,
        are_confirmed: bool,
    },
    Walk(memory::Event),
    Clobber {
        term: Term,
        at_end_of: Option<Block>,
        from: State,
        query: Box<Query>,
        clobber: State,
    },
    WrittenBack {
        term: Term,
        store: Inst,
        clobber: State,
    },
    Translated {
        term: Term,
        number: Number,
        block: Block,
        from: Block,
        translated: Number,
    },
    Available {
        term: Term,
        from: Block,
        holder: Holder,
    },
    Blocked {
        term: Term,
        obstacle: Obstacle,
    },
    Added(Added),
    Replaced {
        term: Term,
        by: Holder,
        reason: Reason,
        was: Option<Number>,
        number: Number,
    },
    Weakened {
        inst: Inst,
        loss: Loss,
    },
}

/// Why the paths into a join do not give a value.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", prefix = "join.")]
pub(super) enum Obstacle {
    /// It is not at hand at the end of this block.
    Missing(Block),
    /// No predecessor of this block computes it.
    NotComputed(Block),
    /// An operand has no name in the predecessors of this block.
    NoAddress(Block),
    TwoAddresses(Block),
    NoPhi(Block),
    NotVisited(Block),
    TooFar,
}

impl From<memory::Event> for Event {
    fn from(event: memory::Event) -> Event {
        Event::Walk(event)
    }
}

/// Keeps no events, all, or those of the last visit to one instruction.
pub(super) struct Recorder {
    pub sink: Sink<Event>,
    only: Option<Inst>,
    /// The events of `only`, while something else is visited.
    set_aside: Option<Sink<Event>>,
}

impl Recorder {
    pub fn deaf() -> Recorder {
        Recorder { sink: Sink::deaf(), only: None, set_aside: None }
    }

    pub fn everything() -> Recorder {
        Recorder { sink: Sink::listening(), ..Recorder::deaf() }
    }

    pub fn only(inst: Inst) -> Recorder {
        Recorder { only: Some(inst), ..Recorder::deaf() }
    }

    /// One that keeps what this one does, and has kept nothing yet.
    pub fn anew(self) -> Recorder {
        match self.only {
            Some(inst) => Recorder::only(inst),
            None if self.sink.into_steps().is_empty() => Recorder::deaf(),
            None => Recorder::everything(),
        }
    }

    pub fn emit(&mut self, event: impl FnOnce() -> Event) {
        self.sink.emit(event);
    }

    pub fn begin_round(&mut self, round: u32) {
        self.visit(None);
        if round > 1 {
            self.emit(|| Event::Round(round));
        }
    }

    pub fn visit(&mut self, inst: Option<Inst>) {
        if self.only.is_some() && self.only == inst {
            (self.sink, self.set_aside) = (Sink::listening(), None);
        } else if self.only.is_some() && self.set_aside.is_none() {
            self.set_aside = Some(std::mem::replace(&mut self.sink, Sink::deaf()));
        }
    }

    pub fn take(&mut self) -> Sink<Event> {
        self.set_aside.take().unwrap_or_else(|| std::mem::replace(&mut self.sink, Sink::deaf()))
    }
}
