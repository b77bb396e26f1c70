//! Gives each lane of each term its node.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use irlens_ir::{Block, Inst};
use smallvec::{SmallVec, smallvec};

use super::graph::{Graph, Source, Transfer, Use};
use super::refine::Refinements;
use crate::context::Context;
use crate::context::Settled;
use crate::domain::transfer::is_computed;
use crate::domain::{Facts, KnownBits};
use crate::flow::Point;
use crate::known_bits::alignment::Alignments;
use crate::known_bits::derivation::Node;
use crate::known_bits::pins::Pins;
use crate::meaning::CallSite;
use crate::meaning::Intrinsic;
use crate::meaning::{Effects, Lanes, Meaning, Op, Term};

/// A longer vector has one node for all its lanes.
const MOST_LANES: u32 = 64;

/// A node for each lane, or one that stands for every lane.
pub(super) type LaneNodes = SmallVec<[Node; 2]>;

pub(super) struct Builder<'a, 'p> {
    pub cx: &'a Context<'a>,
    pub meaning: &'a Meaning,
    pub graph: Graph<'a>,
    /// Empty for a term that has not been reached, or that has no width.
    pub lanes: SecondaryMap<Term, LaneNodes>,
    /// A scalar term's node before promises and pins sharpen it.
    pub unsharpened: SecondaryMap<Term, PackedOption<Node>>,
    pub refinements: Refinements,
    pub pins: &'p Pins,
    pub settled: Option<&'p Settled>,
    /// If edges are tested, the node that says whether the current block can be reached.
    pub reached: Option<Node>,
    alignments: Alignments<'a>,
    /// The PHIs whose later operands are still to be filled in.
    open_phis: Vec<(Term, LaneNodes)>,
}

pub(super) fn build<'a>(
    cx: &'a Context<'a>,
    pins: &Pins,
    settled: Option<&Settled>,
    tests_edges: bool,
) -> Graph<'a> {
    let meaning = cx.meaning();
    let mut builder = Builder {
        cx,
        meaning,
        graph: Graph {
            dead_edges: settled.map(|it| it.dead_edges.clone()).unwrap_or_default(),
            ..Graph::default()
        },
        settled,
        reached: None,
        lanes: SecondaryMap::with_capacity(meaning.term_count()),
        unsharpened: SecondaryMap::with_capacity(meaning.term_count()),
        refinements: Refinements::default(),
        pins,
        alignments: Alignments::of(cx),
        open_phis: Vec::new(),
    };
    builder.graph.nodes.reserve(meaning.term_count());
    meaning.given().iter().for_each(|&term| builder.define(term));
    for &block in cx.cfg().reverse_post_order() {
        if tests_edges && meaning.term_count() > 0 {
            builder.enter(block);
        }
        builder.block(block);
        builder.leave(block);
    }
    cx.function()
        .blocks
        .keys()
        .filter(|&block| !cx.cfg().is_reachable(block))
        .for_each(|block| builder.block(block));
    builder.close_phis();
    builder.graph.uses.sort_by_key(|used| (used.inst, used.value));
    builder.graph.uses.dedup_by_key(|used| (used.inst, used.value));
    builder.graph
}

fn lane_of(nodes: &[Node], lane: usize) -> Node {
    nodes[lane.min(nodes.len() - 1)]
}

