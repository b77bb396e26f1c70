#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

#[doc(hidden)]
mod analysis;
mod api;
mod branches;
mod check;
mod context;
mod diff;
mod domain;
mod findings;
#[doc(hidden)]
mod flow;
mod groundwork;
mod gvn;
mod induction;
mod interpreter;
mod known_bits;
mod meaning;
mod memory;
mod operation;
mod predicates;
mod promote;
mod rename;
#[doc(hidden)]
mod report;
#[doc(hidden)]
mod rewrite;
mod solver;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
mod target;
#[cfg(test)]
mod testing;
mod verify;
#[doc(hidden)]
pub mod view;

pub use api::*;
pub use view::Mode;
