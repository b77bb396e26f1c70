//! Runs one analysis on a file's functions, in parallel, and prints its answers in the file's order.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::ArgMatches;
use irlens_core::inspect::why_tree;
use irlens_core::source::{Sources, demangled};
use irlens_core::view::{About, Scope};
use irlens_core::{Diagnostic, Document, Edits, Error, Function, JSON_VERSION, Options, Question, Report};
use rayon::prelude::*;
use serde_json::json;

use crate::budget::Budget;
use crate::diagnostics::{self, Reporter};
use crate::input::{self, Comments};
use crate::link::Linker;
use crate::paint::Painter;
use crate::progress::Progress;
use crate::{Failure, arguments, output};

/// The answers for about this much text are printed before the next are made, since a dump's would not fit.
const BATCH_BYTES: usize = 16 << 20;

struct Job {
    options: Options,
    /// For a run with no `--limit`, the most that one function gets of the budget.
    usual_limit: Option<u64>,
    is_check: bool,
    is_json: bool,
    emits: bool,
    shows_steps: bool,
    question: Option<Question>,
    painter: Painter,
    /// With `--format=markdown`.
    linker: Option<Linker>,
    sources: Sources,
}

/// What one function adds to the output.
#[derive(Default)]
struct Answer {
    diagnostics: Vec<Diagnostic>,
    text: Option<String>,
    edits: Edits,
    refusal: Option<Error>,
    /// A setting is malformed, or out of range for this function.
    misuse: Option<Error>,
    /// Each entry of a list that has no effect here, with the cause.
    unused: Vec<(String, String)>,
    /// The run stopped at its limit.
    is_cut: bool,
    is_unpromoted: bool,
}

/// What the answers so far leave to be said at the end.
#[derive(Default)]
struct Tally {
    answered: usize,
    /// The entries that no function has used.
    unused: Vec<(String, String)>,
    refusals: Vec<Error>,
    edits: Vec<Edits>,
    diagnostics: Vec<Diagnostic>,
    has_unpromoted: bool,
}

pub fn run(about: &About, matches: &ArgMatches) -> Result<(), Failure> {
    arguments::warn_if_given(matches, arguments::unheeded_flags(about), &format!("on `{}`", about.command));
    let mut job = Job {
        options: arguments::options(about, matches)?,
        usual_limit: (about.switches.iter())
            .find(|switch| switch.name == "limit" && !matches.contains_id(switch.name))
            .and_then(|limit| limit.defaults[0].parse().ok()),
        is_check: about.scope == Scope::Module,
        is_json: arguments::wants_json(matches),
        emits: about.emits.is_some() && matches.get_flag("emit"),
        shows_steps: matches.get_flag("steps"),
        question: arguments::question(matches),
        painter: Painter::for_standard_output(),
        linker: matches
            .get_one::<String>("format")
            .filter(|format| *format == "markdown")
            .map(|_| Linker::new(matches)),
        sources: Sources::new(),
    };
    let path = matches.get_one::<PathBuf>("file").expect("clap requires a file");
    let comments = if job.emits { Comments::Matter } else { Comments::Ignored };
    if job.linker.is_some() && job.shows_steps {
        return Err(Failure::Usage("a comment for a review has no `--steps`".into()));
    }
    let input = input::read(path, matches, comments)?;
    job.sources = input.sources.clone();
    let chosen = input.document.choose(&arguments::functions(matches))?;
    let chosen = input.document.of_passes(chosen, &arguments::passes(matches))?;
    let result = job.print(&input.document, &chosen, Reporter::new(&input));
    // The process is about to end, which frees the document faster than dropping it would.
    std::mem::forget(input);
    result
}

impl Tally {
    fn add(&mut self, answer: Answer) {
        if answer.text.is_some() {
            self.answered += 1;
            match self.answered {
                1 => self.unused = answer.unused,
                _ => self.unused.retain(|(entry, _)| answer.unused.iter().any(|(other, _)| other == entry)),
            }
        }
        self.refusals.extend(answer.refusal);
        self.edits.push(answer.edits);
        self.has_unpromoted |= answer.is_unpromoted;
    }

    fn warn_of_unused_settings(&self) {
        for (entry, cause) in &self.unused {
            let cause = if self.answered == 1 { cause } else { "it applies to none of the functions" };
            diagnostics::show_plain_warning(&format!("`{entry}` is ignored: {cause}"));
        }
    }

    /// Why functions went unanswered. A question need only make sense in one of them.
    fn refusals(&self) -> Result<Vec<&Error>, Failure> {
        let (misused, others): (Vec<_>, Vec<_>) =
            self.refusals.iter().partition(|refusal| matches!(refusal, Error::Usage(_)));
        match misused[..] {
            _ if self.answered > 0 => Ok(others),
            [] => Ok(others),
            [only] => Err(only.clone().into()),
            [first, ..] => Err(Failure::Usage(format!("{first}, nor has any other function"))),
        }
    }
}

