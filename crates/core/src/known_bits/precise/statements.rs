//! What is known of a term besides its operation: promises, pins, trip counts, and what follows from
//! how its two operands are related.

use irlens_ir::{Flags, Int, IntPredicate};

use super::build::Builder;
use super::graph::{Source, Transfer};
use crate::domain::transfer::{Idiom, difference};
use crate::domain::{Facts, KnownBits};
use crate::flow::Point;
use crate::induction::Counters;
use crate::known_bits::derivation::Node;
use crate::meaning::{BinaryOp, Claim, Op, Promise, Term};

/// A difference or a compare looks at this many of the nearest conditions.
const MOST_CONDITIONS: usize = 8;

impl<'a> Builder<'a, '_> {
    /// Nodes that hold of every lane of the term.
    pub fn statements(&mut self, term: Term) -> Vec<Node> {
        let width = self.meaning[term].width();
        let promised = self.meaning.promises(term).iter().filter_map(|promise| {
            let facts = match promise {
                Promise::Within(ranges) => Facts::in_ranges(ranges),
                Promise::Aligned(align) => Some(Facts::from_bits(KnownBits::aligned(width, *align))),
                Promise::NonZero => Facts::unknown(width).without(&Int::zero(width)),
                Promise::Defined => None,
            };
            Some((facts?, Source::Promise(promise)))
        });
        let pinned = self.pins.of(term).map(|bits| (Facts::from_bits(bits.clone()), Source::Pin));
        let stated = promised
            .chain(pinned)
            .chain(
                self.settled
                    .and_then(|it| it.facts.get(&term))
                    .map(|facts| (facts.clone(), Source::Relations)),
            )
            .chain(self.counted(term))
            .chain(self.ordered_difference(term))
            .chain(self.excluded_constant(term));
        let mut nodes: Vec<Node> =
            stated.map(|(facts, source)| self.graph.state(term, facts, source)).collect();
        if let Some((idiom, index)) = self.idiom(term) {
            let operand = self.operand(term, index);
            nodes.push(self.graph.push(Transfer::Idiom(idiom), term, None, &operand));
        }
        nodes
    }

    fn counted(&self, phi: Term) -> Option<(Facts, Source<'a>)> {
        if !matches!(self.meaning[phi].op, Op::Phi(_))
            || !self.graph.is_loop_phi(self.unsharpened[phi].expand()?)
        {
            return None;
        }
        let counters = self.cx.shared::<Counters>();
        let counter = counters.0.get(&phi)?;
        let facts = Facts::unknown(self.meaning[phi].width()).within_wrapping(&counter.bounds).tightened()?;
        Some((facts, Source::TripCount(counter.most_trips.clone())))
    }

    /// `a - b` where a condition has compared `a` with `b`.
    fn ordered_difference(&self, term: Term) -> Option<(Facts, Source<'a>)> {
        let (cx, meaning, data) = (self.cx, self.meaning, &self.meaning[term]);
        if !(data.op == Op::Binary(BinaryOp::Sub) && meaning.constant(data.args[1]).is_none()) {
            return None;
        }
        let sources = |term: Term| [0, 1].map(|index| meaning.source(meaning[term].args[index]));
        let [left, right] = sources(term);
        let conditions = cx.conditions_about(right, Point::before(cx.function(), data.inst?));
        conditions.take(MOST_CONDITIONS).find_map(|condition| {
            let Claim::Is(tested, holds) = condition.claim else { return None };
            let Op::Compare(predicate) = meaning[tested].op else { return None };
            let predicate = if holds { predicate } else { predicate.inverse() };
            let predicate = match sources(tested) {
                compared if compared == [left, right] => predicate,
                compared if compared == [right, left] => predicate.swapped(),
                _ => return None,
            };
            let facts = difference(predicate, data.flags.contains(Flags::NSW), data.width())?;
            (!facts.is_unknown()).then_some((facts, Source::OrderedOperands(condition)))
        })
    }

    /// `x == c` where a condition on `x` fails for that number. Bits and bounds cannot leave out just one.
    fn excluded_constant(&self, term: Term) -> Option<(Facts, Source<'a>)> {
        let (cx, meaning, data) = (self.cx, self.meaning, &self.meaning[term]);
        let Op::Compare(predicate @ (IntPredicate::Eq | IntPredicate::Ne)) = data.op else { return None };
        let (subject, number) = (meaning.source(data.args[0]), meaning.constant(data.args[1])?);
        let mut conditions =
            cx.conditions_about(subject, Point::before(cx.function(), data.inst?)).take(MOST_CONDITIONS);
        let failing = conditions.find(|condition| {
            meaning
                .value_if(condition.claim.term(), subject, number)
                .is_some_and(|value| !condition.claim.holds_of(&value))
        })?;
        Some((Facts::constant(Int::from_bool(predicate == IntPredicate::Ne)), Source::Excluded(failing)))
    }

    /// A bitwise operation on a number and a neighbour of it, and the position of that number.
    fn idiom(&self, term: Term) -> Option<(Idiom, usize)> {
        use BinaryOp::*;
        let (meaning, data) = (self.meaning, &self.meaning[term]);
        let Op::Binary(op @ (And | Or | Xor)) = data.op else { return None };
        (0..2).filter(|_| !data.shape.is_vector()).find_map(|index| {
            let (number, neighbour) =
                (meaning.source(data.args[index]), &meaning[meaning.source(data.args[1 - index])]);
            let (&Op::Binary(step @ (Add | Sub)), &[left, right]) = (&neighbour.op, &neighbour.args[..])
            else {
                return None;
            };
            let constant = match (meaning.source(left) == number, meaning.source(right) == number) {
                (true, _) => meaning.constant(right)?,
                (_, true) => meaning.constant(left)?,
                _ => return None,
            };
            let idiom = match (op, step) {
                (And, Sub) if constant.is_zero() && meaning.source(right) == number => Idiom::LowestOne,
                (Xor, Add) if constant.is_all_ones() => Idiom::UpToLowestOne,
                _ if constant.bit(0) => Idiom::OddlyApart { is_and: op == And },
                _ => return None,
            };
            (!self.cx.definedness().may_be_undefined(number)).then_some((idiom, index))
        })
    }
}
