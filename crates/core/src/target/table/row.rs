//! A parsed row.

use irlens_ir::{IntPredicate, Name, Operand};

use crate::operation::{BinaryOp, Effects, UnaryOp};

/// ARM's condition code for "always".
pub(crate) const ALWAYS: i64 = 14;

#[derive(Default)]
pub(crate) struct Row {
    /// The row as people read it, and then each definition that it uses.
    pub text: Vec<String>,
    /// The width of its operands, and of whatever has none of its own.
    pub width: Width,
    pub parameters: Vec<Parameter>,
    /// How many of the parameters, at the end, are implicit operands.
    pub implicit_count: usize,
    /// More operands may follow the parameters.
    pub is_open: bool,
    /// The physical registers that it names.
    pub registers: Vec<NamedRegister>,
    pub statements: Vec<Statement>,
    pub results: Results,
    pub effects: Effects,
    pub is_barrier: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// The operands' types tell, as in generic MIR.
    #[default]
    Typed,
    Bits(u32),
    /// `XLEN`.
    Register,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub kind: ParameterKind,
    pub width: Width,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    /// A register, a block, or a constant or an address of the parameter's width.
    Bits,
    /// `#name`: an immediate stays a plain number, which has no width.
    Number,
    /// `@name`: a symbol is its whole address, whatever part its target flags ask for.
    Address,
    /// `_`.
    Ignored,
    /// The first half of `pred`, which is ARM's condition code and the flags that it tests.
    Condition,
}

pub(crate) struct NamedRegister {
    pub name: Name,
    pub is_read: bool,
    pub is_written: bool,
}

/// Where an instruction's results come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Results {
    /// From the statements.
    #[default]
    Computed,
    /// From code, since the opcode's operands vary in number or in kind.
    Native,
    /// They are some pure function of the operands.
    Pure,
    Unknown,
    /// As `Unknown`, and the effects are only the worst that they can be.
    Anything,
    /// It marks a place, and reads nothing.
    Nothing,
}

pub(crate) enum Statement {
    /// To a parameter or a local name, by its slot.
    Assign(usize, Expression),
    /// To one of the row's named registers.
    Write(usize, Expression),
    Store {
        address: Expression,
        value: Expression,
    },
    Goto {
        condition: Option<Expression>,
        to: Expression,
    },
    Return,
    /// Unless this holds, the row does nothing.
    When(Expression),
}

pub(crate) enum Expression {
    Number(i128),
    RegisterWidth,
    Unknown,
    /// A parameter, a local name, or an argument of the definition that this is in.
    Slot(usize),
    Register(usize),
    Binary(BinaryOp, Box<[Expression; 2]>),
    Compare(IntPredicate, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
    Builtin(Builtin, Vec<Expression>),
    /// A definition's body, and its arguments.
    Defined(Box<Expression>, Vec<Expression>),
}

/// docs/targets.md says what each computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Unary(UnaryOp),
    Overflows(BinaryOp, bool),
    Not,
    ZeroExtend,
    SignExtend,
    AnyExtend,
    Truncate,
    FunnelLeft,
    FunnelRight,
    Width,
    IsNumber,
    Load,
    Boolean,
    Replicate,
    Case,
    Compare,
    Sum,
    Flags,
    FixedFlags,
    WithCarry,
    Carry,
    Holds,
    Lane,
    LowestBit,
    Ballot,
    AnyLane,
    FirstLane,
}

impl Width {
    pub fn parse(word: &str) -> Option<Width> {
        match word {
            "XLEN" => Some(Width::Register),
            "any" => Some(Width::Typed),
            _ => word.parse().ok().map(Width::Bits),
        }
    }

    /// 0 if it is not known.
    pub fn bits(self, register_width: u32) -> u32 {
        match self {
            Width::Typed => 0,
            Width::Bits(bits) => bits,
            Width::Register => register_width,
        }
    }
}

impl Row {
    /// The place of the condition code, if the instruction has one that is not "always".
    pub fn predicate(&self, operands: &[Operand]) -> Option<usize> {
        let place =
            self.parameters.iter().position(|parameter| parameter.kind == ParameterKind::Condition)?;
        (operands.get(place)?.immediate() != Some(ALWAYS)).then_some(place)
    }

    /// Whether the instruction may leave its results as they were.
    pub fn is_conditional(&self, operands: &[Operand]) -> bool {
        self.predicate(operands).is_some() || matches!(self.statements.first(), Some(Statement::When(_)))
    }

    /// Whether an instruction has as many explicit operands as the row names.
    pub fn fits(&self, operands: &[Operand]) -> bool {
        let explicit = operands.iter().take_while(|operand| !operand.is_implicit()).count();
        let named = self.parameters.len() - self.implicit_count;
        operands.len() >= self.parameters.len() && (explicit == named || self.is_open && explicit > named)
    }
}

impl Builtin {
    pub(super) fn from_name(name: &str) -> Option<Builtin> {
        Some(match name {
            "abs" => Builtin::Unary(UnaryOp::Abs),
            "ctpop" => Builtin::Unary(UnaryOp::CountOnes),
            "ctlz" => Builtin::Unary(UnaryOp::LeadingZeros { zero_is_poison: false }),
            "cttz" => Builtin::Unary(UnaryOp::TrailingZeros { zero_is_poison: false }),
            "ctlz.nonzero" => Builtin::Unary(UnaryOp::LeadingZeros { zero_is_poison: true }),
            "cttz.nonzero" => Builtin::Unary(UnaryOp::TrailingZeros { zero_is_poison: true }),
            "bswap" => Builtin::Unary(UnaryOp::SwapBytes),
            "bitreverse" => Builtin::Unary(UnaryOp::ReverseBits),
            "zext" => Builtin::ZeroExtend,
            "sext" => Builtin::SignExtend,
            "anyext" => Builtin::AnyExtend,
            "trunc" => Builtin::Truncate,
            "fshl" => Builtin::FunnelLeft,
            "fshr" => Builtin::FunnelRight,
            "width" => Builtin::Width,
            "is_number" => Builtin::IsNumber,
            "load" => Builtin::Load,
            "boolean" => Builtin::Boolean,
            "replicate" => Builtin::Replicate,
            "case" => Builtin::Case,
            "compare" => Builtin::Compare,
            "sum" => Builtin::Sum,
            "flags" => Builtin::Flags,
            "fixed_flags" => Builtin::FixedFlags,
            "with_carry" => Builtin::WithCarry,
            "carry" => Builtin::Carry,
            "holds" => Builtin::Holds,
            "lane" => Builtin::Lane,
            "lowest" => Builtin::LowestBit,
            "ballot" => Builtin::Ballot,
            "any_lane" => Builtin::AnyLane,
            "first_lane" => Builtin::FirstLane,
            _ => {
                let (sign, op) = name.strip_suffix(".overflows")?.split_at_checked(1)?;
                Builtin::Overflows(BinaryOp::from_name(op)?, sign == "s")
            }
        })
    }
}
