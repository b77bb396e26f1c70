//! Sums of whole numbers with factors. As a fact or a goal, such a sum stands for its being at least 0.

use irlens_ir::Int;
use smallvec::{SmallVec, smallvec};

use crate::meaning::{Meaning, Term};

/// No wider value takes part in relations, so that the sums fit in 128 bits.
pub const WIDEST: u32 = 64;

/// A term's bits as a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reading {
    pub term: Term,
    pub is_signed: bool,
}

/// The unknowns are in order, and no factor is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear<Unknown> {
    pub parts: SmallVec<[(Unknown, i128); 3]>,
    pub constant: i128,
}

pub type Form = Linear<Reading>;

/// Of at most [`WIDEST`] bits.
pub fn number(int: &Int, is_signed: bool) -> i128 {
    if is_signed { int.to_i64().map_or(0, i128::from) } else { int.to_u64().map_or(0, i128::from) }
}

/// The least and the greatest number of a width.
pub fn limits(width: u32, is_signed: bool) -> [i128; 2] {
    let least = if is_signed { -(1 << (width - 1)) } else { 0 };
    [least, least + (1 << width) - 1]
}

impl<U: Copy + Ord> Linear<U> {
    pub fn constant(constant: i128) -> Linear<U> {
        Linear { parts: SmallVec::new(), constant }
    }

    pub fn of(unknown: U) -> Linear<U> {
        Linear { parts: smallvec![(unknown, 1)], constant: 0 }
    }

    pub fn factor(&self, unknown: U) -> i128 {
        self.parts.iter().find(|part| part.0 == unknown).map_or(0, |part| part.1)
    }

    /// `own * self + others * other`; None if that is too large.
    pub fn combined(&self, own: i128, other: &Linear<U>, others: i128) -> Option<Linear<U>> {
        let mut sum = Linear::constant(
            self.constant.checked_mul(own)?.checked_add(other.constant.checked_mul(others)?)?,
        );
        for (form, times) in [(self, own), (other, others)] {
            for &(unknown, factor) in &form.parts {
                let (place, factor) =
                    (sum.parts.partition_point(|part| part.0 < unknown), factor.checked_mul(times)?);
                match sum.parts.get_mut(place).filter(|part| part.0 == unknown) {
                    Some(part) => part.1 = part.1.checked_add(factor)?,
                    None => sum.parts.insert(place, (unknown, factor)),
                }
            }
        }
        sum.parts.retain(|part| part.1 != 0);
        Some(sum).filter(|sum| {
            sum.parts.iter().map(|part| part.1).chain([sum.constant]).all(|it| it.unsigned_abs() < 1 << 120)
        })
    }

    /// For factors that are sure to be small.
    pub fn minus(&self, other: &Linear<U>) -> Linear<U> {
        self.combined(1, other, -1).expect("the factors are small")
    }

    pub fn plus(mut self, number: i128) -> Linear<U> {
        self.constant += number;
        self
    }

    /// It is at least 0 just if this one is not.
    pub fn negation(&self) -> Linear<U> {
        Linear {
            parts: self.parts.iter().map(|&(unknown, factor)| (unknown, -factor)).collect(),
            constant: -self.constant - 1,
        }
    }

    /// The same fact with the smallest factors. The unknowns are whole, so the constant is rounded down.
    pub fn reduced(mut self) -> Linear<U> {
        let gcd = |mut x: i128, mut y: i128| {
            while y != 0 {
                (x, y) = (y, x % y);
            }
            x
        };
        if self.parts.iter().all(|part| part.1.abs() > 1) {
            let divisor = self.parts.iter().fold(0, |divisor, part| gcd(part.1.abs(), divisor)).max(1);
            self.parts.iter_mut().for_each(|part| part.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor);
        }
        self
    }

    /// With a sum in the place of each unknown.
    pub fn replaced<V: Copy + Ord>(&self, mut by: impl FnMut(U) -> Option<Linear<V>>) -> Option<Linear<V>> {
        self.parts.iter().try_fold(Linear::constant(self.constant), |sum, &(unknown, factor)| {
            sum.combined(1, &by(unknown)?, factor)
        })
    }
}

impl Form {
    /// A scalar of at most [`WIDEST`] bits, seen through copies.
    pub fn read(meaning: &Meaning, term: Term, is_signed: bool) -> Form {
        match meaning.constant(term) {
            Some(int) => Form::constant(number(int, is_signed)),
            None => Form::of(Reading { term: meaning.source(term), is_signed }),
        }
    }

    /// That the first is at most the second, or below it.
    pub fn ordered(
        meaning: &Meaning,
        [lesser, greater]: [Term; 2],
        is_signed: bool,
        is_strict: bool,
    ) -> Form {
        Form::read(meaning, greater, is_signed)
            .minus(&Form::read(meaning, lesser, is_signed))
            .plus(-i128::from(is_strict))
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.parts.iter().map(|part| part.0.term)
    }
}

pub fn is_readable(meaning: &Meaning, term: Term) -> bool {
    (1..=WIDEST).contains(&meaning[term].width()) && !meaning[term].shape.is_vector()
}
