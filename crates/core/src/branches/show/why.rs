//! Why a check is settled, as a chain that a person can follow; and why a block is dead.

use irlens_ir::Block;

use crate::branches::linear::limits;
use crate::branches::prover::{Case, Proof};
use crate::branches::search::Link;
use crate::branches::system::Reason;
use crate::branches::{Branches, Check};
use crate::known_bits::{FixedPoint, show};
use crate::meaning::{Effects, Exit, Origin, Term};
use crate::report::Place;
use crate::rich;
use crate::view::{Explanation, Piece, Rich, Section};

/// A check is sought behind so many of the operations that make a branch's condition.
const MOST_LOOKED_AT: usize = 8;

impl<'a> Branches<'a> {
    /// The check at a place, or the first that the branch there rests on.
    pub(super) fn check_at(&self, place: Place) -> Option<&Check<'a>> {
        let (function, meaning, inst) =
            (self.cx.function(), self.cx.meaning(), place.inst(self.cx.function())?);
        let own = self
            .checks
            .iter()
            .find(|check| self.place(check) == place)
            .or(self.checks.iter().find(|check| check.inst == inst));
        let mut terms = match *meaning.exit(function[inst].block) {
            Exit::Branch { condition, .. } | Exit::ReturnIf { condition, .. }
                if place.value().is_none() && meaning.effects(inst).contains(Effects::CONTROL) =>
            {
                vec![condition]
            }
            _ => Vec::new(),
        };
        for next in 0..MOST_LOOKED_AT {
            terms.extend(terms.get(next).map(|&term| meaning[term].args.clone()).unwrap_or_default());
        }
        own.or_else(|| terms.iter().find_map(|&term| self.checks.iter().find(|check| check.term == term)))
    }

    pub(super) fn explain(&self, place: Place) -> Explanation {
        let (cx, block) = (self.cx, place.block(self.cx.function()));
        let mut explanation = match self.check_at(place) {
            Some(check) => self.explain_check(check),
            None if cx.function().last_inst(block).is_some_and(|last| place == last.into())
                && cx.cfg().successors(block).len() > 1 =>
            {
                self.explain_exit(block)
            }
            None => self.explain_no_wrap(place).unwrap_or_else(|| self.explain_block(block, place)),
        };
        if !self.is_live(block) && place != block.into() {
            explanation.paragraph(rich!["It lies in ", cx.block(block), ", which no run reaches."]);
        }
        explanation
    }

    pub(super) fn code(&self, term: Term) -> Piece {
        Piece::Code(self.cx.meaning().expression(self.cx.function(), term))
    }

    fn explain_check(&self, check: &Check) -> Explanation {
        let subject = self.place(check).value().map_or(self.code(check.term), |value| self.cx.value(value));
        let state = match check.always {
            Some(true) => " always holds",
            Some(false) => " never holds",
            None => " is open",
        };
        let mut explanation = Explanation::new(rich![subject, state]);
        match (&check.proof, check.always) {
            (Some(proof), _) => self.write_proof(check, proof, &mut explanation),
            (_, Some(_)) => {
                explanation.paragraph(rich!["Bits and ranges settle ", self.code(check.term), "."]);
                if !FixedPoint::prove_constant(self.cx, &self.settled, check.term, &mut explanation) {
                    explanation.paragraph("Only the edges that can be taken count for that.");
                }
            }
            _ => {
                explanation.paragraph(rich![
                    "Nothing that is known here decides ",
                    self.code(check.term),
                    "."
                ]);
                explanation
                    .sections
                    .push(Section::Deferred("Looking for an input, and for the missing fact".into()));
            }
        }
        explanation
    }

    fn explain_no_wrap(&self, place: Place) -> Option<Explanation> {
        let term = Term::from(place.value()?);
        let mut explanation = Explanation::new(rich![self.cx.term(term), " cannot wrap"]);
        for (is_signed, reading) in
            [(false, "As an unsigned number (`nuw`)"), (true, "As a signed number (`nsw`)")]
        {
            let Some(links) = self.why_no_wrap(term, is_signed) else { continue };
            explanation.paragraph(rich![reading, ", ", self.code(term), " fits its type."]);
            self.telling(&links).for_each(|link| explanation.line(link.depth, self.link(link)));
        }
        Some(explanation).filter(|it| !it.sections.is_empty())
    }

    pub(super) fn conclusion(&self, check: &Check) -> Rich {
        rich![self.code(check.term), if check.always == Some(true) { " holds" } else { " does not hold" }]
    }

    fn write_proof(&self, check: &Check, proof: &Proof, explanation: &mut Explanation) {
        for (cases, links) in proof {
            let links = Vec::from_iter(self.telling(links));
            let opening = self.case_opening(cases);
            if links.len() <= 3
                && links.iter().all(|link| link.depth == 0)
                && opening.is_empty()
                && !links.is_empty()
            {
                explanation.paragraph(rich![
                    Rich::join(links.iter().map(|link| self.link(link)), " and "),
                    ", so ",
                    self.conclusion(check),
                    "."
                ]);
                continue;
            }
            if !opening.is_empty() {
                explanation.paragraph(rich![
                    opening,
                    if links.is_empty() { ", the operands alone show it." } else { ":" }
                ]);
            }
            links.iter().for_each(|link| explanation.line(link.depth, self.link(link)));
            if proof.last().is_some_and(|last| std::ptr::eq(&last.0, cases)) {
                explanation.paragraph(rich![
                    if proof.len() > 1 { "So in every case " } else { "So " },
                    self.conclusion(check),
                    "."
                ]);
            }
        }
        let mut loops =
            Vec::from_iter(proof.iter().flat_map(|(_, links)| links).filter_map(|link| {
                if let Reason::Invariant(this) = link.reason { Some(this) } else { None }
            }));
        loops.sort();
        loops.dedup();
        loops.into_iter().for_each(|this| self.write_invariants(self.cx.loops()[this].header, explanation));
    }

    pub(super) fn case_opening(&self, cases: &[Case]) -> Rich {
        let case = |case: &Case| match *case {
            Case::Arm(select, taken) => {
                rich![self.cx.term(self.cx.meaning()[select].args[0]), format!(" is {taken}")]
            }
            Case::Operand(extreme, _, operand) => rich![self.cx.term(extreme), " is ", self.cx.term(operand)],
            Case::Edge(from, to) => rich![self.cx.block(to), " is entered from ", self.cx.block(from)],
        };
        if cases.is_empty() {
            Rich::default()
        } else {
            rich!["If ", Rich::join(cases.iter().map(case), " and ")]
        }
    }

    /// Without what a number's width alone says, and with each fact once.
    pub(super) fn telling<'l>(&self, links: &'l [Link<'l>]) -> impl Iterator<Item = &'l Link<'l>> {
        links.iter().enumerate().filter_map(move |(place, link)| {
            let is_obvious = matches!(link.reason, Reason::Range(_))
                && link.form.parts.iter().all(|&(reading, factor)| {
                    limits(self.cx.meaning()[reading.term].width(), reading.is_signed)
                        [usize::from(factor < 0)]
                        == -factor * link.form.constant
                });
            let is_repeated = links[..place]
                .iter()
                .any(|earlier| earlier.form == link.form && earlier.reason == link.reason);
            (!is_obvious && !is_repeated).then_some(link)
        })
    }

    pub(super) fn place_of_link(&self, link: &Link) -> Option<Place> {
        match link.reason {
            Reason::Condition(condition) => {
                self.cx.place_of(condition.claim.term()).or(match condition.origin {
                    Origin::Edge { from, .. } => Some(from.into()),
                    Origin::Assume(inst) => Some(inst.into()),
                })
            }
            Reason::Definition(term) | Reason::Range(term) | Reason::Sign(term) => self.cx.place_of(term),
            Reason::Invariant(this) => Some(self.cx.loops()[this].header.into()),
            Reason::Apart(_) | Reason::Case | Reason::Assumed => None,
        }
    }

    pub(super) fn link(&self, link: &Link) -> Rich {
        let (cx, fact) = (self.cx, Piece::Code(self.spelled(&link.form)));
        let line = self
            .place_of_link(link)
            .map(|place| format!("line {}", cx.line(place.span(cx.function()).start) + 1))
            .unwrap_or_default();
        match link.reason {
            Reason::Condition(condition) => {
                let (stated, is_sharpened) =
                    (condition.fact(cx.function(), cx.meaning()), !link.form.parts.is_empty());
                let gain = if stated.contains("!=") && is_sharpened {
                    rich![", hence ", fact]
                } else {
                    Rich::default()
                };
                rich![Piece::Code(stated), format!(" ({line})"), gain]
            }
            Reason::Definition(term) if link.form.parts.is_empty() => {
                rich!["both sides differ from one value by a number, as ", self.code(term), " does"]
            }
            Reason::Definition(term) if cx.meaning()[term].args.is_empty() => {
                rich![cx.term(term), " points into an object, so it is not null"]
            }
            Reason::Definition(term) => rich![fact, " (from ", self.code(term), format!(", {line})")],
            Reason::Sign(term) => rich![fact, " (by the sign of ", cx.term(term), ")"],
            Reason::Invariant(this) => {
                rich![fact, " (an invariant of ", cx.block(cx.loops()[this].header), ")"]
            }
            Reason::Apart([x, y]) => {
                rich!["The sides point into ", cx.term(x), " and ", cx.term(y), ", which do not overlap"]
            }
            Reason::Range(_) => rich![fact, " (by its range)"],
            Reason::Case => rich![fact, " (in this case)"],
            Reason::Assumed => rich![fact, " (assumed)"],
        }
    }

    fn write_invariants(&self, header: Block, explanation: &mut Explanation) {
        let relations =
            self.cx.loops().headed_by(header).map(|this| self.relations_round(this)).unwrap_or_default();
        if !relations.is_empty() {
            explanation.heading(rich!["The invariants of ", self.cx.block(header)]);
            explanation.paragraph("Each holds when the loop is entered. If all hold on one trip, each holds on the next. So they hold on every trip.");
            relations.into_iter().for_each(|relation| explanation.line(0, Piece::Code(relation)));
        }
    }

    fn explain_exit(&self, block: Block) -> Explanation {
        let (cx, mut explanation) =
            (self.cx, Explanation::new(rich!["The ways out of ", self.cx.block(block)]));
        if let Exit::Branch { condition: tested, .. } | Exit::Switch { value: tested, .. } =
            *cx.meaning().exit(block)
        {
            let facts =
                cx.function().last_inst(block).and_then(|last| self.bits.as_used(tested, last)).cloned();
            explanation.paragraph(rich![cx.term(tested), " is ", show::facts(&facts), " here."]);
        }
        let state = |to| {
            if !self.is_taken(block, to) {
                "never"
            } else if self.exit_annotation(block).is_some()
                && cx.cfg().successors(block).iter().all(|&it| it == to || !self.is_taken(block, it))
            {
                "always"
            } else {
                "open"
            }
        };
        explanation.table(
            &["To", "Taken"],
            cx.cfg()
                .successors(block)
                .iter()
                .map(|&to| vec![cx.block(to).into(), state(to).into()])
                .collect(),
        );
        explanation
    }

    fn explain_block(&self, block: Block, place: Place) -> Explanation {
        let (cx, is_live) = (self.cx, self.is_live(block));
        let mut explanation =
            Explanation::new(rich![cx.block(block), if is_live { " may be reached" } else { " is dead" }]);
        if place != block.into() {
            explanation.paragraph(rich![
                cx.piece(place),
                " is no check. A check is a compare of integers or pointers, or an overflow flag."
            ]);
        }
        if !is_live && cx.cfg().predecessors(block).is_empty() {
            explanation.paragraph("No edge leads to it.");
        }
        for &from in cx.cfg().predecessors(block).iter().filter(|&&from| !self.is_taken(from, block)) {
            let cause = match cx.function().last_inst(from).filter(|_| self.is_live(from)) {
                Some(branch) => rich![cx.inst(branch), " never goes here"],
                None => "that block is dead".into(),
            };
            explanation.line(0, rich!["The edge from ", cx.block(from), " is never taken: ", cause, "."]);
        }
        self.write_invariants(block, &mut explanation);
        explanation
    }
}
