//! A run as JSON.

use serde::Serialize;

use super::Run;
use crate::interpreter::{Datum, End};
use crate::report::Whereabouts;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct RunFacts {
    /// Each value's last result.
    values: Vec<RunValue>,
    end: Ending,
    message: String,
    executed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    result: Option<Option<String>>,
    /// How often each block ran.
    blocks: Vec<BlockCount>,
    skipped_calls: u64,
    unused_settings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct RunValue {
    name: String,
    /// Null for poison.
    value: Option<String>,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Returned,
    Undefined,
    Limit,
    Stopped,
    Stuck,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BlockCount {
    name: String,
    count: u64,
}

/// None if any lane is unknown.
fn text(value: &Datum) -> Option<Option<String>> {
    let is_known = !value.any(&|scalar| matches!(scalar, Datum::Unknown(_)));
    is_known.then(|| (*value != Datum::Poison).then(|| value.to_string()))
}

pub(super) fn facts(run: &Run) -> RunFacts {
    let function = run.cx.function();
    let value = |(value, result)| {
        Some(RunValue {
            whereabouts: Whereabouts::of(run.cx, value),
            name: function.value_name(value),
            value: text(result)?,
        })
    };
    let block =
        |block| BlockCount { name: function.block_name(block), count: run.history.times_entered(block) };
    let (end, result) = match &run.outcome.end {
        End::Returned(result) => (Ending::Returned, result.as_ref().and_then(text)),
        End::Undefined(_) => (Ending::Undefined, None),
        End::StepLimit => (Ending::Limit, None),
        End::Stopped => (Ending::Stopped, None),
        End::Stuck(_) => (Ending::Stuck, None),
    };
    RunFacts {
        values: run.named_values().filter_map(value).collect(),
        end,
        message: run.ending().to_string(),
        executed: run.outcome.steps,
        result,
        blocks: function.blocks.keys().map(block).collect(),
        skipped_calls: run.outcome.skipped_calls,
        unused_settings: run.unused.iter().map(|setting| setting.entry.clone()).collect(),
    }
}
