//! The inequalities that hold at a place, gathered only as far as a search asks for them.
//!
//! Every term in a system is known not to be poison: it is an operand of the goal or of a condition that holds, or an
//! operand of such a term whose poison would spread.

use irlens_ir::{Block, Flags, Inst, IntPredicate};
use smallvec::SmallVec;

use super::Branches;
use super::definitions::Definition;
use super::invariants::Holding;
use super::linear::{Form, Linear, Reading, is_readable, limits, number};
use super::prover::{Case, Setting};
use super::search::Link;
use crate::domain::Order;
use crate::flow::{Loop, Point};
use crate::meaning::{Claim, Condition, Op, Reading as Thoroughness, Term, take_apart};

const MOST_UNKNOWNS: usize = 64;
/// For each term, so many of the nearest conditions are read.
const MOST_CONDITIONS: usize = 16;
/// A condition's terms are defined so many operations deep.
const DEEPEST_DEFINITION: u32 = 4;

/// A place among the system's unknowns.
pub type Unknown = usize;

pub struct System<'s, 'a> {
    pub branches: &'s Branches<'a>,
    holding: &'s Holding,
    setting: &'s Setting,
    pub unknowns: Vec<UnknownData>,
    pub rows: Vec<Row<'a>>,
    read: SmallVec<[&'a Condition; 8]>,
    used_invariants: SmallVec<[(Loop, usize); 4]>,
    /// How many more sums a search may try.
    pub fuel: u32,
}

pub struct UnknownData {
    pub reading: Reading,
    pub bounds: [i128; 2],
    pub rows: SmallVec<[usize; 8]>,
    /// Operands come before their users.
    pub position: (Option<u32>, Option<Inst>),
    /// How many operations deep its definition has been read.
    defined: u32,
    is_scanned: bool,
}

/// A sum that is at least 0.
pub struct Row<'a> {
    pub form: Linear<Unknown>,
    pub reason: Reason<'a>,
    pub validity: Validity<'a>,
}

