//! Control flow: blocks, PHIs and branches.

use cranelift_entity::SecondaryMap;
use irlens_ir::Type;
use irlens_ir::ValueKind;
use irlens_ir::{Block, Inst, Int, Module, Name, Opcode, Operand};
use rustc_hash::FxHashMap;

use super::calls::Callee;
use super::contracts::keeping;
use super::globals::Globals;
use super::slots::Slots;
use super::{Arrival, Datum, End, Inputs, Memory, Observer, Outcome};
use crate::context::Context;
use crate::meaning::Contract;
use crate::meaning::{Effects, Exit, Op, Term};
use crate::report::Place;

/// So many operands or cases count as one more step, so that the limit bounds the time.
const WORK_PER_STEP: u64 = 128;
/// So do so many words of a result, so that it bounds the memory too.
const WORDS_PER_STEP: u64 = 16;

/// What outlives a call.
pub(super) struct Machine<'m, 'r> {
    pub inputs: &'r Inputs,
    pub observer: &'r mut dyn Observer,
    pub memory: Memory,
    pub globals: Globals<'m>,
    pub dice: Option<fastrand::Rng>,
    /// The incoming registers that have been filled from the seed.
    pub noisy_registers: Vec<(Name, Int)>,
    pub depth: usize,
    pub callees: FxHashMap<Name, Callee<'m>>,
    pub skipped_calls: u64,
    pub could_skip: bool,
    /// How often the place to stop at has been reached.
    arrivals: u64,
    steps: u64,
}

/// One running function.
pub(super) struct Frame<'f, 'm> {
    pub cx: &'f Context<'m>,
    pub slots: Slots,
    pub values: SecondaryMap<Term, Option<Datum>>,
    at: Option<Inst>,
}

impl<'f, 'm> Frame<'f, 'm> {
    pub fn new(cx: &'f Context<'m>) -> Frame<'f, 'm> {
        Frame { cx, slots: Slots::default(), values: SecondaryMap::new(), at: None }
    }

    pub fn get(&self, term: Term) -> Datum {
        self.values[term]
            .clone()
            .unwrap_or_else(|| Datum::Unknown("a value is used before it is defined".into()))
    }

    /// None for a term that is no value.
    pub fn type_of(&self, term: Term) -> Option<&'f Type> {
        self.cx.meaning().value_of(term).map(|value| &self.cx.function()[value].ty)
    }

    /// A number that decides where control goes or what memory is touched.
    pub fn decisive(&self, term: Term, if_poison: &'static str) -> Result<Int, End> {
        match self.get(term) {
            Datum::Int(int) | Datum::Pointer(int, _) => Ok(int),
            Datum::Poison => Err(End::Undefined(if_poison)),
            Datum::Unknown(cause) => Err(End::Stuck(cause.to_string())),
            Datum::Vector(_) | Datum::Aggregate(_) => {
                Err(End::Stuck("a vector of addresses is not run".into()))
            }
        }
    }
}

impl<'m, 'r> Machine<'m, 'r> {
    pub fn new(module: &'m Module, inputs: &'r Inputs, observer: &'r mut dyn Observer) -> Machine<'m, 'r> {
        Machine {
            inputs,
            observer,
            memory: Memory::new(inputs.noise, module.is_big_endian()),
            globals: Globals::new(module, inputs.noise.is_some()),
            dice: inputs.noise.map(fastrand::Rng::with_seed),
            noisy_registers: Vec::new(),
            depth: 0,
            callees: FxHashMap::default(),
            skipped_calls: 0,
            could_skip: false,
            arrivals: 0,
            steps: 0,
        }
    }

