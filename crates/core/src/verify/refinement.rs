//! From the solver's answers to a verdict.

use super::execution::Mend;
use super::mismatch::Mismatch;
use super::question::{Question, uncovered};
use super::search::Goal;
use super::{Limits, Verdict, counterexample};
use crate::context::Context;
use crate::operation::Arithmetic;
use crate::solver::{Answer, Budget, Formulas, Model, Word};
use crate::view::counted;

/// If the whole question is too hard, it is asked of numbers that fit in so many bits.
const NARROW_WIDTHS: [u32; 2] = [8, 4];
pub(super) const OUT_OF_BUDGET: &str = "the solver's budget ran out";

pub(crate) fn verify(functions: [&Context; 2], limits: Limits) -> Verdict {
    decide(functions, limits, None).unwrap_or_else(Verdict::Unknown)
}

/// With a mend, a counterexample is of no interest, and the verdict is then unknown.
pub(super) fn decide(
    functions: [&Context; 2],
    limits: Limits,
    mend: Option<Mend>,
) -> Result<Verdict, String> {
    let formulas = &Formulas::default();
    let mut question = Question::new(formulas, functions, limits, mend, &[])?;
    let mismatch = Mismatch::of(&mut question)?;
    let [axioms, plainly] = question.world.objects.axioms().map_err(uncovered)?;
    let (question, claims) = (&question, Vec::from_iter(mismatch.in_claims.iter().map(|it| it.1)));
    let mut goal = Goal {
        question,
        ways: [&mismatch.with_provenance[..], &claims].concat(),
        excuses: [&question.behaviours[0].traps[..], &question.behaviours[0].cuts].concat(),
        axioms,
        picked_late: &mismatch.probe_variables,
        narrowing: Vec::new(),
        has_own_choices: true,
    };
    let (mut answer, mut bounds, mut budget) =
        (goal.search(Budget(limits.work)), Vec::new(), Budget(limits.work));
    for width in NARROW_WIDTHS {
        if matches!(answer, Answer::OutOfBudget) {
            (goal.narrowing, budget) = (narrowed(question, width), Budget(limits.work / 4));
            bounds = vec![format!("each input fits in {width} bits as a signed number")];
            answer = if goal.narrowing.is_empty() { answer } else { goal.search(budget) };
        }
    }
    let model = match answer {
        Answer::Never => return upheld(goal, bounds),
        Answer::Holds(model) if mend.is_none() => model,
        _ => return Err(OUT_OF_BUDGET.into()),
    };
    let doubts = question.doubts();
    let mut plain = Goal { ways: mismatch.in_behaviour.clone(), ..goal.clone() };
    plain.excuses.extend(doubts.iter().map(|it| it.1));
    plain.axioms.extend(plainly);
    if let Answer::Holds(model) = plain.search(budget) {
        return counterexample::replayed(plain, mismatch.probe, model).map(Verdict::Refuted);
    }
    goal.ways = [&mismatch.in_behaviour[..], &claims].concat();
    let model = match (mismatch.in_behaviour != mismatch.with_provenance).then(|| goal.search(budget)) {
        Some(Answer::Never) => {
            return upheld(goal, [bounds, vec!["pointers with one address count as equal".into()]].concat());
        }
        Some(Answer::Holds(model)) => model,
        _ => model,
    };
    Err(depends_on(formulas, &[mismatch.in_claims.clone(), doubts].concat(), &model))
}

/// Names the first thing that is not modelled and that a model rests on.
pub(super) fn depends_on(formulas: &Formulas, named: &[(String, Word)], model: &Model) -> String {
    let values = formulas.evaluate(&Vec::from_iter(named.iter().map(|it| it.1)), model);
    let first =
        named.iter().zip(values).find(|(_, value)| value.is_one()).map(|((name, _), _)| name.as_str());
    format!(
        "the answer may depend on {}, which is not modelled",
        first.unwrap_or("where objects lie or when they are freed")
    )
}

pub(super) fn trips_bound(limits: Limits) -> String {
    format!("each loop makes at most {}", counted(limits.trips, "trip"))
}

/// Each wide number among the inputs as the extension of a narrow one.
fn narrowed(question: &Question, width: u32) -> Vec<(Word, Word)> {
    let (formulas, scalars) =
        (question.formulas, question.inputs.iter().flat_map(|input| input.value.iter()));
    let wide = scalars.filter(|it| formulas.is_false(it.provenance) && formulas.width_of(it.bits) > width);
    wide.map(|it| (it.bits, formulas.resize(&formulas.variable(width), formulas.width_of(it.bits), true)))
        .collect()
}

/// The verdict, given that nothing was found within these bounds and that on the trips.
fn upheld(goal: Goal, mut bounds: Vec<String>) -> Result<Verdict, String> {
    let Question { formulas, behaviours: [first, second], limits, .. } = goal.question;
    let is_possible = |truth: Word, excuses: &[Word]| {
        let words = Vec::from_iter(
            [truth]
                .into_iter()
                .chain(excuses.iter().map(|&it| formulas.not(it)))
                .chain(goal.axioms.iter().copied()),
        );
        let words = formulas.substitute(&words, &goal.narrowing);
        formulas.satisfy(words[0], &words[1..], &mut Budget(limits.work / 2))
    };
    let cuts = [&first.cuts[..], &second.cuts].concat();
    if !cuts.is_empty() && !matches!(is_possible(formulas.any(cuts), &first.traps), Answer::Never) {
        bounds.push(trips_bound(*limits));
    }
    let returns = first.ending.as_ref().map_or(formulas.truth(true), |ending| ending.guard);
    match bounds.is_empty() {
        true => Ok(Verdict::Proved),
        false
            if matches!(
                is_possible(returns, &[&goal.excuses[..], &second.cuts].concat()),
                Answer::Holds(_)
            ) =>
        {
            Ok(Verdict::Partial(bounds))
        }
        false => Err(format!("no run was found that comes to its end while {}", bounds.join(" and "))),
    }
}
