//! The site's lessons: those that come with this build, and those that its host has added.

use irlens_formats::lesson::{Lesson, Listed, read_catalogue};
use irlens_formats::link::LessonSource;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use crate::site;

/// Beside index.html, where a host can add files without building anything.
const HOSTED_FOLDER: &str = "lessons";

pub fn built_in() -> Vec<Listed> {
    read_catalogue(include_str!("../../lessons/index.md"))
}

pub async fn hosted() -> Vec<Listed> {
    read_catalogue(&fetch(&format!("{HOSTED_FOLDER}/index.md")).await.unwrap_or_default())
}

/// The lesson, or a message for the user.
pub async fn load(source: &LessonSource) -> Result<Lesson, String> {
    let markdown = match source {
        LessonSource::Markdown(markdown) => markdown.clone(),
        LessonSource::Named(name) => fetch(&address_of(name)).await.ok_or_else(|| {
            format!(
                "The lesson “{name}” could not be loaded. This site may not have it, or you may be offline."
            )
        })?,
    };
    Lesson::read(&markdown).map_err(|error| format!("This lesson cannot be opened. See its {error}."))
}

fn address_of(name: &str) -> String {
    if built_in().iter().any(|listed| listed.name == name) {
        site::asset_url(&format!("lessons/{name}.md"))
    } else {
        format!("{HOSTED_FOLDER}/{name}.md")
    }
}

async fn fetch(address: &str) -> Option<String> {
    let response: Response =
        JsFuture::from(gloo::utils::window().fetch_with_str(address)).await.ok()?.unchecked_into();
    JsFuture::from(response.ok().then(|| response.text())?.ok()?).await.ok()?.as_string()
}
