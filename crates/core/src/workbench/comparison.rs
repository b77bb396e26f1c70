//! The Diff tab: the source against the other text or, if there is none, a dump's passes.

use super::memo::Memo;
use super::text::Text;
use super::{Progress, navigate, options};
use crate::Diff;
use crate::view::page::{Compared, Comparison, DIFF_PAIR, DIFF_RAW, Query, Scene, Stage, View};
use crate::view::{DiffPair, PairDiff, Settings};

/// No more lines of a diff are sent. Its counts are still those of the whole.
const MOST_LINES: usize = 1500;

/// Both texts' revisions, and the settings of the names; None for names as they are written.
type Key = ([u32; 2], Option<Settings>);

#[derive(Default)]
pub(super) struct Comparisons {
    all: Memo<Key, Comparison>,
    open: Memo<(Key, usize), (u32, PairDiff)>,
}

impl Comparisons {
    pub fn show(&mut self, texts: [&Text; 2], query: &Query, progress: Progress, scene: &mut Scene) {
        let is_raw = scene.view.settings.switches.get(DIFF_RAW).is_some_and(|raw| raw == "on");
        let names = (!is_raw).then(|| options(scene.view.about(), &scene.view).settings);
        let key = (texts.map(|text| text.revision), names);
        if !query.wants_all && !self.all.has(&key) {
            scene.is_partial = true;
            return;
        }
        let [source, other] = texts.map(Text::document);
        let is_dump = other.text().trim().is_empty();
        let diff = if is_dump { Diff::of_passes(source) } else { Diff::between(source, other) };
        let diff = match &key.1 {
            Some(settings) => diff.with_settings(settings),
            None => diff.raw(),
        };
        scene.comparison = self.all.update(&key, || {
            progress(Stage::Comparing);
            let compared = |pair: &DiffPair| {
                let PairDiff { raw, renamed, .. } = diff.compare(pair);
                Compared { pair: pair.clone(), raw, renamed }
            };
            Comparison { is_dump, pairs: diff.pairs().iter().map(compared).collect() }
        });
        let function =
            navigate::function(source, &scene.view).map(|function| function.context().index() as u32);
        let Some(open) = self.all.latest().and_then(|all| chosen(all, &scene.view, function)) else { return };
        scene.diff =
            self.open.update(&(key, open), || (open as u32, shortened(diff.compare(&diff.pairs()[open]))));
    }
}

/// The user's choice, or else the first that has a change: of the present function if it can be.
fn chosen(all: &Comparison, view: &View, function: Option<u32>) -> Option<usize> {
    let choice = view.settings.switches.get(DIFF_PAIR).and_then(|pair| pair.parse().ok());
    let rank = |&index: &usize| {
        let Compared { pair, renamed, .. } = &all.pairs[index];
        let is_present = function == if all.is_dump { pair.after } else { pair.before };
        (Some(index) != choice, renamed.total() == 0, pair.name.is_none(), !is_present)
    };
    (0..all.pairs.len()).min_by_key(rank)
}

pub(super) fn shortened(mut diff: PairDiff) -> PairDiff {
    let mut room = MOST_LINES;
    diff.hunks.retain_mut(|hunk| {
        hunk.lines.truncate(room);
        room -= hunk.lines.len();
        !hunk.lines.is_empty()
    });
    diff
}
