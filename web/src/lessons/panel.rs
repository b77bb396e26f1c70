//! The open lesson's stage: its prose, the reader's prediction, and then the analysis's answer.

use irlens_formats::lesson::{Ask, Prose, Reveal};
use irlens_formats::link::LessonSource;
use irlens_ide::page::Side;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::exercise::{Checking, edit_mark, prediction_mark};
use super::prose;
use crate::app::{Dispatch, Intent};
use crate::session::{OpenLesson, Session, Wanted, is_embedded, use_session};
use crate::ui::Terms;

#[derive(Properties, Clone, PartialEq)]
pub struct PanelProps {
    pub session: Session,
    /// Gives a line's finished annotation as plain text. `None` while the analysis is still to come.
    #[prop_or_default]
    pub annotation: Option<Callback<u32, String>>,
    /// The line that the present step is about.
    pub step_line: Option<u32>,
    pub checking: Checking,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn LessonPanel(props: &PanelProps) -> Html {
    use_session(&props.session);
    let prediction = use_state(String::new);
    let (heading, body, outcome) = (use_node_ref(), use_node_ref(), use_node_ref());
    let open = props.session.lesson();

    // The button that was pressed is gone, so the focus moves to what there is to read next.
    let shown = open.as_ref().map(|open| (open.lesson.title.clone(), open.stage, open.revealed));
    let (targets, setter) = ((heading.clone(), outcome.clone(), body.clone()), prediction.setter());
    use_effect_with(shown, move |shown| {
        let revealed = matches!(shown, Some((_, _, true)));
        if !revealed {
            setter.set(String::new());
            targets.2.cast::<HtmlElement>().inspect(|body| body.set_scroll_top(0));
        }
        let target = if revealed { targets.1 } else { targets.0 };
        if !is_embedded() || gloo::utils::document().has_focus().unwrap_or(false) {
            target.cast::<HtmlElement>().map(|target| target.focus());
        }
    });

    let Some(open) = open else { return Html::default() };
    let stage = open.current();
    // The question stays in view while what leads up to it scrolls.
    let asking = stage.reveal.as_ref().filter(|_| !open.revealed);
    let (context, question) = stage.prose.split_at(stage.prose.len().saturating_sub(asking.is_some().into()));
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="lesson-title">
                <h2 ref={heading} tabindex="-1">{&open.lesson.title}{" · "}<span>{&stage.title}</span></h2>
                {navigation(&props.session, &open)}
            </div>
            <div class="lesson-body" tabindex="0" ref={body}>
                {prose::render(context)}
                <Terms text={stage.prose.iter().map(Prose::text).collect::<Vec<_>>().join(" ")} />
                if let Some(reveal) = stage.reveal.as_ref().filter(|_| open.revealed) {
                    <div class="lesson-outcome" ref={outcome} tabindex="-1" role="group" aria-label="Answer">
                        if !prediction.trim().is_empty() {
                            <p>{"You predicted: "}<code>{&*prediction}</code></p>
                            {reveal.ask.as_ref().and_then(|ask| prediction_mark(props, ask, &prediction))}
                        }
                        {answers(props, reveal)}
                        {prose::render(&reveal.prose)}
                    </div>
                }
            </div>
            if let Some(reveal) = asking {
                <div class="lesson-question" role="group" aria-label="Question" tabindex="0">
                    {prose::render(question)}
                    if reveal.wants_edits() {
                        {edit_form(props, reveal, if stage.place.tab == "diff" { Side::Other } else { Side::Source })}
                    } else {
                        {prediction_form(&props.session, &prediction, reveal.ask.as_ref())}
                    }
                </div>
            }
        </section>
    }
}

fn navigation(session: &Session, open: &OpenLesson) -> Html {
    let go = |source: &LessonSource, stage| {
        let (session, source) = (session.clone(), source.clone());
        Callback::from(move |_| session.open(Wanted::Stage(source.clone(), stage)))
    };
    let count = open.lesson.stages.len();
    let (closing, restoring) = (session.clone(), session.clone());
    let (source, stage) = (open.source.clone(), open.stage);
    let restore = move |_| restoring.open(Wanted::UneditedStage(source.clone(), stage));
    html! {
        <div class="lesson-stages">
            if session.has_draft() {
                <button type="button" title="This stage shows your edits, which stay among your drafts"
                    onclick={restore}>{"Show the original"}</button>
            }
            <button type="button" disabled={open.stage == 0} onclick={go(&open.source, open.stage.saturating_sub(1))}>
                {"Previous stage"}
            </button>
            <span>{format!("{} of {count}", open.stage + 1)}</span>
            if open.stage + 1 < count {
                <button type="button" onclick={go(&open.source, open.stage + 1)}>{"Next stage"}</button>
            } else if let Some(next) = &open.next {
                <button type="button" onclick={go(next, 0)}>{"Next lesson"}</button>
            }
            if !is_embedded() {
                <button type="button" aria-label="Close the lesson" onclick={move |_| closing.open(Wanted::OwnText)}>{"×"}</button>
            }
        </div>
    }
}

fn edit_form(props: &PanelProps, reveal: &Reveal, side: Side) -> Html {
    let session = props.session.clone();
    html! {
        <>
            <div class="lesson-stages">
                <button type="button" onclick={props.dispatch.reform(|_| Intent::CheckEdit)}>{"Check"}</button>
                <button type="button" onclick={move |_| session.reveal()}>{"Reveal"}</button>
            </div>
            <div role="status" aria-label="Mark">{edit_mark(props, reveal, side)}</div>
        </>
    }
}

fn prediction_form(session: &Session, prediction: &UseStateHandle<String>, ask: Option<&Ask>) -> Html {
    let (session, setter) = (session.clone(), prediction.setter());
    let onsubmit = move |submit: SubmitEvent| {
        submit.prevent_default();
        session.reveal();
    };
    let oninput =
        move |input: InputEvent| setter.set(input.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <form class="lesson-prediction" {onsubmit}>
            <label>
                {"Your prediction"}
                <input value={(**prediction).clone()} {oninput} placeholder={ask.map(Ask::hint)} autocomplete="off" spellcheck="false" />
            </label>
            <button type="submit">{"Reveal"}</button>
        </form>
    }
}

fn answers(props: &PanelProps, reveal: &Reveal) -> Html {
    let found = reveal.answers.iter().map(|answer| Some((answer, props.annotation_of(answer)?)));
    let Some(found) = found.collect::<Option<Vec<_>>>() else {
        return html!(<p aria-busy="true">{"Analysing…"}</p>);
    };
    html! {
        <>
            <dl class="lesson-answers">
                for (answer, annotation) in &found {
                    <dt>{&answer.line}</dt>
                    <dd>{if annotation.is_empty() { "no annotation" } else { annotation }}</dd>
                }
            </dl>
            if !found.iter().all(|(answer, annotation)| answer.agrees_with(annotation)) {
                <p class="lesson-differs">
                    {"This is the answer for the code and switches that you have now. The text below was written for another."}
                </p>
            }
        </>
    }
}
