//! What is known of values when a loop is entered: their ranges, and their order.
//!
//! It comes from how an expression is built, from the ranges of outer loops' counters, and from the
//! guards: the branch conditions and assumes that hold on the way in.

use dashu_int::IBig;
use derive_more::{Deref, DerefMut};
use irlens_ir::{Int, IntPredicate};
use rustc_hash::FxHashMap;

use super::algebra::{Expr, ExprKind};
use super::recurrence::Phi;
use super::values::Expressions;
use crate::domain::{Interval, whole};
use crate::flow::{Loop, Point};
use crate::meaning::{BinaryOp, Claim, Condition, Op, Promise, Term};

/// Only the nearest guards are read, so that a long row of loops stays linear.
const MOST_GUARDS: usize = 24;
/// A range looks through this many PHIs in a row, if each has at most `MOST_MERGED` inputs.
const DEEPEST_MERGE: u32 = 2;
const MOST_MERGED: usize = 4;

#[derive(Default)]
pub struct Guards<'a> {
    /// The loop that they are the guards of.
    pub of: Option<Loop>,
    /// For expressions without a constant summand.
    ranges: FxHashMap<Expr, (Interval, Vec<&'a Condition>)>,
    /// Each says that its left side is below its right, or at most that.
    orders: Vec<(IntPredicate, Expr, Expr, &'a Condition)>,
    /// Those that an answer has drawn on.
    pub used: Vec<&'a Condition>,
}

impl<'a> Guards<'a> {
    fn note(used: &mut Vec<&'a Condition>, guard: &'a Condition) {
        if !used.iter().any(|&known| std::ptr::eq(known, guard)) {
            used.push(guard);
        }
    }
}

/// The same compare, with its lesser side on the left.
fn ascending(predicate: IntPredicate, left: Expr, right: Expr) -> (IntPredicate, Expr, Expr) {
    use IntPredicate::*;
    if matches!(predicate, Ugt | Uge | Sgt | Sge) {
        (predicate.swapped(), right, left)
    } else {
        (predicate, left, right)
    }
}

pub fn is_strict(predicate: IntPredicate) -> bool {
    !Int::zero(1).compare(predicate, &Int::zero(1))
}

/// Answers questions of range and order about [`Expressions`].
#[derive(Deref, DerefMut)]
pub struct Prover<'a> {
    #[deref]
    #[deref_mut]
    pub expressions: Expressions<'a>,
    pub phis: FxHashMap<Term, Phi>,
    /// Those of the loop that is being counted, once they are needed.
    pub guards: Guards<'a>,
}

impl<'a> Prover<'a> {
    pub fn read_guards(&mut self, this: Loop) {
        if self.guards.of.replace(this) == Some(this) {
            return;
        }
        for (holds, guard) in self.entry_conditions(this) {
            self.learn(holds, guard);
        }
        self.guards.used.clear();
    }

    /// One-bit expressions that are 1 whenever a loop is entered, each with the guard that says so.
    pub fn entry_conditions(&mut self, this: Loop) -> Vec<(Expr, &'a Condition)> {
        let (cx, data) = (self.cx, &self.cx.loops()[this]);
        let nearest: Vec<_> =
            cx.conditions().at(cx, Point::start_of(data.header)).take(MOST_GUARDS).collect();
        let mut conditions = Vec::new();
        for guard in nearest.into_iter().rev() {
            let tested = self.expr(guard.claim.term());
            let holding = match &guard.claim {
                Claim::Is(_, true) => vec![tested],
                Claim::Is(_, false) => vec![self.algebra.not(tested)],
                Claim::OneOf(_, cases) if cases.len() > 1 => Vec::new(),
                Claim::OneOf(_, cases) => self.compares_with(IntPredicate::Eq, tested, cases),
                Claim::NoneOf(_, cases) => {
                    self.compares_with(IntPredicate::Ne, tested, &cases[..cases.len().min(4)])
                }
            };
            for holds in holding {
                conditions
                    .extend(self.algebra.flatten(BinaryOp::And, holds).into_iter().map(|part| (part, guard)));
            }
        }
        conditions
    }

    pub fn compares_with(&mut self, predicate: IntPredicate, tested: Expr, cases: &[Int]) -> Vec<Expr> {
        let compare = |case: &Int| {
            let case = self.algebra.constant(case.clone());
            self.algebra.compare(predicate, tested, case)
        };
        cases.iter().map(compare).collect()
    }

