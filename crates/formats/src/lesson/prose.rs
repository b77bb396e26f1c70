//! Markdown as a tree that cannot run or load anything: HTML stays text, an image becomes its
//! description, and a link leads to the web or to a lesson or is none.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};
use serde::{Deserialize, Serialize};

/// Deeper structure is flattened, so that walking the tree cannot overflow the stack.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Prose {
    Text(String),
    Styled(Style, Vec<Prose>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Paragraph,
    Heading(u8),
    Quote,
    /// With the words after the opening fence.
    CodeBlock(String),
    Bullets,
    Numbers {
        first: u64,
    },
    Item,
    Table,
    Row,
    HeaderCell,
    Cell,
    Emphasis,
    Strong,
    Code,
    LineBreak,
    /// Starts with `http://`, `https://` or `#`.
    Link(String),
    /// A link to another lesson's file, by its name.
    LessonLink(String),
    Plain,
}

impl Prose {
    pub fn text(&self) -> String {
        match self {
            Prose::Text(text) => text.clone(),
            Prose::Styled(_, children) => children.iter().map(Prose::text).collect(),
        }
    }
}

/// The top-level blocks, each with the offset where it starts.
pub(super) fn blocks(markdown: &str) -> Vec<(usize, Prose)> {
    let mut blocks = Vec::new();
    let mut open: Vec<(Style, Vec<Prose>)> = Vec::new();
    let mut flattened = 0;
    let mut in_table_head = false;
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let finished = match event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                flattened += 1;
                continue;
            }
            Event::End(_) if flattened > 0 => {
                flattened -= 1;
                continue;
            }
            Event::Start(tag) => {
                in_table_head = tag == Tag::TableHead || in_table_head && tag != Tag::TableRow;
                open.push((style_of(tag, in_table_head), Vec::new()));
                continue;
            }
            Event::End(_) => match open.pop() {
                Some((style, children)) => Prose::Styled(style, children),
                None => continue,
            },
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                Prose::Text(text.into_string())
            }
            Event::Code(text) => Prose::Styled(Style::Code, vec![Prose::Text(text.into_string())]),
            Event::SoftBreak => Prose::Text(" ".into()),
            Event::HardBreak => Prose::Styled(Style::LineBreak, Vec::new()),
            _ => continue,
        };
        match open.last_mut() {
            Some((_, siblings)) => siblings.push(finished),
            None => blocks.push((range.start, finished)),
        }
    }
    blocks
}

fn style_of(tag: Tag, in_table_head: bool) -> Style {
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => Style::Paragraph,
        Tag::Heading { level, .. } => Style::Heading(level.min(HeadingLevel::H3) as u8),
        Tag::BlockQuote(_) => Style::Quote,
        Tag::CodeBlock(CodeBlockKind::Fenced(words)) => Style::CodeBlock(words.into_string()),
        Tag::CodeBlock(CodeBlockKind::Indented) => Style::CodeBlock(String::new()),
        Tag::List(None) => Style::Bullets,
        Tag::List(Some(first)) => Style::Numbers { first },
        Tag::Item => Style::Item,
        Tag::Table(_) => Style::Table,
        Tag::TableHead | Tag::TableRow => Style::Row,
        Tag::TableCell if in_table_head => Style::HeaderCell,
        Tag::TableCell => Style::Cell,
        Tag::Emphasis => Style::Emphasis,
        Tag::Strong => Style::Strong,
        Tag::Link { dest_url, .. } => link_style(&dest_url),
        _ => Style::Plain,
    }
}

fn link_style(address: &str) -> Style {
    if ["http://", "https://", "#"].iter().any(|start| address.starts_with(start)) {
        return Style::Link(address.to_owned());
    }
    let name = address.trim_start_matches("./").strip_suffix(".md").filter(|name| super::is_name(name));
    name.map_or(Style::Plain, |name| Style::LessonLink(name.to_owned()))
}
