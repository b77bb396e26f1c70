//! Settles what an analysis has left open: whether a bit can be 0 or 1, or whether two values can differ.

use rustc_hash::FxHashMap;

use super::Limits;
use super::counterexample::{Run, Stage, shrunk};
use super::question::{Question, uncovered};
use super::refinement::{OUT_OF_BUDGET, depends_on, trips_bound};
use super::search::Goal;
use super::values::{Scalar, Scalars};
use crate::context::Context;
use crate::interpreter::Datum;
use crate::meaning::{Op, Term};
use crate::operation::apply;
use crate::report::{Finding, FoundRun, Inquiry, Sought};
use crate::solver::{Answer, Budget, Formulas, Word};

/// So many terms of an expression are looked into.
const LARGEST_EXPRESSION: usize = 256;

pub(crate) fn settle(cx: &Context, inquiry: &Inquiry, limits: Limits) -> Finding {
    if is_ruled_out_by_expression(cx, inquiry, limits) {
        return Finding::Never(None);
    }
    in_whole_function(cx, inquiry, limits).unwrap_or_else(Finding::Unknown)
}

impl Inquiry {
    fn terms(&self) -> Vec<Term> {
        let other = if let Sought::DifferenceFrom(other) = self.sought { Some(other) } else { None };
        [self.value].into_iter().chain(other).map(Term::from).collect()
    }

    fn is_met_by(&self, formulas: &Formulas, values: &[&[Scalar]]) -> Word {
        let lane = |(place, own): (usize, &Scalar)| match self.sought {
            Sought::Bit(bit, digit) => formulas.but_not(
                formulas.equal(formulas.extract(own.bits, bit, 1), formulas.truth(digit)),
                own.is_poison,
            ),
            Sought::DifferenceFrom(_) => {
                let other = values[1][place];
                formulas.not(formulas.any([
                    formulas.equal(own.bits, other.bits),
                    own.is_poison,
                    other.is_poison,
                ]))
            }
        };
        formulas.any(values[0].iter().enumerate().map(lane))
    }
}

/// Takes only the pure operations that make the value, and lets all else be anything. So it serves in any loop, and at
/// any stage of MIR.
fn is_ruled_out_by_expression(cx: &Context, inquiry: &Inquiry, limits: Limits) -> bool {
    let (formulas, meaning, roots) = (&Formulas::default(), cx.meaning(), inquiry.terms());
    let (mut known, mut waiting) = (FxHashMap::<Term, Scalar>::default(), roots.clone());
    let mut opened = Vec::new();
    while let Some(&term) = waiting.last() {
        let (data, free) =
            (&meaning[term], || Scalar::defined(formulas, formulas.variable(meaning[term].width().max(1))));
        let is_pure = !matches!(
            data.op,
            Op::Phi(_) | Op::Freeze | Op::Load | Op::Call(_) | Op::Opaque(_) | Op::Unknown(_)
        ) && data.width() > 0
            && data.args.iter().all(|&arg| meaning[arg].shape.lanes == data.shape.lanes);
        if is_pure && !opened.contains(&term) && opened.len() < LARGEST_EXPRESSION {
            opened.push(term);
            waiting.extend(data.args.iter().filter(|arg| !known.contains_key(arg)));
            continue;
        }
        let operands: Option<Vec<Scalar>> = data.args.iter().map(|arg| known.get(arg).copied()).collect();
        let computed = operands.filter(|_| is_pure).and_then(|operands| {
            let outcome = apply(
                formulas,
                &data.op,
                data.flags,
                data.width(),
                &Vec::from_iter(operands.iter().map(|it| &it.bits)),
            )?;
            let passed_on =
                operands.iter().take(if data.op == Op::Select { 1 } else { 3 }).map(|it| it.is_poison);
            Some(
                Scalar::defined(formulas, outcome.value)
                    .poison_if(formulas, formulas.any(passed_on.chain([outcome.is_poison, outcome.traps]))),
            )
        });
        let value = meaning
            .promises(term)
            .iter()
            .fold(computed.unwrap_or_else(free), |value, promise| value.keeping(formulas, promise));
        known.entry(term).or_insert(value);
        waiting.pop();
    }
    let values = Vec::from_iter(roots.iter().map(|root| std::slice::from_ref(&known[root])));
    matches!(
        formulas.satisfy(inquiry.is_met_by(formulas, &values), &[], &mut Budget(limits.work / 4)),
        Answer::Never
    )
}

