//! The messages. Each travels with the id of its request. Every request but an edit gets one reply, after
//! any number of [`Reply::Progress`].

use irlens_core::view::Section;
use irlens_core::view::{Explanation, Position, Range, Selection};
use irlens_formats::lesson::Lesson;
use serde::{Deserialize, Serialize};

use super::{Job, Part, Scene, View};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Edit {
    pub start: Position,
    pub end: Position,
    pub text: String,
}

/// One of the two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Source,
    /// What the Diff tab compares the source with.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The edits all refer to the text before them. Both texts start empty.
    Edit(Side, Vec<Edit>),
    Show(Box<Query>),
    Hover(Position),
    Definition(Position),
    /// The edits that a command makes to the view's function.
    Rewrite(Box<View>, String),
    /// With what jobs have found of the explanation or the verdict on show.
    Export(Box<View>, Export, Vec<Section>),
    /// What is wrong with a lesson.
    Lesson(Box<Lesson>),
    /// The next part of a job, of which this many items are done.
    Job(Box<Job>, u32),
}

impl Request {
    /// Replaces all that a side holds.
    pub fn whole_text(side: Side, text: String) -> Request {
        let end = Position { line: u32::MAX, column: u32::MAX };
        Request::Edit(side, vec![Edit { start: Position::default(), end, text }])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// The page's count of edits, which the scene repeats.
    pub revision: u32,
    pub view: View,
    /// Applied to the view in order.
    pub moves: Vec<Move>,
    /// The lines to annotate.
    pub lines: std::ops::Range<u32>,
    /// Without this, the steps and the panes are left out unless they are at hand, so that the
    /// annotations come first.
    pub wants_all: bool,
    /// Whether to add the finished annotations as plain text, which a lesson quotes.
    pub wants_answers: bool,
}

/// A change of the view that only the worker can work out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Move {
    /// Goes to the function in which this line was edited.
    Follow(u32),
    /// Selects what the text names here, or else the line's instruction.
    Point(Position),
    /// Selects what a line defines.
    PointAtLine(u32),
    /// Compares the selected value with the one that is named here.
    Compare(Position),
    /// Goes to a function by its place in the text.
    Open(u32),
    Select(Selection),
    Step(Motion),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// To this many steps taken. Past the last step is the finished result.
    To(u32),
    Next,
    Previous,
    /// Past the deeper steps of a recursive query.
    NextOver,
    PreviousOver,
    /// To a step that touches the selection.
    NextTouching,
    PreviousTouching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    Listing,
    /// The explanation or the steps so far, whichever shows.
    Explanation,
    /// For a review, without its link.
    Comment,
    /// The open pane, if it is no graph and not the source.
    Pane,
    /// The pair that the Diff tab has open.
    Diff,
    Rewritten,
    LitTest,
    Json,
    Svg,
    Dot,
    /// The function as a text of its own.
    Function,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started to listen.
    Ready,
    Progress(Stage),
    /// The worker is about to stop, for this cause.
    Panic(String),
    Scene(Box<Scene>),
    Hover(Option<Explanation>),
    Definition(Option<Range>),
    Edits(Result<Vec<Edit>, String>),
    Text(Result<String, String>),
    Mistakes(Vec<String>),
    Part(Part),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Reading,
    Analysing,
    Tracing,
    Drawing,
    Running,
    Comparing,
}
