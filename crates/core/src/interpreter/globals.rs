//! Globals get an address, and their initial bytes, when a run first names them.

use std::rc::Rc;

use irlens_ir::{Constant, ConstantExpression, Global, GlobalKind, Int, Module, Name, Opcode, Type};
use rustc_hash::FxHashMap;

use super::Placed;
use super::memory::{Address, Byte, Contents, Request, room};
use super::{Datum, Memory};
use crate::meaning::WIDEST;

/// So many aliases and expressions are followed to a global. A cycle of aliases never gets there.
const LONGEST_CHAIN: usize = 64;

pub(super) struct Globals<'m> {
    module: &'m Module,
    /// A seed stands for whatever the rest of the program has put in the globals that it sets.
    has_seed: bool,
    addresses: FxHashMap<Name, u64>,
    /// Constants still to be written. Initializers may name each other in chains of any length.
    unwritten: Vec<(Address, &'m Type, &'m Constant)>,
}

impl<'m> Globals<'m> {
    pub fn new(module: &'m Module, has_seed: bool) -> Globals<'m> {
        Globals { module, has_seed, addresses: FxHashMap::default(), unwritten: Vec::new() }
    }

    pub fn address(&mut self, memory: &mut Memory, name: &Name) -> Result<u64, Rc<str>> {
        let (object, offset) = resolve(self.module, &Constant::Global(name.clone()))
            .ok_or_else(|| format!("the text does not tell what `@{name}` stands for"))?;
        let start = self.place(memory, &object)?;
        while let Some((at, ty, constant)) = self.unwritten.pop() {
            self.write(memory, at, ty, constant);
        }
        Ok(start.wrapping_add(offset))
    }

    /// Makes an object at its given place. Only a constant starts with its initializer.
    pub fn put(&mut self, memory: &mut Memory, Placed { addresses, is_constant, name }: &Placed) {
        let (start, size) = (addresses.start, addresses.end - addresses.start);
        _ = memory.allocate(
            64,
            Request { start: Some(start), size, is_constant: *is_constant, ..Request::default() },
        );
        self.addresses.extend(name.clone().zip(Some(start)));
        let initial =
            name.as_ref().and_then(|name| final_initializer(self.module, self.module.global(name)?));
        self.unwritten.extend(
            initial
                .filter(|_| *is_constant)
                .map(|(ty, constant)| (Address { space: 0, number: start }, ty, constant)),
        );
    }

    fn place(&mut self, memory: &mut Memory, name: &Name) -> Result<u64, Rc<str>> {
        if let Some(&address) = self.addresses.get(name) {
            return Ok(address);
        }
        let (module, global) = (self.module, self.module.global(name));
        let variable = global.and_then(Global::variable);
        let space = global.map_or(0, |global| global.address_space);
        let is_code = global.is_some() && variable.is_none();
        let size = if is_code {
            Some(1)
        } else {
            variable.and_then(|it| module.llvm_sizes().allocation_size(&it.ty))
        };
        let initial = global.and_then(|global| final_initializer(module, global));
        let contents = match (initial, size) {
            _ if is_code => Contents::Unknown("the bytes of a function's code are not known".into()),
            (Some(_), Some(_)) => Contents::Zero(space),
            (Some(_), None) => Contents::Unknown(format!("the size of `@{name}` is not known").into()),
            (None, _) if self.has_seed => Contents::Unwritten,
            (None, _) => Contents::Unknown(
                format!("`@{name}` may be set outside this text, and only a seed fills it").into(),
            ),
        };
        let bits = module.pointer_bits(space);
        let align =
            global.and_then(|global| global.align).or_else(|| module.llvm_sizes().abi_align(&variable?.ty));
        let request = Request {
            size: size.filter(|&size| size > 0).unwrap_or(room(bits)),
            align: align.unwrap_or(16),
            contents,
            is_constant: variable.is_some_and(|variable| variable.constant),
            ..Request::default()
        };
        let number = memory.allocate(bits, request)?;
        self.addresses.insert(name.clone(), number);
        if let (Some((ty, constant)), Some(_)) = (initial, size) {
            self.unwritten.push((Address { space, number }, ty, constant));
        }
        Ok(number)
    }

    fn write(&mut self, memory: &mut Memory, at: Address, ty: &'m Type, constant: &'m Constant) {
        let module = self.module;
        let size = module.llvm_sizes().store_size(ty).unwrap_or(0);
        let is_packed = ty.vector().is_some_and(|vector| {
            module.llvm_sizes().size_in_bits(&vector.element).is_none_or(|bits| bits % 8 != 0)
        });
        match constant {
            Constant::Zero | Constant::Undef => {}
            Constant::Int(int) | Constant::Float(int) if ty.vector().is_none() && int.width() <= WIDEST => {
                memory.store(at, int.width(), &Datum::Int(int.clone()))
            }
            Constant::Bytes(bytes) => (0..)
                .zip(bytes.iter())
                .for_each(|(offset, &byte)| memory.set_byte(at.plus(offset), Byte::Known(byte))),
            Constant::Aggregate(members) if !is_packed => {
                for (index, member) in (0..).zip(members.iter()) {
                    let offset = module.llvm_sizes().member(ty, index).and_then(|(_, offset)| offset);
                    self.unwritten
                        .extend(offset.map(|offset| (at.plus(offset), &member.ty, &member.constant)));
                }
            }
            _ => match self.pointer(memory, ty, constant) {
                Some(pointer) => memory.store(at, pointer.width(), &Datum::Int(pointer)),
                None => memory.obscure(at.number, size),
            },
        }
    }

    fn pointer(&mut self, memory: &mut Memory, ty: &Type, constant: &Constant) -> Option<Int> {
        let &Type::Pointer(space) = ty else { return None };
        let (object, offset) = resolve(self.module, constant)?;
        let address = self.place(memory, &object).ok()?.wrapping_add(offset);
        Some(self.module.pointer_bits(space))
            .filter(|&bits| bits <= WIDEST)
            .map(|bits| Int::new(bits, address))
    }
}

/// The initializer, if the program is sure to start with it.
pub(crate) fn final_initializer<'m>(module: &Module, global: &'m Global) -> Option<(&'m Type, &'m Constant)> {
    let variable = global.variable()?;
    if variable.externally_initialized || module.is_interposable(global) {
        return None;
    }
    Some((&variable.ty, variable.initializer.as_ref()?))
}

