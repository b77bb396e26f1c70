//! The objects that pointers reach, and where they may lie.
//!
//! Of an object outside the function nothing is known but its number, so its place and size are uninterpreted functions
//! of that. Globals have fixed numbers. Machine code has no provenance, so all its memory is one object.

use std::collections::BTreeSet;

use irlens_ir::{Global, GlobalKind, Linkage, Module, Name};

use super::locals::Local;
use super::provenance::{self, Base, NOWHERE, NUMBER_BITS, OBJECT_BITS};
use super::values::{Scalar, is_misaligned};
use crate::context::Context;
use crate::interpreter::final_initializer;
use crate::operation::Arithmetic;
use crate::solver::{Formulas, Word};

/// Each pair of them has an axiom, and each must be able to have a number of its own.
const MOST_OBJECTS: usize = 250;

pub(super) struct Objects<'a> {
    pub formulas: &'a Formulas,
    modules: [&'a Module; 2],
    /// Of an address.
    pub width: u32,
    pub is_flat: bool,
    null_is_valid: bool,
    /// Each has the number after its place.
    pub globals: Vec<GlobalObject>,
    pub locals: Vec<Local>,
    /// The objects outside whose extents have been asked for.
    pub met: BTreeSet<Word>,
}

pub(super) struct GlobalObject {
    pub name: Name,
    /// It may be larger unless it is exact.
    size: u64,
    is_exact: bool,
    pub align: u64,
    pub is_constant: bool,
    /// Only this module can name it.
    pub is_internal: bool,
    pub is_declared: bool,
    /// Which of the two functions name it.
    pub is_named_by: [bool; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub start: Word,
    pub size: Word,
    pub is_read_only: Word,
    /// The number of the call that frees it, or 0.
    pub freed_by: Word,
}

pub(super) const CALL_NUMBER_BITS: u32 = 16;

impl<'a> Objects<'a> {
    pub fn new(
        formulas: &'a Formulas,
        functions: [&'a Context<'a>; 2],
        locals: Vec<Local>,
        null_is_valid: bool,
    ) -> Objects<'a> {
        let (modules, is_flat) = (functions.map(|cx| cx.module()), functions[0].function().is_mir());
        Objects {
            formulas,
            modules,
            width: modules[0].pointer_bits(0),
            is_flat,
            null_is_valid,
            globals: Vec::new(),
            locals,
            met: BTreeSet::new(),
        }
    }

    pub fn numbered(&self, number: u64) -> Word {
        self.formulas.unsigned(OBJECT_BITS, number)
    }

    /// The address of a global. Fails with what is not covered.
    pub fn global(&mut self, name: &Name, side: usize) -> Result<Scalar, String> {
        let place = self.globals.iter().position(|global| global.name == *name).unwrap_or(self.globals.len());
        if place == self.globals.len() {
            self.globals.push(self.described(name, side)?);
        }
        self.globals[place].is_named_by[side] = true;
        let (formulas, object) = (self.formulas, self.numbered(place as u64 + 1));
        let is_table = self.globals[place].is_constant && !self.is_flat;
        let own = if self.is_flat { self.numbered(NOWHERE) } else { object };
        let provenance =
            provenance::of_pointer(formulas, own, if is_table { Base::Constant } else { Base::Other });
        Ok(Scalar { provenance, ..Scalar::defined(formulas, self.outside(object).start) })
    }

    fn described(&self, name: &Name, side: usize) -> Result<GlobalObject, String> {
        let found = self.modules.map(|module| module.global(name).map(|global| (module, global)));
        let mut object = GlobalObject {
            name: name.clone(),
            size: 1,
            is_exact: false,
            align: 1,
            is_constant: false,
            is_internal: false,
            is_declared: false,
            is_named_by: [false; 2],
        };
        let Some((module, global)) = found[side].or(found[1 - side]) else { return Ok(object) };
        let essence = |(module, global): (&'a Module, &'a Global)| {
            let variable = global.variable();
            let contents = variable.filter(|it| it.constant).map(|_| final_initializer(module, global));
            (variable.map(|it| module.llvm_sizes().allocation_size(&it.ty)), contents)
        };
        let aligns = found.map(|it| {
            it.and_then(|(module, global)| {
                global.align.or_else(|| module.llvm_sizes().abi_align(&global.variable()?.ty))
            })
        });
        if found.iter().flatten().any(|&other| essence(other) != essence((module, global)))
            || aligns[1].is_some() && aligns[1] < aligns[0]
        {
            return Err(format!("a change to the definition of `@{name}`"));
        } else if global.linkage == Linkage::ExternWeak
            || global.address_space != 0
            || matches!(global.kind, GlobalKind::Alias(_) | GlobalKind::IFunc)
        {
            return Err(format!("a global such as `@{name}`"));
        }
        let size = essence((module, global)).0.unwrap_or(Some(1));
        (object.size, object.is_exact) =
            (size.unwrap_or(0), size.is_some() && final_initializer(module, global).is_some());
        object.is_constant = global.variable().is_none_or(|variable| variable.constant);
        Ok(GlobalObject {
            align: aligns[0].max(aligns[1]).unwrap_or(1),
            is_internal: global.linkage.is_local(),
            is_declared: size.is_some(),
            ..object
        })
    }

