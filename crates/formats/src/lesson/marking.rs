//! Marks a reader's prediction against what the analysis says.

use serde::{Deserialize, Serialize};

use super::{Answer, packed};

/// What a stage asks the reader to predict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ask {
    Bits(Answer),
    Trips(Answer),
    Clobber(Answer),
    Check(Answer),
    /// The line that the next step is about.
    Step,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub is_right: bool,
    /// What the analysis says instead.
    pub correction: String,
    /// The highest bit that is wrong.
    pub bit: Option<usize>,
}

impl Ask {
    pub fn line(&self) -> Option<&Answer> {
        match self {
            Ask::Bits(line) | Ask::Trips(line) | Ask::Clobber(line) | Ask::Check(line) => Some(line),
            Ask::Step => None,
        }
    }

    /// What form a prediction takes.
    pub fn hint(&self) -> &'static str {
        match self {
            Ask::Bits(_) => "0, 1 or ? for each bit, highest first",
            Ask::Trips(_) => "a number",
            Ask::Clobber(_) => "a state's number, or liveOnEntry",
            Ask::Check(_) => "always, never or open",
            Ask::Step => "a value or a block, such as %x",
        }
    }

    /// The part of its line's annotation that is asked for. For a step, give the text of the step's line.
    pub fn answer_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut words = text.split_whitespace();
        match self {
            Ask::Bits(_) => words.find(|word| word.chars().all(|cell| "01?".contains(cell))),
            Ask::Trips(_) => Some(text.split_once(": ")?.1.split_once(" trip")?.0),
            Ask::Clobber(_) => Some(text.split_once("MemoryUse(")?.1.split_once(')')?.0),
            Ask::Check(_) => words.find(|word| ["always", "never", "open"].contains(word)),
            Ask::Step => words.next().map(|word| word.split(':').next().unwrap_or(word)),
        }
    }

    /// None if the text does not answer the question.
    pub fn mark(&self, prediction: &str, text: &str) -> Option<Mark> {
        let right = self.answer_in(text)?;
        let bare = |text: &str| {
            packed(text)
                .to_lowercase()
                .trim_start_matches('%')
                .trim_end_matches([':', '.'])
                .trim_end_matches("trips")
                .to_owned()
        };
        let (given, mut mark) = (
            bare(prediction),
            Mark { is_right: false, correction: format!("The analysis says `{right}`."), bit: None },
        );
        mark.is_right = given == bare(right);
        if matches!(self, Ask::Bits(_)) && given.len() == right.len() {
            mark.bit = given
                .bytes()
                .zip(right.bytes())
                .position(|(x, y)| x != y)
                .map(|place| right.len() - 1 - place);
            mark.correction.extend(mark.bit.map(|bit| format!(" They first differ in bit {bit}.")));
        }
        Some(mark)
    }
}
