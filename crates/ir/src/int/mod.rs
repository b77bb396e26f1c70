//! Integers of any fixed width, with two's-complement wrapping. Up to 64 bits they are a machine word.

mod arithmetic;
mod bits;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::{IBig, UBig};

use crate::IntPredicate;

/// Both operands of an operation must have the same width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Word { width: u32, value: u64 },
    Wide { width: u32, value: Arc<UBig> },
}

#[inline]
fn word_mask(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

impl Int {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u64) -> Int {
        if width <= 64 {
            Int(Repr::Word { width, value: value & word_mask(width) })
        } else {
            Int::from_big(width, value.into())
        }
    }

    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Int {
        if width <= 64 { Int::new(width, value as u64) } else { Int::from_signed_big(width, value.into()) }
    }

    pub fn from_u128(width: u32, value: u128) -> Int {
        Int::from_big(width, value.into())
    }

    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// Reads digits with an optional sign, wrapping to the width.
    pub fn parse(width: u32, text: &str, radix: u32) -> Option<Int> {
        match i64::from_str_radix(text, radix) {
            Ok(value) => Some(Int::from_i64(width, value)),
            Err(_) => Some(Int::from_signed_big(width, IBig::from_str_radix(text, radix).ok()?)),
        }
    }

    #[inline]
    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    #[inline]
    pub fn one(width: u32) -> Int {
        Int::new(width, 1)
    }

    #[inline]
    pub fn all_ones(width: u32) -> Int {
        Int::from_i64(width, -1)
    }

    /// The least signed number: the sign bit alone.
    pub fn signed_min(width: u32) -> Int {
        Int::high_bits(width, 1)
    }

    pub fn signed_max(width: u32) -> Int {
        Int::signed_min(width).not()
    }

    fn from_big(width: u32, mut value: UBig) -> Int {
        value.clear_high_bits(width as usize);
        match u64::try_from(&value) {
            Ok(value) if width <= 64 => Int(Repr::Word { width, value }),
            _ => Int(Repr::Wide { width, value: Arc::new(value) }),
        }
    }

    fn from_signed_big(width: u32, value: IBig) -> Int {
        match UBig::try_from(value.clone()) {
            Ok(positive) => Int::from_big(width, positive),
            Err(_) => Int::from_signed_big(width, !value).not(),
        }
    }

    fn big(&self) -> UBig {
        match &self.0 {
            Repr::Word { value, .. } => (*value).into(),
            Repr::Wide { value, .. } => (**value).clone(),
        }
    }

    fn signed_big(&self) -> IBig {
        if self.is_negative() { !IBig::from(self.not().big()) } else { self.big().into() }
    }

    #[inline]
    fn word(&self) -> Option<u64> {
        match self.0 {
            Repr::Word { value, .. } => Some(value),
            Repr::Wide { .. } => None,
        }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Word { width, .. } | Repr::Wide { width, .. }) = self.0;
        width
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Word { value, .. } => Some(*value),
            Repr::Wide { value, .. } => u64::try_from(&**value).ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Word { width, value } => {
                Some((value as i64).wrapping_shl(64 - width).wrapping_shr(64 - width))
            }
            Repr::Wide { .. } => i64::try_from(self.signed_big()).ok(),
        }
    }

    /// The unsigned value, or `limit` if that is less.
    pub fn at_most(&self, limit: u32) -> u32 {
        self.to_u64().map_or(limit, |value| value.min(limit.into()) as u32)
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.width() > 0 && self.bit(self.width() - 1)
    }

    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// Zero-extends or cuts.
    #[inline]
    pub fn resize(&self, width: u32) -> Int {
        self.word().map_or_else(|| Int::from_big(width, self.big()), |value| Int::new(width, value))
    }

    /// Sign-extends or cuts.
    #[inline]
    pub fn resize_signed(&self, width: u32) -> Int {
        self.to_i64().map_or_else(
            || Int::from_signed_big(width, self.signed_big()),
            |value| Int::from_i64(width, value),
        )
    }

    #[inline]
    pub fn cmp_unsigned(&self, other: &Int) -> Ordering {
        match (self.word(), other.word()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.big().cmp(&other.big()),
        }
    }

    #[inline]
    pub fn cmp_signed(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.cmp_unsigned(other))
    }

    pub fn compare(&self, predicate: IntPredicate, other: &Int) -> bool {
        use IntPredicate::*;
        let order = if predicate.is_signed() { self.cmp_signed(other) } else { self.cmp_unsigned(other) };
        match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        }
    }

    /// In signed decimal. `Display` gives unsigned decimal.
    pub fn to_signed_string(&self) -> String {
        self.to_i64().map_or_else(|| self.signed_big().to_string(), |value| value.to_string())
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Repr::Word { value, .. } => fmt::Display::fmt(value, out),
            Repr::Wide { value, .. } => fmt::Display::fmt(value, out),
        }
    }
}

impl fmt::UpperHex for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::UpperHex::fmt(&self.big(), out)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "i{} {}", self.width(), self.to_signed_string())
    }
}
