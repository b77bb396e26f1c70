//! What an editor needs of the core, beyond the public API. None of it is promised to users.
//!
//! It sees the program model, the control flow, and an analysis's answers by place. Terms, domains and
//! algorithms stay inside.

use irlens_ir::{Block, FunctionEntry, Inst, Source, Span};

use super::{Diagnostic, Document, Edits, Function, Severity};
pub use crate::analysis::Analysis;
pub use crate::flow::{ControlFlow, Stage};
use crate::meaning::Exit;
use crate::promote;
pub use crate::report::{
    Annotation, Change, Focus, Frame, LitChecks, Place, Step, TableHeading, Trace, rows_by_line, why_tree,
};
pub use crate::rewrite::{Edit, apply, sort};
use crate::view::{Explanation, Piece, Position, Range};
use crate::{check, rewrite};

/// An edge's label lists this many of a switch's cases.
const MOST_CASES: usize = 3;
/// An explanation lists this many assumptions.
const MOST_PREMISES: usize = 8;

#[doc(hidden)]
impl Document {
    /// Follows an edit, keeping what was parsed of unchanged functions.
    pub fn edit(self, old: Span, new: String) -> Document {
        Document { module: self.module.edit(old, new) }
    }

    /// As [`function`](Document::function), but what is parsed is kept.
    pub fn kept_function(&self, index: usize) -> Option<Function<'_>> {
        (index < self.module.entries().len()).then(|| self.wrap(index, self.module.function(index)))
    }

    /// The edits, with those that they make necessary once for the whole text.
    pub fn complete(&self, mut edits: Edits) -> Vec<Edit> {
        if edits.changes_uses {
            edits.list.extend(rewrite::drop_use_list_orders(&self.module));
        }
        edits.list.into_iter().map(|edit| Edit { span: self.module.as_pasted(edit.span), ..edit }).collect()
    }

    /// Gives diagnostics, whose spans count from `base`, their lines and columns.
    pub fn locate(
        &self,
        base: u32,
        found: impl IntoIterator<Item = irlens_ir::Diagnostic>,
    ) -> Vec<Diagnostic> {
        let locate = |diagnostic: irlens_ir::Diagnostic| {
            let span = self.module.as_pasted(diagnostic.span.shifted(base));
            let start = self.source().position(span.start);
            Diagnostic {
                severity: Severity::of(diagnostic.severity),
                message: diagnostic.message,
                help: diagnostic.help,
                line: start.line + 1,
                column: start.column + 1,
                bytes: span.range(),
            }
        };
        found.into_iter().map(locate).collect()
    }

    /// Of several copies of a function among these, as in a dump, only the last.
    pub fn last_copies(&self, chosen: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let last: rustc_hash::FxHashMap<_, _> =
            chosen.into_iter().map(|index| (&self.module.entries()[index].name, index)).collect();
        let mut last = Vec::from_iter(last.into_values());
        last.sort();
        last
    }

    pub fn source(&self) -> &Source {
        self.module.source()
    }

    pub fn offset(&self, Position { line, column }: Position) -> u32 {
        self.source().offset(irlens_ir::Position { line, column })
    }

    pub fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let irlens_ir::Position { line, column } = self.source().position(offset);
            Position { line, column }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// The index of the function that has a part of this line.
    pub fn function_at(&self, line: u32) -> Option<usize> {
        let (entries, span) = (self.module.entries(), self.source().line_span(line));
        let index = entries.partition_point(|entry| entry.span.start <= span.end).checked_sub(1)?;
        (span.start < entries[index].span.end).then_some(index)
    }
}

#[doc(hidden)]
impl<'d> Function<'d> {
    pub fn flow(&self) -> &ControlFlow<'d> {
        self.context()
    }

    pub fn model(&self) -> &irlens_ir::Function {
        self.flow().function()
    }

    pub fn entry(&self) -> &'d FunctionEntry {
        &self.document.module.entries()[self.flow().index()]
    }

    /// Ends an explanation with what it may rest on.
    pub fn with_premises(&self, mut explanation: Explanation) -> Explanation {
        let premises = self.premises();
        if !premises.is_empty() {
            explanation.heading("Assumed");
        }
        for premise in premises.iter().take(MOST_PREMISES) {
            explanation.line(0, format!("Line {}: {}.", premise.line, premise.message));
        }
        if premises.len() > MOST_PREMISES {
            explanation.line(
                0,
                format!("{} more are listed with the text's problems.", premises.len() - MOST_PREMISES),
            );
        }
        explanation
    }

    /// The line of the whole text on which one of the function's own offsets lies.
    pub fn line(&self, offset: u32) -> u32 {
        self.flow().line(offset)
    }

    pub fn range(&self, span: Span) -> Range {
        self.document.range(span.shifted(self.entry().span.start))
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.document.offset(position).saturating_sub(self.entry().span.start)
    }

    /// A place as rich text names it.
    pub fn piece(&self, place: Place) -> Piece {
        self.context().piece(place)
    }

    /// Whether it keeps variables in stack slots that `promote` can make values of, as `-O0` code does.
    pub fn is_unpromoted(&self) -> bool {
        let has_slots = self
            .model()
            .insts_of(self.model().entry())
            .any(|inst| self.model()[inst].opcode == irlens_ir::Opcode::Alloca);
        has_slots && self.is_ssa() && !promote::slots_stored_in(self.context(), |_| true).is_empty()
    }

    /// What an instruction is taken to mean.
    pub fn explain_meaning(&self, inst: Inst) -> Explanation {
        check::explain(self.context(), inst)
    }

    /// Each with its count, commonest first.
    pub fn opcodes_without_meaning(&self) -> Vec<(&str, u32)> {
        check::opcodes_without(self.context())
    }

    /// A machine branch may jump on a false predicate, so its edges say only whether it is taken.
    pub fn edge_label(&self, from: Block, to: Block) -> Option<String> {
        let is_mir = self.model().is_mir();
        match self.context().meaning().exit(from) {
            &Exit::Branch { then, otherwise, .. } if then != otherwise => {
                let labels = if is_mir { ["taken", "not taken"] } else { ["true", "false"] };
                [then, otherwise].iter().position(|&target| target == to).map(|side| labels[side].into())
            }
            Exit::Switch { cases, default, .. } => {
                let own =
                    cases.iter().filter(|(_, target)| *target == to).map(|(case, _)| case.to_signed_string());
                // A jump table has no default: its meaning has the last entry in that place.
                let last = if is_mir { cases.len().to_string() } else { "default".into() };
                let mut labels: Vec<String> = own.take(MOST_CASES + 1).collect();
                labels.iter_mut().skip(MOST_CASES).for_each(|more| *more = "…".into());
                labels.extend((*default == to).then_some(last));
                (!labels.is_empty()).then(|| labels.join(", "))
            }
            _ => None,
        }
    }
}
