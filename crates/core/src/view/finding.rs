//! Something that the optimiser has left, as the page and the command line list it.

use serde::{Deserialize, Serialize};

use super::{Rich, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Check,
    Mask,
    Extension,
    Flag,
    RedundantLoad,
    InvariantLoad,
    EndlessLoop,
}

impl FindingKind {
    pub const ALL: [FindingKind; 7] = {
        use FindingKind::*;
        [Check, Mask, Extension, Flag, RedundantLoad, InvariantLoad, EndlessLoop]
    };

    /// As JSON and `--deny` spell it.
    pub fn word(self) -> &'static str {
        ["check", "mask", "extension", "flag", "redundant-load", "invariant-load", "endless-loop"]
            [self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: Rich,
    /// How many loops hold it.
    pub loop_depth: u32,
    /// In the text, from 1.
    pub line: u32,
    /// Such as `a.c:6`.
    pub source: Option<String>,
    /// The command that explains it, and what to ask that about.
    pub command: String,
    pub question: Selection,
    pub is_rewrite: bool,
}
