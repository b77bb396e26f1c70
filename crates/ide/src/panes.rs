//! The panes beside the explanation: the graphs, a run, the rewrite and the findings.

use irlens_core::inspect::{self, Analysis};
use irlens_core::source::Sources;
use irlens_core::view::{Explanation, PairDiff, Rich};
use irlens_core::{Diff, Function};
use irlens_ir::Block;

use crate::memo::Memo;
use crate::page::SourceView;
use crate::page::{Graph, GraphKind, Pane, Query, Scene, Stage, View, runner};
use crate::page::{Job, JobKind, TARGET};
use crate::source_lines;
use crate::subject::{Key, Subject};
use crate::{comparison, graph, listing};

/// Unchanged lines around each change of a rewrite.
const CONTEXT: usize = 2;

#[derive(Default)]
pub(super) struct Panes {
    graph: Memo<(Key, GraphKind, Block), Graph>,
    /// The function and the block around which a graph that is too large to draw whole is drawn.
    centre: Option<(usize, Block)>,
    /// Which text that function is in.
    generation: u32,
    /// With whether the results show, and the files that the user has given.
    source: Memo<(Key, bool, Sources), Option<SourceView>>,
    run: Memo<Key, (Vec<(u32, Rich)>, Explanation)>,
    rewrite: Memo<Key, PairDiff>,
}

pub(super) fn graph_kind(view: &View) -> GraphKind {
    if view.shown_pane() == Pane::Dominators { GraphKind::Dominators } else { GraphKind::ControlFlow }
}

impl Panes {
    pub fn keep_to(&mut self, generation: u32) {
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.centre = None;
        }
    }

    /// The block around which the function was last drawn.
    pub fn centre(&self, function: &Function) -> Option<Block> {
        let (drawn, block) = self.centre?;
        (drawn == function.flow().index() && function.model().blocks.is_valid(block)).then_some(block)
    }

    /// Fills in the open pane, and gives what it adds to the annotations.
    pub fn show(
        &mut self,
        subject: &Subject,
        rows: &[(u32, Rich)],
        query: &Query,
        scene: &mut Scene,
    ) -> &[(u32, Rich)] {
        match scene.view.shown_pane() {
            Pane::State => {}
            Pane::Graph | Pane::Dominators => self.draw(subject, rows, query, scene),
            Pane::Source => {
                let key = (subject.key.clone(), scene.view.step.is_none(), query.view.sources.clone());
                if !query.wants_all && !self.source.has(&key) {
                    scene.is_partial = true;
                    return &[];
                }
                scene.source = self.source.update(&key, || {
                    let highlights = subject.analysis().ok().filter(|_| key.1).map(Analysis::highlights);
                    source_lines::view(subject.function, &highlights.unwrap_or_default(), &key.2)
                });
            }
            Pane::Rewrite if !query.wants_all && !self.rewrite.has(&subject.key) => scene.is_partial = true,
            Pane::Rewrite => {
                scene.rewrite =
                    self.rewrite.update(&subject.key, || comparison::shortened(rewritten(subject)));
                if self.rewrite.latest().is_some_and(|diff| !diff.hunks.is_empty()) {
                    let View { function, tab, settings, .. } = scene.view.clone();
                    let view = View { function, tab, settings, ..View::default() };
                    scene.jobs.push(Job { kind: JobKind::Judgement, revision: query.revision, view });
                }
            }
            Pane::Findings => {
                let View { function, pane, selection, .. } = scene.view.clone();
                let mut view = View::default();
                view.set(TARGET.name, scene.view.target().unwrap_or_default().into());
                scene.jobs.push(Job {
                    kind: JobKind::Findings,
                    revision: query.revision,
                    view: view.clone(),
                });
                if selection.is_some() {
                    let view = View { function, pane, selection, ..view };
                    scene.jobs.push(Job { kind: JobKind::Judgement, revision: query.revision, view });
                }
            }
            Pane::Run => {
                let options = scene.view.options(runner());
                let running = |_| (subject.progress)(Stage::Running);
                let run = Subject::new(subject.function, subject.key.revision, &options, &running);
                let outcome = || (listing::rows(run.function, &run.annotations()), run.explain(None));
                let (rows, summary) = self.run.get(&run.key, outcome);
                scene.run = Some(summary.clone());
                return rows;
            }
        }
        &[]
    }

    fn draw(&mut self, subject: &Subject, rows: &[(u32, Rich)], query: &Query, scene: &mut Scene) {
        let (kind, model) = (graph_kind(&scene.view), subject.function.model());
        let mut key = (subject.key.clone(), kind, self.centre(subject.function).unwrap_or(model.entry()));

        // The layout stays put for as long as it shows the step, or all around the selection.
        let stepped = scene.stepping.as_ref().and_then(|stepping| stepping.block.as_ref());
        let wanted = stepped.or(scene.picked.as_ref().map(|picked| &picked.block));
        let drawn = self.graph.latest().filter(|_| self.graph.has(&key));
        let shows = |graph: &Graph, block: &String| {
            let node = graph.nodes.iter().find(|node| node.block == *block);
            graph.left_out.is_empty() || node.is_some_and(|node| stepped.is_some() || !node.is_on_border)
        };
        if let Some(wanted) = wanted.filter(|wanted| !drawn.is_some_and(|graph| shows(graph, wanted))) {
            key.2 = model.blocks.keys().find(|&block| model.block_name(block) == *wanted).unwrap_or(key.2);
        }
        if !query.wants_all && !self.graph.has(&key) {
            scene.is_partial = true;
            return;
        }
        self.centre = Some((subject.key.function, key.2));
        scene.graph = self.graph.update(&key, || {
            let overlay =
                subject.analysis().ok().filter(|_| kind == GraphKind::ControlFlow).map(Analysis::overlay);
            (subject.progress)(Stage::Drawing);
            let graph = graph::draw(subject.function, kind, key.2, &overlay.unwrap_or_default(), rows);
            subject.dead_code().dim(subject.function, graph)
        });
    }
}

pub(super) fn rewritten(subject: &Subject) -> PairDiff {
    let function = subject.function;
    let before = function.document.module.code(function.entry().span);
    let after = inspect::apply(before, subject.analysis().map(Analysis::edits).unwrap_or_default());
    let mut diff = Diff::of_texts(before, &after, CONTEXT);
    let (lines, first) = (diff.hunks.iter_mut().flat_map(|hunk| &mut hunk.lines), function.line(0));
    lines.flat_map(|line| [&mut line.before, &mut line.after]).flatten().for_each(|number| *number += first);
    diff
}
