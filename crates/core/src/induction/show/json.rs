//! The loops as JSON.

use irlens_ir::Block;
use serde_json::{Value as Json, json};

use super::Report;
use crate::flow::Loop;
use crate::induction::algebra::Expr;
use crate::induction::count::Trips;
use crate::view::Mode;

impl Report<'_> {
    pub(super) fn as_json(&self) -> Json {
        let loops = self.cx.loops();
        let all: Vec<Json> = loops.all().map(|this| self.loop_json(this)).collect();
        json!({ "loops": all, "irreducible_edges": self.edges(loops.irreducible_edges()) })
    }

    fn edges(&self, edges: &[(Block, Block)]) -> Json {
        let name = |block| self.cx.function().block_name(block);
        edges.iter().map(|&(from, to)| json!({ "from": name(from), "to": name(to) })).collect()
    }

    fn loop_json(&self, this: Loop) -> Json {
        let (loops, data) = (self.cx.loops(), &self.cx.loops()[this]);
        let name = |block| self.cx.function().block_name(block);
        let mut fields = json!({
            "header": name(data.header),
            "trip_count": null,
            "parent": data.parent.map(|parent| name(loops[parent].header)),
            "preheader": data.preheader.map(name),
            "latches": data.latches.iter().copied().map(name).collect::<Json>(),
        });
        fields["exits"] = self.edges(&data.exits);
        match self.mode {
            Mode::Llvm => self.add_match(this, &mut fields),
            _ => self.add_evolution(this, &mut fields),
        }
        fields
    }

    fn add_trip_count(&self, trips: Expr, fields: &mut Json) {
        let evolution = self.evolution.borrow();
        fields["trip_count"] = evolution.text(trips).into();
        if evolution.algebra.as_constant(trips).is_none() {
            fields["formula"] = evolution.algebra.formula(trips, &|term| evolution.name(term));
        }
    }

    fn add_match(&self, this: Loop, fields: &mut Json) {
        let (attempt, evolution) = (self.attempt(this), self.evolution.borrow());
        fields["induction_register"] = attempt.induction().map_or(Json::Null, |bump| {
            let amount = bump.amount.to_signed_string();
            json!({ "register": evolution.name(bump.register), "bump": amount, "add": evolution.name(bump.sum) })
        });
        if let Some(failed) = attempt.failed {
            fields["cause"] = self.finding(this, &attempt, failed).to_string().into();
        }
        if let Some(trips) = self.matched_trips(this, &attempt) {
            self.add_trip_count(trips, fields);
        }
    }

    fn add_evolution(&self, this: Loop, fields: &mut Json) {
        fields["induction_variables"] = self.induction_variables(this);
        let evolution = self.evolution.borrow();
        let count = evolution.count_for(this);
        fields["max_trip_count"] = count.most_trips.as_ref().map(ToString::to_string).into();
        fields["may_never_end"] = count.may_never_end().into();
        match count.trips {
            Trips::Exact { trips, .. } => self.add_trip_count(trips, fields),
            Trips::Assumed { trips, ref assumptions } => {
                let assumptions: Json =
                    assumptions.iter().map(|each| evolution.assumption(each).to_string()).collect();
                fields["assumed"] =
                    json!({ "trip_count": evolution.text(trips), "assumptions": assumptions });
            }
            Trips::Endless | Trips::Unknown(_) => {}
        }
        if let Some(cause) = evolution.cause(count) {
            fields["cause"] = cause.to_string().into();
        }
    }

    fn induction_variables(&self, this: Loop) -> Json {
        let described = self.evolution.borrow_mut().describe_phis(this);
        let evolution = self.evolution.borrow();
        described
            .into_iter()
            .map(|(phi, text)| json!({ "name": evolution.name(phi), "recurrence": text }))
            .collect()
    }
}
