//! Terms, and the shapes of their values.

use cranelift_entity::entity_impl;
use irlens_ir::{Block, Flags, Inst, Module, Type, Value};
use smallvec::SmallVec;

use crate::operation::Op;

/// One operation. Every [`Value`] has the term of the same number; the rest are parts of instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);
entity_impl!(Term, "term");

impl From<Value> for Term {
    fn from(value: Value) -> Term {
        Term(value.as_u32())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TermData {
    pub op: Op,
    pub args: SmallVec<[Term; 4]>,
    pub shape: Shape,
    /// `nsw`, `exact` and the like: where they are untrue, the term is poison.
    pub flags: Flags,
    /// None for a given term and for an extra PHI.
    pub inst: Option<Inst>,
    /// None for a given term.
    pub block: Option<Block>,
    pub(super) copied_from: Option<Term>,
}

/// The widest integer that is computed with. A wider one has no shape, so nothing is known of it.
pub(crate) const WIDEST: u32 = irlens_ir::limits::COMPUTED_BITS;

/// A value as bits. Pointers and floats have shapes too; a vector's operations work lane by lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// The bits of one lane; 0 for aggregates, `void`, and whatever has no known width.
    pub width: u32,
    pub lanes: Lanes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Lanes {
    #[default]
    Scalar,
    Fixed(u32),
    Scalable(u32),
}

impl Shape {
    pub const NONE: Shape = Shape { width: 0, lanes: Lanes::Scalar };
    pub const BIT: Shape = Shape::scalar(1);

    pub const fn scalar(width: u32) -> Shape {
        Shape { width, lanes: Lanes::Scalar }
    }

    pub fn of(module: &Module, ty: &Type) -> Shape {
        let width = match ty.scalar() {
            Type::Int(width) => *width,
            Type::Float(kind) => kind.bits(),
            Type::Pointer(space) => module.pointer_bits(*space),
            _ => 0,
        };
        let lanes = match ty.vector() {
            Some(vector) if vector.scalable => Lanes::Scalable(vector.lanes),
            Some(vector) => Lanes::Fixed(vector.lanes),
            None => Lanes::Scalar,
        };
        if (1..=WIDEST).contains(&width) { Shape { width, lanes } } else { Shape::NONE }
    }

    pub fn with_width(self, width: u32) -> Shape {
        Shape { width, ..self }
    }

    /// 1 for a scalar. None if it is not fixed.
    pub fn lane_count(self) -> Option<u32> {
        match self.lanes {
            Lanes::Scalar => Some(1),
            Lanes::Fixed(count) => Some(count),
            Lanes::Scalable(_) => None,
        }
    }

    pub fn is_vector(self) -> bool {
        self.lanes != Lanes::Scalar
    }
}

/// Some bits of one lane.
pub(crate) struct LanePart {
    pub lane: usize,
    pub low: u32,
    pub width: u32,
}

/// Where a `bitcast` takes one lane of its result from, lowest bits first. None unless the lanes are fixed.
pub(crate) fn pieces_of_lane(
    from: Shape,
    to: Shape,
    lane: usize,
    is_big_endian: bool,
) -> Option<Vec<LanePart>> {
    let counts = [from.lane_count()?, to.lane_count()?];
    let place = |lane: u32, side: usize| if is_big_endian { counts[side] - 1 - lane } else { lane };
    let start = place(lane as u32, 1).checked_mul(to.width)?;
    let end = start.checked_add(to.width)?;
    let piece = |source: u32| {
        let (low, high) = (start.max(source * from.width), end.min((source + 1) * from.width));
        LanePart { lane: place(source, 0) as usize, low: low - source * from.width, width: high - low }
    };
    let sources = start.checked_div(from.width)?..end.div_ceil(from.width);
    (sources.end <= counts[0]).then(|| sources.map(piece).collect())
}

impl TermData {
    /// Another operation on the same operands.
    pub fn with_operation(&self, op: Op, shape: Shape) -> TermData {
        TermData { op, shape, ..self.clone() }
    }

    pub fn width(&self) -> u32 {
        self.shape.width
    }
}
