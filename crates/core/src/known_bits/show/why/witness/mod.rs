//! Two runs that give an unknown bit both its values, which shows that no analysis could know it.
//!
//! Each run is made from the same switches that its button sets, so the Run pane repeats it exactly.

mod inputs;
mod watcher;

use irlens_ir::{Inst, Value};
use rustc_hash::FxHashSet;

use self::inputs::{Choice, Chooser};
use self::watcher::{Sighting, Watcher};
use crate::context::Context;
use crate::interpreter::{Inputs, Replay, Stop, execute, shown};
use crate::known_bits::BitsReport;
use crate::known_bits::pins::Pins;
use crate::report::Place;
use crate::report::{Finding, FoundRun, Inquiry, Solver, Sought};
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Section, counted, ordinal};

/// Finding the witnesses may take so many runs and steps, and so may making each of them simpler.
const MOST_RUNS: u64 = 200;
const MOST_STEPS: u64 = 200_000;
const STEPS_PER_RUN: u64 = 5_000;

struct Witness {
    choice: Choice,
    sighting: Sighting,
}

struct Search<'s> {
    cx: &'s Context<'s>,
    value: Value,
    /// The value's definition, or the instruction that uses it.
    place: Place,
    bit: u32,
    pins: &'s Pins,
    chooser: &'s Chooser,
    /// The simplest so far with a 0 in the bit, and with a 1.
    found: [Option<Witness>; 2],
    tried: FxHashSet<Choice>,
    steps: u64,
    /// Why some run showed nothing, as a clause.
    obstacle: Option<String>,
}

pub(crate) fn search(
    report: &BitsReport,
    value: Value,
    at: Option<Inst>,
    bit: u32,
    solver: Option<Solver>,
) -> Vec<Section> {
    let chooser = Chooser::new(report);
    let mut search = Search {
        cx: report.cx.with_llvm_sizes(),
        value,
        place: at.map_or(value.into(), Place::Inst),
        bit,
        pins: &report.findings.pins,
        chooser: &chooser,
        found: [None, None],
        tried: FxHashSet::default(),
        steps: 0,
        obstacle: None,
    };
    for choice in chooser.choices().take(MOST_RUNS as usize) {
        if search.steps >= MOST_STEPS || search.found.iter().all(Option::is_some) {
            break;
        }
        search.attempt(choice);
    }
    (0..2).for_each(|digit| search.simplify(digit));
    let mut explanation = Explanation::default();
    let findings = [0, 1].map(|digit| {
        let (after, sought) = (at.or(search.cx.function().definition(value)), Sought::Bit(bit, digit == 1));
        let inquiry = Inquiry { value, after, sought, pins: search.pins.accepted.clone() };
        solver.filter(|_| search.found[digit].is_none()).map(|solver| solver(&inquiry))
    });
    explanation.paragraph(search.settled(&findings).unwrap_or_else(|| search.verdict()));
    if let Some(Finding::Unknown(cause)) =
        findings.iter().flatten().next().filter(|_| search.settled(&findings).is_none())
    {
        explanation.paragraph(format!("The solver cannot tell: {cause}."));
    }
    let row = |digit: usize| match &findings[digit] {
        Some(Finding::Run(run)) => Some(search.solved_row(digit, run)),
        _ => search.row(digit),
    };
    let rows: Vec<_> = (0..2).filter_map(row).collect();
    if !rows.is_empty() {
        explanation.table(&[], rows);
    }
    explanation.sections
}

impl Witness {
    /// Skipped calls and seeds are hardest to follow. Past those, twice the input weighs as much as
    /// twice the steps.
    fn cost(&self) -> impl Ord + use<> {
        let (choice, sighting) = (&self.choice, &self.sighting);
        let size = choice.digits() + u64::from(sighting.steps.max(1).ilog2());
        (sighting.skips_calls, choice.seed != 0, size, sighting.steps, choice.ones(), choice.seed)
    }
}

