//! A loop's exits, split into the tests that each suffice to leave.

use cranelift_entity::EntitySet;
use cranelift_entity::SecondaryMap;
use irlens_ir::Operand;
use irlens_ir::{AtomicOrdering, Metadata};
use irlens_ir::{Block, Inst, Int, IntPredicate, MemoryFlags};

use super::algebra::Expr;
use super::algebra::ExprKind;
use super::chains::Site;
use super::prover::is_strict;
use super::solve::{Obstacle, Outcome, Solver};
use super::{Event, Evolution};
use crate::context::Context;
use crate::context::Shared;
use crate::flow::Loop;
use crate::meaning::Effects;
use crate::meaning::{BinaryOp, Exit};

/// A switch with more cases on the side that matters is not taken apart.
const MOST_CASES: usize = 8;

#[derive(Clone)]
pub struct Test {
    pub block: Block,
    /// The condition under which the loop is left, and where it is tested; None if the branch is unknown.
    pub leaves: Option<(Expr, Site)>,
    /// Whether every iteration that goes round again has made this test.
    pub is_always_made: bool,
    pub outcome: Outcome,
}

/// For each loop, a block in it that may leave the function. Machine code can return under a
/// condition, and no edge shows that.
pub fn hidden_returns(cx: &Context) -> SecondaryMap<Loop, Option<Block>> {
    let (loops, mut found) = (cx.loops(), SecondaryMap::new());
    let may_return = |last: Inst| {
        let data = &cx.function()[last];
        let is_spelled = |operand: &Operand| operand.is_def() && operand.value().is_some();
        !cx.as_written().function().operands_of(last).iter().any(is_spelled)
            && !data.memory_operands().iter().any(|access| access.flags.contains(MemoryFlags::STORE))
    };
    for &block in cx.cfg().reverse_post_order().iter().filter(|_| cx.function().is_mir()) {
        let mut around = loops.innermost(block).filter(|_| match cx.meaning().exit(block) {
            Exit::Return(_) | Exit::ReturnIf { .. } => true,
            // With more successors it is a jump through a table.
            Exit::Unknown => {
                cx.cfg().successors(block).len() <= 2
                    && cx.function().last_inst(block).is_some_and(may_return)
            }
            _ => false,
        });
        while let Some(this) = around.filter(|&this| Option::is_none(&found[this])) {
            (found[this], around) = (Some(block), loops[this].parent);
        }
    }
    found
}

/// The loops with a call, or with a volatile or atomic access, any of which may count as progress.
struct Progressing(EntitySet<Loop>);

impl Shared for Progressing {
    fn of(cx: &Context) -> Progressing {
        let (function, loops, mut found) = (cx.function(), cx.loops(), EntitySet::new());
        let is_progress = |&inst: &Inst| {
            cx.meaning().effects(inst).intersects(Effects::CALL | Effects::ORDERED | Effects::UNTOLD)
                || function[inst].access().is_some_and(|access| access.ordering > AtomicOrdering::NotAtomic)
        };
        for inst in function.insts.keys().filter(is_progress) {
            let mut around = loops.innermost(function[inst].block);
            while let Some(this) = around.filter(|&this| found.insert(this)) {
                around = loops[this].parent;
            }
        }
        Progressing(found)
    }
}

