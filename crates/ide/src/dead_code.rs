//! The edges and blocks that an analysis finds dead, which the editor and the graph dim.

use irlens_core::Function;
use irlens_core::view::Range;
use irlens_ir::{Block, Span};
use rustc_hash::FxHashSet;

use crate::page::Graph;

pub(super) struct DeadCode(pub FxHashSet<(Block, Block)>);

impl DeadCode {
    fn has_block(&self, function: &Function, block: Block) -> bool {
        let mut ways_in = function.flow().cfg().predecessors(block).iter();
        !self.0.is_empty()
            && block != function.model().entry()
            && ways_in.all(|&from| self.0.contains(&(from, block)))
    }

    /// Each dead block, and each place where a live one names a target that it never goes to.
    pub fn ranges(&self, function: &Function) -> Vec<Range> {
        let model = function.model();
        let of_block = |block: Block| {
            let spans = || model.insts_of(block).map(|inst| model[inst].span).filter(|span| !span.is_empty());
            if self.has_block(function, block) {
                return Vec::from_iter(
                    spans().next_back().map(|last| Span { start: model[block].span.start, ..last }),
                );
            }
            let operands = model
                .insts_of(block)
                .filter(|&inst| !model.is_phi(inst))
                .flat_map(|inst| model.operands_of(inst));
            operands
                .filter(|it| it.block().is_some_and(|to| self.0.contains(&(block, to))))
                .map(|it| it.span)
                .collect()
        };
        model
            .blocks
            .keys()
            .filter(|_| !self.0.is_empty())
            .flat_map(of_block)
            .map(|span| function.range(span))
            .collect()
    }

    pub fn dim(&self, function: &Function, mut graph: Graph) -> Graph {
        let name = |block| function.model().block_name(block);
        let edges: FxHashSet<_> = self.0.iter().map(|&(from, to)| [from, to].map(name)).collect();
        let blocks: FxHashSet<_> =
            function.model().blocks.keys().filter(|&it| self.has_block(function, it)).map(name).collect();
        graph.nodes.iter_mut().for_each(|node| node.is_dead = blocks.contains(&node.block));
        graph
            .edges
            .iter_mut()
            .for_each(|edge| edge.is_dead = edges.contains(&[edge.from.clone(), edge.to.clone()]));
        graph
    }
}
