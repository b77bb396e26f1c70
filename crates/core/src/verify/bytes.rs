//! A row of bytes as formulas.

use super::provenance;
use super::values::Scalar;
use crate::operation::Arithmetic;
use crate::solver::{Formulas, Word};

/// How many bits each byte has in each word.
const WIDTHS: [u32; 4] = [8, 1, 1, provenance::BITS];

/// In each word, the byte at the lowest address is lowest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bytes {
    pub bits: Word,
    pub is_poison: Word,
    pub is_undef: Word,
    pub provenance: Word,
}

impl Bytes {
    fn words(self) -> [Word; 4] {
        [self.bits, self.is_poison, self.is_undef, self.provenance]
    }

    fn of_words(word: impl FnMut(usize) -> Word) -> Bytes {
        let [bits, is_poison, is_undef, provenance] = std::array::from_fn(word);
        Bytes { bits, is_poison, is_undef, provenance }
    }

    pub fn zeros(formulas: &Formulas, length: u32) -> Bytes {
        Bytes::of_words(|part| formulas.unsigned(WIDTHS[part] * length, 0))
    }

    pub fn undef(formulas: &Formulas, length: u32) -> Bytes {
        let zeros = Bytes::zeros(formulas, length);
        Bytes { is_undef: formulas.not(zeros.is_undef), ..zeros }
    }

    /// The scalar must be whole bytes.
    pub fn of(formulas: &Formulas, scalar: Scalar, is_big_endian: bool) -> Bytes {
        let length = formulas.width_of(scalar.bits) / 8;
        let provenance =
            (1..length).fold(scalar.provenance, |low, _| formulas.concat(scalar.provenance, low));
        let is_poison = formulas.resize(&scalar.is_poison, length, true);
        Bytes {
            bits: in_order(formulas, scalar.bits, is_big_endian),
            is_poison,
            provenance,
            ..Bytes::zeros(formulas, length)
        }
    }

    /// It is poison if any byte is, and has the provenance of its lowest. Undefined bytes are the caller's business.
    pub fn scalar(self, formulas: &Formulas, is_big_endian: bool) -> Scalar {
        let lowest = self.slice(formulas, if is_big_endian { self.length(formulas) - 1 } else { 0 }, 1);
        Scalar {
            bits: in_order(formulas, self.bits, is_big_endian),
            is_poison: formulas.not(formulas.is_zero(self.is_poison)),
            provenance: lowest.provenance,
        }
    }

    pub fn length(self, formulas: &Formulas) -> u32 {
        formulas.width_of(self.is_poison)
    }

    pub fn slice(self, formulas: &Formulas, first: u32, length: u32) -> Bytes {
        Bytes::of_words(|part| {
            formulas.extract(self.words()[part], first * WIDTHS[part], length * WIDTHS[part])
        })
    }

    /// There must be at least one. Halves are joined first, so that taking a slice recurses little.
    pub fn joined(formulas: &Formulas, parts: &[Bytes]) -> Bytes {
        let (low, high) = parts.split_at(parts.len() / 2);
        if low.is_empty() {
            return high[0];
        }
        let [low, high] = [low, high].map(|half| Bytes::joined(formulas, half).words());
        Bytes::of_words(|part| formulas.concat(high[part], low[part]))
    }

    pub fn select(formulas: &Formulas, condition: Word, then: Bytes, otherwise: Bytes) -> Bytes {
        Bytes::of_words(|part| formulas.select(&condition, &then.words()[part], &otherwise.words()[part]))
    }

    /// With each piece of so many bytes replaced by what a function makes of it and of its offset.
    pub fn map(self, formulas: &Formulas, size: u32, mut piece: impl FnMut(Bytes, u32) -> Bytes) -> Bytes {
        let offsets = (0..self.length(formulas)).step_by(size as usize);
        Bytes::joined(
            formulas,
            &Vec::from_iter(offsets.map(|offset| piece(self.slice(formulas, offset, size), offset))),
        )
    }
}

fn in_order(formulas: &Formulas, bits: Word, is_big_endian: bool) -> Word {
    let bytes = (0..formulas.width_of(bits) / 8)
        .filter(|_| is_big_endian)
        .map(|byte| formulas.extract(bits, 8 * byte, 8));
    bytes.reduce(|high, low| formulas.concat(high, low)).unwrap_or(bits)
}
