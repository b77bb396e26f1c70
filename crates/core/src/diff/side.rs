//! One of the two texts of a diff.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use irlens_ir::{FunctionEntry, Module, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hunks::{Row, rows};
use super::listing::{Line, Listing};
use super::loops;
use super::noise::{Ignored, Noise, words};
use super::numbered::Numbered;
use super::pairs::{copy_before_loop, entries_in, is_dump, is_module, outside_spans};
use super::scanner::Surroundings;
use super::spelling::plain;
use crate::context::Context;
use crate::rename::Scheme;

/// So many functions with a loop laid into them are kept, since each is made from the one before.
const LAID_KEPT: usize = 8;

pub(super) struct Side<'d> {
    pub module: &'d Module,
    pub ignored: Ignored,
    numbered: OnceLock<Numbered>,
    symbols: OnceLock<FxHashSet<&'d str>>,
    laid: Mutex<VecDeque<(u32, Arc<Listing>)>>,
}

impl<'d> Side<'d> {
    pub fn new(module: &'d Module, ignored: Ignored) -> Side<'d> {
        Side { module, ignored, numbered: OnceLock::new(), symbols: OnceLock::new(), laid: Mutex::default() }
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

    /// Passes number metadata afresh, so in a dump one number has many meanings. Constants keep their names.
    pub(super) fn numbered(&self) -> &Numbered {
        self.numbered.get_or_init(|| {
            let module = self.module;
            if !is_dump(module) {
                return self.numbered_in(None);
            }
            let first = (0..).zip(module.sections()).find(|(_, section)| is_module(module, section));
            let mut constants =
                first.map(|(section, _)| self.outside_code(Some(section))).unwrap_or_default();
            constants.retain(|(_, text)| text.starts_with('@'));
            Numbered::of(&constants, std::iter::empty(), self.ignored)
        })
    }

    fn numbered_in(&self, section: Option<u32>) -> Numbered {
        let (module, entries) = (self.module, self.module.entries());
        let own = section
            .map_or(0..entries.len(), |section| entries_in(module, module.sections()[section as usize].span));
        let functions = entries[own].iter().map(|entry| (entry.name.as_str(), module.code(entry.span)));
        Numbered::of(&self.outside_code(section), functions, self.ignored)
    }

    fn has_symbol(&self, symbol: &str) -> bool {
        let find = || {
            let text = self.module.source().code();
            let starts = text.match_indices("_ZN").chain(text.match_indices("_R")).map(|(at, _)| &text[at..]);
            let starts = starts.filter(|rest| text[..text.len() - rest.len()].ends_with(['@', '"', ' ']));
            starts.filter_map(|rest| Some(&rest[words(rest).next()?])).collect()
        };
        self.symbols.get_or_init(find).contains(symbol)
    }

    fn read_beside<T>(&self, other: &Side, read: impl FnOnce(Surroundings) -> T) -> T {
        let is_shared_symbol = &|symbol: &str| other.has_symbol(symbol);
        read(Surroundings {
            ignored: self.ignored,
            numbered: self.numbered(),
            is_shared_symbol,
            ir_names: None,
            own_name: None,
        })
    }

    /// What lies outside the functions, but for the IR in a MIR file. What is numbered goes last, by name, since its
    /// order is that of its numbers.
    pub(super) fn outside(&self, other: &Side, section: Option<u32>, has_metadata: bool) -> Listing {
        let own = section.map(|_| self.numbered_in(section));
        let numbered = own.as_ref().unwrap_or_else(|| self.numbered());
        let mut embedded: Vec<_> =
            self.embedded_functions().filter_map(|index| self.embedded_span(index)).collect();
        embedded.sort();
        let ranges: Vec<_> = embedded
            .into_iter()
            .filter_map(|span| Some((self.first_line(span), self.rows(span).last()?.0)))
            .collect();
        let mut rows = self.outside_code(section);
        rows.retain(|(line, text)| {
            let above = ranges.partition_point(|(first, _)| first <= line).checked_sub(1);
            above.is_none_or(|above| ranges[above].1 < *line)
                && (has_metadata || !text.starts_with(['!', 'a']))
        });
        let noise =
            |text: &str| if text.starts_with('@') { Noise::ConstantNumbers } else { Noise::MetadataNumbers };
        rows.sort_by_cached_key(|(_, text)| {
            numbered.defined_by(text).filter(|_| self.ignored.has(noise(text)))
        });
        self.read_beside(other, |around| Listing::of_rows(&rows, Surroundings { numbered, ..around }))
    }

    /// The functions of a MIR file whose IR it has, and can be read.
    pub(super) fn embedded_functions(&self) -> impl Iterator<Item = u32> {
        let (entries, mut seen) = (self.module.entries(), FxHashSet::default());
        let has_ir = move |entry: &'d FunctionEntry| {
            self.module.embedded_function(&entry.name).is_some() && seen.insert(&entry.name)
        };
        (0..).zip(entries.iter().map(has_ir)).filter_map(|(index, has_ir)| has_ir.then_some(index))
    }

    fn embedded_span(&self, index: u32) -> Option<Span> {
        let module = self.module;
        module.embedded_span(&module.entries().get(index as usize)?.name)
    }

    /// The text of the IR that a function of a MIR file came from.
    pub(super) fn embedded_text(&self, index: Option<u32>) -> Option<&'d str> {
        Some(self.module.code(self.embedded_span(index?)?))
    }

