//! The latest of each thing that the worker has sent.

use std::collections::BTreeMap;
use std::rc::Rc;

use irlens_core::view::{Explanation, PairDiff, Settings};
use irlens_ide::page::{
    Comparison, Fold, FunctionName, Graph, Job, JobKind, Listed, Listing, Pane, Picked, Scene, Side,
    SourceView, Status, Stepping, Update, View,
};

#[derive(Default)]
pub struct Shown {
    pub functions: Rc<Vec<Listed>>,
    pub status: Rc<Status>,
    pub other_status: Rc<Status>,
    /// The function has errors, and the rest is the last good result.
    pub is_broken: bool,
    /// That result answers the present question. One about another text, function or tab is not shown.
    pub has_result: bool,
    question: Option<Question>,
    /// The revision of the text that the result is about.
    pub revision: u32,
    /// Counts the texts that have been replaced whole. What a pane keeps of its own ends with each.
    pub text_count: u32,
    pub listing: Rc<Listing>,
    pub picked: Option<Rc<Picked>>,
    pub explanation: Rc<Explanation>,
    pub stepping: Rc<Stepping>,
    pub run: Rc<Explanation>,
    pub graph: Rc<Graph>,
    pub source: Rc<Option<SourceView>>,
    pub folds: Rc<Vec<Fold>>,
    /// The editor has yet to get those folds.
    pub has_new_folds: bool,
    pub rewrite: Rc<PairDiff>,
    pub comparison: Rc<Comparison>,
    pub diff: Rc<(u32, PairDiff)>,
    /// The jobs that complete what is on show.
    pub jobs: BTreeMap<JobKind, Job>,
}

type Question = (Option<FunctionName>, String, Settings, Pane);

fn question(view: &View) -> Question {
    (view.function.clone(), view.tab.clone(), view.settings.clone(), view.shown_pane())
}

impl Shown {
    pub fn note_new_text(&mut self, side: Side) {
        self.has_result &= side != Side::Source;
        self.text_count += 1;
    }

    /// `is_fresh` says that the scene is about the present text.
    pub fn absorb(&mut self, scene: Scene, is_fresh: bool) {
        self.is_broken = scene.listing.is_none();
        let asked = Some(question(&scene.view));
        if self.is_broken {
            self.has_result &= asked == self.question;
        } else {
            (self.has_result, self.question) = (self.has_result || is_fresh, asked);
        }
        if !scene.is_partial || !scene.jobs.is_empty() {
            self.jobs.retain(|kind, _| [JobKind::Explanation, JobKind::Comparison].contains(kind));
        }
        self.jobs.extend(scene.jobs.into_iter().map(|job| (job.kind, job)));
        update(&mut self.other_status, scene.other_status);
        self.picked = scene.picked.map(Rc::new);
        update(&mut self.functions, scene.functions);
        update(&mut self.status, scene.status);
        update(&mut self.listing, scene.listing);
        update(&mut self.explanation, scene.explanation);
        update(&mut self.stepping, scene.stepping);
        update(&mut self.run, scene.run);
        update(&mut self.graph, scene.graph);
        update(&mut self.source, scene.source);
        self.has_new_folds |= scene.folds.is_some();
        update(&mut self.folds, scene.folds);
        update(&mut self.rewrite, scene.rewrite);
        update(&mut self.comparison, scene.comparison);
        update(&mut self.diff, scene.diff);
    }
}

fn update<T>(kept: &mut Rc<T>, update: Update<T>) {
    if let Some(new) = update {
        *kept = Rc::new(new);
    }
}
