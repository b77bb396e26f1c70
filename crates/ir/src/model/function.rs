//! A function: arenas of blocks, instructions and values, over its own copy of its text.
//!
//! A function refers to globals, named types, attribute groups and metadata by name or number
//! alone. So it depends only on its text and the module's named types, and can be cached by content.

use std::fmt;
use std::ops::{Index, Range};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::{
    Constant, InstData, Language, MachineInfo, Name, Opcode, Operand, Signature, Slot, StackObject, Type,
};
use crate::{Diagnostic, Int, Span};

/// Blocks are numbered in the text's order, so the entry is 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// Instructions are numbered in the text's order. Debug records are not instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// An argument, a result, a virtual register or a constant. Equal constants are one value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "value");

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Name,
    pub language: Language,
    /// The function's text after paste clean-up. Every span in the function indexes it.
    pub text: String,
    /// None for MIR and for a lone body.
    pub signature: Option<Signature>,
    pub arguments: Vec<Value>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub insts: PrimaryMap<Inst, InstData>,
    pub values: PrimaryMap<Value, ValueData>,
    pub operands: Vec<Operand>,
    /// Every place where the text names a value or a block, in the text's order.
    pub mentions: Vec<Mention>,
    /// None for IR.
    pub machine: Option<Box<MachineInfo>>,
    /// False for MIR in which a virtual register is defined twice or in parts.
    pub is_ssa: bool,
    /// The text leaves out some code, and edges or instructions stand in for it.
    pub has_omissions: bool,
    /// If any is an error, the arenas may be incomplete and nothing may be analysed.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    /// In MIR, the number of `bb.3`.
    pub name: LocalName,
    /// The `for.body` of MIR's `bb.3.for.body`.
    pub ir_name: Option<Name>,
    /// The label, or an empty span at the first instruction if there is none.
    pub span: Span,
    pub insts: Range<u32>,
    /// The values of kind `Merge` at its start.
    pub merges: Vec<Value>,
    /// What MIR's `successors:` lists. None if there is no such line, and in IR.
    pub listed_successors: Option<Vec<Block>>,
    /// The physical registers of MIR's `liveins:`.
    pub live_ins: Vec<Name>,
    /// MIR's `landing-pad` or `ehfunclet-entry`.
    pub is_exception_pad: bool,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub kind: ValueKind,
    pub ty: Type,
    /// None for a constant.
    pub name: Option<LocalName>,
    /// A virtual register's class or bank; None for `_`.
    pub class: Option<Name>,
    /// Its name where it is defined. For a constant or a free value, its first use.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Argument(u32),
    /// Defined by this instruction; by the first of several if the function is not SSA.
    Result(Inst),
    /// Where a register's definitions meet at the start of this block, in MIR that has left SSA form.
    Merge(Block),
    Constant(Constant),
    /// Used but never defined, as in a fragment: an input, or a result of code that was left out.
    Free,
}

