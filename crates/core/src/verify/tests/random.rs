//! Verdicts on seeded programs and their mutants, against running every input.

use fastrand::Rng;
use irlens_ir::Int;

use super::verdict;
use crate::Verdict;
use crate::interpreter::{Datum, End, Inputs, execute, input_terms};
use crate::testing::random::{Language, Recipe, program};
use crate::testing::{seeds, with_context};

const KIN: [&[&str]; 7] = [
    &[" add ", " sub ", " xor ", " add nsw ", " sub nuw ", " mul "],
    &[" and ", " or ", " or disjoint "],
    &[" shl ", " lshr ", " ashr ", " lshr exact "],
    &[" nsw ", " nuw ", " "],
    &[" ult ", " slt ", " ule ", " ne ", " eq "],
    &[" zext ", " sext ", " zext nneg "],
    &["%a0,", "%a1,", "poison,", "1,"],
];

/// One word becomes one of its kin. None if that does not read.
fn mutant(text: &str, dice: &mut Rng) -> Option<String> {
    let (kin, body) = (dice.choice(KIN)?, text.rfind("define")? + text[text.rfind("define")?..].find('\n')?);
    let old = dice
        .choice(Vec::from_iter(kin.iter().filter(|word| word.len() > 2 && text[body..].contains(*word))))?;
    let (place, _) = dice.choice(Vec::from_iter(text[body..].match_indices(old)))?;
    let changed =
        format!("{}{}{}", &text[..body + place], dice.choice(kin)?, &text[body + place + old.len()..]);
    (!crate::Document::read(&changed).functions().last()?.has_errors()).then_some(changed)
}

/// How the function ends for each number, and poison, in each of its two arguments.
fn endings(text: &str) -> Vec<End> {
    with_context(text, |cx| {
        let (terms, data) = (
            Vec::from_iter(input_terms(cx)),
            Vec::from_iter((0..8).map(|it| Datum::Int(Int::new(3, it))).chain([Datum::Poison])),
        );
        let pairs = data.iter().flat_map(|x| data.iter().map(move |y| [x.clone(), y.clone()]));
        pairs
            .map(|pair| {
                execute(
                    cx,
                    &Inputs { data: terms.iter().copied().zip(pair).collect(), ..Inputs::default() },
                    &mut (),
                )
                .end
            })
            .collect()
    })
}

#[test]
fn no_verdict_goes_against_running_every_input() {
    let mut counts = [0; 2];
    for seed in seeds(500) {
        let before =
            program(seed, Language::Ir, &Recipe { widths: &[3], statements: 8, ..Recipe::default() });
        // A run makes only one of the choices that a `freeze` has.
        let Some(after) = mutant(&before, &mut Rng::with_seed(seed)).filter(|_| !before.contains("freeze"))
        else {
            continue;
        };
        let (old, new) = (endings(&before), endings(&after));
        let parts = |(old, new): (&End, &End)| match (old, new) {
            (End::Returned(_), End::Undefined(_)) => true,
            (End::Returned(Some(old)), End::Returned(Some(new))) => *old != Datum::Poison && old != new,
            _ => false,
        };
        let (is_wrong, found) = (old.iter().zip(&new).any(parts), verdict(&before, &after, "trips=9"));
        match found {
            Verdict::Proved | Verdict::Refuted(_) => {
                assert_eq!(found != Verdict::Proved, is_wrong, "seed {seed}: {found:?}\n{before}\n{after}")
            }
            _ => assert!(new.contains(&End::StepLimit), "seed {seed}: {found:?}\n{before}\n{after}"),
        }
        counts[usize::from(is_wrong)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

/// With memory there are too many inputs, so some are tried, with the two pointers apart and overlapping.
#[test]
fn no_proof_with_memory_goes_against_a_run() {
    let mut counts = [0; 2];
    for seed in seeds(500) {
        let before = program(
            seed,
            Language::Ir,
            &Recipe { widths: &[8, 16], statements: 10, memory: true, ..Recipe::default() },
        );
        let Some(after) = mutant(&before, &mut Rng::with_seed(seed)).filter(|_| !before.contains("freeze"))
        else {
            continue;
        };
        let is_proved = verdict(&before, &after, "trips=9 budget=2") == Verdict::Proved;
        counts[usize::from(is_proved)] += 1;
        for noise in (1..24).filter(|_| is_proved) {
            let [old, new] = [&before, &after].map(|text| {
                with_context(text, |cx| {
                    let pointers = input_terms(cx)
                        .filter(|&term| cx.meaning()[term].width() == 64)
                        .zip([0x1000, 0x1000 + 8 * (noise % 3)]);
                    let values = pointers.map(|(term, address)| (term, Int::new(64, address))).collect();
                    let outcome =
                        execute(cx, &Inputs { values, noise: Some(noise), ..Inputs::default() }, &mut ());
                    let End::Returned(result) = outcome.end else { return None };
                    Some(Vec::from_iter(
                        result
                            .into_iter()
                            .chain((0x1000..0x1040).map(|address| outcome.memory.peek(address))),
                    ))
                })
            });
            let refines = |old: &Vec<Datum>| {
                new.as_ref().is_some_and(|new| {
                    old.iter().zip(new).all(|(old, new)| old == new || *old == Datum::Poison)
                })
            };
            assert!(old.iter().all(refines), "seed {seed}, noise {noise}\n{before}\n{after}");
        }
    }
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}
