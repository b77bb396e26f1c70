//! `run`: the interpreter as the command line and the Run pane show it.

pub(crate) mod json;

use irlens_ir::Type;
use irlens_ir::{Block, Inst, Value};

use super::history::History;
use super::settings::{SKIP_CALLS, STOP_AT};
use super::spelled;
use super::{Datum, End, Inputs, Observer, Outcome, Stop, execute, input_terms};
use crate::analysis::{Analysis, Unused};
use crate::context::Context;
use crate::meaning::Term;
use crate::report::{Annotation, Change, Focus, Place, Sink, Step, TableHeading, Trace, to_json};
use crate::rich;
use crate::view::{Action, Explanation, Piece, Rich, Settings, Switch, Tone, counted, ordinal};

/// The summary lists this many of each value's results.
const RESULTS_IN_BRIEF: usize = 16;

struct Run<'a> {
    cx: &'a Context<'a>,
    inputs: Inputs,
    unused: Vec<Unused>,
    outcome: Outcome,
    history: History,
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    // A run needs some layout.
    let cx = cx.with_llvm_sizes();
    let (mut inputs, unused) = Inputs::read(cx, settings);
    if unused.iter().any(|setting| setting.flaw.is_invalid) {
        // The settings will be refused, so nothing need run.
        inputs.step_limit = 0;
    }
    let mut history = History::of(cx);
    let outcome = execute(cx, &inputs, &mut history);
    Run { cx, inputs, unused, outcome, history }
}

fn button(label: &str, switch: &Switch, value: &str) -> Piece {
    Piece::button(label, Action::Set { switch: switch.name.into(), value: value.into() })
}

/// Unsigned, and signed too where that differs.
pub(crate) fn shown(value: &Datum) -> Rich {
    match value {
        Datum::Int(int) if int.is_negative() && int.width() > 1 => {
            rich![Piece::code(int), " ", Piece::label(format!("({})", int.to_signed_string()), Tone::Faint)]
        }
        Datum::Int(_) | Datum::Pointer(..) | Datum::Vector(_) | Datum::Aggregate(_) => {
            Piece::code(value).into()
        }
        Datum::Poison => Piece::label("poison", Tone::Bad).into(),
        Datum::Unknown(_) => Piece::label("unknown", Tone::Faint).into(),
    }
}

fn shown_as(value: &Datum, ty: &Type) -> Rich {
    let is_float =
        matches!(ty.scalar(), Type::Float(_)) && value.lanes().iter().all(|lane| lane.int().is_some());
    if is_float { Piece::Code(spelled(value, ty)).into() } else { shown(value) }
}

impl Run<'_> {
    fn named_values(&self) -> impl Iterator<Item = (Value, &Datum)> {
        let function = self.cx.function();
        let mut named: Vec<Value> =
            function.values.keys().filter(|&value| function[value].name.is_some()).collect();
        named.sort_by_key(|&value| (function.home(value), function.definition(value), function[value].span));
        named.into_iter().filter_map(|value| Some((value, self.outcome.values[value.into()].as_ref()?)))
    }

    fn ending(&self) -> Rich {
        match &self.outcome.end {
            End::Returned(Some(Datum::Unknown(cause))) => format!("It returned, but {cause}.").into(),
            End::Returned(Some(value)) => {
                let signature = self.cx.function().signature.as_ref();
                rich![
                    "It returned ",
                    shown_as(value, signature.map_or(&Type::Unknown, |it| &it.ty.result)),
                    "."
                ]
            }
            End::Returned(None) => "It returned.".into(),
            End::Undefined(what) => format!("It stopped at undefined behaviour: {what}.").into(),
            End::StepLimit => "It stopped at the step limit.".into(),
            End::Stopped => self.inputs.stop.map(|stop| self.sighting(stop)).unwrap_or_default(),
            End::Stuck(cause) => format!("It stopped: {cause}.").into(),
        }
    }

    /// Where the run was asked to stop, with the values there.
    fn sighting(&self, Stop { at, count }: Stop) -> Rich {
        let (cx, time) = (self.cx, format!(" for the {} time", ordinal(count)));
        let equation = |value: Value| {
            let result =
                self.outcome.values[value.into()].as_ref().filter(|_| cx.function()[value].name.is_some());
            Some(rich![cx.value(value), " = ", shown(result?)])
        };
        match at {
            Place::Inst(inst) => {
                let operands = Rich::join(cx.function().inputs_of(inst).filter_map(equation).take(8), ", ");
                let with = if operands.is_empty() { "" } else { ", with " };
                rich!["It stopped on reaching ", cx.inst(inst), time, with, operands, "."]
            }
            _ => rich![
                "It stopped at ",
                at.value().and_then(equation).unwrap_or_default(),
                ", computed",
                time,
                "."
            ],
        }
    }

    /// The instruction that the run ended at.
    fn last_place(&self) -> Option<Inst> {
        match (&self.outcome.end, self.inputs.stop) {
            (End::Stopped, Some(Stop { at: Place::Inst(inst), .. })) => Some(inst),
            _ => self.outcome.at,
        }
    }

    /// What the answer rests on, and the ways on from where the run ended.
    fn add_remarks(&self, summary: &mut Explanation) {
        let (outcome, cx) = (&self.outcome, self.cx);
        let last = outcome.at.map(|inst| rich![", the last being ", cx.inst(inst)]).unwrap_or_default();
        let way_on = match outcome.end {
            End::Stopped => rich![" ", button("Run on", &STOP_AT, "")],
            _ if outcome.could_skip => rich![" ", button("Skip such calls", &SKIP_CALLS, "on")],
            _ => Rich::default(),
        };
        summary.paragraph(rich![
            format!("It ran {}", counted(outcome.steps, "instruction")),
            last,
            ".",
            way_on
        ]);
        if let Some(seed) = self.inputs.noise {
            summary.paragraph(format!(
                "Unwritten memory, undefined bits and unset inputs come from seed {seed}."
            ));
        }
        if outcome.skipped_calls > 0 {
            summary.paragraph(format!(
                "It skipped {}. A skipped call is assumed to return, and to write only to the objects whose addresses it is given.",
                counted(outcome.skipped_calls, "call")
            ));
        }
        self.unused.iter().for_each(|setting| summary.paragraph(setting.notice()));
    }

    fn add_histories(&self, summary: &mut Explanation) {
        let (cx, history) = (self.cx, &self.history);
        let first = history.first_results();
        let repeated = self.named_values().filter(|&(value, _)| history.times_computed(value) > 1);
        let row = |(value, last): (Value, &Datum)| {
            let results = history.list(value, &first[value], last, RESULTS_IN_BRIEF);
            vec![cx.value(value).into(), history.times_computed(value).to_string().into(), results]
        };
        let rows: Vec<_> = repeated.map(row).collect();
        if !rows.is_empty() {
            summary.table(&["Value", "Times", "Results"], rows);
        }
        if cx.function().blocks.len() > 1 {
            let row = |block| vec![cx.block(block).into(), history.times_entered(block).to_string().into()];
            summary.table(&["Block", "Times"], cx.function().blocks.keys().map(row).collect());
        }
    }
}

