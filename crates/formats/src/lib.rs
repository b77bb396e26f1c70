//! The formats that the page reads from outside: share links and lessons. Nothing here touches the
//! browser, so it is tested and fuzzed natively. docs/sharing.md and docs/lessons.md define them.

pub mod lesson;
pub mod link;
mod place;

use serde::{Deserialize, Serialize};

pub use place::Place;

/// The texts in the editors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    pub source: String,
    /// What the Diff tab compares the source with.
    pub other: String,
}
