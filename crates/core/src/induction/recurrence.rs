//! Recurrences: how header PHIs change from one iteration to the next, and where a loop leaves them.
//!
//! If a PHI's next value less the PHI itself has a chain, that is its step. In a wide register this may
//! be true of the low bits alone.

use irlens_ir::Block;
use smallvec::smallvec;

use super::algebra::{Expr, ExprKind};
use super::chains::{Chain, Site};
use super::strides::Stride;
use super::values::LARGEST_EXPRESSION;
use super::{Event, Evolution};
use crate::domain::Interval;
use crate::flow::Loop;
use crate::meaning::Claim;
use crate::meaning::{BinaryOp, Op, Term};

/// How often PHIs are gone through, for those that rest on others.
const ROUNDS: usize = 4;

#[derive(Clone)]
pub struct Phi {
    pub this: Loop,
    /// Its value on entry; None if the ways in disagree.
    pub start: Option<Expr>,
    /// Its value in the next iteration; None if the latches disagree.
    pub next: Option<Expr>,
    pub recurrence: Option<Recurrence>,
    /// Every value that it can have.
    pub range: Option<Interval>,
}

#[derive(Clone)]
pub struct Recurrence {
    /// What progresses: the PHI, or its low bits.
    pub variable: Expr,
    /// The PHI, as an extension of `variable` if it is known to be one.
    pub unfolded: Expr,
    pub progression: Progression,
    /// Where flags forbid it to wrap as an unsigned and as a signed number, what it gains.
    pub strides: [Option<Stride>; 2],
}

#[derive(Clone)]
pub enum Progression {
    Polynomial(Chain),
    /// It is multiplied, shifted or divided in each iteration.
    Geometric {
        start: Expr,
        op: BinaryOp,
        by: Expr,
    },
}

impl<'a> Evolution<'a> {
    pub fn header_phis(&self, this: Loop) -> Vec<Term> {
        let meaning = self.cx.meaning();
        let terms = meaning.terms_in(self.cx.function(), self.cx.loops()[this].header);
        terms.filter(|&term| matches!(meaning[term].op, Op::Phi(_)) && self.is_scalar(term)).collect()
    }

    /// Returns the PHIs that have none.
    pub fn find_recurrences(&mut self, this: Loop) -> Vec<Term> {
        let mut open = self.header_phis(this);
        open.retain(|phi| self.phis.get(phi).is_none_or(|known| known.recurrence.is_none()));
        for &phi in &open {
            let [start, next] = [false, true].map(|from_inside| self.incoming(phi, this, from_inside));
            self.phis.insert(phi, Phi { this, start, next, recurrence: None, range: None });
        }
        for _ in 0..ROUNDS {
            let count = open.len();
            open.retain(|&phi| !self.recognise(phi));
            if open.len() == count {
                break;
            }
        }
        open
    }

    pub fn incoming_terms(&self, phi: Term, this: Loop, from_inside: bool) -> Vec<Term> {
        let is_wanted =
            |from| self.cx.cfg().is_reachable(from) && self.cx.loops().contains(this, from) == from_inside;
        self.cx.meaning().incoming(phi).filter(|&(_, from)| is_wanted(from)).map(|(input, _)| input).collect()
    }

    fn incoming(&mut self, phi: Term, this: Loop, from_inside: bool) -> Option<Expr> {
        let header = self.cx.loops()[this].header;
        let mut values =
            self.incoming_terms(phi, this, from_inside).into_iter().map(|input| self.expr(input));
        let first = values.next()?;
        let mut agreed = values.all(|other| other == first).then_some(first)?;
        // The next value matters only where the back edge is taken.
        let has_compare = |evolution: &Self| {
            evolution.algebra.parts(agreed).iter().any(|&part| evolution.algebra[part].width == 1)
        };
        if let (&[latch], true) = (&self.cx.loops()[this].latches[..], from_inside && has_compare(self)) {
            for condition in self.cx.conditions().on_edge(latch, header) {
                if let Claim::Is(tested, holds) = condition.claim {
                    let tested = self.expr(tested);
                    let holding = if holds { tested } else { self.algebra.not(tested) };
                    agreed = self.given(agreed, holding);
                }
            }
        }
        Some(self.settled(agreed, this, header))
    }

