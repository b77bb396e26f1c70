//! LLVM mode: the answers of GlobalISel's `GISelValueTracking`.
//!
//! A query asks an instruction's operands, one level deeper, and combines their answers. It gives up
//! at a fixed depth, which is also what ends a walk around a loop. Each answer is sound because it
//! starts from "unknown" wherever the walk stops. Sign bits have a walk of their own.
//!
//! IR is read as the generic MIR that it would be translated to.

mod explain;
mod from_ir;
mod from_mir;
mod program;
mod query;
mod rule;
mod sign_bits;
mod steps;
#[cfg(test)]
mod tests;

pub(super) use program::{Limits, Program};
pub(super) use query::Walk;
