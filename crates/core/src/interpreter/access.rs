//! Loads, stores, and the operations on stretches of memory.

use irlens_ir::{Inst, Type};

use super::machine::{Frame, Machine};
use super::member_types;
use super::memory::{Address, Byte};
use super::{Datum, End};
use crate::context::Context;
use crate::meaning::CallSite;
use crate::meaning::{Effects, Lanes, Op, Shape, Term};

impl<'m> Machine<'m, '_> {
    pub fn access(&mut self, frame: &Frame<'_, 'm>, term: Term, args: &[Datum]) -> Result<Datum, End> {
        let meaning = frame.cx.meaning();
        let data = &meaning[term];
        let shape = if data.op == Op::Store { meaning[data.args[1]].shape } else { data.shape };
        let (module, moved) = (frame.cx.module(), if data.op == Op::Store { data.args[1] } else { term });
        let aggregate = frame.type_of(moved).filter(|ty| member_types(module, ty).is_some());
        let size = aggregate.map_or(size_in_bytes(shape), |ty| module.llvm_sizes().store_size(ty));
        let length = match (&data.op, size) {
            (Op::Load | Op::Store, Some(length)) => length,
            (Op::Load, None) => return Ok(Datum::Unknown("a load of this type is not run".into())),
            (Op::Store, None) => return Err(End::Stuck("a store of this type is not run".into())),
            _ => frame.decisive(data.args[2], "a length that is poison")?.to_u64().unwrap_or(u64::MAX),
        };
        // With no bytes to touch, any pointer will do.
        if length == 0 {
            return Ok(Datum::Poison);
        }
        let address = self.reach(frame, term, 0, length)?;
        self.spend((length / 8).saturating_sub(1))?;
        match data.op {
            Op::Load | Op::Store => {
                let moved = match aggregate {
                    Some(ty) => self.move_aggregate(module, ty, address, args.get(1))?,
                    None => self.move_lanes(shape, address, args.get(1))?,
                };
                // Only a pointer has an object.
                return Ok(match moved {
                    Datum::Pointer(int, _) if !frame.type_of(term).is_some_and(Type::is_pointer) => {
                        Datum::Int(int)
                    }
                    moved => moved,
                });
            }
            Op::FillMemory => (0..length)
                .for_each(|offset| self.memory.set_byte(address.plus(offset), Byte::of(&args[1], 0))),
            _ => {
                let source = self.reach(frame, term, 1, length)?;
                let bytes: Vec<Byte> =
                    (0..length).map(|offset| self.memory.byte(source.plus(offset))).collect();
                (0..).zip(bytes).for_each(|(offset, byte)| self.memory.set_byte(address.plus(offset), byte));
            }
        }
        Ok(Datum::Poison)
    }

    /// Loads a scalar or a vector, or stores this one.
    pub fn move_lanes(
        &mut self,
        shape: Shape,
        address: Address,
        stored: Option<&Datum>,
    ) -> Result<Datum, End> {
        let length =
            size_in_bytes(shape).ok_or_else(|| End::Stuck("an access of this type is not run".into()))?;
        let stride = u64::from(shape.width.div_ceil(8));
        let Some(stored) = stored else {
            return Datum::build(shape, |lane| {
                Ok(self.memory.load(address.plus(lane as u64 * stride), shape.width))
            });
        };
        (0..length / stride).for_each(|lane| {
            self.memory.store(address.plus(lane * stride), shape.width, stored.lane(lane as usize))
        });
        Ok(Datum::Poison)
    }

    /// The address in an operand, if the run can go on with an access of so many bytes there.
    fn reach(&mut self, frame: &Frame, term: Term, operand: usize, length: u64) -> Result<Address, End> {
        let (cx, data) = (frame.cx, &frame.cx.meaning()[term]);
        let pointer = frame.decisive(data.args[operand], "a memory access through poison")?;
        let writes = operand == 0 && data.op != Op::Load;
        let space = if operand == 0 { cx.meaning().address_space(term) } else { source_space(cx, term) };
        if pointer.is_zero() && space == 0 && !may_access_null(cx, term) {
            return Err(End::Undefined("a memory access through null"));
        }
        let highest = u64::MAX >> (64 - pointer.width().min(64));
        let ends = pointer.to_u64().and_then(|first| Some([first, first.checked_add(length - 1)?]));
        let Some(ends @ [number, _]) = ends.filter(|&[_, last]| last <= highest) else {
            return Err(End::Stuck("an access goes past the highest address that is run".into()));
        };
        if let Datum::Pointer(_, object) = frame.get(data.args[operand]) {
            if !ends.iter().all(|end| self.memory.extent(object).contains(end)) {
                return Err(End::Undefined("a memory access outside its pointer's object"));
            } else if writes && self.memory.is_constant(object) {
                return Err(End::Undefined("a store to a constant"));
            } else if writes && self.memory.is_dead(object) {
                return Err(End::Undefined("a store outside its object's lifetime"));
            } else if !number.is_multiple_of(required_alignment(cx, term, operand)) {
                return Err(End::Undefined("a memory access that is not aligned as it says"));
            }
        }
        if ends.iter().any(|&end| self.memory.is_in_margin(end)) {
            let cause = "an access leaves its stack object, and the text does not tell what lies beside it";
            return Err(End::Stuck(cause.into()));
        }
        if self.depth == 0 {
            self.observer.access(term, number, length, writes);
        }
        Ok(Address { space, number })
    }
}

/// Of the address in one operand of an access.
pub(crate) fn required_alignment(cx: &Context, access: Term, operand: usize) -> u64 {
    let (function, meaning) = (cx.function(), cx.meaning());
    let Some(inst) = meaning[access].inst.filter(|_| !function.is_mir()) else { return 1 };
    let stated = match CallSite::of(cx, inst) {
        Some(site) => {
            site.parameter(operand).filter(|it| it.name == "align").filter_map(|it| it.number()).max()
        }
        None => meaning.alignment(function, access).or_else(|| {
            let moved = function[inst].result().or_else(|| function.inputs_of(inst).next())?;
            cx.module().llvm_sizes().abi_align(&function[moved].ty)
        }),
    };
    stated.filter(|align| align.is_power_of_two()).unwrap_or(1)
}

/// The address space that a move reads, which its pointer's type gives.
fn source_space(cx: &Context, copy: Term) -> u32 {
    match cx.meaning().value_of(cx.meaning()[copy].args[1]).map(|pointer| &cx.function()[pointer].ty) {
        Some(&Type::Pointer(space)) => space,
        _ => 0,
    }
}

/// Machine code may use any address, and so may a volatile access.
fn may_access_null(cx: &Context, access: Term) -> bool {
    let is_volatile = |inst: Inst| match cx.function()[inst].access() {
        Some(access) => access.volatile,
        None => cx.meaning().effects(inst).contains(Effects::ORDERED),
    };
    cx.function().is_mir() || cx.null_is_valid() || cx.meaning()[access].inst.is_some_and(is_volatile)
}

/// None unless each lane is whole bytes, or there is only one.
fn size_in_bytes(shape: Shape) -> Option<u64> {
    let lane = u64::from(shape.width.div_ceil(8));
    match shape.lanes {
        _ if lane == 0 => None,
        Lanes::Scalar => Some(lane),
        Lanes::Fixed(count) if shape.width.is_multiple_of(8) => Some(lane * u64::from(count)),
        _ => None,
    }
}
