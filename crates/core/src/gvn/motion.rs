//! Moving an instruction from a join onto one of the edges into it.

use irlens_ir::{Block, Inst, Opcode};

use super::draft::{Addition, AdditionKind, Holder};
use super::pass::Pass;
use super::scoped::Position;
use super::table::Number;
use super::translate::Edge;
use crate::meaning::{CallSite, Effects, Exit, Term};
use crate::rewrite;

/// How many instructions deep an address is computed again.
pub(super) const ADDRESS_DEPTH: u32 = 4;

/// How a value that is used after a join is had on one of its edges.
pub(super) enum Recipe {
    /// It is there already. If it is not the same instruction, this is the one that it must stand for.
    Held(Holder, Option<Term>),
    /// A copy of this term gives this number.
    Copied(Term, Number, Vec<Recipe>),
}

impl Pass<'_> {
    /// The recipes for what a term's instruction uses. Up to `depth` levels of them may be computed again.
    pub fn recipes(&mut self, term: Term, edge: Edge, depth: u32) -> Option<Vec<Recipe>> {
        let (function, inst) = (self.function, self.meaning[term].inst?);
        let inputs = function
            .inputs_of(inst)
            .map(|input| self.operand(input.into(), Position::before(function, inst)));
        Vec::from_iter(inputs).into_iter().map(|input| self.recipe(input, edge, depth)).collect()
    }

    fn recipe(&mut self, holder: Holder, edge @ (block, from): Edge, depth: u32) -> Option<Recipe> {
        let own = self.number_of(holder);
        let number = self.translator.number(&mut self.numbering, own, edge)?;
        let term = match holder {
            Holder::Term(term) => Some(term),
            Holder::Added(added) => Some(self.draft.additions[added].made_for),
            Holder::Literal(_) => None,
        };
        if let Some(there) = self.holder_of(number, Position::on_edge(self.cx.cfg(), from, block)) {
            return Some(Recipe::Held(there, term.filter(|_| !self.is_at_hand(holder, block))));
        }
        let term = term.filter(|&term| holder == Holder::Term(term) && depth > 0)?;
        let inst = self.meaning[term].inst.filter(|&inst| !self.meaning.may_trap(self.function, inst))?;
        let is_repeatable =
            self.function[inst].opcode.is_pure() && self.function[inst].opcode != Opcode::Freeze;
        Some(Recipe::Copied(term, number, is_repeatable.then(|| self.recipes(term, edge, depth - 1))??))
    }

    /// Adds a copy of a term's instruction, and whatever its recipes need before it.
    pub fn add_copy(&mut self, of: Term, recipes: Vec<Recipe>, number: Number, at: Position) -> Holder {
        let follow = |recipe| match recipe {
            Recipe::Held(holder, stands_for) => {
                stands_for.into_iter().for_each(|term| self.weaken(holder, self.meaning[term].inst));
                holder
            }
            Recipe::Copied(term, number, recipes) => self.add_copy(term, recipes, number, at),
        };
        let inputs = recipes.into_iter().map(follow).collect();
        self.add(
            Addition { kind: AdditionKind::Copy { at, inputs }, ty: self.type_of(of), number, made_for: of },
            at,
        )
    }

    /// Whether running the instruction just before its block does nothing that was not done before.
    pub fn may_move_up(&self, inst: Inst) -> bool {
        (!self.meaning.may_trap(self.function, inst)
            || self.joins.first_barrier.is_none_or(|barrier| inst <= barrier))
            && !self.may_cut_off_a_write(inst)
    }

    /// A call that throws or never returns must not do so before the writes above it in its block.
    fn may_cut_off_a_write(&self, inst: Inst) -> bool {
        let ssa = self.memory.ssa();
        self.meaning.effects(inst).contains(Effects::CALL)
            && ssa.before(inst) != ssa.at_start(self.function[inst].block)
            && !CallSite::of(self.cx, inst).is_some_and(|site| site.always_returns())
    }

    /// With load PRE, what a loop's header computes alike in every iteration is moved before the loop.
    pub fn hoists_from(&self, block: Block) -> bool {
        self.switches.load_pre && self.cx.loops().headed_by(block).is_some()
    }

    /// Whether an instruction can be put where it runs on this edge alone. A loop keeps its latch.
    pub fn takes_instructions(&self, from: Block, block: Block) -> bool {
        let cfg = self.cx.cfg();
        match cfg.successors(from) {
            [_] => matches!(self.meaning.exit(from), Exit::Jump(_) | Exit::Branch { .. }),
            _ => !cfg.is_retreating(from, block) && rewrite::branch_to(self.function, from, block).is_some(),
        }
    }
}
