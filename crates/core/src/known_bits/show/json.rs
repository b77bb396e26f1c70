//! The findings as JSON.

use irlens_ir::Int;
use serde::Serialize;

use crate::domain::Facts;
use crate::known_bits::BitsReport;
use crate::known_bits::findings::listed_values;
use crate::report::Whereabouts;
use crate::view::Mode;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BitFacts {
    values: Vec<KnownBits>,
    /// The uses at which a condition tells more than the definition does.
    uses: Vec<BitsAtUse>,
    /// What is known of the returned value, over all returns. Null if there is none, or more than one.
    result: Option<ReturnedBits>,
    /// Only with the switch `pin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    refused_pins: Option<Vec<RefusedPin>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct KnownBits {
    name: String,
    /// `0`, `1` or `?` for each bit, highest first.
    bits: String,
    sign_bits: u32,
    /// In precise mode, where it says more than the bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    range: Option<ValueRange>,
    /// With the switch `pin`, the bits that rest on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    assumed: Option<String>,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReturnedBits {
    bits: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BitsAtUse {
    instruction: u32,
    name: String,
    bits: String,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct RefusedPin {
    pin: String,
    cause: String,
}

/// The least and the greatest value, in each order.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ValueRange {
    unsigned: [String; 2],
    signed: [String; 2],
}

fn range(facts: &Facts) -> Option<ValueRange> {
    (*facts != Facts::from_bits(facts.bits.clone())).then(|| ValueRange {
        unsigned: facts.unsigned().ends().map(Int::to_string),
        signed: facts.signed().ends().map(Int::to_signed_string),
    })
}

pub(in crate::known_bits) fn facts(report: &BitsReport) -> BitFacts {
    let (function, has_pins) = (report.cx.function(), report.unpinned.is_some());
    let values = listed_values(report.cx).into_iter().map(|value| {
        let (bits, sign_bits) = report.findings.row(report.mode, value);
        let range =
            (report.mode == Mode::Precise).then(|| range(report.findings.precise_facts(value)?)).flatten();
        let assumed = has_pins.then(|| bits.only(&report.assumed(value)).cells());
        KnownBits {
            whereabouts: Whereabouts::of(report.cx, value),
            range,
            name: function.value_name(value),
            bits: bits.cells(),
            sign_bits,
            assumed,
        }
    });
    let uses = report.sharper_uses().into_iter().map(|(used, bits)| BitsAtUse {
        whereabouts: Whereabouts::of(report.cx, used.inst),
        instruction: used.inst.as_u32(),
        name: function.value_name(used.value),
        bits: bits.cells(),
    });
    let refused = report.findings.pins.refused.iter();
    let refused = refused.map(|pin| RefusedPin { pin: pin.entry.clone(), cause: pin.flaw.cause.clone() });
    BitFacts {
        values: values.collect(),
        uses: uses.collect(),
        result: report.findings.returned(report.mode).map(|bits| ReturnedBits { bits: bits.cells() }),
        refused_pins: has_pins.then(|| refused.collect()),
    }
}
