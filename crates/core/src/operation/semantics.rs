//! What each pure operation means: its value, when that is poison, and when computing it is undefined behaviour.
//!
//! It is stated once, over any [`Arithmetic`]. On numbers it serves the interpreter, constant folding and
//! the tests of transfer functions. Nothing here branches on an operand, so formulas will do as well.

use irlens_ir::IntPredicate::{self, *};
use irlens_ir::{Flags, Int};

use super::BinaryOp::{self, *};
use super::{Op, UnaryOp};

/// Total operations on fixed-width numbers, with no poison. A truth is a number of one bit.
pub(crate) trait Arithmetic {
    type Number: Clone;

    fn width(&self, x: &Self::Number) -> u32;
    fn constant(&self, int: Int) -> Self::Number;
    /// From `Add` to `Xor`. They wrap, shift everything out, and may give anything for a division by zero.
    fn binary(&self, op: BinaryOp, x: &Self::Number, y: &Self::Number) -> Self::Number;
    fn unary(&self, op: UnaryOp, x: &Self::Number) -> Self::Number;
    fn overflows(&self, op: BinaryOp, signed: bool, x: &Self::Number, y: &Self::Number) -> Self::Number;
    fn compare(&self, predicate: IntPredicate, x: &Self::Number, y: &Self::Number) -> Self::Number;
    fn select(&self, condition: &Self::Number, then: &Self::Number, otherwise: &Self::Number)
    -> Self::Number;
    fn resize(&self, x: &Self::Number, width: u32, signed: bool) -> Self::Number;
}

pub(crate) struct Outcome<N> {
    pub value: N,
    pub is_poison: N,
    pub traps: N,
}

/// One lane of a pure operation on operands that are not poison; None for any other operation.
/// `AnyExtend` is not among them, since its result is not one number. Whether an `inbounds` address
/// stays within its object is for a model of memory to say.
pub(crate) fn apply<A: Arithmetic>(
    on: &A,
    op: &Op,
    flags: Flags,
    width: u32,
    args: &[&A::Number],
) -> Option<Outcome<A::Number>> {
    let never = on.constant(Int::from_bool(false));
    let mut rules = Rules { on, flags, is_poison: never.clone(), traps: never };
    let value = match (op, args) {
        (Op::Constant(int), []) => on.constant(int.clone()),
        (Op::Copy | Op::Reinterpret | Op::Freeze, &[x]) => x.clone(),
        (&Op::Binary(op), &[x, y]) => rules.binary(op, x, y),
        (&Op::Unary(op), &[x]) => rules.unary(op, x),
        (Op::PointerAdd, &[base, offset]) => rules.pointer_add(base, offset),
        (Op::FunnelLeft | Op::FunnelRight, &[high, low, amount]) => rules.funnel(op, high, low, amount),
        (&Op::Overflows { op, signed }, &[x, y]) => on.overflows(op, signed, x, y),
        (&Op::Compare(predicate), &[x, y]) => {
            rules.poison_under(Flags::SAMESIGN, |it| it.compare_to(Slt, &on.binary(Xor, x, y), 0));
            on.compare(predicate, x, y)
        }
        (Op::Select, &[condition, then, otherwise]) => on.select(condition, then, otherwise),
        (Op::SignExtend, &[x]) => on.resize(x, width, true),
        (Op::ZeroExtend, &[x]) => {
            rules.poison_under(Flags::NNEG, |it| it.compare_to(Slt, x, 0));
            on.resize(x, width, false)
        }
        (Op::Truncate, &[x]) => {
            let value = on.resize(x, width, false);
            for (flag, signed) in NO_WRAP {
                rules.poison_under(flag, |_| on.compare(Ne, x, &on.resize(&value, on.width(x), signed)));
            }
            value
        }
        _ => return None,
    };
    Some(Outcome { value, is_poison: rules.is_poison, traps: rules.traps })
}

/// Each flag, and whether the wrapping that it forbids is signed.
const NO_WRAP: [(Flags, bool); 2] = [(Flags::NUW, false), (Flags::NSW, true)];

/// Gathers the conditions while a value is computed.
struct Rules<'a, A: Arithmetic> {
    on: &'a A,
    flags: Flags,
    is_poison: A::Number,
    traps: A::Number,
}

