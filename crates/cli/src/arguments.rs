//! The commands and their flags, made from the analyses' own descriptions.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use irlens_core::view::{About, Detail, Need, Switch, SwitchKind};
use irlens_core::{CATALOG, Choice, Error, Options, Question};

use crate::diagnostics;

pub fn command() -> Command {
    let completions = Command::new("completions")
        .about("Print a shell's completion script")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)));
    Command::new("irlens")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Shows what compiler analyses find in LLVM IR and MIR, and why")
        .after_help("Exit status: 0 done, 1 the input has errors, 2 wrong usage.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(CATALOG.iter().map(|about| match about.command {
            "diff" => crate::diff::command(about),
            "verify" => crate::verify::command(about),
            "findings" => crate::findings::command(about),
            _ => analysis(about),
        }))
        .subcommands([crate::link::command(), completions])
}

fn analysis(about: &About) -> Command {
    let imitated = about.imitates.map(|it| format!("on IR as {}, and on MIR as {}", it.on_ir, it.on_mir));
    let mode_help = format!("Answer as well as we can, or as LLVM 22: {}", imitated.unwrap_or_default());
    let emit = about.emits.map(|emitted| {
        flag("emit", format!("Print {emitted}"))
            .action(ArgAction::SetTrue)
            .conflicts_with_all(["format", "why", "steps"])
    });
    let detail = |name, value_name, help| flag(name, help).value_name(value_name).requires("why");
    Command::new(about.command)
        .about(about.purpose)
        .arg(file("file", "FILE"))
        .arg(
            flag("format", "An annotated listing, JSON, or a comment for a review")
                .value_name("FORMAT")
                .value_parser(["text", "json", "markdown"]),
        )
        .arg(flag("mode", mode_help).value_name("MODE").value_parser(["llvm", "precise"]))
        .args([function(), pass(), target()])
        .args([crate::link::base(), passed()])
        .args(emit)
        .next_help_heading("Questions")
        .arg(
            flag(
                "why",
                "Explain a value (%x), a block, an instruction by its index, or a source line (a.c:6)",
            )
            .value_name("SUBJECT"),
        )
        .arg(
            detail("bit", "N", "With --why: only this bit; 0 is the lowest").value_parser(value_parser!(u32)),
        )
        .arg(
            detail("at", "INDEX", "With --why: as this instruction uses the value")
                .value_parser(value_parser!(usize)),
        )
        .arg(detail("versus", "VALUE", "With --why: why it differs from this value"))
        .arg(
            flag("steps", "Print what the algorithm did; with --why, for that query")
                .action(ArgAction::SetTrue),
        )
        .next_help_heading("Switches")
        .args(about.switches.iter().map(switch))
        .mut_args(|arg| {
            let is_unheeded = unheeded_flags(about).any(|flag| arg.get_id() == flag);
            arg.hide(is_unheeded)
        })
}

pub fn flag(name: &'static str, help: impl Into<String>) -> Arg {
    Arg::new(name).long(name).help(help.into())
}

pub fn file(id: &'static str, value_name: &'static str) -> Arg {
    let help = "LLVM IR or MIR, or a .c, .cpp, .rs or .bc file; - for standard input";
    Arg::new(id).value_name(value_name).required(true).value_parser(value_parser!(PathBuf)).help(help)
}

pub fn passed() -> Arg {
    let help = "Flags for the compiler of a source file";
    Arg::new("passed")
        .value_name("FLAGS")
        .last(true)
        .num_args(0..)
        .value_parser(value_parser!(OsString))
        .help(help)
}

pub fn function() -> Arg {
    flag("function", "Only the function of this name, mangled or not; may be repeated")
        .value_name("NAME")
        .action(ArgAction::Append)
}

pub fn pass() -> Arg {
    flag("pass", "In a dump, only the passes whose names contain this; may be repeated")
        .value_name("NAME")
        .action(ArgAction::Append)
}

pub fn passes(matches: &ArgMatches) -> Vec<String> {
    matches.get_many("pass").into_iter().flatten().cloned().collect()
}

pub fn target() -> Arg {
    flag("target", "The target, such as aarch64 or a triple, if the text does not tell").value_name("TARGET")
}

pub fn switch(switch: &Switch) -> Arg {
    let only_with = switch.needs.map(|need| format!(" (only with {})", need.flag())).unwrap_or_default();
    let default = match (switch.defaults, switch.needs) {
        (["", ""], _) => String::new(),
        (_, Some(Need::Mode(mode))) => format!(" [default: {}]", switch.default_in(mode)),
        ([llvm, precise], _) if llvm == precise => format!(" [default: {precise}]"),
        ([llvm, precise], _) => format!(" [default: {precise}; in LLVM mode, {llvm}]"),
    };
    let arg = flag(switch.name, format!("{}{only_with}{default}", switch.help.trim_end_matches('.')));
    match switch.kind {
        SwitchKind::Toggle => arg.value_name("STATE").value_parser(["on", "off"]),
        SwitchKind::Choice(choices) => arg
            .value_name("CHOICE")
            .value_parser(choices.iter().map(|(word, _)| PossibleValue::new(word)).collect::<Vec<_>>()),
        SwitchKind::Number { .. } | SwitchKind::Seed => arg.value_name("N"),
        SwitchKind::Text => arg.value_name("TEXT"),
        SwitchKind::List => arg.value_name("NAME=VALUE").action(ArgAction::Append),
    }
}

pub fn options(about: &About, matches: &ArgMatches) -> Result<Options, Error> {
    let mut options = Options::new(about.command)?;
    for name in about.all_switches().map(|switch| switch.name).chain(["mode"]) {
        for value in matches.try_get_many::<String>(name).into_iter().flatten().flatten() {
            options = options.set(name, value)?;
        }
    }
    options.idle_switches().for_each(|warning| diagnostics::show_plain_warning(&warning));
    Ok(options)
}

/// Warns of each of these flags that was given; `when` ends the sentence.
pub fn warn_if_given<'a>(matches: &ArgMatches, flags: impl IntoIterator<Item = &'a str>, when: &str) {
    for flag in flags.into_iter().filter(|flag| matches.value_source(flag) == Some(ValueSource::CommandLine))
    {
        diagnostics::show_plain_warning(&format!("`--{flag}` has no effect {when}"));
    }
}

/// The flags that every analysis accepts, and this one does not heed.
pub fn unheeded_flags(about: &About) -> impl Iterator<Item = &'static str> {
    let details = [(Detail::Bit, "bit"), (Detail::At, "at"), (Detail::Versus, "versus")];
    let unheeded = details.into_iter().filter(|(detail, _)| !about.details.contains(detail));
    unheeded.map(|(_, flag)| flag).chain(about.imitates.is_none().then_some("mode"))
}

pub fn functions(matches: &ArgMatches) -> Vec<Choice> {
    matches.get_many::<String>("function").into_iter().flatten().cloned().map(Choice::Name).collect()
}

pub fn wants_json(matches: &ArgMatches) -> bool {
    matches.get_one::<String>("format").is_some_and(|format| format == "json")
}

pub fn question(matches: &ArgMatches) -> Option<Question> {
    let mut question = Question::about(matches.get_one::<String>("why")?);
    if let Some(&bit) = matches.get_one("bit") {
        question = question.bit(bit);
    }
    if let Some(&instruction) = matches.get_one("at") {
        question = question.at(instruction);
    }
    if let Some(other) = matches.get_one::<String>("versus") {
        question = question.versus(other);
    }
    Some(question)
}
