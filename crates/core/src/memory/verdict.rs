//! The answer to "can these touch the same bytes?", with its reason.

use irlens_ir::{Inst, Slot};

use crate::meaning::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "these are LLVM's names")]
pub(crate) enum AliasResult {
    NoAlias,
    MayAlias,
    /// They start at the same byte.
    MustAlias,
    /// They share bytes, and the first starts this far after the second.
    PartialAlias(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub result: AliasResult,
    pub(super) reason: Reason,
    /// The reason speaks of the IR that is embedded in a MIR file.
    pub(super) is_embedded: bool,
}

/// Terms are the bases of the addresses unless they are named otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", prefix = "alias.")]
pub(super) enum Reason {
    // Two locations do not alias.
    Empty,
    Nowhere,
    DistinctObjects(Term, Term),
    NotFromCaller {
        local: Term,
        outside: Term,
    },
    NotEscaped {
        local: Term,
        fetched: Term,
    },
    TooSmall {
        object: Term,
        size: u64,
    },
    PastTheOther {
        object: Term,
    },
    /// Also the reason of a partial overlap.
    Distance {
        base: Term,
        bytes: u64,
    },
    Stride {
        base: Term,
        modulus: u64,
    },
    Ranges {
        base: Term,
    },
    EveryChoice(Term),
    InStep(Term, Term),
    Types(u32, u32),
    Scopes,
    DistinctSlots(Slot, Slot),
    SpillSlot(Slot),
    /// Also the reason of an overlap within one slot.
    SlotDistance {
        slot: Slot,
        bytes: u64,
    },

    // They overlap, or may.
    SameAddress,
    Unrelated(Term, Term),
    Escaped {
        local: Term,
        at: Inst,
    },
    UnknownIndex {
        base: Term,
        index: Term,
    },
    UnknownExtent {
        base: Term,
    },
    OtherIteration(Term),
    SomeChoice(Term),
    NoAddress,
    AddressSpaces(u32, u32),

    // A write leaves a query alone.
    Marker,
    OnlyReads,
    WritesNothingVisible,
    /// Other code has no pointer with which to write it or, if the flag is false, to access it at all.
    OutOfReach {
        local: Term,
        is_for_writing: bool,
    },
    TailCall(Term),
    NotErrno,
    OperatorNew,
    Constant(Term),
    Invariant,

    // It does not.
    Allocates(Term),
    PassedForWriting(Term),
    WritesAnywhere(Option<Term>),
    ReadsAnywhere(Option<Term>),
    SharedState,
    Errno,
    Ordered,
    BothVolatile,
    VolatileState,
    SharedRead,
    FreesStack(Term),
    Opaque,
}

impl Verdict {
    pub(super) fn new(result: AliasResult, reason: Reason) -> Verdict {
        Verdict { result, reason, is_embedded: false }
    }

    pub(super) fn no(reason: Reason) -> Verdict {
        Verdict::new(AliasResult::NoAlias, reason)
    }

    pub(super) fn may(reason: Reason) -> Verdict {
        Verdict::new(AliasResult::MayAlias, reason)
    }

    pub(super) fn is_no(self) -> bool {
        self.result == AliasResult::NoAlias
    }

    /// The instruction at which a local object escapes, if that is the reason.
    pub fn escape(self) -> Option<Inst> {
        if let (Reason::Escaped { at, .. }, false) = (self.reason, self.is_embedded) {
            Some(at)
        } else {
            None
        }
    }

    pub fn is_about_errno(self) -> bool {
        self.reason == Reason::Errno
    }

    pub(super) fn is_may(self) -> bool {
        self.result == AliasResult::MayAlias
    }
}
