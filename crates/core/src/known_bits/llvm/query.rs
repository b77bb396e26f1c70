//! The depth-limited query for known bits.

use std::ops::ControlFlow::{self, Break, Continue};

use cranelift_entity::PrimaryMap;
use irlens_ir::{Int, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::rule::{Demand, Generic, Given, Rule, every_lane};
use super::steps::Event;
use super::value_tracking::{Addition, Recurrence};
use super::{Lifted, Program};
use crate::domain::{KnownBits, Lattice};
use crate::flow::Point;
use crate::known_bits::derivation::Node;
use crate::meaning::Term;
use crate::report::Sink;

/// Past this many queries about some of a vector's lanes, each is about all of them. Shuffles can
/// make the number of different demands grow exponentially.
const MOST_PARTIAL_QUERIES: u32 = 1 << 18;

/// A term, the depth at which it is asked, its demanded lanes, its context, and whether branches are read.
pub(super) type Query = (Term, u32, Demand, Option<Point>, bool);

/// `Break` is the number of sign bits. `Continue` is a count that the known bits may still improve on.
pub(super) type Count = ControlFlow<u32, u32>;

/// LLVM keeps no cache. Ours changes no answer, since it is keyed by the whole query, and a trace
/// goes without it.
pub(crate) struct Walk<'p> {
    pub(super) program: &'p Program<'p>,
    pub(super) answers: PrimaryMap<Node, Answer>,
    pub(super) sink: Sink<Event>,
    pub(super) lifted: Lifted,
    /// The place whose conditions and assumes count. Only IR has one.
    pub(super) context: Option<Point>,
    /// `ComputeNumSignBits` is given no cache of conditions, and so sees assumes but not dominating branches.
    pub(super) reads_branches: bool,
    counted_signs: FxHashMap<Query, u32>,
    answered: FxHashMap<Query, Node>,
    partial_queries: u32,
}

