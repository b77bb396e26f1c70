//! What `nsw`, `nuw` and `inbounds` say of a counter.
//!
//! A bump that breaks its flag gives poison, which stays in the PHI from then on and spreads to all
//! that is computed from it. Branching on poison is undefined. So a value that a branch tests, and that
//! is made from the PHI by flagged operations alone, gains the same whole number in every iteration:
//! it never wraps. Flags belong to terms, not to expressions, so this walks terms.

use dashu_int::IBig;
use irlens_ir::{Flags, Int, IntPredicate};

use super::Evolution;
use super::algebra::Expr;
use super::chains::Site;
use super::recurrence::{Progression, Recurrence};
use crate::domain::{Interval, power_of_two, whole, wrapped};
use crate::flow::Loop;
use crate::meaning::{BinaryOp, Op, Term, TermData};

/// How many terms a walk looks at.
const LONGEST_WALK: usize = 32;

/// The whole number that a value gains in each iteration.
#[derive(Clone, PartialEq)]
pub enum Stride {
    Fixed(IBig),
    /// It is known only when the program runs.
    Varying {
        amount: Expr,
        amount_is_signed: bool,
        subtracts: bool,
    },
}

/// If an addition cannot wrap as signed or unsigned: whether its second operand counts as signed.
fn unwrapping(data: &TermData, signed: bool) -> Option<bool> {
    let has = |flag| data.flags.contains(flag);
    match (&data.op, signed) {
        (Op::Binary(BinaryOp::Or), _) => has(Flags::DISJOINT).then_some(signed),
        (Op::PointerAdd, false) if !has(Flags::NUW) => has(Flags::NUSW).then_some(true),
        (Op::PointerAdd, true) => None,
        (_, true) => has(Flags::NSW).then_some(true),
        (_, false) => has(Flags::NUW).then_some(false),
    }
}

