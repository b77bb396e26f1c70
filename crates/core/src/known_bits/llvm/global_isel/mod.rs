//! MIR's instructions as `GISelValueTracking` sees them. Like LLVM, this goes by opcodes.

mod sign_bits;

use irlens_ir::{Function, Inst, Int, Operand, OperandKind, Type, Value};
use smallvec::SmallVec;

use super::rule::{Generic, Given, Rule, Stop, lane_count, lane_rule};
use crate::context::Context;
use crate::domain::{Facts, KnownBits};
use crate::known_bits::alignment::Alignments;
use crate::meaning::{BinaryOp, Lanes, Op, Promise, Shape, Term};
use crate::target::Target;

/// Each result looks over all the others, and no real instruction has so many.
const MOST_RESULTS: usize = 1024;

/// One for each value.
pub(super) fn decode(cx: &Context) -> Vec<Generic> {
    let function = cx.function();
    let alignments = Alignments::of(cx);
    let generic = |value: Value| {
        let inst = function.definition(value).ok_or(Stop::Argument)?;
        let shape = cx.meaning()[typed(function, value)?].shape;
        if function[inst].results.len() > MOST_RESULTS {
            return Err(Stop::NoRule);
        }
        let operands = function.operands_of(inst);
        let uses = &operands[operands.iter().take_while(|operand| operand.is_def()).count()..];
        if shape.width == 0 {
            Err(Stop::IllFormed)
        } else {
            Definition { cx, value, inst, shape, uses, alignments: &alignments }.generic()
        }
    };
    function.values.keys().map(|value| generic(value).unwrap_or_else(Generic::stop)).collect()
}

fn typed(function: &Function, value: Value) -> Result<Term, Stop> {
    if function[value].ty == Type::Unknown { Err(Stop::Untyped(value.into())) } else { Ok(value.into()) }
}

struct Definition<'a> {
    cx: &'a Context<'a>,
    value: Value,
    inst: Inst,
    shape: Shape,
    /// The operands after the results.
    uses: &'a [Operand],
    alignments: &'a Alignments<'a>,
}

