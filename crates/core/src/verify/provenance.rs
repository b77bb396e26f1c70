//! What a pointer has besides its address, as one word.
//!
//! From the lowest bit up, it holds its object's number, whether that is a local (one of the function's own stack
//! objects), which argument it is based on, whether it was derived from a constant global, and that it is a pointer at all.

use crate::solver::{Formulas, Word};

pub(super) const NUMBER_BITS: u32 = 9;
pub(super) const OBJECT_BITS: u32 = NUMBER_BITS + 1;
const ARGUMENT_BITS: u32 = 5;
pub(super) const BITS: u32 = OBJECT_BITS + ARGUMENT_BITS + 2;

/// The object of null, which has no bytes.
pub(super) const NOWHERE: u64 = 0;
pub(super) const MOST_ARGUMENTS: usize = (1 << ARGUMENT_BITS) - 1;

#[derive(Clone, Copy)]
pub(super) enum Base {
    Argument(usize),
    Constant,
    Other,
}

pub(super) fn of_number(formulas: &Formulas) -> Word {
    formulas.unsigned(BITS, 0)
}

pub(super) fn of_pointer(formulas: &Formulas, object: Word, base: Base) -> Word {
    let middle = match base {
        Base::Argument(place) => place as u64 + 1,
        Base::Constant => 1 << ARGUMENT_BITS,
        Base::Other => 0,
    };
    formulas.concat(formulas.unsigned(ARGUMENT_BITS + 2, 2 << ARGUMENT_BITS | middle), object)
}

pub(super) fn object(formulas: &Formulas, provenance: Word) -> Word {
    formulas.extract(provenance, 0, OBJECT_BITS)
}

pub(super) fn local(formulas: &Formulas, number: usize) -> Word {
    formulas.unsigned(OBJECT_BITS, 1 << NUMBER_BITS | number as u64)
}

/// It takes an object as well.
pub(super) fn is_local(formulas: &Formulas, provenance: Word) -> Word {
    formulas.extract(provenance, NUMBER_BITS, 1)
}

/// The object outside the function that has this one's number.
pub(super) fn outside(formulas: &Formulas, object: Word) -> Word {
    formulas.concat(formulas.truth(false), formulas.extract(object, 0, NUMBER_BITS))
}

/// With None, whether it is based on no argument.
pub(super) fn is_based_on(formulas: &Formulas, provenance: Word, argument: Option<usize>) -> Word {
    let wanted = formulas.unsigned(ARGUMENT_BITS, argument.map_or(0, |place| place as u64 + 1));
    formulas.equal(formulas.extract(provenance, OBJECT_BITS, ARGUMENT_BITS), wanted)
}

pub(super) fn is_of_constant(formulas: &Formulas, provenance: Word) -> Word {
    formulas.extract(provenance, BITS - 2, 1)
}

pub(super) fn is_pointer(formulas: &Formulas, provenance: Word) -> Word {
    formulas.extract(provenance, BITS - 1, 1)
}
