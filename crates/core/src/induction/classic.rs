//! LLVM mode: the matcher that Hexagon's hardware loops use to find an induction register.
//!
//! It knows one shape, `next = phi + number` with `next` in the exit's compare, and sees through
//! nothing on the way. Before it, `hwloops` makes a preheader, and turns a compare of the PHI into one of `next`
//! where it can. The conditions are checked in LLVM's order, and the first that fails is kept.

use irlens_ir::{Block, Int};

use crate::context::Context;
use crate::flow::Loop;
use crate::meaning::{BinaryOp, Effects, Exit, Op, Term};
use crate::report::Sink;

/// How many operations may stand between a branch and its compare, or a compare and its register.
const MOST_WRAPPERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", prefix = "matcher.")]
pub enum Requirement {
    Preheader,
    OneLatch,
    ControllingExit,
    Bump,
    Compare,
    OneOperand,
}

impl Requirement {
    pub const ALL: [Requirement; 6] = {
        use Requirement::*;
        [Preheader, OneLatch, ControllingExit, Bump, Compare, OneOperand]
    };
}

/// `sum = register + amount`, which the latch hands back to `register`.
#[derive(Clone)]
pub struct Bump {
    pub register: Term,
    pub amount: Int,
    pub sum: Term,
}

/// What was found before a requirement failed.
#[derive(Default)]
pub struct Attempt {
    pub controlling: Option<Block>,
    pub bumps: Vec<Bump>,
    pub compare: Option<Term>,
    /// The bumps that the compare reads.
    pub compared: Vec<Bump>,
    /// The compare reads the PHI, and would be rewritten to read the sum.
    pub is_rewritten: bool,
    pub failed: Option<Requirement>,
}

impl Attempt {
    pub fn on(cx: &Context, this: Loop, sink: &mut Sink<(Loop, Requirement)>) -> Attempt {
        let mut attempt = Attempt::default();
        attempt.failed = Requirement::ALL.into_iter().find(|&requirement| {
            sink.emit(|| (this, requirement));
            !attempt.meets(cx, this, requirement)
        });
        attempt
    }

    pub fn induction(&self) -> Option<&Bump> {
        self.compared.first().filter(|_| self.failed.is_none())
    }

    fn meets(&mut self, cx: &Context, this: Loop, requirement: Requirement) -> bool {
        let data = &cx.loops()[this];
        match requirement {
            Requirement::Preheader => data.preheader.is_some() || unsplittable_entry(cx, this).is_none(),
            Requirement::OneLatch => data.latches.len() == 1,
            Requirement::ControllingExit => {
                let exiting = || data.exits.iter().map(|&(from, _)| from);
                let only = exiting()
                    .next()
                    .filter(|&first| !data.has_unlisted_exits && exiting().all(|from| from == first));
                self.controlling = exiting().find(|&from| from == data.latches[0]).or(only);
                self.controlling.is_some()
            }
            Requirement::Bump => {
                let terms = cx.meaning().terms_in(cx.function(), data.header);
                self.bumps = terms.filter_map(|phi| bump_of(cx, phi, data.latches[0])).collect();
                !self.bumps.is_empty()
            }
            Requirement::Compare => {
                self.compare = self.controlling.and_then(|block| compare_of(cx, block));
                self.compare.is_some()
            }
            Requirement::OneOperand => {
                let operands = self.compare.iter().flat_map(|&compare| &cx.meaning()[compare].args);
                let bump_in =
                    |&operand| self.bumps.iter().find(|bump| bump.sum == register_in(cx, operand)).cloned();
                self.compared = operands.filter_map(bump_in).collect();
                if self.compared.is_empty() {
                    self.compared.extend(
                        self.compare
                            .and_then(|compare| {
                                self.bumps.iter().find(|bump| can_read_sum(cx, compare, bump))
                            })
                            .cloned(),
                    );
                    self.is_rewritten = !self.compared.is_empty();
                }
                self.compared.len() == 1
            }
        }
    }
}

