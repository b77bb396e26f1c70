//! Memory whose contents are known without a store: constant globals and fresh allocations.

use irlens_ir::{Constant, Inst, Int, Module, Type};

use super::draft::Reason;
use super::loads::{Read, Supply};
use super::pass::Pass;
use super::table::{Address, Number, Operator};
use crate::meaning::{CallSite, Op, Shape};
use crate::memory::State;

impl Pass<'_> {
    pub fn initial_contents(&mut self, read: &Read, clobber: State) -> Option<Supply> {
        let address = self.table[read.pointer].address;
        let is_in_space = |op: &Op| matches!(op, Op::Global(name) if self.cx.module().global(name).is_some_and(|it| it.address_space == read.space));
        let is_global = self.table[address.root].expression.op().is_some_and(is_in_space);
        let (number, reason) = match self.constant_at(address, &read.ty).filter(|_| is_global) {
            Some(number) => (number, Reason::ConstantMemory),
            None => (self.fresh_contents(address.root, read, clobber)?, Reason::FreshMemory),
        };
        Some(Supply::whole(self.literal(number)?, reason))
    }

    /// What a constant global holds at an address, as a literal of this type.
    pub fn constant_at(&mut self, address: Address, ty: &Type) -> Option<Number> {
        let module = self.cx.module();
        let Some(Op::Global(name)) = self.table[address.root].expression.op() else { return None };
        let global = module.global(name).filter(|global| !module.is_interposable(global))?;
        let variable = global.variable().filter(|it| it.constant && !it.externally_initialized)?;
        let whole = Member {
            ty: &variable.ty,
            constant: variable.initializer.as_ref()?,
            offset: address.offset.try_into().ok()?,
        };
        let size = module.certain_sizes().store_size(ty)?;
        let width = Shape::of(module, ty).width;
        let op = match whole.narrowed(module, size)? {
            // A name that is not plain text cannot be told from its escapes.
            Member { constant: Constant::Global(name), ty: own, .. } if own == ty && !name.contains('\\') => {
                Op::Global(name.clone())
            }
            Member { constant: Constant::Zero, .. } if width > 0 => Op::Constant(Int::zero(width)),
            Member { constant: Constant::Int(int), ty: own, .. } if own == ty => Op::Constant(int.clone()),
            piece if u64::from(width) == size * 8 && ty.vector().is_none() => {
                Op::Constant(piece.bits(module, size).filter(|bits| bits.is_zero() || !ty.is_pointer())?)
            }
            _ => return None,
        };
        Some(self.table.leaf(op, ty.clone()))
    }

    /// What an allocation holds if nothing has written there since it was made.
    fn fresh_contents(&mut self, root: Number, read: &Read, clobber: State) -> Option<Number> {
        let Operator::Unique(object) = self.table[root].expression.operator else { return None };
        let maker = self.meaning[object].inst.filter(|_| !self.function.is_mir())?;
        // The walk of an invariant load does not look at the stores that filled its memory.
        let is_untouched = self.is_after(maker, clobber) && self.memory.never_changes(&read.query).is_none();
        let ty = &read.ty;
        let is_zeroed = match (&self.meaning[object].op, clobber) {
            (Op::Alloca { .. }, State::Def(marker)) if self.starts_lifetime(marker, root) => false,
            (Op::Alloca { .. }, _) if is_untouched => false,
            (Op::Call(_), _) if is_untouched => self.is_zeroed_by(maker)?,
            _ => return None,
        };
        let width = Shape::of(self.cx.module(), ty).width;
        let op = if is_zeroed { (width > 0).then(|| Op::Constant(Int::zero(width)))? } else { Op::Undef };
        Some(self.table.leaf(op, ty.clone()))
    }

    /// An old marker has a size, and may cover only a part of the object.
    fn starts_lifetime(&self, marker: Inst, object: Number) -> bool {
        let function = self.function;
        let is_start =
            function.callee_name(marker).is_some_and(|name| name.starts_with("llvm.lifetime.start"));
        let [sizes @ .., pointer] = function.call_arguments(marker) else { return false };
        let Operator::Unique(alloca) = self.table[object].expression.operator else { return false };
        let whole = self.meaning[alloca].args.first().and_then(|&size| self.meaning.constant(size)?.to_u64());
        let covers = |size: &irlens_ir::Operand| {
            let size = size.value().and_then(|size| function.int_constant(size));
            size.is_some_and(|size| {
                size.is_all_ones() || whole.is_some_and(|whole| size.to_u64() >= Some(whole))
            })
        };
        is_start
            && sizes.iter().all(covers)
            && pointer.value().is_some_and(|it| self.numbers[it.into()] == Some(object))
    }

    /// None if the call is no allocation, or keeps earlier contents.
    fn is_zeroed_by(&self, call: Inst) -> Option<bool> {
        let kinds = CallSite::of(self.cx, call)?.attribute("allockind")?.text()?;
        let has = |kind: &str| kinds.trim_matches('"').split(',').any(|it| it == kind);
        (has("alloc") && (has("zeroed") || has("uninitialized"))).then(|| has("zeroed"))
    }
}

/// A constant, and a byte within it.
#[derive(Clone, Copy)]
struct Member<'m> {
    ty: &'m Type,
    constant: &'m Constant,
    offset: u64,
}

impl<'m> Member<'m> {
    /// The innermost member that holds this many bytes from the offset on.
    fn narrowed(mut self, module: &'m Module, size: u64) -> Option<Member<'m>> {
        let holds = |piece: &Member| {
            Some(piece.offset.checked_add(size)? <= module.certain_sizes().store_size(piece.ty)?)
        };
        if !holds(&self)? {
            return None;
        }
        while let Some(member) = self.member(module).filter(|member| holds(member) == Some(true)) {
            self = member;
        }
        Some(self)
    }

    /// The last member that starts at or before the offset.
    fn member(self, module: &'m Module) -> Option<Member<'m>> {
        let Constant::Aggregate(members) = self.constant else { return None };
        let start = |index: usize| module.certain_sizes().member(self.ty, index as u64)?.1;
        let (mut low, mut high) = (0, members.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if start(middle)? <= self.offset { low = middle } else { high = middle }
        }
        let member = members.get(low)?;
        Some(Member { ty: &member.ty, constant: &member.constant, offset: self.offset - start(low)? })
    }

    /// The number that a load of this many bytes gives. None if any is padding or part of an address.
    fn bits(self, module: &'m Module, size: u64) -> Option<Int> {
        let place =
            |byte: u64, size: u64| 8 * if module.is_big_endian() { size - 1 - byte } else { byte } as u32;
        let width = size as u32 * 8;
        (0..size).try_fold(Int::zero(width), |bits, index| {
            let piece = Member { offset: self.offset + index, ..self }.narrowed(module, 1)?;
            let byte = match piece.constant {
                Constant::Zero => Int::zero(8),
                Constant::Bytes(bytes) => Int::new(8, (*bytes.get(piece.offset as usize)?).into()),
                Constant::Float(_) if module.certain_sizes().store_size(piece.ty)? > 8 => return None,
                Constant::Int(int) | Constant::Float(int) if int.width() % 8 == 0 => {
                    int.extract(place(piece.offset, u64::from(int.width() / 8)), 8)
                }
                _ => return None,
            };
            Some(bits.or(&byte.resize(width).shl(place(index, size))))
        })
    }
}
