//! A laid-out graph of blocks. It depends on no selection and no step, so it stays put under both.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphKind {
    ControlFlow,
    Dominators,
}

/// Lengths are pixels, for a monospaced font of [`Graph::FONT_SIZE`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub width: f32,
    pub height: f32,
    pub nodes: Vec<BlockBox>,
    pub edges: Vec<Edge>,
    /// The analysis's own arrows, such as the memory chain.
    pub overlay: Vec<Edge>,
    /// The loops, outermost first.
    pub regions: Vec<Region>,
    /// The blocks that are not drawn. If any, this is the neighbourhood of one block.
    pub left_out: Vec<String>,
}

impl Graph {
    pub const FONT_SIZE: f32 = 12.0;
    pub const CHARACTER_WIDTH: f32 = Graph::FONT_SIZE * 0.61;
    pub const ROW_HEIGHT: f32 = 15.0;
    /// Between a box's side and its text.
    pub const PADDING: f32 = 8.0;

    /// The baseline of a box's title, which is row 0, or of a row below it.
    pub fn baseline(row: usize) -> f32 {
        16.0 + row as f32 * Graph::ROW_HEIGHT + if row > 0 { 3.0 } else { 0.0 }
    }
}

/// A rectangle that holds a loop's blocks, and no others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeRow {
    /// None for the row that counts those left out.
    pub line: Option<u32>,
    pub code: String,
    pub annotation: String,
}

impl BlockBox {
    /// Where the annotations start, from the box's left side.
    pub fn annotation_x(&self) -> f32 {
        let widest = self
            .rows
            .iter()
            .filter(|row| !row.annotation.is_empty())
            .map(|row| row.code.chars().count())
            .max();
        Graph::PADDING + widest.map_or(0.0, |widest| (widest + 2) as f32 * Graph::CHARACTER_WIDTH)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockBox {
    /// The block's name, as a selection has it.
    pub block: String,
    pub title: String,
    /// Beside the title: its size and its part in a loop, or its DFS numbers.
    pub note: String,
    pub rows: Vec<CodeRow>,
    /// The top left corner.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    /// How many loops hold it.
    pub loop_depth: u32,
    pub is_loop_header: bool,
    pub is_reachable: bool,
    /// The analysis shows that no run reaches it.
    pub is_dead: bool,
    /// Some of its neighbours are not drawn.
    pub is_on_border: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// The analysis shows that no run takes it.
    pub is_dead: bool,
    /// SVG path data, which ends at the arrow's tip.
    pub path: String,
    /// The text, and the place of its centre.
    pub label: Option<(String, f32, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EdgeKind {
    Plain,
    /// To a loop's header from inside the loop.
    Back,
    /// It closes a cycle that has several ways in.
    Irreducible,
    Overlay,
}
