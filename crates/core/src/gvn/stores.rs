//! Stores: their numbers, and those that write what memory already holds.

use irlens_ir::{Inst, Type};

use super::draft::{Holder, Reason};
use super::loads::{Part, Read, Supply};
use super::pass::Pass;
use super::scoped::Position;
use super::table::{Expression, Operator};
use crate::meaning::{Op, Term};
use crate::memory::State;

impl Pass<'_> {
    pub fn visit_store(&mut self, inst: Inst, term: Term) {
        let (position, is_plain) =
            (Position::before(self.function, inst), self.why_access_is_unique(inst, term).is_none());
        if self.switches.numbers_stores {
            let number = match self.expression(term, position).filter(|_| is_plain) {
                Some(expression) => {
                    let clobber = self.find_clobber(
                        term,
                        self.memory.ssa().before(inst),
                        &self.memory.query(inst),
                        None,
                    );
                    self.table.number(Expression { state: Some(clobber), is_part: false, ..expression })
                }
                None => self.unique(term),
            };
            self.assign(term, number);
        }
        if is_plain && !self.function.is_mir() && !self.meaning.is_atomic(self.function, term) {
            let value = self.operand(self.meaning[term].args[1], position);
            if self.is_already_there(inst, term, value) == Some(true) {
                self.replace(term, value, Reason::AlreadyThere);
            }
        }
    }

    fn is_already_there(&mut self, inst: Inst, store: Term, value: Holder) -> Option<bool> {
        let (function, position) = (self.function, Position::before(self.function, inst));
        let (pointer, space) = (self.meaning[store].args[0], self.meaning.address_space(store));
        let (address, number) =
            (self.table[self.operand_number(pointer, position)].address, self.number_of(value));
        let expression = self.table[number].expression.clone();
        let is_reload = expression.operator
            == Operator::Load { offset: address.offset, space, is_atomic: false }
            && expression.operands[0] == address.root;
        if self.reads.stored.insert((address, number)) && !is_reload {
            return None;
        }
        // A store may change the type of memory, so the walk goes without its tags.
        let read = Read {
            load: store,
            ty: expression.ty.clone(),
            is_atomic: false,
            pointer: number,
            space,
            query: self.memory.query(inst),
            copies: 0,
        };
        let read =
            self.read_through(&read, pointer, 0, position, false).filter(|read| read.ty != Type::Unknown)?;
        let clobber = self.memory.walk(self.memory.ssa().before(inst), &read.query, &mut self.recorder.sink);
        let supply =
            self.leader_or_supply(&read, clobber, position).filter(|supply| supply.part == Part::Whole)?;
        let source = match (supply.reason, supply.holder) {
            (Reason::Forwarded(source), _) => source,
            (Reason::SameNumber, Holder::Term(load)) => self.meaning[load].inst?,
            _ => return None,
        };
        let tag = |inst: Inst| function[inst].attachment("tbaa");
        Some(supply.holder == value && tag(source) == tag(inst))
    }

    /// If a store that may alias a read writes what the read's address held before, the read gives that either way.
    pub fn stored_either_way(&mut self, store: Inst, read: &Read) -> Option<Supply> {
        let &[term] = self.meaning.terms_of(store) else { return None };
        let (Op::Store, &[_, value]) = (&self.meaning[term].op, &self.meaning[term].args[..]) else {
            return None;
        };
        let value = self.operand(value, Position::before(self.function, store));
        if !self.reads.stored.contains(&(self.table[read.pointer].address, self.number_of(value)))
            || !self.overlaps_wholly_or_not(term, read)
        {
            return None;
        }
        let State::Def(earlier) =
            self.memory.walk(self.memory.ssa().before(store), &read.query, &mut self.recorder.sink)
        else {
            return None;
        };
        self.written_by(earlier, read).filter(|supply| supply.holder == value && supply.part == Part::Whole)
    }

    /// Two accesses of one type that are aligned to its size touch the same bytes, or none in common.
    pub fn overlaps_wholly_or_not(&self, store: Term, read: &Read) -> bool {
        let size = self
            .size_of(&read.ty)
            .filter(|size| size.is_power_of_two() && self.type_of(self.meaning[store].args[1]) == read.ty);
        let is_aligned = |access| size.is_some() && self.meaning.alignment(self.function, access) >= size;
        is_aligned(store)
            && is_aligned(read.load)
            && !read.is_atomic
            && read.copies == 0
            && self.meaning[store].inst.is_some_and(|inst| self.is_plain(inst))
    }
}
