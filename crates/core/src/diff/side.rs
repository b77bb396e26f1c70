//! One of the two texts of a diff.

use std::sync::OnceLock;

use irlens_ir::{Module, Span};

use super::hunks::{Row, rows};
use super::listing::Listing;
use super::numbered::Numbered;
use super::pairs::{is_module, outside_spans};
use super::spelling::plain;
use crate::context::Context;
use crate::rename::Scheme;

pub(crate) struct Side<'d> {
    pub module: &'d Module,
    numbered: OnceLock<Numbered>,
}

impl<'d> Side<'d> {
    pub fn new(module: &'d Module) -> Side<'d> {
        Side { module, numbered: OnceLock::new() }
    }

    fn first_line(&self, span: Span) -> u32 {
        self.module.source().line_of(span.start) + 1
    }

    fn rows(&self, span: Span) -> impl Iterator<Item = Row<'d>> + use<'d> {
        rows(self.module.code(span), self.first_line(span)).filter(|(_, text)| !text.is_empty())
    }

    pub(super) fn function_as_written(&self, index: u32) -> Vec<Row<'d>> {
        let entry = self.module.entries().get(index as usize);
        entry.into_iter().flat_map(|entry| self.rows(entry.span)).collect()
    }

    /// In one section of a dump, or in the whole text.
    pub(super) fn outside_as_written(&self, section: Option<u32>) -> Vec<Row<'d>> {
        outside_spans(self.module, section).flat_map(|span| self.rows(span)).collect()
    }

    /// Without comments, and without the marks between a MIR file's documents.
    fn outside_code(&self, section: Option<u32>) -> Vec<Row<'d>> {
        let is_code = |text: &str| {
            !matches!(text, "" | "---" | "--- |" | "...")
                && (!text.starts_with('#') || text.starts_with("#dbg"))
        };
        let rows =
            self.outside_as_written(section).into_iter().map(|(line, text)| (line, plain(&text).into()));
        rows.filter(|(_, text): &Row| is_code(text)).collect()
    }

    pub(super) fn numbered(&self) -> &Numbered {
        self.numbered.get_or_init(|| {
            let module = self.module;
            let functions =
                module.entries().iter().map(|entry| (entry.name.as_str(), module.code(entry.span)));
            // Passes number them afresh, so in a dump one number has many meanings.
            match module.sections().iter().filter(|section| is_module(module, section)).nth(1) {
                Some(_) => Numbered::default(),
                None => Numbered::of(&self.outside_code(None), functions),
            }
        })
    }

    /// Numbered metadata and attribute groups go last, by name, since their order is that of their numbers.
    pub(super) fn outside(&self, section: Option<u32>, scheme: Scheme) -> Vec<Row<'d>> {
        let (mut numbered, mut others): (Vec<Row>, Vec<Row>) =
            self.outside_code(section).into_iter().partition(|(_, text)| self.numbered().defines(text));
        for (_, text) in numbered.iter_mut().chain(&mut others) {
            *text = self.numbered().renamed(text).into();
        }
        numbered.sort_by(|left, right| left.1.cmp(&right.1));
        self.with_embedded_renamed(others, scheme).into_iter().chain(numbered).collect()
    }

    fn with_embedded_renamed(&self, rows: Vec<Row<'d>>, scheme: Scheme) -> Vec<Row<'d>> {
        let indices = 0..self.module.entries().len() as u32;
        let mut functions: Vec<_> =
            indices.filter_map(|index| Some((self.embedded_span(index)?, index))).collect();
        functions.sort();
        functions.dedup_by_key(|&mut (span, _)| span);
        let (mut renamed, mut rows) = (Vec::new(), rows.into_iter().peekable());
        for (span, cx) in
            functions.into_iter().filter_map(|(span, index)| Some((span, self.embedded(index)?)))
        {
            let lines = self.first_line(span)
                ..=self.first_line(Span::empty_at(span.start + cx.function().text.trim_end().len() as u32));
            renamed.extend(
                std::iter::from_fn(|| rows.next_if(|(line, _)| line <= lines.end()))
                    .filter(|(line, _)| !lines.contains(line)),
            );
            let listing = Listing::of(&cx, None, scheme, self.numbered(), *lines.start());
            renamed.extend(listing.rows(&listing.names));
        }
        renamed.into_iter().chain(rows).collect()
    }

    fn embedded_span(&self, index: u32) -> Option<Span> {
        let module = self.module;
        module.embedded_span(&module.entries().get(index as usize)?.name)
    }

    /// The text of the IR that a function of a MIR file came from.
    pub(super) fn embedded_text(&self, index: Option<u32>) -> Option<&'d str> {
        Some(self.module.code(self.embedded_span(index?)?))
    }

    fn embedded(&self, index: u32) -> Option<Context<'d>> {
        let module = self.module;
        let function = module.embedded_function(&module.entries()[index as usize].name)?;
        Some(Context::of_text(module, index as usize, function))
    }

    /// None if the function has errors.
    pub(super) fn listing(&self, index: u32, scheme: Scheme) -> Option<Listing> {
        let first_line = self.first_line(self.module.entries().get(index as usize)?.span);
        let cx =
            &Context::of_text(self.module, index as usize, self.module.parse_function(index as usize).into());
        (!cx.function().has_errors())
            .then(|| Listing::of(cx, self.embedded(index).as_ref(), scheme, self.numbered(), first_line))
    }
}
