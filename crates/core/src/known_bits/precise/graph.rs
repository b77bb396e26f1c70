//! The equations that precise mode solves: one node for each fact, with its rule and its operands.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use irlens_ir::Block;
use irlens_ir::Flags;
use irlens_ir::{Inst, Int, Value};
use smallvec::SmallVec;

use crate::domain::transfer::{Idiom, backward, forward, forward_twice};
use crate::domain::{Facts, Lattice};
use crate::known_bits::derivation::Node;
use crate::meaning::Claim;
use crate::meaning::{BinaryOp, Op};
use crate::meaning::{Condition, Meaning, Promise, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// A node comes after its operands, unless it is a [`Transfer::LoopPhi`].
#[derive(Default)]
pub(super) struct Graph<'a> {
    pub nodes: PrimaryMap<Node, NodeData<'a>>,
    pub operands: Vec<Node>,
    /// What all of a term's lanes share where it is defined.
    pub definitions: SecondaryMap<Term, PackedOption<Node>>,
    pub uses: Vec<Use>,
    /// The edges whose inputs PHIs leave out.
    pub dead_edges: FxHashSet<(Block, Block)>,
    /// If edges are tested, each one's node, which has a value only if the edge can be taken.
    pub edges: FxHashMap<(Block, Block), Node>,
}

pub(crate) struct Use {
    pub inst: Inst,
    pub value: Value,
    pub node: Node,
}

pub(super) struct NodeData<'a> {
    pub transfer: Transfer<'a>,
    pub term: Term,
    /// None for a scalar, and for what all lanes share.
    pub lane: Option<u8>,
    pub operands: Range<u32>,
}