impl Job {
    fn print(&self, document: &Document, chosen: &[usize], mut reporter: Reporter) -> Result<(), Failure> {
        let (mut out, mut tally) = (output::open(), Tally::default());
        let mut budget = self.usual_limit.map(|limit| Budget::new(limit, chosen.len()));
        let opening = if self.is_json {
            format!("{{\"version\":{JSON_VERSION},\"functions\":[\n")
        } else {
            String::new()
        };
        let separator = match (self.is_json, self.is_check) {
            (true, _) => ",\n",
            (_, true) => "",
            _ => "\n",
        };
        let progress = Progress::of_functions(chosen.len());
        for (number, batch) in document.batches(chosen, BATCH_BYTES).into_iter().enumerate() {
            let (mut found, mut answers) = rayon::join(
                || if number == 0 { document.diagnostics_for(&self.options) } else { Vec::new() },
                || self.answer_all(document, batch, budget.as_mut(), &progress),
            );
            found.extend(answers.values_mut().flat_map(|answer| std::mem::take(&mut answer.diagnostics)));
            tally.diagnostics.extend(found.iter().filter(|_| self.is_json).cloned());
            progress.suspend(|| reporter.show(found));
            answers.values().find_map(|answer| answer.misuse.clone()).map_or(Ok(()), Err)?;
            progress.suspend(|| {
                for answer in answers.into_values() {
                    if let Some(text) = &answer.text {
                        write!(out, "{}{text}", if tally.answered == 0 { &opening } else { separator })?;
                    }
                    tally.add(answer);
                }
                out.flush()
            })?;
        }
        drop(progress);
        let refusals = tally.refusals()?;
        if self.is_json {
            let opening = if tally.answered == 0 { &opening } else { "" };
            writeln!(out, "{opening}\n],\"diagnostics\":{}}}", json!(tally.diagnostics))?;
            out.flush()?;
        }
        tally.warn_of_unused_settings();
        if tally.has_unpromoted {
            diagnostics::show_plain_note(
                "variables live in stack slots, as at -O0, which hides them from the analysis; `irlens promote FILE --emit` makes values of them",
            );
        }
        budget
            .and_then(|budget| budget.warning())
            .inspect(|warning| diagnostics::show_plain_warning(warning));
        refusals.iter().for_each(|refusal| diagnostics::show_plain_error(&refusal.to_string()));
        if reporter.has_errors || !refusals.is_empty() {
            return Err(Failure::Diagnosed);
        }
        if self.emits {
            out.write_all(document.apply(tally.edits.into_iter().collect()).as_bytes())?;
        }
        Ok(out.flush()?)
    }

    fn answer_all(
        &self,
        document: &Document,
        batch: Vec<usize>,
        budget: Option<&mut Budget>,
        progress: &Progress,
    ) -> BTreeMap<usize, Answer> {
        let answer_each = |functions, options: &Options| {
            let queue = document.longest_first(functions).into_iter().par_bridge();
            let answers =
                queue.filter_map(|index| Some((index, self.answer(&document.function(index)?, options))));
            answers.inspect(|_| progress.advance()).collect()
        };
        let within = |functions, limit: u64| {
            let options = self.options.clone().set("limit", &limit.to_string());
            answer_each(functions, &options.expect("a share is at most the usual limit"))
        };
        match budget {
            Some(budget) => budget.spend(batch, within, |answer: &Answer| answer.is_cut),
            None => answer_each(batch, &self.options),
        }
    }

    fn answer(&self, function: &Function, options: &Options) -> Answer {
        let mut answer = Answer { diagnostics: function.diagnostics_for(options), ..Answer::default() };
        if !function.has_errors() {
            let report = function.analyse(options);
            answer.misuse = report.as_ref().err().filter(|error| matches!(error, Error::Usage(_))).cloned();
            let done = report.and_then(|report| {
                answer.unused =
                    report.unused_settings().map(|(entry, cause)| (entry.into(), cause.into())).collect();
                answer.is_cut = self.usual_limit.is_some() && report.json()["end"] == "limit";
                match (self.emits, self.is_json) {
                    (true, _) => answer.edits = report.edits()?,
                    (_, true) => answer.text = Some(self.json(&report)?),
                    _ => {
                        answer.text = Some(self.text(function, &report)?);
                        answer.is_unpromoted = options.about.tab.is_some() && function.is_unpromoted();
                    }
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
            let explanation = report.explain(question)?;
            json["why"] = explanation.to_string().into();
            json["why_tree"] = why_tree(&explanation);
        }
        if self.shows_steps {
            json["steps"] = json!(report.steps(self.question.as_ref())?.lines().collect::<Vec<_>>());
        }
        Ok(serde_json::to_string(&json).expect("a JSON value always has a text"))
    }

    fn text(&self, function: &Function, report: &Report) -> Result<String, Error> {
        if let Some(linker) = &self.linker {
            let focus = self.question.as_ref().map(|question| report.focus(question)).transpose()?;
            let asked = focus.map(|focus| focus.selection(function.model()));
            return Ok(report.comment(focus, &self.sources) + &linker.line(function, &self.options, asked));
        }
        let pass = function.pass().map(|pass| format!(" ({pass})")).unwrap_or_default();
        let name = demangled(function.name()).unwrap_or_else(|| function.name().into());
        let heading = self.painter.styled(anstyle::Style::new().bold(), format_args!("@{name}{pass}"));
        Ok(match &self.question {
            _ if self.shows_steps => format!("{heading}\n{}", report.steps(self.question.as_ref())?),
            Some(question) => format!("{heading}\n{}", report.why(question)?),
            None if self.is_check => format!("{heading}: {}", report.summary()),
            None => {
                format!("; {heading}\n{}", report.listing_with(|annotation| self.painter.rich(annotation)))
            }
        })
    }
}
