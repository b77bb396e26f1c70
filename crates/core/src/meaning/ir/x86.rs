//! The integer intrinsics of SSE and AVX, as generic operations on each lane.

use irlens_ir::{Int, IntPredicate};

use crate::meaning::{BinaryOp, Builder, Op, Shape, Term};

/// Operations across lanes stay within each part of a register that has so many bits.
const PART_BITS: u32 = 128;

/// The lanes of the result of `llvm.x86.<extension>.<operation>`; None if that is not one that we know.
pub(super) fn lanes(
    builder: &mut Builder,
    operation: &str,
    operands: [Term; 2],
    result: Shape,
) -> Option<Vec<Term>> {
    use BinaryOp::*;
    let [x, y] = [builder.lanes_of(operands[0])?, builder.lanes_of(operands[1])?];
    let (count, width, from) =
        (result.lane_count()? as usize, result.width, builder.shape(operands[0]).width);
    let per_part = (PART_BITS.checked_div(from)? as usize).min(x.len());
    if width < 8 || per_part == 0 || count as u32 * width != x.len() as u32 * from {
        return None;
    }
    let (family, variant) = operation.split_once('.').unwrap_or((operation, ""));
    let pairs = || Some(x.iter().copied().zip(y.iter().copied())).filter(|_| x.len() == y.len());
    let parts = || x.chunks(per_part).zip(y.chunks(per_part)).flat_map(|(x, y)| [x, y]);
    let mut on = Lanewise { builder };
    let lanes: Vec<Term> = match family {
        _ if let Some((op, form)) = shift(family) => {
            let amounts = match form {
                "v" => y.to_vec(),
                "i" => vec![y[0]; count],
                _ => vec![on.joined(y.get(..64 / from as usize)?)?; count],
            };
            x.iter().zip(amounts).map(|(&x, amount)| on.shifted(op, x, amount)).collect()
        }
        "psign" => pairs()?.map(|(x, sign)| on.with_sign(x, sign)).collect(),
        "phadd" | "phsub" => {
            let op = [[Add, SAddSat], [Sub, SSubSat]][usize::from(family == "phsub")]
                [usize::from(variant.starts_with("sw"))];
            parts()
                .flat_map(|part| part.chunks_exact(2))
                .map(|two| on.builder.binary(op, two[0], two[1]))
                .collect()
        }
        "pmadd" => {
            let (first, sum) =
                if variant.starts_with("ub") { (Op::ZeroExtend, SAddSat) } else { (Op::SignExtend, Add) };
            let products = Vec::from_iter(
                pairs()?.map(|(x, y)| on.wide(Mul, [(x, first.clone()), (y, Op::SignExtend)])),
            );
            products.chunks_exact(2).map(|two| on.builder.binary(sum, two[0], two[1])).collect()
        }
        "pmulh" | "pmulhu" => {
            let extension = if family == "pmulh" { Op::SignExtend } else { Op::ZeroExtend };
            let high_half = |(x, y)| {
                let product = on.wide(Mul, [(x, extension.clone()), (y, extension.clone())]);
                on.narrowed(product, width.into())
            };
            pairs()?.map(high_half).collect()
        }
        "pavg" => {
            let mean = |(x, y)| {
                let sum = on.wide(Add, [(x, Op::ZeroExtend), (y, Op::ZeroExtend)]);
                let rounded = on.with_number(Add, sum, 1);
                on.narrowed(rounded, 1)
            };
            pairs()?.map(mean).collect()
        }
        "packsswb" | "packssdw" | "packuswb" | "packusdw" if width <= 16 => {
            let least = if family.starts_with("packss") { -1 << (width - 1) } else { 0 };
            let saturated = |&lane: &Term| {
                let raised = on.with_number(SMax, lane, least);
                let lowered = on.with_number(SMin, raised, least + (1 << width) - 1);
                on.narrowed(lowered, 0)
            };
            parts().flatten().map(saturated).collect()
        }
        "pshuf" if variant.starts_with('b') && per_part == 16 => {
            y.iter().zip(0..).map(|(&index, lane)| on.picked(operands[0], index, lane & !15)).collect()
        }
        _ => return None,
    };
    (lanes.len() == count).then_some(lanes)
}