/// What follows the `%`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LocalName {
    Number(u32),
    Text(Name),
    /// One value of a register that has many, spelled in full: `$w8@7` or `%5@bb.3`. No text has such a name.
    Version(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The name alone, with its sigil: `%x` of `%x.sub_32:gpr(s32)`, `bb.3.body` or `then` of a label.
    pub span: Span,
    pub of: Named,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Value(Value),
    Block(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Definition,
    /// In an instruction's operand.
    Use,
    /// In a debug record or a `metadata` operand.
    Debug,
    /// Anywhere else: `successors:`, `virtual-reg:`, a jump table, `uselistorder`.
    Aside,
}

impl BlockData {
    /// A block with no instructions yet, the first of which will have this number.
    pub(crate) fn empty(name: LocalName, span: Span, first_inst: u32) -> BlockData {
        BlockData {
            name,
            ir_name: None,
            span,
            insts: first_inst..first_inst,
            merges: Vec::new(),
            listed_successors: None,
            live_ins: Vec::new(),
            is_exception_pad: false,
        }
    }
}

impl Function {
    pub fn is_mir(&self) -> bool {
        self.language == Language::Mir
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn entry(&self) -> Block {
        Block::new(0)
    }

    pub fn source(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn insts_of(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = Inst> + ExactSizeIterator + use<> {
        self[block].insts.clone().map(Inst::from_u32)
    }

    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.insts_of(block).next_back()
    }

    pub fn operands_of(&self, inst: Inst) -> &[Operand] {
        let range = &self[inst].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// The values and virtual registers that an instruction reads, IR's constants among them.
    pub fn inputs_of(&self, inst: Inst) -> impl Iterator<Item = Value> {
        self.operands_of(inst).iter().filter(|operand| !operand.is_def()).filter_map(Operand::value)
    }

    /// `add`, `G_ADD` or `ADDWri`.
    pub fn opcode_name(&self, inst: Inst) -> &str {
        match self[inst].opcode {
            Opcode::Omitted => Opcode::Omitted.keyword(),
            _ => self.source(self[inst].opcode_span),
        }
    }

    pub fn is_phi(&self, inst: Inst) -> bool {
        match self[inst].opcode {
            Opcode::Machine => matches!(self.opcode_name(inst), "PHI" | "G_PHI"),
            opcode => opcode == Opcode::Phi,
        }
    }

    /// MIR's `DBG_VALUE` and its relatives.
    pub fn is_machine_debug(&self, inst: Inst) -> bool {
        self[inst].opcode == Opcode::Machine && self.opcode_name(inst).starts_with("DBG_")
    }

    /// A PHI's inputs, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (&Operand, Block)> {
        let inputs = self.operands_of(phi).get(usize::from(self.is_mir())..).unwrap_or_default();
        inputs.chunks_exact(2).filter_map(|pair| Some((&pair[0], pair[1].block()?)))
    }

    /// The arguments of an IR call; none for any other instruction.
    pub fn call_arguments(&self, inst: Inst) -> &[Operand] {
        self[inst].call().map_or(&[], |call| &self.operands_of(inst)[1..=call.argument_count as usize])
    }

    /// The function that an IR call names directly.
    pub fn callee_name(&self, inst: Inst) -> Option<&Name> {
        self[inst].call()?;
        match self.constant(self.operands_of(inst).first()?.value()?)? {
            Constant::Global(name) => Some(name),
            _ => None,
        }
    }

    pub fn definition(&self, value: Value) -> Option<Inst> {
        match self[value].kind {
            ValueKind::Result(inst) => Some(inst),
            _ => None,
        }
    }

    /// The block that defines a value; None for an input or a constant.
    pub fn home(&self, value: Value) -> Option<Block> {
        match self[value].kind {
            ValueKind::Result(inst) => Some(self[inst].block),
            ValueKind::Merge(block) => Some(block),
            _ => None,
        }
    }

    /// The values that a block defines, in order.
    pub fn values_of(&self, block: Block) -> impl Iterator<Item = Value> {
        self[block].merges.iter().chain(self.insts_of(block).flat_map(|inst| &self[inst].results)).copied()
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn int_constant(&self, value: Value) -> Option<&Int> {
        match self.constant(value)? {
            Constant::Int(int) => Some(int),
            _ => None,
        }
    }

    /// `%x` or `%5`; a constant as the text spells it.
    pub fn value_name(&self, value: Value) -> String {
        match &self[value].name {
            Some(LocalName::Version(name)) => name.to_string(),
            Some(name) => format!("%{name}"),
            None => self.source(self[value].span).to_owned(),
        }
    }

    /// `%for.body`, or `%bb.3` in MIR.
    pub fn block_name(&self, block: Block) -> String {
        format!("%{}{}", if self.is_mir() { "bb." } else { "" }, self[block].name)
    }

    pub fn stack_object(&self, slot: Slot) -> Option<&StackObject> {
        let objects = &self.machine.as_ref()?.stack_objects;
        objects.get(objects.binary_search_by_key(&slot, |object| object.slot).ok()?)
    }

    /// The targets of a jump table; none if the text does not have it.
    pub fn jump_table(&self, number: u32) -> &[Block] {
        let tables = self.machine.as_ref().map_or(&[][..], |machine| &machine.jump_tables);
        tables.binary_search_by_key(&number, |&(number, _)| number).map_or(&[], |index| &tables[index].1)
    }

    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        let index = self.mentions.partition_point(|mention| mention.span.end < offset);
        self.mentions.get(index).filter(|mention| mention.span.start <= offset)
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl Index<Inst> for Function {
    type Output = InstData;

    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Index<Value> for Function {
    type Output = ValueData;

    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl fmt::Display for LocalName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LocalName::Number(number) => number.fmt(out),
            LocalName::Text(text) => Quoted(text).fmt(out),
            LocalName::Version(name) => name.fmt(out),
        }
    }
}

/// Shows a name as IR spells it: in quotes, with escapes, where it needs them.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
        if self.0.bytes().all(plain) && self.0.starts_with(|first: char| !first.is_ascii_digit()) {
            return out.write_str(self.0);
        }
        out.write_str("\"")?;
        for byte in self.0.bytes() {
            match byte {
                b'\\' => out.write_str("\\\\")?,
                b' '..=b'~' if byte != b'"' => write!(out, "{}", char::from(byte))?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_str("\"")
    }
}
