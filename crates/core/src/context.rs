//! One function, with what every analysis shares, each part computed when first asked for.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use derive_more::Deref;
use irlens_ir::Block;
use irlens_ir::{Function, Module, Sizes};

use crate::domain::Facts;
use crate::flow::{ControlFlow, Point};
use crate::meaning::{Condition, Conditions, Definedness, Meaning, Term, machine};
use rustc_hash::{FxHashMap, FxHashSet};

/// It is the function's [`ControlFlow`], and adds what depends on the sizes of types.
#[derive(Deref)]
pub(crate) struct Context<'m> {
    #[deref]
    flow: ControlFlow<'m>,
    sizes: Sizes<'m>,
    with_llvm_sizes: Option<Box<Context<'m>>>,
    as_written: Option<Box<Context<'m>>>,
    meaning: OnceCell<Arc<Meaning>>,
    conditions: OnceCell<Conditions>,
    definedness: OnceCell<Definedness>,
    settled: OnceCell<Settled>,
    shared: RefCell<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// What a later analysis has found, for the earlier ones to start from.
#[derive(Clone, Default)]
pub(crate) struct Settled {
    /// No run takes them.
    pub dead_edges: FxHashSet<(Block, Block)>,
    /// What relations between values show of some terms.
    pub facts: FxHashMap<Term, Facts>,
}

/// A result of one analysis that others want too. The context keeps it without knowing it.
pub(crate) trait Shared: Any + Send + Sync {
    fn of(cx: &Context) -> Self;
}

impl<'m> Context<'m> {
    /// `index` is the function's place among the module's entries.
    pub fn new(module: &'m Module, index: usize, function: Arc<Function>) -> Context<'m> {
        let flow = || ControlFlow::new(module, index, function.clone());
        let first = flow();
        let rebuilt =
            machine::rebuild_ssa(&first).map(|(function, meaning)| (Arc::new(function), Arc::new(meaning)));
        let with = |flow: ControlFlow<'m>, sizes| match rebuilt.clone() {
            Some((rebuilt, meaning)) => Context {
                as_written: Some(Context::of_text(module, index, function.clone()).into()),
                meaning: meaning.into(),
                ..Context::with_sizes(flow.with_values_of(rebuilt), sizes)
            },
            None => Context::with_sizes(flow, sizes),
        };
        let with_llvm_sizes = (!module.has_known_layout()).then(|| with(flow(), module.llvm_sizes()).into());
        Context { with_llvm_sizes, ..with(first, module.certain_sizes()) }
    }

    /// A function with just the values that its text names, for whatever renames or rewrites that text.
    pub fn of_text(module: &'m Module, index: usize, function: Arc<Function>) -> Context<'m> {
        Context::with_sizes(ControlFlow::new(module, index, function), module.certain_sizes())
    }

    fn with_sizes(flow: ControlFlow<'m>, sizes: Sizes<'m>) -> Context<'m> {
        let (with_llvm_sizes, as_written, meaning, conditions, definedness, settled, shared) =
            Default::default();
        Context {
            flow,
            sizes,
            with_llvm_sizes,
            as_written,
            meaning,
            conditions,
            definedness,
            settled,
            shared,
        }
    }

    /// Another function of the module; None if it has errors or is not in SSA form.
    pub fn sibling(&self, index: usize) -> Option<Context<'m>> {
        let flow = ControlFlow::new(self.module(), index, self.module().function(index));
        flow.validity().is_ssa.then(|| Context::with_sizes(flow, self.sizes))
    }

    /// See [`of_text`](Context::of_text).
    pub fn as_written(&self) -> &Context<'m> {
        self.as_written.as_deref().unwrap_or(self)
    }

    pub fn sizes(&self) -> Sizes<'m> {
        self.sizes
    }

    /// The same function, laid out as LLVM does it where the text names no target.
    pub fn with_llvm_sizes(&self) -> &Context<'m> {
        self.with_llvm_sizes.as_deref().unwrap_or(self)
    }

    pub fn meaning(&self) -> &Meaning {
        self.meaning.get_or_init(|| Meaning::of(self, self.sizes).into())
    }

    pub fn definedness(&self) -> &Definedness {
        self.definedness.get_or_init(|| Definedness::of(self.function(), self.meaning()))
    }

    pub fn conditions(&self) -> &Conditions {
        self.conditions.get_or_init(|| Conditions::of(self, self.meaning()))
    }

    /// See [`Conditions::about`].
    pub fn conditions_about(&self, subject: Term, point: Point) -> impl Iterator<Item = &Condition> {
        self.conditions().about(self, self.meaning(), subject, point)
    }

    /// Only the first call has any effect.
    pub fn learn(&self, find: impl FnOnce() -> Settled) {
        if self.settled.get().is_none() {
            _ = self.settled.set(find());
        }
    }

    /// None until it has been learnt.
    pub fn settled(&self) -> Option<&Settled> {
        self.settled.get()
    }

    pub fn shared<T: Shared>(&self) -> Arc<T> {
        let known = self.shared.borrow().iter().find_map(|result| result.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let result = Arc::new(T::of(self));
            self.shared.borrow_mut().push(result.clone());
            result
        })
    }
}
