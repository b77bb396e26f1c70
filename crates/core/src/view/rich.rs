//! A line of text in which values, blocks and bits can be clicked. It holds no markup: whatever
//! shows it treats every string as text.

use std::fmt;

use super::Range;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rich(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Code(String),
    /// A value's name, such as `%x`. Clicking it selects the value.
    Value(String),
    /// A block's name, such as `%bb.1`.
    Block(String),
    /// An instruction, shown by a short label.
    Instruction {
        index: u32,
        label: String,
    },
    Bits(Bits),
    /// A short tag. Tags of one group share a colour.
    Label {
        text: String,
        tone: Tone,
    },
    /// A button. A terminal leaves it out.
    Button {
        label: String,
        action: Action,
    },
    /// The code by which programs know the cause that the text gives. It is not shown, and never changes.
    Cause(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Faint,
    Good,
    Bad,
    /// What a switch changed, or what only precise mode finds.
    Notable,
    Group(u32),
}

/// Bit cells. Each string has one character a bit, highest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bits {
    /// `0`, `1` or `?`.
    pub cells: String,
    /// Empty, or for each cell: [`Bits::PRECISE_ONLY`], [`Bits::ASSUMED`], [`Bits::ASKED`] or a space.
    pub marks: String,
    /// The value whose bits these are, if clicking a cell should ask why.
    pub of: Option<String>,
}

impl Bits {
    pub const PRECISE_ONLY: char = 'p';
    pub const ASSUMED: char = 'a';
    pub const ASKED: char = '^';
    /// The page folds no run of equal bits in a value of this width or less, and no shorter run than this in any.
    pub const NEVER_FOLDED: usize = 16;
    pub const SHORTEST_FOLD: usize = 12;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Sets a switch of the analysis on show. The switch `mode` is the mode.
    Set { switch: String, value: String },
    /// Applies a remedy: sets these switches, and replaces these parts of the text.
    Apply { switches: Vec<(String, String)>, edits: Vec<(Range, String)> },
    /// Applies this command's edits to the text, in a way that can be undone.
    Rewrite { command: String },
    /// Opens the Run pane, with each of these switches set to its value.
    Run { settings: Vec<(String, String)> },
    /// Shows another function of the text, by its place among them.
    Open { function: u32 },
}

/// Joins strings, pieces and other rich text. In a string, backticks mark code.
#[macro_export]
#[doc(hidden)]
macro_rules! rich {
    ($($part:expr),* $(,)?) => {
        $crate::view::Rich::default()$(.with($part))*
    };
}

/// `1 use`, `2 uses`, `3 copies`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{count} {stem}ies"),
        (count, None) => format!("{count} {noun}s"),
    }
}

/// `1st`, `2nd`, `11th`.
pub(crate) fn ordinal(number: u64) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

impl Rich {
    pub fn push(&mut self, more: impl Into<Rich>) {
        self.0.append(&mut more.into().0);
    }

    pub fn with(mut self, more: impl Into<Rich>) -> Rich {
        self.push(more);
        self
    }

    pub fn join<T: Into<Rich>>(parts: impl IntoIterator<Item = T>, separator: &str) -> Rich {
        let mut joined = Rich::default();
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                joined.push(separator);
            }
            joined.push(part);
        }
        joined
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Piece {
    pub fn code(text: impl ToString) -> Piece {
        Piece::Code(text.to_string())
    }

    pub fn label(text: impl ToString, tone: Tone) -> Piece {
        Piece::Label { text: text.to_string(), tone }
    }

    pub(crate) fn cause(code: impl Into<&'static str>) -> Piece {
        Piece::Cause(code.into().into())
    }

    pub fn button(label: impl ToString, action: Action) -> Piece {
        Piece::Button { label: label.to_string(), action }
    }
}

impl From<Piece> for Rich {
    fn from(piece: Piece) -> Rich {
        Rich(vec![piece])
    }
}

impl From<Bits> for Rich {
    fn from(bits: Bits) -> Rich {
        Piece::Bits(bits).into()
    }
}

impl From<&str> for Rich {
    fn from(text: &str) -> Rich {
        let parts = text.split('`').enumerate().filter(|(_, part)| !part.is_empty());
        Rich(
            parts
                .map(
                    |(index, part)| if index % 2 == 1 { Piece::code(part) } else { Piece::Text(part.into()) },
                )
                .collect(),
        )
    }
}

impl From<String> for Rich {
    fn from(text: String) -> Rich {
        text.as_str().into()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Piece::Text(text) | Piece::Code(text) | Piece::Value(text) | Piece::Block(text) => {
                out.write_str(text)
            }
            Piece::Instruction { label: text, .. } | Piece::Label { text, .. } => out.write_str(text),
            Piece::Bits(bits) => out.write_str(&bits.cells),
            Piece::Button { .. } | Piece::Cause(_) => Ok(()),
        }
    }
}

impl fmt::Display for Rich {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| piece.fmt(out))
    }
}
