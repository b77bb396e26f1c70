//! Operands. IR has values, blocks and metadata; the other kinds are MIR's.

use std::sync::Arc;

use super::{Block, Metadata, Name, Predicate, Value};
use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub kind: OperandKind,
    pub flags: OperandFlags,
    /// The `sub_32` of `%1.sub_32`.
    pub subregister: Option<Name>,
    /// In IR, the value without its type or attributes. In MIR, the whole operand.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OperandKind {
    /// An IR value or constant, or a MIR virtual register.
    Value(Value),
    Block(Block),
    Metadata(Metadata),
    /// `$w0`, without the sigil. `$noreg` is `NoRegister`.
    Physical(Name),
    NoRegister,
    Immediate(i64),
    /// A typed number in MIR, such as `i32 5` or `float 1.0`: a value of kind `Constant`.
    Constant(Value),
    Global {
        name: Name,
        offset: i64,
    },
    /// `&name` or `<mcsymbol name>`.
    Symbol {
        name: Name,
        offset: i64,
    },
    Slot {
        slot: Slot,
        offset: i64,
    },
    Predicate(Predicate),
    /// `intrinsic(@llvm.foo)`, as `llvm.foo`.
    Intrinsic(Name),
    /// `%subreg.sub_32`, as `sub_32`.
    SubregisterIndex(Name),
    /// `csr_64` or `CustomRegMask(…)`, as spelled.
    RegisterMask(Name),
    /// `shufflemask(0, undef)`, with -1 for `undef`.
    ShuffleMask(Arc<[i32]>),
    /// `target-index(name) + 8`.
    TargetIndex {
        name: Name,
        offset: i64,
    },
    /// Anything else, as spelled: a block address, a CFI directive, an assembly string.
    Other(Name),
}

/// A numbered thing that belongs to a MIR function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Stack(u32),
    FixedStack(u32),
    ConstantPool(u32),
    JumpTable(u32),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct OperandFlags: u16 {
        /// Before the `=`, or marked `def` or `implicit-def`.
        const DEF = 1 << 0;
        const IMPLICIT = 1 << 1;
        const DEAD = 1 << 2;
        const KILLED = 1 << 3;
        const UNDEF = 1 << 4;
        const INTERNAL = 1 << 5;
        const EARLY_CLOBBER = 1 << 6;
        const DEBUG_USE = 1 << 7;
        const RENAMABLE = 1 << 8;
        const TIED = 1 << 9;
        /// It has `target-flags(…)`, so a symbol stands for some relocation of its address.
        const TARGET_FLAGS = 1 << 10;
    }
}

impl Operand {
    pub fn new(kind: OperandKind, span: Span) -> Operand {
        Operand { kind, flags: OperandFlags::empty(), subregister: None, span }
    }

    /// The IR value or virtual register.
    pub fn value(&self) -> Option<Value> {
        match self.kind {
            OperandKind::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn block(&self) -> Option<Block> {
        match self.kind {
            OperandKind::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn immediate(&self) -> Option<i64> {
        match self.kind {
            OperandKind::Immediate(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_def(&self) -> bool {
        self.flags.contains(OperandFlags::DEF)
    }

    pub fn is_implicit(&self) -> bool {
        self.flags.contains(OperandFlags::IMPLICIT)
    }
}
