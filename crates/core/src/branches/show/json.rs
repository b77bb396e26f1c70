//! The checks and the edges as JSON.

use serde::Serialize;

use crate::analysis::Analysis;
use crate::branches::Branches;
use crate::report::{Edge, Whereabouts};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BranchFacts {
    /// Each scalar compare and overflow flag.
    conditions: Vec<BranchCondition>,
    dead_edges: Vec<Edge>,
    dead_blocks: Vec<String>,
    invariants: Vec<LoopInvariant>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BranchCondition {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    name: Option<String>,
    /// Only where it has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    instruction: Option<u32>,
    expression: String,
    /// Null where it is open.
    always: Option<bool>,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LoopInvariant {
    header: String,
    relation: String,
}

pub(super) fn facts(branches: &Branches) -> BranchFacts {
    let (cx, function) = (branches.cx, branches.cx.function());
    let conditions = branches.checks.iter().map(|check| {
        let name = branches.place(check).value().map(|value| function.value_name(value));
        BranchCondition {
            instruction: name.is_none().then_some(check.inst.as_u32()),
            expression: cx.meaning().expression(function, check.term),
            always: check.always,
            whereabouts: Whereabouts::of(cx, check.inst),
            name,
        }
    });
    let of_loop = |this| {
        branches.relations_round(this).into_iter().map(move |relation| LoopInvariant {
            header: function.block_name(cx.loops()[this].header),
            relation,
        })
    };
    BranchFacts {
        conditions: conditions.collect(),
        dead_edges: branches.dead_edges().into_iter().map(|edge| Edge::of(function, edge)).collect(),
        dead_blocks: function
            .blocks
            .keys()
            .filter(|&block| !branches.is_live(block))
            .map(|block| function.block_name(block))
            .collect(),
        invariants: cx.loops().all().flat_map(of_loop).collect(),
    }
}