/// The variable or function that a constant points into, and the offset in it. None for an ifunc, and
/// for an alias that may be replaced.
pub(crate) fn resolve<'c>(module: &'c Module, mut constant: &'c Constant) -> Option<(Name, u64)> {
    let mut offset = 0u64;
    for _ in 0..LONGEST_CHAIN {
        constant = match constant {
            Constant::Global(name) => match module.global(name).map(|global| (global, &global.kind)) {
                Some((alias, GlobalKind::Alias(aliasee))) if !module.is_interposable(alias) => {
                    &aliasee.constant
                }
                Some((_, GlobalKind::Alias(_) | GlobalKind::IFunc)) => return None,
                _ => return Some((name.clone(), offset)),
            },
            Constant::Expression(expression) => {
                offset = offset.wrapping_add(offset_added_by(module, expression)?);
                &expression.operands.first()?.constant
            }
            _ => return None,
        };
    }
    None
}

fn offset_added_by(module: &Module, expression: &ConstantExpression) -> Option<u64> {
    let (mut ty, indices) = match (expression.opcode, &expression.source) {
        (Opcode::BitCast, _) => return Some(0),
        (Opcode::GetElementPtr, Some(source)) => (source, expression.operands.get(1..)?),
        _ => return None,
    };
    let mut offset = 0u64;
    for (position, index) in indices.iter().enumerate() {
        let Constant::Int(index) = &index.constant else { return None };
        let index = index.to_i64()? as u64;
        if position == 0 {
            offset = module.llvm_sizes().allocation_size(ty)?.wrapping_mul(index);
        } else {
            let (member, start) = module.llvm_sizes().member(ty, index)?;
            (ty, offset) = (member, offset.wrapping_add(start?));
        }
    }
    Some(offset)
}
