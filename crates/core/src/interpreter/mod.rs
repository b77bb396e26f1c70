//! Runs a function by evaluating its meaning, so IR and every target's MIR run the same way.
//!
//! A run is one of the executions that the LangRef allows. Poison is tracked exactly, and undefined
//! behaviour ends the run. Undefined bits get values of our choosing. What has no meaning becomes an
//! unknown value, which stops the run only if a branch, an address or the result depends on it.
//!
//! Memory is one flat space. In IR, a pointer that is derived from an `alloca`, a global or a given buffer remembers
//! that object, and cannot leave it. Any other address can be used. Bytes that the text does not decide, such as
//! those of a global that is defined elsewhere, are unknown.

mod access;
mod aggregates;
mod calls;
mod contracts;
mod datum;
mod floats;
mod globals;
mod history;
mod literals;
mod machine;
mod memory;
mod operations;
mod settings;
pub(crate) mod show;
mod slots;
#[cfg(test)]
mod tests;

use cranelift_entity::SecondaryMap;
use irlens_ir::Name;
use irlens_ir::{Block, Inst, Int};

pub(crate) use self::access::required_alignment;
pub(crate) use self::aggregates::{member_types, overflow_operation};
pub(crate) use self::contracts::lifetime_marker;
pub(crate) use self::datum::Datum;
pub(crate) use self::floats::{is_nan, spelled};
pub(crate) use self::globals::{final_initializer, resolve};
pub(crate) use self::memory::Memory;
pub(crate) use self::settings::{ABOUT, Replay};
pub(crate) use self::show::{run, shown};
use crate::context::Context;
use crate::meaning::{Op, Term};
use crate::report::Place;

#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    /// Numbers for some of the [`input_terms`], each cut or zero-extended to its term's width.
    /// Any other pointer gets memory of its own, and any other number is 0.
    pub values: Vec<(Term, Int)>,
    /// The inputs that are poison instead.
    pub poison: Vec<Term>,
    /// Inputs that are not one number in every lane.
    pub data: Vec<(Term, Datum)>,
    /// Pointers to objects that hold just these numbers.
    pub buffers: Vec<(Term, Vec<Int>)>,
    /// What every call of a function without a body gives. It is otherwise skipped.
    pub results: Vec<(Name, Datum)>,
    /// Objects that are there from the start.
    pub objects: Vec<Placed>,
    /// What some bytes hold at the start, each by its address.
    pub bytes: Vec<(u64, Datum)>,
    /// With a seed, undefined bits, unwritten memory and inputs that were not given are
    /// pseudo-random rather than 0. Unwritten memory depends only on the seed and the address.
    pub noise: Option<u64>,
    /// How many instructions may run.
    pub step_limit: u64,
    /// Whether to go on past a call that cannot be run. Its result, and the objects whose addresses
    /// it is given, become unknown. It is assumed to return, and to write nothing else.
    pub skips_calls: bool,
    pub stop: Option<Stop>,
}

#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub addresses: std::ops::Range<u64>,
    pub is_constant: bool,
    /// The global that it is.
    pub name: Option<Name>,
}

/// A run ends once it has computed a value so often, or reached an instruction so often.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub at: Place,
    pub count: u64,
}

impl Default for Inputs {
    fn default() -> Inputs {
        Inputs {
            values: Vec::new(),
            poison: Vec::new(),
            data: Vec::new(),
            buffers: Vec::new(),
            results: Vec::new(),
            objects: Vec::new(),
            bytes: Vec::new(),
            noise: None,
            step_limit: 100_000,
            skips_calls: false,
            stop: None,
        }
    }
}

/// What a run that stopped here would show.
pub(crate) struct Arrival<'a> {
    /// From 1.
    pub count: u64,
    pub values: &'a SecondaryMap<Term, Option<Datum>>,
    pub steps: u64,
    pub skipped_calls: u64,
}

/// Watches the function that was asked for, not those that it calls.
pub(crate) trait Observer {
    /// Control enters a block, before its PHIs are evaluated.
    fn enter(&mut self, _block: Block, _from: Option<Block>) {}

    /// The run is at the place of [`Inputs::stop`], whether or not it stops this time.
    fn arrive(&mut self, _arrival: Arrival) {}

    /// A term has been evaluated.
    fn term(&mut self, _term: Term, _value: &Datum) {}

    /// A term reads or writes these bytes.
    fn access(&mut self, _term: Term, _address: u64, _length: u64, _writes: bool) {}

    /// The bits for a `freeze` of poison or for what is undefined, if they are not to be the run's own choice.
    fn choose(&mut self, _term: Term) -> Option<Int> {
        None
    }

    /// The address for an `alloca`, if it is not to be the run's own choice.
    fn place(&mut self, _alloca: Term) -> Option<u64> {
        None
    }
    /// Stands in for a function that the text does not define, at any depth of calls.
    fn external_call(&mut self, _name: &str, _arguments: &[Datum], _memory: &mut Memory) -> Option<Datum> {
        None
    }
}

impl Observer for () {}

pub(crate) struct Outcome {
    /// Each term's last value.
    pub values: SecondaryMap<Term, Option<Datum>>,
    pub end: End,
    /// The last instruction that began to run.
    pub at: Option<Inst>,
    pub steps: u64,
    pub memory: Memory,
    pub skipped_calls: u64,
    /// It is stuck at a call that [`Inputs::skips_calls`] would pass.
    pub could_skip: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum End {
    Returned(Option<Datum>),
    /// The program did this, which is undefined behaviour.
    Undefined(&'static str),
    StepLimit,
    /// At [`Inputs::stop`].
    Stopped,
    /// We cannot go on, for this cause.
    Stuck(String),
}

/// The arguments, free values and incoming registers.
pub(crate) fn input_terms<'a>(cx: &'a Context) -> impl Iterator<Item = Term> + 'a {
    let meaning = cx.meaning();
    meaning.given().iter().copied().filter(|&term| matches!(meaning[term].op, Op::Argument | Op::Register(_)))
}

pub(crate) fn execute(cx: &Context, inputs: &Inputs, observer: &mut dyn Observer) -> Outcome {
    machine::Machine::new(cx.module(), inputs, observer).run(cx)
}
