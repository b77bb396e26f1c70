//! Work that may take seconds. A scene names it, and the page has a second worker do it, a part at a time.

use irlens_core::view::{DiffCounts, Section};
use irlens_core::view::{Explanation, Finding, Range, RunStep};
use serde::{Deserialize, Serialize};

use super::View;

/// Equal jobs have equal results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub kind: JobKind,
    /// The page's count of edits.
    pub revision: u32,
    /// As much of the view as the results depend on.
    pub view: View,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum JobKind {
    /// Whether a reader's edit has kept the meaning of a lesson's code.
    Exercise,
    /// What the selection's explanation has deferred.
    Explanation,
    /// Whether the rewrite on show is right: the Diff tab's open pair, that of the Rewrite pane, or the chosen finding's.
    Judgement,
    /// The changes in each pair of the Diff tab.
    Comparison,
    /// A verdict for each of those pairs.
    Verdicts,
    /// What the optimiser has left in each function.
    Findings,
}

/// What one request has added to a job's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// How many of the job's items are now done. The next request goes on from there.
    pub done: u32,
    pub total: u32,
    pub results: Results,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub sections: Vec<Section>,
    pub counts: Vec<PairCounts>,
    /// Each pair's verdict in a word; None for a pair that is no rewrite.
    pub verdicts: Vec<Option<String>>,
    pub judgement: Option<Judgement>,
    pub findings: Vec<Found>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// By its place in the text.
    pub function: u32,
    pub name: String,
    pub finding: Finding,
}

impl Found {
    /// The deepest loops come first.
    pub fn rank(&self) -> impl Ord + use<> {
        (std::cmp::Reverse(self.finding.loop_depth), self.finding.line)
    }

    pub fn whereabouts(&self) -> String {
        let Finding { loop_depth, line, source, .. } = &self.finding;
        let depth = if *loop_depth > 0 { format!(", loop depth {loop_depth}") } else { String::new() };
        format!("@{}, {}{depth}", self.name, source.clone().unwrap_or_else(|| format!("line {line}")))
    }
}

/// One verdict in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub explanation: Explanation,
    /// The steps of both runs on a counterexample, with the index of the one at which they part.
    pub runs: Option<[(Vec<RunStep>, usize); 2]>,
    /// Each change that mends the rewrite, with what to delete from the second version if that is all.
    pub mends: Vec<(String, Option<Range>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairCounts {
    pub raw: DiffCounts,
    pub renamed: DiffCounts,
}

impl Judgement {
    /// All of it, as text to export.
    pub fn sections(&self) -> Vec<Section> {
        let mut all = Explanation::default();
        all.paragraph(self.explanation.title.clone());
        all.sections.extend(self.explanation.sections.clone());
        self.mends.iter().for_each(|(mend, _)| all.paragraph(format!("It is mended if you {mend}.")));
        for (title, (steps, parting)) in
            ["The first run", "The second run"].into_iter().zip(self.runs.iter().flatten())
        {
            all.heading(title);
            let line = |(place, step): (usize, &RunStep)| {
                format!(
                    "line {}: {}{}",
                    step.line,
                    step.text,
                    if place == *parting { "  (they part)" } else { "" }
                )
            };
            steps.iter().enumerate().for_each(|step| all.line(0, line(step)));
        }
        all.sections
    }
}

impl Results {
    pub fn append(&mut self, more: Results) {
        self.sections.extend(more.sections);
        self.counts.extend(more.counts);
        self.verdicts.extend(more.verdicts);
        self.findings.extend(more.findings);
        self.judgement = more.judgement;
    }
}
