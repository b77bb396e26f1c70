//! What is known of a number in a part of the dominator tree.

use std::collections::BTreeMap;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use irlens_ir::{Block, Function, Inst};

use super::table::Number;
use crate::flow::Cfg;
use crate::flow::Dominators;

/// A place in a block. There is one before each instruction, where new ones go, and one after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    pub block: Block,
    order: u32,
    /// The place is past the block's end, on the edge to this one of several successors.
    towards: PackedOption<Block>,
}

impl Position {
    pub fn start_of(block: Block) -> Position {
        Position { block, order: 0, towards: None.into() }
    }

    pub fn before(function: &Function, inst: Inst) -> Position {
        Position { order: 2 * inst.as_u32() + 1, ..Position::start_of(function[inst].block) }
    }

    pub fn after(function: &Function, inst: Inst) -> Position {
        Position { order: 2 * inst.as_u32() + 2, ..Position::start_of(function[inst].block) }
    }

    pub fn end_of(block: Block) -> Position {
        Position { order: u32::MAX, ..Position::start_of(block) }
    }

    pub fn on_edge(cfg: &Cfg, from: Block, to: Block) -> Position {
        Position { towards: (cfg.successors(from).len() > 1).then_some(to).into(), ..Position::end_of(from) }
    }

    /// The target of the edge, if an instruction that is added here needs a block of its own.
    pub fn towards(self) -> Option<Block> {
        self.towards.expand()
    }

    /// In IR, the instruction before which one that is added here goes.
    pub fn next_inst(self, function: &Function) -> Inst {
        Inst::from_u32((self.order / 2).min(function[self.block].insts.end - 1))
    }

    /// A position dominates itself.
    pub fn dominates(self, other: Position, dominators: &Dominators) -> bool {
        if self.towards.is_some() {
            self == other
        } else if self.block == other.block {
            self.order <= other.order
        } else {
            dominators.dominates(self.block, other.block)
        }
    }
}

/// How many entries that do not reach a position are passed over. The entries of one number seldom
/// dominate one another, so the nearest in the tree's pre-order is nearly always the only candidate.
const MOST_PASSED: usize = 4;

/// A number, and a position in the order of the dominator tree.
type Key = (Number, u32, u32, Option<Block>);

/// Entries that each hold wherever their position dominates.
pub(super) struct Scoped<'a, T: Clone> {
    dominators: &'a Dominators,
    /// Most numbers have one entry.
    first: SecondaryMap<Number, Option<(Position, T)>>,
    others: BTreeMap<Key, (Position, T)>,
}

impl<'a, T: Copy> Scoped<'a, T> {
    pub fn new(dominators: &'a Dominators) -> Scoped<'a, T> {
        Scoped { dominators, first: SecondaryMap::new(), others: BTreeMap::new() }
    }

    pub fn insert(&mut self, number: Number, from: Position, item: T) {
        if self.first.get(number).is_none() {
            self.first.resize(2 * number.index() + 64);
        }
        match &mut self.first[number] {
            empty @ None => *empty = Some((from, item)),
            Some(_) => drop(self.others.insert(self.key(number, from), (from, item))),
        }
    }

    pub fn at(&self, number: Number, position: Position) -> Option<T> {
        let reaches = |(from, _): &(Position, T)| from.dominates(position, self.dominators);
        let other = || {
            let earlier = self.others.range((number, 0, 0, None)..=self.key(number, position));
            earlier.rev().take(MOST_PASSED).map(|(_, &entry)| entry).find(reaches)
        };
        Some(self.first[number]?).filter(reaches).or_else(other).map(|(_, item)| item)
    }

    pub fn has_any(&self, number: Number) -> bool {
        self.first[number].is_some()
    }

    fn key(&self, number: Number, position: Position) -> Key {
        (
            number,
            self.dominators.dfs_numbers(position.block).map_or(0, |(enter, _)| enter),
            position.order,
            position.towards(),
        )
    }
}
