//! What branches, assumes and a select's own condition say of a value. Only a few fixed shapes are read.

use irlens_ir::{Block, Flags, Int, IntPredicate};
use smallvec::SmallVec;

use super::Addition;
use super::transfer::leading;
use crate::domain::{Bounds, KnownBits, Lattice};
use crate::flow::Point;
use crate::known_bits::derivation::Node;
use crate::known_bits::llvm::Walk;
use crate::known_bits::llvm::query::{Answer, How};
use crate::known_bits::llvm::steps::Event;
use crate::meaning::{BinaryOp, Exit, Meaning, Op, Origin, Term};

/// LLVM reads all the conditions on a value, which takes quadratic time. We read so many of the nearest.
pub(super) const MOST_CONDITIONS: usize = 64;
/// How many levels of `and`, `or` and `not` are taken apart at most.
const DEEPEST_CONDITION: u32 = 6;

impl Walk<'_> {
    /// Runs queries in the context of a block's terminator.
    pub(in crate::known_bits::llvm) fn at_end_of<T>(
        &mut self,
        block: Block,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let last = self.program.cx.function().last_inst(block);
        let there =
            last.and_then(|last| self.program.context_at(Point::before(self.program.cx.function(), last)));
        let here = std::mem::replace(&mut self.context, there);
        let result = work(self);
        self.context = here;
        result
    }

    pub(super) fn in_context(&mut self, mut answer: Node) -> Node {
        let (cx, Answer { term, depth, .. }) = (self.program.cx, &self.answers[answer]);
        let (term, depth, meaning) = (*term, *depth, cx.meaning());
        let (Some(point), Some(assumes)) = (self.context, &self.program.assumes) else { return answer };
        let near = cx.conditions_about(term, assumes.sure_to_follow(cx, point)).take(MOST_CONDITIONS);
        let mut origins: SmallVec<[Origin; 4]> = near.map(|condition| condition.origin).collect();
        origins.dedup();
        let subject = Subject { meaning, term };
        for origin in origins {
            let bits = match origin {
                Origin::Edge { .. } if !self.reads_branches => continue,
                Origin::Edge { from, to } => match *meaning.exit(from) {
                    Exit::Branch { condition, then, .. } => {
                        subject.given(condition, then == to, self.levels_below(depth))
                    }
                    _ => continue,
                },
                Origin::Assume(assume) if assumes.serves_only(cx, point, assume) => continue,
                Origin::Assume(assume) => Some(subject.assumed(meaning.terms_of(assume))),
            };
            if bits.as_ref().is_none_or(|bits| bits.meet(self.bits(answer)).is_none()) {
                return self.contradicted(answer);
            }
            answer = self.add(answer, Addition::Condition(origin), bits);
        }
        match assumes.aligning(cx, term, point) {
            Some((assume, align)) => {
                let bits = KnownBits::aligned(meaning[term].width(), align);
                self.add(answer, Addition::Condition(Origin::Assume(assume)), Some(bits))
            }
            None => answer,
        }
    }

    fn contradicted(&mut self, answer: Node) -> Node {
        let Answer { term, depth, .. } = self.answers[answer];
        let nothing = self.nothing(term, depth, How::Added(Addition::Contradiction));
        self.answers[nothing].inputs.push(answer);
        nothing
    }

    fn levels_below(&self, depth: u32) -> u32 {
        self.program.limits.depth.saturating_sub(depth).min(DEEPEST_CONDITION)
    }

    /// An undefined value may pass the test as one number and be selected as another.
    pub(super) fn as_arm(&mut self, select: Term, is_taken: bool, arm: Node) -> Node {
        let (cx, Answer { term, depth, .. }) = (self.program.cx, &self.answers[arm]);
        let subject = Subject { meaning: cx.meaning(), term: *term };
        let bits = subject.given(cx.meaning()[select].args[0], is_taken, self.levels_below(*depth));
        let bits = bits.filter(|bits| !bits.is_unknown() && bits.meet(self.bits(arm)).is_some());
        self.narrow(
            arm,
            Addition::Arm(select),
            bits.filter(|_| !cx.definedness().may_be_undefined(subject.term)),
        )
    }

    /// As [`add`](Walk::add), for an input whose own query has been answered.
    pub(super) fn narrow(&mut self, input: Node, addition: Addition, bits: Option<KnownBits>) -> Node {
        let narrowed = self.add(input, addition, bits);
        if narrowed != input {
            self.sink.emit(|| Event::Narrowed(narrowed));
        }
        narrowed
    }
}

/// The leading bits that all numbers share which, with `offset` added, stand in a relation to `number`.
pub(super) fn region(predicate: IntPredicate, number: &Int, offset: &Int) -> KnownBits {
    use IntPredicate::*;
    let (width, one) = (number.width(), Int::one(number.width()));
    let first = if predicate.is_signed() { Int::signed_min(width) } else { Int::zero(width) };
    let (low, high) = match predicate {
        Eq => (number.clone(), number.clone()),
        Ne => (number.add(&one), number.sub(&one)),
        Ult | Slt => (first, number.sub(&one)),
        Ule | Sle => (first, number.clone()),
        Ugt | Sgt => (number.add(&one), first.not()),
        Uge | Sge => (number.clone(), first.not()),
    };
    let bounds = Bounds { low: low.sub(offset), high: high.sub(offset) };
    if bounds.low.cmp_unsigned(&bounds.high).is_le() {
        KnownBits::shared_by(&bounds)
    } else {
        KnownBits::unknown(width)
    }
}

/// The value of which conditions may tell something.
#[derive(Clone, Copy)]
struct Subject<'m> {
    meaning: &'m Meaning,
    term: Term,
}

