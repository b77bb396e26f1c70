//! Guesses at the relations that hold round a loop, from its PHIs, their starts and steps, and what it compares them with.

use irlens_ir::{Block, IntPredicate};
use smallvec::SmallVec;

use super::linear::{Form, is_readable, number};
use super::prover::offset_from;
use super::{Branches, Check};
use crate::domain::Order;
use crate::flow::{Loop, Point};
use crate::meaning::{Op, Term};

const MOST_PHIS: usize = 6;
const MOST_CHECKS: usize = 12;
/// Each has a bit in a word.
const MOST_CANDIDATES: usize = 64;
/// So many of the terms that a compared value is made of are looked at for PHIs.
const MOST_LOOKED_AT: usize = 12;

#[derive(Clone)]
pub struct Candidate {
    /// Over the header's PHIs, and values from before the loop.
    pub form: Form,
    /// Those of its terms that may be poison while the others are not.
    pub may_be_poison: SmallVec<[Term; 2]>,
}

struct Variable {
    phi: Term,
    /// If every way in brings the same.
    start: Option<Term>,
    /// If every trip adds the same number.
    step: Option<i128>,
}

impl Branches<'_> {
    /// `checks` are those that lie in the loop, or just after it.
    pub(super) fn guess(&self, this: Loop, checks: &[&Check]) -> Vec<Candidate> {
        let (cx, meaning, header) = (self.cx, self.cx.meaning(), self.cx.loops()[this].header);
        let is_variable = |&term: &Term| {
            matches!(meaning[term].op, Op::Phi(_)) && is_readable(meaning, term) && meaning[term].width() > 1
        };
        let phis = meaning
            .terms_in(cx.function(), header)
            .filter(is_variable)
            .filter(|&phi| self.bits.of_term(phi).is_some_and(|it| it.as_constant().is_none()));
        let variables = Vec::from_iter(phis.take(MOST_PHIS).map(|phi| self.variable(this, phi)));
        let is_invariant = |term: Term| {
            meaning[meaning.source(term)]
                .block
                .is_none_or(|block| block != header && cx.dominators().dominates(block, header))
        };
        let mut forms = Vec::new();
        let mut relate = |pair: [Term; 2], orders: &[bool], strictness: &[bool]| {
            forms.extend(orders.iter().flat_map(|&is_signed| {
                strictness.iter().map(move |&is_strict| Form::ordered(meaning, pair, is_signed, is_strict))
            }));
        };
        for check in
            checks.iter().take(MOST_CHECKS).filter(|check| is_readable(meaning, meaning[check.term].args[0]))
        {
            let Op::Compare(predicate) = meaning[check.term].op else { continue };
            let orders: &[bool] = match predicate {
                IntPredicate::Eq | IntPredicate::Ne => &[false, true],
                _ => &[predicate.is_signed()],
            };
            let sides = [[0, 1], [1, 0]].map(|sides| sides.map(|place| meaning[check.term].args[place]));
            for [varying, bound] in sides.into_iter().filter(|&[_, bound]| is_invariant(bound)) {
                let sources = self.sources_of(varying);
                for Variable { phi, step, .. } in variables.iter().filter(|it| sources.contains(&it.phi)) {
                    let directions = [
                        ([*phi, bound], step.is_none_or(|it| it > 0)),
                        ([bound, *phi], step.is_none_or(|it| it < 0)),
                    ];
                    directions
                        .into_iter()
                        .filter(|it| it.1)
                        .for_each(|(pair, _)| relate(pair, orders, &[true, false]));
                }
            }
        }
        for (place, own) in variables.iter().enumerate() {
            let neighbours = variables[..place]
                .iter()
                .filter(|other| own.step.is_none() || other.step.is_none() || own.step != other.step)
                .map(|other| other.phi);
            for other in own.start.filter(|&start| is_invariant(start)).into_iter().chain(neighbours) {
                [[own.phi, other], [other, own.phi]].into_iter().for_each(|pair| {
                    relate(
                        pair,
                        &[false, true],
                        if Some(other) == own.start { &[false] } else { &[true, false] },
                    )
                });
            }
        }
        for (place, own) in variables.iter().enumerate() {
            let in_step = variables[..place]
                .iter()
                .flat_map(|other| [false, true].map(|is_signed| own.in_step_with(other, self, is_signed)));
            forms.extend(
                in_step
                    .flatten()
                    .filter(|form| {
                        form.terms().all(|term| meaning[term].block == Some(header) || is_invariant(term))
                    })
                    .flat_map(|form| [form.negation().plus(1), form]),
            );
        }
        self.distinct(forms, &variables)
    }

    fn variable(&self, this: Loop, phi: Term) -> Variable {
        let (meaning, header) = (self.cx.meaning(), self.cx.loops()[this].header);
        let inputs = |is_inside: bool| {
            let live = meaning.incoming(phi).filter(move |&(_, from)| {
                self.is_taken(from, header) && self.cx.loops().contains(this, from) == is_inside
            });
            live.map(|(input, _)| meaning.source(input))
        };
        let step = |next: Term| {
            Some(offset_from(meaning, next))
                .filter(|(base, _)| *base == phi)
                .map(|(_, offset)| number(&offset, true))
        };
        let start = inputs(false).next().filter(|&first| inputs(false).all(|other| other == first));
        Variable {
            phi,
            start,
            step: inputs(true)
                .next()
                .and_then(step)
                .filter(|&first| inputs(true).all(|other| step(other) == Some(first))),
        }
    }

    fn sources_of(&self, term: Term) -> SmallVec<[Term; MOST_LOOKED_AT]> {
        let (meaning, mut found) =
            (self.cx.meaning(), SmallVec::from_elem(self.cx.meaning().source(term), 1));
        for next in 0..MOST_LOOKED_AT {
            let Some(data) = found.get(next).map(|&term| &meaning[term]) else { break };
            let is_arithmetic = matches!(
                data.op,
                Op::Binary(_) | Op::PointerAdd | Op::ZeroExtend | Op::SignExtend | Op::Truncate
            );
            found.extend(data.args.iter().filter(|_| is_arithmetic).map(|&arg| meaning.source(arg)));
        }
        found
    }

    /// Leaves out what ranges decide, and reads a term that is never negative as unsigned.
    fn distinct(&self, forms: Vec<Form>, variables: &[Variable]) -> Vec<Candidate> {
        let mut all = Vec::<Candidate>::new();
        for form in forms.into_iter().filter_map(|form| self.plainest(&form)) {
            if all.len() < MOST_CANDIDATES && all.iter().all(|known| known.form != form) {
                // A counter is poison if its start is.
                let is_implied = |term: Term| {
                    variables.iter().any(|it| {
                        it.start == Some(term) && it.step.is_some() && form.terms().any(|own| own == it.phi)
                    })
                };
                let may_be_poison =
                    form.terms().filter(|&term| !is_implied(term) && !self.is_never_poison(term)).collect();
                all.push(Candidate { form, may_be_poison });
            }
        }
        all
    }

    /// None if ranges show that it always or never holds.
    fn plainest(&self, form: &Form) -> Option<Form> {
        let mut ends = [form.constant; 2];
        let plain = form.replaced(|mut reading| {
            let (facts, factor) = (self.bits.of_term(reading.term)?, form.factor(reading));
            let bounds =
                facts.range(Order::new(reading.is_signed)).ends().map(|end| number(end, reading.is_signed));
            for (end, bound) in ends.iter_mut().zip(if factor > 0 { bounds } else { [bounds[1], bounds[0]] })
            {
                *end = end.checked_add(bound.checked_mul(factor)?)?;
            }
            reading.is_signed &= facts.signed().low.is_negative();
            Some(Form::of(reading))
        });
        plain.filter(|_| ends[0] < 0 && ends[1] >= 0)
    }

    /// A loop's PHI is no poison if each input is not, or is tested on its way in.
    pub(super) fn is_never_poison(&self, term: Term) -> bool {
        let (cx, meaning) = (self.cx, self.cx.meaning());
        let is_sound = |(input, from): (Term, Block)| {
            let on_edge = meaning[term].block.into_iter().flat_map(|to| cx.conditions().on_edge(from, to));
            let conditions = on_edge
                .chain(cx.conditions_about(offset_from(meaning, input).0, Point::end_of(from)).take(8));
            let mut compares =
                conditions.map(|it| &meaning[it.claim.term()]).filter(|it| matches!(it.op, Op::Compare(_)));
            !cx.definedness().may_be_poison(input)
                || compares.any(|it| it.args.iter().any(|&arg| meaning.source(arg) == meaning.source(input)))
        };
        !cx.definedness().may_be_poison(term)
            || matches!(meaning[term].op, Op::Phi(_)) && meaning.incoming(term).all(is_sound)
    }
}

impl Variable {
    /// A sum that stays 0 as long as neither counter wraps.
    fn in_step_with(&self, other: &Variable, branches: &Branches, is_signed: bool) -> Option<Form> {
        let gain =
            |it: &Variable| Some(Form::ordered(branches.cx.meaning(), [it.start?, it.phi], is_signed, false));
        let [own, others] = [self.step?, other.step?]
            .map(|step| Some(step).filter(|step| (1..1 << 20).contains(&step.abs())));
        gain(self)?.combined(others?, &gain(other)?, -own?)
    }
}
