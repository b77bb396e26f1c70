//! Loads whose value every path has, though no single value dominates them.
//!
//! The search goes back from the load to a block where paths join, translates the address into each
//! predecessor, and walks memory again from there. A predecessor has the value, or leads to another
//! join, or ends the search. Nothing changes until every path is known to have it.

use std::collections::VecDeque;
use std::vec;

use irlens_ir::{Block, Inst};
use rustc_hash::FxHashMap;

use super::draft::{Added, Holder, Reason};
use super::events::{Event, Obstacle};
use super::loads::{Part, Read, Supply};
use super::motion::{ADDRESS_DEPTH, Recipe};
use super::pass::Pass;
use super::phis::agreed;
use super::scoped::Position;
use super::table::Number;
use super::translate::Edge;
use crate::meaning::{Op, Term};
use crate::memory::State;

/// How many predecessors one load's search may look into.
const MOST_PATHS: usize = 400;

/// How far into a block its first load is looked for.
const MOST_BEFORE_TWIN: usize = 100;

/// A block where the read needs a PHI.
struct Join {
    block: Block,
    read: Read,
    number: Number,
    /// The join whose search first led here.
    asked_by: Option<usize>,
    /// The predecessor of the first join that is being asked, or through which the search came here.
    first_step: Block,
    inputs: Vec<(Block, Input)>,
}

#[derive(Clone, Copy)]
enum Input {
    Supplied(Supply),
    Join(usize),
    /// The load is to be moved here, where it has this number.
    Missing(Number),
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Held(Holder),
    Join(usize),
}

struct Search {
    joins: Vec<Join>,
    by_block: FxHashMap<Block, usize>,
    /// The join whose predecessors are being asked.
    current: usize,
    /// How many predecessors the joins that were entered have.
    paths: usize,
    /// The one predecessor of the first join that may lack the value.
    moved_to: Option<Block>,
    /// How the load's address is had there.
    address: Vec<Recipe>,
}

