//! The solved graph as a derivation, in words.

use irlens_ir::{Block, Flags, ValueKind};

use super::FixedPoint;
use super::graph::{Source, Transfer};
use crate::domain::Facts;
use crate::domain::transfer::Idiom;
use crate::known_bits::derivation::{Derivation, Inference, Node};
use crate::meaning::{Op, Origin, Promise, Term};
use crate::rich;
use crate::view::{Piece, Rich};

impl Derivation for FixedPoint<'_> {
    fn term(&self, node: Node) -> Term {
        self.graph.nodes[node].term
    }

    fn facts(&self, node: Node) -> Option<Facts> {
        self.facts[node].clone()
    }

    fn premises(&self, node: Node) -> &[Node] {
        self.graph.operands_of(node)
    }

    fn inference(&self, node: Node) -> Inference {
        match self.graph.nodes[node].transfer {
            Transfer::Copy | Transfer::Phi | Transfer::LoopPhi | Transfer::AnyLane => Inference::Merge,
            _ => self.graph.sharpened(node).map_or(Inference::Rule, Inference::Sharpens),
        }
    }

    fn recompute(&self, node: Node, premises: &[Option<Facts>]) -> Option<Facts> {
        self.graph.apply(self.cx.meaning(), node, premises.iter().map(Option::as_ref))
    }

    fn subject(&self, node: Node) -> Rich {
        let lane = self.graph.nodes[node].lane.map(|lane| format!("lane {lane} of ")).unwrap_or_default();
        rich![lane, self.cx.term(self.term(node))]
    }

    fn reason(&self, node: Node) -> Option<Rich> {
        let term = self.term(node);
        Some(match &self.graph.nodes[node].transfer {
            Transfer::Meet | Transfer::Reached | Transfer::Edge(_) | Transfer::Gate => return None,
            Transfer::Unknown | Transfer::Poison => self.limit(node),
            Transfer::Constant(_) => "a constant".into(),
            Transfer::Stated(stated) => self.source(&stated.1),
            Transfer::NoneOf(_, source) => self.source(source),
            Transfer::Copy if self.cx.meaning()[term].op == Op::Freeze => {
                "a freeze of what cannot be poison".into()
            }
            Transfer::Copy => rich!["the same as ", self.subject(self.premises(node)[0])],
            Transfer::Phi | Transfer::LoopPhi
                if self.premises(node).len() < self.cx.meaning()[term].args.len() =>
            {
                "what the PHI's inputs share, but for those whose edges are never taken".into()
            }
            Transfer::Phi | Transfer::LoopPhi => "what the PHI's inputs share".into(),
            Transfer::AnyLane => "what the lanes share".into(),
            Transfer::Operation | Transfer::Twice | Transfer::Select | Transfer::Mask => {
                rich!["from ", self.expression(term)]
            }
            Transfer::Idiom(idiom) => rich![
                self.expression(term),
                match idiom {
                    Idiom::LowestOne => " keeps only the lowest one",
                    Idiom::UpToLowestOne => " has ones up to the lowest one, and no others",
                    Idiom::OddlyApart { .. } => " has operands that differ by an odd number",
                }
            ],
            Transfer::Implied { user, .. } => rich!["backwards from ", self.expression(*user)],
        })
    }

    fn limit(&self, node: Node) -> Rich {
        let data = &self.cx.meaning()[self.term(node)];
        match &data.op {
            Op::Argument if self.is_free(node) => "the text does not define it".into(),
            Op::Argument => "it is an argument".into(),
            Op::Register(_) => "it is what this register holds when the function is entered".into(),
            Op::Load => "it is loaded from memory".into(),
            Op::Call(_) => "it is the result of a call".into(),
            Op::Undef => "it is undefined, so it may be anything".into(),
            Op::Poison => "it is poison".into(),
            Op::Freeze => "it freezes what may be poison, and frozen poison may be anything".into(),
            Op::Global(_) | Op::Slot(_) | Op::Alloca { .. } => {
                "it is an address, of which only the alignment is known".into()
            }
            Op::Opaque(name) => rich!["no rule gives the bits of ", Piece::code(name)],
            Op::Unknown(cause) => Piece::Text(cause.describe()).into(),
            Op::Shuffle(_) => "the shuffle leaves this lane undefined".into(),
            Op::Phi(_) => "no edge gives this PHI its first value".into(),
            _ => "unreachable code uses it before it is defined".into(),
        }
    }

    fn edge(&self, node: Node, premise: usize) -> Option<Block> {
        if !matches!(self.graph.nodes[node].transfer, Transfer::Phi | Transfer::LoopPhi) {
            return None;
        }
        self.graph.live_inputs(self.cx, self.term(node)).get(premise).map(|&(_, from)| from)
    }

    fn lost_in_round(&self, node: Node, bit: u32) -> Option<u32> {
        let loss = self.losses.iter().find(|(phi, _, bits)| *phi == node && bits.bit(bit).is_none());
        loss.map(|&(_, round, _)| round)
    }
}

