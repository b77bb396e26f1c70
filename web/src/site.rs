//! Where the site's files are.

use wasm_bindgen::JsCast;
use web_sys::{HtmlScriptElement, Url};

/// The worker of this very build: it lies beside the script that started the page.
pub fn worker_url() -> String {
    let boot = gloo::utils::document().get_element_by_id("boot").expect("index.html has the boot script");
    let boot: HtmlScriptElement = boot.unchecked_into();
    Url::new_with_base("worker_loader.js", &boot.src()).expect("a script's address is absolute").href()
}
