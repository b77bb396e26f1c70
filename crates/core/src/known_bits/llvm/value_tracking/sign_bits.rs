//! `ComputeNumSignBits`. Where an opcode has no rule here, the count is what its known bits show.

use std::ops::ControlFlow::{Break, Continue};

use irlens_ir::Int;

use crate::known_bits::llvm::Walk;
use crate::known_bits::llvm::query::Count;
use crate::known_bits::llvm::rule::{Demand, Rule};
use crate::meaning::{BinaryOp, Op, Term, UnaryOp};

/// A PHI with more inputs is not entered.
const MOST_PHI_INPUTS: usize = 4;

impl Walk<'_> {
    pub(in crate::known_bits::llvm) fn signs_as_value_tracking(
        &mut self,
        term: Term,
        depth: u32,
        demand: &Demand,
    ) -> Count {
        let (meaning, generic) = (self.program.cx.meaning(), &self.program.generics[term]);
        let (data, width, below) = (&meaning[term], meaning[term].width(), depth + 1);
        let is_own =
            meaning.value_of(term).is_some() && data.args.iter().all(|&arg| meaning.value_of(arg).is_some());
        let decided = |count: u32| if count > 1 { Break(count) } else { Continue(1) };
        match (&data.op, &generic.rule) {
            (_, Rule::BuildVector) => Break(self.fewest(generic, depth, demand)),
            (_, Rule::Stop(_) | Rule::Reduce(..)) => Continue(1),
            _ if !is_own => Continue(1),
            (Op::SignExtend, _) => {
                Break(self.fewest(generic, below, demand) + width - meaning[data.args[0]].width())
            }
            (Op::Truncate, _) => Break(
                (self.fewest(generic, below, demand) + width)
                    .saturating_sub(meaning[data.args[0]].width())
                    .max(1),
            ),
            (Op::Select, _) if self.count_signs(data.args[1], below, demand) == 1 => Continue(1),
            (Op::Select, _) => Break(self.fewest(generic, below, demand)),
            (Op::Shuffle(_), _) => decided(self.fewest(generic, below, demand)),
            (Op::ExtractLane, _) => Break(self.count_signs(data.args[0], below, &self.whole(data.args[0]))),
            (Op::Unary(UnaryOp::Abs), _) => match self.fewest(generic, below, demand) {
                1 => Continue(1),
                count => Break(count - 1),
            },
            (Op::Phi(_), _) if data.args.len() <= MOST_PHI_INPUTS && self.program.limits.enters_phis => {
                let counts = meaning
                    .incoming(term)
                    .map(|(input, from)| self.at_end_of(from, |walk| walk.count_signs(input, below, demand)));
                counts.min().map_or(Continue(1), Break)
            }
            (&Op::Binary(op), _) => {
                self.signs_of_binary(op, term, below, demand).map_or(Continue(1), |count| {
                    if matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) {
                        Continue(count)
                    } else {
                        Break(count)
                    }
                })
            }
            _ => Continue(1),
        }
    }

    /// The operands are asked at this depth.
    fn signs_of_binary(&mut self, op: BinaryOp, term: Term, depth: u32, demand: &Demand) -> Option<u32> {
        use BinaryOp::*;
        let meaning = self.program.cx.meaning();
        let (left, right, width) = (meaning[term].args[0], meaning[term].args[1], meaning[term].width());
        let divisor = self.constant(right).filter(|number| !number.is_zero() && !number.is_negative());
        let amount = self.constant(right).map(|amount| amount.at_most(width));
        let count = |walk: &mut Self, operand: Term| walk.count_signs(operand, depth, demand);
        let several = |walk: &mut Self, operand: Term| Some(count(walk, operand)).filter(|&count| count > 1);
        Some(match op {
            And | Or | Xor => several(self, left)?.min(count(self, right)),
            SDiv => (count(self, left) + divisor?.active_bits() - 1).min(width),
            SRem => count(self, left)
                .max(divisor.map_or(1, |divisor| width - divisor.sub(&Int::one(width)).active_bits())),
            AShr if amount != Some(width) => (count(self, left) + amount.unwrap_or(0)).min(width),
            Shl => {
                let (amount, shifted) = (amount?, &meaning[left]);
                // If all the new bits of an extension are shifted out, it does not matter what they were.
                let added = (shifted.op == Op::ZeroExtend).then(|| width - meaning[shifted.args[0]].width());
                let before = match added.filter(|&added| added <= amount) {
                    Some(added) => count(self, shifted.args[0]) + added,
                    None => count(self, left),
                };
                before.checked_sub(amount).filter(|&left| left > 0)?
            }
            Mul => (several(self, left)? + several(self, right)?).saturating_sub(width + 1).max(1),
            Add | Sub => {
                let (variable, other, wanted) = if op == Add {
                    (left, right, Int::all_ones(width))
                } else {
                    (right, left, Int::zero(width))
                };
                let own = several(self, variable)?;
                // A carry costs one sign bit at most. Negating and taking 1 away may cost none.
                match (self.constant(other) == Some(&wanted))
                    .then(|| self.known(variable, depth, demand).zeros.leading_ones())
                {
                    Some(zeros) if zeros + 1 >= width => width,
                    Some(1..) => own,
                    _ => own.min(several(self, other)?) - 1,
                }
            }
            SMin | SMax => {
                self.clamp(term).map(|bounds| bounds.low.sign_bits().min(bounds.high.sign_bits()))?
            }
            _ => return None,
        })
    }
}
