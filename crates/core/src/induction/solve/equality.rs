//! Tests for equality: `start + step·k = 0`, modulo the width.

use dashu_int::IBig;
use irlens_ir::{Int, IntPredicate};

use super::{Assumption, Method, Outcome, Solver, wrapping};
use crate::induction::algebra::{Expr, ExprKind};
use crate::induction::chains::{Linear, Site};
use crate::induction::strides::Stride;
use crate::meaning::BinaryOp;

impl Solver<'_, '_> {
    pub(super) fn solve_equality(
        &mut self,
        stays: IntPredicate,
        left: Expr,
        right: Expr,
        site: Site,
    ) -> Outcome {
        let difference = self.algebra.sub(left, right);
        let mut unproven = Vec::new();
        let linear = self.linear(difference, site, &mut unproven);
        if let Some((narrow, signed, target)) = self.extension_in(difference, site) {
            let bits = self.algebra[narrow].width;
            let fits = self.survives_truncation(target, bits, signed);
            if self.algebra.is_one(fits) || stays == IntPredicate::Ne && !unproven.is_empty() {
                let target = self.algebra.resize(target, bits, false);
                let outcome = self.solve_equality(stays, narrow, target, site);
                return self.only_if(outcome, fits, site);
            }
        }
        let linear = match linear {
            Ok(linear) => linear,
            Err(obstacle) => return obstacle.into(),
        };
        let zero = self.algebra.number(difference, 0);
        let outcome = self.solve_numbers(stays, linear, zero).unwrap_or_else(|| {
            self.read_guards(site.this);
            if self.algebra.is_zero(linear.step) {
                let leaves = self.algebra.compare(stays.inverse(), linear.start, zero);
                self.solve_invariant(leaves, site)
            } else if stays == IntPredicate::Eq {
                self.leave_zero(linear, site)
            } else {
                self.reach_zero(linear, left, right, site)
            }
        });
        self.assuming(outcome, unproven)
    }

    /// If all that changes in a difference is one extension: what it extends, whether as signed, and
    /// the value of the extension at which the difference is zero.
    fn extension_in(&mut self, difference: Expr, site: Site) -> Option<(Expr, bool, Expr)> {
        let (_, mut parts) = self.algebra.summands(difference);
        parts.retain(|&mut (part, _)| !self.is_invariant(part, site.this));
        let [(extension, factor)] = &parts[..] else { return None };
        let ExprKind::Extend { signed, narrow } = self.algebra[*extension].kind else { return None };
        let oriented = factor.abs().is_one().then(|| self.algebra.scale(difference, factor.clone()))?;
        Some((narrow, signed, self.algebra.sub(*extension, oriented)))
    }

    /// The loop goes on only while the difference is zero, so for one iteration at most.
    fn leave_zero(&mut self, Linear { start, step }: Linear, site: Site) -> Outcome {
        let starts_at_zero = self.algebra.compare_to(IntPredicate::Eq, start, 0);
        let first = self.algebra.resize(starts_at_zero, 8, false);
        let [moves, leaves_at_once] =
            [step, start].map(|part| self.algebra.compare_to(IntPredicate::Ne, part, 0));
        let provided = self.algebra.binary(BinaryOp::Or, moves, leaves_at_once);
        let outcome = Outcome::Solved(self.solution(first, Method::LeavesAtOnce));
        self.only_if(outcome, provided, site)
    }

    fn reach_zero(&mut self, linear: Linear, left: Expr, right: Expr, site: Site) -> Outcome {
        let known_step = self.algebra.as_constant(linear.step).cloned();
        let upwards = Linear { start: self.algebra.negate(linear.start), ..linear };
        let downwards = Linear { step: self.algebra.negate(linear.step), ..linear };
        let forwards = if known_step.as_ref().is_some_and(Int::is_negative) { downwards } else { upwards };
        if let Some(outcome) = known_step.as_ref().and_then(|step| {
            self.counted_from_one_step_back(forwards.start, &step.abs(), [left, right], site)
        }) {
            return outcome;
        }
        let stride = match known_step {
            Some(ref step) if step.abs().is_power_of_two() => None,
            _ => self.stride_of_difference(left, right, site),
        };
        let (first, provided) = match (stride, known_step) {
            (Some((stride, is_negated)), _) => {
                let falls = self.stride_goes(&stride, !is_negated);
                let ([up, up_lands], [down, down_lands]) =
                    (self.whole_steps(upwards), self.whole_steps(downwards));
                (self.algebra.select(falls, down, up), self.algebra.select(falls, down_lands, up_lands))
            }
            (None, Some(step)) => self.steps_with_wrapping(forwards.start, &step.abs()),
            (None, None) => {
                let [first, lands] = self.whole_steps(forwards);
                let (mut solution, lands) = (self.solution(first, Method::Equation), self.simplify(lands));
                solution
                    .assumptions
                    .extend((!self.algebra.is_one(lands)).then_some(Assumption::Lands(lands)));
                return Outcome::Solved(solution);
            }
        };
        let outcome = Outcome::Solved(self.solution(first, Method::Equation));
        self.only_if(outcome, provided, site)
    }

