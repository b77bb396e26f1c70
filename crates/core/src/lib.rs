//! Analyses of LLVM IR and MIR that explain themselves.
//!
//! A [`Document`] is a text. Each of its [`Function`]s can be analysed with some [`Options`], which
//! gives a [`Report`]: the facts as JSON or as a listing, the reason for each, and the steps taken.
//!
//! ```
//! use irlens_core::{Document, Options};
//!
//! let document = Document::read("define i8 @f(i8 %x) {\n  %low = and i8 %x, 15\n  ret i8 %low\n}");
//! let options = Options::new("check")?;
//! for function in document.functions() {
//!     let report = function.analyse(&options)?;
//!     assert_eq!(report.json()["instructions"], 2);
//! }
//! # Ok::<(), irlens_core::Error>(())
//! ```
#![warn(missing_docs)]

mod analysis;
mod api;
mod check;
mod context;
mod diff;
mod flow;
mod graph;
mod gvn;
mod induction;
mod interpreter;
mod known_bits;
mod meaning;
mod memory;
mod predicates;
mod promote;
mod rename;
mod report;
mod rewrite;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod workbench;

pub use api::*;
pub use view::Mode;
