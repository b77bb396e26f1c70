//! The steps of precise mode, and their sentences.

use super::FixedPoint;
use super::graph::Transfer;
use super::solve::Event;
use crate::domain::Facts;
use crate::flow::fixed_point::{Phase, Progress};
use crate::known_bits::derivation::{Derivation, Node};
use crate::known_bits::show;
use crate::meaning::{Op, Term};
use crate::report::Place;
use crate::report::{Change, Step, TableHeading};
use crate::rich;
use crate::view::{Rich, Rung};

pub(crate) const CYCLE_TABLE: TableHeading =
    TableHeading { title: "The cycle's PHIs", columns: &["value", "facts", "last changed"] };
/// Only where edges are tested. It comes second.
pub(crate) const EDGE_TABLE: TableHeading =
    TableHeading { title: "Edges that can be taken", columns: &["from", "to"] };

/// A sentence names this many of a cycle's PHIs.
const MOST_NAMED: usize = 4;

impl FixedPoint<'_> {
    pub(super) fn narrate(&self, event: Event) -> Step {
        match event {
            Event::Found { node, origin, facts, phase } => {
                let sentence = self.finding(node, origin, &facts, phase);
                self.change(node, origin, &facts, phase, sentence)
            }
            Event::Edge(from, to, is_possible) => {
                let (key, ends) = (
                    u64::from(from.as_u32()) << 32 | u64::from(to.as_u32()),
                    [from, to].map(|it| Rich::from(self.cx.block(it))),
                );
                let sentence = rich![
                    "The edge ",
                    ends[0].clone(),
                    " → ",
                    ends[1].clone(),
                    if is_possible { " can be taken." } else { " is never taken." }
                ];
                let change = if is_possible {
                    Change::Put { table: 1, key, cells: ends.into() }
                } else {
                    Change::Remove { table: 1, key }
                };
                Step::new(sentence)
                    .at(self.cx.function().last_inst(from).map_or(from.into(), Place::Inst))
                    .change(change)
            }
            Event::Solver(Progress::Cycle(ceilings)) => self.enter_cycle(&ceilings),
            Event::Solver(Progress::Round(round)) => Step::new(format!("Round {round}.")),
            Event::Solver(Progress::Settled(round)) => {
                Step::new(format!("Round {round} changed nothing, so these facts hold on every trip."))
            }
            Event::Solver(_) => Step::new(
                "The cycle has not settled in the rounds allowed. Its PHIs keep only what surely holds.",
            ),
        }
    }

    fn finding(&self, node: Node, origin: Node, facts: &Option<Facts>, phase: Phase) -> Rich {
        let (subject, facts) = (self.subject(node), show::facts(facts));
        match (phase, &self.graph.nodes[origin].transfer) {
            (Phase::Widened(_), _) => {
                rich!["What is known of ", subject, " keeps changing, so it is widened to ", facts, "."]
            }
            (Phase::Narrowing, _) => rich!["One more trip narrows ", subject, " to ", facts, "."],
            (_, Transfer::Unknown) => rich!["Nothing is known of ", subject, ": ", self.limit(origin), "."],
            _ => {
                let reason = self.reason(self.statement_behind(origin)).map(|reason| rich![": ", reason]);
                rich![subject, " is ", facts, reason.unwrap_or_default(), "."]
            }
        }
    }

    /// The stated fact that sharpens a node; the node itself if none does.
    fn statement_behind(&self, node: Node) -> Node {
        let towards_statement = |&node: &Node| match self.graph.nodes[node].transfer {
            Transfer::Meet => Some(self.premises(node)[1]),
            Transfer::Implied { .. } => Some(self.premises(node)[0]),
            _ => None,
        };
        std::iter::successors(Some(node), towards_statement).last().unwrap_or(node)
    }

    fn change(&self, node: Node, origin: Node, facts: &Option<Facts>, phase: Phase, sentence: Rich) -> Step {
        let term = self.term(node);
        let inputs =
            self.premises(origin).iter().take(16).filter_map(|&premise| self.cx.place_of(self.term(premise)));
        let (depth, when) = match phase {
            Phase::Round(round) | Phase::Widened(round) => (1, format!("round {round}")),
            Phase::Once | Phase::Narrowing => (0, "after the rounds".into()),
        };
        let step = Step { at: self.cx.place_of(term), depth, ..Step::new(sentence) }.reading(inputs);
        let Some(value) =
            self.cx.meaning().value_of(term).filter(|&value| self.definition(value) == Some(node))
        else {
            return step;
        };
        let step = step.annotate(value, show::facts(facts));
        let is_in_cycle = !matches!(phase, Phase::Once) || self.graph.is_loop_phi(origin);
        match self.cx.meaning()[term].op {
            Op::Phi(_) if is_in_cycle => {
                let width = self.cx.meaning()[term].width();
                let rung = Rung {
                    height: facts.as_ref().map_or(0, |facts| 1 + width - facts.bits.known().count_ones()),
                    top: 1 + width,
                    when: when.clone(),
                    is_widened: matches!(phase, Phase::Widened(_)),
                    facts: show::facts(facts),
                };
                Step { rung: Some(rung.into()), ..step.change(self.phi_row(term, facts, &when)) }
            }
            _ => step,
        }
    }

    fn phi_row(&self, phi: Term, facts: &Option<Facts>, when: &str) -> Change {
        let cells = vec![self.cx.term(phi).into(), show::facts(facts), when.into()];
        Change::Put { table: 0, key: phi.as_u32().into(), cells }
    }

    fn enter_cycle(&self, ceilings: &[(Node, Option<Facts>)]) -> Step {
        let named = &ceilings[..ceilings.len().min(MOST_NAMED)];
        let more = if ceilings.len() > MOST_NAMED { " and more" } else { "" };
        let phis = Rich::join(named.iter().map(|&(node, _)| self.subject(node)), ", ");
        let mut sentence = rich![
            "A cycle runs through ",
            phis,
            more,
            ". Hope for the best: start from bottom, which is no value at all."
        ];
        for (node, ceiling) in
            named.iter().filter(|(_, ceiling)| !ceiling.as_ref().is_some_and(Facts::is_unknown))
        {
            sentence.push(rich![" At worst, ", self.subject(*node), " is ", show::facts(ceiling), "."]);
        }
        let at = ceilings.first().and_then(|&(node, _)| self.cx.place_of(self.term(node)));
        let step = Step { at, ..Step::new(sentence) }.change(Change::Clear { table: 0 });
        ceilings.iter().fold(step, |step, &(node, _)| step.change(self.phi_row(self.term(node), &None, "")))
    }
}
