//! Runs a function by evaluating its meaning, so IR and every target's MIR run the same way.
//!
//! A run is one of the executions that the LangRef allows. Poison is tracked exactly, and undefined
//! behaviour ends the run. Undefined bits get values of our choosing. What has no meaning becomes an
//! unknown value, which stops the run only if a branch, an address or the result depends on it.
//!
//! Memory is one flat space in which every address can be used. Pointers have no provenance, so
//! going out of an object's bounds is not noticed.

mod command;
mod datum;
mod globals;
mod machine;
mod memory;
mod operations;
#[cfg(test)]
mod tests;

pub(crate) use command::{ABOUT, run};
use cranelift_entity::SecondaryMap;
pub(crate) use datum::Datum;
use irlens_ir::{Block, Inst, Int};
pub(crate) use memory::Memory;

use crate::context::Context;
use crate::meaning::{Op, Term};

#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    /// Numbers for some of the [`input_terms`], each cut or zero-extended to its term's width.
    /// Any other pointer gets memory of its own, and any other number is 0.
    pub values: Vec<(Term, Int)>,
    /// With a seed, undefined bits, unwritten memory and inputs that were not given are
    /// pseudo-random rather than 0. Unwritten memory depends only on the seed and the address.
    pub noise: Option<u64>,
    /// How many instructions may run.
    pub step_limit: u64,
}

impl Default for Inputs {
    fn default() -> Inputs {
        Inputs { values: Vec::new(), noise: None, step_limit: 100_000 }
    }
}

/// Watches the function that was asked for, not those that it calls.
pub(crate) trait Observer {
    /// Control enters a block, before its PHIs are evaluated.
    fn enter(&mut self, _block: Block, _from: Option<Block>) {}

    /// A term has been evaluated.
    fn term(&mut self, _term: Term, _value: &Datum) {}

    /// A term reads or writes these bytes.
    fn access(&mut self, _term: Term, _address: u64, _length: u64, _writes: bool) {}

    /// Stands in for a function that the text does not define, at any depth of calls. None stops the run.
    fn external_call(&mut self, _name: &str, _arguments: &[Datum], _memory: &mut Memory) -> Option<Datum> {
        None
    }
}

impl Observer for () {}

pub(crate) struct Outcome {
    /// Each term's last value.
    pub values: SecondaryMap<Term, Option<Datum>>,
    pub end: End,
    /// The instruction that was running at the end.
    pub at: Option<Inst>,
    pub steps: u64,
    pub memory: Memory,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum End {
    Returned(Option<Datum>),
    /// The program did this, which is undefined behaviour.
    Undefined(&'static str),
    StepLimit,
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
