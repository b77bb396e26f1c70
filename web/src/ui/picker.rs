//! Which function is shown, and what kind it is.

use std::rc::Rc;

use irlens_core::Language;
use irlens_core::view::Action;
use irlens_ide::page::{FunctionName, Listed, Overview, Status};
use yew::prelude::*;

use super::choices::{Choice, Choices};
use super::{DialogButton, Icon};
use crate::app::{Dispatch, Intent};

#[derive(Properties, PartialEq)]
pub struct PickerProps {
    pub functions: Rc<Vec<Listed>>,
    pub current: Option<FunctionName>,
    pub status: Rc<Status>,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn FunctionPicker(PickerProps { functions, current, status, dispatch }: &PickerProps) -> Html {
    let index = functions.iter().position(|listed| Some(&listed.function) == current.as_ref());
    let face = html! {
        <>
            <span class="unseen">{"Function "}</span>
            <span class="code">{index.map_or("none".into(), |index| title(&functions[index], 0))}</span>
            if let Some(pass) = index.and_then(|index| functions[index].pass.as_ref()) { <span class="faint">{pass}</span> }
            if let (Some(index), 2..) = (index, functions.len()) {
                <small class="faint">{format!("{}/{}", index + 1, functions.len())}</small>
            }
            {Icon::Down.html()}
        </>
    };
    let (listed, dispatch) = (functions.clone(), dispatch.clone());
    let content = move |close: Callback<()>| {
        let choice = |(listed, index): (&Listed, u32)| Choice {
            index,
            title: title(listed, 1),
            alias: format!("@{}", listed.function.name),
            note: listed.pass.clone().unwrap_or_default(),
            is_faint: false,
        };
        let choices = Rc::new(listed.iter().zip(0..).map(choice).collect::<Vec<_>>());
        let on_choose = dispatch.reform(move |function| {
            close.emit(());
            Intent::Act(Action::Open { function })
        });
        html!(<Choices label="Functions" {choices} chosen={index.map(|index| index as u32)} {on_choose} autofocus=true />)
    };
    html! {
        <div class="picker">
            if !functions.is_empty() { <DialogButton label="Function" {face} content={Callback::from(content)} /> }
            <span class="faint kind">{status.facts.as_ref().map(kind)}</span>
        </div>
    }
}

/// A mangled name's short form is 0, and its whole form 1.
fn title(listed: &Listed, form: usize) -> String {
    format!("@{}", listed.demangled.as_ref().map_or(&listed.function.name, |forms| &forms[form]))
}

/// `MIR · AArch64 · selected`.
fn kind(facts: &Overview) -> String {
    let language = if facts.language == Language::Ir { "LLVM IR" } else { "MIR" };
    [Some(language), facts.target.as_deref(), facts.stage.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}
