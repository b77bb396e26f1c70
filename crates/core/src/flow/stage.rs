//! How far llc has taken a function.

use irlens_ir::{Function, OperandKind};

/// The stages that a function's text tells apart, in the order in which llc reaches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Generic,
    Legalized,
    Selected,
    /// From PHI elimination to register allocation, so two-address and coalesced code too.
    OutOfSsa,
    Allocated,
}

impl Stage {
    /// None for IR.
    pub(crate) fn of(function: &Function) -> Option<Stage> {
        let machine = function.machine.as_ref()?;
        let defined = || function.operands.iter().filter(|operand| operand.is_def());
        let has_virtual = function.values.values().any(|value| value.name.is_some());
        let is_generic = || function.insts.keys().any(|inst| function.opcode_name(inst).starts_with("G_"));
        let is_allocated =
            machine.has_left_ssa || defined().any(|it| matches!(it.kind, OperandKind::Physical(_)));
        Some(match is_generic() {
            true if machine.legalized => Stage::Legalized,
            true => Stage::Generic,
            false if !has_virtual && is_allocated => Stage::Allocated,
            false if machine.has_left_ssa || !function.is_ssa => Stage::OutOfSsa,
            false => Stage::Selected,
        })
    }

    pub fn title(self) -> &'static str {
        match self {
            Stage::Generic => "generic",
            Stage::Legalized => "legalized",
            Stage::Selected => "selected",
            Stage::OutOfSsa => "out of SSA",
            Stage::Allocated => "allocated",
        }
    }
}