    /// The object of a pointer that is made from a number. It is any that is not private.
    pub fn exposed_at(&self, address: Word, escaped: &[Word]) -> Word {
        let (formulas, nowhere) = (self.formulas, self.numbered(NOWHERE));
        let any = self.reachable(formulas.apply("object at".into(), &[address], OBJECT_BITS), escaped);
        let is_nowhere = formulas.and(formulas.truth(!self.null_is_valid), formulas.is_zero(address));
        if self.is_flat { nowhere } else { formulas.select(&is_nowhere, &nowhere, &any) }
    }

    /// An object that others can reach: this one, unless it is a local that has not escaped.
    pub fn reachable(&self, any: Word, escaped: &[Word]) -> Word {
        self.formulas.select(&self.has_escaped(any, escaped), &any, &provenance::outside(self.formulas, any))
    }

    pub fn has_escaped(&self, object: Word, escaped: &[Word]) -> Word {
        self.formulas.any(
            escaped
                .iter()
                .enumerate()
                .map(|(local, &has)| self.formulas.and(has, self.is_local(object, local))),
        )
    }

    pub fn is_local(&self, object: Word, number: usize) -> Word {
        self.formulas.equal(object, provenance::local(self.formulas, number))
    }

    pub fn extent(&mut self, object: Word, side: usize) -> Extent {
        let (formulas, is_local) = (self.formulas, provenance::is_local(self.formulas, object));
        let outside = self.outside(if formulas.is_true(is_local) {
            self.numbered(NOWHERE)
        } else {
            provenance::outside(formulas, object)
        });
        let (mut start, mut size) = (outside.start, outside.size);
        for (number, local) in self.locals.iter().enumerate() {
            let is_it = self.is_local(object, number);
            (start, size) = (
                formulas.select(&is_it, &local.start, &start),
                formulas.select(&is_it, &local.sizes[side], &size),
            );
        }
        let freed_by = formulas.select(&is_local, &formulas.unsigned(CALL_NUMBER_BITS, 0), &outside.freed_by);
        Extent { start, size, is_read_only: formulas.but_not(outside.is_read_only, is_local), freed_by }
    }

    /// What is known of a global or of nowhere stands in place of the functions, and is an axiom for the other ways to it.
    fn outside(&mut self, object: Word) -> Extent {
        let (formulas, any) = (self.formulas, self.uninterpreted(object));
        let (zero, never) = (formulas.unsigned(self.width, 0), formulas.unsigned(CALL_NUMBER_BITS, 0));
        self.met.insert(object);
        match self.global_at(object) {
            Some(global) => Extent {
                size: if global.is_exact { formulas.unsigned(self.width, global.size) } else { any.size },
                is_read_only: if global.is_declared {
                    formulas.truth(global.is_constant)
                } else {
                    any.is_read_only
                },
                freed_by: never,
                ..any
            },
            None if object == self.numbered(NOWHERE) => {
                Extent { start: zero, size: zero, is_read_only: formulas.truth(false), freed_by: never }
            }
            None => any,
        }
    }

    pub fn uninterpreted(&self, object: Word) -> Extent {
        let of = |name: &str, width| {
            self.formulas.apply(name.into(), &[self.formulas.extract(object, 0, NUMBER_BITS)], width)
        };
        Extent {
            start: of("start", self.width),
            size: of("size", self.width),
            is_read_only: of("read-only", 1),
            freed_by: of("freed by", CALL_NUMBER_BITS),
        }
    }

    pub fn global_at(&self, object: Word) -> Option<&GlobalObject> {
        self.globals.get(self.formulas.as_number(object)?.to_u64()?.checked_sub(1)? as usize)
    }

