//! The numbers so far: which number each term has, and what holds each number where.

use cranelift_entity::{EntityRef, SecondaryMap};
use irlens_ir::{Block, Function, Type, Value};

use super::draft::{Draft, Holder};
use super::scoped::{Position, Scoped};
use super::table::{Expression, Number, Operator, Table};
use crate::context::Context;
use crate::meaning::{Effects, Meaning, Term};

pub(super) struct Numbering<'a> {
    pub cx: &'a Context<'a>,
    pub function: &'a Function,
    pub meaning: &'a Meaning,
    pub table: Table<'a>,
    pub numbers: SecondaryMap<Term, Option<Number>>,
    pub leaders: Scoped<'a, Holder>,
    /// What a branch or an assume says that a number is equal to.
    pub equalities: Scoped<'a, Number>,
    pub draft: Draft,
}

/// A map that need not grow entry by entry.
pub(super) fn filled<K: EntityRef, V: Clone + Default>(count: usize) -> SecondaryMap<K, V> {
    let mut map = SecondaryMap::new();
    map.resize(count);
    map
}

impl<'a> Numbering<'a> {
    pub fn new(cx: &'a Context<'a>) -> Numbering<'a> {
        let terms = cx.meaning().term_count();
        Numbering {
            cx,
            function: cx.function(),
            meaning: cx.meaning(),
            table: Table::new(cx),
            numbers: filled(terms),
            leaders: Scoped::new(cx.dominators()),
            equalities: Scoped::new(cx.dominators()),
            draft: Draft { replacements: filled(terms), ..Draft::default() },
        }
    }

    pub fn unique(&mut self, term: Term) -> Number {
        self.table.number(Expression::new(Operator::Unique(term), self.type_of(term), &[]))
    }

    /// Whether the term is the result of an instruction, or an argument.
    pub fn is_named(&self, term: Term) -> bool {
        self.meaning.value_of(term).is_some_and(|value| self.function[value].name.is_some())
    }

    pub fn number_of(&self, holder: Holder) -> Number {
        match self.draft.current(holder) {
            // Only a use that its definition does not dominate has none, and the first is a given term.
            Holder::Term(term) => self.numbers[term].unwrap_or(Number::from_u32(0)),
            Holder::Literal(number) => number,
            Holder::Added(added) => self.draft.additions[added].number,
        }
    }

    /// What a use of the term at this position reads in the rewritten function.
    pub fn operand(&self, term: Term, position: Position) -> Holder {
        let holder = self.draft.current(Holder::Term(term));
        let number = self.number_of(holder);
        match self.settled(number, position) {
            same if same == number => holder,
            settled => self.holder_of(settled, position).or_else(|| self.literal(settled)).unwrap_or(holder),
        }
    }

    pub fn operand_number(&self, term: Term, position: Position) -> Number {
        self.number_of(self.operand(term, position))
    }

    /// Something that has the number and dominates the position.
    pub fn holder_of(&self, number: Number, position: Position) -> Option<Holder> {
        let holder = match self.table[number].expression.operator {
            Operator::Unique(term) => self.is_defined_at(term, position).then_some(Holder::Term(term)),
            _ if self.function.is_mir() => self.leaders.at(number, position),
            _ => self.leaders.at(number, position).or_else(|| self.literal(number)),
        };
        holder.map(|holder| self.draft.current(holder))
    }

    pub fn literal(&self, number: Number) -> Option<Holder> {
        let spelled = || self.leaders.at(number, Position::start_of(self.function.entry()));
        self.table[number].expression.is_literal().then(|| spelled().unwrap_or(Holder::Literal(number)))
    }

    pub fn is_defined_at(&self, term: Term, position: Position) -> bool {
        let dominators = self.cx.dominators();
        let from = match (self.meaning[term].inst, self.meaning[term].block) {
            (Some(inst), Some(block))
                if !self.function.is_mir() && self.meaning.effects(inst).contains(Effects::CONTROL) =>
            {
                // The result exists only on the edge that returns normally.
                let normal = self.function.operands_of(inst).iter().find_map(|operand| operand.block());
                match normal.filter(|&to| dominators.is_only_way_in(self.cx.cfg(), block, to)) {
                    Some(to) => Position::start_of(to),
                    None => return false,
                }
            }
            (Some(inst), _) if !self.function.is_phi(inst) => Position::after(self.function, inst),
            (_, block) => Position::start_of(block.unwrap_or(self.function.entry())),
        };
        from.dominates(position, dominators)
    }

    /// An IR value has its own type. Anything else is just bits.
    pub fn type_of(&self, term: Term) -> Type {
        match self.ir_value(term) {
            Some(value) => self.function[value].ty.clone(),
            None => super::expressions::bits_of(self.meaning[term].shape),
        }
    }

    pub fn ir_value(&self, term: Term) -> Option<Value> {
        self.meaning.value_of(term).filter(|_| !self.function.is_mir())
    }

    /// The number that this one is known to be equal to here, or else itself.
    pub fn settled(&self, mut number: Number, position: Position) -> Number {
        // Each step leads to a constant or to an earlier number, and a constant leads nowhere.
        for _ in 0..8 {
            match self.equalities.at(number, position) {
                Some(equal) => number = equal,
                None => break,
            }
        }
        number
    }

    /// Of two blocks that dominate one position: whether the first is strictly higher.
    pub fn is_above(&self, upper: Block, lower: Block) -> bool {
        self.cx.dominators().depth(upper) < self.cx.dominators().depth(lower)
    }

    /// The arguments and then the results, in the text's order.
    pub fn named_terms(&self) -> impl Iterator<Item = Term> {
        let results =
            self.function.blocks.keys().flat_map(|block| self.function.values_of(block)).map(Term::from);
        self.meaning.given().iter().copied().filter(|&term| self.is_named(term)).chain(results)
    }

    /// None in unreachable code.
    pub fn final_number(&self, term: Term) -> Option<Number> {
        self.numbers[term].map(|_| self.number_of(Holder::Term(term)))
    }
}
