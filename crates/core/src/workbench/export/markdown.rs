//! Markdown for a review comment. Whatever comes from the user's text stays inside code.

use crate::view::Explanation;
use crate::{Function, Mode, Options, Report};

pub(super) fn listing(function: &Function, options: &Options, report: &Report) -> String {
    format!("{}\n\n{}", caption(function, options), fenced("llvm", &report.listing()))
}

pub(super) fn explanation(function: &Function, options: &Options, explanation: &Explanation) -> String {
    format!("{}\n\n{}", caption(function, options), fenced("text", &explanation.to_string()))
}

/// Says what was asked, so that a reader can ask it again.
fn caption(function: &Function, Options { about, settings }: &Options) -> String {
    let mode = match (about.imitates, settings.mode) {
        (None, _) => String::new(),
        (Some(imitated), Mode::Llvm) => format!(", LLVM 22 mode: {imitated}"),
        (Some(_), _) => ", precise mode".into(),
    };
    let switches = settings.switches.iter().flat_map(|(name, value)| {
        value.lines().map(move |value| format!(", {}", inline(&format!("--{name}={value}"))))
    });
    let (title, name) = (about.tab.unwrap_or(about.command), inline(&format!("@{}", function.name())));
    format!("**{title}** of {name} (IR Lens{mode}{})", switches.collect::<String>())
}

/// A run of backticks that the text cannot close.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{text}{fence}\n")
}

fn inline(text: &str) -> String {
    let (quote, text) = (backticks(text, 1), text.replace(char::is_control, " "));
    let padding = if quote.len() > 1 { " " } else { "" };
    format!("{quote}{padding}{text}{padding}{quote}")
}
