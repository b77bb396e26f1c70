//! `loops`: induction variables and trip counts.
//!
//! Precise mode is scalar evolution over meanings, so it serves IR and every target alike:
//!
//! 1. Each value becomes an expression over PHIs, loads and arguments ([`values`], [`algebra`]).
//! 2. A header PHI whose next value is itself plus something known is a recurrence ([`recurrence`]), and
//!    so are the values made from it ([`chains`]).
//! 3. Each exit's test is solved for the first iteration in which it holds ([`exits`], [`solve`]).
//! 4. The earliest of those, plus one, is the trip count ([`count`]).
//!
//! All of this is wrapping arithmetic, so a count is right whenever the loop ends. Flags ([`strides`])
//! and what is known on entry ([`prover`]) rule wrapping out or shorten the answer. A count that needs
//! anything more carries it as an assumption, and is never given as exact.
//!
//! See Bachmann, Wang and Zima's "Chains of recurrences", and LLVM's `Analysis/ScalarEvolution.cpp`.
//! LLVM mode is the pattern matcher of Hexagon's hardware loops ([`classic`]).

mod algebra;
mod chains;
mod classic;
mod count;
mod exits;
mod prover;
mod recurrence;
pub(crate) mod show;
mod simplify;
mod solve;
mod strides;
#[cfg(test)]
mod tests;
mod values;

use cranelift_entity::SecondaryMap;
use derive_more::{Deref, DerefMut};
use irlens_ir::{Block, Int, Value};
use rustc_hash::FxHashMap;

use self::algebra::Expr;
use self::count::Count;
use self::exits::Test;
use self::prover::{Guards, Prover};
use self::recurrence::Phi;
pub(crate) use self::show::run;
use self::solve::{Obstacle, Outcome};
use self::values::Expressions;
use crate::context::{Context, Shared};
use crate::domain::{Bounds, natural, wrapped};
use crate::flow::Loop;
use crate::meaning::Term;
use crate::report::Sink;
use crate::view::Imitation;
use crate::view::{About, Scope, Tab};

pub(crate) static ABOUT: About = About {
    command: "loops",
    scope: Scope::Function,
    tab: Some(Tab { key: "loops", title: "Loops" }),
    purpose: "Find loops, induction variables and trip counts",
    imitates: Some(Imitation {
        label: "Hexagon's matcher",
        on_ir: "Hexagon's loop matcher would; ScalarEvolution knows more",
        on_mir: "Hexagon's loop matcher",
    }),
    emits: None,
    details: &[],
    needs_ssa: true,
    switches: &[],
};

/// The iterations that one function may spend on running long loops that have no closed form.
const SIMULATION_ALLOWANCE: u32 = 1 << 17;

/// The recurrences and trip counts of one function. It adds to what the [`Prover`] knows, loop by loop.
#[derive(Deref, DerefMut)]
struct Evolution<'a> {
    #[deref]
    #[deref_mut]
    prover: Prover<'a>,
    counts: SecondaryMap<Loop, Option<Count<'a>>>,
    hidden_returns: SecondaryMap<Loop, Option<Block>>,
    simulation_allowance: u32,
    sink: Sink<Event<'a>>,
}

enum Event<'a> {
    Entered(Loop),
    /// What the loops inside it leave behind is now known.
    Revisited(Loop),
    Recurrence(Term),
    NoRecurrence(Term),
    Tested(Box<Test>),
    Counted(Loop, Box<Count<'a>>),
    Derived(Value, String),
}

impl<'a> Evolution<'a> {
    /// Outer loops come first, since inner ones start from their counters. One that rests on what an
    /// inner loop leaves behind is looked at again afterwards.
    fn of(cx: &'a Context<'a>, sink: Sink<Event<'a>>) -> Evolution<'a> {
        let mut evolution = Evolution {
            prover: Prover {
                expressions: Expressions::new(cx),
                phis: FxHashMap::default(),
                guards: Guards::default(),
            },
            counts: SecondaryMap::new(),
            hidden_returns: exits::hidden_returns(cx),
            simulation_allowance: SIMULATION_ALLOWANCE,
            sink,
        };
        let loops = cx.loops();
        let mut open: Vec<Loop> = Vec::new();
        for this in loops.all() {
            while let Some(outer) = open.pop_if(|&mut outer| !loops.encloses(outer, this)) {
                evolution.revisit(outer);
            }
            open.extend(loops[this].parent.filter(|parent| open.last() != Some(parent)));
            evolution.visit(this);
        }
        open.into_iter().rev().for_each(|outer| evolution.revisit(outer));
        evolution
    }

    fn visit(&mut self, this: Loop) {
        self.sink.emit(|| Event::Entered(this));
        for phi in self.find_recurrences(this) {
            self.sink.emit(|| Event::NoRecurrence(phi));
        }
        self.count(this);
    }

    fn revisit(&mut self, this: Loop) {
        let is_inner_phi = |expr: Expr| {
            let mut phis = self.algebra.atoms(expr).filter_map(|(_, term)| self.phis.get(&term));
            phis.any(|phi| phi.this != this && self.cx.loops().encloses(this, phi.this))
        };
        let phis = self.header_phis(this);
        let mut open = phis.iter().map(|phi| &self.phis[phi]).filter(|phi| phi.recurrence.is_none());
        let is_waiting = |test: &Test| match test.outcome {
            Outcome::Unsolved { obstacle: Obstacle::NoRecurrence(part), .. } => is_inner_phi(part),
            _ => false,
        };
        if open.any(|phi| phi.next.is_some_and(is_inner_phi))
            || self.count_for(this).tests.iter().any(is_waiting)
        {
            self.sink.emit(|| Event::Revisited(this));
            self.find_recurrences(this);
            self.count(this);
        }
    }

    fn count_for(&self, this: Loop) -> &Count<'a> {
        self.counts[this].as_ref().expect("every loop has been counted")
    }
}

/// The ranges that trip counts give to header PHIs, for other analyses.
pub(crate) struct Counters(pub FxHashMap<Term, CounterRange>);

/// Every value of a PHI that is not poison lies within the bounds, which may wrap.
pub(crate) struct CounterRange {
    pub bounds: Bounds,
    /// How often its loop's header can run, whether or not the loop ends.
    pub most_trips: Int,
}

impl Shared for Counters {
    fn of(cx: &Context) -> Counters {
        let evolution = Evolution::of(cx, Sink::deaf());
        let range = |(&phi, Phi { this, range, .. }): (&Term, &Phi)| {
            let range = range.as_ref().filter(|_| !evolution.rests_on_undefined_twice(phi))?;
            let [low, high] = [&range.low, &range.high].map(|end| wrapped(cx.meaning()[phi].width(), end));
            let most_trips = natural(&(evolution.count_for(*this).last_iteration.as_ref()? + 1));
            Some((phi, CounterRange { bounds: Bounds { low, high }, most_trips }))
        };
        Counters(evolution.phis.iter().filter_map(range).collect())
    }
}

/// The headers of the loops that take no exit.
pub(crate) fn endless_loops(cx: &Context) -> Vec<Block> {
    let evolution = Evolution::of(cx, Sink::deaf());
    let is_endless = |&this: &Loop| matches!(evolution.count_for(this).trips, count::Trips::Endless);
    cx.loops().all().filter(is_endless).map(|this| cx.loops()[this].header).collect()
}
