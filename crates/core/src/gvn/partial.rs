//! Scalar PRE: an expression that the predecessors of a join have already computed becomes a PHI of
//! their results, as does one that folds on each edge. If one predecessor lacks it, the instruction moves there.

use irlens_ir::{Block, Inst, Value};

use super::draft::{AdditionKind, Holder, Reason};
use super::events::{Event, Obstacle};
use super::pass::Pass;
use super::phis::{Inputs, MOST_PREDECESSORS};
use super::scoped::Position;
use super::table::Number;
use crate::meaning::{Op, Term, Uninterpreted};
use crate::memory::State;

/// What a predecessor has of an expression.
enum Found {
    /// It computes the expression, so this holder's claims must hold for both.
    Computed(Holder),
    /// There the expression is equal to something simpler.
    Simpler(Holder),
    Missing(Number),
}

impl Pass<'_> {
    /// Returns whether the term was replaced.
    pub fn remove_partial_redundancy(&mut self, inst: Inst, term: Term, number: Number) -> bool {
        let (entry, nearest) = (&self.table[number], self.joins.nearest[self.function[inst].block]);
        let is_computed_elsewhere = |&block: &Block| {
            !self.is_above(block, entry.home) && (entry.home == block || self.leaders.has_any(number))
        };
        let is_loop = |block: Block| {
            self.cx.cfg().predecessors(block).iter().any(|&from| self.cx.cfg().is_retreating(from, block))
        };
        let is_invariant = |block: Block| {
            block == self.function[inst].block && self.is_above(entry.home, block) && self.hoists_from(block)
        };
        let nearest =
            nearest.filter(|&block| is_invariant(block) || is_computed_elsewhere(&block) && !is_loop(block));
        let folding = self.phi_to_fold(inst).filter(|&block| block == entry.home && Some(block) != nearest);
        [nearest, folding].into_iter().flatten().any(|block| {
            self.has_meaning_above(inst, number, block)
                && match self.ask_predecessors(inst, term, number, block) {
                    Ok(found) => self.merge_results(inst, term, block, number, found).is_some(),
                    Err(obstacle) => self.note_obstacle(inst, term, obstacle),
                }
        })
    }

    /// Returns false, for the term stays.
    pub fn note_obstacle(&mut self, inst: Inst, term: Term, obstacle: Obstacle) -> bool {
        if matches!(obstacle, Obstacle::NotVisited(_)) {
            self.worklist.wait(inst);
        }
        self.recorder.emit(|| Event::Blocked { term, obstacle });
        false
    }

    /// The block of an operand that is a PHI of constants, all but one input at most. On their edges the
    /// instruction may fold. It seldom does on a back edge that brings a variable.
    fn phi_to_fold(&self, inst: Inst) -> Option<Block> {
        let is_constant = |holder: Holder| match holder {
            Holder::Term(term) if self.numbers[term].is_none() => false,
            _ => self.table[self.number_of(holder)].expression.is_literal(),
        };
        let folds = |block: Block, inputs: &mut dyn Iterator<Item = (Block, Holder)>| {
            let mut variables = inputs.filter(|&(_, input)| !is_constant(input));
            let is_forward =
                variables.next().is_none_or(|(from, _)| !self.cx.cfg().is_retreating(from, block));
            (is_forward && variables.next().is_none()).then_some(block)
        };
        self.function.inputs_of(inst).take(3).find_map(|input| {
            match self.draft.current(Holder::Term(input.into())) {
                Holder::Term(phi) => {
                    let data = Some(&self.meaning[phi]).filter(|data| {
                        matches!(data.op, Op::Phi(_)) && data.args.len() <= MOST_PREDECESSORS
                    })?;
                    folds(
                        data.block?,
                        &mut self.meaning.incoming(phi).map(|(input, from)| (from, Holder::Term(input))),
                    )
                }
                Holder::Added(added) => match &self.draft.additions[added].kind {
                    AdditionKind::Phi { block, inputs } => folds(*block, &mut inputs.iter().copied()),
                    _ => None,
                },
                Holder::Literal(_) => None,
            }
        })
    }

    /// Whether the expression means something at the start of a join, and a PHI could stand for it.
    fn has_meaning_above(&self, inst: Inst, number: Number, block: Block) -> bool {
        let expression = &self.table[number].expression;
        let is_written =
            matches!(expression.state, Some(State::Def(writer)) if self.function[writer].block == block);
        // Each operand must be one value on both sides of the join. Two that are merely equal could differ in flags.
        let position = Position::before(self.function, inst);
        let exists = |input: Value| {
            self.holder_of(self.operand_number(input.into(), position), Position::start_of(block)).is_some()
        };
        !expression.operands.is_empty()
            && !is_written
            && (self.function.is_mir() || self.function.inputs_of(inst).all(exists))
            && self.open_predecessors(block).is_some()
    }

    fn ask_predecessors(
        &mut self,
        inst: Inst,
        term: Term,
        number: Number,
        block: Block,
    ) -> Result<Vec<(Block, Found)>, Obstacle> {
        let (mut answers, mut not_visited, cfg) = (Vec::new(), None, self.cx.cfg());
        // Machine code costs registers where it moves to, and a compare is best left beside its branch.
        let is_compare = matches!(
            self.table[number].expression.op(),
            Some(Op::Compare(_) | Op::Opaque(Uninterpreted::FloatCompare(_)))
        );
        let mut may_move = self.function[inst].block == block
            && !self.function.is_mir()
            && !is_compare
            && self.may_move_up(inst);
        for from in self.open_predecessors(block).unwrap_or_default() {
            if !self.worklist.finished.contains(from) {
                not_visited = Some(from);
                continue;
            }
            let found = self.ask(inst, term, number, block, from)?;
            match found {
                Found::Computed(holder) | Found::Simpler(holder) => {
                    self.recorder.emit(|| Event::Available { term, from, holder })
                }
                Found::Missing(_)
                    if std::mem::take(&mut may_move)
                        && !cfg.is_retreating(from, block)
                        && self.takes_instructions(from, block) => {}
                Found::Missing(_) => return Err(Obstacle::Missing(from)),
            }
            answers.push((from, found));
        }
        let has = |test: fn(&Found) -> bool| answers.iter().any(|(_, found)| test(found));
        match not_visited {
            Some(from) => Err(Obstacle::NotVisited(from)),
            None if has(|it| matches!(it, Found::Missing(_)))
                && !has(|it| matches!(it, Found::Computed(_))) =>
            {
                Err(Obstacle::NotComputed(block))
            }
            None => Ok(answers),
        }
    }

    fn ask(
        &mut self,
        inst: Inst,
        term: Term,
        number: Number,
        block: Block,
        from: Block,
    ) -> Result<Found, Obstacle> {
        if !self.is_live(from, block) {
            return Ok(Found::Simpler(self.poison(&self.type_of(term))));
        }
        let end = self.edge(from, block);
        let mut expression = self
            .translator
            .expression(&mut self.numbering, number, (block, from))
            .ok_or(Obstacle::NoAddress(block))?;
        if expression.state.is_some() {
            let query = self.memory.translate(&self.memory.query(inst), from, block);
            expression.state =
                Some(self.find_clobber(term, self.memory.ssa().at_end(from), &query, Some(from)));
        }
        let simpler = self.table.simplify(&expression).and_then(|(number, _)| self.holder_of(number, end));
        let translated = self.table.number(expression);
        self.recorder.emit(|| Event::Translated { term, number, block, from, translated });
        let simpler = simpler.or_else(|| self.literal(self.settled(translated, end)));
        let computed = || self.holder_of(translated, end).map(Found::Computed);
        Ok(simpler.map(Found::Simpler).or_else(computed).unwrap_or(Found::Missing(translated)))
    }

    fn merge_results(
        &mut self,
        inst: Inst,
        term: Term,
        block: Block,
        number: Number,
        found: Vec<(Block, Found)>,
    ) -> Option<()> {
        let missing =
            found.iter().find(|(_, found)| matches!(found, Found::Missing(_))).map(|&(from, _)| from);
        let mut recipes = match missing {
            Some(from) => self.recipes(term, (block, from), 0)?,
            None => Vec::new(),
        };
        let (mut inputs, mut computed) = (Inputs::new(), Vec::new());
        for (from, found) in found {
            let holder = match found {
                Found::Simpler(holder) | Found::Computed(holder) => holder,
                Found::Missing(translated) => self.add_copy(
                    term,
                    std::mem::take(&mut recipes),
                    translated,
                    Position::on_edge(self.cx.cfg(), from, block),
                ),
            };
            let input = Some(holder).filter(|&holder| holder != Holder::Term(term));
            computed.extend(input.filter(|_| !matches!(found, Found::Simpler(_))));
            inputs.push((from, input));
        }
        computed.iter().for_each(|&holder| self.weaken(holder, Some(inst)));
        let phi = self.phi_of(block, inputs, number, term);
        self.claims.behind_phi.entry(phi).or_default().extend(computed);
        self.replace(term, phi, missing.map_or(Reason::OnEveryPath, Reason::Moved));
        Some(())
    }
}
