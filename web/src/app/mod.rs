//! The page's state, and what each intent does to it.

mod files;
mod intent;
mod keys;
mod layout;
mod lesson;
mod paint;
mod preferences;
mod shown;
mod sync;
mod texts;
mod workers;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use irlens_core::view::Rich;
use irlens_core::view::{Action, Selected};
use irlens_formats::lesson::Lesson;
use irlens_ide::page::DIFF_WHY;
use irlens_ide::page::Edit;
use irlens_ide::page::{Found, Job, tabs};
use irlens_ide::page::{Motion, Move, Pane, Range, Reply, Request, Side, View};
use yew::prelude::*;

pub use self::intent::{Dispatch, Intent};
pub use self::keys::KEYS;
use self::paint::Reveal;
pub use self::preferences::Preferences;
pub use self::sync::{Halt, Run};
use crate::analyst::Analyst;
use crate::editor::{self, Editor, HoverRequest, Scroll};
use crate::session::{Page, Session};
use crate::ui;
use irlens_ide::page::place;
pub use irlens_ide::page::place::{TRACED, to_view, unusable_fields};

/// Milliseconds between steps while playing.
const PLAY_PACE: u32 = 900;

pub struct App {
    dispatch: Dispatch,
    session: Session,
    analyst: Analyst,
    /// Started by the first job.
    job_worker: Analyst,
    source: Rc<Editor>,
    other: Rc<Editor>,
    view: View,
    shown: shown::Shown,
    sync: sync::Sync,
    jobs: sync::Jobs,
    alarm: Option<Timeout>,
    /// What to scroll to once the worker has said where it is.
    reveal: Option<Reveal>,
    /// The revision that the last rewrite made, and its verdict if it had one. Until another edit, a button undoes it.
    rewritten: Option<(u32, Option<Rich>)>,
    player: Option<Interval>,
    /// The lesson that the worker has looked through for mistakes.
    checked_lesson: Option<Rc<Lesson>>,
    /// The last check of an edit that a lesson asks for.
    exercise: Option<Job>,
    preferences: Preferences,
    shows_switches: bool,
    shows_uses: bool,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Intent;
    type Properties = ();

    fn create(context: &Context<App>) -> App {
        let dispatch = context.link().callback(|intent| intent);
        let analyst = Analyst::new("worker", dispatch.reform(|cause| Intent::Halt(Halt::Failed(cause))));
        let job_worker = Analyst::new("jobs", dispatch.reform(|cause| Intent::HaltJobs(Halt::Failed(cause))));
        analyst.start(String::new(), String::new());
        let [source, other] = [Side::Source, Side::Other]
            .map(|side| Rc::new(new_editor(side, [&analyst, &job_worker], &dispatch)));
        let first = &ui::FIRST_EXAMPLE;
        let session = Session::start(Page {
            buffers: [source.buffer(), other.buffer()],
            show: dispatch.reform(Intent::Show),
            example: (first.text, first.place()),
        });
        App {
            _listeners: keys::listen(&dispatch)
                .into_iter()
                .chain(files::listen(&session, &dispatch))
                .collect(),
            dispatch,
            session,
            analyst,
            job_worker,
            source,
            other,
            view: place::to_view(first.place()),
            shown: Default::default(),
            sync: Default::default(),
            jobs: Default::default(),
            alarm: None,
            reveal: None,
            rewritten: None,
            player: None,
            checked_lesson: None,
            exercise: None,
            preferences: Preferences::restore(),
            shows_switches: false,
            shows_uses: false,
        }
    }

    fn update(&mut self, _: &Context<App>, intent: Intent) -> bool {
        // These come with every keystroke, and change nothing in sight until the worker answers.
        let is_unseen = matches!(intent, Intent::Editor(..));
        let before = self.view.clone();
        self.handle(intent);
        if self.view != before {
            self.session.moved(place::from_view(&self.view));
        }
        self.keep_up();
        !is_unseen || self.view != before
    }

    fn view(&self, _: &Context<App>) -> Html {
        self.layout()
    }
}

