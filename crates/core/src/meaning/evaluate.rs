//! Generic operations on numbers: the one definition that the interpreter, constant folding and
//! the tests of transfer functions share.

use irlens_ir::{Flags, Int};

use super::{BinaryOp, Op, UnaryOp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Evaluated {
    Value(Int),
    Poison,
    /// Undefined behaviour: a division by zero, or one that overflows.
    Trap,
}

/// One lane of a pure operation whose result is `width` bits wide; None for any other operation.
/// `AnyExtend` is not among them, since its result is not one number.
pub(crate) fn evaluate(op: &Op, flags: Flags, width: u32, args: &[&Int]) -> Option<Evaluated> {
    let (value, is_poison) = match (op, args) {
        (Op::Constant(int), []) => (int.clone(), false),
        (Op::Copy | Op::Reinterpret | Op::Freeze, &[x]) => (x.clone(), false),
        (Op::Binary(op), &[x, y]) => {
            return Some(match binary(*op, x, y) {
                None => Evaluated::Trap,
                Some(_) if breaks_its_flags(*op, flags, x, y) => Evaluated::Poison,
                Some(value) => Evaluated::Value(value),
            });
        }
        (Op::PointerAdd, &[x, y]) => (x.add(y), flags.contains(Flags::NUW) && x.add_overflows(y, false)),
        (Op::Unary(op), &[x]) => unary(*op, flags, x),
        (Op::FunnelLeft | Op::FunnelRight, &[high, low, amount]) => {
            let amount =
                amount.resize(width.max(32)).urem(&Int::new(width.max(32), width.into()))?.at_most(width);
            let left = if *op == Op::FunnelLeft { amount } else { width - amount };
            (high.shl(left).or(&low.lshr(width - left)), false)
        }
        (Op::Overflows { op, signed }, &[x, y]) => (Int::from_bool(overflows(*op, x, y, *signed)), false),
        (Op::Compare(predicate), &[x, y]) => {
            let signs_differ = x.is_negative() != y.is_negative();
            (Int::from_bool(x.compare(*predicate, y)), flags.contains(Flags::SAMESIGN) && signs_differ)
        }
        (Op::Select, &[condition, then, otherwise]) => {
            (if condition.is_zero() { otherwise } else { then }.clone(), false)
        }
        (Op::ZeroExtend, &[x]) => (x.resize(width), flags.contains(Flags::NNEG) && x.is_negative()),
        (Op::SignExtend, &[x]) => (x.resize_signed(width), false),
        (Op::Truncate, &[x]) => {
            let loses_unsigned = flags.contains(Flags::NUW) && x.active_bits() > width;
            let loses_signed = flags.contains(Flags::NSW) && x.sign_bits() <= x.width() - width;
            (x.resize(width), loses_unsigned || loses_signed)
        }
        _ => return None,
    };
    Some(if is_poison { Evaluated::Poison } else { Evaluated::Value(value) })
}

fn binary(op: BinaryOp, x: &Int, y: &Int) -> Option<Int> {
    use BinaryOp::*;
    let width = x.width();
    let signed_limit = || if x.is_negative() { Int::signed_min(width) } else { Int::signed_max(width) };
    Some(match op {
        SDiv | SRem if y.is_all_ones() && *x == Int::signed_min(width) => return None,
        UAddSat if x.add_overflows(y, false) => Int::all_ones(width),
        USubSat if x.sub_overflows(y, false) => Int::zero(width),
        SAddSat if x.add_overflows(y, true) => signed_limit(),
        SSubSat if x.sub_overflows(y, true) => signed_limit(),
        Add | UAddSat | SAddSat => x.add(y),
        Sub | USubSat | SSubSat => x.sub(y),
        Mul => x.mul(y),
        UDiv => x.udiv(y)?,
        SDiv => x.sdiv(y)?,
        URem => x.urem(y)?,
        SRem => x.srem(y)?,
        Shl => x.shl(y.at_most(width)),
        LShr => x.lshr(y.at_most(width)),
        AShr => x.ashr(y.at_most(width)),
        And => x.and(y),
        Or => x.or(y),
        Xor => x.xor(y),
        UMin => x.umin(y),
        UMax => x.umax(y),
        SMin => x.smin(y),
        SMax => x.smax(y),
    })
}

fn breaks_its_flags(op: BinaryOp, flags: Flags, x: &Int, y: &Int) -> bool {
    use BinaryOp::*;
    let has = |flag| flags.contains(flag);
    let amount = || y.at_most(x.width());
    match op {
        Add | Sub | Mul => {
            has(Flags::NUW) && overflows(op, x, y, false) || has(Flags::NSW) && overflows(op, x, y, true)
        }
        Shl | LShr | AShr if amount() == x.width() => true,
        Shl => {
            has(Flags::NUW) && x.leading_zeros() < amount() || has(Flags::NSW) && x.sign_bits() <= amount()
        }
        LShr | AShr => has(Flags::EXACT) && x.trailing_zeros() < amount(),
        UDiv => has(Flags::EXACT) && x.urem(y).is_some_and(|rest| !rest.is_zero()),
        SDiv => has(Flags::EXACT) && x.srem(y).is_some_and(|rest| !rest.is_zero()),
        Or => has(Flags::DISJOINT) && !x.and(y).is_zero(),
        _ => false,
    }
}

fn overflows(op: BinaryOp, x: &Int, y: &Int, signed: bool) -> bool {
    match op {
        BinaryOp::Add => x.add_overflows(y, signed),
        BinaryOp::Sub => x.sub_overflows(y, signed),
        _ => x.mul_overflows(y, signed),
    }
}

fn unary(op: UnaryOp, flags: Flags, x: &Int) -> (Int, bool) {
    let count = |count: u32| Int::new(x.width(), count.into());
    match op {
        UnaryOp::Abs => (x.abs(), flags.contains(Flags::NSW) && *x == Int::signed_min(x.width())),
        UnaryOp::CountOnes => (count(x.count_ones()), false),
        UnaryOp::LeadingZeros { zero_is_poison } => (count(x.leading_zeros()), zero_is_poison && x.is_zero()),
        UnaryOp::TrailingZeros { zero_is_poison } => {
            (count(x.trailing_zeros()), zero_is_poison && x.is_zero())
        }
        UnaryOp::SwapBytes => (x.swap_bytes(), false),
        UnaryOp::ReverseBits => (x.reverse_bits(), false),
    }
}
