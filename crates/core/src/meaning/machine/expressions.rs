//! Evaluates the expressions of a row. Whatever depends only on immediates is worked out at once, so
//! only the rest becomes terms. None means that kinds or widths do not fit.

use std::rc::Rc;

use irlens_ir::{Int, IntPredicate};
use smallvec::SmallVec;

use super::flags::Flags;
use super::lowering::Lowering;
use super::operands::Datum;
use crate::meaning::{BinaryOp, Op, Shape, Term};
use crate::target::table::Expression;

/// What the names of a row stand for.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub slots: &'s [Datum],
    pub registers: &'s [Datum],
    /// The shape of whatever has none of its own.
    pub shape: Shape,
}

impl Lowering<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, scope: Scope) -> Option<Datum> {
        Some(match expression {
            Expression::Number(number) => Datum::Number(*number),
            Expression::RegisterWidth => {
                Datum::Number(Some(self.target.register_width()).filter(|&width| width > 0)?.into())
            }
            Expression::Unknown => Datum::Unknown,
            Expression::Slot(slot) => scope.slots.get(*slot)?.clone(),
            Expression::Register(register) => scope.registers[*register].clone(),
            Expression::Binary(op, sides) => {
                let (left, right) = (self.evaluate(&sides[0], scope)?, self.evaluate(&sides[1], scope)?);
                self.binary(*op, left, right)?
            }
            Expression::Compare(predicate, sides) => {
                let (left, right) = (self.evaluate(&sides[0], scope)?, self.evaluate(&sides[1], scope)?);
                self.compare(*predicate, left, right)?
            }
            Expression::Choice(parts) => match self.evaluate(&parts[0], scope)? {
                Datum::Bits(condition) if self.builder.literal(condition).is_none() => {
                    let (then, otherwise) =
                        (self.evaluate(&parts[1], scope)?, self.evaluate(&parts[2], scope)?);
                    self.choose(condition, then, otherwise, scope.shape)?
                }
                known => {
                    let is_zero = self.number(&known)? == 0;
                    self.evaluate(&parts[if is_zero { 2 } else { 1 }], scope)?
                }
            },
            Expression::Builtin(builtin, arguments) => {
                let arguments = self.evaluate_all(arguments, scope)?;
                self.call(*builtin, &arguments, scope.shape)?
            }
            Expression::Defined(body, arguments) => {
                let slots = self.evaluate_all(arguments, scope)?;
                self.evaluate(body, Scope { slots: &slots, ..scope })?
            }
        })
    }

    fn evaluate_all(&mut self, expressions: &[Expression], scope: Scope) -> Option<SmallVec<[Datum; 4]>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    pub(super) fn term(&mut self, expression: &Expression, scope: Scope) -> Option<Term> {
        let datum = self.evaluate(expression, scope)?;
        self.any_bits(&datum, scope.shape)
    }

    fn binary(&mut self, op: BinaryOp, left: Datum, right: Datum) -> Option<Datum> {
        if let Some(entry) = self.relocated_entry(&left, &right).filter(|_| op == BinaryOp::Add) {
            return Some(entry);
        }
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
        let (left, right) = match (left, right) {
            (Datum::Number(left), Datum::Number(right)) => {
                return on_numbers(op, left, right).map(Datum::Number);
            }
            (Datum::Bits(left), Datum::Number(amount)) if is_shift => {
                let shape = self.builder.shape(left);
                (left, self.builder.number(shape, u32::try_from(amount).ok()?.min(shape.width).into()))
            }
            (Datum::Bits(left), Datum::Bits(amount)) if is_shift => {
                let shape = self.builder.shape(left);
                let amount = self.builder.simple_resize(amount, shape.width, Op::ZeroExtend);
                (left, self.bits(Datum::Bits(amount), shape)?)
            }
            (left, right) => self.pair(&left, &right, Shape::NONE)?,
        };
        Some(Datum::Bits(self.builder.simple_binary(op, left, right)))
    }

    fn compare(&mut self, predicate: IntPredicate, left: Datum, right: Datum) -> Option<Datum> {
        if let (&Datum::Number(left), &Datum::Number(right)) = (&left, &right) {
            let holds =
                Int::from_u128(128, left as u128).compare(predicate, &Int::from_u128(128, right as u128));
            return Some(Datum::Number(holds.into()));
        }
        let (left, right) = self.pair(&left, &right, Shape::NONE)?;
        Some(Datum::Bits(self.builder.simple_compare(predicate, left, right)))
    }

    pub(super) fn choose(
        &mut self,
        condition: Term,
        then: Datum,
        otherwise: Datum,
        shape: Shape,
    ) -> Option<Datum> {
        if self.builder.shape(condition).width != 1 {
            return None;
        }
        Some(match (then, otherwise) {
            (Datum::Flags(then), Datum::Flags(otherwise)) if then.is_shallow() && otherwise.is_shallow() => {
                Datum::Flags(Rc::new(Flags::Either { condition, then, otherwise }))
            }
            (Datum::Flags(_), _) => Datum::Unknown,
            (then, otherwise) => {
                let (then, otherwise) = self.pair(&then, &otherwise, shape)?;
                Datum::Bits(self.builder.simple_select(condition, then, otherwise))
            }
        })
    }

    /// Two terms of one shape. A plain number takes the other's shape, and two of them `shape`.
    pub(super) fn pair(&mut self, left: &Datum, right: &Datum, shape: Shape) -> Option<(Term, Term)> {
        let shape = match (left, right) {
            (&Datum::Bits(term), _) | (_, &Datum::Bits(term)) => self.builder.shape(term),
            _ => shape,
        };
        Some((self.bits(left.clone(), shape)?, self.bits(right.clone(), shape)?))
    }

    /// A term of just this shape.
    pub(super) fn bits(&mut self, datum: Datum, shape: Shape) -> Option<Term> {
        match datum {
            _ if shape.width == 0 => None,
            Datum::Number(number) => Some(match i64::try_from(number) {
                Ok(small) => self.builder.number(shape, small),
                Err(_) => self
                    .builder
                    .splat(Int::from_u128(128, number as u128).resize_signed(shape.width), shape.lanes),
            }),
            Datum::Bits(term) => (self.builder.shape(term) == shape).then_some(term),
            _ => None,
        }
    }

    /// A term of its own shape, or of this one if it has none.
    pub(super) fn any_bits(&mut self, datum: &Datum, shape: Shape) -> Option<Term> {
        self.pair(datum, datum, shape).map(|(term, _)| term)
    }

    pub(super) fn sized(&mut self, datum: Datum, shape: Shape) -> Option<Datum> {
        if matches!(datum, Datum::Number(_) | Datum::Bits(_)) {
            self.bits(datum, shape).map(Datum::Bits)
        } else {
            Some(datum)
        }
    }

    /// A plain number, or a literal as an unsigned one.
    pub(super) fn number(&self, datum: &Datum) -> Option<i128> {
        match *datum {
            Datum::Number(number) => Some(number),
            Datum::Bits(term) => self.builder.literal(term)?.to_u64().map(i128::from),
            _ => None,
        }
    }
}

fn on_numbers(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let amount = || u32::try_from(right).ok();
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::Shl => left.checked_mul(2i128.checked_pow(amount()?)?),
        BinaryOp::LShr | BinaryOp::AShr => left.checked_shr(amount()?),
        BinaryOp::UMin | BinaryOp::SMin => Some(left.min(right)),
        BinaryOp::UMax | BinaryOp::SMax => Some(left.max(right)),
        _ => None,
    }
}
