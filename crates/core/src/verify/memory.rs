//! Memory as the history of its changes. A read looks back through them, and chooses by comparing addresses.
//!
//! Both functions share the histories, so what they change in the same way is one history, and needs no comparing.

use std::collections::BTreeSet;
use std::rc::Rc;

use irlens_ir::IntPredicate;
use rustc_hash::FxHashMap;

use super::bytes::Bytes;
use super::objects::{CALL_NUMBER_BITS, Objects};
use super::provenance::{self, Base, OBJECT_BITS};
use crate::operation::Arithmetic;
use crate::solver::Word;

/// A history is newer than those that it continues.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Memory(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub object: Word,
    pub address: Word,
    /// If the address is no multiple of it, the run has undefined behaviour, and nothing that it reads matters.
    pub align: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    Store(Place, Bytes),
    /// So many bytes get this one; with no length, the whole object does.
    Fill(Place, Option<Word>, Bytes),
    /// To the first place, from the second.
    Move(Place, Word, Place),
    /// The call with this number may write what it reaches.
    Call(Word, Rc<Reached>),
    /// Where the condition holds, the history is this one instead.
    Merge(Word, Memory),
}

/// What a callee reads, or what it writes.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Reached {
    /// Whether it goes to objects that it is not given.
    pub elsewhere: Word,
    /// For each local, whether it is among those.
    pub escaped: Vec<Word>,
    /// The objects that it is given, each with whether it goes there.
    pub given: Vec<(Word, Word)>,
}

/// A byte that the function finds at its start, or that a call may leave.
pub(super) struct ForeignByte {
    /// 0 for the start.
    pub call: Word,
    pub place: Place,
    pub byte: Bytes,
    pub is_there: Word,
    /// All that is free about it. Zero is a plain 0 that no call writes.
    pub choice: Word,
}

pub(super) struct World<'a> {
    pub objects: Objects<'a>,
    /// The first history is the one with no change.
    changes: Vec<Option<(Memory, Change)>>,
    known: FxHashMap<(Memory, Change), Memory>,
    read: FxHashMap<(Memory, Place, u32), Bytes>,
    pub foreign: Vec<ForeignByte>,
    /// How many changes reads have looked at.
    pub work: usize,
}

impl Reached {
    pub fn includes(&self, objects: &Objects, object: Word) -> Word {
        let formulas = objects.formulas;
        let is_public = formulas.or(
            formulas.not(provenance::is_local(formulas, object)),
            objects.has_escaped(object, &self.escaped),
        );
        let is_given =
            self.given.iter().map(|&(given, goes)| formulas.and(goes, formulas.equal(given, object)));
        formulas.any(is_given.chain([formulas.and(self.elsewhere, is_public)]))
    }
}

