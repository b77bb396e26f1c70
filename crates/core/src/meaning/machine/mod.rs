//! The meaning of MIR.
//!
//! Lowering walks the dominator tree and evaluates each instruction's row on its operands, which yields
//! terms. Physical registers become terms by reaching definitions, and so do the [`variables`] and the private
//! stack [`slots`] of late code, where [`values`] then gives each definition a name. Flags never become terms: a
//! register remembers how they were set, and whoever reads them gets the compare that they stand for.
//!
//! Whatever does not fit its row, be it an operand's kind, a width or a count, is left unknown.

mod divergence;
mod exits;
mod expressions;
mod flags;
mod functions;
mod generic;
mod joins;
mod jump_tables;
mod lanes;
mod lowering;
mod multiple;
mod operands;
mod phis;
mod registers;
mod rows;
mod simplify;
mod slots;
mod subregisters;
#[cfg(test)]
mod tests;
mod values;
mod variables;
mod widths;
mod writes;

use cranelift_entity::EntitySet;
use irlens_ir::{Function, Inst, Name};
use rustc_hash::FxHashMap;

pub(crate) use self::lanes::{in_lane_zero, is_lane_mask};
pub(super) use self::lowering::lower;
pub(crate) use self::values::rebuild_ssa;
use super::{Meaning, Term};

/// What lowering found out about instructions besides their terms.
#[derive(Default)]
pub(crate) struct Notes {
    /// Instructions that compute or store something that no term tells.
    unexplained: Vec<Inst>,
    /// The two sides of each compare that only sets flags.
    pub compared: FxHashMap<Inst, (Term, Term)>,
    /// What each instruction leaves in the first physical register that it names as a result.
    pub written: FxHashMap<Inst, (Name, Term)>,
    /// The name of each PHI without an instruction, such as `$w8@bb.1`.
    pub merged: FxHashMap<Term, Name>,
    /// For each instruction that copies a term from a private slot, the load that gives the same.
    pub reloads: FxHashMap<(Inst, Term), Term>,
    /// All that is put in physical registers, where other code may find it.
    pub in_physical_registers: Vec<Term>,
    /// Instructions that give no value to lanes which the function may switch on later.
    pub lane_bound: EntitySet<Inst>,
}

impl Notes {
    pub(super) fn renumber(&mut self, new: impl Fn(Term) -> Term) {
        self.compared.values_mut().for_each(|(left, right)| (*left, *right) = (new(*left), new(*right)));
        let written = self.written.values_mut().map(|(_, term)| term);
        written.chain(&mut self.in_physical_registers).for_each(|term| *term = new(*term));
        self.merged = self.merged.drain().map(|(phi, name)| (new(phi), name)).collect();
        self.reloads =
            self.reloads.drain().map(|((inst, stored), load)| ((inst, new(stored)), new(load))).collect();
    }
}

/// The opcodes whose values or stores have no meaning, commonest first. Calls are not among them.
pub(crate) fn opcodes_without_meaning<'a>(function: &'a Function, meaning: &Meaning) -> Vec<(&'a str, u32)> {
    let mut counts = FxHashMap::<&str, u32>::default();
    for &inst in &meaning.notes().unexplained {
        *counts.entry(function.opcode_name(inst)).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(opcode, count)| (std::cmp::Reverse(count), opcode));
    counts
}
