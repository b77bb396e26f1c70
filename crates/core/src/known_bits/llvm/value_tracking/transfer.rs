//! The transfer functions of LLVM's `KnownBits` class that GlobalISel does not use. Some are not optimal.

use irlens_ir::{Flags, Int};

use crate::domain::{KnownBits, Lattice};
use crate::known_bits::llvm::rule::best_bits;
use crate::meaning::{BinaryOp, Op, UnaryOp};

pub fn transfer(op: &Op, flags: Flags, width: u32, inputs: &[&KnownBits]) -> KnownBits {
    use BinaryOp::*;
    let count_up_to = |most: u32| KnownBits::fitting(width, u32::BITS - most.leading_zeros());
    match (op, inputs) {
        (Op::ZeroExtend, [x]) if flags.contains(Flags::NNEG) => {
            x.filled_from(&signed(x.width(), false)).zero_extend(width)
        }
        (Op::ZeroExtend, [x]) => x.zero_extend(width),
        (Op::Binary(Add), [x, y]) if flags.is_empty() => x.add(y),
        (Op::Binary(Sub), [x, y]) if flags.is_empty() => x.sub(y),
        (Op::Binary(Mul), [x, y]) => product(flags, x, y),
        (&Op::Binary(op @ (Shl | LShr | AShr)), [x, amount]) => {
            x.shift(op, flags, amount.members_below(width)).unwrap_or_else(|| zero(width))
        }
        (Op::Binary(UDiv | SDiv), [x, y]) if x.greatest().is_zero() || y.greatest().is_zero() => zero(width),
        (Op::Binary(UDiv), [x, y]) => unsigned_quotient(flags, x, y),
        (Op::Binary(SDiv), [x, y]) => signed_quotient(flags, x, y),
        (&Op::Binary(op @ (URem | SRem)), [x, y]) => remainder(op == SRem, x, y),
        (&Op::Unary(UnaryOp::LeadingZeros { zero_is_poison }), [x]) => {
            count_up_to(x.ones.leading_zeros().min(width - u32::from(zero_is_poison)))
        }
        (&Op::Unary(UnaryOp::TrailingZeros { zero_is_poison }), [x]) => {
            count_up_to(x.ones.trailing_zeros().min(width - u32::from(zero_is_poison)))
        }
        _ => best_bits(op, flags, inputs),
    }
}

fn zero(width: u32) -> KnownBits {
    KnownBits::constant(Int::zero(width))
}

/// Only the sign bit.
pub(super) fn signed(width: u32, is_negative: bool) -> KnownBits {
    KnownBits::unknown(width).with_bit(width - 1, Some(is_negative))
}

pub(super) fn is_negative(bits: &KnownBits) -> Option<bool> {
    bits.bit(bits.width() - 1)
}

/// The highest `count` bits, all set or all clear.
pub(super) fn leading(width: u32, count: u32, are_ones: bool) -> KnownBits {
    let zeros = KnownBits::with_zeros(Int::high_bits(width, count));
    if are_ones { zeros.not() } else { zeros }
}

fn product(flags: Flags, x: &KnownBits, y: &KnownBits) -> KnownBits {
    let is_above_one = |x: &KnownBits| is_negative(x) == Some(false) && x.ones.active_bits() > 1;
    let sign = match (is_negative(x), is_negative(y)) {
        _ if !flags.contains(Flags::NSW) => None,
        (Some(left), Some(right)) if left == right => Some(false),
        _ if flags.contains(Flags::NUW) && (is_above_one(x) || is_above_one(y)) => Some(false),
        (Some(left), Some(_)) => (!if left { y } else { x }.ones.is_zero()).then_some(true),
        _ => None,
    };
    sign.map_or_else(|| x.mul(y), |sign| x.mul(y).filled_from(&signed(x.width(), sign)))
}

fn unsigned_quotient(flags: Flags, x: &KnownBits, y: &KnownBits) -> KnownBits {
    let greatest = x.greatest().udiv(&y.least()).unwrap_or_else(|| x.greatest());
    with_exact_low_bits(KnownBits::fitting(x.width(), greatest.active_bits()), flags, x, y)
}

/// Where both signs are known, the quotient that lies furthest from zero bounds the leading bits.
fn signed_quotient(flags: Flags, x: &KnownBits, y: &KnownBits) -> KnownBits {
    let (width, is_exact) = (x.width(), flags.contains(Flags::EXACT));
    let is_at_least = |size: Int, other: Int| is_exact || size.cmp_unsigned(&other).is_ge();
    let furthest = match (is_negative(x), is_negative(y)) {
        (Some(false), Some(false)) => return unsigned_quotient(flags, x, y),
        (Some(true), Some(true)) => {
            x.least().sdiv(&y.greatest()).filter(|it| !it.is_negative()).or(Some(Int::signed_max(width)))
        }
        (Some(true), Some(false)) if is_at_least(x.greatest().neg(), y.greatest()) => {
            Some(x.least().sdiv(&y.least()).unwrap_or_else(|| x.least()))
        }
        (Some(false), Some(true)) if !x.ones.is_zero() && is_at_least(x.least(), y.least().neg()) => {
            x.greatest().sdiv(&y.greatest())
        }
        _ => None,
    };
    let high = furthest.map(|furthest| leading(width, furthest.sign_bits(), furthest.is_negative()));
    with_exact_low_bits(high.unwrap_or_else(|| KnownBits::unknown(width)), flags, x, y)
}

/// An exact quotient has the dividend's trailing zeros less the divisor's.
fn with_exact_low_bits(high: KnownBits, flags: Flags, x: &KnownBits, y: &KnownBits) -> KnownBits {
    if !flags.contains(Flags::EXACT) {
        return high;
    }
    let width = x.width();
    let Some(most) = x.ones.trailing_zeros().checked_sub(y.trailing_zeros()) else { return zero(width) };
    let fewest = x.trailing_zeros().checked_sub(y.ones.trailing_zeros());
    let low = KnownBits::with_zeros(Int::low_bits(width, fewest.unwrap_or(0)));
    let low = if most < width && (fewest == Some(most) || x.ones.bit(0)) {
        low.with_bit(most, Some(true))
    } else {
        low
    };
    high.meet(&low).unwrap_or_else(|| zero(width))
}

fn remainder(is_signed: bool, x: &KnownBits, y: &KnownBits) -> KnownBits {
    let width = x.width();
    let kept = if y.greatest().is_zero() { 0 } else { y.trailing_zeros() };
    let low = x.only(&Int::low_bits(width, kept));
    let is_power_of_two = y.as_constant().is_some_and(Int::is_power_of_two);
    let sign = if is_signed { is_negative(x) } else { Some(false) };
    let high = match sign {
        Some(true) if is_power_of_two && !low.ones.is_zero() => leading(width, width - kept, true),
        _ if is_power_of_two && (sign == Some(false) || low.trailing_zeros() == kept) => {
            KnownBits::fitting(width, kept)
        }
        _ if is_power_of_two => return low,
        Some(true) if !low.ones.is_zero() => leading(width, x.sign_bits().max(y.sign_bits()), true),
        Some(false) => {
            let of_divisor = if is_signed { y.sign_bits() } else { y.zeros.leading_ones() };
            leading(width, x.zeros.leading_ones().max(of_divisor), false)
        }
        _ => return low,
    };
    low.filled_from(&high)
}
