//! The source of a function, with the results of the code that comes from each line.

use std::collections::BTreeMap;

use irlens_core::Function;
use irlens_core::inspect::{Annotation, Place};
use irlens_core::source::{Location, Sources, is_clutter};
use irlens_core::view::Rich;
use rustc_hash::FxHashSet;

use crate::page::{SourceLine, SourceView};

/// A line shows this many results.
const MOST_RESULTS: usize = 3;
/// Of the lines that have no code, only those this near to some that has are shown.
const NEAR: u32 = 6;

/// The lines of the function's own file. Code from another file counts for the line at which it was inlined.
pub(super) fn view(function: &Function, highlights: &[Annotation], sources: &Sources) -> Option<SourceView> {
    let (flow, model) = (function.flow(), function.model());
    let own = flow.debug_info().declaration()?;
    let own_lines = |place: Place| {
        place.chain(flow).into_iter().filter(|it| it.file == own.file).map(|it: Location| it.line)
    };
    let mut lines = BTreeMap::from([(own.line, SourceLine::default())]);
    let mut results = BTreeMap::<u32, Vec<(&Rich, usize)>>::new();
    for (place, result) in highlights {
        let Some(number) = own_lines(*place).next() else { continue };
        lines.entry(number).or_default().subjects.push(place.selected(model));
        let alike = results.entry(number).or_default();
        match alike.iter_mut().find(|(other, _)| *other == result) {
            Some((_, count)) => *count += 1,
            None => alike.push((result, 1)),
        }
    }
    for (inst, data) in model.insts.iter().filter(|(_, data)| !is_clutter(model.source(data.span))) {
        let subject = data.result().map_or(inst.into(), Place::Value).selected(model);
        for number in own_lines(inst.into()) {
            let line = lines.entry(number).or_default();
            line.code.push(function.line(data.span.start));
            line.subjects.push(subject.clone());
        }
    }
    let text = own.source(sources).map(|text| Vec::from_iter(text.lines()));
    if let Some(text) = &text {
        for number in Vec::from_iter(lines.keys().copied()) {
            let first = if number == own.line { number } else { number.saturating_sub(NEAR) };
            (first.max(1)..=number.saturating_add(NEAR).min(text.len() as u32))
                .for_each(|near| _ = lines.entry(near).or_default());
        }
    }
    let complete = |(number, line): (u32, SourceLine)| {
        let text = text.as_ref().and_then(|text| text.get(number.checked_sub(1)? as usize));
        let results = results.get(&number).map(|results| summary(results)).unwrap_or_default();
        let mut seen = FxHashSet::default();
        let subjects = line.subjects.into_iter().filter(|subject| seen.insert(subject.clone())).collect();
        SourceLine { subjects, number, text: text.copied().unwrap_or_default().into(), results, ..line }
    };
    Some(SourceView {
        file: own.file.into(),
        has_text: text.is_some(),
        lines: lines.into_iter().map(complete).collect(),
    })
}

fn summary(results: &[(&Rich, usize)]) -> Rich {
    let counted = |&(result, count): &(&Rich, usize)| {
        result.clone().with(if count > 1 { format!(" ×{count}") } else { String::new() })
    };
    let more =
        (results.len() > MOST_RESULTS).then(|| format!("and {} more", results.len() - MOST_RESULTS).into());
    Rich::join(results.iter().take(MOST_RESULTS).map(counted).chain(more), "  ")
}
