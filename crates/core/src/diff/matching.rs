//! Finds the values and blocks that two versions of a function share, and gives them the first one's names.
//!
//! The lines are aligned with their names left out. Each aligned pair then votes that the things in
//! its slots correspond.

use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

use super::changes::{Change, changes};
use super::listing::{Line, Listing};
use super::things::{Thing, claim};
use crate::rename::Hash;
use irlens_ir::Name;

/// The weight of a definition's vote and of a use's. Definitions are right where operands were changed,
/// and uses where an instruction moved or gained a twin.
const WEIGHTS: [[u64; 2]; 2] = [[1 << 32, 1], [2, 3]];

/// Ways to name the things of `after`, each of which gives no name twice. Written names count only `within_a_dump`,
/// so that elsewhere renumbering can neither lengthen nor shorten a diff.
pub(super) fn candidates(before: &Listing, after: &Listing, within_a_dump: bool) -> Vec<Vec<String>> {
    let shapes = [before, after].map(Shapes::of);
    let aligned = align(&shapes);
    let mut candidates = Vec::from_iter(within_a_dump.then(|| by_written_names(before, after)));
    candidates.extend(vote(before, after, &shapes, &aligned));
    // In code that repeats itself, an alignment slips where many lines were only altered.
    if before.lines.len() == after.lines.len() && aligned.iter().any(|[left, right]| left != right) {
        let in_place: Vec<_> = (0..before.lines.len()).map(|line| [line; 2]).collect();
        candidates.extend(vote(before, after, &shapes, &in_place));
    }
    candidates.dedup();
    candidates
}

/// A pass mostly leaves the names of what it keeps.
fn by_written_names(before: &Listing, after: &Listing) -> Vec<String> {
    let places: FxHashMap<&String, usize> =
        before.things.iter().map(|thing| &thing.written).zip(0..).collect();
    let pairs =
        after.things.iter().zip(0..).filter_map(|(thing, right)| Some([*places.get(&thing.written)?, right]));
    borrow_names(
        before,
        after,
        pairs.filter(|&[left, right]| may_match(&before.things[left], &after.things[right])),
    )
}

/// The names that these pairs of lines give, under each of the [`WEIGHTS`].
fn vote(before: &Listing, after: &Listing, shapes: &[Shapes; 2], aligned: &[[usize; 2]]) -> [Vec<String>; 2] {
    // For each pair of things, its votes from definitions and from uses.
    let mut votes = FxHashMap::<[usize; 2], [u64; 2]>::default();
    for &[left, right] in aligned {
        let lines = [&before.lines[left], &after.lines[right]];
        let slots = |defines| {
            let [left, right] =
                lines.map(|line| line.slots.iter().filter(move |slot| slot.defines == defines));
            left.zip(right).map(|(left, right)| [left.thing, right.thing])
        };
        slots(true).for_each(|pair| votes.entry(pair).or_default()[0] += 1);
        if shapes[0].lines[left][TEXT] == shapes[1].lines[right][TEXT] {
            slots(false).for_each(|pair| votes.entry(pair).or_default()[1] += 1);
        }
    }
    votes.retain(|&[left, right], _| may_match(&before.things[left], &after.things[right]));
    let are_alike = |[left, right]: [usize; 2]| shapes[0].things[left] == shapes[1].things[right];
    let ranked = |[definition, usage]: [u64; 2]| {
        let mut pairs: Vec<_> =
            votes.iter().map(|(&pair, votes)| (pair, votes[0] * definition + votes[1] * usage)).collect();
        pairs.sort_by_key(|&(pair, weight)| (Reverse(are_alike(pair)), Reverse(weight), pair));
        borrow_names(before, after, pairs.into_iter().map(|(pair, _)| pair))
    };
    WEIGHTS.map(ranked)
}

fn may_match(left: &Thing, right: &Thing) -> bool {
    !left.is_fixed && !right.is_fixed && left.class == right.class
}

