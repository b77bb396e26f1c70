//! Opening a document: from the address, the history, a draft, a lesson or a text.

use irlens_formats::link::{Content, LessonSource, Link};

use super::document::{Document, KeptIn, OpenLesson, Texts};
use super::history::{self, Entry};
use super::{Origin, Place, Session, Show};
use crate::lessons;
use crate::storage::drafts::Summary;

/// How many documents stay in memory for Back. Older ones are read from their drafts again.
const REMEMBERED: usize = 10;

#[derive(Clone)]
pub(super) struct Opened {
    document: Document,
    texts: Texts,
    place: Place,
}

impl Session {
    /// Shows what the present entry of the history stands for.
    pub(super) async fn follow_address(&self) {
        let change = self.note_change();
        let entry = history::current();
        if let Some(entry) = &entry
            && entry.document == self.0.state.borrow().document.id
        {
            return self.return_to(entry);
        }
        let opened = match self.read_address(entry).await {
            Some(opened) => opened,
            None if self.has_document() => return history::replace(&self.entry()),
            None => self.latest_draft().await.unwrap_or_else(|| self.first_sight()),
        };
        if self.0.changes.get() == change {
            self.switch_to(opened, history::replace);
        }
    }

    pub(super) fn open_text(&self, text: &str, origin: Origin, place: Place) {
        let kept = if origin == Origin::Example { KeptIn::History(text.to_owned()) } else { KeptIn::Address };
        let texts = Texts { source: text.into(), other: self.texts().other };
        self.go_to(Opened { document: Document::new(kept), texts, place });
        if origin == Origin::File {
            self.edited();
        }
    }

    pub(super) fn open_draft(&self, summary: Summary) {
        self.spawn(async move |session| match session.read_draft(summary).await {
            Some(opened) => session.go_to(opened),
            None => session.notify("This draft has been deleted."),
        });
    }

    pub(crate) fn open_lesson(&self, source: LessonSource, stage: usize) {
        let change = self.note_change();
        self.spawn(async move |session| {
            let opened = session.read_lesson(source, stage).await;
            if let Some(opened) = opened.filter(|_| session.0.changes.get() == change) {
                session.go_to(opened);
            }
        });
    }

    pub(crate) fn reveal(&self) {
        let mut state = self.0.state.borrow_mut();
        let Some(open) = &mut state.document.lesson else { return };
        open.revealed = true;
        let Some(place) = open.current().reveal.as_ref().map(|reveal| reveal.place.clone()) else { return };
        drop(state);
        self.show(None, place, true);
        history::replace(&self.entry());
    }

    /// Leaves the lesson, and goes back to the user's own text if there is one.
    pub(crate) fn close_lesson(&self) {
        self.spawn(async |session| {
            let left = session.0.state.borrow().left.iter().rfind(|left| !left.document.borrowed).cloned();
            let opened = match left {
                Some(left) => left,
                None => {
                    let draft = session.latest_draft().await.filter(|draft| !draft.document.borrowed);
                    draft.unwrap_or_else(|| session.first_sight())
                }
            };
            session.go_to(opened);
        });
    }

    pub(super) fn has_document(&self) -> bool {
        !self.0.state.borrow().document.id.is_empty()
    }

    fn return_to(&self, entry: &Entry) {
        if let Some(lesson) = &mut self.0.state.borrow_mut().document.lesson {
            lesson.revealed = entry.revealed;
        }
        self.show(None, Place::from_fields(entry.place.iter().cloned()), true);
        // The document may have gained a draft since this entry was written.
        history::replace(&self.entry());
    }

    async fn read_address(&self, entry: Option<Entry>) -> Option<Opened> {
        let Some(entry) = entry else { return self.read_link().await };
        let place = Place::from_fields(entry.place);
        let left = self.0.state.borrow().left.iter().find(|left| left.document.id == entry.document).cloned();
        if let Some(left) = left {
            return Some(Opened { place, ..left });
        }
        let linked = self.read_link().await;
        let mut lesson = linked.as_ref().and_then(|linked| linked.document.lesson.clone());
        lesson.iter_mut().for_each(|lesson| lesson.revealed = entry.revealed);
        let (kept, texts) = match entry.kept {
            KeptIn::History(text) => (KeptIn::History(text.clone()), Texts::new(&text, "")),
            KeptIn::Draft { id, .. } if let Some(found) = self.claim_draft(&id).await => found,
            _ => (KeptIn::Address, linked?.texts),
        };
        let fragment = history::fragment();
        let document = Document { id: entry.document, fragment, kept, borrowed: entry.borrowed, lesson };
        Some(Opened { document, texts, place })
    }

