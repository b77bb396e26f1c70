//! The list of what the optimiser has left in the whole text.

use std::rc::Rc;

use irlens_core::view::{Action, FindingKind, Selection, counted};
use irlens_ide::page::{Found, Results, finder};
use yew::prelude::*;

use crate::app::{Dispatch, Intent};

/// The list grows by so many rows at a time.
const ROWS: usize = 200;

#[derive(Properties, PartialEq)]
pub struct FindingsProps {
    pub results: Rc<Results>,
    pub is_finished: bool,
    /// The function on show, by its place in the text, and the selection.
    pub chosen: Option<(u32, Selection)>,
    /// Of the chosen finding's rewrite.
    pub verdict: Html,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn FindingsPane(
    FindingsProps { results, is_finished, chosen, verdict, dispatch }: &FindingsProps,
) -> Html {
    let (only, most) = (use_state(|| None::<FindingKind>), use_state(|| ROWS));
    let count = |kind| results.findings.iter().filter(|found| found.finding.kind == kind).count();
    let filter = |kind: FindingKind| {
        let (only, is_on) = (only.clone(), *only == Some(kind));
        html! {
            if is_on || count(kind) > 0 {
                <button type="button" aria-pressed={is_on.to_string()} onclick={move |_| only.set((!is_on).then_some(kind))}>
                    {format!("{} {}", kind.word(), count(kind))}
                </button>
            }
        }
    };
    let mut listed = Vec::from_iter(
        results.findings.iter().filter(|found| only.is_none_or(|kind| found.finding.kind == kind)),
    );
    listed.sort_by_key(|found| found.rank());
    let row = |&found: &&Found| {
        let is_chosen =
            chosen.as_ref().is_some_and(|it| it.0 == found.function && it.1 == found.finding.question);
        let (finding, own) = (&found.finding, found.clone());
        let apply = dispatch.reform(|_| Intent::Act(Action::Rewrite { command: finder().command.into() }));
        html! {
            <li>
                <button type="button" class="row" aria-current={is_chosen.then_some("true")}
                    onclick={dispatch.reform(move |_| Intent::Finding(own.clone().into()))}>
                    <span class="tag notable">{finding.kind.word()}</span>{" "}
                    <span class="code">{finding.message.to_string()}</span>{" "}<small>{found.whereabouts()}</small>
                </button>
                if is_chosen && finding.is_rewrite {
                    <div class="remedy">
                        <button type="button" onclick={apply}>{if finding.kind == FindingKind::RedundantLoad { "Apply GVN" } else { "Apply" }}</button>
                        {verdict.clone()}
                    </div>
                }
            </li>
        }
    };
    let more = most.clone();
    html! {
        <>
            <div class="pane-bar" role="group" aria-label="Kinds of finding">
                <span class="faint" role="status">{counted(results.findings.len(), "finding")}{(!is_finished).then_some(" so far")}</span>
                {for FindingKind::ALL.map(filter)}
            </div>
            <ol class="findings scrolling" aria-label="Findings">
                {for listed.iter().take(*most).map(row)}
                if listed.len() > *most {
                    <li><button type="button" onclick={move |_| more.set(*more + ROWS)}>{"Show more"}</button></li>
                } else if *is_finished && results.findings.is_empty() {
                    <li class="faint">{"The analyses find nothing that the optimiser has left. A function with errors is passed over."}</li>
                }
            </ol>
        </>
    }
}
