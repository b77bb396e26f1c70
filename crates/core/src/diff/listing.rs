//! A function's lines as a diff compares them, with a slot for each name of a value or a block.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Range;

use irlens_ir::{Function, Named, Role};

use super::hunks::Row;
use super::noise::Noise;
use super::scanner::{Scanner, Surroundings};
use super::spelling::Speller;
use super::things::{self, Thing, index_of};
use crate::context::Context;
use crate::rename::{Hash, Scheme, missing_class};

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub lines: Vec<Line>,
    /// What the slots name.
    pub things: Vec<Thing>,
    /// For each kind of noise, a hash of the text that was dropped.
    pub left_out: BTreeMap<Noise, Hash>,
}

#[derive(Clone, Default)]
pub(super) struct Line {
    pub number: u32,
    pub indent: usize,
    /// Without its names.
    pub text: String,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Where in the line's text the name goes.
    pub at: usize,
    pub thing: usize,
    pub defines: bool,
}

/// What takes the place of a stretch of the function's text: some text, a slot, and more text.
pub(super) struct Patch<'a> {
    pub range: Range<usize>,
    pub before: Cow<'a, str>,
    /// A thing, and whether this defines it.
    pub slot: Option<(usize, bool)>,
    pub after: &'static str,
}

impl<'a> Patch<'a> {
    pub fn text(range: Range<usize>, text: impl Into<Cow<'a, str>>) -> Patch<'a> {
        Patch { range, before: text.into(), slot: None, after: "" }
    }
}

impl Listing {
    pub fn of(cx: &Context, scheme: Scheme, around: Surroundings, first_line: u32) -> Listing {
        let function = cx.function();
        let mut listing = Listing { things: things::of(cx, scheme, around.ignored), ..Listing::default() };
        let (mut scanner, mut patches) = (Scanner::new(Some(cx), around), Vec::new());
        for line in line_ranges(&function.text) {
            let start = line.start
                + if function.is_mir() { slot_index_length(&function.text[line.clone()]) } else { 0 };
            patches.extend(scanner.scan(&function.text[start..line.end], start, &mut listing));
        }
        patches.extend(own_patches(function));
        patches.sort_by_key(|patch| (patch.range.start, !patch.range.is_empty(), Reverse(patch.range.end)));
        Listing { lines: spell_lines(function, patches, first_line), ..listing }
    }

    /// Lines that lie outside the functions.
    pub fn of_rows(rows: &[Row], around: Surroundings) -> Listing {
        let (mut listing, mut scanner) = (Listing::default(), Scanner::new(None, around));
        for (number, text) in rows {
            let mut patches = scanner.scan(text, 0, &mut listing).into_iter().peekable();
            let line = spell(text, 0..text.len(), &mut patches, &mut Speller::default());
            listing.lines.extend((!line.is_empty()).then_some(Line { number: *number, ..line }));
        }
        listing
    }

    pub fn leave_out(&mut self, noise: Noise, text: &str) {
        let hash = self.left_out.entry(noise).or_default();
        *hash = hash.text(text.trim_matches([' ', ',']));
    }

    pub fn names(&self, name: fn(&Thing) -> &String) -> Vec<String> {
        self.things.iter().map(name).cloned().collect()
    }

    pub fn rows<'a>(&self, names: &[String]) -> Vec<Row<'a>> {
        let row = |line: &Line| {
            let (mut text, mut done) = (" ".repeat(line.indent), 0);
            for slot in &line.slots {
                text.extend([&line.text[done..slot.at], &names[slot.thing]]);
                done = slot.at;
            }
            (line.number, (text + &line.text[done..]).into())
        };
        self.lines.iter().map(row).collect()
    }
}

fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_inclusive('\n')
        .scan(0, |start, line| Some(std::mem::replace(start, *start + line.len())..*start))
}

fn own_patches(function: &Function) -> Vec<Patch<'_>> {
    let mentions = function.mentions.iter().map(|mention| Patch {
        range: mention.span.range(),
        before: if function.source(mention.span).starts_with('%') { "%" } else { "" }.into(),
        slot: Some((index_of(function, mention.of), mention.role == Role::Definition)),
        after: "",
    });
    let mut patches: Vec<Patch> = mentions.collect();
    match &function.machine {
        Some(machine) => {
            let classes =
                machine.declared_registers.iter().filter_map(|&(value, _)| missing_class(function, value));
            patches.extend(classes.map(|edit| Patch::text(edit.span.range(), edit.text)));
        }
        None => implied_definitions(function, &mut patches),
    }
    patches
}

