//! What is known before any function is read: the targets, each with a table of its registers and opcodes.
//!
//! The tables are texts under `tables/`, whose notation docs/targets.md describes.

pub(crate) mod table;

use std::sync::OnceLock;

use irlens_ir::{Function, Inst, Int, Module, OperandKind};

use self::table::{Register, Results, Row, Table};
use crate::operation::{Effects, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Only generic and target-independent opcodes have a meaning.
    Unknown,
    AArch64,
    X86_64,
    X86_32,
    RiscV64,
    RiscV32,
    /// Nothing tells how wide its registers are, so only control flow and effects are known.
    RiscVOfUnknownWidth,
    Hexagon,
    Arm,
    AmdGpu,
}

/// How many instructions are asked which target they look like.
const SAMPLE: usize = 300;
/// How much of the text is searched for a sign of 64-bit RISC-V.
const SEARCHED_BYTES: usize = 1 << 16;

macro_rules! table {
    ($name:literal) => {{
        static TABLE: OnceLock<Table> = OnceLock::new();
        TABLE.get_or_init(|| Table::index(include_str!(concat!("tables/", $name, ".txt"))))
    }};
}

impl Target {
    /// One target for each table.
    pub(crate) const FAMILIES: [Target; 6] = [
        Target::AArch64,
        Target::X86_64,
        Target::RiscVOfUnknownWidth,
        Target::Hexagon,
        Target::Arm,
        Target::AmdGpu,
    ];

    /// From a `--target` value or a triple.
    pub fn from_name(name: &str) -> Option<Target> {
        let name = name.to_ascii_lowercase().replace("x86-64", "x86_64");
        Some(match name.split('-').next()? {
            "generic" => Target::Unknown,
            "x86_64" | "x86_64h" | "amd64" => Target::X86_64,
            "x86" | "i386" | "i486" | "i586" | "i686" => Target::X86_32,
            "riscv64" | "riscv64be" => Target::RiscV64,
            "riscv32" | "riscv32be" => Target::RiscV32,
            "hexagon" => Target::Hexagon,
            "amdgcn" | "amdgpu" => Target::AmdGpu,
            name if name.starts_with("aarch64") || name.starts_with("arm64") => Target::AArch64,
            name if name.starts_with("arm") || name.starts_with("thumb") => Target::Arm,
            _ => return None,
        })
    }

    /// From the triple, or else from the function's opcodes, classes and registers.
    pub fn detect(module: &Module, function: &Function) -> Target {
        if let Some(triple) = module.triple() {
            return Target::from_name(triple).unwrap_or(Target::Unknown);
        }
        if !function.is_mir() {
            return Target::Unknown;
        }
        let mut ranked = Target::FAMILIES.map(|target| (target.resemblance(function), target));
        ranked.sort_by_key(|&(resemblance, _)| std::cmp::Reverse(resemblance));
        match ranked[0] {
            (best, _) if best <= ranked[1].0.max(0) => Target::Unknown,
            (_, Target::X86_64) if addresses_with_32_bits(function) => Target::X86_32,
            (_, Target::RiscVOfUnknownWidth)
                if shows_64_bit_riscv(&function.text) || shows_64_bit_riscv(module.source().code()) =>
            {
                Target::RiscV64
            }
            (_, target) => target,
        }
    }

    /// Above 0 if the table knows most of the names. Targets share some, such as `gpr32` and `ADD`,
    /// so a foreign name weighs more than a known one, and a foreign register far more.
    fn resemblance(self, function: &Function) -> i32 {
        let table = self.table();
        let weigh = |is_known: bool, penalty: i32| if is_known { 1 } else { -penalty };
        let mut resemblance = 0;
        for inst in function.insts.keys().take(SAMPLE) {
            let opcode = function.opcode_name(inst);
            if !opcode.starts_with("G_") && Target::Unknown.table().exact_row(opcode).is_none() {
                resemblance += weigh(table.row(opcode).is_some(), 2);
            }
            for operand in function.operands_of(inst) {
                resemblance += match &operand.kind {
                    OperandKind::Physical(name) => weigh(table.layout.register(name, 64).is_some(), 5),
                    OperandKind::Value(value)
                        if operand.is_def() && function[*value].ty == irlens_ir::Type::Unknown =>
                    {
                        function[*value]
                            .class
                            .as_ref()
                            .map_or(0, |class| weigh(table.layout.class_width(class, 64).is_some(), 5))
                    }
                    _ => 0,
                };
            }
        }
        resemblance
    }

    /// Whether control never passes from this instruction to the next block. None where no table tells.
    pub fn is_barrier(self, function: &Function, inst: Inst) -> Option<bool> {
        let row = self.row(function.opcode_name(inst))?;
        Some(row.is_barrier && !row.is_conditional(function.operands_of(inst)))
    }

