//! The graph as a dataflow problem on [`Facts`], and the steps that solving it leaves.

use irlens_ir::Block;
use irlens_ir::Int;

use super::FixedPoint;
use super::graph::{Graph, Transfer};
use crate::context::Context;
use crate::domain::{Bounds, Facts, Order};
use crate::flow::fixed_point::{self, Dataflow, Phase, Progress, Values};
use crate::known_bits::derivation::Node;
use crate::meaning::{BinaryOp, Meaning, Op};
use crate::report::Sink;

pub(crate) enum Event {
    /// The node has these facts now, and they are those of `origin`, which it may only pass on.
    Found {
        node: Node,
        origin: Node,
        facts: Option<Facts>,
        phase: Phase,
    },
    /// Whether an edge can be taken, as far as is known.
    Edge(Block, Block, bool),
    Solver(Progress<Node, Facts>),
}

struct Equations<'s, 'a> {
    meaning: &'a Meaning,
    graph: &'s Graph<'a>,
}

pub(super) fn solve<'a>(cx: &'a Context<'a>, graph: Graph<'a>, sink: &mut Sink<Event>) -> FixedPoint<'a> {
    let (mut losses, mut last_reported) = (Vec::new(), None);
    let facts =
        fixed_point::solve(&Equations { meaning: cx.meaning(), graph: &graph }, &mut |progress, facts| {
            let Progress::Computed(node, phase) = progress else {
                return sink.emit(|| Event::Solver(progress));
            };
            if let (Phase::Round(round) | Phase::Widened(round), true) = (phase, graph.is_loop_phi(node)) {
                losses.extend(facts[node].as_ref().map(|facts| (node, round, facts.bits.clone())));
            }
            if !sink.is_listening() {
                return;
            }
            match &graph.nodes[node].transfer {
                Transfer::Edge(edge) => {
                    return sink.emit(|| Event::Edge(edge.0, edge.1, facts[node].is_some()));
                }
                Transfer::Reached | Transfer::Gate => return,
                _ => {}
            }
            // Steps are about named values, and about conditions that add something to one.
            let term = graph.nodes[node].term;
            let is_named =
                cx.meaning().value_of(term).is_some_and(|value| cx.function()[value].name.is_some());
            let unchanged_from = |&node: &Node| {
                let sharpened = graph.operands_of(node)[graph.sharpened(node)?];
                (facts[sharpened] == facts[node]).then_some(sharpened)
            };
            let is_news = graph.sharpened(node).is_some()
                && unchanged_from(&node).is_none()
                && last_reported.is_none_or(|last| {
                    last == node || graph.nodes[last].term != term || facts[last] != facts[node]
                });
            if is_named
                && (is_news || graph.definitions[term] == node.into() || matches!(phase, Phase::Widened(_)))
            {
                let origin = std::iter::successors(Some(node), unchanged_from).last().unwrap_or(node);
                sink.emit(|| Event::Found { node, origin, facts: facts[node].clone(), phase });
                last_reported = Some(node);
            }
        });
    FixedPoint { cx, graph, facts, losses }
}

impl Dataflow for Equations<'_, '_> {
    type Node = Node;
    type Value = Facts;

    fn node_count(&self) -> usize {
        self.graph.nodes.len()
    }

    fn operands(&self, node: Node) -> &[Node] {
        self.graph.operands_of(node)
    }

    fn is_loop_phi(&self, node: Node) -> bool {
        self.graph.is_loop_phi(node)
    }

    fn top(&self, node: Node) -> Facts {
        Facts::unknown(self.meaning[self.graph.nodes[node].term].width())
    }

    fn transfer(&self, node: Node, facts: &Values<Self>) -> Option<Facts> {
        self.graph.apply(
            self.meaning,
            node,
            self.operands(node).iter().map(|&operand| facts[operand].as_ref()),
        )
    }

    /// Drops each bound that has moved, and of a counter's bits all but the lowest run.
    fn widen(&self, phi: Node, old: &Facts, new: &Facts) -> Facts {
        let width = new.width();
        let kept = if self.is_counter(phi) { new.bits.known().trailing_ones() } else { width };
        Order::BOTH.into_iter().fold(
            Facts::loose(new.bits.only(&Int::low_bits(width, kept))),
            |facts, order| {
                let (old, new) = (old.range(order), new.range(order));
                let low = if old.low == new.low { new.low.clone() } else { order.first(width) };
                let high = if old.high == new.high { new.high.clone() } else { order.last(width) };
                facts.with_range(order, Bounds { low, high })
            },
        )
    }
}

impl Equations<'_, '_> {
    /// Whether a sum or a product comes back to the PHI with no mask after it. Its carries would then
    /// take one bit after another, a round each.
    fn is_counter(&self, phi: Node) -> bool {
        const MOST_VISITS: usize = 32;
        let mut found: Vec<Node> =
            self.graph.operands_of(phi).iter().copied().filter(|&input| input > phi).collect();
        for next in 0..MOST_VISITS {
            let Some(&node) = found.get(next) else { break };
            let (data, operands) = (&self.graph.nodes[node], self.graph.operands_of(node));
            let passed_on = match (&data.transfer, &self.meaning[data.term].op, self.graph.sharpened(node)) {
                (Transfer::Gate, ..) => &operands[1..],
                (.., Some(position)) => &operands[position..=position],
                (
                    Transfer::Operation,
                    Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) | Op::PointerAdd,
                    _,
                ) => return true,
                (
                    Transfer::Operation,
                    Op::Binary(_) | Op::Unary(_) | Op::FunnelLeft | Op::FunnelRight | Op::Compare(_),
                    _,
                ) => &[],
                _ => operands,
            };
            found.extend(passed_on.iter().filter(|&&operand| operand > phi).take(MOST_VISITS));
        }
        false
    }
}
