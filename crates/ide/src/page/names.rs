//! The parts of a view that name things in a function: the selection, and lists such as the pins.

use std::collections::BTreeMap;

use irlens_core::CATALOG;
use irlens_core::view::{Selected, Selection, SwitchKind};

use super::{DIFF_PAIR, FunctionName, TARGET, View};
use super::{DIFF_RUN_STEP, DIFF_VERIFY};

/// Switches that are lists of `%name=value`.
pub type Lists = BTreeMap<String, String>;

fn is_list(name: &str) -> bool {
    CATALOG.iter().filter_map(|about| about.switch(name)).any(|switch| switch.kind == SwitchKind::List)
}

impl View {
    pub(crate) fn take_lists(&mut self) -> Lists {
        self.settings.switches.extract_if(.., |name, _| is_list(name)).collect()
    }

    /// Puts a function's lists aside until it is shown again.
    pub(crate) fn shelve(&mut self, function: FunctionName, lists: Lists) {
        self.shelved.insert(function, lists);
        self.shelved.retain(|_, lists| !lists.is_empty());
    }

    /// Keeps the lists of an earlier view of the same text, for the functions that this one does not show.
    pub fn inherit(&mut self, mut earlier: View) {
        let lists = earlier.take_lists();
        self.shelved = earlier.shelved;
        earlier.function.into_iter().for_each(|function| self.shelve(function, lists.clone()));
        self.shelved.retain(|function, _| Some(function) != self.function.as_ref());
    }

    /// Drops whatever means nothing in another text.
    pub fn forget_text(&mut self) {
        self.take_lists();
        self.settings
            .switches
            .retain(|name, _| ![DIFF_PAIR, DIFF_RUN_STEP, DIFF_VERIFY, TARGET.name].contains(&&**name));
        self.shelved.clear();
        (self.function, self.selection, self.step, self.traced) = (None, None, None, None);
    }

    /// Asks what each thing that the view names is now called, and drops it if the answer is None.
    pub fn rename(&mut self, mut new: impl FnMut(&FunctionName, &Selected) -> Option<Selected>) {
        for (function, lists) in &mut self.shelved {
            rename_in_lists(lists, |what| new(function, what));
        }
        let Some(function) = &self.function else { return };
        rename_in_lists(&mut self.settings.switches, |what| new(function, what));
        for selection in [&mut self.selection, &mut self.traced] {
            *selection = selection.take().and_then(|old| renamed(old, |what| new(function, what)));
        }
    }
}

fn renamed(old: Selection, mut new: impl FnMut(&Selected) -> Option<Selected>) -> Option<Selection> {
    let at = old.at.and_then(|at| new(&Selected::Instruction(at)));
    Some(Selection {
        what: new(&old.what)?,
        at: if let Some(Selected::Instruction(at)) = at { Some(at) } else { None },
        bit: old.bit,
        other: old.other.and_then(|other| renamed_value(&other, &mut new)),
    })
}

fn renamed_value(name: &str, mut new: impl FnMut(&Selected) -> Option<Selected>) -> Option<String> {
    if let Selected::Value(name) = new(&Selected::Value(name.into()))? { Some(name) } else { None }
}

/// A list may be half typed, so whatever is not renamed stays exactly as it is.
fn rename_in_lists(switches: &mut Lists, mut new: impl FnMut(&Selected) -> Option<Selected>) {
    let mut renamed = |entry: &str| {
        let Some((name, _)) = entry.rsplit_once('=') else { return Some(entry.to_owned()) };
        let now = renamed_value(name.trim(), &mut new)?;
        Some(entry.replacen(name.trim(), &now, 1))
    };
    switches.retain(|switch, list| {
        if !is_list(switch) {
            return true;
        }
        *list = list.split('\n').filter_map(&mut renamed).collect::<Vec<_>>().join("\n");
        !list.is_empty()
    });
}
