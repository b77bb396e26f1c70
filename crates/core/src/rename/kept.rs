//! The instructions whose results `mir-namer` leaves alone.

use irlens_ir::{Flags, Function, Inst, MemoryFlags, Operand};

use crate::context::Context;
use crate::meaning::Effects;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kept {
    MayStore,
    Branches,
    Unreachable,
    InsideBundle,
}

pub(super) fn by_llvm(cx: &Context, inst: Inst) -> Option<Kept> {
    let (function, data) = (cx.function(), &cx.function()[inst]);
    if !cx.cfg().is_reachable(data.block) {
        return Some(Kept::Unreachable);
    }
    if data.flags.contains(Flags::BUNDLED_WITH_PREVIOUS) {
        return Some(Kept::InsideBundle);
    }
    if !function.is_phi(inst) && function.operands_of(inst).iter().any(|operand| operand.block().is_some()) {
        return Some(Kept::Branches);
    }
    let may_store = match function.is_mir() {
        true => machine_may_store(function, inst),
        false => cx.meaning().effects(inst).contains(Effects::WRITES),
    };
    may_store.then_some(Kept::MayStore)
}

/// LLVM asks the opcode, so a memory operand is only the usual sign.
fn machine_may_store(function: &Function, inst: Inst) -> bool {
    const MAY_STORE_BIT: i64 = 16;
    let opcode = function.opcode_name(inst);
    if opcode.starts_with("INLINEASM") {
        let effects = function.operands_of(inst).get(1).and_then(Operand::immediate);
        return effects.is_some_and(|effects| effects & MAY_STORE_BIT != 0);
    }
    function[inst].memory_operands().iter().any(|operand| operand.flags.contains(MemoryFlags::STORE))
        || opcode.ends_with("_W_SIDE_EFFECTS")
        || STORING_OPCODES.iter().any(|start| opcode.starts_with(start))
}

/// How the opcodes start that both store and define a register: atomics, and stores that step their address.
const STORING_OPCODES: &[&str] = &[
    "G_ATOMIC",
    "G_INDEXED_STORE",
    "G_VAARG",
    "MEMCPY",
    "STR",
    "STP",
    "STM",
    "t2STR",
    "t2STM",
    "VST",
    "MVE_VST",
    "S2_store",
    "S4_store",
    "V6_vS32",
];

impl Kept {
    pub fn reason(self) -> &'static str {
        match self {
            Kept::MayStore => "it may store",
            Kept::Branches => "it branches",
            Kept::Unreachable => "its block is unreachable",
            Kept::InsideBundle => "it is inside a bundle",
        }
    }
}
