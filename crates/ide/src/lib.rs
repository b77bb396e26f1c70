//! The page's worker, without the browser: it holds the texts and answers [`Request`]s.
//!
//! The page describes the view that it wants, and gets a scene. Whatever is slow to work out is
//! remembered under what it depends on, so a step or a scroll runs no analysis, and only what has
//! changed or is in sight crosses to the page.

mod bookmarks;
mod comparison;
mod dead_code;
mod export;
mod faults;
mod findings;
mod folds;
mod glossary;
mod graph;
mod hover;
pub mod lessons;
mod listing;
mod memo;
mod navigate;
pub mod page;
mod panes;
mod picked;
mod scene;
mod source_lines;
mod status;
mod stepping;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod verdicts;

use irlens_core::{Error, Options};

pub use self::graph::brief;
use self::page::{Job, JobKind, Part, Query, Reply, Request, Results, Scene, Side, Stage};

/// Told when a slow part of the work starts.
type Progress<'p> = &'p dyn Fn(Stage);

#[derive(Default)]
pub struct Workbench {
    source: text::Text,
    other: text::Text,
    other_status: status::Statuses,
    scenes: scene::Scenes,
    comparisons: comparison::Comparisons,
}

impl Workbench {
    /// As [`answer`](Workbench::answer), but it does jobs too. Only the worker that calls this has the solver.
    pub fn answer_any(&mut self, request: Request, progress: Progress) -> Option<Reply> {
        let Request::Job(job, done) = request else { return self.answer(request, progress) };
        self.source.read(progress);
        Some(Reply::Part(self.go_on(&job, done, progress)))
    }

    /// An edit has no reply.
    pub fn answer(&mut self, request: Request, progress: Progress) -> Option<Reply> {
        if !matches!(request, Request::Edit(..)) {
            self.source.read(progress);
        }
        let document = self.source.document();
        Some(match request {
            Request::Edit(side, edits) => {
                if side == Side::Source { &mut self.source } else { &mut self.other }.edit(edits);
                return None;
            }
            Request::Show(query) => Reply::Scene(self.show(*query, progress).into()),
            Request::Hover(position) => Reply::Hover(hover::help(document, position)),
            Request::Definition(position) => Reply::Definition(navigate::definition(document, position)),
            Request::Rewrite(view, command) => {
                let edits = export::edits(document, &view, &command);
                self.source.mark(&view);
                Reply::Edits(edits)
            }
            Request::Export(view, kind, found) => Reply::Text(self.export(&view, kind, found, progress)),
            Request::Lesson(lesson) => {
                Reply::Mistakes(lessons::mistakes(&lesson).iter().map(ToString::to_string).collect())
            }
            Request::Job(..) => Reply::Panic("this worker does no jobs".into()),
        })
    }

    fn go_on(&mut self, Job { kind, view, .. }: &Job, done: u32, progress: Progress) -> Part {
        self.other.read(progress);
        self.source.choose_target(view.target());
        self.other.choose_target(view.target());
        let (texts, whole) = ([&self.source, &self.other], |results| Part { done: 1, total: 1, results });
        match kind {
            JobKind::Comparison => comparison::count_some(texts, view, done),
            JobKind::Findings => findings::find_some(self.source.document(), done),
            JobKind::Exercise => whole(verdicts::judge_edit(texts, view).unwrap_or_default()),
            JobKind::Verdicts => verdicts::judge_some(texts, view, done),
            JobKind::Judgement => {
                whole(Results { judgement: verdicts::judge(texts, view), ..Results::default() })
            }
            JobKind::Explanation => whole(Results {
                sections: subject::deferred(self.source.document(), view).unwrap_or_default(),
                ..Results::default()
            }),
        }
    }

    fn show(&mut self, mut query: Query, progress: Progress) -> Scene {
        self.source.choose_target(query.view.target());
        self.source.follow(&mut query.view);
        let mut is_checked = self.source.check_some(query.wants_all);
        let mut scene = self.scenes.show(&self.source, &query, progress);
        self.source.mark(&scene.view);
        if scene.view.shows_pair() {
            self.other.read(progress);
            self.other.choose_target(query.view.target());
            is_checked &= self.other.check_some(query.wants_all);
            scene.other_status = self.other_status.update(&self.other, None);
            self.comparisons.show([&self.source, &self.other], &query, progress, &mut scene);
        }
        scene.is_partial |= !is_checked;
        scene
    }
}

/// A view may hold any text as a setting, while it is being typed or because a link says so.
fn check(Options { about, settings }: &Options) -> Result<(), Error> {
    settings.switches.iter().find_map(|(name, value)| page::refusal(about, name, value)).map_or(Ok(()), Err)
}
