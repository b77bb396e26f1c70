//! A named value's bits from pass to pass, in a dump that holds several copies of its function.

use irlens_ir::{LocalName, Value};

use crate::known_bits::domain::KnownBits;
use crate::known_bits::findings::{Findings, is_listed};
use crate::known_bits::pins::Pins;
use crate::known_bits::{Report, show};
use crate::report::find_value;
use crate::rich;
use crate::view::{Action, Explanation, Piece, Rich, Tone};

/// The copies are analysed up to this many bytes of text in all.
const MOST_BYTES: usize = 16 << 20;

/// What one copy of the function says of the value.
#[derive(Clone, PartialEq)]
enum Sighting {
    Bits(KnownBits),
    Absent,
    /// The copy has errors, or is not in SSA form.
    Unreadable,
}

pub(super) fn follow(report: &Report, value: Value, explanation: &mut Explanation) {
    let (module, function) = (report.cx.module(), report.cx.function());
    let is_copy = |&index: &usize| {
        let entry = &module.entries()[index];
        entry.name == function.name && entry.language == function.language && entry.pass.is_some()
    };
    let copies: Vec<usize> = (0..module.entries().len()).filter(is_copy).collect();
    if copies.len() < 2 {
        return;
    }
    let sightings = sightings(report, &function.value_name(value), &copies);
    explanation.heading("From pass to pass");
    let mut before: Option<&KnownBits> = None;
    let mut rows = Vec::new();
    for run in sightings.chunk_by(|left, right| left.1 == right.1) {
        let (index, sighting) = &run[0];
        let state = match sighting {
            Sighting::Bits(bits) => rich![show::cells(bits), change(before.replace(bits), bits)],
            Sighting::Absent => Piece::label("no such value", Tone::Faint).into(),
            Sighting::Unreadable => {
                Piece::label("not analysed: it has errors or is not in SSA form", Tone::Faint).into()
            }
        };
        let pass = Piece::Text(module.entries()[*index].pass.as_deref().unwrap_or_default().into());
        let same = if run.len() > 1 { format!(", and {} more", run.len() - 1) } else { String::new() };
        rows.push(vec![
            rich![pass, same],
            state,
            Piece::button("Open", Action::Open { function: *index as u32 }).into(),
        ]);
    }
    explanation.table(&[], rows);
    if sightings.len() < copies.len() {
        explanation.paragraph(format!(
            "The last {} copies are left out, since the dump is large.",
            copies.len() - sightings.len()
        ));
    }
    if !function.is_mir() && matches!(function[value].name, Some(LocalName::Number(_))) {
        explanation.paragraph("Unnamed values are numbered anew after each pass, so this number may stand for different values.");
    }
}

/// Most passes change nothing, so a copy with the text of the one before is not analysed again.
fn sightings(report: &Report, name: &str, copies: &[usize]) -> Vec<(usize, Sighting)> {
    let module = report.cx.module();
    let text = |index: usize| &module.text()[module.entries()[index].span.range()];
    let mut found: Vec<(usize, Sighting)> = Vec::new();
    let mut bytes = 0;
    for &index in copies {
        let sighting = match found.last() {
            Some((previous, sighting)) if text(*previous) == text(index) => sighting.clone(),
            _ if bytes > MOST_BYTES => break,
            _ => {
                bytes += text(index).len();
                sight(report, name, index)
            }
        };
        found.push((index, sighting));
    }
    found
}

fn sight(report: &Report, name: &str, index: usize) -> Sighting {
    let Some(cx) = report.cx.sibling(index) else { return Sighting::Unreadable };
    let Some(value) = find_value(cx.function(), name).filter(|&value| is_listed(&cx, value)) else {
        return Sighting::Absent;
    };
    let findings = Findings::new(&cx, report.findings.limits, Pins::default());
    Sighting::Bits(findings.row(report.mode, value).0.clone())
}

fn change(before: Option<&KnownBits>, after: &KnownBits) -> Rich {
    let Some(before) = before.filter(|before| before.width() == after.width()) else {
        return Rich::default();
    };
    let changes = [("lost", before, after, Tone::Bad), ("gained", after, before, Tone::Good)];
    changes.into_iter().fold(Rich::default(), |text, (verb, more, fewer, tone)| {
        let changed = more.known().and(&fewer.known().not());
        if changed.is_zero() {
            text
        } else {
            rich![text, " ", Piece::label(format!("{verb} {}", show::positions(&changed)), tone)]
        }
    })
}
