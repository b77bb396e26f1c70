//! Attributes, kept as written. Old spellings such as `argmemonly` are not upgraded here.

use super::{Name, Type};
use crate::{Int, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// `noalias`, `align` or `memory`; a string attribute's key with its quotes; a group as `#3`.
    pub name: Name,
    pub argument: AttributeArgument,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttributeArgument {
    None,
    /// `align 8`, `align(8)`, `align=8`, `dereferenceable(16)`.
    Number(u64),
    /// `byval(%T)`, `sret(%T)`, `elementtype(i32)`.
    Type(Type),
    /// `range(i8 0, 10)`: from the first up to the second, which is left out. It may wrap.
    Range(Int, Int),
    /// Anything else, as spelled between the parentheses or the quotes: `argmem: read`.
    Text(Name),
}

/// The attributes of a function, of its result and of each parameter, at a declaration or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AttributeList {
    /// May refer to groups: search it with [`Module::find_attribute`](crate::Module::find_attribute).
    pub function: Vec<Attribute>,
    pub result: Vec<Attribute>,
    /// May be shorter than the parameter list.
    pub parameters: Vec<Vec<Attribute>>,
}

impl AttributeList {
    pub fn parameter(&self, index: usize) -> &[Attribute] {
        self.parameters.get(index).map_or(&[], Vec::as_slice)
    }
}

impl Attribute {
    pub fn number(&self) -> Option<u64> {
        match self.argument {
            AttributeArgument::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.argument {
            AttributeArgument::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The number of the group that this stands for, if it is `#3`.
    pub fn group(&self) -> Option<u32> {
        self.name.strip_prefix('#')?.parse().ok()
    }
}
