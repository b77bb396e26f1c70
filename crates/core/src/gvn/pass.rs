//! The pass itself: it visits blocks in reverse post-order, numbers each term, and replaces it if
//! something with that number dominates it.

use derive_more::{Deref, DerefMut};
use irlens_ir::{Block, Inst};

use super::claims::Claims;
use super::draft::{Holder, Reason};
use super::events::{Event, Recorder};
use super::loads::Reads;
use super::numbering::Numbering;
use super::optimism::Optimism;
use super::phis::Joins;
use super::scoped::Position;
use super::table::{Expression, Number};
use super::translate::Translator;
use super::worklist::Worklist;
use crate::context::Context;
use crate::meaning::CallSite;
use crate::meaning::{Effects, Op, Term};
use crate::memory::Memory;
use crate::view::Mode;

/// A constant with a longer text replaces nothing, since each use would repeat it.
const LONGEST_CONSTANT: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Switches {
    pub memory_state: bool,
    pub load_pre: bool,
    pub is_optimistic: bool,
    /// A store's number is only shown, so a rewrite can save its walk.
    pub numbers_stores: bool,
}

/// It extends the [`Numbering`], one instruction at a time.
#[derive(Deref, DerefMut)]
pub(super) struct Pass<'a> {
    #[deref]
    #[deref_mut]
    pub numbering: Numbering<'a>,
    pub switches: Switches,
    pub worklist: Worklist,
    pub memory: Memory<'a>,
    pub reads: Reads,
    pub joins: Joins,
    pub translator: Translator,
    pub optimism: Optimism,
    pub claims: Claims<'a>,
    pub recorder: Recorder,
}

