//! The search for a model, cheap steps first.

use fastrand::Rng;
use irlens_ir::Int;

use super::Model;
use super::formulas::{Formulas, Word};
use super::problem::Problem;

/// Before the solver is asked, at most so many sets of numbers are tried, and so many words evaluated.
const GUESSES: usize = 64;
const GUESSED_WORDS: usize = 1 << 16;

/// The work that is left, in propagations.
#[derive(Clone, Copy)]
pub(crate) struct Budget(pub u64);

pub(crate) enum Answer {
    Holds(Model),
    Never,
    OutOfBudget,
}

impl Formulas {
    /// Whether some numbers make a truth hold, and each of the axioms too. Most axioms have no bearing on the
    /// answer, so the solver is given only those that its models break.
    pub fn satisfy(&self, truth: Word, axioms: &[Word], budget: &mut Budget) -> Answer {
        if self.is_false(truth) || axioms.iter().any(|&axiom| self.is_false(axiom)) {
            return Answer::Never;
        }
        let wanted = [&[truth], axioms].concat();
        let cone = self.cone(&wanted);
        if let Some(model) = self.guess(&wanted, &cone) {
            return Answer::Holds(model);
        }
        let mut problem = Problem::new(self, budget.0);
        let answer = problem.solve(&wanted, &cone).unwrap_or(Answer::OutOfBudget);
        budget.0 = problem.work_left();
        answer
    }

    /// Tries small numbers, the ends of the ranges, and the neighbours of the formula's own constants.
    fn guess(&self, wanted: &[Word], cone: &[Word]) -> Option<Model> {
        let constants = Vec::from_iter(cone.iter().filter_map(|&word| self.as_number(word)));
        let mut dice = Rng::with_seed(0);
        let mut number = |width: u32| {
            let near = match (dice.u8(..4), dice.u32(..constants.len().max(1) as u32)) {
                _ if width == 1 => return Int::from_bool(dice.u8(..4) == 0),
                (0, place) if !constants.is_empty() => constants[place as usize].resize_signed(width),
                (1, _) => {
                    Int::single_bit(width, dice.u32(..width).max(if dice.bool() { width - 1 } else { 0 }))
                }
                (2, _) => Int::from_i64(width, dice.i64(..)),
                _ => Int::zero(width),
            };
            near.add(&Int::from_i64(width, dice.i64(-2..=2)))
        };
        (0..GUESSES.min(GUESSED_WORDS / cone.len() + 1)).find_map(|_| {
            let mut model = Model::default();
            let values = self.evaluate_cone(cone, |word, application| {
                let mut own = || number(self.width_of(word));
                Some(match application {
                    Some(application) => model.define(application, own),
                    None => model.variables.entry(word).insert_entry(own()).get().clone(),
                })
            });
            wanted.iter().all(|truth| values[truth].is_one()).then_some(model)
        })
    }
}
