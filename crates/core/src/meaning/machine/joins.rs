//! Where different definitions of a register meet: the iterated dominance frontier of the
//! blocks that write it. There it gets a PHI if it is live and holds a number, and is otherwise
//! ambiguous. Only roots that some block reads before writing need any of this.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use irlens_ir::MemoryFlags;
use irlens_ir::{Block, Flags, Inst};
use smallvec::SmallVec;

use super::lowering::Lowering;
use super::registers::{Content, Root, View};
use crate::meaning::{Cause, Op, Shape, Term};
use crate::target::table::{Results, Role, Upper};
use rustc_hash::FxHashMap;

/// So many blocks in which a root is live count as one part of the allowance.
const BLOCKS_PER_PART: usize = 32;
/// A store that names no slot counts as a write of each, and a function may have this many more.
const MOST_SLOT_WRITES: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Join {
    root: Root,
    phi: Option<Phi>,
}

#[derive(Clone)]
struct Phi {
    term: Term,
    /// The register that it is read as.
    view: Rc<View>,
    incoming: Vec<(Term, Block)>,
}

/// Where a root is written and read, with each block once in each list.
#[derive(Clone, Default)]
struct Traffic {
    writes: Vec<Block>,
    /// The writes that leave nothing of the content before.
    kills: Vec<Block>,
    /// Reads of what a block is entered with: the width that a PHI would need or 0, and the register.
    exposed: Vec<(Block, u32, Rc<View>)>,
}

