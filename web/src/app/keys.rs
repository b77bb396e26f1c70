//! The keys that work anywhere on the page.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::{document, document_element};
use irlens_ide::page::Motion;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

use super::{Dispatch, Intent};

/// For the help panel: what is done, and by which keys.
pub const KEYS: &[(&str, &[&str])] = &[
    ("Next step", &["→", "Page Down", "F8"]),
    ("Previous step", &["←", "Page Up", "Shift F8"]),
    ("Step over a query", &["Shift →", "F9"]),
    ("Step back over a query", &["Shift ←", "Shift F9"]),
    ("Next, previous step on the selection", &["]", "["]),
    ("First step, last step", &["Home", "End"]),
    ("Play or pause", &["Space"]),
    ("Clear the selection", &["Esc"]),
    ("Compare with a second value", &["Shift click"]),
    ("Go to definition", &["F12", "Ctrl click"]),
    ("Find uses", &["Shift F12"]),
    ("Search", &["Ctrl F"]),
    ("Fold, unfold", &["Ctrl Shift [", "Ctrl Shift ]"]),
    ("Large type for presenting", &["P"]),
    ("This help", &["?"]),
];

/// The controls that have uses of their own for the arrow keys.
const ARROW_USERS: &str = "[role=tablist], [role=radiogroup], [role=separator], .drawing";

/// Whoever reaches such a control by keyboard needs its keys. Whoever clicked it has done with it, and
/// though it keeps the focus, the keys go on stepping.
pub(super) fn listen(dispatch: &Dispatch) -> [EventListener; 2] {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let clicked = Rc::new(RefCell::new(None::<Element>));
    let noted = clicked.clone();
    let on_press = move |press: &Event| drop(noted.replace(arrow_user(press)));
    let dispatch = dispatch.clone();
    let on_key = move |event: &Event| {
        // A browser's form filling sends a `keydown` that is no keyboard event.
        let Some(key) = event.dyn_ref::<KeyboardEvent>() else { return };
        clicked.borrow_mut().take_if(|_| key.key() == "Tab");
        let control = arrow_user(event);
        let was_clicked = control.is_some() && *clicked.borrow() == control;
        if let Some(intent) = intent_of(key, was_clicked) {
            // The editor has a use for Esc as well.
            if key.key() != "Escape" {
                event.prevent_default();
                event.stop_propagation();
            }
            dispatch.emit(intent);
        }
    };
    [
        EventListener::new_with_options(&document(), "pointerdown", options, on_press),
        EventListener::new_with_options(&document(), "keydown", options, on_key),
    ]
}

fn arrow_user(event: &Event) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(ARROW_USERS).ok()?
}

fn intent_of(event: &KeyboardEvent, was_clicked: bool) -> Option<Intent> {
    let target: Element = event.target()?.dyn_into().ok()?;
    let is_in = |selector| matches!(target.closest(selector), Ok(Some(_)));
    if event.ctrl_key() || event.meta_key() || event.alt_key() || is_in("dialog") {
        return None;
    }
    let step = |forward, back| Some(Intent::Step(if event.shift_key() { back } else { forward }));
    let is_typing =
        is_in("input:not([type=range], [type=radio], [type=checkbox]), textarea, select, .cm-editor");
    // A presenter's remote sends Page Down and Page Up, wherever the focus is.
    let pages_step = !is_typing || document_element().class_list().contains("presenting");
    match event.key().as_str() {
        "F8" => step(Motion::Next, Motion::Previous),
        "F9" => step(Motion::NextOver, Motion::PreviousOver),
        "PageDown" if pages_step => Some(Intent::Advance),
        "PageUp" if pages_step => Some(Intent::Step(Motion::Previous)),
        // Esc first closes a search.
        "Escape" if !is_in(".cm-editor:has(.cm-search), [type=search]") => Some(Intent::Select(None)),
        _ if is_typing => None,
        "]" => Some(Intent::Step(Motion::NextTouching)),
        "[" => Some(Intent::Step(Motion::PreviousTouching)),
        "p" | "P" => Some(Intent::TogglePresenting),
        "?" => {
            document().query_selector("#help button").ok()??.unchecked_into::<HtmlElement>().click();
            None
        }
        " " if was_clicked || !is_in("button, summary, a, input, [role=button]") => Some(Intent::TogglePlay),
        _ if is_in(ARROW_USERS) && !was_clicked => None,
        "ArrowRight" => step(Motion::Next, Motion::NextOver),
        "ArrowLeft" => step(Motion::Previous, Motion::PreviousOver),
        "Home" => Some(Intent::Step(Motion::To(0))),
        "End" => Some(Intent::Step(Motion::To(u32::MAX))),
        _ => None,
    }
}
