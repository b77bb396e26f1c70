//! What an open lesson asks of the rest of the page.

use std::rc::Rc;

use irlens_ide::page::{Job, JobKind, Motion, Reply, Request, View};
use yew::prelude::*;

use super::App;
use crate::lessons::{Checking, LessonPanel};
use crate::session::Wanted;

impl App {
    /// A question is open, and its stage shows no finished result.
    pub(super) fn hides_answers(&self) -> bool {
        self.session.lesson().is_some_and(|open| {
            !open.revealed && open.current().reveal.is_some() && open.current().place.step.is_some()
        })
    }

    /// The line that the stage's question is about.
    pub(super) fn asked_line(&self) -> Option<u32> {
        let open = self.session.lesson()?;
        Some(open.current().reveal.as_ref()?.subject()?.find_line(&open.current().code.source)? as u32)
    }

    pub(super) fn advance(&mut self) {
        self.player = None;
        let Some(open) = self.session.lesson() else { return self.step(Motion::Next) };
        let has_steps =
            self.view.step.is_some_and(|taken| taken < self.shown.stepping.count || !self.sync.is_current());
        if has_steps && !open.revealed {
            self.step(Motion::Next);
        } else if !open.revealed && open.current().reveal.is_some() {
            self.session.reveal();
        } else if open.stage + 1 < open.lesson.stages.len() {
            self.session.open(Wanted::Stage(open.source, open.stage + 1));
        } else if let Some(next) = open.next {
            self.session.open(Wanted::Stage(next, 0));
        }
    }

    pub(super) fn check_edit(&mut self) {
        let original = self.session.lesson().map(|open| open.current().code.source.clone());
        let view = View {
            function: self.view.function.clone(),
            tab: self.view.tab.clone(),
            original,
            ..View::default()
        };
        let job =
            self.exercise.insert(Job { kind: JobKind::Exercise, revision: self.analyst.revision(), view });
        self.jobs.want(job, js_sys::Date::now());
        self.jobs.resume(JobKind::Exercise, js_sys::Date::now());
    }

    /// Values, functions and steps take an analysis to check, so the worker does that once the lesson is open.
    pub(super) fn look_for_mistakes(&mut self) {
        let is_new =
            |lesson: &_| !self.checked_lesson.as_ref().is_some_and(|checked| Rc::ptr_eq(checked, lesson));
        let Some(lesson) = self.session.lesson().map(|open| open.lesson).filter(is_new) else { return };
        let session = self.session.clone();
        self.analyst.ask(&Request::Lesson(Box::new(Rc::unwrap_or_clone(lesson.clone()))), move |reply| {
            match reply {
                Reply::Mistakes(all) if !all.is_empty() => session.notify(format!(
                    "This lesson has mistakes. See its {}.",
                    all[..all.len().min(5)].join("; ")
                )),
                _ => {}
            }
        });
        self.checked_lesson = Some(lesson);
    }

    pub(super) fn lesson_panel(&self) -> Html {
        let listing = (!self.shown.is_broken).then(|| self.shown.listing.clone());
        let answer = move |line| {
            let found = listing.iter().flat_map(|listing| &listing.answers).find(|(at, _)| *at == line);
            found.map(|(_, answer)| answer.clone()).unwrap_or_default()
        };
        let run = self
            .exercise
            .as_ref()
            .filter(|job| job.revision == self.analyst.revision())
            .and_then(|job| self.jobs.run_of(job));
        let checking = match run.filter(|run| run.halt.is_none()) {
            Some(run) if run.is_finished() => Checking::Done(run.results.clone()),
            Some(_) => Checking::UnderWay,
            None => Checking::Unasked,
        };
        html! {
            <LessonPanel session={self.session.clone()} annotation={self.sync.is_current().then(|| Callback::from(answer))}
                step_line={self.shown.stepping.line} {checking} dispatch={self.dispatch.clone()} />
        }
    }
}
