//! PHIs: those that are not needed, and new ones.

use cranelift_entity::EntitySet;
use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst};
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::draft::{Addition, AdditionKind, Holder, Reason};
use super::events::Obstacle;
use super::pass::Pass;
use super::scoped::Position;
use super::table::Number;
use crate::meaning::Term;
use crate::rewrite;

/// No PHI is made in a block with more predecessors.
pub(super) const MOST_PREDECESSORS: usize = 100;

/// A PHI's input from each reachable predecessor, in their order. None is the PHI itself.
pub(super) type Inputs = Vec<(Block, Option<Holder>)>;

/// What is known of the blocks where paths meet.
#[derive(Default)]
pub(super) struct Joins {
    pub phis: FxHashMap<(Block, Inputs), Holder>,
    /// The nearest block with several predecessors that dominates each block.
    pub nearest: SecondaryMap<Block, Option<Block>>,
    /// Those at which a search for a number has failed in this round.
    pub dead_ends: FxHashMap<(Block, Number), Obstacle>,
    /// The first instruction of the block being visited after which the rest may not run.
    pub first_barrier: Option<Inst>,
    pub dead_blocks: EntitySet<Block>,
    /// Of a block whose branch has a constant condition.
    pub only_successor: SecondaryMap<Block, Option<Block>>,
    /// The edges whose conditions have been learnt in this round.
    pub learnt_edges: FxHashSet<(Block, Block)>,
}

/// The one value among the inputs, if they agree.
pub(super) fn agreed<T: PartialEq>(mut inputs: impl Iterator<Item = T>) -> Option<T> {
    let first = inputs.next()?;
    inputs.all(|input| input == first).then_some(first)
}

impl<'a> Pass<'a> {
    pub fn visit_phi(&mut self, inst: Inst, term: Term) {
        let block = self.function[inst].block;
        let mut incoming: Vec<(Term, Block)> =
            self.meaning.incoming(term).filter(|&(_, from)| self.cx.cfg().is_reachable(from)).collect();
        if block == self.function.entry() {
            return self.keep_unique(term);
        }
        if incoming.iter().any(|&(_, from)| !self.worklist.finished.contains(from)) {
            if let Some(by) = self.assumption(term, block) {
                self.replace(term, by, Reason::Assumed);
                return self.claims.drop_flags_of_phi(&self.numbering, &mut self.recorder, by, Some(inst));
            }
            self.worklist.wait(inst);
            return self.keep_unique(term);
        }
        incoming.sort_by_key(|&(_, from)| from);
        incoming.dedup_by_key(|&mut (_, from)| from);
        let other = |holder: Holder| (holder != Holder::Term(term)).then_some(holder);
        let inputs: Inputs = incoming
            .iter()
            .map(|&(input, from)| (from, other(self.draft.current(Holder::Term(input)))))
            .collect();
        let mut only = self.only_input(block, &inputs);
        // A condition can make an input a constant, so it is worth learning only beside one.
        if only.is_none()
            && inputs
                .iter()
                .any(|&(_, input)| input.is_some_and(|it| self.table.int(self.number_of(it)).is_some()))
        {
            incoming.iter().for_each(|&(_, from)| _ = self.edge(from, block));
        }
        let settled = |&(input, from): &_| {
            (from, other(self.operand(input, Position::on_edge(self.cx.cfg(), from, block))))
        };
        only = only.or_else(|| self.only_input(block, &incoming.iter().map(settled).collect()));
        if let Some(only) = only {
            return self.replace(
                term,
                only,
                Reason::Simplified("every edge that can be taken brings the same"),
            );
        }
        let inputs = inputs.into_iter().filter(|&(from, _)| self.is_live(from, block)).collect();
        let first = *self.joins.phis.entry((block, inputs)).or_insert(Holder::Term(term));
        match other(self.draft.current(first)) {
            Some(twin) => {
                self.replace(term, twin, Reason::SameInputs);
                self.claims.drop_flags_of_phi(&self.numbering, &mut self.recorder, twin, Some(inst));
            }
            None => self.keep_unique(term),
        }
    }

    /// The one value that all live edges bring, if it can be used in the block.
    pub fn only_input(&self, block: Block, inputs: &Inputs) -> Option<Holder> {
        let live = || inputs.iter().filter(|&&(from, _)| self.is_live(from, block));
        let only = agreed(live().filter_map(|&(_, input)| input))?;
        (live().count() == inputs.len() || self.is_at_hand(only, block)).then_some(only)
    }

    /// Whether a holder dominates the start of a block.
    pub fn is_at_hand(&self, holder: Holder, block: Block) -> bool {
        match holder {
            Holder::Term(term) => self.is_defined_at(term, Position::start_of(block)),
            Holder::Literal(_) => true,
            Holder::Added(_) => {
                self.holder_of(self.number_of(holder), Position::start_of(block)) == Some(holder)
            }
        }
    }

    /// A PHI of these inputs, to stand for a number: one that the block has, or else a new one.
    pub fn phi_of(&mut self, block: Block, inputs: Inputs, number: Number, made_for: Term) -> Holder {
        if let Some(only) = self.only_input(block, &inputs) {
            return only;
        }
        let key =
            (block, inputs.into_iter().filter(|&(from, _)| self.is_live(from, block)).collect::<Inputs>());
        if let Some(&known) = self.joins.phis.get(&key) {
            let known = self.draft.current(known);
            self.claims.drop_flags_of_phi(&self.numbering, &mut self.recorder, known, None);
            self.leaders.insert(number, Position::start_of(block), known);
            return known;
        }
        let own = Holder::Added(self.draft.additions.next_key());
        let inputs = key.1.iter().map(|&(from, input)| (from, input.unwrap_or(own))).collect();
        self.joins.phis.insert(key, own);
        self.add_phi(block, inputs, number, made_for)
    }

    pub fn add_phi(
        &mut self,
        block: Block,
        inputs: Vec<(Block, Holder)>,
        number: Number,
        made_for: Term,
    ) -> Holder {
        let ty = self.table[number].expression.ty.clone();
        self.add(
            Addition { kind: AdditionKind::Phi { block, inputs }, ty, number, made_for },
            Position::start_of(block),
        )
    }

    /// The reachable predecessors of a block, if it can take a new PHI and they new instructions.
    pub fn open_predecessors(&self, block: Block) -> Option<Vec<Block>> {
        let (function, cfg) = (self.function, self.cx.cfg());
        let is_open = |&block: &Block| rewrite::can_append_to(function, block);
        let all = cfg.predecessors(block);
        let fits = block != function.entry() && all.len() <= MOST_PREDECESSORS && all.iter().all(is_open);
        fits.then(|| all.iter().copied().filter(|&from| cfg.is_reachable(from)).collect())
    }
}
