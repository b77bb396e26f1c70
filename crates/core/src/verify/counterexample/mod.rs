//! Makes a model small, has the interpreter run both functions on it, and says where they part.

mod mends;
mod parting;
mod run;
mod shrink;
mod stage;

use serde::Serialize;

pub use self::mends::Repair;
pub(super) use self::run::Run;
pub(super) use self::shrink::shrunk;
pub(super) use self::stage::Stage;
use super::memory::Place;
use super::question::Input;
use super::search::Goal;
use super::values::words_of;
use crate::solver::{Answer, Budget, Model};
use crate::view::RunStep;

/// A sentence names at most so many inputs.
const MOST_NAMED: usize = 6;

/// An input on which the second function does not do as the first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Counterexample {
    /// Each input's name and value. A number is spelled as `run` takes it, and a pointer by its object.
    pub inputs: Vec<(String, String)>,
    /// A sentence for each object that the runs reach.
    pub memory: Vec<String>,
    /// What each function does where the difference shows, such as `returns 5`.
    pub outcomes: [String; 2],
    /// Why they part, in a sentence.
    pub cause: String,
    /// The line of the second function's text at which they part, from 1.
    pub line: u32,
    /// The steps of each run.
    pub runs: [Vec<RunStep>; 2],
    /// For each run, the index of the step at which they part.
    pub parting: [usize; 2],
    /// Small changes to the second function, each of which has been found to mend the rewrite.
    pub mends: Vec<Repair>,
}

/// Fails with the cause if the runs do not bear the model out.
pub(super) fn replayed(goal: Goal, probe: Place, model: Model) -> Result<Counterexample, String> {
    let (question, formulas) = (goal.question, goal.question.formulas);
    let own_locals = question.world.objects.locals.iter().filter(|local| local.terms[0].is_some());
    let places = formulas.variables_in(&Vec::from_iter(own_locals.map(|local| local.start)));
    let ours = Vec::from_iter(goal.ours().iter().map(|choice| choice.bits).chain(places));
    let is_unanswerable = |model: &Model| {
        matches!(goal.answer_to(model, &ours, &mut Budget(question.limits.work / 4)), Answer::Never)
    };
    let models = Vec::from_iter([shrunk(&goal, model.clone()), model].into_iter().filter(is_unanswerable));
    if models.is_empty() {
        return Err(
            "the two part on an input, but perhaps not wherever the first puts its stack objects".into()
        );
    }
    let mut attempts = models.iter().flat_map(|model| [false, true].map(|by_last_use| (model, by_last_use)));
    let found = attempts.find_map(|(model, by_last_use)| {
        let mut stage = Stage::of(&goal, model, Some(probe), by_last_use);
        let runs = [0, 1].map(|side| Run::on(&mut stage, side));
        let parting = parting::find(&stage, &runs)?;
        Some((stage, runs, parting))
    });
    let (stage, runs, parting) = found
        .ok_or("the two may part, but the interpreter's runs on the input that was found do not show it")?;
    if runs.iter().any(|run| run.is_open_to_choice(!goal.ours().is_empty())) {
        return Err(
            "the two part on an input, but by way of floating point that may give another result".into()
        );
    }
    let inputs = stage.spelled_inputs();
    let used = formulas.variables_in(&[&goal.ways[..], &goal.excuses].concat());
    let matters = |input: &&Input| {
        formulas.variables_in(&words_of(&input.value)).iter().any(|word| used.binary_search(word).is_ok())
    };
    let named = inputs.iter().zip(&question.inputs).filter(|(_, input)| matters(input)).map(|it| it.0);
    let when = Vec::from_iter(named.take(MOST_NAMED).map(|(name, value)| format!("`{name}` is {value}")))
        .join(" and ");
    let steps = [0, 1].map(|side| runs[side].steps(&stage));
    Ok(Counterexample {
        cause: if when.is_empty() {
            parting.cause.trim_end_matches(',').into()
        } else {
            format!("{} when {when}", parting.cause)
        },
        line: steps[1][parting.steps[1]].line,
        memory: stage.spelled_memory(&runs),
        outcomes: parting.outcomes,
        parting: parting.steps,
        runs: steps,
        mends: mends::of(question),
        inputs,
    })
}