    pub fn run(mut self, cx: &Context<'m>) -> Outcome {
        let mut frame = Frame::new(cx);
        self.inputs.objects.iter().for_each(|object| self.globals.put(&mut self.memory, object));
        self.inputs.bytes.iter().for_each(|(address, byte)| self.memory.poke(*address, byte));
        for (term, int) in &self.inputs.values {
            let shape = cx.meaning()[*term].shape;
            let Ok(value) =
                Datum::build::<std::convert::Infallible>(shape, |_| Ok(Datum::Int(int.resize(shape.width))));
            frame.values[*term] = Some(value);
        }
        self.inputs.poison.iter().for_each(|&term| frame.values[term] = Some(Datum::Poison));
        self.inputs.data.iter().for_each(|(term, value)| frame.values[*term] = Some(value.clone()));
        for (term, elements) in &self.inputs.buffers {
            frame.values[*term] = Some(self.buffer(cx.meaning()[*term].width(), elements));
        }
        let end = self.function(&mut frame).map_or_else(|end| end, End::Returned);
        let Machine { steps, memory, skipped_calls, could_skip, .. } = self;
        Outcome { values: frame.values, end, at: frame.at, steps, memory, skipped_calls, could_skip }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), End> {
        let spent = self.steps.saturating_add(steps);
        self.steps = spent.min(self.inputs.step_limit);
        if spent > self.inputs.step_limit { Err(End::StepLimit) } else { Ok(()) }
    }

    /// Ends the run if it has now been at this place as often as was asked.
    fn arrive(&mut self, frame: &Frame, is_here: impl FnOnce(Place) -> bool) -> Result<(), End> {
        let Some(stop) = self.inputs.stop.filter(|stop| self.depth == 0 && is_here(stop.at)) else {
            return Ok(());
        };
        self.arrivals += 1;
        let Machine { arrivals: count, steps, skipped_calls, .. } = *self;
        self.observer.arrive(Arrival { count, values: &frame.values, steps, skipped_calls });
        if self.arrivals == stop.count { Err(End::Stopped) } else { Ok(()) }
    }

    pub fn function(&mut self, frame: &mut Frame<'_, 'm>) -> Result<Option<Datum>, End> {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        for &term in meaning.given() {
            let value = frame.values[term].take().map_or_else(|| self.evaluate(frame, term), Ok)?;
            self.assign(frame, term, value)?;
        }
        for (place, &argument) in function.arguments.iter().enumerate() {
            self.under(&Contract::of_argument(function, place), frame.get(argument.into()))?;
        }
        self.arrive(frame, |place| place.value().is_some_and(|value| function.home(value).is_none()))?;
        if function.blocks.is_empty() {
            return Ok(None);
        }
        let (mut block, mut from) = (function.entry(), None);
        loop {
            self.enter(frame, block, from)?;
            for inst in function.insts_of(block) {
                self.instruction(frame, inst)?;
            }
            let next = match meaning.exit(block) {
                Exit::Jump(to) => *to,
                Exit::Branch { condition, then, otherwise } => {
                    if frame.decisive(*condition, "a branch on poison")?.is_zero() {
                        *otherwise
                    } else {
                        *then
                    }
                }
                Exit::Switch { value, cases, default } => {
                    let value = frame.decisive(*value, "a switch on poison")?;
                    self.spend(cases.len() as u64 / WORK_PER_STEP)?;
                    cases.iter().find(|(case, _)| *case == value).map_or(*default, |&(_, to)| to)
                }
                _ if self.skipped_calls > 0 && is_dead_end(frame.cx, block) => {
                    return Err(End::Stuck("the code ends here, so a skipped call does not return".into()));
                }
                Exit::Return(value) => {
                    let mut attributes = function.signature.iter().map(|it| &it.attributes.function);
                    if attributes.any(|list| frame.cx.module().find_attribute(list, "noreturn").is_some()) {
                        return Err(End::Undefined("a return from a `noreturn` function"));
                    }
                    return value
                        .map(|value| self.under(&Contract::of_result(function), frame.get(value)))
                        .transpose();
                }
                Exit::ReturnIf { condition, value, otherwise } => {
                    if !frame.decisive(*condition, "a branch on poison")?.is_zero() {
                        return Ok(value.map(|value| frame.get(value)));
                    }
                    *otherwise
                }
                Exit::Unreachable => return Err(End::Undefined("reaching `unreachable`")),
                Exit::Unknown => normal_destination(frame.cx, block)
                    .ok_or_else(|| End::Stuck("we cannot tell where control goes from here".into()))?,
            };
            (block, from) = (next, Some(block));
        }
    }

