//! What only MIR has: memory operands, and the function's frame, tables and properties.

use super::instruction::find_attachment;
use super::{AtomicOrdering, Attachment, Block, Metadata, Name, Slot, Type, TypedConstant, Value};
use crate::Span;

/// `(volatile load (s32) from %ir.p + 4, align 4, !tbaa !3)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryOperand {
    pub flags: MemoryFlags,
    /// The quoted flags of a target, such as `"aarch64-strided-access"`.
    pub target_flags: Vec<Name>,
    /// `Unknown` for `unknown-size`. The old `load 4` is `Int(32)`.
    pub ty: Type,
    pub pointee: Pointee,
    pub offset: i64,
    pub align: Option<u64>,
    pub base_align: Option<u64>,
    pub address_space: Option<u32>,
    pub ordering: AtomicOrdering,
    pub failure_ordering: AtomicOrdering,
    pub sync_scope: Option<Name>,
    /// `tbaa`, `alias.scope`, `noalias`, `range`.
    pub attachments: Vec<Attachment>,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MemoryFlags: u8 {
        const LOAD = 1 << 0;
        const STORE = 1 << 1;
        const VOLATILE = 1 << 2;
        const NON_TEMPORAL = 1 << 3;
        const DEREFERENCEABLE = 1 << 4;
        const INVARIANT = 1 << 5;
    }
}

/// What a memory operand says that it accesses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pointee {
    Unknown,
    /// `%ir.p` or `%ir.5`, as `p` or `5`: a value of the embedded IR function.
    IrValue(Name),
    Global(Name),
    /// A constant expression in backticks, without them.
    IrConstant(Name),
    Slot(Slot),
    /// `stack`, `got`, `jump-table`, `constant-pool`, `call-entry @f` or `custom "x"`, as spelled.
    Pseudo(Name),
}

impl MemoryOperand {
    pub fn attachment(&self, kind: &str) -> Option<&Metadata> {
        find_attachment(&self.attachments, kind)
    }
}

/// The parts of a MIR document outside its body.
#[derive(Clone, Debug, Default)]
pub struct MachineInfo {
    pub legalized: bool,
    pub selected: bool,
    pub failed_isel: bool,
    /// The header says that the function is no longer in SSA form.
    pub has_left_ssa: bool,
    pub live_ins: Vec<LiveIn>,
    /// In the order of their slots.
    pub stack_objects: Vec<StackObject>,
    /// Each table's number and targets, in the order of the numbers.
    pub jump_tables: Vec<(u32, Vec<Block>)>,
    /// Each constant-pool entry's number and value, where the value is an IR constant.
    pub constants: Vec<(u32, TypedConstant)>,
    /// The entries of `registers:`, each with the span of its whole lines.
    pub declared_registers: Vec<(Value, Span)>,
    /// The registers of which the header says something that llc reads only of a numbered one: a hint,
    /// flags, or a field of the target's.
    pub number_bound: Vec<Value>,
    /// The text is a `MachineFunction` dump, whose header is not YAML.
    pub is_dump: bool,
}

#[derive(Clone, Debug)]
pub struct LiveIn {
    pub physical: Name,
    pub virtual_register: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct StackObject {
    /// `Slot::Stack` or `Slot::FixedStack`.
    pub slot: Slot,
    /// The `alloca` that it came from.
    pub name: Option<Name>,
    pub offset: i64,
    /// Its place in the block of locals, if one has been laid out before the rest of the frame.
    pub local_offset: Option<i64>,
    /// None if the size varies.
    pub size: Option<u64>,
    pub align: Option<u64>,
    pub spill_slot: bool,
}
