//! The alignment of the objects whose addresses a function takes.

use irlens_ir::{Module, Slot};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::meaning::Op;

pub(super) struct Alignments<'a> {
    module: &'a Module,
    slots: FxHashMap<Slot, u64>,
}

impl<'a> Alignments<'a> {
    pub fn of(cx: &Context<'a>) -> Alignments<'a> {
        let objects = cx.function().machine.iter().flat_map(|machine| &machine.stack_objects);
        let slots = objects.filter_map(|object| Some((object.slot, object.align?))).collect();
        Alignments { module: cx.module(), slots }
    }

    /// 1 if nothing is known. That goes for a function, whose address may carry a mode in its low bits.
    pub fn of_address(&self, address: &Op) -> u64 {
        let align = match address {
            Op::Alloca { align } => Some(*align),
            Op::Slot(slot) => self.slots.get(slot).copied(),
            Op::Global(name) => self.module.global(name).and_then(|global| {
                let variable = global.variable()?;
                global.align.or_else(|| self.module.abi_align(&variable.ty))
            }),
            _ => None,
        };
        align.unwrap_or(1)
    }
}
