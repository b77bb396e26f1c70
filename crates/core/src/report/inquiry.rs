//! A question about all the runs of a function. An analysis asks it, and a later layer, which has the solver, answers.

use irlens_ir::{Inst, Value};

use crate::domain::KnownBits;
use crate::view::{Piece, Rich};

/// Whether some run gets to a place with a value that is as sought.
pub struct Inquiry {
    pub(crate) value: Value,
    /// None for the function's start.
    pub(crate) after: Option<Inst>,
    pub(crate) sought: Sought,
    /// Only the runs count in which these values have these bits.
    pub(crate) pins: Vec<(Value, KnownBits)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Sought {
    Bit(u32, bool),
    DifferenceFrom(Value),
}

pub enum Finding {
    /// There is no such run, within these bounds if there are any.
    Never(Option<String>),
    Run(FoundRun),
    /// With the cause.
    Unknown(String),
}

/// The interpreter has made it.
pub struct FoundRun {
    pub(crate) inputs: Vec<(String, String)>,
    /// What else it needs of the world, in sentences.
    pub(crate) world: Vec<String>,
    /// The value, and the one that it differs from.
    pub(crate) values: Vec<String>,
    /// How often it has got to the place, this time included.
    pub(crate) count: u64,
    /// Its inputs are all that decides it, so the Run pane can repeat it.
    pub(crate) is_repeatable: bool,
}

pub type Solver<'s> = &'s dyn Fn(&Inquiry) -> Finding;

impl FoundRun {
    pub(crate) fn settings(&self) -> Vec<String> {
        self.inputs.iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    /// What follows "with". It ends with a full stop only if it has further sentences.
    pub(crate) fn spelled(&self) -> Rich {
        let inputs = if self.inputs.is_empty() {
            "no input".into()
        } else {
            Rich::join(self.settings().iter().map(Piece::code), " ")
        };
        inputs.with(
            self.world
                .iter()
                .fold(String::from(if self.world.is_empty() { "" } else { "." }), |text, sentence| {
                    format!("{text} {sentence}")
                }),
        )
    }
}