    async fn read_link(&self) -> Option<Opened> {
        let fragment = history::fragment();
        match Link::decode(&fragment).inspect_err(|error| self.notify(error.to_string())).ok()??.content {
            Content::Code(code, place) => {
                let document = Document { fragment, borrowed: true, ..Document::new(KeptIn::Address) };
                Some(Opened { document, texts: Texts::new(&code.source, &code.other), place })
            }
            Content::Lesson { source, stage } => self.read_lesson(source, stage).await,
        }
    }

    async fn read_lesson(&self, source: LessonSource, stage: usize) -> Option<Opened> {
        let (lesson, next) = match self.lesson().filter(|open| open.source == source) {
            Some(open) => (open.lesson, open.next),
            None => {
                let (lesson, next) =
                    lessons::load(&source).await.map_err(|message| self.notify(message)).ok()?;
                (lesson.into(), next)
            }
        };
        let stage = stage.min(lesson.stages.len() - 1);
        let link = Link { content: Content::Lesson { source: source.clone(), stage }, embedded: false };
        let open = OpenLesson { source, lesson, next, stage, revealed: false };
        let (code, place) = (&open.current().code, open.current().place.clone());
        let texts = Texts::new(&code.source, &code.other);
        let fragment = link.encode().unwrap_or_default();
        let document =
            Document { fragment, borrowed: true, lesson: Some(open), ..Document::new(KeptIn::Address) };
        Some(Opened { document, texts, place })
    }

    async fn claim_draft(&self, id: &str) -> Option<(KeptIn, Texts)> {
        let drafts = self.0.drafts.get()?;
        let owned = drafts.claim(id).await;
        Some((KeptIn::Draft { id: id.to_owned(), owned }, drafts.texts(id).await?))
    }

    async fn read_draft(&self, summary: Summary) -> Option<Opened> {
        self.save();
        let (kept, texts) = self.claim_draft(&summary.id).await?;
        let document = Document { borrowed: summary.borrowed, ..Document::new(kept) };
        Some(Opened { document, texts, place: Place::from_fields(summary.place) })
    }

    /// The user's own latest text, or failing that their latest edit of someone else's.
    async fn latest_draft(&self) -> Option<Opened> {
        let summaries = self.list_drafts().await;
        self.read_draft(summaries.into_iter().min_by_key(|summary| summary.borrowed)?).await
    }

    fn first_sight(&self) -> Opened {
        let page = &self.0.page;
        let document = Document::new(KeptIn::History(page.example.to_owned()));
        Opened { document, texts: Texts::new(page.example, ""), place: page.example_place.clone() }
    }

    fn go_to(&self, opened: Opened) {
        self.note_change();
        self.save();
        self.switch_to(opened, history::push);
    }

    fn switch_to(&self, Opened { document, texts, place }: Opened, record: fn(&Entry)) {
        let old_texts = self.has_document().then(|| self.texts());
        let undoable = old_texts.is_some();
        let mut state = self.0.state.borrow_mut();
        let old = std::mem::replace(&mut state.document, document.clone());
        let old_place = std::mem::replace(&mut state.place, place.clone());
        state.left.extend(old_texts.map(|texts| Opened { document: old, texts, place: old_place }));
        // A copy of the same draft would go stale, and overwrite newer edits after Back.
        state.left.retain(|Opened { document: other, .. }| {
            other.id != document.id && !other.kept.is_same_draft(&document.kept)
        });
        let forgotten = state.left.len().saturating_sub(REMEMBERED);
        state.left.drain(..forgotten);
        state.unsaved_edits = false;
        drop(state);
        record(&self.entry());
        self.show(Some(texts), place, undoable);
    }

    fn show(&self, texts: Option<Texts>, place: Place, undoable: bool) {
        let mut state = self.0.state.borrow_mut();
        state.place = place.clone();
        state.navigating = false;
        drop(state);
        self.0.page.show.emit(Show { texts, place, undoable });
        self.redraw();
    }
}