    fn learn(&mut self, holds: Expr, guard: &'a Condition) {
        let ExprKind::Compare(predicate, left, right) = self.algebra[holds].kind else {
            return self.confine(holds, Some(Interval::new(1, 1)), guard);
        };
        let (predicate, left, right) = self.unextended(ascending(predicate, left, right));
        let width = self.algebra[left].width;
        let (left_range, right_range) = (self.range(left), self.range(right));
        self.confine(left, Interval::satisfying(predicate, &right_range, width), guard);
        self.confine(right, Interval::satisfying(predicate.swapped(), &left_range, width), guard);
        if left_range.is_single() || right_range.is_single() {
            return;
        }
        let gap = if predicate.is_equality() {
            Interval::satisfying(predicate, &Interval::new(0, 0), width)
        } else {
            self.guards.orders.push((predicate, left, right, guard));
            let signed = predicate.is_signed();
            let widest = right_range.read(width, signed).high - left_range.read(width, signed).low;
            Interval::new(u8::from(is_strict(predicate)), widest).nonempty()
        };
        let (forwards, backwards) = (self.algebra.sub(right, left), self.algebra.sub(left, right));
        self.confine(backwards, gap.as_ref().map(Interval::negated), guard);
        self.confine(forwards, gap, guard);
    }

    fn confine(&mut self, expr: Expr, allowed: Option<Interval>, guard: &'a Condition) {
        let width = self.algebra[expr].width;
        let Some(allowed) = allowed.filter(|allowed| !allowed.is_full(width)) else { return };
        let (base, offset) = self.algebra.split_offset(expr);
        let allowed = allowed.shifted(&-whole(&offset, true));
        match self.algebra[base].kind {
            ExprKind::Constant(_) => {}
            ExprKind::Extend { signed, narrow } => {
                let image = Interval::full(self.algebra[narrow].width, signed);
                self.confine(narrow, allowed.restricted_to(&image, width), guard);
            }
            _ => {
                let (known, guards) =
                    self.guards.ranges.entry(base).or_insert_with(|| (allowed.clone(), Vec::new()));
                *known = known.meet(&allowed, width);
                guards.push(guard);
            }
        }
    }

    /// A compare of two extensions of one kind, as a compare of what they extend.
    fn unextended(&self, compare: (IntPredicate, Expr, Expr)) -> (IntPredicate, Expr, Expr) {
        let (predicate, left, right) = compare;
        match (&self.algebra[left].kind, &self.algebra[right].kind) {
            (
                &ExprKind::Extend { signed, narrow: left },
                &ExprKind::Extend { signed: other, narrow: right },
            ) if signed == other && self.algebra[left].width == self.algebra[right].width => {
                (if signed { predicate } else { unsigned(predicate) }, left, right)
            }
            _ => compare,
        }
    }

    pub fn range(&mut self, expr: Expr) -> Interval {
        self.range_through(expr, DEEPEST_MERGE)
    }

    /// The least and the greatest value, as signed or unsigned numbers.
    pub fn bounds(&mut self, expr: Expr, signed: bool) -> Interval {
        self.range(expr).read(self.algebra[expr].width, signed)
    }

    fn range_through(&mut self, expr: Expr, merges: u32) -> Interval {
        let width = self.algebra[expr].width;
        let built = self.built_range(expr, merges).filter(|range| !range.is_full(width));
        let built = built.unwrap_or_else(|| Interval::full(width, false));
        if self.guards.ranges.is_empty() || built.is_single() {
            return built;
        }
        let (base, offset) = self.algebra.split_offset(expr);
        let Some((guarded, guards)) = self.guards.ranges.get(&base) else { return built };
        guards.iter().for_each(|guard| Guards::note(&mut self.guards.used, guard));
        built.meet(&guarded.shifted(&whole(&offset, true)), width)
    }

    fn built_range(&mut self, expr: Expr, merges: u32) -> Option<Interval> {
        let width = self.algebra[expr].width;
        Some(match self.algebra[expr].kind.clone() {
            ExprKind::Constant(int) => Interval::only(&int),
            ExprKind::Atom(term) => return self.atom_range(term, merges),
            ExprKind::Sum(_, parts)
                if let Some(range) =
                    parts.iter().find_map(|&(part, _)| self.saturated_range(expr, part, merges)) =>
            {
                range
            }
            ExprKind::Sum(offset, parts) => {
                parts.iter().fold(Interval::only(&offset), |sum, (part, factor)| {
                    sum.plus(&self.range_through(*part, merges).scaled(&whole(factor, true)))
                })
            }
            ExprKind::Binary(op, left, right) => {
                let [left, right] = [left, right].map(|operand| self.range_through(operand, merges));
                return left.apply(op, &right, width);
            }
            ExprKind::Compare(..) => return None,
            ExprKind::Select(_, then, otherwise) => {
                self.range_through(then, merges).join(&self.range_through(otherwise, merges), width)
            }
            ExprKind::Extend { signed, narrow } => {
                self.range_through(narrow, merges).read(self.algebra[narrow].width, signed)
            }
            ExprKind::Truncate(wide) => self.range_through(wide, merges),
        })
    }