/// With what gives the amount: `i` a scalar, `v` each lane, and otherwise the low 64 bits of a vector.
fn shift(family: &str) -> Option<(BinaryOp, &str)> {
    let shifts = [("psll", BinaryOp::Shl), ("psrl", BinaryOp::LShr), ("psra", BinaryOp::AShr)];
    shifts.into_iter().find_map(|(name, op)| Some((op, family.strip_prefix(name)?)))
}

struct Lanewise<'a, 'f> {
    builder: &'a mut Builder<'f>,
}

impl Lanewise<'_, '_> {
    fn with_number(&mut self, op: BinaryOp, x: Term, number: i64) -> Term {
        let number = self.builder.number(self.builder.shape(x), number);
        self.builder.binary(op, x, number)
    }

    fn compared(&mut self, predicate: IntPredicate, x: Term, number: i64) -> Term {
        let number = self.builder.number(self.builder.shape(x), number);
        self.builder.compare(predicate, x, number)
    }

    /// Unlike a `select`, it is poison whenever `x` is.
    fn or_zero(&mut self, is_kept: Term, x: Term) -> Term {
        let mask = self.builder.resize(is_kept, self.builder.shape(x).width, Op::SignExtend);
        self.builder.binary(BinaryOp::And, x, mask)
    }

    /// At twice the width.
    fn wide(&mut self, op: BinaryOp, operands: [(Term, Op); 2]) -> Term {
        let [x, y] =
            operands.map(|(x, extension)| self.builder.resize(x, 2 * self.builder.shape(x).width, extension));
        self.builder.binary(op, x, y)
    }

    /// Half of the bits, from this one up.
    fn narrowed(&mut self, x: Term, lowest: i64) -> Term {
        let shifted = self.with_number(BinaryOp::LShr, x, lowest);
        self.builder.resize(shifted, self.builder.shape(x).width / 2, Op::ZeroExtend)
    }

    fn joined(&mut self, lanes: &[Term]) -> Option<Term> {
        let zero = self.builder.constant(Int::zero(64));
        let append = |high: Term, &lane: &Term| {
            let room = self.with_number(BinaryOp::Shl, high, i64::from(self.builder.shape(lane).width % 64));
            let low = self.builder.resize(lane, 64, Op::ZeroExtend);
            self.builder.binary(BinaryOp::Or, room, low)
        };
        (!lanes.is_empty()).then(|| lanes.iter().rev().fold(zero, append))
    }

    /// A shift by the width or more shifts everything out.
    fn shifted(&mut self, op: BinaryOp, x: Term, amount: Term) -> Term {
        let width = self.builder.shape(x).width;
        let limited = self.with_number(BinaryOp::UMin, amount, i64::from(width) - 1);
        let limited = self.builder.resize(limited, width, Op::ZeroExtend);
        let shifted = self.builder.binary(op, x, limited);
        if op == BinaryOp::AShr {
            return shifted;
        }
        let is_within = self.compared(IntPredicate::Ult, amount, width.into());
        self.or_zero(is_within, shifted)
    }

    fn with_sign(&mut self, x: Term, sign: Term) -> Term {
        let (is_negative, negated) =
            (self.compared(IntPredicate::Slt, sign, 0), self.with_number(BinaryOp::Mul, x, -1));
        let (signed, is_kept) =
            (self.builder.select(is_negative, negated, x), self.compared(IntPredicate::Ne, sign, 0));
        self.or_zero(is_kept, signed)
    }

    /// One of the 16 lanes from `first` on, or zero for a negative index.
    fn picked(&mut self, table: Term, index: Term, first: i64) -> Term {
        let within = self.with_number(BinaryOp::And, index, 15);
        let place = self.with_number(BinaryOp::Add, within, first);
        let lane = self.builder.term(Op::ExtractLane, Shape::scalar(8), &[table, place]);
        let (is_negative, zero) =
            (self.compared(IntPredicate::Slt, index, 0), self.builder.constant(Int::zero(8)));
        self.builder.select(is_negative, zero, lane)
    }
}
