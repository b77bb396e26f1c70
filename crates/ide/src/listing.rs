//! What stands beside the text: annotations and the bars of loops.

use std::ops::Range;

use irlens_core::Function;
use irlens_core::inspect::{Annotation, Place, rows_by_line};
use irlens_core::source::{is_clutter, tidy};
use irlens_core::view::{Bits, Piece, Rich};

use crate::page::{Listing, LoopBar};

/// How far from the target annotations are sent, since the editor will scroll there.
pub(super) const AROUND_TARGET: u32 = 80;

/// The width of the code is judged by this many of its lines.
const SAMPLES: usize = 100;

/// A value that needs more room than this does not widen the column for all the others.
const MOST_ALIGNED_BITS: usize = 32;

/// The lines that the page may show.
pub(super) struct Window {
    pub asked: Range<u32>,
    /// The line of the step or the selection.
    pub target: Option<u32>,
}

impl Window {
    fn meets(&self, first: u32, last: u32) -> bool {
        let is_near = |line: u32| line + AROUND_TARGET >= first && line <= last + AROUND_TARGET;
        self.asked.start <= last && first < self.asked.end || self.target.is_some_and(is_near)
    }

    pub fn cut(&self, rows: &[(u32, Rich)]) -> Vec<(u32, Rich)> {
        rows.iter().filter(|&&(line, _)| self.meets(line, line)).cloned().collect()
    }

    pub fn rows<'a>(
        &self,
        function: &Function,
        annotations: impl Iterator<Item = (Place, &'a Rich)>,
    ) -> Vec<(u32, Rich)> {
        let is_in_sight = |(place, _): &(Place, _)| {
            let line = function.line(place.span(function.model()).start);
            self.meets(line, line)
        };
        in_whole_text(function, annotations.filter(is_in_sight))
    }

    /// The part of a whole function's listing that is in sight.
    pub fn listing(&self, whole: &Listing) -> Listing {
        Listing {
            rows: self.cut(&whole.rows),
            run_rows: Vec::new(),
            answers: Vec::new(),
            loops: whole.loops.iter().filter(|bar| self.meets(bar.first, bar.last)).copied().collect(),
            dead: whole.dead.iter().filter(|it| self.meets(it.start.line, it.end.line)).copied().collect(),
            ..*whole
        }
    }
}

pub(super) fn rows(function: &Function, annotations: &[Annotation]) -> Vec<(u32, Rich)> {
    in_whole_text(function, annotations.iter().map(|(place, content)| (*place, content)))
}

fn in_whole_text<'a>(
    function: &Function,
    annotations: impl Iterator<Item = (Place, &'a Rich)>,
) -> Vec<(u32, Rich)> {
    let first = function.line(0);
    rows_by_line(function.model(), annotations).into_iter().map(|(line, row)| (first + line, row)).collect()
}

/// The finished listing of the whole function.
pub(super) fn whole(function: &Function, annotations: &[Annotation]) -> Listing {
    let (model, rows) = (function.model(), rows(function, annotations));
    let lines = model
        .insts
        .values()
        .step_by(1 + model.insts.len() / SAMPLES)
        .filter_map(|inst| model.source(inst.span).lines().next());
    let code = lines.filter(|line| !is_clutter(line)).map(|line| tidy(line).chars().count());
    let bits = || {
        rows.iter()
            .flat_map(|(_, row)| &row.0)
            .filter_map(|piece| if let Piece::Bits(bits) = piece { Some(bits) } else { None })
    };
    let widest_bits = bits().map(|bits| bits.cells.len()).max().unwrap_or(0) as u32;
    let aligned_bits = bits()
        .map(telling_bits)
        .filter(|&low| low <= MOST_ALIGNED_BITS)
        .max()
        .unwrap_or(0)
        .next_multiple_of(4);
    // In the column, a nibble takes four and a half characters, and a folded run above it a little more.
    let column = aligned_bits * 9 / 8 + if widest_bits as usize > aligned_bits { 6 } else { 0 };
    let width = |piece: &Piece| match piece {
        Piece::Bits(_) => column,
        Piece::Label { text, .. } | Piece::Button { label: text, .. } => text.chars().count() + 1,
        _ => piece.to_string().chars().count(),
    };
    Listing {
        loops: bars(function),
        code_width: usual_width(code.collect()),
        annotation_width: usual_width(rows.iter().map(|(_, row)| row.0.iter().map(width).sum()).collect()),
        widest_bits,
        aligned_bits: aligned_bits as u32,
        rows,
        ..Listing::default()
    }
}

/// Enough for all but one in twenty.
fn usual_width(mut widths: Vec<usize>) -> u32 {
    widths.sort();
    widths.get(widths.len() * 19 / 20).map_or(0, |&width| width as u32)
}

/// How many of a value's bits lie below the run of equal ones at its top, if that is long enough to fold.
fn telling_bits(bits: &Bits) -> usize {
    let run = |text: &str| text.bytes().take_while(|&cell| cell == text.as_bytes()[0]).count();
    let (width, top) = (
        bits.cells.len(),
        if bits.marks.is_empty() { run(&bits.cells) } else { run(&bits.cells).min(run(&bits.marks)) },
    );
    let low = (width - top).next_multiple_of(4);
    if width > Bits::NEVER_FOLDED && low + Bits::SHORTEST_FOLD <= width { low } else { width }
}

fn bars(function: &Function) -> Vec<LoopBar> {
    let (model, loops) = (function.model(), function.flow().loops());
    let bar = |block| {
        let innermost = &loops[loops.innermost(block)?];
        let end = model.last_inst(block).map_or(model[block].span, |last| model[last].span).end;
        let (first, last) = (function.line(model[block].span.start), function.line(end));
        // The bar runs on through the blank lines before the loop's next block.
        let next = irlens_ir::Block::from_u32(block.as_u32() + 1);
        let goes_on = model.blocks.is_valid(next) && loops.contains(loops.innermost(block)?, next);
        let last = if goes_on { function.line(model[next].span.start).saturating_sub(1) } else { last };
        Some(LoopBar {
            first,
            last: last.max(first),
            depth: innermost.depth,
            is_header: innermost.header == block,
        })
    };
    model.blocks.keys().filter_map(bar).collect()
}
