//! The classic matcher's attempt, as a checklist, as annotations and as steps.

use super::{LoopReport, branch_annotations, loop_label};
use crate::flow::Loop;
use crate::induction::algebra::Expr;
use crate::induction::classic::unsplittable_entry;
use crate::induction::classic::{Attempt, Bump, Requirement};
use crate::induction::count::Trips;
use crate::meaning::Term;
use crate::report::{Annotation, Change, Place, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{Check, Explanation, Piece, Rich, Section, Tone};
use irlens_ir::Block;

static TABLES: [TableHeading; 1] = [TableHeading { title: "Conditions", columns: &["", "condition"] }];

fn wanted(requirement: Requirement) -> &'static str {
    match requirement {
        Requirement::Preheader => "The loop has a preheader, or can be given one",
        Requirement::OneLatch => "It has one latch",
        Requirement::ControllingExit => "One exit controls it",
        Requirement::Bump => "A header PHI gets back itself plus an immediate",
        Requirement::Compare => "The exit branches on a compare",
        Requirement::OneOperand => "Exactly one operand of the compare is such a sum",
    }
}

impl LoopReport<'_> {
    /// The count, where the matched register alone decides it.
    pub(super) fn matched_trips(&self, this: Loop, attempt: &Attempt) -> Option<Expr> {
        let evolution = self.evolution.borrow();
        let count = attempt.induction().map(|_| evolution.count_for(this))?;
        match count.trips {
            Trips::Exact { trips, .. } if count.tests.len() == 1 && count.last_iteration.is_some() => {
                Some(trips)
            }
            _ => None,
        }
    }

    fn bump(&self, bump: &Bump) -> Rich {
        let amount = Piece::Code(bump.amount.to_signed_string());
        rich![self.cx.term(bump.sum), " = ", self.cx.term(bump.register), " + ", amount]
    }

    /// A clause that says what was found for a requirement that was reached.
    pub(super) fn finding(&self, this: Loop, attempt: &Attempt, requirement: Requirement) -> Rich {
        let (cx, data) = (self.cx, &self.cx.loops()[this]);
        let blocks = |blocks: &[_]| Rich::join(blocks.iter().take(8).map(|&block| cx.block(block)), ", ");
        let bumps = |bumps: &[Bump]| Rich::join(bumps.iter().take(8).map(|bump| self.bump(bump)), ", ");
        let branches = |blocks: &[Block]| {
            let branch = |&block: &Block| {
                cx.function().last_inst(block).map_or_else(|| cx.block(block), |last| cx.inst(last))
            };
            Rich::join(blocks.iter().take(8).map(branch), " and ")
        };
        let defining =
            |term: Term| cx.meaning()[term].inst.map_or_else(|| cx.term(term), |inst| cx.inst(inst));
        let compare = || Rich::join(attempt.compare.map(defining), "");
        match (requirement, attempt.failed == Some(requirement)) {
            (Requirement::Preheader, false) if data.preheader.is_some() => blocks(data.preheader.as_slice()),
            (Requirement::Preheader, false) => rich!["one would be made after ", blocks(&data.entering)],
            (Requirement::Preheader, true) if data.entering.is_empty() => {
                "its header is the function's entry".into()
            }
            (Requirement::Preheader, true) => {
                rich![
                    branches(unsplittable_entry(cx, this).as_slice()),
                    " enters the loop, and is no plain branch"
                ]
            }
            (Requirement::OneLatch, false) => blocks(&data.latches),
            (Requirement::OneLatch, true) => rich![branches(&data.latches), " each branch back"],
            (Requirement::ControllingExit, false) => blocks(attempt.controlling.as_slice()),
            (Requirement::ControllingExit, true) if data.exits.is_empty() => "the loop has no exit".into(),
            (Requirement::ControllingExit, true) => {
                let exiting = data.exits.chunk_by(|one, next| one.0 == next.0).map(|edges| edges[0].0);
                rich!["the latch does not leave the loop, while ", branches(&Vec::from_iter(exiting)), " do"]
            }
            (Requirement::Bump, false) => bumps(&attempt.bumps),
            (Requirement::Bump, true) => {
                let phis = cx.meaning().terms_in(cx.function(), data.header);
                let next = phis
                    .flat_map(|phi| cx.meaning().incoming(phi))
                    .filter(|&(_, from)| from == data.latches[0]);
                match Rich::join(next.take(8).map(|(next, _)| defining(next)), " and ") {
                    none if none.is_empty() => "the header has no PHI".into(),
                    all => rich![
                        "what comes round, ",
                        all,
                        ", is not directly an add of its PHI and an immediate"
                    ],
                }
            }
            (Requirement::Compare, false) => Rich::join(
                attempt.compare.map(|compare| Piece::Code(cx.meaning().expression(cx.function(), compare))),
                "",
            ),
            (Requirement::Compare, true) => {
                rich![branches(attempt.controlling.as_slice()), " does not test an integer compare"]
            }
            (Requirement::OneOperand, false) if attempt.is_rewritten => {
                rich![compare(), " reads the PHI, and would be made to read ", bumps(&attempt.compared)]
            }
            (Requirement::OneOperand, false) => bumps(&attempt.compared),
            (Requirement::OneOperand, true) if attempt.compared.is_empty() => {
                rich![compare(), " does not directly read the result of such an add"]
            }
            (Requirement::OneOperand, true) => rich!["both operands of ", compare(), " are such sums"],
        }
    }

    pub(super) fn add_checklist(&self, this: Loop, attempt: &Attempt, explanation: &mut Explanation) {
        let item = |requirement: Requirement| match attempt.failed {
            Some(failed) if failed < requirement => (Check::NotReached, wanted(requirement).into()),
            failed => (
                if failed == Some(requirement) { Check::Failed } else { Check::Passed },
                rich![
                    wanted(requirement),
                    ": ",
                    self.finding(this, attempt, requirement),
                    Rich(
                        (attempt.failed == Some(requirement))
                            .then(|| Piece::cause(requirement))
                            .into_iter()
                            .collect()
                    )
                ],
            ),
        };
        explanation.sections.push(Section::Checklist(Requirement::ALL.map(item).into()));
        if let Some(bump) = attempt.induction() {
            let rows = [
                ("register", self.cx.term(bump.register)),
                ("bump", Piece::Code(bump.amount.to_signed_string())),
                (
                    "add",
                    self.cx.meaning()[bump.sum]
                        .inst
                        .map_or_else(|| self.cx.term(bump.sum), |inst| self.cx.inst(inst)),
                ),
            ];
            explanation.table(
                &[],
                rows.into_iter().map(|(label, found)| vec![label.into(), found.into()]).collect(),
            );
        }
    }

    pub(super) fn match_in_brief(&self, this: Loop, attempt: &Attempt) -> Rich {
        let Some(bump) = attempt.induction() else {
            return Rich::join(
                attempt.failed.map(|failed| rich!["no match, since ", self.finding(this, attempt, failed)]),
                "",
            );
        };
        let trips = self.matched_trips(this, attempt).map(|_| {
            let evolution = self.evolution.borrow();
            rich![", ", evolution.trips_in_brief(evolution.count_for(this))]
        });
        rich!["induction register ", self.cx.term(bump.register), trips.unwrap_or_default()]
    }

    pub(super) fn classic_annotations(&self, this: Loop, attempt: &Attempt) -> Vec<Annotation> {
        let header = rich![loop_label(self.cx, this), ": ", self.match_in_brief(this, attempt)];
        let marks = attempt.induction().into_iter().flat_map(|bump| {
            let amount = rich!["bump ", Piece::Code(bump.amount.to_signed_string())];
            [(bump.register, Piece::label("induction register", Tone::Good).into()), (bump.sum, amount)]
        });
        let marks = marks.filter_map(|(term, text)| Some((self.cx.place_of(term)?, text)));
        marks.chain([(self.cx.loops()[this].header.into(), header)]).collect()
    }

    pub(super) fn classic_trace(&self) -> Trace {
        let mut sink = Sink::listening();
        let attempts: Vec<_> =
            self.cx.loops().all().map(|this| Attempt::on(self.cx, this, &mut sink)).collect();
        sink.narrate(&TABLES, |(this, requirement)| {
            self.classic_step(this, &attempts[this.as_u32() as usize], requirement)
        })
    }

    fn classic_step(&self, this: Loop, attempt: &Attempt, requirement: Requirement) -> Step {
        let (cx, data) = (self.cx, &self.cx.loops()[this]);
        let has_failed = attempt.failed == Some(requirement);
        let verdict =
            if has_failed { Piece::label("no", Tone::Bad) } else { Piece::label("yes", Tone::Good) };
        let sentence = rich![
            wanted(requirement),
            "? ",
            verdict.clone(),
            ": ",
            self.finding(this, attempt, requirement),
            "."
        ];
        let at = match requirement {
            Requirement::Preheader => data.preheader.map(Place::Block),
            Requirement::OneLatch => data.latches.first().copied().map(Place::Block),
            Requirement::ControllingExit => {
                attempt.controlling.and_then(|block| cx.function().last_inst(block)).map(Place::Inst)
            }
            Requirement::Bump => attempt.bumps.first().and_then(|bump| cx.place_of(bump.sum)),
            Requirement::Compare | Requirement::OneOperand => {
                attempt.compare.and_then(|compare| cx.place_of(compare))
            }
        };
        let mut step =
            Step::new(sentence).at(at.unwrap_or(data.header.into())).reading([data.header]).depth(1);
        let mut annotations = Vec::new();
        if requirement == Requirement::Preheader {
            step.sentence = rich!["Loop ", cx.block(data.header), ". ", step.sentence];
            step = step.depth(0).change(Change::Clear { table: 0 });
            annotations = branch_annotations(cx, this);
        }
        if has_failed || requirement == Requirement::OneOperand {
            annotations.extend(self.classic_annotations(this, attempt));
        }
        step.changes.extend(annotations.into_iter().map(|(place, text)| Change::Annotate(place, text)));
        step.change(Change::Push { table: 0, cells: vec![verdict.into(), wanted(requirement).into()] })
    }
}
