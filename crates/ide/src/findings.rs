//! The job that lists a whole text's findings.

use irlens_core::view::{About, Explanation};
use irlens_core::{Document, Function, Options, rich};

use crate::navigate;
use crate::page::{Found, Part, Results, View, finder};

/// A part of the job ends once it has looked through this much text.
const BYTES_PER_PART: usize = 100_000;

fn found_in(document: &Document, index: usize) -> Vec<Found> {
    let (Some(function), options) = (document.function(index), View::default().options(finder())) else {
        return Vec::new();
    };
    let name = irlens_core::source::short_name(function.name()).unwrap_or_else(|| function.name().into());
    let findings = function.analyse(&options).map(|report| report.analysis.findings()).unwrap_or_default();
    findings
        .into_iter()
        .map(|finding| Found { function: index as u32, name: name.clone(), finding })
        .collect()
}

fn functions(document: &Document) -> Vec<usize> {
    document.last_copies(0..document.function_names().len())
}

/// Looks through some functions after the first `done`.
pub(super) fn find_some(document: &Document, done: u32) -> Part {
    let (all, mut part, mut bytes) =
        (functions(document), Part { done, total: 0, results: Results::default() }, 0);
    for &index in all.iter().skip(done as usize) {
        part.results.findings.extend(found_in(document, index));
        (part.done, bytes) = (part.done + 1, bytes + document.module.entries()[index].span.range().len());
        if bytes > BYTES_PER_PART {
            break;
        }
    }
    Part { total: all.len() as u32, ..part }
}

pub(super) fn as_text(document: &Document) -> Explanation {
    let mut all = Vec::from_iter(functions(document).into_iter().flat_map(|index| found_in(document, index)));
    all.sort_by_key(Found::rank);
    let mut list = Explanation::new("Findings");
    all.iter()
        .for_each(|found| list.line(0, rich![found.finding.message.clone(), " (", found.whereabouts(), ")"]));
    list
}

/// The options of a rewrite. Of the findings, only the selected one is rewritten.
pub(super) fn rewrite_options(function: &Function, view: &View, about: &'static About) -> Options {
    let mut options = view.options(about);
    if about == finder() {
        let focus = navigate::focus(function, view.selection.as_ref());
        let inst = focus.and_then(|focus| focus.at.or(focus.place.inst(function.model())));
        options
            .settings
            .switches
            .insert("instruction".into(), inst.map_or(u32::MAX, |it| it.as_u32()).to_string());
    }
    options
}
