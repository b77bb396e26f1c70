//! The alignment of the objects whose addresses a function takes.

use irlens_ir::{Function, Inst, Module, Value};

use crate::context::Context;
use crate::meaning::Op;

pub(super) struct Alignments<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl<'a> Alignments<'a> {
    pub fn of(cx: &'a Context<'a>) -> Alignments<'a> {
        Alignments { module: cx.module(), function: cx.function() }
    }

    /// 1 if nothing is known. That goes for a function, whose address may carry a mode in its low bits.
    pub fn of_address(&self, address: &Op) -> u64 {
        let align = match address {
            Op::Alloca { align } => Some(*align),
            Op::Slot(slot) => self.function.stack_object(*slot).and_then(|object| object.align),
            Op::Global(name) => self.module.global(name).and_then(|global| {
                let variable = global.variable()?;
                global.align.or_else(|| self.module.llvm_sizes().abi_align(&variable.ty))
            }),
            _ => None,
        };
        align.unwrap_or(1)
    }
}

/// The pointers that an assume aligns, by bundles of the form `"align"(ptr %p, i64 16)`.
pub(super) fn assumed_alignments(function: &Function, assume: Inst) -> impl Iterator<Item = (Value, u64)> {
    let bundles = function[assume].call().into_iter().flat_map(|call| &call.bundles);
    bundles.filter(|bundle| bundle.tag == "align").filter_map(move |bundle| {
        let [pointer, align] =
            &function.operands_of(assume)[bundle.operands.start as usize..bundle.operands.end as usize]
        else {
            return None;
        };
        let align =
            function.int_constant(align.value()?)?.to_u64().filter(|align| align.is_power_of_two())?;
        Some((pointer.value()?, align))
    })
}
