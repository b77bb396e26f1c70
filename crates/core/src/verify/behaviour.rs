//! All that the runs of one function do, as formulas.

use std::rc::Rc;

use irlens_ir::{Inst, Name};

use super::memory::{Change, Memory, Reached, World};
use super::objects::Objects;
use super::provenance;
use super::values::Scalars;
use crate::meaning::Term;
use crate::operation::Arithmetic;
use crate::solver::Word;

#[derive(Default)]
pub(super) struct Behaviour {
    /// A run has undefined behaviour if any of these holds.
    pub traps: Vec<Word>,
    /// And it goes round a loop more often than is followed if any of these does.
    pub cuts: Vec<Word>,
    /// None if no run returns.
    pub ending: Option<Ending>,
    pub calls: Vec<Call>,
    pub accesses: Vec<Touch>,
    pub choices: Vec<Choice>,
    pub claims: Vec<Claim>,
    /// Where one holds, a real run may not go as the formulas say, so no counterexample may rest on it.
    pub doubts: Vec<(String, Word)>,
    /// Each time that a watched term is noted: its place among those, the condition, and its value.
    pub sightings: Vec<(usize, Word, Scalars)>,
}

pub(super) struct Ending {
    pub guard: Word,
    pub result: Scalars,
    pub memory: Memory,
}

/// A call or a volatile access.
pub(super) struct Call {
    pub inst: Inst,
    pub guard: Word,
    pub callee: Callee,
    pub result: Scalars,
    /// None if no one can tell that it was made.
    pub event: Option<Event>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Callee {
    Named(Name),
    Address(Word),
    Volatile,
}

pub(super) struct Event {
    /// From 1, in the order of a run.
    pub number: Word,
    /// The call's type, and how its values are passed.
    pub convention: String,
    pub arguments: Scalars,
    pub memory: Memory,
    pub reads: Rc<Reached>,
    /// The callee does not return.
    pub is_last: Word,
}

/// An access to memory.
pub(super) struct Touch {
    pub guard: Word,
    pub provenance: Word,
    pub address: Word,
    pub length: Word,
    pub writes: bool,
    /// It stands for the access's metadata on aliasing, if it has any.
    pub alias_tag: Option<u64>,
    /// The number of its `!tbaa` node.
    pub type_tag: Option<u32>,
}

impl Touch {
    /// Whether a run makes both, to a common byte, and one writes.
    pub fn conflicts(&self, other: &Touch, objects: &Objects) -> Word {
        let formulas = objects.formulas;
        let [own, others] = [self, other].map(|it| provenance::object(formulas, it.provenance));
        let may = formulas.all([
            formulas.truth(self.writes || other.writes),
            formulas.equal(own, others),
            self.guard,
            other.guard,
        ]);
        if formulas.is_false(may) {
            may
        } else {
            formulas.but_not(may, objects.are_apart([self, other].map(|it| (it.address, it.length))))
        }
    }
}

/// Bits that a run may choose: those of a `freeze` of poison, or of one use of what is undefined.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub term: Term,
    pub bits: Word,
    /// Whether the run comes to make it.
    pub is_made: Word,
    /// What the bits would be if the operand were not poison.
    pub natural: Option<Word>,
    /// For a use, the bits of the choice that it makes anew.
    pub renews: Option<Word>,
}

/// Something that the text says and that is not modelled, such as `!tbaa`. If it is untrue, the run may have undefined
/// behaviour. So the second function may say only what the first says too, on the same run.
pub(super) struct Claim {
    pub what: String,
    pub detail: String,
    pub when: Word,
    /// What it is said of.
    pub subject: Vec<Word>,
}

/// What a run carries along its path, besides its values.
#[derive(Clone)]
pub(super) struct State {
    pub memory: Memory,
    /// How many calls others have seen, and the number of the last that may have freed something.
    pub calls: Word,
    pub last_freeing: Word,
    /// Every call so far has returned.
    pub is_running: Word,
    /// For each local.
    pub escaped: Vec<Word>,
    pub is_alive: Vec<Word>,
}

impl State {
    /// One of the states, by the first condition that holds; the last if none does.
    pub fn merged<'s>(
        world: &mut World,
        mut choices: impl DoubleEndedIterator<Item = (Word, &'s State)>,
    ) -> Option<State> {
        let (formulas, last) = (world.objects.formulas, choices.next_back()?.1.clone());
        Some(choices.rfold(last, |otherwise, (condition, then)| {
            let one = |then: &Word, otherwise: &Word| formulas.select(&condition, then, otherwise);
            let each = |then: &[Word], otherwise: &[Word]| {
                then.iter().zip(otherwise).map(|(then, otherwise)| one(then, otherwise)).collect()
            };
            State {
                memory: world.changed(otherwise.memory, Change::Merge(condition, then.memory)),
                calls: one(&then.calls, &otherwise.calls),
                last_freeing: one(&then.last_freeing, &otherwise.last_freeing),
                is_running: one(&then.is_running, &otherwise.is_running),
                escaped: each(&then.escaped, &otherwise.escaped),
                is_alive: each(&then.is_alive, &otherwise.is_alive),
            }
        }))
    }
}
