//! A loop's trip count, from its exits.
//!
//! If every test is made in every iteration, the loop ends in the earliest iteration in which one holds,
//! and its header has then run once more than that.

use dashu_int::IBig;
use irlens_ir::{Int, IntPredicate};

use super::algebra::{Expr, ExprKind};
use super::exits::Test;
use super::prover::Guards;
use super::recurrence::Progression;
use super::solve::{Assumption, Outcome, Solution};
use super::strides::Stride;
use super::{Event, Evolution, natural};
use crate::domain::{Interval, power_of_two, whole};
use crate::flow::Loop;
use crate::meaning::{BinaryOp, Condition, Op, Term};

/// A larger count is of no use to anyone, and deep expressions would need deep recursion.
const LARGEST_COUNT: u32 = 600;

#[derive(Clone)]
pub struct Count<'a> {
    pub tests: Vec<Test>,
    pub trips: Trips,
    /// No iteration comes after this one, counted from 0. This does not assume that the loop ends.
    pub last_iteration: Option<IBig>,
    /// The most trips that it can make, if it ends.
    pub most_trips: Option<IBig>,
    /// Where there is no exact count, one that the loop does not exceed.
    pub at_most: Option<Expr>,
    /// Running for ever would be undefined behaviour.
    pub must_progress: bool,
    /// The guards that were drawn on.
    pub guards: Vec<&'a Condition>,
}

#[derive(Clone)]
pub enum Trips {
    /// Right whenever the loop ends.
    Exact {
        backedges: Expr,
        trips: Expr,
    },
    Assumed {
        trips: Expr,
        assumptions: Vec<Assumption>,
    },
    /// No exit is ever taken.
    Endless,
    Unknown(Gap),
}

/// Why there is no count.
#[derive(Clone, Copy)]
pub enum Gap {
    /// This test, by its place among the loop's, is not solved or is not made in every iteration.
    Test(usize),
    /// It would rest on this term, which has no name or no fixed value.
    Nameless(Term),
    TooLarge,
}

impl Count<'_> {
    pub fn exact_backedges(&self) -> Option<Expr> {
        match self.trips {
            Trips::Exact { backedges, .. } => Some(backedges),
            _ => None,
        }
    }

    pub fn may_never_end(&self) -> bool {
        self.last_iteration.is_none() && (!self.must_progress || matches!(self.trips, Trips::Endless))
    }
}

impl<'a> Evolution<'a> {
    pub fn count(&mut self, this: Loop) {
        let tests = self.tests(this);
        let limits =
            || tests.iter().filter(|test| test.is_always_made).filter_map(|test| test.outcome.limit());
        let last_iteration =
            limits().filter(|limit| limit.is_certain).map(|limit| &limit.iteration).min().cloned();
        let live = tests.iter().filter(|test| !matches!(test.outcome, Outcome::Never)).count();
        let is_complete = !self.cx.loops()[this].has_unlisted_exits;
        let if_it_ends =
            limits().map(|limit| &limit.iteration).max().filter(|_| is_complete && limits().count() == live);
        let most_trips = last_iteration.iter().chain(if_it_ends).min().map(|last| last + 1);
        let mut trips = match &most_trips {
            Some(most) if *most == IBig::ONE => {
                Trips::Exact { backedges: self.count_of(&IBig::ZERO), trips: self.count_of(most) }
            }
            _ if !is_complete => Trips::Unknown(Gap::TooLarge),
            _ if live == 0 => Trips::Endless,
            _ => self.trips(&tests, most_trips.as_ref()).unwrap_or_else(Trips::Unknown),
        };
        if let Trips::Exact { trips, .. } | Trips::Assumed { trips, .. } = &mut trips {
            *trips = self.abbreviated(*trips, this);
        }
        let at_most = matches!(trips, Trips::Unknown(_)).then(|| self.at_most(&tests)).flatten();
        let at_most = at_most.map(|at_most| self.abbreviated(at_most, this));
        let guards = std::mem::take(&mut self.guards.used);
        for phi in self.header_phis(this) {
            let range = self.range_of_phi(phi, last_iteration.as_ref());
            self.phis.entry(phi).and_modify(|phi| phi.range = range);
        }
        self.guards = Guards::default();
        let must_progress = last_iteration.is_none() && self.must_progress(this);
        let count = Count { tests, trips, last_iteration, most_trips, at_most, must_progress, guards };
        self.sink.emit(|| Event::Counted(this, Box::new(count.clone())));
        self.counts[this] = Some(count);
    }

    pub fn count_of(&mut self, number: &IBig) -> Expr {
        self.algebra.constant(natural(number))
    }

    fn trips(&mut self, tests: &[Test], most_trips: Option<&IBig>) -> Result<Trips, Gap> {
        let (mut solutions, mut skippable) = (Vec::new(), Vec::new());
        for (place, test) in tests.iter().enumerate() {
            match &test.outcome {
                Outcome::Never => {}
                Outcome::Solved(solution) if test.is_always_made => solutions.push(solution),
                outcome => skippable.push((place, outcome.exact().ok_or(Gap::Test(place))?.first)),
            }
        }
        let is_sure = solutions.iter().any(|solution| self.algebra.is_one(solution.provided));
        if let (false, Some(&(place, _))) = (is_sure, skippable.first()) {
            return Err(Gap::Test(place));
        }
        let backedges = self.earliest(&solutions)?;
        // A test that may be skipped does no harm if it cannot hold any earlier.
        for (place, first) in skippable {
            let width = self.algebra[first].width.max(self.algebra[backedges].width);
            let [counted, first] = [backedges, first].map(|count| self.algebra.resize(count, width, false));
            if !self.proves(IntPredicate::Ule, counted, first) {
                return Err(Gap::Test(place));
            }
        }
        let assumptions: Vec<_> =
            solutions.iter().flat_map(|solution| solution.assumptions.clone()).collect();
        if assumptions.is_empty() {
            return Ok(Trips::Exact { backedges, trips: self.one_more(backedges, most_trips) });
        }
        let most_trips = solutions.iter().map(|solution| &solution.limit.iteration + 1).max();
        Ok(Trips::Assumed { trips: self.one_more(backedges, most_trips.as_ref()), assumptions })
    }

