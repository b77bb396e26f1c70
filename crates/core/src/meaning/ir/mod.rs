//! The meaning of IR instructions.

mod address;
mod call_site;
mod calls;
mod constants;
mod contract;
mod intrinsics;
mod library;
mod promises;
#[cfg(test)]
mod tests;
mod x86;

use irlens_ir::{
    AtomicOrdering, Block, Constant, Detail, Flags, Function, Inst, Module, Opcode, Operand, Predicate,
    Sizes, Type, Value,
};
use smallvec::SmallVec;

pub(crate) use self::call_site::{Access, CallSite, Keeps, Reach};
pub(crate) use self::calls::{overflow_intrinsic, reduction};
pub(crate) use self::contract::Contract;
pub(crate) use self::intrinsics::Intrinsic;
pub(crate) use self::library::{LibraryFunction, may_be_known_to_llvm};
use super::{BinaryOp, Builder, Cause, Effects, Exit, Meaning, Op, Shape, Term, Uninterpreted};
use crate::flow::ControlFlow;

/// A mask that is spelled `zeroinitializer` is written out if it has at most this many lanes.
const LONGEST_SPLAT: usize = 1024;

struct Lowering<'a> {
    module: &'a Module,
    sizes: Sizes<'a>,
    function: &'a Function,
    builder: Builder<'a>,
}

pub(super) fn lower(flow: &ControlFlow, sizes: Sizes) -> Meaning {
    let (module, function) = (flow.module(), flow.function());
    let builder = Builder::new(flow, |value| Shape::of(module, &function[value].ty));
    let mut lowering = Lowering { module, sizes, function, builder };
    lowering.define_constants();
    lowering.promise_arguments();
    for inst in function.insts.keys() {
        lowering.builder.begin(inst);
        let effects = lowering.instruction(inst);
        lowering.promise_result(inst);
        let control = if function[inst].opcode.is_terminator() { Effects::CONTROL } else { Effects::empty() };
        lowering.builder.end(effects | control);
    }
    for block in function.blocks.keys() {
        let exit = lowering.exit(block).unwrap_or_default();
        lowering.builder.set_exit(block, exit);
    }
    lowering.builder.finish()
}