    pub(super) fn embedded_listing(&self, other: &Side, index: u32, scheme: Scheme) -> Option<Listing> {
        let (module, first_line) = (self.module, self.first_line(self.embedded_span(index)?));
        let cx = Context::of_text(
            module,
            index as usize,
            module.embedded_function(&module.entries()[index as usize].name)?,
        );
        Some(self.read_beside(other, |around| Listing::of(&cx, scheme, around, first_line)))
    }

    /// A dump does not define a function's attribute group, but spells it out in a comment above the function.
    pub(super) fn attributes(&self, index: Option<u32>) -> Option<Row<'d>> {
        let span = self.module.entries().get(index? as usize).filter(|_| is_dump(self.module))?.span;
        let (source, first) = (self.module.source(), self.first_line(span) - 1);
        let comment = |line: u32| (line + 1, Cow::from(source.code()[source.line_span(line).range()].trim()));
        (first.saturating_sub(1)..=first).map(comment).find(|(_, text)| text.starts_with("; Function Attrs:"))
    }

    /// None if the function has errors.
    pub(super) fn listing(
        &self,
        other: &Side,
        index: u32,
        scheme: Scheme,
        names: OwnNames,
    ) -> Option<Arc<Listing>> {
        let plain = |index: u32| {
            let first_line = self.first_line(self.module.entries().get(index as usize)?.span);
            let cx = &Context::of_text(
                self.module,
                index as usize,
                self.module.parse_function(index as usize).into(),
            );
            let read = |around: Surroundings| {
                Listing::of(
                    cx,
                    scheme,
                    Surroundings { ir_names: names.of_ir, own_name: names.of_twin, ..around },
                    first_line,
                )
            };
            let mut listing = (!cx.function().has_errors()).then(|| self.read_beside(other, read))?;
            let attributes = self.attributes(Some(index)).map(|(number, text)| Line {
                number,
                text: text.into(),
                ..Line::default()
            });
            listing.lines.splice(0..0, attributes);
            Some(listing)
        };
        let cache = || self.laid.lock().expect("nothing panics while it is held");
        let (mut parts, mut at) = (Vec::new(), index);
        let mut state = loop {
            let known = cache().iter().find(|(known, _)| *known == at).map(|(_, listing)| listing.clone());
            match (known, copy_before_loop(self.module, at)) {
                (Some(listing), _) => break listing,
                (None, Some(earlier)) => parts.push(std::mem::replace(&mut at, earlier)),
                (None, None) => break plain(at)?.into(),
            }
        };
        for part in parts.into_iter().rev() {
            state = loops::lay(&state, &plain(part)?).into();
            cache().push_front((part, state.clone()));
            cache().truncate(LAID_KEPT);
        }
        Some(state)
    }
}

/// What a function's own names are compared as. See [`Surroundings`].
#[derive(Clone, Copy, Default)]
pub(super) struct OwnNames<'a> {
    pub of_ir: Option<&'a FxHashMap<String, String>>,
    pub of_twin: Option<&'a str>,
}
