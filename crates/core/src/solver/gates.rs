//! Gates as clauses, after Tseitin. Equal gates are one, and constants are folded.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

/// Stops the search after so many conflicts.
#[derive(Default)]
struct Fuel(u64);

impl Callbacks for Fuel {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(u64::from(matches!(kind, ClauseKind::Learnt)));
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

pub(super) struct Gates {
    solver: Solver<Fuel>,
    pub always: Lit,
    /// By their inputs: an `and` has `!always` as its third, and an `xor` the opposite of its second.
    known: FxHashMap<[Lit; 3], Lit>,
    pub count: u64,
}

impl Gates {
    pub fn new() -> Gates {
        let mut solver = Solver::new(SolverOpts::default(), Fuel::default());
        let always = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![always]);
        Gates { solver, always, known: FxHashMap::default(), count: 0 }
    }

    pub fn fresh(&mut self) -> Lit {
        self.count += 1;
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn constant(&self, holds: bool) -> Lit {
        if holds { self.always } else { !self.always }
    }

    pub fn require(&mut self, any_of: &[Lit]) {
        self.solver.add_clause_reuse(&mut any_of.to_vec());
    }

    fn gate(&mut self, inputs: [Lit; 3], clauses: impl FnOnce(Lit) -> Vec<Vec<Lit>>) -> Lit {
        if let Some(&known) = self.known.get(&inputs) {
            return known;
        }
        let output = self.fresh();
        self.known.insert(inputs, output);
        clauses(output).iter_mut().for_each(|clause| _ = self.solver.add_clause_reuse(clause));
        output
    }

    pub fn and(&mut self, x: Lit, y: Lit) -> Lit {
        let (x, y, never) = (x.min(y), x.max(y), !self.always);
        match x {
            _ if x == never || x == !y => never,
            _ if x == self.always || x == y => y,
            _ => self.gate([x, y, never], |out| vec![vec![!out, x], vec![!out, y], vec![out, !x, !y]]),
        }
    }

    pub fn or(&mut self, x: Lit, y: Lit) -> Lit {
        !self.and(!x, !y)
    }

    pub fn xor(&mut self, x: Lit, y: Lit) -> Lit {
        let is_flipped = x.sign() != y.sign();
        let [x, y] = [x.min(y), x.max(y)].map(|input| Lit::new(input.var(), true));
        let plain = match x {
            _ if x == y => !self.always,
            _ if x == self.always => !y,
            _ => self.gate([x, !y, y], |out| {
                vec![vec![!out, x, y], vec![!out, !x, !y], vec![out, !x, y], vec![out, x, !y]]
            }),
        };
        if is_flipped { !plain } else { plain }
    }

    pub fn select(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let is_simple = [condition, then, otherwise].iter().any(|input| input.var() == self.always.var())
            || [then, otherwise].iter().any(|input| input.var() == condition.var());
        match then {
            _ if then == otherwise => then,
            _ if then == !otherwise => self.xor(condition, otherwise),
            _ if is_simple => {
                let (taken, left) = (self.and(condition, then), self.and(!condition, otherwise));
                self.or(taken, left)
            }
            _ if !condition.sign() => self.select(!condition, otherwise, then),
            _ => self.gate([condition, then, otherwise], |out| {
                let side = |chosen: Lit, input: Lit| [vec![!chosen, !input, out], vec![!chosen, input, !out]];
                [side(condition, then), side(!condition, otherwise)].concat()
            }),
        }
    }

    pub fn propagations(&self) -> u64 {
        self.solver.num_propagations()
    }

    /// Whether all that is required can hold; None if the propagations pass the limit. Conflicts do not bound the time,
    /// so the search goes in slices.
    pub fn solve(&mut self, limit: u64) -> Option<bool> {
        const LEAST_SLICE: u64 = 100;
        loop {
            let (done, conflicts) = (self.propagations(), self.solver.num_conflicts());
            let affordable =
                limit.checked_sub(done)?.saturating_mul(conflicts).checked_div(done).unwrap_or(0);
            self.solver.cb_mut().0 = affordable.clamp(LEAST_SLICE, (4 * conflicts).max(LEAST_SLICE));
            let answer = self.solver.solve_limited(&[]);
            if answer != lbool::UNDEF {
                return Some(answer == lbool::TRUE);
            }
        }
    }

    pub fn value(&self, bit: Lit) -> bool {
        self.solver.value_lit(bit) == lbool::TRUE
    }
}
