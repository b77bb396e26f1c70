//! Markdown's code fences.

use std::ops::Range;

use super::Blanks;
use super::shape::is_code;
use crate::lines::{lines, lines_in};

/// The fenced parts that hold IR or MIR, or the whole text if there is no fence.
pub(super) fn snippets(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for fence in lines(text).filter(|line| is_fence(line.content)) {
        parts.push(start..fence.start);
        start = fence.next;
    }
    parts.push(start..text.len());

    let inside = parts.iter().skip(1).step_by(2).cloned();
    let outside = parts.iter().step_by(2).cloned();
    let holds_code = |part: &Range<usize>| {
        let mut contents = lines_in(text, part.clone()).map(|line| line.content);
        contents.any(|content| is_code(content.trim_start_matches(['+', '-']).trim_ascii_start()))
    };
    let mut found: Vec<_> = inside.filter(holds_code).collect();
    if found.is_empty() {
        // The copy began inside a fence, or only a command or a message is fenced.
        found.extend(outside.filter(holds_code));
    }
    if found.is_empty() {
        // Whatever is there gets the reader's message.
        found.push(parts.get(1).unwrap_or(&parts[0]).clone());
    }
    found
}

/// An opening or closing fence, but not a compiler's `~~~^~~~` under a line of source.
fn is_fence(line: &str) -> bool {
    let language = line.trim_start_matches(['`', '~']);
    (line.starts_with("```") || line.starts_with("~~~")) && !language.contains(['`', '~', '^'])
}

pub(super) fn around(snippets: &[Range<usize>], length: usize) -> Blanks {
    let starts = [0].into_iter().chain(snippets.iter().map(|snippet| snippet.end));
    let ends = snippets.iter().map(|snippet| snippet.start).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}
