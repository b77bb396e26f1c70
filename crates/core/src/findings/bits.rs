//! Masks and extensions that change nothing, and flags that would hold.

use irlens_ir::{Flags, Inst, Opcode, Value};

use super::{Change, Found};
use crate::branches::{self, Branches};
use crate::context::Context;
use crate::domain::Facts;
use crate::meaning::{BinaryOp, Op, Term};
use crate::rewrite::spell_flags;
use crate::view::{FindingKind, Piece, Rich};
use crate::{known_bits, rich};

pub(super) fn finding(cx: &Context, branches: &Branches, inst: Inst) -> Option<Found> {
    let (function, meaning) = (cx.function(), cx.meaning());
    let result = function[inst]
        .result()
        .filter(|&it| meaning[it.into()].width() > 1 && !meaning[it.into()].shape.is_vector())?;
    let known = |term: Term| branches.bits.as_used(term, inst);
    if let Some((kind, operand, cause)) = unchanged(cx, result, known) {
        return Some(Found {
            operand: Some(operand),
            change: Some(Change::Operand(operand)).filter(|_| function[operand].ty == function[result].ty),
            ..Found::new(kind, result.into(), &known_bits::ABOUT, rich![" is ", cx.value(operand), cause])
        });
    }
    let (term, has) = (Term::from(result), |flag| function[inst].flags.contains(flag));
    let operands = &meaning[term].args;
    let holds = |flag: Flags| match (function[inst].opcode, flag) {
        (Opcode::Add | Opcode::Sub, Flags::NUW | Flags::NSW) => {
            Some(branches.cannot_wrap(term, flag == Flags::NSW))
        }
        (Opcode::ZExt, Flags::NNEG) => Some(!known(operands[0])?.signed().low.is_negative()),
        (Opcode::Or, Flags::DISJOINT) => {
            Some(known(operands[0])?.bits.zeros.or(&known(operands[1])?.bits.zeros).is_all_ones())
        }
        (Opcode::Trunc, Flags::NUW | Flags::NSW) => {
            Some(fits(known(operands[0])?, meaning[term].width(), flag == Flags::NSW))
        }
        (Opcode::Shl, Flags::NUW | Flags::NSW) => {
            let room = meaning[term].width() - meaning.constant(operands[1])?.at_most(meaning[term].width());
            Some(room > 0 && fits(known(operands[0])?, room, flag == Flags::NSW))
        }
        _ => None,
    };
    let missing = [Flags::NUW, Flags::NSW, Flags::NNEG, Flags::DISJOINT]
        .into_iter()
        .filter(|&flag| !function.is_mir() && !has(flag) && holds(flag) == Some(true))
        .reduce(|all, flag| all | flag)?;
    let predicate =
        rich![" could have ", Rich::join(spell_flags(missing).into_iter().map(Piece::code), " and ")];
    let is_related = matches!(function[inst].opcode, Opcode::Add | Opcode::Sub);
    Some(Found {
        operand: operands.iter().filter(|_| !is_related).find_map(|&it| named(cx, it)),
        change: Some(Change::Flags(missing)),
        ..Found::new(
            FindingKind::Flag,
            result.into(),
            if is_related { &branches::ABOUT } else { &known_bits::ABOUT },
            predicate,
        )
    })
}

fn named(cx: &Context, term: Term) -> Option<Value> {
    cx.meaning().value_of(term).filter(|&value| cx.function()[value].name.is_some())
}

fn fits(facts: &Facts, width: u32, is_signed: bool) -> bool {
    let spare = if is_signed { facts.sign_bits() - 1 } else { facts.bits.zeros.not().leading_zeros() };
    spare + width >= facts.width()
}

/// The value that a mask, or a truncation and an extension, give back as it was.
fn unchanged<'f>(
    cx: &Context,
    result: Value,
    known: impl Fn(Term) -> Option<&'f Facts>,
) -> Option<(FindingKind, Value, &'static str)> {
    let (meaning, data) = (cx.meaning(), &cx.meaning()[result.into()]);
    match data.op {
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => [[0, 1], [1, 0]].into_iter().find_map(|places| {
            let [own, mask] = places.map(|place| data.args[place]);
            let (mask, bits) = (meaning.constant(meaning.source(mask))?, &known(own)?.bits);
            let (is_idle, cause) = match op {
                BinaryOp::And => {
                    (bits.zeros.or(mask).is_all_ones(), ", since the bits that it clears are 0 already")
                }
                _ => (bits.ones.or(&mask.not()).is_all_ones(), ", since the bits that it sets are 1 already"),
            };
            Some((FindingKind::Mask, named(cx, own).filter(|_| is_idle)?, cause))
        }),
        Op::ZeroExtend | Op::SignExtend => {
            let narrow = Some(&meaning[meaning.source(data.args[0])]).filter(|it| it.op == Op::Truncate)?;
            let whole = Some(narrow.args[0]).filter(|&it| meaning[it].width() == data.width())?;
            let is_idle = fits(known(whole)?, narrow.width(), data.op == Op::SignExtend);
            Some((
                FindingKind::Extension,
                named(cx, whole).filter(|_| is_idle)?,
                ", since that fits the narrow type",
            ))
        }
        _ => None,
    }
}
