//! The operations on words, each of which gives its result in normal form.

use irlens_ir::Int;
use irlens_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};

use super::formulas::{Formulas, Node, Word};
use crate::operation::BinaryOp::{
    self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};
use crate::operation::{Arithmetic, UnaryOp};

/// A truncation is pushed so many operations inwards.
const DEEPEST: u32 = 6;

impl Formulas {
    /// The node's operation on other operands.
    pub(super) fn rebuilt(&self, node: &Node, operands: &[Word], width: u32) -> Word {
        match (node, operands) {
            (Node::Sum(constant, parts), _) => {
                let parts =
                    operands.iter().zip(parts.iter()).map(|(&word, (_, factor))| (word, factor.clone()));
                self.sum(width, parts.chain([(self.number(constant.clone()), Int::one(width))]))
            }
            (Node::Product(_), [first, rest @ ..]) => {
                rest.iter().fold(*first, |product, &factor| self.product(product, factor))
            }
            (Node::Binary(op, ..), [x, y]) => self.binary(*op, x, y),
            (Node::Unary(op, _), [x]) => self.unary(*op, x),
            (Node::Compare(predicate, ..), [x, y]) => self.compare(*predicate, x, y),
            (Node::Select(..), [condition, then, otherwise]) => self.select(condition, then, otherwise),
            (Node::Extract(_, low), &[x]) => self.extract(x, *low, width),
            (Node::Concat(..), &[high, low]) => self.concat(high, low),
            (Node::SignExtend(_), [x]) => self.resize(x, width, true),
            (Node::Apply(name, _), _) => self.apply(name.clone(), operands, width),
            _ => self.intern(node.clone(), width),
        }
    }

    /// The node's value if all its operands are numbers, and otherwise the node.
    fn folded(&self, node: Node, width: u32) -> Word {
        let numbers: Option<Vec<Int>> = node.operands().iter().map(|&word| self.as_number(word)).collect();
        match numbers {
            Some(numbers) => self.number(node.value(&numbers, width)),
            None => self.intern(node, width),
        }
    }

    pub fn not(&self, x: Word) -> Word {
        self.bitwise(Xor, x, self.number(Int::all_ones(self.width_of(x))))
    }

    pub fn and(&self, x: Word, y: Word) -> Word {
        self.bitwise(And, x, y)
    }

    pub fn or(&self, x: Word, y: Word) -> Word {
        self.bitwise(Or, x, y)
    }

    pub fn any(&self, truths: impl IntoIterator<Item = Word>) -> Word {
        truths.into_iter().fold(self.truth(false), |any, truth| self.or(any, truth))
    }

    pub fn all(&self, truths: impl IntoIterator<Item = Word>) -> Word {
        truths.into_iter().fold(self.truth(true), |all, truth| self.and(all, truth))
    }

    /// `x` of `~x`.
    pub(super) fn complemented(&self, word: Word) -> Option<Word> {
        let Node::Binary(Xor, inner, mask) = self.node(word) else { return None };
        self.as_number(mask)?.is_all_ones().then_some(inner)
    }

    pub(super) fn bitwise(&self, op: BinaryOp, x: Word, y: Word) -> Word {
        let (width, is_number) = (self.width_of(x), |word| self.as_number(word).is_some());
        let (x, y) = if (is_number(x), x) > (is_number(y), y) { (y, x) } else { (x, y) };
        match (op, self.as_number(y), self.node(x)) {
            (And | Or, ..) if x == y => x,
            (Xor, ..) if x == y => self.number(Int::zero(width)),
            (Or, ..) if let Some(common) = self.common_factor(x, y) => common,
            _ if self.are_opposite(x, y) => {
                self.number(if op == And { Int::zero(width) } else { Int::all_ones(width) })
            }
            (_, Some(mask), _) if mask.is_zero() => {
                if op == And {
                    y
                } else {
                    x
                }
            }
            (And | Or, Some(mask), _) if mask.is_all_ones() => {
                if op == And {
                    x
                } else {
                    y
                }
            }
            (_, Some(_), Node::Binary(inner, first, mask)) if inner == op && is_number(mask) => {
                self.bitwise(op, first, self.bitwise(op, mask, y))
            }
            (Xor, Some(mask), Node::Sum(..))
                if mask.is_all_ones()
                    && self.polynomial(width, [(x, mask.clone())]).parts.keys().ne([&x]) =>
            {
                self.sum(width, [(x, mask), (y, Int::one(width))])
            }
            _ => self.folded(Node::Binary(op, x, y), width),
        }
    }

