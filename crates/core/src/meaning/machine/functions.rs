//! The functions that rows can call.

use std::rc::Rc;

use irlens_ir::Int;

use super::flags::{FlagReader, Flags};
use super::lowering::Lowering;
use super::operands::Datum;
use crate::meaning::{Op, Shape, Term, UnaryOp, WIDEST};
use crate::target::table::Builtin;

impl<'a> Lowering<'a> {
    /// `shape` is that of whatever has none of its own.
    pub(super) fn call(&mut self, builtin: Builtin, arguments: &[Datum], shape: Shape) -> Option<Datum> {
        let term = match (builtin, arguments) {
            (Builtin::SignExtend | Builtin::ZeroExtend, [entry @ Datum::Case(..), ..]) => {
                return Some(entry.clone());
            }
            (
                Builtin::ZeroExtend | Builtin::SignExtend | Builtin::AnyExtend | Builtin::Truncate,
                [value, width @ ..],
            ) => {
                let shape = shape.with_width(self.width_argument(width, shape)?);
                let term = self.any_bits(value, shape)?;
                let extension = match builtin {
                    Builtin::SignExtend => Op::SignExtend,
                    Builtin::AnyExtend => Op::AnyExtend,
                    Builtin::Truncate if self.builder.shape(term).width < shape.width => return None,
                    _ => Op::ZeroExtend,
                };
                self.builder.simple_resize(term, shape.width, extension)
            }
            (Builtin::Load, [address, width @ ..]) => {
                let loaded = Shape::scalar(self.width_argument(width, shape)?);
                let address = self.any_bits(address, Shape::scalar(self.target.register_width()))?;
                let load = self.load_from(address, loaded);
                return Some(self.entry_at(address, loaded.width).unwrap_or(Datum::Bits(load)));
            }
            (Builtin::Unary(op), [value]) => {
                let term = self.any_bits(value, shape)?;
                let shape = Some(self.builder.shape(term))
                    .filter(|shape| op != UnaryOp::SwapBytes || shape.width % 8 == 0)?;
                self.builder.folded(Op::Unary(op), shape, &[term])
            }
            (Builtin::Overflows(op, signed), [left, right]) => {
                let (left, right) = self.pair(left, right, shape)?;
                self.builder.folded(
                    Op::Overflows { op, signed },
                    self.builder.shape(left).with_width(1),
                    &[left, right],
                )
            }
            (Builtin::FunnelLeft | Builtin::FunnelRight, [high, low, amount]) => {
                self.funnel(builtin, high, low, amount, shape)?
            }
            (Builtin::Not, &[Datum::Number(number)]) => return Some(Datum::Number((number == 0).into())),
            (Builtin::Not, &[Datum::Bits(bit)]) if self.builder.shape(bit).width == 1 => {
                self.builder.negated(bit)
            }
            (Builtin::IsNumber, [value]) => {
                return Some(Datum::Number(matches!(value, Datum::Number(_)).into()));
            }
            (Builtin::Width, &[Datum::Bits(term)]) => {
                return Some(Datum::Number(self.builder.shape(term).width.into()));
            }
            (Builtin::Boolean, &[Datum::Bits(bit)]) if shape.width > 0 => {
                self.builder.simple_resize(bit, shape.width, self.target.boolean_extension(shape.is_vector()))
            }
            (Builtin::Replicate, &[Datum::Bits(element)]) if shape.width > 0 => {
                let element = self.builder.literal(element)?;
                let places = (0..shape.width).step_by(element.width() as usize);
                let whole = places.fold(Int::zero(shape.width), |whole, place| {
                    whole.or(&element.resize(shape.width).shl(place))
                });
                self.builder.constant(whole)
            }
            (Builtin::Case, &[Datum::Bits(table), Datum::Bits(index)]) => {
                return Some(
                    self.jump_table(table).map_or(Datum::Unknown, |table| Datum::Case(table, index)),
                );
            }
            (Builtin::Holds, [code, Datum::Flags(flags)]) => {
                let code = u8::try_from(self.number(code)?).ok().filter(|&code| code < 18)?;
                self.flag_reader().holds(code, flags)
            }
            (Builtin::Carry, [Datum::Flags(flags)]) => self.flag_reader().carry(flags),
            (
                Builtin::Lane | Builtin::LowestBit | Builtin::Ballot | Builtin::AnyLane | Builtin::FirstLane,
                [value],
            ) => {
                let term =
                    self.any_bits(value, if builtin == Builtin::Ballot { Shape::BIT } else { shape })?;
                self.across_lanes(builtin, term)?
            }
            _ => return self.make_flags(builtin, arguments, shape).map(|flags| Datum::Flags(Rc::new(flags))),
        };
        Some(Datum::Bits(term))
    }

    fn width_argument(&self, width: &[Datum], shape: Shape) -> Option<u32> {
        let width = width.first().map_or(Some(shape.width), |width| u32::try_from(self.number(width)?).ok());
        width.filter(|width| (1..=WIDEST).contains(width))
    }

    fn funnel(
        &mut self,
        builtin: Builtin,
        high: &Datum,
        low: &Datum,
        amount: &Datum,
        shape: Shape,
    ) -> Option<Term> {
        let (high, low) = self.pair(high, low, shape)?;
        let shape = self.builder.shape(high);
        let amount = self.any_bits(amount, shape)?;
        // Cutting the amount keeps its remainder only if the width is a power of two.
        if !(shape.width.is_power_of_two() || self.builder.shape(amount).width <= shape.width) {
            return None;
        }
        let amount = self.builder.simple_resize(amount, shape.width, Op::ZeroExtend);
        let (op, unshifted) =
            if builtin == Builtin::FunnelLeft { (Op::FunnelLeft, high) } else { (Op::FunnelRight, low) };
        let is_zero = self.builder.literal(amount).is_some_and(Int::is_zero);
        Some(if is_zero { unshifted } else { self.builder.folded(op, shape, &[high, low, amount]) })
    }

    fn make_flags(&mut self, builtin: Builtin, arguments: &[Datum], shape: Shape) -> Option<Flags> {
        Some(match (builtin, arguments) {
            (Builtin::Compare | Builtin::Sum, [left, right]) => {
                let (left, right) = self.pair(left, right, shape)?;
                if builtin == Builtin::Sum { Flags::Sum(left, right) } else { Flags::Difference(left, right) }
            }
            (Builtin::Flags, [result, carry, overflow]) => Flags::OfResult {
                result: self.any_bits(result, shape),
                carry: self.bits(carry.clone(), Shape::BIT),
                overflow: self.bits(overflow.clone(), Shape::BIT),
            },
            (Builtin::FixedFlags, [bits]) => Flags::Fixed(u8::try_from(self.number(bits)?).ok()?),
            (Builtin::WithCarry, [Datum::Flags(rest), carry]) if rest.is_shallow() => {
                Flags::WithCarry(rest.clone(), self.bits(carry.clone(), Shape::BIT))
            }
            _ => return None,
        })
    }

    pub(super) fn flag_reader(&mut self) -> FlagReader<'_, 'a> {
        FlagReader { builder: &mut self.builder, carry_is_borrow: self.target.carry_is_borrow() }
    }
}
