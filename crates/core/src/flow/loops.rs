//! The forest of natural loops.
//!
//! A back edge goes to a block that dominates its source. That block is a loop's header, and the
//! loop is whatever reaches a back edge without passing the header. Any other retreating edge closes
//! a cycle with several ways in, which is irreducible and no loop.

use std::ops::{Index, Range};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use irlens_ir::Block;

use super::{Cfg, Dominators, Lists};

/// An edge is listed as an exit of at most this many loops, so that deep nests stay linear.
const LISTED_EXIT_LEVELS: usize = 32;

/// Loops are numbered in pre-order: each before those inside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The sources of its back edges.
    pub latches: Vec<Block>,
    /// The header's reachable predecessors outside the loop.
    pub entering: Vec<Block>,
    /// The only entering block, if the header is its only successor.
    pub preheader: Option<Block>,
    /// The edges that leave it, inner loops' included.
    pub exits: Vec<(Block, Block)>,
    /// An edge from very deep inside may be missing from `exits`.
    pub has_unlisted_exits: bool,
    /// This loop and those inside it.
    nest: Range<u32>,
}

pub(crate) enum LoopEvent {
    BackEdge(Block, Block),
    Irreducible(Block, Block),
    /// A block that heads an inner loop brings all of that loop.
    Member {
        block: Block,
        header: Block,
    },
}

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    irreducible_edges: Vec<(Block, Block)>,
}

impl Loops {
    pub fn of(cfg: &Cfg, dominators: &Dominators) -> Loops {
        Loops::observed(cfg, dominators, &mut |_| ())
    }

    pub(crate) fn observed(cfg: &Cfg, dominators: &Dominators, observe: &mut impl FnMut(LoopEvent)) -> Loops {
        let edges = cfg
            .reverse_post_order()
            .iter()
            .flat_map(|&from| cfg.successors(from).iter().map(move |&to| (from, to)));
        let (back_edges, irreducible_edges): (Vec<_>, Vec<_>) = edges
            .filter(|&(from, to)| cfg.is_retreating(from, to))
            .partition(|&(from, to)| dominators.dominates(to, from));
        back_edges.iter().for_each(|&(from, to)| observe(LoopEvent::BackEdge(from, to)));
        irreducible_edges.iter().for_each(|&(from, to)| observe(LoopEvent::Irreducible(from, to)));
        let mut forest =
            Loops { loops: PrimaryMap::new(), innermost: SecondaryMap::new(), irreducible_edges };
        if !back_edges.is_empty() {
            let by_header: Vec<_> = back_edges.iter().map(|&(latch, header)| (header, latch)).collect();
            let latches = Lists::new(cfg.block_count(), &by_header);
            forest.build(cfg, &latches, &enclosing_headers(cfg, &latches, observe));
            forest.find_ways_in_and_out(cfg);
        }
        forest
    }

    fn build(
        &mut self,
        cfg: &Cfg,
        latches: &Lists<Block, Block>,
        enclosing: &SecondaryMap<Block, Option<Block>>,
    ) {
        let headers = || cfg.reverse_post_order().iter().copied().filter(|&block| !latches[block].is_empty());
        let nested: Vec<_> = headers().filter_map(|header| Some((enclosing[header]?, header))).collect();
        let inner = Lists::new(cfg.block_count(), &nested);
        let mut waiting: Vec<Block> = headers().rev().filter(|&header| enclosing[header].is_none()).collect();
        while let Some(header) = waiting.pop() {
            let parent = enclosing[header].and_then(|outer| self.innermost[outer]);
            let number = self.loops.len() as u32;
            self.innermost[header] = Some(self.loops.push(LoopData {
                header,
                parent,
                depth: parent.map_or(1, |parent| self.loops[parent].depth + 1),
                latches: latches[header].to_vec(),
                entering: Vec::new(),
                preheader: None,
                exits: Vec::new(),
                has_unlisted_exits: false,
                nest: number..number + 1,
            }));
            waiting.extend(inner[header].iter().rev());
        }
        for inner in self.loops.keys().rev() {
            if let Some(parent) = self.loops[inner].parent {
                self.loops[parent].nest.end = self.loops[parent].nest.end.max(self.loops[inner].nest.end);
            }
        }
        for &block in cfg.reverse_post_order() {
            self.innermost[block] = self.innermost[block].or_else(|| self.innermost[enclosing[block]?]);
        }
    }

    fn find_ways_in_and_out(&mut self, cfg: &Cfg) {
        for this in self.loops.keys() {
            let outside = |&from: &Block| cfg.is_reachable(from) && !self.contains(this, from);
            let entering: Vec<Block> =
                cfg.predecessors(self[this].header).iter().copied().filter(outside).collect();
            self.loops[this].preheader = match entering[..] {
                [only] if cfg.successors(only).len() == 1 => Some(only),
                _ => None,
            };
            self.loops[this].entering = entering;
        }
        for &from in cfg.reverse_post_order() {
            for &to in cfg.successors(from) {
                let (mut left, mut levels) = (self.innermost[from], 0);
                while let Some(this) = left.filter(|&this| !self.contains(this, to)) {
                    if levels == LISTED_EXIT_LEVELS {
                        self.loops[this].has_unlisted_exits = true;
                        break;
                    }
                    self.loops[this].exits.push((from, to));
                    (left, levels) = (self[this].parent, levels + 1);
                }
            }
        }
        for inner in self.loops.keys().rev() {
            if let Some(parent) = self[inner].parent {
                self.loops[parent].has_unlisted_exits |= self[inner].has_unlisted_exits;
            }
        }
    }

    /// Each loop before those inside it.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        self.loops.keys()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&this| self[this].header == block)
    }

    /// A loop encloses itself.
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        self[outer].nest.contains(&inner.as_u32())
    }

    pub fn contains(&self, this: Loop, block: Block) -> bool {
        self.innermost[block].is_some_and(|inner| self.encloses(this, inner))
    }

    /// The retreating edges that are not back edges. Each closes an irreducible cycle.
    pub fn irreducible_edges(&self) -> &[(Block, Block)] {
        &self.irreducible_edges
    }
}

/// For each block, the header of the innermost loop that holds it and that it does not head.
fn enclosing_headers(
    cfg: &Cfg,
    latches: &Lists<Block, Block>,
    observe: &mut impl FnMut(LoopEvent),
) -> SecondaryMap<Block, Option<Block>> {
    let mut enclosing = SecondaryMap::with_capacity(cfg.block_count());
    // A finished loop counts as its header alone, so that outer loops do not walk it again.
    let mut merged_into: Vec<Block> = (0..cfg.block_count()).map(Block::new).collect();
    let mut waiting: Vec<Block> = Vec::new();
    for &header in cfg.reverse_post_order().iter().rev() {
        waiting.extend(&latches[header]);
        while let Some(mut block) = waiting.pop() {
            while merged_into[block.index()] != block {
                let further = merged_into[merged_into[block.index()].index()];
                merged_into[block.index()] = further;
                block = further;
            }
            if block != header && cfg.is_reachable(block) {
                enclosing[block] = Some(header);
                observe(LoopEvent::Member { block, header });
                merged_into[block.index()] = header;
                waiting.extend(cfg.predecessors(block));
            }
        }
    }
    enclosing
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, this: Loop) -> &LoopData {
        &self.loops[this]
    }
}
