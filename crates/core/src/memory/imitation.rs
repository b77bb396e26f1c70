//! Where LLVM's MemorySSA stops short of what a walk could find.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst};
use rustc_hash::FxHashMap;

use super::alias::AddressKey;
use super::location::{Location, Size};
use super::walker::{Event, Guide, Walk};
use super::{Kind, Memory, State};
use crate::meaning::{Op, Term};
use crate::report::Sink;

/// A read keeps its own state if more states than this have not been checked for its location.
pub(super) const UNCHECKED_STATES: u32 = 100;

/// How many pointers with one address are tried as a translation.
const CANDIDATES: usize = 32;

/// How far the states above have been checked for one location.
#[derive(Clone, Copy)]
struct Checked {
    /// The state and the block of its last read that was walked, and what that walk found.
    last: Option<(State, Block, State)>,
    /// How often the pass had backed out of a branch of the dominator tree when it was last read.
    retreats: u32,
}

impl Memory<'_> {
    /// Walks for every read, from the top of the dominator tree down. A walk ends where the last one
    /// for its location began, and a read that is too far from there gets none. `done` is told each
    /// read's answer, or None if it was not walked.
    pub(super) fn walk_reads_as_llvm<S: From<Event>>(
        &self,
        sink: &mut Sink<S>,
        mut done: impl FnMut(&mut Sink<S>, Inst, Option<State>),
    ) {
        let (function, dominators) = (self.cx.function(), self.cx.dominators());
        let heights = self.heights();
        let height = |state: State| heights[self.ssa.number(state) as usize];
        let mut locations = FxHashMap::<_, Checked>::default();
        let (mut newest, mut retreats) = (State::Entry, 0);
        for &block in dominators.pre_order() {
            let mut accesses =
                function.insts_of(block).filter(|&inst| self.ssa.kind(inst).is_some()).peekable();
            if accesses.peek().is_none() && !self.ssa.has_phi(block) {
                continue;
            }
            retreats += u32::from(!dominators.dominates(newest.block(function), block));
            newest = self.ssa.at_end(block);
            for inst in accesses.filter(|&inst| self.ssa.kind(inst) == Some(Kind::Use)) {
                let (query, from) = (self.query(inst), self.ssa.before(inst));
                let spelling = (function.inputs_of(inst).collect::<Vec<_>>(), query.locations.clone());
                let checked = locations.entry(spelling).or_insert(Checked { last: None, retreats });
                if std::mem::replace(&mut checked.retreats, retreats) != retreats {
                    checked.last = checked.last.filter(|&(_, last, _)| dominators.dominates(last, block));
                }
                let unchecked =
                    height(from).saturating_sub(checked.last.map_or(0, |(state, ..)| height(state)));
                let is_walked = unchecked <= UNCHECKED_STATES || self.never_changes(&query).is_some();
                let jump = checked.last.map(|(state, _, found)| (state, found));
                let found = is_walked.then(|| Walk::new(self, &query, Guide::Jump(jump), sink).run(from));
                checked.last = found.map(|found| (from, block, found)).or(checked.last);
                done(sink, inst, found);
            }
        }
    }

    /// For each state's number, how many other states dominate it.
    fn heights(&self) -> Vec<u32> {
        let (function, dominators) = (self.cx.function(), self.cx.dominators());
        let mut heights = vec![0; function.insts.len() + function.blocks.len() + 1];
        let mut at_end = SecondaryMap::<Block, u32>::new();
        for &block in dominators.pre_order() {
            let phi = self.ssa.has_phi(block).then_some(State::Phi(block));
            let defs = function.insts_of(block).filter(|&inst| self.ssa.kind(inst) == Some(Kind::Def));
            at_end[block] = dominators.parent(block).map_or(0, |parent| at_end[parent]);
            for state in phi.into_iter().chain(defs.map(State::Def)) {
                at_end[block] += 1;
                heights[self.ssa.number(state) as usize] = at_end[block];
            }
        }
        heights
    }

    /// LLVM translates a pointer only into one that the function already has. Unless the result is
    /// plainly the same in every iteration, it forgets the size.
    pub(super) fn cross_as_llvm(&self, location: &Location, from: Block, to: Block) -> Location {
        let aged = self.aged(location, to);
        let Some(pointer) = location.spelled else { return aged };
        let translated = self.existing_translation(location, pointer, from, to);
        let mut crossed = translated.map_or(aged, |pointer| self.moved(location, pointer));
        if !self.is_plainly_invariant(translated.unwrap_or(pointer)) {
            crossed.size = Size::Anywhere;
        }
        crossed
    }

    fn existing_translation(
        &self,
        location: &Location,
        pointer: Term,
        from: Block,
        to: Block,
    ) -> Option<Term> {
        let (meaning, aliases) = (self.cx.meaning(), self.aliases());
        let address = location.address.as_ref().filter(|_| meaning[pointer].block == Some(to))?;
        let key = address.key()?;
        if let Some(input) = aliases.input(meaning.source(pointer), from, to) {
            return Some(input);
        }
        let translated =
            aliases.translate(address, from, to).key().filter(|translated| *translated != key)?;
        let is_available =
            |&term: &Term| meaning[term].block.is_none_or(|home| self.cx.dominators().dominates(home, from));
        self.pointers_by_address().get(&translated)?.iter().copied().take(CANDIDATES).find(is_available)
    }

    fn pointers_by_address(&self) -> &FxHashMap<AddressKey, Vec<Term>> {
        self.pointers.get_or_init(|| {
            let mut pointers = FxHashMap::<_, Vec<_>>::default();
            for (value, _) in self.cx.function().values.iter().filter(|(_, data)| data.ty.is_pointer()) {
                if let Some(key) = self.aliases().address(value.into()).key() {
                    pointers.entry(key).or_default().push(value.into());
                }
            }
            pointers
        })
    }

    /// It is computed in the entry block, or it is a constant distance from what no loop computes.
    fn is_plainly_invariant(&self, pointer: Term) -> bool {
        let (function, meaning) = (self.cx.function(), self.cx.meaning());
        let is_given =
            |term: Term| meaning[term].block.is_none() || matches!(meaning[term].op, Op::Alloca { .. });
        let pointer = meaning.source(pointer);
        match (&meaning[pointer].op, &meaning[pointer].args[..]) {
            _ if meaning[pointer].block == Some(function.entry()) => true,
            (Op::PointerAdd, &[base, offset]) if !is_given(pointer) => {
                meaning.constant(offset).is_some() && is_given(meaning.source(base))
            }
            _ => is_given(pointer),
        }
    }
}