/// Edits go straight to the workers, so that no later question can overtake them.
fn new_editor(side: Side, workers: [&Analyst; 2], dispatch: &Dispatch) -> Editor {
    let (editing, hovering, dispatch) = (workers.map(Analyst::clone), workers[0].clone(), dispatch.clone());
    let on_event = move |event| match event {
        editor::Event::Edited { edits, by_user, is_whole } => {
            let line = edits.first().map_or(0, |edit| edit.start.line);
            let edit = Request::Edit(side, edits);
            editing.iter().for_each(|worker| worker.edit(&edit));
            dispatch.emit(Intent::Edited { side, line, by_user, is_whole });
        }
        _ => dispatch.emit(Intent::Editor(side, event)),
    };
    let on_hover = move |hover: HoverRequest| match side {
        Side::Source => hovering.ask(&Request::Hover(hover.position), move |reply| match reply {
            Reply::Hover(Some(help)) => hover.answer(&ui::hover_pieces(&help)),
            _ => hover.answer(&[]),
        }),
        Side::Other => hover.answer(&[]),
    };
    let (label, hint) = match side {
        Side::Source => ("Source", "Paste LLVM IR or MIR here, or drop a file."),
        Side::Other => ("After", "Paste the changed version here."),
    };
    Editor::new(label, hint, on_event.into(), on_hover.into())
}

impl App {
    fn handle(&mut self, intent: Intent) {
        match intent {
            Intent::Tab(tab) => {
                let step = self.hides_answers().then_some(0);
                self.change(|view| (view.tab, view.step) = (tab, step));
            }
            Intent::Advance => self.advance(),
            Intent::CheckEdit => self.check_edit(),
            Intent::AskHistory(line) => self.change(|view| {
                (view.tab, view.step) = ("diff".into(), None);
                view.ask_diff(DIFF_WHY, line.to_string());
            }),
            Intent::AskDiff(switch, value) => self.change(|view| view.ask_diff(switch, value)),
            Intent::Pane(pane) => self.change(|view| view.pane = Some(pane)),
            Intent::Act(action) => self.act(action),
            Intent::Unset(switch) => self.change(|view| drop(view.settings.switches.remove(&switch))),
            Intent::Select(selection) => {
                self.reveal = Some(Reveal::Selection);
                self.change(|view| view.selection = selection);
            }
            Intent::Compare(other) => self.change(|view| {
                let first = view.selection.take().filter(|_| view.about().compares());
                view.selection = Some(first.unwrap_or(Selected::Value(other.clone()).into()).versus(other));
            }),
            Intent::Step(motion) => {
                self.player = None;
                self.step(motion);
            }
            Intent::TogglePlay => self.toggle_play(),
            Intent::PlayOn if self.view.step.is_none() && self.sync.is_idle() => self.player = None,
            Intent::PlayOn if self.sync.is_idle() => self.step(Motion::Next),
            Intent::PlayOn => {}
            Intent::ToggleSwitches => self.shows_switches ^= true,
            Intent::ToggleUses => self.shows_uses ^= true,
            Intent::GoTo(side, range) => self.go_to(side, range),
            Intent::Rewritten(verdict) => self.rewritten = Some((self.analyst.revision(), verdict)),
            Intent::Finding(found) => self.open_finding(*found),
            Intent::UndoRewrite => {
                self.source.undo();
                self.source.focus();
            }
            Intent::OpenFile(Side::Source, file) if self.takes_as_source(&file) => self.read_source(file),
            Intent::OpenFile(side, file) => self.session.open_file(side, file),
            Intent::AddSourceFile(file) => self.read_source(file),
            Intent::AddSource(name, text) => self.add_source(name, text),
            Intent::RemoveSource(name) => self.change(|view| drop(view.sources.remove(&name))),
            Intent::ToggleFolds => {
                self.preferences =
                    Preferences { folds: Some(!self.folds_clutter()), ..self.preferences }.saved();
                self.shown.has_new_folds = true;
                self.sync.note_change();
            }
            Intent::Prefer(preferences) => self.preferences = preferences.saved(),
            Intent::TogglePresenting => {
                self.preferences.is_presenting ^= true;
                self.preferences.saved();
            }
            Intent::Halt(halt) => self.halt(halt),
            Intent::HaltJobs(halt) => self.halt_jobs(halt),
            Intent::Resume => {
                self.shown.jobs.keys().for_each(|&kind| self.jobs.resume(kind, js_sys::Date::now()))
            }
            Intent::Retry => self.change(|_| ()),
            Intent::Show(show) => self.show(show),
            Intent::Editor(Side::Source, event) => self.follow_editor(event),
            Intent::Editor(Side::Other, _) => {}
            Intent::Edited { side, line, by_user, is_whole } => self.edited(side, line, by_user, is_whole),
            Intent::Answered(scene) => self.receive(*scene),
            Intent::Found(part) => self.take_part(*part),
            Intent::Mend(side, range) => self.mend(side, range),
            Intent::Woke => {}
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Set { switch, value } => self.change(|view| set_switch(view, switch, value)),
            Action::Run { settings } => self.change(|view| {
                view.pane = Some(Pane::Run);
                settings.into_iter().for_each(|(switch, value)| set_switch(view, switch, value));
            }),
            Action::Open { function } => {
                self.reveal = Some(Reveal::Function);
                self.make(Move::Open(function));
            }
            Action::Rewrite { command } => self.rewrite(command),
            Action::Apply { edits, .. }
                if !edits.is_empty() && self.shown.revision != self.analyst.revision() =>
            {
                self.session
                    .notify("The text has changed since this remedy was found, so it was not applied.");
            }
            Action::Apply { switches, edits } => {
                let edit = |(Range { start, end }, text)| Edit { start, end, text };
                if !edits.is_empty() {
                    self.source.replace_ranges(&Vec::from_iter(edits.into_iter().map(edit)));
                }
                self.change(|view| {
                    switches.into_iter().for_each(|(switch, value)| set_switch(view, switch, value))
                });
            }
        }
    }

