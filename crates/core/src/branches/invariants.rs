//! The relations that hold round each loop, by induction.
//!
//! A loop starts with the guesses that hold on entry. A guess stays if, given all that are left, it holds again on each
//! back edge. When a round drops none, those that are left hold on every trip. This is a dataflow problem whose values are
//! sets of guesses, and whose join is their intersection.

use std::cell::{Cell, RefCell};

use cranelift_entity::SecondaryMap;
use irlens_ir::Block;
use rustc_hash::FxHashMap;

use super::candidates::Candidate;
use super::linear::{Form, number};
use super::prover::Setting;
use super::{Branches, Check};
use crate::domain::{Facts, Lattice, Order, wrapped};
use crate::flow::Loop;
use crate::flow::fixed_point::{self, Dataflow, Progress};
use crate::meaning::{Op, Term};
use crate::report::Trace;

/// The loops of a nest up to this size lean on each other. In a larger one, each leans only on those before it.
const LARGEST_NEST: usize = 8;
/// A loop with more ways to its header gets no invariants.
const MOST_EDGES: usize = 8;

/// A bit for each of a loop's candidates.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Held(u64);

pub type Holding = SecondaryMap<Loop, Option<Held>>;

impl Held {
    pub fn among(self, candidates: &[Candidate]) -> impl Iterator<Item = (usize, &Candidate)> {
        candidates.iter().enumerate().filter(move |(place, _)| self.0 >> place & 1 == 1)
    }

    pub fn without(self, other: Held) -> Held {
        Held(self.0 & !other.0)
    }
}

impl Lattice for Held {
    fn join(&self, other: &Held) -> Held {
        Held(self.0 & other.0)
    }

    fn meet(&self, other: &Held) -> Option<Held> {
        Some(Held(self.0 | other.0))
    }
}

/// What each loop of a nest holds.
type NestHolding = Vec<Option<Held>>;

struct Induction<'b, 'a> {
    branches: &'b Branches<'a>,
    nests: SecondaryMap<Loop, Vec<Loop>>,
    /// What each loop came to when it was last looked at, and what its nest held then.
    latest: RefCell<FxHashMap<Loop, (NestHolding, Held)>>,
}

impl Dataflow for Induction<'_, '_> {
    type Node = Loop;
    type Value = Held;

    fn node_count(&self) -> usize {
        self.branches.cx.loops().all().len()
    }

    fn operands(&self, this: Loop) -> &[Loop] {
        &self.nests[this]
    }

    fn is_loop_phi(&self, _: Loop) -> bool {
        true
    }

    fn top(&self, _: Loop) -> Held {
        Held(0)
    }

    fn transfer(&self, this: Loop, holding: &Holding) -> Option<Held> {
        let (branches, given) =
            (self.branches, Vec::from_iter(self.nests[this].iter().map(|&other| holding[other])));
        if let Some((_, held)) = self.latest.borrow().get(&this).filter(|(earlier, _)| *earlier == given) {
            return Some(*held);
        }
        let data = &branches.cx.loops()[this];
        let entering = data
            .entering
            .iter()
            .filter(|_| holding[this].is_none() || data.parent.is_some() && given.len() > 1);
        let edges =
            Vec::from_iter(data.latches.iter().filter(|_| holding[this].is_some()).chain(entering).copied());
        let is_kept = |candidate: &Candidate| {
            edges.iter().all(|&from| branches.holds_on_edge(&candidate.form, from, data.header, holding))
        };
        let kept = holding[this]
            .unwrap_or(Held(u64::MAX))
            .among(&branches.candidates[this])
            .filter(|(_, candidate)| is_kept(candidate));
        let held = Held(kept.fold(0, |bits, (place, _)| bits | 1 << place));
        self.latest.borrow_mut().insert(this, (given, held));
        Some(held)
    }

    fn widen(&self, _: Loop, _: &Held, new: &Held) -> Held {
        *new
    }
}

