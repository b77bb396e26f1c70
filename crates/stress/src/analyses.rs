//! Reading, followed by every analysis with its explanations, steps and edits.

use irlens_core::Error;
use irlens_core::view::{About, SwitchKind};
use irlens_core::{CATALOG, Diff, Document, Edits, Function, Mode, Options, Question, Report};

use crate::page::browse;
use crate::reading::{first_error, read};
use crate::{RUN_LIMIT, dice_for, one_of};

const TARGETS: [&str; 5] = ["aarch64", "x86_64", "riscv64", "thumbv7", "hexagon"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For a very large function: each mode's facts and edits, and one question.
    Light,
    /// Also other switches and targets, listings, steps, more questions, diffs and the page.
    Thorough,
}

/// Nothing may panic, and a good text must still be good after each rewrite.
pub fn analyse(text: &str, effort: Effort) {
    let mut dice = dice_for(text);
    let mut document = read(text);
    if effort == Effort::Thorough && dice.u8(..4) == 0 {
        let target = one_of(&mut dice, &TARGETS).expect("there are targets");
        document = document.for_target(target).unwrap_or_else(|_| Document::read(text));
    }
    let is_good = first_error(&document).is_none();
    let names = names_in(text);
    let functions: Vec<_> = document.functions().collect();
    let all: Vec<_> = CATALOG
        .iter()
        .filter(|about| !about.is_on_pairs())
        .flat_map(|about| variants(about, effort, &mut dice))
        .collect();
    for options in all {
        let reports = functions.iter().filter_map(|function| {
            let may_refuse = function.has_errors() || options.about.needs_ssa && !function.is_ssa();
            let report = function.analyse(&options);
            assert!(report.is_ok() || may_refuse, "{options:?}: {:?}", report.as_ref().err());
            assert!(report.is_err() || !function.has_errors());
            report.ok()
        });
        let edits = reports.filter_map(|report| {
            consult(&report, &names, effort, &mut dice);
            let edits = options.about.emits.map(|_| report.edits())?;
            assert!(matches!(edits, Ok(_) | Err(Error::NotSsa(_))), "{edits:?}");
            edits.ok()
        });
        let rewritten = document.apply(edits.collect::<Edits>());
        if is_good && effort == Effort::Thorough && rewritten != text {
            let after = read(&rewritten);
            assert!(
                first_error(&after).is_none(),
                "{options:?} broke the text: {:?}\n{rewritten}",
                first_error(&after)
            );
            Diff::between(&document, &after).unified();
            judge(&functions, &after);
        }
    }
    if effort == Effort::Thorough {
        Diff::of_passes(&document).json();
        browse(text);
    }
}

/// Any verdict will do, since a damaged text may break what the analyses assume.
fn judge(before: &[Function], after: &Document) {
    let options = Options::new("verify")
        .and_then(|it| it.set("budget", "1")?.set("trips", "2"))
        .expect("verify has these switches");
    if let Some((before, after)) = before.first().zip(after.function(0)).filter(|it| !it.0.has_errors()) {
        assert!(after.refines(before, &options).is_ok_and(|verdict| !verdict.word().is_empty()));
    }
}

/// Each of the analysis's modes, and one setting of its switches.
fn variants(about: &About, effort: Effort, dice: &mut fastrand::Rng) -> Vec<Options> {
    let plain = Options::new(about.command).expect("the catalog names analyses");
    let limited = |options: Options| options.clone().set("limit", RUN_LIMIT).unwrap_or(options);
    let mut variants = vec![limited(plain.clone())];
    variants.extend(about.imitates.map(|_| plain.clone().mode(Mode::Llvm)));
    if effort == Effort::Thorough && !about.switches.is_empty() {
        let start = plain.mode(if dice.bool() { Mode::Llvm } else { Mode::Precise });
        variants.push(about.switches.iter().fold(start, |options, switch| {
            let value = match switch.kind {
                SwitchKind::Toggle => if dice.bool() { "on" } else { "off" }.to_owned(),
                SwitchKind::Choice(choices) => one_of(dice, choices).map_or("", |choice| choice.0).to_owned(),
                SwitchKind::Number { max } => dice.u64(..=max.min(12)).to_string(),
                SwitchKind::Seed => dice.u64(..).to_string(),
                SwitchKind::List | SwitchKind::Text => return options,
            };
            options.set(switch.name, &value).expect("a switch takes its own values")
        }));
    }
    variants
}

fn consult(report: &Report, names: &[&str], effort: Effort, dice: &mut fastrand::Rng) {
    assert!(report.json().as_object().is_some_and(|fields| fields.len() > 1));

    // The last name is the furthest from the entry.
    let mut questions: Vec<_> = names.last().map(|name| Question::about(name)).into_iter().collect();
    for _ in 0..if effort == Effort::Thorough { 6 } else { 0 } {
        let index = dice.u32(..40).to_string();
        let [name, other] = [(); 2].map(|()| one_of(dice, names).copied().unwrap_or(&index));
        questions.push(match dice.u8(..6) {
            0 => Question::about(&index),
            1 => Question::about(name).bit(dice.u32(..70)),
            2 => Question::about(name).versus(other),
            3 => (0..40)
                .map(|at| Question::about(name).at(at))
                .find(|at| report.explain(at).is_ok())
                .unwrap_or(name.into()),
            _ => Question::about(name),
        });
    }
    // A name may belong to another function, which is an error but no fault.
    let is_answered = |question: &&Question| {
        let answer = report.why(question).map_err(|error| error.to_string());
        let is_fine =
            answer.as_ref().map_or_else(|error| error.contains(" has no "), |text| !text.is_empty());
        assert!(is_fine, "{question:?}: {answer:?}");
        answer.is_ok()
    };
    let answered: Vec<_> = questions.iter().filter(is_answered).collect();
    if effort == Effort::Thorough {
        assert!(!report.listing().is_empty() && !report.summary().is_empty());
        assert!(report.steps(None).is_ok() && report.steps(answered.last().copied()).is_ok());
    }
}

/// Whatever looks like a value or a block.
fn names_in(text: &str) -> Vec<&str> {
    let is_in_name = |character: char| character.is_alphanumeric() || "%._-$".contains(character);
    text.split(|character| !is_in_name(character)).filter(|word| word.starts_with('%')).collect()
}
