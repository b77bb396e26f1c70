//! The page's end of a worker, which may be stopped at any time and started afresh.
//!
//! gloo-worker does not serve here: it can neither end a busy worker nor tell that one has failed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::events::EventListener;
use irlens_ide::page::{Reply, Request, Side, Stage};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, Worker};
use yew::Callback;

use crate::worker::{NO_REQUEST, decode, encode};

#[derive(Clone)]
pub struct Analyst(Rc<Inner>);

struct Inner {
    /// Which of the two programs it runs.
    name: &'static str,
    running: RefCell<Option<Running>>,
    /// Counts the edits of both texts.
    revision: Cell<u32>,
    stage: Cell<Stage>,
    on_failure: Callback<String>,
}

struct Running {
    worker: Worker,
    /// Messages wait here until the worker listens.
    unsent: Option<Vec<Uint8Array>>,
    /// Who gets the reply to each request, by its id.
    waiting: BTreeMap<u32, Callback<Reply>>,
    last_id: u32,
    _listeners: [EventListener; 2],
}

impl PartialEq for Analyst {
    fn eq(&self, other: &Analyst) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Analyst {
    /// `on_failure` is told the cause when the worker stops by itself.
    pub fn new(name: &'static str, on_failure: Callback<String>) -> Analyst {
        let (running, revision, stage) = Default::default();
        Analyst(Rc::new(Inner { name, running, revision, stage, on_failure }))
    }

    pub fn revision(&self) -> u32 {
        self.0.revision.get()
    }

    /// What the worker last said that it was doing.
    pub fn stage(&self) -> Stage {
        self.0.stage.get()
    }

    pub fn is_running(&self) -> bool {
        self.0.running.borrow().is_some()
    }

    pub fn start(&self, source: String, other: String) {
        let options = web_sys::WorkerOptions::new();
        options.set_name(self.0.name);
        let worker = Worker::new_with_options(&crate::site::worker_url(), &options)
            .expect("the worker's address is valid");
        let (receiver, mourner) = (self.clone(), self.clone());
        let listeners = [
            EventListener::new(&worker, "message", move |message| receiver.receive(decode(message))),
            EventListener::new(&worker, "error", move |error| {
                let cause = error.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
                mourner.fail(cause.unwrap_or_else(|| "it could not be loaded".into()));
            }),
        ];
        let running = Running {
            worker,
            unsent: Some(Vec::new()),
            waiting: BTreeMap::new(),
            last_id: NO_REQUEST,
            _listeners: listeners,
        };
        self.0.running.replace(Some(running));
        self.0.stage.take();
        for (side, text) in [(Side::Source, source), (Side::Other, other)] {
            self.send(&Request::whole_text(side, text), None);
        }
    }

    /// Whoever still waits for a reply gets [`Reply::Panic`] with this cause.
    pub fn stop(&self, cause: &str) {
        let Some(running) = self.0.running.take() else { return };
        running.worker.terminate();
        running.waiting.values().for_each(|waiting| waiting.emit(Reply::Panic(cause.into())));
    }

    pub fn edit(&self, edit: &Request) {
        self.0.revision.update(|revision| revision.wrapping_add(1));
        self.send(edit, None);
    }

    pub fn ask(&self, request: &Request, then: impl Into<Callback<Reply>>) {
        if !self.is_running() {
            return then.into().emit(Reply::Panic("the analysis is stopped".into()));
        }
        self.send(request, Some(then.into()));
    }

    fn send(&self, request: &Request, then: Option<Callback<Reply>>) {
        let Some(running) = &mut *self.0.running.borrow_mut() else { return };
        running.last_id += 1;
        running.waiting.extend(then.map(|then| (running.last_id, then)));
        let message = encode(&(request, running.last_id));
        match &mut running.unsent {
            Some(unsent) => unsent.push(message),
            None => running.post(&message),
        }
    }

    fn receive(&self, (reply, id): (Reply, u32)) {
        let mut state = self.0.running.borrow_mut();
        let Some(running) = &mut *state else { return };
        match reply {
            Reply::Ready => running.unsent.take().iter().flatten().for_each(|message| running.post(message)),
            Reply::Progress(stage) => self.0.stage.set(stage),
            Reply::Panic(cause) => {
                drop(state);
                self.fail(cause);
            }
            _ => {
                let waiting = running.waiting.remove(&id);
                drop(state);
                waiting.inspect(|waiting| waiting.emit(reply));
            }
        }
    }

    fn fail(&self, cause: String) {
        self.stop(&cause);
        self.0.on_failure.emit(cause);
    }
}

impl Running {
    fn post(&self, message: &Uint8Array) {
        let buffers = js_sys::Array::of1(&message.buffer());
        self.worker.post_message_with_transfer(message, &buffers).expect("bytes can be posted");
    }
}
