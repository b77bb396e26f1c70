//! Which edges can be taken, as part of the same fixed point.
//!
//! A PHI's input counts only once its edge has been found possible, so a value may stay constant because a branch on it
//! goes one way, and the branch go one way because the value is constant. This is Wegman and Zadeck's "Constant
//! propagation with conditional branches", as in LLVM's `Transforms/Utils/SCCPSolver.cpp`.

use irlens_ir::Block;

use super::build::{Builder, LaneNodes};
use super::graph::Transfer;
use crate::flow::Point;
use crate::known_bits::derivation::Node;
use crate::meaning::{Claim, Exit, Term};

impl Builder<'_, '_> {
    /// A back edge is never the first way to its header. Any other edge that comes later is taken to be possible.
    pub fn enter(&mut self, block: Block) {
        let (cfg, dominators) = (self.cx.cfg(), self.cx.dominators());
        let entering = cfg
            .predecessors(block)
            .iter()
            .copied()
            .filter(|&from| cfg.is_reachable(from) && !dominators.dominates(block, from));
        let entering = Vec::from_iter(entering);
        let is_open = entering.iter().any(|&from| cfg.is_retreating(from, block));
        let edges = Vec::from_iter(
            entering.into_iter().filter(|_| !is_open).map(|from| self.graph.edges[&(from, block)]),
        );
        self.reached =
            Some(if let [only] = edges[..] { only } else { self.control(Transfer::Reached, &edges) });
    }

    pub fn leave(&mut self, from: Block) {
        let Some(reached) = self.reached else { return };
        for &to in self.cx.cfg().successors(from) {
            let claim = match *self.meaning.exit(from) {
                Exit::Branch { condition, then, otherwise }
                    if then != otherwise && [then, otherwise].contains(&to) =>
                {
                    Some(Claim::Is(condition, to == then))
                }
                Exit::Switch { .. } => {
                    self.cx.conditions().on_edge(from, to).first().map(|condition| condition.claim.clone())
                }
                _ => None,
            };
            let node = claim.map_or(reached, |claim| {
                let tested = self
                    .guarded(claim.term(), Point::end_of(from))
                    .unwrap_or_else(|| self.defined(claim.term())[0]);
                self.control(Transfer::Edge((from, to, claim).into()), &[reached, tested])
            });
            self.graph.edges.insert((from, to), node);
        }
    }

    /// A PHI's input, as far as its edge can be taken.
    pub fn gated(&mut self, input: Term, from: Block, to: Block) -> LaneNodes {
        let nodes = self.on_edge(input, from, to);
        let Some(&edge) = self.graph.edges.get(&(from, to)) else { return nodes };
        nodes.into_iter().map(|node| self.graph.push(Transfer::Gate, input, None, &[edge, node])).collect()
    }

    /// It is about no term in particular.
    fn control(&mut self, transfer: Transfer<'static>, operands: &[Node]) -> Node {
        self.graph.push(transfer, Term::from_u32(0), None, operands)
    }
}
