//! A run of bytes that an instruction accesses.

use irlens_ir::Inst;
use smallvec::SmallVec;

use super::alias::{Address, Described, Tags};
use crate::meaning::Term;

/// How far an access extends from its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Size {
    Exact(u64),
    AtMost(u64),
    /// Any bytes from the address on.
    After,
    /// Any bytes of the object that the address points into.
    Anywhere,
}

impl Size {
    pub fn exact(self) -> Option<u64> {
        match self {
            Size::Exact(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn limit(self) -> Option<u64> {
        match self {
            Size::Exact(bytes) | Size::AtMost(bytes) => Some(bytes),
            Size::After | Size::Anywhere => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    /// None for a machine instruction of which only the memory operand is understood.
    pub(super) address: Option<Address>,
    /// As in [`Touch`](super::footprint::Touch).
    pub(super) space: u32,
    pub size: Size,
    pub(super) tags: Tags,
    /// The pointer as the text has it, which only LLVM mode goes by.
    pub(super) spelled: Option<Term>,
    /// What a MIR memory operand says of it.
    pub(super) described: Option<Described>,
}

impl Location {
    /// The pointer that the address is derived from.
    pub(super) fn base(&self) -> Option<Term> {
        Some(self.address.as_ref()?.base.term)
    }

    /// The base, if the location is sure to lie in the object that it points into.
    pub fn object(&self) -> Option<Term> {
        self.address
            .as_ref()
            .filter(|address| address.is_derived && !address.base.is_stale)
            .map(|address| address.base.term)
    }
}

/// The memory that an instruction depends on, as seen from some point of a walk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub inst: Inst,
    /// One for each pointer that the instruction accesses, in the order of its operands.
    pub locations: SmallVec<[Location; 1]>,
    pub(super) tags: Tags,
}
