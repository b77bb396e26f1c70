//! The record of what an algorithm did.
//!
//! An analysis emits steps of its own type into a [`Sink`] as it runs. Afterwards one function of
//! that analysis turns each into a [`Step`]: a sentence, and changes of state that can be replayed.

use super::Place;
use crate::view::{Rich, Rung};

/// A trace keeps this many steps.
pub(crate) const MOST_STEPS: usize = 50_000;

/// With no listener, emitting costs one test and the step is never made.
pub struct Sink<S> {
    steps: Vec<S>,
    is_listening: bool,
    is_cut: bool,
}

impl<S> Sink<S> {
    pub fn deaf() -> Sink<S> {
        Sink { steps: Vec::new(), is_listening: false, is_cut: false }
    }

    pub fn listening() -> Sink<S> {
        Sink { is_listening: true, ..Sink::deaf() }
    }

    pub fn is_listening(&self) -> bool {
        self.is_listening
    }

    #[inline]
    pub fn emit(&mut self, step: impl FnOnce() -> S) {
        if self.is_listening {
            if self.steps.len() < MOST_STEPS {
                self.steps.push(step());
            } else {
                (self.is_listening, self.is_cut) = (false, true);
            }
        }
    }

    pub fn into_steps(self) -> Vec<S> {
        self.steps
    }

    pub fn narrate(self, tables: &'static [TableHeading], narrate: impl FnMut(S) -> Step) -> Trace {
        Trace { tables, steps: self.steps.into_iter().map(narrate).collect(), is_cut: self.is_cut }
    }
}

#[derive(Default)]
pub struct Trace {
    /// The tables of the State pane, which changes name by their place in this list.
    pub tables: &'static [TableHeading],
    pub steps: Vec<Step>,
    /// The algorithm went on after the last step that was kept.
    pub is_cut: bool,
}

pub struct TableHeading {
    pub title: &'static str,
    pub columns: &'static [&'static str],
}

#[derive(Default)]
pub struct Step {
    pub sentence: Rich,
    /// How deep in a recursive query it is. Stepping over skips the deeper steps that follow.
    pub depth: u32,
    /// The current line.
    pub at: Option<Place>,
    /// What it read, lit up beside the current line.
    pub inputs: Vec<Place>,
    pub changes: Vec<Change>,
    /// If it moves the value at the current line within a lattice.
    pub rung: Option<Box<Rung>>,
}

pub enum Change {
    /// Sets a place's annotation; empty text removes it.
    Annotate(Place, Rich),
    /// Sets a table's row. Rows are shown in the order of their keys.
    Put {
        table: usize,
        key: u64,
        cells: Vec<Rich>,
    },
    Remove {
        table: usize,
        key: u64,
    },
    /// Adds a row after the last.
    Push {
        table: usize,
        cells: Vec<Rich>,
    },
    /// Removes the last row.
    Pop {
        table: usize,
    },
    Clear {
        table: usize,
    },
}

impl Trace {
    pub(crate) fn append(&mut self, more: Trace) {
        self.steps.extend(more.steps);
        self.is_cut |= more.is_cut || self.steps.len() > MOST_STEPS;
        self.steps.truncate(MOST_STEPS);
    }
}

impl Step {
    pub fn new(sentence: impl Into<Rich>) -> Step {
        Step { sentence: sentence.into(), ..Step::default() }
    }

    pub fn at(self, place: impl Into<Place>) -> Step {
        Step { at: Some(place.into()), ..self }
    }

    pub fn depth(self, depth: u32) -> Step {
        Step { depth, ..self }
    }

    pub fn reading<P: Into<Place>>(mut self, inputs: impl IntoIterator<Item = P>) -> Step {
        self.inputs.extend(inputs.into_iter().map(Into::into));
        self
    }

    pub fn change(mut self, change: Change) -> Step {
        self.changes.push(change);
        self
    }

    pub fn annotate(self, place: impl Into<Place>, content: impl Into<Rich>) -> Step {
        self.change(Change::Annotate(place.into(), content.into()))
    }
}
