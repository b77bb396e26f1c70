//! Paste clean-up.

use crate::{Diagnostic, Name};

#[derive(Debug, Default)]
pub struct Cleaned {
    /// None if nothing had to go. Otherwise as long as the pasted text, with spaces for all but code.
    pub text: Option<String>,
    /// The offset and title of each heading of a pass dump.
    pub headings: Vec<(u32, Name)>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn clean(_text: &str) -> Cleaned {
    Cleaned::default()
}

pub fn foreign(_text: &str) -> Option<Diagnostic> {
    None
}