    fn recognise(&mut self, phi: Term) -> bool {
        let Phi { this, start: Some(start), next: Some(next), .. } = self.phis[&phi] else { return false };
        // Latches may compute the same value with different flags, and then those of none can be trusted.
        let bumps = self.incoming_terms(phi, this, true);
        let root = if bumps.iter().all(|&bump| bump == bumps[0]) { bumps[0] } else { phi };
        let site = Site { this, block: self.cx.loops()[this].header, root };
        let atom = self.atom(phi);
        let mut variables = self.algebra.parts(next);
        variables.retain(|&part| self.algebra[part].kind == ExprKind::Truncate(atom));
        variables.insert(0, atom);
        if let ExprKind::Extend { narrow, .. } = self.algebra[next].kind {
            variables.push(self.algebra.resize_like(atom, narrow, false));
        }
        let found = variables.into_iter().find_map(|variable| {
            let [start, next] = [start, next].map(|value| self.algebra.resize_like(value, variable, false));
            Some((variable, self.rule(variable, start, next, site)?))
        });
        let Some((variable, progression)) = found else { return false };
        let (bits, width) = (self.algebra[variable].width, self.algebra[atom].width);
        let stays_extended =
            |&signed: &bool| [start, next].iter().all(|&value| self.bounds(value, signed).fits(bits, signed));
        let extension = (bits < width).then(|| [false, true].into_iter().find(stays_extended)).flatten();
        let unfolded = extension.map_or(atom, |signed| self.algebra.resize(variable, width, signed));
        let strides = self.strides_of_phi(phi, variable, &progression, this);
        let recurrence = Some(Recurrence { variable, unfolded, progression, strides });
        self.phis.entry(phi).and_modify(|known| known.recurrence = recurrence);
        self.sink.emit(|| Event::Recurrence(phi));
        true
    }

    fn rule(&mut self, variable: Expr, start: Expr, next: Expr, site: Site) -> Option<Progression> {
        let step = self.algebra.sub(next, variable);
        if let Some(mut chain) = self.proven_chain(step, site) {
            chain.insert(0, start);
            return self.finished(chain).map(Progression::Polynomial);
        }
        // A PHI that trails another counter by one iteration, and starts where that would have been.
        if let Some(&[first, step]) = self.proven_chain(next, site).as_deref()
            && self.algebra.add(start, step) == first
        {
            return Some(Progression::Polynomial(smallvec![start, step]));
        }
        let (op, by) = match self.algebra[next].kind.clone() {
            ExprKind::Sum(ref offset, ref parts)
                if offset.is_zero() && parts.len() == 1 && parts[0].0 == variable =>
            {
                (BinaryOp::Mul, self.algebra.constant(parts[0].1.clone()))
            }
            ExprKind::Binary(BinaryOp::Mul, by, own) if own == variable => (BinaryOp::Mul, by),
            ExprKind::Binary(op, own, by) if own == variable => (op, by),
            _ => return None,
        };
        let is_geometric = {
            use BinaryOp::*;
            matches!(op, Mul | Shl | LShr | AShr | UDiv | SDiv)
        };
        (is_geometric && self.is_invariant(by, site.this)).then_some(Progression::Geometric { start, op, by })
    }

    /// The header PHI that an expression is, or is the low bits of.
    pub fn phi_in(&self, expr: Expr) -> Option<&Phi> {
        match self.algebra[expr].kind {
            ExprKind::Atom(term) => self.phis.get(&term),
            ExprKind::Truncate(wide) => self.phi_in(wide),
            _ => None,
        }
    }

    /// An expression at a block of a loop, with the counters of loops that have ended replaced by their
    /// last values: all of those inside the loop, and those before it where that gives a number.
    pub fn settled(&mut self, mut expr: Expr, this: Loop, block: Block) -> Expr {
        for _ in 0..ROUNDS {
            let settled = self.rewrite(expr, &|evolution, part| {
                let last = evolution.last_value(part, block)?;
                (!evolution.is_invariant(part, this) || evolution.algebra.as_constant(last).is_some())
                    .then_some(last)
            });
            if settled == expr || self.algebra[settled].size > 2 * LARGEST_EXPRESSION {
                break;
            }
            expr = settled;
        }
        expr
    }

    /// What a header PHI, or its low bits, was left at by a loop that does not hold this block.
    pub fn last_value(&mut self, expr: Expr, block: Block) -> Option<Expr> {
        let phi = self.phi_in(expr).filter(|phi| !self.cx.loops().contains(phi.this, block))?;
        let (this, Recurrence { variable, unfolded, progression, .. }) = (phi.this, phi.recurrence.clone()?);
        let last = match progression {
            Progression::Polynomial(chain) if chain.len() == 1 => chain[0],
            Progression::Polynomial(chain) => {
                self.value_in(&chain, self.counts[this].as_ref()?.exact_backedges()?)?
            }
            Progression::Geometric { .. } => return None,
        };
        let width = self.algebra[expr].width;
        match self.algebra[unfolded].kind {
            ExprKind::Extend { signed, .. } => Some(self.algebra.resize(last, width, signed)),
            _ => (width <= self.algebra[variable].width).then(|| self.algebra.resize(last, width, false)),
        }
    }

    /// A term's expression at a site: settled, and with the loop's narrow PHIs shown as extensions.
    pub fn seen(&mut self, term: Term, site: Site) -> Expr {
        let expr = self.expr(term);
        let expr = self.settled(expr, site.this, site.block);
        self.rewrite(expr, &|evolution, part| match evolution.algebra[part].kind {
            ExprKind::Atom(phi) => {
                let phi = evolution.phis.get(&phi).filter(|phi| phi.this == site.this)?;
                Some(phi.recurrence.as_ref()?.unfolded)
            }
            _ => None,
        })
    }
}
