//! Loads and stores: their numbers, and what may supply a load's value without a new PHI.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst, Type};
use irlens_ir::{Int, Opcode};
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::draft::{Holder, Reason};
use super::events::Event;
use super::pass::Pass;
use super::scoped::Position;
use super::table::{Address, Expression, Number, Operator};
use crate::meaning::{Effects, Op, Term};
use crate::memory::{Query, State};

/// How many earlier loads of one address are looked at.
const MOST_EARLIER_LOADS: usize = 8;

pub(super) const LANE_BOUND: &str =
    "it works only on the lanes that are active, and this function sets those itself";

#[derive(Default)]
pub(super) struct Reads {
    /// The loads that stay, by address, in the order of the visit.
    pub staying: FxHashMap<Address, Vec<Term>>,
    /// Where each instruction's own walk through memory ended.
    pub clobbers: SecondaryMap<Inst, Option<State>>,
    /// Each address, with each number that some store has put there.
    pub stored: FxHashSet<(Address, Number)>,
}

/// What a load reads, as it is called at some position.
#[derive(Clone)]
pub(super) struct Read {
    pub load: Term,
    pub ty: Type,
    pub is_atomic: bool,
    pub pointer: Number,
    pub space: u32,
    pub query: Query,
    /// Through how many copies of memory the bytes have been followed.
    pub copies: u32,
}

/// Where the bits of a load can be had.
#[derive(Clone, Copy)]
pub(super) struct Supply {
    pub holder: Holder,
    pub part: Part,
    pub reason: Reason,
    /// Whether the holder is a load of the same bits, whose claims must hold for both.
    pub is_same_load: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    /// The bytes from this one on, in memory's order, as another type.
    From(u64),
    /// The holder is one byte, which is repeated.
    Repeated,
    /// The holder is a vector, of which this lane is read.
    Lane(u64),
}

impl Supply {
    pub fn whole(holder: Holder, reason: Reason) -> Supply {
        Supply { holder, part: Part::Whole, reason, is_same_load: false }
    }
}

