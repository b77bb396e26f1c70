//! Where the site's files are.

use wasm_bindgen::JsCast;
use web_sys::{HtmlScriptElement, Url};

pub fn worker_url() -> String {
    asset_url("worker_loader.js")
}

/// A file of this very build: those lie beside the script that started the page.
pub fn asset_url(path: &str) -> String {
    let boot = gloo::utils::document().get_element_by_id("boot").expect("index.html has the boot script");
    let boot: HtmlScriptElement = boot.unchecked_into();
    Url::new_with_base(path, &boot.src()).expect("a script's address is absolute").href()
}
