//! The Export dialog: a choice of form, a preview, and ways to take the text away.

use std::rc::Rc;

use futures_util::StreamExt;
use gloo::file::{Blob, ObjectUrl};
use irlens_core::Language;
use irlens_core::view::Section;
use irlens_ide::page::{Export, Pane, Reply, Request, Status, View};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{DialogButton, rich};
use crate::analyst::Analyst;
use crate::clipboard;
use crate::session::Session;

/// Bytes of a text that the preview shows.
const PREVIEW: usize = 20_000;

#[derive(Properties, Clone, PartialEq)]
pub struct ExportProps {
    pub analyst: Analyst,
    pub session: Session,
    /// It opens on the comment for a review.
    pub is_comment: bool,
    pub view: View,
    pub status: Rc<Status>,
    /// What jobs have found of the explanation, and of the verdict.
    pub found: Rc<[Vec<Section>; 2]>,
}

#[function_component]
pub fn ExportMenu(props: &ExportProps) -> Html {
    let props = props.clone();
    let label = if props.is_comment { "Comment" } else { "Export" };
    html!(<DialogButton {label} content={Callback::from(move |_| html!(<ExportForm ..props.clone() />))} />)
}

/// Each form that this view has, with its label and its file's suffix.
fn forms(view: &View, status: &Status) -> Vec<(Export, String, &'static str)> {
    if view.shows_pair() {
        return vec![(Export::Diff, "Diff as Markdown".into(), "md"), (Export::Json, "JSON".into(), "json")];
    }
    let is_mir = status.facts.as_ref().is_some_and(|facts| facts.language == Language::Mir);
    let (code, pane) = (if is_mir { "mir" } else { "ll" }, view.shown_pane());
    let graph = if pane == Pane::Dominators { "Dominator tree" } else { "Graph" };
    let explained = match view.selection {
        _ if view.shows_steps() => "Steps so far",
        Some(_) => "Explanation",
        None => "Summary",
    };
    let mut forms = vec![
        (Export::Listing, "Listing as Markdown".into(), "md"),
        (Export::Explanation, format!("{explained} as Markdown"), "md"),
        (Export::Comment, "Comment for a review".into(), "md"),
        (Export::Pane, format!("{} as Markdown", pane.title()), "md"),
        (Export::Json, "JSON".into(), "json"),
        (Export::Rewritten, "Rewritten text".into(), code),
        (Export::LitTest, "lit test".into(), code),
        (Export::Svg, format!("{graph} as SVG"), "svg"),
        (Export::Dot, format!("{graph} as DOT"), "dot"),
    ];
    forms.retain(|(form, ..)| match form {
        Export::Rewritten => view.about().emits.is_some(),
        Export::Pane => !matches!(pane, Pane::Graph | Pane::Dominators | Pane::Source),
        _ => true,
    });
    forms
}

/// How a form differs from what is on show, where it has no room to say so itself.
fn remark(form: Export, view: &View) -> Option<&'static str> {
    match form {
        Export::Json if view.shows_pair() => Some("The pair that is open."),
        Export::Json if view.step.is_some() => Some("The finished result, whatever the step."),
        Export::Comment => {
            Some("Its link holds this function, what that needs, and this view. It holds no source file.")
        }
        Export::Rewritten => Some("The whole text, with every function rewritten."),
        _ => None,
    }
}

async fn export(analyst: &Analyst, view: &View, form: Export, found: &[Section]) -> Result<String, String> {
    let (sender, mut replies) = yew::platform::pinned::mpsc::unbounded();
    analyst.ask(&Request::Export(view.clone().into(), form, found.into()), move |reply| {
        _ = sender.send_now(reply)
    });
    match replies.next().await {
        Some(Reply::Text(text)) => text,
        Some(Reply::Panic(cause)) => Err(cause),
        _ => unreachable!("an export is answered with a text, unless the worker stops"),
    }
}

#[function_component]
fn ExportForm(ExportProps { analyst, session, is_comment, view, status, found }: &ExportProps) -> Html {
    let chosen = use_state_eq(|| match is_comment {
        _ if view.shows_pair() => Export::Diff,
        true => Export::Comment,
        false => Export::Listing,
    });
    let answer = use_state(|| None::<(Export, Result<AttrValue, String>)>);
    let (analyst, session, setter) = (analyst.clone(), session.clone(), answer.setter());
    use_effect_with((*chosen, view.clone(), found.clone()), move |(form, view, found)| {
        let (form, view, found) = (*form, view.clone(), found.clone());
        spawn_local(async move {
            let text = async {
                let mut text =
                    export(&analyst, &view, form, &found[usize::from(form != Export::Explanation)]).await?;
                if form == Export::Comment {
                    text += &session.link_line(&export(&analyst, &view, Export::Function, &[]).await?);
                }
                Ok(text.into())
            };
            setter.set(Some((form, text.await)));
        });
    });
    let forms = forms(view, status);
    let suffix = forms.iter().find(|(form, ..)| *form == *chosen).map_or("txt", |&(.., suffix)| suffix);
    let function = view.function.as_ref().map_or("function", |function| &function.name);
    let file = match function.replace(|sign: char| !sign.is_alphanumeric(), "_") {
        _ if view.shows_pair() => format!("diff.{suffix}"),
        function => format!("{function}.{}.{suffix}", view.about().command),
    };
    let choice = |&(form, ref label, _): &(Export, String, &str)| {
        let setter = chosen.setter();
        html!(<label><input type="radio" name="form" checked={*chosen == form} onchange={move |_| setter.set(form)} />{label}</label>)
    };
    html! {
        <div class="export">
            <div class="forms" role="radiogroup" aria-label="Form">{for forms.iter().map(choice)}</div>
            {match answer.as_ref().filter(|(form, _)| *form == *chosen) {
                None => html!(<p class="preview faint">{"Working…"}</p>),
                Some((_, Err(cause))) => html!(<p class="preview" role="alert">{rich::message(&format!("There is none: {cause}."))}</p>),
                Some((_, Ok(text))) => html!(<Exported {text} {file} remark={remark(*chosen, view)} />),
            }}
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ExportedProps {
    text: AttrValue,
    file: AttrValue,
    remark: Option<&'static str>,
}

#[function_component]
fn Exported(ExportedProps { text, file, remark }: &ExportedProps) -> Html {
    let address = use_memo(text.clone(), |text| {
        ObjectUrl::from(Blob::new_with_options(text.as_str(), Some("application/octet-stream")))
    });
    let outcome = use_state_eq(|| "");
    let (copied, setter) = (text.clone(), outcome.setter());
    let copy = move |_| {
        let (text, setter) = (copied.clone(), setter.clone());
        spawn_local(async move {
            let is_copied = clipboard::copy(&text).await;
            setter.set(if is_copied { "Copied." } else { "The browser refused. Download it instead." });
        });
    };
    html! {
        <>
            <pre class="preview scrolling" tabindex="0" role="group" aria-label="Preview">
                {&text[..text.floor_char_boundary(PREVIEW)]}{(text.len() > PREVIEW).then_some("\n… The preview ends here. Copy and Download have it all.")}
            </pre>
            <div class="pane-bar">
                <small class="faint">{*remark}</small>
                <small class="spacer" aria-live="polite">{*outcome}</small>
                <button type="button" onclick={copy}>{"Copy"}</button>
                <a class="action" href={address.to_string()} download={file}>{"Download"}</a>
            </div>
        </>
    }
}