impl<'a> Builder<'a, '_> {
    fn block(&mut self, block: Block) {
        let (function, meaning) = (self.cx.function(), self.meaning);
        meaning.extra_phis(block).iter().for_each(|&phi| self.define(phi));
        // Once the first of these instructions has run, so will the rest.
        let mut straight = function[block].insts.start..function[block].insts.start;
        for inst in function.insts_of(block) {
            meaning.terms_of(inst).iter().for_each(|&term| self.define(term));
            self.note_uses(inst);
            if meaning.terms_of(inst).iter().any(|&term| meaning[term].op == Op::Assume) {
                straight.end = inst.as_u32() + 1;
                self.assume_alignments(inst);
            }
            if meaning
                .effects(inst)
                .intersects(Effects::CALL | Effects::UNTOLD | Effects::ORDERED | Effects::CONTROL)
            {
                self.look_ahead_to_assumes(block, straight);
                straight = inst.as_u32()..inst.as_u32();
            }
        }
        self.look_ahead_to_assumes(block, straight);
    }

    /// An assume that is sure to follow a definition already holds there.
    fn look_ahead_to_assumes(&mut self, block: Block, insts: Range<u32>) {
        let after = Point { block, index: insts.end };
        let function = self.cx.function();
        for &value in insts.flat_map(|inst| &function[Inst::from_u32(inst)].results) {
            if let Some(node) = self.guarded(value.into(), after) {
                self.graph.definitions[value.into()] = node.into();
            }
        }
    }

    fn note_uses(&mut self, inst: Inst) {
        let function = self.cx.function();
        if function.is_phi(inst) || self.meaning.effects(inst).contains(Effects::DEBUG) {
            return;
        }
        for value in function.inputs_of(inst) {
            if let Some(node) = self.guarded(value.into(), Point::before(function, inst)) {
                self.graph.uses.push(Use { inst, value, node });
            }
        }
    }

    fn define(&mut self, term: Term) {
        if self.meaning[term].width() == 0 {
            return;
        }
        let mut nodes = self.compute(term);
        self.unsharpened[term] = nodes[0].into();
        for stated in self.statements(term) {
            for node in &mut nodes {
                *node = self.graph.push(Transfer::Meet, term, self.graph.nodes[*node].lane, &[*node, stated]);
            }
        }
        let shared = if let [node] = nodes[..] {
            node
        } else {
            self.graph.push(Transfer::AnyLane, term, None, &nodes)
        };
        self.graph.definitions[term] = shared.into();
        self.lanes[term] = nodes;
    }

    fn compute(&mut self, term: Term) -> LaneNodes {
        let data = &self.meaning[term];
        let is_named = self.meaning.value_of(term).is_some();
        match &data.op {
            Op::Constant(number) => self.single(Transfer::Constant(number), term),
            Op::Poison if !is_named || data.shape.is_vector() => self.single(Transfer::Poison, term),
            Op::Global(_) | Op::Slot(_) | Op::Alloca { .. } => match self.alignments.of_address(&data.op) {
                align @ 2.. => {
                    let facts = Facts::from_bits(KnownBits::aligned(data.width(), align));
                    smallvec![self.graph.state(term, facts, Source::Alignment(align))]
                }
                _ => self.single(Transfer::Unknown, term),
            },
            Op::Copy if !is_named => self.operand(term, 0),
            Op::Copy | Op::Reinterpret => self.lane_by_lane(Transfer::Copy, term, 1),
            Op::Freeze if !self.cx.definedness().may_be_poison(data.args[0]) => {
                self.lane_by_lane(Transfer::Copy, term, 1)
            }
            Op::Phi(_) => self.phi(term),
            Op::Select => {
                let operands = [self.operand(term, 0), self.arm(term, true), self.arm(term, false)];
                self.combine(Transfer::Select, term, &operands)
            }
            Op::BuildVector | Op::ExtractLane | Op::InsertLane | Op::Shuffle(_) => self.rearrange(term),
            op if is_computed(op) && self.is_applied_twice(term) => {
                self.lane_by_lane(Transfer::Twice, term, 1)
            }
            op if is_computed(op) => self.lane_by_lane(Transfer::Operation, term, data.args.len()),
            _ => self.call(term).unwrap_or_else(|| self.single(Transfer::Unknown, term)),
        }
    }

    /// A call that gives back an argument, whole or masked.
    fn call(&mut self, term: Term) -> Option<LaneNodes> {
        let (meaning, data) = (self.meaning, &self.meaning[term]);
        let has_its_shape = |&arg: &Term| meaning[arg].shape == data.shape;
        let site = CallSite::of(self.cx, data.inst?)?;
        if site.intrinsic == Some(Intrinsic::SameObject) {
            return (data.args.len() == 2 && data.args.iter().all(has_its_shape))
                .then(|| self.lane_by_lane(Transfer::Mask, term, 2));
        }
        let returned = Term::from(site.returned_argument()?);
        let index = data.args.iter().position(|&arg| arg == returned).filter(|_| has_its_shape(&returned))?;
        let operand = self.operand(term, index);
        Some(self.combine(Transfer::Copy, term, &[operand]))
    }

    fn single(&mut self, transfer: Transfer<'a>, term: Term) -> LaneNodes {
        smallvec![self.graph.push(transfer, term, None, &[])]
    }

    /// Two uses of an undefined value need not agree.
    fn is_applied_twice(&self, term: Term) -> bool {
        let &[left, right] = &self.meaning[term].args[..] else { return false };
        self.meaning.source(left) == self.meaning.source(right)
            && !self.cx.definedness().may_be_undefined(left)
    }

    /// What holds of an operand where its user is.
    pub fn operand(&mut self, user: Term, index: usize) -> LaneNodes {
        let operand = self.meaning[user].args[index];
        let point = self.meaning[user].inst.map(|inst| Point::before(self.cx.function(), inst));
        let guarded = point.and_then(|point| self.guarded(operand, point));
        guarded.map_or_else(|| self.defined(operand), |node| smallvec![node])
    }

    /// What holds of a term where it is defined. Only unreachable code uses a term before that.
    pub fn defined(&mut self, term: Term) -> LaneNodes {
        if self.lanes[term].is_empty() {
            self.single(Transfer::Unknown, term)
        } else {
            self.lanes[term].clone()
        }
    }

    fn lane_by_lane(&mut self, transfer: Transfer<'a>, term: Term, operand_count: usize) -> LaneNodes {
        let operands: SmallVec<[_; 3]> = (0..operand_count).map(|index| self.operand(term, index)).collect();
        self.combine(transfer, term, &operands)
    }

    fn combine(&mut self, transfer: Transfer<'a>, term: Term, operands: &[LaneNodes]) -> LaneNodes {
        let count = operands.iter().map(SmallVec::len).max().unwrap_or(1);
        let node_of = |lane: usize| {
            let operands: SmallVec<[Node; 4]> = operands.iter().map(|nodes| lane_of(nodes, lane)).collect();
            self.graph.push(transfer.clone(), term, (count > 1).then_some(lane as u8), &operands)
        };
        (0..count).map(node_of).collect()
    }

    fn tracked_lanes(&self, term: Term) -> Option<usize> {
        match self.meaning[term].shape.lanes {
            Lanes::Fixed(count @ 1..=MOST_LANES) => Some(count as usize),
            _ => None,
        }
    }

    /// An operation that moves lanes about.
    fn rearrange(&mut self, term: Term) -> LaneNodes {
        let data = &self.meaning[term];
        let is_indexed = matches!(data.op, Op::ExtractLane | Op::InsertLane);
        let sources: Vec<_> =
            (0..data.args.len() - usize::from(is_indexed)).map(|index| self.operand(term, index)).collect();
        let index = data
            .args
            .last()
            .and_then(|&index| self.meaning.constant(index))
            .map(|index| index.at_most(u32::MAX) as usize);
        let (count, source_count) =
            (self.tracked_lanes(term), data.args.first().and_then(|&arg| self.tracked_lanes(arg)));
        let picked: Option<LaneNodes> = match (&data.op, count, source_count, index) {
            (Op::BuildVector, Some(_), ..) => Some(sources.iter().map(|nodes| nodes[0]).collect()),
            (Op::ExtractLane, _, Some(_), Some(index)) => Some(smallvec![lane_of(&sources[0], index)]),
            (Op::InsertLane, Some(count), _, Some(index)) => {
                Some((0..count).map(|lane| lane_of(&sources[usize::from(lane == index)], lane)).collect())
            }
            (Op::Shuffle(mask), Some(count), Some(half), _) if mask.len() == count => {
                let mut pick = |lane: i32| match usize::try_from(lane) {
                    Ok(lane) if lane < 2 * half => lane_of(&sources[lane / half], lane % half),
                    _ => self.single(Transfer::Unknown, term)[0],
                };
                Some(mask.iter().map(|&lane| pick(lane)).collect())
            }
            _ => None,
        };
        match picked {
            Some(picked) => self.combine(Transfer::Copy, term, &[picked]),
            None => smallvec![self.graph.push(Transfer::AnyLane, term, None, &sources.concat())],
        }
    }

    fn phi(&mut self, phi: Term) -> LaneNodes {
        let block = self.meaning[phi].block.filter(|&block| block != self.cx.function().entry());
        let live = self.graph.live_inputs(self.cx, phi);
        let Some(block) = block.filter(|_| !live.is_empty()) else {
            return self.single(Transfer::Unknown, phi);
        };
        let cx = self.cx;
        let comes_later = |from| comes_later(cx, from, block);
        let placeholder: LaneNodes = smallvec![Node::from_u32(0); self.tracked_lanes(phi).unwrap_or(1)];
        let input = |(input, from)| {
            if comes_later(from) { placeholder.clone() } else { self.gated(input, from, block) }
        };
        let inputs: Vec<LaneNodes> = live.iter().copied().map(input).collect();
        if !live.iter().any(|&(_, from)| comes_later(from)) {
            return self.combine(Transfer::Phi, phi, &inputs);
        }
        let nodes = self.combine(Transfer::LoopPhi, phi, &inputs);
        self.open_phis.push((phi, nodes.clone()));
        nodes
    }

    fn close_phis(&mut self) {
        for (phi, nodes) in std::mem::take(&mut self.open_phis) {
            let Some(block) = self.meaning[phi].block else { continue };
            for (position, (input, from)) in self.graph.live_inputs(self.cx, phi).into_iter().enumerate() {
                if comes_later(self.cx, from, block) {
                    let input = self.gated(input, from, block);
                    for (lane, &node) in nodes.iter().enumerate() {
                        let first = self.graph.nodes[node].operands.start as usize;
                        self.graph.operands[first + position] = lane_of(&input, lane);
                    }
                }
            }
        }
    }
}

fn comes_later(cx: &Context, from: Block, to: Block) -> bool {
    !cx.cfg().is_reachable(to) || cx.cfg().is_retreating(from, to)
}

impl Graph<'_> {
    /// A PHI's inputs, without those that come to live code from unreachable code or by a dead edge.
    pub fn live_inputs(&self, cx: &Context, phi: Term) -> SmallVec<[(Term, Block); 4]> {
        let (block, incoming) = (cx.meaning()[phi].block, || cx.meaning().incoming(phi));
        let is_reachable = block.is_some_and(|block| cx.cfg().is_reachable(block));
        let reachable = || incoming().filter(|&(_, from)| !is_reachable || cx.cfg().is_reachable(from));
        let live: SmallVec<_> = reachable()
            .filter(|&(_, from)| block.is_none_or(|to| !self.dead_edges.contains(&(from, to))))
            .collect();
        if live.is_empty() { reachable().collect() } else { live }
    }
}
