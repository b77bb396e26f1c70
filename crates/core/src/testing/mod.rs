//! Input text in, expected text out: the helpers that the analyses' tests share.
//!
//! A command is written as on the command line, without dashes: `"known-bits mode=llvm depth=2"`.

pub(crate) mod random;

use std::fmt::Write;

use crate::context::Context;
use crate::rewrite::{self, Edit};
use crate::view::{Action, Piece, Range, Section};
use crate::{Document, Options, Question, Report};
use irlens_ir::Span;

/// `IRLENS_SEEDS=100000` makes for a longer search.
pub(crate) fn seeds(usually: u64) -> std::ops::Range<u64> {
    0..std::env::var("IRLENS_SEEDS").map_or(usually, |count| count.parse().unwrap())
}

/// Runs a test on the text's last function, which must have no errors.
pub(crate) fn with_context<T>(text: &str, test: impl FnOnce(&Context) -> T) -> T {
    let document = Document::read(text);
    let function = last_function(&document);
    test(function.context())
}

fn last_function(document: &Document) -> crate::Function<'_> {
    let function =
        document.functions().last().unwrap_or_else(|| panic!("no function: {:?}", document.diagnostics()));
    assert!(!function.has_errors(), "{:#?}\n{}", function.diagnostics(), document.text());
    function
}

pub(crate) fn options(command: &str) -> Options {
    let mut words = command.split_whitespace();
    let options = Options::new(words.next().unwrap()).unwrap();
    words.fold(options, |options, word| {
        let (name, value) = word.split_once('=').unwrap();
        options.set(name, value).unwrap()
    })
}

fn with_report<T>(command: &str, text: &str, show: impl FnOnce(&Report) -> T) -> T {
    let (document, options) = (Document::read(text), options(command));
    let function = last_function(&document);
    show(&function.analyse(&options).unwrap())
}

/// The annotated lines of the last function.
pub(crate) fn listing(command: &str, text: &str) -> String {
    with_report(command, text, |report| {
        let lines = report
            .lines(&report.analysis.annotations())
            .into_iter()
            .filter(|(_, annotation)| !annotation.is_empty());
        lines.fold(String::new(), |mut listing, (source, annotation)| {
            writeln!(listing, "{}", format!("{}  ; {annotation}", source.trim()).trim_end()).unwrap();
            listing
        })
    })
}

pub(crate) fn summary(command: &str, text: &str) -> String {
    with_report(command, text, |report| report.summary())
}

pub(crate) fn json(command: &str, text: &str) -> serde_json::Value {
    with_report(command, text, |report| report.json())
}

pub(crate) fn why(command: &str, text: &str, question: impl Into<Question>) -> String {
    with_report(command, text, |report| report.why(&question.into()).unwrap())
}

pub(crate) fn steps(command: &str, text: &str) -> String {
    with_report(command, text, |report| report.steps(None).unwrap())
}

/// The whole text, rewritten.
pub(crate) fn emit(command: &str, text: &str) -> String {
    Document::read(text).emit(&options(command)).unwrap()
}

/// Presses each button of an explanation that sets switches or edits the text, and gives `check` the heading
/// and the line of the button, and what it leads to. Returns how many there were.
pub(crate) fn with_remedies(
    options: &Options,
    text: &str,
    question: &Question,
    mut check: impl FnMut(&str, &Options, &str),
) -> usize {
    let document = Document::read(text);
    let function = last_function(&document);
    let explanation = function.analyse(options).unwrap().explain(question).unwrap();
    let (mut heading, mut count) = (String::new(), 0);
    for section in &explanation.sections {
        let lines = match section {
            Section::Tree(lines) => lines.iter().map(|line| &line.content).collect(),
            Section::Paragraph(line) => vec![line],
            Section::Heading(text) => {
                heading = text.to_string();
                continue;
            }
            _ => continue,
        };
        for (line, piece) in lines.into_iter().flat_map(|line| line.0.iter().map(move |piece| (line, piece)))
        {
            let (switches, edits) = match piece {
                Piece::Button { action: Action::Apply { switches, edits }, .. } => {
                    (switches.clone(), &edits[..])
                }
                Piece::Button { action: Action::Set { switch, value }, .. } if switch == "pin" => {
                    (vec![(switch.clone(), value.clone())], &[][..])
                }
                _ => continue,
            };
            let options = switches
                .iter()
                .fold(options.clone(), |options, (name, value)| options.set(name, value).unwrap());
            let edit = |(range, new): &(Range, String)| {
                Edit::replace(
                    Span { start: document.offset(range.start), end: document.offset(range.end) },
                    new,
                )
            };
            check(
                &format!("{heading}: {line}"),
                &options,
                &rewrite::apply(text, edits.iter().map(edit).collect()),
            );
            count += 1;
        }
    }
    count
}
