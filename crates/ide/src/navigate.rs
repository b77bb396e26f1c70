//! Finding things: the view's function, what a position names, and where that is defined.

use irlens_core::inspect::Focus;
use irlens_core::source::{demangled, short_name};
use irlens_core::view::{Position, Range, Selected, Selection};
use irlens_core::{Document, Function};
use irlens_ir::{Inst, Mention, Named, Role, Span};
use rustc_hash::FxHashMap;

use crate::page::{DIFF_PAIR, FunctionName, Listed, Move, View};

/// `known` keeps the demangled names from one edit to the next.
pub(super) fn list(document: &Document, known: &mut FxHashMap<String, Option<[String; 2]>>) -> Vec<Listed> {
    let mut earlier = std::mem::take(known);
    let mut copies = FxHashMap::default();
    let listed = document.module.entries().iter().map(|entry| {
        let copy = *copies.entry(&entry.name).and_modify(|copy| *copy += 1).or_insert(0);
        let pass = entry.pass.as_ref().map(ToString::to_string);
        let name = entry.name.as_str();
        let demangle = || earlier.remove(name).unwrap_or_else(|| Some([short_name(name)?, demangled(name)?]));
        let demangled = name
            .starts_with('_')
            .then(|| known.entry(name.into()).or_insert_with(demangle).clone())
            .flatten();
        Listed { demangled, function: FunctionName { name: entry.name.to_string(), copy }, pass }
    });
    listed.collect()
}

fn name_of(document: &Document, index: usize) -> Option<FunctionName> {
    let name = document.function_names().nth(index)?;
    let copy = document.function_names().take(index).filter(|other| *other == name).count();
    Some(FunctionName { name: name.into(), copy: copy as u32 })
}

/// The function that the view names, or else the first. While the text's outline is broken, a
/// function that has gone missing is waited for instead.
pub(super) fn function<'d>(document: &'d Document, view: &View) -> Option<Function<'d>> {
    let Some(wanted) = &view.function else { return document.kept_function(0) };
    let copies = document.function_names().enumerate().filter(|(_, name)| *name == wanted.name);
    match copies.take(wanted.copy as usize + 1).last() {
        Some((index, _)) => document.kept_function(index),
        None if document.module.diagnostics().iter().any(|found| found.is_error()) => None,
        None => document.kept_function(0),
    }
}

/// Applies a move other than a step, and leaves the view naming the function that it shows.
pub(super) fn apply(document: &Document, view: &mut View, to: &Move) {
    let index = match *to {
        Move::Follow(line) | Move::PointAtLine(line) | Move::Point(Position { line, .. }) => {
            document.function_at(line)
        }
        Move::Open(index) => Some(index as usize),
        _ => None,
    };
    if let Some(name) = index.and_then(|index| name_of(document, index)) {
        enter(document, view, name);
    }
    let Some(function) = function(document, view).filter(|function| !function.model().has_errors()) else {
        return;
    };
    match to {
        Move::Point(position) => view.selection = index.and_then(|_| pointed(&function, *position)),
        Move::Select(selection) => view.selection = Some(selection.clone()),
        Move::PointAtLine(line) => view.selection = index.and_then(|_| on_line(&function, *line)),
        Move::Compare(position) if document.function_at(position.line) == Some(function.flow().index()) => {
            let first = view.selection.take().filter(|_| view.about().compares());
            view.selection = compared(first, pointed(&function, *position));
        }
        _ => {}
    }
}

/// Steps and lists of values belong to one function, and its lists wait for the user's return. Another
/// copy of it takes over whatever goes by a name that passes keep.
fn enter(document: &Document, view: &mut View, name: FunctionName) {
    let Some(old) = view.function.replace(name.clone()).filter(|old| *old != name) else { return };
    view.step = None;
    view.settings.switches.remove(DIFF_PAIR);
    let lists = view.take_lists();
    match function(document, view).filter(|_| old.name == name.name) {
        Some(copy) => {
            view.settings.switches.extend(lists.clone());
            let shelved = std::mem::take(&mut view.shelved);
            view.rename(|_, what| (!is_positional(&copy, what)).then(|| what.clone()));
            view.shelved = shelved;
        }
        None => view.selection = None,
    }
    if let Some(own) = view.shelved.remove(&name) {
        view.take_lists();
        view.settings.switches.extend(own);
    }
    view.shelve(old, lists);
}

/// Whether a change elsewhere in the function can give this name to something else. That is so of an
/// instruction's index, and of the numbers in IR, but for those of the arguments.
pub(super) fn is_positional(function: &Function, what: &Selected) -> bool {
    let model = function.model();
    match what {
        Selected::Instruction(_) => true,
        Selected::Value(name) if model.arguments.iter().any(|&it| model.value_name(it) == *name) => false,
        Selected::Value(name) if model.is_mir() => name.contains('@'),
        _ => what.is_numbered() && !model.is_mir(),
    }
}

