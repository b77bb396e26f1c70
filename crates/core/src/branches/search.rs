//! The search for a short chain of inequalities that add up to a goal.
//!
//! The goal is taken to be false, and rows are added to that, each cancelling one unknown, until the unknowns' bounds
//! contradict the sum. This is one path through Fourier and Motzkin's elimination. A row that has a proviso needs a chain of
//! its own, which is sought only once the row has been of use.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::linear::{Form, Linear};
use super::system::{Reason, System, Unknown, Validity};

/// Short chains are tried first.
const LENGTHS: [u32; 3] = [2, 4, 9];
/// How many sums are tried for one goal, its provisos included: first without crossing signs, and then with.
const FUEL: u32 = 60;
const MOST_USES: usize = 2;
const DEEPEST_PROVISO: u32 = 3;

/// One fact of a chain. Those that show its proviso follow it, one level deeper.
#[derive(Clone)]
pub struct Link<'a> {
    pub form: Form,
    pub reason: Reason<'a>,
    pub depth: u32,
}

struct Search {
    used: SmallVec<[usize; 8]>,
    /// The unknowns that were taken at their bounds, each with its factor.
    bounded: SmallVec<[(Unknown, i128); 4]>,
    /// By a hash of its unknowns, each sum that has led nowhere: its constant, and the length that was allowed.
    tried: FxHashMap<u64, (i128, u32)>,
    nesting: u32,
    /// A longer chain could have gone on.
    is_cut: bool,
    /// Whether it may go between a term's signed and unsigned readings, which widens the search greatly.
    crosses_signs: bool,
}

