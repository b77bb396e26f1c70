//! Expressions as text for people, and as formulas for programs.

use irlens_ir::Int;
use irlens_ir::IntPredicate;
use serde_json::{Value as Json, json};

use super::{Algebra, Expr, ExprKind};
use crate::meaning::{BinaryOp, Term};

/// A right shift by at most this much reads better as a division.
const LONGEST_DIVIDING_SHIFT: u32 = 12;

/// A summand: whether it is subtracted, its magnitude, and what that multiplies, if anything.
type Summand = (bool, Int, Option<Expr>);

type Names<'a> = &'a dyn Fn(Term) -> String;

impl Algebra {
    /// What is added comes before what is subtracted, and numbers come last if they can.
    fn ordered_summands(&self, sum: Expr) -> Vec<Summand> {
        let (offset, parts) = self.summands(sum);
        let offset = (!offset.is_zero()).then_some((None, offset));
        let all = parts.into_iter().map(|(part, factor)| (Some(part), factor)).chain(offset);
        let mut summands: Vec<Summand> = all
            .map(|(part, factor)| (factor.is_negative() && factor != factor.neg(), factor.abs(), part))
            .collect();
        summands.sort_by_key(|&(subtracted, _, part)| (part.is_none(), subtracted));
        let first_added = summands.iter().position(|&(subtracted, ..)| !subtracted).unwrap_or(0);
        summands[..=first_added].rotate_right(1);
        summands
    }

    /// `smax(%n, 1) - 1`.
    pub fn text(&self, expr: Expr, names: Names) -> String {
        let operand = |operand| self.operand_text(operand, names);
        let width = self[expr].width;
        match self[expr].kind {
            ExprKind::Constant(ref int) if width == 1 => int.is_one().to_string(),
            ExprKind::Constant(ref int) => int.to_signed_string(),
            ExprKind::Atom(term) => names(term),
            ExprKind::Sum(..) => self.sum_text(expr, names),
            ExprKind::Binary(op, left, right) => match (op.symbol(), self.shift_amount(right)) {
                (Some(">>u"), Some(amount @ ..=LONGEST_DIVIDING_SHIFT)) => {
                    format!("{} /u {}", operand(left), 1 << amount)
                }
                (Some(symbol), _) => format!("{} {symbol} {}", operand(left), operand(right)),
                (None, _) => {
                    format!("{}({}, {})", op.name(), self.text(left, names), self.text(right, names))
                }
            },
            ExprKind::Compare(predicate, left, right) => {
                let side = |side| match self[side].kind {
                    ExprKind::Sum(..) => self.text(side, names),
                    ExprKind::Constant(ref int) if !predicate.is_signed() && !predicate.is_equality() => {
                        int.to_string()
                    }
                    _ => operand(side),
                };
                format!("{} {} {}", side(left), predicate.symbol(), side(right))
            }
            ExprKind::Select(..) if let Some(count) = self.nonzero_or_full_circle(expr) => {
                format!("{} (2^{} if that is 0)", self.text(count, names), self[count].width)
            }
            ExprKind::Select(condition, then, otherwise) => {
                format!("{} ? {} : {}", self.text(condition, names), operand(then), operand(otherwise))
            }
            ExprKind::Extend { signed, narrow } => match self[narrow].kind {
                ExprKind::Truncate(wide) if !signed && self[wide].width == width => {
                    format!("{} & {}", operand(wide), mask_text(self[narrow].width))
                }
                _ => format!("{}ext{width}({})", if signed { 's' } else { 'z' }, self.text(narrow, names)),
            },
            ExprKind::Truncate(wide) => format!("trunc{width}({})", self.text(wide, names)),
        }
    }

