//! What an analysis hands back: annotations, steps and edits, tied to the model's indices.

mod inquiry;
mod json;
pub(crate) mod lit;
mod needed;
mod pieces;
mod place;
mod replay;
mod rows;
mod trace;
mod why_tree;

pub(crate) use self::inquiry::Sought;
pub use self::inquiry::{Finding, FoundRun, Inquiry, Solver};
pub(crate) use self::json::{Edge, Whereabouts, to_json};
pub use self::lit::LitChecks;
pub(crate) use self::needed::needed;
pub(crate) use self::place::find_value;
pub use self::place::{Annotation, Focus, Place};
pub use self::replay::Frame;
pub use self::rows::rows_by_line;
pub use self::trace::{Change, Sink, Step, TableHeading, Trace};
pub use self::why_tree::why_tree;
