//! Equalities that a branch or an assume proves for the code that it dominates.

use irlens_ir::{Block, FloatPredicate, Inst, Int, IntPredicate, Type};

use super::draft::Holder;
use super::events::Event;
use super::pass::Pass;
use super::scoped::Position;
use super::table::{Expression, Number, Operator};
use crate::flow::Point;
use crate::meaning::{Claim, Condition, Op, Origin, Uninterpreted};

impl Pass<'_> {
    pub fn learn_from_edge(&mut self, block: Block) {
        let Some(from) = self.cx.dominators().parent(block) else { return };
        let conditions = self.cx.conditions().on_edge(from, block);
        if !conditions.is_empty() && self.cx.dominators().is_only_way_in(self.cx.cfg(), from, block) {
            conditions.iter().for_each(|condition| self.learn(condition, Position::start_of(block)));
        }
    }

    /// The position on an edge out of a finished block, with the edge's conditions learnt there.
    pub fn edge(&mut self, from: Block, to: Block) -> Position {
        let position = Position::on_edge(self.cx.cfg(), from, to);
        if position.towards().is_some() && self.joins.learnt_edges.insert((from, to)) {
            self.cx
                .conditions()
                .on_edge(from, to)
                .iter()
                .for_each(|condition| self.learn(condition, position));
        }
        position
    }

    pub fn learn_from_assume(&mut self, inst: Inst) {
        let after = Point { block: self.function[inst].block, index: inst.as_u32() + 1 };
        let conditions = self.cx.conditions().at(self.cx, after);
        for condition in conditions.take_while(|condition| condition.origin == Origin::Assume(inst)) {
            self.learn(condition, Position::after(self.function, inst));
        }
    }

    fn learn(&mut self, condition: &Condition, from: Position) {
        let number = self.number_of(Holder::Term(condition.claim.term()));
        let tested = self.table[number].expression.clone();
        let equate = |pass: &mut Pass, left, right| pass.equate(left, right, from, condition.origin);
        match &condition.claim {
            Claim::OneOf(_, cases) if cases.len() == 1 => {
                let case = self.table.constant(cases[0].clone(), &tested.ty);
                equate(self, number, case);
            }
            &Claim::Is(_, holds) => {
                let [no, yes] =
                    [false, true].map(|truth| self.table.constant(Int::from_bool(truth), &tested.ty));
                equate(self, number, if holds { yes } else { no });
                if let Some(inverse) = inverse(&tested) {
                    let inverse = self.table.number(inverse);
                    equate(self, inverse, if holds { no } else { yes });
                }
                if self.makes_operands_interchangeable(&tested, holds) {
                    equate(self, tested.operands[0], tested.operands[1]);
                }
            }
            _ => {}
        }
    }

    fn makes_operands_interchangeable(&self, compare: &Expression, holds: bool) -> bool {
        let &[left, right] = &compare.operands[..] else { return false };
        let (ty, constant) = (&self.table[left].expression.ty, self.table.int(right));
        if let Some(&Op::Compare(predicate)) = compare.op() {
            // Equal pointers may point into different objects, but null points into none.
            let is_stack = match self.table[left].expression.operator {
                Operator::Unique(term) => matches!(self.meaning[term].op, Op::Alloca { .. }),
                _ => false,
            };
            let is_safe = !ty.is_pointer()
                || (constant.is_some_and(Int::is_zero)
                    && *ty == Type::Pointer(0)
                    && !is_stack
                    && !self.cx.null_is_valid());
            return is_safe && predicate == if holds { IntPredicate::Eq } else { IntPredicate::Ne };
        }
        // Zeros of either sign are equal, and so may denormals be. Other IEEE numbers have one form.
        let equal = if holds { FloatPredicate::Oeq } else { FloatPredicate::Une };
        compare.opaque() == Some(&Uninterpreted::FloatCompare(equal))
            && self.table.float(right).is_some_and(|number| number != 0.0)
    }

    /// The later of two numbers gives way to the earlier, and anything to a constant.
    fn equate(&mut self, left: Number, right: Number, from: Position, origin: Origin) {
        let mut sides = [left, right].map(|side| self.settled(side, from));
        sides.sort_by_key(|&side| (self.table.int(side).is_none(), side));
        let [kept, number] = sides;
        if number != kept
            && !self.table[number].expression.is_literal()
            && !matches!(self.table[kept].expression.op(), Some(Op::Undef | Op::Poison))
        {
            self.equalities.insert(number, from, kept);
            self.recorder.emit(|| Event::Equal { number, kept, from, origin });
        }
    }
}

/// The compare that holds exactly when this one does not.
fn inverse(compare: &Expression) -> Option<Expression> {
    let mut inverse = compare.clone();
    match &mut inverse.operator {
        Operator::Generic(Op::Compare(predicate)) => *predicate = predicate.inverse(),
        Operator::Generic(Op::Opaque(Uninterpreted::FloatCompare(predicate))) => {
            *predicate = predicate.inverse()
        }
        _ => return None,
    }
    Some(inverse)
}
