//! Lessons: one Markdown file each, in stages that ask for a prediction and then reveal the answer.

mod catalogue;
mod marking;
mod prose;
mod read;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use catalogue::{Listed, read_catalogue};
pub use marking::{Ask, Mark};
pub use prose::{Prose, Style};
pub use read::is_lesson;

use crate::{Code, Place};

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_STAGES: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    /// Never empty.
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub title: String,
    pub code: Code,
    pub place: Place,
    pub lines: Lines,
    /// Ends in the question, if there is something to reveal.
    pub prose: Vec<Prose>,
    pub reveal: Option<Reveal>,
}

/// The line of the file, from 1, on which each name of a block is set.
pub type Lines = BTreeMap<String, usize>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reveal {
    pub place: Place,
    pub lines: Lines,
    pub answers: Vec<Answer>,
    pub ask: Option<Ask>,
    /// What the reader is to make true by editing, while the code keeps its meaning.
    pub goals: Vec<Answer>,
    /// What the edited text must still contain.
    pub kept: Vec<String>,
    pub prose: Vec<Prose>,
}

impl Reveal {
    /// What the question is mostly about.
    pub fn subject(&self) -> Option<&Answer> {
        self.ask.as_ref().and_then(Ask::line).or(self.goals.first()).or(self.answers.first())
    }

    pub fn wants_edits(&self) -> bool {
        !self.goals.is_empty() || !self.kept.is_empty()
    }
}

fn packed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// A line whose annotation answers the question. The lesson only points; the analysis answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// How the line starts.
    pub line: String,
    /// What the prose takes the annotation to contain.
    pub expected: Option<String>,
}

impl Answer {
    /// The first line of `text`, from 0, that starts with the whole words of [`Answer::line`].
    pub fn find_line(&self, text: &str) -> Option<usize> {
        let in_word = |character: char| character.is_alphanumeric() || "._".contains(character);
        let ends_in_word = self.line.ends_with(in_word);
        text.lines().position(|line| {
            line.trim_start()
                .strip_prefix(&self.line)
                .is_some_and(|rest| !(ends_in_word && rest.starts_with(in_word)))
        })
    }

    /// Spaces do not count, since annotations group bits and digits for the eye.
    pub fn agrees_with(&self, annotation: &str) -> bool {
        self.expected.as_deref().is_none_or(|expected| packed(annotation).contains(&packed(expected)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LessonError {
    /// From 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for LessonError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for LessonError {}

/// Whether `name` can be a lesson's file name, and so cannot lead out of the lessons' folder.
pub fn is_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_".contains(character);
    name.split('.').all(|part| !part.is_empty() && part.chars().all(is_allowed))
}
