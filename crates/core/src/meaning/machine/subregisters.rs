//! Copies, and the target-independent opcodes that take registers apart and join them.

use irlens_ir::{Operand, OperandKind};
use smallvec::SmallVec;

use super::lowering::{LONGEST_LIST, Lowering};
use super::operands::Datum;
use crate::meaning::{Op, Shape, Term};
use crate::target::Target;
use crate::target::table::Upper;

impl Lowering<'_> {
    /// Lowers an opcode whose row says `native`.
    pub(super) fn native(&mut self) -> Option<()> {
        let operands = self.operands();
        let explicit = &operands[..operands.iter().take_while(|operand| !operand.is_implicit()).count()];
        let (result, term) = match (self.opcode(), explicit) {
            ("PHI" | "G_PHI", [result, ..]) => return self.phi(result),
            ("KILL", _) if self.function[self.inst].results.is_empty() => {
                return self.keep_alive();
            }
            ("COPY" | "KILL" | "G_CONSTANT_FOLD_BARRIER", [result, source])
            | ("COPY_TO_REGCLASS", [result, source, _]) => {
                return self.copy(result, source);
            }
            ("IMPLICIT_DEF" | "G_IMPLICIT_DEF" | "INIT_UNDEF", [result]) => return self.undefined(result),
            ("EXTRACT_SUBREG", [result, whole, index]) => {
                let whole = self.read_term(whole)?;
                let (offset, width) = self.indexed(index, self.builder.shape(whole))?;
                (result, self.builder.extract(whole, offset, width))
            }
            ("SUBREG_TO_REG", [result, .., part, index]) => {
                let shape = self.shape_of(result);
                let (part, offset) = self.part(part, index, shape)?;
                // Only general registers are sure to have zeros above the part.
                let is_zeroed = shape.width <= 64
                    && self.builder.shape(part).width == 32
                    && explicit[1].immediate().is_none_or(|rest| rest == 0);
                (
                    result,
                    self.widened(
                        part,
                        offset,
                        shape,
                        if is_zeroed { Op::ZeroExtend } else { Op::AnyExtend },
                    )?,
                )
            }
            ("INSERT_SUBREG", [result, whole, part, index]) => {
                let whole = self.read_term(whole)?;
                let shape = self.builder.shape(whole);
                let (part, offset) = self.part(part, index, shape)?;
                let is_undefined = self.builder.meaning()[self.builder.meaning().source(whole)].op
                    == Op::Undef
                    && offset == 0;
                (
                    result,
                    if is_undefined {
                        self.widened(part, offset, shape, Op::AnyExtend)?
                    } else {
                        self.builder.insert(whole, part, offset)
                    },
                )
            }
            ("REG_SEQUENCE", [result, parts @ ..]) => (result, self.sequence(result, parts)?),
            (opcode, _) if opcode.starts_with("G_") => return self.generic(explicit),
            _ if self.target == Target::Arm
                && self.rows[self.inst].is_some_and(|row| !row.effects.is_empty()) =>
            {
                return self.load_or_store_multiple(explicit);
            }
            _ => return None,
        };
        self.assign(result, Datum::Bits(term)).map(drop)
    }

    fn copy(&mut self, result: &Operand, source: &Operand) -> Option<()> {
        if let Some(converted) = self.scalar_condition_copy(result, source) {
            return self.assign(result, Datum::Bits(converted)).map(drop);
        }
        let datum = match &source.kind {
            OperandKind::Physical(name) if result.value().is_some() && !source.is_def() => {
                let shape = self.shape_of(result);
                self.read_physical(name, source.flags, shape)?
            }
            OperandKind::Physical(_) | OperandKind::Value(_) if !source.is_def() => {
                self.read(source, Shape::NONE)?
            }
            _ => return None,
        };
        match (self.view_of(result), datum) {
            (Some(view), datum) if result.is_def() => self.write_register(view, datum, false),
            // A register's content may be read again, so it must not move into the result.
            (_, Datum::Bits(term)) if source.subregister.is_none() => {
                if self.builder.shape(term) != self.shape_of(result) {
                    return None;
                }
                self.define(result, Op::Copy, &[term]).map(drop)
            }
            (_, datum) => self.assign(result, datum).map(drop),
        }
    }

    fn undefined(&mut self, result: &Operand) -> Option<()> {
        // An undefined physical register keeps its bits, and instructions do use the rest of its root.
        if let Some(view) = self.view_of(result).filter(|_| result.value().is_some()) {
            let shape = self.shape_of(result);
            let undefined = self.builder.given(Op::Undef, shape, &[]);
            self.write_register(view, Datum::Bits(undefined), false)
        } else if result.value().is_some() {
            self.define(result, Op::Undef, &[]).map(drop)
        } else {
            Some(())
        }
    }

    /// A `KILL` of physical registers is no instruction at all.
    fn keep_alive(&mut self) -> Option<()> {
        for operand in self.operands().iter().filter(|operand| operand.is_def()).take(LONGEST_LIST) {
            if let OperandKind::Physical(name) = &operand.kind {
                let view = self.registers.view(name);
                self.writes.push((view, Datum::Unchanged, Upper::Kept));
            }
        }
        Some(())
    }

    fn indexed(&self, index: &Operand, whole: Shape) -> Option<(u32, u32)> {
        match &index.kind {
            OperandKind::SubregisterIndex(index) => self.subregister(index, whole),
            _ => None,
        }
    }

    /// A register that is to become a part of another, and its offset there.
    fn part(&mut self, part: &Operand, index: &Operand, whole: Shape) -> Option<(Term, u32)> {
        let (offset, width) = self.indexed(index, whole)?;
        self.read_term(part)
            .filter(|&part| self.builder.shape(part) == Shape::scalar(width))
            .map(|part| (part, offset))
    }

    fn widened(&mut self, part: Term, offset: u32, shape: Shape, extension: Op) -> Option<Term> {
        (offset == 0).then(|| self.builder.simple_resize(part, shape.width, extension))
    }

    fn sequence(&mut self, result: &Operand, operands: &[Operand]) -> Option<Term> {
        let shape = self.shape_of(result);
        let mut parts = SmallVec::<[_; 4]>::new();
        for pair in operands.chunks(2) {
            parts.push(self.part(&pair[0], pair.get(1)?, shape)?);
        }
        parts.sort_by_key(|&(_, offset)| offset);
        let end = parts.iter().try_fold(0, |end, &(part, offset)| {
            (offset == end).then(|| end + self.builder.shape(part).width)
        });
        (end == Some(shape.width) && shape.width > 0).then(|| self.builder.assemble(&parts, shape.width))
    }
}