impl Pass<'_> {
    pub fn visit_load(&mut self, inst: Inst, term: Term) {
        if self.why_access_is_unique(inst, term).is_some() {
            return self.keep_unique(term);
        }
        let position = Position::before(self.function, inst);
        let read = Read {
            load: term,
            ty: self.type_of(term),
            is_atomic: self.meaning.is_atomic(self.function, term),
            pointer: self.operand_number(self.meaning[term].args[0], position),
            space: self.meaning.address_space(term),
            query: self.memory.query(inst),
            copies: 0,
        };
        let clobber = self.clobber_of_read(&read, self.memory.ssa().before(inst), None);
        let number = self.number_of_read(&read, clobber);
        self.assign(term, number);
        if self.replace_by_leader(inst, term, number) {
            return;
        }
        if let Some(supply) = self.find_supply(&read, clobber, position) {
            let holder = self.take(supply, &read, position);
            return self.replace(term, holder, supply.reason);
        }
        if let Some(holder) = self.through_select(inst, &read) {
            return self.replace(term, holder, Reason::EitherPointer);
        }
        if !self.replace_by_merge(inst, &read, clobber) {
            self.lead(term, number);
            let earlier = self.reads.staying.entry(self.table[read.pointer].address).or_default();
            earlier.extend((earlier.last() != Some(&term)).then_some(term));
        }
    }

    /// A load through a select of two pointers is a select of what they point to, if both are at hand.
    fn through_select(&mut self, inst: Inst, read: &Read) -> Option<Holder> {
        let position = Position::before(self.function, inst);
        let Address { root, offset } = self.table[read.pointer].address;
        let is_select = self.table[root].expression.op() == Some(&Op::Select) && !self.function.is_mir();
        let Holder::Term(select) = is_select.then(|| self.holder_of(root, position))?? else { return None };
        let (Op::Select, &[condition, then, otherwise]) =
            (&self.meaning[select].op, &self.meaning[select].args[..])
        else {
            return None;
        };
        let mut arm = |pointer: Term| {
            let read = self.read_through(read, pointer, offset, position, true)?;
            let clobber =
                self.memory.walk(self.memory.ssa().before(inst), &read.query, &mut self.recorder.sink);
            Some((self.leader_or_supply(&read, clobber, position)?, read))
        };
        let arms = [arm(then)?, arm(otherwise)?].map(|(supply, read)| self.take(supply, &read, position));
        let inputs = vec![self.operand(condition, position), arms[0], arms[1]];
        let select = self.compute(Opcode::Select, Op::Select, read.ty.clone(), inputs, read.load, position);
        self.claims
            .behind_phi
            .entry(select)
            .or_default()
            .extend(arms.into_iter().filter(|&arm| arm != select));
        Some(select)
    }

    /// The same read, so far past another pointer. Its type's tags hold only if the address is the same.
    pub fn read_through(
        &mut self,
        read: &Read,
        pointer: Term,
        offset: i64,
        position: Position,
        keeps_tags: bool,
    ) -> Option<Read> {
        let (ty, size) = (Type::Int(self.meaning[pointer].width()), self.size_of(&read.ty)?);
        let query = self.memory.query_through(read.query.inst, pointer, offset, size, keeps_tags);
        let is_in_space = self.type_of(pointer) == Type::Pointer(read.space);
        let offset = Int::from_i64(Some(self.meaning[pointer].width()).filter(|&width| width > 0)?, offset);
        let operands = [self.operand_number(pointer, position), self.table.constant(offset, &ty)];
        let pointer = self.table.simplified(Expression {
            is_part: true,
            ..Expression::new(Operator::Generic(Op::PointerAdd), ty, &operands)
        });
        is_in_space.then(|| Read { pointer, query, ..read.clone() })
    }

    /// The cause, to follow "because", if a load or a store is equal only to itself.
    pub fn why_access_is_unique(&self, inst: Inst, term: Term) -> Option<&'static str> {
        let is_unsized = self.meaning[term].op == Op::Load && self.type_of(term) == Type::Unknown;
        Some(match () {
            () if !self.is_plain(inst) => "it is volatile or ordered, or may do more than we know",
            () if !self.switches.memory_state => "memory state is switched off",
            () if self.is_lane_bound(term) => LANE_BOUND,
            () if is_unsized => "its size is unknown",
            () => return None,
        })
    }

    /// Whether the instruction's terms tell all that it does to memory, in no special order.
    pub fn is_plain(&self, inst: Inst) -> bool {
        !self.meaning.effects(inst).intersects(Effects::ORDERED | Effects::UNTOLD | Effects::CALL)
            && !self.memory.footprint(inst).is_some_and(|footprint| footprint.is_ordered())
    }

    pub fn find_clobber(
        &mut self,
        term: Term,
        from: State,
        query: &Query,
        at_end_of: Option<Block>,
    ) -> State {
        let clobber = self.memory.walk(from, query, &mut self.recorder.sink);
        if at_end_of.is_none() && from == self.memory.ssa().before(query.inst) {
            self.reads.clobbers[query.inst] = Some(clobber);
        }
        self.recorder.emit(|| Event::Clobber { term, at_end_of, from, query: query.clone().into(), clobber });
        clobber
    }

    /// The clobber of a read, passing a store that can only write back what the read's address holds.
    pub fn clobber_of_read(&mut self, read: &Read, from: State, at_end_of: Option<Block>) -> State {
        let clobber = self.find_clobber(read.load, from, &read.query, at_end_of);
        let State::Def(store) = clobber else { return clobber };
        let Some(loaded_in) = self.state_written_back(store, read) else { return clobber };
        if self.memory.walk(self.memory.ssa().before(store), &read.query, &mut self.recorder.sink)
            != loaded_in
        {
            return clobber;
        }
        self.recorder.emit(|| Event::WrittenBack { term: read.load, store, clobber: loaded_in });
        loaded_in
    }

    /// The state in which the value that a store writes was loaded from the read's own address.
    fn state_written_back(&self, store: Inst, read: &Read) -> Option<State> {
        let &[term] = self.meaning.terms_of(store) else { return None };
        let (Op::Store, &[_, value]) = (&self.meaning[term].op, &self.meaning[term].args[..]) else {
            return None;
        };
        let stored = &self.table[self.number_of(Holder::Term(value))].expression;
        let Address { root, offset } = self.table[read.pointer].address;
        let is_reload = stored.operator == Operator::Load { offset, space: read.space, is_atomic: false }
            && stored.operands[0] == root
            && stored.ty == read.ty;
        stored.state.filter(|_| is_reload && self.overlaps_wholly_or_not(term, read))
    }

    pub fn number_of_read(&mut self, read: &Read, clobber: State) -> Number {
        let Address { root, offset } = self.table[read.pointer].address;
        let operator = Operator::Load { offset, space: read.space, is_atomic: read.is_atomic };
        self.table.number(Expression {
            state: Some(clobber),
            ..Expression::new(operator, read.ty.clone(), &[root])
        })
    }

    pub fn leader_or_supply(&mut self, read: &Read, clobber: State, position: Position) -> Option<Supply> {
        let number = self.number_of_read(read, clobber);
        let leader = self
            .holder_of(number, position)
            .map(|holder| Supply { is_same_load: true, ..Supply::whole(holder, Reason::SameNumber) });
        leader.or_else(|| self.find_supply(read, clobber, position))
    }

    /// What has the bits at a position, other than a leader of the read's own number.
    pub fn find_supply(&mut self, read: &Read, clobber: State, position: Position) -> Option<Supply> {
        if let State::Def(writer) = clobber
            && let Some(supply) =
                self.written_by(writer, read).or_else(|| self.stored_either_way(writer, read))
        {
            return Some(supply);
        }
        self.initial_contents(read, clobber).or_else(|| self.earlier_load(read, clobber, position))
    }

    /// A load of another type, size or tag has another number, but may have read the same bytes.
    fn earlier_load(&self, read: &Read, clobber: State, position: Position) -> Option<Supply> {
        let Address { root, offset } = self.table[read.pointer].address;
        let mut starts = SmallVec::from([0, 1, 3, 7, 15].map(|low| offset & !low));
        starts.dedup();
        starts.into_iter().find_map(|start| {
            let loads = self.reads.staying.get(&Address { root, offset: start })?;
            loads.iter().rev().take(MOST_EARLIER_LOADS).find_map(|&load| {
                let inst =
                    self.meaning[load].inst.filter(|_| self.meaning.address_space(load) == read.space)?;
                let is_current = Position::after(self.function, inst)
                    .dominates(position, self.cx.dominators())
                    && self.is_after(inst, clobber);
                let part =
                    is_current.then(|| self.part_of(load, &self.type_of(load), offset - start, read))??;
                // One poison byte makes all of a load poison, but not the bytes or the lanes beside it.
                let is_as_defined = matches!(part, Part::Whole | Part::Lane(_))
                    || (read.ty.vector().is_none()
                        && self.size_of(&self.type_of(load)) == self.size_of(&read.ty))
                    || self.function.is_mir()
                    || self.function[inst].attachment("noundef").is_some();
                let holder = self.draft.current(Holder::Term(load));
                is_as_defined.then_some(Supply {
                    holder,
                    part,
                    reason: Reason::Forwarded(inst),
                    is_same_load: true,
                })
            })
        })
    }

    /// Of two things that dominate one position: whether the state arose no later than the instruction.
    pub fn is_after(&self, inst: Inst, state: State) -> bool {
        let from = match state {
            State::Def(writer) => Position::after(self.function, writer),
            _ => Position::start_of(state.block(self.function)),
        };
        from.dominates(Position::after(self.function, inst), self.cx.dominators())
    }
}
