//! Two runs that give an unknown bit both its values, which shows that no analysis could know it.

use irlens_ir::{Block, Inst, Int, Value};

use crate::context::Context;
use crate::interpreter::{Datum, End, Inputs, Memory, Observer, execute, input_terms};
use crate::known_bits::Report;
use crate::known_bits::domain::{KnownBits, Order};
use crate::known_bits::pins::Pins;
use crate::meaning::{Op, Term};
use crate::rich;
use crate::view::{Action, Explanation, Piece, Rich};

const MOST_RUNS: u64 = 200;
/// So many runs come first in which memory and undefined bits are zero, since they are easier to follow.
const PLAIN_RUNS: u64 = 60;
const STEPS_PER_RUN: u64 = 5_000;
const STEPS_IN_ALL: u64 = 200_000;

struct Witness {
    inputs: Inputs,
    result: Int,
    /// It passed a call of a function that the text does not define.
    skips_calls: bool,
}

struct Watcher<'w> {
    term: Term,
    bit: u32,
    /// For a use in another block than the definition: the value counts when that block is entered.
    use_block: Option<Block>,
    pins: &'w Pins,
    latest: Option<Datum>,
    /// A value with a 0 in the bit, and one with a 1, each with whether a call had been skipped.
    seen: [Option<(Int, bool)>; 2],
    skips_calls: bool,
    breaks_a_pin: bool,
}

impl Watcher<'_> {
    fn look(&mut self) {
        for number in self.latest.iter().flat_map(Datum::lanes).filter_map(Datum::int) {
            self.seen[usize::from(number.bit(self.bit))]
                .get_or_insert_with(|| (number.clone(), self.skips_calls));
        }
    }
}

impl Observer for Watcher<'_> {
    fn enter(&mut self, block: Block, _: Option<Block>) {
        if self.use_block == Some(block) {
            self.look();
        }
    }

    fn term(&mut self, term: Term, value: &Datum) {
        if let Some(pin) = self.pins.of(term) {
            self.breaks_a_pin |=
                !value.lanes().iter().all(|lane| lane.int().is_some_and(|number| pin.admits(number)));
        }
        if term == self.term {
            self.latest = Some(value.clone());
            if self.use_block.is_none() {
                self.look();
            }
        }
    }

    fn external_call(&mut self, _: &str, _: &[Datum], _: &mut Memory) -> Option<Datum> {
        self.skips_calls = true;
        Some(Datum::Unknown("it is the result of a function that the text does not define".into()))
    }
}

pub(super) fn search(
    report: &Report,
    value: Value,
    at: Option<Inst>,
    bit: u32,
    explanation: &mut Explanation,
) {
    let (cx, function) = (report.cx, report.cx.function());
    let definition_block = function.definition(value).map_or(function.entry(), |inst| function[inst].block);
    let use_block = at.map(|inst| function[inst].block).filter(|&block| block != definition_block);
    let mut chooser = Chooser::new(report);
    let mut found: [Option<Witness>; 2] = [None, None];
    let (mut runs, mut steps, mut obstacle) = (0, 0, None);
    while runs < MOST_RUNS && steps < STEPS_IN_ALL && found.iter().any(Option::is_none) {
        let inputs = chooser.inputs(runs);
        let pins = &report.findings.pins;
        let mut watcher = Watcher {
            term: value.into(),
            bit,
            use_block,
            pins,
            latest: None,
            seen: [None, None],
            skips_calls: false,
            breaks_a_pin: false,
        };
        let outcome = execute(cx, &inputs, &mut watcher);
        let setting_up = (function.insts.len() / 64) as u64 + outcome.memory.written_bytes() / 8;
        (runs, steps) = (runs + 1, steps + outcome.steps + setting_up);
        match (outcome.end, watcher.latest) {
            // After undefined behaviour, even what came before it shows nothing.
            (End::Undefined(_), _) => continue,
            (End::Stuck(cause), None) => obstacle = Some(cause),
            (_, Some(Datum::Unknown(cause))) => obstacle = Some(cause.to_string()),
            _ => {}
        }
        for (witness, seen) in found
            .iter_mut()
            .zip(watcher.seen)
            .filter(|(witness, _)| witness.is_none() && !watcher.breaks_a_pin)
        {
            *witness =
                seen.map(|(result, skips_calls)| Witness { inputs: inputs.clone(), result, skips_calls });
        }
    }
    explanation.heading("Witnesses");
    explanation.paragraph(verdict(&found, runs, obstacle));
    let rows = (0..)
        .zip(&found)
        .filter_map(|(digit, witness): (u8, _)| Some(row(cx, value, digit, witness.as_ref()?)));
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        explanation.table(&[], rows);
    }
}