impl Definition<'_> {
    fn generic(&self) -> Result<Generic, Stop> {
        use BinaryOp::*;
        let is_scalar = !self.shape.is_vector();
        let is_first_result = self.cx.function()[self.inst].result() == Some(self.value);
        let opcode = self.cx.function().opcode_name(self.inst);
        match opcode {
            "COPY" => self.asking(Rule::Copy, &[0]),
            "PHI" | "G_PHI" => self.asking_all(Rule::Phi, 2),
            "G_SELECT" => self.asking(Rule::Select, &[2, 1]),
            "G_CONSTANT" => {
                let number = constant_of(self.cx.function(), self.value).ok_or(Stop::IllFormed)?;
                Ok(Generic::given(Given::Constant, KnownBits::constant(number.resize(self.shape.width))))
            }
            "G_FRAME_INDEX" => match self.uses.first().map(|operand| &operand.kind) {
                Some(&OperandKind::Slot { slot, .. }) => {
                    Ok(self.aligned(self.alignments.of_address(&Op::Slot(slot))))
                }
                _ => Err(Stop::IllFormed),
            },
            "G_ASSERT_ALIGN" => Ok(self.aligned(self.immediate(1)?.into())),
            "G_ADD" => self.asking(Rule::Binary(Add), &[0, 1]),
            "G_PTR_ADD" if is_scalar && self.is_integral() => self.asking(Rule::Binary(Add), &[0, 1]),
            "G_SUB" => self.asking(Rule::Binary(Sub), &[0, 1]),
            "G_MUL" => self.asking(Rule::Binary(Mul), &[1, 0]),
            "G_AND" => self.asking(Rule::Binary(And), &[1, 0]),
            "G_OR" => self.asking(Rule::Binary(Or), &[1, 0]),
            "G_XOR" => self.asking(Rule::Binary(Xor), &[1, 0]),
            "G_SHL" => self.asking(Rule::Binary(Shl), &[0, 1]),
            "G_LSHR" => self.asking(Rule::Binary(LShr), &[0, 1]),
            "G_ASHR" => self.asking(Rule::Binary(AShr), &[0, 1]),
            "G_UMIN" => self.asking(Rule::Binary(UMin), &[0, 1]),
            "G_UMAX" => self.asking(Rule::Binary(UMax), &[0, 1]),
            "G_SMIN" => self.asking(Rule::Binary(SMin), &[0, 1]),
            "G_SMAX" => self.asking(Rule::Binary(SMax), &[0, 1]),
            "G_UMULH" | "G_SMULH" => self.asking(Rule::MulHigh { signed: opcode == "G_SMULH" }, &[1, 0]),
            "G_UADDO" | "G_SADDO" if is_first_result => self.asking(Rule::AddWithCarry, &[0, 1]),
            "G_UADDE" | "G_SADDE" if is_first_result => self.asking(Rule::AddWithCarry, &[0, 1, 2]),
            "G_UADDO" | "G_SADDO" | "G_UADDE" | "G_SADDE" | "G_USUBO" | "G_SSUBO" | "G_USUBE" | "G_SSUBE"
            | "G_UMULO" | "G_SMULO"
                if !is_first_result =>
            {
                Ok(self.boolean(true))
            }
            "G_ICMP" | "G_FCMP" => Ok(self.boolean(is_scalar)),
            "G_ZEXT" => self.asking(Rule::ZeroExtend, &[0]),
            "G_SEXT" => self.asking(Rule::SignExtend, &[0]),
            "G_ANYEXT" => self.asking(Rule::AnyExtend, &[0]),
            "G_TRUNC" => self.asking(Rule::Truncate, &[0]),
            "G_PTRTOINT" | "G_INTTOPTR" if is_scalar => self.asking(Rule::Convert, &[0]),
            "G_SEXT_INREG" | "G_ASSERT_SEXT" => self.asking(Rule::SignExtendFrom(self.immediate(1)?), &[0]),
            "G_ASSERT_ZEXT" => self.asking(Rule::AssertZerosFrom(self.immediate(1)?), &[0]),
            "G_LOAD" => self.load(&Op::AnyExtend),
            "G_ZEXTLOAD" if is_scalar => self.load(&Op::ZeroExtend),
            "G_SEXTLOAD" if is_scalar => self.load(&Op::SignExtend),
            "G_UBFX" | "G_SBFX" => self.asking(Rule::BitField { signed: opcode == "G_SBFX" }, &[0, 1, 2]),
            "G_BSWAP" => self.asking(Rule::SwapBytes, &[0]),
            "G_BITREVERSE" => self.asking(Rule::ReverseBits, &[0]),
            "G_CTPOP" => self.asking(Rule::CountOnes, &[0]),
            "G_CTLZ" | "G_CTLZ_ZERO_UNDEF" => self.asking(Rule::LeadingZeros, &[0]),
            "G_ABS" => self.asking(Rule::Abs, &[0]),
            _ => self.of_parts(opcode),
        }
    }

    /// The opcodes that put values together or take them apart, and those of one target.
    fn of_parts(&self, opcode: &str) -> Result<Generic, Stop> {
        let is_fixed = matches!(self.shape.lanes, Lanes::Fixed(_));
        let buffer_load =
            |bits, extension| Ok(Generic::load(Facts::unknown(bits), extension, self.shape.width));
        match opcode {
            "G_MERGE_VALUES" => self.asking_all(Rule::Concatenate, 1),
            "G_UNMERGE_VALUES" => self.unmerge(),
            "G_BUILD_VECTOR" => self.asking_all(Rule::BuildVector, 1),
            "G_SPLAT_VECTOR" => self.asking(Rule::Splat, &[0]),
            "G_CONCAT_VECTORS" if is_fixed => self.asking_all(Rule::ConcatenateVectors, 1),
            "G_SHUFFLE_VECTOR" => match self.uses.get(2).map(|operand| &operand.kind) {
                Some(OperandKind::ShuffleMask(mask)) => self.asking(Rule::Shuffle(mask.clone()), &[0, 1]),
                _ => Err(Stop::IllFormed),
            },
            "G_EXTRACT_VECTOR_ELT" => {
                let lane = self
                    .uses
                    .get(1)
                    .and_then(Operand::value)
                    .and_then(|lane| constant_of(self.cx.function(), lane));
                self.asking(lane_rule(self.cx.meaning()[self.register(0)?].shape, lane), &[0])
            }
            "G_AMDGPU_BUFFER_LOAD_UBYTE" => buffer_load(8, &Op::ZeroExtend),
            "G_AMDGPU_BUFFER_LOAD_USHORT" => buffer_load(16, &Op::ZeroExtend),
            "G_AMDGPU_BUFFER_LOAD_SBYTE" => buffer_load(8, &Op::SignExtend),
            "G_AMDGPU_BUFFER_LOAD_SSHORT" => buffer_load(16, &Op::SignExtend),
            _ => Err(Stop::NoRule),
        }
    }

    fn asking(&self, rule: Rule, positions: &[usize]) -> Result<Generic, Stop> {
        let mut generic = match rule {
            Rule::Stop(stop) => return Err(stop),
            rule => Generic::new(rule, &[]),
        };
        for &position in positions {
            generic.inputs.push(self.register(position)?);
        }
        Ok(generic)
    }

    /// Asks every operand, or with a step of 2 every other.
    fn asking_all(&self, rule: Rule, step: usize) -> Result<Generic, Stop> {
        self.asking(rule, &(0..self.uses.len()).step_by(step).collect::<SmallVec<[_; 8]>>())
    }

    fn register(&self, position: usize) -> Result<Term, Stop> {
        let operand = self.uses.get(position).ok_or(Stop::IllFormed)?;
        match operand.kind {
            OperandKind::Value(_) if operand.subregister.is_some() => Err(Stop::Subregister),
            OperandKind::Value(value) => typed(self.cx.function(), value),
            OperandKind::Physical(_) => Err(Stop::PhysicalRegister),
            _ => Err(Stop::IllFormed),
        }
    }

    fn immediate(&self, position: usize) -> Result<u32, Stop> {
        let number = self.uses.get(position).and_then(Operand::immediate);
        number.and_then(|number| number.try_into().ok()).ok_or(Stop::IllFormed)
    }

    fn is_integral(&self) -> bool {
        !matches!(self.cx.function()[self.value].ty, Type::Pointer(space) if self.cx.module().is_non_integral(space))
    }

    fn aligned(&self, align: u64) -> Generic {
        Generic::given(Given::Alignment, KnownBits::aligned(self.shape.width, align))
    }

    /// A compare's result or an overflow flag. Only the sign bits look at a vector compare.
    fn boolean(&self, shows_in_bits: bool) -> Generic {
        let width = self.shape.width;
        let (bits, sign_bits) = match self.true_fills_the_register() {
            Some(false) if shows_in_bits => (KnownBits::fitting(width, 1), width - 1),
            Some(false) => (KnownBits::unknown(width), width - 1),
            Some(true) => (KnownBits::unknown(width), width),
            None => (KnownBits::unknown(width), 1),
        };
        Generic { sign_bits: Some(sign_bits.max(1)), ..Generic::given(Given::Boolean, bits) }
    }

    /// Whether the target's true is -1 rather than 1; None if it does not say.
    fn true_fills_the_register(&self) -> Option<bool> {
        match self.cx.target() {
            Target::AArch64 | Target::X86_64 | Target::X86_32 | Target::Arm => Some(self.shape.is_vector()),
            Target::RiscV64 | Target::RiscV32 | Target::RiscVOfUnknownWidth | Target::AmdGpu => Some(false),
            Target::Hexagon | Target::Unknown => None,
        }
    }

    fn load(&self, extension: &Op) -> Result<Generic, Stop> {
        let memory = self.cx.function()[self.inst].memory_operands().first().ok_or(Stop::IllFormed)?;
        let width = Some(Shape::of(self.cx.module(), &memory.ty).width)
            .filter(|&width| width > 0)
            .ok_or(Stop::NoRule)?;
        let range = match memory
            .attachment("range")
            .and_then(|node| Promise::from_range_metadata(self.cx.module(), node))
        {
            Some(Promise::Within(ranges))
                if ranges.iter().all(|(low, end)| low.width() == width && end.width() == width) =>
            {
                Facts::in_ranges(&ranges)
            }
            _ => None,
        };
        Ok(Generic::load(range.unwrap_or_else(|| Facts::unknown(width)), extension, self.shape.width))
    }

    fn unmerge(&self) -> Result<Generic, Stop> {
        let (function, source) = (self.cx.function(), self.register(0)?);
        let results = &function[self.inst].results;
        let position = results.iter().position(|&result| result == self.value).unwrap_or(0) as u32;
        let source_type = &function[Value::from_u32(source.as_u32())].ty;
        let rule = match source_type.vector() {
            Some(vector) if !vector.scalable && vector.element == *function[self.value].ty.scalar() => {
                Rule::LanesFrom(position.saturating_mul(lane_count(self.shape)))
            }
            None if !self.shape.is_vector() => Rule::Part(position.saturating_mul(self.shape.width)),
            _ => Rule::Stop(Stop::NoRule),
        };
        self.asking(rule, &[0])
    }
}

/// The number of the `G_CONSTANT` that defines a register.
fn constant_of(function: &Function, value: Value) -> Option<&Int> {
    let inst = function.definition(value).filter(|&inst| function.opcode_name(inst) == "G_CONSTANT")?;
    match function.operands_of(inst).get(1)?.kind {
        OperandKind::Constant(constant) => function.int_constant(constant),
        _ => None,
    }
}
