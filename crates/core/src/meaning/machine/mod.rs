//! The meaning of MIR.

use irlens_ir::{Function, Inst, Module};

use super::{Builder, Effects, Meaning, Shape};
use crate::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Unknown,
}

impl Target {
    /// From a `--target` value or a triple.
    pub fn from_name(_name: &str) -> Option<Target> {
        None
    }

    pub fn detect(_module: &Module, _function: &Function) -> Target {
        Target::Unknown
    }

    /// For people, such as `AArch64`.
    pub fn title(self) -> Option<&'static str> {
        None
    }
}

/// Whether control never passes from this instruction to the next block. The CFG asks this of a
/// block that has no `successors:` line.
pub(crate) fn is_barrier(function: &Function, _target: Target, inst: Inst) -> bool {
    matches!(function.opcode_name(inst), "G_BR" | "G_BRINDIRECT" | "G_BRJT")
}

pub(super) fn lower(cx: &Context) -> Meaning {
    let function = cx.function();
    let mut builder = Builder::new(function, cx.cfg(), |value| Shape::of(cx.module(), &function[value].ty));
    for inst in function.insts.keys() {
        builder.begin(inst);
        builder.end(Effects::ANYTHING);
    }
    builder.finish()
}
