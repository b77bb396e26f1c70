//! Why a bit is unknown: a trail of unknown bits, from the one in question to where it starts.
//!
//! An operand's bit is to blame if, with the operands' other gaps filled in, its being unknown is what
//! makes the result's bit unknown.

use irlens_ir::Int;
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::domain::{Facts, KnownBits};
use crate::known_bits::derivation::{Derivation, Inference, Node};
use crate::known_bits::show;
use crate::meaning::Op;
use crate::meaning::Term;
use crate::rich;
use crate::view::Piece;
use crate::view::{Bits, Explanation, Rich};

/// The search looks at this many facts.
const MOST_VISITS: usize = 20_000;
/// A longer trail is shown without its middle.
const LONGEST_SHOWN: usize = 24;

type Bit = (Node, u32);

pub(super) struct Cause {
    /// From the bit in question on.
    trail: Vec<Bit>,
    end: End,
}

#[derive(Clone, Copy)]
enum End {
    /// The last fact has no premises.
    Limit,
    /// The premise at the first position has a 0 there, and that at the second a 1.
    Disagreement(usize, usize),
    /// The trail has come back to where it was.
    Cycle,
    /// The premises are not to blame: the rule cannot settle the bit from them.
    Rule,
    TooLong,
}

impl Cause {
    /// Breadth first, so the trail is a shortest one. An end outside a loop is worth more than a cycle.
    pub fn find(derivation: &dyn Derivation, start: Bit) -> Cause {
        // Each bit that has been reached, with the place of the one that blamed it.
        let mut reached: Vec<(Bit, Option<usize>)> = vec![(start, None)];
        let mut seen = FxHashSet::from_iter([start.0]);
        let mut last = (0, End::TooLong);
        for next in 0..MOST_VISITS {
            let Some(&(bit, _)) = reached.get(next) else { break };
            match blame(derivation, bit) {
                Err(end) => {
                    last = (next, end);
                    break;
                }
                Ok(blamed) => {
                    for bit in blamed {
                        if seen.insert(bit.0) {
                            reached.push((bit, Some(next)));
                        }
                    }
                    last = (next, if next + 1 == reached.len() { End::Cycle } else { End::TooLong });
                }
            }
        }
        let places = std::iter::successors(Some(last.0), |&place| reached[place].1);
        let mut trail: Vec<Bit> = places.map(|place| reached[place].0).collect();
        trail.reverse();
        Cause { trail, end: last.1 }
    }

    fn last(&self) -> Bit {
        self.trail[self.trail.len() - 1]
    }

    /// The input at which the trail ends, and its bit.
    pub fn input(&self, derivation: &dyn Derivation) -> Option<(Term, u32)> {
        matches!(self.end, End::Limit).then(|| (derivation.term(self.last().0), self.last().1))
    }

    pub fn sentence(&self, cx: &Context, derivation: &dyn Derivation) -> Rich {
        self.headline(cx, derivation).with(Piece::cause(self.code(cx, derivation)))
    }

    pub fn write(&self, cx: &Context, derivation: &dyn Derivation, explanation: &mut Explanation) {
        explanation.paragraph(self.sentence(cx, derivation));
        let is_shown = |&&(node, _): &&Bit| !matches!(derivation.inference(node), Inference::Sharpens(_));
        let shown: Vec<Bit> = self.trail.iter().filter(is_shown).copied().collect();
        if shown.len() < 2 {
            return;
        }
        let hidden = LONGEST_SHOWN / 2..shown.len().saturating_sub(LONGEST_SHOWN / 2);
        for (depth, (place, &bit)) in
            (0..).zip(shown.iter().enumerate().filter(|(place, _)| !hidden.contains(place)))
        {
            if place == hidden.end && !hidden.is_empty() {
                explanation.line(depth, format!("… {} more …", hidden.len()));
            }
            explanation.line(depth, line(derivation, bit));
        }
    }

    fn code(&self, cx: &Context, derivation: &dyn Derivation) -> &'static str {
        let (node, _) = self.last();
        match (self.end, &cx.meaning()[derivation.term(node)].op) {
            (End::Limit, Op::Argument | Op::Register(_)) => "bit.input",
            (End::Limit, Op::Load) => "bit.load",
            (End::Limit, Op::Call(_)) => "bit.call",
            (End::Limit, Op::Undef | Op::Poison | Op::Freeze) => "bit.undefined",
            (End::Limit, Op::Global(_) | Op::Slot(_) | Op::Alloca { .. }) => "bit.address",
            (End::Limit, _) => "bit.no-rule",
            (End::Disagreement(..), _) => "bit.inputs-disagree",
            (End::Cycle, _) => "bit.cycle",
            (End::Rule, _) => "bit.rule",
            (End::TooLong, _) => "bit.further-back",
        }
    }

    fn headline(&self, cx: &Context, derivation: &dyn Derivation) -> Rich {
        let (node, bit) = self.last();
        let subject = derivation.subject(node);
        let input = |position: usize| {
            let edge = derivation.edge(node, position).map(|from| rich![" from ", cx.block(from)]);
            rich![derivation.subject(derivation.premises(node)[position]), edge.unwrap_or_default()]
        };
        match self.end {
            End::Limit => {
                rich![format!("Bit {bit} of "), subject, " is unknown: ", derivation.limit(node), "."]
            }
            End::Disagreement(zero, one) => {
                rich![
                    "The inputs of ",
                    subject,
                    format!(" disagree on bit {bit}: "),
                    input(zero),
                    " has 0, and ",
                    input(one),
                    " has 1."
                ]
            }
            End::Rule => rich![
                format!(
                    "The operands' known bits are all that the rule has to go on, and they do not settle bit {bit} of "
                ),
                subject,
                "."
            ],
            End::TooLong => rich!["The cause lies further back than ", subject, ". Select it to go on."],
            End::Cycle => {
                let mut losses = self
                    .trail
                    .iter()
                    .filter_map(|&(node, bit)| Some((node, bit, derivation.lost_in_round(node, bit)?)));
                match losses.next() {
                    Some((phi, bit, round)) => rich![
                        format!("The analysis cannot show that the loop keeps bit {bit} of "),
                        derivation.subject(phi),
                        format!(": it lost that bit in round {round}.")
                    ],
                    None => rich![format!("Bit {bit} of "), subject, " rests on itself, round a loop."],
                }
            }
        }
    }
}