pub(super) struct Answer {
    pub term: Term,
    pub depth: u32,
    pub bits: KnownBits,
    pub how: How,
    /// The answers that it was made from.
    pub inputs: SmallVec<[Node; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum How {
    ByRule,
    /// From a PHI's start and its step.
    Recurrence(Recurrence),
    OutOfDepth,
    PhiNotEntered,
    /// `ValueTracking` does not enter a PHI at the last level.
    PhiTooDeep,
    Pin,
    /// An absolute value is no longer than its operand, which has this many sign bits.
    SignBits(u32),
    Added(Addition),
    /// Its first input, with what the second adds.
    Sharpened,
}

impl<'p> Walk<'p> {
    pub fn new(program: &'p Program<'p>) -> Walk<'p> {
        let (answers, lifted, counted_signs, answered) = Default::default();
        let sink = Sink::deaf();
        Walk {
            program,
            answers,
            sink,
            lifted,
            context: None,
            reads_branches: true,
            counted_signs,
            answered,
            partial_queries: 0,
        }
    }

    /// Asks at the value's definition. The value must have a width.
    pub fn query(&mut self, value: Value) -> Node {
        self.context = self.program.definition_point(value);
        self.ask(value.into(), 0, &self.whole(value.into()))
    }

    /// The value must have a width.
    pub fn sign_bits(&mut self, value: Value) -> u32 {
        self.context = self.program.definition_point(value);
        self.reads_branches = !self.program.is_ir();
        let count = self.unheard(|walk| walk.count_signs(value.into(), 0, &walk.whole(value.into())));
        self.reads_branches = true;
        count
    }

    pub fn answer_count(&self) -> usize {
        self.answers.len()
    }

    pub fn bits(&self, answer: Node) -> &KnownBits {
        &self.answers[answer].bits
    }

    pub(super) fn whole(&self, term: Term) -> Demand {
        match self.program.generics[term].rule {
            Rule::Stop(_) => Int::one(1),
            _ => every_lane(self.program.shape(term)),
        }
    }

    fn key(&mut self, term: Term, depth: u32, demand: &Demand) -> Query {
        self.partial_queries = self.partial_queries.saturating_add((!demand.is_all_ones()).into());
        let demand =
            if self.partial_queries > MOST_PARTIAL_QUERIES { self.whole(term) } else { demand.clone() };
        (term, depth, demand, self.context, self.reads_branches)
    }

    /// The answer to a query, which is found only once unless a trace is listening.
    pub(super) fn cached(&mut self, query: Query, find: impl FnOnce(&mut Self, &Demand) -> Node) -> Node {
        if let Some(&answer) = self.answered.get(&query).filter(|_| !self.sink.is_listening()) {
            return answer;
        }
        let answer = find(self, &query.2);
        self.answered.insert(query, answer);
        answer
    }

    pub(super) fn ask(&mut self, term: Term, depth: u32, demand: &Demand) -> Node {
        let query = self.key(term, depth, demand);
        self.cached(query, |walk, demand| {
            let mut answer = match walk.program.is_ir() {
                true => walk.answer_as_value_tracking(term, depth, demand),
                false => walk.answer_as_global_isel(term, depth, demand),
            };
            if !walk.is_too_deep(term, depth) {
                if let Some(pin) = walk.program.pins.of(term) {
                    answer = walk.sharpen(answer, How::Pin, pin.clone());
                }
                walk.lift_obstacles(answer);
            }
            walk.sink.emit(|| Event::Answered(answer));
            answer
        })
    }

    /// The bits of a query that a trace leaves out.
    pub(super) fn known(&mut self, term: Term, depth: u32, demand: &Demand) -> KnownBits {
        let answer = self.unheard(|walk| walk.ask(term, depth, demand));
        self.bits(answer).clone()
    }

    pub(super) fn is_too_deep(&self, term: Term, depth: u32) -> bool {
        depth >= self.depth_limit(term)
    }

    /// The answer where the depth or a switch ends the walk.
    pub(super) fn refusal(&mut self, term: Term, depth: u32) -> Option<Node> {
        let how = match self.program.generics[term].rule {
            _ if self.is_too_deep(term, depth) => How::OutOfDepth,
            Rule::Phi if !self.program.limits.enters_phis && !self.lifted.enters_phis => How::PhiNotEntered,
            _ => return None,
        };
        Some(self.nothing(term, depth, how))
    }

    pub(super) fn nothing(&mut self, term: Term, depth: u32, how: How) -> Node {
        let bits = KnownBits::unknown(self.program.shape(term).width);
        self.answers.push(Answer { term, depth, bits, how, inputs: SmallVec::new() })
    }

    fn answer_as_global_isel(&mut self, term: Term, depth: u32, demand: &Demand) -> Node {
        if let Some(refusal) = self.refusal(term, depth) {
            return refusal;
        }
        let answer = self.by_rule(term, depth, demand, |_, _, input| input);
        let (generic, width) = (&self.program.generics[term], self.program.shape(term).width);
        if generic.rule != Rule::Abs {
            return answer;
        }
        let sign_bits = self.unheard(|walk| walk.count_signs(generic.inputs[0], depth + 1, demand));
        self.sharpen(answer, How::SignBits(sign_bits), KnownBits::fitting(width, width + 1 - sign_bits))
    }

    /// Asks a term's inputs and combines their answers, each of which `adjust` may sharpen, given its place.
    pub(super) fn by_rule(
        &mut self,
        term: Term,
        depth: u32,
        demand: &Demand,
        mut adjust: impl FnMut(&mut Self, usize, Node) -> Node,
    ) -> Node {
        let program = self.program;
        let generic = &program.generics[term];
        let asks = generic.asks(demand, |input| program.shape(input));
        if !asks.is_empty() {
            self.sink.emit(|| Event::Opened { term, depth });
        }
        self.combine(term, depth, asks.iter().enumerate(), |walk, (place, (input, demand))| {
            let answer = walk.ask(*input, program.depth_below(term, *input, depth), demand);
            adjust(walk, place, answer)
        })
    }

    /// A merge asks no further once nothing is left.
    pub(super) fn combine<T>(
        &mut self,
        term: Term,
        depth: u32,
        asks: impl Iterator<Item = T>,
        mut ask: impl FnMut(&mut Self, T) -> Node,
    ) -> Node {
        let rule = &self.program.generics[term].rule;
        let (mut inputs, mut shared) = (SmallVec::new(), None::<KnownBits>);
        for asked in asks {
            let answer = ask(self, asked);
            inputs.push(answer);
            if rule.is_merge() {
                let bits = self.bits(answer);
                shared = Some(shared.map_or_else(|| bits.clone(), |shared| shared.join(bits)));
                if shared.as_ref().is_some_and(KnownBits::is_unknown) {
                    break;
                }
            }
        }
        let known: SmallVec<[_; 3]> = inputs.iter().map(|&input| self.bits(input)).collect();
        let bits = rule.combine(self.program.shape(term).width, &known);
        drop(known);
        self.answers.push(Answer { term, depth, bits, how: How::ByRule, inputs })
    }

    pub(super) fn sharpen(&mut self, answer: Node, how: How, added: KnownBits) -> Node {
        let Answer { term, depth, .. } = self.answers[answer];
        let bits = self.bits(answer).filled_from(&added);
        let added = self.answers.push(Answer { term, depth, bits: added, how, inputs: SmallVec::new() });
        self.answers.push(Answer { term, depth, bits, how: How::Sharpened, inputs: smallvec![answer, added] })
    }

    pub(super) fn count_signs(&mut self, term: Term, depth: u32, demand: &Demand) -> u32 {
        let is_ir = self.program.is_ir();
        match self.constant(term) {
            Some(number) if !is_ir || depth < self.program.limits.depth => return number.sign_bits(),
            _ if depth >= self.program.limits.depth => return 1,
            _ => {}
        }
        let query = self.key(term, depth, demand);
        if let Some(&count) = self.counted_signs.get(&query) {
            return count;
        }
        let by_rule = if is_ir { Self::signs_as_value_tracking } else { Self::signs_as_global_isel };
        let count = match by_rule(self, term, depth, &query.2) {
            Break(count) if self.program.pins.of(term).is_none() => count,
            Break(count) | Continue(count) => count.max(self.known(term, depth, &query.2).sign_bits()),
        };
        self.counted_signs.insert(query, count);
        count
    }

    /// The fewest sign bits that any demanded input has.
    pub(super) fn fewest(&mut self, generic: &Generic, depth: u32, demand: &Demand) -> u32 {
        let asks = generic.asks(demand, |input| self.program.shape(input));
        asks.iter().map(|(input, demand)| self.count_signs(*input, depth, demand)).min().unwrap_or(1)
    }

    pub(super) fn constant(&self, term: Term) -> Option<&'p Int> {
        match &self.program.generics[term].rule {
            Rule::Given(Given::Constant, bits) => Some(&bits.ones),
            _ => None,
        }
    }

    /// Runs queries that a trace leaves out.
    pub(super) fn unheard<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let sink = std::mem::replace(&mut self.sink, Sink::deaf());
        let result = work(self);
        self.sink = sink;
        result
    }
}
