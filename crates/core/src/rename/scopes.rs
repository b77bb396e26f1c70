//! The prefix that a block gives to the names in it.
//!
//! LLVM's is the block's place in reverse post-order, which a new block shifts for all below it. A
//! landmark does not shift: the block's name in the IR, or else the first symbol that it mentions. A
//! block with neither is known by the way to it from a block that has one.

use std::fmt;

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Constant, Function, LocalName, OperandKind};
use rustc_hash::FxHashMap;

use super::hash::{Digits, Hash};
use super::scheme::Scheme;
use crate::context::Context;

pub(super) type Scopes = SecondaryMap<Block, (Scope, Basis)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    Place(u32),
    /// The counter is 1 unless an earlier block has the same digits.
    Landmark(Digits, u32),
}

/// What a block's scope comes from.
#[derive(Clone, Copy, Default)]
pub(super) enum Basis {
    #[default]
    Place,
    Name,
    Symbol,
    /// The branch from this block, or from the last branch above it.
    WayFrom(Block),
    /// Paths meet here, below this dominator.
    JoinBelow(Block),
    Unreachable,
}

impl Default for Scope {
    fn default() -> Scope {
        Scope::Place(0)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scope::Place(place) => place.fmt(out),
            Scope::Landmark(digits, 1) => digits.fmt(out),
            Scope::Landmark(digits, counter) => write!(out, "{digits}x{counter}"),
        }
    }
}

/// Reverse post-order, and then the unreachable blocks.
pub(super) fn order<'a>(cx: &'a Context) -> impl Iterator<Item = Block> + 'a {
    let unreachable = cx.function().blocks.keys().filter(|&block| !cx.cfg().is_reachable(block));
    cx.cfg().reverse_post_order().iter().copied().chain(unreachable)
}

pub(super) fn of(cx: &Context, scheme: Scheme) -> Scopes {
    if scheme.uses_landmarks {
        return by_landmarks(cx);
    }
    let mut scopes = Scopes::new();
    order(cx).zip(0..).for_each(|(block, place)| scopes[block] = (Scope::Place(place), Basis::Place));
    scopes
}

fn by_landmarks(cx: &Context) -> Scopes {
    let (function, cfg) = (cx.function(), cx.cfg());
    let mut scopes = Scopes::new();
    // Each block's hash, and that of the branch that leads to it.
    let mut hashes = SecondaryMap::<Block, Hash>::new();
    let mut ways = SecondaryMap::<Block, Hash>::new();
    let mut seen = FxHashMap::<Digits, u32>::default();
    for block in order(cx) {
        let mut basis = match (cx.dominators().parent(block), cfg.predecessors(block)) {
            (None, _) => Basis::Unreachable,
            (Some(parent), [_]) => Basis::WayFrom(parent),
            (Some(parent), _) => Basis::JoinBelow(parent),
        };
        let way = match basis {
            Basis::JoinBelow(parent) => hashes[parent].text("join"),
            _ => ways[block],
        };
        let successors = cfg.successors(block);
        let by_way =
            way.number(successors.len().min(2) as u64).number((function[block].insts.len() <= 1).into());
        let landmark = landmark(function, block).inspect(|&(_, found)| basis = found);
        hashes[block] = landmark.map_or(by_way, |(name, _)| Hash::of(name));
        if seen.contains_key(&hashes[block].digits(4)) {
            hashes[block] = hashes[block].and(by_way);
        }
        if block != function.entry() {
            let digits = hashes[block].digits(4);
            let counter = seen.entry(digits).and_modify(|count| *count += 1).or_insert(1);
            scopes[block] = (Scope::Landmark(digits, *counter), basis);
            hashes[block] = hashes[block].number((*counter).into());
        }
        // A block on an edge passes its own way on, so that splitting the edge changes nothing below.
        let is_on_edge = successors.len() == 1 && matches!(basis, Basis::WayFrom(_));
        for (&next, index) in successors.iter().zip(0..) {
            ways[next] = if is_on_edge { way } else { hashes[block].number(index) };
        }
    }
    scopes
}

pub(super) fn landmark(function: &Function, block: Block) -> Option<(&str, Basis)> {
    let mut operands = function.insts_of(block).flat_map(|inst| function.operands_of(inst));
    let mut symbol = || {
        operands.find_map(|operand| match &operand.kind {
            OperandKind::Global { name, .. } | OperandKind::Symbol { name, .. } => Some(name),
            OperandKind::Value(value) => match function.constant(*value)? {
                Constant::Global(name) if !name.starts_with("llvm.") => Some(name),
                _ => None,
            },
            _ => None,
        })
    };
    let named = ir_name(function, block).map(|name| (name, Basis::Name));
    named.or_else(|| Some((symbol()?.as_str(), Basis::Symbol)))
}

/// The block's name in the IR, unless that is a number.
pub(super) fn ir_name(function: &Function, block: Block) -> Option<&str> {
    match &function[block].name {
        LocalName::Text(name) => Some(name),
        _ => function[block].ir_name.as_deref(),
    }
}
