//! Structs and arrays as values. Terms give them no shape, so they go by their types.

use irlens_ir::{Constant, Int, Module, Type};

use super::machine::Machine;
use super::memory::Address;
use super::{Datum, End};
use crate::meaning::{BinaryOp, Op, Shape, overflow_intrinsic};

/// A larger aggregate is not computed with.
const MOST_SCALARS: u64 = 1 << 10;
const DEEPEST: u32 = 16;

/// None unless it is an aggregate that is small enough.
pub(crate) fn member_types<'t>(module: &'t Module, ty: &'t Type) -> Option<Vec<&'t Type>> {
    scalar_count(module, ty, DEEPEST)?;
    match body(module, ty)? {
        Type::Struct(body) => Some(body.fields.iter().collect()),
        Type::Array(array) => Some(vec![&array.element; array.length as usize]),
        _ => None,
    }
}

fn body<'t>(module: &'t Module, ty: &'t Type) -> Option<&'t Type> {
    if let Type::Named(name) = ty { module.named_type(name) } else { Some(ty) }
}

fn scalar_count(module: &Module, ty: &Type, depth: u32) -> Option<u64> {
    let within = |count: u64| (count <= MOST_SCALARS).then_some(count);
    let below = |member| scalar_count(module, member, depth.checked_sub(1)?);
    match body(module, ty)? {
        Type::Struct(body) => body.fields.iter().try_fold(1, |count, field| within(count + below(field)?)),
        Type::Array(array) => within(below(&array.element)?.checked_mul(array.length)? + 1),
        _ => within(ty.vector().map_or(1, |vector| vector.lanes.into())),
    }
}

/// The two members of a `with.overflow` intrinsic's result.
pub(crate) fn overflow_operation(op: &Op) -> Option<[Op; 2]> {
    let (op, signed): (BinaryOp, _) = overflow_intrinsic(op.opaque_name()?.strip_prefix("llvm.")?)?;
    Some([Op::Binary(op), Op::Overflows { op, signed }])
}

/// The aggregate with the member at this path replaced.
pub(super) fn with_member(module: &Module, ty: &Type, whole: &Datum, path: &[u32], new: &Datum) -> Datum {
    let Some((&first, rest)) = path.split_first() else { return new.clone() };
    let Some(types) = member_types(module, ty) else { return too_large() };
    let member = |(index, ty)| match whole.member(index) {
        old if index == first as usize => with_member(module, ty, old, rest, new),
        old => old.clone(),
    };
    Datum::Aggregate(types.into_iter().enumerate().map(member).collect())
}

fn too_large() -> Datum {
    Datum::Unknown("a value of its type is not run".into())
}

/// A value of any type, from the old value of each scalar or vector in it and that one's shape.
pub(super) fn map(
    module: &Module,
    ty: &Type,
    old: &Datum,
    leaf: &mut dyn FnMut(&Datum, Shape) -> Result<Datum, End>,
) -> Result<Datum, End> {
    let Some(types) = member_types(module, ty) else { return leaf(old, Shape::of(module, ty)) };
    let members = types.into_iter().enumerate().map(|(index, ty)| map(module, ty, old.member(index), leaf));
    members.collect::<Result<_, _>>().map(Datum::Aggregate)
}

impl<'m> Machine<'m, '_> {
    pub fn constant(&mut self, module: &Module, ty: &Type, constant: &Constant) -> Result<Datum, End> {
        let is_aggregate = member_types(module, ty).is_some();
        Ok(match constant {
            Constant::Poison => Datum::Poison,
            Constant::Int(int) | Constant::Float(int) => {
                Datum::build(Shape::of(module, ty), |_| Ok(Datum::Int(int.clone())))?
            }
            Constant::Zero | Constant::Undef => map(module, ty, &Datum::Poison, &mut |_, shape| {
                Datum::build(shape, |_| Ok(Datum::Int(Int::zero(shape.width))))
            })?,
            Constant::Global(name) => self.global(module, name, Shape::of(module, ty).width),
            Constant::Splat(lane) => {
                Datum::build(Shape::of(module, ty), |_| self.constant(module, &lane.ty, &lane.constant))?
            }
            Constant::Bytes(bytes) if is_aggregate => {
                Datum::Aggregate(bytes.iter().map(|&byte| Datum::Int(Int::new(8, byte.into()))).collect())
            }
            Constant::Aggregate(members) if is_aggregate || ty.vector().is_some() => {
                let members = members
                    .iter()
                    .map(|it| self.constant(module, &it.ty, &it.constant))
                    .collect::<Result<_, _>>()?;
                if is_aggregate { Datum::Aggregate(members) } else { Datum::Vector(members) }
            }
            _ => too_large(),
        })
    }

    /// Loads an aggregate, or stores this one. Padding is left alone.
    pub fn move_aggregate(
        &mut self,
        module: &'m Module,
        ty: &Type,
        at: Address,
        stored: Option<&Datum>,
    ) -> Result<Datum, End> {
        let Some(types) = member_types(module, ty) else {
            return self.move_lanes(Shape::of(module, ty), at, stored);
        };
        let member = |(index, own)| {
            let offset = module.llvm_sizes().member(ty, index as u64).and_then(|(_, offset)| offset);
            let offset =
                offset.ok_or_else(|| End::Stuck("the layout of an aggregate is not known".into()))?;
            self.move_aggregate(module, own, at.plus(offset), stored.map(|whole| whole.member(index)))
        };
        types.into_iter().enumerate().map(member).collect::<Result<_, _>>().map(Datum::Aggregate)
    }
}
