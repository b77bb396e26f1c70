//! Which branch conditions and assumes hold at a point.
//!
//! A condition holds on its edge. If that edge is the only way into its target, it also holds
//! wherever the target dominates: the values that it tests are defined before the edge, and cannot
//! be defined anew without the edge being taken again. An assume holds wherever it dominates.
//! Branching on poison is undefined, so a tested value is never poison where its condition holds.

use std::cell::OnceCell;
use std::ops::Range;

use irlens_ir::{Block, Function, Inst, Int};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::scopes::Scopes;
use super::{BinaryOp, Exit, Meaning, Op, Shape, Term};
use crate::flow::{Cfg, ControlFlow, Dominators, Point};
use crate::operation::{Evaluated, evaluate};

/// A condition is taken apart into at most this many claims.
const MOST_PARTS: usize = 24;
/// LLVM's own limit.
const MOST_LITERAL_PARTS: usize = 8;
/// A claim is about the terms within this many operations of it.
const SUBJECT_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub claim: Claim,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    /// This one-bit term is true, or false. It is not a copy, unless it was read literally.
    Is(Term, bool),
    /// A switch took one of these cases.
    OneOf(Term, Vec<Int>),
    /// A switch took its default, so none of these cases.
    NoneOf(Term, Vec<Int>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Edge { from: Block, to: Block },
    Assume(Inst),
}

pub(crate) struct Conditions {
    all: Vec<Condition>,
    by_origin: FxHashMap<Origin, Range<usize>>,
    /// Where each condition holds, if anywhere beyond its edge, in positions along the dominator tree.
    scopes: Vec<(Range<u64>, u32)>,
    everything: OnceCell<Scopes>,
    by_subject: OnceCell<FxHashMap<Term, Scopes>>,
}

impl Claim {
    pub fn term(&self) -> Term {
        let (Claim::Is(term, _) | Claim::OneOf(term, _) | Claim::NoneOf(term, _)) = self;
        *term
    }

    /// Whether it is true if its term is this number.
    pub fn holds_of(&self, number: &Int) -> bool {
        match self {
            Claim::Is(_, holds) => number.is_zero() != *holds,
            Claim::OneOf(_, cases) => cases.contains(number),
            Claim::NoneOf(_, cases) => !cases.contains(number),
        }
    }
}

impl Meaning {
    /// The number that a scalar is if `subject` is `number`, where a few operations on constants lead from one to the other.
    pub fn value_if(&self, term: Term, subject: Term, number: &Int) -> Option<Int> {
        self.value_within(term, subject, number, SUBJECT_DEPTH)
    }

    fn value_within(&self, term: Term, subject: Term, number: &Int, depth: u32) -> Option<Int> {
        let data = &self[self.source(term)];
        if self.source(term) == subject || matches!(data.op, Op::Constant(_)) {
            return Some(self.constant(term).unwrap_or(number).clone());
        }
        let below = depth.checked_sub(1).filter(|_| data.args.len() <= 3 && !data.shape.is_vector())?;
        let args: SmallVec<[Int; 3]> = data
            .args
            .iter()
            .map(|&arg| self.value_within(arg, subject, number, below))
            .collect::<Option<_>>()?;
        match evaluate(&data.op, data.flags, data.width(), &args.iter().collect::<SmallVec<[_; 3]>>())? {
            Evaluated::Value(value) => Some(value),
            _ => None,
        }
    }
}

impl Conditions {
    pub fn of(flow: &ControlFlow, meaning: &Meaning) -> Conditions {
        let function = flow.function();
        let mut conditions = Conditions {
            all: Vec::new(),
            by_origin: FxHashMap::default(),
            scopes: Vec::new(),
            everything: OnceCell::new(),
            by_subject: OnceCell::new(),
        };
        for &block in flow.dominators().pre_order() {
            for term in meaning.terms_in(function, block) {
                if let (Op::Assume, Some(inst)) = (&meaning[term].op, meaning[term].inst) {
                    let after = Point { block, index: inst.as_u32() + 1 };
                    let claims = take_apart(meaning, meaning[term].args[0], true, Reading::Thorough);
                    conditions.add(claims, Origin::Assume(inst), scope_from(flow.dominators(), after));
                }
            }
            conditions.add_edges(meaning, flow.cfg(), flow.dominators(), block);
        }
        conditions
    }

