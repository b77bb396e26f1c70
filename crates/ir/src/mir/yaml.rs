//! A piece of a document's header, as a tree whose leaves know their places in the text.

use std::borrow::Cow;
use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser};

use crate::lines::{Line, lines_in};
use crate::{Diagnostic, Name, Span};

/// MIR's headers nest four or five deep.
const DEEPEST: usize = 32;

#[derive(Default)]
pub(super) struct Node {
    /// Under which key its parent has it; empty in a list.
    pub key: Name,
    /// Empty for a list or a map.
    pub value: Name,
    pub children: Vec<Node>,
    pub span: Span,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.key == key)
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).map_or("", |child| &child.value)
    }

    pub fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], |child| &child.children)
    }
}

/// The key and the rest of a line such as `alignment: 4`.
pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let length = line.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    let value = line[length..].trim_ascii_start().strip_prefix(':')?;
    (length > 0).then(|| (&line[..length], value.trim_ascii_start()))
}

pub(super) fn is_key_at(line: &Line, indent: usize) -> bool {
    line.indent() <= indent && key_and_value(line.content).is_some()
}

/// The value of a scalar that stands alone on the rest of a line.
pub(super) fn scalar(text: &str) -> Name {
    let text = text.trim_ascii();
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte)) {
        return text.into();
    }
    parse(text, 0..text.len())
        .ok()
        .filter(|node| !node.value.is_empty())
        .map_or(text.into(), |node| node.value)
}

pub(super) fn parse(text: &str, range: Range<usize>) -> Result<Node, Box<Diagnostic>> {
    let source = Source::new(text, range);
    // The lists and maps that are open, each map with the key that awaits its value.
    let mut open: Vec<(Node, Option<Option<Name>>)> = Vec::new();
    for event in Parser::new_from_str(&source.text) {
        let (event, place) =
            event.map_err(|error| source.problem(*error.marker(), &format!("not YAML: {}", error.info())))?;
        let span = Span::new(source.offset(place.start), source.offset(place.end));
        let mut node = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == DEEPEST => {
                return Err(source.problem(place.start, &format!("nested more than {DEEPEST} levels deep")));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let awaited = matches!(event, Event::MappingStart(..)).then_some(None);
                open.push((Node { span, ..Node::default() }, awaited));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((mut node, _)) = open.pop() else { continue };
                // Only a bracket ends a node where the event says; other ends are found at the next node.
                let is_bracket = text[span.range()].starts_with(['}', ']']);
                let last_end = node.children.last().map_or(node.span.end, |last| last.span.end);
                node.span.end = if is_bracket { span.start + 1 } else { last_end };
                node
            }
            Event::Scalar(value, ..) => Node { value: value.as_ref().into(), span, ..Node::default() },
            Event::Alias(_) => Node { span, ..Node::default() },
            _ => continue,
        };
        match open.last_mut() {
            None => return Ok(node),
            Some((_, Some(key @ None))) => *key = Some(node.value),
            Some((parent, key)) => {
                node.key = key.as_mut().and_then(Option::take).unwrap_or_default();
                parent.children.push(node);
            }
        }
    }
    Ok(Node::default())
}

/// What the YAML parser is given: the text, with its indentation in spaces.
struct Source<'a> {
    text: Cow<'a, str>,
    range: Range<usize>,
    /// The offset of each character, unless they simply count up from the start.
    offsets: Option<Vec<usize>>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str, range: Range<usize>) -> Source<'a> {
        let written = &text[range.clone()];
        if written.is_ascii() && memchr::memchr2(b'\r', b'\t', written.as_bytes()).is_none() {
            return Source { text: written.into(), range, offsets: None };
        }
        let mut characters = Vec::new();
        for line in lines_in(text, range.clone()) {
            characters.extend(std::iter::repeat_n((line.start, ' '), line.indent()));
            let content = line
                .content
                .char_indices()
                .filter(|&(_, character)| character != '\r')
                .map(|(at, character)| (line.content_start() + at, character));
            characters
                .extend(content.map(|(at, character)| (at, if character == '\t' { ' ' } else { character })));
            characters.push((line.content_range().end, '\n'));
        }
        let (offsets, text): (Vec<usize>, String) = characters.into_iter().unzip();
        Source { text: text.into(), range, offsets: Some(offsets) }
    }

    fn offset(&self, marker: Marker) -> usize {
        match &self.offsets {
            Some(offsets) => offsets.get(marker.index()).copied().unwrap_or(self.range.end),
            None => self.range.end.min(self.range.start + marker.index()),
        }
    }

    /// Only a warning, since LLVM's own YAML parser takes more than the standard allows.
    fn problem(&self, marker: Marker, cause: &str) -> Box<Diagnostic> {
        let place = Span::empty_at(self.offset(marker) as u32);
        Diagnostic::warning(place, format!("this part of the header is skipped, as it is {cause}")).into()
    }
}
