use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::storage::settings;

const LEAST: i32 = 12;
const MOST: i32 = 88;
const KEY_STEP: i32 = 3;

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    /// The setting, and the CSS variable of the parent, that holds the first part's percentage.
    pub name: &'static str,
    pub label: AttrValue,
    pub is_upright: bool,
    pub usual: i32,
}

/// A line between two parts of its parent, to drag or to move with the arrow keys.
#[function_component]
pub fn Splitter(&SplitterProps { name, ref label, is_upright, usual }: &SplitterProps) -> Html {
    let line = use_node_ref();
    let share = use_state_eq(|| settings::load(name).unwrap_or(usual).clamp(LEAST, MOST));
    use_effect_with((*share, line.clone()), move |(share, line)| {
        parent(line).map(|parent| parent.style().set_property(&format!("--{name}"), &format!("{share}%")));
    });
    let setter = share.setter();
    let set = Callback::from(move |share: i32| {
        setter.set(share.clamp(LEAST, MOST));
        settings::save(name, &share);
    });
    let onpointerdown = |press: PointerEvent| {
        press.prevent_default();
        press.target_unchecked_into::<Element>().set_pointer_capture(press.pointer_id()).ok();
    };
    let (dragged, drag_to) = (line.clone(), set.clone());
    let onpointermove = move |drag: PointerEvent| {
        let is_held = drag.target_unchecked_into::<Element>().has_pointer_capture(drag.pointer_id());
        let Some(whole) =
            parent(&dragged).filter(|_| is_held).map(|parent| parent.get_bounding_client_rect())
        else {
            return;
        };
        let fraction = match is_upright {
            true => (f64::from(drag.client_x()) - whole.left()) / whole.width(),
            false => (f64::from(drag.client_y()) - whole.top()) / whole.height(),
        };
        drag_to.emit((fraction * 100.0).round() as i32);
    };
    let (now, move_to) = (*share, set.clone());
    let onkeydown = move |key: KeyboardEvent| match key.key().as_str() {
        "ArrowLeft" | "ArrowUp" => move_to.emit(now - KEY_STEP),
        "ArrowRight" | "ArrowDown" => move_to.emit(now + KEY_STEP),
        _ => {}
    };
    html! {
        <div class="splitter" role="separator" tabindex="0" ref={line} aria-label={label}
            aria-orientation={if is_upright { "vertical" } else { "horizontal" }}
            aria-valuenow={now.to_string()} aria-valuemin={LEAST.to_string()} aria-valuemax={MOST.to_string()}
            {onpointerdown} {onpointermove} {onkeydown} ondblclick={set.reform(move |_| usual)} />
    }
}

fn parent(line: &NodeRef) -> Option<HtmlElement> {
    line.get()?.parent_element().map(wasm_bindgen::JsCast::unchecked_into)
}
