//! Gives each use the innermost predicate that holds there.
//!
//! One value's predicates and uses are sorted by their blocks' DFS-in numbers, which is the order
//! of a walk of the dominator tree. A predicate is pushed where it starts to hold, and popped once
//! the walk has left its block's DFS interval. So the stack is what holds at the current use.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst, LocalName, Name, Operand, Quoted, Span, Value};
use rustc_hash::FxHashSet;

use super::collect::{Predicate, Subject};
use super::events::Event;
use crate::context::Context;
use crate::flow::Lists;
use crate::meaning::{Effects, Origin};
use crate::report::Sink;

#[derive(Default)]
pub(super) struct Renaming {
    /// In the order in which they were made.
    pub copies: Vec<PredicateCopy>,
    /// Each use that reads a copy, with that copy's place in `copies`.
    pub uses: Vec<(Use, usize)>,
}

pub(super) struct PredicateCopy {
    pub predicate: usize,
    /// The copy that it is stacked on, if it does not copy the value itself.
    pub operand: Option<usize>,
    pub name: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub inst: Inst,
    pub span: Span,
}

/// A predicate or a use, at its place in the walk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub block: Block,
    pub place: InBlock,
    pub item: Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum InBlock {
    Start,
    /// Before the instruction of this number.
    Before(u32),
    /// On the edge to the block with this DFS-in number, where PHIs read their inputs.
    OnEdge(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    Predicate(usize),
    Use(Use),
}

struct Renamer<'a> {
    cx: &'a Context<'a>,
    predicates: &'a [Predicate],
    /// The names that a new copy's could equal.
    taken: FxHashSet<Name>,
    renaming: Renaming,
    sink: &'a mut Sink<Event>,
}

pub(super) fn rename(
    cx: &Context,
    predicates: &[Predicate],
    subjects: &[Subject],
    sink: &mut Sink<Event>,
) -> Renaming {
    if subjects.is_empty() {
        return Renaming::default();
    }
    let function = cx.function();
    let names = function
        .values
        .values()
        .filter_map(|value| value.name.as_ref())
        .chain(function.blocks.values().map(|block| &block.name));
    let taken = names.filter_map(|name| match name {
        LocalName::Text(text) if text.contains('.') && text.ends_with(|last: char| last.is_ascii_digit()) => {
            Some(text.clone())
        }
        _ => None,
    });
    let mut renamer = Renamer { cx, predicates, taken: taken.collect(), renaming: Renaming::default(), sink };
    let uses = uses_of(cx, subjects);
    for subject in subjects {
        let mut entries: Vec<Entry> =
            subject.predicates.iter().map(|&predicate| renamer.entry_of(predicate)).collect();
        entries.extend(&uses[subject.value]);
        // The sort is stable, so at one place predicates stay before uses, and in their own order.
        entries.sort_by_key(|entry| (dfs_in(cx, entry.block), entry.place));
        renamer.sink.emit(|| Event::Visited(subject.value, entries.clone()));
        renamer.walk(subject.value, &entries);
    }
    renamer.renaming
}

fn dfs_in(cx: &Context, block: Block) -> u32 {
    cx.dominators().dfs_numbers(block).map_or(u32::MAX, |(enter, _)| enter)
}

fn uses_of(cx: &Context, subjects: &[Subject]) -> Lists<Value, Entry> {
    let function = cx.function();
    let mut is_subject = SecondaryMap::<Value, bool>::with_capacity(function.values.len());
    subjects.iter().for_each(|subject| is_subject[subject.value] = true);
    let mut uses = Vec::new();
    for inst in function.insts.keys().filter(|&inst| cx.meaning().effects(inst) != Effects::DEBUG) {
        let mut add = |operand: &Operand, block: Block, place: InBlock| {
            let value = operand
                .value()
                .filter(|&value| is_subject[value] && !operand.is_def() && cx.cfg().is_reachable(block));
            uses.extend(value.map(|value| {
                (value, Entry { block, place, item: Item::Use(Use { inst, span: operand.span }) })
            }));
        };
        let block = function[inst].block;
        if function.is_phi(inst) {
            function
                .incoming(inst)
                .for_each(|(operand, from)| add(operand, from, InBlock::OnEdge(dfs_in(cx, block))));
        } else {
            function
                .operands_of(inst)
                .iter()
                .for_each(|operand| add(operand, block, InBlock::Before(inst.as_u32())));
        }
    }
    Lists::new(function.values.len(), &uses)
}

impl Renamer<'_> {
    fn entry_of(&self, index: usize) -> Entry {
        let predicate = &self.predicates[index];
        let (block, place) = match predicate.condition.origin {
            Origin::Assume(inst) => (self.cx.function()[inst].block, InBlock::Before(inst.as_u32() + 1)),
            Origin::Edge { from, to } if predicate.is_edge_only => {
                (from, InBlock::OnEdge(dfs_in(self.cx, to)))
            }
            Origin::Edge { to, .. } => (to, InBlock::Start),
        };
        Entry { block, place, item: Item::Predicate(index) }
    }

    fn holds_at(&self, pushed: &Entry, entry: &Entry) -> bool {
        match pushed.place {
            InBlock::OnEdge(_) => (pushed.block, pushed.place) == (entry.block, entry.place),
            _ => self.cx.dominators().dominates(pushed.block, entry.block),
        }
    }

    fn walk(&mut self, value: Value, entries: &[Entry]) {
        let mut stack: Vec<(&Entry, usize)> = Vec::new();
        // The copies of the lowest predicates on the stack. Those above have had no use yet.
        let mut copies: Vec<usize> = Vec::new();
        let mut counter = 0;
        for (position, entry) in entries.iter().enumerate() {
            while let Some((_, predicate)) = stack.pop_if(|(pushed, _)| !self.holds_at(pushed, entry)) {
                copies.truncate(stack.len());
                self.sink.emit(|| Event::Popped { predicate, position });
            }
            match entry.item {
                Item::Predicate(predicate) => {
                    stack.push((entry, predicate));
                    self.sink.emit(|| Event::Pushed { predicate, position });
                }
                Item::Use(used) => {
                    while let Some(&(_, predicate)) = stack.get(copies.len()) {
                        let (copy, name) = (self.renaming.copies.len(), self.fresh_name(value, &mut counter));
                        self.renaming.copies.push(PredicateCopy {
                            predicate,
                            operand: copies.last().copied(),
                            name,
                        });
                        self.sink.emit(|| Event::Copied { copy, level: copies.len() });
                        copies.push(copy);
                    }
                    self.renaming.uses.extend(copies.last().map(|&copy| (used, copy)));
                    self.sink.emit(|| Event::Used {
                        inst: used.inst,
                        copy: copies.last().copied(),
                        position,
                    });
                }
            }
        }
    }

    /// `%x.0`, `%x.1`. Those of `%5` are `%v5.0`, since a name cannot start with a digit.
    fn fresh_name(&mut self, value: Value, counter: &mut u32) -> String {
        loop {
            let name = match &self.cx.function()[value].name {
                Some(LocalName::Number(number)) => Name::from(format!("v{number}.{counter}")),
                Some(LocalName::Text(text)) => Name::from(format!("{text}.{counter}")),
                Some(LocalName::Version(name)) => {
                    *counter += 1;
                    return format!("{name}.{}", *counter - 1);
                }
                None => unreachable!("a constant is never renamed"),
            };
            *counter += 1;
            if self.taken.insert(name.clone()) {
                return format!("%{}", Quoted(&name));
            }
        }
    }
}
