//! What the user has chosen to see of a text.

use std::collections::BTreeMap;

use irlens_core::CATALOG;
use irlens_core::source::Sources;
use irlens_core::view::{About, Selection, Settings, Tab};
use serde::{Deserialize, Serialize};

use super::OVERLAY;
use super::names::Lists;

/// It is all names, so that it outlives edits. Any part of it may name nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub function: Option<FunctionName>,
    pub tab: String,
    /// Every analysis's switches. A name that several have is kept as `COMMAND.NAME`.
    pub settings: Settings,
    /// The pins and inputs of the functions that are not on show.
    pub shelved: BTreeMap<FunctionName, Lists>,
    pub selection: Option<Selection>,
    /// How many steps have been taken; None for the finished result.
    pub step: Option<u32>,
    /// What was selected when stepping began. The steps stay its own while the selection moves on.
    pub traced: Option<Selection>,
    /// None until the user chooses.
    pub pane: Option<Pane>,
    pub sources: Sources,
    /// Only for an exercise's job: the text whose meaning the edited one must keep.
    pub original: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FunctionName {
    pub name: String,
    /// Which of the functions of that name, from 0. A pass dump has many.
    pub copy: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    Graph,
    Dominators,
    Source,
    State,
    Run,
    /// The function before and after the analysis's rewrite.
    Rewrite,
    Findings,
}

/// Each command that has a tab.
pub fn tabs() -> impl Iterator<Item = (Tab, &'static About)> {
    CATALOG.iter().filter_map(|&about| Some((about.tab?, about)))
}

/// The command behind the Run pane.
pub fn runner() -> &'static About {
    About::find("run").expect("the catalog has the interpreter")
}

/// The command behind the verdicts.
pub fn verifier() -> &'static About {
    About::find("verify").expect("the catalog has the verifier")
}

/// The command behind the Findings pane.
pub fn finder() -> &'static About {
    About::find("findings").expect("the catalog has the findings")
}

impl Pane {
    pub const ALL: [Pane; 7] =
        [Pane::Graph, Pane::Dominators, Pane::Source, Pane::State, Pane::Run, Pane::Rewrite, Pane::Findings];

    /// Links and lessons use it, so it never changes.
    pub fn key(self) -> &'static str {
        ["graph", "dominators", "source", "state", "run", "rewrite", "findings"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Graph", "Dominators", "Source", "State", "Run", "Rewrite", "Findings"][self as usize]
    }
}

impl View {
    /// The command of the tab, or else of the first.
    pub fn command(&self) -> &'static About {
        tabs().min_by_key(|(tab, _)| tab.key != self.tab).expect("there are tabs").1
    }

    /// The analysis that annotates the function on show.
    pub fn about(&self) -> &'static About {
        self.command().on_function()
    }

    pub fn shows_pair(&self) -> bool {
        self.command().is_on_pairs()
    }

    pub fn panes(&self) -> impl Iterator<Item = Pane> {
        Pane::ALL.into_iter().filter(|&pane| pane != Pane::Rewrite || self.about().emits.is_some())
    }

    /// Until the user chooses, the state is shown while stepping, and otherwise the graph.
    pub fn shown_pane(&self) -> Pane {
        let unchosen = if self.step.is_some() { Pane::State } else { Pane::Graph };
        self.panes().find(|&pane| Some(pane) == self.pane).unwrap_or(unchosen)
    }

    /// The command whose rewrite the open pane offers.
    pub fn rewriter(&self) -> &'static About {
        if self.shown_pane() == Pane::Findings { finder() } else { self.about() }
    }

    /// While the steps are the selection's own, its finished explanation would give them away.
    pub fn shows_steps(&self) -> bool {
        self.step.is_some() && (self.selection.is_none() || self.selection == self.traced)
    }

    /// The overlay is a finished result, which the steps have yet to reach.
    pub fn shows_overlay(&self) -> bool {
        self.is_on(OVERLAY) && self.step.is_none() && self.shown_pane() != Pane::Dominators
    }

    /// The selection that the steps are for.
    pub fn stepped(&self) -> Option<&Selection> {
        if self.step.is_some() { self.traced.as_ref() } else { self.selection.as_ref() }
    }
}
