//! LLVM mode: the answers of `ValueTracking` on IR, and of GlobalISel's `GISelValueTracking` on MIR.
//!
//! Both are one kind of walk. A query asks an instruction's operands, one level deeper, and combines their
//! answers. It gives up at a fixed depth, which is also what ends a walk around a loop. Each answer is sound
//! because it starts from "unknown" wherever the walk stops. Sign bits have a walk of their own.

mod explain;
mod global_isel;
mod lifted;
mod program;
mod query;
mod rule;
mod steps;
#[cfg(test)]
mod tests;
mod value_tracking;

pub(super) use lifted::Lifted;
pub(super) use program::{Limits, Program};
pub(super) use query::Walk;
