//! The public API. Everything here is promised to keep working, so it stays small.

mod catalog;
mod diagnostic;
mod diff;
mod document;
mod error;
mod function;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod markdown;
mod options;
mod report;
mod shared;
#[cfg(test)]
mod tests;
mod verify;
mod web;

pub use self::catalog::CATALOG;
pub use self::diagnostic::{Diagnostic, Severity};
pub use self::diff::Diff;
pub use self::document::{Document, Edits};
pub use self::error::Error;
pub use self::function::{Function, Language};
pub use self::options::{Options, Question};
pub use self::report::Report;
pub use crate::check::{Likeness, Operand, Operation};
pub use crate::verify::{Counterexample, Repair, Verdict};
pub use crate::view::RunStep;

#[doc(hidden)]
pub use {shared::Choice, verify::Rewrites};

/// The `version` of the JSON that the command line prints. Fields may be added without changing it.
pub const JSON_VERSION: u32 = 1;

/// A longer text is refused.
pub const MAX_TEXT_BYTES: usize = irlens_ir::limits::TEXT_BYTES;

#[doc(hidden)]
pub use irlens_ir::limits::SHORTER_TEXT;
