//! The answers of `gvn`: JSON, annotations, explanations and steps.

pub(super) mod difference;
pub(super) mod hoisting;
pub(crate) mod json;
pub(super) mod labels;
pub(super) mod listing;
pub(super) mod obstacles;
pub(super) mod remedies;
pub(super) mod steps;
pub(super) mod why;

use std::cell::OnceCell;

use derive_more::Deref;

use super::emit_machine::{Leaders, removable};
use super::events::{Event, Recorder};
use super::pass::{Pass, Switches};
use crate::context::Context;
use crate::meaning::Term;
use crate::report::Sink;

/// A finished pass, to be put into words.
#[derive(Deref)]
pub(super) struct Narrator<'a> {
    #[deref]
    pass: Pass<'a>,
    removable: OnceCell<Leaders>,
}

impl<'a> Narrator<'a> {
    /// With the events that the recorder kept.
    pub fn of(cx: &'a Context<'a>, switches: Switches, recorder: Recorder) -> (Narrator<'a>, Sink<Event>) {
        let mut pass = Pass::run(cx, switches, recorder);
        let events = pass.recorder.take();
        (Narrator { pass, removable: OnceCell::new() }, events)
    }

    /// Whether the rewrite takes a term's instruction out.
    pub fn is_removed(&self, term: Term) -> bool {
        let can_go = |value| {
            !self.function.is_mir() || self.removable.get_or_init(|| removable(self))[value].is_some()
        };
        self.draft.replacements[term].is_some()
            && self.meaning.value_of(term).map_or(!self.function.is_mir(), can_go)
    }
}
