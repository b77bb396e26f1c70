//! The places of a MIR function's stack objects and constant-pool entries.

use std::rc::Rc;

use irlens_ir::{Constant, Function, Int, Slot, StackObject, Type};
use rustc_hash::FxHashMap;

use super::memory::{Address, Contents, Request, room};
use super::{Datum, Memory};
use crate::meaning::WIDEST;

#[derive(Default)]
pub(super) struct Slots {
    addresses: FxHashMap<Slot, u64>,
    frame_size: Option<u64>,
}

/// How far an object is from the others of its kind, if that has been decided.
fn offset_of(object: &StackObject) -> Option<i64> {
    if is_fixed(object) { Some(object.offset) } else { object.local_offset }
}

fn is_fixed(object: &StackObject) -> bool {
    matches!(object.slot, Slot::FixedStack(_))
}

fn align_of(object: &StackObject) -> u64 {
    object.align.unwrap_or(16).clamp(1, 1 << 32)
}

impl Slots {
    pub fn address(
        &mut self,
        function: &Function,
        memory: &mut Memory,
        slot: Slot,
        bits: u32,
    ) -> Result<u64, Rc<str>> {
        if let Some(&address) = self.addresses.get(&slot) {
            return Ok(address);
        }
        let address = match (slot, function.stack_object(slot)) {
            (_, Some(object)) => self.place_with_neighbours(function, memory, object, bits)?,
            (Slot::ConstantPool(number), _) => pool_entry(function, memory, number, bits)?,
            (Slot::JumpTable(_), _) => {
                let contents = Contents::Unknown("the address of a block is not known".into());
                memory
                    .allocate(bits, Request { size: room(bits), align: 16, contents, ..Request::default() })?
            }
            _ => memory.allocate(bits, Request { size: room(bits), align: 16, ..Request::default() })?,
        };
        self.addresses.insert(slot, address);
        Ok(address)
    }

    /// Fixed objects lie at their offsets from each other, as do those with a `local-offset`. A dump
    /// leaves the latter out, so the frame's size is kept clear around any other object.
    fn place_with_neighbours(
        &mut self,
        function: &Function,
        memory: &mut Memory,
        object: &StackObject,
        bits: u32,
    ) -> Result<u64, Rc<str>> {
        let all = || function.machine.iter().flat_map(|machine| &machine.stack_objects);
        // A load may be widened to the object's alignment.
        let padded = |object: &StackObject| {
            let size = object.size.filter(|&size| size > 0)?;
            size.checked_next_multiple_of(align_of(object))
        };
        let group: Vec<(&StackObject, i64)> = match offset_of(object) {
            Some(_) => {
                let kin = all().filter(|other| is_fixed(other) == is_fixed(object));
                kin.filter_map(|other| Some((other, offset_of(other)?))).collect()
            }
            None => vec![(object, 0)],
        };
        let lowest = group.iter().map(|&(_, offset)| offset).min().unwrap_or(0);
        let most_aligned = group.iter().map(|&(member, offset)| (align_of(member), offset)).max();
        let (align, anchor) = most_aligned.unwrap_or((1, 0));
        let padding = (align - anchor.abs_diff(lowest) % align) % align;
        let start_of = |offset: i64| offset.abs_diff(lowest).saturating_add(padding);
        let ends = group
            .iter()
            .map(|&(member, offset)| start_of(offset).saturating_add(padded(member).unwrap_or(room(bits))));
        let size = ends.max().unwrap_or(0);
        let request = if is_fixed(object) {
            // Variable arguments lie past the last of them.
            Request { size: size.saturating_add(room(bits)), align, ..Request::default() }
        } else {
            let frame_size = || all().filter_map(padded).fold(0, u64::saturating_add);
            Request {
                size,
                align,
                margin: *self.frame_size.get_or_insert_with(frame_size),
                ..Request::default()
            }
        };
        let start = memory.allocate(bits, request)?;
        self.addresses.extend(group.iter().map(|&(member, offset)| (member.slot, start + start_of(offset))));
        Ok(self.addresses[&object.slot])
    }
}

fn pool_entry(function: &Function, memory: &mut Memory, number: u32, bits: u32) -> Result<u64, Rc<str>> {
    let numbers = numbers_in_pool(function, number).ok_or("only numbers are read from the constant pool")?;
    let size = numbers.iter().map(|int| u64::from(int.width() / 8)).sum();
    let request =
        Request { size, align: 64, contents: Contents::Zero(0), is_constant: true, ..Request::default() };
    let start = Address { space: 0, number: memory.allocate(bits, request)? };
    numbers.into_iter().fold(start, |at, int| {
        let width = int.width();
        memory.store(at, width, &Datum::Int(int));
        at.plus((width / 8).into())
    });
    Ok(start.number)
}

/// An entry that is a number, or a row of numbers.
fn numbers_in_pool(function: &Function, number: u32) -> Option<Vec<Int>> {
    let (_, entry) = function.machine.as_ref()?.constants.iter().find(|(known, _)| *known == number)?;
    let whole_bytes = |constant: &Constant| match constant {
        Constant::Int(int) | Constant::Float(int)
            if int.width().is_power_of_two() && (8..=WIDEST).contains(&int.width()) =>
        {
            Some(int.clone())
        }
        _ => None,
    };
    match (&entry.constant, &entry.ty) {
        (Constant::Bytes(bytes), _) => Some(bytes.iter().map(|&byte| Int::new(8, byte.into())).collect()),
        (Constant::Aggregate(members), Type::Array(_) | Type::Vector(_)) => {
            members.iter().map(|member| whole_bytes(&member.constant)).collect()
        }
        (constant, _) => Some(vec![whole_bytes(constant)?]),
    }
}
