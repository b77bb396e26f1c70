//! A walk's answers as a derivation, in words.

use irlens_ir::Block;

use super::Walk;
use super::program::MOST_LANES;
use super::query::How;
use super::rule::{Given, Rule, Stop};
use super::value_tracking::{Addition, phi_inputs};
use crate::domain::Facts;
use crate::known_bits::derivation::{Derivation, Inference, Node};
use crate::meaning::{Origin, Term};
use crate::rich;
use crate::view::{Piece, Rich, counted};

impl Derivation for Walk<'_> {
    fn term(&self, node: Node) -> Term {
        self.answers[node].term
    }

    fn facts(&self, node: Node) -> Option<Facts> {
        Some(Facts::from_bits(self.bits(node).clone()))
    }

    fn premises(&self, node: Node) -> &[Node] {
        &self.answers[node].inputs
    }

    fn inference(&self, node: Node) -> Inference {
        match self.answers[node].how {
            How::Sharpened => Inference::Sharpens(0),
            How::ByRule if self.rule(node).is_merge() => Inference::Merge,
            _ => Inference::Rule,
        }
    }

    fn recompute(&self, node: Node, premises: &[Option<Facts>]) -> Option<Facts> {
        let inputs: Vec<_> =
            premises.iter().map(|facts| Some(&facts.as_ref()?.bits)).collect::<Option<_>>()?;
        Some(Facts::from_bits(match self.answers[node].how {
            How::Sharpened => inputs[0].filled_from(inputs[1]),
            How::ByRule => self.rule(node).combine(self.bits(node).width(), &inputs),
            How::Recurrence(recurrence) => recurrence.combine(&inputs),
            _ => self.bits(node).clone(),
        }))
    }

    fn subject(&self, node: Node) -> Rich {
        let name = self.program.cx.term(self.term(node));
        match self.answers[node].depth {
            0 => name.into(),
            depth => rich![name, format!(" at depth {depth}")],
        }
    }

    fn reason(&self, node: Node) -> Option<Rich> {
        Some(match (self.answers[node].how, self.rule(node)) {
            (How::Sharpened, _) => return None,
            (How::Pin, _) => "it is pinned".into(),
            (How::SignBits(count), _) => format!("its operand has {}", counted(count, "sign bit")).into(),
            (How::Added(addition), _) => self.addition(addition),
            (How::Recurrence(_), _) => {
                "a simple recurrence keeps what its start and its step cannot change".into()
            }
            (How::OutOfDepth | How::PhiNotEntered | How::PhiTooDeep, _) | (_, Rule::Stop(_)) => {
                self.limit(node)
            }
            (_, Rule::Given(Given::Constant, _)) => "a constant".into(),
            (_, Rule::Given(_, bits)) if bits.is_unknown() => self.limit(node),
            (_, Rule::Given(Given::Alignment, bits)) => {
                format!("an address aligned to {} bytes", 1u64 << bits.trailing_zeros().min(63)).into()
            }
            (_, Rule::Given(Given::Load, _)) => "from the load's size and range".into(),
            (_, Rule::Given(Given::Boolean, _)) => "this target's compares give 0 or 1".into(),
            (_, Rule::Copy) if self.program.costs_depth(self.term(node)) => "a copy".into(),
            (_, Rule::Copy) => "a copy, which costs no depth".into(),
            (_, Rule::Phi) if self.program.is_ir() => {
                "a PHI knows the bits on which its inputs agree, each asked at the last level".into()
            }
            (_, Rule::Phi) => "a PHI knows only the bits on which its inputs agree".into(),
            (_, Rule::Select) => "a select knows only the bits on which its arms agree".into(),
            (_, rule) if rule.is_merge() => "what the demanded lanes share".into(),
            _ => rich!["by the rule for ", self.opcode(self.term(node))],
        })
    }

    fn limit(&self, node: Node) -> Rich {
        match (self.answers[node].how, self.rule(node)) {
            (How::OutOfDepth, _) => {
                format!("the depth limit of {} ran out here", self.program.limits.depth).into()
            }
            (How::PhiNotEntered, _) => "it is a PHI, and looking through PHIs is switched off".into(),
            (How::PhiTooDeep, _) => "it is a PHI, and no level is left for its inputs".into(),
            (How::Added(addition), _) => self.addition(addition),
            _ => self.end_of_walk(self.term(node)),
        }
    }

    fn edge(&self, node: Node, premise: usize) -> Option<Block> {
        if !(self.answers[node].how == How::ByRule && *self.rule(node) == Rule::Phi) {
            return None;
        }
        let cx = self.program.cx;
        if self.program.is_ir() {
            return phi_inputs(cx.meaning(), self.term(node)).nth(premise).map(|(_, from, _)| from);
        }
        let phi = cx.function().definition(cx.meaning().value_of(self.term(node))?)?;
        cx.function().incoming(phi).nth(premise).map(|(_, from)| from)
    }
}

