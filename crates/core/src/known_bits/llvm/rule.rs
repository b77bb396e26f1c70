//! The rules that the walks know: whom each asks, and how it combines the answers.

use std::sync::Arc;

use irlens_ir::{Flags, Int};
use smallvec::{SmallVec, smallvec};

use super::value_tracking::transfer;
use crate::domain::transfer::forward;
use crate::domain::{Facts, KnownBits};
use crate::meaning::{BinaryOp, Lanes, Op, Shape, Term, UnaryOp};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rule {
    /// The walk ends here with no bits.
    Stop(Stop),
    /// The walk ends here with these.
    Given(Given, KnownBits),
    Copy,
    Phi,
    /// The two arms; the condition is not asked.
    Select,
    Binary(BinaryOp),
    MulHigh {
        signed: bool,
    },
    /// Two operands, and perhaps a carry.
    AddWithCarry,
    ZeroExtend,
    SignExtend,
    AnyExtend,
    Truncate,
    /// Between a pointer and an integer.
    Convert,
    SignExtendFrom(u32),
    AssertZerosFrom(u32),
    /// Scalars, from the lowest part up.
    Concatenate,
    /// The bits of a scalar from this one up.
    Part(u32),
    /// Source, lowest bit, number of bits.
    BitField {
        signed: bool,
    },
    SwapBytes,
    ReverseBits,
    CountOnes,
    LeadingZeros,
    Abs,
    BuildVector,
    Splat,
    ConcatenateVectors,
    Shuffle(Arc<[i32]>),
    /// The lanes of a vector from this one on.
    LanesFrom(u32),
    AnyLane,
    /// A vector and a scalar, which goes into this lane if it is known which.
    InsertLane(Option<u32>),
    /// One vector, once for each of the narrow lanes that make up a lane of the result.
    JoinLanes,
    /// A sum or an exclusive or of so many lanes.
    Reduce(BinaryOp, u32),
    /// An operation for which only `ValueTracking` has a rule, or one that heeds flags.
    Operator(Op, Flags),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Argument,
    NoRule,
    PhysicalRegister,
    Subregister,
    /// This register has a class and no type.
    Untyped(Term),
    IllFormed,
    TooManyLanes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Given {
    Constant,
    Alignment,
    Load,
    Boolean,
    /// The result of a call, of which only its attributes tell anything.
    Call,
}

/// One instruction as the walk sees it.
#[derive(Clone)]
pub(super) struct Generic {
    pub rule: Rule,
    /// In the order in which they are asked.
    pub inputs: SmallVec<[Term; 2]>,
    /// What a load or a compare says of its sign bits.
    pub sign_bits: Option<u32>,
}

/// The lanes that a query is about, as a mask. A scalar or a scalable vector has one.
pub(super) type Demand = Int;

pub(super) fn lane_count(shape: Shape) -> u32 {
    if let Lanes::Fixed(count) = shape.lanes { count } else { 1 }
}

pub(super) fn every_lane(shape: Shape) -> Demand {
    Int::all_ones(lane_count(shape))
}

/// One lane of a vector, if it is known which.
pub(super) fn lane_rule(vector: Shape, lane: Option<&Int>) -> Rule {
    match (vector.lanes, lane) {
        (Lanes::Fixed(count), Some(lane)) if lane.at_most(count) < count => {
            Rule::LanesFrom(lane.at_most(count))
        }
        (Lanes::Fixed(_), _) => Rule::AnyLane,
        _ => Rule::Stop(Stop::NoRule),
    }
}

impl Generic {
    pub fn new(rule: Rule, inputs: &[Term]) -> Generic {
        Generic { rule, inputs: inputs.into(), sign_bits: None }
    }

    pub fn stop(stop: Stop) -> Generic {
        Generic::new(Rule::Stop(stop), &[])
    }

    pub fn given(given: Given, bits: KnownBits) -> Generic {
        Generic::new(Rule::Given(given, bits), &[])
    }

    /// `memory` is what is known of the bits in memory, which `extension` widens.
    pub fn load(memory: Facts, extension: &Op, width: u32) -> Generic {
        let (bits, sign_bits) = match extension {
            _ if memory.width() >= width => (memory.bits.resize(width), memory.sign_bits()),
            Op::SignExtend => (memory.bits.sign_extend(width), memory.sign_bits() + width - memory.width()),
            Op::ZeroExtend => {
                (memory.bits.zero_extend(width), memory.bits.zeros.leading_ones() + width - memory.width())
            }
            _ => (memory.bits.resize(width), 1),
        };
        Generic { sign_bits: Some(sign_bits.min(width)), ..Generic::given(Given::Load, bits) }
    }

    /// The inputs that hold the demanded lanes, each with its own demand.
    pub fn asks(&self, demand: &Demand, shape_of: impl Fn(Term) -> Shape) -> SmallVec<[(Term, Demand); 2]> {
        let inputs = self.inputs.iter().copied();
        let lanes_of = |input: Term| lane_count(shape_of(input));
        let asked: SmallVec<[_; 2]> = match &self.rule {
            Rule::BuildVector | Rule::ConcatenateVectors => {
                let part = |(index, input)| (input, demand.extract(index * lanes_of(input), lanes_of(input)));
                (0..).zip(inputs).map(part).collect()
            }
            Rule::LanesFrom(first) => {
                inputs.map(|input| (input, demand.resize(lanes_of(input)).shl(*first))).collect()
            }
            Rule::InsertLane(None) => {
                return inputs.map(|input| (input, every_lane(shape_of(input)))).collect();
            }
            &Rule::InsertLane(Some(lane)) => smallvec![
                (self.inputs[1], demand.extract(lane, 1)),
                (self.inputs[0], demand.and(&Int::single_bit(demand.width(), lane).not()))
            ],
            Rule::JoinLanes => {
                let (count, parts) = (lanes_of(self.inputs[0]), self.inputs.len() as u32);
                let demanded = (0..demand.width()).filter(|&lane| demand.bit(lane));
                let lowest = demanded
                    .fold(Int::zero(count), |all, lane| all.or(&Int::single_bit(count, lane * parts)));
                (0..).zip(inputs).map(|(part, input)| (input, lowest.shl(part))).collect()
            }
            Rule::Shuffle(mask) => {
                let half = lanes_of(self.inputs[0]);
                let mut picked = (0..).zip(mask.iter()).filter(|&(lane, _)| demand.bit(lane));
                let add = |all: Int, (_, &lane): (u32, &i32)| {
                    Some(all.or(&Int::single_bit(2 * half, u32::try_from(lane).ok()?)))
                };
                match picked.try_fold(Int::zero(2 * half), add) {
                    Some(all) => smallvec![
                        (self.inputs[0], all.extract(0, half)),
                        (self.inputs[1], all.extract(half, half))
                    ],
                    None => SmallVec::new(),
                }
            }
            _ => {
                let is_lane_by_lane = |input| self.rule != Rule::AnyLane && lanes_of(input) == demand.width();
                let own =
                    |input| if is_lane_by_lane(input) { demand.clone() } else { every_lane(shape_of(input)) };
                return inputs.map(|input| (input, own(input))).collect();
            }
        };
        asked.into_iter().filter(|(_, demand)| !demand.is_zero()).collect()
    }
}

impl Rule {
    /// Whether the answer is what the inputs' answers share, so that one unknown input ends the asking.
    pub fn is_merge(&self) -> bool {
        use Rule::*;
        matches!(
            self,
            Copy | Phi
                | Select
                | BuildVector
                | ConcatenateVectors
                | Shuffle(_)
                | LanesFrom(_)
                | AnyLane
                | InsertLane(_)
        )
    }

    pub fn combine(&self, width: u32, inputs: &[&KnownBits]) -> KnownBits {
        let count_up_to = |most: u32| KnownBits::fitting(width, u32::BITS - most.leading_zeros());
        match (self, inputs) {
            (Rule::Given(_, bits), _) => bits.clone(),
            (rule, _) if rule.is_merge() => {
                KnownBits::join_all(inputs.iter().map(|input| input.resize(width)))
                    .unwrap_or_else(|| KnownBits::unknown(width))
            }
            (&Rule::Binary(op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)), [x, amount]) => {
                shift(op, x, amount)
            }
            (&Rule::Binary(op), [x, y]) => binary(op, x, y),
            (&Rule::MulHigh { signed }, [x, y]) => {
                let widen =
                    |x: &KnownBits| if signed { x.sign_extend(2 * width) } else { x.zero_extend(2 * width) };
                widen(x).mul(&widen(y)).moved(|bits| bits.extract(width, width))
            }
            (Rule::AddWithCarry, [x, y]) => x.add(y),
            (Rule::AddWithCarry, [x, y, carry]) => x.add_with_carry(y, carry.bit(0)),
            (Rule::ZeroExtend | Rule::Truncate | Rule::Convert, [x]) => x.zero_extend(width),
            (Rule::SignExtend, [x]) => x.sign_extend(width),
            (Rule::AnyExtend | Rule::Splat, [x]) => x.resize(width),
            (&Rule::SignExtendFrom(count), [x]) => x.resize(count).sign_extend(width),
            (&Rule::AssertZerosFrom(count), [x]) => x.resize(count).zero_extend(width),
            (Rule::Concatenate | Rule::JoinLanes, [lowest, rest @ ..]) => {
                let above = |low: KnownBits, high: &&KnownBits| KnownBits {
                    zeros: high.zeros.concat(&low.zeros),
                    ones: high.ones.concat(&low.ones),
                };
                rest.iter().fold((*lowest).clone(), above).resize(width)
            }
            (&Rule::Part(low), [x]) => x.moved(|bits| bits.extract(low, width)),
            (&Rule::BitField { signed }, [x, low, count]) => bit_field(signed, x, low, count),
            (Rule::SwapBytes, [x]) => x.moved(Int::swap_bytes),
            (Rule::ReverseBits, [x]) => x.moved(Int::reverse_bits),
            (Rule::CountOnes, [x]) => count_up_to(x.greatest().count_ones()),
            (Rule::LeadingZeros, [x]) => count_up_to(x.ones.leading_zeros()),
            (Rule::Abs, [x]) => best_bits(&Op::Unary(UnaryOp::Abs), Flags::empty(), &[x]),
            (&Rule::Reduce(op, lanes), [x]) => (1..lanes).fold((*x).clone(), |all, _| binary(op, &all, x)),
            (Rule::Operator(op, flags), _) => transfer(op, *flags, width, inputs),
            _ => KnownBits::unknown(width),
        }
    }
}

