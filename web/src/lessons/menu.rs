use irlens_formats::lesson::{Listed, MAX_BYTES};
use irlens_formats::link::LessonSource;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::library;
use crate::session::{Session, SessionProps};
use crate::ui::DialogButton;

#[function_component]
pub fn LessonMenu(SessionProps { session }: &SessionProps) -> Html {
    let content = use_callback(
        session.clone(),
        |close, session| html!(<Catalogue session={session.clone()} {close} />),
    );
    html!(<DialogButton label="Lessons" {content} />)
}

#[derive(Properties, PartialEq)]
struct CatalogueProps {
    session: Session,
    close: Callback<()>,
}

#[function_component]
fn Catalogue(CatalogueProps { session, close }: &CatalogueProps) -> Html {
    let lessons = use_state(|| Ok(Vec::new()));
    let setter = lessons.setter();
    use_effect_with((), |()| {
        spawn_local(async move {
            let built_in = library::built_in().await;
            setter.set(built_in.clone());
            let hosted = library::hosted().await;
            setter.set(built_in.map(|built_in| [hosted, built_in].concat()));
        });
    });
    let open = {
        let (session, close) = (session.clone(), close.clone());
        Callback::from(move |source| {
            close.emit(());
            session.open_lesson(source, 0);
        })
    };
    let choice = |listed: &Listed| {
        let name = listed.name.clone();
        let onclick = open.reform(move |_| LessonSource::Named(name.clone()));
        html!(<li><button type="button" class="sheet-choice" {onclick}>{&listed.title}</button></li>)
    };
    let topic = |lessons: &[Listed]| {
        let topic =
            Some(lessons[0].topic.as_str()).filter(|topic| !topic.is_empty()).unwrap_or("On this site");
        html!(<div><h3>{topic}</h3><ul class="sheet-list">{for lessons.iter().map(choice)}</ul></div>)
    };
    let catalogue = match &*lessons {
        Ok(lessons) => {
            html!(<div class="catalogue">{for lessons.chunk_by(|one, next| one.topic == next.topic).map(topic)}</div>)
        }
        Err(message) => html!(<p class="session-notice" role="alert">{message}</p>),
    };
    let from_file = open.clone();
    let choose_file = move |change: Event| {
        let file = change.target_unchecked_into::<HtmlInputElement>().files().and_then(|files| files.get(0));
        // A little more than a lesson may have is enough for the reader to refuse it.
        let Some(Ok(start)) = file.map(|file| file.slice_with_i32_and_i32(0, MAX_BYTES as i32 + 4)) else {
            return;
        };
        let open = from_file.clone();
        spawn_local(async move {
            let text = JsFuture::from(start.text()).await.ok().and_then(|text| text.as_string());
            open.emit(LessonSource::Markdown(text.unwrap_or_default()));
        });
    };
    html! {
        <>
            {catalogue}
            <label class="own-lesson">
                {"Open your own lesson"}
                <input type="file" accept=".md,.markdown,.txt" onchange={choose_file} />
            </label>
        </>
    }
}
