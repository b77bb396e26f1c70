//! Solves the graph. A node outside cycles is computed once; a cycle goes through three phases.
//!
//! 1. **Ceiling.** With its PHIs unknown, one trip round the cycle gives facts that surely hold.
//! 2. **Rounds.** From "no value yet", the PHIs take in what their inputs bring, until nothing
//!    changes. A PHI that keeps changing is widened, but never past its ceiling.
//! 3. **Narrowing.** One more trip, from facts that hold, wins back some of what widening lost.

use cranelift_entity::SecondaryMap;
use irlens_ir::Int;

use super::FixedPoint;
use super::components::for_each_component;
use super::graph::{Graph, Rule};
use super::steps::{Event, Phase};
use crate::context::Context;
use crate::known_bits::derivation::Node;
use crate::known_bits::domain::{Facts, Interval, KnownBits, Order};
use crate::meaning::{BinaryOp, Op};
use crate::report::Sink;

/// A PHI takes this many values as they come before it is widened.
const PATIENCE: u32 = 3;
/// A cycle that has not settled after this many rounds keeps its ceiling.
const MOST_ROUNDS: u32 = 200;
/// So does one that has read each operand this often, on top of [`SPARE_WORK`] reads in all.
const WORK_PER_OPERAND: usize = 24;
const SPARE_WORK: usize = 4096;

struct Solver<'s, 'a> {
    cx: &'a Context<'a>,
    graph: &'s Graph<'a>,
    facts: SecondaryMap<Node, Option<Facts>>,
    losses: Vec<(Node, u32, KnownBits)>,
    /// When each node of a cycle last changed and was last computed, by a count of computations.
    times: SecondaryMap<Node, Times>,
    clock: u32,
    sink: &'s mut Sink<Event>,
    last_reported: Option<Node>,
}

#[derive(Clone, Copy, Default)]
struct Times {
    changed: u32,
    computed: u32,
}

struct LoopPhi {
    node: Node,
    ceiling: Option<Facts>,
    changes: u32,
}

pub(super) fn solve<'a>(cx: &'a Context<'a>, graph: Graph<'a>, sink: &mut Sink<Event>) -> FixedPoint<'a> {
    let mut facts = SecondaryMap::new();
    facts.resize(graph.nodes.len());
    let mut solver = Solver {
        cx,
        graph: &graph,
        facts,
        losses: Vec::new(),
        times: SecondaryMap::new(),
        clock: 0,
        sink,
        last_reported: None,
    };
    for_each_component(&graph, |members| match *members {
        [node] if !graph.operands_of(node).contains(&node) => solver.settle(node, solver.compute(node)),
        _ => solver.cycle(members),
    });
    let Solver { facts, losses, .. } = solver;
    FixedPoint { cx, graph, facts, losses }
}

impl Solver<'_, '_> {
    fn compute(&self, node: Node) -> Option<Facts> {
        let operands = self.graph.operands_of(node).iter().map(|&operand| self.facts[operand].as_ref());
        self.graph.apply(self.cx.meaning(), node, operands)
    }

    fn settle(&mut self, node: Node, facts: Option<Facts>) {
        self.facts[node] = facts;
        self.report(node, Phase::Once);
    }

    /// Steps are about named values, and about conditions that add something to one.
    fn report(&mut self, node: Node, phase: Phase) {
        if !self.sink.is_listening() {
            return;
        }
        let term = self.graph.nodes[node].term;
        let is_named =
            self.cx.meaning().value_of(term).is_some_and(|value| self.cx.function()[value].name.is_some());
        let unchanged_from = |&node: &Node| {
            let sharpened = self.graph.operands_of(node)[self.graph.sharpened(node)?];
            (self.facts[sharpened] == self.facts[node]).then_some(sharpened)
        };
        let is_news = self.graph.sharpened(node).is_some()
            && unchanged_from(&node).is_none()
            && self.last_reported.is_none_or(|last| {
                last == node || self.graph.nodes[last].term != term || self.facts[last] != self.facts[node]
            });
        if is_named
            && (is_news || self.graph.definitions[term] == node.into() || matches!(phase, Phase::Widened(_)))
        {
            let origin = std::iter::successors(Some(node), unchanged_from).last().unwrap_or(node);
            self.sink.emit(|| Event::Found { node, origin, facts: self.facts[node].clone(), phase });
            self.last_reported = Some(node);
        }
    }

    fn cycle(&mut self, members: &[Node]) {
        let mut phis = self.ceilings(members);
        self.sink.emit(|| Event::Cycle {
            ceilings: phis.iter().map(|phi| (phi.node, phi.ceiling.clone())).collect(),
        });
        members.iter().for_each(|&node| self.facts[node] = None);
        if !self.rounds(members, &mut phis) {
            self.sink.emit(|| Event::GaveUp);
            phis.iter().for_each(|phi| self.settle(phi.node, phi.ceiling.clone()));
            let graph = self.graph;
            members
                .iter()
                .filter(|&&node| !graph.is_loop_phi(node))
                .for_each(|&node| self.settle(node, self.compute(node)));
        }
        self.narrow(members);
    }