    /// The range is from a verdict, and so of the text that the verdict is about.
    fn mend(&self, side: Side, Range { start, end }: Range) {
        let editor = if side == Side::Source { &self.source } else { &self.other };
        if self.judgement().is_some() {
            editor.replace_ranges(&[Edit { start, end, text: String::new() }]);
        }
    }

    fn open_finding(&mut self, Found { function, finding, .. }: Found) {
        let tab = tabs().find(|(_, about)| about.command == finding.command);
        self.change(|view| {
            (view.tab, view.step) = (tab.map(|(tab, _)| tab.key).unwrap_or_default().into(), None);
            set_switch(view, place::MODE.into(), "precise".into());
        });
        self.reveal = Some(Reveal::Function);
        self.make(Move::Open(function));
        self.make(Move::Select(finding.question));
    }

    fn go_to(&mut self, side: Side, range: Range) {
        let editor = if side == Side::Source { &self.source } else { &self.other };
        editor.select(range);
        editor.scroll_to_line(range.start.line, Scroll::Nearest);
        editor.focus();
        if side == Side::Source {
            self.make(Move::Point(range.start));
        }
    }

    fn rewrite(&self, command: String) {
        let (source, session, analyst) = (self.source.clone(), self.session.clone(), self.analyst.clone());
        let (revision, dispatch) = (analyst.revision(), self.dispatch.clone());
        let verdict = self
            .judgement()
            .filter(|_| command == self.view.rewriter().command)
            .map(|it| it.explanation.title.clone());
        self.analyst.ask(&Request::Rewrite(self.view.clone().into(), command), move |reply| match reply {
            Reply::Edits(Ok(edits)) if analyst.revision() == revision => {
                source.replace_ranges(&edits);
                dispatch.emit(Intent::Rewritten(verdict.clone()));
                source.focus();
            }
            Reply::Edits(Err(cause)) => session.notify(format!("The text was not changed: {cause}.")),
            _ => {}
        });
    }

    fn step(&mut self, motion: Motion) {
        self.reveal = Some(Reveal::Step);
        self.make(Move::Step(motion));
    }

    fn toggle_play(&mut self) {
        if self.player.take().is_none() {
            self.step(if self.view.step.is_some() { Motion::Next } else { Motion::To(1) });
            let dispatch = self.dispatch.clone();
            self.player = Some(Interval::new(PLAY_PACE, move || dispatch.emit(Intent::PlayOn)));
        }
    }

    fn follow_editor(&mut self, event: editor::Event) {
        match event {
            editor::Event::Scrolled { first, last } => self.sync.note_lines(first, last),
            editor::Event::CursorMoved { position } => self.make(Move::Point(position)),
            editor::Event::AnnotationClicked { line } => self.make(Move::PointAtLine(line)),
            editor::Event::ComparisonAsked { position } => self.make(Move::Compare(position)),
            editor::Event::UsesAsked { position } => {
                self.shows_uses = true;
                self.make(Move::Point(position));
            }
            editor::Event::DefinitionAsked { position } => {
                let dispatch = self.dispatch.clone();
                self.analyst.ask(&Request::Definition(position), move |reply| {
                    if let Reply::Definition(Some(range)) = reply {
                        dispatch.emit(Intent::GoTo(Side::Source, range));
                    }
                });
            }
            editor::Event::Edited { .. } => {}
        }
    }
}

/// A step's number means nothing in another trace. Before the first step is the same in all.
fn leave_steps(view: &mut View) {
    view.step = view.step.filter(|&taken| taken == 0);
}

fn set_switch(view: &mut View, name: String, value: String) {
    if view.about().switch(&name).is_some() || name == place::MODE {
        leave_steps(view);
    }
    if name == place::MODE {
        view.settings.switches.remove(&name);
        view.settings.mode = place::parse_mode(&value);
    } else {
        view.set(&name, value);
    }
}
