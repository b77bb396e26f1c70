//! A loop's first iterations, drawn against its bound.

use std::cell::RefCell;

use irlens_ir::Int;

use crate::induction::Evolution;
use crate::induction::algebra::{Expr, Node, whole};
use crate::induction::count::{Count, Trips};
use crate::induction::exits::Test;
use crate::rich;
use crate::view::{Explanation, Plot, Rich, Section, Series};

const MOST_ITERATIONS: usize = 16;
/// The values that are tried for each of at most `MOST_SAMPLED` inputs of a count.
const SAMPLES: [u64; 6] = [10, 0, 1, 2, 40, 160];
const MOST_SAMPLED: usize = 3;

impl Evolution<'_> {
    /// Where the loop rests on values from before it, examples are chosen and named.
    pub fn add_plot(&self, count: &Count, explanation: &mut Explanation) {
        let (samples, used) = (self.samples(count), RefCell::new(Vec::new()));
        let input = |atom: Expr| {
            let number = samples
                .iter()
                .find(|&&(sampled, _)| sampled == atom)
                .map_or(SAMPLES[0], |&(_, number)| number);
            let value = Int::new(self.algebra[atom].width, number);
            if !used.borrow().iter().any(|&(known, _)| known == atom) {
                used.borrow_mut().push((atom, value.clone()));
            }
            Some(value)
        };
        let plot = count.tests.iter().filter(|test| test.is_always_made).find_map(|test| {
            used.borrow_mut().clear();
            self.plot(test, &input)
        });
        let Some(plot) = plot else { return };
        let examples =
            used.take().into_iter().map(|(atom, value)| rich![self.code(atom), format!(" = {value}")]);
        let examples = Rich::join(examples, ", ");
        explanation.heading(rich![
            "The first iterations",
            if examples.is_empty() { "" } else { ", for " },
            examples
        ]);
        explanation.sections.push(Section::Plot(plot));
    }

    /// Inputs for which the whole loop fits in a plot.
    fn samples(&self, count: &Count) -> Vec<(Expr, u64)> {
        let trips = match count.trips {
            Trips::Exact { trips, .. } | Trips::Assumed { trips, .. } => Some(trips),
            _ => count.at_most,
        };
        let atoms: Vec<Expr> = trips
            .iter()
            .flat_map(|&trips| self.algebra.atoms(trips))
            .map(|(atom, _)| atom)
            .take(MOST_SAMPLED)
            .collect();
        let choice = |number: usize| -> Vec<(Expr, u64)> {
            (0..)
                .zip(&atoms)
                .map(|(place, &atom)| (atom, SAMPLES[number / SAMPLES.len().pow(place) % SAMPLES.len()]))
                .collect()
        };
        let fits = |choice: &Vec<(Expr, u64)>| {
            let input = |atom| {
                choice
                    .iter()
                    .find(|&&(own, _)| own == atom)
                    .map(|&(_, number)| Int::new(self.algebra[atom].width, number))
            };
            let trips = trips.and_then(|trips| self.algebra.evaluate(trips, &input)?.to_u64());
            trips.is_some_and(|trips| (4..=MOST_ITERATIONS as u64).contains(&trips))
        };
        (0..SAMPLES.len().pow(atoms.len() as u32)).map(choice).find(fits).unwrap_or_default()
    }

    fn plot(&self, test: &Test, input: &dyn Fn(Expr) -> Option<Int>) -> Option<Plot> {
        let (leaves, site) = test.leaves.filter(|&(leaves, site)| !self.is_invariant(leaves, site.this))?;
        let Node::Compare(predicate, left, right) = self.algebra[leaves].node else { return None };
        let signed = predicate.is_signed() || predicate.is_equality();
        let mut machine = self.machine_for(leaves, site.this, input)?;
        let mut sides =
            [left, right].map(|side| (side, Series { name: self.text(side), values: Vec::new() }));
        for _ in 0..MOST_ITERATIONS {
            for (side, series) in &mut sides {
                series.values.push(whole(&self.read(&machine, *side)?, signed).to_f64().value());
            }
            if self.read(&machine, leaves)?.is_one() || self.advance(&mut machine).is_none() {
                break;
            }
        }
        let (fixed, moving): (Vec<_>, Vec<_>) =
            sides.into_iter().partition(|&(side, _)| self.is_invariant(side, site.this));
        let bound = fixed.into_iter().next().map(|(_, series)| (series.name, series.values[0]));
        Some(Plot { series: moving.into_iter().map(|(_, series)| series).collect(), bound })
    }
}
