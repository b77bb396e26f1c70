//! How a block's branches, taken together, pass control on.

use cranelift_entity::EntityRef;
use irlens_ir::{Block, Int};

use super::lowering::Lowering;
use crate::meaning::{BinaryOp, Exit, Term};

/// What one instruction does to control.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    If(Term, Block),
    Goto(Block),
    /// Through an entry of the jump table that has this number.
    Case(u32, Term),
    Return(Option<Term>),
    ReturnIf(Term, Option<Term>),
    Unknown,
}

impl Transfer {
    pub fn only_if(self, condition: Term) -> Transfer {
        match self {
            Transfer::Goto(to) => Transfer::If(condition, to),
            Transfer::Return(value) => Transfer::ReturnIf(condition, value),
            _ => Transfer::Unknown,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn leave(&mut self, block: Block) {
        // A successor that no branch names is reached in some other way, such as by an exception.
        let names = |exit: &Exit, to: &Block| match exit {
            Exit::Jump(only) | Exit::ReturnIf { otherwise: only, .. } => only == to,
            Exit::Branch { then, otherwise, .. } => then == to || otherwise == to,
            exit => matches!(exit, Exit::Switch { .. }),
        };
        let exit = self
            .exit(block)
            .filter(|exit| self.flow.cfg().successors(block).iter().all(|to| names(exit, to)))
            .unwrap_or_default();
        self.builder.set_exit(block, exit);
    }

    fn exit(&mut self, block: Block) -> Option<Exit> {
        let next = Block::new(block.index() + 1);
        let (conditional, otherwise) = match self.transfers[..] {
            // Fragments and tests simply stop. An empty block may stand for one that was left out.
            [] if self.flow.cfg().successors(block).is_empty() => {
                return self.function.last_inst(block).map(|_| Exit::Return(None));
            }
            [Transfer::Return(value)] => return Some(Exit::Return(value)),
            [Transfer::Case(table, index)] => return self.switch(table, index),
            [ref conditional @ .., Transfer::Goto(to)] => (conditional, to),
            ref conditional => (conditional, next),
        };
        if let [Transfer::ReturnIf(condition, value)] = *conditional {
            return Some(Exit::ReturnIf { condition, value, otherwise });
        }
        // Several branches to one block are one branch, as after a floating-point compare on x86.
        let mut branch: Option<(Term, Block)> = None;
        for &transfer in conditional {
            branch = Some(match (transfer, branch) {
                (Transfer::If(condition, to), None) => (condition, to),
                (Transfer::If(second, to), Some((first, then))) if to == then => {
                    (self.builder.simple_binary(BinaryOp::Or, first, second), to)
                }
                _ => return None,
            });
        }
        Some(branch.map_or(Exit::Jump(otherwise), |(condition, then)| Exit::Branch {
            condition,
            then,
            otherwise,
        }))
    }

    /// An index past the table's end is undefined, so the last entry can serve as the default.
    fn switch(&self, table: u32, index: Term) -> Option<Exit> {
        let (&default, others) = self.function.jump_table(table).split_last()?;
        let width = Some(self.builder.shape(index).width).filter(|&width| width >= 32)?;
        let cases = others.iter().enumerate().map(|(case, &to)| (Int::new(width, case as u64), to)).collect();
        Some(Exit::Switch { value: index, cases, default })
    }
}
