use js_sys::Uint8Array;
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {
    irlens_web::start_worker();
}

/// For web/rehearsal/.
#[wasm_bindgen]
pub fn first_visit() -> Vec<Uint8Array> {
    irlens_web::first_visit()
}
