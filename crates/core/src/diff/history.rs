//! Which passes made, changed or removed an instruction.

use super::hunks::Row;
use super::{Comparer, Names};
use crate::view::{DiffLine, DiffPair, Fate, Touch};

/// A search lists no more.
const MOST_TOUCHES: usize = 200;

impl Comparer<'_> {
    /// The subject is a line of the dump by its number, or else some text to search the changed lines for.
    pub fn history(&self, pairs: &[DiffPair], subject: &str) -> Vec<Touch> {
        match subject.trim().parse() {
            Ok(line) => self.follow(pairs, line),
            Err(_) => self.search(pairs, subject.trim()),
        }
    }

    /// What became of each line that `is_wanted`, with whether the pair changed it.
    fn fates(
        &self,
        pairs: &[DiffPair],
        index: usize,
        is_wanted: impl Fn(usize, u32, &str) -> bool,
    ) -> Vec<(Touch, bool)> {
        let names = if matches!(self.names, Names::AsWritten) { Names::usual() } else { self.names };
        let Some((comparison, _)) = self.lines(&pairs[index], names) else { return Vec::new() };
        let wanted = comparison.correspondences().into_iter().filter(|(rows, _)| {
            rows.iter()
                .zip(0..)
                .any(|(row, side)| row.is_some_and(|(line, text)| is_wanted(side, *line, text)))
        });
        let touch = |(rows @ [old, new], is_changed): ([Option<&Row>; 2], bool)| {
            let fate = match (old, new) {
                (None, _) => Fate::Made,
                (_, None) => Fate::Removed,
                (Some(old), Some(new)) if old.1 == new.1 => Fate::Moved,
                _ => Fate::Changed,
            };
            let [before, after] = rows.map(|row| row.map(|row| row.0));
            let text = new.or(old).map(|row| row.1.trim().to_owned()).unwrap_or_default();
            (Touch { pair: index as u32, fate, line: DiffLine { before, after, text } }, is_changed)
        };
        wanted.map(touch).collect()
    }

    fn search(&self, pairs: &[DiffPair], words: &str) -> Vec<Touch> {
        let may_have = |&index: &usize| {
            let texts = self.texts(&pairs[index]);
            texts[0] != texts[1] && texts.iter().any(|text| text.contains(words))
        };
        let found = (0..pairs.len())
            .filter(may_have)
            .flat_map(|index| self.fates(pairs, index, |_, _, text| text.contains(words)));
        found.filter_map(|(touch, is_changed)| is_changed.then_some(touch)).take(MOST_TOUCHES).collect()
    }

    /// Follows a line back to the pass that made it, and on to the one that removed it.
    fn follow(&self, pairs: &[DiffPair], line: u32) -> Vec<Touch> {
        let module = self.sides[0].module;
        let offset = module.source().line_span(line.saturating_sub(1)).end;
        let copy = module
            .entries()
            .partition_point(|entry| entry.span.start <= offset)
            .checked_sub(1)
            .map(|it| it as u32);
        let mut touches = Vec::new();
        for (side, is_backwards) in [(1, true), (0, false)] {
            let (mut at, mut places) = (copy.zip(Some(line)), Vec::from_iter(0..pairs.len()));
            if is_backwards {
                places.reverse();
            }
            for index in places {
                let versions = [pairs[index].before, pairs[index].after];
                let Some((_, line)) = at.filter(|&(copy, _)| versions[side] == Some(copy)) else { continue };
                let fate = self
                    .fates(pairs, index, |own, number, _| own == side && number == line)
                    .into_iter()
                    .next();
                at = fate.as_ref().and_then(|(touch, _)| {
                    versions[1 - side].zip([touch.line.before, touch.line.after][1 - side])
                });
                touches.extend(fate.and_then(|(touch, is_changed)| is_changed.then_some(touch)));
            }
        }
        touches.sort_by_key(|touch| touch.pair);
        touches
    }
}