impl Evolution<'_> {
    /// The strides of a PHI's variable as an unsigned and as a signed number.
    pub fn strides_of_phi(
        &mut self,
        phi: Term,
        variable: Expr,
        progression: &Progression,
        this: Loop,
    ) -> [Option<Stride>; 2] {
        let Progression::Polynomial(chain) = progression else { return [None, None] };
        let &[start, _] = &chain[..] else { return [None, None] };
        let bumps = self.incoming_terms(phi, this, true);
        let [unsigned, signed] = [false, true].map(|signed| {
            let mut strides = bumps.iter().map(|&bump| self.stride_of_bump(bump, variable, signed, this));
            let first = strides.next()??;
            strides.all(|other| other.as_ref() == Some(&first)).then_some(first)
        });
        [unsigned.or_else(|| self.as_unsigned(signed.clone(), start)), signed]
    }

    /// What rises from zero or above without wrapping as signed does not wrap as unsigned either.
    pub fn as_unsigned(&mut self, signed: Option<Stride>, start: Expr) -> Option<Stride> {
        signed.filter(|stride| {
            matches!(stride, Stride::Fixed(gain) if *gain > IBig::ZERO)
                && self.bounds(start, true).low >= IBig::ZERO
        })
    }

    fn stride_of_bump(&mut self, bump: Term, variable: Expr, signed: bool, this: Loop) -> Option<Stride> {
        let meaning = self.cx.meaning();
        let mut data = &meaning[meaning.source(bump)];
        if data.width() > self.algebra[variable].width && matches!(data.op, Op::ZeroExtend | Op::SignExtend) {
            data = &meaning[meaning.source(data.args[0])];
        }
        let (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or) | Op::PointerAdd, &[left, right]) =
            (&data.op, &data.args[..])
        else {
            return None;
        };
        let amount_is_signed = unwrapping(data, signed)?;
        let subtracts = data.op == Op::Binary(BinaryOp::Sub);
        let amount = match [left, right].map(|operand| self.expr(operand)) {
            [own, amount] if own == variable => amount,
            [amount, own] if own == variable && data.op == Op::Binary(BinaryOp::Add) => amount,
            _ => return None,
        };
        match self.algebra.as_constant(amount).map(|amount| whole(amount, amount_is_signed)) {
            Some(amount) => Some(Stride::Fixed(if subtracts { -amount } else { amount })),
            None => self.is_invariant(amount, this).then_some(Stride::Varying {
                amount,
                amount_is_signed,
                subtracts,
            }),
        }
    }

    /// What a part of the site's root gains as a signed or unsigned number, if flags forbid it to wrap.
    pub fn stride(&mut self, expr: Expr, signed: bool, site: Site) -> Option<Stride> {
        let mut terms = vec![site.root];
        let mut found = None;
        let mut next = 0;
        while let Some(&term) = terms.get(next) {
            next += 1;
            // The same expression may be computed with flags and without; all must have them.
            if self.cx.meaning()[term].width() == self.algebra[expr].width && self.seen(term, site) == expr {
                found = Some(self.course(term, signed, site.this, LONGEST_WALK)?.0);
                continue;
            }
            if self.passes_poison_on(term) {
                for input in self.inputs(term) {
                    if terms.len() == LONGEST_WALK {
                        return None;
                    }
                    terms.extend((!terms.contains(&input)).then_some(input));
                }
            }
        }
        // The flags may all be in an arm that is dropped, while the test that counts spells the value otherwise.
        let has_arms = terms.iter().any(|&term| self.cx.meaning()[term].op == Op::Select);
        found.filter(|_| !has_arms || !terms.iter().any(|&term| self.hides(term, expr, site)))
    }

    /// Whether a tested value is a PHI's next value, and cannot wrap even on its first step from the PHI's start.
    pub fn never_wraps_from_start(&mut self, value: Expr, signed: bool, site: Site) -> bool {
        let is_next = self.algebra.atoms(value).filter_map(|(atom, _)| self.phi_in(atom)).any(|phi| {
            phi.this == site.this
                && phi.next == Some(value)
                && phi.recurrence.as_ref().is_some_and(|it| it.strides[usize::from(signed)].is_some())
        });
        is_next && self.stride(value, signed, site).is_some()
    }

    /// The operation and operands of a `nuw` term that has this expression, and whose poison would reach the site's branch.
    pub fn unwrapped(&mut self, expr: Expr, site: Site) -> Option<(BinaryOp, Expr, Expr)> {
        let (meaning, mut terms) = (self.cx.meaning(), vec![site.root]);
        for next in 0..LONGEST_WALK {
            let (&term, data) = terms.get(next).map(|term| (term, &meaning[*term]))?;
            if data.flags.contains(Flags::NUW) && data.args.len() == 2 && self.expr(term) == expr {
                let op = if let Op::Binary(op) = data.op { op } else { BinaryOp::Add };
                return Some((op, self.expr(data.args[0]), self.expr(data.args[1])));
            }
            if !matches!(data.op, Op::Select | Op::Phi(_)) {
                terms.extend(self.inputs(term));
            }
        }
        None
    }

    /// Whether an expression is a part of a term's, though the walk finds no input that brings it.
    fn hides(&mut self, term: Term, part: Expr, site: Site) -> bool {
        let inputs = if self.passes_poison_on(term) { self.inputs(term) } else { Default::default() };
        let is_itself = self.seen(term, site) == part;
        let mut has_part = |term: Term| {
            let seen = self.seen(term, site);
            self.algebra.parts(seen).contains(&part)
        };
        !is_itself && has_part(term) && !inputs.into_iter().any(has_part)
    }

    /// A PHI or a select drops the poison of the inputs that it does not take. But a select that spells
    /// `and` or `or` drops one only where the other has decided.
    fn passes_poison_on(&self, term: Term) -> bool {
        let (meaning, data) = (self.cx.meaning(), &self.cx.meaning()[term]);
        match data.op {
            Op::Phi(_) => data.args.iter().all(|&input| input == data.args[0]),
            Op::Select => {
                data.width() == 1 && data.args[1..].iter().any(|&arm| meaning.constant(arm).is_some())
            }
            _ => true,
        }
    }

    /// A term's stride, and the bounds of its first value.
    fn course(&mut self, term: Term, signed: bool, this: Loop, depth: usize) -> Option<(Stride, Interval)> {
        let (expr, depth) = (self.expr(term), depth.checked_sub(1)?);
        let phi = self.phi_in(expr).filter(|phi| phi.this == this);
        if let Some(Recurrence { variable, progression: Progression::Polynomial(chain), strides, .. }) =
            phi.and_then(|phi| phi.recurrence.clone())
            && variable == expr
        {
            return Some((strides[usize::from(signed)].clone()?, self.bounds(chain[0], signed)));
        }
        let data = &self.cx.meaning()[term];
        let (stride, first) = match (&data.op, &data.args[..]) {
            (Op::Copy | Op::Reinterpret, &[same]) => self.course(same, signed, this, depth)?,
            (Op::SignExtend, &[narrow]) if signed => self.course(narrow, true, this, depth)?,
            (Op::ZeroExtend, &[narrow]) => self.course(narrow, false, this, depth)?,
            (Op::Truncate, &[wide]) => {
                unwrapping(data, signed).and_then(|_| self.course(wide, signed, this, depth))?
            }
            (Op::Binary(_) | Op::PointerAdd, _) => self.course_of_arithmetic(data, signed, this, depth)?,
            _ => return None,
        };
        // A value that starts outside its type is poison, but unlike a PHI it can come into range later,
        // and its start would then mislead. One that is moving away from the range never does.
        let full = Interval::full(data.width(), signed);
        let [may_rise, may_fall] = [false, true].map(|down| match &stride {
            Stride::Fixed(gain) => (*gain < IBig::ZERO) == down,
            Stride::Varying { .. } => true,
        });
        if may_rise && first.low < full.low || may_fall && first.high > full.high {
            return None;
        }
        Some((stride, Interval::new(first.low.max(full.low), first.high.min(full.high)).nonempty()?))
    }

    fn course_of_arithmetic(
        &mut self,
        data: &TermData,
        signed: bool,
        this: Loop,
        depth: usize,
    ) -> Option<(Stride, Interval)> {
        use BinaryOp::*;
        let signs = [signed, unwrapping(data, signed)?];
        let operands = [0, 1].map(|side| self.expr(data.args[side]));
        let moving = usize::from(!self.is_invariant(operands[1], this));
        let other = Some(operands[1 - moving]).filter(|&other| self.is_invariant(other, this))?;
        let (stride, first) = self.course(data.args[moving], signs[moving], this, depth)?;
        let (subtracts, added) = (data.op == Op::Binary(Sub), self.bounds(other, signs[1 - moving]));
        let (factor, added) = match (&data.op, moving) {
            (Op::Binary(Add | Or) | Op::PointerAdd, _) => (IBig::ONE, added),
            (Op::Binary(Sub), 0) => (IBig::ONE, added.negated()),
            (Op::Binary(Sub), _) => (IBig::NEG_ONE, added),
            (Op::Binary(Mul), _) => (whole(self.algebra.as_constant(other)?, signed), Interval::new(0, 0)),
            (Op::Binary(Shl), 0) => (power_of_two(self.algebra.shift_amount(other)?), Interval::new(0, 0)),
            _ => return None,
        };
        let one_more_step = Stride::Varying { amount: other, amount_is_signed: signs[1 - moving], subtracts };
        match stride {
            Stride::Fixed(gain) => Some((Stride::Fixed(gain * &factor), first.scaled(&factor).plus(&added))),
            _ if factor != IBig::ONE || data.op == Op::Binary(Mul) || data.op == Op::Binary(Shl) => None,
            // If this leaves the range, the steps that follow go the same way.
            _ if stride == one_more_step && signs[moving] == signed => {
                Some((stride, Interval::full(data.width(), signed)))
            }
            _ => Some((stride, first.plus(&added))),
        }
    }

    pub fn stride_as_step(&mut self, stride: &Stride, width: u32) -> Expr {
        match *stride {
            Stride::Fixed(ref gain) => self.algebra.constant(wrapped(width, gain)),
            Stride::Varying { amount, amount_is_signed, subtracts } => {
                let amount = self.algebra.resize(amount, width, amount_is_signed);
                self.algebra.scale(amount, Int::from_i64(width, if subtracts { -1 } else { 1 }))
            }
        }
    }

    /// The condition under which a stride goes down, or up.
    pub fn stride_goes(&mut self, stride: &Stride, down: bool) -> Expr {
        match *stride {
            Stride::Fixed(ref gain) => {
                self.algebra.truth(if down { *gain < IBig::ZERO } else { *gain > IBig::ZERO })
            }
            Stride::Varying { amount, amount_is_signed, subtracts } => {
                match (amount_is_signed, subtracts == down) {
                    (true, true) => self.algebra.compare_to(IntPredicate::Sgt, amount, 0),
                    (true, false) => self.algebra.compare_to(IntPredicate::Slt, amount, 0),
                    (false, true) => self.algebra.compare_to(IntPredicate::Ne, amount, 0),
                    (false, false) => self.algebra.truth(false),
                }
            }
        }
    }
}
