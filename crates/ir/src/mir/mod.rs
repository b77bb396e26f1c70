//! The MIR reader.

use crate::{Diagnostic, Function, FunctionEntry, Name, Span};

#[derive(Debug, Default)]
pub struct MirIndex {
    /// Whatever is not in one of these may be IR.
    pub entries: Vec<FunctionEntry>,
    /// The IR module at the head of a MIR file.
    pub embedded: Option<Span>,
    /// True for YAML documents and lone bodies, where only `embedded` is IR. False for a dump.
    pub is_whole_text: bool,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn index(_text: &str) -> MirIndex {
    MirIndex::default()
}

pub fn parse(_name: &Name, _text: &str) -> Function {
    Function::default()
}
