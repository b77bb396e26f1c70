//! Which functions are compared with which.

use std::collections::VecDeque;

use irlens_ir::{FunctionEntry, Language, Module, Sorting};
use rustc_hash::FxHashMap;

use crate::view::DiffPair;

/// What lies outside the functions, then the functions of the second text, then those that it lost.
/// Where a name comes several times, as in a dump, its copies pair up in order.
pub(crate) fn by_name(before: &Module, after: &Module) -> Vec<DiffPair> {
    let pair = |entry: &FunctionEntry, before, after| DiffPair {
        name: Some(entry.name.to_string()),
        pass: entry.pass.as_ref().map(ToString::to_string),
        before,
        after,
    };
    let mut pairs = vec![DiffPair::default()];
    if let ([_], [only]) = (before.entries(), after.entries()) {
        // Whatever they are called, these are what the user means to compare.
        pairs.push(pair(only, Some(0), Some(0)));
        return pairs;
    }
    let mut unpaired = FxHashMap::<&str, VecDeque<u32>>::default();
    for (entry, index) in before.entries().iter().zip(0..) {
        unpaired.entry(&entry.name).or_default().push_back(index);
    }
    for (entry, index) in after.entries().iter().zip(0..) {
        pairs.push(pair(
            entry,
            unpaired.get_mut(entry.name.as_str()).and_then(VecDeque::pop_front),
            Some(index),
        ));
    }
    let mut lost: Vec<u32> = unpaired.into_values().flatten().collect();
    lost.arrange();
    pairs.extend(lost.into_iter().map(|index| pair(&before.entries()[index as usize], Some(index), None)));
    pairs
}

/// Each copy of a function in a dump with the copy before it, under the pass that ran between them.
pub(crate) fn by_pass(dump: &Module) -> Vec<DiffPair> {
    let mut latest = FxHashMap::<(&str, bool), (u32, &str)>::default();
    // A loop pass prints only its loop, so what it did shows in the next whole copy.
    let mut loop_passes = Vec::<&str>::new();
    let mut pairs = Vec::new();
    for (entry, index) in dump.entries().iter().zip(0..) {
        let Some(heading) = entry.pass.as_deref() else { continue };
        let is_mir = entry.language == Language::Mir;
        if !is_mir && !dump.code(entry.span).trim_start().starts_with("define") {
            let pass = heading.strip_prefix("After ").or(heading.strip_prefix("Before "));
            loop_passes.extend(
                pass.filter(|pass| loop_passes.len() < MOST_LOOP_PASSES && !loop_passes.contains(pass)),
            );
            continue;
        }
        let mut passes = std::mem::take(&mut loop_passes);
        let Some((previous, previous_heading)) = latest.insert((&entry.name, is_mir), (index, heading))
        else {
            continue;
        };
        let is_unchanged = || dump.code(dump.entries()[previous as usize].span) == dump.code(entry.span);
        match (previous_heading.strip_prefix("Before "), heading.strip_prefix("Before ")) {
            (Some(pass), Some(_)) => passes.insert(0, pass),
            // With both `-print-before` and `-print-after`, no pass runs between such copies.
            (None, Some(_)) if passes.is_empty() && is_unchanged() => continue,
            (None, Some(_)) if !passes.is_empty() => {}
            _ => passes.push(heading.strip_prefix("After ").unwrap_or(heading)),
        }
        let (name, pass) = (Some(entry.name.to_string()), Some(passes.join(", ")));
        pairs.push(DiffPair { name, pass, before: Some(previous), after: Some(index) });
    }
    pairs
}

/// A title names at most this many.
const MOST_LOOP_PASSES: usize = 12;
