//! A function as a YAML document: its header's keys, and the body under `body: |`.

use std::ops::Range;

use super::builder::Builder;
use super::yaml::{self, Node};
use crate::lines::{Line, lines};
use crate::{Block, LiveIn, Role, Slot, Span, StackObject, ll};

/// Whether a line can be the first of a document. In IR, `name:` and `body:` would be labels.
pub(super) fn starts_header(line: &str) -> bool {
    let Some((key, value)) = yaml::key_and_value(line) else { return false };
    match key {
        "name" => {
            !value.is_empty()
                && !value.starts_with([';', '%'])
                && (value.starts_with(['\'', '"']) || value.contains('#') || !value.contains(' '))
        }
        "body" => value.starts_with('|'),
        "alignment" => value.parse::<u32>().is_ok(),
        "registers" => value.starts_with('['),
        _ => matches!(value, "true" | "false"),
    }
}

/// A key of the header, with all its lines.
struct Section<'a> {
    key: &'a str,
    /// The rest of the key's line.
    value: &'a str,
    range: Range<usize>,
}

pub(super) fn read(builder: &mut Builder) {
    let (sections, body) = split(builder.text);
    builder.read_body(body);
    for section in sections {
        let is_true = section.value.starts_with("true");
        match section.key {
            "legalized" => builder.machine.legalized = is_true,
            "selected" => builder.machine.selected = is_true,
            "failedISel" => builder.machine.failed_isel = is_true,
            "isSSA" => (builder.claims_ssa, builder.machine.has_left_ssa) = (is_true, !is_true),
            _ if section.value == "[]" => {}
            _ => builder.read_section(&section),
        }
    }
}

/// The header's sections, and the range of the body.
fn split(text: &str) -> (Vec<Section<'_>>, Range<usize>) {
    let mut lines = lines(text).filter(|line| !line.is_blank_or_comment()).peekable();
    let indent = lines.peek().map_or(0, Line::indent);
    let (mut sections, mut body) = (Vec::new(), 0..0);
    while let Some(first) = lines.next() {
        let (key, value) = yaml::key_and_value(first.content).unwrap_or_default();
        // If a paste has lost the body's indentation, its `liveins:` lines look like keys.
        let is_flattened = key == "body" && lines.peek().is_some_and(|line| line.indent() <= indent);
        let mut end = first.next;
        while let Some(line) = lines.next_if(|line| is_flattened || !yaml::is_key_at(line, indent)) {
            end = line.next;
        }
        match key {
            "body" => body = first.next..end,
            _ => sections.push(Section { key, value, range: first.start..end }),
        }
    }
    (sections, body)
}

impl Builder<'_> {
    fn read_section(&mut self, section: &Section) {
        let is_modelled = matches!(
            section.key,
            "registers" | "liveins" | "stack" | "fixedStack" | "constants" | "jumpTable"
        );
        if !is_modelled && (section.key == "name" || !self.text[section.range.clone()].contains('%')) {
            return;
        }
        let root = match yaml::parse(self.text, section.range.clone()) {
            Ok(root) => root,
            Err(problem) => return self.report(*problem),
        };
        let Some(node) = root.children.first() else { return };
        let items = node.children.iter();
        match section.key {
            "registers" => items.for_each(|item| self.declared_register(item)),
            "liveins" => items.for_each(|item| self.live_in(item)),
            "stack" => {
                self.machine.stack_objects.extend(items.filter_map(|item| stack_object(item, Slot::Stack)))
            }
            "fixedStack" => self
                .machine
                .stack_objects
                .extend(items.filter_map(|item| stack_object(item, Slot::FixedStack))),
            "constants" => {
                let constant = |item: &Node| {
                    Some((item.text("id").parse().ok()?, ll::typed_constant(item.text("value"))?.0))
                };
                self.machine.constants.extend(items.filter_map(constant));
            }
            "jumpTable" => {
                for table in node.list("entries") {
                    let targets =
                        table.list("blocks").iter().filter_map(|target| self.block_in(target)).collect();
                    self.machine.jump_tables.push((table.text("id").parse().unwrap_or_default(), targets));
                }
            }
            _ => self.mentions_in(node),
        }
    }

    fn declared_register(&mut self, item: &Node) {
        self.mentions_in(item);
        let Some(register) = self.known_register(item.text("id")) else { return };
        if let Some(class) = item.get("class").filter(|class| class.value != "_") {
            self.function.values[register].class.get_or_insert_with(|| class.value.clone());
        }
        if !item.text("preferred-register").is_empty() || !item.list("flags").is_empty() {
            self.machine.number_bound.push(register);
        }
        self.machine.declared_registers.push((register, with_its_lines(self.text, item.span)));
    }

    fn live_in(&mut self, item: &Node) {
        let name = item.get("virtual-reg").and_then(|node| self.name_in(node));
        let virtual_register = name.and_then(|range| self.mention_aside(range));
        let physical = item.text("reg").trim_start_matches('$').into();
        self.machine.live_ins.push(LiveIn { physical, virtual_register });
    }

    /// Notes each register and block that a target's or another field names.
    fn mentions_in(&mut self, node: &Node) {
        if let (None, Some(range)) = (self.block_in(node), self.name_in(node)) {
            let register = self.mention_aside(range);
            self.machine.number_bound.extend(register);
        }
        node.children.iter().for_each(|child| self.mentions_in(child));
    }

    fn block_in(&mut self, node: &Node) -> Option<Block> {
        let range = self.name_in(node).filter(|_| node.value.starts_with("%bb."))?;
        self.mention_block(range.into(), Role::Aside).map_err(|error| self.report(*error)).ok()
    }

    /// The place of a scalar such as `'%5'`, without its quotes.
    fn name_in(&self, node: &Node) -> Option<Range<usize>> {
        let written = node.value.starts_with('%').then(|| &self.text[node.span.range()])?;
        let start = node.span.start as usize + written.find(node.value.as_str())?;
        Some(start..start + node.value.len())
    }
}

fn stack_object(item: &Node, slot: fn(u32) -> Slot) -> Option<StackObject> {
    Some(StackObject {
        slot: slot(item.text("id").parse().ok()?),
        name: item.get("name").map(|name| name.value.clone()).filter(|name| !name.is_empty()),
        offset: item.text("offset").parse().unwrap_or(0),
        local_offset: item.text("local-offset").parse().ok(),
        size: item.text("size").parse().ok().filter(|_| item.text("type") != "variable-sized"),
        align: item.text("alignment").parse().ok(),
        spill_slot: item.text("type") == "spill-slot",
    })
}

/// Widens a list's item to what must go if the item is to go: its dash and lines, or its comma.
fn with_its_lines(text: &str, item: Span) -> Span {
    let (before, after) = (&text[..item.start as usize], &text[item.end as usize..]);
    match before.trim_ascii_end().strip_suffix('-') {
        Some(margin) => {
            let start = margin.trim_end_matches([' ', '\t', '\r']).len();
            Span::new(start, item.end as usize + after.find('\n').map_or(after.len(), |at| at + 1))
        }
        None => {
            let rest = after.trim_ascii_start().strip_prefix(',').unwrap_or(after);
            Span::new(item.start as usize, text.len() - rest.len())
        }
    }
}
