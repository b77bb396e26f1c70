use std::fmt;

/// Why a request has no answer. What is wrong with a text is a [`Diagnostic`](crate::Diagnostic).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An analysis, a switch, a value or a target that does not exist was asked for.
    Usage(String),
    /// The text or the function has errors, or is past a limit.
    Input(String),
    /// A rewrite needs the text to be in SSA form, or a PHI does not match its predecessors.
    NotSsa(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Error::Usage(message) | Error::Input(message) | Error::NotSsa(message)) = self;
        out.write_str(message)
    }
}

impl std::error::Error for Error {}
