//! A flat, sparse memory of bytes, in which objects are given their places.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use irlens_ir::Int;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Datum;
use smallvec::SmallVec;

/// Objects start at this bit, clear of the small numbers that people give as addresses. Narrower
/// pointers keep their upper half for objects.
const FIRST_OBJECT_BIT: u32 = 28;

pub(crate) struct Memory {
    /// By where each one's margin starts.
    objects: BTreeMap<u64, Object>,
    /// All that lies in no object.
    elsewhere: Object,
    /// The start and end of each part of an initializer that we cannot compute.
    obscure: BTreeMap<u64, u64>,
    /// The next free address, by the bit at which its objects start.
    next_object: BTreeMap<u32, u64>,
    noise: Option<u64>,
    is_big_endian: bool,
    bytes_written: u64,
}

/// What a new object needs.
#[derive(Default)]
pub(super) struct Request {
    pub size: u64,
    pub align: u64,
    /// How far on each side a neighbour may really lie, at a place that we do not know.
    pub margin: u64,
    pub contents: Contents,
    pub is_constant: bool,
    /// Where it must start.
    pub start: Option<u64>,
}

/// What an object holds where the run has not written.
#[derive(Clone, Default)]
pub(super) enum Contents {
    /// Zeros, or noise.
    #[default]
    Unwritten,
    /// Zeros, when read in this address space.
    Zero(u32),
    Unknown(Rc<str>),
}

