//! The steps of precise mode, and their sentences.

use super::FixedPoint;
use super::graph::Rule;
use crate::known_bits::derivation::{Derivation, Node};
use crate::known_bits::domain::Facts;
use crate::known_bits::show;
use crate::report::{Change, Step, TableHeading};
use crate::rich;
use crate::view::Rich;

pub(super) static TABLES: &[TableHeading] =
    &[TableHeading { title: "The cycle's PHIs", columns: &["value", "facts", "last changed"] }];

/// A sentence names this many of a cycle's PHIs.
const MOST_NAMED: usize = 4;

pub(super) enum Event {
    Found { node: Node, facts: Option<Facts> },
    Cycle { ceilings: Vec<(Node, Option<Facts>)> },
    Round(u32),
    Changed { node: Node, facts: Option<Facts>, round: u32, is_widened: bool },
    Settled(u32),
    GaveUp,
    Narrowed { node: Node, facts: Option<Facts> },
}

impl FixedPoint<'_> {
    pub(super) fn narrate(&self, event: Event) -> Step {
        match event {
            Event::Found { node, facts } => {
                self.change(node, &facts, self.finding(node, &facts), "at the end")
            }
            Event::Cycle { ceilings } => self.enter_cycle(&ceilings),
            Event::Round(round) => Step::new(format!("Round {round}.")),
            Event::Changed { node, facts, round, is_widened } => {
                let sentence = match is_widened {
                    true => rich![
                        self.subject(node),
                        " keeps changing, so it is widened to ",
                        show::facts(&facts),
                        "."
                    ],
                    false => self.finding(node, &facts),
                };
                self.change(node, &facts, sentence, &format!("round {round}")).depth(1)
            }
            Event::Settled(round) => {
                Step::new(format!("Round {round} changed nothing, so these facts hold on every trip."))
            }
            Event::GaveUp => Step::new(
                "The cycle has not settled in the time allowed. Its PHIs keep only what surely holds.",
            ),
            Event::Narrowed { node, facts } => {
                let sentence =
                    rich!["One more trip narrows ", self.subject(node), " to ", show::facts(&facts), "."];
                self.change(node, &facts, sentence, "narrowing")
            }
        }
    }

    fn finding(&self, node: Node, facts: &Option<Facts>) -> Rich {
        let reason = match (&self.graph.nodes[node].rule, self.inference_source(node)) {
            (Rule::Unknown, _) => {
                return rich!["Nothing is known of ", self.subject(node), ": ", self.limit(node), "."];
            }
            (Rule::Both | Rule::Implied { .. }, Some(source)) => self.reason(source),
            _ => self.reason(node),
        };
        let reason = reason.map(|reason| rich![": ", reason]).unwrap_or_default();
        rich![self.subject(node), " is ", show::facts(facts), reason, "."]
    }

    /// The stated fact that sharpens a node.
    fn inference_source(&self, node: Node) -> Option<Node> {
        let towards_statement = |&node: &Node| match self.graph.nodes[node].rule {
            Rule::Both => Some(self.premises(node)[1]),
            Rule::Implied { .. } => Some(self.premises(node)[0]),
            _ => None,
        };
        std::iter::successors(towards_statement(&node), towards_statement).last()
    }

    fn change(&self, node: Node, facts: &Option<Facts>, sentence: Rich, when: &str) -> Step {
        let term = self.term(node);
        let inputs =
            self.premises(node).iter().take(16).filter_map(|&premise| self.cx.place_of(self.term(premise)));
        let mut step = Step { at: self.cx.place_of(term), ..Step::new(sentence) }.reading(inputs);
        if let Some(value) =
            self.cx.meaning().value_of(term).filter(|&value| self.definition(value) == Some(node))
        {
            step = step.annotate(value, show::facts(facts));
        }
        if self.graph.is_loop_phi(node) {
            step = step.change(self.phi_row(node, facts, when));
        }
        step
    }

    fn phi_row(&self, node: Node, facts: &Option<Facts>, when: &str) -> Change {
        Change::Put {
            table: 0,
            key: node.as_u32().into(),
            cells: vec![self.subject(node), show::facts(facts), when.into()],
        }
    }

    fn enter_cycle(&self, ceilings: &[(Node, Option<Facts>)]) -> Step {
        let named = &ceilings[..ceilings.len().min(MOST_NAMED)];
        let more = if ceilings.len() > MOST_NAMED { " and more" } else { "" };
        let phis = Rich::join(named.iter().map(|&(node, _)| self.subject(node)), ", ");
        let mut sentence =
            rich!["A cycle runs through ", phis, more, ". Hope for the best: start with no value at all."];
        for (node, ceiling) in
            named.iter().filter(|(_, ceiling)| !ceiling.as_ref().is_some_and(Facts::is_unknown))
        {
            sentence.push(rich![" At worst, ", self.subject(*node), " is ", show::facts(ceiling), "."]);
        }
        let at = ceilings.first().and_then(|&(node, _)| self.cx.place_of(self.term(node)));
        let step = Step { at, ..Step::new(sentence) }.change(Change::Clear { table: 0 });
        ceilings.iter().fold(step, |step, &(node, _)| step.change(self.phi_row(node, &None, "")))
    }
}