    /// What holds in every world, and what holds besides in the plain ones, which the interpreter can stage.
    pub fn axioms(&mut self) -> Result<[Vec<Word>; 2], String> {
        if self.met.len() + self.locals.len() > MOST_OBJECTS {
            return Err("a function that reaches so many objects".into());
        }
        let (formulas, nowhere) = (self.formulas, self.numbered(NOWHERE));
        let objects =
            Vec::from_iter(self.met.iter().copied().chain((!self.met.is_empty()).then_some(nowhere)));
        let objects = Vec::from_iter(objects.into_iter().map(|object| (object, self.outside(object))));
        let [mut always, mut plainly] = [Vec::new(), Vec::new()];
        for (place, &(object, extent)) in objects.iter().enumerate() {
            let (any, global) = (self.uninterpreted(object), self.global_at(object));
            let parts = |it: Extent| [it.start, it.size, it.is_read_only, it.freed_by];
            always.extend(
                parts(any).into_iter().zip(parts(extent)).map(|(any, known)| formulas.equal(any, known)),
            );
            let may_start_at_null = formulas
                .or(formulas.truth(self.null_is_valid && global.is_none()), formulas.equal(object, nowhere));
            always.push(formulas.or(may_start_at_null, formulas.not(formulas.is_zero(extent.start))));
            always.push(self.fits(extent.start, extent.size));
            always.extend(
                global.map(|it| formulas.at_most(formulas.unsigned(self.width, it.size), extent.size)),
            );
            always.extend(global.map(|it| formulas.not(is_misaligned(formulas, extent.start, it.align))));
            plainly.push(formulas.is_zero(extent.freed_by));
            for &(other, other_extent) in &objects[..place] {
                let (other_global, is_same) = (self.global_at(other), formulas.equal(object, other));
                let is_apart = formulas
                    .or(is_same, self.are_apart([extent, other_extent].map(|it| (it.start, it.size))));
                // Constants may be merged, and a freed object's place may be used again.
                let may_overlap = match (global, other_global) {
                    (Some(one), Some(other)) => {
                        formulas.truth([one, other].iter().all(|it| it.is_constant || !it.is_declared))
                    }
                    (None, None) => {
                        formulas.not(formulas.is_zero(formulas.or(extent.freed_by, other_extent.freed_by)))
                    }
                    _ => formulas.truth(false),
                };
                always.push(formulas.or(may_overlap, is_apart));
                plainly.push(is_apart);
                // LLVM may know that no one else has such an address.
                let is_hidden = global.or(other_global).is_some_and(|it| it.is_internal);
                plainly.extend((is_hidden && object != other).then(|| formulas.not(is_same)));
            }
        }
        self.place_locals(&Vec::from_iter(objects.iter().map(|it| it.1)), &mut always, &mut plainly);
        Ok([always, plainly]
            .map(|axioms| axioms.into_iter().filter(|&axiom| !formulas.is_true(axiom)).collect()))
    }

    /// Two locals with lifetimes may share a place.
    fn place_locals(&self, outside: &[Extent], always: &mut Vec<Word>, plainly: &mut Vec<Word>) {
        for side in 0..2 {
            let own = Vec::from_iter(self.locals.iter().filter(|local| local.terms[side].is_some()));
            for (place, local) in own.iter().enumerate() {
                let range = (local.start, local.sizes[side]);
                always
                    .extend([self.fits(range.0, range.1), self.formulas.not(self.formulas.is_zero(range.0))]);
                always.extend(outside.iter().map(|other| self.are_apart([range, (other.start, other.size)])));
                for other in &own[..place] {
                    let axioms = if local.has_lifetime[side] && other.has_lifetime[side] {
                        &mut *plainly
                    } else {
                        &mut *always
                    };
                    axioms.push(self.are_apart([range, (other.start, other.sizes[side])]));
                }
            }
        }
    }

    /// No object wraps round, or takes more than half of the addresses.
    fn fits(&self, start: Word, size: Word) -> Word {
        let formulas = self.formulas;
        formulas
            .but_not(formulas.at_most(size, formulas.not(start)), formulas.extract(size, self.width - 1, 1))
    }

    pub fn are_apart(&self, [(one, size), (other, other_size)]: [(Word, Word); 2]) -> Word {
        let formulas = self.formulas;
        let ends_before = |start, size, next| {
            formulas.or(formulas.is_zero(size), formulas.at_most(formulas.add(start, size), next))
        };
        formulas.or(ends_before(one, size, other), ends_before(other, other_size, one))
    }
}