impl<'a> Pass<'a> {
    pub fn run(cx: &'a Context<'a>, switches: Switches, recorder: Recorder) -> Pass<'a> {
        Pass::run_on(|| Memory::new(cx, Mode::Precise), switches, recorder)
    }

    /// An assumption that the pass does not bear out voids all that it did, so it runs again without any.
    pub fn run_on(memory: impl Fn() -> Memory<'a>, switches: Switches, recorder: Recorder) -> Pass<'a> {
        let pass = Pass::attempt(memory(), switches, recorder);
        if pass.is_confirmed() {
            pass
        } else {
            Pass::attempt(memory(), Switches { is_optimistic: false, ..switches }, pass.recorder.anew())
        }
    }

    fn attempt(memory: Memory<'a>, switches: Switches, recorder: Recorder) -> Pass<'a> {
        let (worklist, reads, joins, translator, optimism, claims) = Default::default();
        let (cx, numbering) = (memory.cx, Numbering::new(memory.cx));
        let mut pass = Pass {
            numbering,
            switches,
            worklist,
            memory,
            reads,
            joins,
            translator,
            optimism,
            claims,
            recorder,
        };
        pass.number_given_terms();
        while pass.worklist.start_round() {
            pass.joins.dead_ends.clear();
            pass.joins.learnt_edges.clear();
            pass.translator = Translator::default();
            pass.recorder.begin_round(pass.worklist.round);
            cx.cfg().reverse_post_order().iter().for_each(|&block| pass.visit_block(block));
        }
        pass
    }

    fn visit_block(&mut self, block: Block) {
        self.recorder.visit(None);
        for &phi in self.meaning.extra_phis(block) {
            self.keep_unique(phi);
        }
        let (cfg, above) =
            (self.cx.cfg(), self.cx.dominators().parent(block).and_then(|parent| self.joins.nearest[parent]));
        self.joins.nearest[block] = if cfg.predecessors(block).len() > 1 { Some(block) } else { above };
        if !self.clear_if_dead(block) {
            self.joins.first_barrier = self.function.insts_of(block).find(|&inst| self.may_stop(inst));
            self.learn_from_edge(block);
            if self.switches.is_optimistic
                && self.worklist.round == 1
                && cfg.predecessors(block).iter().any(|&from| cfg.is_retreating(from, block))
            {
                self.assume(block);
            }
            for inst in self.function.insts_of(block) {
                if self.worklist.has(self, inst) {
                    self.recorder.visit(Some(inst));
                    self.meaning.terms_of(inst).iter().for_each(|&term| self.visit(inst, term));
                }
            }
            self.recorder.visit(None);
            self.decide_exit(block);
        }
        self.worklist.finished.insert(block);
    }

    /// Whether what follows the instruction may not run.
    pub fn may_stop(&self, inst: Inst) -> bool {
        let effects = self.meaning.effects(inst);
        effects.intersects(Effects::CALL | Effects::UNTOLD | Effects::ORDERED)
            && (effects.contains(Effects::ORDERED)
                || !CallSite::of(self.cx, inst).is_some_and(|site| site.always_returns()))
    }

    fn visit(&mut self, inst: Inst, term: Term) {
        let position = Position::before(self.function, inst);
        match self.meaning[term].op {
            Op::Phi(_) => self.visit_phi(inst, term),
            Op::Load => self.visit_load(inst, term),
            Op::Store => self.visit_store(inst, term),
            Op::Assume => self.learn_from_assume(inst),
            _ => match self.expression(term, position) {
                Some(expression) => self.visit_expression(inst, term, expression),
                None => self.keep_unique(term),
            },
        }
    }

    fn visit_expression(&mut self, inst: Inst, term: Term, mut expression: Expression) {
        let position = Position::before(self.function, inst);
        self.worklist.touch(term);
        self.table.put_in_order(&mut expression);
        let simpler = self.table.simplify(&expression);
        if !self.is_named(term) {
            self.numbers[term] =
                Some(simpler.map_or_else(|| self.table.number(expression), |(number, _)| number));
            return;
        }
        if let Some((number, clause)) = simpler {
            if let Some(holder) = self.holder_of(number, position) {
                return self.replace(term, holder, Reason::Simplified(clause));
            }
            // In MIR a constant is an instruction, so the first to have it leads.
            if self.function.is_mir() {
                self.assign(term, number);
                self.recorder.emit(|| Event::Simplified { term, number, clause });
                return self.lead(term, number);
            }
        }
        let number = self.table.number(expression);
        self.assign(term, number);
        if !self.replace_by_leader(inst, term, number) && !self.remove_partial_redundancy(inst, term, number)
        {
            self.lead(term, number);
        }
    }

    /// Returns whether the term was replaced.
    pub fn replace_by_leader(&mut self, inst: Inst, term: Term, number: Number) -> bool {
        let position = Position::before(self.function, inst);
        let settled = self.settled(number, position);
        if settled != number
            && let Some(holder) = self.holder_of(settled, position).or_else(|| self.literal(settled))
        {
            self.replace(term, holder, Reason::Settled);
        } else if let Some(leader) = self.holder_of(number, position) {
            self.replace(term, leader, Reason::SameNumber);
            self.weaken(leader, Some(inst));
        }
        self.draft.replacements[term].is_some()
    }

    pub fn replace(&mut self, term: Term, by: Holder, reason: Reason) {
        if self.is_long_constant(by) {
            return self.keep_unique(term);
        }
        self.draft.replacements[term] = Some((by, reason));
        let number = self.number_of(by);
        let was = self.numbers[term].replace(number);
        self.worklist.touch(term);
        self.worklist.needs_another_round |= self.worklist.round > 1;
        if let Some(behind) = self.claims.behind_phi.remove(&Holder::Term(term)) {
            self.claims.behind_phi.entry(by).or_default().extend(behind);
        }
        self.recorder.emit(|| Event::Replaced { term, by, reason, was, number });
        if let Holder::Term(leader) = by
            && !matches!(reason, Reason::Settled | Reason::AlreadyThere)
        {
            self.memory.equate(term, leader);
        }
    }

    pub fn weaken(&mut self, holder: Holder, other: Option<Inst>) {
        self.claims.weaken(&self.numbering, &mut self.recorder, holder, other);
    }

    fn is_long_constant(&self, holder: Holder) -> bool {
        let Holder::Term(term) = holder else { return false };
        let value = self.ir_value(term).map(|value| &self.function[value]);
        value.is_some_and(|value| value.span.range().len() > LONGEST_CONSTANT && value.name.is_none())
    }

    pub fn assign(&mut self, term: Term, number: Number) {
        let was = self.numbers[term].replace(number);
        if was != Some(number) {
            self.worklist.touch(term);
            let is_new = self.table.give_label(number, term);
            self.recorder.emit(|| Event::Numbered { term, number, is_new, was });
        }
    }

    /// Makes the term stand for its number in all that it dominates.
    pub fn lead(&mut self, term: Term, number: Number) {
        let Some(inst) = self.meaning[term].inst.filter(|_| self.is_named(term)) else { return };
        let from = Position::after(self.function, inst);
        if self.leaders.at(number, from).is_none() {
            self.leaders.insert(number, from, Holder::Term(term));
            self.recorder.emit(|| Event::Leads { term, number });
        }
    }

    pub fn keep_unique(&mut self, term: Term) {
        if self.numbers[term].is_none() {
            let number = self.unique(term);
            if self.is_named(term) { self.assign(term, number) } else { self.numbers[term] = Some(number) }
        }
    }
}
