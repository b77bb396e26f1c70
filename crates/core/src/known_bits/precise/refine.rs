//! What conditions add to an operand: those of branches, switches and assumes, and a select's own.
//!
//! A condition states a fact about the term that it tests. From there the fact is carried backwards,
//! one operation at a time, to the operand: `(%x & 3) == 0` gives `%x & 3`, and that gives `%x`.

use irlens_ir::{Block, Int};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::build::{Builder, LaneNodes};
use super::graph::{Rule, Source};
use crate::flow::{Claim, Condition, Point, take_apart};
use crate::known_bits::derivation::Node;
use crate::known_bits::domain::Facts;
use crate::known_bits::transfer::can_go_backward;
use crate::meaning::{Op, Shape, Term};

/// A fact is carried backwards through at most this many operations.
const LONGEST_PATH: usize = 4;

/// The operations from a tested term down to its subject, each with the operand that is followed.
type Path = SmallVec<[(Term, u8); LONGEST_PATH]>;

/// Each refinement is made once, which keeps the graph linear in the function's size.
#[derive(Default)]
pub(super) struct Refinements {
    /// A subject under a condition, and under all the conditions around that one.
    by_condition: FxHashMap<(*const Condition, Term), Node>,
    /// A copy, joined with a refinement of its source.
    of_copies: FxHashMap<(Term, Node), Node>,
}

impl<'a> Builder<'a, '_> {
    /// What holds of a term at a point; None if no condition there is about it.
    pub fn guarded(&mut self, term: Term, point: Point) -> Option<Node> {
        let subject = self.subject(term)?;
        let refined = self.under_dominating_conditions(subject, point);
        self.carried_to(term, subject, refined)
    }

    /// What holds of a PHI's input when control takes its edge.
    pub fn on_edge(&mut self, term: Term, from: Block, to: Block) -> LaneNodes {
        let refined = self.subject(term).and_then(|subject| {
            let at_end = self.under_dominating_conditions(subject, Point::end_of(from));
            let conditions = self.cx.conditions().on_edge(from, to).iter();
            let refined = conditions.fold(at_end, |node, condition| self.under(condition, subject, node));
            self.carried_to(term, subject, refined)
        });
        refined.map_or_else(|| self.defined(term), |node| smallvec![node])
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
        for claim in take_apart(self.meaning, args[0], taken) {
            let Claim::Is(tested, holds) = claim else { continue };
            let paths = self.paths(tested, subject);
            if !paths.is_empty() && !self.definedness().may_be_undefined(subject) {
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

    /// A copy may have promises and pins of its own.
    fn carried_to(&mut self, term: Term, subject: Term, refined: Node) -> Option<Node> {
        if refined == self.lanes[subject][0] {
            return None;
        }
        if term == subject {
            return Some(refined);
        }
        let join = || self.graph.push(Rule::Both, term, None, &[self.lanes[term][0], refined]);
        Some(*self.refinements.of_copies.entry((term, refined)).or_insert_with(join))
    }

    fn under_dominating_conditions(&mut self, subject: Term, point: Point) -> Node {
        let mut outer = self.lanes[subject][0];
        let mut fresh: SmallVec<[&Condition; 4]> = SmallVec::new();
        for condition in self.cx.conditions().about(self.cx, subject, point) {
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
                Facts::any_of(cases.iter().map(|case| Some(Facts::constant(case.clone()))))
            }
            Claim::NoneOf(_, cases) => {
                let before = if tested == subject { outer } else { self.defined(tested)[0] };
                return self.graph.push(Rule::NoneOf(cases, source), tested, None, &[before]);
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
            return self.graph.push(Rule::Both, self.graph.nodes[subject].term, None, &[subject, stated]);
        }
        (1..).zip(path).fold(stated, |result, (count, &(user, index))| {
            let mut operands: SmallVec<[Node; 4]> = smallvec![result];
            operands.extend(self.operands_as_read(user));
            let own = &mut operands[usize::from(index) + 1];
            if count == path.len() {
                *own = subject;
            }
            let term = self.graph.nodes[*own].term;
            self.graph.push(Rule::Implied { user, index }, term, None, &operands)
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
