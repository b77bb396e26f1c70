//! Phi translation: what a number is called at the end of a predecessor.

use irlens_ir::Block;
use rustc_hash::FxHashMap;

use super::draft::{AdditionKind, Holder};
use super::numbering::Numbering;
use super::scoped::Position;
use super::table::{Expression, Number, Operator};

/// How many operations deep an expression is translated.
const DEPTH: u32 = 6;

/// A block, and the predecessor that is asked.
pub(super) type Edge = (Block, Block);

/// It remembers its answers, which hold for one round.
#[derive(Default)]
pub(super) struct Translator(FxHashMap<(Number, Edge), Number>);

impl Translator {
    /// None if the number rests on something that comes into being only in or below the block.
    pub fn number(&mut self, values: &mut Numbering, number: Number, edge: Edge) -> Option<Number> {
        self.within(values, number, edge, DEPTH)
    }

    /// A number's expression with its operands translated.
    pub fn expression(&mut self, values: &mut Numbering, number: Number, edge: Edge) -> Option<Expression> {
        let mut translated = self.operands(values, number, edge, DEPTH)?;
        values.table.put_in_order(&mut translated);
        Some(translated)
    }

    fn within(&mut self, values: &mut Numbering, number: Number, edge: Edge, depth: u32) -> Option<Number> {
        if values.is_above(values.table[number].home, edge.0) {
            return Some(number);
        }
        if let Some(&known) = self.0.get(&(number, edge)) {
            return Some(known);
        }
        let Expression { operator, state, operands, .. } = &*values.table[number].expression;
        let translated = match input_of_phi(values, number, edge) {
            Some(input) => values.number_of(input),
            None if matches!(operator, Operator::Unique(_)) || state.is_some() || operands.len() > 3 => {
                return None;
            }
            None => {
                let expression = self.operands(values, number, edge, depth.checked_sub(1)?)?;
                values.table.simplified(expression)
            }
        };
        self.0.insert((number, edge), translated);
        Some(translated)
    }

    fn operands(
        &mut self,
        values: &mut Numbering,
        number: Number,
        edge: Edge,
        depth: u32,
    ) -> Option<Expression> {
        let mut expression = Expression::clone(&values.table[number].expression);
        for operand in &mut expression.operands {
            *operand = self.within(values, *operand, edge, depth)?;
        }
        Some(expression)
    }
}

fn input_of_phi(values: &Numbering, number: Number, (block, from): Edge) -> Option<Holder> {
    match values.holder_of(number, Position::start_of(block))? {
        Holder::Term(phi) if values.meaning[phi].block == Some(block) => {
            let (input, _) = values.meaning.incoming(phi).find(|&(_, source)| source == from)?;
            Some(values.operand(input, Position::on_edge(values.cx.cfg(), from, block)))
        }
        Holder::Added(added) => match &values.draft.additions[added].kind {
            AdditionKind::Phi { block: own, inputs } if *own == block => {
                inputs.iter().find(|&&(source, _)| source == from).map(|&(_, input)| input)
            }
            _ => None,
        },
        _ => None,
    }
}
