//! The few ways in which `ValueTracking` sees that an instruction's operands are related.

use irlens_ir::{Flags, Int, IntPredicate};

use super::Addition;
use super::conditions::MOST_CONDITIONS;
use super::transfer::{leading, signed};
use crate::domain::transfer::{Idiom, backward, forward};
use crate::domain::{Bounds, Facts, KnownBits, Order};
use crate::known_bits::derivation::Node;
use crate::known_bits::llvm::Walk;
use crate::known_bits::llvm::query::Answer;
use crate::known_bits::llvm::rule::Demand;
use crate::meaning::{BinaryOp, Claim, Op, Term};

impl Walk<'_> {
    pub(super) fn pattern(&mut self, answer: Node, demand: &Demand) -> Option<(Addition, KnownBits)> {
        use BinaryOp::*;
        let (cx, Answer { term, depth, .. }) = (self.program.cx, &self.answers[answer]);
        let (term, below, data) = (*term, *depth + 1, &cx.meaning()[*term]);
        let (&Op::Binary(op), &[left, right]) = (&data.op, &data.args[..]) else { return None };
        let (what, function, bits) = match op {
            And | Or | Xor => {
                let sides = [(left, right), (right, left)];
                let bits = sides
                    .into_iter()
                    .find_map(|(number, other)| self.with_neighbour(op, number, other, below, demand))?;
                ("one operand is a neighbour of the other", "getKnownBitsFromAndXorOr", bits)
            }
            Mul if left == right => {
                ("it is a square", "computeKnownBitsMul", self.square(term, below, demand)?)
            }
            Sub if data.flags.contains(Flags::NSW) && self.is_known_to_be_at_least(left, right) => (
                "the branch into this block orders its operands",
                "computeKnownBitsAddSub",
                signed(data.width(), false),
            ),
            Shl | LShr | AShr => {
                let amount = self.known(right, below, demand);
                let is_in_range =
                    amount.ones.is_zero() && amount.greatest().at_most(data.width()) < data.width();
                let amounts = (is_in_range && self.is_non_zero(right, below))
                    .then(|| amount.members_below(data.width()).skip(1))?;
                (
                    "its amount is not zero",
                    "isKnownNonZero",
                    self.known(left, below, demand).shift(op, data.flags, amounts)?,
                )
            }
            SMin | SMax => {
                let facts =
                    Facts::unknown(data.width()).within(Order::Signed, &self.clamp(term)?).tightened()?;
                ("it is clamped between two constants", "unionWithMinMaxIntrinsicClamp", facts.bits)
            }
            _ => return None,
        };
        Some((Addition::Pattern(what, function), bits))
    }

    /// Two uses of an undefined value need not agree.
    fn with_neighbour(
        &mut self,
        op: BinaryOp,
        number: Term,
        other: Term,
        depth: u32,
        demand: &Demand,
    ) -> Option<KnownBits> {
        use BinaryOp::*;
        let meaning = self.program.cx.meaning();
        let (&Op::Binary(step @ (Add | Sub)), &[left, right]) =
            (&meaning[other].op, &meaning[other].args[..])
        else {
            return None;
        };
        let offset = [(left, right), (right, left)].into_iter().find(|&(one, _)| one == number)?.1;
        if self.program.cx.definedness().may_be_undefined(number) {
            return None;
        }
        let known = self.known(number, depth, demand);
        let is = |test: fn(&Int) -> bool| meaning.constant(offset).is_some_and(test) && !known.ones.is_zero();
        let idiom = match (op, step) {
            (And, Sub) if right == number && is(Int::is_zero) => Idiom::LowestOne,
            (Xor, Add) if is(Int::is_all_ones) => Idiom::UpToLowestOne,
            _ if self.known(offset, depth, demand).ones.bit(0) => Idiom::OddlyApart { is_and: op == And },
            _ => return None,
        };
        Some(idiom.forward(&Facts::from_bits(known)).bits)
    }

    /// The commonest cases of `isKnownNonZero`: a condition rules zero out, perhaps before an extension or a sum that cannot wrap.
    fn is_non_zero(&mut self, term: Term, depth: u32) -> bool {
        let (cx, meaning, data) =
            (self.program.cx, self.program.cx.meaning(), &self.program.cx.meaning()[term]);
        let Some(point) = self.context.filter(|_| !self.is_too_deep(term, depth) && !data.shape.is_vector())
        else {
            return false;
        };
        let keeps_ones = matches!(data.op, Op::ZeroExtend | Op::SignExtend | Op::Binary(BinaryOp::Or))
            || data.op == Op::Binary(BinaryOp::Add) && data.flags.contains(Flags::NUW);
        let fails_for_zero = |claim: &Claim| {
            meaning
                .value_if(claim.term(), term, &Int::zero(data.width()))
                .is_some_and(|it| !claim.holds_of(&it))
        };
        !self.known(term, depth, &self.whole(term)).ones.is_zero()
            || cx
                .conditions_about(term, point)
                .take(MOST_CONDITIONS)
                .any(|condition| fails_for_zero(&condition.claim))
            || keeps_ones && data.args.iter().any(|&arg| self.is_non_zero(arg, depth + 1))
    }

    fn square(&mut self, product: Term, depth: u32, demand: &Demand) -> Option<KnownBits> {
        let data = &self.program.cx.meaning()[product];
        let (factor, width) = (data.args[0], data.width());
        if self.program.cx.definedness().may_be_undefined(factor) {
            return None;
        }
        let zeros = self.known(factor, depth, demand).trailing_zeros();
        let needed = 2 * (width + 1 - self.unheard(|walk| walk.count_signs(factor, depth, demand)));
        let high_zeros =
            if needed < width { width + 1 - needed } else { data.flags.contains(Flags::NSW).into() };
        // An odd square leaves 1 when divided by 8.
        let is_lowest_known = zeros < width && self.known(factor, depth, demand).ones.bit(zeros);
        let middle = Int::low_bits(width, 1 + u32::from(is_lowest_known)).shl(2 * zeros + 1);
        Some(leading(width, high_zeros, false).filled_from(&KnownBits::with_zeros(middle)))
    }

    /// Whether the branch of the context's only predecessor implies `left >=s right`.
    fn is_known_to_be_at_least(&self, left: Term, right: Term) -> bool {
        use IntPredicate::*;
        let (cx, meaning) = (self.program.cx, self.program.cx.meaning());
        let Some(block) = self.context.map(|point| point.block) else { return false };
        let &[only] = cx.cfg().predecessors(block) else { return false };
        cx.conditions().on_edge(only, block).iter().any(|condition| {
            let Claim::Is(tested, holds) = condition.claim else { return false };
            let (&Op::Compare(predicate), args) = (&meaning[tested].op, &meaning[tested].args[..]) else {
                return false;
            };
            let holding = if holds { predicate } else { predicate.inverse() };
            let has_same_sign = meaning[tested].flags.contains(Flags::SAMESIGN);
            let is_ordered = |predicate| {
                matches!(predicate, Eq | Sgt | Sge) || has_same_sign && matches!(predicate, Ugt | Uge)
            };
            let facts_of = |term: Term| {
                meaning.constant(term).cloned().map_or(Facts::unknown(meaning[term].width()), Facts::constant)
            };
            let bounded = |term: Term| match args[0] == term && meaning.constant(args[1]).is_some() {
                true => backward(
                    &Op::Compare(holding),
                    meaning[tested].flags,
                    &Facts::constant(Int::from_bool(true)),
                    &[&facts_of(term), &facts_of(args[1])],
                    0,
                ),
                false => Some(facts_of(term)),
            };
            let by_bounds = || {
                let outcome =
                    forward(&Op::Compare(Sge), Flags::empty(), 1, &[&bounded(left)?, &bounded(right)?])?;
                outcome.bits.bit(0)
            };
            args == [left, right] && is_ordered(holding)
                || args == [right, left] && is_ordered(holding.swapped())
                || by_bounds() == Some(true)
        })
    }

    /// The bounds of `smax(smin(x, high), low)`, in either order.
    pub(super) fn clamp(&self, outer: Term) -> Option<Bounds> {
        let meaning = self.program.cx.meaning();
        let limit = |term: Term, op: BinaryOp| {
            (meaning[term].op == Op::Binary(op)).then(|| self.constant(meaning[term].args[1]))?
        };
        let inner = meaning[outer].args[0];
        let (low, high) = [(outer, inner), (inner, outer)]
            .into_iter()
            .find_map(|(max, min)| limit(max, BinaryOp::SMax).zip(limit(min, BinaryOp::SMin)))?;
        low.cmp_signed(high).is_le().then(|| Bounds { low: low.clone(), high: high.clone() })
    }
}
