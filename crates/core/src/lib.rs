#![doc = include_str!("../README.md")]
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
