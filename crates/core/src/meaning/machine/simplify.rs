//! Terms in their simplest form, so that `ORRWrs $wzr, %0, 0` is `%0` and not `0 | %0 << 0`.
//!
//! Only terms that have no name are looked into. A virtual register stays an operand even where it
//! is a constant, since what follows from that is for an analysis to find and to explain.

use irlens_ir::{Flags, Int, IntPredicate};

use crate::meaning::{BinaryOp, Builder, Op, Shape, Term};
use crate::operation::{Evaluated, Identity, evaluate, identity};

impl Builder<'_> {
    /// The operation and the operands of a term that has no name.
    pub(super) fn unnamed(&self, term: Term) -> Option<(&Op, &[Term])> {
        let meaning = self.meaning();
        (!self.is_named(term)).then(|| (&meaning[term].op, &meaning[term].args[..]))
    }

    pub(super) fn literal(&self, term: Term) -> Option<&Int> {
        match self.unnamed(term)? {
            (Op::Constant(int), _) => Some(int),
            _ => None,
        }
    }

    /// A term, or its value if its operands are literals.
    pub(super) fn folded(&mut self, op: Op, shape: Shape, args: &[Term]) -> Term {
        let literals: Option<smallvec::SmallVec<[&Int; 3]>> =
            args.iter().map(|&arg| self.literal(arg)).collect();
        match literals.and_then(|literals| evaluate(&op, Flags::empty(), shape.width, &literals)) {
            Some(Evaluated::Value(int)) => self.splat(int, shape.lanes),
            _ => self.term(op, shape, args),
        }
    }

    /// The operands must have one shape. A shift by a literal gives no poison, however far it goes.
    pub(super) fn simple_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        use BinaryOp::*;
        let shape = self.shape(left);
        let swaps = op.is_commutative() && self.literal(left).is_some();
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        if let Some((same, _)) = identity(op, self.literal(left), self.literal(right), left == right) {
            return match same {
                Identity::Left => left,
                Identity::Right => right,
                Identity::Zero => self.number(shape, 0),
            };
        }
        match (op, self.literal(right)) {
            (Xor, Some(_)) if shape == Shape::BIT => self.negated(left),
            (Shl | LShr, Some(int)) if int.at_most(shape.width) == shape.width => self.number(shape, 0),
            (AShr, Some(int)) if int.at_most(shape.width) == shape.width => {
                let farthest = self.number(shape, i64::from(shape.width) - 1);
                self.simple_binary(AShr, left, farthest)
            }
            _ => self.folded(Op::Binary(op), shape, &[left, right]),
        }
    }

    /// The operands must have one shape.
    pub(super) fn simple_compare(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Term {
        let shape = self.shape(left);
        if self.literal(left).is_some() && self.literal(right).is_none() {
            return self.simple_compare(predicate.swapped(), right, left);
        }
        let predicate = match (predicate, self.literal(right)) {
            (IntPredicate::Ugt, Some(int)) if int.is_zero() => IntPredicate::Ne,
            _ => predicate,
        };
        self.folded(Op::Compare(predicate), shape.with_width(1), &[left, right])
    }

    /// The opposite of a one-bit term.
    pub(super) fn negated(&mut self, bit: Term) -> Term {
        match self.unnamed(bit) {
            Some((&Op::Compare(predicate), &[left, right])) => self.compare(predicate.inverse(), left, right),
            Some((Op::Binary(BinaryOp::Xor), &[operand, one]))
                if self.literal(one).is_some_and(Int::is_one) =>
            {
                operand
            }
            _ => {
                let one = self.number(self.shape(bit), 1);
                self.folded(Op::Binary(BinaryOp::Xor), self.shape(bit), &[bit, one])
            }
        }
    }

    /// The two choices must have one shape.
    pub(super) fn simple_select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if let Some(int) = self.literal(condition) {
            return if int.is_zero() { otherwise } else { then };
        }
        let shape = self.shape(then);
        let extension = |set: Term, clear: Term| match (self.literal(set)?, self.literal(clear)?) {
            (_, clear) if !clear.is_zero() || shape.is_vector() => None,
            (set, _) if set.is_one() => Some(Op::ZeroExtend),
            (set, _) => set.is_all_ones().then_some(Op::SignExtend),
        };
        match (extension(then, otherwise), extension(otherwise, then)) {
            (Some(extension), _) => self.resize(condition, shape.width, extension),
            (_, Some(extension)) => {
                let opposite = self.negated(condition);
                self.resize(opposite, shape.width, extension)
            }
            _ => self.select(condition, then, otherwise),
        }
    }

    /// Truncates, or widens with `extension`.
    pub(super) fn simple_resize(&mut self, term: Term, width: u32, extension: Op) -> Term {
        let shape = self.shape(term);
        match self.unnamed(term) {
            _ if shape.width == width => term,
            Some((Op::Constant(int), _)) => {
                let resized =
                    if extension == Op::SignExtend { int.resize_signed(width) } else { int.resize(width) };
                self.splat(resized, shape.lanes)
            }
            Some((inner @ (Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::Truncate), &[source]))
                if width < shape.width || *inner == extension || *inner == Op::ZeroExtend =>
            {
                self.resize(source, width, inner.clone())
            }
            _ => self.resize(term, width, extension),
        }
    }

    /// `width` bits of a scalar, from `offset` up.
    pub(super) fn extract(&mut self, term: Term, offset: u32, width: u32) -> Term {
        let amount = self.number(self.shape(term), offset.into());
        let shifted = self.simple_binary(BinaryOp::LShr, term, amount);
        self.simple_resize(shifted, width, Op::ZeroExtend)
    }

    /// A scalar at `offset` among zeros.
    pub(super) fn placed(&mut self, part: Term, offset: u32, width: u32) -> Term {
        let widened = self.simple_resize(part, width, Op::ZeroExtend);
        let amount = self.number(Shape::scalar(width), offset.into());
        self.simple_binary(BinaryOp::Shl, widened, amount)
    }

    /// A scalar with the bits from `offset` up replaced by `part`.
    pub(super) fn insert(&mut self, whole: Term, part: Term, offset: u32) -> Term {
        let width = self.shape(whole).width;
        let kept = self.constant(Int::low_bits(width, self.shape(part).width).shl(offset).not());
        let rest = self.simple_binary(BinaryOp::And, whole, kept);
        let placed = self.placed(part, offset, width);
        self.simple_binary(BinaryOp::Or, rest, placed)
    }

    /// Scalars at their offsets, with zeros between them.
    pub(super) fn assemble(&mut self, parts: &[(Term, u32)], width: u32) -> Term {
        let zero = self.number(Shape::scalar(width), 0);
        parts.iter().fold(zero, |lower, &(part, offset)| {
            let placed = self.placed(part, offset, width);
            self.simple_binary(BinaryOp::Or, lower, placed)
        })
    }
}
