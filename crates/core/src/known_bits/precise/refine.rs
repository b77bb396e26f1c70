//! What conditions add to an operand: those of branches, switches and assumes, and a select's own.
//!
//! A condition states a fact about the term that it tests. From there the fact is carried backwards,
//! one operation at a time, to the operand: `(%x & 3) == 0` gives `%x & 3`, and that gives `%x`.
//! What was computed from `%x` before the condition is computed again under it.

use irlens_ir::{Block, Inst, Int};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::build::{Builder, LaneNodes};
use super::graph::{Source, Transfer};
use crate::domain::transfer::can_go_backward;
use crate::domain::{Facts, KnownBits, Lattice};
use crate::flow::Point;
use crate::known_bits::alignment::assumed_alignments;
use crate::known_bits::derivation::Node;
use crate::meaning::{Claim, Condition, Op, Reading, Shape, Term, take_apart};

/// A fact is carried backwards through at most this many operations.
const LONGEST_PATH: usize = 4;
/// And forwards again through at most this many that were computed before the condition.
const LONGEST_RECOMPUTATION: u32 = 3;
/// A use looks at this many of the latest assumes that align its pointer.
const MOST_ALIGNMENTS: usize = 4;

/// The operations from a tested term down to its subject, each with the operand that is followed.
type Path = SmallVec<[(Term, u8); LONGEST_PATH]>;

/// Each refinement is made once, which keeps the graph linear in the function's size.
#[derive(Default)]
pub(super) struct Refinements {
    /// A subject under a condition, and under all the conditions around that one.
    by_condition: FxHashMap<(*const Condition, Term), Node>,
    /// An operation, on operands of which more is known than where it was computed.
    recomputed: FxHashMap<(Term, Node), Node>,
    meets: FxHashMap<(Node, Node), Node>,
    /// For each pointer, the assumes that align it, and what they say.
    aligned: FxHashMap<Term, Vec<(Inst, Node)>>,
}

