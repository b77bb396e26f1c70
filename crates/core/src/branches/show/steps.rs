//! The steps of `branches`: those of bits and edges, of induction, and of each proof.

use std::collections::BTreeMap;

use crate::branches::invariants::Held;
use crate::branches::{Branches, Candidate, Check};
use crate::context::Context;
use crate::flow::Loop;
use crate::known_bits::{CYCLE_TABLE, EDGE_TABLE};
use crate::report::{Change, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{Piece, Rich};

static TABLES: &[TableHeading] =
    &[CYCLE_TABLE, EDGE_TABLE, TableHeading { title: "Guessed invariants", columns: &["loop", "relation"] }];

pub(super) fn trace(cx: &Context) -> Trace {
    let mut trace = Trace { tables: TABLES, ..Trace::default() };
    let branches = Branches::find(cx, Some(&mut trace), None);
    let noted = trace
        .steps
        .iter()
        .flat_map(|step| &step.changes)
        .filter_map(|it| if let Change::Annotate(place, _) = it { Some(*place) } else { None });
    let mut finished = BTreeMap::from_iter(noted.map(|place| (place, Rich::default())));
    for (place, text) in branches.listing() {
        let all = finished.entry(place).or_default();
        all.push(rich![if all.is_empty() { "" } else { "  " }, text]);
    }
    let last = finished.into_iter().fold(
        Step::new("Nothing more follows. The checks that are left are open."),
        |step, (place, text)| step.annotate(place, text),
    );
    trace.append(Trace { steps: vec![last], ..Trace::default() });
    trace
}

pub(in crate::branches) fn again() -> Step {
    Step::new("Relations have shown something new, so bits, ranges and edges are worked out again from that.")
        .change(Change::Clear { table: 1 })
}

impl Branches<'_> {
    pub(in crate::branches) fn steps_of_induction(
        &self,
        this: Loop,
        old: Option<Held>,
        new: Option<Held>,
    ) -> Vec<Step> {
        let (header, new) = (self.cx.loops()[this].header, new.unwrap_or_default());
        let step = |(place, candidate): (usize, &Candidate)| {
            let (key, relation) =
                (u64::from(this.as_u32()) << 8 | place as u64, Piece::Code(self.spelled(&candidate.form)));
            let step = match old {
                None => Step::new(rich![
                    relation.clone(),
                    " holds on entry to ",
                    self.cx.block(header),
                    ". Guess that it always does."
                ])
                .change(Change::Put {
                    table: 2,
                    key,
                    cells: vec![self.cx.block(header).into(), relation.into()],
                }),
                Some(_) => Step::new(rich![
                    relation,
                    " is not shown to hold on the next trip, so that guess is dropped."
                ])
                .change(Change::Remove { table: 2, key }),
            };
            step.at(header)
        };
        old.map_or(new, |old| old.without(new)).among(&self.candidates[this]).map(step).collect()
    }

    pub(in crate::branches) fn steps_of_proof(&self, check: &Check) -> Vec<Step> {
        let (place, label) = self.check_annotation(check);
        let mut steps = vec![Step::new(rich!["Do relations settle ", self.code(check.term), "?"]).at(place)];
        for (cases, links) in check.proof.iter().flatten() {
            steps.extend(
                (!cases.is_empty()).then(|| Step::new(self.case_opening(cases).with(":")).at(place).depth(1)),
            );
            steps.extend(self.telling(links).map(|link| {
                Step::new(self.link(link).with("."))
                    .at(place)
                    .reading(self.place_of_link(link))
                    .depth(1 + link.depth)
            }));
        }
        steps.push(Step::new(rich!["So ", self.conclusion(check), "."]).at(place).annotate(place, label));
        steps
    }
}
