//! Making pointers, moving them, and letting others have them.

use irlens_ir::{Detail, Flags};
use smol_str::format_smolstr;

use super::execution::Execution;
use super::provenance::{self, Base};
use super::values::{Scalar, Scalars, leaves_of};
use crate::meaning::{Op, Term};
use crate::operation::Arithmetic;
use crate::solver::Word;

impl Execution<'_, '_> {
    /// The value with a provenance just where its type has a pointer.
    pub fn typed(&mut self, term: Term, value: Scalars) -> Scalars {
        let Some(leaves) = leaves_of(self.cx, term).filter(|_| self.cx.meaning().value_of(term).is_some())
        else {
            return value;
        };
        let number = provenance::of_number(self.formulas);
        value
            .iter()
            .zip(leaves)
            .map(|(&scalar, leaf)| {
                if leaf.is_pointer {
                    self.as_pointer(scalar)
                } else {
                    Scalar { provenance: number, ..scalar }
                }
            })
            .collect()
    }

    /// A number gets the provenance of whatever lies at that address.
    pub fn as_pointer(&self, scalar: Scalar) -> Scalar {
        let (formulas, is_pointer) =
            (self.formulas, provenance::is_pointer(self.formulas, scalar.provenance));
        if formulas.is_true(is_pointer) {
            return scalar;
        }
        let exposed = provenance::of_pointer(
            formulas,
            self.world.objects.exposed_at(scalar.bits, &self.state.escaped),
            Base::Other,
        );
        Scalar { provenance: formulas.select(&is_pointer, &scalar.provenance, &exposed), ..scalar }
    }

    /// If the condition holds, others may use these pointers from now on.
    pub fn capture(&mut self, value: &[Scalar], condition: Word) {
        let formulas = self.formulas;
        for scalar in self.pinned(value.into()).iter() {
            let object = provenance::object(formulas, scalar.provenance);
            for (local, has_escaped) in self.state.escaped.iter_mut().enumerate() {
                *has_escaped = formulas
                    .or(*has_escaped, formulas.and(condition, self.world.objects.is_local(object, local)));
            }
            let when = formulas.and(self.guard(), condition);
            for (place, is_captured) in self.is_captured.iter_mut().enumerate() {
                *is_captured = formulas.or(
                    *is_captured,
                    formulas.and(when, provenance::is_based_on(formulas, scalar.provenance, Some(place))),
                );
            }
        }
    }

    pub fn alloca(&mut self, term: Term) -> Result<Scalar, String> {
        let (cx, formulas, side, always) =
            (self.cx, self.formulas, self.plan.side, self.formulas.truth(true));
        let number = self.world.objects.locals.iter().position(|local| local.terms[side] == Some(term));
        let number =
            number.filter(|_| cx.loops().innermost(self.block).is_none()).ok_or("an `alloca` in a loop")?;
        let size = match (
            cx.meaning()[term].args.first(),
            cx.meaning()[term].inst.map(|inst| &cx.function()[inst].detail),
        ) {
            (Some(&size), _) => self.decisive(size)?.bits,
            (_, Some(Detail::Alloca { ty, .. })) => {
                self.doubt(format!("the size of `{ty}`"), always);
                formulas.apply(format_smolstr!("size of {ty}"), &[], self.world.objects.width)
            }
            _ => return Err("an `alloca` of no type".into()),
        };
        let (guard, local) = (self.guard(), &mut self.world.objects.locals[number]);
        local.sizes[side] = if formulas.as_number(size).is_some() {
            size
        } else {
            formulas.select(&guard, &size, &local.sizes[side])
        };
        let (start, is_doubtful) = (local.start, local.is_pairing_doubtful);
        if local.terms.iter().all(Option::is_some) {
            self.claim(
                "the size of an `alloca`",
                number.to_string(),
                formulas.truth(formulas.as_number(size).is_none()),
                &[size],
            );
        }
        self.doubt("which `alloca` stands for which", formulas.truth(is_doubtful));
        Ok(Scalar {
            provenance: provenance::of_pointer(formulas, provenance::local(formulas, number), Base::Other),
            ..Scalar::defined(formulas, start)
        })
    }

    /// The result of an operation on one lane, with the provenance that it passes on or gives away.
    pub fn derived(&mut self, op: &Op, flags: Flags, operands: &[Scalar], result: Scalar) -> Scalar {
        let formulas = self.formulas;
        match (op, operands) {
            (Op::PointerAdd, &[base, offset]) => {
                let base = self.as_pointer(base);
                let result = Scalar { provenance: base.provenance, ..result };
                if !flags.contains(Flags::INBOUNDS) || self.world.objects.is_flat {
                    return result;
                }
                let extent =
                    self.world.objects.extent(provenance::object(formulas, base.provenance), self.plan.side);
                let is_within = |address| formulas.at_most(formulas.sub(address, extent.start), extent.size);
                let stays = formulas.or(
                    formulas.is_zero(offset.bits),
                    formulas.and(is_within(base.bits), is_within(result.bits)),
                );
                result.poison_if(formulas, formulas.not(stays))
            }
            (Op::Reinterpret, _) => {
                self.capture(operands, formulas.truth(true));
                result
            }
            _ => result,
        }
    }

    /// Whether so many bytes from a pointer on lie in its object, and that has not been freed.
    pub fn is_dereferenceable(&mut self, pointer: Scalar, length: Word) -> Word {
        let formulas = self.formulas;
        if self.world.objects.is_flat {
            return formulas.truth(true);
        }
        let extent =
            self.world.objects.extent(provenance::object(formulas, pointer.provenance), self.plan.side);
        let fits =
            formulas.at_most(formulas.sub(pointer.bits, extent.start), formulas.sub(extent.size, length));
        let call_before =
            formulas.sub(extent.freed_by, formulas.unsigned(formulas.width_of(extent.freed_by), 1));
        let is_freed = formulas.not(formulas.at_most(self.state.last_freeing, call_before));
        formulas.but_not(formulas.and(formulas.at_most(length, extent.size), fits), is_freed)
    }
}
