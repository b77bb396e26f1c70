//! A text that follows an editor's, and the places in it.

use irlens_ir::{LineIndex, Span};

use super::Progress;
use crate::view::page::{Edit, Position, Range, Stage};
use crate::{Document, Function, rewrite};

pub(super) struct Text {
    document: Document,
    /// The text after edits that have not been read yet.
    edited: Option<String>,
    pub revision: u32,
}

impl Default for Text {
    fn default() -> Text {
        Text { document: Document::read(""), edited: None, revision: 0 }
    }
}

impl Text {
    pub fn edit(&mut self, edits: Vec<Edit>) {
        self.edited = Some(match &self.edited {
            Some(text) => apply(text, &LineIndex::new(text), edits),
            None => apply(self.document.text(), self.document.lines(), edits),
        });
        self.revision += 1;
    }

    pub fn read(&mut self, progress: Progress) {
        if let Some(text) = self.edited.take() {
            progress(Stage::Reading);
            self.document = std::mem::replace(&mut self.document, Document::read("")).reread(text);
        }
    }

    /// As it was last read.
    pub fn document(&self) -> &Document {
        &self.document
    }
}

fn apply(text: &str, lines: &LineIndex, edits: Vec<Edit>) -> String {
    let in_bytes = |edit: Edit| {
        let start = offset(text, lines, edit.start);
        rewrite::Edit::replace(Span { start, end: offset(text, lines, edit.end).max(start) }, edit.text)
    };
    rewrite::apply(text, edits.into_iter().map(in_bytes).collect())
}

fn offset(text: &str, lines: &LineIndex, Position { line, column }: Position) -> u32 {
    lines.offset(text, irlens_ir::Position { line, column })
}

impl Document {
    pub(super) fn offset(&self, position: Position) -> u32 {
        offset(self.text(), self.lines(), position)
    }

    pub(super) fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let irlens_ir::Position { line, column } = self.lines().position(self.text(), offset);
            Position { line, column }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// The index of the function that has a part of this line.
    pub(super) fn function_at(&self, line: u32) -> Option<usize> {
        let (entries, span) = (self.module.entries(), self.lines().line_span(self.text(), line));
        let index = entries.partition_point(|entry| entry.span.start <= span.end).checked_sub(1)?;
        (span.start < entries[index].span.end).then_some(index)
    }
}

impl Function<'_> {
    /// The line of the whole text on which one of the function's own offsets lies.
    pub(super) fn line(&self, offset: u32) -> u32 {
        self.document.lines().line_of(self.entry().span.start + offset)
    }

    pub(super) fn range(&self, span: Span) -> Range {
        self.document.range(span.shifted(self.entry().span.start))
    }

    pub(super) fn offset(&self, position: Position) -> u32 {
        self.document.offset(position).saturating_sub(self.entry().span.start)
    }
}
