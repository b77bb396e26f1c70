//! The algorithm's own tables at a step, and the steps that led there.

use std::rc::Rc;

use irlens_core::view::Selection;
use irlens_ide::page::{Motion, StateTable, Stepping};
use yew::prelude::*;

use super::{counted, explanation, keep_in_sight, rich};
use crate::app::{Dispatch, Intent};

#[derive(Properties, PartialEq)]
pub struct StateProps {
    pub stepping: Rc<Stepping>,
    pub selection: Option<Selection>,
}

#[function_component]
pub fn StatePane(StateProps { stepping, selection }: &StateProps) -> Html {
    let pane = use_node_ref();
    use_effect_with((stepping.clone(), pane.clone()), |(_, pane)| keep_in_sight(pane, ".fresh"));
    let table = |table: &StateTable| {
        let rows = table.rows.iter().map(|row| (row.is_fresh.then_some("fresh"), &row.cells[..]));
        html! {
            <div>
                <h2>{&table.title}</h2>
                if table.rows_before > 0 { <p class="faint">{counted(table.rows_before, "earlier row")}</p> }
                if table.rows.is_empty() {
                    <p class="faint">{"empty"}</p>
                } else {
                    {explanation::table(&table.columns, rows, selection.as_ref())}
                }
                if table.rows_after > 0 { <p class="faint">{counted(table.rows_after, "later row")}</p> }
            </div>
        }
    };
    html! {
        <div class="prose scrolling state" tabindex="0" ref={pane}>
            {stepping.climb.as_ref().map(super::lattice::climb)}
            {for stepping.tables.iter().map(table)}
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct LogProps {
    pub stepping: Rc<Stepping>,
    pub dispatch: Dispatch,
}

/// The latest steps, each indented under the query that it belongs to.
#[function_component]
pub fn StepLog(LogProps { stepping, dispatch }: &LogProps) -> Html {
    let pane = use_node_ref();
    use_effect_with((stepping.clone(), pane.clone()), |(_, pane)| keep_in_sight(pane, "li"));
    let outermost = stepping.log.iter().map(|&(_, depth, _)| depth).min().unwrap_or(0);
    html! {
        <div class="prose scrolling" tabindex="0" ref={pane}>
            <h2>{"Steps so far"}</h2>
            if stepping.log.is_empty() { <p class="faint">{"None yet. Take the next step to begin."}</p> }
            <ol class="log">
                for &(number, depth, ref sentence) in &stepping.log {
                    <li key={number}>
                        <button type="button" class="number" title="Go back to this step"
                            onclick={dispatch.reform(move |_| Intent::Step(Motion::To(number)))}>{number}</button>
                        <div class="indented" style={format!("--depth: {}", (depth - outermost).min(16))}>{rich::html(sentence, None)}</div>
                    </li>
                }
            </ol>
        </div>
    }
}