fn in_whole_function(cx: &Context, inquiry: &Inquiry, limits: Limits) -> Result<Finding, String> {
    let (formulas, terms) = (&Formulas::default(), inquiry.terms());
    let pinned = inquiry.pins.iter().map(|&(value, _)| (cx.function().definition(value), value.into()));
    let watched = Vec::from_iter(terms.iter().map(|&term| (inquiry.after, term)).chain(pinned));
    let mut question = Question::new(formulas, [cx, cx], limits, None, &watched)?;
    let [axioms, plainly] = question.world.objects.axioms().map_err(uncovered)?;
    let (question, behaviour) = (&question, &question.behaviours[0]);
    let (asked, pins): (Vec<_>, Vec<_>) = behaviour.sightings.iter().partition(|it| it.0 < terms.len());
    let is_met = |seen: &[&(usize, Word, Scalars)]| {
        formulas.and(seen[0].1, inquiry.is_met_by(formulas, &Vec::from_iter(seen.iter().map(|it| &it.2[..]))))
    };
    let ways = Vec::from_iter(asked.chunks(terms.len()).map(is_met));
    let breaks_pin = |(index, guard, value): &(usize, Word, Scalars)| {
        let pin = &inquiry.pins[index - terms.len()].1;
        let is_kept = |it: &Scalar| {
            formulas
                .equal(formulas.and(it.bits, formulas.number(pin.known())), formulas.number(pin.ones.clone()))
        };
        formulas.but_not(*guard, formulas.all(value.iter().map(is_kept)))
    };
    let excuses = Vec::from_iter(behaviour.traps.iter().copied().chain(pins.into_iter().map(breaks_pin)));
    // Any choice of undefined bits will do, so none is ours to make.
    let mut goal = Goal {
        question,
        ways,
        excuses,
        axioms,
        picked_late: &[],
        narrowing: Vec::new(),
        has_own_choices: false,
    };
    let first = match goal.search(Budget(limits.work)) {
        Answer::Holds(model) => model,
        Answer::OutOfBudget => return Err(OUT_OF_BUDGET.into()),
        Answer::Never => {
            let rank = |block| cx.cfg().rank(block);
            let may_follow_loop = inquiry.after.is_some_and(|inst| {
                cx.loops().all().any(|it| rank(cx.loops()[it].header) <= rank(cx.function()[inst].block))
            });
            goal.ways = if may_follow_loop { behaviour.cuts.clone() } else { Vec::new() };
            return Ok(Finding::Never(
                (!matches!(goal.search(Budget(limits.work / 4)), Answer::Never)).then(|| trips_bound(limits)),
            ));
        }
    };
    let doubts = question.doubts();
    goal.excuses.extend(doubts.iter().map(|it| it.1));
    goal.axioms.extend(plainly);
    let Answer::Holds(model) = goal.search(Budget(limits.work)) else {
        return Err(depends_on(formulas, &doubts, &first));
    };
    let mut stage = Stage::of(&goal, &shrunk(&goal, model), None, false);
    let (run, time) = (Run::on(&mut stage, 0), goal.ways.iter().position(|&way| stage.holds(way)));
    let seen = time
        .and_then(|time| asked.chunks(terms.len()).nth(time))
        .filter(|_| !run.has_undefined_behaviour() && !run.is_open_to_choice(false));
    let values = Vec::from_iter(
        seen.into_iter()
            .flatten()
            .zip(&terms)
            .map(|(sighting, &term)| (term, stage.value(0, term, &sighting.2))),
    );
    let is_borne_out = |(term, value): &(Term, Datum)| run.values_of(*term).any(|real| real == value);
    if values.is_empty() || !values.iter().all(is_borne_out) {
        return Err("the interpreter's run on the input that was found does not show it".into());
    }
    Ok(Finding::Run(FoundRun {
        inputs: stage.spelled_inputs(),
        world: [stage.spelled_memory(std::slice::from_ref(&run)), run.spelled_calls(&stage)].concat(),
        values: values.iter().map(|(_, value)| value.to_string()).collect(),
        is_repeatable: behaviour.accesses.is_empty()
            && behaviour.calls.is_empty()
            && behaviour.choices.is_empty()
            && question.world.objects.met.is_empty()
            && question.world.objects.locals.is_empty(),
        count: asked
            .chunks(terms.len())
            .take(time.unwrap_or(0) + 1)
            .filter(|seen| stage.holds(seen[0].1))
            .count() as u64,
    }))
}
