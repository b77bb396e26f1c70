//! A run of bytes that an instruction accesses.

use irlens_ir::Inst;
use smallvec::SmallVec;

use super::alias::{Address, AddressKey, Described, Tags};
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
    pub size: Size,
    pub(super) tags: Tags,
    /// The pointer as the text has it, which only LLVM mode goes by.
    pub(super) spelled: Option<Term>,
    /// What a MIR memory operand says of it.
    pub(super) described: Option<Described>,
}

impl Location {
    /// Equal keys are equal pointers. None if the address is unknown, or of another iteration.
    pub fn key(&self) -> Option<AddressKey> {
        self.address.as_ref()?.key()
    }

    /// The same number of bytes, `offset` bytes further on.
    pub fn shifted(mut self, offset: i64) -> Location {
        if let Some(address) = self.address.as_mut().filter(|_| offset != 0) {
            address.add_offset(offset);
            (address.is_exact, address.is_in_bounds) = (false, false);
            (self.spelled, self.described) = (None, None);
        }
        self
    }

    /// The pointer that the address is derived from, and the distance from it if that is constant.
    pub fn base(&self) -> Option<(Term, Option<i64>)> {
        let address = self.address.as_ref()?;
        Some((address.base.term, address.indices.is_empty().then_some(address.offset)))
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
