//! IR as `computeKnownBits` sees it, in LLVM's `Analysis/ValueTracking.cpp`.
//!
//! Beyond GlobalISel's walk, it heeds flags and attributes, knows simple recurrences, and asks each query in a
//! *context*: an instruction, at which the dominating branches and the assumes hold. It looks only one level into a PHI.

mod assumes;
mod conditions;
mod decode;
mod patterns;
mod phis;
mod sign_bits;
mod transfer;

pub(super) use self::assumes::Assumes;
pub(super) use self::decode::decode;
pub(super) use self::phis::{Recurrence, phi_inputs};
pub(super) use self::transfer::transfer;
use super::Walk;
use super::query::How;
use super::rule::{Demand, Rule};
use crate::domain::{Facts, KnownBits, Lattice};
use crate::known_bits::derivation::Node;
use crate::meaning::{Origin, Promise, Term};

/// What tells more of a value than the rule for its opcode does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Addition {
    Range,
    Alignment,
    /// A branch or an assume.
    Condition(Origin),
    /// The branch that leads into a PHI's block.
    Edge(Origin),
    /// The condition of this select.
    Arm(Term),
    /// The conditions cannot all hold, so LLVM keeps none of the bits.
    Contradiction,
    /// It says how the operands are related, and names the LLVM function that sees it.
    Pattern(&'static str, &'static str),
}

impl Walk<'_> {
    pub(super) fn answer_as_value_tracking(&mut self, term: Term, depth: u32, demand: &Demand) -> Node {
        let (meaning, rule) = (self.program.cx.meaning(), &self.program.generics[term].rule);
        let is_constant =
            meaning[term].inst.is_none() && *rule == Rule::BuildVector || self.constant(term).is_some();
        if is_constant {
            return self.by_rule(term, depth, demand, |_, _, lane| lane);
        }
        let mut answer = match (self.refusal(term, depth), rule) {
            (Some(refusal), _) => refusal,
            (_, Rule::Phi) => self.of_phi(term, depth, demand),
            (_, Rule::Select) => {
                self.by_rule(term, depth, demand, |walk, place, arm| walk.as_arm(term, place == 0, arm))
            }
            _ => self.by_rule(term, depth, demand, |_, _, input| input),
        };
        let is_reached = !self.is_too_deep(term, depth);
        for promise in meaning.promises(term) {
            answer = match promise {
                Promise::Within(ranges) if is_reached || meaning[term].inst.is_none() => {
                    self.add(answer, Addition::Range, Facts::in_ranges(ranges).map(|facts| facts.bits))
                }
                Promise::Aligned(align) if is_reached => self.add(
                    answer,
                    Addition::Alignment,
                    Some(KnownBits::aligned(meaning[term].width(), *align)),
                ),
                _ => answer,
            };
        }
        if !is_reached || meaning.value_of(term).is_none() {
            return answer;
        }
        if let Some((pattern, bits)) = self.pattern(answer, demand) {
            answer = self.add(answer, pattern, Some(bits));
        }
        self.in_context(answer)
    }

    /// Sharpens an answer by bits that are news to it.
    fn add(&mut self, answer: Node, addition: Addition, bits: Option<KnownBits>) -> Node {
        match bits.filter(|bits| !self.bits(answer).implies(bits)) {
            Some(bits) => self.sharpen(answer, How::Added(addition), bits),
            None => answer,
        }
    }
}
