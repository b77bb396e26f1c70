//! Which functions are compared with which.

use std::collections::VecDeque;

use irlens_ir::{FunctionEntry, Language, Module, Section, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::changes;
use super::noise::{Ignored, Noise, without_hashes};
use crate::view::DiffPair;

pub(crate) fn is_dump(module: &Module) -> bool {
    let is_pass = |title: &str| title.starts_with("After ") || title.starts_with("Before ");
    module.entries().last().is_some_and(|entry| entry.pass.as_deref().is_some_and(is_pass))
}

fn pair(entry: &FunctionEntry, before: Option<u32>, after: Option<u32>) -> DiffPair {
    let pass = entry.pass.as_ref().map(ToString::to_string);
    DiffPair { name: Some(entry.name.to_string()), pass, before, after, ..DiffPair::default() }
}

/// What lies outside the functions, then the functions of the second text, then those that it lost.
/// Where a name comes several times, its copies pair up in order, and in two dumps by their passes.
pub(crate) fn by_name(before: &Module, after: &Module, ignored: Ignored) -> Vec<DiffPair> {
    if let ([_], [only]) = (before.entries(), after.entries()) {
        // Whatever they are called, these are what the user means to compare.
        return vec![DiffPair::default(), pair(only, Some(0), Some(0))];
    }
    let are_dumps = is_dump(before) && is_dump(after);
    let mut pairs = Vec::from_iter((!are_dumps).then(DiffPair::default));
    let [old, new] = [before, after].map(copies_by_name);
    let partners = partners([before, after], [&old, &new], ignored);
    for (copies, partner) in new.iter().zip(&partners) {
        let earlier = partner.map_or(&[][..], |partner| &old[partner]);
        if are_dumps && !earlier.is_empty() {
            pairs.extend(by_common_pass([before, after], [earlier, copies]));
        } else {
            let side_by_side =
                (0..earlier.len().max(copies.len())).map(|place| (earlier.get(place), copies.get(place)));
            pairs.extend(side_by_side.map(|(old, new)| match (old.copied(), new.copied()) {
                (old, Some(new)) => pair(&after.entries()[new as usize], old, Some(new)),
                (old, None) => pair(&before.entries()[old.unwrap_or(0) as usize], old, None),
            }));
        }
    }
    let paired: FxHashSet<usize> = partners.into_iter().flatten().collect();
    let lost =
        old.iter().enumerate().filter(|(place, _)| !paired.contains(place)).flat_map(|(_, copies)| copies);
    pairs.extend(lost.map(|&index| pair(&before.entries()[index as usize], Some(index), None)));
    pairs
}

/// The copies of each function, in the order of the first ones.
fn copies_by_name(module: &Module) -> Vec<Vec<u32>> {
    let (mut groups, mut places) = (Vec::<Vec<u32>>::new(), FxHashMap::default());
    for (name, index) in owners(module).into_iter().zip(0..) {
        let place = *places.entry(name).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(index);
    }
    groups
}

/// For each function of the second text, the first text's of that name, or else of that name but for Rust's hashes.
fn partners(modules: [&Module; 2], groups: [&[Vec<u32>]; 2], ignored: Ignored) -> Vec<Option<usize>> {
    let names = |side: usize| {
        groups[side].iter().map(move |copies| modules[side].entries()[copies[0] as usize].name.as_str())
    };
    let mut unpaired: FxHashMap<&str, usize> = names(0).zip(0..).collect();
    let exact: Vec<Option<usize>> = names(1).map(|name| unpaired.remove(name)).collect();
    let path = |name| without_hashes(name).filter(|_| ignored.has(Noise::SymbolHashes));
    let mut by_path = FxHashMap::<String, VecDeque<usize>>::default();
    for (name, place) in names(0).zip(0..).filter(|(name, _)| unpaired.contains_key(name)) {
        path(name).into_iter().for_each(|path| by_path.entry(path).or_default().push_back(place));
    }
    exact
        .into_iter()
        .zip(names(1))
        .map(|(exact, name)| exact.or_else(|| by_path.get_mut(&path(name)?)?.pop_front()))
        .collect()
}

/// Two functions of one text, pass by pass.
pub(crate) fn of_twins(module: &Module, names: [&str; 2]) -> Vec<DiffPair> {
    let groups = copies_by_name(module);
    let copies = names.map(|name| {
        groups
            .iter()
            .find(|copies| module.entries()[copies[0] as usize].name == name)
            .map_or(&[][..], |it| it)
    });
    let twin = |pair| DiffPair { name: Some(names[0].into()), twin: Some(names[1].into()), ..pair };
    by_common_pass([module; 2], copies).into_iter().map(twin).collect()
}

/// Aligns the copies of a function in two compilations by their passes. After a pass that only one of them has, its
/// copy is compared with the other's latest.
fn by_common_pass(modules: [&Module; 2], copies: [&[u32]; 2]) -> Vec<DiffPair> {
    let entry = |side: usize, place: usize| &modules[side].entries()[copies[side][place] as usize];
    let passes = |side: usize| (0..copies[side].len()).map(move |place| entry(side, place).pass.as_deref());
    let at = |side: usize, places: [usize; 2], only_in| DiffPair {
        only_in,
        name: Some(entry(1, 0).name.to_string()),
        ..pair(entry(side, places[side]), Some(copies[0][places[0]]), Some(copies[1][places[1]]))
    };
    let end = copies.map(|copies| copies.len()..copies.len());
    let (mut pairs, mut done) = (Vec::new(), [0, 0]);
    for runs in changes(passes(0), passes(1)).into_iter().chain([end]) {
        pairs.extend((done[0]..runs[0].start).zip(done[1]..).map(|places| at(1, places.into(), None)));
        done = runs.each_ref().map(|run| run.start);
        for side in [0, 1] {
            for place in runs[side].clone() {
                done[side] = place + 1;
                pairs.extend(
                    done.iter()
                        .all(|&count| count > 0)
                        .then(|| at(side, done.map(|count| count - 1), Some(side as u8))),
                );
            }
        }
    }
    pairs
}

/// If a copy is what a loop pass printed, the copy of its function that comes before it.
pub(super) fn copy_before_loop(dump: &Module, index: u32) -> Option<u32> {
    let (entries, own) = (dump.entries(), dump.entries().get(index as usize)?);
    if own.language != Language::Ir
        || own.is_whole
        || own.pass.is_none()
        || !dump.code(own.span).contains("; Loop:")
    {
        return None;
    }
    // The old pass manager does not name the function, but has just printed it.
    let is_named = dump.last_definition(&own.name).is_some_and(|last| entries[last].is_whole);
    let is_it =
        |entry: &FunctionEntry| entry.language == Language::Ir && (!is_named || entry.name == own.name);
    entries[..index as usize].iter().rposition(is_it).map(|earlier| earlier as u32)
}

/// The function that each copy is of, or is a part of.
fn owners(dump: &Module) -> Vec<&str> {
    let mut owners = Vec::<&str>::new();
    for (entry, index) in dump.entries().iter().zip(0..) {
        owners.push(copy_before_loop(dump, index).map_or(&entry.name, |earlier| owners[earlier as usize]));
    }
    owners
}

/// What each pass of a dump changed, in the dump's order.
pub(crate) fn by_pass(dump: &Module) -> Vec<DiffPair> {
    let mut pairs = successive_copies(dump);
    pairs.extend(successive_modules(dump));
    pairs.extend(sources_and_targets(dump));
    pairs.sort_by_key(|&(offset, _)| offset);
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

pub(super) fn is_module(dump: &Module, section: &Section) -> bool {
    let first_lines = dump.code(section.span).trim_start();
    first_lines.starts_with("; ModuleID") || first_lines.starts_with("source_filename")
}

/// The places of the functions that lie in a part of the text.
pub(super) fn entries_in(module: &Module, part: Span) -> std::ops::Range<usize> {
    let place = |offset| module.entries().partition_point(|entry| entry.span.start < offset);
    place(part.start)..place(part.end)
}

/// What lies between the functions of one section, or of the whole text.
pub(super) fn outside_spans(module: &Module, section: Option<u32>) -> impl Iterator<Item = Span> {
    let whole = Span::new(0, module.source().code().len());
    let part = section.map_or(whole, |section| module.sections()[section as usize].span);
    let functions = module.entries()[entries_in(module, part)].iter().map(|entry| entry.span);
    let starts = [part.start].into_iter().chain(functions.clone().map(|span| span.end));
    let ends = functions.map(|span| span.start).chain([part.end]);
    starts.zip(ends).map(|(start, end)| Span { start, end: end.max(start) })
}

/// Only a print of the whole module shows that a function has come or gone, or that a global has changed.
/// Each pair is given with the place in the dump that shows it.
fn successive_modules(dump: &Module) -> Vec<(u32, DiffPair)> {
    let modules: Vec<u32> =
        (0..).zip(dump.sections()).filter(|(_, it)| is_module(dump, it)).map(|it| it.0).collect();
    let mut pairs = Vec::new();
    for (&earlier, &later) in modules.iter().zip(modules.iter().skip(1)) {
        let [old, new] = [earlier, later].map(|index| &dump.sections()[index as usize]);
        let mut pass = old
            .title
            .strip_prefix("Before ")
            .or(new.title.strip_prefix("After "))
            .unwrap_or(&new.title)
            .to_owned();
        if later > earlier + 1 {
            pass = format!(
                "{}, or a pass since the module was last printed",
                new.title.strip_prefix("After ").unwrap_or(&pass)
            );
        }
        let mut add = |name: Option<&str>, before, after, sections| {
            let (name, pass) = (name.map(String::from), Some(pass.clone()));
            pairs.push((
                new.span.start,
                DiffPair { name, pass, before, after, sections, ..DiffPair::default() },
            ));
        };
        let outside = |section| {
            outside_spans(dump, Some(section)).map(|span| dump.code(span).trim()).filter(|it| !it.is_empty())
        };
        if !outside(earlier).eq(outside(later)) {
            add(None, None, None, Some([earlier, later]));
        }
        let named = |section: &Section| {
            entries_in(dump, section.span).map(|index| (dump.entries()[index].name.as_str(), index as u32))
        };
        let [old_names, new_names] =
            [old, new].map(|section| named(section).map(|it| it.0).collect::<FxHashSet<_>>());
        named(old).filter(|it| !new_names.contains(it.0)).for_each(|(name, index)| {
            let between = (index..entries_in(dump, new.span).start as u32).rev();
            let is_copy = |&index: &u32| {
                dump.entries()[index as usize].name == name && dump.entries()[index as usize].is_whole
            };
            add(Some(name), between.into_iter().find(is_copy), None, None)
        });
        named(new)
            .filter(|it| !old_names.contains(it.0))
            .for_each(|(name, index)| add(Some(name), None, Some(index), None));
    }
    pairs
}

/// Each copy of a function with the copy before it, under the pass that ran between them.
fn successive_copies(dump: &Module) -> Vec<(u32, DiffPair)> {
    let (mut latest, mut pairs) = (FxHashMap::<(&str, bool), u32>::default(), Vec::new());
    for ((entry, name), index) in dump.entries().iter().zip(owners(dump)).zip(0..) {
        let Some(previous) = latest.insert((name, entry.language == Language::Mir), index) else { continue };
        let earlier = &dump.entries()[previous as usize];
        let announced =
            |entry: &'_ FunctionEntry| Some(entry.pass.as_deref()?.strip_prefix("Before ")?.to_owned());
        let pass = match (announced(earlier), announced(entry)) {
            (Some(pass), Some(_)) => Some(pass),
            // With both `-print-before` and `-print-after`, no pass runs between such copies.
            (None, Some(_)) if dump.code(earlier.span) == dump.code(entry.span) => continue,
            _ => {
                entry.pass.as_deref().map(|heading| heading.strip_prefix("After ").unwrap_or(heading).into())
            }
        };
        let pair = DiffPair { name: Some(name.into()), pass, ..pair(entry, Some(previous), Some(index)) };
        pairs.push((entry.span.start, pair));
    }
    pairs
}

/// `@src` with `@tgt`, under any common suffix, as tests of rewrites have them.
fn sources_and_targets(text: &Module) -> impl Iterator<Item = (u32, DiffPair)> {
    text.entries().iter().zip(0..).filter(|(entry, _)| entry.pass.is_none()).filter_map(|(entry, index)| {
        let twin = format!("tgt{}", entry.name.strip_prefix("src")?);
        let (before, after) = (Some(index), Some(text.last_definition(&twin)? as u32));
        Some((
            entry.span.start,
            DiffPair {
                name: Some(entry.name.to_string()),
                twin: Some(twin),
                before,
                after,
                ..DiffPair::default()
            },
        ))
    })
}
