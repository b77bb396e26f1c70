//! Each operation on words as gates. Bits are listed lowest first.

use batsat::Lit;
use irlens_ir::{Int, IntPredicate};

use super::formulas::Node;
use super::gates::Gates;
use crate::operation::{BinaryOp, UnaryOp};

pub(super) type Bits = Vec<Lit>;

fn inverted(x: &[Lit]) -> Bits {
    x.iter().map(|&bit| !bit).collect()
}

impl Gates {
    pub fn circuit(&mut self, node: &Node, operands: &[&Bits], width: u32) -> Bits {
        let width = width as usize;
        match (node, operands) {
            (Node::Constant(int), _) => self.number(int),
            (Node::Sum(constant, parts), _) => {
                self.sum(constant, operands.iter().zip(parts.iter()).map(|(&x, (_, factor))| (x, factor)))
            }
            (Node::Product(_), [first, rest @ ..]) => {
                rest.iter().fold(first.to_vec(), |product, factor| self.multiply(&product, factor))
            }
            (Node::Binary(op, ..), [x, y]) => self.binary(*op, x, y),
            (Node::Unary(op, _), [x]) => self.unary(*op, x),
            (Node::Compare(IntPredicate::Eq, ..), [x, y]) => vec![self.equal(x, y)],
            (Node::Compare(predicate, ..), [x, y]) => vec![self.less(x, y, *predicate == IntPredicate::Slt)],
            (Node::Select(..), [condition, then, otherwise]) => self.choose(condition[0], then, otherwise),
            (Node::Extract(_, low), [x]) => x[*low as usize..][..width].to_vec(),
            (Node::Concat(..), [high, low]) => [&low[..], high].concat(),
            (Node::SignExtend(_), [x]) => (0..width).map(|place| x[place.min(x.len() - 1)]).collect(),
            _ => (0..width).map(|_| self.fresh()).collect(),
        }
    }

    fn number(&self, int: &Int) -> Bits {
        (0..int.width()).map(|place| self.constant(int.bit(place))).collect()
    }

    fn zeros(&self, width: usize) -> Bits {
        vec![!self.always; width]
    }

    fn choose(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Bits {
        then.iter()
            .zip(otherwise)
            .map(|(&then, &otherwise)| self.select(condition, then, otherwise))
            .collect()
    }

    pub fn equal(&mut self, x: &[Lit], y: &[Lit]) -> Lit {
        x.iter().zip(y).fold(self.always, |all, (&x, &y)| {
            let differ = self.xor(x, y);
            self.and(all, !differ)
        })
    }

    /// The highest bit in which they differ decides.
    fn less(&mut self, x: &[Lit], y: &[Lit], signed: bool) -> Lit {
        (0..x.len()).fold(!self.always, |below, place| {
            let differ = self.xor(x[place], y[place]);
            self.select(differ, if signed && place == x.len() - 1 { x[place] } else { y[place] }, below)
        })
    }

    /// With the carry out of the highest bit.
    fn add(&mut self, x: &[Lit], y: &[Lit], mut carry: Lit) -> (Bits, Lit) {
        let column = |(&x, &y): (&Lit, &Lit)| {
            let differ = self.xor(x, y);
            let sum = self.xor(differ, carry);
            carry = self.select(differ, carry, x.min(y));
            sum
        };
        (x.iter().zip(y).map(column).collect(), carry)
    }

    fn negated_if(&mut self, condition: Lit, x: &[Lit]) -> Bits {
        let flipped: Bits = x.iter().map(|&bit| self.xor(bit, condition)).collect();
        self.add(&flipped, &self.zeros(x.len()), condition).0
    }

    /// A factor's run of ones takes two rows, one of them subtracted.
    fn sum<'b>(&mut self, constant: &Int, parts: impl Iterator<Item = (&'b Bits, &'b Int)>) -> Bits {
        let width = constant.width();
        let mut rows = Vec::new();
        for (x, factor) in parts {
            let mut rest = factor.clone();
            while !rest.is_zero() {
                let place = rest.trailing_zeros();
                let (digit, subtracts) =
                    (Int::single_bit(width, place), place + 1 < width && rest.bit(place + 1));
                rest = if subtracts { rest.add(&digit) } else { rest.sub(&digit) };
                rows.push((
                    subtracts,
                    [&self.zeros(place as usize), &x[..(width - place) as usize]].concat(),
                ));
            }
        }
        rows.sort_by_key(|&(subtracts, _)| subtracts);
        let total = rows.into_iter().fold(self.zeros(width as usize), |total, (subtracts, row)| {
            self.add(&total, &if subtracts { inverted(&row) } else { row }, self.constant(subtracts)).0
        });
        self.add(&total, &self.number(constant), !self.always).0
    }

