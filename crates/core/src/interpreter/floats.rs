//! IEEE `float` and `double`, rounding to the nearest. A NaN that is computed is always the quiet one with no payload.

use irlens_ir::{Flags, Int, Type};

use super::Datum;
use crate::meaning::{Op, Uninterpreted};

/// A `float` widens exactly, and each operation here rounds the same whether once or by way of a `double`.
fn number(bits: &Int) -> Option<f64> {
    match (bits.width(), bits.to_u64()?) {
        (32, bits) => Some(f32::from_bits(bits as u32).into()),
        (64, bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

pub(super) fn bits(number: f64, width: u32) -> Option<Int> {
    match width {
        32 => Some(Int::new(32, if number.is_nan() { f32::NAN } else { number as f32 }.to_bits().into())),
        64 => Some(Int::new(64, if number.is_nan() { f64::NAN } else { number }.to_bits())),
        _ => None,
    }
}

/// For a floating-point type that is not run, any value may be one.
pub(crate) fn is_nan(bits: &Int) -> bool {
    number(bits).is_none_or(f64::is_nan)
}

/// A value as people write one of its type.
pub(crate) fn spelled(value: &Datum, ty: &Type) -> String {
    match (value, ty.scalar()) {
        (Datum::Vector(lanes), _) => {
            format!("<{}>", Vec::from_iter(lanes.iter().map(|lane| spelled(lane, ty))).join(", "))
        }
        (Datum::Int(bits), Type::Float(_)) => match number(bits) {
            Some(number) if bits.width() == 32 => format!("{:?}", number as f32),
            Some(number) => format!("{number:?}"),
            None => format!("0x{bits:X}"),
        },
        (Datum::Int(int), _) if int.width() > 1 => int.to_signed_string(),
        _ => value.to_string(),
    }
}

/// One lane of an operation; None if it is no such operation, or on another format.
pub(super) fn evaluate(op: &Op, flags: Flags, width: u32, args: &[&Int]) -> Option<Datum> {
    let name = op
        .opaque_name()
        .map(|name| name.strip_prefix("llvm.").map_or(name, |it| it.split('.').next().unwrap_or(it)));
    if let (Some(name @ ("sitofp" | "uitofp")), [int]) = (name, args) {
        let whole = if name == "sitofp" { int.to_i64()?.into() } else { i128::from(int.to_u64()?) };
        let number = if width == 32 { (whole as f32).into() } else { whole as f64 };
        let is_poison = flags.contains(Flags::NNEG) && int.is_negative();
        return Some(if is_poison { Datum::Poison } else { Datum::Int(bits(number, width)?) });
    }
    // It may round twice, and a run lets it.
    if let (Some("fmuladd"), [x, y, z]) = (name, args) {
        let product = evaluate(&Op::opaque("fmul"), flags, width, &[x, y])?;
        return product.int().map_or(Some(Datum::Poison), |product| {
            evaluate(&Op::opaque("fadd"), flags, width, &[product, z])
        });
    }
    let numbers: Vec<f64> = args.iter().map(|arg| number(arg)).collect::<Option<_>>()?;
    let is_ruled_out = |it: &f64| {
        flags.contains(Flags::NNAN) && it.is_nan() || flags.contains(Flags::NINF) && it.is_infinite()
    };
    let sign = Int::signed_min(args.first()?.width());
    let result = match (name, &numbers[..]) {
        (None, &[x, y]) => {
            let Op::Opaque(Uninterpreted::FloatCompare(predicate)) = op else { return None };
            // A predicate's number has a bit for each of equal, greater, less and unordered.
            let relation = x.partial_cmp(&y).map_or(3, |order| [2, 0, 1][(order as i8 + 1) as usize]);
            Int::from_bool(*predicate as u8 >> relation & 1 == 1)
        }
        (Some(name @ ("fptosi" | "fptoui")), &[x]) if width <= 64 && op.opaque_name() == Some(name) => {
            let end = 1i128 << width;
            let fits = if name == "fptosi" { -end / 2..end / 2 } else { 0..end }.contains(&(x as i128))
                && !x.is_nan();
            return Some(if fits { Datum::Int(Int::new(width, x as i128 as u64)) } else { Datum::Poison });
        }
        (Some("fneg"), [_]) => args[0].xor(&sign),
        (Some("fabs"), [_]) => args[0].and(&sign.not()),
        (Some("copysign"), [_, _]) => args[0].and(&sign.not()).or(&args[1].and(&sign)),
        (name, _) => bits(arithmetic(name?, &numbers)?, width)?,
    };
    let is_poison = numbers.iter().chain(&number(&result)).any(is_ruled_out);
    Some(if is_poison { Datum::Poison } else { Datum::Int(result) })
}

fn arithmetic(name: &str, numbers: &[f64]) -> Option<f64> {
    Some(match (name, numbers) {
        ("fadd", [x, y]) => x + y,
        ("fsub", [x, y]) => x - y,
        ("fmul", [x, y]) => x * y,
        ("fdiv", [x, y]) => x / y,
        ("frem", [x, y]) => x % y,
        ("minnum" | "maxnum", &[x, y]) if x.is_nan() || y.is_nan() => x.min(y),
        ("minimum" | "maximum", [x, y]) if x.is_nan() || y.is_nan() => f64::NAN,
        ("minnum" | "minimum", &[x, y]) => std::cmp::min_by(x, y, f64::total_cmp),
        ("maxnum" | "maximum", &[x, y]) => std::cmp::max_by(x, y, f64::total_cmp),
        ("fpext" | "fptrunc", &[x]) => x,
        ("sqrt", [x]) => x.sqrt(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round", [x]) => x.round(),
        ("roundeven" | "rint" | "nearbyint", [x]) => x.round_ties_even(),
        _ => return None,
    })
}
