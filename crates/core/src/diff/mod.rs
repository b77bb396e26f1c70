//! A diff that shows only what changed.
//!
//! Each version of a function becomes a [`Listing`]: its lines without comments, with a slot wherever
//! a value or a block is named. In precise mode the second version borrows the first one's name for
//! whatever the two can be seen to share, so that an altered instruction does not rename its uses.
//!
//! No change can hide. Within a listing no two things have one name, and each thing that is renamed
//! shows its name where it is defined. So listings are equal only if the functions differ in nothing
//! but names, however the names were chosen, and the [`noise`] that the switches leave out.

mod changes;
mod header;
mod history;
mod hunks;
mod listing;
mod loops;
mod matching;
mod noise;
mod numbered;
mod pairs;
mod scanner;
mod side;
mod spelling;
#[cfg(test)]
mod tests;
mod things;

use std::collections::BTreeSet;

use irlens_ir::Module;
use rustc_hash::FxHashMap;

pub(crate) use self::hunks::of_texts;
use self::hunks::{Comparison, Row};
use self::listing::Listing;
pub(crate) use self::noise::Ignored;
use self::noise::Noise;
use self::pairs::copy_before_loop;
pub(crate) use self::pairs::{by_name, by_pass, is_dump, of_twins};
use self::side::{OwnNames, Side};
use crate::rename::{self, Scheme};
use crate::view::{About, DiffPair, PairDiff, Scope, Settings, Switch, SwitchKind, Tab};

pub(crate) const WHY: Switch = Switch {
    name: "why",
    label: "Which pass did this?",
    help: "List the passes that made, changed or removed an instruction, given its line in the dump or some of its text",
    kind: SwitchKind::Text,
    defaults: ["", ""],
    needs: None,
};

pub(crate) const VERSUS: Switch = Switch {
    name: "versus",
    label: "Versus",
    help: "Compare the chosen function with this one of the same text, pass by pass",
    ..WHY
};

pub(crate) static ABOUT: About = About {
    command: "diff",
    scope: Scope::Pair(&rename::ABOUT),
    tab: Some(Tab { key: "diff", title: "Diff" }),
    purpose: "Show what changed between two files, what each pass of a dump changed, or where two dumps part",
    emits: None,
    switches: &{
        let [debug, metadata, constants, symbols, liveness, names, registers] = noise::SWITCHES;
        [debug, metadata, constants, symbols, liveness, names, registers, WHY, VERSUS]
    },
    ..rename::ABOUT
};

/// What the lines are compared under.
#[derive(Clone, Copy)]
pub(crate) enum Names {
    AsWritten,
    /// Each version is named on its own, as two runs of `rename` would.
    Separate(Scheme),
    Matched(Scheme),
    /// As `Matched`, for two copies in one dump.
    Successive(Scheme),
}

impl Names {
    pub fn usual() -> Names {
        Names::Matched(Scheme::of(&Settings::default()))
    }
}

/// Compares the parts of two texts. A dump may be both.
pub(crate) struct Comparer<'d> {
    sides: [Side<'d>; 2],
    pub names: Names,
}

