//! What a link may hold, and the list that says so. The list is made from the link's own content,
//! so the link cannot hold anything else.

use irlens_core::CATALOG;
use irlens_core::view::counted;
use irlens_formats::link::{Content, LessonSource};
use irlens_formats::{Code, Place};
use irlens_ide::page::{
    DIFF_PAIR, DIFF_RAW, DIFF_RUN_STEP, DIFF_VERIFY, DIFF_VERSUS, DIFF_WHY, TARGET, tabs,
};

use crate::app::{TRACED, to_view};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Text,
    Function,
    Stage,
    Lesson,
}

/// One thing that a link holds.
pub struct Item<'c> {
    pub label: String,
    pub text: Option<&'c str>,
}

/// The place without what is out of sight: other tabs' switches and pins, and the inputs of a run.
pub fn in_sight(mut place: Place, scope: Scope) -> Place {
    let view = to_view(place.clone());
    place.switches.retain(|name, _| match name.as_str() {
        DIFF_PAIR | DIFF_WHY | DIFF_VERSUS | DIFF_RUN_STEP => view.shows_pair() && scope == Scope::Text,
        DIFF_RAW | DIFF_VERIFY => view.shows_pair(),
        TRACED => !view.shows_pair(),
        _ => view.shows_switch(name),
    });
    if view.shows_pair() {
        (place.selection, place.step, place.pane) = (None, None, None);
    }
    if scope == Scope::Function {
        place.copy = 0;
    }
    place
}

pub fn shows_other(place: &Place) -> bool {
    tabs().any(|(tab, about)| tab.key == place.tab && about.is_on_pairs())
}

pub fn list(content: &Content, scope: Scope) -> Vec<Item<'_>> {
    match content {
        Content::Code(code, place) => {
            let choices = choices(place).into_iter().map(|label| Item { label, text: None });
            let sources = place
                .sources
                .iter()
                .map(|(name, text)| Item { label: format!("The source file {name}"), text: Some(text) });
            texts(code, scope).into_iter().chain(sources).chain(choices).collect()
        }
        Content::Lesson { source, stage } => {
            let (what, text) = match source {
                LessonSource::Named(name) => (format!("The name of the lesson, {name}"), None),
                LessonSource::Markdown(markdown) => {
                    ("The lesson's whole file".into(), Some(markdown.as_str()))
                }
            };
            let stage = Item { label: format!("Stage {}", stage + 1), text: None };
            vec![Item { label: format!("{what}, without your edits"), text }, stage]
        }
    }
}

fn texts(code: &Code, scope: Scope) -> Vec<Item<'_>> {
    let source = match scope {
        Scope::Function => "This function, with the declarations and metadata that it needs",
        _ => "The whole source",
    };
    let texts = [(source, &code.source), ("The whole After text", &code.other)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty());
    let items = texts.map(|(name, text)| Item {
        label: format!("{name} ({})", counted(text.lines().count(), "line")),
        text: Some(text),
    });
    items.collect()
}

fn choices(place: &Place) -> Vec<String> {
    let (mut view, mut settings) = (Vec::new(), Vec::new());
    for (key, value) in (Place { sources: Default::default(), ..place.clone() }).fields() {
        match (key.strip_prefix("switch."), key.as_str()) {
            (Some(name), _) => {
                settings.push(format!("{}: {}", switch_label(name), value.replace('\n', ", ")))
            }
            (None, "tab") => {
                let tab = tabs().find(|(tab, _)| tab.key == value).map_or("", |(tab, _)| tab.title);
                view.push(format!("the tab {tab}"));
            }
            (None, "function") => view.push(format!("the function @{value}")),
            (None, "select") => view.push(format!("the selection {value}")),
            (None, "pane") => view.push(format!("the {value} pane")),
            (None, _) => view.push(format!("{key} {value}")),
        }
    }
    let view = (!view.is_empty()).then(|| format!("The view: {}", view.join(", ")));
    view.into_iter().chain(settings).collect()
}

fn switch_label(name: &str) -> String {
    let mut switches = CATALOG.iter().flat_map(|about| about.switches).chain([&TARGET]);
    match switches.find(|switch| switch.name == name) {
        Some(switch) => switch.label.to_owned(),
        None if name == "mode" => "Mode".into(),
        None => format!("The setting “{name}”"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shared(tab: &str, pane: &str) -> String {
        let switches = ["mode", "pin", "depth", "set", "order", "raw"].map(|name| format!("switch.{name}"));
        let switches = switches.iter().map(|key| (key.as_str(), "1"));
        let place = Place::from_fields(switches.chain([("tab", tab), ("pane", pane), ("select", "%x")]));
        let keys =
            in_sight(place, Scope::Text).fields().into_iter().map(|(key, _)| key.replace("switch.", ""));
        keys.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_what_is_in_sight_is_shared() {
        assert_eq!(shared("known-bits", "graph"), "tab select pane depth mode pin");
        assert_eq!(shared("loops", "graph"), "tab select pane mode");
        assert_eq!(shared("predicates", "run"), "tab select pane mode order set");
        assert_eq!(shared("diff", "run"), "tab mode raw");
    }
}