impl Branches<'_> {
    pub(super) fn find_invariants(&mut self, mut trace: Option<&mut Trace>) {
        let (cx, loops) = (self.cx, self.cx.loops());
        let mut checks = SecondaryMap::<Loop, Vec<&Check>>::new();
        for check in &self.checks {
            let block = cx.function()[check.inst].block;
            let before = cx
                .dominators()
                .parent(block)
                .and_then(|parent| loops.innermost(parent))
                .filter(|&it| !loops.contains(it, block));
            let around = std::iter::successors(loops.innermost(block), |&inner| loops[inner].parent).take(3);
            around.chain(before).for_each(|this| checks[this].push(check));
        }
        let is_simple = |&this: &Loop| {
            checks[this].len() > usize::from(self.is_for_edges)
                && self.is_live(loops[this].header)
                && cx.cfg().predecessors(loops[this].header).len() <= MOST_EDGES
        };
        self.candidates =
            loops.all().filter(is_simple).map(|this| (this, self.guess(this, &checks[this]))).collect();
        let (all, mut nests) = (Vec::from_iter(loops.all()), SecondaryMap::new());
        for nest in all.chunk_by(|_, &next| loops[next].parent.is_some()) {
            nest.iter().for_each(|&this| {
                nests[this] = if nest.len() <= LARGEST_NEST { nest.to_vec() } else { vec![this] }
            });
        }
        let mut earlier = Holding::new();
        self.held = fixed_point::solve(
            &Induction { branches: self, nests, latest: RefCell::default() },
            &mut |progress, holding| {
                if let (Some(trace), Progress::Computed(this, _)) = (trace.as_deref_mut(), progress) {
                    trace.steps.extend(self.steps_of_induction(
                        this,
                        std::mem::replace(&mut earlier[this], holding[this]),
                        holding[this],
                    ));
                }
            },
        );
    }

    /// Whether a relation holds of what an edge brings to a header's PHIs.
    fn holds_on_edge(&self, form: &Form, from: Block, header: Block, holding: &Holding) -> bool {
        let meaning = self.cx.meaning();
        let brought = form.replaced(|reading| match meaning[reading.term].block == Some(header) {
            true => meaning
                .incoming(reading.term)
                .find(|input| input.1 == from)
                .map(|(input, _)| Form::read(meaning, input, reading.is_signed)),
            false => Some(Form::of(reading)),
        });
        let setting = Setting { edge: Some((from, header)), ..Setting::default() };
        !self.is_taken(from, header)
            || brought.is_some_and(|goal| self.prove(&vec![vec![goal]], holding, &setting).is_some())
    }

    pub(super) fn invariants(&self, this: Loop) -> impl Iterator<Item = &Candidate> {
        self.held[this].unwrap_or_default().among(&self.candidates[this]).map(|(_, candidate)| candidate)
    }

    /// A PHI that stays on one side of another value has that one's bound.
    pub(super) fn bounds_of_phis(&self) -> Vec<(Term, Facts)> {
        let (cx, meaning) = (self.cx, self.cx.meaning());
        let mut found = FxHashMap::<Term, Facts>::default();
        for (this, Candidate { form, may_be_poison }) in
            cx.loops().all().flat_map(|this| self.invariants(this).map(move |it| (this, it)))
        {
            for &(own, factor) in form.parts.iter().filter(|(own, factor)| {
                factor.abs() == 1 && meaning[own.term].block == Some(cx.loops()[this].header)
            }) {
                let rest = form.replaced(|other| {
                    match self.bits.of_term(other.term)?.range(Order::new(other.is_signed)).ends() {
                        _ if other == own => Some(Form::constant(0)),
                        _ if may_be_poison.contains(&other.term)
                            || self.may_differ_between_uses(other.term) =>
                        {
                            None
                        }
                        ends => Some(Form::constant(number(
                            ends[usize::from(form.factor(other) > 0)],
                            other.is_signed,
                        ))),
                    }
                });
                let (Some(rest), Some(known)) = (rest, found.get(&own.term).or(self.bits.of_term(own.term)))
                else {
                    continue;
                };
                let (order, bound) = (Order::new(own.is_signed), -factor * rest.constant);
                let [low, high] = known.range(order).ends().map(|end| number(end, own.is_signed));
                let is_tighter =
                    if factor > 0 { low < bound && bound <= high } else { low <= bound && bound < high };
                if is_tighter && !self.may_differ_between_uses(own.term) {
                    let (known, bound) = (known.clone(), wrapped(known.width(), &bound.into()));
                    found.extend(
                        if factor > 0 { known.at_least(order, &bound) } else { known.at_most(order, &bound) }
                            .tightened()
                            .map(|it| (own.term, it)),
                    );
                }
            }
        }
        found.into_iter().collect()
    }

    /// Whether something that may be undefined goes into a term twice, other than by going round its loop once.
    fn may_differ_between_uses(&self, root: Term) -> bool {
        let (meaning, definedness) = (self.cx.meaning(), self.cx.definedness());
        let is_opened = |term: Term| !matches!(meaning[term].op, Op::Load | Op::Call(_));
        let inputs = |term: Term| meaning[term].args.iter().copied().filter(move |_| is_opened(term));
        let uses_of_root = Cell::new(0);
        let others = |term| {
            Vec::from_iter(
                inputs(term)
                    .filter(|&input| input != root || uses_of_root.replace(uses_of_root.get() + 1) > 0),
            )
        };
        definedness.may_be_undefined_twice(root, others)
    }
}
