//! Global variables, functions' signatures and aliases.

use std::sync::Arc;

use super::{AttributeList, Constant, FunctionType, Name, Type, TypedConstant};

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub linkage: Linkage,
    /// `dso_local`, or a visibility that implies it.
    pub is_dso_local: bool,
    /// It may share its address with another.
    pub has_unnamed_address: bool,
    pub address_space: u32,
    pub align: Option<u64>,
    pub kind: GlobalKind,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function { signature: Signature, defined: bool },
    Alias(TypedConstant),
    IFunc,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Constant>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub ty: Arc<FunctionType>,
    pub attributes: AttributeList,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Private,
    Internal,
    AvailableExternally,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

impl Linkage {
    /// No other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }
}

impl Global {
    pub fn signature(&self) -> Option<&Signature> {
        match &self.kind {
            GlobalKind::Function { signature, .. } => Some(signature),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}