    /// A loop that tests its counter after the bump has `(end - start) / step` trips, unless that distance is
    /// 0 and the counter goes full circle. A guard or a flag may rule that out.
    fn counted_from_one_step_back(
        &mut self,
        distance: Expr,
        step: &Int,
        sides: [Expr; 2],
        site: Site,
    ) -> Option<Outcome> {
        let (width, step) = (step.width(), self.algebra.constant(step.clone()));
        let whole_distance = Some(self.algebra.add(distance, step))
            .filter(|&it| self.algebra[it].size <= self.algebra[distance].size)?;
        let moving = [[0, 1], [1, 0]]
            .into_iter()
            .find(|&[_, fixed]| self.is_invariant(sides[fixed], site.this))
            .map(|[side, _]| sides[side]);
        let is_flagged = moving.is_some_and(|moving| {
            [false, true].into_iter().any(|signed| self.never_wraps_from_start(moving, signed, site))
        });
        // The distance is often a count of elements times the step.
        let one = self.algebra.number(step, 1);
        let unwrapped = self.unwrapped(whole_distance, site);
        let is_scaling = |&(op, _, by): &_| {
            matches!(op, BinaryOp::Shl | BinaryOp::Mul) && self.algebra.binary(op, one, by) == step
        };
        let elements = unwrapped.filter(is_scaling).map(|(_, elements, _)| elements);
        let is_guarded = self.algebra.as_constant(step)?.is_power_of_two()
            && !self.range(elements.unwrap_or(whole_distance)).may_be_zero(width);
        let trips = (is_flagged || is_guarded)
            .then(|| elements.unwrap_or_else(|| self.algebra.binary(BinaryOp::UDiv, whole_distance, step)))?;
        let (trips, rest) = (self.simplify(trips), self.algebra.binary(BinaryOp::URem, whole_distance, step));
        let first = self.algebra.offset(trips, -1);
        let mut solution = self.solution(first, Method::Equation);
        solution.limit.iteration =
            solution.limit.iteration.min(self.bounds(trips, false).high.max(IBig::ONE) - 1);
        let lands = self.algebra.compare_to(IntPredicate::Eq, rest, 0);
        Some(self.only_if(Outcome::Solved(solution), lands, site))
    }

    /// The stride of the only side that changes, and whether that is the right side.
    fn stride_of_difference(&mut self, left: Expr, right: Expr, site: Site) -> Option<(Stride, bool)> {
        let is_right = self.is_invariant(left, site.this);
        let (moving, fixed) = if is_right { (right, left) } else { (left, right) };
        if !self.is_invariant(fixed, site.this) {
            return None;
        }
        let stride = self.stride(moving, false, site).or_else(|| self.stride(moving, true, site))?;
        Some((stride, is_right))
    }

    /// The steps that cover the distance `start` without wrapping, and the condition that some do.
    fn whole_steps(&mut self, Linear { start: distance, step }: Linear) -> [Expr; 2] {
        let one = self.algebra.number(step, 1);
        let divisor = self.algebra.binary(BinaryOp::UMax, step, one);
        let steps = self.algebra.binary(BinaryOp::UDiv, distance, divisor);
        let covered = self.algebra.mul(steps, step);
        [steps, self.algebra.compare(IntPredicate::Eq, covered, distance)]
    }

    /// A step of `odd·2^t` covers a distance only if 2^t divides it. Then the rest is divided by `odd`
    /// on the circle of the remaining bits, where an odd number has an inverse.
    fn steps_with_wrapping(&mut self, distance: Expr, step: &Int) -> (Expr, Expr) {
        let (width, twos) = (step.width(), step.trailing_zeros());
        let rest = self.algebra.binary_by(BinaryOp::And, distance, Int::low_bits(width, twos));
        let scaled = self.algebra.scale(distance, wrapping::inverse(&step.lshr(twos)));
        let steps = self.algebra.binary_by(BinaryOp::LShr, scaled, Int::new(width, twos.into()));
        (steps, self.algebra.compare_to(IntPredicate::Eq, rest, 0))
    }
}
