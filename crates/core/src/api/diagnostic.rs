use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Something wrong with a text, or assumed about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The cause. Code is in backticks.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line on which it starts, from 1.
    pub line: u32,
    /// The column at which it starts, from 1, in UTF-16 units.
    pub column: u32,
    /// The bytes of the text that it is about.
    pub bytes: Range<usize>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The function, or the text, cannot be analysed.
    Error,
    /// The text is odd, but LLVM accepts it.
    Warning,
    /// A fragment left something out, and this was assumed in its place.
    Assumption,
}

impl Severity {
    pub(super) fn of(severity: irlens_ir::Severity) -> Severity {
        match severity {
            irlens_ir::Severity::Error => Severity::Error,
            irlens_ir::Severity::Warning => Severity::Warning,
            irlens_ir::Severity::Assumption => Severity::Assumption,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.line, self.column, self.message)
    }
}