impl FixedPoint<'_> {
    /// What a node's rule draws on besides its operands' bits, if anything.
    pub fn resource(&self, node: Node) -> Option<&'static str> {
        let has_flags = || {
            let wrap_flags = Flags::NUW | Flags::NSW | Flags::EXACT | Flags::DISJOINT | Flags::NNEG;
            self.cx.meaning()[self.term(node)].flags.intersects(wrap_flags)
        };
        match &self.graph.nodes[node].transfer {
            Transfer::Stated(stated) => match stated.1 {
                Source::Promise(_) => Some("attributes or metadata"),
                Source::Alignment(_) => Some("an object's alignment"),
                Source::TripCount(_) => Some("a trip count"),
                Source::Condition(_)
                | Source::OrderedOperands(_)
                | Source::Excluded(_)
                | Source::AssumedAlignment(_)
                | Source::Arm(_) => Some("a condition"),
                Source::Relations => Some("relations between values"),
                Source::Pin => None,
            },
            Transfer::NoneOf(..) => Some("a condition"),
            Transfer::Operation if has_flags() => Some("an instruction's flags"),
            Transfer::Twice | Transfer::Idiom(_) => Some("how two operands are related"),
            _ => None,
        }
    }

    fn is_free(&self, node: Node) -> bool {
        let value = self.cx.meaning().value_of(self.term(node));
        value.is_some_and(|value| self.cx.function()[value].kind == ValueKind::Free)
    }

    fn expression(&self, term: Term) -> Rich {
        let flags = self.cx.meaning()[term].flags;
        let words = Flags::KEYWORDS
            .iter()
            .filter(|(_, flag)| flags.contains(*flag))
            .map(|(word, _)| Piece::code(word));
        let words = Rich::join(words, " ");
        let expression = Piece::Code(self.cx.meaning().expression(self.cx.function(), term));
        rich![expression, if words.is_empty() { "" } else { " with " }, words]
    }

    fn source(&self, source: &Source) -> Rich {
        match source {
            Source::Promise(Promise::Aligned(align)) => {
                format!("it is promised to be a multiple of {align}").into()
            }
            Source::Promise(Promise::NonZero) => "it is promised not to be null".into(),
            Source::Promise(_) => "its range is promised".into(),
            Source::Alignment(align) => format!("the address of an object aligned to {align} bytes").into(),
            Source::Pin => "it is pinned".into(),
            Source::Relations => "it follows from relations between values, which `branches` explains".into(),
            Source::TripCount(most) => {
                format!("it counts through a loop whose trip count is at most {most}").into()
            }
            Source::Condition(condition) => self.cx.condition(condition),
            Source::OrderedOperands(condition) => rich!["a difference, where ", self.cx.condition(condition)],
            Source::Excluded(condition) => {
                rich!["its operands cannot be equal where ", self.cx.condition(condition)]
            }
            Source::AssumedAlignment(inst) => {
                rich!["its alignment is given ", self.cx.origin(Origin::Assume(*inst))]
            }
            Source::Arm(select) => rich!["where ", self.cx.term(*select), " takes this arm"],
        }
    }
}
