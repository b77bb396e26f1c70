//! Cytron's construction of SSA form, for the slots that allow it.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst, Operand, Value};

use super::slots::{Access, Slot};
use crate::context::Context;
use crate::flow::SsaBuilder;
use crate::report::Sink;

/// How often the PHIs are gone through for those that merge only one value.
const ROUNDS: usize = 8;

/// A step shows what so many slots hold.
const MOST_SHOWN: usize = 16;

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    /// Nothing has been stored.
    Undefined,
    Value(Value),
    /// A new PHI, by its place among them.
    Phi(usize),
}

pub struct Phi {
    /// By its place among the slots.
    pub slot: usize,
    pub block: Block,
    /// One for each edge.
    pub inputs: Vec<(Held, Block)>,
    /// What stands for it, if all of its inputs are that or the PHI itself.
    pub same_as: Option<Held>,
    pub is_read: bool,
}

pub enum Event {
    Judged {
        slot: usize,
    },
    Placed {
        phi: usize,
    },
    /// With what the first few slots hold there.
    Entered {
        block: Block,
        holdings: Vec<(usize, Held)>,
    },
    Stored {
        slot: usize,
        store: Inst,
        held: Held,
    },
    Loaded {
        slot: usize,
        load: Value,
        held: Held,
    },
    Dropped {
        phi: usize,
    },
}

#[derive(Default)]
pub struct Ssa {
    pub phis: Vec<Phi>,
    /// What each load of a promoted slot gives.
    loaded: SecondaryMap<Value, Option<Held>>,
}

impl Phi {
    pub fn is_needed(&self) -> bool {
        self.is_read && self.same_as.is_none()
    }
}

impl Ssa {
    pub fn build(cx: &Context, slots: &[Slot], sink: &mut Sink<Event>) -> Ssa {
        let mut ssa = Ssa::default();
        (0..slots.len()).for_each(|slot| sink.emit(|| Event::Judged { slot }));
        if slots.iter().any(|slot| slot.refusal.is_none()) {
            let mut builder = SsaBuilder::new(cx);
            slots.iter().for_each(|_| _ = builder.add_variable(Held::Undefined));
            ssa.place_phis(cx, &mut builder, slots, sink);
            ssa.rename(cx, &mut builder, slots, sink);
            ssa.prune(cx, sink);
        }
        ssa
    }

    /// What stands for a load in the end; None if the load stays.
    pub fn loaded(&self, load: Value) -> Option<Held> {
        self.loaded[load].map(|held| self.resolved(held))
    }

    pub fn resolved(&self, mut held: Held) -> Held {
        while let Held::Phi(phi) = held
            && let Some(same) = self.phis[phi].same_as
        {
            held = same;
        }
        held
    }

    fn place_phis(
        &mut self,
        cx: &Context,
        builder: &mut SsaBuilder<Held>,
        slots: &[Slot],
        sink: &mut Sink<Event>,
    ) {
        for (slot, data) in slots.iter().enumerate().filter(|(_, data)| data.refusal.is_none()) {
            let (mut storing, mut crosses_blocks) = (Vec::new(), false);
            for &(inst, access) in &data.accesses {
                let block = cx.function()[inst].block;
                match access {
                    Access::Store(_) if storing.last() != Some(&block) => storing.push(block),
                    Access::Load(_) => crosses_blocks |= storing.last() != Some(&block),
                    _ => {}
                }
            }
            for block in if crosses_blocks { builder.place_phis(&storing) } else { Vec::new() } {
                sink.emit(|| Event::Placed { phi: self.phis.len() });
                self.phis.push(Phi { slot, block, inputs: Vec::new(), same_as: None, is_read: false });
            }
        }
    }

    fn rename(
        &mut self,
        cx: &Context,
        builder: &mut SsaBuilder<Held>,
        slots: &[Slot],
        sink: &mut Sink<Event>,
    ) {
        let function = cx.function();
        let mut accesses: SecondaryMap<Inst, Option<(usize, Access)>> = SecondaryMap::new();
        for (slot, data) in slots.iter().enumerate().filter(|(_, data)| data.refusal.is_none()) {
            data.accesses.iter().for_each(|&(inst, access)| accesses[inst] = Some((slot, access)));
        }
        let mut phis_of: SecondaryMap<Block, Vec<usize>> = SecondaryMap::new();
        self.phis.iter().enumerate().for_each(|(phi, data)| phis_of[data.block].push(phi));
        for block in builder.blocks() {
            builder.enter(block);
            phis_of[block].iter().for_each(|&phi| builder.define(self.phis[phi].slot, Held::Phi(phi)));
            let promoted = (0..slots.len()).filter(|&slot| slots[slot].refusal.is_none()).take(MOST_SHOWN);
            sink.emit(|| Event::Entered {
                block,
                holdings: promoted.map(|slot| (slot, *builder.reaching(slot))).collect(),
            });
            for inst in function.insts_of(block) {
                match accesses[inst] {
                    // Unreachable code may use a value before defining it, so its stores are not followed.
                    Some((slot, Access::Store(value))) if cx.cfg().is_reachable(block) => {
                        let held = self.loaded[value].unwrap_or(Held::Value(value));
                        builder.define(slot, held);
                        sink.emit(|| Event::Stored { slot, store: inst, held });
                    }
                    Some((slot, Access::Load(load))) => {
                        self.loaded[load] = Some(*builder.reaching(slot));
                        sink.emit(|| Event::Loaded { slot, load, held: *builder.reaching(slot) });
                    }
                    _ => {}
                }
            }
            let targets = function.last_inst(block).into_iter().flat_map(|last| function.operands_of(last));
            for &phi in targets.filter_map(Operand::block).flat_map(|to| &phis_of[to]) {
                let phi = &mut self.phis[phi];
                phi.inputs.push((*builder.reaching(phi.slot), block));
            }
        }
    }

    /// Drops the PHIs that merge one value, and those that no load reads.
    fn prune(&mut self, cx: &Context, sink: &mut Sink<Event>) {
        // What stands for a PHI dominates it. So in this order no long chain of stand-ins can form.
        let mut order: Vec<usize> = (0..self.phis.len()).collect();
        order.sort_by_key(|&phi| cx.cfg().rank(self.phis[phi].block));
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for &phi in &order {
                let inputs = self.phis[phi].inputs.iter().map(|&(held, _)| self.resolved(held));
                let mut others = inputs.filter(|&held| held != Held::Phi(phi));
                let only = others.next().filter(|&first| others.all(|held| held == first));
                if only.is_some() && self.phis[phi].same_as.is_none() {
                    (self.phis[phi].same_as, has_changed) = (only, true);
                }
            }
            if !has_changed {
                break;
            }
        }
        let mut waiting: Vec<Held> = self.loaded.values().flatten().copied().collect();
        while let Some(held) = waiting.pop() {
            if let Held::Phi(phi) = self.resolved(held)
                && !std::mem::replace(&mut self.phis[phi].is_read, true)
            {
                waiting.extend(self.phis[phi].inputs.iter().map(|&(held, _)| held));
            }
        }
        for (phi, data) in self.phis.iter_mut().enumerate() {
            data.inputs.sort_by_key(|&(_, from)| from);
            if !data.is_needed() {
                sink.emit(|| Event::Dropped { phi });
            }
        }
    }
}
