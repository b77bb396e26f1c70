//! Optimistic numbering of a loop's PHIs, by the RPO algorithm of Simpson's "Value-Driven Redundancy Elimination".
//!
//! A PHI that waits for its back edge can never be shown equal to another, since each waits for itself. So
//! the first trip over a loop ignores back edges, and each later one takes what they brought on the trip
//! before. When a trip changes nothing, its numbers hold by induction on the iterations.
//!
//! The trips only choose what to assume. The pass then replaces the PHIs, and checks at its end that their back edges agree.

use irlens_ir::Block;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Holder;
use super::events::Event;
use super::pass::Pass;
use super::reachability::taken;
use super::scoped::Position;
use super::table::{Expression, Number, Operator};
use crate::flow::Loop;
use crate::meaning::{BinaryOp, Exit, Op, Term};

const MOST_TRIPS: usize = 12;

#[derive(Default)]
pub(super) struct Optimism {
    /// What each PHI is taken to be: its value on entry if None, or else another PHI of its block.
    pub assumed: FxHashMap<Term, Option<Term>>,
    /// The PHIs that were replaced on that ground, and by what.
    made: Vec<(Term, Holder)>,
    /// The blocks of each outermost loop, in reverse post-order.
    blocks: Option<FxHashMap<Loop, Vec<Block>>>,
}

/// What one trip over a loop has found.
#[derive(Default, PartialEq)]
struct Trip {
    numbers: FxHashMap<Term, Number>,
    live_edges: FxHashSet<(Block, Block)>,
}

