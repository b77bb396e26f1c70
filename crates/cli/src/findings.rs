//! `irlens findings`: what the optimiser has left in several files, and whether that fails the run.

use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{ArgAction, ArgMatches, Command};
use irlens_core::source::short_name;
use irlens_core::view::{About, Finding, FindingKind, counted};
use irlens_core::{Edits, Error, JSON_VERSION, Options};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::arguments::{self, file, flag};
use crate::diagnostics::{self, Reporter};
use crate::input::{self, Comments, Input};
use crate::paint::Painter;
use crate::progress::Progress;
use crate::{Failure, output};

/// What was found in one function.
struct Answer {
    file: String,
    function: String,
    findings: Vec<Finding>,
    json: Option<Value>,
    edits: Edits,
}

pub fn command(about: &About) -> Command {
    let deny = flag("deny", "Fail if there is a finding of this kind; may be repeated").value_name("KIND");
    let emit = flag("emit", format!("Print {}", about.emits.unwrap_or_default()));
    Command::new(about.command)
        .about(about.purpose)
        .after_help("Exit status: 0 done, 1 a finding is denied, 2 trouble.")
        .arg(file("files", "FILE").num_args(1..))
        .arg(flag("format", "One line for each, or JSON").value_name("FORMAT").value_parser(["text", "json"]))
        .arg(
            deny.action(ArgAction::Append)
                .value_delimiter(',')
                .value_parser(FindingKind::ALL.map(FindingKind::word)),
        )
        .arg(emit.action(ArgAction::SetTrue).conflicts_with("format"))
        .args([arguments::passed(), arguments::function(), arguments::pass(), arguments::target()])
        .args(about.switches.iter().map(arguments::switch))
}

pub fn run(about: &About, matches: &ArgMatches) -> Result<ExitCode, Failure> {
    let (options, emits) = (arguments::options(about, matches)?, matches.get_flag("emit"));
    let paths: Vec<&PathBuf> = matches.get_many("files").into_iter().flatten().collect();
    if emits && paths.len() > 1 {
        return Err(Failure::Usage("`--emit` takes one file".into()));
    }
    let (mut answers, mut has_trouble, mut out) = (Vec::new(), false, output::open());
    let (names, mut unmatched) = (arguments::functions(matches), Vec::new());
    for path in &paths {
        let input = input::read(path, matches, if emits { Comments::Matter } else { Comments::Ignored })?;
        let (document, mut chosen) = (&input.document, Vec::new());
        // A function need only be in one of the files.
        for (place, name) in names.chunks(1).chain(names.is_empty().then_some(&[][..])).enumerate() {
            match document.choose(name) {
                Ok(found) => chosen.extend(found),
                Err(error) if name.is_empty() => return Err(error.into()),
                Err(error) => unmatched.push((place, error)),
            }
        }
        let chosen = document.last_copies(document.of_passes(chosen, &arguments::passes(matches))?);
        has_trouble |= !look_through(&input, chosen, &options, matches, &mut answers);
        if emits && !has_trouble {
            out.write_all(
                document
                    .apply(answers.iter_mut().map(|it| std::mem::take(&mut it.edits)).collect())
                    .as_bytes(),
            )?;
        }
    }
    let is_nowhere = |name| unmatched.iter().filter(|other| other.0 == name).count() >= paths.len();
    unmatched.iter().find(|it| is_nowhere(it.0)).map_or(Ok(()), |it| Err(it.1.clone()))?;
    let is_denied = |finding: &Finding| {
        matches.get_many::<String>("deny").into_iter().flatten().any(|kind| kind == finding.kind.word())
    };
    let mut all = Vec::from_iter(
        answers.iter().flat_map(|answer| answer.findings.iter().map(move |finding| (answer, finding))),
    );
    all.sort_by_key(|(_, finding)| Reverse(finding.loop_depth));
    if arguments::wants_json(matches) {
        let functions = Vec::from_iter(answers.iter().filter_map(|answer| answer.json.as_ref()));
        writeln!(out, "{}", json!({ "version": JSON_VERSION, "functions": functions }))?;
    } else if !emits {
        let painter = Painter::for_standard_output();
        all.iter().try_for_each(|(answer, finding)| {
            writeln!(out, "{}", line(&painter, answer, finding, is_denied(finding)))
        })?;
        writeln!(out, "{} in {}.", counted(all.len(), "finding"), counted(answers.len(), "function"))?;
    }
    out.flush()?;
    let denied = all.iter().filter(|(_, finding)| is_denied(finding)).count();
    if denied > 0 {
        diagnostics::show_plain_error(&format!("`--deny` forbids {}", counted(denied, "finding")));
    }
    Ok(ExitCode::from(if has_trouble { 2 } else { u8::from(denied > 0) }))
}

/// False if the text has errors, which have been shown.
fn look_through(
    input: &Input,
    chosen: Vec<usize>,
    options: &Options,
    matches: &ArgMatches,
    answers: &mut Vec<Answer>,
) -> bool {
    let (document, progress) = (&input.document, Progress::of_functions(chosen.len()));
    let answer = |index| {
        let function = document.function(index)?;
        let answer = (!function.has_errors()).then(|| {
            let report = function.analyse(options)?;
            let mut json = arguments::wants_json(matches).then(|| report.json());
            json.iter_mut().for_each(|json| json["file"] = json!(input.name));
            Ok::<_, Error>(Answer {
                file: input.name.clone(),
                function: short_name(function.name()).unwrap_or_else(|| function.name().into()),
                findings: report.analysis.findings(),
                json,
                edits: if matches.get_flag("emit") { report.edits()? } else { Edits::default() },
            })
        });
        progress.advance();
        Some((index, function.diagnostics_for(options), answer))
    };
    let mut found: Vec<_> =
        document.longest_first(chosen).into_iter().par_bridge().filter_map(answer).collect();
    drop(progress);
    found.sort_by_key(|it| it.0);
    let (mut reporter, mut is_whole) = (Reporter::new(input), true);
    reporter.show(document.diagnostics_for(options));
    for (_, diagnostics, answer) in found {
        reporter.show(diagnostics);
        match answer.transpose() {
            Ok(answer) => answers.extend(answer),
            Err(error) => {
                diagnostics::show_plain_error(&error.to_string());
                is_whole = false;
            }
        }
    }
    is_whole && !reporter.has_errors
}

fn line(painter: &Painter, answer: &Answer, finding: &Finding, is_denied: bool) -> String {
    let kind = painter
        .styled(if is_denied { AnsiColor::Red } else { AnsiColor::Yellow }.on_default(), finding.kind.word());
    let depth = (finding.loop_depth > 0).then(|| format!("loop depth {}", finding.loop_depth));
    let place = Vec::from_iter(
        [Some(format!("@{}", answer.function)), depth, finding.source.clone()].into_iter().flatten(),
    );
    format!("{}:{}: {kind}: {} ({})", answer.file, finding.line, finding.message, place.join(", "))
}
