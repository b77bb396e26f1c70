//! Edges that are never taken, because their branch's condition has a constant number, and blocks that only such edges lead to.

use irlens_ir::{Block, Inst, Int, Opcode, Type};

use super::draft::{Holder, Reason};
use super::events::Event;
use super::pass::Pass;
use super::scoped::Position;
use crate::meaning::{Effects, Exit, Op, Term};

/// The only successor that is taken, if the number that `value_of` gives decides that.
pub(super) fn taken<'n>(exit: &Exit, value_of: impl FnOnce(Term) -> Option<&'n Int>) -> Option<Block> {
    match exit {
        &Exit::Branch { condition, then, otherwise } => {
            Some(if value_of(condition)?.is_zero() { otherwise } else { then })
        }
        Exit::Switch { value, cases, default } => {
            let value = value_of(*value)?;
            Some(cases.iter().find(|(case, _)| case == value).map_or(*default, |&(_, to)| to))
        }
        _ => None,
    }
}

impl Pass<'_> {
    pub fn is_live(&self, from: Block, to: Block) -> bool {
        self.cx.cfg().is_reachable(from)
            && !self.joins.dead_blocks.contains(from)
            && self.joins.only_successor[from].is_none_or(|only| only == to)
    }

    /// If no live edge enters the block, it replaces the block's values by poison and returns true.
    pub fn clear_if_dead(&mut self, block: Block) -> bool {
        let is_entered =
            |&from: &Block| self.is_live(from, block) && !self.cx.dominators().dominates(block, from);
        if block == self.function.entry() || self.cx.cfg().predecessors(block).iter().any(is_entered) {
            return false;
        }
        if self.joins.dead_blocks.insert(block) {
            self.wake_successors(block);
            for inst in self.function.insts_of(block) {
                for &term in self.meaning.terms_of(inst) {
                    self.keep_unique(term);
                    if self.is_named(term)
                        && self.can_go_when_dead(inst)
                        && self.draft.replacements[term].is_none()
                    {
                        let poison = self.poison(&self.type_of(term));
                        self.replace(term, poison, Reason::Unreachable);
                    }
                }
            }
        }
        true
    }

    pub fn poison(&mut self, ty: &Type) -> Holder {
        Holder::Literal(self.table.leaf(Op::Poison, ty.clone()))
    }

    /// The verifier has rules on where the others stand, also in code that never runs.
    pub fn can_go_when_dead(&self, inst: Inst) -> bool {
        let (function, data) = (self.function, &self.function[inst]);
        let is_plain = data.opcode.is_pure()
            || matches!(
                data.opcode,
                Opcode::Phi | Opcode::Load | Opcode::Store | Opcode::Call | Opcode::Machine
            );
        is_plain
            && !self.meaning.effects(inst).contains(Effects::CONTROL)
            && data
                .call()
                .is_none_or(|call| call.tail.as_deref() != Some("musttail") && call.bundles.is_empty())
            && function.inputs_of(inst).chain(data.result()).all(|value| function[value].ty != Type::Token)
    }

    pub fn decide_exit(&mut self, block: Block) {
        let end = Position::end_of(block);
        let only = taken(self.meaning.exit(block), |term| self.table.int(self.operand_number(term, end)));
        if only.is_some() && self.joins.only_successor[block].is_none() {
            self.joins.only_successor[block] = only;
            self.wake_successors(block);
            for &to in self.cx.cfg().successors(block).iter().filter(|&&to| Some(to) != only) {
                self.recorder.emit(|| Event::DeadEdge { from: block, to });
            }
        }
    }

    /// Their PHIs have lost an input.
    fn wake_successors(&mut self, block: Block) {
        let function = self.function;
        for &to in self.cx.cfg().successors(block) {
            if self.worklist.finished.contains(to) && self.worklist.round > 1 {
                function
                    .insts_of(to)
                    .take_while(|&inst| function.is_phi(inst))
                    .for_each(|phi| self.worklist.wait(phi));
            }
        }
    }
}