    fn inwards(&self, rewrite: impl FnOnce() -> Word) -> Word {
        self.depth.set(self.depth.get() + 1);
        let word = rewrite();
        self.depth.set(self.depth.get() - 1);
        word
    }

    /// `g` of `g & c` and `g & !c`, as where two paths meet.
    fn common_factor(&self, x: Word, y: Word) -> Option<Word> {
        let (Node::Binary(And, a, b), Node::Binary(And, c, d)) = (self.node(x), self.node(y)) else {
            return None;
        };
        let matchings = [[a, b, c, d], [a, b, d, c], [b, a, c, d], [b, a, d, c]].into_iter();
        matchings
            .filter(|&[common, own, same, other]| common == same && self.are_opposite(own, other))
            .map(|it| it[0])
            .next()
    }

    fn are_opposite(&self, x: Word, y: Word) -> bool {
        self.complemented(x) == Some(y) || self.complemented(y) == Some(x)
    }

    pub fn extract(&self, x: Word, low: u32, width: u32) -> Word {
        let may_push = self.depth.get() < DEEPEST && low == 0 && width > 1;
        match self.node(x) {
            _ if width == self.width_of(x) => x,
            Node::Extract(inner, start) => self.extract(inner, start + low, width),
            Node::Concat(_, inner) | Node::SignExtend(inner) if low + width <= self.width_of(inner) => {
                self.extract(inner, low, width)
            }
            Node::Concat(high, inner) if low >= self.width_of(inner) => {
                self.extract(high, low - self.width_of(inner), width)
            }
            Node::Concat(high, inner) if low == 0 => {
                self.concat(self.extract(high, 0, width - self.width_of(inner)), inner)
            }
            Node::SignExtend(inner) if self.width_of(inner) == 1 => self.resize(&inner, width, true),
            Node::SignExtend(inner) if low == 0 => self.resize(&inner, width, true),
            Node::Sum(constant, parts) if may_push && parts.len() <= 3 => self.inwards(|| {
                let parts =
                    parts.iter().map(|(part, factor)| (self.extract(*part, 0, width), factor.resize(width)));
                self.sum(
                    width,
                    Vec::from_iter(parts.chain([(self.number(constant.resize(width)), Int::one(width))])),
                )
            }),
            node @ (Node::Product(_) | Node::Binary(And | Or | Xor, ..))
                if may_push && node.operands().len() <= 3 =>
            {
                self.inwards(|| {
                    self.rebuilt(
                        &node,
                        &Vec::from_iter(node.operands().iter().map(|&it| self.extract(it, 0, width))),
                        width,
                    )
                })
            }
            _ => self.folded(Node::Extract(x, low), width),
        }
    }

    pub fn concat(&self, high: Word, low: Word) -> Word {
        let width = self.width_of(high) + self.width_of(low);
        match (self.node(high), self.node(low)) {
            (Node::Extract(whole, start), _)
                if let Some(first) = start.checked_sub(self.width_of(low))
                    && self.extract(whole, first, self.width_of(low)) == low =>
            {
                self.extract(whole, first, width)
            }
            (Node::Select(condition, a, b), Node::Select(same, c, d))
                if condition == same && self.depth.get() < DEEPEST =>
            {
                self.inwards(|| self.select(&condition, &self.concat(a, c), &self.concat(b, d)))
            }
            (Node::Constant(_), Node::Concat(middle, rest)) if self.as_number(middle).is_some() => {
                self.concat(self.concat(high, middle), rest)
            }
            _ => self.folded(Node::Concat(high, low), width),
        }
    }

