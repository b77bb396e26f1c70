//! Making links and the snippet that embeds one.

use irlens_core::view::page::DIFF_TAB;
use irlens_formats::Code;
use irlens_formats::link::{Content, Link, LinkError, MAX_TEXT_BYTES};
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

use super::{Place, Session, SessionProps, history};
use crate::clipboard;
use crate::ui::DialogButton;

/// Some mail and chat programs cut links that are longer.
const COMFORTABLE_LENGTH: usize = 8000;

#[derive(Properties, Clone, PartialEq)]
pub struct ShareProps {
    pub session: Session,
    /// Asks for the present function as a text of its own. `None` if there is no other function.
    pub function_text: Option<Callback<Callback<String>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Text,
    Function,
    Stage,
    Lesson,
}

impl Scope {
    fn label(self) -> &'static str {
        match self {
            Scope::Text => "The whole text, as you see it now",
            Scope::Function => "Only this function",
            Scope::Stage => "The lesson, at this stage",
            Scope::Lesson => "The lesson, from its start",
        }
    }
}

impl Session {
    /// The fragment of a link, or `None` while the function's text is still to come.
    fn fragment(&self, scope: Scope, function: Option<&str>) -> Option<Result<String, LinkError>> {
        let place = self.0.state.borrow().place.clone();
        let content = match scope {
            Scope::Text => {
                let texts = self.texts();
                if texts.length() as usize > MAX_TEXT_BYTES {
                    return Some(Err(LinkError::TooLarge));
                }
                Content::Code(texts.to_code(), place)
            }
            Scope::Function => {
                let other = if place.tab == DIFF_TAB { self.texts().other.into() } else { String::new() };
                Content::Code(Code { source: function?.to_owned(), other }, Place { copy: 0, ..place })
            }
            Scope::Stage | Scope::Lesson => {
                let open = self.lesson()?;
                Content::Lesson {
                    source: open.source,
                    stage: if scope == Scope::Stage { open.stage } else { 0 },
                }
            }
        };
        Some(Link { content, embedded: false }.encode())
    }
}

#[function_component]
pub fn ShareButton(props: &ShareProps) -> Html {
    let props = props.clone();
    html!(<DialogButton label="Share" content={Callback::from(move |_| html!(<ShareForm ..props.clone() />))} />)
}

#[function_component]
fn ShareForm(ShareProps { session, function_text }: &ShareProps) -> Html {
    let in_lesson = session.lesson().is_some();
    let scope = use_state_eq(|| if in_lesson { Scope::Lesson } else { Scope::Text });
    let function = use_state_eq(|| None::<String>);
    let (ask, setter) = (function_text.clone(), function.setter());
    use_effect_with(*scope, move |&scope| {
        if let (Scope::Function, Some(ask)) = (scope, ask) {
            ask.emit(Callback::from(move |text| setter.set(Some(text))));
        }
    });
    let fragment =
        use_memo((*scope, (*function).clone()), |(scope, text)| session.fragment(*scope, text.as_deref()));

    let scopes = [
        (Scope::Lesson, in_lesson),
        (Scope::Stage, in_lesson),
        (Scope::Text, true),
        (Scope::Function, function_text.is_some()),
    ];
    let choices = scopes.into_iter().filter(|&(_, offered)| offered).map(|(choice, _)| {
        let setter = scope.setter();
        html! {
            <label>
                <input type="radio" name="scope" checked={*scope == choice} onchange={move |_| setter.set(choice)} />
                {choice.label()}
            </label>
        }
    });
    let advice = if *scope == Scope::Text && function_text.is_some() {
        " Share only this function instead."
    } else {
        ""
    };
    html! {
        <>
            <p>{"The link itself holds the code. Nothing is uploaded, and whoever has the link can read it."}</p>
            if in_lesson || function_text.is_some() {
                <fieldset class="share-scope"><legend>{"What to share"}</legend>{for choices}</fieldset>
            }
            {match &*fragment {
                None => Html::default(),
                Some(Err(error)) => html!(<p class="session-notice" role="alert">{format!("{error}{advice}")}</p>),
                Some(Ok(fragment)) => links(fragment, advice),
            }}
        </>
    }
}

fn links(fragment: &str, advice: &str) -> Html {
    let link = history::address(fragment);
    let embedded = history::address(&format!("embed=1&{fragment}")).replace('&', "&amp;");
    let snippet = format!(
        r#"<iframe src="{embedded}" title="IR Lens" width="100%" height="420" loading="lazy"></iframe>"#
    );
    let length = link.len();
    html! {
        <>
            if length > COMFORTABLE_LENGTH {
                <p class="session-notice" role="alert">
                    {format!("This link has {length} characters, and mail or chat programs may cut it off.{advice}")}
                </p>
            }
            <Copyable label="Link" action="Copy link" text={link} />
            <Copyable label="Embed in slides or a blog" action="Copy snippet" text={snippet} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CopyableProps {
    label: AttrValue,
    action: AttrValue,
    text: AttrValue,
}

#[function_component]
fn Copyable(CopyableProps { label, action, text }: &CopyableProps) -> Html {
    let field = use_node_ref();
    let outcome = use_state(|| (AttrValue::default(), ""));
    let setter = outcome.setter();
    let copy = use_callback((field.clone(), text.clone()), move |_: MouseEvent, (field, text)| {
        let (field, text, setter) = (field.cast::<HtmlInputElement>(), text.clone(), setter.clone());
        spawn_local(async move {
            if clipboard::copy(&text).await {
                return setter.set((text, "Copied."));
            }
            field.inspect(|field| field.select());
            setter.set((text, "The browser refused. The text is selected: copy it with the keyboard."));
        });
    });
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="copyable">
            <label>{label}<input ref={field} readonly=true value={text} onfocus={select} /></label>
            <button type="button" onclick={copy}>{action}</button>
            <small aria-live="polite">{if outcome.0 == *text { outcome.1 } else { "" }}</small>
        </div>
    }
}

/// In the compact view: opens what it shows at present in the full page.
#[function_component]
pub fn OpenInFull(SessionProps { session }: &SessionProps) -> Html {
    let session = session.clone();
    let update = move |click: MouseEvent| {
        let scope = if session.lesson().is_some() { Scope::Stage } else { Scope::Text };
        if let Some(Ok(fragment)) = session.fragment(scope, None) {
            click.target_unchecked_into::<HtmlAnchorElement>().set_href(&history::address(&fragment));
        }
    };
    let href = history::address(&history::fragment().replace("embed=1", ""));
    html!(<a class="open-in-full" {href} target="_blank" rel="noopener" onclick={update}>{"Open in IR Lens"}</a>)
}
