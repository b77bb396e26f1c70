use std::sync::Arc;

use irlens_ir::Module;

use super::{Diagnostic, Error, Function, Options};
use crate::context::Context;
use crate::rewrite::{self, Edit};
use crate::target::Target;

/// A text of LLVM IR or MIR, in any form in which people paste it.
///
/// Reading only finds the functions. Each is parsed when it is asked for, and threads may ask at once.
pub struct Document {
    #[doc(hidden)]
    pub module: Module,
}

/// Changes to a [`Document`]'s text. Those of several functions can be collected into one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    pub(super) list: Vec<Edit>,
    pub(super) changes_uses: bool,
}

impl FromIterator<Edits> for Edits {
    fn from_iter<I: IntoIterator<Item = Edits>>(parts: I) -> Edits {
        parts.into_iter().fold(Edits::default(), |mut all, part| {
            all.list.extend(part.list);
            Edits { changes_uses: all.changes_uses || part.changes_uses, ..all }
        })
    }
}

impl Document {
    /// Reads a text. This never fails: see [`diagnostics`](Document::diagnostics).
    pub fn read(text: impl Into<String>) -> Document {
        Document { module: Module::read(text.into()) }
    }

    /// Takes the text to be for this target, such as `aarch64` or a triple, whatever it suggests itself.
    /// That decides what MIR's opcodes mean, and the data layout unless the text spells one out.
    pub fn for_target(self, target: &str) -> Result<Document, Error> {
        let target = known_target(target)?;
        Ok(Document { module: self.module.for_target(Some(&target)) })
    }

    /// The text as it was given.
    pub fn text(&self) -> &str {
        self.source().text()
    }

    /// The names of the defined functions in the text's order, without `@` or quotes. In a dump of
    /// several passes a name comes once for each copy.
    pub fn function_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.module.entries().iter().map(|entry| entry.name.as_str())
    }

    /// Parses the function at this place among the [names](Document::function_names).
    pub fn function(&self, index: usize) -> Option<Function<'_>> {
        (index < self.module.entries().len())
            .then(|| self.wrap(index, Arc::new(self.module.parse_function(index))))
    }

    pub(super) fn wrap(&self, index: usize, parsed: Arc<irlens_ir::Function>) -> Function<'_> {
        Function::new(self, Context::new(&self.module, index, parsed))
    }

    /// Parses each function in turn.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = Function<'_>> {
        (0..self.module.entries().len()).filter_map(|index| self.function(index))
    }

    /// What is wrong with the text outside its functions. Each function has diagnostics of its own.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.locate(0, self.module.diagnostics().iter().cloned().chain(self.module.check_entities()))
    }

    /// The text, with every function rewritten as the analysis's `--emit` does. Any error in it fails the whole.
    pub fn emit(&self, options: &Options) -> Result<String, Error> {
        self.check_outline()?;
        let edits = self.functions().map(|function| function.analyse(options)?.edits());
        Ok(self.apply(edits.collect::<Result<_, _>>()?))
    }

    /// The text with these edits.
    ///
    /// # Panics
    ///
    /// It may, if the edits come from another document's reports.
    pub fn apply(&self, edits: Edits) -> String {
        rewrite::apply(self.text(), self.complete(edits))
    }
}

/// A target's name as LLVM spells it.
pub(crate) fn known_target(name: &str) -> Result<String, Error> {
    let triple = name.to_ascii_lowercase();
    if Module::knows_target(&triple) || Target::from_name(&triple).is_some() {
        return Ok(triple);
    }
    Err(Error::Usage(format!(
        "there is no target `{name}`; expected an architecture such as `aarch64`, or a triple"
    )))
}
