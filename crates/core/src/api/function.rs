use irlens_ir::{Inst, Module};
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Document, Error, Likeness, Options, Report, catalog};
use crate::analysis::Unused;
use crate::context::Context;

/// An analysis needs up to 3 KB for each instruction, and wasm has 4 GB in all.
const MOST_INSTRUCTIONS: usize = 1_000_000;

/// A parsed function of a [`Document`].
pub struct Function<'d> {
    #[doc(hidden)]
    pub document: &'d Document,
    cx: Context<'d>,
}

/// The language of a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// LLVM IR.
    Ir,
    /// Machine IR, generic or selected.
    Mir,
}

impl<'d> Function<'d> {
    pub(crate) fn new(document: &'d Document, cx: Context<'d>) -> Function<'d> {
        Function { document, cx }
    }

    pub(crate) fn context(&self) -> &Context<'d> {
        &self.cx
    }

    /// Its name, without `@` or quotes.
    pub fn name(&self) -> &'d str {
        &self.entry().name
    }

    /// In a dump of several passes, the heading above this copy of the function.
    pub fn pass(&self) -> Option<&'d str> {
        self.entry().pass.as_deref()
    }

    /// Whether it is IR or MIR.
    pub fn language(&self) -> Language {
        match self.entry().language {
            irlens_ir::Language::Ir => Language::Ir,
            irlens_ir::Language::Mir => Language::Mir,
        }
    }

    /// Its errors and warnings.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let found = self
            .cx
            .validity()
            .diagnostics
            .iter()
            .filter(|found| found.severity != irlens_ir::Severity::Assumption);
        self.document.locate(self.entry().span.start, found.cloned())
    }

    /// What the text leaves out, and what was assumed in its place.
    pub fn assumptions(&self) -> Vec<Diagnostic> {
        self.assumed(Module::assumptions)
    }

    /// The assumptions that an answer may be false without. A missing declaration is not among them,
    /// since nothing is assumed of it.
    pub(crate) fn premises(&self) -> Vec<Diagnostic> {
        self.assumed(Module::layout_assumptions)
    }

    fn assumed(
        &self,
        of_module: fn(&Module, &irlens_ir::Function) -> Vec<irlens_ir::Diagnostic>,
    ) -> Vec<Diagnostic> {
        let own = self
            .cx
            .validity()
            .diagnostics
            .iter()
            .filter(|found| found.severity == irlens_ir::Severity::Assumption);
        let others =
            if self.has_errors() { Vec::new() } else { of_module(&self.document.module, self.cx.function()) };
        self.document.locate(self.entry().span.start, own.cloned().chain(others))
    }

    /// Whether an error keeps it from being analysed.
    pub fn has_errors(&self) -> bool {
        self.cx.validity().first_error().is_some()
    }

    /// Whether each value has one definition, which dominates its uses.
    pub fn is_ssa(&self) -> bool {
        self.cx.validity().is_ssa
    }

    /// The generic operations that an instruction is like, with their operands: one for each of its
    /// results, its branch condition and the flags that it sets, where those are like any.
    /// Instructions count from 0 in the function's text.
    ///
    /// ```
    /// use irlens_core::{Document, Operand, Operation};
    ///
    /// let document = Document::read("bb.0:\n  %0:gpr32 = COPY $w0\n  %1:gpr32 = UBFMWri %0, 31, 30\n");
    /// let shift = &document.function(0).unwrap().like(1)?[0];
    /// assert_eq!(shift.operation, Operation::Mul);
    /// assert_eq!(shift.operands, [Operand::Value("%0".into()), Operand::Constant(2)]);
    /// # Ok::<(), irlens_core::Error>(())
    /// ```
    pub fn like(&self, instruction: usize) -> Result<Vec<Likeness>, Error> {
        self.check()?;
        let missing = || Error::Usage(format!("@{} has no instruction {instruction}", self.name()));
        let inst = (instruction < self.cx.function().insts.len())
            .then(|| Inst::from_u32(instruction as u32))
            .ok_or_else(missing)?;
        Ok(Likeness::all(&self.cx, inst))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let errors = self.document.locate(self.entry().span.start, self.cx.validity().first_error().cloned());
        errors.first().map_or(Ok(()), |error| Err(Error::Input(error.to_string())))
    }

    /// Runs an analysis. It fails if the function has errors, has a PHI that does not match its
    /// predecessors, or is past a limit of size, and if a setting is malformed or out of range.
    pub fn analyse<'f>(&'f self, options: &'f Options) -> Result<Report<'f>, Error> {
        let size = self.cx.function().insts.len();
        if size > MOST_INSTRUCTIONS {
            let name = self.name();
            return Err(Error::Input(format!(
                "@{name} has {size} instructions, over the limit of {MOST_INSTRUCTIONS}"
            )));
        }
        self.check()?;
        if options.about.needs_ssa && self.cx.validity().has_broken_phi {
            return Err(Error::NotSsa(format!(
                "@{} has a PHI that does not match its block's predecessors, so `{}` cannot tell what it gives",
                self.name(),
                options.about.command
            )));
        }
        let analysis = catalog::run(options.about, &self.cx, &options.settings).ok_or_else(|| {
            Error::Usage(format!("`{}` compares two texts, and is no analysis of one", options.about.command))
        })?;
        if let Some(Unused { entry, flaw }) = analysis.unused_settings().iter().find(|it| it.flaw.is_invalid)
        {
            return Err(Error::Usage(format!(
                "`{entry}` cannot be used in @{}: {}",
                self.name(),
                flaw.cause
            )));
        }
        Ok(Report::new(self, options, analysis))
    }
}
