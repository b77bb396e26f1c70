//! The record that either mode leaves behind: a graph of facts, each made from its premises.

use cranelift_entity::entity_impl;
use irlens_ir::Block;

use crate::domain::Facts;
use crate::meaning::Term;
use crate::view::Rich;

/// One recorded fact.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node(u32);
entity_impl!(Node, "node");

/// How a fact follows from its premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inference {
    /// By a rule, which [`Derivation::recompute`] applies. A fact with no premises is given.
    Rule,
    /// It is what all of them share.
    Merge,
    /// It is this premise, sharpened by the others.
    Sharpens(usize),
}

pub(crate) trait Derivation {
    /// What the fact is about.
    fn term(&self, node: Node) -> Term;

    /// None if no run gives it a value that is not poison.
    fn facts(&self, node: Node) -> Option<Facts>;

    fn premises(&self, node: Node) -> &[Node];

    fn inference(&self, node: Node) -> Inference;

    /// What the same rule gives from other premises.
    fn recompute(&self, node: Node, premises: &[Option<Facts>]) -> Option<Facts>;

    /// The term's name, with its lane or its depth.
    fn subject(&self, node: Node) -> Rich;

    /// Where the known bits come from; None if the node only gathers what its premises say.
    fn reason(&self, node: Node) -> Option<Rich>;

    /// Why no more is known of a fact that has no premises, as a clause.
    fn limit(&self, node: Node) -> Rich;

    /// The block from which a PHI's premise comes.
    fn edge(&self, node: Node, premise: usize) -> Option<Block>;

    /// The round of a fixed point in which a PHI lost this bit.
    fn lost_in_round(&self, _node: Node, _bit: u32) -> Option<u32> {
        None
    }
}
