//! Runs one analysis on a file's functions, in parallel, and prints its answers in the file's order.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::ArgMatches;
use irlens_core::view::About;
use irlens_core::{
    Diagnostic, Document, Edits, Error, Function, JSON_VERSION, Options, Question, Report, Severity,
};
use rayon::prelude::*;
use serde_json::json;

use crate::paint::Painter;
use crate::{Failure, arguments, diagnostics, input};

struct Job {
    options: Options,
    is_check: bool,
    is_json: bool,
    emits: bool,
    shows_steps: bool,
    question: Option<Question>,
    painter: Painter,
}

/// What one function adds to the output.
#[derive(Default)]
struct Answer {
    diagnostics: Vec<Diagnostic>,
    text: Option<String>,
    edits: Edits,
    refusal: Option<Error>,
}

pub fn run(command: &str, matches: &ArgMatches) -> Result<(), Failure> {
    let about = About::find(command).expect("clap offers only the catalog's commands");
    let job = Job {
        options: arguments::options(about, matches)?,
        is_check: command == "check",
        is_json: arguments::wants_json(matches),
        emits: about.emits.is_some() && matches.get_flag("emit"),
        shows_steps: matches.get_flag("steps"),
        question: arguments::question(matches),
        painter: Painter::for_standard_output(),
    };
    let path = matches.get_one::<PathBuf>("file").expect("clap requires a file");
    let input = input::read(path, matches.get_one("target"))?;
    let document = &input.document;
    let chosen = document.choose(&arguments::functions(matches))?;
    let (mut found, mut answers) =
        rayon::join(|| document.diagnostics_for(&job.options), || job.answer_all(document, chosen));
    found.extend(answers.iter_mut().flat_map(|answer| std::mem::take(&mut answer.diagnostics)));
    let has_errors = found.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    diagnostics::show(&input, found);

    let refusals = job.refusals(&answers)?;
    refusals.iter().for_each(|refusal| diagnostics::show_plain_error(&refusal.to_string()));
    let is_whole = !has_errors && refusals.is_empty();
    if is_whole || !job.emits {
        job.print(document, answers)?;
    }
    // The process is about to end, which frees the document faster than dropping it would.
    std::mem::forget(input);
    if is_whole { Ok(()) } else { Err(Failure::Diagnosed) }
}

impl Job {
    fn answer_all(&self, document: &Document, chosen: Vec<usize>) -> Vec<Answer> {
        let queue = document.longest_first(chosen).into_iter().par_bridge();
        let mut answers: Vec<_> =
            queue.filter_map(|index| Some((index, self.answer(&document.function(index)?)))).collect();
        answers.sort_unstable_by_key(|(index, _)| *index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    fn answer(&self, function: &Function) -> Answer {
        let mut answer = Answer { diagnostics: function.diagnostics_for(&self.options), ..Answer::default() };
        if !function.has_errors() {
            let done = function.analyse(&self.options).and_then(|report| {
                match (self.emits, self.is_json) {
                    (true, _) => answer.edits = report.edits()?,
                    (_, true) => answer.text = Some(self.json(&report)?),
                    _ => answer.text = Some(self.text(function, &report)?),
                }
                Ok(())
            });
            answer.refusal = done.err();
        }
        answer
    }

    fn json(&self, report: &Report) -> Result<String, Error> {
        let mut json = report.json();
        if let Some(question) = &self.question {
            json["why"] = report.why(question)?.into();
        }
        if self.shows_steps {
            json["steps"] = json!(report.steps(self.question.as_ref())?.lines().collect::<Vec<_>>());
        }
        Ok(serde_json::to_string(&json).expect("a JSON value always has a text"))
    }

    fn text(&self, function: &Function, report: &Report) -> Result<String, Error> {
        let pass = function.pass().map(|pass| format!(" ({pass})")).unwrap_or_default();
        let heading =
            self.painter.styled(anstyle::Style::new().bold(), format_args!("@{}{pass}", function.name()));
        Ok(match &self.question {
            _ if self.shows_steps => format!("{heading}\n{}", report.steps(self.question.as_ref())?),
            Some(question) => format!("{heading}\n{}", report.why(question)?),
            None if self.is_check => format!("{heading}: {}", report.summary()),
            None => {
                format!("; {heading}\n{}", report.listing_with(|annotation| self.painter.rich(annotation)))
            }
        })
    }

    /// Why functions went unanswered. A question need only make sense in one of them.
    fn refusals<'a>(&self, answers: &'a [Answer]) -> Result<Vec<&'a Error>, Failure> {
        let all = answers.iter().filter_map(|answer| answer.refusal.as_ref());
        let (misused, others): (Vec<_>, Vec<_>) = all.partition(|refusal| matches!(refusal, Error::Usage(_)));
        match misused[..] {
            _ if answers.iter().any(|answer| answer.text.is_some()) => Ok(others),
            [] => Ok(others),
            [only] => Err(only.clone().into()),
            [first, ..] => Err(Failure::Usage(format!("{first}, nor has any other function"))),
        }
    }

    fn print(&self, document: &Document, answers: Vec<Answer>) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        if self.emits {
            out.write_all(
                document.apply(answers.into_iter().map(|answer| answer.edits).collect()).as_bytes(),
            )?;
            return out.flush();
        }
        let separator = match (self.is_json, self.is_check) {
            (true, _) => ",\n",
            (_, true) => "",
            _ => "\n",
        };
        if self.is_json {
            writeln!(out, "{{\"version\":{JSON_VERSION},\"functions\":[")?;
        }
        for (index, text) in answers.iter().filter_map(|answer| answer.text.as_ref()).enumerate() {
            write!(out, "{}{text}", if index == 0 { "" } else { separator })?;
        }
        if self.is_json {
            writeln!(out, "\n]}}")?;
        }
        out.flush()
    }
}
