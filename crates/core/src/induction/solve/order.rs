//! Tests of order: the loop goes on while a counter is before its bound.
//!
//! The values that end the loop lie between the bound and the end of the range. A counter that comes
//! towards them stops there unless it steps over all of them and wraps. It cannot if they are at least
//! a step wide, or if a flag forbids it. If the step is a power of two, it meets the same values in
//! every lap, so it stops in the first lap or never. Otherwise the answer needs an assumption.

use dashu_int::IBig;
use irlens_ir::{Int, IntPredicate};

use super::{Assumption, Method, Obstacle, Outcome, Solver};
use crate::domain::{Interval, divide_up, power_of_two, whole, wrapped};
use crate::induction::algebra::Expr;
use crate::induction::chains::{Linear, Site};
use crate::induction::prover::is_strict;
use crate::induction::strides::Stride;
use crate::meaning::BinaryOp;

/// A direction along the signed or the unsigned numbers.
#[derive(Clone, Copy)]
pub struct Order {
    pub signed: bool,
    pub down: bool,
}

impl Order {
    /// The order in which this predicate says that its left side comes first.
    pub fn of(predicate: IntPredicate) -> Order {
        use IntPredicate::*;
        Order { signed: predicate.is_signed(), down: matches!(predicate, Ugt | Uge | Sgt | Sge) }
    }

    pub fn reversed(self) -> Order {
        Order { down: !self.down, ..self }
    }

    pub fn sign(self) -> i64 {
        if self.down { -1 } else { 1 }
    }

    fn pick<T: Copy>(self, [unsigned_up, unsigned_down, signed_up, signed_down]: [T; 4]) -> T {
        [[unsigned_up, unsigned_down], [signed_up, signed_down]][usize::from(self.signed)]
            [usize::from(self.down)]
    }

    pub fn before(self) -> IntPredicate {
        self.pick([IntPredicate::Ult, IntPredicate::Ugt, IntPredicate::Slt, IntPredicate::Sgt])
    }

    pub fn further(self) -> BinaryOp {
        self.pick([BinaryOp::UMax, BinaryOp::UMin, BinaryOp::SMax, BinaryOp::SMin])
    }

    /// The last value before it wraps.
    pub fn end(self, width: u32) -> Int {
        self.pick([Int::all_ones, Int::zero, Int::signed_max, Int::signed_min])(width)
    }
}

/// A loop that goes on while `counter stays bound`.
#[derive(Clone, Copy)]
struct Race {
    stays: IntPredicate,
    order: Order,
    counter: Expr,
    start: Expr,
    bound: Expr,
    site: Site,
}

/// Why the counter does not step over the values that end the loop.
enum Landing {
    /// It does not where this holds, and it never ends the loop elsewhere.
    Provided(Expr),
    Assumed(Expr),
}

impl Solver<'_, '_> {
    pub(super) fn solve_order(
        &mut self,
        stays: IntPredicate,
        value: Expr,
        counter: Linear,
        bound: Expr,
        site: Site,
    ) -> Outcome {
        if let Some(outcome) = self.solve_numbers(stays, counter, bound) {
            return outcome;
        }
        self.read_guards(site.this);
        let order = Order::of(stays);
        let race = Race { stays, order, counter: value, start: counter.start, bound, site };
        let pace = self.along(order, counter.step);
        match self.algebra.as_constant(pace).cloned() {
            Some(pace) if pace.is_zero() => {
                let leaves = self.algebra.compare(stays.inverse(), counter.start, bound);
                self.solve_invariant(leaves, site)
            }
            Some(pace) if pace.is_negative() && pace != pace.neg() => self.retreat(race, pace.neg()),
            _ => {
                let stride = self.stride(value, order.signed, site).or_else(|| {
                    let as_signed = self.stride(value, true, site);
                    self.as_unsigned(as_signed, counter.start)
                });
                self.approach(race, pace, stride)
            }
        }
    }

    /// An amount, counted in the order's direction.
    fn along(&mut self, order: Order, amount: Expr) -> Expr {
        if order.down { self.algebra.negate(amount) } else { amount }
    }

    fn distance(&mut self, order: Order, from: Expr, to: Expr) -> Expr {
        let difference = self.algebra.sub(to, from);
        self.along(order, difference)
    }

    /// The distance, or 0 if `to` lies behind. Of two equal spellings it is the shorter.
    fn distance_ahead(&mut self, order: Order, from: Expr, to: Expr) -> Expr {
        let [further, nearer] =
            [order, order.reversed()].map(|order| self.algebra.binary(order.further(), to, from));
        let spellings = [self.distance(order, from, further), self.distance(order, nearer, to)];
        let [first, second] = spellings.map(|distance| self.algebra.split_offset(distance).0);
        spellings[usize::from(self.algebra[second].size < self.algebra[first].size)]
    }

    /// A value's bounds as numbers that grow in the order's direction.
    fn positions(&mut self, order: Order, expr: Expr) -> Interval {
        self.bounds(expr, order.signed).scaled(&order.sign().into())
    }

