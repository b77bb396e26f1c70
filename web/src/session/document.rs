use std::rc::Rc;

use irlens_formats::Code;
use irlens_formats::lesson::{Lesson, Stage};
use irlens_formats::link::LessonSource;
use js_sys::{Date, JsString, Math};
use serde::{Deserialize, Serialize};

/// The editors' texts. They stay JavaScript strings, since a large one is slow to copy into wasm.
#[derive(Clone, Serialize, Deserialize)]
pub struct Texts {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub source: JsString,
    /// What the Diff tab compares the source with.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub other: JsString,
}

impl Texts {
    pub(super) fn new(source: &str, other: &str) -> Texts {
        Texts { source: source.into(), other: other.into() }
    }

    pub(super) fn to_code(&self) -> Code {
        Code { source: (&self.source).into(), other: (&self.other).into() }
    }

    pub(super) fn length(&self) -> u32 {
        self.source.length() + self.other.length()
    }
}

/// One text, from its opening on. Several entries of the history may show the same document.
#[derive(Clone, Default)]
pub(super) struct Document {
    /// Empty until something is open.
    pub id: String,
    /// The fragment of its address: a link, a lesson, or nothing.
    pub fragment: String,
    pub kept: KeptIn,
    /// It came from a link or a lesson.
    pub borrowed: bool,
    pub lesson: Option<OpenLesson>,
}

/// Where a reload finds a document's text.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) enum KeptIn {
    #[default]
    Address,
    /// An unedited example.
    History(String),
    /// `owned` is false if the draft is another tab's, and must not be written to.
    Draft { id: String, owned: bool },
}

#[derive(Clone)]
pub(crate) struct OpenLesson {
    pub source: LessonSource,
    pub lesson: Rc<Lesson>,
    /// The built-in lesson that follows it.
    pub next: Option<LessonSource>,
    pub stage: usize,
    pub revealed: bool,
}

impl OpenLesson {
    pub fn current(&self) -> &Stage {
        &self.lesson.stages[self.stage]
    }
}

impl Document {
    pub fn new(kept: KeptIn) -> Document {
        Document { id: new_id(), kept, ..Document::default() }
    }
}

pub(super) fn new_id() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 1e15) as u64)
}

impl KeptIn {
    pub fn draft(&self) -> Option<&str> {
        match self {
            KeptIn::Draft { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn is_same_draft(&self, other: &KeptIn) -> bool {
        self.draft().is_some() && self.draft() == other.draft()
    }
}
