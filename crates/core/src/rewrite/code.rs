//! Removes and adds instructions, and keeps the names in the text right while doing so.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};
use irlens_ir::{Block, Inst, LocalName, Mention, Name, Named, Quoted, Role, Severity, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Edit;
use super::branch_to;
use crate::context::Context;

/// The edits of one function. What is removed is settled first, since IR's unnamed values and
/// blocks are then numbered anew. Whatever is added must have a name.
pub(crate) struct Rewriter<'a> {
    cx: &'a Context<'a>,
    removed: EntitySet<Inst>,
    /// The new number of each value and block whose number changes.
    value_numbers: SecondaryMap<Value, Option<u32>>,
    block_numbers: SecondaryMap<Block, Option<u32>>,
    taken_names: OnceCell<FxHashSet<Name>>,
    /// How often each stem has been tried.
    stems: FxHashMap<String, u32>,
    edits: Vec<Edit>,
}

impl<'a> Rewriter<'a> {
    /// In IR, no terminator may be removed.
    pub fn new(cx: &'a Context<'a>, removed: impl IntoIterator<Item = Inst>) -> Rewriter<'a> {
        let mut rewriter = Rewriter {
            cx,
            removed: EntitySet::new(),
            value_numbers: SecondaryMap::new(),
            block_numbers: SecondaryMap::new(),
            taken_names: OnceCell::new(),
            stems: FxHashMap::default(),
            edits: Vec::new(),
        };
        for inst in removed {
            rewriter.removed.insert(inst);
            rewriter.edits.push(cx.delete_line(cx.function()[inst].span));
        }
        if !cx.function().is_mir() && !rewriter.edits.is_empty() {
            rewriter.renumber();
        }
        rewriter
    }

    fn renumber(&mut self) {
        let function = self.cx.function();
        // A fragment's inputs, and a `blockaddress` elsewhere, rest on the numbers as they are.
        // LLVM takes gaps, so there it is enough to spell out the numbers that were implied.
        let is_taken = |name| {
            matches!(name, &LocalName::Number(_)) && self.cx.module().takes_address_of(&function.name, name)
        };
        let keeps_numbers = function.signature.is_none()
            || function.diagnostics.iter().any(|found| found.severity == Severity::Assumption)
            || function.blocks.values().any(|block| is_taken(&block.name));
        let number_of = |value: Value| match function[value].name {
            Some(LocalName::Number(number)) => Some(number),
            _ => None,
        };
        let mut next = function
            .arguments
            .iter()
            .filter_map(|&it| number_of(it))
            .max()
            .map_or(0, |last| last.saturating_add(1));
        let mut take = |old: u32| {
            let new = next;
            next = if keeps_numbers { old } else { new }.saturating_add(1);
            (new != old).then_some(new)
        };
        for (block, data) in &function.blocks {
            if let LocalName::Number(old) = data.name {
                let new = take(old);
                if !keeps_numbers {
                    self.block_numbers[block] = new;
                } else if new.is_some() && self.is_implied(block) {
                    let at = self.after_label(block);
                    self.edits.push(Edit::insert(at, format!("\n{old}:")));
                }
            }
            for inst in function.insts_of(block).filter(|&inst| !self.removed.contains(inst)) {
                let Some((value, old)) = function[inst].result().and_then(|it| Some((it, number_of(it)?)))
                else {
                    continue;
                };
                let new = take(old);
                if !keeps_numbers {
                    self.value_numbers[value] = new;
                } else if new.is_some() && function[value].span.is_empty() {
                    let head = Span { start: function[inst].span.start, end: function[inst].opcode_span.end };
                    self.edits.push(Edit::replace(head, format!("%{old} = {}", function.source(head))));
                }
            }
        }
    }

    /// Whether a block that is in the text, and is not the first, has no label.
    fn is_implied(&self, block: Block) -> bool {
        let function = self.cx.function();
        let is_written = |inst: u32| !function[Inst::from_u32(inst)].span.is_empty();
        let first = function[block].insts.start;
        function[block].span.is_empty() && is_written(first) && first.checked_sub(1).is_some_and(is_written)
    }

    /// How the rewritten text spells a value or a constant.
    pub fn value(&self, value: Value) -> String {
        self.value_numbers[value]
            .map_or_else(|| self.cx.function().value_name(value), |number| format!("%{number}"))
    }

    pub fn block(&self, block: Block) -> String {
        self.block_numbers[block]
            .map_or_else(|| self.cx.function().block_name(block), |number| format!("%{number}"))
    }

    /// A name like `%stem` that nothing else has.
    pub fn fresh_name(&mut self, stem: &str) -> String {
        let function = self.cx.function();
        let taken = self.taken_names.get_or_init(|| {
            let values = function.values.values().filter_map(|value| value.name.as_ref());
            let names = values.chain(function.blocks.values().map(|block| &block.name));
            names
                .filter_map(|name| if let LocalName::Text(text) = name { Some(text.clone()) } else { None })
                .collect()
        });
        let tries = self.stems.entry(stem.to_owned()).or_default();
        loop {
            let name = Name::from(if *tries == 0 { stem.to_owned() } else { format!("{stem}{tries}") });
            *tries += 1;
            if !taken.contains(&name) {
                let spelled = format!("%{}", Quoted(&name));
                self.taken_names.get_mut().map(|taken| taken.insert(name));
                return spelled;
            }
        }
    }

    /// Adds a line at the top of a block that is not the entry, above any debug record.
    pub fn add_phi(&mut self, block: Block, line: &str) {
        let function = self.cx.function();
        let first =
            function.insts_of(block).next().map_or(function[block].span, |first| function[first].span);
        self.edits.push(Edit::insert(self.after_label(block), self.cx.line_break_at(first.start) + line));
    }

    /// The end of the line that has the block's label, or else the terminator before the block.
    fn after_label(&self, block: Block) -> u32 {
        let function = self.cx.function();
        let data = &function[block];
        let end = match data.insts.start.checked_sub(1) {
            Some(previous) if data.span.is_empty() => function[Inst::from_u32(previous)].span.end,
            _ => data.span.end + u32::from(!data.span.is_empty()),
        };
        self.end_of_line(end)
    }

    /// Past a comment, if only that follows.
    fn end_of_line(&self, end: u32) -> u32 {
        let rest = &self.cx.function().text[end as usize..];
        let is_last_on_line = rest.trim_start_matches([' ', '\t']).starts_with([';', '\r', '\n']);
        end + if is_last_on_line { rest.find(['\r', '\n']).unwrap_or(0) as u32 } else { 0 }
    }

    /// Adds a line where an instruction is, or was.
    pub fn add_before(&mut self, inst: Inst, line: &str) {
        let start = self.cx.function()[inst].span.start;
        let deleted = self.cx.delete_line(self.cx.function()[inst].span).span;
        self.edits.push(if self.removed.contains(inst) && deleted.start < start {
            let line_break = self.cx.line_break_at(start);
            let (line_end, indent) = line_break.split_at(line_break.find('\n').map_or(0, |at| at + 1));
            Edit::insert(deleted.start, format!("{indent}{line}{line_end}"))
        } else {
            self.cx.insert_line_before(start, line)
        });
    }

    /// Puts a new block with these lines on an edge for which [`branch_to`] has a branch, and gives its name.
    pub fn split_edge(&mut self, from: Block, to: Block, lines: &[String]) -> Option<String> {
        let function = self.cx.function();
        let naming =
            |inst, block| function.operands_of(inst).iter().filter(move |it| it.block() == Some(block));
        let (branch, target) = branch_to(function, from, to)?;
        let name = self.fresh_name("split");
        let inputs =
            function.insts_of(to).filter(|&inst| function.is_phi(inst)).flat_map(|phi| naming(phi, from));
        self.edits.extend(inputs.chain([target]).map(|operand| Edit::replace(operand.span, &name)));
        let indented = self.cx.line_break_at(function[branch].span.start);
        let body: String = lines
            .iter()
            .chain([&format!("br label {}", self.block(to))])
            .map(|line| format!("{indented}{line}"))
            .collect();
        let label = format!("{}{}:", indented.trim_end_matches([' ', '\t']), &name[1..]);
        self.edits.push(Edit::insert(self.end_of_line(function[branch].span.end), label + &body));
        Some(name)
    }

    pub fn push(&mut self, edit: Edit) {
        self.edits.push(edit);
    }

    /// `substitute` is asked about each mention of a value but its definition, in the text's order,
    /// and gives what is to stand there instead. It must do so for every value that was removed.
    pub fn finish(
        mut self,
        mut substitute: impl FnMut(&Rewriter, Value, &Mention) -> Option<String>,
    ) -> Vec<Edit> {
        let function = self.cx.function();
        for mention in &function.mentions {
            let text = match mention.of {
                Named::Value(value) => {
                    let other = (mention.role != Role::Definition)
                        .then(|| substitute(&self, value, mention))
                        .flatten();
                    other.or_else(|| self.value_numbers[value].map(|_| self.value(value)))
                }
                Named::Block(block) => self.block_numbers[block].map(|number| match mention.role {
                    Role::Definition => number.to_string(),
                    _ => self.block(block),
                }),
            };
            self.edits.extend(text.map(|text| Edit::replace(mention.span, text)));
        }
        if !function.is_mir() && !self.edits.is_empty() {
            self.update_predecessor_comments();
        }
        self.edits
    }

    /// LLVM prints `; preds = %3, %7` beside a label.
    fn update_predecessor_comments(&mut self) {
        let function = self.cx.function();
        let renumbered: FxHashMap<String, String> = (self.block_numbers.iter())
            .filter(|(_, number)| number.is_some())
            .map(|(block, _)| (function.block_name(block), self.block(block)))
            .collect();
        for (block, data) in
            function.blocks.iter().filter(|(_, data)| !renumbered.is_empty() && !data.span.is_empty())
        {
            let end = self.after_label(block);
            if let Some((_, list)) =
                function.source(Span { start: data.span.end, end }).split_once("; preds = ")
            {
                let names: Vec<&str> =
                    list.split(", ").map(|old| renumbered.get(old).map_or(old, String::as_str)).collect();
                self.edits
                    .push(Edit::replace(Span { start: end - list.len() as u32, end }, names.join(", ")));
            }
        }
    }
}
