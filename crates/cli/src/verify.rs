//! `irlens verify`: whether each rewrite keeps its function's meaning.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::{ArgMatches, Command};
use irlens_core::view::{About, DiffPair};
use irlens_core::{JSON_VERSION, Rewrites, Verdict};
use rayon::prelude::*;

use crate::arguments::{self, file, flag};
use crate::paint::Painter;
use crate::progress::Progress;
use crate::{Failure, diagnostics, input, output};

pub fn command(about: &About) -> Command {
    Command::new(about.command)
        .about(about.purpose)
        .after_help("Exit status: 0 all proved or partial, 1 one is refuted, 2 trouble, 3 one is unknown.")
        .arg(file("before", "A"))
        .arg(
            file("after", "B")
                .required(false)
                .help("The rewritten version; without it, A has @src and @tgt, or is a dump"),
        )
        .arg(flag("format", "Sentences, or JSON").value_name("FORMAT").value_parser(["text", "json"]))
        .args([arguments::passed(), arguments::function(), arguments::pass(), arguments::target()])
        .next_help_heading("Switches")
        .args(about.switches.iter().map(arguments::switch))
}

pub fn run(about: &About, matches: &ArgMatches) -> Result<ExitCode, Failure> {
    let (options, inputs) = (arguments::options(about, matches)?, input::read_versions(matches)?);
    inputs.iter().try_for_each(|input| input.document.check_outline())?;
    let after = inputs.get(1).map(|input| &input.document);
    let rewrites = Rewrites::of(&inputs[0].document, after);
    let pairs = rewrites.pairs(&arguments::functions(matches), &arguments::passes(matches))?;
    let progress = Progress::of_functions(pairs.len());
    let judge = |pair| Some((pair, rewrites.verdict(pair, &options)?));
    let judged: Vec<_> =
        pairs.par_iter().with_max_len(1).filter_map(judge).inspect(|_| progress.advance()).collect();
    drop(progress);
    let errors = judged.iter().filter_map(|(_, verdict)| verdict.as_ref().err());
    let has_errors = errors.inspect(|error| diagnostics::show_plain_error(&error.to_string())).count() > 0;
    let verdicts: Vec<_> =
        judged.into_iter().filter_map(|(pair, verdict)| Some((pair, verdict.ok()?))).collect();
    let mut out = output::open();
    if arguments::wants_json(matches) {
        let functions: Vec<_> =
            verdicts.iter().map(|(pair, verdict)| Rewrites::json(pair, verdict)).collect();
        writeln!(out, "{}", serde_json::json!({ "version": JSON_VERSION, "functions": functions }))?;
    } else {
        verdicts.iter().try_for_each(|(pair, verdict)| print(&mut out, pair, verdict))?;
    }
    out.flush()?;
    let has = |word: &str| verdicts.iter().any(|(_, verdict)| verdict.word() == word);
    let statuses = [(has("refuted"), 1), (has_errors, 2), (has("unknown"), 3)];
    Ok(statuses.into_iter().find_map(|(applies, status)| applies.then_some(status)).unwrap_or(0).into())
}

fn print(out: &mut impl Write, pair: &DiffPair, verdict: &Verdict) -> io::Result<()> {
    let style = match verdict {
        Verdict::Proved => AnsiColor::Green.on_default(),
        Verdict::Refuted(_) => AnsiColor::Red.on_default(),
        Verdict::Partial(_) => Style::new(),
        _ => Style::new().dimmed(),
    };
    let rest = if *verdict == Verdict::Proved { String::new() } else { format!(", as {}", verdict.reason()) };
    writeln!(
        out,
        "{}: {}{rest}.",
        pair.title(),
        Painter::for_standard_output().styled(style, verdict.word())
    )?;
    if let Verdict::Refuted(example) = verdict {
        let [first, second] = &example.outcomes;
        writeln!(out, "  The first {first}. The second {second}; see its line {}.", example.line)?;
        example.memory.iter().try_for_each(|object| writeln!(out, "  {object}"))?;
        example.mends.iter().try_for_each(|mend| writeln!(out, "  It is mended if you {}.", mend.text))?;
    }
    Ok(())
}