/// Names the function that is shown, and tells blocks from values, which are spelled alike. A second
/// value is dropped where the analysis compares none.
pub(super) fn settle(function: &Function, view: &mut View) {
    if let Some(name) = name_of(function.document, function.flow().index()) {
        enter(function.document, view, name);
    }
    let compares = view.about().compares();
    for selection in [&mut view.selection, &mut view.traced].into_iter().flatten() {
        selection.other.take_if(|_| !compares);
        if let Selected::Value(name) = &selection.what {
            let as_block = Selection::from(Selected::Block(name.clone()));
            if focus(function, Some(selection)).is_none() && focus(function, Some(&as_block)).is_some() {
                *selection = as_block;
            }
        }
    }
}

pub(super) fn focus(function: &Function, selection: Option<&Selection>) -> Option<Focus> {
    Focus::find(function.model(), selection.filter(|_| !function.model().has_errors())?)
}

fn compared(first: Option<Selection>, second: Option<Selection>) -> Option<Selection> {
    match (first, second) {
        (Some(first), Some(Selection { what: Selected::Value(other), .. })) => Some(first.versus(other)),
        (first, second) => first.or(second),
    }
}

fn pointed(function: &Function, position: Position) -> Option<Selection> {
    let (model, offset) = (function.model(), function.offset(position));
    match model.mention_at(offset) {
        Some(&Mention { of: Named::Value(value), role, .. }) => Some(Selection {
            at: inst_at(function, offset).filter(|_| role == Role::Use).map(Inst::as_u32),
            ..Selected::Value(model.value_name(value)).into()
        }),
        Some(&Mention { of: Named::Block(block), .. }) => {
            Some(Selected::Block(model.block_name(block)).into())
        }
        None => on_line(function, position.line),
    }
}

/// The line's instruction, by the name of its result if it has one, or else what it defines.
fn on_line(function: &Function, line: u32) -> Option<Selection> {
    let model = function.model();
    let [start, end] = [0, u32::MAX].map(|column| function.offset(Position { line, column }));
    let insts = model.insts.values().as_slice();
    let index = insts.partition_point(|inst| inst.span.end <= start);
    if let Some(inst) = insts.get(index).filter(|inst| inst.span.start < end && !inst.span.is_empty()) {
        let named = inst.result().filter(|&value| model[value].name.is_some());
        let by_name = named.map(|value| Selected::Value(model.value_name(value)));
        return Some(by_name.unwrap_or(Selected::Instruction(index as u32)).into());
    }
    let (block, _) = model.blocks.iter().find(|(_, block)| (start..end).contains(&block.span.start))?;
    Some(Selected::Block(model.block_name(block)).into())
}

pub(super) fn inst_at(function: &Function, offset: u32) -> Option<Inst> {
    let insts = function.model().insts.values().as_slice();
    let index = insts.partition_point(|inst| inst.span.end < offset);
    insts.get(index).filter(|inst| inst.span.start <= offset).map(|_| Inst::from_u32(index as u32))
}

/// Where the name at this position is defined.
pub(super) fn definition(document: &Document, position: Position) -> Option<Range> {
    let local = || {
        let function = document.kept_function(document.function_at(position.line)?)?;
        let model = Some(function.model()).filter(|model| !model.has_errors())?;
        Some(function.range(match model.mention_at(function.offset(position))?.of {
            Named::Value(value) => model[value].span,
            Named::Block(block) => model[block].span,
        }))
    };
    local().or_else(|| {
        global_definition(document.source().code(), document.offset(position))
            .map(|span| document.range(span))
    })
}

/// The line that defines a global, a named type, an attribute group or a metadata node.
fn global_definition(text: &str, offset: u32) -> Option<Span> {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "-$._".contains(character);
    let (before, after) = text.split_at(text.floor_char_boundary(offset as usize));
    let start = match after.starts_with(SIGILS) {
        true => before.len(),
        false => before.trim_end_matches(is_in_name).strip_suffix(SIGILS)?.len(),
    };
    let name = &text[start..text.len() - text[start + 1..].trim_start_matches(is_in_name).len()];
    let defines = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        if !after.starts_with(" = ") && !after.starts_with('(') {
            return false;
        }
        let lead = before[before.rfind('\n').map_or(0, |end| end + 1)..].trim_start();
        match after.starts_with('(') {
            true => lead.starts_with("define ") || lead.starts_with("declare "),
            false => matches!(lead, "" | "attributes "),
        }
    };
    let found = text.match_indices(name).map(|(at, _)| at).find(defines).filter(|_| name.len() > 1)?;
    Some(Span::new(found, found + name.len()))
}

const SIGILS: [char; 4] = ['@', '%', '!', '#'];