    /// The `n` of `n == 0 ? 2^width : zext(n)`, the count of a loop that goes full circle from 0.
    fn nonzero_or_full_circle(&self, expr: Expr) -> Option<Expr> {
        let ExprKind::Select(condition, then, otherwise) = self[expr].kind else { return None };
        let ExprKind::Compare(IntPredicate::Eq, count, zero) = self[condition].kind else { return None };
        let is_extended = self[otherwise].kind == ExprKind::Extend { signed: false, narrow: count };
        (is_extended
            && self.is_zero(zero)
            && *self.as_constant(then)? == Int::single_bit(self[expr].width, self[count].width))
        .then_some(count)
    }

    fn operand_text(&self, expr: Expr, names: Names) -> String {
        let is_infix = match self[expr].kind {
            ExprKind::Sum(..) | ExprKind::Compare(..) | ExprKind::Select(..) => true,
            ExprKind::Binary(op, ..) => op.symbol().is_some(),
            ExprKind::Extend { signed: false, narrow } => {
                matches!(self[narrow].kind, ExprKind::Truncate(wide) if self[wide].width == self[expr].width)
            }
            _ => false,
        };
        if is_infix { format!("({})", self.text(expr, names)) } else { self.text(expr, names) }
    }

    fn sum_text(&self, sum: Expr, names: Names) -> String {
        let summands = self.ordered_summands(sum);
        if let (1, [(_, _, Some(negated)), (_, _, None)]) = (self[sum].width, &summands[..]) {
            return format!("!{}", self.operand_text(*negated, names));
        }
        let spell = |(place, (subtracted, magnitude, part)): (usize, Summand)| {
            let sign = [["", "-"], [" + ", " - "]][usize::from(place > 0)][usize::from(subtracted)];
            let multiplied = |part: Expr| match self[part].kind {
                ExprKind::Binary(BinaryOp::Mul, ..) => self.text(part, names),
                _ => self.operand_text(part, names),
            };
            match part {
                None => format!("{sign}{magnitude}"),
                Some(part) if magnitude.is_one() => format!("{sign}{}", multiplied(part)),
                Some(part) => format!("{sign}{magnitude} * {}", multiplied(part)),
            }
        };
        summands.into_iter().enumerate().map(spell).collect()
    }

    /// `["smax", 32, "%n", "1"]`.
    pub fn formula(&self, expr: Expr, names: Names) -> Json {
        let formula = |operand| self.formula(operand, names);
        let width = self[expr].width;
        match self[expr].kind {
            ExprKind::Constant(ref int) => int.to_string().into(),
            ExprKind::Atom(term) => names(term).into(),
            ExprKind::Sum(..) => {
                let join = |sum: Option<Json>, (subtracted, magnitude, part): Summand| {
                    let summand = match part {
                        None => magnitude.to_string().into(),
                        Some(part) if magnitude.is_one() => formula(part),
                        Some(part) => json!(["mul", width, formula(part), magnitude.to_string()]),
                    };
                    Some(match sum {
                        None if !subtracted => summand,
                        sum => json!([
                            if subtracted { "sub" } else { "add" },
                            width,
                            sum.unwrap_or("0".into()),
                            summand
                        ]),
                    })
                };
                self.ordered_summands(expr).into_iter().fold(None, join).unwrap_or_default()
            }
            ExprKind::Binary(op, left, right) => json!([op.name(), width, formula(left), formula(right)]),
            ExprKind::Compare(predicate, left, right) => {
                json!([predicate.keyword(), self[left].width, formula(left), formula(right)])
            }
            ExprKind::Select(condition, then, otherwise) => {
                json!(["select", width, formula(condition), formula(then), formula(otherwise)])
            }
            ExprKind::Extend { signed, narrow } => {
                json!([if signed { "sext" } else { "zext" }, width, formula(narrow)])
            }
            ExprKind::Truncate(wide) => json!(["trunc", width, formula(wide)]),
        }
    }
}

fn mask_text(bits: u32) -> String {
    let mask = Int::all_ones(bits);
    if bits <= 8 { mask.to_string() } else { format!("0x{mask:X}") }
}
