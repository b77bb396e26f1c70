//! `irlens diff`: what changed between two files, or from pass to pass in one dump.

mod printer;

use std::io::Write;
use std::process::ExitCode;

use clap::{ArgAction, ArgMatches, Command, value_parser};
use irlens_core::view::{About, DiffPair, PairDiff};
use irlens_core::view::{Switch, SwitchKind};
use irlens_core::{Diff, Severity};
use rayon::prelude::*;

use self::printer::Printer;
use crate::arguments::{self, file, flag};
use crate::diagnostics;
use crate::diagnostics::Reporter;
use crate::input::{self, Input};
use crate::paint::Painter;
use crate::{Failure, output};

/// `diff` exits with this on any trouble, since 1 means that there are differences.
const TROUBLE: u8 = 2;

pub fn command(about: &About) -> Command {
    let toggle = |name, help| flag(name, help).action(ArgAction::SetTrue);
    let count = |name, help| flag(name, help).value_name("N").value_parser(value_parser!(usize));
    Command::new(about.command)
        .about(about.purpose)
        .after_help("Exit status: 0 no differences, 1 differences, 2 trouble.")
        .arg(file("before", "A"))
        .arg(
            file("after", "B")
                .required(false)
                .help("The later version; without it, A is a dump of several passes"),
        )
        .arg(arguments::passed())
        .arg(flag("format", "A diff, or JSON").value_name("FORMAT").value_parser(["text", "json"]))
        .arg(
            flag("mode", "Use the names of LLVM 22's mir-namer, or the quietest")
                .value_name("MODE")
                .value_parser(["llvm", "precise"]),
        )
        .arg(toggle("raw", "Compare the text as it is written").conflicts_with("mode"))
        .arg(arguments::function())
        .arg(arguments::pass())
        .arg(toggle("stat", "Only list the changed lines' counts, raw and renamed").conflicts_with("format"))
        .arg(toggle("side-by-side", "Show two columns").short('y').conflicts_with_all(["format", "stat"]))
        .arg(count("width", "The width of both columns together").short('W').default_value("160"))
        .arg(
            count("unified", "How many unchanged lines to show around a change")
                .short('U')
                .default_value("3"),
        )
        .arg(arguments::target())
        .next_help_heading("Switches")
        .args(about.all_switches().map(arguments::switch))
}

pub fn run(about: &'static About, matches: &ArgMatches) -> Result<ExitCode, Failure> {
    warn_of_idle_flags(about, matches);
    let inputs = input::read_versions(matches)?;
    let (options, passes) = (arguments::options(about, matches)?, arguments::passes(matches));
    let after = inputs.get(1).map(|input| &input.document);
    let diff = Diff::asked(&inputs[0].document, after, &arguments::functions(matches), &options)?;
    if diff.pairs().is_empty() {
        inputs[0].document.check_outline()?;
        return Err(Failure::Usage(
            "give two files, or one with several copies of a function, as `-print-after-all` prints".into(),
        ));
    }
    let diff = diff.context(number(matches, "unified"));
    let diff = if matches.get_flag("raw") { diff.raw() } else { diff };
    let mut printer = Printer { out: output::open(), painter: Painter::for_standard_output() };
    let (is_json, is_stat) = (arguments::wants_json(matches), matches.get_flag("stat"));
    if let Some(history) = (!is_json).then(|| diff.history()).flatten() {
        printer.history(diff.pairs(), &history)?;
        printer.out.flush()?;
        return Ok(ExitCode::from(u8::from(!history.is_empty())));
    }
    let shows_partings = diff.is_of_compilations() && !is_json && !is_stat && passes.is_empty();
    let found: Vec<_> = if shows_partings {
        let functions = Vec::from_iter(diff.compilations());
        let partings: Vec<_> = functions.par_iter().map(|pairs| diff.parting(pairs)).collect();
        printer.partings(diff.pairs(), &functions, &partings)?;
        partings.into_iter().flatten().collect()
    } else {
        diff.pairs_of(&passes)?.into_par_iter().map(|pair| (pair, diff.compare(pair))).collect()
    };
    let has_errors = show_errors(&inputs, &found);
    if is_json {
        let functions = found.iter().map(|(pair, diff)| Diff::pair_json(pair, diff)).collect();
        writeln!(printer.out, "{}", diff.whole_json(functions))?;
    } else if is_stat {
        printer.counts(&found)?;
    } else {
        printer.changes(
            &inputs,
            &found,
            matches.get_flag("side-by-side").then(|| number(matches, "width")),
        )?;
    }
    printer.out.flush()?;
    if !is_json {
        note_what_is_left_out(about, &found);
    }
    let is_unpaired = shows_partings && diff.pairs().iter().any(|pair| pair.versions().contains(&None));
    let differs = is_unpaired || found.iter().any(|(_, diff)| !diff.hunks.is_empty());
    Ok(ExitCode::from(if has_errors { TROUBLE } else { differs.into() }))
}

fn note_what_is_left_out(about: &About, found: &[(&DiffPair, PairDiff)]) {
    let is_left_out =
        |switch: &&Switch| found.iter().any(|(_, diff)| diff.left_out.iter().any(|name| name == switch.name));
    let kinds: Vec<_> = about
        .switches
        .iter()
        .filter(is_left_out)
        .map(|it| format!("{} (--{}=on)", it.label, it.name))
        .collect();
    if !kinds.is_empty() {
        diagnostics::show_plain_note(&format!("differences were left out in: {}", kinds.join(", ")));
    }
}

fn warn_of_idle_flags(about: &About, matches: &ArgMatches) {
    if matches.get_flag("raw") {
        arguments::warn_if_given(
            matches,
            about.all_switches().filter(|it| it.kind != SwitchKind::Text).map(|it| it.name),
            "with `--raw`",
        );
    }
    if matches.get_flag("stat") {
        arguments::warn_if_given(matches, ["unified"], "with `--stat`");
    }
    if !matches.get_flag("side-by-side") {
        arguments::warn_if_given(matches, ["width"], "without `--side-by-side`");
    }
}

fn number(matches: &ArgMatches, name: &str) -> usize {
    *matches.get_one(name).expect("the flag has a default")
}

/// Shows the errors of the texts, and of the functions that had to be compared as written.
fn show_errors(inputs: &[Input], found: &[(&DiffPair, PairDiff)]) -> bool {
    let mut has_errors = false;
    for (side, input) in inputs.iter().enumerate() {
        let broken =
            found.iter().filter(|(_, diff)| diff.has_errors).map(|(pair, _)| [pair.before, pair.after]);
        let mut indices: Vec<u32> = match inputs.len() {
            1 => broken.flatten().flatten().collect(),
            _ => broken.filter_map(|versions| versions[side]).collect(),
        };
        indices.dedup();
        let functions = indices.into_iter().filter_map(|index| input.document.function(index as usize));
        let mut errors = input.document.outline_diagnostics();
        errors.extend(functions.flat_map(|function| function.diagnostics()));
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        has_errors |= !errors.is_empty();
        Reporter::new(input).show(errors);
    }
    has_errors
}
