//! Writing the open document to its draft and to the history.

use gloo::timers::callback::Timeout;
use js_sys::Date;

use super::document::{KeptIn, Texts, new_id};
use super::history::{self, Entry};
use super::{Session, is_embedded};
use crate::storage::drafts::{Drafts, Summary};

const PAUSE_MILLISECONDS: u32 = 600;

const BLOCKED: &str = "This browser does not let the page store anything, so your text will not survive a reload. \
                       Export or share it to keep it.";
const FULL: &str = "Your draft could not be saved: the browser's storage is full or blocked. \
                    Delete old drafts, or export or share this text to keep it.";

impl Session {
    pub(super) async fn open_drafts(&self) {
        if is_embedded() {
            return;
        }
        match Drafts::open().await {
            Ok(drafts) => drop(self.0.drafts.set(drafts)),
            Err(_) => self.notify(BLOCKED),
        }
    }

    /// The drafts that have any text, the newest first.
    pub(super) async fn list_drafts(&self) -> Vec<Summary> {
        let Some(drafts) = self.0.drafts.get() else { return Vec::new() };
        drafts.list().await.into_iter().filter(|summary| summary.length > 0).collect()
    }

    pub(super) async fn delete_draft(&self, id: &str) {
        if let Some(drafts) = self.0.drafts.get() {
            drafts.delete(id).await;
        }
    }

    /// Gives the document a draft of its own, unless it has one.
    pub(super) fn start_draft(&self) {
        let document = self.0.state.borrow().document.clone();
        if matches!(document.kept, KeptIn::Draft { owned: true, .. }) {
            return;
        }
        // An edited link is no longer what its address says, and Back returns to the original.
        let leaves_link = document.lesson.is_none() && !document.fragment.is_empty();
        let id = new_id();
        let mut state = self.0.state.borrow_mut();
        state.document.kept = KeptIn::Draft { id: id.clone(), owned: true };
        if leaves_link || document.id.is_empty() {
            state.document.id = new_id();
            state.document.fragment.clear();
        }
        drop(state);
        if leaves_link {
            history::push(&self.entry())
        } else {
            history::replace(&self.entry())
        }
        self.spawn(async move |session| {
            if let Some(drafts) = session.0.drafts.get() {
                drafts.claim(&id).await;
                drafts.prune().await;
            }
        });
    }

    /// Saves once the user pauses.
    pub(super) fn save_soon(&self) {
        self.set_save_timer(PAUSE_MILLISECONDS, |session| {
            // Joining a large text and storing it are both slow, so keys get a turn between the two.
            session.texts();
            session.set_save_timer(0, Session::save);
        });
    }

    fn set_save_timer(&self, milliseconds: u32, then: fn(&Session)) {
        let session = self.clone();
        self.0.state.borrow_mut().save_timer = Some(Timeout::new(milliseconds, move || then(&session)));
    }

    pub(super) fn save(&self) {
        if self.0.state.borrow().save_timer.is_some() && self.has_document() {
            history::replace(&self.entry());
        }
        self.save_draft();
    }

    pub(super) fn save_draft(&self) {
        let mut state = self.0.state.borrow_mut();
        let (Some(_), Some(drafts), KeptIn::Draft { id, owned: true }) =
            (state.save_timer.take(), self.0.drafts.get(), state.document.kept.clone())
        else {
            return;
        };
        let edited = std::mem::take(&mut state.unsaved_edits);
        let (place, borrowed) = (state.place.clone(), state.document.borrowed);
        drop(state);
        let texts = self.texts();
        let title = place.function.as_ref().map_or_else(|| first_line(&texts), |name| format!("@{name}"));
        let summary = Summary {
            id,
            title,
            saved: Date::now(),
            length: texts.length(),
            borrowed,
            place: place.fields(),
        };
        let written = drafts.save(&summary, edited.then_some(&texts));
        self.spawn(async move |session| {
            if (async { written?.await }).await.is_err() && edited {
                session.0.state.borrow_mut().unsaved_edits = true;
                session.notify(FULL);
            }
        });
    }

    pub(super) fn entry(&self) -> Entry {
        let state = self.0.state.borrow();
        let document = &state.document;
        Entry {
            version: history::VERSION,
            document: document.id.clone(),
            fragment: document.fragment.clone(),
            kept: document.kept.clone(),
            borrowed: document.borrowed,
            revealed: document.lesson.as_ref().is_some_and(|lesson| lesson.revealed),
            place: state.place.fields(),
        }
    }
}

fn first_line(texts: &Texts) -> String {
    let start = String::from(texts.source.slice(0, 400));
    start.trim_start().lines().next().unwrap_or_default().chars().take(60).collect()
}
