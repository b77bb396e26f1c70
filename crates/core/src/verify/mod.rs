//! `verify`: whether the second of two functions refines the first.
//!
//! It does if, on every input on which the first has no undefined behaviour, the second has none either, makes the same
//! calls, and returns and leaves in memory what the first does wherever that is not poison. Both functions are run on symbols
//! ([`execution`]), with the same operations as the interpreter runs on numbers, and the solver looks for an input on which
//! they part ([`mismatch`], [`search`]).
//!
//! A proof is right because the formulas allow every world that there is, and some that there are not. So a model counts
//! only if it rests on no doubt ([`attributes`]), and the interpreter has run both functions on it ([`counterexample`]).
//!
//! See Lopes, Lee, Hur, Liu and Regehr's "Alive2: bounded translation validation for LLVM", and "An SMT encoding of LLVM's
//! memory model for bounded translation validation" by Lee, Kim, Hur and Lopes.

mod access;
mod aliasing;
mod attributes;
mod behaviour;
mod bytes;
mod calls;
mod choices;
mod counterexample;
mod execution;
mod inquiry;
mod locals;
mod memory;
mod mismatch;
mod objects;
mod operations;
mod pointers;
mod provenance;
mod question;
mod refinement;
mod search;
#[cfg(test)]
pub(crate) mod tests;
mod values;

pub use self::counterexample::{Counterexample, Repair};
pub(crate) use self::inquiry::settle;
pub(crate) use self::refinement::verify;
use crate::view::{About, Scope, Settings, Switch, SwitchKind};

const BUDGET: Switch = Switch {
    name: "budget",
    label: "Budget",
    help: "How many millions of steps the solver may take for each question",
    kind: SwitchKind::Number { max: 100_000 },
    defaults: ["12", "12"],
    needs: None,
};

const TRIPS: Switch = Switch {
    name: "trips",
    label: "Trips",
    help: "How many trips of a loop are followed, where its count depends on the inputs",
    kind: SwitchKind::Number { max: 1000 },
    defaults: ["4", "4"],
    needs: None,
};

pub(crate) static ABOUT: About = About {
    command: "verify",
    scope: Scope::Pair(&crate::check::ABOUT),
    tab: None,
    purpose: "Prove that a rewrite keeps a function's meaning, or find an input on which it does not",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: true,
    switches: &[BUDGET, TRIPS],
};

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// For each question to the solver.
    pub work: u64,
    pub trips: u32,
}

impl Limits {
    /// Someone is waiting for the answer.
    pub const FOR_EXPLANATIONS: Limits = Limits { work: 3_000_000, trips: 4 };

    pub fn of(settings: &Settings) -> Limits {
        Limits { work: settings.number(&BUDGET) * 1_000_000, trips: (settings.number(&TRIPS) as u32).max(1) }
    }
}

/// Whether one function refines another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does, for all inputs.
    Proved,
    /// There is no counterexample within these bounds.
    Partial(Vec<String>),
    /// The interpreter ran both on an input, and they part.
    Refuted(Counterexample),
    /// The question is open, for this cause.
    Unknown(String),
}

impl Verdict {
    /// What there is to say besides its word, as a clause.
    pub fn reason(&self) -> String {
        match self {
            Verdict::Proved => "the second refines the first on every input".into(),
            Verdict::Partial(bounds) => format!("there is no counterexample while {}", bounds.join(" and ")),
            Verdict::Refuted(counterexample) => counterexample.cause.clone(),
            Verdict::Unknown(cause) => cause.clone(),
        }
    }

    /// `proved`, `partial`, `refuted` or `unknown`.
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Partial(_) => "partial",
            Verdict::Refuted(_) => "refuted",
            Verdict::Unknown(_) => "unknown",
        }
    }
}
