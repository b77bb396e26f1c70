//! `gvn`: value numbers with memory state, and the redundancies that they reveal.
//!
//! Each value gets the number of its expression: an operation, a type and its operands' numbers. A
//! load or a read-only call also takes the state of memory as an operand, namely the last access
//! that may have written what it reads. Whatever else gives a value is equal only to itself.
//!
//! So a number is a function of some unique values and states, all of which dominate whatever has
//! it. If one value with a number dominates another, none of those can run again between the two,
//! and the first can stand for the second. It then keeps only the flags that both had.
//!
//! Where nothing dominates, each path into a join may still have the value under another number.
//! Phi translation finds that number, and a new PHI gathers the results. A loop's own PHIs are numbered
//! optimistically, and an edge whose branch has a constant condition brings nothing.
//!
//! Read [`table`], [`numbering`] and [`pass`] first. This is the hash-based numbering of Briggs, Cooper and
//! Simpson's "Value Numbering", as in LLVM's `Transforms/Scalar/GVN.cpp` and `NewGVN.cpp`.

mod claims;
mod contents;
mod draft;
mod emit;
mod emit_machine;
mod equalities;
mod events;
mod expressions;
mod floats;
mod forwarding;
mod literals;
mod loads;
mod merges;
mod motion;
mod numbering;
mod optimism;
mod partial;
mod pass;
mod phis;
mod reachability;
mod scoped;
pub(crate) mod show;
mod simplify;
mod stores;
mod table;
#[cfg(test)]
mod tests;
mod translate;
mod worklist;

use std::cell::OnceCell;

use irlens_ir::Block;

use self::events::Recorder;
use self::pass::{Pass, Switches};
use self::show::Narrator;
use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::Solver;
use crate::report::{Annotation, Focus, LitChecks, Place, Trace, to_json};
use crate::rewrite::Edit;
use crate::view::Section;
use crate::view::{About, Detail, Explanation, Rich, Scope, Settings, Switch, SwitchKind, Tab};

pub(crate) static ABOUT: About = About {
    command: "gvn",
    scope: Scope::Function,
    tab: Some(Tab { key: "value-numbers", title: "Value numbers" }),
    purpose: "Number values with their memory state, and find redundancies",
    imitates: None,
    emits: Some("the input, with redundancies removed"),
    details: &[Detail::Versus],
    needs_ssa: true,
    switches: &[MEMORY_STATE, LOAD_PRE, OPTIMISTIC],
};

const MEMORY_STATE: Switch = Switch {
    name: "memory-state",
    label: "Memory state in the numbers",
    help: "Number loads, stores and read-only calls by the access that clobbers them; if off, each is unique",
    kind: SwitchKind::Toggle,
    defaults: ["on", "on"],
    needs: None,
};

const LOAD_PRE: Switch = Switch {
    name: "load-pre",
    label: "Move partly redundant loads",
    help: "Move a load into the one predecessor that lacks its value",
    kind: SwitchKind::Toggle,
    defaults: ["off", "off"],
    needs: None,
};

const OPTIMISTIC: Switch = Switch {
    name: "optimistic",
    label: "Optimistic numbering",
    help: "Assume that a loop's PHIs are equal until a back edge shows otherwise",
    kind: SwitchKind::Toggle,
    defaults: ["on", "on"],
    needs: None,
};

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    let switches = Switches {
        memory_state: settings.is_on(&MEMORY_STATE),
        load_pre: settings.is_on(&LOAD_PRE),
        is_optimistic: settings.is_on(&OPTIMISTIC),
        numbers_stores: true,
    };
    Gvn { cx, switches, pass: OnceCell::new() }
}

/// Each load that is redundant, with what has its value, and each that stays in a loop though its address is fixed.
pub(crate) fn idle_loads<'a>(cx: &'a Context<'a>) -> Vec<(Place, Option<Rich>)> {
    let switches =
        Switches { memory_state: true, load_pre: false, is_optimistic: true, numbers_stores: true };
    Narrator::of(cx, switches, Recorder::deaf()).0.idle_loads()
}

struct Gvn<'a> {
    cx: &'a Context<'a>,
    switches: Switches,
    pass: OnceCell<Narrator<'a>>,
}

impl<'a> Gvn<'a> {
    fn pass(&self) -> &Narrator<'a> {
        self.pass.get_or_init(|| Narrator::of(self.cx, self.switches, Recorder::deaf()).0)
    }
}

impl Analysis for Gvn<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(show::json::facts(self.pass()))
    }

    fn lit_checks(&self) -> Result<LitChecks, &'static str> {
        crate::memory::show::lit::checks(self.cx)
    }

    fn annotations(&self) -> Vec<Annotation> {
        self.pass().final_annotations()
    }

    fn highlights(&self) -> Vec<Annotation> {
        self.pass().highlights()
    }

    fn summary(&self) -> Explanation {
        self.pass().overview()
    }

    fn why(&self, focus: Focus) -> Explanation {
        match (focus.place.value(), focus.other) {
            (Some(value), Some(other)) => self.pass().difference(value.into(), other.into()),
            _ => self.pass().explain(focus.place),
        }
    }

    fn deferred(&self, focus: Focus, solver: Option<Solver>) -> Vec<Section> {
        match (focus.place.value(), focus.other) {
            (Some(value), Some(other)) => {
                solver.map(|solver| self.pass().real_difference([value, other], solver)).unwrap_or_default()
            }
            _ => self
                .pass()
                .staying_load(focus.place)
                .map(|load| self.pass().diagnose(load))
                .unwrap_or_default(),
        }
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        let (narrator, events) = Narrator::of(self.cx, self.switches, Recorder::everything());
        narrator.trace(events)
    }

    fn edits(&self) -> Vec<Edit> {
        if !self.cx.validity().is_ssa {
            return Vec::new();
        }
        let pass = Pass::run(
            self.cx.as_written(),
            Switches { numbers_stores: false, ..self.switches },
            Recorder::deaf(),
        );
        if pass.function.is_mir() { emit_machine::edits(&pass) } else { emit::edits(&pass) }
    }

    fn overlay(&self) -> Vec<(Block, Block, String)> {
        self.pass().memory.overlay()
    }
}
