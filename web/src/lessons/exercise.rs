//! The marks of a lesson's exercises: for a prediction, and for an edit.

use std::rc::Rc;

use irlens_core::view::{Selected, Selection};
use irlens_formats::lesson::{Answer, Ask, MAX_BYTES, Reveal};
use irlens_ide::page::{Results, Side};
use yew::prelude::*;

use super::panel::PanelProps;
use crate::app::Intent;
use crate::ui;

/// How far the check has got of whether the present text keeps the stage's meaning.
#[derive(Clone, PartialEq)]
pub enum Checking {
    Unasked,
    UnderWay,
    Done(Rc<Results>),
}

impl PanelProps {
    pub(super) fn text(&self, side: Side) -> String {
        self.session.text(side).slice(0, MAX_BYTES as u32).into()
    }

    /// None while the analysis is still to come.
    pub(super) fn annotation_of(&self, answer: &Answer) -> Option<String> {
        let (annotation, line) = (self.annotation.as_ref()?, answer.find_line(&self.text(Side::Source)));
        Some(line.map(|line| annotation.emit(line as u32)).unwrap_or_default())
    }
}

fn verdict(is_right: bool, words: &str, reason: Html) -> Html {
    html!(<p class="lesson-mark"><span class={classes!("tag", if is_right { "good" } else { "bad" })}>{words}</span>{" "}{reason}</p>)
}

/// A button that opens the explanation of the line's value or block.
fn why(props: &PanelProps, answer: &Answer, bit: Option<usize>) -> Html {
    let what = answer
        .line
        .strip_suffix(':')
        .map_or(Selected::Value(answer.line.clone()), |label| Selected::Block(format!("%{label}")));
    let selection = Selection { bit: bit.map(|bit| bit as u32), ..what.into() };
    html!(<>{" "}<button type="button" onclick={props.dispatch.reform(move |_| Intent::Select(Some(selection.clone())))}>{"Why?"}</button></>)
}

pub(super) fn prediction_mark(props: &PanelProps, ask: &Ask, prediction: &str) -> Option<Html> {
    let text = match ask.line() {
        Some(line) => props.annotation_of(line)?,
        None => props
            .text(Side::Source)
            .lines()
            .nth(props.step_line.filter(|_| props.annotation.is_some())? as usize)?
            .into(),
    };
    Some(match ask.mark(prediction, &text)? {
        mark if mark.is_right => verdict(true, "Right", Html::default()),
        mark => verdict(
            false,
            "Not quite",
            html!(<>{ui::message(&mark.correction)}{ask.line().map(|line| why(props, line, mark.bit))}</>),
        ),
    })
}

pub(super) fn edit_mark(props: &PanelProps, reveal: &Reveal, side: Side) -> Html {
    let results = match &props.checking {
        Checking::Done(results) if props.annotation.is_some() => results,
        Checking::Unasked => return Html::default(),
        _ => return html!(<p aria-busy="true">{"Checking…"}</p>),
    };
    let not_yet = |reason| verdict(false, "Not yet", reason);
    let Some((judgement, word)) =
        results.judgement.as_ref().zip(results.verdicts.first().and_then(Option::as_deref))
    else {
        return not_yet("The text has no function to check.".into());
    };
    let reason = ui::rich_text(&judgement.explanation.title, None);
    let unmet = |goal: &&Answer| !goal.agrees_with(&props.annotation_of(goal).unwrap_or_default());
    if !["proved", "partial"].contains(&word) {
        not_yet(html!(<>{"The code must keep its meaning, and that is "}{reason}</>))
    } else if let Some(lost) = reveal.kept.iter().find(|kept| !props.text(side).contains(*kept)) {
        not_yet(ui::message(&format!("The text must still have `{lost}`.")))
    } else if let Some(goal) = reveal.goals.iter().find(unmet) {
        let (wanted, found) = (
            goal.expected.as_deref().unwrap_or_default(),
            props.annotation_of(goal).filter(|it| !it.is_empty()),
        );
        let said = found.map_or("nothing".into(), |it| format!("`{it}`"));
        not_yet(
            html!(<>{ui::message(&format!("The analysis says {said} of `{}`, and not `{wanted}`.", goal.line))}{why(props, goal, None)}</>),
        )
    } else {
        verdict(true, "Right", html!(<>{"The goal holds, and the meaning is kept: "}{reason}</>))
    }
}
