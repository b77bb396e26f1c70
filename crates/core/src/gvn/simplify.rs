//! Canonical order, constant folding and identities.
//!
//! No rule looks at flags. Each result is the expression's value wherever that is not poison.

use irlens_ir::{Flags, Int, IntPredicate, Type};
use smallvec::SmallVec;

use super::table::{Expression, Number, Operator, Table};
use crate::domain::transfer::{forward, is_computed};
use crate::domain::{Facts, KnownBits, Lattice};
use crate::meaning::{BinaryOp, Op, Uninterpreted};
use crate::operation::{Evaluated, Identity, evaluate, identity};

/// How many `insertvalue`s an `extractvalue` looks through.
const LONGEST_CHAIN: usize = 32;

/// How many operations deep an operand's bits and bounds are worked out.
const FACTS_DEPTH: u32 = 3;

/// An identity, as a clause.
pub(super) type Clause = &'static str;

const FOLDED: Clause = "its operands are constants";

type Simpler = Option<(Number, Clause)>;

/// The intrinsics, beyond the generic operations, whose first two arguments may be exchanged.
const COMMUTATIVE: &[&str] = &[
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
    "fma.",
    "fmuladd",
    "smul.",
    "umul.",
    "sadd.with",
    "uadd.with",
];

impl Table<'_> {
    /// Sorts commutative operands, constants last, and turns a compare to match.
    pub fn put_in_order(&self, expression: &mut Expression) {
        let first = usize::from(matches!(expression.operator, Operator::Call(_)));
        let key = |number: Number| (self.int(number).is_some(), self[number].expression.is_literal(), number);
        let Some(&[left, right]) = expression.operands.get(first..first + 2) else { return };
        if key(left) <= key(right) {
            return;
        }
        match &mut expression.operator {
            Operator::Generic(Op::Binary(op) | Op::Overflows { op, .. }) if op.is_commutative() => {}
            Operator::Generic(Op::Compare(predicate)) => *predicate = predicate.swapped(),
            Operator::Generic(Op::Opaque(Uninterpreted::FloatCompare(predicate))) => {
                *predicate = predicate.swapped()
            }
            Operator::Generic(op) if matches!(op.opaque_name(), Some("fadd" | "fmul")) => {}
            Operator::Call(_) if self.is_commutative_intrinsic(expression.operands[0]) => {}
            _ => return,
        }
        expression.operands.swap(first, first + 1);
    }

    fn is_commutative_intrinsic(&self, callee: Number) -> bool {
        let Some(Op::Global(name)) = self[callee].expression.op() else { return false };
        name.strip_prefix("llvm.")
            .is_some_and(|name| COMMUTATIVE.iter().any(|family| name.starts_with(family)))
    }

    /// The number of an expression, after whatever identity applies.
    pub fn simplified(&mut self, mut expression: Expression) -> Number {
        self.put_in_order(&mut expression);
        self.simplify(&expression).map_or_else(|| self.number(expression), |(number, _)| number)
    }

    /// A constant or an earlier number that an expression in canonical order is equal to.
    pub fn simplify(&mut self, expression: &Expression) -> Simpler {
        let (op, ty) = (expression.op()?, &expression.ty);
        match expression.opaque() {
            Some(Uninterpreted::ExtractMember(wanted)) => {
                return self.simplify_extraction(expression, wanted);
            }
            Some(Uninterpreted::InsertMember(written)) => {
                return self.simplify_insertion(expression, written);
            }
            Some(_) => return self.fold_float(expression).map(|bits| (self.constant(bits, ty), FOLDED)),
            None => {}
        }
        if let (Op::Copy, &[source]) = (op, &expression.operands[..]) {
            return Some((source, "it is a copy"));
        }
        if let Some(folded) = self.fold(op, expression) {
            return Some((self.constant(folded, ty), FOLDED));
        }
        let found = match (op, &expression.operands[..]) {
            (&Op::Binary(op), &[left, right]) => self.simplify_binary(op, left, right, ty),
            (Op::PointerAdd, &[base, step]) => {
                self.int(step)?.is_zero().then_some((base, "it adds nothing to the pointer"))
            }
            (&Op::Compare(predicate), &[left, right]) => self.simplify_compare(predicate, left, right, ty),
            (Op::Select, &[condition, then, otherwise]) => self.simplify_select(condition, then, otherwise),
            (Op::Truncate, &[wide]) => match self.operation(wide)? {
                (Op::ZeroExtend | Op::SignExtend | Op::AnyExtend, &[narrow]) => {
                    Some((narrow, "it undoes an extension"))
                }
                _ => None,
            },
            // A pointer that has been an integer may point into another object.
            (Op::Reinterpret, &[cast]) if !ty.scalar().is_pointer() => match self.operation(cast)? {
                (Op::Reinterpret, &[original]) => Some((original, "it undoes a cast")),
                _ => None,
            },
            (Op::Freeze, &[frozen]) => matches!(self.operation(frozen)?, (Op::Freeze, _))
                .then_some((frozen, "its operand is already frozen")),
            _ => None,
        };
        // A part of an address is typed as plain bits, but its base as a pointer.
        found.filter(|&(number, _)| *op == Op::PointerAdd || self[number].expression.ty == *ty)
    }

    fn operation(&self, number: Number) -> Option<(&Op, &[Number])> {
        let expression = &self[number].expression;
        Some((expression.op()?, &expression.operands))
    }

    fn fold(&self, op: &Op, expression: &Expression) -> Option<Int> {
        let operands: SmallVec<[&Int; 3]> =
            expression.operands.iter().map(|&it| self.int(it)).collect::<Option<_>>()?;
        let width = match expression.ty.scalar() {
            Type::Int(width) => *width,
            Type::Float(kind) => kind.bits(),
            _ => return None,
        };
        match evaluate(op, Flags::empty(), width, &operands).filter(|_| !operands.is_empty())? {
            Evaluated::Value(value) => Some(value),
            Evaluated::Poison | Evaluated::Trap => None,
        }
    }

    fn simplify_binary(&mut self, op: BinaryOp, left: Number, right: Number, ty: &Type) -> Simpler {
        match identity(op, self.int(left), self.int(right), left == right) {
            Some((Identity::Left, clause)) => Some((left, clause)),
            Some((Identity::Right, clause)) => Some((right, clause)),
            Some((Identity::Zero, clause)) => Some((self.constant(Int::zero(self.width(left)?), ty), clause)),
            None => {
                let undone = self
                    .undo(op, left, right)
                    .or_else(|| self.undo(op, right, left).filter(|_| op.is_commutative()));
                undone.or_else(|| self.simplify_mask(op, left, right, ty))
            }
        }
    }

    /// What a few of the operations behind a number show of its bits and bounds; None if it is no operation.
    fn facts(&self, number: Number, depth: u32) -> Option<Facts> {
        let (op, operands) = self.operation(number)?;
        let of = |&operand: &Number| {
            self.facts(operand, depth.checked_sub(1)?).or_else(|| Some(Facts::unknown(self.width(operand)?)))
        };
        match op {
            Op::Constant(int) => Some(Facts::constant(int.clone())),
            Op::Select => Some(of(&operands[1])?.join(&of(&operands[2])?)),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Compare(_) | Op::PointerAdd => None,
            _ if is_computed(op) => {
                let operands: SmallVec<[Facts; 2]> = operands.iter().map(of).collect::<Option<_>>()?;
                forward(
                    op,
                    Flags::empty(),
                    self.width(number)?,
                    &operands.iter().collect::<SmallVec<[_; 2]>>(),
                )
            }
            _ => None,
        }
    }

    fn simplify_mask(&mut self, op: BinaryOp, left: Number, right: Number, ty: &Type) -> Simpler {
        let mask = self.int(right).filter(|_| matches!(op, BinaryOp::And | BinaryOp::Or))?.clone();
        let bits = self.facts(left, FACTS_DEPTH)?.bits;
        let mask = KnownBits::constant(mask);
        let (result, idle) = if op == BinaryOp::And {
            (bits.and(&mask), bits.zeros.or(&mask.ones))
        } else {
            (bits.or(&mask), bits.ones.or(&mask.zeros))
        };
        match result.as_constant() {
            Some(constant) => {
                Some((self.constant(constant.clone(), ty), "its operand's known bits decide it"))
            }
            None => {
                idle.is_all_ones().then_some((left, "by its operand's known bits, the mask changes nothing"))
            }
        }
    }

    /// The identities in which the left operand is itself an operation.
    fn undo(&self, op: BinaryOp, left: Number, right: Number) -> Simpler {
        use BinaryOp::*;
        const UNDOES: Clause = "it undoes the operation before it";
        const IDLE: Clause = "the operation before it has already done as much";
        let (&Op::Binary(inner), &[first, second]) = self.operation(left)? else { return None };
        let other = if second == right {
            Some(first)
        } else {
            (first == right && inner.is_commutative()).then_some(second)
        };
        match (op, inner) {
            (Sub, Add) | (Add, Sub) | (Xor, Xor) if other.is_some() => other.map(|other| (other, UNDOES)),
            (And, And) | (Or, Or) if other.is_some() => Some((left, IDLE)),
            (And, Or) | (Or, And) if other.is_some() => Some((right, "one operand absorbs the other")),
            (Add, Add) => self.int(second)?.add(self.int(right)?).is_zero().then_some((first, UNDOES)),
            _ => None,
        }
    }

    fn width(&self, number: Number) -> Option<u32> {
        if let Type::Int(width) = self[number].expression.ty.scalar() { Some(*width) } else { None }
    }

    fn simplify_compare(
        &mut self,
        predicate: IntPredicate,
        left: Number,
        right: Number,
        ty: &Type,
    ) -> Simpler {
        let (holds, clause) = if left == right {
            (Int::zero(1).compare(predicate, &Int::zero(1)), "its operands are equal")
        } else {
            let bound = self.int(right)?;
            // A bit that was widened, or that chooses between two constants, and what it gives if clear and if set.
            let choice = match self.operation(left) {
                Some((Op::ZeroExtend, &[bit])) if self.width(bit) == Some(1) => {
                    Some((bit, [Int::zero(bound.width()), Int::one(bound.width())]))
                }
                Some((Op::Select, &[bit, then, otherwise])) => {
                    self.int(otherwise).zip(self.int(then)).map(|(no, yes)| (bit, [no.clone(), yes.clone()]))
                }
                _ => (bound.width() == 1).then(|| (left, [false, true].map(Int::from_bool))),
            };
            if let Some((bit, values)) = choice
                && values.map(|value| value.compare(predicate, bound)) == [false, true]
            {
                return Some((bit, "it tests a bit for being set"));
            }
            let outcome = match self.facts(left, FACTS_DEPTH) {
                Some(facts) => {
                    let operands = [&facts, &Facts::constant(bound.clone())];
                    forward(&Op::Compare(predicate), Flags::empty(), 1, &operands)?.bits.bit(0)?
                }
                None if predicate.is_equality() => return None,
                // An order's answer is the same for all values if it is the same at the ends of the type.
                None => {
                    let (zero, least) = (Int::zero(bound.width()), Int::signed_min(bound.width()));
                    let [first, others @ ..] =
                        [zero.not(), least.not(), zero, least].map(|end| end.compare(predicate, bound));
                    (others == [first; 3]).then_some(first)?
                }
            };
            (outcome, "the result is the same for all that the operand can be")
        };
        Some((self.constant(Int::from_bool(holds), ty), clause))
    }

    fn simplify_select(&self, condition: Number, then: Number, otherwise: Number) -> Simpler {
        if let Some(chosen) = self.int(condition) {
            return Some((if chosen.is_zero() { otherwise } else { then }, "its condition is a constant"));
        }
        if then == otherwise {
            return Some((then, "both of its choices are equal"));
        }
        let is_condition = self.int(then)?.is_one() && self.int(otherwise)?.is_zero();
        is_condition.then_some((condition, "it is its own condition"))
    }

    fn simplify_insertion(&self, expression: &Expression, written: &[u32]) -> Simpler {
        let &[whole, member] = &expression.operands[..] else { return None };
        let extraction = &self[member].expression;
        extraction
            .opaque()
            .filter(|it| matches!(it, Uninterpreted::ExtractMember(taken) if **taken == *written))?;
        let source = extraction.operands[0];
        let fills_poison =
            self[whole].expression.op() == Some(&Op::Poison) && self[source].expression.ty == expression.ty;
        (source == whole || fills_poison).then_some((source, "it puts back what was taken out"))
    }

    fn simplify_extraction(&self, expression: &Expression, wanted: &[u32]) -> Simpler {
        let mut whole = expression.operands[0];
        for _ in 0..LONGEST_CHAIN {
            let insertion = &self[whole].expression;
            let Uninterpreted::InsertMember(written) = insertion.opaque()? else { return None };
            if **written == *wanted {
                return Some((insertion.operands[1], "it takes out what was put in"));
            }
            if written.starts_with(wanted) || wanted.starts_with(written) {
                return None;
            }
            whole = insertion.operands[0];
        }
        None
    }
}