#[derive(Default)]
struct Object {
    inside: Range<u64>,
    margin: u64,
    contents: Contents,
    is_constant: bool,
    /// It is a stack object outside its lifetime.
    is_dead: bool,
    /// Each byte, with the address space that it was written in.
    written: FxHashMap<u64, (Byte, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Address {
    pub space: u32,
    pub number: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Byte {
    Known(u8),
    /// Of a pointer into the object at this address.
    Pointer(u8, u64),
    Poison,
    Unknown(Rc<str>),
}

/// The room given to an object whose size the text does not tell.
pub(super) fn room(pointer_bits: u32) -> u64 {
    1 << pointer_bits.saturating_sub(6).min(20)
}

/// The gap between objects, so that a loop that runs a little past one does not reach the next.
pub(super) fn gap(pointer_bits: u32) -> u64 {
    1 << pointer_bits.saturating_sub(12).min(12)
}

impl Memory {
    pub(super) fn new(noise: Option<u64>, is_big_endian: bool) -> Memory {
        Memory {
            objects: BTreeMap::new(),
            elsewhere: Object::default(),
            obscure: BTreeMap::new(),
            next_object: BTreeMap::new(),
            noise,
            is_big_endian,
            bytes_written: 0,
        }
    }

    /// The address of a new object, unless such pointers cannot reach one more. It is aligned to no
    /// more than was asked, so that a claim of more alignment would be seen to fail.
    pub(super) fn allocate(&mut self, pointer_bits: u32, request: Request) -> Result<u64, Rc<str>> {
        let Request { size, align, margin, contents, is_constant, start } = request;
        if let Some(start) = start {
            let object = Object {
                inside: start..start.saturating_add(size),
                contents,
                is_constant,
                ..Object::default()
            };
            self.objects.insert(start, object);
            return Ok(start);
        }
        let first_bit = pointer_bits.saturating_sub(1).min(FIRST_OBJECT_BIT);
        let next = self.next_object.entry(first_bit).or_insert(1 << first_bit);
        let align = u128::from(align.max(1)).next_power_of_two();
        let start = (u128::from(*next) + u128::from(margin)).next_multiple_of(2 * align) + align;
        let after = start + u128::from(size) + u128::from(margin) + u128::from(gap(pointer_bits));
        if after >> pointer_bits.min(64) != 0 {
            return Err(format!("an object does not fit in what {pointer_bits}-bit pointers reach").into());
        }
        *next = after as u64;
        let start = start as u64;
        let object =
            Object { inside: start..start + size, margin, contents, is_constant, ..Object::default() };
        self.objects.insert(start - margin, object);
        Ok(start)
    }

    /// Stands for a part of an initializer that we cannot compute, however large it is.
    pub(super) fn obscure(&mut self, start: u64, size: u64) {
        if size > 0 {
            self.obscure.insert(start, start.saturating_add(size));
        }
    }

    /// Makes all of the object at an address unknown, unless it is constant.
    pub(super) fn forget(&mut self, address: u64, cause: &Rc<str>) {
        let object = self.object_mut(address);
        if !object.is_constant {
            (object.written, object.contents) = (FxHashMap::default(), Contents::Unknown(cause.clone()));
        }
    }

    /// Starts or ends the lifetime of the object at an address. Either way, its bytes are lost.
    pub(super) fn set_lifetime(&mut self, start: u64, is_alive: bool) {
        if let Some(object) = self.objects.get_mut(&start) {
            (object.written, object.is_dead) = (FxHashMap::default(), !is_alive);
        }
    }

    pub(super) fn is_dead(&self, address: u64) -> bool {
        self.object(address).is_dead
    }

    /// One byte of the first address space.
    pub fn peek(&self, number: u64) -> Datum {
        self.load(Address { space: 0, number }, 8)
    }

    pub fn poke(&mut self, number: u64, byte: &Datum) {
        self.store(Address { space: 0, number }, 8, byte);
    }

    pub(super) fn is_in_margin(&self, address: u64) -> bool {
        let nearest = self.objects.range(..=address).next_back();
        nearest.is_some_and(|(_, object)| {
            !object.inside.contains(&address) && address < object.inside.end + object.margin
        })
    }

    /// Whether these addresses lie in the object that a pointer points into.
    pub fn is_within_object(&self, pointer: u64, addresses: &RangeInclusive<u64>) -> bool {
        let inside = &self.object(pointer).inside;
        inside.contains(addresses.start()) && inside.contains(addresses.end())
    }

    /// The addresses of the object that starts at this one.
    pub(super) fn extent(&self, start: u64) -> Range<u64> {
        self.objects.get(&start).map_or(start..start, |object| object.inside.clone())
    }

    pub(super) fn is_constant(&self, address: u64) -> bool {
        self.object(address).is_constant
    }

    /// How many bytes have been written, those of globals' initializers included.
    pub fn bytes_written(&self) -> u64 {
        self.bytes_written
    }

    fn object(&self, address: u64) -> &Object {
        let nearest = self.objects.range(..=address).next_back().map(|(_, object)| object);
        nearest.filter(|object| object.inside.contains(&address)).unwrap_or(&self.elsewhere)
    }

    fn object_mut(&mut self, address: u64) -> &mut Object {
        let nearest = self.objects.range_mut(..=address).next_back().map(|(_, object)| object);
        nearest.filter(|object| object.inside.contains(&address)).unwrap_or(&mut self.elsewhere)
    }

    /// Whether two address spaces share their bytes is up to the target.
    pub(super) fn byte(&self, Address { space, number }: Address) -> Byte {
        let object = self.object(number);
        let is_obscure = || self.obscure.range(..=number).next_back().is_some_and(|(_, &end)| number < end);
        match (object.written.get(&number), &object.contents) {
            _ if object.is_dead => Byte::Poison,
            (Some((byte, own)), _) if *own == space => byte.clone(),
            (None, Contents::Unknown(cause)) => Byte::Unknown(cause.clone()),
            (None, Contents::Zero(_)) if is_obscure() => {
                Byte::Unknown("a global's initializer is an expression that is not run".into())
            }
            (None, Contents::Zero(own)) if *own == space => Byte::Known(0),
            (None, Contents::Unwritten) => {
                Byte::Known(self.noise.map_or(0, |seed| xxh3_64_with_seed(&number.to_le_bytes(), seed) as u8))
            }
            _ => Byte::Unknown("an address is used in two address spaces".into()),
        }
    }

    pub(super) fn set_byte(&mut self, Address { space, number }: Address, byte: Byte) {
        self.bytes_written += 1;
        self.object_mut(number).written.insert(number, (byte, space));
    }

    /// The address of each byte of a scalar, least significant first.
    fn addresses(&self, address: Address, width: u32) -> impl Iterator<Item = Address> + use<> {
        let (length, is_big_endian) = (u64::from(width.div_ceil(8)), self.is_big_endian);
        (0..length).map(move |index| address.plus(if is_big_endian { length - 1 - index } else { index }))
    }

    pub(super) fn load(&self, address: Address, width: u32) -> Datum {
        let (mut value, mut objects) = (Int::zero(width), SmallVec::<[_; 1]>::new());
        for (index, address) in (0..).zip(self.addresses(address, width)) {
            let (byte, object) = match self.byte(address) {
                Byte::Known(byte) => (byte, None),
                Byte::Pointer(byte, object) => (byte, Some(object)),
                Byte::Poison => return Datum::Poison,
                Byte::Unknown(cause) => return Datum::Unknown(cause),
            };
            value = value.or(&Int::new(width, byte.into()).shl(8 * index));
            objects.extend((objects.last() != Some(&object)).then_some(object));
        }
        match objects[..] {
            [Some(object), ..] if !objects.contains(&None) => Datum::Pointer(value, object),
            _ => Datum::Int(value),
        }
    }

    /// Stores a scalar of this width.
    pub(super) fn store(&mut self, address: Address, width: u32, value: &Datum) {
        for (index, address) in (0..).zip(self.addresses(address, width)) {
            self.set_byte(address, Byte::of(value, index));
        }
    }
}

impl Address {
    pub fn plus(self, offset: u64) -> Address {
        Address { number: self.number.wrapping_add(offset), ..self }
    }
}

impl Byte {
    /// One byte of a scalar; 0 is the least significant.
    pub(super) fn of(value: &Datum, index: u32) -> Byte {
        match value {
            Datum::Int(int) => Byte::Known(int.extract(8 * index, 8).at_most(255) as u8),
            Datum::Unknown(cause) => Byte::Unknown(cause.clone()),
            Datum::Pointer(int, object) => {
                Byte::Pointer(int.extract(8 * index, 8).at_most(255) as u8, *object)
            }
            Datum::Poison | Datum::Vector(_) | Datum::Aggregate(_) => Byte::Poison,
        }
    }
}
