//! Why an instruction stays or goes, and the overview of a function.

use irlens_ir::Inst;

use super::Narrator;
use crate::gvn::MEMORY_STATE;
use crate::gvn::draft::{AdditionKind, Holder, Reason};
use crate::gvn::events::{Event, Obstacle, Recorder};
use crate::gvn::table::{Number, Operator};
use crate::meaning::{Op, Term};
use crate::report::Place;
use crate::rich;
use crate::view::Section;
use crate::view::{Action, Explanation, Piece, Rich, Switch};

/// A list of values is cut after this many.
const MOST_LISTED: usize = 60;

fn switch_on(label: &str, switch: &Switch) -> Piece {
    Piece::button(label, Action::Set { switch: switch.name.into(), value: "on".into() })
}

impl Narrator<'_> {
    pub fn overview(&self) -> Explanation {
        let stores = self
            .function
            .insts
            .keys()
            .flat_map(|inst| self.meaning.terms_of(inst))
            .filter(|&&term| self.meaning[term].op == Op::Store);
        let redundant: Vec<Term> = self
            .named_terms()
            .chain(stores.copied())
            .filter(|&term| self.draft.replacements[term].is_some())
            .collect();
        let removed = redundant.iter().filter(|&&term| self.is_removed(term)).count();
        let mut explanation = Explanation::new(match redundant.len() {
            0 => "No value is redundant.".to_owned(),
            1 => "1 value is redundant.".to_owned(),
            count => format!("{count} values are redundant."),
        });
        let row = |&term: &Term| {
            let (by, reason) = self.draft.replacements[term]?;
            Some(vec![self.subject(term), self.holder(by), self.reason(reason)])
        };
        if !redundant.is_empty() {
            explanation.table(
                &["value", "is", "because"],
                redundant.iter().take(MOST_LISTED).filter_map(row).collect(),
            );
        }
        if removed < redundant.len() {
            explanation.paragraph(format!(
                "In MIR only an instruction that repeats its leader can be removed, and that is {} of these. The rest stay, marked with `=`.",
                if removed == 0 { "none".to_owned() } else { removed.to_string() }
            ));
        }
        if removed > 0 {
            let label = if removed == redundant.len() {
                "Remove them".to_owned()
            } else {
                format!("Remove {removed} of them")
            };
            explanation.paragraph(Piece::button(
                label,
                Action::Rewrite { command: crate::gvn::ABOUT.command.into() },
            ));
        }
        let stays =
            |&term: &Term| self.meaning[term].op == Op::Load && self.draft.replacements[term].is_none();
        let loads: Vec<Term> = self.named_terms().filter(stays).collect();
        if !loads.is_empty() {
            explanation.heading("Loads that stay");
            explanation.paragraph(self.listed(&loads));
        }
        if !self.switches.memory_state {
            explanation.paragraph(rich![
                "Memory state is off, so every load is unique. ",
                switch_on("Switch it on", &MEMORY_STATE)
            ]);
        }
        explanation
    }

    fn listed(&self, terms: &[Term]) -> Rich {
        let more = (terms.len() > MOST_LISTED)
            .then(|| Rich::from(format!("and {} more", terms.len() - MOST_LISTED)));
        Rich::join(terms.iter().take(MOST_LISTED).map(|&term| self.cx.term(term).into()).chain(more), ", ")
    }

    pub fn explain(&self, place: Place) -> Explanation {
        let inst = place.inst(self.function);
        let is_access = |term: &Term| matches!(self.meaning[*term].op, Op::Load | Op::Store);
        let term = place
            .value()
            .map(Term::from)
            .or_else(|| self.meaning.terms_of(inst?).iter().copied().find(is_access));
        let Some((term, number)) = term.and_then(|term| Some((term, self.final_number(term)?))) else {
            return self.explain_unnumbered(place);
        };
        let subject = self.subject(term);
        let mut explanation =
            Explanation::new(match (self.draft.replacements[term], &self.meaning[term].op) {
                (Some(_), _) if self.is_removed(term) => rich!["Why is ", subject.clone(), " redundant?"],
                (Some((by, _)), _) => rich!["Why does ", subject.clone(), " equal ", self.holder(by), "?"],
                (None, Op::Load) => rich!["Why does ", subject.clone(), " stay?"],
                _ => rich!["Why is ", subject.clone(), " ", self.number(number), "?"],
            });
        match inst {
            _ if let Some((by, reason @ Reason::Unreachable)) = self.draft.replacements[term] => explanation
                .paragraph(rich![
                    self.opening(term),
                    " may as well be ",
                    self.holder(by),
                    ", because ",
                    self.reason(reason),
                    "."
                ]),
            Some(inst) if self.table[number].expression.operator != Operator::Unique(term) => {
                self.retell(&mut explanation, inst, term, number)
            }
            _ => explanation.paragraph(rich![
                self.opening(term),
                " has a number of its own, because ",
                self.why_unique(term),
                ".",
                Piece::cause("number.unique")
            ]),
        }
        let is_peer = |&other: &Term| other != term && self.final_number(other) == Some(number);
        let peers: Vec<Term> = self.named_terms().filter(is_peer).collect();
        if !peers.is_empty() {
            explanation.paragraph(rich!["With the same number: ", self.listed(&peers), "."]);
        }
        if let Some(loss) = inst
            .and_then(|inst| self.claims.by_inst.get(&inst))
            .filter(|_| self.draft.replacements[term].is_none())
        {
            explanation.paragraph(rich![
                "It loses ",
                self.loss(loss),
                ", which what it now stands for does not claim."
            ]);
        }
        if self.staying_load(place).is_some() {
            explanation.sections.push(Section::Deferred("Testing causes and remedies".into()));
        }
        explanation
    }

    /// Runs the pass again, and tells what it did when it last visited the instruction.
    fn retell(&self, explanation: &mut Explanation, inst: Inst, term: Term, number: Number) {
        let (again, events) = Narrator::of(self.cx, self.switches, Recorder::only(inst));
        let events = events.into_steps();
        let blocked = events.iter().rev().find_map(|event| match event {
            Event::Blocked { obstacle: Obstacle::Missing(from), .. } => Some(*from),
            _ => None,
        });
        let stays = self.draft.replacements[term].is_none();
        if stays {
            explanation.paragraph(rich![
                self.opening(term),
                " is ",
                self.definition(number),
                ", which is ",
                self.number(number),
                "."
            ]);
        }
        for event in events {
            match event {
                Event::Clobber { at_end_of, from, query, clobber, .. }
                    if at_end_of.is_none() || (stays && at_end_of == blocked) =>
                {
                    explanation.heading(at_end_of.map_or("The walk through memory".into(), |block| {
                        rich!["The walk from the end of ", self.cx.block(block)]
                    }));
                    again.memory.explain_walk(explanation, from, &query, clobber);
                }
                Event::Walk(_) => {}
                Event::Numbered { .. } | Event::Leads { .. } if stays => {}
                event => explanation.paragraph(again.narrate(event).sentence),
            }
        }
        if stays && self.meaning[term].op != Op::Store {
            self.conclude(explanation, term, number);
        }
    }

    fn conclude(&self, explanation: &mut Explanation, term: Term, number: Number) {
        explanation.paragraph(rich![
            "Nothing with ",
            self.number(number),
            " dominates it, so it stays.",
            Piece::cause("number.no-leader")
        ]);
        if self.meaning[term].op != Op::Load {
            return;
        }
        let load = &self.table[number].expression;
        let reads_there = |&other: &Term| {
            let other =
                self.final_number(other).filter(|&it| it != number).map(|it| &self.table[it].expression);
            other.is_some_and(|other| other.operator == load.operator && other.operands == load.operands)
        };
        let others: Vec<Term> = self.named_terms().filter(reads_there).collect();
        if !others.is_empty() {
            explanation.paragraph(rich![
                "The same address is read, in another state or as another type, by ",
                self.listed(&others),
                "."
            ]);
        }
    }

    /// The load that a place is or holds, if it stays.
    pub fn staying_load(&self, place: Place) -> Option<Term> {
        let load = self
            .meaning
            .terms_of(place.inst(self.function)?)
            .iter()
            .copied()
            .find(|&term| self.meaning[term].op == Op::Load)?;
        (self.numbers[load].is_some()
            && self.draft.replacements[load].is_none()
            && place.value().is_none_or(|value| self.draft.replacements[value.into()].is_none()))
        .then_some(load)
    }

    fn explain_unnumbered(&self, place: Place) -> Explanation {
        let block = place.block(self.function);
        let subject =
            place.inst(self.function).map_or_else(|| self.cx.block(block), |inst| self.cx.inst(inst));
        let mut explanation = Explanation::new(subject);
        let ssa = self.memory.ssa();
        explanation.paragraph(match place.inst(self.function) {
            _ if !self.cx.cfg().is_reachable(block) => {
                "Nothing is numbered here, because no path from the entry leads here.".into()
            }
            Some(inst) => rich![
                "It has no value to number. Before it, memory is as of ",
                self.memory.state(ssa.before(inst)),
                "."
            ],
            None => rich![
                "At its start memory is as of ",
                self.memory.state(ssa.at_start(block)),
                ", and at its end as of ",
                self.memory.state(ssa.at_end(block)),
                "."
            ],
        });
        if place == Place::Block(block) {
            for (added, addition) in &self.draft.additions {
                if matches!(addition.kind, AdditionKind::Phi { block: own, .. } if own == block) {
                    explanation.paragraph(rich![
                        self.narrate(Event::Added(added)).sentence,
                        " It is for ",
                        self.holder(Holder::Term(addition.made_for)),
                        "."
                    ]);
                }
            }
        }
        explanation
    }
}
