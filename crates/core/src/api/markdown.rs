//! Markdown for a review. Whatever comes from the user's text stays inside code.

use std::collections::BTreeSet;

use super::{Function, Options, Report};
use crate::report::{Focus, Place, find_value, rows_by_line};
use crate::source::{Sources, short_name, tidy};
use crate::view::{Explanation, Mode, Piece, Section};

/// A comment shows this many instructions, and this many lines of the explanation before the rest is folded.
const MOST_INSTRUCTIONS: usize = 8;
const MOST_LINES: usize = 14;

/// A caption that says what was asked, so that a reader can ask it again; where the answer is partial
/// or rests on assumptions; and the answer.
pub fn page(
    function: &Function,
    options: &Options,
    remarks: impl IntoIterator<Item = String>,
    language: &str,
    body: &str,
) -> String {
    let mut parts = vec![caption(function, options)];
    parts.extend(remarks);
    parts.push(fenced(language, body));
    let assumed: String = function.assumptions().iter().map(|it| format!("{}\n", it.message)).collect();
    if !assumed.is_empty() {
        parts.push(format!("Assumed:\n\n{}", fenced("text", &assumed)));
    }
    paragraphs(&parts)
}

fn paragraphs(parts: &[String]) -> String {
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn caption(function: &Function, options: &Options) -> String {
    let title = options.about.tab.map_or(options.about.command, |tab| tab.title);
    let pass = function.pass().map(|pass| format!(", {}", inline(pass))).unwrap_or_default();
    let name = format!("@{}", short_name(function.name()).as_deref().unwrap_or(function.name()));
    format!(
        "**{}{}** of {}{pass} (IR Lens{})",
        title[..1].to_uppercase(),
        &title[1..],
        inline(&name),
        switches(options, function.model().is_mir())
    )
}

impl Report<'_> {
    /// A comment for a review: the source line, the few instructions that the answer names, and the answer.
    #[doc(hidden)]
    pub fn comment(&self, focus: Option<Focus>, sources: &Sources) -> String {
        let explanation = match focus {
            Some(focus) => self.explain_focus(focus),
            None => self.function.with_premises(self.analysis.summary()),
        };
        let mut parts = vec![caption(self.function, self.options)];
        let chain = focus.map(|focus| focus.place.chain(self.function.flow())).unwrap_or_default();
        let frames = chain
            .iter()
            .rev()
            .map(|it| format!("{it}: {}\n", it.text(sources).map_or(it.function, str::trim)));
        let blocks = [("text", frames.collect()), ("llvm", self.instructions_in(&explanation, focus))];
        parts.extend(
            blocks.iter().filter(|(_, text)| !text.is_empty()).map(|(language, text)| fenced(language, text)),
        );
        let answer = explanation.to_string();
        let (start, rest) =
            answer.split_at(answer.split_inclusive('\n').take(MOST_LINES).map(str::len).sum());
        parts.push(fenced("text", start));
        if !rest.is_empty() {
            parts.push(format!(
                "<details><summary>The rest</summary>\n\n{}\n</details>",
                fenced("text", rest)
            ));
        }
        paragraphs(&parts)
    }

    /// Those that it names first, in the text's order and with their annotations.
    fn instructions_in(&self, explanation: &Explanation, focus: Option<Focus>) -> String {
        let function = self.function.model();
        let texts = explanation.sections.iter().flat_map(|section| match section {
            Section::Paragraph(text) => vec![text],
            Section::Tree(lines) => lines.iter().map(|line| &line.content).collect(),
            Section::Table(table) => table.rows.iter().flatten().collect(),
            Section::Checklist(checks) => checks.iter().map(|(_, text)| text).collect(),
            _ => Vec::new(),
        });
        let named = texts.flat_map(|text| &text.0).filter_map(|piece| match piece {
            Piece::Value(name) => function.definition(find_value(function, name)?),
            Piece::Instruction { index, .. } => {
                Some(irlens_ir::Inst::from_u32(*index)).filter(|&it| function.insts.is_valid(it))
            }
            _ => None,
        });
        let mut chosen = BTreeSet::new();
        for inst in focus.and_then(|focus| focus.place.inst(function)).into_iter().chain(named) {
            if chosen.insert(inst) && chosen.len() == MOST_INSTRUCTIONS {
                break;
            }
        }
        let annotations = self.analysis.annotations();
        let line = |inst| {
            let own = annotations.iter().filter(|(place, _)| place.inst(function) == Some(inst));
            let code =
                tidy(function.source(Place::Inst(inst).span(function)).lines().next().unwrap_or_default());
            match rows_by_line(function, own.map(|(place, content)| (*place, content))).first() {
                Some((_, row)) => format!("{code}  ; {row}\n"),
                None => code + "\n",
            }
        };
        chosen.into_iter().map(line).collect()
    }
}

/// The mode and the switches, each after a comma.
pub fn switches(Options { about, settings }: &Options, is_mir: bool) -> String {
    let mode = match (about.imitates, settings.mode) {
        (None, _) => String::new(),
        (Some(imitated), Mode::Llvm) => format!(", LLVM 22 mode, as {}", imitated.on(is_mir)),
        (Some(_), _) => ", precise mode".into(),
    };
    let switches = settings.switches.iter().flat_map(|(name, value)| {
        value.lines().map(move |value| format!(", {}", inline(&format!("--{name}={value}"))))
    });
    std::iter::once(mode).chain(switches).collect()
}

/// A run of backticks that the text cannot close.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{text}{fence}\n")
}

pub fn inline(text: &str) -> String {
    let (quote, text) = (backticks(text, 1), text.replace(char::is_control, " "));
    let padding = if quote.len() > 1 { " " } else { "" };
    format!("{quote}{padding}{text}{padding}{quote}")
}
