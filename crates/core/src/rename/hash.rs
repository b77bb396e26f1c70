//! A hash that is the same on every machine, and its digits in a name.

use std::fmt;

use irlens_ir::Type;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Hash(u64);

impl Hash {
    pub fn of(text: &str) -> Hash {
        Hash::default().text(text)
    }

    pub fn text(self, text: &str) -> Hash {
        Hash(xxh3_64_with_seed(text.as_bytes(), self.0))
    }

    pub fn number(self, number: u64) -> Hash {
        Hash(xxh3_64_with_seed(&number.to_le_bytes(), self.0))
    }

    pub fn and(self, other: Hash) -> Hash {
        self.number(other.0)
    }

    pub fn ty(self, ty: &Type) -> Hash {
        match *ty {
            Type::Unknown => self,
            Type::Int(bits) => self.text("i").number(bits.into()),
            Type::Pointer(address_space) => self.text("p").number(address_space.into()),
            _ => self.text(&ty.to_string()),
        }
    }

    /// From 1 to 8 hexadecimal digits.
    pub fn digits(self, count: u8) -> Digits {
        Digits { number: (self.0 >> (64 - 4 * count)) as u32, count }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digits {
    pub number: u32,
    count: u8,
}

impl fmt::Display for Digits {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:01$x}", self.number, self.count.into())
    }
}
