//! Quick bounds on an index, from the few operations above it.

use irlens_ir::Flags;

use super::address::Reading;
use crate::meaning::{BinaryOp, Meaning, Op, Promise, Term};

const DEPTH: u32 = 4;

/// The least and the greatest number that a term of at most 64 bits gives when it is read so.
pub(super) fn bounds(meaning: &Meaning, term: Term, reading: Reading, trusts_flags: bool) -> (i64, i64) {
    let (low, high) = Bounder { meaning, trusts_flags }.unsigned(term, DEPTH);
    let signed_max = (greatest(meaning[term].width()) >> 1) as i64;
    match (i64::try_from(low), i64::try_from(high)) {
        (Ok(low), Ok(high)) if reading == Reading::Unsigned || high <= signed_max => (low, high),
        _ => (-signed_max - 1, signed_max),
    }
}

fn greatest(width: u32) -> u64 {
    u64::MAX >> (64 - width.clamp(1, 64))
}

struct Bounder<'a> {
    meaning: &'a Meaning,
    trusts_flags: bool,
}

impl Bounder<'_> {
    fn unsigned(&self, term: Term, depth: u32) -> (u64, u64) {
        let term = self.meaning.source(term);
        let all = (0, greatest(self.meaning[term].width()));
        let found = self.promised(term).or_else(|| self.computed(term, depth.checked_sub(1)?));
        self.number(term)
            .map(|number| (number, number))
            .or(found)
            .filter(|&(_, high)| high <= all.1)
            .unwrap_or(all)
    }

    fn number(&self, term: Term) -> Option<u64> {
        self.meaning.constant(term)?.to_u64()
    }

    fn promised(&self, term: Term) -> Option<(u64, u64)> {
        self.meaning.promises(term).iter().find_map(|promise| match promise {
            Promise::Within(ranges) if self.trusts_flags && ranges.len() == 1 => {
                let (low, end) = (ranges[0].0.to_u64()?, ranges[0].1.to_u64()?);
                (low < end).then(|| (low, end - 1))
            }
            _ => None,
        })
    }

    fn computed(&self, term: Term, depth: u32) -> Option<(u64, u64)> {
        let data = &self.meaning[term];
        if data.args.iter().any(|&arg| self.meaning[arg].width() > 64) {
            return None;
        }
        let arg = |index: usize| self.unsigned(data.args[index], depth);
        match data.op {
            Op::ZeroExtend | Op::Truncate => Some(arg(0)),
            Op::SignExtend => {
                Some(arg(0)).filter(|&(_, high)| high <= greatest(self.meaning[data.args[0]].width()) >> 1)
            }
            Op::Select => Some(hull(arg(1), arg(2))),
            Op::Phi(_) if data.args.len() == 2 => {
                Some(self.counter(term).unwrap_or_else(|| hull(arg(0), arg(1))))
            }
            Op::Binary(op) => binary(op, arg(0), arg(1)),
            _ => None,
        }
    }

    /// A PHI that counts up from a constant without signed overflow stays positive.
    fn counter(&self, phi: Term) -> Option<(u64, u64)> {
        let signed_max = greatest(self.meaning[phi].width()) >> 1;
        let positive = |term: Term| self.number(term).filter(|&number| number <= signed_max);
        let inputs = &self.meaning[phi].args;
        let (start, next) = [(inputs[0], inputs[1]), (inputs[1], inputs[0])]
            .into_iter()
            .find_map(|(start, next)| Some((positive(start)?, &self.meaning[self.meaning.source(next)])))?;
        let counts_up = next.op == Op::Binary(BinaryOp::Add)
            && self.meaning.source(next.args[0]) == phi
            && positive(next.args[1]).is_some();
        (counts_up && self.trusts_flags && next.flags.contains(Flags::NSW)).then_some((start, signed_max))
    }
}

fn hull(left: (u64, u64), right: (u64, u64)) -> (u64, u64) {
    (left.0.min(right.0), left.1.max(right.1))
}

/// A bound that passes the width is dropped by the caller, so wrapping needs no care here.
fn binary(op: BinaryOp, left: (u64, u64), right: (u64, u64)) -> Option<(u64, u64)> {
    let shift = |amount: u64| u32::try_from(amount).ok();
    Some(match op {
        BinaryOp::And | BinaryOp::UMin => (0, left.1.min(right.1)),
        BinaryOp::Or | BinaryOp::Xor => {
            (0, u64::MAX.checked_shr((left.1 | right.1).leading_zeros()).unwrap_or(0))
        }
        BinaryOp::Add => (left.0.checked_add(right.0)?, left.1.checked_add(right.1)?),
        BinaryOp::Mul => (left.0.checked_mul(right.0)?, left.1.checked_mul(right.1)?),
        BinaryOp::Shl => (left.0, left.1.checked_mul(1u64.checked_shl(shift(right.1)?)?)?),
        BinaryOp::LShr => (0, left.1.checked_shr(shift(right.0)?)?),
        BinaryOp::UDiv => (0, left.1 / right.0.max(1)),
        BinaryOp::URem => (0, left.1.min(right.1.checked_sub(1)?)),
        _ => return None,
    })
}
