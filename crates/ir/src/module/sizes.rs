//! Sizes, alignments and offsets under the module's data layout.

use super::Module;
use crate::{StructType, Type};

/// How a struct lies in memory.
#[derive(Clone)]
pub(super) struct Shape {
    size: u64,
    align: u64,
    offsets: Vec<u64>,
}

impl Module {
    pub fn is_big_endian(&self) -> bool {
        self.layout.big_endian
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.layout.pointer(address_space).bits
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.layout.pointer(address_space).index_bits
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.layout.non_integral.contains(&address_space)
    }

    /// The bits that hold a value of the type; None if it is unsized, scalable or missing.
    pub fn size_in_bits(&self, ty: &Type) -> Option<u64> {
        Some(self.measure(ty)?.0)
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        Some(self.size_in_bits(ty)?.div_ceil(8))
    }

    /// The bytes from one array element to the next.
    pub fn allocation_size(&self, ty: &Type) -> Option<u64> {
        Some(self.stride(ty)?.0)
    }

    pub fn abi_align(&self, ty: &Type) -> Option<u64> {
        Some(self.measure(ty)?.1)
    }

    /// The type and the byte offset of a member of a struct (named or not), an array or a vector.
    pub fn member<'a>(&'a self, ty: &'a Type, index: u64) -> Option<(&'a Type, Option<u64>)> {
        let element = match self.scope.resolve(ty)? {
            Type::Struct(body) => {
                let index = usize::try_from(index).ok()?;
                return Some((body.fields.get(index)?, self.with_shape(ty, |shape| shape.offsets[index])));
            }
            Type::Array(array) => &array.element,
            Type::Vector(vector) => {
                // Lanes are packed, so only those of whole bytes have an offset.
                let bits = self.size_in_bits(&vector.element).filter(|bits| bits % 8 == 0);
                return Some((&vector.element, bits.and_then(|bits| index.checked_mul(bits / 8))));
            }
            _ => return None,
        };
        Some((element, self.allocation_size(element).and_then(|size| size.checked_mul(index))))
    }

    /// The allocation size and the alignment.
    fn stride(&self, ty: &Type) -> Option<(u64, u64)> {
        let (bits, align) = self.measure(ty)?;
        Some((bits.div_ceil(8).checked_next_multiple_of(align)?, align))
    }

    /// The size in bits and the alignment.
    fn measure(&self, ty: &Type) -> Option<(u64, u64)> {
        let layout = &self.layout;
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        match self.scope.resolve(ty)? {
            &Type::Int(width) => {
                let wider = layout.integers.range(u64::from(width)..).next();
                Some((width.into(), *wider.or(layout.integers.last_key_value())?.1))
            }
            Type::Float(kind) => {
                let bits = kind.bits().into();
                Some((bits, layout.floats.get(&bits).copied().unwrap_or(natural(bits))))
            }
            &Type::Pointer(space) => Some((layout.pointer(space).bits.into(), layout.pointer(space).align)),
            Type::Vector(vector) if !vector.scalable => {
                let bits = self.size_in_bits(&vector.element)?.checked_mul(vector.lanes.into())?;
                Some((bits, layout.vectors.get(&bits).copied().unwrap_or(natural(bits))))
            }
            Type::Array(array) => {
                let (size, align) = self.stride(&array.element)?;
                Some((size.checked_mul(array.length)?.checked_mul(8)?, align))
            }
            Type::Struct(_) => {
                self.with_shape(ty, |shape| Some((shape.size.checked_mul(8)?, shape.align)))?
            }
            _ => None,
        }
    }

    fn with_shape<T>(&self, ty: &Type, read: impl FnOnce(&Shape) -> T) -> Option<T> {
        let Type::Struct(body) = self.scope.resolve(ty)? else { return None };
        match ty {
            Type::Named(name) => self.shapes.get(name)?.get_or_init(|| self.lay_out(body)).as_ref().map(read),
            _ => self.lay_out(body).as_ref().map(read),
        }
    }

    fn lay_out(&self, body: &StructType) -> Option<Shape> {
        let mut shape = Shape { size: 0, align: 1, offsets: Vec::with_capacity(body.fields.len()) };
        for field in &body.fields {
            let (size, align) = self.stride(field)?;
            let align = if body.packed { 1 } else { align };
            let offset = shape.size.checked_next_multiple_of(align)?;
            shape.offsets.push(offset);
            shape.size = offset.checked_add(size)?;
            shape.align = shape.align.max(align);
        }
        shape.size = shape.size.checked_next_multiple_of(shape.align)?;
        if !body.packed {
            shape.align = shape.align.max(self.layout.aggregate_align);
        }
        Some(shape)
    }
}
