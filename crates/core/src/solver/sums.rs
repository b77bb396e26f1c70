//! Sums and products as polynomials, so that those which differ only in their order are one word.

use std::collections::BTreeMap;

use irlens_ir::Int;

use super::formulas::{Formulas, Node, Word};
use crate::operation::BinaryOp;

/// A longer sum or product is not taken apart, since each copy of its parts would become gates of its own.
const MOST_PARTS: usize = 8;

pub(super) struct Polynomial {
    pub constant: Int,
    pub parts: BTreeMap<Word, Int>,
}

impl Polynomial {
    fn add(&mut self, word: Word, factor: Int) {
        let sum = self.parts.remove(&word).map_or(factor.clone(), |earlier| earlier.add(&factor));
        self.parts.extend((!sum.is_zero()).then_some((word, sum)));
    }
}

impl Formulas {
    /// The sum of these words, each times its factor.
    pub(super) fn polynomial(&self, width: u32, parts: impl IntoIterator<Item = (Word, Int)>) -> Polynomial {
        let mut sum = Polynomial { constant: Int::zero(width), parts: BTreeMap::new() };
        for (word, factor) in parts {
            match self.node(word) {
                Node::Constant(int) => sum.constant = sum.constant.add(&int.mul(&factor)),
                Node::Sum(constant, parts) if parts.len() <= MOST_PARTS => {
                    sum.constant = sum.constant.add(&constant.mul(&factor));
                    parts.iter().for_each(|(part, own)| sum.add(*part, own.mul(&factor)));
                }
                _ if let Some(inner) = self.complemented(word) => {
                    sum.constant = sum.constant.sub(&factor);
                    sum.add(inner, factor.neg());
                }
                _ => sum.add(word, factor),
            }
        }
        sum
    }

    pub(super) fn sum(&self, width: u32, parts: impl IntoIterator<Item = (Word, Int)>) -> Word {
        let Polynomial { constant, parts } = self.polynomial(width, parts);
        let parts = Vec::from_iter(parts);
        if let Some(remainders) = self.with_a_remainder(&parts) {
            return self.sum(width, remainders.into_iter().chain([(self.number(constant), Int::one(width))]));
        }
        match &parts[..] {
            [] => self.number(constant),
            _ if width == 1 => parts
                .iter()
                .fold(self.number(constant), |sum, (word, _)| self.bitwise(BinaryOp::Xor, sum, *word)),
            [(word, factor)] if factor.is_one() && constant.is_zero() => *word,
            [(word, factor)] if factor.is_all_ones() && constant.is_all_ones() => self.not(*word),
            _ => self.intern(Node::Sum(constant, parts.into()), width),
        }
    }

    /// `(x / y) * y` is `x - x % y`, which needs no multiplier.
    fn with_a_remainder(&self, parts: &[(Word, Int)]) -> Option<Vec<(Word, Int)>> {
        let division = |quotient: Word, by: &dyn Fn(Word) -> bool| match self.node(quotient) {
            Node::Binary(BinaryOp::UDiv, x, y) if by(y) => Some((x, BinaryOp::URem, y)),
            Node::Binary(BinaryOp::SDiv, x, y) if by(y) => Some((x, BinaryOp::SRem, y)),
            _ => None,
        };
        let found = parts.iter().enumerate().find_map(|(place, (word, factor))| {
            let by_factor =
                [Int::one(factor.width()), Int::all_ones(factor.width())].into_iter().find_map(|sign| {
                    Some((division(*word, &|y| self.as_number(y) == Some(factor.mul(&sign)))?, sign))
                });
            let by_product = || match self.node(*word) {
                Node::Product(both) if both.len() == 2 => division(both[0], &|y| y == both[1])
                    .or_else(|| division(both[1], &|y| y == both[0]))
                    .zip(Some(factor.clone())),
                _ => None,
            };
            by_factor.or_else(by_product).zip(Some(place))
        });
        let (((x, op, y), factor), place) = found?;
        let mut parts = parts.to_vec();
        parts[place] = (self.intern(Node::Binary(op, x, y), factor.width()), factor.neg());
        parts.push((x, factor));
        Some(parts)
    }

    pub(super) fn product(&self, x: Word, y: Word) -> Word {
        let width = self.width_of(x);
        if width == 1 {
            return self.bitwise(BinaryOp::And, x, y);
        }
        let one = self.number(Int::one(width));
        let terms = |word: Word| {
            let Polynomial { constant, parts } = self.polynomial(width, [(word, Int::one(width))]);
            Vec::from_iter(parts.into_iter().chain((!constant.is_zero()).then_some((one, constant))))
        };
        let (mut left, mut right) = (terms(x), terms(y));
        if left.len() * right.len() > MOST_PARTS {
            [left, right] = [x, y].map(|word| {
                self.as_number(word).map_or(vec![(word, Int::one(width))], |int| vec![(one, int)])
            });
        }
        let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
        self.sum(
            width,
            Vec::from_iter(pairs.map(|((x, by), (y, times))| (self.monomial(*x, *y, one), by.mul(times)))),
        )
    }

    fn monomial(&self, x: Word, y: Word, one: Word) -> Word {
        let factors = |word: Word| match self.node(word) {
            Node::Product(factors) if factors.len() <= MOST_PARTS => factors.to_vec(),
            _ => Vec::from_iter(Some(word).filter(|&word| word != one)),
        };
        let mut all = [factors(x), factors(y)].concat();
        all.sort();
        match all[..] {
            [] => one,
            [only] => only,
            _ => self.intern(Node::Product(all.into()), self.width_of(x)),
        }
    }
}
