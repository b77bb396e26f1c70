//! Undefined bits, `freeze`, and the values that must be neither undefined nor poison.
//!
//! Undefined bits are marked variables, and each use of a value replaces them with new ones, since it may see other bits.
//! Whatever settles a value, such as a `freeze` or a branch, replaces them with plain variables, which stay.

use super::behaviour::Choice;
use super::execution::Execution;
use super::provenance::{self, Base, NOWHERE};
use super::values::{Scalar, Scalars, words_of};
use crate::meaning::{Promise, Term};
use crate::solver::Word;

impl Execution<'_, '_> {
    pub fn undefined(&mut self, term: Term, width: u32) -> Word {
        let bits = self.formulas.marked_variable(width);
        self.behaviour.choices.push(Choice {
            term,
            bits,
            is_made: self.guard(),
            natural: None,
            renews: None,
        });
        bits
    }

    /// As a pointer, it reaches nothing.
    pub fn chosen(&self, bits: Word) -> Scalar {
        let provenance =
            provenance::of_pointer(self.formulas, self.world.objects.numbered(NOWHERE), Base::Other);
        Scalar { provenance, ..Scalar::defined(self.formulas, bits) }
    }

    pub fn used_anew(&mut self, value: Scalars) -> Scalars {
        self.renewed(value, true)
    }

    /// With one choice for its undefined bits.
    pub fn pinned(&mut self, value: Scalars) -> Scalars {
        self.renewed(value, false)
    }

    fn renewed(&mut self, value: Scalars, stays_undefined: bool) -> Scalars {
        let (formulas, words, choices) = (self.formulas, words_of(&value), &mut self.behaviour.choices);
        let renew = |old: Word| {
            let width = formulas.width_of(old);
            let bits =
                if stays_undefined { formulas.marked_variable(width) } else { formulas.variable(width) };
            let earlier = choices[choices.partition_point(|choice| choice.bits < old)];
            choices.push(Choice { bits, renews: earlier.renews.or(Some(old)), ..earlier });
            (old, bits)
        };
        let replacements = Vec::from_iter(formulas.marked_in(&words).into_iter().map(renew));
        formulas
            .substitute(&words, &replacements)
            .chunks(3)
            .map(|it| Scalar { bits: it[0], is_poison: it[1], provenance: it[2] })
            .collect()
    }

    /// What others see of a value: two uses of it, one after the other, so that they can tell whether it is undefined.
    pub fn observed(&mut self, value: Scalars) -> Scalars {
        [self.pinned(value.clone()), self.pinned(value)].concat().into()
    }

    pub fn frozen(&mut self, term: Term, value: Scalars) -> Scalars {
        let (formulas, value) = (self.formulas, self.pinned(value));
        let freeze = |&scalar: &Scalar| {
            if formulas.is_false(scalar.is_poison) {
                return scalar;
            }
            let (bits, is_made) = (
                formulas.variable(formulas.width_of(scalar.bits)),
                formulas.and(self.guard(), scalar.is_poison),
            );
            self.behaviour.choices.push(Choice {
                term,
                bits,
                is_made,
                natural: Some(scalar.bits),
                renews: None,
            });
            Scalar {
                is_poison: formulas.truth(false),
                ..Scalar::select(formulas, scalar.is_poison, self.chosen(bits), scalar)
            }
        };
        value.iter().map(freeze).collect()
    }

    /// The run has undefined behaviour unless the value is well defined, if the condition holds.
    pub fn settled_if(&mut self, condition: Word, value: Scalars) -> Scalars {
        let (formulas, twice) = (self.formulas, self.observed(value));
        let (once, again) = twice.split_at(twice.len() / 2);
        let is_unsettled = once.iter().zip(again).map(|(once, again)| {
            formulas.or(once.is_poison, formulas.not(formulas.equal(once.bits, again.bits)))
        });
        self.trap(formulas.and(condition, formulas.any(is_unsettled)));
        once.iter().map(|&scalar| Scalar { is_poison: formulas.truth(false), ..scalar }).collect()
    }

    /// A scalar that decides where control goes.
    pub fn decisive(&mut self, term: Term) -> Result<Scalar, String> {
        let value = self.read(term)?;
        Ok(self.settled_if(self.formulas.truth(true), value)[0])
    }

    pub fn keeping(&mut self, value: Scalars, promises: &[Promise]) -> Scalars {
        let formulas = self.formulas;
        let kept = value
            .iter()
            .map(|&scalar| promises.iter().fold(scalar, |scalar, promise| scalar.keeping(formulas, promise)))
            .collect();
        if promises.contains(&Promise::Defined) { self.settled_if(formulas.truth(true), kept) } else { kept }
    }
}
