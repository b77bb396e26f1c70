//! `known-bits`: the bits of each value that are the same in every run, and how many of its highest
//! bits are equal.
//!
//! A fact holds of a value unless that value is poison. [`llvm`] answers as LLVM does, by a
//! query of limited depth; [`precise`] finds a fixed point over bits and bounds. Both stand on the
//! transfer functions of `domain`, and both leave a [`derivation`] behind, which [`why`] reads.
//!
//! See Cousot and Cousot's "Abstract interpretation", and LLVM's `Analysis/ValueTracking.cpp` and
//! `CodeGen/GlobalISel/GISelValueTracking.cpp`.

mod alignment;
mod derivation;
mod findings;
mod llvm;
mod pins;
mod precise;
pub(crate) mod show;
#[cfg(test)]
mod tests;

use irlens_ir::Value;

use self::findings::{Findings, is_listed, listed_values};
use self::llvm::Limits;
use self::pins::Pins;
use self::show::{listing, why};
use crate::analysis::Flaw;
use crate::analysis::{Analysis, Unused};
use crate::context::Context;
use crate::report::Solver;
use crate::report::{Annotation, Focus, LitChecks, Trace, to_json};
use crate::rich;
use crate::view::Imitation;
use crate::view::Piece;
use crate::view::{
    About, Detail, Explanation, Mode, Need, Scope, Section, Settings, Switch, SwitchKind, Tab,
};

pub(crate) use self::precise::{CYCLE_TABLE, EDGE_TABLE, FixedPoint};

const DEPTH: Switch = Switch {
    name: "depth",
    label: "Depth limit",
    help: "How many instructions deep a query looks",
    kind: SwitchKind::Number { max: Limits::DEEPEST as u64 },
    defaults: ["6", "6"],
    needs: Some(Need::Mode(Mode::Llvm)),
};

const COPY_COSTS_DEPTH: Switch = Switch {
    name: "copy-costs-depth",
    label: "A COPY costs depth",
    help: "In MIR, count a COPY towards the depth, like any other instruction",
    kind: SwitchKind::Toggle,
    defaults: ["off", "off"],
    needs: Some(Need::Mode(Mode::Llvm)),
};

const THROUGH_PHIS: Switch = Switch {
    name: "through-phis",
    label: "Look through PHIs",
    help: "Ask a PHI's inputs, rather than stop at it",
    kind: SwitchKind::Toggle,
    defaults: ["on", "on"],
    needs: Some(Need::Mode(Mode::Llvm)),
};

const PIN: Switch = Switch {
    name: "pin",
    label: "What if",
    help: "Assume some of a value's bits, highest first, as in %x=0?00; those left out at the top stay unknown",
    kind: SwitchKind::List,
    defaults: ["", ""],
    needs: None,
};

pub(crate) static ABOUT: About = About {
    command: "known-bits",
    scope: Scope::Function,
    tab: Some(Tab { key: "known-bits", title: "Known bits" }),
    purpose: "Show each value's known bits and sign bits",
    imitates: Some(Imitation { label: "LLVM 22", on_ir: "ValueTracking", on_mir: "GISelValueTracking" }),
    emits: None,
    details: &[Detail::Bit, Detail::At],
    needs_ssa: true,
    switches: &[DEPTH, COPY_COSTS_DEPTH, THROUGH_PHIS, PIN],
};

struct BitsReport<'a> {
    cx: &'a Context<'a>,
    mode: Mode,
    findings: Findings<'a>,
    /// What holds without the pins, if there are any.
    unpinned: Option<Findings<'a>>,
    unused: Vec<Unused>,
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    // Precise mode is compared with LLVM as it is, whatever the switches say.
    let llvm_settings = if settings.mode == Mode::Llvm { settings } else { &Settings::default() };
    let limits = Limits {
        depth: llvm_settings.number(&DEPTH) as u32,
        copy_costs_depth: llvm_settings.is_on(&COPY_COSTS_DEPTH),
        enters_phis: llvm_settings.is_on(&THROUGH_PHIS),
    };
    let (mode, plain) = (settings.mode, Findings::new(cx, limits, Pins::default()));
    let mut unused = Vec::from_iter((limits.copy_costs_depth && !cx.function().is_mir()).then(|| Unused {
        entry: format!("{}=on", COPY_COSTS_DEPTH.name),
        flaw: Flaw::idle("IR has no COPY"),
    }));
    if settings.entries(&PIN).next().is_none() {
        return BitsReport { cx, mode, findings: plain, unpinned: None, unused };
    }
    let pins = Pins::read(cx, settings.entries(&PIN), |value| plain.row(mode, value).0.clone());
    unused.extend_from_slice(&pins.refused);
    BitsReport { cx, mode, findings: Findings::new(cx, limits, pins), unpinned: Some(plain), unused }
}

impl BitsReport<'_> {
    /// The value in focus, if it has bits.
    fn value_in(&self, focus: Focus) -> Option<Value> {
        focus.place.value().filter(|&value| is_listed(self.cx, value))
    }
}

impl Analysis for BitsReport<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(show::json::facts(self))
    }

    fn lit_checks(&self) -> Result<LitChecks, &'static str> {
        show::lit::checks(self)
    }

    fn unused_settings(&self) -> &[Unused] {
        &self.unused
    }

    fn annotations(&self) -> Vec<Annotation> {
        listing::annotations(self)
    }

    fn highlights(&self) -> Vec<Annotation> {
        let highlight = |(value, name): (Value, String)| {
            let bits = is_listed(self.cx, value).then(|| self.findings.row(self.mode, value).0)?;
            (!bits.is_unknown()).then(|| (value.into(), rich![Piece::Code(name), " ", show::cells(bits)]))
        };
        let mut highlights: Vec<Annotation> =
            self.cx.debug_info().variables().into_iter().filter_map(highlight).collect();
        highlights.sort_by_key(|&(place, _)| place);
        highlights
    }

    fn summary(&self) -> Explanation {
        listing::summary(self)
    }

    fn why(&self, focus: Focus) -> Explanation {
        match (self.value_in(focus), focus.place.value()) {
            (Some(value), _) => why::explain(self, value, focus.at, focus.bit),
            (None, Some(value)) => why::without_bits(self.cx, value),
            (None, None) => listing::place(self, focus.place),
        }
    }

    fn deferred(&self, focus: Focus, solver: Option<Solver>) -> Vec<Section> {
        let Some((value, bit)) = self.value_in(focus).zip(focus.bit) else { return Vec::new() };
        let at = why::telling_use(self, value, focus.at);
        [why::witness::search(self, value, at, bit, solver), why::what_if::search(self, value, at, bit)]
            .concat()
    }

    fn trace(&self, focus: Option<Focus>) -> Trace {
        match (self.mode, focus.and_then(|focus| self.value_in(focus))) {
            (Mode::Precise, _) => FixedPoint::trace(self.cx, &self.findings.pins),
            (_, Some(value)) => self.findings.program().trace(&[value]),
            (_, None) => self.findings.program().trace(&listed_values(self.cx)),
        }
    }
}
