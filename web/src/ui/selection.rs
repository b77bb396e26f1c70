//! What is selected, where it is used, and the keyboard's way to one bit or a second value.

use std::rc::Rc;

use irlens_core::view::{Range, Rich};
use irlens_core::view::{Selected, Selection};
use irlens_ide::page::{Pane, Picked, Side};
use yew::prelude::*;

use super::{counted, rich, value_of};
use crate::app::{Dispatch, Intent};

#[derive(Properties, PartialEq)]
pub struct SelectionProps {
    pub picked: Rc<Picked>,
    pub selection: Selection,
    pub has_bits: bool,
    /// Whether the analysis can say why two values differ.
    pub compares: bool,
    pub shows_uses: bool,
    /// The button for a comment.
    pub children: Html,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn SelectionBar(
    SelectionProps { picked, selection, has_bits, compares, shows_uses, children, dispatch }: &SelectionProps,
) -> Html {
    let refine = |change: fn(&mut Selection, String)| {
        let selection = selection.clone();
        dispatch.reform(move |input: InputEvent| {
            let mut refined = selection.clone();
            change(&mut refined, value_of(input));
            Intent::Select(Some(refined))
        })
    };
    let set_bit = refine(|selection, bit| selection.bit = bit.parse().ok());
    let set_other = refine(|selection, name| {
        let sigil = if name.starts_with(['%', '$']) { "" } else { "%" };
        selection.other = (!name.is_empty()).then(|| format!("{sigil}{name}"));
    });
    let line = picked.line;
    let list = |label: &'static str, rows: &[(Range, Rich)]| {
        html! {
            if *shows_uses && !rows.is_empty() {
                <ul class="uses scrolling" aria-label={label}>
                    for &(range, ref user) in rows {
                        <li><button type="button" class="row" onclick={dispatch.reform(move |_| Intent::GoTo(Side::Source, range))}>
                            <span class="number">{range.start.line + 1}</span><span class="code">{user.to_string()}</span>
                            if !picked.reaching.is_empty() { <span class="faint">{if label == "Uses" { "use" } else { "definition" }}</span> }
                        </button></li>
                    }
                </ul>
            }
        }
    };
    let is_unknown = selection.other.is_some() && picked.other.is_none();
    html! {
        <>
            <div class="selection-bar" role="group" aria-label="Selection">
                {rich::html(&picked.name, Some(selection))}
                if let Some(variable) = &picked.variable { <span class="code variable-hint" title="Its source variable">{variable}</span> }
                if selection.at.is_some() { <span class="faint">{"at a use"}</span> }
                if let Some(definition) = picked.definition {
                    <button type="button" class="quiet" title="Go to the definition (F12)"
                        onclick={dispatch.reform(move |_| Intent::GoTo(Side::Source, definition))}>{format!("line {}", picked.line + 1)}</button>
                }
                if !picked.reaching.is_empty() {
                    <button type="button" class="quiet" title="The definitions that reach it" aria-expanded={shows_uses.to_string()}
                        onclick={dispatch.reform(|_| Intent::ToggleUses)}>{counted(picked.reaching.len(), "definition")}</button>
                }
                if picked.use_count > 0 {
                    <button type="button" class="quiet" title="Find uses (Shift F12)" aria-expanded={shows_uses.to_string()}
                        onclick={dispatch.reform(|_| Intent::ToggleUses)}>{counted(picked.use_count, "use")}</button>
                }
                if let Some(frame) = picked.chain.last() {
                    <button type="button" class="quiet location" title="Show the source"
                        onclick={dispatch.reform(|_| Intent::Pane(Pane::Source))}>{&frame.label}</button>
                }
                if picked.has_history {
                    <button type="button" class="quiet" title="The passes that made, changed or removed this instruction"
                        onclick={dispatch.reform(move |_| Intent::AskHistory(line + 1))}>{"Which pass?"}</button>
                }
                {children.clone()}
                <span class="spacer" />
                if matches!(selection.what, Selected::Value(_)) {
                    if *has_bits {
                        <label>{"Bit"}<input class="bit-field" type="number" min="0" oninput={set_bit}
                            value={selection.bit.map(|bit| bit.to_string()).unwrap_or_default()} /></label>
                    }
                    if *compares {
                        <label title="Or click a second value with Shift">{"Versus"}<input spellcheck="false" autocomplete="off"
                            aria-invalid={is_unknown.then_some("true")} oninput={set_other} value={selection.other.clone().unwrap_or_default()} /></label>
                    }
                }
                <button type="button" class="quiet" aria-label="Clear the selection" title="Clear the selection (Esc)"
                    onclick={dispatch.reform(|_| Intent::Select(None))}>{"×"}</button>
            </div>
            {list("Definitions", &picked.reaching)}
            {list("Uses", &picked.uses)}
        </>
    }
}
