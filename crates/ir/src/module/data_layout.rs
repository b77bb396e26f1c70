//! The `target datalayout` string.

use std::collections::BTreeMap;

use crate::ll::Scope;

#[derive(Clone, Copy)]
pub(super) struct PointerLayout {
    pub bits: u32,
    pub align: u64,
    pub index_bits: u32,
}

/// Alignments are the ABI's, in bytes. Those of scalars and vectors are keyed by width in bits.
pub(super) struct DataLayout {
    pub big_endian: bool,
    pub integers: BTreeMap<u64, u64>,
    pub floats: BTreeMap<u64, u64>,
    pub vectors: BTreeMap<u64, u64>,
    pub aggregate_align: u64,
    pub non_integral: Vec<u32>,
    pointers: BTreeMap<u32, PointerLayout>,
    alloca_space: u32,
    global_space: u32,
    program_space: u32,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            big_endian: false,
            integers: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: [(16, 2), (32, 4), (64, 8), (128, 16)].into(),
            vectors: [(64, 8), (128, 16)].into(),
            aggregate_align: 1,
            non_integral: Vec::new(),
            pointers: [(0, PointerLayout { bits: 64, align: 8, index_bits: 64 })].into(),
            alloca_space: 0,
            global_space: 0,
            program_space: 0,
        }
    }
}

impl DataLayout {
    /// Takes in one part of the string, such as `p1:32:32`. None if it is malformed.
    pub fn apply(&mut self, part: &str) -> Option<()> {
        if part.starts_with(['m', 'F', 'S', 's']) {
            return Some(());
        }
        // An address space may carry a name, as in `p1(global):64:64`.
        let (letters, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_alphabetic).count());
        let field = |text: &str| match text.split('(').next() {
            Some("") | None => Some(0),
            Some(digits) => digits.parse().ok().filter(|&number| number < 1 << 24),
        };
        let fields: Vec<u32> = rest.split(':').map(field).collect::<Option<_>>()?;
        let bytes = |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match (letters, &fields[..]) {
            ("e" | "E", _) => self.big_endian = letters == "E",
            ("i", &[width, align, ..]) => drop(self.integers.insert(width.into(), bytes(align)?)),
            ("f", &[width, align, ..]) => drop(self.floats.insert(width.into(), bytes(align)?)),
            ("v", &[width, align, ..]) => drop(self.vectors.insert(width.into(), bytes(align)?)),
            ("a", &[_, align, ..]) => self.aggregate_align = bytes(align)?,
            ("p" | "pu" | "pe" | "pue" | "peu", &[space, bits @ 1..=u32::MAX, align, ..]) => {
                let index_bits = fields.get(4).copied().unwrap_or(bits).clamp(1, bits);
                self.pointers.insert(space, PointerLayout { bits, align: bytes(align)?, index_bits });
                self.non_integral.extend((letters != "p").then_some(space));
            }
            ("ni", [_, spaces @ ..]) => self.non_integral.extend(spaces),
            ("n", _) => {}
            ("A", &[space]) => self.alloca_space = space,
            ("G", &[space]) => self.global_space = space,
            ("P", &[space]) => self.program_space = space,
            _ => return None,
        }
        Some(())
    }

    pub fn pointer(&self, space: u32) -> PointerLayout {
        *self.pointers.get(&space).unwrap_or(&self.pointers[&0])
    }

    /// A scope with this layout's address spaces, and no types yet.
    pub fn scope(&self) -> Scope {
        let &DataLayout { alloca_space, global_space, program_space, .. } = self;
        Scope { alloca_space, global_space, program_space, ..Scope::default() }
    }
}
