//! A view as links, drafts and the history hold it.

use std::collections::BTreeMap;

use irlens_core::Mode;
use irlens_core::view::{Selection, Settings};
use irlens_formats::lesson::{Lesson, LessonError, Lines, Stage};
use irlens_formats::{Place, link};

use super::{FunctionName, Pane, View, refusal, tabs};

/// What a view has besides its switches goes under these names among them.
pub const MODE: &str = "mode";
pub const TRACED: &str = "steps";

const USUAL_TAB: &str = "known-bits";

pub fn to_view(Place { function, copy, tab, mut switches, selection, step, pane, sources }: Place) -> View {
    let selection = selection.as_deref().and_then(Selection::parse);
    let traced = switches.remove(TRACED).map_or(selection.clone(), |traced| Selection::parse(&traced));
    let mode = switches.get(MODE).map(|word| parse_mode(word)).unwrap_or_default();
    // Any other word stays among the switches, to be shown as the error that it is.
    switches.retain(|name, word| name != MODE || !["llvm", "precise"].contains(&word.as_str()));
    let mut view = View {
        function: function.map(|name| FunctionName { name, copy }),
        tab: if is_tab(&tab) { tab } else { USUAL_TAB.into() },
        settings: Settings { mode, switches: Default::default() },
        shelved: Default::default(),
        selection,
        step,
        traced,
        pane: pane.as_deref().and_then(parse_pane),
        sources,
        original: None,
    };
    view.settings.switches = switches.into_iter().map(|(name, value)| (view.key(&name), value)).collect();
    view
}

pub fn from_view(view: &View) -> Place {
    let spelled = |key: &str| match view.owner(key) {
        (owner, name) if owner == view.about() => name.to_owned(),
        _ => key.to_owned(),
    };
    let mut switches: BTreeMap<_, _> =
        view.settings.switches.iter().map(|(key, value)| (spelled(key), value.clone())).collect();
    if view.settings.mode == Mode::Llvm {
        switches.insert(MODE.into(), "llvm".into());
    }
    if view.stepped() != view.selection.as_ref() {
        switches.insert(TRACED.into(), view.stepped().map(Selection::to_string).unwrap_or_default());
    }
    Place {
        function: view.function.as_ref().map(|function| function.name.clone()),
        copy: view.function.as_ref().map_or(0, |function| function.copy),
        tab: view.tab.clone(),
        switches,
        selection: view.selection.as_ref().map(Selection::to_string),
        step: view.step,
        pane: view.pane.map(|pane| pane.key().into()),
        sources: view.sources.clone(),
    }
}

/// A message for each field of a link that names nothing. `stages` is its lesson's count, if it has one.
pub fn unusable_fields(fragment: &str, stages: usize) -> Vec<String> {
    let is_usable = |key, value: &str| match key {
        "tab" => value.is_empty() || is_tab(value),
        "pane" => parse_pane(value).is_some(),
        "select" => Selection::parse(value).is_some(),
        "stage" => value.parse().is_ok_and(|stage| (1..=stages).contains(&stage)),
        _ => value.parse::<u32>().is_ok(),
    };
    let message = |key| {
        let value = link::field(fragment, key).filter(|value| !is_usable(key, value))?;
        Some(format!("This link's “{key}={value:.60}” was passed over: there is no such {}.", noun(key)))
    };
    ["tab", "pane", "select", "step", "copy", "stage"].into_iter().filter_map(message).collect()
}

fn noun(key: &str) -> &str {
    if key == "select" { "selection" } else { key }
}

fn is_tab(name: &str) -> bool {
    tabs().any(|(tab, _)| tab.key == name)
}

fn parse_pane(word: &str) -> Option<Pane> {
    Pane::ALL.into_iter().find(|pane| pane.key() == word)
}

pub fn parse_mode(word: &str) -> Mode {
    if word == "llvm" { Mode::Llvm } else { Mode::Precise }
}

/// Each place of a lesson, with its stage and the lines that set it.
pub fn places(lesson: &Lesson) -> impl Iterator<Item = (&Stage, &Place, &Lines)> {
    lesson.stages.iter().flat_map(|stage| {
        let revealed = stage.reveal.iter().map(move |reveal| (stage, &reveal.place, &reveal.lines));
        [(stage, &stage.place, &stage.lines)].into_iter().chain(revealed)
    })
}

/// The tabs and switches that a lesson names and the page lacks. Such a lesson is not opened.
pub fn unknown_names(lesson: &Lesson) -> Vec<LessonError> {
    let mut mistakes = Vec::new();
    for (_, place, lines) in places(lesson) {
        let view = to_view(place.clone());
        let mistake = |key: &str| match key {
            "tab" => (!is_tab(&place.tab)).then(|| format!("there is no tab `{}`", place.tab)),
            _ => {
                let ((owner, name), value) = (view.owner(key), view.settings.switches.get(&view.key(key))?);
                Some(refusal(owner, name, value)?.to_string().replace("`the page` has", "there is"))
            }
        };
        mistakes.extend(
            lines.iter().filter_map(|(key, &line)| Some(LessonError { line, message: mistake(key)? })),
        );
    }
    mistakes
}
