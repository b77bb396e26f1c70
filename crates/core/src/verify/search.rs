//! The search for an input on which the second function goes wrong whatever the first chooses.
//!
//! What the second function chooses, by `freeze` or `undef`, is the adversary's, like an input. What the first chooses is
//! ours. So some ways to choose are guessed, an input is sought that defeats them all, and if some other way answers
//! that input, it joins the guesses.

use irlens_ir::Int;
use rustc_hash::FxHashSet;

use super::behaviour::Choice;
use super::question::Question;
use crate::solver::{Answer, Budget, Model, Word};

const MOST_GUESSES: usize = 24;

#[derive(Clone)]
pub(super) struct Goal<'a> {
    pub question: &'a Question<'a>,
    /// One of these must hold.
    pub ways: Vec<Word>,
    /// None of these may.
    pub excuses: Vec<Word>,
    /// What holds of the world, whatever anyone chooses.
    pub axioms: Vec<Word>,
    /// The adversary picks them after we have chosen.
    pub picked_late: &'a [Word],
    /// Words that stand in the place of some inputs.
    pub narrowing: Vec<(Word, Word)>,
    /// Otherwise what the first function chooses is the adversary's too.
    pub has_own_choices: bool,
}

impl Goal<'_> {
    /// The choices of one function on which the goal depends.
    pub fn choices(&self, side: usize) -> Vec<Choice> {
        let all = &self.question.behaviours[side].choices;
        let used = if all.is_empty() {
            Vec::new()
        } else {
            self.question.formulas.variables_in(&[&self.ways[..], &self.excuses].concat())
        };
        all.iter().copied().filter(|choice| used.binary_search(&choice.bits).is_ok()).collect()
    }

    pub fn ours(&self) -> Vec<Choice> {
        if self.has_own_choices { self.choices(0) } else { Vec::new() }
    }

    pub fn search(&self, mut budget: Budget) -> Answer {
        let (formulas, ours) = (self.question.formulas, self.ours());
        let (mut truth, mut axioms, mut guesses) =
            (formulas.truth(true), Vec::new(), self.first_guesses(&ours));
        for round in 0..MOST_GUESSES {
            for guess in guesses.drain(..) {
                let (ways, conditions) =
                    self.under(&ours, guess, !axioms.is_empty() || !formulas.is_true(truth));
                truth = formulas.and(truth, formulas.any(ways));
                axioms.extend(conditions);
            }
            let mut model = match formulas.satisfy(truth, &axioms, &mut budget) {
                Answer::Holds(model) => model,
                other => return other,
            };
            let wide = formulas.evaluate(&Vec::from_iter(self.narrowing.iter().map(|it| it.1)), &model);
            model.variables.extend(self.narrowing.iter().map(|it| it.0).zip(wide));
            match self.answer_to(&model, &Vec::from_iter(ours.iter().map(|it| it.bits)), &mut budget) {
                Answer::Holds(answer) => guesses.push(self.generalised(&ours, &answer, &model, round)),
                Answer::Never => return Answer::Holds(model),
                Answer::OutOfBudget => break,
            }
        }
        Answer::OutOfBudget
    }

    /// The ways that are left if we choose so, and all that must hold besides.
    fn under(&self, ours: &[Choice], guess: Vec<Word>, is_later: bool) -> (Vec<Word>, Vec<Word>) {
        let (formulas, mut replacements) = (self.question.formulas, self.narrowing.clone());
        for (choice, word) in ours.iter().zip(guess) {
            // A guess may speak of earlier choices.
            replacements.push((choice.bits, formulas.substitute(&[word], &replacements)[0]));
        }
        replacements.extend(
            self.picked_late
                .iter()
                .filter(|_| is_later)
                .map(|&old| (old, formulas.variable(formulas.width_of(old)))),
        );
        let [ways, excuses, axioms] =
            [&self.ways, &self.excuses, &self.axioms].map(|words| formulas.substitute(words, &replacements));
        let is_excused = FxHashSet::from_iter(excuses.iter().copied());
        let conditions = excuses.iter().map(|&excuse| formulas.not(excuse)).chain(axioms);
        (ways.into_iter().filter(|way| !is_excused.contains(way)).collect(), conditions.collect())
    }

    /// Numbers for these variables with which the goal is missed, all else being as in the model.
    pub fn answer_to(&self, model: &Model, free: &[Word], budget: &mut Budget) -> Answer {
        let formulas = self.question.formulas;
        let is_met = formulas
            .but_not(formulas.any(self.ways.iter().copied()), formulas.any(self.excuses.iter().copied()));
        let words = [&[formulas.not(is_met)], &self.axioms[..]].concat();
        if free.is_empty() {
            let values = formulas.evaluate(&words, model);
            return if values[0].is_one() { Answer::Holds(Model::default()) } else { Answer::Never };
        }
        let words = formulas.with_all_fixed_but(free, &words, model);
        formulas.satisfy(words[0], &words[1..], budget)
    }

    /// To choose as the second function does, and to choose as if nothing were poison.
    fn first_guesses(&self, ours: &[Choice]) -> Vec<Vec<Word>> {
        let formulas = self.question.formulas;
        let natural = Vec::from_iter(
            ours.iter().map(|it| it.natural.unwrap_or(formulas.unsigned(formulas.width_of(it.bits), 0))),
        );
        let mut unmatched = if ours.is_empty() { Vec::new() } else { self.choices(1) };
        let matched = ours.iter().zip(&natural).map(|(own, &natural)| {
            let is_alike = |other: &Choice| formulas.width_of(other.bits) == formulas.width_of(own.bits);
            let place =
                unmatched.iter().position(|it| is_alike(it) && it.natural.is_some() == own.natural.is_some());
            place
                .or_else(|| unmatched.iter().position(is_alike))
                .map_or(natural, |place| unmatched.remove(place).bits)
        });
        let mut guesses = vec![matched.collect(), natural];
        guesses.dedup();
        guesses
    }

    /// An answer to one input, with each number replaced by something of the second function's that has that value.
    fn generalised(&self, ours: &[Choice], answer: &Model, model: &Model, round: usize) -> Vec<Word> {
        let (formulas, second) = (self.question.formulas, &self.question.behaviours[1]);
        let seen = second
            .ending
            .iter()
            .map(|it| &it.result)
            .chain(second.calls.iter().filter_map(|call| Some(&call.event.as_ref()?.arguments)));
        let scalars =
            seen.chain(self.question.inputs.iter().map(|input| &input.value)).flat_map(|value| value.iter());
        let words = Vec::from_iter(scalars.map(|it| it.bits).chain(self.choices(1).iter().map(|it| it.bits)));
        let values = formulas.evaluate(&words, model);
        let general = |number: Int| {
            let alike = Vec::from_iter(
                words.iter().zip(&values).filter(|(_, value)| **value == number).map(|(word, _)| *word),
            );
            alike
                .get(round / 2 % (alike.len() + 1))
                .copied()
                .filter(|_| round % 4 != 1)
                .unwrap_or_else(|| formulas.number(number))
        };
        formulas
            .evaluate(&Vec::from_iter(ours.iter().map(|it| it.bits)), answer)
            .into_iter()
            .map(general)
            .collect()
    }
}
