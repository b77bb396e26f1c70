//! Plain data for the page and the terminal to show. It is shared with them, not promised to users.

mod catalog;
mod diff;
mod explanation;
mod finding;
mod lattice;
mod position;
mod rich;
mod selection;
mod spelling;

pub use self::catalog::{About, Detail, Imitation, Mode, Need, Scope, Settings, Switch, SwitchKind, Tab};
pub use self::diff::{DiffCounts, DiffHunk, DiffLine, DiffPair, Fate, PairDiff, RunStep, Touch};
pub use self::explanation::{Check, Explanation, Plot, Section, Series, Table, TreeLine};
pub use self::finding::{Finding, FindingKind};
pub use self::lattice::Rung;
pub use self::position::{Position, Range};
pub(crate) use self::rich::ordinal;
pub use self::rich::{Action, Bits, Piece, Rich, Tone, counted};
pub use self::selection::{Selected, Selection};
