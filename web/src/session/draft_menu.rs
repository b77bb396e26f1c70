use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{Session, SessionProps};
use crate::storage::drafts::{KEPT, Summary};
use crate::ui::DialogButton;

#[function_component]
pub fn DraftMenu(SessionProps { session }: &SessionProps) -> Html {
    let content = use_callback(
        session.clone(),
        |close, session| html!(<DraftList session={session.clone()} {close} />),
    );
    html!(<DialogButton label="Drafts" {content} />)
}

#[derive(Properties, PartialEq)]
struct ListProps {
    session: Session,
    close: Callback<()>,
}

#[function_component]
fn DraftList(ListProps { session, close }: &ListProps) -> Html {
    let drafts = use_state(|| None);
    let setter = drafts.setter();
    let refresh = use_callback(session.clone(), move |deleted: Option<String>, session| {
        let setter = setter.clone();
        session.spawn(async move |session| {
            session.save();
            if let Some(id) = deleted {
                session.delete_draft(&id).await;
            }
            setter.set(Some(session.list_drafts().await));
        });
    });
    use_effect_with(refresh.clone(), |refresh| refresh.emit(None));

    let row = |draft: &Summary| {
        let is_open = session.0.state.borrow().document.kept.draft() == Some(&draft.id);
        let (session, opened, id) = (session.clone(), draft.clone(), draft.id.clone());
        let open = close.reform(move |_| session.open_draft(opened.clone()));
        let delete = refresh.reform(move |_| Some(id.clone()));
        html! {
            <li key={draft.id.clone()}>
                <button type="button" class="sheet-choice" aria-current={is_open.to_string()} onclick={open}>
                    {&draft.title}<small>{describe(draft)}</small>
                </button>
                <button type="button" aria-label={format!("Delete {}", draft.title)} disabled={is_open} onclick={delete}>
                    {"Delete"}
                </button>
            </li>
        }
    };
    let Some(drafts): &Option<Vec<Summary>> = &drafts else { return Html::default() };
    html! {
        <>
            <p>{format!("What you paste or edit is saved in this browser and nowhere else. The latest {KEPT} are kept.")}</p>
            if drafts.is_empty() {
                <p>{"There are no drafts yet."}</p>
            } else {
                <ul class="sheet-list">{for drafts.iter().map(row)}</ul>
            }
        </>
    }
}

fn describe(draft: &Summary) -> String {
    let saved = String::from(Date::new(&draft.saved.into()).to_locale_string("default", &JsValue::UNDEFINED));
    let origin = if draft.borrowed { " · edited from a link or a lesson" } else { "" };
    format!("{saved} · {} KB{origin}", draft.length.div_ceil(1000))
}
