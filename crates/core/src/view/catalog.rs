//! How analyses describe themselves. The command line makes its flags from this, and the page its
//! tabs and its settings panel.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq)]
pub struct About {
    /// The name on the command line, such as `known-bits`.
    pub command: &'static str,
    pub scope: Scope,
    pub tab: Option<Tab>,
    /// One line for `--help`.
    pub purpose: &'static str,
    /// What LLVM mode imitates; None if there is one mode.
    pub imitates: Option<Imitation>,
    /// What `--emit` prints, if anything.
    pub emits: Option<&'static str>,
    /// What its explanations heed of a question, beside the subject.
    pub details: &'static [Detail],
    pub needs_ssa: bool,
    pub switches: &'static [Switch],
}

/// Whose answer LLVM mode gives. It names a pass plainly only for the language on which LLVM runs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Imitation {
    /// On the control that chooses the mode.
    pub label: &'static str,
    pub on_ir: &'static str,
    pub on_mir: &'static str,
}

impl Imitation {
    pub fn on(self, is_mir: bool) -> &'static str {
        if is_mir { self.on_mir } else { self.on_ir }
    }
}

/// What a command reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Function,
    /// Two versions of a function, each as this command sees it.
    Pair(&'static About),
    /// Each function, and what lies outside them.
    Module,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tab {
    /// Links and lessons use it, so it never changes.
    pub key: &'static str,
    pub title: &'static str,
}

#[derive(Debug, PartialEq)]
pub struct Switch {
    /// The flag without its dashes. Links and programs use it, so it never changes.
    pub name: &'static str,
    /// A few words beside the control.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: SwitchKind,
    /// In LLVM mode, and in precise mode.
    pub defaults: [&'static str; 2],
    /// The setting without which it has no effect.
    pub needs: Option<Need>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Mode(Mode),
    /// Another switch is set to one of these words.
    Choice(&'static Switch, &'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// One bit of the value.
    Bit,
    /// The value as one instruction uses it.
    At,
    /// Why the value differs from another.
    Versus,
}

#[derive(Debug, PartialEq)]
pub enum SwitchKind {
    /// `on` or `off`.
    Toggle,
    /// Each choice's word and label.
    Choice(&'static [(&'static str, &'static str)]),
    Number {
        max: u64,
    },
    /// Any number. The page shows a Shuffle button.
    Seed,
    /// One line of any text.
    Text,
    /// Any number of `name=value` entries, one a line. The flag may be repeated.
    List,
}

/// Whose answer an analysis gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// The answer of LLVM 22.
    Llvm,
    /// The best sound answer that IR Lens has.
    #[default]
    Precise,
}

/// A mode, and the switches that are not at their defaults. No analysis is run on a value that its
/// switch does not take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    pub switches: BTreeMap<String, String>,
}

impl About {
    pub fn is_on_pairs(&self) -> bool {
        matches!(self.scope, Scope::Pair(_))
    }

    /// The command that says something of one function in this one's scope.
    pub fn on_function(&'static self) -> &'static About {
        if let Scope::Pair(each) = self.scope { each } else { self }
    }

    pub fn compares(&self) -> bool {
        self.details.contains(&Detail::Versus)
    }

    /// Its own switches and, on pairs, those that apply to each version.
    pub fn all_switches(&self) -> impl Iterator<Item = &'static Switch> + use<> {
        self.switches.iter().chain(if let Scope::Pair(each) = self.scope { each.switches } else { &[] })
    }

    pub fn switch(&self, name: &str) -> Option<&'static Switch> {
        self.switches.iter().find(|switch| switch.name == name)
    }
}

impl Need {
    pub fn is_met(self, settings: &Settings) -> bool {
        match self {
            Need::Mode(mode) => settings.mode == mode,
            Need::Choice(switch, words) => words.contains(&settings.value(switch)),
        }
    }

    /// The flag that meets it, such as `--mode=llvm`.
    pub fn flag(self) -> String {
        match self {
            Need::Mode(Mode::Llvm) => "--mode=llvm".into(),
            Need::Mode(Mode::Precise) => "--mode=precise".into(),
            Need::Choice(switch, words) => format!("--{}={}", switch.name, words.join("|")),
        }
    }
}

impl Switch {
    pub fn default_in(&self, mode: Mode) -> &'static str {
        self.defaults[mode as usize]
    }

    pub fn accepts(&self, value: &str) -> bool {
        match self.kind {
            SwitchKind::Toggle => matches!(value, "on" | "off"),
            SwitchKind::Choice(choices) => choices.iter().any(|(word, _)| *word == value),
            SwitchKind::Number { max } => value.parse::<u64>().is_ok_and(|number| number <= max),
            SwitchKind::Seed => value.parse::<u64>().is_ok(),
            SwitchKind::Text => !value.contains('\n'),
            SwitchKind::List => value.lines().all(|entry| entry.contains('=')),
        }
    }

    /// What it accepts, to follow "expected".
    pub fn expected(&self) -> String {
        match self.kind {
            SwitchKind::Toggle => "on or off".into(),
            SwitchKind::Choice(choices) => {
                format!("one of {}", choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", "))
            }
            SwitchKind::Number { max } => format!("a number from 0 to {max}"),
            SwitchKind::Seed => "a number".into(),
            SwitchKind::Text => "one line".into(),
            SwitchKind::List => "NAME=VALUE".into(),
        }
    }
}

impl Settings {
    pub fn value(&self, switch: &Switch) -> &str {
        let given = self.switches.get(switch.name).filter(|value| switch.accepts(value));
        given.map_or(switch.default_in(self.mode), String::as_str)
    }

    pub fn is_on(&self, switch: &Switch) -> bool {
        self.value(switch) == "on"
    }

    pub fn number(&self, switch: &Switch) -> u64 {
        self.value(switch).parse().unwrap_or_default()
    }

    /// The names and values of a list's entries.
    pub fn entries(&self, switch: &Switch) -> impl Iterator<Item = (&str, &str)> {
        self.value(switch)
            .lines()
            .filter_map(|entry| entry.rsplit_once('='))
            .map(|(name, value)| (name.trim(), value.trim()))
    }
}
