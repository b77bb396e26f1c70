//! The values that `--set` takes, read by the type that is wanted.

use dashu_int::{IBig, UBig};
use irlens_ir::{Int, Module, Type};

use super::aggregates::member_types;
use super::{Datum, floats};
use crate::analysis::Flaw;
use crate::meaning::Shape;
use crate::view::counted;

const MOST_BUFFER_BYTES: usize = 1 << 20;

/// `7`, `1.5`, `poison`, `<1, 2>` or `{1, [2, 3]}`. One scalar stands for every lane of a vector.
pub(super) fn value(module: &Module, ty: &Type, text: &str) -> Result<Datum, Flaw> {
    let (text, width) = (text.trim(), Shape::of(module, ty).width);
    let parts = |types: Vec<&Type>| {
        let items = items(text).filter(|items| items.len() == types.len());
        let items = items.ok_or_else(|| {
            Flaw::invalid(format!("expected {} between brackets", counted(types.len(), "value")))
        })?;
        types.into_iter().zip(items).map(|(ty, item)| value(module, ty, item)).collect::<Result<_, _>>()
    };
    match (member_types(module, ty), ty.vector(), ty.scalar()) {
        _ if text == "poison" => Ok(Datum::Poison),
        (Some(types), ..) => parts(types).map(Datum::Aggregate),
        (_, Some(vector), _) if text.starts_with('<') => {
            parts(vec![&vector.element; (vector.lanes as usize).min(text.len())]).map(Datum::Vector)
        }
        (.., Type::Float(_)) if let Some(bits) = float(text, width) => {
            Datum::build(Shape::of(module, ty), |_| Ok(Datum::Int(bits.clone())))
        }
        _ => {
            let number = fitted(&whole_number(text)?, width)?;
            Datum::build(Shape::of(module, ty), |_| Ok(Datum::Int(number.clone())))
        }
    }
}

/// A whole number gives a float's bits, so this takes only what is none.
fn float(text: &str, width: u32) -> Option<Int> {
    let number = if width == 32 { text.parse::<f32>().ok()?.into() } else { text.parse().ok()? };
    floats::bits(number, width).filter(|_| whole_number(text).is_err())
}

/// `i32[1, 2, 3]`, `double[0.5]` or `"text"`, which ends with a zero. None if the text is no buffer.
pub(super) fn buffer(text: &str) -> Option<Result<Vec<Int>, Flaw>> {
    if let Some(string) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return Some(Ok(string.bytes().chain([0]).map(|byte| Int::new(8, byte.into())).collect()));
    }
    let (name, list) = text.split_at(text.find('[')?);
    let width = match name.trim() {
        "float" => Some(32),
        "double" => Some(64),
        name => name
            .strip_prefix('i')
            .and_then(|bits| bits.parse().ok())
            .filter(|bits| [8, 16, 32, 64, 128].contains(bits)),
    };
    let Some((width, items)) =
        width.zip(items(list)).filter(|(_, items)| items.len() <= MOST_BUFFER_BYTES / 16)
    else {
        return Some(Err(Flaw::invalid("expected a buffer such as i32[1, 2, 3], double[0.5] or \"text\"")));
    };
    let element = |item: &str| match float(item, width).filter(|_| !name.starts_with('i')) {
        Some(bits) => Ok(bits),
        None => fitted(&whole_number(item)?, width),
    };
    Some(items.into_iter().map(element).collect())
}

/// What stands between the commas of a bracketed list.
fn items(text: &str) -> Option<Vec<&str>> {
    let inside = text.strip_prefix(['<', '{', '['])?.strip_suffix(['>', '}', ']'])?;
    let mut depth = 0;
    let separates = |sign| {
        depth += i32::from("<{[".contains(sign)) - i32::from(">}]".contains(sign));
        depth == 0 && sign == ','
    };
    Some(inside.split(separates).map(str::trim).filter(|_| !inside.trim().is_empty()).collect())
}

pub(super) fn whole_number(text: &str) -> Result<IBig, Flaw> {
    parse_number(text)
        .ok_or_else(|| Flaw::invalid("expected a whole number, such as 10, -3, 0xff or 0b101, or `poison`"))
}

fn parse_number(text: &str) -> Option<IBig> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = match (text, unsigned.strip_prefix("0x"), unsigned.strip_prefix("0b")) {
        ("true", ..) => ("1", 10),
        ("false" | "null", ..) => ("0", 10),
        (_, Some(digits), _) => (digits, 16),
        (.., Some(digits)) => (digits, 2),
        _ => (unsigned, 10),
    };
    let magnitude = UBig::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(if text.starts_with('-') { -IBig::from(magnitude) } else { magnitude.into() })
}

/// A number fits if it is in range as a signed or as an unsigned one.
pub(super) fn fitted(number: &IBig, width: u32) -> Result<Int, Flaw> {
    if width == 0 {
        return Err(Flaw::invalid("a value of its type cannot be given"));
    }
    let end = IBig::ONE << width as usize;
    let value =
        Int::parse(width, &number.to_string(), 10).filter(|_| -(&end >> 1) <= *number && *number < end);
    value.ok_or_else(|| Flaw::invalid(format!("the number does not fit in {}", counted(width, "bit"))))
}
