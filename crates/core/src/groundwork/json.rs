//! Each block's place in the dominator tree and among the loops, as JSON.

use irlens_ir::Block;
use serde::Serialize;

use super::dominance::Dominance;
use crate::context::Context;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FlowFacts {
    blocks: Vec<FlowBlock>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FlowBlock {
    name: String,
    /// Null for the entry, and for a block that cannot be reached.
    dominator: Option<String>,
    /// Null if the function's frontiers are too large.
    frontier: Option<Vec<String>>,
    /// Of the innermost loop that holds it.
    header: Option<String>,
}

pub(super) fn facts<'a>(cx: &'a Context<'a>) -> FlowFacts {
    let (frontiers, name) = (Dominance::of(cx).frontiers, |block: Block| cx.function().block_name(block));
    let fact = |block| FlowBlock {
        name: name(block),
        dominator: cx.dominators().parent(block).map(name),
        frontier: frontiers.as_ref().map(|all| all[block].iter().copied().map(name).collect()),
        header: cx.loops().innermost(block).map(|this| name(cx.loops()[this].header)),
    };
    FlowFacts { blocks: cx.function().blocks.keys().map(fact).collect() }
}
