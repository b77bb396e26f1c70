//! The lines of a diff, and the Rewrite pane.

use std::rc::Rc;

use irlens_core::view::Rich;
use irlens_core::view::{About, Action, DiffCounts, DiffHunk, DiffLine, PairDiff};
use yew::prelude::*;

use crate::app::{Dispatch, Intent};

pub(super) fn counts(counts: DiffCounts) -> Html {
    html!(<span class="counts"><del>{"−"}{counts.removed}</del>{" "}<ins>{"+"}{counts.added}</ins></span>)
}

pub(super) fn hunks(diff: &PairDiff, is_unified: bool) -> Html {
    let shown = diff.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.mark() != ' ').count();
    let left_out = (diff.renamed.total() as usize).saturating_sub(shown);
    html! {
        <div class={classes!("diff", "scrolling", is_unified.then_some("unified"))} tabindex="0" role="group" aria-label="Changes">
            for hunk in &diff.hunks {
                <div class="hunk">{if is_unified { unified(hunk) } else { side_by_side(hunk) }}</div>
            }
            if left_out > 0 { <p class="faint">{format!("{left_out} more changed lines are left out here.")}</p> }
        </div>
    }
}

fn unified(hunk: &DiffHunk) -> Html {
    let runs = hunk.lines.chunk_by(|above, below| above.mark() != ' ' && below.mark() != ' ');
    let rows = runs.flat_map(|run| {
        let (removed, added): (Vec<_>, Vec<_>) = run.iter().partition(|line| line.after.is_none());
        let row = |own: &[&DiffLine], others: &[&DiffLine]| -> Vec<Html> {
            let paired = own.iter().enumerate().map(|(index, line)| (line, others.get(index).copied()));
            paired
                .map(|(line, other)| html!(<>{number(line.before)}{number(line.after)}{text(line, other)}</>))
                .collect()
        };
        [row(&removed, &added), row(&added, &removed)].concat()
    });
    rows.collect()
}

fn side_by_side(hunk: &DiffHunk) -> Html {
    let half =
        |line: Option<&DiffLine>, other: Option<&DiffLine>, side: fn(&DiffLine) -> Option<u32>| match line {
            Some(line) => html!(<>{number(side(line))}{text(line, other)}</>),
            None => html!(<>{number(None)}<span class="absent" /></>),
        };
    let row = |[left, right]: [Option<&DiffLine>; 2]| html!(<>{half(left, right, |line| line.before)}{half(right, left, |line| line.after)}</>);
    hunk.side_by_side().into_iter().map(row).collect()
}

fn number(line: Option<u32>) -> Html {
    html!(<span class="number">{line}</span>)
}

/// A line, with the part marked in which it differs from the one that stands for it on the other side.
fn text(line: &DiffLine, other: Option<&DiffLine>) -> Html {
    let is_detail =
        |part: &std::ops::Range<usize>| (1..line.text.trim_start().len() * 3 / 4).contains(&part.len());
    let parts = match other.map(|other| differing(&line.text, &other.text)).filter(is_detail) {
        Some(part) => {
            html!(<>{&line.text[..part.start]}<mark>{&line.text[part.clone()]}</mark>{&line.text[part.end..]}</>)
        }
        None => line.text.as_str().into(),
    };
    match line.mark() {
        '-' => html!(<del>{parts}</del>),
        '+' => html!(<ins>{parts}</ins>),
        _ => html!(<span class="same">{parts}</span>),
    }
}

/// What lies between the words that two lines start with and those that they end with.
fn differing(line: &str, other: &str) -> std::ops::Range<usize> {
    let shared = |(own, other): (&str, &str)| (own == other).then_some(own.len());
    let start: usize = line.split_inclusive(' ').zip(other.split_inclusive(' ')).map_while(shared).sum();
    let [own, other] = [line, other].map(|text| text[start..].split_inclusive(' ').rev());
    start..line.len() - own.zip(other).map_while(shared).sum::<usize>()
}

#[derive(Properties, PartialEq)]
pub struct RewriteProps {
    pub diff: Rc<PairDiff>,
    pub about: &'static About,
    /// The text is not in SSA form, which the rewrite needs.
    pub is_unsafe: bool,
    pub verdict: Html,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn RewritePane(RewriteProps { diff, about, is_unsafe, verdict, dispatch }: &RewriteProps) -> Html {
    let command = about.command;
    let apply = dispatch.reform(move |_| Intent::Act(Action::Rewrite { command: command.into() }));
    html! {
        <>
            <div class="pane-bar">
                if *is_unsafe {
                    <span class="faint">{"This function has left SSA form, so no rewrite of it is safe."}</span>
                } else if diff.hunks.is_empty() {
                    <span class="faint">{"The rewrite changes nothing in this function."}</span>
                } else {
                    {counts(diff.renamed)}
                    <span class="faint spacer">{about.emits}</span>
                    <button type="button" onclick={apply}>{"Apply to the text"}</button>
                }
            </div>
            {verdict.clone()}
            {hunks(diff, true)}
        </>
    }
}

/// It stands from a rewrite until the next edit.
pub fn undo_bar(verdict: Option<&Rich>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="pane-bar rewritten" role="group" aria-label="Applied rewrite">
            <span class="spacer">{"The text has been rewritten. "}{verdict.map(|it| super::rich::html(it, None))}</span>
            <button type="button" onclick={dispatch.reform(|_| Intent::UndoRewrite)}>{"Undo"}</button>
        </div>
    }
}