/// A block that enters the loop, and whose branch cannot be turned to a new preheader.
pub fn unsplittable_entry(cx: &Context, this: Loop) -> Option<Block> {
    let is_plain = |from: Block| matches!(cx.meaning().exit(from), Exit::Jump(_) | Exit::Branch { .. });
    let data = &cx.loops()[this];
    data.entering
        .iter()
        .copied()
        .find(|&from| !is_plain(from))
        .or(data.entering.is_empty().then_some(data.header))
}

/// `phi < c` is `next < c + amount` unless it is unsigned, and `phi < n - amount` is `next < n`.
fn can_read_sum(cx: &Context, compare: Term, bump: &Bump) -> bool {
    let (meaning, data) = (cx.meaning(), &cx.meaning()[compare]);
    let Some(side) = data.args.iter().position(|&operand| register_in(cx, operand) == bump.register) else {
        return false;
    };
    let other = &meaning[register_in(cx, data.args[1 - side])];
    match (&data.op, meaning.constant(data.args[1 - side])) {
        (Op::Compare(predicate), Some(_)) => predicate.is_signed() || predicate.is_equality(),
        _ => {
            other.op == Op::Binary(BinaryOp::Add)
                && meaning.constant(other.args[1]) == Some(&bump.amount.neg())
        }
    }
}

fn bump_of(cx: &Context, phi: Term, latch: Block) -> Option<Bump> {
    let meaning = cx.meaning();
    let (sum, _) = meaning.incoming(phi).find(|&(_, from)| from == latch)?;
    let data = &meaning[sum];
    // A load that also bumps its pointer is no add.
    let is_plain = !meaning.effects(data.inst?).intersects(Effects::READS | Effects::WRITES);
    let amount = match (&data.op, &data.args[..]) {
        (Op::Binary(BinaryOp::Add) | Op::PointerAdd, &[register, amount])
            if register_in(cx, register) == phi =>
        {
            meaning.constant(amount)?.clone()
        }
        (Op::Binary(BinaryOp::Sub), &[register, amount]) if register_in(cx, register) == phi => {
            meaning.constant(amount)?.neg()
        }
        _ => return None,
    };
    (is_plain && meaning.value_of(phi).is_some() && !data.shape.is_vector()).then_some(Bump {
        register: phi,
        amount,
        sum,
    })
}

/// The compare that a block's branch tests, through the copies and changes of width of a predicate.
fn compare_of(cx: &Context, block: Block) -> Option<Term> {
    let meaning = cx.meaning();
    let &Exit::Branch { condition, .. } = meaning.exit(block) else { return None };
    let inside = |&term: &Term| match (&meaning[term].op, &meaning[term].args[..]) {
        (Op::Copy | Op::Truncate | Op::ZeroExtend | Op::SignExtend | Op::AnyExtend, &[operand]) => {
            Some(operand)
        }
        (Op::Binary(BinaryOp::And | BinaryOp::Xor) | Op::Compare(_), &[operand, number]) => {
            meaning.constant(number).map(|_| operand)
        }
        _ => None,
    };
    let wrappers = std::iter::successors(Some(condition), inside).take(MOST_WRAPPERS);
    wrappers.filter(|&term| matches!(meaning[term].op, Op::Compare(_))).last()
}

/// The register that an instruction reads a part of, or the term itself.
fn register_in(cx: &Context, term: Term) -> Term {
    let meaning = cx.meaning();
    let inside = |&term: &Term| match (meaning.value_of(term), &meaning[term].op) {
        (None, Op::Copy | Op::Truncate | Op::ZeroExtend | Op::SignExtend) => Some(meaning[term].args[0]),
        _ => None,
    };
    std::iter::successors(Some(term), inside).take(MOST_WRAPPERS).last().unwrap_or(term)
}