    pub(super) fn furthest_value(&mut self, expr: Expr, order: Order) -> Expr {
        let furthest = self.positions(order, expr).high * order.sign();
        self.algebra.wrapped_like(expr, &furthest)
    }

    /// The condition that at least `pace` values end the loop.
    fn has_room(&mut self, race: Race, pace: Expr) -> Expr {
        let end = race.order.end(self.algebra[pace].width);
        let end = self.algebra.constant(end);
        let others = self.algebra.offset(pace, -1);
        let others = self.along(race.order, others);
        let earliest = self.algebra.sub(end, others);
        let has_room = self.algebra.compare(race.stays.inverse().swapped(), race.bound, earliest);
        self.simplify(has_room)
    }

    fn landing(&mut self, race: Race, pace: Expr) -> Landing {
        let has_room = self.has_room(race, pace);
        match self.algebra.as_constant(pace).cloned() {
            Some(_) if self.algebra.is_one(has_room) => Landing::Provided(has_room),
            Some(pace) if pace.is_power_of_two() => {
                let mask = pace.sub(&Int::one(pace.width()));
                let phase = self.algebra.binary_by(BinaryOp::And, race.start, mask.clone());
                let last_lap = race.order.end(pace.width()).and(&mask.not());
                let last = self.algebra.sum(last_lap, [(phase, Int::one(pace.width()))]);
                Landing::Provided(self.algebra.compare(race.stays.inverse().swapped(), race.bound, last))
            }
            Some(_) => Landing::Assumed(has_room),
            None => {
                let moves = self.algebra.compare_to(IntPredicate::Sgt, pace, 0);
                let both = self.algebra.binary(BinaryOp::And, moves, has_room);
                let both = self.simplify(both);
                if self.algebra.is_one(both) { Landing::Provided(both) } else { Landing::Assumed(both) }
            }
        }
    }

    fn landed(&mut self, mut outcome: Outcome, landing: Landing, site: Site) -> Outcome {
        match (landing, &mut outcome) {
            (Landing::Provided(condition), _) => return self.only_if(outcome, condition, site),
            (Landing::Assumed(condition), Outcome::Solved(solution)) => {
                solution.assumptions.push(Assumption::Lands(condition));
            }
            _ => {}
        }
        outcome
    }

    /// The counter comes towards its bound by `pace`, an unsigned number.
    fn approach(&mut self, race: Race, pace: Expr, stride: Option<Stride>) -> Outcome {
        let Race { order, start, bound, site, .. } = race;
        let width = self.algebra[pace].width;
        let inclusive = !is_strict(race.stays);
        let divisor = self.algebra.binary_by(BinaryOp::UMax, pace, Int::one(width));
        let mut paces = self.bounds(divisor, false);
        // A signed amount that is any larger goes the other way, and so never arrives.
        if let Some(Stride::Varying { amount, amount_is_signed: true, .. }) = stride {
            paces.high = paces.high.min(power_of_two(self.algebra[amount].width - 1));
        }
        let longest =
            self.positions(order, bound).high + u8::from(inclusive) - self.positions(order, start).low;
        let mut rounds_safely = &longest + &paces.high - 1 < power_of_two(width);
        let approaches = stride.as_ref().map(|stride| self.stride_goes(stride, order.down));
        let approaches = approaches
            .map(|condition| self.simplify(condition))
            .filter(|&condition| !self.algebra.is_zero(condition));
        let landing = match (self.landing(race, pace), approaches) {
            (Landing::Provided(condition), _) if self.algebra.is_one(condition) || !rounds_safely => {
                rounds_safely = true;
                Landing::Provided(condition)
            }
            (_, Some(approaches)) => Landing::Provided(self.ends_without_wrapping(race, approaches)),
            (landing, None) => {
                rounds_safely = true;
                landing
            }
        };
        let first = self.steps_from_guarded_start(race, pace).unwrap_or_else(|| {
            let stop = self.algebra.offset(bound, i64::from(inclusive) * order.sign());
            self.steps_to_cover(order, start, stop, divisor, rounds_safely)
        });
        let mut solution = self.solution(first, Method::Approach);
        let latest = divide_up(longest, &paces.low.max(IBig::ONE));
        solution.limit.iteration = solution.limit.iteration.min(latest.clone());
        let mut outcome = self.landed(Outcome::Solved(solution), landing, site);
        if let Outcome::Solved(solution) = &mut outcome
            && !solution.limit.is_certain
            && approaches.is_some_and(|condition| self.algebra.is_one(condition))
        {
            // Going on for longer would break the flag.
            solution.limit = super::Limit { iteration: latest, is_certain: true };
        }
        outcome
    }

    /// The condition under which a counter that cannot wrap ends the loop.
    fn ends_without_wrapping(&mut self, race: Race, approaches: Expr) -> Expr {
        let one = self.algebra.number(race.bound, 1);
        let can_be_passed = self.has_room(race, one);
        let arrives = self.algebra.binary(BinaryOp::And, approaches, can_be_passed);
        if self.algebra.is_one(approaches) {
            return arrives;
        }
        let starts_past = self.algebra.compare(race.stays.inverse(), race.start, race.bound);
        self.algebra.binary(BinaryOp::Or, arrives, starts_past)
    }

