//! What every analysis offers.

use irlens_ir::Block;

use crate::report::Solver;
use crate::report::{Annotation, Focus, LitChecks, Trace};
use crate::rewrite::Edit;
use crate::rich;
use crate::view::{Explanation, Finding, Piece, Rich, Section, Tone};

/// An analysis that has run on one function. Each method does only the work of its own answer.
pub trait Analysis {
    /// An object with the fields that the function has in `--format=json`.
    fn json(&self) -> serde_json::Value;

    /// The finished result, beside the text.
    fn annotations(&self) -> Vec<Annotation>;

    /// The results that matter to someone who reads the source, in a few words each.
    fn highlights(&self) -> Vec<Annotation> {
        Vec::new()
    }

    /// What is shown while nothing is selected.
    fn summary(&self) -> Explanation;

    /// The derivation of a fact, or the cause of its absence. It must answer for any place.
    fn why(&self, focus: Focus) -> Explanation;

    /// What `why` has left as [`Section::Deferred`], so that the page need not wait for it.
    fn deferred(&self, _focus: Focus, _solver: Option<Solver>) -> Vec<Section> {
        Vec::new()
    }

    /// Runs again with a listening sink: on the whole function or, where the analysis answers
    /// queries, on the one in focus.
    fn trace(&self, focus: Option<Focus>) -> Trace;

    /// The entries of its list switches that have no effect on this function.
    fn unused_settings(&self) -> &[Unused] {
        &[]
    }

    /// What `--emit` changes in the function. Spans are the function's.
    fn edits(&self) -> Vec<Edit> {
        Vec::new()
    }

    /// What `--emit` must change outside the function. Spans are the module's.
    fn edits_elsewhere(&self) -> Vec<Edit> {
        Vec::new()
    }

    /// Whether the edits may add or remove uses of values.
    fn changes_uses(&self) -> bool {
        true
    }

    /// What a lit test can check of LLVM mode's answer, or why there is nothing.
    fn lit_checks(&self) -> Result<LitChecks, &'static str> {
        Err("LLVM has no such pass")
    }

    /// The edges that no run takes, if it knows of any. They and the blocks behind them are dimmed.
    fn dead_edges(&self) -> Vec<(Block, Block)> {
        Vec::new()
    }

    /// Only `findings` has any.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// Labelled arrows that the graph can draw over the control flow.
    fn overlay(&self) -> Vec<(Block, Block, String)> {
        Vec::new()
    }
}

/// An entry of a list switch, such as `%x=5`, that has no effect.
#[derive(Clone)]
pub struct Unused {
    pub entry: String,
    pub flaw: Flaw,
}

#[derive(Clone)]
pub struct Flaw {
    pub cause: String,
    /// The entry is malformed or out of range, which is an error. Otherwise it may be meant for
    /// another function.
    pub is_invalid: bool,
}

impl Flaw {
    pub fn invalid(cause: impl Into<String>) -> Flaw {
        Flaw { cause: cause.into(), is_invalid: true }
    }

    pub fn idle(cause: impl Into<String>) -> Flaw {
        Flaw { cause: cause.into(), is_invalid: false }
    }
}

impl Unused {
    pub fn notice(&self) -> Rich {
        rich![
            Piece::code(&self.entry),
            " ",
            Piece::label("is ignored", Tone::Bad),
            ": ",
            &*self.flaw.cause,
            "."
        ]
    }
}
