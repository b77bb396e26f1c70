//! The changed lines of two texts, gathered into hunks.

use std::borrow::Cow;

use super::changes::{Change, changes};
use crate::view::{DiffCounts, DiffHunk, DiffLine, PairDiff};

/// A line to compare, with its number in its text.
pub(super) type Row<'a> = (u32, Cow<'a, str>);

/// The diff of two texts as they are.
pub(crate) fn of_texts(before: &str, after: &str, context: usize) -> PairDiff {
    let comparison = Comparison::of([before, after].map(|text| rows(text, 1).collect()));
    PairDiff {
        raw: comparison.counts(),
        renamed: comparison.counts(),
        hunks: comparison.hunks(context),
        has_errors: false,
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
