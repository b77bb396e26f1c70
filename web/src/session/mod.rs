//! Which text is open and where it came from: links, lessons, drafts, and Back and Forward.
//!
//! [`machine`] decides it all. A session tells it what happens in the browser, and does what it says.

mod contents;
mod draft_menu;
mod history;
mod labels;
mod machine;
mod notices;
mod saving;
mod share;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
pub use irlens_formats::Place;
use irlens_formats::lesson::is_lesson;
use irlens_formats::link::{LessonSource, asks_for_embedding};
use irlens_ide::page::Side;
use js_sys::{Date, JsString, Math};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

pub use self::draft_menu::DraftMenu;
use self::machine::{Effect, Fetched, Need, Subject, Text};
pub(crate) use self::machine::{OpenLesson, Wanted};
pub use self::notices::Notices;
pub use self::share::{OpenInFull, ShareButton};
use crate::editor::{Buffer, Change, Snapshot};
use crate::storage::drafts::Drafts;
use crate::{lessons, text_file};

type Machine = machine::Machine<Snapshot>;

/// The page, as a session needs it.
pub struct Page {
    /// The source's, and the second text's.
    pub buffers: [Buffer; 2],
    pub show: Callback<Show>,
    /// What a first visit shows.
    pub example: (&'static str, Place),
}

pub struct Show {
    pub place: Place,
    pub is_new_text: bool,
}

#[derive(Clone)]
pub struct Session(Rc<Inner>);

struct Inner {
    page: Page,
    machine: RefCell<Machine>,
    drafts: Rc<Drafts>,
    save_timer: RefCell<Option<Timeout>>,
    watchers: RefCell<Vec<Callback<()>>>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Session) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Text for Snapshot {
    fn of(text: &str) -> Snapshot {
        Snapshot::from_text(&text.into())
    }

    fn length(&self) -> u32 {
        self.length()
    }

    fn head(&self) -> String {
        self.start(labels::SEARCHED_FOR_PREVIEW)
    }

    fn without_history(&self) -> Snapshot {
        self.without_history()
    }
}

/// Whether the page was loaded as the compact view for an iframe.
pub fn is_embedded() -> bool {
    thread_local!(static EMBEDDED: bool = asks_for_embedding(&history::fragment()));
    EMBEDDED.with(|&embedded| embedded)
}

impl Session {
    pub fn start(page: Page) -> Session {
        let visit = format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 1e15) as u64);
        let session = Session(Rc::new(Inner {
            machine: Machine::new(visit, page.example.clone()).into(),
            page,
            drafts: Rc::default(),
            save_timer: RefCell::default(),
            watchers: RefCell::default(),
        }));
        session.watch_editors();
        session.listen();
        session.spawn(async |session| {
            session.open_drafts().await;
            session.tell(|machine| machine.started(history::present()));
        });
        session
    }

    pub fn is_embedded(&self) -> bool {
        is_embedded()
    }

    /// To be called whenever the place changes.
    pub fn moved(&self, place: Place) {
        self.tell(|machine| machine.moved(place));
    }

    /// Shows a message about the present text.
    pub fn notify(&self, message: impl Into<String>) {
        self.tell(|machine| machine.notify(Subject::Text, message));
    }

    pub fn open_example(&self, text: &str, place: Place) {
        self.tell(|machine| machine.open_example(text, place));
    }

    pub fn open_file(&self, side: Side, file: File) {
        self.spawn(async move |session| {
            let name = file.name();
            match text_file::read(file).await {
                Ok(text) if side == Side::Other => session.buffer(side).paste(&Snapshot::of(&text)),
                Ok(text) if is_lesson(&text) => session.open(Wanted::Stage(LessonSource::Markdown(text), 0)),
                Ok(text) => {
                    let source = Snapshot::from_text(&text.into());
                    session.tell(|machine| machine.open_file(name, source));
                }
                Err(message) => session.notify(message),
            }
        });
    }

    pub(crate) fn open(&self, wanted: Wanted) {
        self.tell(|machine| machine.open(wanted));
    }

    pub(crate) fn reveal(&self) {
        self.tell(Machine::reveal);
    }

    pub(crate) fn text(&self, side: Side) -> JsString {
        self.machine().text(side).text()
    }

    /// Whether the text is more than a link, a lesson or an example has.
    pub(crate) fn has_draft(&self) -> bool {
        self.machine().draft().is_some()
    }

    pub(crate) fn lesson(&self) -> Option<OpenLesson> {
        self.machine().lesson().cloned()
    }

    fn machine(&self) -> Ref<'_, Machine> {
        self.0.machine.borrow()
    }

    fn buffer(&self, side: Side) -> &Buffer {
        &self.0.page.buffers[side as usize]
    }

    fn tell(&self, event: impl FnOnce(&mut Machine)) {
        event(&mut self.0.machine.borrow_mut());
        let effects = self.0.machine.borrow_mut().take_effects();
        effects.into_iter().for_each(|effect| self.perform(effect));
    }

    fn perform(&self, effect: Effect<Snapshot>) {
        match effect {
            Effect::Show { place, is_new_text } => self.0.page.show.emit(Show { place, is_new_text }),
            Effect::Load(side, text) => self.buffer(side).load(&text),
            Effect::PushEntry(entry) => history::push(&entry),
            Effect::ReplaceEntry(entry) => history::replace(&entry),
            Effect::Hold(kept) => self.hold(&kept),
            Effect::Save { summary, texts, are_texts_stored } => self.save(summary, &texts, are_texts_stored),
            Effect::SaveSoon => self.save_soon(),
            Effect::Fetch(ticket, need) => self.spawn(async move |session| {
                let fetched = session.fetch(need).await;
                session.tell(|machine| machine.fetched(ticket, fetched));
            }),
            Effect::Redraw => self.0.watchers.borrow().clone().iter().for_each(|watcher| watcher.emit(())),
        }
    }

    async fn fetch(&self, need: Need) -> Fetched<Snapshot> {
        match need {
            Need::Summaries => Fetched::Summaries(self.0.drafts.list().await),
            Need::Draft(id) => {
                let owned = self.0.drafts.claim(&id).await;
                let stored = self.0.drafts.read(&id).await;
                let stored = stored.map(|draft| (draft.summary, saving::snapshots(&draft.texts)));
                Fetched::Draft { id, owned, stored }
            }
            Need::Lesson(source) => {
                Fetched::Lesson(lessons::load(&source).await.map(|(lesson, next)| (lesson.into(), next)))
            }
        }
    }

    fn spawn(&self, task: impl AsyncFnOnce(Session) + 'static) {
        let session = self.clone();
        spawn_local(async move { task(session).await });
    }

    fn watch_editors(&self) {
        for side in [Side::Source, Side::Other] {
            let session = self.clone();
            self.buffer(side).on_change(move |change, text| {
                session.tell(|machine| match change {
                    Change::Edited => machine.edited(side, text),
                    Change::Replaced => machine.replaced(side, text),
                    Change::UndoneAll => machine.undone_all(side),
                    Change::RedoneAll => machine.redone_all(side),
                })
            });
        }
    }

    fn listen(&self) {
        let on = |target: &web_sys::EventTarget, event, react: fn(&mut Machine)| {
            let session = self.clone();
            let early = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(target, event, early, move |_| session.tell(react)).forget();
        };
        on(&window(), "popstate", |machine| {
            if !is_embedded() && asks_for_embedding(&history::fragment()) {
                // Saving puts the old address back. Reloading fires `beforeunload`, whose listener needs the machine.
                let address = window().location().href().ok();
                machine.save();
                let reload = move || {
                    window()
                        .history()
                        .and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", address.as_deref()))
                        .ok();
                    window().location().reload().ok();
                };
                Timeout::new(0, reload).forget();
            } else {
                machine.arrived(history::present());
            }
        });
        on(&document(), "visibilitychange", Machine::save);
        for action in ["click", "keydown", "change"] {
            on(&document(), action, Machine::acted);
        }
        let (session, may_object) = (self.clone(), EventListenerOptions::enable_prevent_default());
        let on_leaving = move |leaving: &Event| {
            session.tell(Machine::save);
            if !is_embedded() && session.0.drafts.is_at_risk() {
                leaving.prevent_default();
            }
        };
        EventListener::new_with_options(&window(), "beforeunload", may_object, on_leaving).forget();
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
