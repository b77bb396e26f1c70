//! The loops as JSON.

use serde::Serialize;

use super::LoopReport;
use crate::flow;
use crate::induction::algebra::Expr;
use crate::induction::count::Trips;
use crate::report::Edge;
use crate::report::Whereabouts;
use crate::view::Mode;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LoopFacts {
    loops: Vec<Loop>,
    irreducible_edges: Vec<Edge>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Loop {
    header: String,
    /// Digits, or an expression to read; null where no exact count is known.
    trip_count: Option<String>,
    parent: Option<String>,
    preheader: Option<String>,
    latches: Vec<String>,
    exits: Vec<Edge>,
    /// Only in LLVM mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    induction_register: Option<Option<InductionRegister>>,
    /// Only in precise mode, as are the next three.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    induction_variables: Option<Vec<InductionVariable>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    max_trip_count: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    may_never_end: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    assumed: Option<AssumedCount>,
    /// Where there is no exact count, an expression that the count does not exceed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    at_most: Option<String>,
    /// The trip count's expression, for programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "Formula"))]
    formula: Option<serde_json::Value>,
    /// Why there is no exact count.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    cause: Option<String>,
    #[serde(flatten)]
    whereabouts: Whereabouts,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct InductionRegister {
    register: String,
    bump: String,
    add: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct InductionVariable {
    name: String,
    recurrence: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct AssumedCount {
    trip_count: String,
    assumptions: Vec<String>,
}

impl LoopReport<'_> {
    pub(super) fn facts(&self) -> LoopFacts {
        let (function, loops) = (self.cx.function(), self.cx.loops());
        let edges = |edges: &[_]| edges.iter().map(|&edge| Edge::of(function, edge)).collect();
        let each = loops.all().map(|this| {
            let (data, name) = (&loops[this], |block| function.block_name(block));
            let mut facts = Loop {
                whereabouts: Whereabouts::of(self.cx, data.header),
                header: name(data.header),
                parent: data.parent.map(|parent| name(loops[parent].header)),
                preheader: data.preheader.map(name),
                latches: data.latches.iter().copied().map(name).collect(),
                exits: edges(&data.exits),
                ..Loop::default()
            };
            match self.mode {
                Mode::Llvm => self.add_match(this, &mut facts),
                _ => self.add_evolution(this, &mut facts),
            }
            facts
        });
        LoopFacts { loops: each.collect(), irreducible_edges: edges(loops.irreducible_edges()) }
    }

    fn add_trip_count(&self, trips: Expr, facts: &mut Loop) {
        let evolution = self.evolution.borrow();
        facts.trip_count = Some(evolution.text(trips));
        if evolution.algebra.as_constant(trips).is_none() {
            facts.formula = Some(evolution.algebra.formula(trips, &|term| evolution.name(term)));
        }
    }

    fn add_match(&self, this: flow::Loop, facts: &mut Loop) {
        let (attempt, evolution) = (self.attempt(this), self.evolution.borrow());
        facts.induction_register = Some(attempt.induction().map(|bump| InductionRegister {
            register: evolution.name(bump.register),
            bump: bump.amount.to_signed_string(),
            add: evolution.name(bump.sum),
        }));
        facts.cause = attempt.failed.map(|failed| self.finding(this, &attempt, failed).to_string());
        self.matched_trips(this, &attempt).inspect(|&trips| self.add_trip_count(trips, facts));
    }

    fn add_evolution(&self, this: flow::Loop, facts: &mut Loop) {
        let described = self.evolution.borrow_mut().describe_phis(this);
        let evolution = self.evolution.borrow();
        let variable = |(phi, recurrence)| InductionVariable { name: evolution.name(phi), recurrence };
        let count = evolution.count_for(this);
        facts.induction_variables = Some(described.into_iter().map(variable).collect());
        facts.max_trip_count = Some(count.most_trips.as_ref().map(ToString::to_string));
        facts.at_most = count.at_most.map(|bound| evolution.text(bound));
        facts.may_never_end = Some(count.may_never_end());
        facts.cause = evolution.cause(count).map(|cause| cause.to_string());
        match count.trips {
            Trips::Exact { trips, .. } => self.add_trip_count(trips, facts),
            Trips::Assumed { trips, ref assumptions } => {
                let assumptions =
                    assumptions.iter().map(|each| evolution.assumption(each).to_string()).collect();
                facts.assumed = Some(AssumedCount { trip_count: evolution.text(trips), assumptions });
            }
            Trips::Endless | Trips::Unknown(_) => {}
        }
    }
}