    /// A block's PHIs all read their inputs before any of them is written.
    fn enter(&mut self, frame: &mut Frame<'_, 'm>, block: Block, from: Option<Block>) -> Result<(), End> {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        if self.depth == 0 {
            self.observer.enter(block, from);
        }
        // An empty MIR block can loop on itself without running an instruction.
        self.spend(function[block].insts.is_empty().into())?;
        let spelled = function
            .insts_of(block)
            .take_while(|&inst| function.is_phi(inst) || meaning.effects(inst) == Effects::DEBUG);
        let terms = meaning.extra_phis(block).iter().chain(spelled.flat_map(|inst| meaning.terms_of(inst)));
        let input = |phi: Term| match meaning.incoming(phi).find(|&(_, block)| Some(block) == from) {
            Some((term, _)) => frame.get(term),
            None => Datum::Unknown("a PHI has no input for this edge".into()),
        };
        let arriving: Vec<(Term, Datum)> = terms
            .filter(|&&term| matches!(meaning[term].op, Op::Phi(_)))
            .map(|&phi| (phi, input(phi)))
            .collect();
        arriving.into_iter().try_for_each(|(phi, value)| self.assign(frame, phi, value))?;
        self.arrive(frame, |place| {
            place.value().is_some_and(|value| function[value].kind == ValueKind::Merge(block))
        })
    }

    fn instruction(&mut self, frame: &mut Frame<'_, 'm>, inst: Inst) -> Result<(), End> {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        self.arrive(frame, |place| place == inst.into())?;
        self.spend(1)?;
        frame.at = Some(inst);
        let (terms, effects) = (meaning.terms_of(inst), meaning.effects(inst));
        let is_direct_call =
            !function.is_mir() && terms.iter().any(|&term| matches!(meaning[term].op, Op::Call(_)));
        let is_untold = effects.contains(Effects::UNTOLD) && !is_direct_call;
        if function[inst].opcode == Opcode::Omitted {
            return Err(End::Stuck("the text leaves out the code that comes next".into()));
        } else if is_untold && effects.contains(Effects::CALL) {
            self.skip(frame, inst, "only direct calls in IR are run".into())?;
        } else if is_untold {
            return Err(End::Stuck(format!("we do not know all that `{}` does", function.opcode_name(inst))));
        }
        if function[inst].call().is_some() {
            self.heed_markers(frame, inst)?;
        }
        for &term in terms.iter().filter(|&&term| !matches!(meaning[term].op, Op::Phi(_))) {
            let value = self.evaluate(frame, term)?;
            self.assign(frame, term, value)?;
        }
        if is_untold {
            self.forget_what_is_passed(frame, inst);
        }
        self.arrive(frame, |place| {
            place.value().is_some_and(|value| function.definition(value) == Some(inst))
        })
    }

    fn assign(&mut self, frame: &mut Frame<'_, 'm>, term: Term, value: Datum) -> Result<(), End> {
        let data = &frame.cx.meaning()[term];
        let words = value.lanes().len() as u64 * u64::from(data.width().div_ceil(64));
        self.spend(data.args.len() as u64 / WORK_PER_STEP + words / WORDS_PER_STEP)?;
        let value = keeping(value, frame.cx.meaning().promises(term))?;
        if self.depth == 0 {
            self.observer.term(term, &value);
        }
        frame.values[term] = Some(value);
        Ok(())
    }
}

/// Where an `invoke` goes once its callee has returned.
fn normal_destination(cx: &Context, block: Block) -> Option<Block> {
    let function = cx.function();
    let invoke = function.last_inst(block).filter(|&last| function[last].opcode == Opcode::Invoke)?;
    function.operands_of(invoke).iter().find_map(Operand::block)
}

/// What follows a call that never returns: `unreachable`, or in MIR nothing at all.
fn is_dead_end(cx: &Context, block: Block) -> bool {
    let is_terminator = |last| cx.meaning().effects(last).contains(Effects::CONTROL);
    match cx.meaning().exit(block) {
        Exit::Return(_) => !cx.function().last_inst(block).is_some_and(is_terminator),
        exit => *exit == Exit::Unreachable,
    }
}