impl Subject<'_> {
    fn unknown(self) -> KnownBits {
        KnownBits::unknown(self.meaning[self.term].width())
    }

    /// An assume is not taken apart, but may be of the value itself.
    fn assumed(self, terms: &[Term]) -> KnownBits {
        let Some(&condition) = terms.last().and_then(|&assume| self.meaning[assume].args.first()) else {
            return self.unknown();
        };
        match self.negated(condition) {
            _ if condition == self.term => KnownBits::constant(Int::from_bool(true)),
            Some(operand) if operand == self.term => KnownBits::constant(Int::from_bool(false)),
            _ => self.given(condition, true, 0).unwrap_or_else(|| self.unknown()),
        }
    }

    fn negated(self, condition: Term) -> Option<Term> {
        let data = &self.meaning[condition];
        let is_not = data.op == Op::Binary(BinaryOp::Xor)
            && self.meaning.constant(data.args[1]).is_some_and(Int::is_all_ones);
        is_not.then(|| data.args[0])
    }

    /// None if the condition cannot be so.
    fn given(self, condition: Term, holds: bool, levels: u32) -> Option<KnownBits> {
        let data = &self.meaning[condition];
        let is = |term: Term, truth: bool| {
            self.meaning.constant(term).is_some_and(|number| number.is_zero() != truth)
        };
        let (is_and, parts) = match (&data.op, &data.args[..]) {
            (&Op::Compare(predicate), &[left, right]) => {
                return Some(self.compared(if holds { predicate } else { predicate.inverse() }, left, right));
            }
            (Op::Truncate, &[wide]) if wide == self.term => {
                return Some(self.before_truncation(condition, &KnownBits::constant(Int::from_bool(holds))));
            }
            _ if levels == 0 => return Some(self.unknown()),
            (&Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[left, right]) => {
                (op == BinaryOp::And, [left, right])
            }
            (Op::Select, &[left, right, rest]) if is(rest, false) => (true, [left, right]),
            (Op::Select, &[left, rest, right]) if is(rest, true) => (false, [left, right]),
            _ => {
                return self
                    .negated(condition)
                    .map_or(Some(self.unknown()), |operand| self.given(operand, !holds, levels - 1));
            }
        };
        let [left, right] = parts.map(|part| self.given(part, holds, levels - 1));
        if is_and == holds { left?.meet(&right?) } else { <KnownBits as Lattice>::join_all([left, right]) }
    }

    fn before_truncation(self, narrow: Term, bits: &KnownBits) -> KnownBits {
        let width = self.meaning[self.term].width();
        if self.meaning[narrow].flags.contains(Flags::NUW) {
            bits.zero_extend(width)
        } else {
            bits.resize(width)
        }
    }

    fn compared(self, predicate: IntPredicate, left: Term, right: Term) -> KnownBits {
        let Some(number) = self.meaning.constant(right) else { return self.unknown() };
        if self.meaning[left].op == Op::Truncate && self.meaning[left].args[0] == self.term {
            return self
                .before_truncation(left, &Subject { term: left, ..self }.compared(predicate, left, right));
        }
        self.compared_with(predicate, left, number).unwrap_or_else(|| self.unknown())
    }

    fn compared_with(self, predicate: IntPredicate, left: Term, number: &Int) -> Option<KnownBits> {
        use BinaryOp::*;
        use IntPredicate::*;
        let (meaning, width) = (self.meaning, number.width());
        let is_subject = |term: Term| {
            term == self.term || meaning[term].op == Op::Reinterpret && meaning[term].args[0] == self.term
        };
        if is_subject(left) {
            return (predicate != Ne).then(|| region(predicate, number, &Int::zero(width)));
        }
        let (&Op::Binary(op), &[first, second]) = (&meaning[left].op, &meaning[left].args[..]) else {
            return None;
        };
        let is_first = is_subject(first);
        let other = (is_first || is_subject(second) && op.is_commutative()).then_some(if is_first {
            second
        } else {
            first
        })?;
        let (other, flags, exact) =
            (meaning.constant(other), meaning[left].flags, KnownBits::constant(number.clone()));
        let amount = || Some(other?.at_most(width)).filter(|&amount| amount < width);
        let is_sum = is_first && (op == Add || op == Or && flags.contains(Flags::DISJOINT));
        let of_sum = other
            .filter(|_| is_sum && !predicate.is_equality())
            .map(|offset| region(predicate, number, offset));
        let bound = || region(predicate, number, &Int::zero(width));
        let of_operation = match (predicate, op) {
            (Eq, And) => Some(exact.only(&other.map_or_else(|| number.clone(), |mask| mask.or(number)))),
            (Eq, Or) => Some(exact.only(&other.map_or_else(|| number.not(), |mask| mask.and(number).not()))),
            (Eq, Shl) => amount().map(|amount| exact.moved(|bits| bits.lshr(amount))),
            (Eq, LShr | AShr) => amount().map(|amount| exact.moved(|bits| bits.shl(amount))),
            (Ne, And) if number.is_zero() => other
                .filter(|mask| mask.is_power_of_two())
                .map(|mask| KnownBits::with_zeros(mask.clone()).not()),
            (Ugt | Uge, And | Sub) if op == And || flags.contains(Flags::NUW) => {
                Some(leading(width, bound().ones.leading_ones(), true))
            }
            (Ult | Ule, Or | Add) if op == Or || flags.contains(Flags::NUW) => {
                Some(leading(width, bound().zeros.leading_ones(), false))
            }
            _ => None,
        };
        [of_sum, of_operation].into_iter().flatten().reduce(|all, more| all.filled_from(&more))
    }
}