    fn ceilings(&mut self, members: &[Node]) -> Vec<LoopPhi> {
        for &node in members {
            let width = self.cx.meaning()[self.graph.nodes[node].term].width();
            self.facts[node] =
                if self.graph.is_loop_phi(node) { Some(Facts::unknown(width)) } else { self.compute(node) };
        }
        let phis = members.iter().filter(|&&node| self.graph.is_loop_phi(node));
        phis.map(|&node| LoopPhi { node, ceiling: self.compute(node), changes: 0 }).collect()
    }

    /// Whether the cycle settled.
    fn rounds(&mut self, members: &[Node], phis: &mut [LoopPhi]) -> bool {
        let size: usize = members.iter().map(|&node| self.graph.operands_of(node).len()).sum();
        let mut work_left = SPARE_WORK + WORK_PER_OPERAND * size;
        for round in 1..=MOST_ROUNDS {
            self.sink.emit(|| Event::Round(round));
            let mut phis = phis.iter_mut().peekable();
            let mut has_changed = false;
            for &node in members {
                let phi = phis.next_if(|phi| phi.node == node);
                let operands = self.graph.operands_of(node);
                let computed = self.times[node].computed;
                if round == 1 || operands.iter().any(|&operand| self.times[operand].changed >= computed) {
                    let Some(left) = work_left.checked_sub(operands.len()) else { return false };
                    work_left = left;
                    has_changed |= self.update(node, phi, round);
                }
            }
            if !has_changed {
                self.sink.emit(|| Event::Settled(round));
                return true;
            }
        }
        false
    }

    /// Whether the node changed.
    fn update(&mut self, node: Node, phi: Option<&mut LoopPhi>, round: u32) -> bool {
        self.clock += 1;
        self.times[node].computed = self.clock;
        let (facts, is_widened) = match phi {
            Some(phi) => self.take_in(phi, round),
            None => (self.compute(node), false),
        };
        if facts == self.facts[node] {
            return false;
        }
        self.facts[node] = facts;
        self.times[node].changed = self.clock;
        self.report(node, if is_widened { Phase::Widened(round) } else { Phase::Round(round) });
        true
    }

    /// A PHI's facts with what its inputs now bring, and whether they were widened.
    fn take_in(&mut self, phi: &mut LoopPhi, round: u32) -> (Option<Facts>, bool) {
        let old = &self.facts[phi.node];
        let capped = |facts: Facts| facts.both(phi.ceiling.as_ref()?);
        let mut facts = Facts::any_of([old.clone(), self.compute(phi.node).and_then(capped)]);
        if facts == *old {
            return (facts, false);
        }
        phi.changes += 1;
        let is_widened = phi.changes > PATIENCE;
        if is_widened && let (Some(old), Some(new)) = (old, &facts) {
            facts = capped(widen(old, new, self.is_counter(phi.node)));
        }
        self.losses.extend(facts.as_ref().map(|facts| (phi.node, round, facts.bits.clone())));
        (facts, is_widened)
    }

    /// Whether a sum or a product comes back to the PHI with no mask after it. Its carries would then
    /// take one bit after another, a round each.
    fn is_counter(&self, phi: Node) -> bool {
        const MOST_VISITS: usize = 32;
        let mut found: Vec<Node> =
            self.graph.operands_of(phi).iter().copied().filter(|&input| input > phi).collect();
        for next in 0..MOST_VISITS {
            let Some(&node) = found.get(next) else { break };
            let (data, operands) = (&self.graph.nodes[node], self.graph.operands_of(node));
            let passed_on = match (&data.rule, &self.cx.meaning()[data.term].op, self.graph.sharpened(node)) {
                (.., Some(position)) => &operands[position..=position],
                (
                    Rule::Operation,
                    Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) | Op::PointerAdd,
                    _,
                ) => return true,
                (
                    Rule::Operation,
                    Op::Binary(_) | Op::Unary(_) | Op::FunnelLeft | Op::FunnelRight | Op::Compare(_),
                    _,
                ) => &[],
                _ => operands,
            };
            found.extend(passed_on.iter().filter(|&&operand| operand > phi).take(MOST_VISITS));
        }
        false
    }

    fn narrow(&mut self, members: &[Node]) {
        let start = self.clock;
        for &node in members {
            let is_stale =
                self.graph.operands_of(node).iter().any(|&operand| self.times[operand].changed > start);
            if is_stale || self.graph.is_loop_phi(node) {
                let facts = self.compute(node).and_then(|facts| facts.both(self.facts[node].as_ref()?));
                if facts != self.facts[node] {
                    self.clock += 1;
                    (self.facts[node], self.times[node].changed) = (facts, self.clock);
                    self.report(node, Phase::Narrowing);
                }
            }
        }
    }
}

/// Drops each bound that has moved, and of a counter's bits all but the lowest run.
fn widen(old: &Facts, new: &Facts, is_counter: bool) -> Facts {
    let width = new.width();
    let kept = if is_counter { new.bits.known().trailing_ones() } else { width };
    Order::BOTH.into_iter().fold(Facts::loose(new.bits.only(&Int::low_bits(width, kept))), |facts, order| {
        let (old, new) = (old.range(order), new.range(order));
        let low = if old.low == new.low { new.low.clone() } else { order.first(width) };
        let high = if old.high == new.high { new.high.clone() } else { order.last(width) };
        facts.with_range(order, Interval { low, high })
    })
}