/// Shows the names of IR's results and blocks that have none written.
fn implied_definitions(function: &Function, patches: &mut Vec<Patch>) {
    for (inst, data) in function.insts.iter().filter(|(_, data)| !data.span.is_empty()) {
        let range = data.span.start as usize..data.span.start as usize;
        let block = &function[data.block];
        if block.span.is_empty() && block.insts.start == inst.as_u32() && data.block != function.entry() {
            patches.push(Patch {
                range: range.clone(),
                before: "".into(),
                slot: Some((index_of(function, Named::Block(data.block)), true)),
                after: ": ",
            });
        }
        if let Some(value) = data.result().filter(|&value| function[value].span.is_empty()) {
            patches.push(Patch {
                range,
                before: "%".into(),
                slot: Some((index_of(function, Named::Value(value)), true)),
                after: " = ",
            });
        }
    }
}

fn spell_lines(function: &Function, patches: Vec<Patch>, first_line: u32) -> Vec<Line> {
    let text = function.text.as_str();
    let labels = function.blocks.values().map(|block| block.span).filter(|span| !span.is_empty());
    let body_start = labels
        .chain(function.insts.values().map(|inst| inst.span).take(1))
        .map(|span| span.start as usize)
        .min();
    let header_end = body_start.filter(|_| function.is_mir()).unwrap_or(0);
    let (mut header, mut body) = (Vec::new(), Vec::new());
    let mut patches = patches.into_iter().peekable();
    let mut speller = Speller::default();
    for (range, number) in line_ranges(text).zip(first_line..) {
        let start = range.start + if function.is_mir() { slot_index_length(&text[range.clone()]) } else { 0 };
        let mut line = Line { number, ..spell(text, start..range.end, &mut patches, &mut speller) };
        if function.is_mir() {
            speller = Speller::default();
        }
        let is_remark =
            function.is_mir() && line.text.starts_with('#') && !line.text.starts_with("# Machine code");
        if line.text.starts_with("# Machine code") {
            // Its properties say which passes have run, not what they did.
            let name_end = line.slots.last().map_or(0, |slot| slot.at);
            line.text.truncate(line.text.rfind(':').unwrap_or(line.text.len()).max(name_end));
        }
        if is_remark || line.is_empty() {
            continue;
        }
        if range.end <= header_end {
            line.indent =
                text[range].bytes().take_while(u8::is_ascii_whitespace).filter(|&byte| byte != b'\r').count();
            header.push(line);
        } else {
            let is_label = line.label().is_some();
            let is_edge = !function.is_mir() && (line.text.starts_with("define ") || line.text == "}");
            line.indent = if is_label || is_edge { 0 } else { 2 };
            body.push(line);
        }
    }
    super::header::tidy(function, header).into_iter().chain(body).collect()
}

/// One line of a text, with the patches that start in it. A patch that lies within another is passed over.
fn spell<'a>(
    text: &str,
    range: Range<usize>,
    patches: &mut Peekable<impl Iterator<Item = Patch<'a>>>,
    speller: &mut Speller,
) -> Line {
    let (mut line, mut done) = (Line::default(), range.start);
    while let Some(patch) = patches.next_if(|patch| patch.range.start < range.end || range.end == text.len())
    {
        if patch.range.start < done && patch.range.end <= done {
            continue;
        }
        line.add(text.get(done..patch.range.start), speller);
        done = patch.range.end.max(done);
        if !speller.in_comment() {
            line.text += &patch.before;
            let at = line.text.len();
            line.slots.extend(patch.slot.map(|(thing, defines)| Slot { at, thing, defines }));
            line.text += patch.after;
        }
    }
    line.add(text.get(done..range.end), speller);
    line.text.truncate(line.text.trim_end().len().max(line.slots.last().map_or(0, |slot| slot.at)));
    speller.next_line();
    line
}

/// The `16B` before a line of a dump is a number that shifts too.
fn slot_index_length(line: &str) -> usize {
    let index = line.trim_ascii_start();
    let rest = index.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if rest.len() < index.len() && rest.starts_with('B') { line.len() - rest.len() + 1 } else { 0 }
}

impl Line {
    /// The block that it starts.
    pub fn label(&self) -> Option<usize> {
        self.slots.first().filter(|slot| slot.at == 0 && slot.defines).map(|slot| slot.thing)
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.slots.is_empty()
    }

    fn add(&mut self, piece: Option<&str>, speller: &mut Speller) {
        let follows_name = self.slots.last().is_some_and(|slot| slot.at == self.text.len());
        // A list whose first items were left out starts with their comma.
        let starts_list = !follows_name && self.text.ends_with("!{");
        let piece = piece.unwrap_or_default();
        speller.add(
            piece.strip_prefix(", ").filter(|_| starts_list).unwrap_or(piece),
            follows_name,
            &mut self.text,
        );
    }
}
