//! Calls, and the intrinsics that are generic operations.

use irlens_ir::{Flags, Inst, IntPredicate, Opcode, Operand, Value};
use smallvec::SmallVec;

use super::{CallSite, Lowering};
use crate::meaning::{BinaryOp, Cause, Effects, Op, Shape, Term, UnaryOp, Uninterpreted};

impl Lowering<'_> {
    pub(super) fn call(&mut self, inst: Inst) -> Effects {
        let args = self.arguments(inst);
        let callee = self.function.callee_name(inst);
        if let Some(intrinsic) = callee.and_then(|name| name.strip_prefix("llvm."))
            && self.function[inst].opcode == Opcode::Call
            && let Some(effects) = self.intrinsic(inst, intrinsic, &args)
        {
            return effects;
        }
        let op = match callee {
            Some(name)
                if CallSite::new(self.module, self.function, inst).is_some_and(|it| it.is_computation()) =>
            {
                let computed = self.define(inst, Op::opaque(name.clone()), &args);
                self.builder.set_flags(computed, self.function[inst].flags & (Flags::NNAN | Flags::NINF));
                return Effects::empty();
            }
            Some(name) => Op::Call(name.clone()),
            None => Op::Unknown(Cause::Outside),
        };
        self.define(inst, op, &args);
        Effects::CALL | Effects::ANYTHING
    }

    fn arguments(&self, inst: Inst) -> SmallVec<[Term; 4]> {
        self.function.call_arguments(inst).iter().filter_map(Operand::value).map(Term::from).collect()
    }

    /// None if the intrinsic is not one that we know.
    fn intrinsic(&mut self, inst: Inst, name: &str, args: &[Term]) -> Option<Effects> {
        let family = name.split('.').next()?;
        match (family, args) {
            ("dbg", _) => return Some(Effects::DEBUG),
            ("donothing", []) => return Some(Effects::empty()),
            ("assume", [_]) => {
                self.builder.term(Op::Assume, Shape::NONE, args);
                return Some(Effects::empty());
            }
            ("lifetime", _) => return Some(Effects::WRITES),
            ("experimental", []) if name == "experimental.noalias.scope.decl" => {
                return Some(Effects::empty());
            }
            ("memset" | "memcpy" | "memmove", [.., volatile])
                if args.len() >= 4 && !name.contains(".element.") =>
            {
                let is_fill = family == "memset";
                let op = if is_fill { Op::FillMemory } else { Op::MoveMemory };
                let write = self.builder.term(op, Shape::NONE, &args[..3]);
                self.note_address_space(write);
                let mut effects = Effects::WRITES;
                effects.set(Effects::READS, !is_fill);
                effects.set(Effects::ORDERED, !self.is_false(*volatile));
                return Some(effects);
            }
            _ => {}
        }
        let result = self.function[inst].result()?;
        if overflow_intrinsic(name).is_some() {
            self.builder.define(result, Op::opaque(self.function.callee_name(inst)?.clone()), args);
        } else {
            self.integer_intrinsic(inst, result, name, family, args)?;
        }
        Some(Effects::empty())
    }

    fn is_false(&self, flag: Term) -> bool {
        self.builder.meaning().constant(flag).is_some_and(|flag| flag.is_zero())
    }

    fn integer_intrinsic(
        &mut self,
        inst: Inst,
        result: Value,
        name: &str,
        family: &str,
        args: &[Term],
    ) -> Option<Term> {
        let second_is_true = args.get(1).is_some_and(|&flag| !self.is_false(flag));
        let (op, count) = match (family, args) {
            ("umin" | "umax" | "smin" | "smax", _) => (Op::Binary(BinaryOp::from_name(family)?), 2),
            ("uadd" | "sadd" | "usub" | "ssub", _) => (Op::Binary(BinaryOp::from_name(name.get(..8)?)?), 2),
            ("ctpop", _) => (Op::Unary(UnaryOp::CountOnes), 1),
            ("ctlz", _) => (Op::Unary(UnaryOp::LeadingZeros { zero_is_poison: second_is_true }), 1),
            ("cttz", _) => (Op::Unary(UnaryOp::TrailingZeros { zero_is_poison: second_is_true }), 1),
            ("bswap", _) => (Op::Unary(UnaryOp::SwapBytes), 1),
            ("bitreverse", _) => (Op::Unary(UnaryOp::ReverseBits), 1),
            ("fshl", _) => (Op::FunnelLeft, 3),
            ("fshr", _) => (Op::FunnelRight, 3),
            ("expect", _) => (Op::Copy, 1),
            ("ssa", _) if name.starts_with("ssa.copy") => (Op::Copy, 1),
            ("abs", [_, _]) => (Op::Unary(UnaryOp::Abs), 1),
            ("x86", &[_, _]) => {
                let (operands, shape) = (self.as_passed(inst, args), self.builder.shape(result.into()));
                let lanes = super::x86::lanes(
                    &mut self.builder,
                    name.splitn(3, '.').nth(2)?,
                    [operands[0], operands[1]],
                    shape,
                )?;
                return Some(self.builder.define(result, Op::BuildVector, &lanes));
            }
            ("vector" | "experimental", &[_]) => {
                let vector = self.as_passed(inst, args)[0];
                let reduced = self.builder.reduce(reduction(name)?, vector)?;
                return Some(self.builder.define_as(result, reduced));
            }
            ("scmp", [_, _]) => return Some(self.three_way(inst, result, IntPredicate::Sgt, args)),
            ("ucmp", [_, _]) => return Some(self.three_way(inst, result, IntPredicate::Ugt, args)),
            _ => return None,
        };
        let args = self.as_passed(inst, args.get(..count)?);
        let term = self.builder.define(result, op, &args);
        let flags = if family == "abs" && second_is_true { Flags::NSW } else { Flags::empty() };
        Some(self.builder.set_flags(term, flags))
    }

    fn three_way(&mut self, inst: Inst, result: Value, greater: IntPredicate, args: &[Term]) -> Term {
        let args = self.as_passed(inst, args);
        let width = self.builder.shape(result.into()).width;
        let sides = [greater, greater.swapped()].map(|predicate| {
            let holds = self.builder.compare(predicate, args[0], args[1]);
            self.builder.resize(holds, width, Op::ZeroExtend)
        });
        self.builder.define(result, Op::Binary(BinaryOp::Sub), &sides)
    }

    /// A member of a `with.overflow` result is the operation itself, on the call's arguments, unless
    /// their attributes can make it poison.
    pub(super) fn extract_value(&mut self, inst: Inst, args: &[Term], indices: &[u32]) {
        let call = self.builder.meaning()[args[0]].inst.filter(|&call| !self.may_poison_arguments(call));
        let name = call.and_then(|call| self.function.callee_name(call)?.strip_prefix("llvm."));
        match (call, name.and_then(overflow_intrinsic), indices) {
            (Some(call), Some((op, signed)), &[member]) => {
                let op = if member == 0 { Op::Binary(op) } else { Op::Overflows { op, signed } };
                self.define(inst, op, &self.arguments(call))
            }
            _ => self.define(inst, Op::Opaque(Uninterpreted::ExtractMember(indices.into())), args),
        };
    }
}

/// The operation of `sadd.with.overflow.i32`, and whether it is signed.
pub(crate) fn overflow_intrinsic(name: &str) -> Option<(BinaryOp, bool)> {
    let (operation, _) = name.split_once(".with.overflow")?;
    let op = BinaryOp::from_name(operation.strip_prefix(['s', 'u'])?)?;
    matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul).then_some((op, operation.starts_with('s')))
}

/// The operation of `vector.reduce.add.v4i32`.
pub(crate) fn reduction(intrinsic: &str) -> Option<BinaryOp> {
    BinaryOp::from_name(
        intrinsic.trim_start_matches("experimental.").strip_prefix("vector.reduce.")?.split('.').next()?,
    )
}
