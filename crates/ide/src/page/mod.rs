//! What the page and its worker say to each other. The worker's side is the
//! [`Workbench`](crate::Workbench).

mod graph;
mod job;
mod names;
pub mod place;
mod request;
mod scene;
mod settings;
mod view;

pub use irlens_core::view::{Position, Range};

pub use self::graph::{BlockBox, CodeRow, Edge, EdgeKind, Graph, GraphKind, Region};
pub use self::job::{Found, Job, JobKind, Judgement, PairCounts, Part, Results};
pub use self::request::{Edit, Export, Motion, Move, Query, Reply, Request, Side, Stage};
pub use self::scene::{
    Comparison, Fold, Listed, Listing, LoopBar, Overview, Picked, Problem, Scene, SourceFrame, SourceLine,
    SourceView, StateRow, StateTable, Status, Stepping, Update,
};
pub use self::settings::{
    DIFF_PAIR, DIFF_RAW, DIFF_RUN_STEP, DIFF_VERIFY, DIFF_VERSUS, DIFF_WHY, OVERLAY, TARGET, refusal,
};
pub use self::view::{FunctionName, Pane, View, finder, runner, tabs, verifier};
