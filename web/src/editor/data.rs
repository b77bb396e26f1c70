//! The plain data that passes between the page and web/editor/.

use serde::{Deserialize, Serialize};

/// Both count from 0; the column counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub start: Position,
    pub end: Position,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    /// Any change of the text, the page's own included. The edits are to be applied in order, and
    /// every line break in them is `\n`.
    Edited { edits: Vec<Edit>, by_user: bool },
    /// The user moved the cursor without changing the text.
    CursorMoved { position: Position, by_pointer: bool },
    /// `key` is that of the innermost [`Piece`](super::Piece) under the pointer that has one.
    AnnotationClicked { line: u32, key: Option<String> },
    /// F12, or a click with Ctrl or Cmd.
    DefinitionAsked { position: Position },
    /// Shift-F12.
    UsesAsked { position: Position },
}

/// Marks follow the text through edits. Their classes are styled in editor.css.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Mark {
    /// A class on a line, its number and its annotation.
    Line {
        line: u32,
        class: &'static str,
    },
    Text {
        range: Range,
        class: &'static str,
    },
    /// A bar beside a loop's lines. Nested bars stand side by side.
    Bar {
        first: u32,
        last: u32,
    },
}

/// An underline, with a message on hover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub range: Range,
    pub severity: Severity,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// Where in the view to bring a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Scroll {
    /// Moves as little as it can.
    Nearest,
    Start,
    Center,
}
