//! Whether a rewrite is right, and both runs on a counterexample, side by side.

use std::rc::Rc;

use irlens_core::view::{RunStep, Settings};
use irlens_ide::page::{DIFF_RUN_STEP, Judgement, Position, Range, Side, verifier};
use yew::prelude::*;

use super::dialog::DialogButton;
use super::{explanation, keep_in_sight, rich, switches};
use crate::app::{Dispatch, Intent};

/// So many steps are drawn, up to the present one.
const MOST_SHOWN: usize = 200;

#[derive(Properties, PartialEq)]
pub struct VerdictProps {
    pub judgement: Rc<Judgement>,
    /// None where the runs part.
    pub step: Option<usize>,
    /// The text that has the second version.
    pub second: Side,
    /// The verifier's settings, if they can be changed here.
    pub limits: Option<Settings>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn VerdictView(props @ VerdictProps { judgement, second, limits, dispatch, .. }: &VerdictProps) -> Html {
    let mend = |(text, range): &(String, Option<Range>)| {
        let (second, dispatch) = (*second, dispatch.clone());
        let apply = range.map(|range| html!(<button type="button" onclick={dispatch.reform(move |_| Intent::Mend(second, range))}>{"Apply"}</button>));
        html!(<p>{rich::message(&format!("It is mended if you {text}. "))}{apply}</p>)
    };
    let limits = limits.clone().map(|settings| {
        let dispatch = dispatch.clone();
        let content = move |_| html!(<div class="switches">{switches::switches(verifier().switches.iter(), &settings, &dispatch)}</div>);
        html!(<DialogButton label="Limits of the verifier" face={html!({"Limits…"})} content={Callback::from(content)} />)
    });
    html! {
        <section class="verdict prose scrolling" aria-label="Verdict" tabindex="0">
            <div class="verdict-line"><p>{rich::html(&judgement.explanation.title, None)}</p>{limits}</div>
            {for judgement.explanation.sections.iter().map(|section| explanation::section(section, None))}
            {for judgement.mends.iter().map(mend)}
            if let Some(runs) = &judgement.runs { {both_runs(props, runs)} }
        </section>
    }
}

/// The run that gets to the parting sooner waits there for the other.
fn both_runs(
    VerdictProps { step, second, dispatch, .. }: &VerdictProps,
    runs: &[(Vec<RunStep>, usize); 2],
) -> Html {
    let parting = runs[0].1.max(runs[1].1);
    let last = parting + runs.iter().map(|(steps, own)| steps.len() - 1 - own).max().unwrap_or(0);
    let now = step.unwrap_or(parting).min(last);
    let button = |label: &'static str, to: usize| {
        let onclick = dispatch.reform(move |_| {
            Intent::set(DIFF_RUN_STEP, if to == parting { String::new() } else { to.to_string() })
        });
        html!(<button type="button" aria-disabled={(to == now).then_some("true")} {onclick}>{label}</button>)
    };
    let column = |(place, (steps, own)): (usize, &(Vec<RunStep>, usize))| {
        let reached = (now.min(*own) + now.saturating_sub(parting)).min(steps.len() - 1);
        let (title, side) = [("First run", Side::Source), ("Second run", *second)][place];
        html!(<RunColumn {title} {side} steps={steps[..=reached].to_vec()} parting={(now >= parting).then_some(*own)} dispatch={dispatch.clone()} />)
    };
    html! {
        <>
            <div class="run-controls" role="group" aria-label="Step both runs">
                {button("Start", 0)}{button("Back", now.saturating_sub(1))}{button("Step", (now + 1).min(last))}
                {button("Where they part", parting)}{button("End", last)}
            </div>
            <div class="runs">{for runs.iter().enumerate().map(column)}</div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct RunProps {
    title: &'static str,
    side: Side,
    steps: Vec<RunStep>,
    parting: Option<usize>,
    dispatch: Dispatch,
}

#[function_component]
fn RunColumn(RunProps { title, side, steps, parting, dispatch }: &RunProps) -> Html {
    let list = use_node_ref();
    use_effect_with((steps.len(), list.clone()), |(_, list)| keep_in_sight(list, "[aria-current]"));
    let row = |(place, step): (usize, &RunStep)| {
        let (side, start) = (*side, Position { line: step.line - 1, column: 0 });
        html! {
            <li>
                <button type="button" class={classes!("row", (Some(place) == *parting).then_some("parts"))}
                    aria-current={(place + 1 == steps.len()).then_some("step")}
                    onclick={dispatch.reform(move |_| Intent::GoTo(side, Range { start, end: start }))}>
                    <small>{step.line}</small>{" "}<span class="code">{&step.text}</span>
                    if Some(place) == *parting { {" "}<span class="tag bad">{"they part"}</span> }
                </button>
            </li>
        }
    };
    let rows = steps.iter().enumerate().skip(steps.len().saturating_sub(MOST_SHOWN)).map(row);
    html!(<div><h3>{title}</h3><ol class="scrolling" aria-label={*title} ref={list}>{for rows}</ol></div>)
}
