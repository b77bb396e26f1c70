//! The worker: a [`Workbench`] that is fed the page's messages.

use gloo::events::EventListener;
use irlens_ide::Workbench;
use irlens_ide::page::Reply;
use irlens_ide::page::{Request, Stage};
use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};

/// The id of a message that answers no request.
pub(crate) const NO_REQUEST: u32 = 0;

type Answer = fn(&mut Workbench, Request, &dyn Fn(Stage)) -> Option<Reply>;

/// The two workers answer differently, and each links only what it needs.
pub fn start_worker(answer: Answer) {
    std::panic::set_hook(Box::new(|panic| post(NO_REQUEST, &Reply::Panic(panic.to_string()))));
    let mut workbench = Workbench::default();
    let listener = EventListener::new(&scope(), "message", move |message| {
        let (request, id) = decode(message);
        if let Some(reply) = answer(&mut workbench, request, &|stage| post(id, &Reply::Progress(stage))) {
            post(id, &reply);
        }
    });
    listener.forget();
    post(NO_REQUEST, &Reply::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(id: u32, reply: &Reply) {
    scope().post_message(&encode(&(reply, id))).expect("bytes can be posted");
}

/// Both ends are of one build, so messages need no names or versions, and are quick to read.
pub(crate) fn encode(message: &impl Serialize) -> Uint8Array {
    postcard::to_allocvec(message).expect("plain data can be encoded").as_slice().into()
}

pub(crate) fn decode<T: DeserializeOwned>(message: &Event) -> T {
    let bytes: Uint8Array = message.unchecked_ref::<MessageEvent>().data().unchecked_into();
    postcard::from_bytes(&bytes.to_vec()).expect("the page and its worker are of one build")
}