/// Two versions' rows, with the noise in which they differ besides.
#[derive(Default)]
struct Rows {
    sides: [Vec<Row<'static>>; 2],
    noise: BTreeSet<Noise>,
}

impl<'d> Comparer<'d> {
    pub fn new(modules: [&'d Module; 2], names: Names, ignored: Ignored) -> Comparer<'d> {
        Comparer { sides: modules.map(|module| Side::new(module, ignored)), names }
    }

    pub fn modules(&self) -> [&'d Module; 2] {
        self.sides.each_ref().map(|side| side.module)
    }

    fn is_one_text(&self) -> bool {
        std::ptr::eq(self.sides[0].module, self.sides[1].module)
    }

    /// A side, and then the other. One text is read once, though it be both.
    fn side(&self, side: usize) -> (&Side<'d>, &Side<'d>) {
        if self.is_one_text() {
            (&self.sides[0], &self.sides[0])
        } else {
            (&self.sides[side], &self.sides[1 - side])
        }
    }

    /// The text of each version of a function.
    pub fn texts(&self, pair: &DiffPair) -> [&'d str; 2] {
        let text = |module: &'d Module, index: Option<u32>| {
            Some(module.code(module.entries().get(index? as usize)?.span))
        };
        [0, 1].map(|side| text(self.sides[side].module, pair.versions()[side]).unwrap_or_default())
    }

    /// `context` is how many unchanged lines are shown around each change.
    pub fn compare(&self, pair: &DiffPair, context: usize) -> PairDiff {
        let (versions, section) =
            (pair.versions(), |side: usize| pair.sections.map(|sections| sections[side]));
        let raw = Comparison::of([0, 1].map(|side| match (&pair.name, versions[side]) {
            (None, _) => self.sides[side].outside_as_written(section(side)),
            (_, Some(index)) => self.sides[side].function_as_written(index),
            (_, None) => Vec::new(),
        }));
        let is_loop = [0, 1].map(|side| {
            versions[side].is_some_and(|it| copy_before_loop(self.sides[side].module, it).is_some())
        });
        let names = match self.names {
            Names::AsWritten if is_loop.contains(&true) => Names::usual(),
            names => names,
        };
        let as_written = |has_errors| PairDiff {
            raw: raw.counts(),
            renamed: raw.counts(),
            hunks: raw.hunks(context),
            has_errors,
            ..PairDiff::default()
        };
        // The same `!7` or `%ir.5` may stand for different things in the two texts.
        let referents = |side: usize| {
            let (own, index) = (self.side(side).0, versions[side]);
            (own.numbered().fingerprint, own.embedded_text(index), own.attributes(index).map(|row| row.1))
        };
        if matches!(names, Names::AsWritten) {
            return as_written(false);
        } else if raw.counts().total() == 0 && referents(0) == referents(1) {
            return PairDiff::default();
        }
        let Some((renamed, noise)) = self.lines(pair, names) else { return as_written(true) };
        PairDiff {
            raw: if is_loop.contains(&true) { renamed.counts() } else { raw.counts() },
            renamed: renamed.counts(),
            hunks: renamed.hunks(context),
            has_errors: false,
            left_out: noise.into_iter().map(|noise| noise.switch().name.into()).collect(),
            follows_loop_pass: is_loop == [true, false] && renamed.counts().total() > 0,
        }
    }

    /// None if a version has errors.
    fn lines(&self, pair: &DiffPair, names: Names) -> Option<(Comparison<'static>, BTreeSet<Noise>)> {
        let (names, scheme) = match names {
            Names::Matched(scheme) if self.is_one_text() => (Names::Successive(scheme), scheme),
            Names::Separate(scheme) | Names::Matched(scheme) | Names::Successive(scheme) => (names, scheme),
            Names::AsWritten => return None,
        };
        let (versions, mut rows) = (pair.versions(), Rows::default());
        let embedded = |side: usize, index: Option<u32>| {
            self.side(side).0.embedded_listing(self.side(side).1, index?, scheme)
        };
        if pair.name.is_some() {
            let ir_names = self.ir_names(pair, names, embedded);
            let listing = |side: usize| {
                let (own, other) = self.side(side);
                let of_twin = pair.twin.as_ref().and([&pair.name, &pair.twin][side].as_deref());
                let names = OwnNames { of_ir: ir_names[side].as_ref(), of_twin };
                versions[side]
                    .map_or(Some(Default::default()), |index| own.listing(other, index, scheme, names))
            };
            rows.add(&*listing(0)?, &*listing(1)?, names);
        } else {
            // Function passes add and remove metadata too, and do not print it.
            let has_metadata = pair.sections.is_none_or(|[earlier, later]| later == earlier + 1);
            let outside = |side: usize| {
                self.side(side).0.outside(self.side(side).1, pair.sections.map(|it| it[side]), has_metadata)
            };
            rows.add(&outside(0), &outside(1), names);
            for function in self.embedded_pairs() {
                let [before, after] = [0, 1].map(|side| embedded(side, function[side]).unwrap_or_default());
                rows.add(&before, &after, names);
            }
        }
        Some((Comparison::of(rows.sides), rows.noise))
    }

    /// The versions of each function that has its IR in a MIR file, unless that IR is the same in both.
    fn embedded_pairs(&self) -> Vec<[Option<u32>; 2]> {
        let has_ir = self.sides.each_ref().map(|side| BTreeSet::from_iter(side.embedded_functions()));
        if has_ir.iter().all(BTreeSet::is_empty) {
            return Vec::new();
        }
        let pairs = by_name(self.sides[0].module, self.sides[1].module, self.sides[0].ignored);
        let versions = pairs
            .iter()
            .map(|pair| [0, 1].map(|side| pair.versions()[side].filter(|it| has_ir[side].contains(it))));
        let referents = |side: usize, index| {
            (self.sides[side].numbered().fingerprint, self.sides[side].embedded_text(index))
        };
        versions.filter(|&[before, after]| referents(0, before) != referents(1, after)).collect()
    }

    /// What each name of a MIR function's IR is compared as, on each side that has the IR.
    fn ir_names(
        &self,
        pair: &DiffPair,
        names: Names,
        embedded: impl Fn(usize, Option<u32>) -> Option<Listing>,
    ) -> [Option<FxHashMap<String, String>>; 2] {
        let texts = [0, 1].map(|side| self.sides[side].embedded_text(pair.versions()[side]));
        let listings =
            (texts[0] != texts[1]).then(|| embedded(0, pair.before).zip(embedded(1, pair.after))).flatten();
        let Some((before, after)) = listings else {
            return texts.map(|text| text.map(|_| FxHashMap::default()));
        };
        let [old, new] = chosen_names(&before, &after, names);
        [(before, old), (after, new)].map(|(listing, names)| {
            Some(listing.things.into_iter().map(|it| it.written).zip(names).collect())
        })
    }
}

impl Rows {
    fn add(&mut self, before: &Listing, after: &Listing, names: Names) {
        let chosen = chosen_names(before, after, names);
        for (side, listing) in [before, after].into_iter().enumerate() {
            self.sides[side].extend(listing.rows(&chosen[side]));
        }
        let written: FxHashMap<&String, &String> =
            chosen[0].iter().zip(before.things.iter().map(|it| &it.written)).collect();
        let renamed = after
            .things
            .iter()
            .zip(&chosen[1])
            .filter(|(thing, name)| written.get(name).is_some_and(|it| **it != thing.written));
        let dropped = before.left_out.keys().chain(after.left_out.keys());
        let dropped = dropped.filter(|noise| before.left_out.get(noise) != after.left_out.get(noise));
        if !before.lines.is_empty() && !after.lines.is_empty() {
            self.noise.extend(renamed.filter_map(|(thing, _)| thing.noise).chain(dropped.copied()));
        }
    }
}

/// What each version's things are called. Matching is a guess, so each way to match is tried, and kept only if it
/// shortens the diff.
fn chosen_names(before: &Listing, after: &Listing, names: Names) -> [Vec<String>; 2] {
    let [old, separate] = [before, after].map(|listing| listing.names(|thing| &thing.stable));
    if matches!(names, Names::Separate(_)) {
        return [old, separate];
    }
    let rows = before.rows(&old);
    let cost = |names: &[String]| Comparison::of([rows.clone(), after.rows(names)]).counts();
    let alone = cost(&separate);
    let matched = (alone.removed > 0 && alone.added > 0)
        .then(|| matching::candidates(before, after, matches!(names, Names::Successive(_))));
    let costed = matched.into_iter().flatten().map(|names| (cost(&names).total(), names));
    let (_, best) =
        costed.fold((alone.total(), separate), |best, next| if next.0 < best.0 { next } else { best });
    [before.names(|thing| &thing.written), matching::as_written(before, after, &best)]
}
