//! What there is to show for a [`View`]. Lines count from 0 in the whole text.

use irlens_core::view::Touch;
use irlens_core::view::{DiffPair, Explanation, PairDiff, Position, Range, Rich, Rung, Selected};
use irlens_core::{Language, Severity};
use serde::{Deserialize, Serialize};

use super::{FunctionName, Graph, Job, View};

/// None where the page is to keep what it has.
pub type Update<T> = Option<T>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub revision: u32,
    /// The query's view after its moves.
    pub view: View,
    /// Something was left out, and a query that wants all will bring it.
    pub is_partial: bool,
    pub functions: Update<Vec<Listed>>,
    pub status: Update<Status>,
    /// The errors of the Diff tab's second text.
    pub other_status: Update<Status>,
    /// None while the function is broken.
    pub listing: Option<Listing>,
    pub folds: Update<Vec<Fold>>,
    pub picked: Option<Picked>,
    pub explanation: Update<Explanation>,
    pub stepping: Update<Stepping>,
    pub run: Update<Explanation>,
    pub graph: Update<Graph>,
    /// None if the function has no debug information.
    pub source: Update<Option<SourceView>>,
    /// The function before and after the analysis's rewrite.
    pub rewrite: Update<PairDiff>,
    pub comparison: Update<Comparison>,
    /// The pair that is open, by its place in the comparison.
    pub diff: Update<(u32, PairDiff)>,
    /// What is still to be found of what is on show.
    pub jobs: Vec<Job>,
}

/// A function in the picker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub function: FunctionName,
    /// Of a mangled name, the short form and the whole.
    pub demangled: Option<[String; 2]>,
    pub pass: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Errors first, then warnings and assumptions.
    pub problems: Vec<Problem>,
    /// None if there is no function, or it has errors.
    pub facts: Option<Overview>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub range: Range,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub language: Language,
    pub target: Option<String>,
    /// The text names no target, and what is known of the function depends on one.
    pub lacks_target: bool,
    /// How far llc has taken it; None for IR.
    pub stage: Option<String>,
    pub is_ssa: bool,
    /// Its variables live in stack slots.
    pub is_unpromoted: bool,
    pub has_debug_info: bool,
    /// Where its code starts.
    pub line: u32,
    /// The name and type of each value that a run takes from outside.
    pub inputs: Vec<(String, String)>,
    /// The opcodes that have no meaning, with their counts, commonest first.
    pub meaningless: Vec<(String, u32)>,
}

/// What stands beside the lines that were asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub rows: Vec<(u32, Rich)>,
    /// The Run pane's values, while it is open.
    pub run_rows: Vec<(u32, Rich)>,
    pub answers: Vec<(u32, String)>,
    pub loops: Vec<LoopBar>,
    /// What no run reaches.
    pub dead: Vec<Range>,
    /// How many characters most of the function's lines need, and most of its finished annotations.
    pub code_width: u32,
    pub annotation_width: u32,
    /// The width of the widest row of bits, or 0 if there is none.
    pub widest_bits: u32,
    /// These low bits of all rows stand in columns. The rest share one place to their left.
    pub aligned_bits: u32,
}

/// The lines of one block that is in a loop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoopBar {
    pub first: u32,
    pub last: u32,
    pub depth: u32,
    pub is_header: bool,
}

/// Where the selection is in the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picked {
    pub name: Rich,
    pub line: u32,
    pub block: String,
    pub definition: Option<Range>,
    /// Of a register that has several definitions, those that reach the selection, if they are others.
    pub reaching: Vec<(Range, Rich)>,
    /// The first uses, each with its instruction.
    pub uses: Vec<(Range, Rich)>,
    pub use_count: u32,
    /// Where the value to compare with is defined.
    pub other: Option<Range>,
    pub variable: Option<String>,
    /// It is an instruction of one of a dump's copies.
    pub has_history: bool,
    /// Where it is in the source, and then each call through which it was inlined.
    pub chain: Vec<SourceFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFrame {
    pub file: String,
    pub line: u32,
    /// `a.c:6:3`.
    pub label: String,
    pub function: String,
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceView {
    pub file: String,
    /// Without the file's text, only the lines that have code are listed.
    pub has_text: bool,
    pub lines: Vec<SourceLine>,
}

impl SourceView {
    /// The file's name without its folders.
    pub fn name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The innermost line of a chain that is in this file.
    pub fn line_of(&self, chain: &[SourceFrame]) -> Option<&SourceLine> {
        let number = chain.iter().find(|frame| frame.file == self.file)?.line;
        self.lines.iter().find(|line| line.number == number)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    /// From 1.
    pub number: u32,
    pub text: String,
    pub results: Rich,
    /// What a click selects, those with results first.
    pub subjects: Vec<Selected>,
    /// The lines of the code that comes from it.
    pub code: Vec<u32>,
}

/// A change to how the text looks. The text itself stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Fold {
    Line { line: u32 },
    Text { range: Range, shown: String },
    Hint { position: Position, shown: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stepping {
    pub count: u32,
    /// The algorithm went on after the last step that was kept.
    pub is_cut: bool,
    /// Whether any step lies within another.
    pub is_nested: bool,
    /// The step just taken and those that led to it, each with its number and depth.
    pub log: Vec<(u32, u32, Rich)>,
    pub line: Option<u32>,
    pub input_lines: Vec<u32>,
    pub block: Option<String>,
    pub input_blocks: Vec<String>,
    /// Empty unless the State pane is open.
    pub tables: Vec<StateTable>,
    /// A loop's PHI, and its way up its lattice so far. Only while the State pane is open.
    pub climb: Option<(Rich, Vec<Rung>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateTable {
    pub title: String,
    pub columns: Vec<String>,
    /// Of a long table, those around the latest change.
    pub rows: Vec<StateRow>,
    pub rows_before: u32,
    pub rows_after: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateRow {
    /// The step just taken wrote it.
    pub is_fresh: bool,
    pub cells: Vec<Rich>,
}

/// What the Diff tab has to choose from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The pairs are the passes of the source, not the functions of two texts.
    pub is_dump: bool,
    /// They are the copies of two compilations after each pass.
    pub is_of_compilations: bool,
    pub pairs: Vec<DiffPair>,
    /// What passes did to the instruction that was asked about.
    pub history: Option<Vec<Touch>>,
    /// How many pairs are rewrites that the solver would have to judge.
    pub rewrite_count: u32,
    /// Why there are no pairs, if a setting is to blame.
    pub refusal: Option<String>,
}

impl Comparison {
    /// More rewrites than this may take minutes, so the user must ask for their verdicts.
    const MOST_UNASKED: u32 = 100;

    pub fn is_verified(&self, view: &View) -> bool {
        self.rewrite_count <= Comparison::MOST_UNASKED || view.is_on(super::DIFF_VERIFY)
    }
}
