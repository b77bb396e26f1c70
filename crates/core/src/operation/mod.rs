//! The generic operations, in which IR and every target are described. They follow the LangRef, poison included.

mod identities;
mod semantics;
#[cfg(test)]
mod tests;
mod uninterpreted;

use std::sync::Arc;

use irlens_ir::{Block, Int, IntPredicate, Name, Slot};

pub(crate) use self::identities::{Identity, identity};
pub(crate) use self::semantics::{Arithmetic, Evaluated, Numbers, apply, evaluate};
pub(crate) use self::uninterpreted::Uninterpreted;

/// Unless it says otherwise, an operation's operands have the shape of its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// For a vector, the number in every lane.
    Constant(Int),
    /// Any bits, and not always the same.
    Undef,
    Poison,
    /// An argument, or a value that a fragment leaves undefined.
    Argument,
    /// What a physical register holds when the function is entered.
    Register(Name),
    /// The address of a global or of an external symbol.
    Global(Name),
    /// The address of a stack object or a pool entry of a MIR function.
    Slot(Slot),
    /// The address of fresh stack memory. Its operand, if it has one, is the size in bytes.
    Alloca {
        align: u64,
    },
    Copy,
    /// One operand for each of these predecessors.
    Phi(Arc<[Block]>),
    Binary(BinaryOp),
    Unary(UnaryOp),
    /// High half, low half, amount. The amount is taken modulo the width.
    FunnelLeft,
    FunnelRight,
    /// One bit: whether an `Add`, `Sub` or `Mul` of the two operands overflows.
    Overflows {
        op: BinaryOp,
        signed: bool,
    },
    /// One bit.
    Compare(IntPredicate),
    /// A one-bit condition, the value if it is 1, the value if it is 0.
    Select,
    /// To a strictly greater width, as are `SignExtend` and `AnyExtend`.
    ZeroExtend,
    SignExtend,
    /// The new bits are undefined.
    AnyExtend,
    /// To a strictly smaller width.
    Truncate,
    /// A pointer plus a byte offset. The result points into the same object.
    PointerAdd,
    /// The same bits as another type: between pointer, integer and float.
    Reinterpret,
    Freeze,
    /// A vector of these scalars.
    BuildVector,
    /// A vector and an index of any width.
    ExtractLane,
    /// A vector, a scalar and an index of any width.
    InsertLane,
    /// Lanes of two equally shaped vectors, numbered through both; -1 is a poison lane.
    Shuffle(Arc<[i32]>),
    /// The bits at an address. An extending load is an extension of this.
    Load,
    /// Address, value. It has no result, nor have the next three.
    Store,
    /// Address, byte, length.
    FillMemory,
    /// Destination, source, length.
    MoveMemory,
    /// Its one-bit operand is 1 whenever it is reached.
    Assume,
    /// A call of this function with these arguments. It may give anything.
    Call(Name),
    /// A pure function of its operands. For a call, its site says how they are passed.
    Opaque(Uninterpreted),
    /// Anything. Its operands, if any, are what it is known to depend on.
    Unknown(Cause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// Dividing by zero is undefined behaviour, as is overflow in `SDiv` and `SRem`.
    UDiv,
    SDiv,
    URem,
    SRem,
    /// A shift by the width or more is poison.
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum UnaryOp {
    /// With `nsw`, the least signed number gives poison.
    Abs,
    CountOnes,
    LeadingZeros {
        zero_is_poison: bool,
    },
    TrailingZeros {
        zero_is_poison: bool,
    },
    SwapBytes,
    ReverseBits,
}

/// Why a term is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// The opcode is in no table.
    NoMeaning,
    /// The operands are not what the opcode takes.
    IllFormed,
    /// Its type has no width that we can compute with.
    NoWidth,
    /// An indirect call or an exception: something outside decides it.
    Outside,
    /// It reads and writes through its first operand as many bytes as its second has, if it has one.
    Update,
    Fence,
    /// No definition of this register or stack slot is known to reach here, or a call overwrote it.
    AmbiguousRegister(Name),
    /// It comes from, or through, code that the text leaves out.
    Omitted,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax | UAddSat | SAddSat)
    }

    /// As IR spells the instruction or the intrinsic.
    pub fn name(self) -> &'static str {
        BinaryOp::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<BinaryOp> {
        BinaryOp::NAMES.iter().find(|(_, spelled)| *spelled == name).map(|&(op, _)| op)
    }

    pub const NAMES: [(BinaryOp, &str); 21] = [
        (BinaryOp::Add, "add"),
        (BinaryOp::Sub, "sub"),
        (BinaryOp::Mul, "mul"),
        (BinaryOp::UDiv, "udiv"),
        (BinaryOp::SDiv, "sdiv"),
        (BinaryOp::URem, "urem"),
        (BinaryOp::SRem, "srem"),
        (BinaryOp::Shl, "shl"),
        (BinaryOp::LShr, "lshr"),
        (BinaryOp::AShr, "ashr"),
        (BinaryOp::And, "and"),
        (BinaryOp::Or, "or"),
        (BinaryOp::Xor, "xor"),
        (BinaryOp::UMin, "umin"),
        (BinaryOp::UMax, "umax"),
        (BinaryOp::SMin, "smin"),
        (BinaryOp::SMax, "smax"),
        (BinaryOp::UAddSat, "uadd.sat"),
        (BinaryOp::SAddSat, "sadd.sat"),
        (BinaryOp::USubSat, "usub.sat"),
        (BinaryOp::SSubSat, "ssub.sat"),
    ];
}

impl UnaryOp {
    /// As IR spells the intrinsic.
    pub fn name(self) -> &'static str {
        match self {
            UnaryOp::Abs => "abs",
            UnaryOp::CountOnes => "ctpop",
            UnaryOp::LeadingZeros { .. } => "ctlz",
            UnaryOp::TrailingZeros { .. } => "cttz",
            UnaryOp::SwapBytes => "bswap",
            UnaryOp::ReverseBits => "bitreverse",
        }
    }
}

impl Cause {
    /// A clause that can follow "because".
    pub fn describe(&self) -> String {
        match self {
            Cause::NoMeaning => "this opcode has no meaning here".into(),
            Cause::IllFormed => "its operands are not what its opcode takes".into(),
            Cause::NoWidth => "its type has no width to compute with".into(),
            Cause::Outside | Cause::Update | Cause::Fence => {
                "something outside this function decides it".into()
            }
            Cause::AmbiguousRegister(name) => {
                format!("no known definition of {} reaches it", with_sigil(name))
            }
            Cause::Omitted => "it may come from code that the text leaves out".into(),
        }
    }
}

bitflags::bitflags! {
    /// What an instruction may do besides giving its results.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Effects: u8 {
        const READS = 1 << 0;
        const WRITES = 1 << 1;
        /// Volatile, or atomic and ordered.
        const ORDERED = 1 << 2;
        /// A branch, a return or another terminator.
        const CONTROL = 1 << 3;
        const CALL = 1 << 4;
        /// Its terms do not tell all that it does to memory or control.
        const UNTOLD = 1 << 5;
        /// It only describes the program for a debugger.
        const DEBUG = 1 << 6;
        /// It stands for code that the text leaves out.
        const OMITTED = 1 << 7;
        const ANYTHING = Self::READS.bits() | Self::WRITES.bits() | Self::UNTOLD.bits();
    }
}

/// A register as MIR spells it. Only the name of a physical one is kept without its sigil.
pub(crate) fn with_sigil(register: &str) -> String {
    format!("{}{register}", if register.starts_with('%') { "" } else { "$" })
}