impl<'a> Builder<'a, '_> {
    /// What holds of a term at a point; None if no condition there is about it.
    pub fn guarded(&mut self, term: Term, point: Point) -> Option<Node> {
        self.refined(term, point, None, LONGEST_RECOMPUTATION)
    }

    /// What holds of a PHI's input when control takes its edge.
    pub fn on_edge(&mut self, term: Term, from: Block, to: Block) -> LaneNodes {
        let refined = self.refined(term, Point::end_of(from), Some(to), LONGEST_RECOMPUTATION);
        refined.map_or_else(|| self.defined(term), |node| smallvec![node])
    }

    /// With `to`, also under the conditions of the edge from the point to that block.
    fn refined(&mut self, term: Term, point: Point, to: Option<Block>, reach: u32) -> Option<Node> {
        let (cx, subject) = (self.cx, self.subject(term)?);
        let mut node = self.under_dominating_conditions(subject, point);
        for condition in to.map_or(&[][..], |to| cx.conditions().on_edge(point.block, to)) {
            node = self.under(condition, subject, node);
        }
        let mut assumes =
            self.refinements.aligned.get(&subject).into_iter().flatten().rev().take(MOST_ALIGNMENTS);
        if let Some(&(_, aligned)) =
            assumes.find(|(assume, _)| cx.dominators().precedes(cx.function(), *assume, point))
        {
            node = self.meet(node, aligned);
        }
        if reach > 0
            && (to.is_some() || self.meaning[subject].block != Some(point.block))
            && let Some(recomputed) = self.recompute(subject, point, to, reach)
        {
            node = self.meet(node, recomputed);
        }
        // A copy may have promises and pins of its own.
        (node != self.lanes[subject][0])
            .then(|| if term == subject { node } else { self.meet(self.lanes[term][0], node) })
    }

    /// An operation on one variable, again, if conditions since then say more of that variable. It
    /// cannot have changed in between, as its definition dominates the operation.
    fn recompute(&mut self, term: Term, point: Point, to: Option<Block>, reach: u32) -> Option<Node> {
        let (meaning, node) = (self.meaning, self.unsharpened[term].expand()?);
        if !matches!(self.graph.nodes[node].transfer, Transfer::Operation) {
            return None;
        }
        let mut variables =
            (0..).zip(&meaning[term].args).filter(|&(_, &arg)| meaning.constant(arg).is_none());
        let (Some((index, &variable)), None) = (variables.next(), variables.next()) else { return None };
        let sharper = self.refined(variable, point, to, reach - 1)?;
        let mut operands: SmallVec<[Node; 3]> = self.graph.operands_of(node).into();
        if std::mem::replace(&mut operands[index], sharper) == sharper {
            return None;
        }
        let again = || self.graph.push(Transfer::Operation, term, None, &operands);
        Some(*self.refinements.recomputed.entry((term, sharper)).or_insert_with(again))
    }

    fn meet(&mut self, node: Node, added: Node) -> Node {
        let meet = || self.graph.push(Transfer::Meet, self.graph.nodes[node].term, None, &[node, added]);
        *self.refinements.meets.entry((node, added)).or_insert_with(meet)
    }

    pub fn assume_alignments(&mut self, assume: Inst) {
        for (pointer, align) in assumed_alignments(self.cx.function(), assume) {
            if let Some(pointer) = self.subject(pointer.into()) {
                let facts = Facts::from_bits(KnownBits::aligned(self.meaning[pointer].width(), align));
                let stated = self.graph.state(pointer, facts, Source::AssumedAlignment(assume));
                self.refinements.aligned.entry(pointer).or_default().push((assume, stated));
            }
        }
    }

    /// What holds of a select's arm when it is taken. An undefined value may pass the test as one
    /// number and be selected as another.
    pub fn arm(&mut self, select: Term, taken: bool) -> LaneNodes {
        let (args, index) = (&self.meaning[select].args, if taken { 1 } else { 2 });
        let mut nodes = self.operand(select, index);
        let Some(subject) = self.subject(args[index]).filter(|_| self.meaning[args[0]].shape == Shape::BIT)
        else {
            return nodes;
        };
        for claim in take_apart(self.meaning, args[0], taken, Reading::Thorough) {
            let Claim::Is(tested, holds) = claim else { continue };
            let paths = self.paths(tested, subject);
            if !paths.is_empty() && !self.cx.definedness().may_be_undefined(subject) {
                let stated =
                    self.graph.state(tested, Facts::constant(Int::from_bool(holds)), Source::Arm(select));
                nodes[0] = paths.iter().fold(nodes[0], |node, path| self.carry_back(stated, path, node));
            }
        }
        nodes
    }

    /// The term that conditions on this one are about, if it can be refined.
    fn subject(&self, term: Term) -> Option<Term> {
        let source = self.meaning.source(term);
        let data = &self.meaning[source];
        let is_built = !self.lanes[term].is_empty() && !self.lanes[source].is_empty();
        let is_one_number =
            !data.shape.is_vector() && !matches!(data.op, Op::Constant(_) | Op::Undef | Op::Poison);
        (is_built && is_one_number).then_some(source)
    }

    fn under_dominating_conditions(&mut self, subject: Term, point: Point) -> Node {
        let mut outer = self.lanes[subject][0];
        let mut fresh: SmallVec<[&Condition; 4]> = SmallVec::new();
        for condition in self.cx.conditions_about(subject, point) {
            if let Some(&node) = self.refinements.by_condition.get(&(condition, subject)) {
                outer = node;
                break;
            }
            fresh.push(condition);
        }
        fresh.into_iter().rev().fold(outer, |node, condition| self.under(condition, subject, node))
    }

    fn under(&mut self, condition: &'a Condition, subject: Term, outer: Node) -> Node {
        if let Some(&node) = self.refinements.by_condition.get(&(condition, subject)) {
            return node;
        }
        let paths = self.paths(condition.claim.term(), subject);
        let node = match paths.is_empty() {
            true => outer,
            false => {
                let stated = self.state_claim(condition, subject, outer);
                paths.iter().fold(outer, |node, path| self.carry_back(stated, path, node))
            }
        };
        self.refinements.by_condition.insert((condition, subject), node);
        node
    }

    fn state_claim(&mut self, condition: &'a Condition, subject: Term, outer: Node) -> Node {
        let (tested, source) = (condition.claim.term(), Source::Condition(condition));
        let facts = match &condition.claim {
            Claim::Is(_, holds) => Some(Facts::constant(Int::from_bool(*holds))),
            Claim::OneOf(_, cases) => {
                Facts::join_all(cases.iter().map(|case| Some(Facts::constant(case.clone()))))
            }
            Claim::NoneOf(_, cases) => {
                let before = if tested == subject { outer } else { self.defined(tested)[0] };
                return self.graph.push(Transfer::NoneOf(cases, source), tested, None, &[before]);
            }
        };
        self.graph.state(
            tested,
            facts.unwrap_or_else(|| Facts::unknown(self.meaning[tested].width())),
            source,
        )
    }

    /// Sharpens `subject` by what `stated` says of the path's first term.
    fn carry_back(&mut self, stated: Node, path: &Path, subject: Node) -> Node {
        if path.is_empty() {
            return self.graph.push(Transfer::Meet, self.graph.nodes[subject].term, None, &[subject, stated]);
        }
        (1..).zip(path).fold(stated, |result, (count, &(user, index))| {
            let mut operands: SmallVec<[Node; 4]> = smallvec![result];
            operands.extend(self.operands_as_read(user));
            let own = &mut operands[usize::from(index) + 1];
            if count == path.len() {
                *own = subject;
            }
            let term = self.graph.nodes[*own].term;
            self.graph.push(Transfer::Implied { user, index }, term, None, &operands)
        })
    }

    /// With the conditions that held where the user is.
    fn operands_as_read(&mut self, user: Term) -> SmallVec<[Node; 3]> {
        let args = &self.meaning[user].args;
        match self.unsharpened[user].map(|node| self.graph.operands_of(node)) {
            Some(operands) if operands.len() == args.len() => operands.into(),
            _ => args.iter().map(|&arg| self.defined(arg)[0]).collect(),
        }
    }

    fn paths(&self, tested: Term, subject: Term) -> SmallVec<[Path; 1]> {
        let mut found = SmallVec::new();
        let mut waiting: SmallVec<[(Term, Path); 8]> = smallvec![(tested, Path::new())];
        while let Some((term, path)) = waiting.pop() {
            let data = &self.meaning[term];
            // The parts of a condition that is made of one-bit terms are conditions of their own.
            let is_logic = data.shape == Shape::BIT && matches!(data.op, Op::Binary(_) | Op::Select);
            if term == subject {
                found.push(path);
            } else if path.len() < LONGEST_PATH && !is_logic && !data.shape.is_vector() {
                for (index, &arg) in (0..).zip(data.args.iter().take(3)) {
                    if can_go_backward(&data.op, index.into()) {
                        waiting.push((
                            self.meaning.source(arg),
                            path.iter().copied().chain([(term, index)]).collect(),
                        ));
                    }
                }
            }
        }
        found
    }
}