impl Lowering<'_> {
    fn instruction(&mut self, inst: Inst) -> Effects {
        let data = &self.function[inst];
        let args: SmallVec<[Term; 4]> = self.function.inputs_of(inst).map(Term::from).collect();
        let is_ordered = data
            .access()
            .is_some_and(|access| access.volatile || access.ordering > AtomicOrdering::Unordered);
        let ordered = if is_ordered { Effects::ORDERED } else { Effects::empty() };
        match data.opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => self.call(inst),
            Opcode::Load => {
                let load = self.define(inst, Op::Load, &args);
                self.note_address_space(load);
                Effects::READS | ordered
            }
            Opcode::Store => {
                let store = self.builder.term(Op::Store, Shape::NONE, &[args[1], args[0]]);
                self.note_address_space(store);
                Effects::WRITES | ordered
            }
            Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw | Opcode::VaArg => {
                let cause = if data.opcode == Opcode::Fence { Cause::Fence } else { Cause::Update };
                self.define(inst, Op::Unknown(cause), &args);
                Effects::ANYTHING | ordered
            }
            Opcode::Omitted => Effects::ANYTHING | Effects::CALL,
            Opcode::CatchPad | Opcode::CatchRet => {
                self.define(inst, Op::Unknown(Cause::Outside), &args);
                Effects::ANYTHING
            }
            Opcode::LandingPad | Opcode::CleanupPad | Opcode::CatchSwitch => {
                self.define(inst, Op::Unknown(Cause::Outside), &args);
                Effects::empty()
            }
            _ => {
                if let Some(result) = data.result() {
                    self.pure(inst, result, &args);
                }
                Effects::empty()
            }
        }
    }

    /// The first operand of an access is its address, whose type names the space.
    fn note_address_space(&mut self, access: Term) {
        let meaning = self.builder.meaning();
        let address = meaning[access].args.first().and_then(|&address| meaning.value_of(address));
        if let Some(&Type::Pointer(space)) = address.map(|address| &self.function[address].ty) {
            self.builder.set_address_space(access, space);
        }
    }

    fn define(&mut self, inst: Inst, op: Op, args: &[Term]) -> Term {
        match self.function[inst].result() {
            Some(result) => self.builder.define(result, op, args),
            None => self.builder.term(op, Shape::NONE, args),
        }
    }

    fn pure(&mut self, inst: Inst, result: Value, args: &[Term]) {
        let function = self.function;
        let data = &function[inst];
        let type_of = |term: Term| &function[Value::from_u32(term.as_u32())].ty;
        let op = match (data.opcode, &data.detail) {
            (Opcode::Phi, _) => Op::Phi(function.incoming(inst).map(|(_, block)| block).collect()),
            (Opcode::Select, _) => Op::Select,
            (Opcode::Freeze, _) => Op::Freeze,
            (Opcode::ICmp, Detail::Compare(Predicate::Int(predicate))) => Op::Compare(*predicate),
            (Opcode::FCmp, Detail::Compare(Predicate::Float(predicate))) => {
                Op::Opaque(Uninterpreted::FloatCompare(*predicate))
            }
            (Opcode::InsertValue, Detail::Indices(indices)) => {
                Op::Opaque(Uninterpreted::InsertMember(indices[..].into()))
            }
            (Opcode::ExtractElement, _) => Op::ExtractLane,
            (Opcode::InsertElement, _) => Op::InsertLane,
            (Opcode::ShuffleVector, _) => return self.shuffle(inst, result, args),
            (Opcode::ExtractValue, Detail::Indices(indices)) => {
                return self.extract_value(inst, args, indices);
            }
            (Opcode::Alloca, Detail::Alloca { ty, align }) => return self.alloca(result, ty, *align, args),
            (Opcode::GetElementPtr, Detail::Source(source)) => {
                match self.element_address(source, data.flags, type_of(args[0]), args) {
                    Some(address) => {
                        self.builder.define_as(result, address);
                        self.builder.drop_copy(address);
                    }
                    None => {
                        _ = self.define(
                            inst,
                            Op::Opaque(Uninterpreted::ElementAddress(source.clone().into())),
                            args,
                        )
                    }
                }
                return;
            }
            (opcode, _) if opcode.is_cast() => {
                let cast = self.cast(opcode, args[0], type_of(args[0]), &function[result].ty);
                let (op, arg) = cast.unwrap_or((opaque(opcode), args[0]));
                let term = self.builder.define(result, op, &[arg]);
                self.builder.set_flags(term, data.flags);
                return;
            }
            (opcode, _) => binary_op(opcode).map_or_else(|| opaque(opcode), Op::Binary),
        };
        let term = self.builder.define(result, op, args);
        self.builder.set_flags(term, data.flags);
    }

    /// The last operation of a cast and its operand; None if the cast changes bits in a way of its own.
    fn cast(&mut self, opcode: Opcode, arg: Term, from: &Type, to: &Type) -> Option<(Op, Term)> {
        let (source, target) = (self.builder.shape(arg), Shape::of(self.module, to));
        Some(match opcode {
            Opcode::Trunc => (Op::Truncate, arg),
            Opcode::ZExt => (Op::ZeroExtend, arg),
            Opcode::SExt => (Op::SignExtend, arg),
            Opcode::BitCast if from == to => (Op::Copy, arg),
            Opcode::BitCast if source == target && source.width > 0 => (Op::Reinterpret, arg),
            Opcode::IntToPtr => (Op::Reinterpret, self.builder.resize(arg, target.width, Op::ZeroExtend)),
            // Unlike `ptrtoint` it exposes nothing, so the two must not be taken for one another.
            Opcode::PtrToAddr => {
                let address = self.builder.term(Op::Reinterpret, source, &[arg]);
                (Op::Copy, self.builder.resize(address, target.width, Op::ZeroExtend))
            }
            Opcode::PtrToInt if source == target => (Op::Reinterpret, arg),
            Opcode::PtrToInt => {
                let resize = if source.width < target.width { Op::ZeroExtend } else { Op::Truncate };
                (resize, self.builder.term(Op::Reinterpret, source, &[arg]))
            }
            _ => return None,
        })
    }

    fn shuffle(&mut self, inst: Inst, result: Value, args: &[Term]) {
        let mask = self.function.inputs_of(inst).nth(2).and_then(|mask| self.function.constant(mask));
        let lane = |constant: &Constant| match constant {
            Constant::Int(index) => index.at_most(i32::MAX as u32) as i32,
            _ => -1,
        };
        let lanes = self.function[result].ty.vector().map_or(0, |vector| vector.lanes as usize);
        let op = match mask {
            Some(Constant::Aggregate(members)) => {
                Op::Shuffle(members.iter().map(|member| lane(&member.constant)).collect())
            }
            Some(Constant::Zero) if lanes <= LONGEST_SPLAT => Op::Shuffle(vec![0; lanes].into()),
            _ => {
                self.define(inst, opaque(Opcode::ShuffleVector), args);
                return;
            }
        };
        self.builder.define(result, op, &args[..2]);
    }

    fn alloca(&mut self, result: Value, ty: &Type, align: Option<u64>, count: &[Term]) {
        let shape = self.builder.shape(result.into());
        let align = align.or_else(|| self.sizes.abi_align(ty)).unwrap_or(1);
        let size = self.sizes.allocation_size(ty).map(|size| {
            let size = self.builder.number(shape, size as i64);
            count.iter().fold(size, |size, &count| {
                let count = self.builder.resize(count, shape.width, Op::ZeroExtend);
                self.builder.binary(BinaryOp::Mul, count, size)
            })
        });
        self.builder.define(result, Op::Alloca { align }, size.as_slice());
    }

    fn exit(&self, block: Block) -> Option<Exit> {
        let last = self.function.last_inst(block)?;
        let term = |operand: &Operand| operand.value().map(Term::from);
        Some(match (self.function[last].opcode, self.function.operands_of(last)) {
            (Opcode::Ret, operands) => Exit::Return(operands.first().and_then(term)),
            (Opcode::Unreachable, _) => Exit::Unreachable,
            (Opcode::Br, [to]) => Exit::Jump(to.block()?),
            (Opcode::Br, [condition, then, otherwise]) => Exit::Branch {
                condition: term(condition)?,
                then: then.block()?,
                otherwise: otherwise.block()?,
            },
            (Opcode::Switch, [value, default, cases @ ..]) => {
                let case = |pair: &[Operand]| {
                    Some((self.function.int_constant(pair[0].value()?)?.clone(), pair[1].block()?))
                };
                let cases = cases.chunks_exact(2).map(case).collect::<Option<_>>()?;
                Exit::Switch { value: term(value)?, cases, default: default.block()? }
            }
            _ => return None,
        })
    }
}

fn opaque(opcode: Opcode) -> Op {
    Op::opaque(opcode.keyword())
}

fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    opcode.is_binary().then(|| BinaryOp::from_name(opcode.keyword()))?
}

/// The flags of a `getelementptr` that still hold of each addition in it.
const ADDRESS_FLAGS: Flags = Flags::INBOUNDS.union(Flags::NUSW).union(Flags::NUW);
