//! Constants that the text does not have, as IR spells them.

use irlens_ir::{FloatKind, Int, Quoted, Type};

use super::table::Expression;
use crate::meaning::Op;

/// The type is left out.
pub(super) fn spell_literal(literal: &Expression) -> String {
    match (literal.op(), literal.ty.vector()) {
        (Some(Op::Constant(int)), Some(_)) if int.is_zero() => "zeroinitializer".into(),
        (Some(Op::Constant(int)), Some(vector)) => {
            format!("splat ({} {})", vector.element, spell_scalar(int, &vector.element))
        }
        (Some(Op::Constant(int)), None) => spell_scalar(int, &literal.ty),
        (Some(Op::Global(name)), _) if name.parse::<u32>().is_ok() => format!("@{name}"),
        (Some(Op::Global(name)), _) => format!("@{}", Quoted(name)),
        (Some(Op::Undef), _) => "undef".into(),
        _ => "poison".into(),
    }
}

fn spell_scalar(int: &Int, ty: &Type) -> String {
    let word = |index: u32| int.resize(128).extract(64 * index, 64).to_u64().unwrap_or(0);
    match ty {
        Type::Int(1) => int.is_one().to_string(),
        Type::Pointer(_) if int.is_zero() => "null".into(),
        Type::Pointer(_) => format!("inttoptr (i{} {int} to {ty})", int.width()),
        Type::Float(FloatKind::Half) => format!("0xH{:04X}", word(0)),
        Type::Float(FloatKind::BFloat) => format!("0xR{:04X}", word(0)),
        Type::Float(FloatKind::Float) => spell_double(widen(word(0) as u32)),
        Type::Float(FloatKind::Double) => spell_double(word(0)),
        Type::Float(FloatKind::X86Fp80) => format!("0xK{:04X}{:016X}", word(1), word(0)),
        Type::Float(FloatKind::Fp128) => format!("0xL{:016X}{:016X}", word(0), word(1)),
        Type::Float(FloatKind::PpcFp128) => format!("0xM{:016X}{:016X}", word(0), word(1)),
        _ => int.to_signed_string(),
    }
}

/// IR writes a float as the double of the same value. Converting a NaN could change its bits.
fn widen(bits: u32) -> u64 {
    let float = f32::from_bits(bits);
    let nan = u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29;
    if float.is_nan() { nan } else { f64::from(float).to_bits() }
}

fn spell_double(bits: u64) -> String {
    let double = f64::from_bits(bits);
    if (double * 64.0).fract() == 0.0 && double.abs() < 1e9 {
        format!("{double:?}")
    } else {
        format!("0x{bits:016X}")
    }
}
