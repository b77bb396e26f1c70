//! A function's size as JSON.

use serde::Serialize;

use super::opcodes_without;
use crate::context::Context;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct CheckFacts {
    blocks: usize,
    instructions: usize,
    /// Only in MIR, as are the next two.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    target: Option<Option<&'static str>>,
    /// `generic`, `legalized`, `selected`, `out of SSA` or `allocated`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    stage: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    without_meaning: Option<Vec<OpcodeCount>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct OpcodeCount {
    opcode: String,
    count: u32,
}

pub(super) fn facts(cx: &Context) -> CheckFacts {
    let function = cx.function();
    let opcodes =
        opcodes_without(cx).into_iter().map(|(opcode, count)| OpcodeCount { opcode: opcode.into(), count });
    CheckFacts {
        blocks: function.blocks.len(),
        instructions: function.insts.len(),
        target: function.is_mir().then(|| cx.target().title()),
        stage: cx.stage().map(|stage| stage.title()),
        without_meaning: function.is_mir().then(|| opcodes.collect()),
    }
}
