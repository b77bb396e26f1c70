//! What `nsw`, `nuw` and `inbounds` say of a counter.
//!
//! A bump that breaks its flag gives poison, which stays in the PHI from then on and spreads to all
//! that is computed from it. Branching on poison is undefined. So a value that a branch tests, and that
//! is made from the PHI by flagged operations alone, gains the same whole number in every iteration:
//! it never wraps. Flags belong to terms, not to expressions, so this walks terms.

use dashu_int::IBig;
use irlens_ir::{Flags, Int, IntPredicate};

use super::Evolution;
use super::algebra::{Expr, power_of_two, whole, wrapped};
use super::chains::Site;
use super::recurrence::Rule;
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
        rule: &Rule,
        this: Loop,
    ) -> [Option<Stride>; 2] {
        let Rule::Polynomial(chain) = rule else { return [None, None] };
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
                found = Some(self.stride_of_term(term, signed, site.this)?);
                continue;
            }
            // A select does not pass on the poison of the arm that it drops. One that spells `and` or `or`
            // drops an arm only where the other has decided.
            let data = &self.cx.meaning()[term];
            let is_logic = || {
                data.width() == 1
                    && data.args[1..].iter().any(|&arm| self.cx.meaning().constant(arm).is_some())
            };
            if data.op != Op::Select || is_logic() {
                for input in self.inputs(term) {
                    if terms.len() == LONGEST_WALK {
                        return None;
                    }
                    terms.extend((!terms.contains(&input)).then_some(input));
                }
            }
        }
        found
    }

    fn stride_of_term(&mut self, mut term: Term, mut signed: bool, this: Loop) -> Option<Stride> {
        use BinaryOp::*;
        let meaning = self.cx.meaning();
        let mut factor = IBig::ONE;
        for _ in 0..LONGEST_WALK {
            let expr = self.expr(term);
            let recurrence =
                self.phi_in(expr).filter(|phi| phi.this == this).and_then(|phi| phi.recurrence.as_ref());
            if let Some(recurrence) = recurrence.filter(|recurrence| recurrence.variable == expr) {
                return match recurrence.strides[usize::from(signed)].clone()? {
                    Stride::Fixed(gain) => Some(Stride::Fixed(gain * factor)),
                    varying => (factor == IBig::ONE).then_some(varying),
                };
            }
            let data = &meaning[term];
            term = match (&data.op, &data.args[..]) {
                (Op::Copy | Op::Reinterpret, &[same]) => same,
                (Op::SignExtend, &[narrow]) if signed => narrow,
                (Op::ZeroExtend, &[narrow]) => {
                    signed = false;
                    narrow
                }
                (Op::Truncate, &[wide]) => unwrapping(data, signed).map(|_| wide)?,
                (Op::Binary(Add | Sub | Or | Mul | Shl) | Op::PointerAdd, &[left, right]) => {
                    let right_is_signed = unwrapping(data, signed)?;
                    let [first, second] = [left, right].map(|operand| self.expr(operand));
                    let is_left = self.is_invariant(second, this);
                    let other = Some(if is_left { second } else { first })
                        .filter(|&other| self.is_invariant(other, this))?;
                    match (&data.op, is_left) {
                        (Op::Binary(Mul), _) => factor *= whole(self.algebra.as_constant(other)?, signed),
                        (Op::Binary(Shl), true) => factor *= power_of_two(self.algebra.shift_amount(other)?),
                        (Op::Binary(Shl), false) => return None,
                        (Op::Binary(Sub), false) => factor = -factor,
                        (_, false) => signed = right_is_signed,
                        (_, true) => {}
                    }
                    if is_left { left } else { right }
                }
                _ => return None,
            };
        }
        None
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
