//! Values, blocks and instructions as pieces of rich text.

use irlens_ir::{Block, Inst, Opcode, Value};

use super::Place;
use crate::context::Context;
use crate::meaning::{Condition, Origin, Term};
use crate::rewrite::{self, Edit};
use crate::rich;
use crate::source::tidy;
use crate::view::{Action, Position, Range};
use crate::view::{Piece, Rich};

/// An instruction's label is cut after this many characters.
const LONGEST_LABEL: usize = 48;

impl Context<'_> {
    pub fn value(&self, value: Value) -> Piece {
        let name = self.function().value_name(value);
        if self.function()[value].name.is_some() { Piece::Value(name) } else { Piece::Code(name) }
    }

    pub fn block(&self, block: Block) -> Piece {
        Piece::Block(self.function().block_name(block))
    }

    /// The start of the instruction's text.
    pub fn inst(&self, inst: Inst) -> Piece {
        let text = self.function().source(self.function()[inst].span).lines().next().unwrap_or_default();
        let text = tidy(text);
        let text = text.split(" :: ").next().unwrap_or_default();
        let label = match text.char_indices().nth(LONGEST_LABEL) {
            _ if self.function()[inst].opcode == Opcode::Omitted => "the left-out code".into(),
            Some((end, _)) => format!("{}…", text[..end].trim_end()),
            None => text.trim_end().to_owned(),
        };
        Piece::Instruction { index: inst.as_u32(), label }
    }

    pub fn piece(&self, place: Place) -> Piece {
        match place {
            Place::Value(value) => self.value(value),
            Place::Block(block) => self.block(block),
            Place::Inst(inst) => self.inst(inst),
        }
    }

    /// A term's name if it is a value, and otherwise its expression.
    pub fn term(&self, term: Term) -> Piece {
        match self.meaning().value_of(term) {
            Some(value) if self.function()[value].name.is_some() => self.value(value),
            _ => Piece::Code(self.meaning().name(self.function(), term)),
        }
    }

    /// Where to show a term; None for a constant or another unnamed given term.
    pub fn place_of(&self, term: Term) -> Option<Place> {
        let data = &self.meaning()[term];
        let named = self.meaning().value_of(term).filter(|&value| self.function()[value].name.is_some());
        named.map(Place::Value).or(data.inst.map(Place::Inst)).or(data.block.map(Place::Block))
    }

    /// `%x <u 16, on the edge %entry → %then`.
    pub fn condition(&self, condition: &Condition) -> Rich {
        rich![
            Piece::Code(condition.fact(self.function(), self.meaning())),
            ", ",
            self.origin(condition.origin)
        ]
    }

    /// The button of a remedy, which sets these switches and makes these edits in the function.
    pub fn apply_button(&self, switches: Vec<(String, String)>, mut edits: Vec<Edit>) -> Piece {
        let (module, base) = (self.module(), self.module().entries()[self.index()].span.start);
        let position = |offset| {
            let irlens_ir::Position { line, column } = module.source().position(offset);
            Position { line, column }
        };
        rewrite::sort(&mut edits);
        let located = |edit: Edit| {
            let span = module.as_pasted(edit.span.shifted(base));
            (Range { start: position(span.start), end: position(span.end) }, edit.text)
        };
        Piece::button("Apply", Action::Apply { switches, edits: edits.into_iter().map(located).collect() })
    }

    pub fn origin(&self, origin: Origin) -> Rich {
        match origin {
            Origin::Edge { from, to } => rich!["on the edge ", self.block(from), " → ", self.block(to)],
            Origin::Assume(inst) => {
                rich!["by ", Piece::Instruction { index: inst.as_u32(), label: "an assume".into() }]
            }
        }
    }
}
