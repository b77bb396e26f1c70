//! IR Lens's page, and the worker that runs its analyses.

pub mod editor;
pub mod lessons;
pub mod session;
pub mod site;
pub mod storage;

use wasm_bindgen::JsCast;
use yew::Callback;

use editor::{Editor, Mark, Piece};

pub fn start_app() {
    let editor = Editor::new(&gloo::utils::body(), Callback::noop(), Callback::noop());
    editor.replace_text(
        "define i8 @twice(i8 %x) {\nentry:\n  %y = shl nuw i8 %x, 1 ; doubled\n  ret i8 %y\n}\n",
    );
    editor.set_annotations(&[2], |_| vec![Piece::text("", "???? ???0")]);
    editor
        .set_marks("step", &[Mark::Line { line: 2, class: "step-current" }, Mark::Bar { first: 1, last: 3 }]);
    std::mem::forget(editor);
    web_sys::Worker::new(&site::worker_url()).expect("the worker's address is valid");
}

pub fn start_worker() {
    let scope: web_sys::DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&"ready".into()).expect("a string can be posted");
}