impl<'a> System<'_, 'a> {
    pub fn prove(&mut self, goal: &Form) -> Option<Vec<Link<'a>>> {
        let goal = self.take_in(goal, 0)?;
        self.chain(&goal, 0)
    }

    fn chain(&mut self, goal: &Linear<Unknown>, nesting: u32) -> Option<Vec<Link<'a>>> {
        let search = [false, true].into_iter().find_map(|crosses_signs| {
            let is_new = !crosses_signs || self.rows.iter().any(|row| matches!(row.reason, Reason::Sign(_)));
            let mut search = Search {
                used: SmallVec::new(),
                bounded: SmallVec::new(),
                tried: FxHashMap::default(),
                nesting,
                is_cut: is_new,
                crosses_signs,
            };
            if nesting == 0 {
                self.fuel = FUEL;
            }
            LENGTHS.into_iter().find(|&length| {
                std::mem::take(&mut search.is_cut) && self.refutes(goal.negation(), length, &mut search)
            })?;
            Some(search)
        })?;
        let mut links = Vec::new();
        for &row in &search.used {
            let form =
                self.rows[row].form.replaced(|unknown| Some(Form::of(self.unknowns[unknown].reading)))?;
            links.push(Link { form, reason: self.rows[row].reason, depth: 0 });
            if let Validity::Holds(premises) = &self.rows[row].validity {
                links.extend(premises.iter().map(|link| Link { depth: link.depth + 1, ..link.clone() }));
            }
        }
        let range = |&(unknown, factor): &(Unknown, i128)| {
            let (own, [low, high]) = (self.unknowns[unknown].reading, self.unknowns[unknown].bounds);
            let form =
                if factor > 0 { Form::of(own).negation().plus(high + 1) } else { Form::of(own).plus(-low) };
            Link { form, reason: Reason::Range(own.term), depth: 0 }
        };
        Some(links.into_iter().chain(search.bounded.iter().map(range)).collect())
    }

    /// Whether it cannot be that this sum is at least 0.
    fn refutes(&mut self, sum: Linear<Unknown>, length: u32, search: &mut Search) -> bool {
        if self.greatest(&sum).is_some_and(|greatest| greatest < 0) {
            search.bounded.extend(sum.parts);
            return true;
        } else if self.greatest(&sum.negation()).is_some_and(|greatest| greatest < 0) {
            // The bounds show that it is, so only a contradiction among the rows could refute it.
            return false;
        } else if length == 0 || self.fuel == 0 || sum.parts.is_empty() {
            search.is_cut |= !sum.parts.is_empty();
            return false;
        }
        let key = FxBuildHasher.hash_one(&sum.parts);
        if search.tried.get(&key).is_some_and(|&(constant, most)| constant <= sum.constant && most >= length)
        {
            return false;
        }
        search.tried.insert(key, (sum.constant, length));
        let is_refuted = self.eliminates(sum, length, search);
        if is_refuted {
            search.tried.remove(&key);
        }
        is_refuted
    }

    fn eliminates(&mut self, sum: Linear<Unknown>, length: u32, search: &mut Search) -> bool {
        self.fuel -= 1;
        sum.parts.iter().for_each(|&(unknown, _)| self.scan(unknown));
        let ways = sum
            .parts
            .iter()
            .map(|&(unknown, factor)| (unknown, factor, self.cancelling(unknown, factor, search)));
        // One that nothing cancels yet can wait, if the definition of a later one may bring it in again.
        let latest = sum.parts.iter().map(|part| part.0).max_by_key(|&it| self.unknowns[it].position);
        let Some((unknown, factor, rows)) =
            ways.min_by_key(|way| (way.2.is_empty() && Some(way.0) != latest, way.2.len()))
        else {
            return false;
        };
        let (used, bounded) = (search.used.len(), search.bounded.len());
        for row in rows {
            let next =
                sum.combined(self.rows[row].form.factor(unknown).abs(), &self.rows[row].form, factor.abs());
            search.used.push(row);
            if next.is_some_and(|next| self.refutes(next.reduced(), length - 1, search))
                && self.holds(row, search.nesting)
            {
                return true;
            }
            search.used.truncate(used);
            search.bounded.truncate(bounded);
        }
        let bound = self.unknowns[unknown].bounds[usize::from(factor > 0)];
        let rest =
            sum.combined(1, &Linear::of(unknown).plus(-bound), -factor).filter(|rest| !rest.parts.is_empty());
        search.bounded.push((unknown, factor));
        let is_refuted = rest.is_some_and(|rest| self.refutes(rest.reduced(), length, search));
        search.bounded.truncate(if is_refuted { usize::MAX } else { bounded });
        is_refuted
    }

    /// Going through a definition and back again leads nowhere.
    fn cancelling(&self, unknown: Unknown, factor: i128, search: &Search) -> SmallVec<[usize; 8]> {
        let is_fresh = |row: usize| {
            let own = &self.rows[row];
            let undoes = |&earlier: &usize| {
                let (parts, others) = (&own.form.parts, &self.rows[earlier].form.parts);
                parts.len() == others.len()
                    && parts.iter().zip(others).all(|(x, y)| x.0 == y.0 && x.1 == -y.1)
                    && self.rows[earlier].reason == own.reason
            };
            let is_spent = search.used.iter().filter(|&&earlier| earlier == row).count() == MOST_USES;
            let is_allowed = search.crosses_signs || !matches!(own.reason, Reason::Sign(_));
            is_allowed
                && !is_spent
                && !matches!(own.validity, Validity::Unusable)
                && !search.used.iter().any(undoes)
        };
        let mut rows: SmallVec<[usize; 8]> = self.unknowns[unknown]
            .rows
            .iter()
            .copied()
            .filter(|&row| (self.rows[row].form.factor(unknown) > 0) != (factor > 0) && is_fresh(row))
            .collect();
        rows.sort_by_key(|&row| matches!(self.rows[row].reason, Reason::Sign(_)));
        rows
    }

    /// While its proviso is being proved, a row cannot be used.
    fn holds(&mut self, row: usize, nesting: u32) -> bool {
        let validity = match std::mem::replace(&mut self.rows[row].validity, Validity::Unusable) {
            Validity::Provided(proviso) if nesting < DEEPEST_PROVISO => {
                match self.chain(&proviso, nesting + 1) {
                    Some(links) => Validity::Holds(links),
                    None if nesting == 0 => Validity::Unusable,
                    None => Validity::Provided(proviso),
                }
            }
            other => other,
        };
        self.rows[row].validity = validity;
        matches!(self.rows[row].validity, Validity::Holds(_))
    }
}
