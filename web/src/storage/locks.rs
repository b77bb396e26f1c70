//! Web Locks, by which a tab owns a draft until it closes.

use js_sys::{Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"])]
    fn request(name: &str, options: &Object, granted: &JsValue) -> Result<Promise, JsValue>;
}

/// Takes the lock for the life of the page. False if another tab has it, or if the browser has no
/// locks, as on plain HTTP.
pub async fn claim(name: &str) -> bool {
    let outcome = Promise::new(&mut |resolve, reject| {
        let granted = Closure::once_into_js(move |lock: JsValue| {
            resolve.call1(&JsValue::NULL, &lock).ok();
            // The lock is held until this settles, which is never.
            Promise::new(&mut |_, _| {})
        });
        let options = Object::new();
        let asked = Reflect::set(&options, &"ifAvailable".into(), &true.into())
            .and_then(|_| request(&format!("irlens.{name}"), &options, &granted));
        wasm_bindgen_futures::spawn_local(async move {
            if let Ok(held) = asked {
                JsFuture::from(held).await.ok();
            }
            reject.call0(&JsValue::NULL).ok();
        });
    });
    JsFuture::from(outcome).await.is_ok_and(|lock| lock.is_truthy())
}
