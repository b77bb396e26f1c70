//! Bad and very large inputs, and what must hold on them.
//!
//! Each check takes any text and panics if something is wrong. The fuzz targets in `fuzz/` and this
//! crate's tests call the same checks, so a case that one finds can be kept for the other.

mod analyses;
mod formats;
mod mutation;
mod page;
mod reading;
pub mod shapes;

pub use analyses::{Effort, analyse};
pub use formats::{lesson, link};
pub use mutation::mutant;
pub use reading::{paste, read};

/// The interpreter's own limit would let one input take seconds.
const RUN_LIMIT: &str = "2000";

/// Choices that look random but depend only on the text, so that a failure repeats.
fn dice_for(text: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(text.len() as u64)
}

fn one_of<'a, T>(dice: &mut fastrand::Rng, choices: &'a [T]) -> Option<&'a T> {
    choices.get(dice.u32(..choices.len().max(1) as u32) as usize)
}
