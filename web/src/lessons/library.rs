//! The site's lessons: those that come with this build, and those that its host has added.

use irlens_formats::lesson::{Lesson, Listed, read_catalogue};
use irlens_formats::link::LessonSource;
use irlens_ide::page::place::unknown_names;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use crate::site;

/// Beside index.html, where a host can add files without building anything.
const HOSTED_FOLDER: &str = "lessons";

const BUILT_IN: &str = include_str!("../../lessons/index.md");

pub fn built_in() -> Vec<Listed> {
    read_catalogue(BUILT_IN)
}

pub async fn hosted() -> Vec<Listed> {
    let catalogue = fetch(&format!("{HOSTED_FOLDER}/index.md")).await.unwrap_or_default();
    read_catalogue(&catalogue)
}

/// The lesson and the built-in one that follows it, or a message for the user.
pub async fn load(source: &LessonSource) -> Result<(Lesson, Option<LessonSource>), String> {
    let built_in = built_in().into_iter().map(|listed| LessonSource::Named(listed.name));
    let mut from_this_on = built_in.skip_while(|other| other != source);
    let is_built_in = from_this_on.next().is_some();
    let markdown = match source {
        LessonSource::Markdown(markdown) => markdown.clone(),
        LessonSource::Named(name) => fetch(&address_of(name, is_built_in)).await.ok_or_else(|| {
            format!(
                "The lesson “{name}” could not be loaded. This site may not have it, or you may be offline."
            )
        })?,
    };
    let refuse = |cause: String| format!("This lesson cannot be opened. See its {cause}.");
    let lesson = Lesson::read(&markdown).map_err(|error| refuse(error.to_string()))?;
    unknown_names(&lesson).first().map_or(Ok(()), |mistake| Err(refuse(mistake.to_string())))?;
    Ok((lesson, from_this_on.next()))
}

fn address_of(name: &str, is_built_in: bool) -> String {
    if is_built_in {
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
