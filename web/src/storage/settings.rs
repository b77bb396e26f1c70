//! Small preferences, as JSON in localStorage. Without storage they last until the page closes.

use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use web_sys::Storage;

const PREFIX: &str = "irlens.v1.";

/// An embedded page has none: it looks the same to everyone, and changes nothing of the visitor's.
fn storage() -> Option<Storage> {
    if crate::session::is_embedded() { None } else { gloo::utils::window().local_storage().ok()? }
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    let json = storage()?.get_item(&format!("{PREFIX}{key}")).ok()??;
    serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
}

pub fn save(key: &str, value: &impl Serialize) {
    let json =
        value.serialize(&Serializer::json_compatible()).ok().and_then(|value| JSON::stringify(&value).ok());
    if let (Some(storage), Some(json)) = (storage(), json) {
        // Failing storage is reported for drafts, where it matters.
        storage.set_item(&format!("{PREFIX}{key}"), &String::from(json)).ok();
    }
}

pub(super) fn remove(key: &str) {
    storage().map(|storage| storage.remove_item(&format!("{PREFIX}{key}")));
}
