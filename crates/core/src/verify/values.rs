//! Values as formulas. Every value is a flat list of scalars, be it a vector or an aggregate.

use std::rc::Rc;

use irlens_ir::{Int, IntPredicate, Module, Type};

use super::provenance;
use crate::context::Context;
use crate::interpreter::{Datum, member_types};
use crate::meaning::{Promise, Shape, Term};
use crate::operation::Arithmetic;
use crate::solver::{Formulas, Word};

/// A longer vector is not taken apart.
const MOST_LANES: u32 = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scalar {
    /// They mean nothing if it is poison.
    pub bits: Word,
    pub is_poison: Word,
    pub provenance: Word,
}

pub(super) type Scalars = Rc<[Scalar]>;

/// One scalar of a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Leaf {
    pub width: u32,
    pub is_pointer: bool,
    /// Where it lies in memory; None for a lane that is not whole bytes.
    pub offset: Option<u64>,
}

/// None for a type that has no fixed bits.
pub(super) fn leaves(module: &Module, ty: &Type, shape: Shape) -> Option<Vec<Leaf>> {
    let Some(types) = member_types(module, ty) else {
        let count = shape.lane_count().filter(|&count| count <= MOST_LANES && shape.width > 0)?;
        let is_laid_out = !shape.is_vector() || shape.width.is_multiple_of(8);
        let offset = |lane: u32| is_laid_out.then_some(u64::from(lane * shape.width / 8));
        return Some(
            (0..count)
                .map(|lane| Leaf {
                    width: shape.width,
                    is_pointer: ty.scalar().is_pointer(),
                    offset: offset(lane),
                })
                .collect(),
        );
    };
    let of_member = |(own, index)| {
        let start = module.llvm_sizes().member(ty, index).and_then(|(_, offset)| offset);
        let moved = |leaf: Leaf| Leaf {
            offset: start.zip(leaf.offset).map(|(start, offset)| start + offset),
            ..leaf
        };
        Some(Vec::from_iter(leaves(module, own, Shape::of(module, own))?.into_iter().map(moved)))
    };
    Some(types.into_iter().zip(0..).map(of_member).collect::<Option<Vec<_>>>()?.concat())
}

/// `Unknown` for a term that is no value.
pub(super) fn type_of<'c>(cx: &'c Context, term: Term) -> &'c Type {
    cx.meaning().value_of(term).map_or(&Type::Unknown, |value| &cx.function()[value].ty)
}

pub(super) fn leaves_of(cx: &Context, term: Term) -> Option<Vec<Leaf>> {
    leaves(cx.module(), type_of(cx, term), cx.meaning()[term].shape)
}

/// Where the member at this path lies among an aggregate's scalars.
pub(super) fn member_range(module: &Module, ty: &Type, path: &[u32]) -> Option<std::ops::Range<usize>> {
    let count = |ty: &Type| Some(leaves(module, ty, Shape::of(module, ty))?.len());
    let Some((&first, rest)) = path.split_first() else { return Some(0..count(ty)?) };
    let types = member_types(module, ty)?;
    let start: usize = types.get(..first as usize)?.iter().map(|ty| count(ty)).sum::<Option<_>>()?;
    let within = member_range(module, types.get(first as usize)?, rest)?;
    Some(start + within.start..start + within.end)
}

/// Puts scalars together as the interpreter holds a value of this type.
pub(super) fn assembled(
    module: &Module,
    ty: &Type,
    shape: Shape,
    scalars: &mut dyn Iterator<Item = Datum>,
) -> Datum {
    match member_types(module, ty) {
        Some(types) => Datum::Aggregate(
            types.into_iter().map(|ty| assembled(module, ty, Shape::of(module, ty), scalars)).collect(),
        ),
        None if shape.is_vector() => {
            Datum::Vector(scalars.take(shape.lane_count().unwrap_or(0) as usize).collect())
        }
        None => scalars.next().unwrap_or(Datum::Poison),
    }
}

impl Scalar {
    /// A number that is no pointer.
    pub fn defined(formulas: &Formulas, bits: Word) -> Scalar {
        Scalar { bits, is_poison: formulas.truth(false), provenance: provenance::of_number(formulas) }
    }

    pub fn poison(formulas: &Formulas, width: u32) -> Scalar {
        Scalar { is_poison: formulas.truth(true), ..Scalar::defined(formulas, formulas.unsigned(width, 0)) }
    }

    pub fn words(&self) -> [Word; 3] {
        [self.bits, self.is_poison, self.provenance]
    }

    pub fn poison_if(self, formulas: &Formulas, condition: Word) -> Scalar {
        Scalar { is_poison: formulas.or(self.is_poison, condition), ..self }
    }

    pub fn select(formulas: &Formulas, condition: Word, then: Scalar, otherwise: Scalar) -> Scalar {
        let [bits, is_poison, provenance] =
            [0, 1, 2].map(|part| formulas.select(&condition, &then.words()[part], &otherwise.words()[part]));
        Scalar { bits, is_poison, provenance }
    }

    /// It is poison where it breaks the promise.
    pub fn keeping(self, formulas: &Formulas, promise: &Promise) -> Scalar {
        let is_outside = |(low, high): &(Int, Int)| {
            formulas.compare(
                IntPredicate::Uge,
                &formulas.sub(self.bits, formulas.number(low.clone())),
                &formulas.number(high.sub(low)),
            )
        };
        let is_broken = match promise {
            Promise::Within(ranges) if ranges[0].0.width() == formulas.width_of(self.bits) => {
                formulas.all(ranges.iter().map(is_outside))
            }
            Promise::Aligned(align) => is_misaligned(formulas, self.bits, *align),
            Promise::NonZero => formulas.is_zero(self.bits),
            Promise::Within(_) | Promise::Defined => return self,
        };
        self.poison_if(formulas, is_broken)
    }
}

pub(super) fn is_misaligned(formulas: &Formulas, address: Word, align: u64) -> Word {
    match align.max(1).trailing_zeros().min(formulas.width_of(address)) {
        0 => formulas.truth(false),
        low_bits => formulas.not(formulas.is_zero(formulas.extract(address, 0, low_bits))),
    }
}

pub(super) fn words_of(value: &[Scalar]) -> Vec<Word> {
    value.iter().flat_map(Scalar::words).collect()
}

/// One of the values, by the first condition that holds; the last if none does.
pub(super) fn merged(formulas: &Formulas, choices: &[(Word, Scalars)]) -> Option<Scalars> {
    let ((_, last), others) = choices.split_last()?;
    let choose = |otherwise: Scalars, (condition, then): &(Word, Scalars)| {
        then.iter()
            .zip(otherwise.iter())
            .map(|(&then, &otherwise)| Scalar::select(formulas, *condition, then, otherwise))
            .collect()
    };
    Some(others.iter().rev().fold(last.clone(), choose))
}
