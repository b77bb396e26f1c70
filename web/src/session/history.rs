//! The browser's history. An embedded page leaves it alone, since it is the surrounding page's too.

use gloo::utils::{history, window};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::document::KeptIn;
use super::is_embedded;

pub const VERSION: u32 = 1;

/// What an entry of the history holds. It outlives a reload.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub document: String,
    #[serde(skip)]
    pub fragment: String,
    pub kept: KeptIn,
    pub borrowed: bool,
    pub revealed: bool,
    pub place: Vec<(String, String)>,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// The page's address with another fragment, or with none.
pub fn address(fragment: &str) -> String {
    let whole = window().location().href().unwrap_or_default();
    let page = whole.split('#').next().unwrap_or_default();
    if fragment.is_empty() { page.to_owned() } else { format!("{page}#{fragment}") }
}

/// `None` where the user has just arrived, by a link or otherwise.
pub fn current() -> Option<Entry> {
    let entry: Entry = serde_wasm_bindgen::from_value(history().state().ok()?).ok()?;
    (entry.version == VERSION).then_some(entry)
}

pub fn push(entry: &Entry) {
    write(entry, |state, address| history().push_state_with_url(state, "", Some(address)));
}

pub fn replace(entry: &Entry) {
    write(entry, |state, address| history().replace_state_with_url(state, "", Some(address)));
}

fn write(entry: &Entry, write: impl FnOnce(&JsValue, &str) -> Result<(), JsValue>) {
    if let (false, Ok(state)) = (is_embedded(), serde_wasm_bindgen::to_value(entry)) {
        // Browsers refuse when a page writes too often. The next write makes up for it.
        write(&state, &address(&entry.fragment)).ok();
    }
}