    /// False where no table tells.
    pub fn is_branch(self, opcode: &str) -> bool {
        self.row(opcode).is_some_and(|row| row.effects.contains(Effects::CONTROL))
    }

    /// Whether LLVM describes the opcode as one that may store. False where no table tells.
    pub fn may_store(self, opcode: &str) -> bool {
        let is_told = |row: &&Row| row.results != Results::Anything && !row.effects.contains(Effects::CALL);
        self.row(opcode).filter(is_told).is_some_and(|row| row.effects.contains(Effects::WRITES))
    }

    /// For people, such as `AArch64`.
    pub fn title(self) -> Option<&'static str> {
        Some(match self {
            Target::Unknown => return None,
            Target::AArch64 => "AArch64",
            Target::X86_64 => "x86-64",
            Target::X86_32 => "x86",
            Target::RiscV64 => "RISC-V (64-bit)",
            Target::RiscV32 => "RISC-V (32-bit)",
            Target::RiscVOfUnknownWidth => "RISC-V",
            Target::Hexagon => "Hexagon",
            Target::Arm => "ARM",
            Target::AmdGpu => "AMDGPU",
        })
    }

    pub(crate) fn table(self) -> &'static Table {
        match self {
            Target::Unknown => table!("generic"),
            Target::AArch64 => table!("aarch64"),
            Target::X86_64 | Target::X86_32 => table!("x86"),
            Target::RiscV64 | Target::RiscV32 | Target::RiscVOfUnknownWidth => table!("riscv"),
            Target::Hexagon => table!("hexagon"),
            Target::Arm => table!("arm"),
            Target::AmdGpu => table!("amdgpu"),
        }
    }

    pub(crate) fn row(self, opcode: &str) -> Option<&'static Row> {
        let generic = Target::Unknown.table();
        generic.exact_row(opcode).or_else(|| self.table().row(opcode)).or_else(|| generic.row(opcode))
    }

    pub(crate) fn register(self, name: &str) -> Option<Register> {
        self.table().layout.register(name, self.register_width())
    }

    pub fn width_of_register(self, name: &str) -> Option<u32> {
        Some(self.register(name)?.width)
    }

    /// What `register` holds, given that it held `old`, once `other` is set to a number. None if
    /// the two have no bit in common.
    pub fn after_setting(self, register: &str, old: &Int, other: &str, number: &Int) -> Option<Int> {
        if register == other {
            return Some(number.resize(old.width()));
        }
        let (register, other) = (self.register(register)?, self.register(other)?);
        let root = register.roots.iter().find(|root| other.roots.contains(root))?;
        // Both are laid out along one row of bits, in which the shared root starts at `span`.
        let span = register.width.max(other.width).max(old.width()) * 2;
        let start = |part: &Register| {
            let before = part.roots.iter().take_while(|earlier| *earlier != root).count() as u32;
            span + part.offset - before * (part.width / part.roots.len() as u32)
        };
        let moved =
            |bits: Int| bits.resize(span * 3).shl(start(&other)).lshr(start(&register)).resize(old.width());
        let changed = moved(Int::low_bits(number.width(), other.width.min(number.width())));
        (!changed.is_zero()).then(|| old.and(&changed.not()).or(&moved(number.clone()).and(&changed)))
    }

    /// What a table calls `XLEN`: the width of an address register, or 0 if that is not known.
    pub(crate) fn register_width(self) -> u32 {
        match self {
            Target::Unknown | Target::RiscVOfUnknownWidth => 0,
            Target::X86_32 | Target::RiscV32 | Target::Hexagon | Target::Arm => 32,
            Target::AArch64 | Target::X86_64 | Target::RiscV64 | Target::AmdGpu => 64,
        }
    }

    /// How a compare fills a result that is wider than one bit.
    pub(crate) fn boolean_extension(self, is_vector: bool) -> Op {
        match self {
            Target::Unknown | Target::Hexagon => Op::AnyExtend,
            Target::AArch64 | Target::X86_64 | Target::X86_32 | Target::Arm if is_vector => Op::SignExtend,
            _ => Op::ZeroExtend,
        }
    }

    /// Whether a subtraction sets the carry flag when it borrows, rather than when it does not.
    pub(crate) fn carry_is_borrow(self) -> bool {
        matches!(self, Target::X86_64 | Target::X86_32)
    }

    /// Whether the instructions of a bundle all read their operands before any of them writes.
    pub(crate) fn has_parallel_bundles(self) -> bool {
        self == Target::Hexagon
    }
}

fn addresses_with_32_bits(function: &Function) -> bool {
    function.text.contains("$esp") && !function.text.contains("$rsp")
}

fn shows_64_bit_riscv(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
    let signs = [
        "ADDIW ", " SD ", "= LD ", " ADDW ", " SUBW ", " MULW ", " LWU ", "LIW ", "AIW ", " SLLW ", " SRLW ",
        "_UW ",
    ];
    signs.iter().any(|sign| text.contains(sign))
}
