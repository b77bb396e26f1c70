//! The answers of `branches`: JSON, annotations, explanations and steps.

pub(crate) mod json;
mod listing;
mod missing;
pub(super) mod steps;
mod why;

use irlens_ir::Block;

use super::Branches;
use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::{Annotation, Focus, Solver, Trace, to_json};
use crate::view::{Explanation, Section, Settings};

pub(crate) fn run<'a>(cx: &'a Context<'a>, _: &Settings) -> impl Analysis + 'a {
    Branches::of(cx)
}

impl Analysis for Branches<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self))
    }

    fn annotations(&self) -> Vec<Annotation> {
        self.listing()
    }

    fn highlights(&self) -> Vec<Annotation> {
        self.checks
            .iter()
            .filter(|check| self.is_finding(check))
            .map(|check| self.check_annotation(check))
            .collect()
    }

    fn summary(&self) -> Explanation {
        self.overview()
    }

    fn why(&self, focus: Focus) -> Explanation {
        self.explain(focus.place)
    }

    fn deferred(&self, focus: Focus, solver: Option<Solver>) -> Vec<Section> {
        self.check_at(focus.place).map(|check| self.what_is_missing(check, solver)).unwrap_or_default()
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        steps::trace(self.cx)
    }

    fn dead_edges(&self) -> Vec<(Block, Block)> {
        let edges = self
            .cx
            .function()
            .blocks
            .keys()
            .flat_map(|from| self.cx.cfg().successors(from).iter().map(move |&to| (from, to)));
        edges.filter(|&(from, to)| !self.is_taken(from, to)).collect()
    }
}