    fn at_most(&mut self, tests: &[Test]) -> Option<Expr> {
        let solutions =
            tests.iter().filter(|test| test.is_always_made).filter_map(|test| test.outcome.exact());
        let sure: Vec<_> = solutions.filter(|solution| self.algebra.is_one(solution.provided)).collect();
        let backedges = self.earliest(&sure).ok()?;
        // The tests' limits may rest on a flag, which promises nothing where another exit is taken first.
        let most = self.bounds(backedges, false).high + 1;
        Some(self.one_more(backedges, Some(&most)))
    }

    /// The earliest iteration in which one of the tests holds, given that one does.
    fn earliest(&mut self, solutions: &[&Solution]) -> Result<Expr, Gap> {
        let width =
            solutions.iter().map(|solution| self.algebra[solution.first].width).max().ok_or(Gap::TooLarge)?;
        let never = self.algebra.constant(Int::all_ones(width));
        let mut earliest = never;
        let is_sure = |solution: &Solution| self.algebra.is_one(solution.provided);
        let is_needed = |solution: &&&Solution| {
            is_sure(solution)
                || !solutions.iter().any(|other| other.first == solution.first && is_sure(other))
        };
        for solution in Vec::from_iter(solutions.iter().filter(is_needed)) {
            let mut first = self.algebra.resize(solution.first, width, false);
            if solutions.len() > 1 {
                first = self.algebra.select(solution.provided, first, never);
            }
            earliest = self.algebra.binary(BinaryOp::UMin, earliest, first);
            if self.algebra[earliest].size > LARGEST_COUNT {
                return Err(Gap::TooLarge);
            }
        }
        if solutions.len() > 1 {
            earliest = self.simplify(earliest);
        }
        let is_nameless = |&(atom, term): &(Expr, Term)| {
            self.algebra[atom].has_nameless_atom && !matches!(self.cx.meaning()[term].op, Op::Register(_))
        };
        self.algebra
            .atoms(earliest)
            .find(is_nameless)
            .map_or(Ok(earliest), |(_, term)| Err(Gap::Nameless(term)))
    }

    /// Adds 1 without wrapping. The sum is known not to exceed `most`.
    fn one_more(&mut self, backedges: Expr, most: Option<&IBig>) -> Expr {
        if let Some(number) = self.algebra.as_constant(backedges) {
            return self.count_of(&(whole(number, false) + 1));
        }
        let width = self.algebra[backedges].width;
        let sum = self.algebra.offset(backedges, 1);
        if most.is_some_and(|most| *most < power_of_two(width)) || !self.range(sum).may_be_zero(width) {
            let sum = self.simplify(sum);
            return match self.algebra[sum].kind {
                ExprKind::Extend { signed: false, narrow }
                    if !matches!(self.algebra[narrow].kind, ExprKind::Truncate(_)) =>
                {
                    narrow
                }
                _ => sum,
            };
        }
        let wider = (width + 2).next_power_of_two();
        if self.algebra[sum].size <= self.algebra[backedges].size {
            let wraps = self.algebra.compare_to(IntPredicate::Eq, sum, 0);
            let (full_circle, sum) = (
                self.algebra.constant(Int::single_bit(wider, width)),
                self.algebra.resize(sum, wider, false),
            );
            return self.algebra.select(wraps, full_circle, sum);
        }
        let wide = self.algebra.resize(backedges, wider, false);
        self.algebra.offset(wide, 1)
    }

    fn range_of_phi(&mut self, phi: Term, last_iteration: Option<&IBig>) -> Option<Interval> {
        let recurrence = self.phis.get(&phi)?.recurrence.clone()?;
        let Progression::Polynomial(chain) = &recurrence.progression else { return None };
        let &[start, step] = &chain[..] else { return None };
        let bits = self.algebra[start].width;
        let mut range = match last_iteration {
            Some(last) => self.range(start).plus(&self.travel(step, last)),
            None => Interval::full(bits, false),
        };
        for (signed, stride) in [false, true].into_iter().zip(&recurrence.strides) {
            if let Some(Stride::Fixed(gain)) = stride {
                let (full, start) = (Interval::full(bits, signed), self.bounds(start, signed));
                let onwards = if *gain < IBig::ZERO {
                    Interval::new(full.low, start.high)
                } else {
                    Interval::new(start.low, full.high)
                };
                range = range.meet(&onwards, bits);
            }
        }
        match self.algebra[recurrence.unfolded].kind {
            ExprKind::Extend { signed, .. } => Some(range.read(bits, signed)),
            _ => (recurrence.variable == recurrence.unfolded && !range.is_full(bits)).then_some(range),
        }
    }
}
