//! The working copy: what has been replaced, and what has been added.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use irlens_ir::{Block, Inst, Opcode, Type};

use super::scoped::Position;
use super::simplify::Clause;
use super::table::Number;
use crate::meaning::Term;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Added(u32);
entity_impl!(Added, "added");

/// Something that holds a value in the rewritten function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Term(Term),
    /// A constant that the function does not spell.
    Literal(Number),
    Added(Added),
}

pub(super) struct Addition {
    pub kind: AdditionKind,
    pub ty: Type,
    pub number: Number,
    /// The term that it was made to replace.
    pub made_for: Term,
}

pub(super) enum AdditionKind {
    /// An input for each reachable predecessor.
    Phi { block: Block, inputs: Vec<(Block, Holder)> },
    /// A copy of the instruction that it was made for, with these inputs.
    Copy { at: Position, inputs: Vec<Holder> },
    /// One of the few operations that turn stored bits into the value of a load.
    Step { at: Position, opcode: Opcode, inputs: Vec<Holder> },
}

/// Why a term is not needed.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// Something with its number dominates it.
    SameNumber,
    /// It is a PHI with the inputs of another in its block.
    SameInputs,
    Simplified(Clause),
    /// A branch or an assume has settled its value.
    Settled,
    /// A load reads what this instruction wrote or read.
    Forwarded(Inst),
    ConstantMemory,
    FreshMemory,
    /// Each path to it has the value.
    OnEveryPath,
    /// Each path had the value but one, to which it was moved.
    Moved(Block),
    /// It loads through a select, and the value behind either pointer is at hand.
    EitherPointer,
    /// It is a loop's PHI, and assuming so gives the same on the next trip.
    Assumed,
    /// No edge that can be taken leads to its block.
    Unreachable,
    /// It is a store of what memory already holds.
    AlreadyThere,
}

#[derive(Default)]
pub(super) struct Draft {
    pub additions: PrimaryMap<Added, Addition>,
    pub replacements: SecondaryMap<Term, Option<(Holder, Reason)>>,
}

impl AdditionKind {
    pub fn inputs(&self) -> Vec<Holder> {
        match self {
            AdditionKind::Phi { inputs, .. } => inputs.iter().map(|&(_, input)| input).collect(),
            AdditionKind::Copy { inputs, .. } | AdditionKind::Step { inputs, .. } => inputs.clone(),
        }
    }
}

impl Draft {
    /// What stands in a holder's place now. A replacement may be replaced in a later round.
    pub fn current(&self, mut holder: Holder) -> Holder {
        while let Holder::Term(term) = holder
            && let Some((next, _)) = self.replacements[term]
        {
            holder = next;
        }
        holder
    }
}
