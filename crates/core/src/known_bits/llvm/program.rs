//! A function as the walk sees it, with the switches that limit the walk.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use super::rule::{Generic, Rule, Stop, lane_count};
use super::{global_isel, value_tracking};
use crate::context::Context;
use crate::known_bits::pins::Pins;
use crate::meaning::{BinaryOp, Shape, Term};

/// Each query holds a mask of its lanes, so the walk stops at a longer vector.
pub(super) const MOST_LANES: u32 = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub depth: u32,
    pub copy_costs_depth: bool,
    pub enters_phis: bool,
}

impl Limits {
    /// The greatest depth that can be chosen.
    pub const DEEPEST: u32 = 32;
}

pub(crate) struct Program<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) limits: Limits,
    pub(super) pins: Pins,
    pub(super) generics: SecondaryMap<Term, Generic>,
    /// None for MIR.
    pub(super) assumes: Option<value_tracking::Assumes>,
}

impl<'a> Program<'a> {
    pub fn new(cx: &'a Context<'a>, limits: Limits, pins: Pins) -> Program<'a> {
        let is_mir = cx.function().is_mir();
        let generics = SecondaryMap::with_default(Generic::stop(Stop::NoRule));
        let assumes = (!is_mir).then(|| value_tracking::Assumes::of(cx));
        let mut program = Program { cx, limits, pins, generics, assumes };
        let decoded = if is_mir { global_isel::decode(cx) } else { value_tracking::decode(cx) };
        for (term, generic) in (0..).map(Term::new).zip(decoded) {
            let is_long = |&term: &Term| lane_count(program.shape(term)) > MOST_LANES;
            program.generics[term] = match generic.rule {
                Rule::Stop(_) => generic,
                _ if is_long(&term) || generic.inputs.iter().any(is_long) => {
                    Generic::stop(Stop::TooManyLanes)
                }
                _ if program.fits(term, &generic) => generic,
                _ => Generic::stop(Stop::IllFormed),
            };
        }
        if is_mir && !limits.copy_costs_depth {
            program.shorten_copies();
        }
        program
    }

    pub(super) fn shape(&self, term: Term) -> Shape {
        self.cx.meaning()[term].shape
    }

    /// The walk checks no widths, so an instruction whose operands have the wrong ones ends it.
    fn fits(&self, term: Term, generic: &Generic) -> bool {
        let (shape, inputs) = (self.shape(term), &generic.inputs[..]);
        let width = |index: usize| inputs.get(index).map_or(0, |&input| self.shape(input).width);
        let are_alike = |count: usize| {
            inputs.len() >= count && inputs[..count].iter().all(|&input| self.shape(input) == shape)
        };
        let operands_fit = match generic.rule {
            Rule::Given(_, ref bits) => bits.width() == shape.width,
            Rule::Copy | Rule::Phi | Rule::Select => !inputs.is_empty() && are_alike(inputs.len()),
            Rule::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                inputs.len() == 2 && are_alike(1)
            }
            Rule::Binary(_) | Rule::MulHigh { .. } => inputs.len() == 2 && are_alike(2),
            Rule::AddWithCarry => are_alike(2),
            Rule::ZeroExtend | Rule::SignExtend | Rule::AnyExtend => {
                inputs.len() == 1 && width(0) <= shape.width
            }
            Rule::Truncate | Rule::Splat => inputs.len() == 1 && width(0) >= shape.width,
            Rule::SignExtendFrom(count) | Rule::AssertZerosFrom(count) => {
                are_alike(1) && (1..=shape.width).contains(&count)
            }
            Rule::Concatenate => {
                (0..inputs.len()).map(|index| u64::from(width(index))).sum::<u64>() == u64::from(shape.width)
            }
            Rule::BitField { .. } | Rule::ReverseBits | Rule::Abs => are_alike(1),
            Rule::SwapBytes => are_alike(1) && shape.width.is_multiple_of(8),
            Rule::Shuffle(_) => {
                inputs.len() == 2 && self.shape(inputs[0]) == self.shape(inputs[1]) && width(0) == shape.width
            }
            Rule::BuildVector | Rule::ConcatenateVectors => {
                (0..inputs.len()).all(|index| width(index) == shape.width)
            }
            Rule::Stop(_)
            | Rule::Operator(..)
            | Rule::Reduce(..)
            | Rule::InsertLane(_)
            | Rule::JoinLanes
            | Rule::Convert
            | Rule::Part(_)
            | Rule::CountOnes
            | Rule::LeadingZeros
            | Rule::LanesFrom(_)
            | Rule::AnyLane => true,
        };
        let is_sized = |shape: Shape| shape.width > 0 && lane_count(shape) > 0;
        operands_fit && is_sized(shape) && inputs.iter().all(|&input| is_sized(self.shape(input)))
    }

    /// Points each free copy at the start of its chain, so that no chain deepens the recursion.
    fn shorten_copies(&mut self) {
        let mut seen = EntitySet::new();
        for first in self.generics.keys() {
            let (mut chain, mut end) = (Vec::new(), first);
            while self.generics[end].rule == Rule::Copy && seen.insert(end) {
                chain.push(end);
                end = self.generics[end].inputs[0];
            }
            if chain.contains(&end) {
                self.generics[end] = Generic::stop(Stop::IllFormed);
            }
            for &copy in chain.iter().rev() {
                if let (Rule::Copy, &[source]) = (&self.generics[copy].rule, &self.generics[copy].inputs[..])
                    && self.generics[source].rule == Rule::Copy
                    && self.pins.of(source).is_none()
                {
                    self.generics[copy].inputs[0] = self.generics[source].inputs[0];
                }
            }
        }
    }

    pub(super) fn is_ir(&self) -> bool {
        self.assumes.is_some()
    }

    pub(super) fn costs_depth(&self, term: Term) -> bool {
        self.generics[term].rule != Rule::Copy || self.limits.copy_costs_depth || self.is_ir()
    }

    /// The depth at which an input is asked. A part of the user's own instruction is no level deeper.
    pub(super) fn depth_below(&self, user: Term, input: Term, depth: u32) -> u32 {
        depth + u32::from(self.costs_depth(user) && self.cx.meaning().value_of(input).is_some())
    }
}