impl Pass<'_> {
    /// Returns whether the load was replaced.
    pub fn replace_by_merge(&mut self, inst: Inst, read: &Read, clobber: State) -> bool {
        let own = self.function[inst].block;
        let is_invariant = [clobber.block(self.function), self.table[read.pointer].home]
            .iter()
            .all(|&block| self.is_above(block, own));
        let Some(block) =
            self.join_above(own, read, clobber).or((is_invariant && self.hoists_from(own)).then_some(own))
        else {
            return false;
        };
        let (mut search, mut outcome) = self.search(block, read, clobber, None);
        if self.switches.load_pre
            && block == own
            && !matches!(outcome, Ok(()) | Err(Obstacle::NotVisited(_)))
            && self.may_move_up(inst)
        {
            let lacking = search.joins[search.current].first_step;
            if lacking != block || self.cx.cfg().successors(block).contains(&block) {
                (search, outcome) = self.search(block, read, clobber, Some(lacking));
            }
        }
        if let Err(obstacle) = outcome {
            return self.note_obstacle(inst, read.load, obstacle);
        }
        let reason = search.moved_to.map_or(Reason::OnEveryPath, Reason::Moved);
        let holder = self.build_phis(&search.joins, search.address);
        self.replace(read.load, holder, reason);
        true
    }

    /// The join at or above a block at which it is worth asking each predecessor.
    fn join_above(&self, block: Block, read: &Read, clobber: State) -> Option<Block> {
        let pointer = &self.table[read.pointer];
        let written = clobber.block(self.function);
        let lowest = if self.is_above(written, pointer.home) { pointer.home } else { written };
        // Up to `lowest` neither memory nor the address changes, so only another load can matter.
        let start = if self.reads.staying.contains_key(&pointer.address) { block } else { lowest };
        let join = self.joins.nearest[start].filter(|&join| !self.is_above(join, lowest))?;
        (join != written || !matches!(clobber, State::Def(_))).then_some(join)
    }

    fn search(
        &mut self,
        block: Block,
        read: &Read,
        clobber: State,
        moved_to: Option<Block>,
    ) -> (Search, Result<(), Obstacle>) {
        let mut search = Search {
            joins: Vec::new(),
            by_block: FxHashMap::default(),
            current: 0,
            paths: 0,
            moved_to,
            address: Vec::new(),
        };
        let outcome =
            self.join(&mut search, block, read.clone(), clobber).and_then(|_| self.ask_joins(&mut search));
        if let Err(obstacle) = outcome
            && moved_to.is_none()
            && !matches!(obstacle, Obstacle::NotVisited(_))
        {
            // Without this, each of many loads in a row would search back past all the others.
            let chain = std::iter::successors(search.joins.get(search.current), |join| {
                search.joins.get(join.asked_by?)
            });
            self.joins.dead_ends.extend(chain.map(|join| ((join.block, join.number), obstacle)));
        }
        (search, outcome)
    }

    /// The joins take turns, a predecessor each. One path that fails ends the search, and so it is
    /// found without first asking every predecessor of a wide join.
    fn ask_joins(&mut self, search: &mut Search) -> Result<(), Obstacle> {
        let mut not_visited = None;
        let mut turns = VecDeque::from([(0, None)]);
        while let Some((index, left)) = turns.pop_front() {
            search.current = index;
            let mut left = left.map_or_else(|| self.enter_join(search), Ok)?;
            let Some(from) = left.next() else { continue };
            turns.push_back((index, Some(left)));
            if self.worklist.finished.contains(from) {
                if index == 0 {
                    search.joins[0].first_step = from;
                }
                let known = search.joins.len();
                let input = self.input_from(search, from)?;
                search.joins[index].inputs.push((from, input));
                turns.extend((known..search.joins.len()).map(|new| (new, None)));
            } else {
                not_visited = Some(from);
            }
        }
        not_visited.map_or(Ok(()), |from| Err(Obstacle::NotVisited(from)))
    }

    /// The predecessors of the current join, if it is worth asking them.
    fn enter_join(&self, search: &mut Search) -> Result<vec::IntoIter<Block>, Obstacle> {
        let Join { block, number, .. } = search.joins[search.current];
        // The first join is always asked, so that each load has its own account of why it stays.
        if let Some(&obstacle) = self.joins.dead_ends.get(&(block, number)).filter(|_| search.current > 0) {
            return Err(obstacle);
        }
        let predecessors = self.open_predecessors(block).ok_or(Obstacle::NoPhi(block))?;
        search.paths += predecessors.len();
        if search.paths > MOST_PATHS { Err(Obstacle::TooFar) } else { Ok(predecessors.into_iter()) }
    }

    fn join(
        &mut self,
        search: &mut Search,
        block: Block,
        read: Read,
        clobber: State,
    ) -> Result<usize, Obstacle> {
        let index = *search.by_block.entry(block).or_insert(search.joins.len());
        match search.joins.get(index) {
            Some(known) if self.table[known.read.pointer].address != self.table[read.pointer].address => {
                return Err(Obstacle::TwoAddresses(block));
            }
            Some(_) => {}
            None => {
                let number = self.number_of_read(&read, clobber);
                let asked_by = (index > 0).then_some(search.current);
                let first_step = asked_by.map_or(block, |asker| search.joins[asker].first_step);
                search.joins.push(Join { block, read, number, asked_by, first_step, inputs: Vec::new() });
            }
        }
        Ok(index)
    }

    fn input_from(&mut self, search: &mut Search, from: Block) -> Result<Input, Obstacle> {
        let Join { block, ref read, .. } = search.joins[search.current];
        if !self.is_live(from, block) {
            return Ok(Input::Supplied(Supply::whole(self.poison(&read.ty), Reason::Unreachable)));
        }
        let edge = self.edge(from, block);
        let pointer = self
            .translator
            .number(&mut self.numbering, read.pointer, (block, from))
            .ok_or(Obstacle::NoAddress(block))?;
        self.recorder.emit(|| Event::Translated {
            term: read.load,
            number: read.pointer,
            block,
            from,
            translated: pointer,
        });
        let read = Read { pointer, query: self.memory.translate(&read.query, from, block), ..read.clone() };
        let load = read.load;
        let clobber = self.clobber_of_read(&read, self.memory.ssa().at_end(from), Some(from));
        match self.leader_or_supply(&read, clobber, edge) {
            Some(supply) if supply.holder != Holder::Term(load) || supply.part == Part::Whole => {
                self.recorder.emit(|| Event::Available { term: load, from, holder: supply.holder });
                // Round a loop, the load's own value is that of the first join.
                Ok(if supply.holder == Holder::Term(load) { Input::Join(0) } else { Input::Supplied(supply) })
            }
            _ if search.current == 0 && search.moved_to == Some(from) => {
                // A machine instruction computes its own address.
                let address = if self.function.is_mir() {
                    Some(Vec::new())
                } else {
                    self.recipes(load, (block, from), ADDRESS_DEPTH)
                };
                search.address = address
                    .filter(|_| self.takes_instructions(from, block))
                    .ok_or(Obstacle::Missing(from))?;
                Ok(Input::Missing(self.number_of_read(&read, clobber)))
            }
            _ => {
                let above = self.join_above(from, &read, clobber).ok_or(Obstacle::Missing(from))?;
                self.join(search, above, read, clobber).map(Input::Join)
            }
        }
    }

    /// Makes the PHIs that the joins need, and returns the value at the first.
    fn build_phis(&mut self, joins: &[Join], mut address: Vec<Recipe>) -> Holder {
        let inputs: Vec<Vec<Link>> = joins.iter().map(|join| self.links(join, &mut address)).collect();
        let mut values: Vec<Link> = (0..joins.len()).map(Link::Join).collect();
        while self.settle_joins(joins, &inputs, &mut values, false)
            || self.settle_joins(joins, &inputs, &mut values, true)
        {}
        // What is left are PHIs that feed one another, so each needs the others' names beforehand.
        let open: Vec<usize> = (0..joins.len()).filter(|&index| values[index] == Link::Join(index)).collect();
        let first = self.draft.additions.len();
        let holder = |link: Link| match follow(&values, link) {
            Link::Held(holder) => holder,
            Link::Join(index) => {
                Holder::Added(Added::from_u32((first + open.partition_point(|&it| it < index)) as u32))
            }
        };
        for &index in &open {
            let Join { block, number, ref read, .. } = joins[index];
            let sources = joins[index].inputs.iter().map(|&(from, _)| from);
            self.add_phi(
                block,
                sources.zip(inputs[index].iter().map(|&link| holder(link))).collect(),
                number,
                read.load,
            );
        }
        for (index, join) in joins.iter().enumerate() {
            let is_load = |(_, input): &(Block, Input)| !matches!(input, Input::Supplied(supply) if !supply.is_same_load);
            let loads = join.inputs.iter().zip(&inputs[index]).filter(|(input, _)| is_load(input));
            let own = holder(Link::Join(index));
            let behind = loads.map(|(_, &link)| holder(link)).filter(|&input| input != own);
            self.claims.behind_phi.entry(own).or_default().extend(behind);
        }
        holder(Link::Join(0))
    }

    fn links(&mut self, join: &Join, address: &mut Vec<Recipe>) -> Vec<Link> {
        let link = |&(from, input): &(Block, Input)| match input {
            Input::Supplied(supply) => Link::Held(self.take(supply, &join.read, Position::end_of(from))),
            Input::Join(index) => Link::Join(index),
            Input::Missing(number) => Link::Held(self.move_load(
                join.read.load,
                std::mem::take(address),
                number,
                (join.block, from),
            )),
        };
        join.inputs.iter().map(link).collect()
    }

    /// If the edge's only sibling starts with the same load, both go before the branch, and no edge is split.
    fn move_load(&mut self, load: Term, address: Vec<Recipe>, number: Number, (block, from): Edge) -> Holder {
        let (function, cfg) = (self.function, self.cx.cfg());
        let sibling = match *cfg.successors(from) {
            [one, other] => {
                Some(if one == block { other } else { one }).filter(|&it| cfg.predecessors(it).len() == 1)
            }
            _ => None,
        };
        let twin = sibling.and_then(|sibling| {
            let Holder::Term(twin) = self.holder_of(number, Position::end_of(sibling))? else { return None };
            let inst = self.meaning[twin].inst.filter(|&inst| function[inst].block == sibling && self.meaning[twin].op == Op::Load)?;
            let mut before = function.insts_of(sibling).take(MOST_BEFORE_TWIN);
            let is_in_place = |recipe: &Recipe| matches!(recipe, Recipe::Held(holder, _) if self.is_at_hand(*holder, sibling));
            (before.find(|&it| it == inst || self.may_stop(it)) == Some(inst) && address.iter().all(is_in_place)).then_some((twin, inst))
        });
        let Some((twin, inst)) = twin.filter(|&(_, inst)| {
            self.meaning.alignment(function, load) <= function[inst].access().and_then(|it| it.align)
        }) else {
            return self.add_copy(load, address, number, Position::on_edge(cfg, from, block));
        };
        let copy = self.add_copy(load, address, number, Position::end_of(from));
        self.replace(twin, copy, Reason::Moved(from));
        self.weaken(copy, Some(inst));
        copy
    }

    /// Gives a value to each join whose inputs agree or, if `makes_phis`, to one whose inputs are
    /// all known. Returns whether any got one.
    fn settle_joins(
        &mut self,
        joins: &[Join],
        inputs: &[Vec<Link>],
        values: &mut [Link],
        makes_phis: bool,
    ) -> bool {
        let mut has_changed = false;
        for (index, join) in joins.iter().enumerate().rev() {
            let own = Link::Join(index);
            if values[index] != own {
                continue;
            }
            let links = || inputs[index].iter().map(|&link| follow(values, link));
            let known = |link: Link| {
                if let Link::Held(holder) = link { Some(Some(holder)) } else { (link == own).then_some(None) }
            };
            values[index] = match agreed(links().filter(|&link| link != own)) {
                Some(only) => only,
                None if makes_phis && let Some(known) = links().map(known).collect::<Option<Vec<_>>>() => {
                    let inputs = join.inputs.iter().map(|&(from, _)| from).zip(known).collect();
                    Link::Held(self.phi_of(join.block, inputs, join.number, join.read.load))
                }
                None => continue,
            };
            has_changed = true;
        }
        has_changed
    }
}

fn follow(values: &[Link], mut link: Link) -> Link {
    while let Link::Join(index) = link
        && values[index] != link
    {
        link = values[index];
    }
    link
}
