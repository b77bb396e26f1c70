//! Putting a scene into the editor: annotations, marks and underlines.

use std::hash::{DefaultHasher, Hash, Hasher};

use irlens_core::Severity;
use irlens_core::view::Rich;
use irlens_ide::page::{LoopBar, Pane, Picked, Problem, Stepping};

use super::App;
use crate::editor::{self, Mark, Piece, Scroll};
use crate::ui;

/// A function that starts within this many lines is shown with what stands above it.
const FIRST_SCREEN: u32 = 16;

/// The class of a line in one loop, in two, and so on.
const LOOP_CLASSES: [&str; 4] = ["in-loop", "in-loop depth-2", "in-loop depth-3", "in-loop depth-4"];

/// No more lines of one block than this are marked as lying in a loop.
const LONGEST_BAR: u32 = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Reveal {
    /// The step or the selection, or else the function's start.
    Function,
    Selection,
    Step,
}

impl App {
    /// A lesson's code is written to be read whole.
    pub(super) fn folds_clutter(&self) -> bool {
        self.preferences.folds.unwrap_or(self.session.lesson().is_none())
    }

    pub(super) fn paint(&mut self) {
        if std::mem::take(&mut self.shown.has_new_folds) {
            self.source.set_folds(if self.folds_clutter() { &self.shown.folds } else { &[] });
        }
        let (editor, shown) = (&self.source, &self.shown);
        editor.set_dimmed(shown.is_broken);
        editor.set_problems(&shown.status.problems.iter().filter_map(underline).collect::<Vec<_>>());
        if self.view.shows_pair() {
            self.other
                .set_problems(&shown.other_status.problems.iter().filter_map(underline).collect::<Vec<_>>());
        }
        editor.set_marks("selection", &shown.picked.as_deref().map(selection_marks).unwrap_or_default());
        let source = Option::as_ref(&shown.source).filter(|_| self.view.shown_pane() == Pane::Source);
        let akin =
            source.zip(shown.picked.as_ref()).and_then(|(source, picked)| source.line_of(&picked.chain));
        let akin = akin
            .iter()
            .flat_map(|line| &line.code)
            .map(|&line| Mark::Line { line, class: "same-source-line" });
        editor.set_marks("source", &akin.collect::<Vec<_>>());
        let is_stepping = self.view.step.is_some() && !shown.is_broken;
        editor.set_marks("step", &if is_stepping { step_marks(&shown.stepping) } else { Vec::new() });
        if !shown.is_broken {
            editor.set_marks("loops", &shown.listing.loops.iter().flat_map(loop_marks).collect::<Vec<_>>());
            let dead = shown.listing.dead.iter().filter(|_| !is_stepping);
            editor.set_marks(
                "dead",
                &Vec::from_iter(dead.map(|&range| Mark::Text { range, class: "dead-code" })),
            );
            self.annotate();
        } else if !shown.has_result {
            editor.set_annotations(&[], &[], |_| Vec::new());
            ["loops", "dead", "annotated"].into_iter().for_each(|layer| editor.set_marks(layer, &[]));
        }
    }

    fn annotate(&self) {
        let (lines, rows) = side_by_side([&self.shown.listing.run_rows, &self.shown.listing.rows]);
        let annotated: Vec<Mark> =
            lines.iter().map(|&line| Mark::Line { line, class: "annotated" }).collect();
        self.source.set_marks("annotated", &annotated);
        let selection = self.view.selection.clone();
        let is_running = !self.shown.listing.run_rows.is_empty();
        let digest = |row| {
            let mut hasher = DefaultHasher::new();
            postcard::to_allocvec(&(row, &selection, is_running)).ok().hash(&mut hasher);
            hasher.finish() as u32
        };
        let digests: Vec<u32> = rows.iter().map(digest).collect();
        self.source.set_annotations(&lines, &digests, move |index| {
            let [run, own] = rows[index].each_ref().map(|row| ui::pieces(row, selection.as_ref()));
            // A row's bits stand in a column, which a run's value follows.
            let mut own = own.into_iter().peekable();
            let bits =
                own.next_if(|piece| piece.class == "bits").map(|bits| Piece::group("bit-column", vec![bits]));
            bits.into_iter().chain(is_running.then(|| Piece::group("run-value", run))).chain(own).collect()
        });
    }