impl Walk<'_> {
    fn rule(&self, node: Node) -> &Rule {
        &self.program.generics[self.term(node)].rule
    }

    fn addition(&self, addition: Addition) -> Rich {
        let cx = self.program.cx;
        let condition = |origin: Origin| match cx.conditions().given_by(origin).first() {
            Some(condition) => cx.condition(condition),
            None => rich!["its alignment is given ", cx.origin(origin)],
        };
        match addition {
            Addition::Range => "its range is promised".into(),
            Addition::Alignment => "its alignment is promised".into(),
            Addition::Condition(origin) | Addition::Edge(origin) => condition(origin),
            Addition::Arm(select) => rich!["where ", cx.term(select), " takes this arm"],
            Addition::Contradiction => {
                "the conditions here contradict each other, so LLVM keeps no bit".into()
            }
            Addition::Pattern(what, _) => what.into(),
        }
    }

    /// The LLVM function that gives this answer.
    pub(super) fn function_in_llvm(&self, node: Node) -> &'static str {
        match self.answers[node].how {
            _ if !self.program.is_ir() => "computeKnownBitsImpl",
            How::Added(Addition::Condition(_) | Addition::Contradiction) => "computeKnownBitsFromContext",
            How::Added(Addition::Arm(_)) => "adjustKnownBitsForSelectArm",
            How::Added(Addition::Pattern(_, function)) => function,
            How::Recurrence(_) => "matchSimpleRecurrence",
            How::OutOfDepth => "computeKnownBits",
            _ if self.program.cx.meaning()[self.term(node)].inst.is_none() => "computeKnownBits",
            _ => "computeKnownBitsFromOperator",
        }
    }

    /// How LLVM's rule for a term falls short of the best, with the cause's code.
    pub fn weakness(&self, term: Term) -> (Rich, &'static str) {
        match self.program.generics[term].rule {
            Rule::Stop(_) | Rule::Given(..) => (self.end_of_walk(term), "bit.no-rule"),
            Rule::Phi if self.program.is_ir() => {
                ("the walk looks only one level into a PHI's inputs".into(), "bit.phi-level")
            }
            _ => (
                rich!["the rule for ", self.opcode(term), " gives less than its operands' bits allow"],
                "bit.rule",
            ),
        }
    }

    /// Why a term's rule asks no input.
    fn end_of_walk(&self, term: Term) -> Rich {
        match &self.program.generics[term].rule {
            Rule::Stop(Stop::Argument) => "it is an input of the function".into(),
            Rule::Stop(Stop::PhysicalRegister) => "it comes from a physical register".into(),
            Rule::Stop(Stop::Subregister) => "it comes from a subregister".into(),
            &Rule::Stop(Stop::Untyped(register)) => {
                rich![self.program.cx.term(register), " has a register class and no type"]
            }
            Rule::Stop(Stop::IllFormed) => "its operands are not what its opcode takes".into(),
            Rule::Stop(Stop::TooManyLanes) => {
                format!("the walk stops at a vector of more than {MOST_LANES} lanes").into()
            }
            Rule::Given(Given::Alignment, _) => {
                "it is an address, of which only the alignment is known".into()
            }
            Rule::Given(Given::Load, _) => "it is loaded from memory".into(),
            Rule::Given(Given::Call, _) => "it is the result of a call".into(),
            Rule::Given(Given::Boolean, _) => "the walk does not work out a compare or an overflow".into(),
            Rule::Shuffle(_) => "the shuffle leaves a demanded lane undefined".into(),
            _ => rich!["the walk has no rule for ", self.opcode(term)],
        }
    }

    /// The opcode of the instruction that a term is part of; for a constant, the constant.
    pub(super) fn opcode(&self, term: Term) -> Piece {
        let (cx, function) = (self.program.cx, self.program.cx.function());
        let inst = cx
            .meaning()
            .value_of(term)
            .and_then(|value| function.definition(value))
            .or(cx.meaning()[term].inst);
        match inst.map(|inst| (function.callee_name(inst), function.opcode_name(inst))) {
            Some((Some(callee), _)) if callee.starts_with("llvm.") => Piece::code(callee),
            Some((_, opcode)) => Piece::code(opcode),
            None => cx.term(term),
        }
    }
}