pub enum Validity<'a> {
    /// It holds if this sum is at least 0.
    Provided(Linear<Unknown>),
    /// With what shows its proviso.
    Holds(Vec<Link<'a>>),
    Unusable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason<'a> {
    Condition(&'a Condition),
    Definition(Term),
    /// A number that is not negative reads the same signed and unsigned.
    Sign(Term),
    Invariant(Loop),
    Range(Term),
    /// Pointers into these two objects are never equal.
    Apart([Term; 2]),
    /// It is what the present case is about.
    Case,
    /// It is a fact whose lack is being tested.
    Assumed,
}

impl<'s, 'a> System<'s, 'a> {
    pub fn new(branches: &'s Branches<'a>, holding: &'s Holding, setting: &'s Setting) -> System<'s, 'a> {
        let (unknowns, rows, read, used_invariants) = Default::default();
        let (mut system, meaning) = (
            System { branches, holding, setting, unknowns, rows, read, used_invariants, fuel: 0 },
            branches.cx.meaning(),
        );
        setting.assumed.iter().for_each(|form| system.add(form, None, Reason::Assumed, DEEPEST_DEFINITION));
        for case in &setting.cases {
            match *case {
                Case::Arm(select, taken) => {
                    take_apart(meaning, meaning[select].args[0], taken, Thoroughness::Thorough)
                        .iter()
                        .for_each(|claim| system.add_claim(claim, Reason::Case));
                }
                Case::Operand(_, ref order, _) => system.add(order, None, Reason::Case, DEEPEST_DEFINITION),
                Case::Edge(..) => {}
            }
        }
        system
    }

    /// The form over this system's unknowns, with their definitions so many operations deep. None if there are too many.
    pub fn take_in(&mut self, form: &Form, depth: u32) -> Option<Linear<Unknown>> {
        form.replaced(|reading| {
            let unknown = self.unknown(reading)?;
            self.define(unknown, depth);
            let [low, high] = self.unknowns[unknown].bounds;
            Some(if low == high { Linear::constant(low) } else { Linear::of(unknown) })
        })
    }

    /// A term that is never negative has one unknown for both of its readings.
    fn unknown(&mut self, Reading { term, is_signed }: Reading) -> Option<Unknown> {
        let facts = self.branches.bits.of_term(term);
        let is_signed = is_signed && facts.is_none_or(|facts| facts.signed().low.is_negative());
        let place = |is_signed| self.unknowns.iter().position(|it| it.reading == Reading { term, is_signed });
        let (known, twin) = (place(is_signed), place(!is_signed));
        if known.is_some() || self.unknowns.len() == MOST_UNKNOWNS {
            return known;
        }
        let data = &self.branches.cx.meaning()[term];
        let width = data.width();
        let bounds = facts.map_or(limits(width, is_signed), |facts| {
            facts.range(Order::new(is_signed)).ends().map(|end| number(end, is_signed))
        });
        self.unknowns.push(UnknownData {
            reading: Reading { term, is_signed },
            bounds,
            rows: SmallVec::new(),
            position: (data.block.and_then(|block| self.branches.cx.cfg().rank(block)), data.inst),
            defined: 0,
            is_scanned: false,
        });
        let own = self.unknowns.len() - 1;
        if let Some(twin) = twin {
            let [signed, unsigned] = if is_signed { [own, twin] } else { [twin, own] }.map(Linear::of);
            let (excess, is_small) = (unsigned.minus(&signed), unsigned.negation().plus(1 << (width - 1)));
            let is_negative = signed.negation();
            let rows = [
                (excess.clone(), None),
                (excess.negation().plus(1), Some(signed)),
                (excess.negation().plus(1), Some(is_small)),
                (excess.plus(-(1 << width)), Some(is_negative)),
            ];
            rows.into_iter().for_each(|(form, provided)| self.add_row(form, provided, Reason::Sign(term)));
        }
        Some(own)
    }

    fn add(&mut self, form: &Form, provided: Option<&Form>, reason: Reason<'a>, depth: u32) {
        let provided = provided.map(|provided| self.take_in(provided, depth).ok_or(())).transpose();
        if let (Some(form), Ok(provided)) = (self.take_in(form, depth), provided) {
            self.add_row(form, provided, reason);
        }
    }

    fn add_row(&mut self, form: Linear<Unknown>, provided: Option<Linear<Unknown>>, reason: Reason<'a>) {
        let validity = match provided {
            Some(provided) if self.greatest(&provided).is_some_and(|greatest| greatest < 0) => return,
            Some(provided) => Validity::Provided(provided),
            None => Validity::Holds(Vec::new()),
        };
        // What the bounds say already is of no use.
        if self.greatest(&form.negation()).is_none_or(|greatest| greatest >= 0) {
            form.parts.iter().for_each(|&(unknown, _)| self.unknowns[unknown].rows.push(self.rows.len()));
            self.rows.push(Row { form, reason, validity });
        }
    }

    pub fn greatest(&self, form: &Linear<Unknown>) -> Option<i128> {
        let part = |&(unknown, factor): &(Unknown, i128)| {
            factor.checked_mul(self.unknowns[unknown].bounds[usize::from(factor > 0)])
        };
        form.parts.iter().try_fold(form.constant, |sum, next| sum.checked_add(part(next)?))
    }

    fn define(&mut self, unknown: Unknown, depth: u32) {
        let (cx, UnknownData { reading: Reading { term, is_signed }, defined, .. }) =
            (self.branches.cx, &self.unknowns[unknown]);
        let (term, is_signed, is_new) = (*term, *is_signed, *defined == 0);
        if depth <= *defined {
            return;
        }
        self.unknowns[unknown].defined = depth;
        let is_natural =
            !is_signed && self.unknowns[unknown].bounds[1] <= limits(cx.meaning()[term].width(), true)[1];
        let mut all = Definition::of(cx, Reading { term, is_signed }).inequalities;
        let has_other = all.is_empty()
            || cx.meaning()[term].flags.contains(if is_signed { Flags::NUW } else { Flags::NSW });
        if is_natural || has_other {
            let other = Definition::of(cx, Reading { term, is_signed: !is_signed }).inequalities;
            match is_natural {
                true => all.extend(other),
                false => drop(
                    (!other.is_empty())
                        .then(|| self.take_in(&Form::of(Reading { term, is_signed: !is_signed }), depth)),
                ),
            }
        }
        let rows_before = self.rows.len();
        for (form, provided) in &all {
            match self.take_in(form, depth - 1) {
                Some(own)
                    if is_new
                        && self.rows[rows_before..]
                            .iter()
                            .all(|row| row.form != own || !matches!(row.validity, Validity::Holds(_))) =>
                {
                    self.add(form, provided.as_ref(), Reason::Definition(term), depth - 1)
                }
                _ => {}
            }
        }
        if let Some(same) = self.setting.value_of(cx.meaning(), term).filter(|_| is_new) {
            for is_signed in [false, true].into_iter().filter(|&it| it == is_signed || is_natural) {
                [[term, same], [same, term]].into_iter().for_each(|pair| {
                    self.add(
                        &Form::ordered(cx.meaning(), pair, is_signed, false),
                        None,
                        Reason::Case,
                        depth - 1,
                    )
                });
            }
        }
    }

    /// Reads all that speaks of an unknown.
    pub fn scan(&mut self, unknown: Unknown) {
        if std::mem::replace(&mut self.unknowns[unknown].is_scanned, true) {
            return;
        }
        let term = self.unknowns[unknown].reading.term;
        self.define(unknown, 1);
        for condition in self.conditions_about(term) {
            if !self.read.iter().any(|&known| std::ptr::eq(known, condition)) {
                self.read.push(condition);
                self.add_claim(&condition.claim, Reason::Condition(condition));
            }
        }
        self.add_invariants(term);
    }

    fn conditions_about(&self, term: Term) -> SmallVec<[&'a Condition; 8]> {
        let cx = self.branches.cx;
        let on_edge = |(from, to): (Block, Block)| cx.conditions().on_edge(from, to);
        let points =
            self.setting.point.into_iter().chain(self.setting.edges().map(|(from, _)| Point::end_of(from)));
        let dominating = points.flat_map(|point| cx.conditions_about(term, point).take(MOST_CONDITIONS));
        self.setting.edges().flat_map(on_edge).chain(dominating).collect()
    }

    fn add_claim(&mut self, claim: &Claim, reason: Reason<'a>) {
        let (branches, meaning, tested) = (self.branches, self.branches.cx.meaning(), claim.term());
        let mut add = |form: Form, provided: Option<Form>| {
            self.add(&form, provided.as_ref(), reason, DEEPEST_DEFINITION)
        };
        let data = &meaning[tested];
        match (claim, &data.op) {
            (&Claim::Is(_, holds), &Op::Compare(predicate)) if is_readable(meaning, data.args[0]) => {
                let (predicate, [x, y]) =
                    (if holds { predicate } else { predicate.inverse() }, [data.args[0], data.args[1]]);
                let has_both = predicate.is_equality() || data.flags.contains(Flags::SAMESIGN);
                let gap = branches.least_gap([x, y]);
                for is_signed in
                    [false, true].into_iter().filter(|&it| has_both || it == predicate.is_signed())
                {
                    let ordered = |pair, is_strict| {
                        Form::ordered(meaning, pair, is_signed, false).plus(if is_strict { -gap } else { 0 })
                    };
                    match predicate {
                        IntPredicate::Eq => {
                            [[x, y], [y, x]].into_iter().for_each(|pair| add(ordered(pair, false), None))
                        }
                        IntPredicate::Ne => [[x, y], [y, x]]
                            .into_iter()
                            .for_each(|pair| add(ordered(pair, true), Some(ordered(pair, false)))),
                        _ => add(super::prover::in_order(meaning, predicate, [x, y], is_signed), None),
                    }
                }
            }
            (Claim::Is(_, false), Op::Overflows { .. }) => super::prover::within_limits(meaning, tested)
                .into_iter()
                .flatten()
                .for_each(|form| add(form, None)),
            (Claim::OneOf(_, cases), _) if is_readable(meaning, tested) => {
                for is_signed in [false, true] {
                    let (own, numbers) = (Form::read(meaning, tested, is_signed), || {
                        cases.iter().map(|case| number(case, is_signed))
                    });
                    numbers().min().into_iter().for_each(|least| add(own.clone().plus(-least), None));
                    numbers()
                        .max()
                        .into_iter()
                        .for_each(|greatest| add(own.negation().plus(greatest + 1), None));
                }
            }
            _ => {}
        }
    }

    /// An invariant says nothing where one of its terms is poison.
    fn add_invariants(&mut self, term: Term) {
        let (branches, cx) = (self.branches, self.branches.cx);
        let Some(this) = cx.meaning()[term].block.and_then(|block| cx.loops().headed_by(block)) else {
            return;
        };
        let held =
            self.holding[this].filter(|_| matches!(cx.meaning()[term].op, Op::Phi(_))).unwrap_or_default();
        for (place, candidate) in held.among(&branches.candidates[this]) {
            let is_tested = |other: Term| {
                let tests = |condition: &&Condition| {
                    matches!(cx.meaning()[condition.claim.term()].op, Op::Compare(_))
                        && cx.meaning()[condition.claim.term()]
                            .args
                            .iter()
                            .any(|&arg| cx.meaning().source(arg) == other)
                };
                self.conditions_about(other).iter().any(tests)
            };
            let is_sound =
                |&other: &Term| self.unknowns.iter().any(|it| it.reading.term == other) || is_tested(other);
            if !self.used_invariants.contains(&(this, place)) && candidate.may_be_poison.iter().all(is_sound)
            {
                self.used_invariants.push((this, place));
                self.add(&candidate.form, None, Reason::Invariant(this), 1);
            }
        }
    }
}
