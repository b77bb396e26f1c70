//! Recurrences in the notation of scalar evolution: `{0,+,4}<%loop>`.

use irlens_ir::{Block, Value};

use super::Narrator;
use crate::flow::Loop;
use crate::induction::Event;
use crate::induction::algebra::{Expr, ExprKind};
use crate::induction::chains::Site;
use crate::induction::recurrence::{Progression, Recurrence};
use crate::meaning::{BinaryOp, Term};
use crate::view::Piece;

/// A start or a step is shown as an outer loop's recurrence through this many loops.
const DEEPEST_NESTING: u32 = 3;

impl Narrator<'_> {
    pub fn text(&self, expr: Expr) -> String {
        self.algebra.text(expr, &|term| self.name(term))
    }

    pub fn code(&self, expr: Expr) -> Piece {
        match self.algebra[expr].kind {
            ExprKind::Atom(term) => self.cx.term(term),
            _ => Piece::Code(self.text(expr)),
        }
    }

    /// Every value that has a recurrence, or that a loop leaves at a known number.
    pub fn describe_values(&mut self) -> Vec<(Value, String)> {
        let (function, mut described) = (self.cx.function(), Vec::new());
        if self.phis.is_empty() {
            return described;
        }
        for &block in self.cx.cfg().reverse_post_order() {
            for value in function.values_of(block) {
                if let Some(text) = self.describe(value.into(), block) {
                    if !self.phis.contains_key(&value.into()) {
                        self.sink.emit(|| Event::Derived(value, text.clone()));
                    }
                    described.push((value, text));
                }
            }
        }
        described
    }

    /// The named header PHIs that have a recurrence.
    pub fn describe_phis(&mut self, this: Loop) -> Vec<(Term, String)> {
        let (header, mut phis) = (self.cx.loops()[this].header, self.header_phis(this));
        phis.retain(|&phi| self.value_named(phi).is_some() && self.phis[&phi].recurrence.is_some());
        phis.into_iter().filter_map(|phi| Some((phi, self.describe(phi, header)?))).collect()
    }

    /// The recurrence of a term of this block.
    pub fn describe(&mut self, term: Term, block: Block) -> Option<String> {
        if self.is_scalar(term) && self.rests_on_undefined_twice(term) {
            return None;
        }
        let expr = self.is_scalar(term).then(|| self.expr(term))?;
        let Some(this) = self.changing_in(expr, block).or(self.cx.loops().innermost(block)) else {
            let last = self.rewrite(expr, &|evolution, part| evolution.last_value(part, block));
            return (last != expr && self.algebra.as_constant(last).is_some())
                .then(|| format!("ends at {}", self.text(last)));
        };
        let site = Site { this, block, root: term };
        let seen = self.seen(term, site);
        if self.is_invariant(seen, this) {
            return None;
        }
        self.notation(seen, site, DEEPEST_NESTING).or_else(|| self.notation_of_low_bits(seen, site))
    }

    /// A value in a wide register, of which only the low bits follow a rule.
    fn notation_of_low_bits(&mut self, expr: Expr, site: Site) -> Option<String> {
        let variables =
            self.algebra.atoms(expr).filter_map(|(atom, _)| self.phi_in(atom)?.recurrence.as_ref());
        let bits = variables.map(|recurrence| self.algebra[recurrence.variable].width).min()?;
        let low = (bits < self.algebra[expr].width).then(|| self.algebra.resize(expr, bits, false))?;
        let low =
            (!self.is_invariant(low, site.this)).then(|| self.notation(low, site, DEEPEST_NESTING))??;
        Some(format!("low {bits} bits {low}"))
    }

    pub fn notation(&mut self, expr: Expr, site: Site, nesting: u32) -> Option<String> {
        if let Some(chain) = self.proven_chain(expr, site) {
            let parts: Vec<String> =
                chain.iter().map(|&part| self.coefficient(part, site, nesting)).collect();
            return Some(if let [same] = &parts[..] {
                same.clone()
            } else {
                self.in_braces(&parts.join(",+,"), site.this)
            });
        }
        if let ExprKind::Extend { signed, narrow } = self.algebra[expr].kind {
            let (kind, width) = (if signed { "sext" } else { "zext" }, self.algebra[expr].width);
            return Some(format!("{kind}{width}({})", self.notation(narrow, site, nesting)?));
        }
        let (start, op, by) = self.geometric(expr, site.this)?;
        let [start, by] = [start, by].map(|part| self.coefficient(part, site, nesting));
        Some(self.in_braces(&format!("{start},{},{by}", op.symbol().unwrap_or(op.name())), site.this))
    }

    /// The start, operation and operand of a geometric PHI, of its next value, or of a multiple of it.
    fn geometric(&mut self, expr: Expr, this: Loop) -> Option<(Expr, BinaryOp, Expr)> {
        let phi = self
            .algebra
            .atoms(expr)
            .find_map(|(atom, _)| self.phi_in(atom).filter(|phi| phi.this == this))?;
        let Recurrence { variable, progression: Progression::Geometric { start, op, by }, .. } =
            phi.recurrence.clone()?
        else {
            return None;
        };
        let (offset, parts) = self.algebra.summands(expr);
        let is_multiple =
            op == BinaryOp::Mul && offset.is_zero() && matches!(parts[..], [(only, _)] if only == variable);
        let follows = is_multiple || expr == variable || expr == self.algebra.binary(op, variable, by);
        follows.then(|| (self.rewrite(expr, &|_, part| (part == variable).then_some(start)), op, by))
    }

    fn coefficient(&mut self, expr: Expr, site: Site, nesting: u32) -> String {
        let outer = self.changing_in(expr, site.block).filter(|&outer| outer != site.this && nesting > 0);
        let nested = outer.and_then(|this| self.notation(expr, Site { this, ..site }, nesting - 1));
        nested.unwrap_or_else(|| self.text(expr))
    }

    fn in_braces(&self, inside: &str, this: Loop) -> String {
        format!("{{{inside}}}<{}>", self.cx.function().block_name(self.cx.loops()[this].header))
    }
}