impl<'a> World<'a> {
    pub fn new(objects: Objects<'a>) -> World<'a> {
        World {
            objects,
            changes: vec![None],
            known: FxHashMap::default(),
            read: FxHashMap::default(),
            foreign: Vec::new(),
            work: 0,
        }
    }

    pub fn changed(&mut self, before: Memory, change: Change) -> Memory {
        if matches!(change, Change::Merge(_, other) if other == before) {
            return before;
        }
        *self.known.entry((before, change)).or_insert_with_key(|key| {
            self.changes.push(Some(key.clone()));
            Memory(self.changes.len() - 1)
        })
    }

    /// It recurses only for a move, of which a function may have few.
    pub fn read(&mut self, memory: Memory, place: Place, length: u32) -> Bytes {
        let (mut needed, mut waiting) = (BTreeSet::new(), vec![memory]);
        while let Some(next) = waiting.pop() {
            if self.read.contains_key(&(next, place, length)) || !needed.insert(next) {
                continue;
            }
            match &self.changes[next.0] {
                Some((before, Change::Merge(_, other))) => waiting.extend([before, other]),
                Some((before, change)) if !self.covers(change, place, length) => waiting.push(*before),
                _ => {}
            }
        }
        self.work += needed.len();
        for history in needed {
            let bytes = match self.changes[history.0].clone() {
                Some((before, change)) => {
                    let older = self.read.get(&(before, place, length)).copied();
                    self.through(
                        before,
                        &change,
                        place,
                        older.unwrap_or_else(|| Bytes::zeros(self.objects.formulas, length)),
                    )
                }
                None => self.at_start(place, length),
            };
            self.read.insert((history, place, length), bytes);
        }
        self.read[&(memory, place, length)]
    }

    /// Whether a change surely decides all of these bytes.
    fn covers(&self, change: &Change, place: Place, length: u32) -> bool {
        let formulas = self.objects.formulas;
        match *change {
            Change::Fill(filled, None, _) => filled.object == place.object,
            Change::Store(stored, bytes) if stored.object == place.object => {
                let offset = formulas
                    .as_number(formulas.sub(place.address, stored.address))
                    .and_then(|offset| offset.to_u64());
                offset.is_some_and(|offset| {
                    offset.saturating_add(length.into()) <= bytes.length(formulas).into()
                })
            }
            _ => false,
        }
    }

    fn at_start(&mut self, place: Place, length: u32) -> Bytes {
        let (formulas, is_local) =
            (self.objects.formulas, provenance::is_local(self.objects.formulas, place.object));
        let start = formulas.unsigned(CALL_NUMBER_BITS, 0);
        Bytes::undef(formulas, length).map(formulas, 1, |old, offset| {
            self.foreign_byte(start, self.moved(place, offset), formulas.not(is_local), &[], old)
        })
    }

    fn through(&mut self, before: Memory, change: &Change, place: Place, older: Bytes) -> Bytes {
        let (formulas, length) = (self.objects.formulas, older.length(self.objects.formulas));
        let offset_in = |written: Place, offset: u32| {
            formulas.sub(
                formulas
                    .add(place.address, formulas.unsigned(formulas.width_of(place.address), offset.into())),
                written.address,
            )
        };
        let is_within = |written: Place, offset: u32, count: Word| {
            formulas.and(
                formulas.equal(written.object, place.object),
                formulas.compare(IntPredicate::Ult, &offset_in(written, offset), &count),
            )
        };
        match *change {
            Change::Merge(condition, other) => {
                Bytes::select(formulas, condition, self.read[&(other, place, length)], older)
            }
            Change::Store(written, _) | Change::Fill(written, ..) | Change::Move(written, ..)
                if formulas.is_false(formulas.equal(written.object, place.object)) =>
            {
                older
            }
            Change::Store(written, bytes) => self.overlaid(older, place, written, bytes),
            Change::Fill(written, None, byte) => Bytes::select(
                formulas,
                formulas.equal(written.object, place.object),
                Bytes::joined(formulas, &vec![byte; length as usize]),
                older,
            ),
            Change::Fill(written, Some(count), byte) => older.map(formulas, 1, |old, offset| {
                Bytes::select(formulas, is_within(written, offset, count), byte, old)
            }),
            Change::Move(written, count, source) => {
                let moved = self.read(
                    before,
                    Place {
                        address: formulas.add(source.address, offset_in(written, 0)),
                        align: 1,
                        ..source
                    },
                    length,
                );
                older.map(formulas, 1, |old, offset| {
                    Bytes::select(
                        formulas,
                        is_within(written, offset, count),
                        moved.slice(formulas, offset, 1),
                        old,
                    )
                })
            }
            Change::Call(number, ref reached) => {
                let may_write = formulas.but_not(
                    reached.includes(&self.objects, place.object),
                    self.objects.extent(place.object, 0).is_read_only,
                );
                older.map(formulas, 1, |old, offset| {
                    self.foreign_byte(number, self.moved(place, offset), may_write, &reached.escaped, old)
                })
            }
        }
    }

    /// What a read gives if these bytes were stored over what it would have given.
    pub fn overlaid(&self, older: Bytes, read: Place, written: Place, bytes: Bytes) -> Bytes {
        let (formulas, width) = (self.objects.formulas, self.objects.width);
        let (is_same, distance) =
            (formulas.equal(read.object, written.object), formulas.sub(read.address, written.address));
        let (length, stored) = (older.length(formulas), bytes.length(formulas));
        // Pieces of this size coincide or lie apart.
        let known = formulas.as_number(distance);
        let steps =
            known.as_ref().map_or(read.align.min(written.align).trailing_zeros(), |it| it.trailing_zeros());
        let size = 1 << steps.min((length | stored).trailing_zeros());
        older.map(formulas, size, |old, offset| {
            let sources = match known
                .as_ref()
                .map(|it| it.add(&irlens_ir::Int::new(width, offset.into())).at_most(stored))
            {
                Some(source) => source..(source + 1).min(stored),
                None => 0..stored,
            };
            sources.step_by(size as usize).fold(old, |other, source| {
                let coincides = formulas
                    .equal(distance, formulas.unsigned(width, u64::from(source).wrapping_sub(offset.into())));
                Bytes::select(
                    formulas,
                    formulas.and(is_same, coincides),
                    bytes.slice(formulas, source, size),
                    other,
                )
            })
        })
    }

    fn moved(&self, place: Place, offset: u32) -> Place {
        let formulas = self.objects.formulas;
        Place {
            address: formulas.add(place.address, formulas.unsigned(self.objects.width, offset.into())),
            ..place
        }
    }

    /// Any byte may be part of a pointer, may be poison, and by a call may be left as it was.
    fn foreign_byte(
        &mut self,
        call: Word,
        place: Place,
        may_be_there: Word,
        escaped: &[Word],
        old: Bytes,
    ) -> Bytes {
        let formulas = self.objects.formulas;
        if formulas.is_false(may_be_there) {
            return old;
        }
        let choice = formulas.apply("byte".into(), &[call, place.object, place.address], 10 + OBJECT_BITS);
        let object = self.objects.reachable(formulas.extract(choice, 10, OBJECT_BITS), escaped);
        let provenance = if self.objects.is_flat {
            provenance::of_number(formulas)
        } else {
            provenance::of_pointer(formulas, object, Base::Other)
        };
        let byte = Bytes {
            bits: formulas.extract(choice, 0, 8),
            is_poison: formulas.extract(choice, 8, 1),
            is_undef: formulas.truth(false),
            provenance,
        };
        let is_there = formulas.and(
            may_be_there,
            formulas.or(formulas.truth(formulas.is_false(call)), formulas.extract(choice, 9, 1)),
        );
        self.foreign.push(ForeignByte { call, place, byte, is_there, choice });
        Bytes::select(formulas, is_there, byte, old)
    }
}
