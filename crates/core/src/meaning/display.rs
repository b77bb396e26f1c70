//! Terms as short expressions for people to read.

use irlens_ir::{Function, Int, Slot};

use super::{BinaryOp, Meaning, Op, Term};
use crate::source::symbol;

/// How many unnamed terms deep an expression is spelled out.
const DEPTH: u32 = 6;

impl Meaning {
    /// A term's name if it is a value, and otherwise its expression.
    pub fn name(&self, function: &Function, term: Term) -> String {
        self.operand(function, term, DEPTH, false)
    }

    /// What a term computes, such as `%x + (%y << 2)`.
    pub fn expression(&self, function: &Function, term: Term) -> String {
        self.spell(function, term, DEPTH)
    }

    fn operand(&self, function: &Function, term: Term, depth: u32, nested: bool) -> String {
        match self.value_of(term) {
            Some(value) if function[value].name.is_some() => function.value_name(value),
            _ if let Some(name) = self.notes().merged.get(&term) => name.to_string(),
            _ if depth == 0 => "…".into(),
            _ if self[term].op == Op::Copy => self.operand(function, self[term].args[0], depth - 1, nested),
            _ if nested && self.is_infix(term) => format!("({})", self.spell(function, term, depth - 1)),
            _ => self.spell(function, term, depth - 1),
        }
    }

    fn is_infix(&self, term: Term) -> bool {
        infix(&self[term].op).is_some() || self[term].op == Op::Select
    }

    fn spell(&self, function: &Function, term: Term, depth: u32) -> String {
        let data = &self[term];
        let nested = |index: usize| self.operand(function, data.args[index], depth, true);
        if let Some(symbol) = infix(&data.op) {
            return format!("{} {symbol} {}", nested(0), nested(1));
        }
        let name = match &data.op {
            Op::Constant(int) => return readable(int),
            Op::Undef => return "undef".into(),
            Op::Poison => return "poison".into(),
            Op::Argument => return self.operand(function, term, depth, false),
            Op::Register(name) => return format!("${name}"),
            Op::Global(name) => return symbol(name),
            Op::Slot(slot) => return slot_name(*slot),
            Op::Unknown(_) => return "unknown".into(),
            Op::Copy => return self.operand(function, data.args[0], depth, false),
            Op::Select => return format!("{} ? {} : {}", nested(0), nested(1), nested(2)),
            op => function_name(op, data.width()),
        };
        // A PHI's operands may lead back to it, so it gets less room.
        let depth = if matches!(data.op, Op::Phi(_)) { depth.min(1) } else { depth };
        let mut args: Vec<String> =
            data.args.iter().take(8).map(|&arg| self.operand(function, arg, depth, false)).collect();
        args.extend((data.args.len() > 8).then(|| "…".into()));
        format!("{name}({})", args.join(", "))
    }
}

/// Small numbers in signed decimal, and others in hexadecimal.
fn readable(int: &Int) -> String {
    match int.to_i64() {
        _ if int.width() == 1 => int.to_string(),
        Some(small) if small.unsigned_abs() < 1 << 20 => small.to_string(),
        _ => format!("0x{int:X}"),
    }
}

pub(crate) fn slot_name(slot: Slot) -> String {
    match slot {
        Slot::Stack(number) => format!("%stack.{number}"),
        Slot::FixedStack(number) => format!("%fixed-stack.{number}"),
        Slot::ConstantPool(number) => format!("%const.{number}"),
        Slot::JumpTable(number) => format!("%jump-table.{number}"),
    }
}

fn infix(op: &Op) -> Option<&'static str> {
    match op {
        Op::Compare(predicate) => Some(predicate.symbol()),
        Op::PointerAdd => Some("+"),
        Op::Binary(op) => op.symbol(),
        _ => None,
    }
}

impl BinaryOp {
    /// `+` or `>>u`; None for an operation that is written as a function.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::UDiv => "/u",
            BinaryOp::SDiv => "/s",
            BinaryOp::Shl => "<<",
            BinaryOp::LShr => ">>u",
            BinaryOp::AShr => ">>s",
            BinaryOp::And => "&",
            BinaryOp::Or => "|",
            BinaryOp::Xor => "^",
            _ => return None,
        })
    }
}

pub(crate) fn function_name(op: &Op, width: u32) -> String {
    match op {
        Op::Binary(op) => op.name().into(),
        Op::Unary(op) => op.name().into(),
        Op::Overflows { op, signed } => format!("{}{}.overflows", if *signed { 's' } else { 'u' }, op.name()),
        Op::ZeroExtend => format!("zext{width}"),
        Op::SignExtend => format!("sext{width}"),
        Op::AnyExtend => format!("anyext{width}"),
        Op::Truncate => format!("trunc{width}"),
        Op::Load if width > 0 => format!("load{width}"),
        Op::Call(name) => symbol(name),
        Op::Opaque(name) => name.to_string(),
        Op::Alloca { .. } => "alloca".into(),
        Op::Phi(_) => "phi".into(),
        Op::FunnelLeft => "fshl".into(),
        Op::FunnelRight => "fshr".into(),
        Op::Freeze => "freeze".into(),
        Op::BuildVector => "vector".into(),
        Op::ExtractLane => "lane".into(),
        Op::InsertLane => "with_lane".into(),
        Op::Shuffle(_) => "shuffle".into(),
        Op::Load => "load".into(),
        Op::Store => "store".into(),
        Op::FillMemory => "memset".into(),
        Op::MoveMemory => "memmove".into(),
        Op::Assume => "assume".into(),
        _ => "cast".into(),
    }
}