impl Search<'_> {
    fn replay(&self, choice: &Choice, skips_calls: bool, count: u64) -> Replay {
        let (arguments, stop) = (self.chooser.settings(choice), Stop { at: self.place, count });
        Replay { arguments, seed: choice.seed, skips_calls, stop }
    }

    /// The run goes on past its sightings, since undefined behaviour after them would void them.
    fn attempt(&mut self, choice: Choice) {
        if !self.tried.insert(choice.clone()) {
            return;
        }
        let inputs =
            Inputs { step_limit: STEPS_PER_RUN, ..self.replay(&choice, true, u64::MAX).inputs(self.cx) };
        let mut watcher = Watcher::new(self.cx, self.value, self.bit, self.pins);
        let outcome = execute(self.cx, &inputs, &mut watcher);
        let setting_up = self.cx.function().insts.len() / 64 + inputs.values.len();
        self.steps += outcome.steps + setting_up as u64 + outcome.memory.bytes_written() / 8;
        match watcher.sightings(&outcome) {
            Ok(sightings) => {
                for (best, sighting) in self.found.iter_mut().zip(sightings) {
                    let witness = sighting.map(|sighting| Witness { choice: choice.clone(), sighting });
                    *best = best.take().into_iter().chain(witness).min_by_key(Witness::cost);
                }
            }
            Err(obstacle) => self.obstacle = Some(obstacle),
        }
    }

    /// Goes from a witness to a simpler one, for as long as there is one.
    fn simplify(&mut self, digit: usize) {
        let (most_runs, most_steps) = (self.tried.len() + MOST_RUNS as usize, self.steps + MOST_STEPS);
        let mut simplified = None;
        while let Some(best) = self.best(digit).filter(|&best| Some(best) != simplified.as_ref()).cloned() {
            for simpler in self.chooser.simpler(&best) {
                if self.best(digit) != Some(&best)
                    || self.tried.len() >= most_runs
                    || self.steps >= most_steps
                {
                    break;
                }
                self.attempt(simpler);
            }
            simplified = Some(best);
        }
    }

    fn best(&self, digit: usize) -> Option<&Choice> {
        self.found[digit].as_ref().map(|witness| &witness.choice)
    }

    /// What the solver adds, if it settles the matter.
    fn settled(&self, findings: &[Option<Finding>; 2]) -> Option<Rich> {
        let proviso = if self.cx.definedness().may_be_undefined(self.value.into()) {
            " It takes no input to be `undef`."
        } else {
            ""
        };
        let is_seen =
            |digit: usize| self.found[digit].is_some() || matches!(findings[digit], Some(Finding::Run(_)));
        let sentence = match findings {
            [Some(Finding::Never(None)), Some(Finding::Never(None))] => {
                "The solver proves that no run gives the value a number here.".into()
            }
            [Some(Finding::Never(None)), _] | [_, Some(Finding::Never(None))] => {
                let digit = u8::from(matches!(findings[0], Some(Finding::Never(None))));
                format!(
                    "The analysis missed a fact: the solver proves that the bit is always {digit}.{proviso}"
                )
            }
            [Some(Finding::Never(Some(bounds))), _] if is_seen(1) => {
                format!("The solver finds no run in which the bit is 0 while {bounds}.")
            }
            [_, Some(Finding::Never(Some(bounds)))] if is_seen(0) => {
                format!("The solver finds no run in which the bit is 1 while {bounds}.")
            }
            _ if findings.iter().any(Option::is_some) && is_seen(0) && is_seen(1) => {
                "The bit really varies. It took the solver to show that.".into()
            }
            _ => return None,
        };
        Some(sentence.into())
    }

    fn solved_row(&self, digit: usize, run: &FoundRun) -> Vec<Rich> {
        let replay = Replay {
            arguments: run.settings(),
            seed: 0,
            skips_calls: false,
            stop: Stop { at: self.place, count: run.count },
        };
        let button = if run.is_repeatable {
            rich![" ", Piece::button("Run", replay.action(self.cx))]
        } else {
            Rich::default()
        };
        vec![
            format!("{digit} in").into(),
            rich![self.cx.value(self.value), " = ", Piece::code(&run.values[0])],
            rich!["with ", run.spelled(), button],
        ]
    }

    fn verdict(&self) -> Rich {
        let runs = counted(self.tried.len(), "run");
        let only = |digit: u8| {
            format!(
                "No witness for {} was found in {runs}. The bit may always be {digit}, and the analysis missed it; or the search did.",
                1 - digit
            )
        };
        let skips_calls = self.found.iter().flatten().any(|witness| witness.sighting.skips_calls);
        match (&self.found, &self.obstacle) {
            ([Some(_), Some(_)], _) if skips_calls => {
                "The bit varies, if the skipped calls can return and change no memory but what they are given.".into()
            }
            ([Some(_), Some(_)], _) => "The bit really varies.".into(),
            ([Some(_), None], _) => only(0).into(),
            ([None, Some(_)], _) => only(1).into(),
            (_, Some(obstacle)) => format!("No witness was found in {runs}. One showed nothing because {obstacle}.").into(),
            _ => format!("No witness was found: none of {runs} gave the value a number.").into(),
        }
    }

    fn row(&self, digit: usize) -> Option<Vec<Rich>> {
        let (cx, Witness { choice, sighting }) = (self.cx, self.found[digit].as_ref()?);
        let replay = self.replay(choice, sighting.skips_calls, sighting.count);
        let lane = sighting.lane.map(|lane| format!(" lane {lane} of")).unwrap_or_default();
        let iteration = |&(header, count): &_| {
            rich![format!("in the {} iteration of ", ordinal(count)), cx.block(header)]
        };
        let mut how: Vec<Rich> = sighting.iterations.iter().map(iteration).collect();
        if how.is_empty() && sighting.count > 1 {
            how.push(format!("the {} time", ordinal(sighting.count)).into());
        }
        let arguments = Rich::join(replay.arguments.iter().map(Piece::code), " ");
        let and = if arguments.is_empty() { "" } else { " and " };
        how.push(rich!["with ", arguments, and, format!("seed {}", choice.seed)]);
        how.extend(sighting.skips_calls.then(|| "skipping calls".into()));
        Some(vec![
            format!("{digit} in{lane}").into(),
            rich![cx.value(self.value), " = ", shown(&sighting.result)],
            rich![Rich::join(how, ", "), " ", Piece::button("Run", replay.action(cx))],
        ])
    }
}
