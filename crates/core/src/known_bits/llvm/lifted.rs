//! The walk with some of its obstacles taken away, which is how a cause is tested.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::query::Answer;
use super::{Limits, Walk};
use crate::domain::transfer::{forward, is_computed};
use crate::domain::{Facts, KnownBits};
use crate::known_bits::derivation::Node;
use crate::meaning::{Op, Term};

/// An instruction's meaning is followed through this many unnamed terms.
const DEEPEST_PART: u32 = 6;

#[derive(Default)]
pub(crate) struct Lifted {
    /// The terms to which the depth limit does not apply.
    pub deep: FxHashSet<Term>,
    pub enters_phis: bool,
    /// The terms that get the best rule there is, from their operands' bits to their own.
    pub best_rules: FxHashSet<Term>,
    /// Bits that the walk is simply told.
    pub told: FxHashMap<Term, KnownBits>,
}

impl Walk<'_> {
    pub fn lifting(self, lifted: Lifted) -> Self {
        let mut walk = self;
        walk.lifted = lifted;
        walk
    }

    pub(super) fn depth_limit(&self, term: Term) -> u32 {
        if self.lifted.deep.contains(&term) { Limits::DEEPEST } else { self.program.limits.depth }
    }

    pub(super) fn lift_obstacles(&mut self, answer: Node) {
        let Answer { term, depth, .. } = self.answers[answer];
        let best =
            self.lifted.best_rules.contains(&term).then(|| self.by_best_rule(term, depth, DEEPEST_PART));
        for added in best.iter().chain(self.lifted.told.get(&term)) {
            self.answers[answer].bits = self.answers[answer].bits.filled_from(added);
        }
    }

    fn by_best_rule(&mut self, term: Term, depth: u32, parts_left: u32) -> KnownBits {
        let meaning = self.program.cx.meaning();
        let data = &meaning[term];
        let ask = |walk: &mut Self, input: Term| match meaning.value_of(input) {
            _ if meaning.constant(input).is_some() => {
                meaning.constant(input).cloned().map(KnownBits::constant)
            }
            Some(_) if meaning[input].width() > 0 => Some(walk.known(input, depth + 1, &walk.whole(input))),
            None if parts_left > 0 && meaning[input].width() > 0 => {
                Some(walk.by_best_rule(input, depth, parts_left - 1))
            }
            _ => None,
        };
        let found = match &data.op {
            Op::Constant(number) => Some(KnownBits::constant(number.clone())),
            Op::Copy | Op::Reinterpret => ask(self, data.args[0]),
            Op::Phi(_) => {
                let inputs =
                    meaning.incoming(term).map(|(input, from)| self.at_end_of(from, |walk| ask(walk, input)));
                inputs.collect::<Option<Vec<_>>>().and_then(|inputs| KnownBits::join_all(inputs.into_iter()))
            }
            Op::Select => {
                let condition = ask(self, data.args[0]).and_then(|condition| condition.bit(0));
                let taken =
                    data.args[1..].iter().zip([true, false]).filter(|&(_, arm)| condition != Some(!arm));
                let arms: Option<Vec<_>> = taken.map(|(&arm, _)| ask(self, arm)).collect();
                arms.and_then(|arms| KnownBits::join_all(arms.into_iter()))
            }
            op if is_computed(op) => {
                let inputs: Option<SmallVec<[_; 3]>> =
                    data.args.iter().map(|&arg| ask(self, arg).map(Facts::from_bits)).collect();
                inputs.and_then(|inputs| {
                    Some(forward(op, data.flags, data.width(), &Vec::from_iter(&inputs))?.bits)
                })
            }
            _ => None,
        };
        found.unwrap_or_else(|| KnownBits::unknown(data.width()))
    }
}
