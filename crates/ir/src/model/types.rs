//! Types. MIR's low-level types map onto IR's: `s32` is `i32`, and `p1` is `ptr addrspace(1)`.

use std::fmt;
use std::sync::Arc;

use super::{Name, Quoted};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// The text does not say, as with a MIR register that has only a class.
    #[default]
    Unknown,
    Void,
    Int(u32),
    Float(FloatKind),
    /// A pointer into an address space. What an old typed pointer points to is dropped.
    Pointer(u32),
    Vector(Arc<VectorType>),
    Array(Arc<ArrayType>),
    Struct(Arc<StructType>),
    /// `%name`, which [`Module::named_type`](crate::Module::named_type) looks up.
    Named(Name),
    Function(Arc<FunctionType>),
    Label,
    Metadata,
    Token,
    /// A type that we do not look into, such as `target("x")` or `x86_amx`, as spelled.
    Other(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    /// The number of lanes; for a scalable vector, the least number.
    pub lanes: u32,
    pub scalable: bool,
    pub element: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub length: u64,
    pub element: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub packed: bool,
    pub fields: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub variadic: bool,
}

impl Type {
    pub fn vector(&self) -> Option<&VectorType> {
        match self {
            Type::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// A vector's element, or the type itself.
    pub fn scalar(&self) -> &Type {
        self.vector().map_or(self, |vector| &vector.element)
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Type::Int(_))
    }
}

impl FloatKind {
    pub const ALL: [FloatKind; 7] = {
        use FloatKind::*;
        [Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128]
    };

    pub fn keyword(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][self as usize]
    }

    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }
}

/// As IR spells it. An unknown type is `?`.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Unknown => out.write_str("?"),
            Type::Void => out.write_str("void"),
            Type::Int(width) => write!(out, "i{width}"),
            Type::Float(kind) => out.write_str(kind.keyword()),
            Type::Pointer(0) => out.write_str("ptr"),
            Type::Pointer(space) => write!(out, "ptr addrspace({space})"),
            Type::Vector(vector) => {
                let scale = if vector.scalable { "vscale x " } else { "" };
                write!(out, "<{scale}{} x {}>", vector.lanes, vector.element)
            }
            Type::Array(array) => write!(out, "[{} x {}]", array.length, array.element),
            Type::Struct(body) => {
                let (open, close) = if body.packed { ("<{", "}>") } else { ("{", "}") };
                let gap = if body.fields.is_empty() { "" } else { " " };
                write!(out, "{open}{gap}{}{gap}{close}", listed(&body.fields))
            }
            Type::Named(name) if name.parse::<u32>().is_ok() => write!(out, "%{name}"),
            Type::Named(name) => write!(out, "%{}", Quoted(name)),
            Type::Function(function) => function.fmt(out),
            Type::Label => out.write_str("label"),
            Type::Metadata => out.write_str("metadata"),
            Type::Token => out.write_str("token"),
            Type::Other(spelled) => out.write_str(spelled),
        }
    }
}

impl fmt::Display for FunctionType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rest = match (self.variadic, self.parameters.is_empty()) {
            (false, _) => "",
            (true, true) => "...",
            (true, false) => ", ...",
        };
        write!(out, "{} ({}{rest})", self.result, listed(&self.parameters))
    }
}

fn listed(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}
