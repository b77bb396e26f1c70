//! The changed lines of two texts, gathered into hunks.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::changes::{Change, changes};
use crate::view::{DiffCounts, DiffHunk, DiffLine, PairDiff};
use rustc_hash::FxHashMap;

/// A line to compare, with its number in its text.
pub(super) type Row<'a> = (u32, Cow<'a, str>);

/// The diff of two texts as they are.
pub(crate) fn of_texts(before: &str, after: &str, context: usize) -> PairDiff {
    let comparison = Comparison::of([before, after].map(|text| rows(text, 1).collect()));
    PairDiff {
        raw: comparison.counts(),
        renamed: comparison.counts(),
        hunks: comparison.hunks(context),
        ..PairDiff::default()
    }
}

pub(super) fn rows(text: &str, first_line: u32) -> impl Iterator<Item = Row<'_>> {
    (first_line..).zip(text.lines().map(|line| line.trim_end().into()))
}

pub(super) struct Comparison<'a> {
    rows: [Vec<Row<'a>>; 2],
    changes: Vec<Change>,
}

impl<'a> Comparison<'a> {
    pub fn of(rows: [Vec<Row<'a>>; 2]) -> Comparison<'a> {
        let [before, after] = rows.each_ref().map(|rows| rows.iter().map(|(_, text)| text.as_ref()));
        Comparison { changes: changes(before, after), rows }
    }

    pub fn counts(&self) -> DiffCounts {
        let counts = |[removed, added]: &Change| DiffCounts {
            removed: removed.len() as u32,
            added: added.len() as u32,
        };
        self.changes.iter().map(counts).sum()
    }

    /// Each line of either text, beside the one that it became or came from. A line that is not the same on both
    /// sides goes with one that has the same text elsewhere, or else its opcode and result, or else with the only one
    /// in its place that has its opcode.
    pub fn correspondences(&self) -> Vec<([Option<&Row<'a>>; 2], bool)> {
        let [before, after] = &self.rows;
        let (mut found, mut done) = (Vec::new(), [0, 0]);
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        let end = [before.len()..before.len(), after.len()..after.len()];
        for ([old, new], change) in self.changes.iter().chain([&end]).zip(0..) {
            let same = before[done[0]..old.start].iter().zip(&after[done[1]..]);
            found.extend(same.map(|(left, right)| ([Some(left), Some(right)], false)));
            removed.extend(before[old.clone()].iter().map(|row| (row, change)));
            added.extend(after[new.clone()].iter().map(|row| Some((row, change))));
            done = [old.end, new.end];
        }
        for level in 0..3 {
            let key = |(row, change): (&Row, usize)| {
                let (result, operation) = row.1.trim().split_once(" = ").unwrap_or(("", row.1.trim()));
                let opcode = operation.split(' ').next().unwrap_or_default();
                let parts = [[row.1.trim(), ""], [result, opcode], ["", opcode]][level].map(String::from);
                (level != 1 || result.contains('%')).then_some((parts, if level == 2 { change } else { 0 }))
            };
            let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
            for (place, key) in added.iter().enumerate().filter_map(|(place, it)| Some((place, key((*it)?)?)))
            {
                waiting.entry(key).or_default().push_back(place);
            }
            waiting.retain(|_, alike| level < 2 || alike.len() == 1);
            removed.retain(|&line| {
                let partner = key(line).and_then(|key| added[waiting.get_mut(&key)?.pop_front()?].take());
                found.extend(partner.map(|(row, _)| ([Some(line.0), Some(row)], true)));
                partner.is_none()
            });
        }
        found.extend(removed.into_iter().map(|(row, _)| ([Some(row), None], true)));
        found.extend(added.into_iter().flatten().map(|(row, _)| ([None, Some(row)], true)));
        found
    }

    pub fn hunks(&self, context: usize) -> Vec<DiffHunk> {
        let are_near =
            |above: &Change, below: &Change| below[0].start - above[0].end <= context.saturating_mul(2);
        self.changes.chunk_by(are_near).map(|changes| self.hunk(changes, context)).collect()
    }

    fn hunk(&self, changes: &[Change], context: usize) -> DiffHunk {
        let [before, after] = &self.rows;
        let line = |left: Option<&Row>, right: Option<&Row>| DiffLine {
            before: left.map(|row| row.0),
            after: right.map(|row| row.0),
            text: left.or(right).map(|row| row.1.to_string()).unwrap_or_default(),
        };
        let unchanged = |[left, right]: [usize; 2], count: usize| {
            before[left..]
                .iter()
                .zip(&after[right..])
                .take(count)
                .map(|(left, right)| line(Some(left), Some(right)))
        };
        let lead = context.min(changes[0][0].start);
        let mut done = changes[0].each_ref().map(|run| run.start - lead);
        let mut lines = Vec::new();
        for [removed, added] in changes {
            lines.extend(unchanged(done, removed.start - done[0]));
            lines.extend(before[removed.clone()].iter().map(|row| line(Some(row), None)));
            lines.extend(after[added.clone()].iter().map(|row| line(None, Some(row))));
            done = [removed.end, added.end];
        }
        lines.extend(unchanged(done, context));
        DiffHunk { lines }
    }
}
