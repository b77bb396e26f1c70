//! One function with its control flow, each part computed when first asked for.

use std::cell::OnceCell;
use std::sync::Arc;

use irlens_ir::{Function, Module};

use super::Stage;
use super::omissions::without_bypassed_uses;
use super::validity::{Validity, validity};
use super::{Cfg, Dominators, Loops};
use crate::source::DebugInfo;
use crate::target::Target;

pub struct ControlFlow<'m> {
    module: &'m Module,
    index: usize,
    function: Arc<Function>,
    /// The function as the text has it, where `function` has a value for each definition of a register.
    as_written: Option<Arc<Function>>,
    target: OnceCell<Target>,
    cfg: OnceCell<Cfg>,
    dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
    validity: OnceCell<Validity>,
}

impl<'m> ControlFlow<'m> {
    /// `index` is the function's place among the module's entries.
    pub(crate) fn new(module: &'m Module, index: usize, mut function: Arc<Function>) -> ControlFlow<'m> {
        if function.has_omissions && !function.has_errors() && function.is_ssa {
            let dominators = Dominators::of(&Cfg::of(&function, || Target::detect(module, &function)));
            function = without_bypassed_uses(function, &dominators);
        }
        let (target, cfg, dominators, loops, validity) = Default::default();
        ControlFlow { module, index, function, as_written: None, target, cfg, dominators, loops, validity }
    }

    /// The same blocks and instructions, with other values.
    pub(crate) fn with_values_of(mut self, rebuilt: Arc<Function>) -> ControlFlow<'m> {
        // These are facts about the text.
        self.validity();
        self.target();
        self.as_written = Some(std::mem::replace(&mut self.function, rebuilt));
        self
    }

    /// Whether SSA form has been rebuilt, so that there are values which the text does not name.
    pub fn is_rebuilt(&self) -> bool {
        self.as_written.is_some()
    }

    /// None for IR.
    pub fn stage(&self) -> Option<Stage> {
        Stage::of(self.as_written.as_ref().unwrap_or(&self.function))
    }

    pub fn module(&self) -> &'m Module {
        self.module
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn function(&self) -> &Function {
        &self.function
    }

    pub fn debug_info(&self) -> DebugInfo<'_> {
        DebugInfo { module: self.module, function: &self.function }
    }

    /// The line of the whole text, from 0, on which one of the function's own offsets lies.
    pub fn line(&self, offset: u32) -> u32 {
        self.module.source().line_of(self.module.entries()[self.index].span.start + offset)
    }

    pub fn target(&self) -> Target {
        *self.target.get_or_init(|| Target::detect(self.module, &self.function))
    }

    pub fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::of(&self.function, || self.target()))
    }

    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::of(self.cfg()))
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::of(self.cfg(), self.dominators()))
    }

    pub(crate) fn validity(&self) -> &Validity {
        self.validity.get_or_init(|| validity(self))
    }

    /// Whether the function may access memory at address 0. It may unless its attributes are all there to see.
    pub(crate) fn null_is_valid(&self) -> bool {
        self.function.signature.as_ref().is_none_or(|signature| {
            let attributes = &signature.attributes.function;
            let has = |name| self.module.find_attribute(attributes, name).is_some();
            has("null_pointer_is_valid")
                || has("\"null-pointer-is-valid\"")
                || self.module.lacks_group(attributes)
        })
    }
}