fn binary(op: BinaryOp, x: &KnownBits, y: &KnownBits) -> KnownBits {
    match op {
        BinaryOp::Add => x.add(y),
        BinaryOp::Sub => x.sub(y),
        BinaryOp::Mul => x.mul(y),
        BinaryOp::And => x.and(y),
        BinaryOp::Or => x.or(y),
        BinaryOp::Xor => x.xor(y),
        _ => best_bits(&Op::Binary(op), Flags::empty(), &[x, y]),
    }
}

/// For the operations on which both LLVM and precise mode are optimal. LLVM calls what is always poison zero.
pub(super) fn best_bits(op: &Op, flags: Flags, inputs: &[&KnownBits]) -> KnownBits {
    let inputs: SmallVec<[Facts; 2]> = inputs.iter().map(|&bits| Facts::from_bits(bits.clone())).collect();
    let width = inputs[0].width();
    let result = forward(op, flags, width, &inputs.iter().collect::<SmallVec<[_; 2]>>());
    result.map_or_else(|| KnownBits::constant(Int::zero(width)), |facts| facts.bits)
}

fn shift(op: BinaryOp, x: &KnownBits, amount: &KnownBits) -> KnownBits {
    x.shift(op, Flags::empty(), amount.members_below(x.width()))
        .unwrap_or_else(|| KnownBits::constant(Int::zero(x.width())))
}

fn bit_field(signed: bool, x: &KnownBits, low: &KnownBits, count: &KnownBits) -> KnownBits {
    let width = x.width();
    let low_bits = |count: Int| Int::low_bits(width, count.at_most(width));
    let mask = KnownBits { zeros: low_bits(count.greatest()).not(), ones: low_bits(count.least()) };
    let field = shift(BinaryOp::LShr, x, low).and(&mask);
    if !signed {
        return field;
    }
    let spare = KnownBits::constant(Int::new(width, width.into())).sub(&count.zero_extend(width));
    shift(BinaryOp::AShr, &shift(BinaryOp::Shl, &field, &spare), &spare)
}
