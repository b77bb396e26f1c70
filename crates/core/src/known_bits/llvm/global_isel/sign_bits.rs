//! The walk for sign bits: how many of the highest bits are equal.
//!
//! Where an opcode has no rule here, as a PHI has none, the count is what its known bits show.

use std::ops::ControlFlow::{Break, Continue};

use irlens_ir::Int;

use crate::known_bits::llvm::Walk;
use crate::known_bits::llvm::query::Count;
use crate::known_bits::llvm::rule::{Demand, Generic, Given, Rule, lane_count};
use crate::meaning::{BinaryOp, Term};

impl Walk<'_> {
    pub fn signs_as_global_isel(&mut self, term: Term, depth: u32, demand: &Demand) -> Count {
        use BinaryOp::*;
        let program = self.program;
        let (generic, width) = (&program.generics[term], program.shape(term).width);
        let below = depth + u32::from(program.costs_depth(term));
        let first_width = || program.shape(generic.inputs[0]).width;
        match generic.rule {
            Rule::Given(Given::Load, _) if program.shape(term).is_vector() => Continue(1),
            Rule::Given(..) => generic.sign_bits.map_or(Continue(1), Break),
            Rule::Copy | Rule::Select | Rule::Binary(UMin | UMax | SMin | SMax) => {
                Break(self.fewest(generic, below, demand))
            }
            // LLVM starts from the first vector's count, and gives up if none of its lanes is demanded.
            Rule::Shuffle(ref mask)
                if !takes_from_first(mask, demand, lane_count(program.shape(generic.inputs[0]))) =>
            {
                Continue(1)
            }
            Rule::Binary(And | Or | Xor)
            | Rule::BuildVector
            | Rule::ConcatenateVectors
            | Rule::Shuffle(_) => Continue(self.fewest(generic, below, demand)),
            Rule::SignExtend => Break(self.fewest(generic, below, demand) + width - first_width()),
            Rule::SignExtendFrom(count) => Break(self.fewest(generic, below, demand).max(width - count + 1)),
            Rule::Truncate | Rule::Splat => {
                match self.fewest(generic, below, demand).saturating_sub(first_width() - width) {
                    0 => Continue(1),
                    left => Break(left),
                }
            }
            Rule::Binary(AShr) => {
                let least =
                    self.shift_amounts(generic.inputs[1], below, demand).map_or(0, |(least, _)| least);
                Continue((self.count_signs(generic.inputs[0], below, demand) + least).min(width))
            }
            Rule::Binary(Shl) => self.of_left_shift(generic, below, demand).map_or(Continue(1), Break),
            Rule::Binary(op @ (Add | Sub)) if !self.is_pointer(term) => {
                self.of_sum(op, generic, depth, demand)
            }
            _ => Continue(1),
        }
    }

    fn is_pointer(&self, term: Term) -> bool {
        let cx = self.program.cx;
        cx.meaning().value_of(term).is_some_and(|value| cx.function()[value].ty.is_pointer())
    }

    /// The least and the greatest amount, if all are below the amount's own width.
    fn shift_amounts(&mut self, amount: Term, depth: u32, demand: &Demand) -> Option<(u32, u32)> {
        let (generic, width) = (&self.program.generics[amount], self.program.shape(amount).width);
        let lanes = match generic.rule {
            Rule::BuildVector => {
                generic.asks(demand, |lane| self.program.shape(lane)).iter().map(|(lane, _)| *lane).collect()
            }
            _ => vec![amount],
        };
        let constants: Option<Vec<u32>> =
            lanes.iter().map(|&lane| Some(self.constant(lane)?.at_most(width))).collect();
        let (least, most) = match constants {
            Some(constants) => (*constants.iter().min()?, *constants.iter().max()?),
            None => {
                let bits = self.known(amount, depth, demand);
                (bits.least().at_most(width), bits.greatest().at_most(width))
            }
        };
        (most < width).then_some((least, most))
    }

    fn of_left_shift(&mut self, shift: &Generic, depth: u32, demand: &Demand) -> Option<u32> {
        let (least, most) = self.shift_amounts(shift.inputs[1], depth, demand)?;
        let (program, shifted) = (self.program, shift.inputs[0]);
        let left = |count: u32| (count > most).then(|| count - most);
        // If all the new bits of an extension are shifted out, it does not matter what they were.
        let extension = &program.generics[shifted];
        if matches!(extension.rule, Rule::ZeroExtend | Rule::SignExtend | Rule::AnyExtend)
            && let added = program.shape(shifted).width - program.shape(extension.inputs[0]).width
            && added <= least
            && let Some(count) = left(added + self.count_signs(extension.inputs[0], depth, demand))
        {
            return Some(count);
        }
        left(self.count_signs(shifted, depth, demand))
    }

    /// A carry costs one sign bit at most. Negating and taking 1 away may cost none.
    fn of_sum(&mut self, op: BinaryOp, sum: &Generic, depth: u32, demand: &Demand) -> Count {
        let (left, right) = (sum.inputs[0], sum.inputs[1]);
        let width = self.program.shape(left).width;
        let right_count = self.count_signs(right, depth + 1, demand);
        if right_count <= if op == BinaryOp::Add { 2 } else { 1 } {
            return Break(1);
        }
        let left_count = self.count_signs(left, depth + 1, demand);
        if op == BinaryOp::Add && left_count == 1 {
            return Break(1);
        }
        let (fixed, wanted, other, other_count) = match op {
            BinaryOp::Add => (right, Int::all_ones(width), left, left_count),
            _ => (left, Int::zero(width), right, right_count),
        };
        if self.known(fixed, depth, demand).as_constant() == Some(&wanted) {
            match self.known(other, depth, demand).zeros.leading_ones() {
                zeros if zeros + 1 >= width => return Break(width),
                0 => {}
                _ => return Continue(other_count),
            }
        }
        if left_count == 1 { Break(1) } else { Continue(left_count.min(right_count) - 1) }
    }
}

fn takes_from_first(mask: &[i32], demand: &Demand, first_lanes: u32) -> bool {
    (0..).zip(mask).any(|(lane, &source)| demand.bit(lane) && source < first_lanes as i32)
}