    fn multiply(&mut self, x: &[Lit], y: &[Lit]) -> Bits {
        let mut product = self.zeros(x.len());
        for (place, &bit) in y.iter().enumerate() {
            let row: Bits = x[..x.len() - place].iter().map(|&own| self.and(own, bit)).collect();
            let (high, _) = self.add(&product[place..], &row, !self.always);
            product.splice(place.., high);
        }
        product
    }

    /// Long division, which gives the quotient and the remainder. Each step takes one more bit of the dividend.
    fn divide(&mut self, x: &[Lit], y: &[Lit]) -> [Bits; 2] {
        let mut has_higher = self.zeros(y.len() + 1);
        (0..y.len()).rev().for_each(|place| has_higher[place] = self.or(has_higher[place + 1], y[place]));
        let (mut quotient, mut remainder) = (Bits::new(), Bits::new());
        for &bit in x.iter().rev() {
            remainder.insert(0, bit);
            let (difference, is_enough) = self.add(&remainder, &inverted(&y[..remainder.len()]), self.always);
            let fits = self.and(is_enough, !has_higher[remainder.len()]);
            remainder = self.choose(fits, &difference, &remainder);
            quotient.insert(0, self.and(fits, has_higher[0]));
        }
        [quotient, remainder]
    }

    fn binary(&mut self, op: BinaryOp, x: &[Lit], y: &[Lit]) -> Bits {
        use BinaryOp::*;
        let (signs, bitwise) =
            ([x, y].map(|bits| bits[bits.len() - 1]), x.iter().copied().zip(y.iter().copied()));
        match op {
            And => bitwise.map(|(x, y)| self.and(x, y)).collect(),
            Or => bitwise.map(|(x, y)| self.or(x, y)).collect(),
            Xor => bitwise.map(|(x, y)| self.xor(x, y)).collect(),
            UDiv | URem => self.divide(x, y)[usize::from(op == URem)].clone(),
            SDiv | SRem => {
                let magnitudes = [self.negated_if(signs[0], x), self.negated_if(signs[1], y)];
                let [quotient, remainder] = self.divide(&magnitudes[0], &magnitudes[1]);
                let differ = self.xor(signs[0], signs[1]);
                if op == SDiv {
                    self.negated_if(differ, &quotient)
                } else {
                    self.negated_if(signs[0], &remainder)
                }
            }
            _ => self.shift(x, y, op == Shl, if op == AShr { signs[0] } else { !self.always }),
        }
    }

    fn shift(&mut self, x: &[Lit], amount: &[Lit], is_left: bool, fill: Lit) -> Bits {
        let (mut shifted, mut is_all_out) = (x.to_vec(), !self.always);
        for (place, &bit) in amount.iter().enumerate() {
            let Some(by) = 1usize.checked_shl(place as u32).filter(|&by| by < x.len()) else {
                is_all_out = self.or(is_all_out, bit);
                continue;
            };
            let filled = vec![fill; by];
            let moved = if is_left {
                [&filled, &shifted[..x.len() - by]].concat()
            } else {
                [&shifted[by..], &filled].concat()
            };
            shifted = self.choose(bit, &moved, &shifted);
        }
        self.choose(is_all_out, &vec![fill; x.len()], &shifted)
    }

    fn unary(&mut self, op: UnaryOp, x: &[Lit]) -> Bits {
        let reversed = || Vec::from_iter(x.iter().rev().copied());
        let mut count = match op {
            UnaryOp::ReverseBits => return reversed(),
            UnaryOp::SwapBytes => return x.chunks(8).rev().flatten().copied().collect(),
            UnaryOp::CountOnes => self.count_ones(x),
            UnaryOp::TrailingZeros { .. } => self.trailing_zeros(x),
            UnaryOp::LeadingZeros { .. } => self.trailing_zeros(&reversed()),
            UnaryOp::Abs => self.negated_if(x[x.len() - 1], x),
        };
        count.resize(x.len(), !self.always);
        count
    }

    fn count_ones(&mut self, x: &[Lit]) -> Bits {
        if x.len() == 1 {
            return x.to_vec();
        }
        let (low, high) = x.split_at(x.len() / 2);
        let (mut low, high) = (self.count_ones(low), self.count_ones(high));
        low.resize(high.len(), !self.always);
        let (sum, carry) = self.add(&low, &high, !self.always);
        [sum, vec![carry]].concat()
    }

    fn trailing_zeros(&mut self, x: &[Lit]) -> Bits {
        let count = |count: usize| Int::new(x.len().ilog2() + 1, count as u64);
        (0..x.len()).rev().fold(self.number(&count(x.len())), |above, place| {
            self.choose(x[place], &self.number(&count(place)), &above)
        })
    }
}
