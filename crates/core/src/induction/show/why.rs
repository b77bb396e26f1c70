//! Why a loop has its count, and a value its recurrence.

use irlens_ir::Block;

use super::phrases::method_sentence;
use super::{LoopReport, Narrator};
use crate::flow::Loop;
use crate::induction::algebra::ExprKind;
use crate::induction::chains::Site;
use crate::induction::count::Trips;
use crate::induction::exits::Test;
use crate::induction::solve::Outcome;
use crate::meaning::{Exit, Op, Term};
use crate::report::Place;
use crate::view::{Action, Explanation, Mode, Piece, Rich, counted};
use crate::{promote, rich};

/// Lists and derivations are cut after this many lines.
const MOST_LINES: usize = 40;

impl LoopReport<'_> {
    pub(super) fn explain_function(&self) -> Explanation {
        let (cx, loops) = (self.cx, self.cx.loops());
        let mut explanation = match loops.all().len() {
            0 => Explanation::new("This function has no loop"),
            1 => self.explain_loop(Loop::from_u32(0)),
            count => {
                let mut explanation = Explanation::new(counted(count, "loop"));
                self.add_promotion_notice(None, &mut explanation);
                for this in loops.all().take(MOST_LINES) {
                    explanation.line(
                        loops[this].depth - 1,
                        rich![cx.block(loops[this].header), ": ", self.in_brief(this, self.mode)],
                    );
                }
                if count > MOST_LINES {
                    explanation.line(0, format!("and {} more", count - MOST_LINES));
                }
                explanation
            }
        };
        for &(from, to) in loops.irreducible_edges().iter().take(MOST_LINES) {
            explanation.paragraph(self.irreducible(from, to));
        }
        explanation
    }

    fn irreducible(&self, from: Block, to: Block) -> Rich {
        let (from, to) = (self.cx.block(from), self.cx.block(to));
        let edge = rich!["The edge ", from, " → ", to.clone(), " closes an irreducible cycle. "];
        rich![edge, "It can be entered without passing ", to, ", so it has no header, and no trip count."]
    }

    fn in_brief(&self, this: Loop, mode: Mode) -> Rich {
        let evolution = self.evolution.borrow();
        match mode {
            Mode::Llvm => self.match_in_brief(this, &self.attempt(this)),
            _ => evolution.trips_in_brief(evolution.count_for(this)),
        }
    }

    pub(super) fn explain(&self, place: Place) -> Explanation {
        let (cx, block) = (self.cx, place.block(self.cx.function()));
        let this = cx.loops().innermost(block);
        let decides = |value| match *cx.meaning().exit(block) {
            Exit::Branch { condition, .. } => condition == Term::from(value),
            _ => false,
        };
        match (place, this) {
            (Place::Value(value), _)
                if self.mode == Mode::Precise
                    && cx.cfg().is_reachable(block)
                    && !(decides(value) && self.is_exiting(block)) =>
            {
                let mut explanation = self.evolution.borrow_mut().explain_value(value.into(), block);
                if let Some(this) = this {
                    explanation.paragraph(rich![
                        "Its loop ",
                        cx.block(cx.loops()[this].header),
                        ": ",
                        self.in_brief(this, self.mode),
                        "."
                    ]);
                    self.add_promotion_notice(Some(this), &mut explanation);
                }
                explanation
            }
            (_, Some(this)) => self.explain_loop(this),
            (_, None) => {
                let mut explanation = Explanation::new(rich![cx.block(block), " is in no natural loop"]);
                let own =
                    cx.loops().irreducible_edges().iter().filter(|&&(from, to)| from == block || to == block);
                own.take(MOST_LINES)
                    .for_each(|&(from, to)| explanation.paragraph(self.irreducible(from, to)));
                explanation
            }
        }
    }

    fn is_exiting(&self, block: Block) -> bool {
        let loops = self.cx.loops();
        loops
            .innermost(block)
            .is_some_and(|this| self.cx.cfg().successors(block).iter().any(|&to| !loops.contains(this, to)))
    }

    fn explain_loop(&self, this: Loop) -> Explanation {
        let header = self.cx.block(self.cx.loops()[this].header);
        let mut explanation = Explanation::new(rich!["Loop ", header, ": ", self.in_brief(this, self.mode)]);
        self.add_promotion_notice(Some(this), &mut explanation);
        let (other, name, word) = match self.mode {
            Mode::Llvm => {
                self.add_checklist(this, &self.attempt(this), &mut explanation);
                if !self.cx.function().is_mir() {
                    explanation.paragraph("This is the matcher of Hexagon's `hwloops`, which never runs on IR. There, LLVM's ScalarEvolution knows more.");
                }
                (Mode::Precise, "Precise mode", "precise")
            }
            _ => {
                self.add_structure(this, &mut explanation);
                self.evolution.borrow_mut().add_derivation(this, &mut explanation);
                (Mode::Llvm, "Hexagon's matcher", "llvm")
            }
        };
        explanation.heading(name);
        let show = Piece::button("Show", Action::Set { switch: "mode".into(), value: word.into() });
        explanation.paragraph(rich![self.in_brief(this, other), " ", show]);
        explanation
    }

    fn add_structure(&self, this: Loop, explanation: &mut Explanation) {
        let (cx, data) = (self.cx, &self.cx.loops()[this]);
        let list = |parts: Vec<Rich>| match parts.len() {
            0 => "none".into(),
            count => Rich::join(parts.into_iter().take(MOST_LINES), ", ").with(if count > MOST_LINES {
                ", …"
            } else {
                ""
            }),
        };
        let blocks = |blocks: &[Block]| list(blocks.iter().map(|&block| cx.block(block).into()).collect());
        let exits = data.exits.iter().map(|&(from, to)| rich![cx.block(from), " → ", cx.block(to)]);
        let rows = [
            ("preheader", blocks(data.preheader.as_slice())),
            ("latches", blocks(&data.latches)),
            ("exits", list(exits.collect())),
        ];
        let parent = data.parent.map(|parent| ("inside", blocks(&[cx.loops()[parent].header])));
        explanation.table(
            &[],
            rows.into_iter().chain(parent).map(|(label, blocks)| vec![label.into(), blocks]).collect(),
        );
    }

    /// Unoptimised code keeps its counters in stack slots, where no analysis of values sees them.
    fn add_promotion_notice(&self, only: Option<Loop>, explanation: &mut Explanation) {
        let (cx, loops) = (self.cx, self.cx.loops());
        let is_wanted =
            |block| only.map_or(loops.innermost(block).is_some(), |this| loops.contains(this, block));
        let slots = promote::slots_stored_in(cx, is_wanted);
        if !slots.is_empty() {
            let names = Rich::join(slots.iter().take(8).map(|&slot| cx.value(slot)), ", ");
            let button =
                Piece::button("Promote stack slots to SSA", Action::Rewrite { command: "promote".into() });
            let notice = "Variables that change in the loop live in stack slots, as in `clang -O0` output, so there is no PHI to follow: ";
            explanation.paragraph(rich![notice, names, ". `promote` turns them into SSA values. ", button]);
        }
    }
}