/// Takes the pairs in turn, if both of their things are still free and their roots agree with the pairs so far.
fn borrow_names(before: &Listing, after: &Listing, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<String> {
    let mut names: Vec<Option<String>> =
        after.things.iter().map(|it| it.is_fixed.then(|| it.stable.clone())).collect();
    let mut taken: FxHashSet<String> = names.iter().flatten().cloned().collect();
    let mut roots = Vec::<[&Name; 2]>::new();
    let registers = |listing: &Listing| {
        Vec::from_iter((0..listing.things.len()).filter(|&it| listing.things[it].root.is_some()))
    };
    let own_registers: FxHashMap<_, _> =
        registers(after).into_iter().map(|it| (&after.things[it].stable, it)).collect();
    let same_registers = registers(before)
        .into_iter()
        .filter_map(|left| Some([left, *own_registers.get(&before.things[left].stable)?]));
    for [left, right] in pairs.chain(same_registers) {
        let own =
            before.things[left].root.as_ref().zip(after.things[right].root.as_ref()).map(<[&Name; 2]>::from);
        let agrees =
            own.is_none_or(|own| roots.iter().all(|other| (own[0] == other[0]) == (own[1] == other[1])));
        if names[right].is_none() && agrees && taken.insert(before.things[left].stable.clone()) {
            names[right] = Some(before.things[left].stable.clone());
            roots.extend(own);
        }
    }
    let settle = |(name, thing): (Option<String>, &Thing)| {
        name.unwrap_or_else(|| {
            // A register that is left over must not pass for the one of its name.
            let mut name = format!("{}{}", thing.stable, if thing.root.is_some() { "'" } else { "" });
            claim(&mut name, &mut taken);
            name
        })
    };
    names.into_iter().zip(&after.things).map(settle).collect()
}

/// Turns stable names for the things of `after` into the names that `before` writes. A thing that `before` lacks
/// keeps its own, with a prime if that would pass for something else.
pub(super) fn as_written(before: &Listing, after: &Listing, stable: &[String]) -> Vec<String> {
    let by_stable: FxHashMap<&str, &Thing> =
        before.things.iter().map(|thing| (&*thing.stable, thing)).collect();
    let borrowed = |name: &String| by_stable.get(&**name).map(|thing| thing.written.clone());
    let mut taken: FxHashSet<String> = stable.iter().filter_map(borrowed).collect();
    let by_written: FxHashMap<&str, &Thing> =
        before.things.iter().map(|thing| (&*thing.written, thing)).collect();
    let own = |thing: &Thing, taken: &mut FxHashSet<String>| {
        let is_other =
            by_written.get(&*thing.written).is_some_and(|it| !may_match(it, thing) || it.root.is_some());
        let mut name = format!("{}{}", thing.written, if is_other { "'" } else { "" });
        if !thing.written.is_empty() {
            claim(&mut name, taken);
        }
        name
    };
    stable
        .iter()
        .zip(&after.things)
        .map(|(name, thing)| borrowed(name).unwrap_or_else(|| own(thing, &mut taken)))
        .collect()
}

/// What is left of a listing without its names.
struct Shapes {
    /// Each line, ever more loosely: with the lines that define its operands; its own text; its opcode;
    /// and just whether it defines a value or a block.
    lines: Vec<[Hash; LEVELS]>,
    /// The text of the line that defines each thing.
    things: Vec<Hash>,
}

const LEVELS: usize = 4;
const TEXT: usize = 1;

impl Shapes {
    fn of(listing: &Listing) -> Shapes {
        let own = |line: &Line| {
            line.slots.iter().fold(Hash::of(&line.text), |hash, slot| {
                hash.number(slot.at as u64).and(listing.things[slot.thing].class)
            })
        };
        let hashed: Vec<_> = listing.lines.iter().map(|line| (line, own(line))).collect();
        let mut things = vec![Hash::default(); listing.things.len()];
        for &(line, own) in &hashed {
            line.slots.iter().filter(|slot| slot.defines).for_each(|slot| things[slot.thing] = own);
        }
        let shapes = |(line, own): (&Line, Hash)| {
            let with_operands = line.slots.iter().fold(own, |hash, slot| hash.and(things[slot.thing]));
            let definition = line.slots.first().filter(|slot| slot.defines);
            let kind = Hash::default().number(definition.map_or(0, |slot| 1 + u64::from(slot.at == 0)));
            let operation = line.text.split_once(" = ").map_or(line.text.as_str(), |(_, rest)| rest);
            [with_operands, own, kind.text(operation.split(' ').next().unwrap_or_default()), kind]
        };
        Shapes { lines: hashed.into_iter().map(shapes).collect(), things }
    }
}

/// Pairs of lines that correspond. What one level leaves unpaired, the next tries more loosely.
fn align(shapes: &[Shapes; 2]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    let mut unpaired: Vec<Change> = vec![shapes.each_ref().map(|side| 0..side.lines.len())];
    for level in 0..LEVELS {
        for [left, right] in std::mem::take(&mut unpaired) {
            let before = shapes[0].lines[left.clone()].iter().map(|line| line[level]);
            let after = shapes[1].lines[right.clone()].iter().map(|line| line[level]);
            let mut done = [left.start, right.start];
            for [removed, added] in changes(before, after) {
                let removed = left.start + removed.start..left.start + removed.end;
                let added = right.start + added.start..right.start + added.end;
                pairs.extend((done[0]..removed.start).zip(done[1]..).map(<[usize; 2]>::from));
                done = [removed.end, added.end];
                if !removed.is_empty() && !added.is_empty() {
                    unpaired.push([removed, added]);
                }
            }
            pairs.extend((done[0]..left.end).zip(done[1]..).map(<[usize; 2]>::from));
        }
    }
    pairs
}
