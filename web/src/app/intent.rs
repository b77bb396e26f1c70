//! Whatever can happen to the page.

use irlens_core::view::Rich;
use irlens_core::view::{Action, Selected, Selection};
use irlens_ide::page::{Found, Motion, Pane, Part, Range, Scene, Side};
use js_sys::JSON;
use web_sys::{Element, File, MouseEvent};
use yew::{AttrValue, Callback, TargetCast};

use super::{Halt, Preferences};
use crate::editor;
use crate::session::Show;

pub type Dispatch = Callback<Intent>;

pub enum Intent {
    Tab(String),
    Pane(Pane),
    Act(Action),
    /// Puts a switch back to its default.
    Unset(String),
    Select(Option<Selection>),
    /// Compares the selected value with this one.
    Compare(String),
    Step(Motion),
    /// What a presenter's remote does: it steps and, in a lesson, then reveals and goes on.
    Advance,
    /// Asks whether an edit meets the lesson's goal.
    CheckEdit,
    TogglePlay,
    ToggleSwitches,
    ToggleUses,
    /// Opens the Diff tab on the passes that touched the instruction on this line, from 1.
    AskHistory(u32),
    /// Sets or clears one of the diff's switches that decide which pairs there are to choose from.
    AskDiff(&'static str, String),
    /// Puts the cursor on a part of a text.
    GoTo(Side, Range),
    /// Opens a finding's explanation.
    Finding(Box<Found>),
    UndoRewrite,
    OpenFile(Side, File),
    AddSourceFile(File),
    /// A source file's name and text.
    AddSource(String, String),
    RemoveSource(String),
    ToggleFolds,
    Prefer(Preferences),
    TogglePresenting,
    /// Ends the first worker, or says that it has ended.
    Halt(Halt),
    Retry,
    HaltJobs(Halt),
    Resume,

    /// The session has opened something.
    Show(Show),
    Editor(Side, editor::Event),
    Edited {
        side: Side,
        line: u32,
        by_user: bool,
        is_whole: bool,
    },
    /// A rewrite has been applied to the source, with this verdict.
    Rewritten(Option<Rich>),
    /// Deletes what a verdict blames.
    Mend(Side, Range),
    Answered(Box<Scene>),
    Found(Box<Part>),
    /// Something may be due, or a worker is still busy.
    Woke,
    PlayOn,
}

/// A click on a piece of rich text finds its meaning in the piece's `data-key`, so that
/// annotations, explanations and graphs need no listeners of their own.
impl Intent {
    pub fn key_of_selection(selection: impl Into<Selection>) -> AttrValue {
        selection.into().to_string().into()
    }

    pub fn key_of_action(action: &Action) -> AttrValue {
        let action = serde_wasm_bindgen::to_value(action).ok().and_then(|value| JSON::stringify(&value).ok());
        action.map(String::from).unwrap_or_default().into()
    }

    pub fn of_click(click: MouseEvent) -> Option<Intent> {
        let keyed = click.target_dyn_into::<Element>()?.closest("[data-key]").ok()??;
        let key = keyed.get_attribute("data-key")?;
        if key.starts_with('{') {
            return serde_wasm_bindgen::from_value(JSON::parse(&key).ok()?).ok().map(Intent::Act);
        }
        Some(match Selection::parse(&key)? {
            Selection { what: Selected::Value(name), .. } if click.shift_key() => Intent::Compare(name),
            selection => Intent::Select(Some(selection)),
        })
    }

    pub fn set(switch: &str, value: impl Into<String>) -> Intent {
        Intent::Act(Action::Set { switch: switch.into(), value: value.into() })
    }
}
