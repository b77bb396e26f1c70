//! Lines and their indentation, for the scans that run over a whole text.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub start: usize,
    pub indentation: &'a str,
    /// The rest, without white space at its end.
    pub content: &'a str,
    /// Where the next line starts.
    pub next: usize,
}

impl Line<'_> {
    /// Paste clean-up leaves a carriage return for each byte of indentation that took no room.
    pub fn indent(&self) -> usize {
        let width = |byte| match byte {
            b'\r' => 0,
            b'\t' => 2,
            _ => 1,
        };
        self.indentation.bytes().map(width).sum()
    }

    pub fn content_start(&self) -> usize {
        self.start + self.indentation.len()
    }

    pub fn content_range(&self) -> Range<usize> {
        self.content_start()..self.content_start() + self.content.len()
    }

    pub fn is_blank_or_comment(&self) -> bool {
        matches!(self.content.as_bytes().first(), None | Some(b';' | b'#'))
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines_in(text, 0..text.len())
}

pub(crate) fn lines_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let whole = &rest[..memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1)];
        let (indentation, content) = whole.split_at(whole.len() - whole.trim_ascii_start().len());
        let indentation = indentation.strip_suffix('\n').unwrap_or(indentation);
        let line = Line { start, indentation, content: content.trim_ascii_end(), next: start + whole.len() };
        start = line.next;
        Some(line)
    })
}
