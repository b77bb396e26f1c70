//! Whole functions: every claim is checked against the interpreter.

use irlens_ir::Int;

use crate::analysis::Analysis;
use crate::context::Context;
use crate::domain::{Facts, KnownBits, Lattice};
use crate::interpreter::{Datum, End, Inputs, Memory, Observer, execute, input_terms};
use crate::known_bits::findings::{Findings, is_listed, listed_values};
use crate::known_bits::llvm::Limits;
use crate::known_bits::pins::Pins;
use crate::meaning::Term;
use crate::report::{Focus, Place};
use crate::testing::random::{Language, Recipe, interesting, program};
use crate::testing::with_context;
use crate::testing::{json, seeds};
use crate::verify::tests::verdict;
use crate::view::{Mode, Piece, Settings};
use crate::{Document, known_bits};

const LIMITS: Limits = Limits { depth: 6, copy_costs_depth: false, enters_phis: true };

struct Checker<'c, 'a> {
    findings: &'c Findings<'a>,
    latest: Vec<Option<Datum>>,
    /// Numbers that were held against a claim of at least one bit.
    checked: usize,
    broken: Vec<String>,
}

impl Checker<'_, '_> {
    fn check(&mut self, claim: Option<&Facts>, term: Term, value: &Datum, place: &str) {
        for number in value.lanes().iter().filter_map(Datum::int) {
            self.checked += usize::from(claim.is_some_and(|claim| !claim.bits.is_unknown()));
            if !claim.is_some_and(|claim| claim.admits(number)) {
                let cx = self.findings.cx;
                self.broken.push(format!("{} is {number:?} {place}, not {claim:?}", cx.term(term)));
            }
        }
    }
}

impl Observer for Checker<'_, '_> {
    fn term(&mut self, term: Term, value: &Datum) {
        let (findings, found) = (self.findings, self.findings.fixed_point());
        let (cx, data) = (findings.cx, &findings.cx.meaning()[term]);
        if data.width() > 0 {
            self.check(found.of_term(term), term, value, "in precise mode");
        }
        if let Some(named) = cx.meaning().value_of(term).filter(|&named| is_listed(cx, named)) {
            let (bits, sign_bits) = findings.row(Mode::Llvm, named);
            self.check(
                Some(&Facts::loose(bits.clone()).with_sign_bits(sign_bits)),
                term,
                value,
                "in LLVM mode",
            );
        }
        for operand in data
            .inst
            .into_iter()
            .flat_map(|inst| cx.function().inputs_of(inst).map(move |input| (input, inst)))
        {
            let latest = self.latest[operand.0.as_u32() as usize].clone();
            if let (Some(node), Some(latest)) = (found.at_use(operand.0, operand.1), latest) {
                self.check(found.at(node), operand.0.into(), &latest, "at a use");
            }
        }
        self.latest[term.as_u32() as usize] = Some(value.clone());
    }

    fn external_call(&mut self, _: &str, _: &[Datum], _: &mut Memory) -> Option<Datum> {
        Some(Datum::Unknown("a call".into()))
    }
}

/// Runs a function several times, and returns how many numbers were checked.
fn check_runs(cx: &Context, runs: u64) -> usize {
    let findings = Findings::new(cx, LIMITS, Pins::default());
    let is_pointer =
        |term| cx.meaning().value_of(term).is_some_and(|value| cx.function()[value].ty.is_pointer());
    let is_number = |&term: &Term| !is_pointer(term) && cx.meaning()[term].width() > 0;
    let mut checked = 0;
    for run in 0..runs {
        let mut dice = fastrand::Rng::with_seed(run);
        let values = input_terms(cx)
            .filter(is_number)
            .map(|term| (term, interesting(&mut dice, cx.meaning()[term].width())));
        let inputs =
            Inputs { values: values.collect(), noise: Some(run), step_limit: 600, ..Inputs::default() };
        let latest = vec![None; cx.meaning().term_count()];
        let mut checker = Checker { findings: &findings, latest, checked: 0, broken: Vec::new() };
        if !matches!(execute(cx, &inputs, &mut checker).end, End::Undefined(_)) {
            assert!(
                checker.broken.is_empty(),
                "{}\nwith {inputs:?} in\n{}",
                checker.broken[0],
                cx.function().text
            );
            checked += checker.checked;
        }
    }
    checked
}

fn random_programs(count: u64) -> impl Iterator<Item = String> {
    let widths: [&[u32]; 4] = [&[8, 32], &[3, 5, 8], &[16, 65, 128], &[4, 64]];
    (0..count).map(move |seed| {
        let language = if seed % 2 == 0 { Language::Ir } else { Language::Mir };
        let recipe = Recipe {
            widths: widths[(seed / 2 % 4) as usize],
            memory: seed % 5 == 0,
            poison: seed % 3 != 0,
            ..Recipe::default()
        };
        program(seed, language, &recipe)
    })
}