impl Narrator<'_> {
    fn add_derivation(&mut self, this: Loop, explanation: &mut Explanation) {
        let (count, variables) = (self.count_for(this).clone(), self.describe_phis(this));
        if !variables.is_empty() {
            explanation.heading("Induction variables");
            let row = |(phi, text): (Term, String)| vec![self.cx.term(phi).into(), Piece::Code(text).into()];
            explanation.table(&[], variables.into_iter().take(MOST_LINES).map(row).collect());
        }
        explanation.heading("Trip count");
        count.tests.iter().take(MOST_LINES).for_each(|test| self.add_test(test, explanation));
        if !count.guards.is_empty() {
            explanation.line(0, "Known on entry:");
            count.guards.iter().for_each(|guard| explanation.line(1, self.cx.condition(guard)));
        }
        explanation.paragraph(match (self.cause(&count), count.tests.len()) {
            (Some(cause), _) => rich!["There is no exact count: ", cause, "."],
            (None, 1) => "The header runs once more than the back edge is taken.".into(),
            (None, _) => {
                "The first test to hold ends the loop. The header runs once more than the back edge is taken."
                    .into()
            }
        });
        let is_number =
            matches!(count.trips, Trips::Exact { trips, .. } if self.algebra.as_constant(trips).is_some());
        let bounds = count
            .at_most
            .map(|bound| self.code(bound))
            .into_iter()
            .chain(count.most_trips.as_ref().map(Piece::code));
        let mut bounds = Vec::from_iter(bounds.filter(|_| !is_number));
        bounds.dedup();
        if !bounds.is_empty() {
            explanation.paragraph(rich!["It is at most ", Rich::join(bounds, ", and at most "), "."]);
        }
        if count.must_progress && count.last_iteration.is_none() {
            explanation.paragraph("The loop has no side effects and is `mustprogress`, so running for ever would be undefined behaviour.");
        }
        if count.may_never_end() && (count.most_trips.is_some() || matches!(count.trips, Trips::Exact { .. }))
        {
            explanation.paragraph("That holds whenever the loop ends, but it may never end.");
        }
        self.add_plot(this, &count, explanation);
    }

    fn add_test(&mut self, test: &Test, explanation: &mut Explanation) {
        explanation.line(0, self.test_heading(test));
        if let Some((leaves, site)) = test.leaves
            && let ExprKind::Compare(_, left, right) = self.algebra[leaves].kind
        {
            for side in [left, right] {
                if let Some(text) =
                    (!self.is_invariant(side, site.this)).then(|| self.notation(side, site, 0)).flatten()
                {
                    explanation.line(1, rich![self.code(side), " is ", Piece::Code(text)]);
                }
            }
        }
        explanation.line(1, self.test_result(test));
        if let Outcome::Solved(solution) = &test.outcome {
            explanation.line(2, method_sentence(solution.method));
        }
        if !test.is_always_made {
            explanation.line(1, "an iteration can skip this test");
        }
    }

    fn explain_value(&mut self, term: Term, block: Block) -> Explanation {
        let name = self.cx.term(term);
        let Some(text) = self.describe(term, block) else {
            let mut explanation = Explanation::new(rich![name, " has no recurrence"]);
            explanation.paragraph(rich![self.why_not_described(term, block), "."]);
            return explanation;
        };
        let mut explanation = Explanation::new(rich![name, ": ", Piece::Code(text)]);
        let (mut waiting, mut shown) = (vec![(term, 0)], Vec::new());
        while let Some((term, depth)) = waiting.pop().filter(|_| shown.len() < MOST_LINES) {
            let defining = self.cx.meaning()[term]
                .block
                .filter(|&block| self.cx.cfg().is_reachable(block) && !shown.contains(&term));
            let Some(text) = defining.and_then(|block| self.describe(term, block)) else { continue };
            let reason = match self.phis.contains_key(&term) {
                true => self.what_phi_does(term),
                false => rich![
                    self.cx.term(term),
                    " = ",
                    Piece::Code(self.cx.meaning().expression(self.cx.function(), term))
                ],
            };
            explanation.line(depth, rich![reason, ": ", Piece::Code(text)]);
            shown.push(term);
            waiting.extend(self.named_inputs(term).into_iter().rev().map(|input| (input, depth + 1)));
        }
        explanation
    }

    fn why_not_described(&mut self, term: Term, block: Block) -> Rich {
        let Some(this) = self.cx.loops().innermost(block) else {
            return "It is not defined in a loop".into();
        };
        if !self.is_scalar(term) {
            return "Only integers and pointers have recurrences".into();
        }
        let site = Site { this, block, root: term };
        let seen = self.seen(term, site);
        match self.chain(seen, site, &mut Vec::new()) {
            Err(part) => self.why_no_recurrence(part),
            Ok(chain) if chain.len() == 1 => "It is the same in every iteration".into(),
            Ok(_) => "It is made from a narrower counter, which may wrap".into(),
        }
    }

    /// The nearest named values that a term is made from.
    pub fn named_inputs(&self, term: Term) -> Vec<Term> {
        let meaning = self.cx.meaning();
        let (mut named, mut waiting) = (Vec::new(), vec![term]);
        for _ in 0..MOST_LINES {
            let Some(user) = waiting.pop() else { break };
            for &input in meaning[user].args.iter().take(MOST_LINES) {
                match self.value_named(input) {
                    Some(_) => named.push(input),
                    None if matches!(meaning[input].op, Op::Phi(_)) => {}
                    None => waiting.push(input),
                }
            }
        }
        named
    }
}
