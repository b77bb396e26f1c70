//! The interpreter's run of one function, with the model standing in for the outside.

use std::collections::VecDeque;

use irlens_ir::{Inst, Int, Name, Type};

use super::stage::Stage;
use crate::context::Context;
use crate::interpreter::{Datum, End, Memory, Observer, execute, is_nan};
use crate::meaning::CallSite;
use crate::meaning::{Effects, Op, Term};
use crate::verify::behaviour::{Call, Callee};
use crate::verify::values::type_of;
use crate::view::RunStep;

/// Later values are not kept.
const MOST_DEEDS: usize = 2000;

pub(super) enum Deed {
    Computes(Term, Datum),
    Writes(Inst, u64),
    /// Others see it. It has the byte at the probe, if the callee may look there.
    Calls {
        inst: Inst,
        callee: Name,
        arguments: Vec<Datum>,
        probed: Option<Datum>,
    },
    /// The last deed of every run. It has the byte at the probe too.
    Ends(Option<Inst>, Option<End>, Option<Datum>),
}

pub(in crate::verify) struct Run<'a> {
    pub cx: &'a Context<'a>,
    pub(super) deeds: Vec<Deed>,
    /// The addresses of some of the bytes that it reads.
    pub read: Vec<u64>,
}

struct Outside<'s, 'a> {
    stage: &'s mut Stage<'a>,
    side: usize,
    /// Those that the model has the run make.
    calls: VecDeque<&'a Call>,
    deeds: Vec<Deed>,
    read: Vec<u64>,
}

impl Outside<'_, '_> {
    /// After a call that does not return, the interpreter goes on, but no one is watching.
    fn record(&mut self, deed: Deed) {
        let is_kept = self.deeds.len() < MOST_DEEDS || matches!(deed, Deed::Calls { .. } | Deed::Ends(..));
        if is_kept && !matches!(self.deeds.last(), Some(Deed::Ends(..))) {
            self.deeds.push(deed);
        }
    }
}

impl Observer for Outside<'_, '_> {
    fn term(&mut self, term: Term, value: &Datum) {
        let cx = self.stage.question.functions[self.side];
        let (data, is_named) = (
            &cx.meaning()[term],
            cx.meaning().value_of(term).is_some_and(|value| cx.function()[value].name.is_some()),
        );
        if is_named && data.inst.is_some() || matches!(data.op, Op::Argument | Op::Register(_)) {
            self.record(Deed::Computes(term, value.clone()));
        }
    }

    fn access(&mut self, term: Term, address: u64, length: u64, writes: bool) {
        let cx = self.stage.question.functions[self.side];
        self.read.extend((0..length.min(16)).map(|offset| address + offset).filter(|_| !writes));
        match cx.meaning()[term].inst {
            Some(inst) if cx.meaning().effects(inst).contains(Effects::ORDERED) => {
                let callee = if writes { "a volatile store" } else { "a volatile load" }.into();
                self.record(Deed::Calls {
                    inst,
                    callee,
                    arguments: [address, length].map(|it| Datum::Int(Int::new(64, it))).into(),
                    probed: None,
                });
            }
            Some(inst) if writes => self.record(Deed::Writes(inst, address)),
            _ => {}
        }
    }

    fn choose(&mut self, term: Term) -> Option<Int> {
        let choices = &mut self.stage.choices[self.side];
        choices.iter().position(|&(chooser, _)| chooser == term).map(|place| choices.remove(place).1)
    }

    fn place(&mut self, alloca: Term) -> Option<u64> {
        let local = self
            .stage
            .question
            .world
            .objects
            .locals
            .iter()
            .find(|local| local.terms[self.side] == Some(alloca))?;
        Some(self.stage.number(local.start))
    }

    fn external_call(&mut self, name: &str, arguments: &[Datum], memory: &mut Memory) -> Option<Datum> {
        let call = self.calls.pop_front().filter(|call| call.callee == Callee::Named(name.into()))?;
        let (cx, stage) = (self.stage.question.functions[self.side], &mut *self.stage);
        let result = cx.function()[call.inst]
            .result()
            .map_or(Datum::Poison, |result| stage.value(self.side, result.into(), &call.result));
        let Some(event) = &call.event else {
            stage.answers.push((name.into(), arguments.into(), result));
            return stage
                .answers
                .iter()
                .find(|(callee, given, _)| callee == name && given == arguments)
                .map(|it| it.2.clone());
        };
        let (number, is_last) = (stage.number(event.number), stage.holds(event.is_last));
        let probed = stage.probe.filter(|_| stage.is_probe_in(&event.reads)).map(|probe| memory.peek(probe));
        stage
            .bytes
            .range((number, 0)..(number + 1, 0))
            .for_each(|(&(_, address), byte)| memory.poke(address, byte));
        self.record(Deed::Calls {
            inst: call.inst,
            callee: format!("@{name}").into(),
            arguments: arguments.into(),
            probed,
        });
        if is_last {
            self.record(Deed::Ends(Some(call.inst), None, None));
        }
        Some(result)
    }
}

