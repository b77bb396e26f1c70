use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct TabsProps {
    pub label: AttrValue,
    /// The id of the element that shows the chosen tab.
    pub panel: AttrValue,
    pub titles: Vec<&'static str>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

/// One stop for the Tab key, within which the arrow keys choose.
#[function_component]
pub fn Tabs(TabsProps { label, panel, titles, chosen, on_choose }: &TabsProps) -> Html {
    let list = use_node_ref();
    let (count, chosen) = (titles.len(), *chosen);
    let onkeydown = {
        let (list, on_choose) = (list.clone(), on_choose.clone());
        move |key: KeyboardEvent| {
            let next = match key.key().as_str() {
                "ArrowRight" => (chosen + 1) % count,
                "ArrowLeft" => (chosen + count - 1) % count,
                "Home" => 0,
                "End" => count - 1,
                _ => return,
            };
            key.prevent_default();
            on_choose.emit(next);
            let tab = list.cast::<Element>().and_then(|list| list.child_nodes().get(next as u32));
            tab.map(|tab| tab.unchecked_into::<HtmlElement>().focus());
        }
    };
    html! {
        <div class="tabs" role="tablist" aria-label={label} ref={list} {onkeydown}>
            for (index, &title) in titles.iter().enumerate() {
                <button type="button" role="tab" aria-selected={(index == chosen).to_string()} aria-controls={panel}
                    tabindex={if index == chosen { "0" } else { "-1" }} onclick={on_choose.reform(move |_| index)}>
                    {title}
                </button>
            }
        </div>
    }
}
