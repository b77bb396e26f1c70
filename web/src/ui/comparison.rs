//! The Diff tab: the functions or passes to choose from, and the changes of one.

use std::rc::Rc;

use irlens_core::source::tidy;
use irlens_core::view::{About, DiffCounts, Settings, Switch, SwitchKind, Touch};
use irlens_core::view::{DiffPair, PairDiff};
use irlens_ide::page::DIFF_VERIFY;
use irlens_ide::page::{Comparison, DIFF_PAIR, DIFF_RAW, Results};
use irlens_ide::page::{DIFF_VERSUS, DIFF_WHY};
use yew::prelude::*;

use super::choices::{Choice, Choices};
use super::{DialogButton, value_of};
use super::{diff, is_checked, rich};
use crate::app::{Dispatch, Intent, Preferences};

#[derive(Properties, PartialEq)]
pub struct ComparisonProps {
    pub comparison: Rc<Comparison>,
    /// The counts and the verdicts of the first pairs, as far as their jobs have got.
    pub results: [Rc<Results>; 2],
    /// Whether every pair is to get a verdict.
    pub is_verified: bool,
    /// That of the open pair.
    pub verdict: Html,
    pub open: Rc<(u32, PairDiff)>,
    /// The pair that was asked for, which a link may get wrong.
    pub choice: Option<u64>,
    pub is_raw: bool,
    /// The diff's own switches.
    pub about: &'static About,
    pub settings: Settings,
    pub preferences: Preferences,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn ComparisonView(props: &ComparisonProps) -> Html {
    let ComparisonProps { comparison, results, open, dispatch, .. } = props;
    let hides_unchanged = use_state_eq(|| false);
    let choices =
        use_memo((comparison.clone(), results.clone(), *hides_unchanged), |(comparison, results, hides)| {
            rows(comparison, results)
                .into_iter()
                .filter(|choice| !(*hides && choice.is_faint))
                .collect::<Vec<_>>()
        });
    let pair = comparison.pairs.get(open.0 as usize);
    if pair.is_none() && comparison.refusal.is_none() {
        return html!(<div class="scrolling">{invitation()} if comparison.is_dump { {questions(props)} }</div>);
    }
    let on_choose = dispatch.reform(|index: u32| Intent::set(DIFF_PAIR, index.to_string()));
    let (hide, changed) = (
        hides_unchanged.setter(),
        results[0].counts.iter().filter(|counts| counts.renamed.total() > 0).count(),
    );
    html! {
        <div class="comparison">
            <div class="pairs">
                <div class="pane-bar">
                    <label title="Leave out those that are unchanged">
                        <input type="checkbox" checked={*hides_unchanged} onchange={move |change| hide.set(is_checked(change))} />
                        {format!("Changed only ({changed} of {})", results[0].counts.len())}
                    </label>
                    if !props.is_verified {
                        <button type="button" onclick={dispatch.reform(|_| Intent::set(DIFF_VERIFY, "on"))}>
                            {format!("Verify all {}", comparison.rewrite_count)}
                        </button>
                    }
                </div>
                if comparison.is_dump { {questions(props)} }
                if comparison.history.as_ref().is_some_and(Vec::is_empty) {
                    <p class="remark" role="status">{"No pass in the dump made, changed or removed such an instruction."}</p>
                }
                <Choices label={if comparison.is_dump || comparison.is_of_compilations { "Passes" } else { "Functions" }}
                    {choices} chosen={open.0} {on_choose} />
            </div>
            <div class="changes">
                if let Some(refusal) = &comparison.refusal { <p class="remark" role="alert">{rich::message(refusal)}</p> }
                {pair.map(|pair| changes(props, pair))}
            </div>
        </div>
    }
}

fn changes(props: &ComparisonProps, pair: &DiffPair) -> Html {
    let ComparisonProps { comparison, open, about, .. } = props;
    let left_out: Vec<_> =
        open.1.left_out.iter().filter_map(|name| Some(about.switch(name)?.label)).collect();
    html! {
        <>
            {bar(props, pair)}
            {props.verdict.clone()}
            if let Some(missing) = props.choice.filter(|&choice| choice >= comparison.pairs.len() as u64) {
                <p class="remark" role="alert">{format!("There is no pair {missing}, so another is shown.")}</p>
            }
            if open.1.has_errors {
                <p class="remark">{"One version has errors, so its text is compared as it is written."}</p>
            }
            if open.1.follows_loop_pass { <p class="remark">{PairDiff::AFTER_LOOP_PASS}</p> }
            if !left_out.is_empty() { <p class="remark faint">{format!("Left out: {}.", left_out.join(", "))}</p> }
            if open.1.hunks.is_empty() {
                <p class="remark">{if open.1.raw.total() > 0 && left_out.is_empty() { "No change but in names and numbering." } else { "No change." }}</p>
            } else {
                {diff::hunks(&open.1, props.preferences.prefers_unified)}
            }
        </>
    }
}

/// The fields that ask about one text.
fn questions(ComparisonProps { about, settings, dispatch, .. }: &ComparisonProps) -> Html {
    let field = |(name, placeholder): (&'static str, &'static str)| {
        let switch = about.switch(name)?;
        let onchange = dispatch.reform(move |change: Event| Intent::AskDiff(name, value_of(change)));
        Some(html! {
            <label title={switch.help}>{switch.label}
                <input type="search" spellcheck="false" autocomplete="off" {placeholder} {onchange} value={settings.value(switch).to_owned()} />
            </label>
        })
    };
    let fields = [(DIFF_WHY, "a line, or some text"), (DIFF_VERSUS, "a function")];
    html!(<div class="questions">{for fields.into_iter().filter_map(field)}</div>)
}

/// Every pair, or those that touched the instruction that was asked about.
fn rows(all: &Comparison, [results, judged]: &[Rc<Results>; 2]) -> Vec<Choice> {
    let row = |index: usize, note: String, is_faint: bool| {
        let (pair, verdict) = (&all.pairs[index], judged.verdicts.get(index).and_then(Option::as_ref));
        let is_faint = is_faint && verdict.is_none_or(|word| word != "refuted");
        let note = verdict.filter(|_| !is_faint).map_or(note.clone(), |word| format!("{note}, {word}"));
        Choice {
            index: index as u32,
            title: pair.title(),
            alias: pair.name.clone().unwrap_or_default(),
            note,
            is_faint,
        }
    };
    if let Some(history) = &all.history {
        let note = |touches: &[Touch]| {
            let more =
                if touches.len() > 1 { format!(" and {} more", touches.len() - 1) } else { String::new() };
            format!("{} {}{more}", touches[0].fate, tidy(&touches[0].line.text))
        };
        return history
            .chunk_by(|a, b| a.pair == b.pair)
            .map(|own| row(own[0].pair as usize, note(own), false))
            .collect();
    }
    let mut parted = None;
    let counted =
        |(index, pair): (usize, &'_ DiffPair)| match results.counts.get(index).map(|counts| counts.renamed) {
            None => row(index, "not counted".into(), true),
            Some(renamed) if renamed.total() == 0 => row(index, "unchanged".into(), true),
            Some(DiffCounts { removed, added }) => {
                let is_first =
                    all.is_of_compilations && parted.replace(pair.name.clone()) != Some(pair.name.clone());
                row(
                    index,
                    format!("−{removed} +{added}{}", if is_first { ", where they part" } else { "" }),
                    false,
                )
            }
        };
    all.pairs.iter().enumerate().map(counted).collect()
}

/// A box for each kind of difference that can be left out.
fn shown_kinds(ComparisonProps { about, settings, dispatch, .. }: &ComparisonProps) -> Html {
    let (about, settings, dispatch) = (*about, settings.clone(), dispatch.clone());
    let content = move |_| {
        let kind = |switch: &'static Switch| {
            let onchange = dispatch
                .reform(|change| Intent::set(switch.name, if is_checked(change) { "on" } else { "off" }));
            html!(<label title={switch.help}><input type="checkbox" checked={settings.is_on(switch)} {onchange} />{switch.label}</label>)
        };
        html!(<div class="kinds">{for about.switches.iter().filter(|it| it.kind == SwitchKind::Toggle).map(kind)}</div>)
    };
    html!(<DialogButton label="Show differences in" face={html!({"Show…"})} content={Callback::from(content)} />)
}

