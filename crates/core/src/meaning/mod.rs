//! What instructions mean, in one vocabulary for IR and every target.
//!
//! Each instruction becomes a few [`Term`]s: generic operations on fixed-width integers. IR's `add`,
//! `G_ADD` and AArch64's `ADDWri` all become an [`Op::Binary`] addition, and a compare that sets
//! flags joins the branch that reads them in one [`Op::Compare`]. Terms are in SSA form, so every
//! analysis and the interpreter can work on them alone.
//!
//! What we do not know is said, not guessed: [`Op::Opaque`] is some pure function of its operands,
//! and [`Op::Unknown`] is anything at all. The [`Builder`] checks each term's widths, so its
//! readers need not.

mod builder;
mod conditions;
mod definedness;
mod display;
mod ir;
pub(crate) mod like;
pub(crate) mod machine;
mod promise;
mod renumber;
mod scopes;
mod term;

use std::ops::{Index, Range};

use cranelift_entity::{PrimaryMap, SecondaryMap};
use irlens_ir::{AtomicOrdering, Block, Function, Inst, Int, Sizes, Value};
use rustc_hash::FxHashMap;

pub(crate) use self::builder::Builder;
pub(crate) use self::conditions::{Claim, Condition, Conditions, Origin, Reading, take_apart};
pub(crate) use self::definedness::Definedness;
pub(crate) use self::display::{function_name, slot_name};
pub(crate) use self::ir::{
    Access, CallSite, Contract, Intrinsic, Keeps, LibraryFunction, Reach, may_be_known_to_llvm,
    overflow_intrinsic, reduction,
};
pub(crate) use self::promise::Promise;
pub(crate) use self::term::*;
use crate::flow::ControlFlow;
pub(crate) use crate::operation::{BinaryOp, Cause, Effects, Op, UnaryOp, Uninterpreted};

/// The meaning of one function.
#[derive(Default)]
pub(crate) struct Meaning {
    terms: PrimaryMap<Term, TermData>,
    value_count: u32,
    /// The terms that belong to no instruction, operands first.
    given: Vec<Term>,
    /// Instructions' terms, in the order in which they are evaluated.
    schedule: Vec<Term>,
    insts: SecondaryMap<Inst, InstMeaning>,
    extra_phis: SecondaryMap<Block, Vec<Term>>,
    exits: SecondaryMap<Block, Exit>,
    promises: FxHashMap<Term, Vec<Promise>>,
    /// Only those that are not 0.
    address_spaces: FxHashMap<Term, u32>,
    notes: machine::Notes,
}

#[derive(Clone, Default)]
struct InstMeaning {
    schedule: Range<u32>,
    effects: Effects,
}

/// How control leaves a block. Every block named here is a successor in the CFG.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Exit {
    /// To any successor, or out of the function.
    #[default]
    Unknown,
    Jump(Block),
    /// The condition is one bit wide.
    Branch {
        condition: Term,
        then: Block,
        otherwise: Block,
    },
    Switch {
        value: Term,
        cases: Vec<(Int, Block)>,
        default: Block,
    },
    Return(Option<Term>),
    /// Machine code can return under a condition. No edge shows that.
    ReturnIf {
        condition: Term,
        value: Option<Term>,
        otherwise: Block,
    },
    Unreachable,
}

impl Meaning {
    pub fn of(flow: &ControlFlow, sizes: Sizes) -> Meaning {
        if flow.function().is_mir() { machine::lower(flow) } else { ir::lower(flow, sizes) }
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// The value that a term stands for; None for a part of an instruction or a physical register.
    pub fn value_of(&self, term: Term) -> Option<Value> {
        (term.as_u32() < self.value_count).then(|| Value::from_u32(term.as_u32()))
    }

    /// Constants, arguments and other terms that belong to no instruction, operands first.
    pub fn given(&self) -> &[Term] {
        &self.given
    }

    /// An instruction's terms, operands first.
    pub fn terms_of(&self, inst: Inst) -> &[Term] {
        let range = &self.insts[inst].schedule;
        &self.schedule[range.start as usize..range.end as usize]
    }

    /// PHIs at a block's start that no instruction spells, such as a hardware loop's counter.
    pub fn extra_phis(&self, block: Block) -> &[Term] {
        &self.extra_phis[block]
    }

    /// All of a block's terms, in the order in which they are evaluated.
    pub fn terms_in(&self, function: &Function, block: Block) -> impl Iterator<Item = Term> {
        let spelled = function.insts_of(block).flat_map(|inst| self.terms_of(inst));
        self.extra_phis(block).iter().chain(spelled).copied()
    }

    pub fn effects(&self, inst: Inst) -> Effects {
        self.insts[inst].effects
    }

    pub fn exit(&self, block: Block) -> &Exit {
        &self.exits[block]
    }

    pub fn notes(&self) -> &machine::Notes {
        &self.notes
    }

    pub fn promises(&self, term: Term) -> &[Promise] {
        self.promises.get(&term).map_or(&[], Vec::as_slice)
    }

    /// The address space that a load reads, or that a store, a fill or a move writes. One number is a
    /// different address in each.
    pub fn address_space(&self, access: Term) -> u32 {
        self.address_spaces.get(&access).copied().unwrap_or(0)
    }

    /// Of a load or a store, where the text states it.
    pub fn alignment(&self, function: &Function, access: Term) -> Option<u64> {
        function[self[access].inst?].access()?.align
    }

    pub fn is_atomic(&self, function: &Function, access: Term) -> bool {
        self[access].inst.map(|inst| &function[inst]).is_some_and(|data| {
            let of_operands = data.memory_operands().iter().map(|it| it.ordering);
            of_operands.chain(data.access().map(|it| it.ordering)).any(|it| it > AtomicOrdering::NotAtomic)
        })
    }

    /// Whether running the instruction where it was not run before may be undefined behaviour. A call's
    /// attributes can make it so, and no table tells it of a machine instruction.
    pub fn may_trap(&self, function: &Function, inst: Inst) -> bool {
        use BinaryOp::*;
        let divides = |&term: &Term| matches!(self[term].op, Op::Binary(UDiv | SDiv | URem | SRem));
        function.is_mir()
            || function[inst].call().is_some()
            || !self.effects(inst).is_empty()
            || self.terms_of(inst).iter().any(divides)
    }

    /// What a block returns, if it may return one value.
    pub fn returned(&self, block: Block) -> Option<Term> {
        match self.exits[block] {
            Exit::Return(value) | Exit::ReturnIf { value, .. } => value,
            _ => None,
        }
    }

    /// The term that a chain of copies starts from.
    pub fn source(&self, term: Term) -> Term {
        self[term].copied_from.unwrap_or(term)
    }

    /// The number that a term is, seen through copies; for a vector, the number in every lane.
    pub fn constant(&self, term: Term) -> Option<&Int> {
        match &self[self.source(term)].op {
            Op::Constant(int) => Some(int),
            _ => None,
        }
    }

    /// A PHI's inputs, each with the predecessor that it comes from; none for any other term.
    pub fn incoming(&self, phi: Term) -> impl Iterator<Item = (Term, Block)> {
        let blocks: &[Block] = if let Op::Phi(blocks) = &self[phi].op { blocks } else { &[] };
        self[phi].args.iter().copied().zip(blocks.iter().copied())
    }
}

impl Index<Term> for Meaning {
    type Output = TermData;

    fn index(&self, term: Term) -> &TermData {
        &self.terms[term]
    }
}
