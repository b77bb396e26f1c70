//! Lays the part that a loop pass prints into the function as it last stood.
//!
//! The pass prints its loop with the preheader and the exits. They take the place of the most similar loop, whose
//! names they borrow, since numbers shift from print to print. What the pass changed in other blocks shows only in
//! the next whole copy.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use irlens_ir::Block;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hunks::Comparison;
use super::listing::{Line, Listing};
use super::matching;
use super::things::{Thing, claim};
use crate::flow::{Cfg, Dominators, Loops};

/// A line that more blocks have tells none of them apart.
const MOST_HOLDERS: usize = 4;

/// A listing's blocks, among its lines that are none.
type Chunks<'l> = Vec<&'l [Line]>;

/// A loop with its preheader and its exits, by their places among the chunks.
struct Region {
    /// In the order in which a pass prints them.
    all: Vec<usize>,
    inside: FxHashSet<usize>,
    header: usize,
}

pub(super) fn lay(whole: &Listing, part: &Listing) -> Listing {
    let (old, new) = (chunks(whole), chunks(part));
    let region = likeliest_region(whole, &old, part, &new);
    let printed = region.as_ref().map_or(&[][..], |region| &region.all);
    let alike = alike_blocks(&old, printed, &new);
    // Lines are aligned in order, so the blocks that are known take each other's places in the part's order.
    let (known, mut in_order) = (FxHashSet::from_iter(alike.values()), alike.values());
    let order = printed.iter().map(|at| if known.contains(at) { in_order.next().unwrap_or(at) } else { at });
    let lines = order.flat_map(|&at| old[at]).cloned().collect();
    let [excerpt, part] =
        [Listing { lines, things: whole.things.clone(), ..Listing::default() }, part.clone()]
            .map(by_written_names);
    let rows = excerpt.rows(&excerpt.names(|thing| &thing.stable));
    let cost = |names: &Vec<String>| Comparison::of([rows.clone(), part.rows(names)]).counts().total();
    let names = matching::candidates(&excerpt, &part, true).into_iter().min_by_key(cost).unwrap_or_default();
    let places: FxHashMap<&String, usize> =
        excerpt.things.iter().map(|thing| &thing.stable).zip(0..).collect();
    let mut counterparts: Vec<_> = names.iter().map(|name| places.get(name).copied()).collect();
    for (own, label) in alike.iter().filter_map(|(&own, &at)| new[own][0].label().zip(old[at][0].label())) {
        counterparts.iter_mut().for_each(|counterpart| _ = counterpart.take_if(|&mut taken| taken == label));
        counterparts[own] = Some(label);
    }
    spliced(whole, &old, region.as_ref(), part, counterparts)
}

/// For some of the part's blocks, the one of the region that clearly has most of its lines.
fn alike_blocks(old: &Chunks, region: &[usize], new: &Chunks) -> BTreeMap<usize, usize> {
    let mut holders = FxHashMap::<&str, Vec<usize>>::default();
    for (line, at) in region
        .iter()
        .flat_map(|&at| old[at].iter().map(move |line| (line, at)))
        .filter(|(line, _)| line.indent > 0)
    {
        let holders = holders.entry(&line.text).or_default();
        holders.extend((holders.last() != Some(&at)).then_some(at));
    }
    let favourite = |(block, own): (&&[Line], usize)| {
        let mut votes = BTreeMap::<usize, usize>::new();
        let voters =
            block.iter().filter_map(|line| holders.get(&*line.text)).filter(|it| it.len() <= MOST_HOLDERS);
        voters.flatten().for_each(|&at| *votes.entry(at).or_default() += 1);
        let (&at, &most) = votes.iter().max_by_key(|(_, count)| **count)?;
        (most > 1 && votes.values().filter(|&&count| count == most).count() == 1).then_some((most, own, at))
    };
    let (mut found, mut taken) =
        (Vec::from_iter(new.iter().zip(0..).filter_map(favourite)), FxHashSet::default());
    found.sort();
    found.into_iter().rev().filter_map(|(_, own, at)| taken.insert(at).then_some((own, at))).collect()
}