impl<N: Clone, A: Arithmetic<Number = N>> Rules<'_, A> {
    fn poison_under(&mut self, flag: Flags, condition: impl FnOnce(&Self) -> N) {
        if self.flags.contains(flag) {
            self.is_poison = self.on.binary(Or, &self.is_poison, &condition(self));
        }
    }

    fn number(&self, like: &N, make: impl FnOnce(u32) -> Int) -> N {
        self.on.constant(make(self.on.width(like)))
    }

    fn compare_to(&self, predicate: IntPredicate, x: &N, number: i64) -> N {
        self.on.compare(predicate, x, &self.number(x, |width| Int::from_i64(width, number)))
    }

    fn is_least(&self, x: &N) -> N {
        self.on.compare(Eq, x, &self.number(x, Int::signed_min))
    }

    fn binary(&mut self, op: BinaryOp, x: &N, y: &N) -> N {
        let on = self.on;
        let first_if = |predicate| on.select(&on.compare(predicate, x, y), x, y);
        let saturated =
            |op, signed, limit: N| on.select(&on.overflows(op, signed, x, y), &limit, &on.binary(op, x, y));
        match op {
            Add | Sub | Mul => {
                for (flag, signed) in NO_WRAP {
                    self.poison_under(flag, |_| on.overflows(op, signed, x, y));
                }
                on.binary(op, x, y)
            }
            UDiv | SDiv | URem | SRem => self.divide(op, x, y),
            Shl | LShr | AShr => self.shift(op, x, y),
            And | Xor => on.binary(op, x, y),
            Or => {
                self.poison_under(Flags::DISJOINT, |it| it.compare_to(Ne, &on.binary(And, x, y), 0));
                on.binary(op, x, y)
            }
            UMin => first_if(Ult),
            UMax => first_if(Ugt),
            SMin => first_if(Slt),
            SMax => first_if(Sgt),
            UAddSat => saturated(Add, false, self.number(x, Int::all_ones)),
            USubSat => saturated(Sub, false, self.number(x, Int::zero)),
            SAddSat | SSubSat => {
                let [least, greatest] = [Int::signed_min, Int::signed_max].map(|make| self.number(x, make));
                let limit = on.select(&self.compare_to(Slt, x, 0), &least, &greatest);
                saturated(if op == SAddSat { Add } else { Sub }, true, limit)
            }
        }
    }

    fn divide(&mut self, op: BinaryOp, x: &N, y: &N) -> N {
        let (on, is_signed) = (self.on, matches!(op, SDiv | SRem));
        self.traps = self.compare_to(Eq, y, 0);
        if is_signed {
            self.traps =
                on.binary(Or, &self.traps, &on.binary(And, &self.is_least(x), &self.compare_to(Eq, y, -1)));
        }
        let remainder = || on.binary(if is_signed { SRem } else { URem }, x, y);
        if matches!(op, UDiv | SDiv) {
            self.poison_under(Flags::EXACT, |it| it.compare_to(Ne, &remainder(), 0));
        }
        on.binary(op, x, y)
    }

    /// Each flag says that shifting back restores the operand.
    fn shift(&mut self, op: BinaryOp, x: &N, amount: &N) -> N {
        let (on, value) = (self.on, self.on.binary(op, x, amount));
        self.is_poison = self.compare_to(Ugt, amount, i64::from(on.width(x)) - 1);
        let ways_back: &[_] =
            if op == Shl { &[(Flags::NUW, LShr), (Flags::NSW, AShr)] } else { &[(Flags::EXACT, Shl)] };
        for &(flag, back) in ways_back {
            self.poison_under(flag, |_| on.compare(Ne, x, &on.binary(back, &value, amount)));
        }
        value
    }

    fn unary(&mut self, op: UnaryOp, x: &N) -> N {
        match op {
            UnaryOp::Abs => self.poison_under(Flags::NSW, |it| it.is_least(x)),
            UnaryOp::LeadingZeros { zero_is_poison: true }
            | UnaryOp::TrailingZeros { zero_is_poison: true } => {
                self.is_poison = self.compare_to(Eq, x, 0);
            }
            _ => {}
        }
        self.on.unary(op, x)
    }

    /// With `nusw`, the address must move the way that the offset's sign says.
    fn pointer_add(&mut self, base: &N, offset: &N) -> N {
        let (on, sum) = (self.on, self.on.binary(Add, base, offset));
        let went_down = || on.compare(Ult, &sum, base);
        self.poison_under(Flags::NUW, |_| went_down());
        self.poison_under(Flags::NUSW, |it| on.binary(Xor, &went_down(), &it.compare_to(Slt, offset, 0)));
        sum
    }

    fn funnel(&self, op: &Op, high: &N, low: &N, amount: &N) -> N {
        let (on, width) = (self.on, self.number(high, |width| Int::new(width, width.into())));
        let amount = on.binary(URem, amount, &width);
        let rest = on.binary(Sub, &width, &amount);
        let (left, right) = if *op == Op::FunnelLeft { (amount, rest) } else { (rest, amount) };
        on.binary(Or, &on.binary(Shl, high, &left), &on.binary(LShr, low, &right))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Evaluated {
    Value(Int),
    Poison,
    /// Undefined behaviour: a division by zero, or one that overflows.
    Trap,
}

/// [`apply`] on numbers.
pub(crate) fn evaluate(op: &Op, flags: Flags, width: u32, args: &[&Int]) -> Option<Evaluated> {
    Some(match apply(&Numbers, op, flags, width, args)? {
        Outcome { traps, .. } if traps.is_one() => Evaluated::Trap,
        Outcome { is_poison, .. } if is_poison.is_one() => Evaluated::Poison,
        Outcome { value, .. } => Evaluated::Value(value),
    })
}

pub(crate) struct Numbers;

impl Arithmetic for Numbers {
    type Number = Int;

    fn width(&self, x: &Int) -> u32 {
        x.width()
    }

    fn constant(&self, int: Int) -> Int {
        int
    }

    fn binary(&self, op: BinaryOp, x: &Int, y: &Int) -> Int {
        let or_zero = |quotient: Option<Int>| quotient.unwrap_or_else(|| Int::zero(x.width()));
        match op {
            Add => x.add(y),
            Sub => x.sub(y),
            Mul => x.mul(y),
            UDiv => or_zero(x.udiv(y)),
            SDiv => or_zero(x.sdiv(y)),
            URem => or_zero(x.urem(y)),
            SRem => or_zero(x.srem(y)),
            Shl => x.shl(y.at_most(x.width())),
            LShr => x.lshr(y.at_most(x.width())),
            AShr => x.ashr(y.at_most(x.width())),
            And => x.and(y),
            Or => x.or(y),
            Xor => x.xor(y),
            _ => unreachable!("`{}` is stated in terms of the others", op.name()),
        }
    }

    fn unary(&self, op: UnaryOp, x: &Int) -> Int {
        let count = |count: u32| Int::new(x.width(), count.into());
        match op {
            UnaryOp::Abs => x.abs(),
            UnaryOp::CountOnes => count(x.count_ones()),
            UnaryOp::LeadingZeros { .. } => count(x.leading_zeros()),
            UnaryOp::TrailingZeros { .. } => count(x.trailing_zeros()),
            UnaryOp::SwapBytes => x.swap_bytes(),
            UnaryOp::ReverseBits => x.reverse_bits(),
        }
    }

    fn overflows(&self, op: BinaryOp, signed: bool, x: &Int, y: &Int) -> Int {
        Int::from_bool(match op {
            Add => x.add_overflows(y, signed),
            Sub => x.sub_overflows(y, signed),
            _ => x.mul_overflows(y, signed),
        })
    }

    fn compare(&self, predicate: IntPredicate, x: &Int, y: &Int) -> Int {
        Int::from_bool(x.compare(predicate, y))
    }

    fn select(&self, condition: &Int, then: &Int, otherwise: &Int) -> Int {
        if condition.is_zero() { otherwise } else { then }.clone()
    }

    fn resize(&self, x: &Int, width: u32, signed: bool) -> Int {
        if signed { x.resize_signed(width) } else { x.resize(width) }
    }
}
