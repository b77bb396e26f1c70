//! Makes a model as plain as it can be while it still meets its goal.

use irlens_ir::Int;

use crate::operation::Arithmetic;
use crate::solver::{Answer, Budget, Model, Word};
use crate::verify::search::Goal;
use crate::verify::{Limits, provenance};

/// At most so many smaller models are tried, and so many words evaluated for them.
const MOST_ATTEMPTS: usize = 600;
const MOST_WORDS: usize = 1 << 22;
const SMALL_OBJECT: u64 = 64;

pub(in crate::verify) fn shrunk(goal: &Goal, mut model: Model) -> Model {
    let (question, formulas) = (goal.question, goal.question.formulas);
    let mut plainer = goal.clone();
    for wish in wishes(goal).into_iter().filter(|wish| !wish.is_empty()) {
        let kept = plainer.axioms.len();
        plainer.axioms.extend(&wish);
        if formulas.evaluate(&wish, &model).iter().any(Int::is_zero) {
            match plainer.search(Budget((question.limits.work / 8).max(Limits::FOR_EXPLANATIONS.work))) {
                Answer::Holds(found) => model = found,
                _ => plainer.axioms.truncate(kept),
            }
        }
    }
    let (ours, mut budget) =
        (Vec::from_iter(goal.ours().iter().map(|it| it.bits)), Budget(question.limits.work / 4));
    let calls = question.behaviours.iter().flat_map(|it| &it.calls);
    let scalars = question
        .inputs
        .iter()
        .map(|input| &input.value)
        .chain(calls.map(|call| &call.result))
        .flat_map(|value| value.iter());
    let numbers = scalars.filter(|scalar| formulas.is_false(scalar.provenance)).map(|scalar| scalar.bits);
    let (mut attempts, axioms) =
        (0..MOST_ATTEMPTS.min(MOST_WORDS / formulas.size()), formulas.all(plainer.axioms));
    let mut try_with = |word: Word, number: Int, model: &mut Model| {
        let changed = attempts.next().and_then(|_| formulas.with_value(model, word, number));
        let kept = changed.filter(|it| {
            formulas.holds(axioms, it) && matches!(goal.answer_to(it, &ours, &mut budget), Answer::Never)
        });
        kept.map(|kept| *model = kept).is_some()
    };
    for word in numbers.chain(question.world.foreign.iter().map(|byte| byte.choice)) {
        let (width, mut number) = (formulas.width_of(word), formulas.evaluate(&[word], &model).remove(0));
        let mut smaller = [0, 1, -1, 2].into_iter().map(|small| Int::from_i64(width, small));
        if !smaller.any(|small| small == number || try_with(word, small, &mut model)) {
            for place in (0..width).rev() {
                let less = number.and(&Int::single_bit(width, place).not());
                number =
                    if less != number && try_with(word, less.clone(), &mut model) { less } else { number };
            }
        }
    }
    model
}

/// No poison comes in, callees return and write nothing, objects are small and lie at round addresses, and pointers point to their starts.
fn wishes(goal: &Goal) -> [Vec<Word>; 7] {
    let (question, formulas, objects) = (goal.question, goal.question.formulas, &goal.question.world.objects);
    let (calls, foreign) = (|| question.behaviours.iter().flat_map(|it| &it.calls), &question.world.foreign);
    let scalars = || {
        question
            .inputs
            .iter()
            .map(|input| &input.value)
            .chain(calls().map(|call| &call.result))
            .flat_map(|value| value.iter())
    };
    let none_of = |truths: &mut dyn Iterator<Item = Word>| truths.map(|truth| formulas.not(truth)).collect();
    let pointers = scalars().filter(|scalar| !formulas.is_false(scalar.provenance));
    [
        none_of(&mut scalars().map(|scalar| scalar.is_poison)),
        none_of(&mut foreign.iter().map(|it| it.byte.is_poison)),
        none_of(&mut calls().filter_map(|call| Some(call.event.as_ref()?.is_last))),
        none_of(&mut foreign.iter().filter(|it| !formulas.is_false(it.call)).map(|it| it.is_there)),
        objects
            .met
            .iter()
            .filter(|&&it| objects.global_at(it).is_none())
            .map(|&it| {
                formulas
                    .at_most(objects.uninterpreted(it).size, formulas.unsigned(objects.width, SMALL_OBJECT))
            })
            .collect(),
        objects
            .met
            .iter()
            .map(|&it| {
                formulas.equal(
                    objects.uninterpreted(it).start,
                    formulas.resize(&formulas.concat(it, formulas.unsigned(16, 0)), objects.width, false),
                )
            })
            .collect(),
        pointers
            .map(|it| {
                formulas
                    .equal(it.bits, objects.uninterpreted(provenance::object(formulas, it.provenance)).start)
            })
            .collect(),
    ]
}
