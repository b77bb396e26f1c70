//! Constants, as self-contained trees no deeper than [`NESTING_DEPTH`](crate::limits::NESTING_DEPTH).

use std::sync::Arc;

use super::{Flags, Name, Opcode, Predicate, Type};
use crate::Int;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer; `true` and `false` are one bit wide.
    Int(Int),
    /// A floating-point number, by its bits in its own format.
    Float(Int),
    /// `null`, `zeroinitializer` or `none`. An integer or float zero is always `Int` or `Float`.
    Zero,
    Undef,
    Poison,
    /// The address of a global variable, function or alias.
    Global(Name),
    /// The members of a struct, an array or a vector.
    Aggregate(Arc<[TypedConstant]>),
    /// `c"text"`.
    Bytes(Arc<[u8]>),
    Splat(Arc<TypedConstant>),
    Expression(Arc<ConstantExpression>),
    /// Inline assembly in a callee's place, as spelled from `asm` on.
    InlineAsm(Name),
    /// `blockaddress(…)`, `ptrauth(…)` and the like, or an integer too wide to compute with, as spelled.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypedConstant {
    pub ty: Type,
    pub constant: Constant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantExpression {
    pub opcode: Opcode,
    pub flags: Flags,
    /// A `getelementptr`'s source type.
    pub source: Option<Type>,
    pub predicate: Option<Predicate>,
    pub operands: Vec<TypedConstant>,
}
