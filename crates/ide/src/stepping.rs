//! Moving through a trace, and what a step shows.

use std::collections::BTreeMap;

use irlens_core::Function;
use irlens_core::inspect::{Change, Frame, Place, Step, TableHeading, Trace};
use irlens_core::view::{Piece, Rich, Rung};

use crate::page::{Motion, StateRow, StateTable, Stepping};

/// The log has this many of the latest steps, and as many of the steps that they lie within.
const LOGGED: usize = 12;
const MOST_ROWS: usize = 60;
const MOST_RUNGS: usize = 24;
const MOST_INPUTS: usize = 200;

/// Where a motion leads. The finished result, None, comes after the last step.
pub(super) fn moved(
    function: &Function,
    trace: &Trace,
    from: Option<u32>,
    motion: Motion,
    selected: Option<Place>,
) -> Option<u32> {
    let (steps, finished) = (&trace.steps, trace.steps.len() + 1);
    let taken = from.map_or(finished, |taken| (taken as usize).min(steps.len()));
    let depth = taken.checked_sub(1).and_then(|last| steps.get(last)).map_or(0, |step| step.depth);
    let is_no_deeper = |&taken: &usize| steps[taken - 1].depth <= depth;
    let is_touching =
        |&taken: &usize| selected.is_some_and(|place| touches(function, &steps[taken - 1], place));
    let (mut later, mut earlier) = (taken + 1..finished, (1..taken).rev());
    let to = match motion {
        Motion::To(taken) => taken as usize,
        Motion::Next => taken + 1,
        Motion::Previous => taken.saturating_sub(1),
        Motion::NextOver => later.find(is_no_deeper).unwrap_or(finished),
        Motion::PreviousOver => earlier.find(is_no_deeper).unwrap_or(0),
        Motion::NextTouching => later.chain(1..taken).find(is_touching).unwrap_or(taken),
        Motion::PreviousTouching => earlier.chain(later.rev()).find(is_touching).unwrap_or(taken),
    };
    (to < finished).then_some(to as u32)
}

fn touches(function: &Function, step: &Step, selected: Place) -> bool {
    let model = function.model();
    let annotated = step.changes.iter().filter_map(|change| match change {
        Change::Annotate(place, _) => Some(place),
        _ => None,
    });
    let is_selected = |&place: &Place| match selected {
        Place::Block(block) => place.block(model) == block,
        _ => place == selected || place.inst(model).is_some_and(|inst| selected.inst(model) == Some(inst)),
    };
    let names_it = |piece: &Piece| matches!(piece, Piece::Value(name) if selected.value().is_some_and(|value| model.value_name(value) == *name));
    step.at.iter().chain(&step.inputs).chain(annotated).any(is_selected)
        || step.sentence.0.iter().any(names_it)
}

/// What there is to show after `taken` steps, without the tables.
pub(super) fn stepping(function: &Function, trace: &Trace, taken: Option<u32>) -> Stepping {
    let (model, done) = (function.model(), &trace.steps[..taken.unwrap_or(0) as usize]);
    let line = |place: Place| function.line(place.span(model).start);
    let block = |place: Place| model.block_name(place.block(model));
    let at = done.last().and_then(|step| step.at);
    // A constant has no line of its own.
    let has_line = |place: &Place| place.value().is_none_or(|value| model.constant(value).is_none());
    let inputs =
        done.last().into_iter().flat_map(|step| &step.inputs).copied().filter(has_line).take(MOST_INPUTS);
    Stepping {
        count: trace.steps.len() as u32,
        is_cut: trace.is_cut,
        is_nested: trace.steps.iter().any(|step| step.depth > 0),
        log: log(done),
        line: at.map(line),
        input_lines: inputs.clone().map(line).collect(),
        block: at.map(block),
        input_blocks: inputs.map(block).collect(),
        tables: Vec::new(),
        climb: None,
    }
}

/// Of the selected value if it has moved within a lattice, and otherwise of the last that has.
pub(super) fn climb(
    function: &Function,
    done: &[Step],
    selected: Option<Place>,
) -> Option<(Rich, Vec<Rung>)> {
    let moves = || done.iter().filter_map(|step| step.at.zip(step.rung.as_deref()));
    let place = selected.filter(|&place| moves().any(|it| it.0 == place)).or(Some(moves().next_back()?.0))?;
    let rungs = moves().filter(|it| it.0 == place).take(MOST_RUNGS).map(|it| it.1.clone());
    Some((function.piece(place).into(), rungs.collect()))
}

fn log(done: &[Step]) -> Vec<(u32, u32, Rich)> {
    let latest = done.len().saturating_sub(LOGGED)..done.len();
    let mut depth = done[latest.clone()].iter().map(|step| step.depth).min().unwrap_or(0);
    let encloses = |&index: &usize| {
        let is_outside = done[index].depth < depth;
        depth = depth.min(done[index].depth);
        is_outside
    };
    let enclosing: Vec<usize> = (0..latest.start).rev().filter(encloses).take(LOGGED).collect();
    let entry = |index: usize| (index as u32 + 1, done[index].depth, done[index].sentence.clone());
    enclosing.into_iter().rev().chain(latest).map(entry).collect()
}

pub(super) fn tables(trace: &Trace, frame: &Frame) -> Vec<StateTable> {
    let table = |(index, (heading, rows)): (usize, (&TableHeading, &BTreeMap<u64, &[Rich]>))| {
        let fresh = frame.fresh_rows.iter().filter(|&&(table, _)| table == index);
        let mut fresh: Vec<u64> = fresh.map(|&(_, key)| key).collect();
        fresh.sort();
        let centre = fresh.last().map_or(rows.len(), |key| rows.range(..key).count());
        let before = (centre + MOST_ROWS / 2).min(rows.len()).saturating_sub(MOST_ROWS);
        let row = |(key, cells): (&u64, &&[Rich])| StateRow {
            is_fresh: fresh.binary_search(key).is_ok(),
            cells: cells.to_vec(),
        };
        StateTable {
            title: heading.title.into(),
            columns: heading.columns.iter().map(|&column| column.into()).collect(),
            rows: rows.iter().skip(before).take(MOST_ROWS).map(row).collect(),
            rows_before: before as u32,
            rows_after: rows.len().saturating_sub(before + MOST_ROWS) as u32,
        }
    };
    trace.tables.iter().zip(&frame.tables).enumerate().map(table).collect()
}
