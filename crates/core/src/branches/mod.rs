//! `branches`: the compares and overflow flags that always or never hold, and the edges that no run takes.
//!
//! Two kinds of reasoning take turns, each starting from what the other has settled:
//!
//! 1. Known bits and ranges, together with the edges that can be taken (`known_bits::precise`).
//! 2. Linear relations between values. Each value is read as a whole number, signed or unsigned ([`linear`]). Conditions,
//!    definitions that cannot wrap and loop [`invariants`] are inequalities between those ([`system`]), and a check is
//!    settled if some of them add up to it ([`search`]), perhaps case by case ([`prover`]).
//!
//! A verdict holds unless the check is poison, so its operands are not, and their flags are true. An undefined value is
//! taken to be one number. That settles no edge wrongly, since a branch that could go both ways on it is undefined behaviour.
//!
//! See Bodík, Gupta and Sarkar's "ABCD: eliminating array bounds checks on demand", Flanagan and Leino's "Houdini", and
//! LLVM's `Transforms/Scalar/ConstraintElimination.cpp`.

mod candidates;
mod definitions;
mod invariants;
mod linear;
mod objects;
mod prover;
mod search;
pub(crate) mod show;
mod system;
#[cfg(test)]
mod tests;

use cranelift_entity::{EntitySet, SecondaryMap};
use irlens_ir::{Block, Inst, Int};

use self::candidates::Candidate;
use self::invariants::Held;
use self::prover::Proof;
pub(crate) use self::show::run;
use crate::context::{Context, Settled};
use crate::domain::Facts;
use crate::flow::Loop;
use crate::known_bits::FixedPoint;
use crate::meaning::{Op, Term};
use crate::report::Trace;
use crate::view::{About, Scope, Tab};

pub(crate) static ABOUT: About = About {
    command: "branches",
    scope: Scope::Function,
    tab: Some(Tab { key: "branches", title: "Branches" }),
    purpose: "Find the checks that always or never hold, and the edges that are never taken",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: true,
    switches: &[],
};

/// How often the two kinds of reasoning take their turns.
const MOST_TURNS: u32 = 3;

pub(crate) struct Branches<'a> {
    cx: &'a Context<'a>,
    pub bits: FixedPoint<'a>,
    settled: Settled,
    /// For each loop, the relations that may hold round it, and which of them do.
    candidates: SecondaryMap<Loop, Vec<Candidate>>,
    held: SecondaryMap<Loop, Option<Held>>,
    /// In the order of the text.
    pub checks: Vec<Check<'a>>,
    live_blocks: EntitySet<Block>,
    /// Only the dead edges are wanted, so a loop's lone check is taken for its exit test.
    is_for_edges: bool,
}

/// A compare, or whether an operation overflows.
pub(crate) struct Check<'a> {
    pub term: Term,
    pub inst: Inst,
    /// None if it is open.
    pub always: Option<bool>,
    /// None if bits and ranges settle it.
    proof: Option<Proof<'a>>,
}