#[test]
fn claims_hold_when_random_programs_run() {
    let checked: usize = random_programs(240).map(|text| with_context(&text, |cx| check_runs(cx, 6))).sum();
    assert!(checked > 20_000, "{checked}");
}

#[test]
fn claims_hold_when_compiled_code_runs() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/programs/compiled");
    let targets = ["aarch64", "amdgpu", "hexagon", "riscv64", "thumb", "x86_64"]
        .map(|target| format!("bits.{target}.mir"));
    for name in
        targets.iter().map(String::as_str).chain(["codec.ll", "codec.generic.mir", "codec.selected.mir"])
    {
        let document = Document::read(std::fs::read_to_string(format!("{folder}/{name}")).unwrap());
        let checked: usize = document.functions().map(|function| check_runs(function.context(), 8)).sum();
        assert!(checked > 200, "{name}: {checked}");
    }
}

#[test]
fn precise_mode_keeps_what_llvm_mode_knows() {
    // LLVM calls a shift by too much zero, where precise mode knows that it has no value.
    let recipe = Recipe { poison: false, ..Recipe::default() };
    for text in (0..60)
        .flat_map(|seed| [Language::Ir, Language::Mir].map(|language| program(seed, language, &recipe)))
    {
        with_context(&text, |cx| {
            let findings = Findings::new(cx, LIMITS, Pins::default());
            for value in listed_values(cx) {
                let [(precise, _), (llvm, _)] =
                    [Mode::Precise, Mode::Llvm].map(|mode| findings.row(mode, value));
                let name = cx.value(value);
                assert!(precise.implies(llvm), "{name} is {precise:?}, not {llvm:?}, in\n{text}");
            }
        });
    }
}

#[test]
fn the_last_step_shows_the_result_and_every_bit_has_an_explanation() {
    for (text, mode) in
        random_programs(12).zip([Mode::Precise, Mode::Precise, Mode::Llvm].into_iter().cycle())
    {
        with_context(&text, |cx| {
            let findings = Findings::new(cx, LIMITS, Pins::default());
            let report = known_bits::run(cx, &Settings { mode, ..Settings::default() });
            let trace = report.trace(None);
            let frame = trace.replay(trace.steps.len());
            for value in listed_values(cx) {
                let bits: &KnownBits = findings.row(mode, value).0;
                if mode == Mode::Llvm || findings.precise_facts(value).is_some() {
                    let shown = &frame.annotations[&Place::Value(value)].0[0];
                    assert!(
                        matches!(shown, Piece::Bits(shown) if shown.cells == bits.cells()),
                        "{shown} in\n{text}"
                    );
                }
                let lowest_known =
                    Some(bits.known().trailing_zeros()).filter(|_| bits.known() != Int::zero(bits.width()));
                let focus = Focus { place: Place::Value(value), at: None, bit: lowest_known, other: None };
                assert!(!report.why(focus).sections.is_empty());
            }
        });
    }
}

/// The function refines itself with the claimed bits of its result forced.
#[test]
fn claimed_bits_are_proved() {
    let mut proved = 0;
    for text in seeds(40).map(|seed| {
        program(seed, Language::Ir, &Recipe { widths: &[8], statements: 12, ..Recipe::default() })
    }) {
        let (start, facts) = (text.rfind("ret i8").unwrap(), json("known-bits", &text));
        let claims = facts["values"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (it["name"].as_str().unwrap(), it["bits"].as_str().unwrap()));
        let is_in_last_block =
            |name: &str| text[text[..start].rfind(":\n").unwrap_or(0)..].contains(&format!("{name} = "));
        for (name, bits) in claims
            .filter(|(name, bits)| bits.len() == 8 && *bits != "????????" && is_in_last_block(name))
            .take(3)
        {
            let [ones, may] =
                ["0", "1"].map(|unknown| u8::from_str_radix(&bits.replace('?', unknown), 2).unwrap() as i8);
            let before = format!("{}ret i8 {name}\n}}", &text[..start]);
            let after = format!(
                "{}%may = and i8 {name}, {may}\n%forced = or i8 %may, {ones}\nret i8 %forced\n}}",
                &text[..start]
            );
            let found = verdict(&before, &after, "trips=9");
            assert_eq!(found.word(), "proved", "{name} is {bits}: {found:?}\n{text}");
            proved += 1;
        }
    }
    assert!(proved > 20, "{proved}");
}
