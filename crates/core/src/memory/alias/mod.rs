//! Alias analysis: can two locations share a byte?
//!
//! An address is taken apart into a base, a constant offset and scaled indices. Addresses with one
//! base are compared by arithmetic. Otherwise the question is whether the bases can point into one
//! object, for an access must stay inside the object that its pointer was derived from. A base that
//! a PHI or a select chooses is replaced by each of its choices. Last, type and scope tags are
//! promises that certain accesses never overlap.
//!
//! A value in a loop has another instance in each iteration, so its name alone proves no equality.
//! Both locations of a question are as seen from one point of the run, and a leaf that may be from
//! another iteration is marked stale. A stale leaf is equal to nothing, not even to itself.

mod address;
mod bounds;
mod choices;
mod cycles;
mod decompose;
mod escape;
mod exposure;
mod machine;
mod objects;
mod offsets;
mod tags;

use std::cell::{OnceCell, RefCell};

pub(super) use address::{Address, AddressKey, Reading};
use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Slot};
pub(super) use machine::{Described, Region};
pub(super) use objects::Kind as ObjectKind;
use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use tags::Tags;
pub(crate) use tags::are_disjoint_types;

use super::location::Size;
use super::verdict::{Reason, Verdict};
use crate::context::Context;
use crate::meaning::{Op, Term};
use crate::view::Mode;

/// What has been worked out about one function's pointers so far.
#[derive(Default)]
pub(super) struct AliasCache {
    addresses: RefCell<FxHashMap<Term, Address>>,
    objects: RefCell<SecondaryMap<Term, Option<objects::Object>>>,
    choices: RefCell<choices::Listed>,
    /// Terms that value numbering has found equal to earlier ones.
    leaders: RefCell<SecondaryMap<Term, Option<Term>>>,
    /// One term for each global and each stack slot.
    symbols: RefCell<FxHashMap<Op, Term>>,
    /// The inputs of PHIs that have too many to search.
    inputs: RefCell<FxHashMap<Term, FxHashMap<Block, Term>>>,
    tags: tags::Answers,
    cycles: OnceCell<cycles::Cycles>,
    escapes: OnceCell<escape::Escapes>,
    exposed_slots: OnceCell<FxHashSet<Slot>>,
}

#[derive(Clone, Copy)]
pub(super) struct Aliases<'a> {
    pub cx: &'a Context<'a>,
    pub cache: &'a AliasCache,
    pub mode: Mode,
}

/// An address with a size.
#[derive(Clone, Copy)]
pub(super) struct Extent<'a> {
    pub address: &'a Address,
    pub size: Size,
}

impl Aliases<'_> {
    fn is_precise(self) -> bool {
        self.mode == Mode::Precise
    }

    pub fn compare(self, first: Extent, second: Extent) -> Verdict {
        self.compare_within(first, second, choices::PAIRING_DEPTH)
    }

    /// `depth` is how many more times two PHIs or selects may be compared input by input.
    fn compare_within(self, first: Extent, second: Extent, depth: u32) -> Verdict {
        let verdict = self.compare_bases(first, second);
        if !verdict.is_may() || first.address.base.is(second.address.base) {
            return verdict;
        }
        self.compare_choices(first, second, depth).unwrap_or(verdict)
    }

    /// Compares without looking through PHIs and selects.
    fn compare_bases(self, first: Extent, second: Extent) -> Verdict {
        if first.size.limit() == Some(0) || second.size.limit() == Some(0) {
            Verdict::no(Reason::Empty)
        } else if first.address.base.is(second.address.base) {
            offsets::compare(first, second)
        } else {
            self.compare_objects(first, second)
        }
    }
}
