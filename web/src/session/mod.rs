//! Which text is open and where it came from: links, lessons, drafts, and Back and Forward.
//!
//! The page reports edits and moves, and is told what to show. Whatever is opened becomes a new
//! *document*, and a document is saved only to a draft of its own, so opening one thing can never
//! destroy another.

mod document;
mod draft_menu;
mod history;
mod notices;
mod opening;
mod saving;
mod share;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use irlens_formats::lesson::is_lesson;
use irlens_formats::link::{LessonSource, asks_for_embedding};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::storage::drafts::Drafts;
use document::Document;
pub(crate) use document::OpenLesson;
pub use document::Texts;
pub use draft_menu::DraftMenu;
pub use irlens_formats::Place;
pub use notices::Notices;
pub use share::{OpenInFull, ShareButton};

/// The page, as a session needs it.
pub struct Page {
    pub texts: Callback<(), Texts>,
    /// Never called from within a call to the session.
    pub show: Callback<Show>,
    /// What a first visit shows.
    pub example: &'static str,
    pub example_place: Place,
}

pub struct Show {
    /// `None` leaves the texts as they are.
    pub texts: Option<Texts>,
    pub place: Place,
    /// False for the first text, which has nothing before it to go back to.
    pub undoable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Example,
    File,
}

#[derive(Clone)]
pub struct Session(Rc<Inner>);

struct Inner {
    page: Page,
    /// Unset in an embedded page and where storage is blocked.
    drafts: OnceCell<Drafts>,
    state: RefCell<State>,
    /// Counts edits and openings, so that a slow opening can see that it was overtaken.
    changes: Cell<u32>,
    watchers: RefCell<Vec<Callback<()>>>,
}

#[derive(Default)]
struct State {
    document: Document,
    place: Place,
    /// The documents that Back and Forward can return to.
    left: Vec<opening::Opened>,
    /// Whether the user has acted since the text last changed. A move without that is the page
    /// adjusting to a text, and gets no entry in the history.
    navigating: bool,
    unsaved_edits: bool,
    save_timer: Option<Timeout>,
    notices: Vec<String>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Session) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Whether the page was loaded as the compact view for an iframe.
pub fn is_embedded() -> bool {
    thread_local!(static EMBEDDED: bool = asks_for_embedding(&history::fragment()));
    EMBEDDED.with(|&embedded| embedded)
}

impl Session {
    pub fn start(page: Page) -> Session {
        let session = Session(Rc::new(Inner {
            page,
            drafts: OnceCell::new(),
            state: RefCell::default(),
            changes: Cell::new(0),
            watchers: RefCell::default(),
        }));
        session.listen();
        session.spawn(async |session| {
            session.open_drafts().await;
            if session.0.changes.get() == 0 {
                session.follow_address().await;
            }
        });
        session
    }

    pub fn is_embedded(&self) -> bool {
        is_embedded()
    }

    /// Opens a text in place of the present one, which stays among the drafts and in the history.
    pub fn open(&self, text: String, origin: Origin, place: Place) {
        if origin == Origin::File && is_lesson(&text) {
            return self.open_lesson(LessonSource::Markdown(text), 0);
        }
        self.spawn(async move |session| session.open_text(&text, origin, place));
    }

    /// To be called when the user has changed either text.
    pub fn edited(&self) {
        self.note_change();
        self.start_draft();
        let mut state = self.0.state.borrow_mut();
        state.navigating = false;
        state.unsaved_edits = true;
        drop(state);
        self.save_soon();
    }

    /// To be called whenever the place changes. A change of tab or function is a step for Back.
    pub fn moved(&self, place: Place) {
        let state = self.0.state.borrow();
        let old = &state.place;
        if *old == place {
            return;
        }
        let other_function =
            old.function.is_some() && (&old.function, old.copy) != (&place.function, place.copy);
        let is_step = state.navigating && (old.tab != place.tab || other_function);
        drop(state);
        if is_step {
            self.save();
        }
        self.0.state.borrow_mut().place = place;
        if is_step {
            history::push(&self.entry());
        }
        self.save_soon();
    }

    /// Shows a message until the user dismisses it.
    pub fn notify(&self, message: impl Into<String>) {
        let message = message.into();
        let mut state = self.0.state.borrow_mut();
        state.notices.retain(|old| *old != message);
        state.notices.push(message);
        drop(state);
        self.redraw();
    }

    pub(crate) fn texts(&self) -> Texts {
        self.0.page.texts.emit(())
    }

    pub(crate) fn lesson(&self) -> Option<OpenLesson> {
        self.0.state.borrow().document.lesson.clone()
    }

    fn note_change(&self) -> u32 {
        self.0.changes.update(|count| count.wrapping_add(1));
        self.0.changes.get()
    }

    fn redraw(&self) {
        let watchers = self.0.watchers.borrow().clone();
        watchers.iter().for_each(|watcher| watcher.emit(()));
    }

    fn spawn(&self, task: impl AsyncFnOnce(Session) + 'static) {
        let session = self.clone();
        spawn_local(async move { task(session).await });
    }

    fn listen(&self) {
        let on = |target: &web_sys::EventTarget, event, react: fn(&Session)| {
            let session = self.clone();
            let early = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(target, event, early, move |_| react(&session)).forget();
        };
        on(&window(), "popstate", |session| {
            session.save_draft();
            if !is_embedded() && asks_for_embedding(&history::fragment()) {
                window().location().reload().ok();
                return;
            }
            session.spawn(async |session| session.follow_address().await);
        });
        on(&window(), "beforeunload", Session::save);
        on(&document(), "visibilitychange", Session::save);
        for action in ["click", "keydown", "change"] {
            on(&document(), action, |session| session.0.state.borrow_mut().navigating = true);
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct SessionProps {
    pub session: Session,
}

/// Draws the component again whenever the session's lesson or notices change.
#[hook]
pub(crate) fn use_session(session: &Session) {
    let update = use_force_update();
    use_effect_with(session.clone(), move |session| {
        let watcher = Callback::from(move |()| update.force_update());
        session.0.watchers.borrow_mut().push(watcher.clone());
        // The session may have changed between the first drawing and now.
        watcher.emit(());
        let session = session.clone();
        move || session.0.watchers.borrow_mut().retain(|other| *other != watcher)
    });
}
