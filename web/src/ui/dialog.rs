use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    /// The button's text and the dialog's title.
    pub label: AttrValue,
    /// What the button shows, if not the label.
    #[prop_or_default]
    pub face: Option<Html>,
    /// Drawn only while the dialog is open. It gets a callback that closes the dialog.
    pub content: Callback<Callback<()>, Html>,
}

/// A button that opens a modal dialog. The browser traps the focus, and closes it on Escape.
#[function_component]
pub fn DialogButton(props: &DialogProps) -> Html {
    let open = use_state_eq(|| false);
    let dialog = use_node_ref();
    use_effect_with((*open, dialog.clone()), |(_, dialog)| {
        dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
    });
    let set_open = |value| {
        let open = open.setter();
        Callback::from(move |()| open.set(value))
    };
    let close = use_callback(dialog.clone(), |(), dialog| {
        dialog.cast::<HtmlDialogElement>().inspect(|dialog| dialog.close());
    });
    let on_backdrop = close.filter_reform(|click: MouseEvent| {
        click.target_dyn_into::<Element>().filter(|target| target.tag_name() == "DIALOG").map(drop)
    });
    html! {
        <>
            <button type="button" aria-haspopup="dialog" onclick={set_open(true).reform(drop)}>
                {props.face.clone().unwrap_or_else(|| props.label.clone().into())}
            </button>
            if *open {
                <dialog
                    class="sheet"
                    ref={dialog}
                    aria-label={&props.label}
                    onclose={set_open(false).reform(drop)}
                    onclick={move |click| { on_backdrop.emit(click); }}
                >
                    <div class="sheet-body">
                        <div class="sheet-title">
                            <h2>{&props.label}</h2>
                            <button type="button" aria-label="Close" onclick={close.reform(drop)}>{"×"}</button>
                        </div>
                        {props.content.emit(close.clone())}
                    </div>
                </dialog>
            }
        </>
    }
}