    fn add_edges(&mut self, meaning: &Meaning, cfg: &Cfg, dominators: &Dominators, from: Block) {
        let mut add = |to: Block, claims: SmallVec<[Claim; 2]>| {
            let scope =
                dominators.is_only_way_in(cfg, from, to).then(|| scope_from(dominators, Point::start_of(to)));
            self.add(claims, Origin::Edge { from, to }, scope.flatten());
        };
        match meaning.exit(from) {
            Exit::Branch { condition, then, otherwise } if then != otherwise => {
                add(*then, take_apart(meaning, *condition, true, Reading::Thorough));
                add(*otherwise, take_apart(meaning, *condition, false, Reading::Thorough));
            }
            Exit::Switch { value, cases, default } => {
                let value = meaning.source(*value);
                let mut others: Vec<_> = cases.iter().filter(|(_, to)| to != default).collect();
                add(
                    *default,
                    smallvec![Claim::NoneOf(value, others.iter().map(|(case, _)| case.clone()).collect())],
                );
                others.sort_by_key(|(_, to)| *to);
                for group in others.chunk_by(|left, right| left.1 == right.1) {
                    add(
                        group[0].1,
                        smallvec![Claim::OneOf(value, group.iter().map(|(case, _)| case.clone()).collect())],
                    );
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, claims: SmallVec<[Claim; 2]>, origin: Origin, scope: Option<Range<u64>>) {
        let first = self.all.len();
        for claim in claims {
            self.scopes.extend(scope.clone().map(|scope| (scope, self.all.len() as u32)));
            self.all.push(Condition { claim, origin });
        }
        self.by_origin.insert(origin, first..self.all.len());
    }

    /// What taking this edge adds to what holds at the end of `from`.
    pub fn on_edge(&self, from: Block, to: Block) -> &[Condition] {
        self.given_by(Origin::Edge { from, to })
    }

    pub fn given_by(&self, origin: Origin) -> &[Condition] {
        self.by_origin.get(&origin).map_or(&[], |range| &self.all[range.clone()])
    }

    /// Every condition that holds at a point, nearest first. There may be as many as the function
    /// has blocks, so a caller that asks at each instruction takes only the first few.
    pub fn at<'a>(
        &'a self,
        flow: &ControlFlow,
        point: Point,
    ) -> impl Iterator<Item = &'a Condition> + use<'a> {
        self.around(Some(self.everything.get_or_init(|| Scopes::new(self.scopes.clone()))), flow, point)
    }

    /// As [`at`](Conditions::at), but only the conditions that test `subject` or something made
    /// from it in a few operations: `(%x & 3) == 0` is about `%x`. Copies are seen through.
    pub fn about<'a>(
        &'a self,
        flow: &ControlFlow,
        meaning: &Meaning,
        subject: Term,
        point: Point,
    ) -> impl Iterator<Item = &'a Condition> + use<'a> {
        let by_subject = self.by_subject.get_or_init(|| self.index_by_subject(meaning));
        self.around(by_subject.get(&meaning.source(subject)), flow, point)
    }

    fn around<'a>(
        &'a self,
        scopes: Option<&'a Scopes>,
        flow: &ControlFlow,
        point: Point,
    ) -> impl Iterator<Item = &'a Condition> + use<'a> {
        let found =
            scopes.zip(scope_from(flow.dominators(), point)).map(|(scopes, here)| scopes.around(here.start));
        found.into_iter().flatten().map(|index| &self.all[index as usize])
    }

    fn index_by_subject(&self, meaning: &Meaning) -> FxHashMap<Term, Scopes> {
        let mut ranges: FxHashMap<Term, Vec<_>> = FxHashMap::default();
        for scope in &self.scopes {
            for subject in subjects(meaning, self.all[scope.1 as usize].claim.term()) {
                ranges.entry(subject).or_default().push(scope.clone());
            }
        }
        ranges.into_iter().map(|(subject, ranges)| (subject, Scopes::new(ranges))).collect()
    }
}

/// The positions that a point dominates, starting with its own.
fn scope_from(dominators: &Dominators, point: Point) -> Option<Range<u64>> {
    let (enter, leave) = dominators.dfs_numbers(point.block)?;
    Some(u64::from(enter) << 32 | u64::from(point.index)..u64::from(leave) << 32)
}

/// How far a condition is taken apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Thorough,
    /// As LLVM does: through `and` and `or` alone, with copies and constants as parts like any other.
    Literal,
}

/// The whole condition, and then what it implies of its parts, each before its own parts.
pub(crate) fn take_apart(
    meaning: &Meaning,
    condition: Term,
    holds: bool,
    reading: Reading,
) -> SmallVec<[Claim; 2]> {
    let is_literal = reading == Reading::Literal;
    let most = if is_literal { MOST_LITERAL_PARTS } else { MOST_PARTS };
    let mut claims = SmallVec::new();
    let mut waiting: SmallVec<[_; 4]> = smallvec![(condition, holds)];
    while let Some((part, holds)) = waiting.pop().filter(|_| claims.len() < most) {
        let part = if is_literal { part } else { meaning.source(part) };
        let claim = Claim::Is(part, holds);
        if claims.contains(&claim) || !is_literal && meaning.constant(part).is_some() {
            continue;
        }
        claims.push(claim);
        if !is_literal || matches!(meaning[part].op, Op::Binary(BinaryOp::And | BinaryOp::Or) | Op::Select) {
            waiting.extend(implied_parts(meaning, part, holds).into_iter().rev());
        }
    }
    claims
}