    /// `is_last` says that no other scene is on its way.
    pub(super) fn scroll(&mut self, is_last: bool) {
        let Some(reveal) = self.reveal.take() else { return };
        self.reveal = (!is_last).then_some(reveal);
        let step = self.shown.stepping.line.filter(|_| self.view.step.is_some());
        let selection = self.shown.picked.as_ref().map(|picked| picked.line);
        let (line, scroll) = match reveal {
            Reveal::Step => (step, Scroll::Nearest),
            Reveal::Selection => (selection, Scroll::Nearest),
            Reveal::Function if step.or(selection).is_some() => (step.or(selection), Scroll::Center),
            Reveal::Function => {
                let status = &self.shown.status;
                let error = status.problems.first().map(|problem| problem.range.start.line);
                let start = status.facts.as_ref().map(|facts| facts.line).or(error);
                (start.map(|line| if line < FIRST_SCREEN { 0 } else { line }), Scroll::Start)
            }
        };
        let asked = self.asked_line().filter(|_| reveal == Reveal::Function && step.or(selection).is_none());
        asked
            .map(|line| (line, Scroll::Nearest))
            .or(line.zip(Some(scroll)))
            .inspect(|&(line, scroll)| self.source.scroll_to_line(line, scroll));
    }
}

/// The lines that either column has a row for, in order, and both rows of each.
fn side_by_side(columns: [&[(u32, Rich)]; 2]) -> (Vec<u32>, Vec<[Rich; 2]>) {
    let (mut lines, mut rows) = (Vec::new(), Vec::<[Rich; 2]>::new());
    for (column, own) in columns.into_iter().enumerate() {
        for (line, row) in own {
            let index = lines.binary_search(line).unwrap_or_else(|index| {
                lines.insert(index, *line);
                rows.insert(index, Default::default());
                index
            });
            rows[index][column] = row.clone();
        }
    }
    (lines, rows)
}

/// Assumptions are listed under the editor, but are no faults to underline.
fn underline(problem: &Problem) -> Option<editor::Problem> {
    let severity = match problem.severity {
        Severity::Error => editor::Severity::Error,
        Severity::Warning => editor::Severity::Warning,
        _ => return None,
    };
    Some(editor::Problem { range: problem.range, severity, message: problem.message.replace('`', "") })
}

fn selection_marks(picked: &Picked) -> Vec<Mark> {
    let text = |class| move |&range| Mark::Text { range, class };
    (picked.uses.iter().map(|(range, _)| range).map(text("selected-use")))
        .chain(
            picked
                .definition
                .iter()
                .chain(picked.reaching.iter().map(|(range, _)| range))
                .map(text("selected-definition")),
        )
        .chain(picked.other.iter().map(text("selected-other")))
        .chain([Mark::Line { line: picked.line, class: "selected-line" }])
        .collect()
}

fn step_marks(stepping: &Stepping) -> Vec<Mark> {
    let inputs = stepping.input_lines.iter().filter(|&&line| Some(line) != stepping.line);
    (inputs.map(|&line| Mark::Line { line, class: "step-input" }))
        .chain(stepping.line.map(|line| Mark::Line { line, class: "step-current" }))
        .collect()
}

fn loop_marks(bar: &LoopBar) -> impl Iterator<Item = Mark> {
    let class = LOOP_CLASSES[(bar.depth as usize).clamp(1, LOOP_CLASSES.len()) - 1];
    let lines =
        (bar.first..=bar.last.min(bar.first + LONGEST_BAR)).map(move |line| Mark::Line { line, class });
    lines.chain(bar.is_header.then_some(Mark::Line { line: bar.first, class: "loop-header" }))
}