fn verdict(found: &[Option<Witness>; 2], runs: u64, obstacle: Option<String>) -> Rich {
    let only = |digit: u8| {
        format!(
            "No witness for {} was found in {runs} runs. The bit may always be {digit}, and the analysis missed it; or the search did.",
            1 - digit
        )
    };
    match (found, obstacle) {
        ([Some(_), Some(_)], _) => "The bit really varies.".into(),
        ([Some(_), None], _) => only(0).into(),
        ([None, Some(_)], _) => only(1).into(),
        (_, Some(obstacle)) => Piece::Text(format!(
            "No witness was found: none of {runs} runs could compute the value, because {obstacle}."
        ))
        .into(),
        _ => format!("No witness was found: none of {runs} runs gave the value a number.").into(),
    }
}

fn row(cx: &Context, value: Value, digit: u8, witness: &Witness) -> Vec<Rich> {
    let spell = |number: &Int| Order::Unsigned.spell(number);
    let setting = |(term, number): &(Term, Int)| {
        format!("{}={}", cx.meaning().name(cx.function(), *term), spell(number))
    };
    let arguments: Vec<String> = witness.inputs.values.iter().map(setting).collect();
    let mut how = Rich::join(arguments.iter().map(Piece::code), " ");
    let notes = [
        witness.inputs.noise.map(|seed| format!("memory and undefined bits from seed {seed}")),
        witness.skips_calls.then(|| "calls of undefined functions skipped".into()),
        (arguments.is_empty() && witness.inputs.noise.is_none()).then(|| "a plain run".into()),
    ];
    for note in notes.into_iter().flatten() {
        how.push(rich![if how.is_empty() { "" } else { ", " }, note]);
    }
    if witness.inputs.noise.is_none() && !witness.skips_calls {
        how.push(rich![" ", Piece::button("Run", Action::Run { arguments })]);
    }
    vec![
        format!("{digit} in").into(),
        rich![cx.value(value), " = ", Piece::code(spell(&witness.result))],
        rich!["with ", how],
    ]
}

/// Picks inputs: zeros first, then small numbers, the function's own constants, and random bits.
struct Chooser {
    dice: fastrand::Rng,
    /// The inputs that are not addresses, each with what it must satisfy.
    inputs: Vec<(Term, KnownBits)>,
    constants: Vec<Int>,
}

impl Chooser {
    fn new(report: &Report) -> Chooser {
        let (cx, meaning) = (report.cx, report.cx.meaning());
        let is_pointer =
            |term| meaning.value_of(term).is_some_and(|value| cx.function()[value].ty.is_pointer());
        let allowed = |term: Term| {
            let mut bits = report.findings.fixed_point().of_term(term)?.bits.clone();
            // In MIR the pin is on the copy of the incoming register.
            for (value, pin) in &report.findings.pins.accepted {
                if low_bit_sources(cx, (*value).into()).any(|source| source == term) {
                    bits = bits.filled_from(&pin.resize(bits.width()));
                }
            }
            Some((term, bits))
        };
        let constants = (0..meaning.term_count() as u32)
            .filter_map(|index| meaning.constant(Term::from_u32(index)).cloned());
        Chooser {
            dice: fastrand::Rng::with_seed(1),
            inputs: input_terms(cx).filter(|&term| !is_pointer(term)).filter_map(allowed).collect(),
            constants: constants.collect(),
        }
    }

    fn inputs(&mut self, run: u64) -> Inputs {
        let mut values = Vec::new();
        for (term, bits) in &self.inputs {
            let (dice, width) = (&mut self.dice, bits.width());
            let number = match (run, dice.u8(..4)) {
                (0, _) => Int::zero(width),
                (1, _) => Int::one(width),
                (2, _) => Int::all_ones(width),
                (_, 0) => Int::from_i64(width, dice.i64(-2..40)),
                (_, 1) if !self.constants.is_empty() => {
                    let constant =
                        self.constants[dice.u32(..self.constants.len() as u32) as usize].resize_signed(width);
                    constant.add(&Int::from_i64(width, dice.i64(-1..=1)))
                }
                _ => Int::from_u128(width, dice.u128(..))
                    .rotate_left(dice.u32(..width))
                    .ashr(dice.u32(..width) * dice.u32(..2)),
            };
            values.push((*term, number.and(&bits.greatest()).or(&bits.ones)));
        }
        Inputs {
            values,
            noise: (run >= PLAIN_RUNS || self.inputs.is_empty() && run > 0).then_some(run),
            step_limit: STEPS_PER_RUN,
        }
    }
}

/// A term, and those from which it has its low bits through a few copies and casts.
pub(super) fn low_bit_sources<'c>(cx: &'c Context, term: Term) -> impl Iterator<Item = Term> + 'c {
    use Op::*;
    let meaning = cx.meaning();
    let operand = move |&term: &Term| {
        matches!(meaning[term].op, Copy | Reinterpret | ZeroExtend | SignExtend | AnyExtend | Truncate)
            .then(|| meaning[term].args[0])
    };
    std::iter::successors(Some(term), operand).take(4)
}
