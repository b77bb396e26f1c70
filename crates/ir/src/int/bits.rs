//! Logic, shifts, masks and counts.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Int, Repr, word_mask};

impl Int {
    /// Ones in the lowest `count` bits.
    #[inline]
    pub fn low_bits(width: u32, count: u32) -> Int {
        let count = count.min(width);
        if count <= 64 {
            Int::new(width, word_mask(count))
        } else {
            Int::from_big(width, UBig::ones(count as usize))
        }
    }

    /// Ones in the highest `count` bits.
    #[inline]
    pub fn high_bits(width: u32, count: u32) -> Int {
        Int::low_bits(width, width.saturating_sub(count)).not()
    }

    pub fn single_bit(width: u32, index: u32) -> Int {
        Int::one(width).shl(index)
    }

    /// Bit 0 is the lowest. Bits past the width are zero.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Word { value, .. } => value.checked_shr(index).is_some_and(|shifted| shifted & 1 == 1),
            Repr::Wide { value, .. } => value.bit(index as usize),
        }
    }

    #[inline]
    pub fn not(&self) -> Int {
        self.xor(&Int::low_bits(self.width(), self.width()))
    }

    #[inline]
    pub fn and(&self, other: &Int) -> Int {
        self.combine(other, |left, right| left & right, |left, right| left & right)
    }

    #[inline]
    pub fn or(&self, other: &Int) -> Int {
        self.combine(other, |left, right| left | right, |left, right| left | right)
    }

    #[inline]
    pub fn xor(&self, other: &Int) -> Int {
        self.combine(other, |left, right| left ^ right, |left, right| left ^ right)
    }

    /// A shift by the width or more shifts everything out.
    #[inline]
    pub fn shl(&self, amount: u32) -> Int {
        match self.word() {
            Some(value) => Int::new(self.width(), value.checked_shl(amount).unwrap_or(0)),
            None => Int::from_big(self.width(), self.big() << amount.min(self.width()) as usize),
        }
    }

    #[inline]
    pub fn lshr(&self, amount: u32) -> Int {
        match self.word() {
            Some(value) => Int::new(self.width(), value.checked_shr(amount).unwrap_or(0)),
            None => Int::from_big(self.width(), self.big() >> amount as usize),
        }
    }

    #[inline]
    pub fn ashr(&self, amount: u32) -> Int {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    pub fn rotate_left(&self, amount: u32) -> Int {
        let amount = amount.checked_rem(self.width()).unwrap_or(0);
        self.shl(amount).or(&self.lshr(self.width() - amount))
    }

    /// The `width` bits from bit `low` up.
    pub fn extract(&self, low: u32, width: u32) -> Int {
        self.lshr(low).resize(width)
    }

    /// This number above `low`.
    pub fn concat(&self, low: &Int) -> Int {
        let width = self.width() + low.width();
        self.resize(width).shl(low.width()).or(&low.resize(width))
    }

    pub fn reverse_bits(&self) -> Int {
        self.reversed(u64::reverse_bits)
    }

    /// The width must be whole bytes.
    pub fn swap_bytes(&self) -> Int {
        self.reversed(u64::swap_bytes)
    }

    fn reversed(&self, in_a_word: fn(u64) -> u64) -> Int {
        let padded = self.width().next_multiple_of(64);
        let words = (0..padded).step_by(64).filter_map(|low| self.extract(low, 64).word()).map(in_a_word);
        let reversed =
            words.fold(Int::zero(padded), |higher, word| higher.shl(64).or(&Int::new(padded, word)));
        reversed.extract(padded - self.width(), self.width())
    }

    #[inline]
    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Word { value, .. } => value.count_ones(),
            Repr::Wide { value, .. } => value.count_ones() as u32,
        }
    }

    /// The bits that the unsigned value needs.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        match &self.0 {
            Repr::Word { value, .. } => 64 - value.leading_zeros(),
            Repr::Wide { value, .. } => value.bit_len() as u32,
        }
    }

    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    #[inline]
    pub fn leading_ones(&self) -> u32 {
        self.not().leading_zeros()
    }

    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Word { width, value } => value.trailing_zeros().min(*width),
            Repr::Wide { width, value } => value.trailing_zeros().map_or(*width, |count| count as u32),
        }
    }

    #[inline]
    pub fn trailing_ones(&self) -> u32 {
        self.not().trailing_zeros()
    }

    /// How many of the highest bits equal the sign bit, itself included.
    pub fn sign_bits(&self) -> u32 {
        if self.is_negative() { self.leading_ones() } else { self.leading_zeros() }
    }
}
