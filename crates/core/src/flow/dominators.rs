//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.

use cranelift_entity::{EntityRef, SecondaryMap};
use irlens_ir::{Block, Function, Inst};

use super::{Cfg, Lists};

/// An unreachable block is not in the tree: it dominates nothing, and nothing dominates it.
pub struct Dominators {
    nodes: SecondaryMap<Block, TreeNode>,
    children: Lists<Block, Block>,
    pre_order: Vec<Block>,
}

#[derive(Clone, Default)]
struct TreeNode {
    parent: Option<Block>,
    depth: u32,
    dfs_in: u32,
    /// 0 for an unreachable block.
    dfs_out: u32,
}

pub(crate) enum DominatorEvent {
    Numbered(Block, usize),
    /// The earliest block from which a path leads to the first through later blocks alone.
    Semidominator(Block, Block),
    Dominator(Block, Block),
}

/// The place just before an instruction, or at a block's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub block: Block,
    /// The instruction's number. It may be past the block's last.
    pub index: u32,
}

impl Point {
    pub fn before(function: &Function, inst: Inst) -> Point {
        Point { block: function[inst].block, index: inst.as_u32() }
    }

    pub fn start_of(block: Block) -> Point {
        Point { block, index: 0 }
    }

    pub fn end_of(block: Block) -> Point {
        Point { block, index: u32::MAX }
    }
}

impl Dominators {
    pub fn of(cfg: &Cfg) -> Dominators {
        Dominators::observed(cfg, &mut |_| ())
    }

    pub(crate) fn observed(cfg: &Cfg, observe: &mut impl FnMut(DominatorEvent)) -> Dominators {
        let order = cfg.pre_order();
        let parents = immediate_dominators(cfg, observe);
        let edges: Vec<_> = (1..order.len()).map(|place| (order[parents[place]].0, order[place].0)).collect();
        let mut tree = Dominators {
            nodes: SecondaryMap::with_capacity(cfg.block_count()),
            children: Lists::new(cfg.block_count(), &edges),
            pre_order: Vec::with_capacity(order.len()),
        };
        if !order.is_empty() {
            tree.number();
        }
        tree
    }

    /// One clock ticks on entering and on leaving each node, as in LLVM.
    fn number(&mut self) {
        let entry = Block::new(0);
        self.pre_order.push(entry);
        let mut path = vec![(entry, self.children[entry].iter())];
        let mut clock = 0;
        while let Some((block, children)) = path.last_mut() {
            clock += 1;
            if let Some(&child) = children.next() {
                self.nodes[child] =
                    TreeNode { parent: Some(*block), depth: path.len() as u32, dfs_in: clock, dfs_out: 0 };
                self.pre_order.push(child);
                path.push((child, self.children[child].iter()));
            } else {
                self.nodes[*block].dfs_out = clock;
                path.pop();
            }
        }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The latest point that dominates two reachable ones.
    pub fn common(&self, mut one: Point, other: Point) -> Point {
        while let Some(parent) = self.parent(one.block).filter(|_| !self.dominates(one.block, other.block)) {
            one = Point::end_of(parent);
        }
        if one.block == other.block { Point { index: one.index.min(other.index), ..one } } else { one }
    }

    pub fn children(&self, block: Block) -> &[Block] {
        &self.children[block]
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// The reachable blocks, each before those that it dominates.
    pub fn pre_order(&self) -> &[Block] {
        &self.pre_order
    }

    /// When a walk of the tree enters and leaves the block; None if it is unreachable.
    pub fn dfs_numbers(&self, block: Block) -> Option<(u32, u32)> {
        let node = &self.nodes[block];
        (node.dfs_out > 0).then_some((node.dfs_in, node.dfs_out))
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (upper, lower) = (&self.nodes[upper], &self.nodes[lower]);
        lower.dfs_out > 0 && upper.dfs_in <= lower.dfs_in && lower.dfs_out <= upper.dfs_out
    }

    /// Whether every path to the point has run the instruction.
    pub fn precedes(&self, function: &Function, inst: Inst, point: Point) -> bool {
        let block = function[inst].block;
        self.dominates(block, point.block) && (block != point.block || inst.as_u32() < point.index)
    }

    /// Whether every path to `to` has taken the edge from `from`.
    pub fn is_only_way_in(&self, cfg: &Cfg, from: Block, to: Block) -> bool {
        let is_no_other_way =
            |&other: &Block| other == from || !cfg.is_reachable(other) || self.dominates(to, other);
        self.parent(to) == Some(from) && cfg.predecessors(to).iter().all(is_no_other_way)
    }
}

/// For each place in the CFG's pre-order, the place of its immediate dominator.
fn immediate_dominators(cfg: &Cfg, observe: &mut impl FnMut(DominatorEvent)) -> Vec<usize> {
    let order = cfg.pre_order();
    let mut place_of = vec![usize::MAX; cfg.block_count()];
    for (place, (block, _)) in order.iter().enumerate() {
        place_of[block.index()] = place;
        observe(DominatorEvent::Numbered(*block, place));
    }
    let mut forest = Forest {
        ancestor: order.iter().map(|&(_, parent)| parent as usize).collect(),
        least: (0..order.len()).collect(),
        semi: (0..order.len()).collect(),
        path: Vec::new(),
    };
    let mut dominator = vec![0; order.len()];
    // Each bucket is a linked list of the places whose semidominator is that place.
    let (mut bucket, mut next_in_bucket) = (vec![0; order.len()], vec![0; order.len()]);
    for place in (0..order.len()).rev() {
        let mut waiting = bucket[place];
        while waiting != 0 {
            let least = forest.least_above(waiting, place);
            dominator[waiting] = if forest.semi[least] < place { least } else { place };
            waiting = next_in_bucket[waiting];
        }
        if place == 0 {
            break;
        }
        for from in cfg.predecessors(order[place].0).iter().map(|from| place_of[from.index()]) {
            if from != usize::MAX {
                let least = forest.least_above(from, place);
                forest.semi[place] = forest.semi[place].min(forest.semi[least]);
            }
        }
        observe(DominatorEvent::Semidominator(order[place].0, order[forest.semi[place]].0));
        next_in_bucket[place] = std::mem::replace(&mut bucket[forest.semi[place]], place);
    }
    for place in 1..order.len() {
        if dominator[place] != forest.semi[place] {
            dominator[place] = dominator[dominator[place]];
        }
        observe(DominatorEvent::Dominator(order[place].0, order[dominator[place]].0));
    }
    dominator
}

struct Forest {
    ancestor: Vec<usize>,
    least: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `place` and its ancestors that come after `limit`, the one with the least semidominator.
    fn least_above(&mut self, place: usize, limit: usize) -> usize {
        if place <= limit {
            return place;
        }
        let mut top = place;
        while self.ancestor[top] > limit {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if self.semi[self.least[above]] < self.semi[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.least[place]
    }
}
