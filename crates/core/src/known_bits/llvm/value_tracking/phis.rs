//! A PHI is a simple recurrence, or else what its inputs share when each is given one level.

use irlens_ir::{Block, Flags, Int};
use smallvec::SmallVec;

use super::Addition;
use super::conditions::region;
use super::transfer::{is_negative, leading, signed};
use crate::domain::{KnownBits, Lattice};
use crate::known_bits::derivation::Node;
use crate::known_bits::llvm::Walk;
use crate::known_bits::llvm::query::{Answer, How};
use crate::known_bits::llvm::rule::Demand;
use crate::known_bits::llvm::steps::Event;
use crate::meaning::{BinaryOp, Exit, Meaning, Op, Origin, Term};

/// A PHI of a start, and of one operation on the PHI itself and a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Recurrence {
    op: BinaryOp,
    /// It is `nsw`, and if it is a subtraction the PHI comes first.
    keeps_sign: bool,
}

impl Recurrence {
    /// From the start's bits and, for arithmetic and logic, the step's.
    pub fn combine(self, inputs: &[&KnownBits]) -> KnownBits {
        use BinaryOp::*;
        let (start, width) = (inputs[0], inputs[0].width());
        let trailing_zeros = inputs.iter().map(|input| input.trailing_zeros()).min().unwrap_or(0);
        let low = KnownBits::with_zeros(Int::low_bits(width, trailing_zeros));
        let signs = (is_negative(start), inputs.last().and_then(|step| is_negative(step)));
        match (self.op, signs) {
            (AShr, (Some(true), _)) => leading(width, start.sign_bits(), true),
            (LShr | AShr | UDiv | URem, _) => leading(width, start.zeros.leading_ones(), false),
            (Add | Sub | Mul, (Some(start), Some(step))) if self.keeps_sign => {
                let moves_away =
                    if self.op == Mul { !start && !step } else { (start == step) == (self.op == Add) };
                if moves_away { low.filled_from(&signed(width, start)) } else { low }
            }
            _ => low,
        }
    }
}

/// The recurrence, and what it asks: the start and perhaps the step, each with the block that it comes from.
fn recurrence(meaning: &Meaning, phi: Term) -> Option<(Recurrence, Vec<(Term, Block)>)> {
    use BinaryOp::*;
    let incoming = Some(phi)
        .filter(|&phi| meaning[phi].args.len() == 2)
        .map(|phi| Vec::from_iter(meaning.incoming(phi)))?;
    let (side, op) = (0..2).find_map(|side| match meaning[incoming[side].0].op {
        Op::Binary(op) if meaning[incoming[side].0].args.contains(&phi) => Some((side, op)),
        _ => None,
    })?;
    let (start, (next, latch)) = (incoming[1 - side], incoming[side]);
    let is_first = meaning[next].args[0] == phi;
    let asks = match op {
        Shl | LShr | AShr | UDiv if is_first => vec![start],
        URem => vec![start],
        Add | Sub | And | Or | Mul => vec![start, (meaning[next].args[usize::from(is_first)], latch)],
        _ => return None,
    };
    Some((
        Recurrence { op, keeps_sign: meaning[next].flags.contains(Flags::NSW) && (is_first || op != Sub) },
        asks,
    ))
}

/// A PHI's inputs other than itself, each with the edge on which it comes. Of a select or of a PHI that has
/// this PHI as one of two choices, only the other choice counts.
pub fn phi_inputs(meaning: &Meaning, phi: Term) -> impl Iterator<Item = (Term, Block, Block)> {
    let inputs = meaning.incoming(phi).filter_map(move |(mut input, from)| {
        if let (Op::Select, &[_, one, other]) = (&meaning[input].op, &meaning[input].args[..]) {
            input = if one == phi {
                other
            } else if other == phi {
                one
            } else {
                input
            };
        }
        if let (Op::Phi(blocks), &[one, other]) = (&meaning[input].op, &meaning[input].args[..])
            && input != phi
            && (one == phi || other == phi)
        {
            let side = usize::from(one == phi);
            return Some(([one, other][side], blocks[side], meaning[input].block?));
        }
        Some((input, from, meaning[phi].block?))
    });
    inputs.filter(move |&(input, ..)| input != phi)
}

impl Walk<'_> {
    /// Each input brings its own context, so the answer is the same wherever it is asked.
    pub(super) fn of_phi(&mut self, phi: Term, depth: u32, demand: &Demand) -> Node {
        self.cached((phi, depth, demand.clone(), None, self.reads_branches), |walk, demand| {
            let meaning = walk.program.cx.meaning();
            let (recurrence, last_level) =
                (recurrence(meaning, phi), walk.depth_limit(phi).saturating_sub(1));
            let is_entered = depth + 1 < walk.depth_limit(phi) && phi_inputs(meaning, phi).next().is_some();
            if recurrence.is_none() && !is_entered {
                return walk.nothing(phi, depth, How::PhiTooDeep);
            }
            walk.sink.emit(|| Event::Opened { term: phi, depth });
            if let Some((recurrence, asks)) = recurrence {
                let ask =
                    |&(input, from): &_| walk.at_end_of(from, |walk| walk.ask(input, depth + 1, demand));
                let inputs: SmallVec<_> = asks.iter().map(ask).collect();
                let bits = recurrence.combine(&Vec::from_iter(inputs.iter().map(|&input| walk.bits(input))));
                if !bits.is_unknown() || !is_entered {
                    return walk.answers.push(Answer {
                        term: phi,
                        depth,
                        bits,
                        how: How::Recurrence(recurrence),
                        inputs,
                    });
                }
            }
            walk.combine(phi, depth, phi_inputs(meaning, phi), |walk, (input, from, to)| {
                let answer = walk.at_end_of(from, |walk| walk.ask(input, last_level.max(depth + 1), demand));
                walk.on_edge(answer, from, to)
            })
        })
    }

    /// Adds what the edge's own branch says, if that compares this very value with a constant.
    fn on_edge(&mut self, answer: Node, from: Block, to: Block) -> Node {
        let (meaning, input) = (self.program.cx.meaning(), self.answers[answer].term);
        let &Exit::Branch { condition, then, otherwise } = meaning.exit(from) else { return answer };
        let (predicate, number) = match (&meaning[condition].op, &meaning[condition].args[..]) {
            _ if then == otherwise || self.bits(answer).as_constant().is_some() => return answer,
            (&Op::Compare(predicate), &[left, right]) if left == input => (predicate, self.constant(right)),
            (&Op::Compare(predicate), &[left, right]) if right == input => {
                (predicate.swapped(), self.constant(left))
            }
            _ => return answer,
        };
        let predicate = if then == to { predicate } else { predicate.inverse() };
        let bits = number.map(|number| region(predicate, number, &Int::zero(number.width())));
        if bits.as_ref().is_some_and(|bits| bits.meet(self.bits(answer)).is_none()) {
            return self.nothing(input, self.answers[answer].depth, How::Added(Addition::Contradiction));
        }
        self.narrow(answer, Addition::Edge(Origin::Edge { from, to }), bits)
    }
}
