//! The findings as JSON.

use serde::Serialize;

use super::{Findings, Found};
use crate::report::Whereabouts;
use crate::view::FindingKind;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FindingFacts {
    /// Those of the deepest loops first.
    findings: Vec<FindingFact>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FindingFact {
    kind: FindingKind,
    /// For people.
    message: String,
    /// Null for a loop.
    instruction: Option<u32>,
    loop_depth: u32,
    /// The command that explains it.
    command: &'static str,
    is_rewrite: bool,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

pub(super) fn facts(findings: &Findings) -> FindingFacts {
    let fact = |found: &Found| FindingFact {
        kind: found.kind,
        message: findings.message(found).to_string(),
        instruction: findings.inst(found).map(|inst| inst.as_u32()),
        loop_depth: findings.loop_depth(found),
        command: found.explainer.command,
        is_rewrite: found.change.is_some(),
        whereabouts: Whereabouts::of(findings.cx, found.place),
    };
    FindingFacts { findings: findings.all.iter().map(fact).collect() }
}
