//! Opening files, chosen or dropped.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::Blob;
use gloo::file::futures::read_as_text;
use irlens_core::MAX_TEXT_BYTES;
use irlens_core::view::page::Side;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, Element, File};

use super::{App, Dispatch, Intent};
use crate::session::{Origin, Place};

impl App {
    pub(super) fn open_file(&self, side: Side, file: File) {
        let (session, other, name) = (self.session.clone(), self.other.clone(), file.name());
        if file.size() > MAX_TEXT_BYTES as f64 {
            return session.notify(format!(
                "{name} was not opened: it is over the limit of {} MB.",
                MAX_TEXT_BYTES >> 20
            ));
        }
        let place = Place { tab: self.view.tab.clone(), ..Place::default() };
        spawn_local(async move {
            match (read_as_text(&Blob::from(file)).await, side) {
                (Ok(text), Side::Source) => session.open(text, Origin::File, place),
                (Ok(text), Side::Other) => {
                    other.replace_text(&text.into());
                    session.edited();
                }
                (Err(error), _) => session.notify(format!("{name} could not be read: {error}")),
            }
        });
    }
}

/// A file may be dropped anywhere. On the Diff tab's second editor it opens there.
pub(super) fn listen(dispatch: &Dispatch) -> [EventListener; 2] {
    ["dragover", "drop"].map(|kind| {
        let (dispatch, options) = (dispatch.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&gloo::utils::document(), kind, options, move |event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer();
            let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) else { return };
            event.prevent_default();
            if let Some(file) = data.files().and_then(|files| files.get(0)).filter(|_| kind == "drop") {
                let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
                let is_other = target.is_some_and(|target| matches!(target.closest(".other"), Ok(Some(_))));
                dispatch.emit(Intent::OpenFile(if is_other { Side::Other } else { Side::Source }, file));
            }
        })
    })
}
