//! The page's own switches, and what is wrong with a view's settings.

use irlens_core::view::{About, Scope, Settings, Switch, SwitchKind};
use irlens_core::{CATALOG, Error, Options};

use super::verifier;
use super::{Pane, View, runner};

/// Which pair the Diff tab has open.
pub const DIFF_PAIR: &str = "pair";
/// Whether the Diff tab leaves names as they are written.
pub const DIFF_RAW: &str = "raw";
/// Whether every pair gets a verdict, however many there are.
pub const DIFF_VERIFY: &str = "verify";
/// How many steps both runs on a counterexample have taken. Without it, they stand where they part.
pub const DIFF_RUN_STEP: &str = "run-step";
/// The diff's own switches for an instruction's history, and for a second function of the same text.
pub const DIFF_WHY: &str = "why";
pub const DIFF_VERSUS: &str = "versus";
/// Whether the analysis's arrows are drawn over the graph.
pub const OVERLAY: &str = "overlay";

/// The target to take the texts to be for, as with `--target`. The empty word leaves it to them.
pub const TARGET: Switch = Switch {
    label: "Target",
    help: "The target that decides sizes, offsets and what opcodes mean",
    ..own(
        "target",
        SwitchKind::Choice(&[
            ("", "Not chosen"),
            ("x86_64", "x86-64"),
            ("i686", "x86, 32 bits"),
            ("aarch64", "AArch64"),
            ("armv7-none-eabi", "Arm, 32 bits"),
            ("riscv64", "RISC-V, 64 bits"),
            ("riscv32", "RISC-V, 32 bits"),
            ("hexagon", "Hexagon"),
            ("amdgcn", "AMDGPU"),
            ("wasm32", "WebAssembly"),
        ]),
    )
};

const fn own(name: &'static str, kind: SwitchKind) -> Switch {
    Switch { name, label: "", help: "", kind, defaults: ["", ""], needs: None }
}

/// The switches that belong to no analysis.
static PAGE: About = About {
    command: "the page",
    scope: Scope::Function,
    tab: None,
    purpose: "",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: false,
    switches: &[
        own(DIFF_PAIR, SwitchKind::Seed),
        own(DIFF_RAW, SwitchKind::Toggle),
        own(DIFF_VERIFY, SwitchKind::Toggle),
        own(DIFF_RUN_STEP, SwitchKind::Seed),
        own(OVERLAY, SwitchKind::Toggle),
        TARGET,
    ],
};

/// Why the command line would refuse this setting, if it would.
pub fn refusal(about: &'static About, name: &str, value: &str) -> Option<Error> {
    Options { about, settings: Settings::default() }.set(name, value).err()
}

impl View {
    pub fn target(&self) -> Option<&str> {
        Some(self.settings.value(&TARGET)).filter(|target| !target.is_empty())
    }

    pub fn is_on(&self, switch: &str) -> bool {
        self.settings.switches.get(switch).is_some_and(|value| value == "on")
    }

    /// Whose switch a name is, and its name there. One that several analyses have is the tab's, unless it
    /// is spelled `COMMAND.NAME`.
    pub fn owner<'n>(&self, name: &'n str) -> (&'static About, &'n str) {
        let named = name.split_once('.').and_then(|(command, name)| Some((About::find(command)?, name)));
        let mut all = [self.about()].into_iter().chain(CATALOG.iter().copied());
        named.unwrap_or((all.find(|about| about.switch(name).is_some()).unwrap_or(&PAGE), name))
    }

    /// The key under which the view keeps a switch, whatever the tab.
    pub fn key(&self, name: &str) -> String {
        let (owner, name) = self.owner(name);
        let is_rival = |other: &&'static About| *other != owner && other.switch(name).is_some();
        if CATALOG.iter().any(is_rival) { format!("{}.{name}", owner.command) } else { name.into() }
    }

    /// Only what differs from its default is kept, so that it follows the mode and stays out of links.
    pub fn set(&mut self, name: &str, value: String) {
        let ((owner, own_name), key) = (self.owner(name), self.key(name));
        if name == DIFF_PAIR {
            self.settings.switches.remove(DIFF_RUN_STEP);
        }
        match owner.switch(own_name).map_or("", |switch| switch.default_in(self.settings.mode)) == value {
            true => self.settings.switches.remove(&key),
            false => self.settings.switches.insert(key, value),
        };
    }

    /// A new question about a dump replaces the last one, and the pair that was open.
    pub fn ask_diff(&mut self, switch: &str, value: String) {
        self.settings.switches.retain(|name, _| ![DIFF_PAIR, DIFF_WHY, DIFF_VERSUS].contains(&&**name));
        self.set(switch, value.trim().into());
    }

    /// The settings that one analysis reads, so that other tabs' switches cause it no work.
    pub fn options(&self, about: &'static About) -> Options {
        let own = self.settings.switches.iter().filter_map(|(key, value)| {
            let (owner, name) = self.owner(key);
            (owner == about || key == "mode").then(|| (name.into(), value.clone()))
        });
        let mode = if about.imitates.is_some() { self.settings.mode } else { Default::default() };
        Options { about, settings: Settings { mode, switches: own.collect() } }
    }

    /// Whether a switch's control is on show, or it is the page's own.
    pub fn shows_switch(&self, name: &str) -> bool {
        let (owner, _) = self.owner(name);
        let is_running = !self.shows_pair() && self.shown_pane() == Pane::Run;
        owner == &PAGE
            || owner == self.about()
            || owner == self.command()
            || is_running && owner == runner()
            || self.shows_pair() && owner == verifier()
    }

    /// The key and the fault of each setting that cannot be used. Those of an analysis that is not
    /// on show wait until it is.
    pub fn setting_errors(&self) -> Vec<(String, String)> {
        let error = |(key, value): (&String, &String)| {
            let (owner, name) = self.owner(key);
            let refusal = refusal(owner, name, value).filter(|_| self.shows_switch(key))?;
            Some((key.clone(), refusal.to_string().replace("`the page`", "the page")))
        };
        self.settings.switches.iter().filter_map(error).collect()
    }
}
