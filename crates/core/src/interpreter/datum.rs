//! Values at run time.

use std::fmt;
use std::rc::Rc;

use irlens_ir::Int;

use crate::meaning::{Lanes, Shape};

/// Longer vectors are not computed with.
const MOST_LANES: u32 = 1 << 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Int(Int),
    /// An address, with that of the object which it was derived from. It can reach no other.
    Pointer(Int, u64),
    Poison,
    /// Each lane is one of the other kinds.
    Vector(Rc<[Datum]>),
    /// The members of a struct or an array.
    Aggregate(Rc<[Datum]>),
    /// A value that we cannot compute, with the cause.
    Unknown(Rc<str>),
}

impl Datum {
    pub fn int(&self) -> Option<&Int> {
        match self {
            Datum::Int(int) | Datum::Pointer(int, _) => Some(int),
            _ => None,
        }
    }

    /// A scalar counts as the same in every lane.
    pub fn lane(&self, index: usize) -> &Datum {
        match self {
            Datum::Vector(lanes) => lanes.get(index).unwrap_or(&Datum::Poison),
            _ => self,
        }
    }

    /// A poison or unknown aggregate counts as the same in every member.
    pub fn member(&self, index: usize) -> &Datum {
        match self {
            Datum::Aggregate(members) => members.get(index).unwrap_or(&Datum::Poison),
            _ => self,
        }
    }

    /// Whether the test holds of a scalar, or of any lane or member.
    pub fn any(&self, test: &impl Fn(&Datum) -> bool) -> bool {
        match self {
            Datum::Vector(parts) | Datum::Aggregate(parts) => parts.iter().any(|part| part.any(test)),
            _ => test(self),
        }
    }

    pub fn has_poison(&self) -> bool {
        self.any(&|scalar| *scalar == Datum::Poison)
    }

    /// A vector's lanes, or a scalar alone.
    pub fn lanes(&self) -> &[Datum] {
        match self {
            Datum::Vector(lanes) => lanes,
            _ => std::slice::from_ref(self),
        }
    }

    /// A datum of this shape, made lane by lane.
    pub(super) fn build<E>(
        shape: Shape,
        mut lane: impl FnMut(usize) -> Result<Datum, E>,
    ) -> Result<Datum, E> {
        match shape.lanes {
            _ if shape.width == 0 => Ok(Datum::Unknown("its type has no width to compute with".into())),
            Lanes::Scalar => lane(0),
            Lanes::Fixed(count) if count <= MOST_LANES => {
                (0..count as usize).map(lane).collect::<Result<_, _>>().map(Datum::Vector)
            }
            _ => Ok(Datum::Unknown("scalable and very long vectors are not run".into())),
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Datum::Int(int) | Datum::Pointer(int, _) => int.fmt(out),
            Datum::Aggregate(members) => {
                write!(out, "{{{}}}", members.iter().map(Datum::to_string).collect::<Vec<_>>().join(", "))
            }
            Datum::Poison => out.write_str("poison"),
            Datum::Unknown(_) => out.write_str("unknown"),
            Datum::Vector(lanes) => {
                write!(out, "<{}>", lanes.iter().map(Datum::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