impl<'a> Branches<'a> {
    pub fn of(cx: &'a Context<'a>) -> Branches<'a> {
        Branches::find(cx, None, None)
    }

    /// What other analyses may start from. Relations are tried only on the checks of the wanted blocks.
    pub fn settle(cx: &'a Context<'a>, wanted: &dyn Fn(Block) -> bool) -> Settled {
        Branches::find(cx, None, Some(wanted)).into_settled()
    }

    fn find(
        cx: &'a Context<'a>,
        mut trace: Option<&mut Trace>,
        wanted: Option<&dyn Fn(Block) -> bool>,
    ) -> Branches<'a> {
        let (function, meaning) = (cx.function(), cx.meaning());
        let is_check = |term: Term| {
            matches!(meaning[term].op, Op::Compare(_) | Op::Overflows { .. })
                && !meaning[term].shape.is_vector()
        };
        let checks_of = |inst| {
            meaning.terms_of(inst).iter().filter(|&&term| is_check(term)).map(move |&term| Check {
                term,
                inst,
                always: None,
                proof: None,
            })
        };
        let mut branches = Branches {
            cx,
            bits: FixedPoint::conditional(cx, &Settled::default(), trace.as_deref_mut()),
            settled: Settled::default(),
            candidates: SecondaryMap::new(),
            held: SecondaryMap::new(),
            checks: function
                .insts
                .keys()
                .filter(|&inst| wanted.is_none_or(|it| it(function[inst].block)))
                .flat_map(checks_of)
                .collect(),
            live_blocks: EntitySet::new(),
            is_for_edges: wanted.is_some(),
        };
        for turn in 1.. {
            let has_new_edges = branches.read_bits();
            if turn > 1 && !has_new_edges || turn > MOST_TURNS || !branches.relate(trace.as_deref_mut()) {
                break;
            }
            let facts = Settled { facts: branches.settled.facts.clone(), ..Settled::default() };
            trace.iter_mut().for_each(|trace| trace.steps.push(show::steps::again()));
            branches.bits = FixedPoint::conditional(cx, &facts, trace.as_deref_mut());
        }
        branches
    }

    /// Whether more edges are dead than before.
    fn read_bits(&mut self) -> bool {
        let (cx, earlier) = (self.cx, self.settled.dead_edges.len());
        self.settled.dead_edges.extend(self.bits.dead_edges());
        self.live_blocks.clear();
        let mut waiting = Vec::from_iter(cx.cfg().reverse_post_order().first().copied());
        while let Some(block) = waiting.pop() {
            if self.live_blocks.insert(block) {
                waiting.extend(
                    cx.cfg()
                        .successors(block)
                        .iter()
                        .filter(|&&to| !self.settled.dead_edges.contains(&(block, to))),
                );
            }
        }
        for check in self.checks.iter_mut().filter(|check| check.always.is_none()) {
            check.always = self.bits.of_term(check.term).and_then(Facts::as_constant).map(Int::is_one);
        }
        self.settled.dead_edges.len() > earlier
    }

    /// Whether relations add to what bits and ranges show.
    fn relate(&mut self, mut trace: Option<&mut Trace>) -> bool {
        let earlier = self.settled.facts.len();
        self.find_invariants(trace.as_deref_mut());
        self.settled.facts.extend(self.bounds_of_phis());
        for place in 0..self.checks.len() {
            let Check { term, always: None, .. } = self.checks[place] else { continue };
            let Some((always, proof)) = self.decide(&self.checks[place], &[]) else { continue };
            // A `freeze` of such a check could give the other answer.
            let definedness = self.cx.definedness();
            if definedness.may_be_poison(term) || !definedness.may_be_undefined(term) {
                self.settled.facts.insert(term, Facts::constant(Int::from_bool(always)));
            }
            (self.checks[place].always, self.checks[place].proof) = (Some(always), Some(proof));
            trace.iter_mut().for_each(|trace| trace.steps.extend(self.steps_of_proof(&self.checks[place])));
        }
        self.settled.facts.len() > earlier
    }

    pub fn is_live(&self, block: Block) -> bool {
        self.live_blocks.contains(block)
    }

    pub fn is_taken(&self, from: Block, to: Block) -> bool {
        self.is_live(from) && !self.settled.dead_edges.contains(&(from, to))
    }

    /// What the other analyses may start from. Their facts hold for every use of an undefined value.
    pub fn into_settled(mut self) -> Settled {
        let definedness = (!self.settled.facts.is_empty()).then(|| self.cx.definedness());
        self.settled.facts.retain(|&term, _| {
            matches!(self.cx.meaning()[term].op, Op::Phi(_))
                || definedness.is_some_and(|it| !it.may_be_undefined(term))
        });
        self.settled
    }
}

/// Whether a loop has two exits that rest on more than what it loads or calls, so that one may imply the other.
pub(crate) fn may_have_dead_exit(cx: &Context, this: Loop) -> bool {
    let (meaning, loops) = (cx.meaning(), cx.loops());
    let is_fetched = |&term: &Term| {
        let is_cast =
            |term: &Term| matches!(meaning[*term].op, Op::ZeroExtend | Op::SignExtend | Op::Truncate);
        let source = |term: Term| Some(meaning.source(term));
        let last =
            std::iter::successors(source(term), |it| is_cast(it).then(|| source(meaning[*it].args[0]))?)
                .take(4)
                .last();
        last.map(|it| &meaning[it]).is_some_and(|it| {
            matches!(it.op, Op::Load | Op::Call(_))
                && it.block.is_some_and(|block| loops.contains(this, block))
        })
    };
    let is_computed = |&&(from, to): &&(Block, Block)| {
        cx.conditions()
            .on_edge(from, to)
            .iter()
            .any(|it| !is_fetched(&it.claim.term()) && !meaning[it.claim.term()].args.iter().any(is_fetched))
    };
    loops[this].exits.len() > 1 && loops[this].exits.iter().filter(is_computed).nth(1).is_some()
}