#[derive(Clone)]
pub(super) enum Transfer<'a> {
    /// Any number. The term's operation tells why.
    Unknown,
    /// A vector's lane that is poison.
    Poison,
    Constant(&'a Int),
    Stated(Box<(Facts, Source<'a>)>),
    Copy,
    /// The term's own operation.
    Operation,
    /// The term's own operation, with its one operand on both sides.
    Twice,
    /// The term's own operation, on its one operand and a neighbour of that.
    Idiom(Idiom),
    Select,
    /// The bits of `llvm.ptrmask` are those of an `and`.
    Mask,
    /// One operand for each reachable predecessor.
    Phi,
    /// A PHI with an operand that comes later.
    LoopPhi,
    /// A block can be reached if one of these edges can be taken, or if there are none.
    Reached,
    /// An edge can be taken if its block can be reached, and its condition can be as the edge needs.
    Edge(Box<(Block, Block, Claim)>),
    /// The second operand, if the edge that is the first can be taken.
    Gate,
    /// Any of some lanes.
    AnyLane,
    /// Meet operands hold of the same number.
    Meet,
    /// The operand, but none of a switch's cases.
    NoneOf(&'a [Int], Source<'a>),
    /// What is known of `user`'s result, and then of each of its operands, implies this of the
    /// operand at `index`.
    Implied {
        user: Term,
        index: u8,
    },
}

/// Where a stated fact comes from.
#[derive(Clone)]
pub(super) enum Source<'a> {
    Promise(&'a Promise),
    /// The alignment of the object whose address it is.
    Alignment(u64),
    Pin,
    /// Relations between values show it.
    Relations,
    /// Its loop's header runs at most this often.
    TripCount(Int),
    Condition(&'a Condition),
    /// The condition compares the two operands of a difference.
    OrderedOperands(&'a Condition),
    /// The condition fails if the two operands of a compare are equal.
    Excluded(&'a Condition),
    /// An assume's `align` bundle.
    AssumedAlignment(Inst),
    /// This select takes the arm only if so.
    Arm(Term),
}

impl<'a> Graph<'a> {
    pub fn push(&mut self, transfer: Transfer<'a>, term: Term, lane: Option<u8>, operands: &[Node]) -> Node {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.nodes.push(NodeData { transfer, term, lane, operands: start..self.operands.len() as u32 })
    }

    pub fn state(&mut self, term: Term, facts: Facts, source: Source<'a>) -> Node {
        self.push(Transfer::Stated(Box::new((facts, source))), term, None, &[])
    }

    pub fn operands_of(&self, node: Node) -> &[Node] {
        let range = &self.nodes[node].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    pub fn is_loop_phi(&self, node: Node) -> bool {
        matches!(self.nodes[node].transfer, Transfer::LoopPhi)
    }

    /// The position of the operand that is the same number as the node, and that it only sharpens.
    pub fn sharpened(&self, node: Node) -> Option<usize> {
        match self.nodes[node].transfer {
            Transfer::Meet | Transfer::NoneOf(..) => Some(0),
            Transfer::Implied { index, .. } => Some(usize::from(index) + 1),
            _ => None,
        }
    }

    /// Applies a node's rule to facts about its operands.
    pub fn apply<'f>(
        &self,
        meaning: &Meaning,
        node: Node,
        mut operands: impl Iterator<Item = Option<&'f Facts>>,
    ) -> Option<Facts> {
        let data = &meaning[self.nodes[node].term];
        match &self.nodes[node].transfer {
            Transfer::Unknown => Some(Facts::unknown(data.width())),
            Transfer::Poison => None,
            &Transfer::Constant(number) => Some(Facts::constant(number.clone())),
            Transfer::Stated(stated) => Some(stated.0.clone()),
            Transfer::Copy | Transfer::Phi | Transfer::LoopPhi | Transfer::AnyLane => {
                Facts::join_all(operands.map(|facts| facts.cloned()))
            }
            Transfer::Reached => operands
                .map(|it| it.is_some())
                .reduce(|any, next| any || next)
                .unwrap_or(true)
                .then(|| Facts::unknown(1)),
            Transfer::Edge(edge) => {
                let (reached, tested) = (operands.next()??, operands.next()??);
                let is_possible = match &edge.2 {
                    Claim::Is(_, holds) => tested.admits(&Int::from_bool(*holds)),
                    Claim::OneOf(_, cases) => cases.iter().any(|case| tested.admits(case)),
                    Claim::NoneOf(_, cases) => without_cases(tested, cases).is_some(),
                };
                is_possible.then(|| reached.clone())
            }
            Transfer::Gate => operands.next()?.and(operands.next()?).cloned(),
            Transfer::Meet => operands.next()??.meet(operands.next()??),
            Transfer::NoneOf(cases, _) => without_cases(operands.next()??, cases),
            Transfer::Twice => forward_twice(&data.op, data.flags, data.width(), operands.next()??),
            Transfer::Idiom(idiom) => Some(idiom.forward(operands.next()??)),
            Transfer::Operation => {
                forward(&data.op, data.flags, data.width(), &operands.collect::<Option<SmallVec<[_; 3]>>>()?)
            }
            Transfer::Mask => forward(
                &Op::Binary(BinaryOp::And),
                Flags::empty(),
                data.width(),
                &[operands.next()??, operands.next()??],
            ),
            Transfer::Select => {
                let condition = operands.next()??.bits.bit(0);
                let taken = operands.zip([true, false]).filter(|&(_, arm)| condition != Some(!arm));
                Facts::join_all(taken.map(|(facts, _)| facts.cloned()))
            }
            &Transfer::Implied { user, index } => {
                let (result, index) = (operands.next()??, usize::from(index));
                let args: SmallVec<[_; 3]> = operands.collect();
                // Another operand has no value if it is the arm that a select never takes.
                match args.iter().copied().collect::<Option<SmallVec<[_; 3]>>>() {
                    Some(args) => backward(&meaning[user].op, meaning[user].flags, result, &args, index),
                    None => args[index].filter(|_| args.len() == 3).cloned(),
                }
            }
        }
    }
}

/// Trims the cases off the bounds. In a switch they are mostly in order, so one pass each way does.
fn without_cases(facts: &Facts, cases: &[Int]) -> Option<Facts> {
    cases.iter().chain(cases.iter().rev()).try_fold(facts.clone(), |facts, case| {
        if facts.admits(case) { facts.without(case) } else { Some(facts) }
    })
}