    /// A rotated loop has made its test once before it is entered, on the value one step back. Counting
    /// from there needs no maximum.
    fn steps_from_guarded_start(&mut self, race: Race, pace: Expr) -> Option<Expr> {
        self.algebra.as_constant(pace)?;
        let step = self.along(race.order, pace);
        let earlier = self.algebra.sub(race.start, step);
        let is_unsigned_rise = !race.order.signed && !race.order.down;
        let sum = self
            .unwrapped(race.bound, race.site)
            .filter(|&(op, base, _)| is_unsigned_rise && op == BinaryOp::Add && base == earlier);
        let is_guarded = self.proves(race.stays, earlier, race.bound)
            || sum.is_some_and(|(.., ahead)| !self.range(ahead).may_be_zero(self.algebra[ahead].width));
        let has_room = is_strict(race.stays) && self.algebra.is_one(pace);
        if !is_guarded
            || !(has_room
                || self.proves(race.order.before(), earlier, race.start)
                || self.never_wraps_from_start(race.counter, race.order.signed, race.site))
        {
            return None;
        }
        let distance = self.distance(race.order, earlier, race.bound);
        let distance = self.algebra.offset(distance, -i64::from(is_strict(race.stays)));
        Some(self.algebra.binary(BinaryOp::UDiv, distance, pace))
    }

    /// The steps from one value to another or just past it; none if that lies behind.
    fn steps_to_cover(
        &mut self,
        order: Order,
        from: Expr,
        to: Expr,
        pace: Expr,
        rounds_safely: bool,
    ) -> Expr {
        if rounds_safely || self.algebra.is_one(pace) {
            let distance = self.distance_ahead(order, from, to);
            let all_but_one = self.algebra.offset(distance, -1);
            let rounded = self.algebra.add(all_but_one, pace);
            return self.algebra.binary(BinaryOp::UDiv, rounded, pace);
        }
        let (distance, goes_on) =
            (self.distance(order, from, to), self.algebra.compare(order.before(), from, to));
        let all_but_one = self.algebra.offset(distance, -1);
        self.steps_to_pass(all_but_one, pace, goes_on)
    }

    /// The steps by which a counter passes a value that is `distance` away, if the loop goes on at all.
    fn steps_to_pass(&mut self, distance: Expr, pace: Expr, goes_on: Expr) -> Expr {
        let whole_steps = self.algebra.binary(BinaryOp::UDiv, distance, pace);
        let (steps, none) = (self.algebra.offset(whole_steps, 1), self.algebra.number(pace, 0));
        self.algebra.select(goes_on, steps, none)
    }

    /// The counter moves away from its bound, wraps, and comes upon the values that end the loop from
    /// their other side: `for (i = n - 1; i < n; i--)`.
    fn retreat(&mut self, race: Race, pace: Int) -> Outcome {
        let edge = self.algebra.constant(race.order.reversed().end(pace.width()));
        let pace = self.algebra.constant(pace);
        let distance = self.distance(race.order, edge, race.start);
        let goes_on = self.algebra.compare(race.stays, race.start, race.bound);
        let first = self.steps_to_pass(distance, pace, goes_on);
        let (outcome, landing) =
            (Outcome::Solved(self.solution(first, Method::Retreat)), self.landing(race, pace));
        self.landed(outcome, landing, race.site)
    }

    /// Both sides move, and the gap between them shrinks: `for (; i < j; i++, j--)`.
    pub(super) fn solve_closing_in(
        &mut self,
        stays: IntPredicate,
        sides: [(Expr, Linear); 2],
        site: Site,
    ) -> Outcome {
        self.read_guards(site.this);
        let order = Order::of(stays);
        let [(_, Linear { start, .. }), (_, Linear { start: bound, .. })] = sides;
        let width = self.algebra[start].width;
        let mut gain = |(value, linear): (Expr, Linear), towards: i64| {
            let step = whole(self.algebra.as_constant(linear.step)?, true);
            // A side that is strictly before the other has room for one step towards it.
            let has_room = is_strict(stays) && step == IBig::from(towards);
            (has_room || self.stride(value, order.signed, site) == Some(Stride::Fixed(step.clone())))
                .then(|| step * towards)
        };
        let pace = gain(sides[0], order.sign())
            .zip(gain(sides[1], -order.sign()))
            .map(|(first, second)| first + second);
        let Some(pace) =
            pace.filter(|pace| *pace > IBig::from(!is_strict(stays)) && *pace < power_of_two(width))
        else {
            return Obstacle::BothSidesMove.into();
        };
        let pace = self.algebra.constant(wrapped(width, &pace));
        let first = if is_strict(stays) {
            self.steps_to_cover(order, start, bound, pace, false)
        } else {
            let (gap, goes_on) =
                (self.distance(order, start, bound), self.algebra.compare(stays, start, bound));
            self.steps_to_pass(gap, pace, goes_on)
        };
        Outcome::Solved(self.solution(first, Method::ClosingIn))
    }
}