    /// `umax(a, b) - b` is what is left of `a` after taking `b` away, so it is at most `a`.
    fn saturated_range(&mut self, sum: Expr, maximum: Expr, merges: u32) -> Option<Interval> {
        let ExprKind::Binary(BinaryOp::UMax, one, other) = self.algebra[maximum].kind else { return None };
        let (width, rest) = (self.algebra[sum].width, self.algebra.sub(sum, maximum));
        [(one, other), (other, one)].into_iter().find_map(|(kept, taken)| {
            let offset = self.algebra.add(rest, taken);
            let offset = Interval::only(self.algebra.as_constant(offset)?);
            let [kept, taken] = [kept, taken].map(|side| self.range_through(side, merges).read(width, false));
            Some(
                Interval::new(
                    (kept.low - taken.high).max(IBig::ZERO),
                    (kept.high - taken.low).max(IBig::ZERO),
                )
                .plus(&offset),
            )
        })
    }

    fn atom_range(&mut self, term: Term, merges: u32) -> Option<Interval> {
        let meaning = self.cx.meaning();
        let width = meaning[term].width();
        if let Some(phi) = self.phis.get(&term) {
            return phi.range.clone();
        }
        if let Op::Phi(_) = meaning[term].op {
            let merges = merges.checked_sub(1).filter(|_| meaning[term].args.len() <= MOST_MERGED)?;
            let inputs = self.inputs(term);
            let range_of = |input| {
                let input = self.expr(input);
                self.range_through(input, merges)
            };
            return inputs.into_iter().map(range_of).reduce(|all, next| all.join(&next, width));
        }
        let arc = |(first, end): &(Int, Int)| {
            Interval::new(0, whole(&end.sub(first), false) - 1).shifted(&whole(first, false))
        };
        meaning.promises(term).iter().find_map(|promise| match promise {
            Promise::Within(ranges) => ranges.iter().map(arc).reduce(|all, next| all.join(&next, width)),
            _ => None,
        })
    }

    pub fn proves(&mut self, predicate: IntPredicate, left: Expr, right: Expr) -> bool {
        let (predicate, left, right) = self.unextended(ascending(predicate, left, right));
        let signed = predicate.is_signed();
        if predicate.is_equality() {
            let difference = self.algebra.sub(left, right);
            let bounds = self.bounds(difference, false);
            return if predicate == IntPredicate::Eq {
                bounds.high == IBig::ZERO
            } else {
                bounds.low > IBig::ZERO
            };
        }
        let needed = IBig::from(is_strict(predicate));
        if self.bounds(right, signed).low - self.bounds(left, signed).high >= needed
            || self.excess(right, left, signed).is_some_and(|excess| excess >= needed)
            || self.excess(left, right, signed).is_some_and(|excess| -excess >= needed)
        {
            return true;
        }
        (0..self.guards.orders.len()).any(|index| {
            let (known, lesser, greater, guard) = self.guards.orders[index];
            let Some(raised) = self.excess(left, lesser, signed) else { return false };
            let Some(allowed) = self.excess(right, greater, signed) else { return false };
            let mut is_plain = |side| self.bounds(side, true).low >= IBig::ZERO;
            let applies = known.is_signed() == signed || is_plain(lesser) && is_plain(greater);
            let follows = applies && allowed - raised + u8::from(is_strict(known)) >= needed;
            if follows {
                Guards::note(&mut self.guards.used, guard);
            }
            follows
        })
    }

    /// The number that `expr` exceeds `base` by, if they differ by a number and adding it cannot wrap.
    pub fn excess(&mut self, expr: Expr, base: Expr, signed: bool) -> Option<IBig> {
        let width = self.algebra[expr].width;
        let ((offset, parts), (base_offset, base_parts)) =
            (self.algebra.summands(expr), self.algebra.summands(base));
        let excess = (parts == base_parts && width == self.algebra[base].width)
            .then(|| whole(&offset.sub(&base_offset), true))?;
        self.bounds(base, signed).shifted(&excess).fits(width, signed).then_some(excess)
    }
}

pub fn unsigned(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    match predicate {
        Slt => Ult,
        Sle => Ule,
        Sgt => Ugt,
        Sge => Uge,
        other => other,
    }
}
