//! A button that lets the user choose a file.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct OpenProps {
    pub label: AttrValue,
    pub on_file: Callback<File>,
}

#[function_component]
pub fn OpenButton(OpenProps { label, on_file }: &OpenProps) -> Html {
    let (input, on_file) = (use_node_ref(), on_file.clone());
    let onchange = move |change: Event| {
        let input: HtmlInputElement = change.target_unchecked_into();
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| on_file.emit(file));
        // Otherwise choosing the same file again, after a rebuild, would be no change.
        input.set_value("");
    };
    let chooser = input.clone();
    let onclick = move |_| chooser.cast::<HtmlInputElement>().iter().for_each(|input| input.click());
    html!(<><button type="button" {onclick}>{label}</button><input type="file" hidden=true ref={input} {onchange} /></>)
}
