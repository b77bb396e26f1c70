//! The typing rules that instructions and constant expressions share. Analyses rely on them.

use super::Scope;
use super::types::vector_of;
use crate::{Opcode, Type};

/// The type of a pure operation's result, or why it has none. `target` is what a cast names.
pub(super) fn result(
    opcode: Opcode,
    operands: &[&Type],
    target: Type,
    indices: &[u32],
    scope: &Scope,
) -> Result<Type, String> {
    use Opcode::*;
    let needs = |what: &str| {
        let found: Vec<String> = operands.iter().map(|ty| format!("`{ty}`")).collect();
        format!("`{}` needs {what}, not {}", opcode.keyword(), found.join(", "))
    };
    let (found, what) = match (opcode, operands) {
        (_, &[from]) if opcode.is_cast() => return cast(opcode, from, target),
        (ExtractValue, &[whole]) => return member(whole, indices, scope),
        (InsertValue, &[whole, part]) => {
            let slot = member(whole, indices, scope)?;
            ((slot == *part || slot == Type::Unknown).then(|| whole.clone()), "a value of the member's type")
        }
        (Freeze, &[ty]) => return Ok(ty.clone()),
        (FNeg, &[ty]) => (is_float(ty).then(|| ty.clone()), "a float"),
        (FAdd | FSub | FMul | FDiv | FRem, &[left, right]) => {
            ((left == right && is_float(left)).then(|| left.clone()), "floats of one type")
        }
        (_, &[left, right]) if opcode.is_binary() => {
            ((left == right && is_int(left)).then(|| left.clone()), "integers of one type")
        }
        (ICmp, &[left, right]) => {
            let fits = left == right && (is_int(left) || is_pointer(left));
            (fits.then(|| shaped_like(left, Type::Int(1))), "integers or pointers of one type")
        }
        (FCmp, &[left, right]) => {
            ((left == right && is_float(left)).then(|| shaped_like(left, Type::Int(1))), "floats of one type")
        }
        (Select, &[condition, then, otherwise]) => {
            let chooses = *condition == Type::Int(1) || *condition == shaped_like(then, Type::Int(1));
            ((chooses && then == otherwise).then(|| then.clone()), "an `i1` and two values of one type")
        }
        (ExtractElement, &[vector, index]) => {
            let fits = vector.vector().is_some() && index.is_integer();
            (fits.then(|| vector.scalar().clone()), "a vector and an integer")
        }
        (InsertElement, &[vector, lane, index]) => {
            let fits = vector.vector().is_some_and(|vector| vector.element == *lane) && index.is_integer();
            (fits.then(|| vector.clone()), "a vector, a value for one lane and an integer")
        }
        (ShuffleVector, &[left, right, mask]) => {
            let fits = left == right && left.vector().and(mask.vector()).is_some() && is_int(mask);
            (fits.then(|| shaped_like(mask, left.scalar().clone())), "two vectors of one type and a mask")
        }
        (GetElementPtr, &[base, ref steps @ ..]) => {
            let widest = operands.iter().find(|ty| ty.vector().is_some()).unwrap_or(&base);
            let agrees = |ty: &&Type| is_int(ty) && (ty.is_integer() || lanes(ty) == lanes(widest));
            let fits = is_pointer(base) && steps.iter().all(agrees);
            (fits.then(|| shaped_like(widest, base.scalar().clone())), "a pointer and integer indices")
        }
        _ => return Err(format!("`{}` has the wrong number of operands", opcode.keyword())),
    };
    found.ok_or_else(|| needs(what))
}

fn cast(opcode: Opcode, from: &Type, to: Type) -> Result<Type, String> {
    use Opcode::*;
    use Type::{Float, Int, Pointer};
    let lane_wise = match (opcode, from.scalar(), to.scalar()) {
        (Trunc, Int(from), Int(to)) => from > to,
        (ZExt | SExt, Int(from), Int(to)) => from < to,
        (FpTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
        (FpExt, Float(from), Float(to)) => from.bits() < to.bits(),
        (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
        (PtrToInt | PtrToAddr, Pointer(_), Int(_)) | (IntToPtr, Int(_), Pointer(_)) => true,
        (AddrSpaceCast, Pointer(_), Pointer(_)) => true,
        _ => false,
    };
    if (lane_wise && lanes(from) == lanes(&to)) || (opcode == BitCast && same_bits(from, &to)) {
        return Ok(to);
    }
    Err(format!("`{}` cannot turn `{from}` into `{to}`", opcode.keyword()))
}

fn same_bits(from: &Type, to: &Type) -> bool {
    let size = |ty: &Type, lane_bits: u32| {
        let (count, scalable) = lanes(ty).unwrap_or((1, false));
        (u64::from(count) * u64::from(lane_bits), scalable)
    };
    let lane_bits = |ty: &Type| match ty.scalar() {
        Type::Int(width) => Some(*width),
        Type::Float(kind) => Some(kind.bits()),
        _ => None,
    };
    match (from.scalar(), to.scalar(), lane_bits(from).zip(lane_bits(to))) {
        (Type::Other(_), ..) | (_, Type::Other(_), _) => true,
        (.., Some((from_bits, to_bits))) => size(from, from_bits) == size(to, to_bits),
        (from_lane, to_lane, None) => from_lane == to_lane && size(from, 1) == size(to, 1),
    }
}

/// `Unknown` where the path leads through a struct that the text does not define.
fn member<'a>(whole: &'a Type, indices: &[u32], scope: &'a Scope) -> Result<Type, String> {
    if indices.is_empty() {
        return Err("the index of the member is missing".to_owned());
    }
    let mut ty = whole;
    for &index in indices {
        let inner = match scope.resolve(ty) {
            None => return Ok(Type::Unknown),
            Some(Type::Struct(body)) => body.fields.get(index as usize),
            Some(Type::Array(array)) => (u64::from(index) < array.length).then_some(&array.element),
            Some(_) => None,
        };
        ty = inner.ok_or_else(|| format!("`{ty}` has no member {index}"))?;
    }
    Ok(ty.clone())
}

fn lanes(ty: &Type) -> Option<(u32, bool)> {
    ty.vector().map(|vector| (vector.lanes, vector.scalable))
}

fn shaped_like(model: &Type, element: Type) -> Type {
    match lanes(model) {
        Some((count, scalable)) => vector_of(count, scalable, element),
        None => element,
    }
}

fn is_int(ty: &Type) -> bool {
    ty.scalar().is_integer()
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Float(_))
}

fn is_pointer(ty: &Type) -> bool {
    ty.scalar().is_pointer()
}