/// Both sides of a true `and` or a false `or`, the operand of a `not`, and the bit that a machine
/// branch tests after widening it.
fn implied_parts(meaning: &Meaning, term: Term, holds: bool) -> SmallVec<[(Term, bool); 2]> {
    let is = |term: Term, truth: bool| meaning.constant(term).is_some_and(|int| int.is_zero() != truth);
    match (&meaning[term].op, &meaning[term].args[..]) {
        (Op::Binary(BinaryOp::And), &[left, right]) if holds => smallvec![(left, true), (right, true)],
        (Op::Binary(BinaryOp::Or), &[left, right]) if !holds => smallvec![(left, false), (right, false)],
        (Op::Select, &[left, right, rest]) if holds && is(rest, false) => {
            smallvec![(left, true), (right, true)]
        }
        (Op::Select, &[left, rest, right]) if !holds && is(rest, true) => {
            smallvec![(left, false), (right, false)]
        }
        (Op::Binary(BinaryOp::Xor), &[operand, one]) if is(one, true) => smallvec![(operand, !holds)],
        (Op::Truncate, &[wide]) => {
            low_bit(meaning, wide, false).map(|bit| (bit, holds)).into_iter().collect()
        }
        (&Op::Compare(predicate), &[wide, zero]) if predicate.is_equality() && is(zero, false) => {
            let is_set = holds == (predicate == irlens_ir::IntPredicate::Ne);
            low_bit(meaning, wide, true).map(|bit| (bit, is_set)).into_iter().collect()
        }
        _ => SmallVec::new(),
    }
}

/// The one-bit term that is `wide`'s lowest bit. If `alone`, `wide` must be zero whenever that bit is.
fn low_bit(meaning: &Meaning, mut wide: Term, mut alone: bool) -> Option<Term> {
    for _ in 0..SUBJECT_DEPTH {
        let data = &meaning[meaning.source(wide)];
        match (&data.op, &data.args[..]) {
            (Op::ZeroExtend | Op::SignExtend | Op::Truncate, &[narrow]) => wide = narrow,
            (Op::AnyExtend, &[narrow]) if !alone => wide = narrow,
            (Op::Binary(BinaryOp::And), &[masked, one]) if meaning.constant(one).is_some_and(Int::is_one) => {
                (wide, alone) = (masked, false);
            }
            _ => return None,
        }
        if meaning[wide].shape == Shape::BIT && (!alone || data.op != Op::Truncate) {
            return Some(wide);
        }
    }
    None
}

fn subjects(meaning: &Meaning, tested: Term) -> SmallVec<[Term; 8]> {
    let mut found: SmallVec<[(Term, u32); 8]> = smallvec![(tested, 0)];
    let mut next = 0;
    while let Some(&(term, depth)) = found.get(next) {
        next += 1;
        let is_transparent =
            !matches!(meaning[term].op, Op::Phi(_) | Op::Load | Op::Call(_) | Op::Opaque(_) | Op::Unknown(_));
        if depth < SUBJECT_DEPTH && is_transparent && !meaning[term].shape.is_vector() {
            for arg in meaning[term].args.iter().map(|&arg| meaning.source(arg)) {
                if meaning.constant(arg).is_none() && found.iter().all(|&(known, _)| known != arg) {
                    found.push((arg, depth + 1));
                }
            }
        }
    }
    found.into_iter().map(|(term, _)| term).collect()
}

impl Condition {
    /// The fact in plain form, such as `%x <u 16`.
    pub fn fact(&self, function: &Function, meaning: &Meaning) -> String {
        // Machine code keeps numbers in registers, whose names say nothing.
        let name = |term| match meaning.constant(term) {
            Some(_) => meaning.expression(function, meaning.source(term)),
            None => meaning.name(function, term),
        };
        let list = |cases: &[Int]| {
            let shown: Vec<String> = cases.iter().take(8).map(Int::to_signed_string).collect();
            shown.join(", ") + if cases.len() > 8 { ", …" } else { "" }
        };
        match &self.claim {
            &Claim::Is(term, holds) => match (&meaning[term].op, &meaning[term].args[..]) {
                (Op::Compare(predicate), &[left, right]) => {
                    let predicate = if holds { *predicate } else { predicate.inverse() };
                    let (left, predicate, right) = match meaning.constant(left) {
                        Some(_) => (right, predicate.swapped(), left),
                        None => (left, predicate, right),
                    };
                    format!("{} {} {}", name(left), predicate.symbol(), name(right))
                }
                _ => format!("{} is {holds}", name(term)),
            },
            Claim::OneOf(term, cases) if cases.len() == 1 => format!("{} == {}", name(*term), list(cases)),
            Claim::OneOf(term, cases) => format!("{} is one of {}", name(*term), list(cases)),
            Claim::NoneOf(term, cases) => format!("{} is none of {{{}}}", name(*term), list(cases)),
        }
    }
}
