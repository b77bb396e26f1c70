//! Verdicts on seeded programs, against runs.

use irlens_ir::Int;

use crate::branches::Branches;
use crate::interpreter::{Datum, End, Inputs, Observer, execute, input_terms};
use crate::meaning::Term;
use crate::testing::random::{Language, Recipe, program};
use crate::testing::{seeds, with_context};

#[derive(Default)]
struct Seen(Vec<(Term, Datum)>);

impl Observer for Seen {
    fn term(&mut self, term: Term, datum: &Datum) {
        self.0.push((term, datum.clone()));
    }
}

#[test]
fn no_run_breaks_a_verdict_or_enters_a_dead_block() {
    let mut by_relations = 0;
    for (seed, language) in seeds(600).flat_map(|seed| [(seed, Language::Ir), (seed, Language::Mir)]) {
        let text = program(seed, language, &Recipe { widths: &[3], statements: 14, ..Recipe::default() });
        with_context(&text, |cx| {
            let (branches, terms) = (Branches::of(cx), Vec::from_iter(input_terms(cx)));
            by_relations += branches.checks.iter().filter(|check| check.proof.is_some()).count();
            for numbers in 0..64 {
                let values = terms
                    .iter()
                    .zip([numbers % 8, numbers / 8])
                    .map(|(&term, number)| (term, Int::new(cx.meaning()[term].width(), number)));
                let mut seen = Seen::default();
                let outcome =
                    execute(cx, &Inputs { values: values.collect(), ..Inputs::default() }, &mut seen);
                for (term, datum) in seen.0.iter().filter(|_| matches!(outcome.end, End::Returned(_))) {
                    assert!(
                        cx.meaning()[*term].block.is_none_or(|block| branches.is_live(block)),
                        "seed {seed}\n{text}"
                    );
                    let verdict = branches
                        .checks
                        .iter()
                        .find(|check| check.term == *term)
                        .and_then(|check| check.always);
                    if let (Some(always), Datum::Int(bit)) = (verdict, datum) {
                        assert_eq!(
                            bit.is_one(),
                            always,
                            "seed {seed}, {}\n{text}",
                            cx.meaning().name(cx.function(), *term)
                        );
                    }
                }
            }
        });
    }
    assert!(by_relations > 20, "{by_relations}");
}
