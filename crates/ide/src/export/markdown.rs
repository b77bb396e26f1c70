//! Markdown for what the page shows.

pub(super) use irlens_core::markdown::switches;
use irlens_core::markdown::{self, fenced, inline};
use irlens_core::view::Section;
use irlens_core::view::{DiffPair, PairDiff};

use crate::page::{DIFF_RAW, View};
use crate::subject::Subject;

pub(super) fn page(
    subject: &Subject,
    remarks: impl IntoIterator<Item = String>,
    language: &str,
    body: &str,
) -> String {
    markdown::page(subject.function, subject.options, remarks, language, body)
}

pub(super) fn comparison(view: &View, pair: &DiffPair, diff: &PairDiff, is_mir: bool) -> String {
    let names = match view.is_on(DIFF_RAW) || diff.has_errors {
        true => ", as written".into(),
        false => format!(", under stable names{}", switches(&view.options(view.about()), is_mir)),
    };
    format!("**Diff** of {} (IR Lens{names})\n\n{}", inline(&pair.title()), fenced("diff", &unified(diff)))
}

pub(super) fn unified(diff: &PairDiff) -> String {
    let mut text = String::new();
    for hunk in &diff.hunks {
        text += &format!("{}\n", hunk.heading());
        text.extend(hunk.lines.iter().map(|line| format!("{}{}\n", line.mark(), line.text)));
    }
    if text.is_empty() { "No change.\n".into() } else { text }
}

/// Nothing if there is none yet.
pub(super) fn verdict(sections: &[Section]) -> String {
    let text: String = sections.iter().map(Section::to_string).collect();
    if text.is_empty() { text } else { format!("\n**Verdict**\n\n{}", fenced("text", &text)) }
}
