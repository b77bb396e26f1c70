use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;

/// Says whether the browser allowed it. Over plain HTTP there is no clipboard at all.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}
