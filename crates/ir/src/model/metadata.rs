//! Metadata. Numbered nodes are read only when [`Module::metadata`](crate::Module::metadata) asks.

use std::sync::Arc;

use super::{Name, TypedConstant, Value};
use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    /// `!7`.
    Reference(u32),
    /// `!"text"`, or a field's `"text"`.
    String(Name),
    Constant(Arc<TypedConstant>),
    /// A value of the enclosing function, as in `metadata i32 %x`.
    Local(Value),
    Tuple(Arc<[Metadata]>),
    Specialized(Arc<SpecializedNode>),
    /// A field's number, keyword or flags, as spelled: `12`, `DW_TAG_member`, `DIFlagA | DIFlagB`.
    Word(Name),
}

/// `!DILocation(line: 3, scope: !7)`. The fields of `!DIExpression(…)` have empty names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpecializedNode {
    pub kind: Name,
    pub fields: Vec<(Name, Metadata)>,
}

/// `!tbaa !3` after an instruction, or in a MIR memory operand. MIR's `debug-location` is `dbg`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: Name,
    pub node: Metadata,
    /// From the comma before it to its end, so that deleting the span deletes the attachment.
    pub span: Span,
}

impl SpecializedNode {
    pub fn field(&self, name: &str) -> Option<&Metadata> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }
}
