//! Control flow: blocks, PHIs, branches and calls.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Inst, Int, Module, Name, Slot};
use rustc_hash::FxHashMap;

use super::globals::Globals;
use super::{Datum, End, Inputs, Memory, Observer, Outcome};
use crate::context::Context;
use crate::meaning::{Cause, Effects, Exit, Op, Promise, Term};

/// Calls are run by recursion, so their depth is bounded for wasm's small stack.
const DEEPEST_CALL: usize = 200;
/// So many operands, cases or words of a result count as one more step, so that the limit bounds the time.
const WORK_PER_STEP: u64 = 128;

/// What outlives a call.
pub(super) struct Machine<'m, 'r> {
    pub module: &'m Module,
    pub inputs: &'r Inputs,
    pub observer: &'r mut dyn Observer,
    pub memory: Memory,
    pub globals: Globals<'m>,
    pub dice: Option<fastrand::Rng>,
    pub depth: usize,
    callees: FxHashMap<Name, Option<Rc<Context<'m>>>>,
    steps: u64,
}

/// One running function.
pub(super) struct Frame<'f, 'm> {
    pub cx: &'f Context<'m>,
    pub slots: FxHashMap<Slot, u64>,
    values: SecondaryMap<Term, Option<Datum>>,
    at: Option<Inst>,
}

impl<'f, 'm> Frame<'f, 'm> {
    fn new(cx: &'f Context<'m>) -> Frame<'f, 'm> {
        Frame { cx, slots: FxHashMap::default(), values: SecondaryMap::new(), at: None }
    }

    pub fn get(&self, term: Term) -> Datum {
        self.values[term]
            .clone()
            .unwrap_or_else(|| Datum::Unknown("a value is used before it is defined".into()))
    }

    /// A number that decides where control goes or what memory is touched.
    pub fn decisive(&self, term: Term, if_poison: &'static str) -> Result<Int, End> {
        match self.get(term) {
            Datum::Int(int) => Ok(int),
            Datum::Poison => Err(End::Undefined(if_poison)),
            Datum::Unknown(cause) => Err(End::Stuck(cause.to_string())),
            Datum::Vector(_) => Err(End::Stuck("a vector of addresses is not run".into())),
        }
    }
}

impl<'m, 'r> Machine<'m, 'r> {
    pub fn new(module: &'m Module, inputs: &'r Inputs, observer: &'r mut dyn Observer) -> Machine<'m, 'r> {
        Machine {
            module,
            inputs,
            observer,
            memory: Memory::new(inputs.noise, module.is_big_endian()),
            globals: Globals::default(),
            dice: inputs.noise.map(fastrand::Rng::with_seed),
            depth: 0,
            callees: FxHashMap::default(),
            steps: 0,
        }
    }

    pub fn run(mut self, cx: &Context<'m>) -> Outcome {
        let mut frame = Frame::new(cx);
        for (term, int) in &self.inputs.values {
            let shape = cx.meaning()[*term].shape;
            let Ok(value) =
                Datum::build::<std::convert::Infallible>(shape, |_| Ok(Datum::Int(int.resize(shape.width))));
            frame.values[*term] = Some(value);
        }
        let end = self.function(&mut frame).map_or_else(|end| end, End::Returned);
        Outcome { values: frame.values, end, at: frame.at, steps: self.steps, memory: self.memory }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), End> {
        let spent = self.steps.saturating_add(steps);
        self.steps = spent.min(self.inputs.step_limit);
        if spent > self.inputs.step_limit { Err(End::StepLimit) } else { Ok(()) }
    }

    fn function(&mut self, frame: &mut Frame<'_, 'm>) -> Result<Option<Datum>, End> {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        for &term in meaning.given() {
            let value = frame.values[term].take().map_or_else(|| self.evaluate(frame, term), Ok)?;
            self.assign(frame, term, value)?;
        }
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
                Exit::Return(value) => return Ok(value.map(|value| frame.get(value))),
                Exit::Unreachable => return Err(End::Undefined("reaching `unreachable`")),
                Exit::Unknown => {
                    return Err(End::Stuck("we cannot tell where control goes from here".into()));
                }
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
        arriving.into_iter().try_for_each(|(phi, value)| self.assign(frame, phi, value))
    }

