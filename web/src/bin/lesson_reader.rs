//! The Markdown parser is a fifth of the page's size, so it is a module of its own, which
//! `lessons/library.rs` loads when a lesson is wanted. Answers are encoded with postcard.

use irlens_formats::lesson::{self, Lesson};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

#[wasm_bindgen]
pub fn read_lesson(markdown: &str) -> Vec<u8> {
    encode(&Lesson::read(markdown).map_err(|error| error.to_string()))
}

#[wasm_bindgen]
pub fn read_catalogue(markdown: &str) -> Vec<u8> {
    encode(&lesson::read_catalogue(markdown))
}

fn encode(answer: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(answer).expect("plain data can be encoded")
}