fn bar(
    props @ &ComparisonProps { ref open, is_raw, preferences, ref dispatch, .. }: &ComparisonProps,
    pair: &DiffPair,
) -> Html {
    let layout = |prefers_unified: bool, label: &str| {
        let onchange =
            dispatch.reform(move |_| Intent::Prefer(Preferences { prefers_unified, ..preferences }));
        html!(<label><input type="radio" name="layout" checked={preferences.prefers_unified == prefers_unified} {onchange} />{label}</label>)
    };
    let rename = dispatch.reform(|change| Intent::set(DIFF_RAW, if is_checked(change) { "" } else { "on" }));
    html! {
        <div class="pane-bar">
            <h2 class="code">{pair.title()}</h2>
            <span role="group" aria-label="Line counts" class="spacer">
                <span class="faint">{"as written "}</span>{diff::counts(open.1.raw)}
                if !is_raw { <span class="faint">{" · under stable names "}</span>{diff::counts(open.1.renamed)} }
            </span>
            <label><input type="checkbox" checked={!is_raw} onchange={rename} />{"Stable names"}</label>
            if !is_raw { {shown_kinds(props)} }
            <div class="segments" role="radiogroup" aria-label="Layout">{layout(false, "Side by side")}{layout(true, "Unified")}</div>
        </div>
    }
}

fn invitation() -> Html {
    html! {
        <div class="prose">
            <h2>{"See only what changed, and whether that is right"}</h2>
            <p>{"Put the version from before a change in the first editor, and the one from after it in the second. \
                Functions are matched by name, and renumbered values and blocks make no difference."}</p>
            <p>{rich::message("Or leave the second empty, and paste a `-print-after-all` dump into the first, to see what each pass did. \
                With a dump in each, you see the pass at which the two compilations part. \
                One text with `@src` and `@tgt` serves too.")}</p>
        </div>
    }
}
