//! Facts that the text states about a term, rather than computes.

use irlens_ir::{Constant, Int, Metadata, Module};

/// Any number of loads may share a node, and each holds a copy, so a longer one promises nothing.
const MOST_NUMBERS: usize = 128;

/// What metadata or an attribute says of a term. Where it is untrue, the term is poison.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Promise {
    /// It lies in one of these ranges, each from its first number up to its second, wrapping.
    /// The numbers have the term's width and differ.
    Within(Vec<(Int, Int)>),
    /// It is a multiple of this power of two.
    Aligned(u64),
    NonZero,
    /// `noundef`: it is neither poison nor undefined.
    Defined,
}

impl Promise {
    /// What `!range` metadata promises.
    pub fn from_range_metadata(module: &Module, node: &Metadata) -> Option<Promise> {
        let numbers = numbers_in(module, node)?;
        Some(Promise::Within(
            numbers.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect(),
        ))
    }

    pub fn is_kept_by(&self, value: &Int) -> bool {
        match self {
            Promise::Within(ranges) => {
                ranges.iter().any(|(low, high)| value.sub(low).cmp_unsigned(&high.sub(low)).is_lt())
            }
            Promise::Aligned(align) => value.is_zero() || value.trailing_zeros() >= align.trailing_zeros(),
            Promise::NonZero => !value.is_zero(),
            Promise::Defined => true,
        }
    }
}

/// The members of a tuple that holds only integers.
pub(super) fn numbers_in<'a>(module: &'a Module, node: &'a Metadata) -> Option<Vec<&'a Int>> {
    let Metadata::Tuple(members) = module.resolve(node)? else { return None };
    let number = |member: &'a Metadata| match member {
        Metadata::Constant(typed) => match &typed.constant {
            Constant::Int(int) => Some(int),
            _ => None,
        },
        _ => None,
    };
    (members.len() <= MOST_NUMBERS).then(|| members.iter().map(number).collect())?
}
