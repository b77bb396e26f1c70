//! Doing what the state machines of `sync` say, with the two workers and a timer.

use gloo::timers::callback::Timeout;
use irlens_ide::page::{DIFF_PAIR, DIFF_WHY, JobKind, Judgement, Part};
use irlens_ide::page::{Move, Query, Reply, Request, Scene, View};
use js_sys::Date;

use super::Run;
use super::sync::{Answer, Halt, Next, PATIENCE};
use super::{App, Intent};
use crate::analyst::Analyst;

impl App {
    pub(super) fn change(&mut self, change: impl FnOnce(&mut View)) {
        change(&mut self.view);
        self.sync.note_change();
    }

    pub(super) fn make(&mut self, to: Move) {
        self.sync.note_move(to);
    }

    pub(super) fn halt(&mut self, halt: Halt) {
        self.analyst.stop("it was cancelled");
        self.source.set_dimmed(true);
        self.sync.stop(halt);
        self.player = None;
    }

    pub(super) fn halt_jobs(&mut self, halt: Halt) {
        self.job_worker.stop("it was cancelled");
        self.jobs.stop(halt);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.sync.is_idle() && self.jobs.under_way().is_none()
    }

    /// Asks the workers for what is due, and sets the alarm for what will be.
    pub(super) fn keep_up(&mut self) {
        let now = Date::now();
        self.ask_for_scene(now);
        self.ask_for_part(now);
        let reminder = (!self.is_idle()).then_some(now + PATIENCE);
        let due = [self.sync.due_at(), self.jobs.due_at(), reminder].into_iter().flatten().reduce(f64::min);
        let dispatch = self.dispatch.clone();
        self.alarm = due.map(|time| Timeout::new((time - now) as u32, move || dispatch.emit(Intent::Woke)));
    }

    /// Whether the worker had to be started.
    fn prepare(&self, worker: &Analyst, next: Next) -> bool {
        if next == Next::Replace {
            worker.stop("the text or the view changed");
        }
        let is_new = !worker.is_running();
        if is_new {
            worker.start(self.source.text().into(), self.other.text().into());
        }
        is_new
    }

    fn ask_for_scene(&mut self, now: f64) {
        let next @ (Next::Ask | Next::Replace) = self.sync.next(now) else { return };
        if self.prepare(&self.analyst, next) && self.sync.has_unfollowed_edit {
            self.view.rename(|_, what| (!what.is_numbered()).then(|| what.clone()));
        }
        let query = self.sync.ask(&self.view, self.analyst.revision(), now);
        let query = Query { wants_answers: self.session.lesson().is_some(), ..query };
        self.request(&self.analyst, Request::Show(query.into()));
    }

    fn ask_for_part(&mut self, now: f64) {
        let next @ (Next::Ask | Next::Replace) = self.jobs.next(now) else { return };
        self.prepare(&self.job_worker, next);
        if let Some((job, done)) = self.jobs.ask(now) {
            self.request(&self.job_worker, Request::Job(job.into(), done));
        }
    }

    fn request(&self, worker: &Analyst, request: Request) {
        let dispatch = self.dispatch.clone();
        worker.ask(&request, move |reply| match reply {
            Reply::Scene(scene) => dispatch.emit(Intent::Answered(scene)),
            Reply::Part(part) => dispatch.emit(Intent::Found(part.into())),
            _ => {}
        });
    }

    /// The first pair that is refuted opens, unless the user has chosen one.
    pub(super) fn take_part(&mut self, part: Part) {
        self.jobs.receive(part);
        let verdicts = self.run_of(JobKind::Verdicts).map_or(&[][..], |run| &run.results.verdicts);
        let refuted = verdicts.iter().position(|word| word.as_deref() == Some("refuted"));
        let is_free = self.view.shows_pair()
            && ![DIFF_PAIR, DIFF_WHY].iter().any(|it| self.view.settings.switches.contains_key(*it));
        if let Some(pair) = refuted.filter(|_| is_free) {
            self.change(|view| drop(view.settings.switches.insert(DIFF_PAIR.into(), pair.to_string())));
        }
    }

    pub(super) fn run_of(&self, kind: JobKind) -> Option<&Run> {
        self.jobs.run_of(self.shown.jobs.get(&kind)?)
    }

    /// Of the rewrite on show, once it has been found for the present text.
    pub(super) fn judgement(&self) -> Option<&Judgement> {
        self.run_of(JobKind::Judgement)
            .filter(|run| run.job.revision == self.analyst.revision())?
            .results
            .judgement
            .as_ref()
    }

    pub(super) fn receive(&mut self, scene: Scene) {
        let now = Date::now();
        let answer = self.sync.receive(&scene, &mut self.view, self.analyst.revision(), now);
        scene.jobs.iter().filter(|_| answer != Answer::Stale).for_each(|job| self.jobs.want(job, now));
        if answer != Answer::Stale && scene.listing.is_some() {
            self.shown.revision = self.analyst.revision();
        }
        self.shown.absorb(scene, answer != Answer::Stale);
        // What is painted follows later edits, while these lines and columns would not.
        if answer != Answer::Stale {
            self.paint();
            self.scroll(answer == Answer::Last);
        }
    }
}