/// Hashes of a part would differ from those of the whole, and what a part only uses has no fixed number.
fn by_written_names(mut listing: Listing) -> Listing {
    for (thing, place) in
        listing.things.iter_mut().zip(0..).filter(|(it, _)| it.noise.is_none() || !it.is_fixed)
    {
        let is_nameless = thing.written.is_empty();
        (thing.stable, thing.is_fixed) = (format!("{}#{place}", thing.written), is_nameless);
    }
    listing
}

fn chunks(listing: &Listing) -> Chunks<'_> {
    listing
        .lines
        .chunk_by(|above, below| below.indent > 0 && (above.indent > 0 || above.label().is_some()))
        .collect()
}

fn is_block(chunk: &[Line]) -> bool {
    chunk[0].indent > 0 || chunk[0].label().is_some()
}

fn regions(chunks: &Chunks) -> Vec<Region> {
    let by_label: FxHashMap<usize, usize> =
        chunks.iter().zip(0..).filter_map(|(it, at)| Some((it[0].label()?, at))).collect();
    let targets = |chunk: &[Line]| {
        let slots = chunk.iter().filter(|line| line.text.contains("label %")).flat_map(|line| &line.slots);
        Vec::from_iter(slots.filter_map(|slot| by_label.get(&slot.thing).copied()))
    };
    let mut edges: Vec<_> = chunks
        .iter()
        .zip(0..)
        .flat_map(|(it, from)| targets(it).into_iter().map(move |to| (from, to)))
        .collect();
    // The first chunk is the `define`. It leads to each block that nothing else does, as after a change that was not printed.
    let entered: FxHashSet<usize> = edges.iter().map(|&(_, to)| to).collect();
    edges.extend((1..chunks.len()).filter(|at| !entered.contains(at)).map(|at| (0, at)));
    let mut seen = FxHashSet::default();
    let edges = edges
        .into_iter()
        .filter(|&edge| seen.insert(edge))
        .map(|(from, to)| (Block::new(from), Block::new(to)));
    let cfg = Cfg::from_edges(chunks.len(), &Vec::from_iter(edges));
    let loops = Loops::of(&cfg, &Dominators::of(&cfg));
    let region = |this| {
        let inside =
            Vec::from_iter(cfg.reverse_post_order().iter().filter(|&&block| loops.contains(this, block)));
        let mut seen = FxHashSet::default();
        let exits = loops[this].exits.iter().map(|(_, to)| to);
        let all = loops[this]
            .preheader
            .iter()
            .chain(inside.iter().copied())
            .chain(exits)
            .map(|block| block.index());
        Region {
            all: all.filter(|&at| seen.insert(at)).collect(),
            inside: inside.iter().map(|block| block.index()).collect(),
            header: loops[this].header.index(),
        }
    };
    loops.all().map(region).collect()
}

/// The loop that has most of the part's lines and fewest others. Of two alike, the nearer in its header's name.
fn likeliest_region(whole: &Listing, old: &Chunks, part: &Listing, new: &Chunks) -> Option<Region> {
    let label = |listing: &Listing, chunk: &[Line]| Some(listing.things[chunk[0].label()?].written.clone());
    let header = new.get(1).or(new.first()).and_then(|chunk| label(part, chunk));
    regions(old).into_iter().min_by_key(|region| {
        let own = label(whole, old[region.header]);
        let numbers = [&own, &header].map(|name| name.as_ref()?.parse::<u32>().ok());
        let distance =
            numbers[0].zip(numbers[1]).map_or(u32::from(own != header), |(own, other)| own.abs_diff(other));
        (
            unshared_lines(region.all.iter().flat_map(|&at| old[at]), part.lines.iter())
                .iter()
                .sum::<usize>(),
            distance,
        )
    })
}

