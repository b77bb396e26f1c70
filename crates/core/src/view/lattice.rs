//! A value's place in its lattice, as a drawing shows it.

use serde::{Deserialize, Serialize};

use super::Rich;

/// Where one step has put a loop's PHI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    /// Bottom is at 0, a constant at 1, and each unknown bit adds 1.
    pub height: u32,
    pub top: u32,
    /// Such as `round 2`.
    pub when: String,
    pub is_widened: bool,
    pub facts: Rich,
}
