//! The bits of floating-point literals.

use crate::{FloatKind, Int, Type};

/// None if the literal is not exactly a number of this type.
pub(super) fn bits(literal: &str, ty: &Type) -> Option<Int> {
    let &Type::Float(kind) = ty else { return None };
    let Some(digits) = literal.strip_prefix("0x") else {
        return from_double(literal.parse::<f64>().ok()?.to_bits(), kind);
    };
    let rest = &digits[1..];
    let bits = match (digits.as_bytes()[0], kind) {
        (b'H', FloatKind::Half) | (b'R', FloatKind::BFloat) => hex(rest)?,
        (b'K', FloatKind::X86Fp80) => {
            let (high, low) = rest.split_at(rest.len().min(4));
            hex(high)? << 64 | hex(low)?
        }
        // These two are written with the low word first.
        (b'L', FloatKind::Fp128) | (b'M', FloatKind::PpcFp128) => {
            let (low, high) = rest.split_at_checked(16).unwrap_or(("", rest));
            hex(high)? << 64 | hex(low)?
        }
        _ => return from_double(hex(digits)? as u64, kind),
    };
    Some(Int::from_u128(kind.bits(), bits))
}

fn hex(digits: &str) -> Option<u128> {
    if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok().map(u128::from) }
}

fn from_double(double: u64, kind: FloatKind) -> Option<Int> {
    let bits = match kind {
        FloatKind::Double => double,
        FloatKind::Float => narrow(double, 8, 23)?,
        FloatKind::Half => narrow(double, 5, 10)?,
        FloatKind::BFloat => narrow(double, 8, 7)?,
        _ => return None,
    };
    Some(Int::new(kind.bits(), bits))
}

/// A double in a smaller IEEE format, if no bit is lost.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (exponent, fraction) = ((double >> 52 & 0x7ff) as i64, double & ((1 << 52) - 1));
    let top = (1 << exponent_bits) - 1;
    let rebased = exponent - 1023 + top / 2;
    let (exponent, significand, further) = match exponent {
        0 if fraction == 0 => (0, 0, 0),
        0x7ff => (top, fraction, 0),
        _ if rebased >= top => return None,
        _ if rebased > 0 => (rebased, fraction, 0),
        _ => (0, fraction | 1 << 52, (1 - rebased) as u32),
    };
    let dropped = 52 - fraction_bits + further;
    (significand.trailing_zeros() >= dropped).then(|| {
        ((double >> 63) << exponent_bits | exponent as u64) << fraction_bits | significand >> dropped
    })
}
