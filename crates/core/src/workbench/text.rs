//! A text that follows an editor's, and the places in it.

use irlens_ir::{LineIndex, Span};

use super::Progress;
use crate::view::page::{Edit, Position, Range, Stage};
use crate::{Document, Function, rewrite};

/// An edit only changes a plain copy, so that however many have piled up, they are read as one.
pub(super) struct Text {
    latest: String,
    lines: LineIndex,
    document: Document,
    /// How many bytes at each end the copy and the document's text share; None if they are equal.
    unchanged: Option<(usize, usize)>,
    pub revision: u32,
}

impl Default for Text {
    fn default() -> Text {
        Text {
            latest: String::new(),
            lines: LineIndex::new(""),
            document: Document::read(""),
            unchanged: None,
            revision: 0,
        }
    }
}

impl Text {
    pub fn edit(&mut self, edits: Vec<Edit>) {
        let offset = |position| offset(&self.latest, &self.lines, position);
        let Some(start) = edits.iter().map(|edit| offset(edit.start)).min() else { return };
        let end = edits.iter().map(|edit| offset(edit.end)).fold(start, u32::max);
        let within = |edit: Edit| {
            let [from, to] =
                [edit.start, edit.end].map(|position| offset(position).clamp(start, end) - start);
            rewrite::Edit::replace(Span { start: from, end: to.max(from) }, edit.text)
        };
        let old = Span { start, end };
        let new = rewrite::apply(&self.latest[old.range()], edits.into_iter().map(within).collect());

        let (head, tail) = self.unchanged.unwrap_or((usize::MAX, usize::MAX));
        self.unchanged = Some((head.min(start as usize), tail.min(self.latest.len() - end as usize)));
        self.latest.replace_range(old.range(), &new);
        self.lines.edit(old, &new);
        self.revision += 1;
    }

    pub fn read(&mut self, progress: Progress) {
        let Some((head, tail)) = self.unchanged.take() else { return };
        progress(Stage::Reading);
        let document = std::mem::replace(&mut self.document, Document::read(""));
        let old = Span::new(head, document.text().len() - tail);
        self.document = document.edit(old, &self.latest[head..self.latest.len() - tail]);
    }

    /// As it was last read.
    pub fn document(&self) -> &Document {
        &self.document
    }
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
