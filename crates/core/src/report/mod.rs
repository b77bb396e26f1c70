//! What an analysis hands back: annotations, steps and edits, tied to the model's indices.

mod pieces;
mod place;
mod replay;
mod rows;
mod trace;

pub(crate) use place::{Annotation, Focus, Place, find_value};
pub(crate) use replay::Frame;
pub(crate) use rows::rows_by_line;
pub(crate) use trace::{Change, Sink, Step, TableHeading, Trace};
