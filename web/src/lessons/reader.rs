//! The page's end of `bin/lesson_reader.rs`.

use irlens_formats::lesson::{Lesson, Listed};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./lesson_reader.js")]
extern "C" {
    /// Does nothing once it has succeeded.
    #[wasm_bindgen(js_name = default, catch)]
    async fn load_module() -> Result<JsValue, JsValue>;
    fn read_lesson(markdown: &str) -> Vec<u8>;
    fn read_catalogue(markdown: &str) -> Vec<u8>;
}

/// Proof that the module is loaded.
pub struct Reader(());

impl Reader {
    /// The error is a message for the user.
    pub async fn load() -> Result<Reader, String> {
        let loaded = load_module().await;
        loaded.map(|_| Reader(())).map_err(|_| "Lessons could not be loaded. You may be offline.".into())
    }

    pub fn lesson(&self, markdown: &str) -> Result<Lesson, String> {
        decode(&read_lesson(markdown))
    }

    pub fn catalogue(&self, markdown: &str) -> Vec<Listed> {
        decode(&read_catalogue(markdown))
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and its lesson reader are of one build")
}
