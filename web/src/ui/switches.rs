//! The controls for an analysis's mode and switches, made from its description.

use irlens_core::Mode;
use irlens_core::view::Imitation;
use irlens_core::view::{Need, Settings, Switch, SwitchKind};
use irlens_ide::page::{Overview, TARGET, View};
use yew::prelude::*;

use super::{is_checked, rich, value_of};
use crate::app::{Dispatch, Intent};

pub fn mode_toggle(imitation: Imitation, is_mir: bool, mode: Mode, dispatch: &Dispatch) -> Html {
    let imitated = imitation.on(is_mir);
    let choice = |this: Mode, word: &'static str, label: &str, title: String| {
        html! {
            <label {title}>
                <input type="radio" name="mode" checked={mode == this} onchange={dispatch.reform(move |_| Intent::set("mode", word))} />
                {label}
            </label>
        }
    };
    html! {
        <>
            if mode == Mode::Llvm { <span class="faint imitated">{"as "}{imitated}</span> }
            <div class="segments" role="radiogroup" aria-label="Mode">
                {choice(Mode::Llvm, "llvm", imitation.label, format!("Answer as {imitated}"))}
                {choice(Mode::Precise, "precise", "Precise", "The best sound answer that IR Lens has".into())}
            </div>
        </>
    }
}

pub fn switches<'s>(
    switches: impl Iterator<Item = &'s Switch>,
    settings: &Settings,
    dispatch: &Dispatch,
) -> Html {
    let labelled = |switch: &Switch| {
        let unmet = switch.needs.filter(|need| !need.is_met(settings));
        let class = classes!("switch", settings.switches.contains_key(switch.name).then_some("is-changed"));
        html! {
            <div {class} title={switch.help}>
                {control(switch, settings, unmet.is_some(), dispatch)}
                if let Some(need) = unmet { <small class="faint">{only_with(need)}</small> }
            </div>
        }
    };
    switches.map(labelled).collect()
}

/// Shown where the text leaves the target open, and for as long as one is chosen.
pub fn target_menu(view: &View, facts: Option<&Overview>, dispatch: &Dispatch) -> Html {
    html! {
        if view.target().is_some() || facts.is_some_and(|facts| facts.lacks_target) {
            <div class="honesty target" title={TARGET.help}>
                {control(&TARGET, &view.settings, false, dispatch)}
                if view.target().is_none() { <span>{"The text names none, so less is known."}</span> }
            </div>
        }
    }
}

fn only_with(need: Need) -> String {
    match need {
        Need::Mode(Mode::Llvm) => "LLVM mode only".into(),
        Need::Mode(_) => "precise mode only".into(),
        Need::Choice(switch, _) => format!("no effect with this choice of “{}”", switch.label),
    }
}

/// A setting may come from a link or a lesson, and have no control in sight, so each has a way out here.
pub fn setting_errors(view: &View, dispatch: &Dispatch) -> Html {
    let errors = view.setting_errors();
    let item = |(name, message): &(String, String)| {
        let name = name.clone();
        html! {
            <li>
                <span class="tag bad">{"error"}</span>
                <button type="button" onclick={dispatch.reform(move |_| Intent::Unset(name.clone()))}>{"Reset"}</button>
                <span>{rich::message(message)}</span>
            </li>
        }
    };
    html! {
        <div aria-live="polite">
            if !errors.is_empty() {
                <ul class="problems settings scrolling" aria-label="Settings that cannot be used">{for errors.iter().map(item)}</ul>
            }
        </div>
    }
}

fn control(switch: &Switch, settings: &Settings, disabled: bool, dispatch: &Dispatch) -> Html {
    let (name, label, value) = (switch.name, switch.label, settings.value(switch));
    // What is being typed is kept even while it is not yet a value that the switch takes.
    let typed = settings.switches.get(name).map_or(value, String::as_str).to_owned();
    let invalid = (!switch.accepts(&typed)).then_some("true");
    let oninput = dispatch.reform(move |input: InputEvent| Intent::set(name, value_of(input)));
    match switch.kind {
        SwitchKind::Toggle => {
            let onchange = dispatch
                .reform(move |change| Intent::set(name, if is_checked(change) { "on" } else { "off" }));
            html!(<label><input type="checkbox" checked={value == "on"} {disabled} {onchange} />{label}</label>)
        }
        SwitchKind::Choice(choices) => html! {
            <label>
                {label}
                <Menu {label} {choices} chosen={value.to_owned()} {disabled} {oninput} />
            </label>
        },
        SwitchKind::Number { max } => html! {
            <label>{label}<input type="number" min="0" max={max.to_string()} value={typed} aria-invalid={invalid} {disabled} {oninput} /></label>
        },
        SwitchKind::Seed => {
            let next = settings.number(switch).wrapping_add(1);
            html! {
                <>
                    <label>{label}<input type="number" min="0" value={typed} aria-invalid={invalid} {disabled} {oninput} /></label>
                    <button type="button" {disabled} onclick={dispatch.reform(move |_| Intent::set(name, next.to_string()))}>{"Shuffle"}</button>
                </>
            }
        }
        SwitchKind::List | SwitchKind::Text => html! {
            <label>
                {label}
                <textarea rows={typed.split('\n').count().min(5).to_string()} placeholder="%name=value" spellcheck="false"
                    value={typed.clone()} aria-invalid={invalid} {disabled} {oninput} />
            </label>
        },
    }
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    label: &'static str,
    choices: &'static [(&'static str, &'static str)],
    chosen: AttrValue,
    disabled: bool,
    oninput: Callback<InputEvent>,
}

/// Once the user has touched a menu, its options' attributes no longer decide what it shows.
#[function_component]
fn Menu(MenuProps { label, choices, chosen, disabled, oninput }: &MenuProps) -> Html {
    let menu = use_node_ref();
    use_effect_with((chosen.clone(), *choices, menu.clone()), |(chosen, _, menu)| {
        menu.cast::<web_sys::HtmlSelectElement>().inspect(|menu| menu.set_value(chosen));
    });
    html! {
        <select ref={menu} aria-label={*label} disabled={*disabled} {oninput}>
            for &(word, text) in *choices { <option value={word}>{text}</option> }
        </select>
    }
}