impl Pass<'_> {
    /// Chooses the assumptions for an outermost loop and all loops within it.
    pub fn assume(&mut self, header: Block) {
        let loops = self.cx.loops();
        let Some(this) = loops.headed_by(header).filter(|&this| loops[this].parent.is_none()) else { return };
        let blocks = self.optimism.blocks.get_or_insert_with(|| {
            let (mut blocks, mut outermost) = (FxHashMap::<_, Vec<_>>::default(), Vec::<Loop>::new());
            loops.all().for_each(|this| {
                outermost.push(loops[this].parent.map_or(this, |parent| outermost[parent.as_u32() as usize]))
            });
            for &block in self.numbering.cx.cfg().reverse_post_order() {
                loops.innermost(block).into_iter().for_each(|inner| {
                    blocks.entry(outermost[inner.as_u32() as usize]).or_default().push(block)
                });
            }
            blocks
        });
        let blocks = blocks.remove(&this).unwrap_or_default();
        let headers = blocks.iter().filter(|&&block| loops.headed_by(block).is_some());
        let phis: Vec<Term> = headers.flat_map(|&block| self.phis_of(block)).collect();
        if phis.is_empty() || !self.recorder.sink.is_listening() && self.is_hopeless(&phis) {
            return;
        }
        let (slice, mut last) = (self.slice(this, &blocks, &phis), Trip::default());
        let are_confirmed = (0..MOST_TRIPS).any(|_| {
            let trip = self.trip(&blocks, &slice, &last);
            for (&phi, &number) in phis.iter().filter_map(|phi| Some((phi, trip.numbers.get(phi)?))) {
                let withdrawn = last.numbers.get(&phi).copied();
                if withdrawn != Some(number) {
                    self.recorder.emit(|| Event::Assumed { phi, number, withdrawn });
                }
            }
            std::mem::replace(&mut last, trip) == last
        });
        self.recorder.emit(|| Event::Assumptions { header, are_confirmed });
        for (&phi, &number) in
            phis.iter().filter(|_| are_confirmed).filter_map(|phi| Some((phi, last.numbers.get(phi)?)))
        {
            let twin = match self.table[number].expression.operator {
                Operator::Unique(own) if own == phi => continue,
                Operator::Unique(twin) => {
                    Some(twin).filter(|&twin| self.meaning[twin].block == self.meaning[phi].block)
                }
                _ => None,
            };
            self.optimism.assumed.insert(phi, twin);
        }
    }

    fn phis_of(&self, block: Block) -> impl Iterator<Item = Term> {
        let insts = self.function.insts_of(block).take_while(|&inst| self.function.is_phi(inst));
        insts
            .filter_map(|inst| self.function[inst].result())
            .map(Term::from)
            .filter(|&phi| matches!(self.meaning[phi].op, Op::Phi(_)))
    }

    /// Saves the trips where they would withdraw everything, as for most loops: each PHI is surely changed by a back
    /// edge, and no other in its block is changed by the same operation.
    fn is_hopeless(&self, phis: &[Term]) -> bool {
        let (meaning, mut seen) = (self.meaning, FxHashSet::default());
        phis.iter().all(|&phi| {
            let Some(block) = meaning[phi].block else { return true };
            let mut back =
                meaning.incoming(phi).filter(|&(_, from)| self.cx.cfg().is_retreating(from, block));
            back.next().is_none_or(|(next, _)| {
                let next = &meaning[meaning.source(next)];
                let step = next.args.last().and_then(|&step| meaning.constant(step));
                let changes = match next.op {
                    Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::PointerAdd => {
                        step.is_some_and(|step| !step.is_zero()) && meaning.source(next.args[0]) == phi
                    }
                    _ => matches!(next.op, Op::Load | Op::Call(_)),
                };
                changes && seen.insert((block, meaning[phi].shape, &next.op, step))
            })
        })
    }

    /// The terms in the loop on which its PHIs and its branches depend, in order, for each of its blocks.
    fn slice(&self, this: Loop, blocks: &[Block], phis: &[Term]) -> Vec<Vec<Term>> {
        let conditions = blocks.iter().filter_map(|&block| match *self.meaning.exit(block) {
            Exit::Branch { condition: term, .. } | Exit::Switch { value: term, .. } => Some(term),
            _ => None,
        });
        let (mut slice, mut waiting) = (FxHashSet::default(), Vec::from_iter(conditions));
        waiting.extend(phis);
        while let Some(term) = waiting.pop() {
            let data = &self.meaning[term];
            if data.block.is_some_and(|block| self.cx.loops().contains(this, block))
                && slice.insert(term)
                && !matches!(data.op, Op::Call(_))
            {
                waiting.extend(&data.args);
            }
        }
        let terms_in = |block| self.meaning.terms_in(self.function, block);
        blocks.iter().map(|&block| terms_in(block).filter(|term| slice.contains(term)).collect()).collect()
    }

    fn trip(&mut self, blocks: &[Block], slice: &[Vec<Term>], last: &Trip) -> Trip {
        let (cx, meaning, mut trip) = (self.cx, self.meaning, Trip::default());
        let entering =
            cx.cfg().predecessors(blocks[0]).iter().filter(|&&from| !cx.cfg().is_retreating(from, blocks[0]));
        trip.live_edges
            .extend(entering.filter(|&&from| self.is_live(from, blocks[0])).map(|&from| (from, blocks[0])));
        trip.numbers.reserve(last.numbers.len());
        trip.live_edges.reserve(last.live_edges.len());
        for (&block, terms) in blocks.iter().zip(slice) {
            let is_back = |from: Block| cx.cfg().is_retreating(from, block);
            let is_live = |trip: &Trip, from: Block| {
                if is_back(from) { last } else { trip }.live_edges.contains(&(from, block))
            };
            if !cx.cfg().predecessors(block).iter().any(|&from| is_live(&trip, from)) {
                continue;
            }
            let mut first_with_inputs = FxHashMap::default();
            for &term in terms {
                let number = match meaning[term].op {
                    Op::Phi(_) => {
                        let live = meaning.incoming(term).filter(|&(_, from)| is_live(&trip, from));
                        let mut inputs: Vec<_> = live
                            .map(|(input, from)| {
                                (from, self.number_in(if is_back(from) { last } else { &trip }, input, from))
                            })
                            .collect();
                        inputs.sort();
                        match super::phis::agreed(inputs.iter().map(|&(_, number)| number)) {
                            Some(only) => only,
                            None => self.unique(*first_with_inputs.entry(inputs).or_insert(term)),
                        }
                    }
                    _ => self.number_on_trip(&trip, term, block),
                };
                trip.numbers.insert(term, number);
            }
            let only = taken(meaning.exit(block), |term| self.table.int(self.number_in(&trip, term, block)));
            trip.live_edges.extend(
                cx.cfg()
                    .successors(block)
                    .iter()
                    .filter(|&&to| only.is_none_or(|only| only == to))
                    .map(|&to| (block, to)),
            );
        }
        trip
    }

    fn number_in(&self, trip: &Trip, term: Term, block: Block) -> Number {
        trip.numbers.get(&term).copied().unwrap_or_else(|| self.operand_number(term, Position::end_of(block)))
    }

    /// A load goes by the state just before it, so that no trip walks through memory.
    fn number_on_trip(&mut self, trip: &Trip, term: Term, block: Block) -> Number {
        let (data, position) = (&self.meaning[term], Position::end_of(block));
        let load = data.inst.filter(|_| data.op == Op::Load);
        let is_unique = load.is_some_and(|inst| self.why_access_is_unique(inst, term).is_some())
            || matches!(data.op, Op::Freeze)
            || data
                .inst
                .is_some_and(|inst| self.function[inst].call().is_some() && matches!(data.op, Op::Opaque(_)));
        let Some(expression) = self.generic(term, position).filter(|_| !is_unique) else {
            return self.unique(term);
        };
        let operands = data.args.iter().map(|&arg| self.number_in(trip, arg, block)).collect();
        let state = load.map(|inst| self.memory.ssa().before(inst));
        self.table.simplified(Expression { operands, state, ..expression })
    }

    /// What a PHI is assumed to be, if the edges that enter its loop bear that out.
    pub fn assumption(&mut self, phi: Term, block: Block) -> Option<Holder> {
        let by = match *self.optimism.assumed.get(&phi)? {
            Some(twin) => Holder::Term(twin),
            None => {
                let is_entering = |&(_, from): &(Term, Block)| {
                    self.is_live(from, block) && self.worklist.finished.contains(from)
                };
                Holder::Term(self.meaning.incoming(phi).find(is_entering)?.0)
            }
        };
        let by = self.draft.current(by);
        let holds = self.is_at_hand(by, block)
            && self.edges_agree(phi, by, |from| self.worklist.finished.contains(from));
        self.optimism.made.extend(holds.then_some((phi, by)));
        holds.then_some(by)
    }

    /// Whether each live edge from such a block brings the PHI just what it brings `by`, or else `by` itself.
    fn edges_agree(&self, phi: Term, by: Holder, is_asked: impl Fn(Block) -> bool) -> bool {
        let Some(block) = self.meaning[phi].block else { return false };
        let twin_inputs: FxHashMap<Block, Term> = match by {
            Holder::Term(twin) if self.meaning[twin].block == Some(block) => {
                self.meaning.incoming(twin).map(|(input, from)| (from, input)).collect()
            }
            _ => FxHashMap::default(),
        };
        self.meaning.incoming(phi).filter(|&(_, from)| self.is_live(from, block) && is_asked(from)).all(
            |(input, from)| {
                let wanted = twin_inputs.get(&from).map_or(by, |&input| Holder::Term(input));
                self.draft.current(Holder::Term(input)) == self.draft.current(wanted)
            },
        )
    }

    /// Whether the finished pass bears out all that it assumed.
    pub fn is_confirmed(&self) -> bool {
        self.optimism.made.iter().all(|&(phi, by)| self.edges_agree(phi, by, |_| true))
    }
}
