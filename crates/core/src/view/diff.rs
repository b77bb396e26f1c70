//! A diff, as lines to show.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Two things to compare: versions of a function, or what lies outside the functions of two texts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffPair {
    /// None for what lies outside the functions.
    pub name: Option<String>,
    /// A mangled name's short form, where the pair is for people to read.
    pub short_name: Option<String>,
    /// In a dump, the pass that ran between the two copies.
    pub pass: Option<String>,
    /// Each version's place among the functions of its text; None if that text lacks it.
    pub before: Option<u32>,
    pub after: Option<u32>,
    /// For what lies outside the functions in a dump, the two sections that print the whole module.
    pub sections: Option<[u32; 2]>,
    /// Of two compilations, the one that alone has this pass: 0 or 1.
    pub only_in: Option<u8>,
    /// The second version's name, where two functions of one text are compared.
    pub twin: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairDiff {
    /// What a diff of the text as it is would show.
    pub raw: DiffCounts,
    /// What the hunks show.
    pub renamed: DiffCounts,
    pub hunks: Vec<DiffHunk>,
    /// One version has errors, so the hunks are those of the raw text.
    pub has_errors: bool,
    /// The switch of each kind of difference that was left out.
    pub left_out: Vec<String>,
    /// The copy before it is a loop pass's, which may not have printed all that it changed.
    pub follows_loop_pass: bool,
}

/// What one pass did to one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touch {
    /// The pass's place among the pairs.
    pub pair: u32,
    pub fate: Fate,
    /// The instruction as the pass left it, or as it was if it is gone.
    pub line: DiffLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Made,
    Changed,
    Moved,
    Removed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffCounts {
    pub removed: u32,
    pub added: u32,
}

/// Changed lines, with the unchanged ones around them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffHunk {
    pub lines: Vec<DiffLine>,
}

/// A removed line has no `after`, and an added one no `before`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    /// Its line in each text, from 1.
    pub before: Option<u32>,
    pub after: Option<u32>,
    pub text: String,
}

/// One thing that a run does on a counterexample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunStep {
    /// From 1.
    pub line: u32,
    /// Such as `%r = poison`.
    pub text: String,
}

impl DiffPair {
    pub fn versions(&self) -> [Option<u32>; 2] {
        [self.before, self.after]
    }

    /// `@f`, with the pass if there is one.
    pub fn title(&self) -> String {
        let name = self
            .short_name
            .as_ref()
            .or(self.name.as_ref())
            .map_or("outside the functions".into(), |name| format!("@{name}"));
        let fate = match (self.before, self.after) {
            (None, Some(_)) => " (added)",
            (Some(_), None) => " (removed)",
            _ => "",
        };
        let twin = self.twin.as_ref().map(|twin| format!(" and @{twin}")).unwrap_or_default();
        let pass = self.pass.as_ref().map(|pass| format!(": {pass}")).unwrap_or_default();
        let only = self
            .only_in
            .map_or("", |side| [", only in the first", ", only in the second"][usize::from(side)]);
        format!("{name}{twin}{fate}{pass}{only}")
    }
}

impl PairDiff {
    /// What to say beside it where [`follows_loop_pass`](PairDiff::follows_loop_pass).
    pub const AFTER_LOOP_PASS: &str =
        "A loop pass before it may have made some of these changes, in blocks that it did not print.";
}

impl DiffCounts {
    pub fn total(self) -> u32 {
        self.removed + self.added
    }
}

impl std::iter::Sum for DiffCounts {
    fn sum<I: Iterator<Item = DiffCounts>>(all: I) -> DiffCounts {
        all.fold(DiffCounts::default(), |sum, counts| DiffCounts {
            removed: sum.removed + counts.removed,
            added: sum.added + counts.added,
        })
    }
}

impl fmt::Display for DiffCounts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "-{} +{}", self.removed, self.added)
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["made", "changed", "moved", "removed"][*self as usize])
    }
}

impl DiffLine {
    /// `-`, `+` or a space.
    pub fn mark(&self) -> char {
        match (self.before, self.after) {
            (_, None) => '-',
            (None, _) => '+',
            _ => ' ',
        }
    }
}

impl DiffHunk {
    /// `@@ -3,7 +3,8 @@`: where it starts in each text, and how many of its lines each has.
    pub fn heading(&self) -> String {
        let range = |side: fn(&DiffLine) -> Option<u32>| {
            let numbers = || self.lines.iter().filter_map(side);
            format!("{},{}", numbers().next().unwrap_or(0), numbers().count())
        };
        format!("@@ -{} +{} @@", range(|line| line.before), range(|line| line.after))
    }

    /// Rows of two columns, in which removed lines stand beside those added in their place.
    pub fn side_by_side(&self) -> Vec<[Option<&DiffLine>; 2]> {
        let mut rows = Vec::new();
        for run in self.lines.chunk_by(|above, below| above.mark() != ' ' && below.mark() != ' ') {
            let mut left = run.iter().filter(|line| line.before.is_some());
            let mut right = run.iter().filter(|line| line.after.is_some());
            let pairs = std::iter::repeat_with(|| [left.next(), right.next()]);
            rows.extend(pairs.take_while(|row| *row != [None, None]));
        }
        rows
    }
}