fn line(derivation: &dyn Derivation, (node, bit): Bit) -> Rich {
    let cells = derivation.facts(node).map(|facts| {
        Rich::from(show::marked(&facts.bits, &[(&Int::single_bit(facts.width(), bit), Bits::ASKED)]))
    });
    let reason = if derivation.premises(node).is_empty() {
        Some(derivation.limit(node))
    } else {
        derivation.reason(node)
    };
    rich![
        derivation.subject(node),
        " ",
        cells.unwrap_or_default(),
        format!(" bit {bit}: "),
        reason.unwrap_or_default()
    ]
}

/// Ways to fill in all the premises' gaps: each premise as its least or as its greatest member.
fn guesses(derivation: &dyn Derivation, node: Node) -> Vec<Vec<Option<KnownBits>>> {
    let guess = |is_greatest: fn(usize) -> bool| {
        let filled = |(position, &premise): (usize, &Node)| {
            let facts = derivation.facts(premise)?;
            Some(KnownBits::constant(facts.unsigned().ends()[usize::from(is_greatest(position))].clone()))
        };
        derivation.premises(node).iter().enumerate().map(filled).collect()
    };
    let choices: [fn(usize) -> bool; 4] =
        [|_| false, |position| position == 0, |position| position > 0, |_| true];
    choices.map(guess).into()
}

/// The premises' bits that make this one unknown, at most one from each premise.
fn blame(derivation: &dyn Derivation, (node, bit): Bit) -> Result<Vec<Bit>, End> {
    let (premises, fillings) = (derivation.premises(node), guesses(derivation, node));
    let state = |position: usize| derivation.facts(premises[position]).map(|facts| facts.bits.bit(bit));
    let blamed: Vec<Bit> = match derivation.inference(node) {
        _ if premises.is_empty() => return Err(End::Limit),
        Inference::Sharpens(position) => vec![(premises[position], bit)],
        Inference::Merge => {
            let having =
                |digit: bool| (0..premises.len()).find(|&position| state(position) == Some(Some(digit)));
            if let (Some(zero), Some(one)) = (having(false), having(true)) {
                return Err(End::Disagreement(zero, one));
            }
            let is_filled =
                |position: usize| fillings[0][position].as_ref().is_some_and(|bits| bits.bit(bit).is_some());
            let unknown =
                (0..premises.len()).filter(|&position| state(position) == Some(None) && is_filled(position));
            unknown.map(|position| (premises[position], bit)).collect()
        }
        Inference::Rule => {
            let culprit = |position| {
                fillings.iter().find_map(|filling| culprit(derivation, (node, bit), filling, position))
            };
            (0..premises.len())
                .filter_map(|position| Some((premises[position], culprit(position)?)))
                .collect()
        }
    };
    if blamed.is_empty() { Err(End::Rule) } else { Ok(blamed) }
}

/// With the other premises filled in, reopens this one's gaps, nearest first, until the bit is lost.
fn culprit(
    derivation: &dyn Derivation,
    (node, bit): Bit,
    filling: &[Option<KnownBits>],
    position: usize,
) -> Option<u32> {
    let mut premises: Vec<Option<Facts>> =
        filling.iter().map(|bits| bits.clone().map(Facts::from_bits)).collect();
    let is_known = |premises: &[Option<Facts>]| {
        derivation.recompute(node, premises).is_some_and(|facts| facts.bits.bit(bit).is_some())
    };
    let (filled, own) =
        (filling[position].as_ref()?, derivation.facts(derivation.premises(node)[position])?.bits);
    let mut gaps: Vec<u32> =
        (0..own.width()).filter(|&gap| own.bit(gap).is_none() && filled.bit(gap).is_some()).collect();
    gaps.sort_by_key(|gap| gap.abs_diff(bit));
    if !is_known(&premises) {
        return None;
    }
    // Each reopened gap can only lose more, so the first to lose the bit is found by bisection.
    let counts: Vec<usize> = (1..=gaps.len()).collect();
    let harmless = counts.partition_point(|&count| {
        let reopened = gaps[..count].iter().fold(filled.clone(), |bits, &gap| bits.with_bit(gap, None));
        premises[position] = Some(Facts::from_bits(reopened));
        is_known(&premises)
    });
    gaps.get(harmless).copied()
}