    fn shift(&self, op: BinaryOp, x: Word, amount: Word) -> Word {
        let width = self.width_of(x);
        match (op, self.as_number(amount).map(|amount| amount.at_most(width))) {
            (Shl, Some(by)) => self.sum(width, [(x, Int::one(width).shl(by))]),
            (LShr, Some(by)) if by == width => self.number(Int::zero(width)),
            (_, Some(by)) => {
                let by = by.min(width - 1);
                self.resize(&self.extract(x, by, width - by), width, op == AShr)
            }
            _ => self.intern(Node::Binary(op, x, amount), width),
        }
    }

    fn divide(&self, op: BinaryOp, x: Word, y: Word) -> Word {
        let width = self.width_of(x);
        match (op, self.as_number(y)) {
            (UDiv, Some(by)) if by.is_power_of_two() => {
                self.shift(LShr, x, self.number(Int::new(width, by.trailing_zeros().into())))
            }
            (URem, Some(by)) if by.is_power_of_two() => self.and(x, self.number(by.sub(&Int::one(width)))),
            _ => self.folded(Node::Binary(op, x, y), width),
        }
    }

    pub fn equal(&self, x: Word, y: Word) -> Word {
        let (width, [x_zeros, x_ones], [y_zeros, y_ones]) =
            (self.width_of(x), self.sure_bits(x), self.sure_bits(y));
        let difference = self.polynomial(width, [(x, Int::one(width)), (y, Int::all_ones(width))]);
        let (x, y) =
            if (self.as_number(x).is_some(), x) > (self.as_number(y).is_some(), y) { (y, x) } else { (x, y) };
        let has_parts = |low: Word| matches!(self.node(y), Node::Concat(_, other) if self.width_of(other) == self.width_of(low));
        match (self.node(x), self.as_number(y)) {
            _ if difference.parts.is_empty() => self.truth(difference.constant.is_zero()),
            _ if !x_zeros.and(&y_ones).or(&x_ones.and(&y_zeros)).is_zero() => self.truth(false),
            _ if width == 1 => self.not(self.bitwise(Xor, x, y)),
            (Node::SignExtend(inner), Some(number)) if number.is_zero() => self.is_zero(inner),
            (Node::Concat(high, low), number)
                if (number.is_some() || has_parts(low)) && self.depth.get() < DEEPEST =>
            {
                self.inwards(|| {
                    let (split, part) = (self.width_of(low), |own: Word, from| {
                        self.equal(own, self.extract(y, from, self.width_of(own)))
                    });
                    self.and(part(high, split), part(low, 0))
                })
            }
            _ => self.intern(Node::Compare(Eq, x, y), 1),
        }
    }

    pub fn is_zero(&self, x: Word) -> Word {
        self.equal(x, self.number(Int::zero(self.width_of(x))))
    }

    pub fn unsigned(&self, width: u32, number: u64) -> Word {
        self.number(Int::new(width, number))
    }

    /// `x <= y` as unsigned numbers.
    pub fn at_most(&self, x: Word, y: Word) -> Word {
        self.compare(Ule, &x, &y)
    }

    pub fn add(&self, x: Word, y: Word) -> Word {
        self.binary(Add, &x, &y)
    }

    pub fn sub(&self, x: Word, y: Word) -> Word {
        self.binary(Sub, &x, &y)
    }

    /// Whether the first holds and the second does not.
    pub fn but_not(&self, x: Word, y: Word) -> Word {
        self.and(x, self.not(y))
    }
}

impl Arithmetic for Formulas {
    type Number = Word;

    fn width(&self, x: &Word) -> u32 {
        self.width_of(*x)
    }

    fn constant(&self, int: Int) -> Word {
        self.number(int)
    }

    fn binary(&self, op: BinaryOp, &x: &Word, &y: &Word) -> Word {
        let width = self.width_of(x);
        match op {
            Add => self.sum(width, [(x, Int::one(width)), (y, Int::one(width))]),
            Sub => self.sum(width, [(x, Int::one(width)), (y, Int::all_ones(width))]),
            Mul => self.product(x, y),
            UDiv | SDiv | URem | SRem => self.divide(op, x, y),
            Shl | LShr | AShr => self.shift(op, x, y),
            And | Or | Xor => self.bitwise(op, x, y),
            _ => unreachable!("`{}` is stated in terms of the others", op.name()),
        }
    }

