//! Precise mode: a fixed point over the function's meaning.
//!
//! [`build`] turns the terms into a graph with a node for each lane of each term, and [`refine`] adds
//! a node wherever a condition says more of an operand. [`solve`] takes the graph's cycles one at a
//! time. It starts from "no value yet" and widens until another round changes nothing. The facts
//! then hold by induction on the length of a run: whenever a value is computed, its operands are
//! within their facts, so it is within its own.

mod build;
mod explain;
mod graph;
mod reach;
mod refine;
mod solve;
mod statements;
mod steps;

use cranelift_entity::SecondaryMap;
use irlens_ir::Block;
use irlens_ir::{Inst, Value};

use self::graph::Graph;
pub(super) use self::graph::Use;
pub(crate) use self::steps::{CYCLE_TABLE, EDGE_TABLE};
use super::derivation::Node;
use super::pins::Pins;
use super::show::why::proof::Proof;
use crate::context::Context;
use crate::context::Settled;
use crate::domain::{Facts, KnownBits};
use crate::meaning::Term;
use crate::report::{Sink, Trace};
use crate::view::Explanation;

pub(crate) struct FixedPoint<'a> {
    cx: &'a Context<'a>,
    graph: Graph<'a>,
    facts: SecondaryMap<Node, Option<Facts>>,
    /// Each change of a loop's PHI: the round, and the bits that were left.
    losses: Vec<(Node, u32, KnownBits)>,
}

impl<'a> FixedPoint<'a> {
    pub(super) fn find(cx: &'a Context<'a>, pins: &Pins) -> FixedPoint<'a> {
        solve::solve(cx, build::build(cx, pins, cx.settled(), false), &mut Sink::deaf())
    }

    pub(super) fn trace(cx: &'a Context<'a>, pins: &Pins) -> Trace {
        let mut sink = Sink::listening();
        let found = solve::solve(cx, build::build(cx, pins, cx.settled(), false), &mut sink);
        sink.narrate(&[CYCLE_TABLE], |event| found.narrate(event))
    }

    /// Together with the edges that can be taken. If there is a trace, its steps are added to that.
    pub fn conditional(cx: &'a Context<'a>, facts: &Settled, trace: Option<&mut Trace>) -> FixedPoint<'a> {
        let mut sink = if trace.is_some() { Sink::listening() } else { Sink::deaf() };
        let found = solve::solve(cx, build::build(cx, &Pins::default(), Some(facts), true), &mut sink);
        trace.into_iter().for_each(|trace| {
            trace
                .append(std::mem::replace(&mut sink, Sink::deaf()).narrate(&[], |event| found.narrate(event)))
        });
        found
    }

    /// Those that it has found never to be taken, from blocks that the entry leads to.
    pub fn dead_edges(&self) -> impl Iterator<Item = (Block, Block)> {
        self.graph.edges.iter().filter(|&(_, &node)| self.facts[node].is_none()).map(|(&edge, _)| edge)
    }

    /// Adds why a term is the one number that it is, given what is settled. False if that does not show it.
    pub fn prove_constant(
        cx: &'a Context<'a>,
        settled: &Settled,
        term: Term,
        explanation: &mut Explanation,
    ) -> bool {
        let found =
            solve::solve(cx, build::build(cx, &Pins::default(), Some(settled), false), &mut Sink::deaf());
        let known = found.graph.definitions[term]
            .expand()
            .and_then(|node| Some((node, found.at(node)?.as_constant()?)));
        known
            .map(|(node, number)| {
                Proof::find(&found, node, Facts::constant(number.clone())).write(cx, &found, explanation)
            })
            .is_some()
    }

    /// What holds of a term where an instruction uses it.
    pub fn as_used(&self, term: Term, inst: Inst) -> Option<&Facts> {
        let node = self.cx.meaning().value_of(term).and_then(|value| self.at_use(value, inst));
        node.map_or_else(|| self.of_term(term), |node| self.at(node))
    }

    /// The node that says what holds where the value is defined.
    pub fn definition(&self, value: Value) -> Option<Node> {
        self.graph.definitions[value.into()].expand()
    }

    /// What holds of a term where it is defined.
    pub fn of_term(&self, term: Term) -> Option<&Facts> {
        self.at(self.graph.definitions[term].expand()?)
    }

    /// None if no run gives the node a value that is not poison.
    pub fn at(&self, node: Node) -> Option<&Facts> {
        self.facts[node].as_ref()
    }

    /// The node that says what holds of a value where an instruction uses it, if a condition adds to that.
    pub fn at_use(&self, value: Value, inst: Inst) -> Option<Node> {
        let found = self.graph.uses.binary_search_by_key(&(inst, value), |used| (used.inst, used.value));
        found.ok().map(|index| self.graph.uses[index].node)
    }

    /// The uses at which a condition on the value holds, in the text's order.
    pub(super) fn guarded_uses(&self) -> &[Use] {
        &self.graph.uses
    }
}