/// How many lines each has that the other lacks, whatever their names and their order.
fn unshared_lines<'l>(
    old: impl Iterator<Item = &'l Line>,
    new: impl Iterator<Item = &'l Line>,
) -> [usize; 2] {
    let mut surplus = FxHashMap::<&str, isize>::default();
    old.map(|line| (line, 1))
        .chain(new.map(|line| (line, -1)))
        .for_each(|(line, by)| *surplus.entry(&line.text).or_default() += by);
    [1, -1].map(|sign| surplus.values().map(|count| (count * sign).max(0) as usize).sum())
}

/// `counterparts` has the thing of the whole that each of the part's seems to be.
fn spliced(
    whole: &Listing,
    old: &Chunks,
    region: Option<&Region>,
    mut part: Listing,
    mut counterparts: Vec<Option<usize>>,
) -> Listing {
    let new = chunks(&part);
    let replaced = |block: &[Line]| {
        let label = block[0].label().map(|label| counterparts[label]);
        let region = region?;
        let at = region.all.iter().copied().find(|&at| old[at][0].label().map(Some) == label)?;
        // A pass adds to a preheader or an exit, or splits a new one off. It does not empty one.
        let code = || {
            old[at].iter().filter(|line| {
                line.indent > 0 && !line.text.contains("= phi ") && !line.text.contains("label %")
            })
        };
        (region.inside.contains(&at) || unshared_lines(code(), block.iter())[0] * 2 <= code().count())
            .then_some(at)
    };
    let places: Vec<Option<usize>> =
        new.iter().map(|block| replaced(block).filter(|_| is_block(block))).collect();
    let gone: FxHashSet<usize> =
        places.iter().flatten().chain(region.iter().flat_map(|it| &it.inside)).copied().collect();
    let defined = |lines: &mut dyn Iterator<Item = &Line>| -> FxHashSet<usize> {
        lines.flat_map(|line| &line.slots).filter(|slot| slot.defines).map(|slot| slot.thing).collect()
    };
    let kept = defined(&mut (0..old.len()).filter(|at| !gone.contains(at)).flat_map(|at| old[at]));
    let own = defined(&mut part.lines.iter());
    let by_written: FxHashMap<&String, usize> =
        whole.things.iter().map(|thing| &thing.written).zip(0..).collect();
    let mut laid =
        Listing { things: whole.things.clone(), left_out: whole.left_out.clone(), lines: Vec::new() };
    let mut taken: FxHashSet<String> = laid.things.iter().map(|thing| thing.written.clone()).collect();
    for (place, (counterpart, thing)) in counterparts.iter_mut().zip(&part.things).enumerate() {
        let by_name = || by_written.get(&thing.written).copied().filter(|_| thing.noise.is_none());
        *counterpart = if own.contains(&place) {
            counterpart.filter(|it| !kept.contains(it))
        } else {
            counterpart.or_else(by_name)
        };
        counterpart.get_or_insert_with(|| {
            let mut written = thing.written.clone();
            claim(&mut written, &mut taken);
            let stable = if thing.is_fixed { thing.stable.clone() } else { format!("{written}#laid") };
            laid.things.push(Thing { stable, written, ..thing.clone() });
            laid.things.len() - 1
        });
    }
    part.lines
        .iter_mut()
        .flat_map(|line| &mut line.slots)
        .for_each(|slot| slot.thing = counterparts[slot.thing].unwrap_or(0));
    // A block that is new follows the one that is printed before it, or else takes the old header's place.
    let mut last = region.map_or(old.len().saturating_sub(1), |region| region.header);
    let mut inserted = FxHashMap::<usize, Vec<&[Line]>>::default();
    for (block, place) in chunks(&part).into_iter().zip(places) {
        last = place.unwrap_or(last);
        inserted.entry(last).or_default().push(block);
    }
    for (at, chunk) in old.iter().enumerate() {
        let blocks = inserted
            .remove(&at)
            .unwrap_or_default()
            .into_iter()
            .chain((!gone.contains(&at)).then_some(*chunk));
        laid.lines.extend(blocks.flatten().cloned());
    }
    laid
}