impl Analysis for Run<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self))
    }

    fn unused_settings(&self) -> &[Unused] {
        &self.unused
    }

    fn annotations(&self) -> Vec<Annotation> {
        let function = self.cx.function();
        let values = self
            .named_values()
            .map(|(value, result)| (value.into(), rich!["= ", shown_as(result, &function[value].ty)]));
        let blocks = function.blocks.keys().skip(1).map(|block| {
            let times = match self.history.times_entered(block) {
                0 => "not reached".into(),
                count => format!("ran {}", counted(count, "time")),
            };
            (block.into(), Piece::label(times, Tone::Faint).into())
        });
        let ending = match self.outcome.end {
            End::Stopped => Piece::label("stopped here", Tone::Notable).into(),
            _ => self.ending(),
        };
        let unused = self.unused.iter().map(|setting| (function.entry().into(), setting.notice()));
        values
            .chain(blocks)
            .chain(unused)
            .chain(self.last_place().map(|inst| (inst.into(), ending)))
            .collect()
    }

    fn summary(&self) -> Explanation {
        let mut summary = Explanation::new(self.ending());
        self.add_remarks(&mut summary);
        let row = |input: Term| {
            let is_given = self.inputs.gives(input);
            let value = self.outcome.values[input].as_ref().map(shown).unwrap_or_default();
            vec![self.cx.term(input).into(), value, if is_given { "given" } else { "assumed" }.into()]
        };
        let rows: Vec<_> = input_terms(self.cx).map(row).collect();
        if !rows.is_empty() {
            summary.table(&["Input", "Value", ""], rows);
        }
        self.add_histories(&mut summary);
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        let Some(value) = focus.place.value() else { return self.summary() };
        let Some(last) = &self.outcome.values[value.into()] else {
            return Explanation::new(rich![self.cx.value(value), " was never reached."]);
        };
        let mut why = Explanation::new(rich![
            self.cx.value(value),
            " = ",
            shown_as(last, &self.cx.function()[value].ty)
        ]);
        if let Datum::Unknown(cause) = last {
            why.paragraph(format!("Here {cause}."));
        } else if self.cx.function().home(value).is_some() {
            why.paragraph(rich![
                "It is ",
                Piece::Code(self.cx.meaning().expression(self.cx.function(), value.into())),
                "."
            ]);
        }
        let count = self.history.times_computed(value);
        if count > 1 {
            let results = self.history.list(value, &self.history.first_results()[value], last, usize::MAX);
            why.paragraph(rich![format!("It was computed {count} times: "), results]);
        }
        why
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        const TABLES: &[TableHeading] = &[TableHeading { title: "Values", columns: &["Name", "Value"] }];
        let mut recorder = Recorder { cx: self.cx, sink: Sink::listening() };
        execute(self.cx, &self.inputs, &mut recorder);
        recorder.sink.emit(|| Event::Ended);
        let cx = self.cx;
        recorder.sink.narrate(TABLES, |event| match event {
            Event::Entered(block) => Step::new(rich!["Control enters ", cx.block(block), "."]).at(block),
            Event::Computed(value, result) => {
                let cells = vec![cx.value(value).into(), shown(&result)];
                Step::new(rich![cx.value(value), " is ", shown(&result), "."])
                    .at(value)
                    .reading(cx.meaning()[value.into()].args.iter().filter_map(|&arg| cx.place_of(arg)))
                    .annotate(value, rich!["= ", shown(&result)])
                    .change(Change::Put { table: 0, key: value.as_u32().into(), cells })
            }
            Event::Ended => match self.last_place() {
                Some(inst) => Step::new(self.ending()).at(inst).annotate(inst, self.ending()),
                None => Step::new(self.ending()),
            },
        })
    }
}

enum Event {
    Entered(Block),
    Computed(Value, Datum),
    Ended,
}

struct Recorder<'a> {
    cx: &'a Context<'a>,
    sink: Sink<Event>,
}

impl Observer for Recorder<'_> {
    fn enter(&mut self, block: Block, _: Option<Block>) {
        self.sink.emit(|| Event::Entered(block));
    }

    fn term(&mut self, term: Term, result: &Datum) {
        if let Some(value) =
            self.cx.meaning().value_of(term).filter(|&value| self.cx.function()[value].name.is_some())
        {
            self.sink.emit(|| Event::Computed(value, result.clone()));
        }
    }
}