impl Evolution<'_> {
    /// Whether the function or the loop is `mustprogress`, and nothing in the loop counts as progress.
    pub fn must_progress(&self, this: Loop) -> bool {
        let (cx, function) = (self.cx, self.cx.function());
        let is_marker = |member: &Metadata| match cx.module().resolve(member) {
            Some(Metadata::Tuple(parts)) => {
                parts.first() == Some(&Metadata::String("llvm.loop.mustprogress".into()))
            }
            _ => false,
        };
        let is_marked = |&latch: &Block| {
            let node = function
                .last_inst(latch)
                .and_then(|last| cx.module().resolve(function[last].attachment("llvm.loop")?));
            matches!(node, Some(Metadata::Tuple(members)) if members.iter().any(is_marker))
        };
        let of_function = function
            .signature
            .as_ref()
            .and_then(|it| cx.module().find_attribute(&it.attributes.function, "mustprogress"));
        (of_function.is_some() || cx.loops()[this].latches.iter().all(is_marked))
            && !cx.shared::<Progressing>().0.contains(this)
    }

    /// An expression where a one-bit one is known to hold.
    pub fn given(&mut self, expr: Expr, holds: Expr) -> Expr {
        let mut known = vec![holds];
        if let ExprKind::Compare(predicate, left, right) = self.algebra[holds].kind
            && is_strict(predicate)
            && !predicate.is_equality()
        {
            // What is strictly before a bound is at most that one step later.
            let next = self.algebra.offset(
                left,
                if matches!(predicate, IntPredicate::Ult | IntPredicate::Slt) { 1 } else { -1 },
            );
            known.push(self.algebra.compare(predicate.swapped().inverse(), next, right));
        }
        known.into_iter().fold(expr, |expr, holds| {
            let fails = self.algebra.not(holds);
            self.rewrite(expr, &|evolution, part| {
                [holds, fails].contains(&part).then(|| evolution.algebra.truth(part == holds))
            })
        })
    }

    pub fn tests(&mut self, this: Loop) -> Vec<Test> {
        let (data, dominators) = (&self.cx.loops()[this], self.cx.dominators());
        // What dominates the first and the last latch of a walk of the tree dominates those between.
        let by_walk = |&&latch: &&Block| dominators.dfs_numbers(latch);
        let ends = [data.latches.iter().min_by_key(by_walk), data.latches.iter().max_by_key(by_walk)];
        let mut tests = Vec::new();
        let exiting =
            data.exits.chunk_by(|first, second| first.0 == second.0).map(|edges| (edges[0].0, edges));
        let returning =
            self.hidden_returns[this].filter(|&block| data.exits.iter().all(|&(from, _)| from != block));
        for (block, edges) in exiting.chain(returning.map(|block| (block, &[][..]))) {
            let is_always_made = ends.iter().flatten().all(|&&latch| dominators.dominates(block, latch));
            let conditions = self.leaving_conditions(this, block, edges);
            let conditions = conditions.map_or(vec![None], |known| known.into_iter().map(Some).collect());
            let is_dead = |edge| self.cx.settled().is_some_and(|settled| settled.dead_edges.contains(edge));
            let is_never_taken =
                !edges.is_empty() && edges.iter().all(is_dead) && self.hidden_returns[this].is_none();
            for leaves in conditions {
                let outcome = match leaves {
                    _ if is_never_taken => Outcome::Never,
                    Some((leaves, site)) => Solver(self).solve(leaves, site),
                    None => Obstacle::UnknownBranch.into(),
                };
                let test = Test { block, leaves, is_always_made, outcome };
                self.sink.emit(|| Event::Tested(Box::new(test.clone())));
                tests.push(test);
            }
        }
        tests
    }

    /// The conditions that each make a block leave the loop; None if some edge out is not accounted for.
    fn leaving_conditions(
        &mut self,
        this: Loop,
        block: Block,
        edges: &[(Block, Block)],
    ) -> Option<Vec<(Expr, Site)>> {
        let is_outside = |to: Block| !self.cx.loops().contains(this, to);
        let (conditions, site) = match *self.cx.meaning().exit(block) {
            Exit::Branch { condition, then, otherwise } => {
                let &[(_, to)] = edges else { return None };
                let holds = (then != otherwise && [then, otherwise].contains(&to)).then_some(to == then)?;
                let site = Site { this, block, root: condition };
                let condition = self.seen(condition, site);
                let leaves = if holds { condition } else { self.algebra.not(condition) };
                let mut alternatives = self.algebra.flatten(BinaryOp::Or, leaves);
                // Each matters only where the others fail.
                if alternatives.len() == 2 {
                    for (one, other) in [(0, 1), (1, 0)] {
                        let fails = self.algebra.not(alternatives[other]);
                        alternatives[one] = self.given(alternatives[one], fails);
                    }
                }
                (alternatives, site)
            }
            Exit::Switch { value, ref cases, default } => {
                let default_leaves = is_outside(default);
                let others = cases.iter().filter(|(_, to)| is_outside(*to) != default_leaves);
                let others: Vec<Int> = others.map(|(case, _)| case.clone()).take(MOST_CASES + 1).collect();
                let site = (others.len() <= MOST_CASES).then_some(Site { this, block, root: value })?;
                let value = self.seen(value, site);
                let predicate = if default_leaves { IntPredicate::Ne } else { IntPredicate::Eq };
                let mut conditions = self.compares_with(predicate, value, &others);
                if default_leaves {
                    let always = self.algebra.truth(true);
                    let both = |all, miss| self.algebra.binary(BinaryOp::And, all, miss);
                    conditions = vec![conditions.into_iter().fold(always, both)];
                }
                (conditions, site)
            }
            _ => return None,
        };
        Some(conditions.into_iter().map(|leaves| (leaves, site)).collect())
    }
}