    fn unary(&self, op: UnaryOp, x: &Word) -> Word {
        let (width, zero) = (self.width_of(*x), self.number(Int::zero(self.width_of(*x))));
        let op = match op {
            UnaryOp::Abs => return self.select(&self.compare(Slt, x, &zero), &self.binary(Sub, &zero, x), x),
            UnaryOp::LeadingZeros { .. } => UnaryOp::LeadingZeros { zero_is_poison: false },
            UnaryOp::TrailingZeros { .. } => UnaryOp::TrailingZeros { zero_is_poison: false },
            op => op,
        };
        self.folded(Node::Unary(op, *x), width)
    }

    fn overflows(&self, op: BinaryOp, signed: bool, x: &Word, y: &Word) -> Word {
        let (width, result) = (self.width_of(*x), self.binary(op, x, y));
        let (x, y) = if op == Sub { (x, y) } else { (x.min(y), x.max(y)) };
        let differ = |x: &Word, y: &Word| {
            self.bitwise(Xor, self.extract(*x, width - 1, 1), self.extract(*y, width - 1, 1))
        };
        match (op, signed) {
            (Add, false) => self.compare(Ult, &result, x),
            (Sub, false) => self.compare(Ult, x, y),
            (Add, true) => self.and(differ(&result, x), differ(&result, y)),
            (Sub, true) => self.and(differ(x, y), differ(&result, x)),
            _ => {
                let wide = |word: &Word| self.resize(word, 2 * width, signed);
                self.compare(Ne, &self.product(wide(x), wide(y)), &wide(&result))
            }
        }
    }

    fn compare(&self, predicate: IntPredicate, x: &Word, y: &Word) -> Word {
        match predicate {
            Eq => self.equal(*x, *y),
            Ult | Slt if x == y => self.truth(false),
            Ult if self.sure_bits(*y)[0].not().cmp_unsigned(&self.sure_bits(*x)[1]).is_le() => {
                self.truth(false)
            }
            Ult if self.sure_bits(*x)[0].not().cmp_unsigned(&self.sure_bits(*y)[1]).is_lt() => {
                self.truth(true)
            }
            Slt if self.as_number(*y).is_some_and(|it| it.is_zero()) => {
                self.extract(*x, self.width_of(*x) - 1, 1)
            }
            Ult | Slt => self.folded(Node::Compare(predicate, *x, *y), 1),
            Ugt | Sgt => self.compare(predicate.swapped(), y, x),
            Ne | Ule | Uge | Sle | Sge => self.not(self.compare(predicate.inverse(), x, y)),
        }
    }

    fn select(&self, &condition: &Word, &then: &Word, &otherwise: &Word) -> Word {
        let is_truth = self.width_of(then) == 1;
        match (self.as_number(condition), self.as_number(then), self.as_number(otherwise)) {
            (Some(holds), ..) => {
                if holds.is_one() {
                    then
                } else {
                    otherwise
                }
            }
            _ if then == otherwise => then,
            _ if let Some(opposite) = self.complemented(condition) => {
                self.select(&opposite, &otherwise, &then)
            }
            (_, Some(_), _) | (.., Some(_)) if is_truth => {
                self.or(self.and(condition, then), self.and(self.not(condition), otherwise))
            }
            _ => self.intern(Node::Select(condition, then, otherwise), self.width_of(then)),
        }
    }

    fn resize(&self, &x: &Word, width: u32, signed: bool) -> Word {
        match (width.checked_sub(self.width_of(x)), self.node(x)) {
            (None | Some(0), _) => self.extract(x, 0, width),
            (Some(added), _) if !signed => self.concat(self.number(Int::zero(added)), x),
            (_, Node::SignExtend(inner)) => self.resize(&inner, width, true),
            (_, Node::Concat(high, _)) if self.as_number(high).is_some_and(|it| it.is_zero()) => {
                self.resize(&x, width, false)
            }
            _ => self.folded(Node::SignExtend(x), width),
        }
    }
}