    fn instruction(&mut self, frame: &mut Frame<'_, 'm>, inst: Inst) -> Result<(), End> {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        frame.at = Some(inst);
        self.spend(1)?;
        let terms = meaning.terms_of(inst);
        let is_direct_call =
            !function.is_mir() && terms.iter().any(|&term| matches!(meaning[term].op, Op::Call(_)));
        if meaning.effects(inst).contains(Effects::UNTOLD) && !is_direct_call {
            let cause = match meaning.effects(inst).contains(Effects::CALL) {
                true => "only direct calls in IR are run".into(),
                false => format!("we do not know all that `{}` does", function.opcode_name(inst)),
            };
            return Err(End::Stuck(cause));
        }
        for &term in terms.iter().filter(|&&term| !matches!(meaning[term].op, Op::Phi(_))) {
            let value = self.evaluate(frame, term)?;
            self.assign(frame, term, value)?;
        }
        Ok(())
    }

    fn assign(&mut self, frame: &mut Frame<'_, 'm>, term: Term, mut value: Datum) -> Result<(), End> {
        let data = &frame.cx.meaning()[term];
        let words = value.lanes().len() * data.width().div_ceil(64) as usize;
        self.spend((data.args.len() + words) as u64 / WORK_PER_STEP)?;
        let promises = frame.cx.meaning().promises(term);
        if !promises.is_empty() {
            let keep = |lane: &Datum| match lane {
                Datum::Int(int) if !promises.iter().all(|promise| promise.is_kept_by(int)) => Datum::Poison,
                _ => lane.clone(),
            };
            value = if let Datum::Vector(lanes) = &value {
                Datum::Vector(lanes.iter().map(keep).collect())
            } else {
                keep(&value)
            };
            if promises.contains(&Promise::Defined) && value.lanes().contains(&Datum::Poison) {
                return Err(End::Undefined("poison in a `noundef` value"));
            }
        }
        if self.depth == 0 {
            self.observer.term(term, &value);
        }
        frame.values[term] = Some(value);
        Ok(())
    }

    pub fn call(
        &mut self,
        caller: &Context<'m>,
        name: &Name,
        arguments: &[(Datum, u32)],
    ) -> Result<Datum, End> {
        let read = || caller.sibling(self.module.last_definition(name)?).map(Rc::new);
        let callee = self.callees.entry(name.clone()).or_insert_with(read);
        let Some(callee) = callee.clone() else {
            let arguments: Vec<Datum> = arguments.iter().map(|(value, _)| value.clone()).collect();
            let result = self.observer.external_call(name, &arguments, &mut self.memory);
            return result.ok_or_else(|| End::Stuck(format!("the text has no body for `@{name}`")));
        };
        let mut frame = Frame::new(&callee);
        let parameters = &callee.function().arguments;
        let widths = parameters.iter().map(|&parameter| callee.meaning()[parameter.into()].width());
        if !widths.eq(arguments.iter().take(parameters.len()).map(|&(_, width)| width)) {
            return Err(End::Undefined("a call whose arguments are not what the function takes"));
        }
        let mut attributes = callee
            .function()
            .signature
            .iter()
            .flat_map(|signature| signature.attributes.parameters.iter().flatten());
        if attributes.any(|attribute| attribute.name == "byval") {
            return Err(End::Stuck(format!("`@{name}` takes a `byval` argument, which is not run")));
        }
        if self.depth == DEEPEST_CALL {
            return Err(End::Stuck(format!("calls are nested more than {DEEPEST_CALL} deep")));
        }
        for (&parameter, (value, _)) in parameters.iter().zip(arguments) {
            frame.values[parameter.into()] = Some(value.clone());
        }
        self.spend(callee.meaning().given().len() as u64 / 16)?;
        self.depth += 1;
        let result = self.function(&mut frame);
        self.depth -= 1;
        Ok(result?.unwrap_or_else(|| Datum::Unknown(Cause::NoWidth.describe().into())))
    }
}