impl<'a> Run<'a> {
    pub fn on(stage: &mut Stage<'a>, side: usize) -> Run<'a> {
        let (question, inputs) = (stage.question, stage.inputs(side));
        let made = question.behaviours[side]
            .calls
            .iter()
            .filter(|call| call.callee != Callee::Volatile && stage.holds(call.guard));
        let mut outside = Outside { calls: made.collect(), stage, side, deeds: Vec::new(), read: Vec::new() };
        let outcome = execute(question.functions[side], &inputs, &mut outside);
        let probed = outside
            .stage
            .probe
            .filter(|_| outside.stage.is_probe_outside())
            .map(|probe| outcome.memory.peek(probe));
        outside.record(Deed::Ends(outcome.at, Some(outcome.end.clone()), probed));
        Run { cx: question.functions[side], deeds: outside.deeds, read: outside.read }
    }

    pub fn has_undefined_behaviour(&self) -> bool {
        matches!(self.deeds.last(), Some(Deed::Ends(_, Some(End::Undefined(_)), _)))
    }

    /// A sentence for each of the first results that calls give.
    pub fn spelled_calls(&self, stage: &Stage) -> Vec<String> {
        let sentence = |deed: &Deed| {
            let Deed::Computes(term, _) = deed else { return None };
            matches!(self.cx.meaning()[*term].op, Op::Call(_))
                .then(|| format!("A call gives `{}`.", self.told(stage, deed)))
        };
        self.deeds.iter().filter_map(sentence).take(super::MOST_NAMED).collect()
    }

    /// Each value that the run gives a term.
    pub fn values_of(&self, wanted: Term) -> impl Iterator<Item = &Datum> {
        self.deeds.iter().filter_map(move |deed| {
            if let Deed::Computes(term, value) = deed { (*term == wanted).then_some(value) } else { None }
        })
    }

    /// Whether another run could have computed other floating-point values than this one did. The solver does not know
    /// floating point, so it cannot tell what other choices would have given.
    pub fn is_open_to_choice(&self, has_choices: bool) -> bool {
        let is_open = |deed: &Deed| {
            let Deed::Computes(term, value) = deed else { return false };
            let (data, is_float) =
                (&self.cx.meaning()[*term], |term| matches!(type_of(self.cx, term).scalar(), Type::Float(_)));
            let may_round_otherwise = data.op.opaque_name().is_some_and(|name| {
                ["llvm.fmuladd", "llvm.minnum", "llvm.maxnum"].iter().any(|it| name.starts_with(it))
            });
            let has_nan = is_float(*term) && value.any(&|scalar| scalar.int().is_some_and(is_nan));
            let is_floating = data.args.iter().copied().chain([*term]).any(is_float);
            matches!(data.op, Op::Opaque(_)) && is_floating && (has_choices || has_nan || may_round_otherwise)
        };
        self.deeds.len() >= MOST_DEEDS
            && self.cx.function().values.values().any(|it| matches!(it.ty.scalar(), Type::Float(_)))
            || self.deeds.iter().any(is_open)
    }

    /// As the end of a sentence about the function.
    pub(super) fn told(&self, stage: &Stage, deed: &Deed) -> String {
        match deed {
            Deed::Computes(term, value) => {
                format!("{} = {}", self.cx.term(*term), stage.spelled(value, type_of(self.cx, *term)))
            }
            Deed::Writes(_, address) => format!("writes to {}", stage.spelled_address(*address)),
            Deed::Calls { callee, arguments, .. } if !callee.starts_with('@') => {
                format!(
                    "makes {callee} at {}",
                    stage.spelled_address(arguments[0].int().and_then(Int::to_u64).unwrap_or(0))
                )
            }
            Deed::Calls { inst, callee, arguments, .. } => {
                let types = self
                    .cx
                    .function()
                    .call_arguments(*inst)
                    .iter()
                    .filter_map(|it| it.value())
                    .map(|it| &self.cx.function()[it].ty);
                format!(
                    "calls {callee}({})",
                    Vec::from_iter(arguments.iter().zip(types).map(|(value, ty)| stage.spelled(value, ty)))
                        .join(", ")
                )
            }
            Deed::Ends(_, Some(End::Returned(Some(value))), _) => {
                format!(
                    "returns {}",
                    stage.spelled(
                        value,
                        self.cx.function().signature.as_ref().map_or(&Type::Unknown, |it| &it.ty.result)
                    )
                )
            }
            Deed::Ends(_, Some(End::Undefined(what)), _) => format!("has undefined behaviour ({what})"),
            Deed::Ends(_, Some(End::Returned(None)), _) => "returns".into(),
            Deed::Ends(_, Some(_), _) => "goes on in a way that is not run".into(),
            Deed::Ends(_, None, _) => "never gets back from its call".into(),
        }
    }

    /// Whether it is a call that LLVM may drop or put elsewhere, since not all that it does need be seen.
    pub(super) fn may_move(&self, deed: &Deed) -> bool {
        let Deed::Calls { inst, callee, .. } = deed else { return false };
        let site = CallSite::of(self.cx, *inst).filter(|_| callee.starts_with('@'));
        site.is_some_and(|site| site.attribute("willreturn").is_some() || !site.reach().hidden.writes())
    }

    pub(super) fn inst_of(&self, deed: &Deed) -> Option<Inst> {
        match *deed {
            Deed::Computes(term, _) => self.cx.meaning()[term].inst,
            Deed::Writes(inst, _) | Deed::Calls { inst, .. } => Some(inst),
            Deed::Ends(inst, ..) => inst,
        }
    }

    pub fn steps(&self, stage: &Stage) -> Vec<RunStep> {
        let line =
            |deed| self.cx.line(self.inst_of(deed).map_or(0, |inst| self.cx.function()[inst].span.start)) + 1;
        self.deeds.iter().map(|deed| RunStep { line: line(deed), text: self.told(stage, deed) }).collect()
    }
}
