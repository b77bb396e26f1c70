//! A flat, sparse memory of bytes.

use std::collections::BTreeMap;
use std::rc::Rc;

use irlens_ir::Int;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Datum;

/// Objects start here, clear of the small numbers that people give as addresses.
const FIRST_OBJECT: u64 = 0x1000_0000;
/// The gap between objects, so that a loop that runs a little past one does not reach the next.
const GAP: u64 = 0x1000;
const LARGEST_OBJECT: u64 = 1 << 32;

pub(crate) struct Memory {
    bytes: FxHashMap<u64, Byte>,
    /// The start and end of each object whose unwritten bytes are zero, whatever the noise.
    zeroed: BTreeMap<u64, u64>,
    /// The start and end of each stretch whose unwritten bytes are unknown.
    obscure: BTreeMap<u64, u64>,
    noise: Option<u64>,
    is_big_endian: bool,
    next_object: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Byte {
    Known(u8),
    Poison,
    Unknown(Rc<str>),
}

impl Memory {
    pub(super) fn new(noise: Option<u64>, is_big_endian: bool) -> Memory {
        Memory {
            bytes: FxHashMap::default(),
            zeroed: BTreeMap::new(),
            obscure: BTreeMap::new(),
            noise,
            is_big_endian,
            next_object: FIRST_OBJECT,
        }
    }

    /// The address of a new object. It is aligned to no more than was asked, so that a claim of
    /// more alignment would be seen to fail.
    pub(super) fn allocate(&mut self, size: u64, align: u64, is_zeroed: bool) -> u64 {
        let align = align.clamp(1, 1 << 32).next_power_of_two();
        let start = self.next_object.next_multiple_of(2 * align) + align;
        let end = start + size.min(LARGEST_OBJECT);
        self.next_object = end + GAP;
        if is_zeroed {
            self.zeroed.insert(start, end);
        }
        start
    }

    /// Stands for an initializer that we cannot compute, however large it is.
    pub(super) fn obscure(&mut self, start: u64, size: u64) {
        if size > 0 {
            self.obscure.insert(start, start.saturating_add(size.min(LARGEST_OBJECT)));
        }
    }

    /// How many bytes have been written, those of globals' initializers included.
    pub fn written_bytes(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub(super) fn byte(&self, address: u64) -> Byte {
        let is_in = |stretches: &BTreeMap<u64, u64>| {
            stretches.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
        };
        match (self.bytes.get(&address), self.noise) {
            (Some(written), _) => written.clone(),
            _ if is_in(&self.obscure) => {
                Byte::Unknown("a global's initializer is an expression that is not run".into())
            }
            (_, Some(seed)) if !is_in(&self.zeroed) => {
                Byte::Known(xxh3_64_with_seed(&address.to_le_bytes(), seed) as u8)
            }
            _ => Byte::Known(0),
        }
    }

    pub(super) fn set_byte(&mut self, address: u64, byte: Byte) {
        self.bytes.insert(address, byte);
    }

    /// The address of each byte of a scalar, least significant first.
    fn addresses(&self, address: u64, width: u32) -> impl Iterator<Item = u64> + use<> {
        let (length, is_big_endian) = (u64::from(width.div_ceil(8)), self.is_big_endian);
        (0..length)
            .map(move |index| address.wrapping_add(if is_big_endian { length - 1 - index } else { index }))
    }

    pub fn load(&self, address: u64, width: u32) -> Datum {
        let mut value = Int::zero(width);
        for (index, address) in (0..).zip(self.addresses(address, width)) {
            match self.byte(address) {
                Byte::Known(byte) => value = value.or(&Int::new(width, byte.into()).shl(8 * index)),
                Byte::Poison => return Datum::Poison,
                Byte::Unknown(cause) => return Datum::Unknown(cause),
            }
        }
        Datum::Int(value)
    }

    /// Stores a scalar of this width.
    pub fn store(&mut self, address: u64, width: u32, value: &Datum) {
        for (index, address) in (0..).zip(self.addresses(address, width)) {
            self.set_byte(address, Byte::of(value, index));
        }
    }
}

impl Byte {
    /// One byte of a scalar; 0 is the least significant.
    pub(super) fn of(value: &Datum, index: u32) -> Byte {
        match value {
            Datum::Int(int) => Byte::Known(int.extract(8 * index, 8).at_most(255) as u8),
            Datum::Unknown(cause) => Byte::Unknown(cause.clone()),
            Datum::Poison | Datum::Vector(_) => Byte::Poison,
        }
    }
}
