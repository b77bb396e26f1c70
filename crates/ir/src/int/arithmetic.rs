//! Wrapping arithmetic, and the tests for overflow.

use dashu_int::{IBig, UBig};

use super::Int;

impl Int {
    #[inline]
    pub(super) fn combine(
        &self,
        other: &Int,
        on_words: impl FnOnce(u64, u64) -> u64,
        on_wide: fn(UBig, UBig) -> UBig,
    ) -> Int {
        debug_assert_eq!(self.width(), other.width());
        match (self.word(), other.word()) {
            (Some(left), Some(right)) => Int::new(self.width(), on_words(left, right)),
            _ => self.combine_wide(other, on_wide),
        }
    }

    #[cold]
    fn combine_wide(&self, other: &Int, operation: fn(UBig, UBig) -> UBig) -> Int {
        Int::from_big(self.width(), operation(self.big(), other.big()))
    }

    #[inline]
    pub fn add(&self, other: &Int) -> Int {
        self.combine(other, u64::wrapping_add, |left, right| left + right)
    }

    #[inline]
    pub fn sub(&self, other: &Int) -> Int {
        self.add(&other.neg())
    }

    #[inline]
    pub fn neg(&self) -> Int {
        self.not().add(&Int::one(self.width()))
    }

    #[inline]
    pub fn mul(&self, other: &Int) -> Int {
        self.combine(other, u64::wrapping_mul, |left, right| left * right)
    }

    /// The least signed number stays as it is.
    pub fn abs(&self) -> Int {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// None for a zero divisor, as with the other divisions.
    pub fn udiv(&self, other: &Int) -> Option<Int> {
        (!other.is_zero())
            .then(|| self.combine(other, |left, right| left / right, |left, right| left / right))
    }

    pub fn urem(&self, other: &Int) -> Option<Int> {
        (!other.is_zero())
            .then(|| self.combine(other, |left, right| left % right, |left, right| left % right))
    }

    /// Rounds towards zero. The least number divided by -1 wraps.
    pub fn sdiv(&self, other: &Int) -> Option<Int> {
        let quotient = self.abs().udiv(&other.abs())?;
        Some(if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() })
    }

    pub fn srem(&self, other: &Int) -> Option<Int> {
        let remainder = self.abs().urem(&other.abs())?;
        Some(if self.is_negative() { remainder.neg() } else { remainder })
    }

    pub fn add_overflows(&self, other: &Int, signed: bool) -> bool {
        self.overflows(other, signed, i128::checked_add, |left, right| left + right)
    }

    pub fn sub_overflows(&self, other: &Int, signed: bool) -> bool {
        self.overflows(other, signed, i128::checked_sub, |left, right| left - right)
    }

    pub fn mul_overflows(&self, other: &Int, signed: bool) -> bool {
        self.overflows(other, signed, i128::checked_mul, |left, right| left * right)
    }

    fn overflows(
        &self,
        other: &Int,
        signed: bool,
        on_words: fn(i128, i128) -> Option<i128>,
        on_wide: fn(IBig, IBig) -> IBig,
    ) -> bool {
        if self.width() <= 64 {
            let exact =
                |int: &Int| if signed { int.to_i64().map(i128::from) } else { int.word().map(i128::from) };
            let result = exact(self).zip(exact(other)).and_then(|(left, right)| on_words(left, right));
            return result.is_none_or(|result| exact(&Int::new(self.width(), result as u64)) != Some(result));
        }
        let exact = |int: &Int| if signed { int.signed_big() } else { int.big().into() };
        let result = on_wide(exact(self), exact(other));
        exact(&Int::from_signed_big(self.width(), result.clone())) != result
    }

    pub fn umin(&self, other: &Int) -> Int {
        std::cmp::min_by(self, other, |a, b| a.cmp_unsigned(b)).clone()
    }

    pub fn umax(&self, other: &Int) -> Int {
        std::cmp::max_by(self, other, |a, b| a.cmp_unsigned(b)).clone()
    }

    pub fn smin(&self, other: &Int) -> Int {
        std::cmp::min_by(self, other, |a, b| a.cmp_signed(b)).clone()
    }

    pub fn smax(&self, other: &Int) -> Int {
        std::cmp::max_by(self, other, |a, b| a.cmp_signed(b)).clone()
    }
}