impl Lowering<'_> {
    pub(super) fn place_joins(&mut self) {
        let (function, cfg) = (self.function, self.flow.cfg());
        self.number_roots();
        if function.blocks.len() == 1 && cfg.successors(function.entry()).is_empty() {
            return;
        }
        let mut traffic = vec![Traffic::default(); self.registers.root_count()];
        for inst in function.insts.keys() {
            if !self.is_bundle_header(inst) {
                self.note_traffic(inst, &mut traffic);
            }
        }
        // An exception leaves in the middle of a block, and the entry is also entered from outside.
        let is_entered_aside = |&block: &Block| {
            function[block].is_exception_pad
                || block == function.entry() && !cfg.predecessors(block).is_empty()
        };
        let entered_aside: Vec<Block> = function.blocks.keys().filter(is_entered_aside).collect();
        let entry = function.entry();
        let is_reentered = !cfg.predecessors(entry).is_empty();
        for (root, mut traffic) in traffic.into_iter().enumerate() {
            if traffic.exposed.iter().all(|&(block, ..)| block == entry && !is_reentered) {
                continue;
            }
            if !traffic.writes.is_empty() {
                traffic.writes.extend(&entered_aside);
                let meetings = self.afford(1).map(|()| self.registers.ssa.place_phis(&traffic.writes));
                let Some(meetings) =
                    meetings.filter(|found| self.afford(found.len() + entered_aside.len()).is_some())
                else {
                    // A root that is not tracked is ambiguous at the start of every block but the entry.
                    self.joins[entry].extend(is_reentered.then_some(Join { root, phi: None }));
                    continue;
                };
                self.add_joins(root, &mut traffic, &meetings);
                entered_aside.iter().for_each(|&block| self.joins[block].push(Join { root, phi: None }));
            }
            self.registers.track(root);
        }
    }

    /// Gives every register its root. Slots are given up if keeping track of them would take too long.
    fn number_roots(&mut self) {
        let mut slot_writes = 0;
        for inst in self.function.insts.keys() {
            _ = [false, true].map(|written| self.registers_of(inst, written));
            self.cells(inst, MemoryFlags::LOAD);
            slot_writes += self.slots_written(inst).len();
            if slot_writes > MOST_SLOT_WRITES + self.function.insts.len() {
                self.slots.clear();
            }
        }
    }

    fn note_traffic(&mut self, inst: Inst, traffic: &mut [Traffic]) {
        let (block, operands) = (self.function[inst].block, self.function.operands_of(inst));
        let add = |blocks: &mut Vec<Block>| blocks.extend((blocks.last() != Some(&block)).then_some(block));
        let reads_nothing = self.rows[inst].is_some_and(|row| row.results == Results::Nothing);
        let is_predicated = self.rows[inst].is_some_and(|row| row.is_conditional(operands));
        // The rest of a parallel bundle may still read what was there before.
        let may_keep = is_predicated
            || self.function[inst].flags.contains(Flags::BUNDLED_WITH_NEXT)
                && self.target.has_parallel_bundles();
        let written = self.registers_of(inst, true);
        let mut read = if reads_nothing { SmallVec::new() } else { self.registers_of(inst, false) };
        read.extend(self.cells(inst, MemoryFlags::LOAD).into_iter().map(|(view, _)| view));
        read.extend(written.iter().filter(|_| is_predicated).cloned());
        let is_stored = |view: &&Rc<View>| !matches!(view.role, Role::Zero | Role::Counter);
        for view in read.iter().filter(is_stored) {
            let deserves_phi = matches!(view.role, Role::Ordinary | Role::PerLane) && view.width > 0;
            let width = if deserves_phi { view.offset + view.share() } else { 0 };
            for &root in &view.roots {
                if traffic[root].kills.last() != Some(&block) {
                    traffic[root].exposed.push((block, width, view.clone()));
                }
            }
        }
        let mut lost = self.slots_written(inst);
        for view in written.iter().filter(is_stored) {
            for &root in &view.roots {
                add(&mut traffic[root].writes);
                if view.upper != Upper::Kept && !may_keep && !self.changes_nothing(inst) {
                    add(&mut traffic[root].kills);
                }
            }
            lost.extend(self.registers.disturbed_by(view));
        }
        for &root in lost.iter().chain(self.clobbered_roots(inst).iter().flat_map(|roots| roots.iter())) {
            add(&mut traffic[root].writes);
            add(&mut traffic[root].kills);
        }
    }

    fn changes_nothing(&self, inst: Inst) -> bool {
        self.function.opcode_name(inst) == "KILL" && self.function[inst].results.is_empty()
    }

    fn add_joins(&mut self, root: Root, traffic: &mut Traffic, meetings: &[Block]) {
        // Spreading the widest reads first leaves each block with the widest read that it reaches.
        traffic.exposed.sort_by_key(|&(_, width, _)| std::cmp::Reverse(width));
        let mut widest_read = FxHashMap::default();
        for (index, &(block, ..)) in traffic.exposed.iter().enumerate().filter(|(_, read)| read.1 > 0) {
            let mut waiting = vec![block];
            while let Some(block) = waiting.pop() {
                if let Entry::Vacant(unseen) = widest_read.entry(block) {
                    unseen.insert(index);
                    let predecessors = self.flow.cfg().predecessors(block).iter();
                    waiting.extend(predecessors.filter(|from| traffic.kills.binary_search(from).is_err()));
                }
            }
        }
        self.afford(widest_read.len() / BLOCKS_PER_PART);
        for &block in meetings {
            let is_plain = block != self.function.entry() && !self.function[block].is_exception_pad;
            let phi = widest_read.get(&block).filter(|_| is_plain).map(|&index| {
                let (_, width, read) = traffic.exposed[index].clone();
                let is_low_part = read.roots.len() == 1 && read.offset == 0;
                let name = if is_low_part { &read.name } else { self.registers.root_name(root) }.clone();
                let view = Rc::new(View { name, roots: [root][..].into(), offset: 0, width, ..*read });
                let term = self.builder.extra_phi(block, Shape::scalar(width));
                self.name_merge(&view, term, block);
                Phi { term, view, incoming: Vec::new() }
            });
            self.joins[block].push(Join { root, phi });
        }
    }

    pub(super) fn enter_joins(&mut self, block: Block) {
        for join in &self.joins[block] {
            let content =
                join.phi.as_ref().map(|phi| Content::of(phi.term, self.builder.shape(phi.term).width));
            self.registers.ssa.define(join.root, content.unwrap_or(Content::Ambiguous));
        }
    }

    /// Gives the successors' PHIs their inputs from this block. Unless the block is empty, its last
    /// instruction must still be open, to take the terms that this needs.
    pub(super) fn feed_joins(&mut self, from: Block) {
        let is_empty = self.function.last_inst(from).is_none();
        for &to in self.flow.cfg().successors(from) {
            for Join { root, phi } in &mut self.joins[to] {
                let Some(phi) = phi else { continue };
                let shape = self.builder.shape(phi.term);
                let input = if is_empty {
                    self.registers.ready_bits(&mut self.builder, *root, &phi.view.name, shape.width)
                } else {
                    self.registers.bits(
                        &mut self.builder,
                        &self.registers.content(*root),
                        &phi.view.name,
                        0,
                        shape.width,
                    )
                };
                let unknown = Op::Unknown(Cause::AmbiguousRegister(phi.view.name.clone()));
                phi.incoming.push((input.unwrap_or_else(|| self.builder.term(unknown, shape, &[])), from));
            }
        }
    }

    pub(super) fn complete_joins(&mut self) {
        for phi in self.joins.values().flatten().filter_map(|join| join.phi.as_ref()) {
            self.builder.set_incoming(phi.term, &phi.incoming);
        }
    }
}
