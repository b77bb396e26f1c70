//! `run`: the interpreter as the command line and the Run pane show it.

use irlens_ir::{Block, Int, Sorting, Value};
use serde_json::json;

use super::{Datum, End, Inputs, Observer, Outcome, execute, input_terms};
use crate::analysis::Analysis;
use crate::context::Context;
use crate::meaning::{Op, Term, WIDEST};
use crate::report::{Annotation, Change, Focus, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{About, Explanation, Piece, Rich, Settings, Switch, SwitchKind, Tone, counted};

const SET: Switch = Switch {
    name: "set",
    label: "Arguments",
    help: "Give an argument or a register its value, as in %a=5 or $w0=0xff",
    kind: SwitchKind::List,
    defaults: ["", ""],
    only_in: None,
};

const LIMIT: Switch = Switch {
    name: "limit",
    label: "Step limit",
    help: "Stop after this many instructions",
    kind: SwitchKind::Number { max: 100_000_000 },
    defaults: ["1000000", "1000000"],
    only_in: None,
};

const NOISE: Switch = Switch {
    name: "noise",
    label: "Seed for undefined bits",
    help: "Fill unwritten memory, undefined bits and unset arguments from this seed; 0 fills them with zeros",
    kind: SwitchKind::Seed,
    defaults: ["0", "0"],
    only_in: None,
};

pub(crate) static ABOUT: About = About {
    command: "run",
    tab: None,
    purpose: "Interpret each function, and show each value's last result",
    imitates: None,
    emits: None,
    needs_ssa: true,
    switches: &[SET, LIMIT, NOISE],
};

/// `why` lists this many of a value's results.
const RESULTS_LISTED: usize = 32;

struct Run<'a> {
    cx: &'a Context<'a>,
    inputs: Inputs,
    /// The settings that name no input of this function, or give no number.
    unused: Vec<String>,
    outcome: Outcome,
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    let noise = Some(settings.number(&NOISE)).filter(|&seed| seed != 0);
    let mut inputs = Inputs { values: Vec::new(), noise, step_limit: settings.number(&LIMIT) };
    let mut unused = Vec::new();
    for (name, text) in settings.entries(&SET) {
        let mut is_used = false;
        for input in input_terms(cx) {
            let earlier = inputs.values.iter().find(|(given, _)| *given == input).map(|(_, value)| value);
            if let Some(value) = after_setting(cx, input, earlier, name, text) {
                inputs.values.retain(|(given, _)| *given != input);
                inputs.values.push((input, value));
                is_used = true;
            }
        }
        unused.extend((!is_used).then(|| format!("{name}={text}")));
    }
    let outcome = execute(cx, &inputs, &mut ());
    Run { cx, inputs, unused, outcome }
}

/// An input's value, if the setting names it or a register that overlaps it.
fn after_setting(cx: &Context, input: Term, earlier: Option<&Int>, name: &str, text: &str) -> Option<Int> {
    let width = Some(cx.meaning()[input].width()).filter(|&width| width > 0)?;
    match (&cx.meaning()[input].op, name.strip_prefix('$')) {
        (Op::Register(register), Some(name)) => cx.target().after_setting(
            register,
            earlier.unwrap_or(&Int::zero(width)),
            name,
            &parse_number(text, WIDEST)?,
        ),
        _ => parse_number(text, width).filter(|_| cx.meaning().name(cx.function(), input) == name),
    }
}

fn parse_number(text: &str, width: u32) -> Option<Int> {
    match (text, text.strip_prefix("0x"), text.strip_prefix("0b")) {
        ("true", ..) => Some(Int::one(width)),
        ("false" | "null", ..) => Some(Int::zero(width)),
        (_, Some(digits), _) => Int::parse(width, digits, 16),
        (.., Some(digits)) => Int::parse(width, digits, 2),
        _ => Int::parse(width, text, 10),
    }
}

/// Unsigned, and signed too where that differs.
fn shown(value: &Datum) -> Rich {
    match value {
        Datum::Int(int) if int.is_negative() && int.width() > 1 => {
            rich![Piece::code(int), " ", Piece::label(format!("({})", int.to_signed_string()), Tone::Faint)]
        }
        Datum::Int(_) | Datum::Vector(_) => Piece::code(value).into(),
        Datum::Poison => Piece::label("poison", Tone::Bad).into(),
        Datum::Unknown(_) => Piece::label("unknown", Tone::Faint).into(),
    }
}

impl Run<'_> {
    fn named_values(&self) -> impl Iterator<Item = (Value, &Datum)> {
        let function = self.cx.function();
        let mut named: Vec<Value> =
            function.values.keys().filter(|&value| function[value].name.is_some()).collect();
        named.arrange_by_key(|&value| (function.definition(value), function[value].span));
        named.into_iter().filter_map(|value| Some((value, self.outcome.values[value.into()].as_ref()?)))
    }

    fn ending(&self) -> Rich {
        match &self.outcome.end {
            End::Returned(Some(Datum::Unknown(cause))) => format!("It returned, but {cause}.").into(),
            End::Returned(Some(value)) => rich!["It returned ", shown(value), "."],
            End::Returned(None) => "It returned.".into(),
            End::Undefined(what) => format!("It stopped at undefined behaviour: {what}.").into(),
            End::StepLimit => "It stopped at the step limit.".into(),
            End::Stuck(cause) => format!("It stopped: {cause}.").into(),
        }
    }
}

impl Analysis for Run<'_> {
    fn json(&self) -> serde_json::Value {
        let text = |value: &Datum| (*value != Datum::Poison).then(|| value.to_string());
        let is_known = |value: &&Datum| !value.lanes().iter().any(|lane| matches!(lane, Datum::Unknown(_)));
        let known = self.named_values().filter(|(_, value)| is_known(value));
        let entry =
            |(value, result)| json!({ "name": self.cx.function().value_name(value), "value": text(result) });
        let values: Vec<_> = known.map(entry).collect();
        let end = match &self.outcome.end {
            End::Returned(_) => "returned",
            End::Undefined(_) => "undefined",
            End::StepLimit => "limit",
            End::Stuck(_) => "stuck",
        };
        let (message, executed) = (self.ending().to_string(), self.outcome.steps);
        let mut json = json!({ "values": values, "end": end, "message": message, "executed": executed });
        if let End::Returned(Some(result)) = &self.outcome.end
            && is_known(&result)
        {
            json["result"] = json!(text(result));
        }
        json["unused_settings"] = json!(self.unused);
        json
    }

    fn annotations(&self) -> Vec<Annotation> {
        let values = self.named_values().map(|(value, result)| (value.into(), rich!["= ", shown(result)]));
        values.chain(self.outcome.at.map(|inst| (inst.into(), self.ending()))).collect()
    }

    fn summary(&self) -> Explanation {
        let mut summary = Explanation::new(self.ending());
        let last =
            self.outcome.at.map(|inst| rich![", the last being ", self.cx.inst(inst)]).unwrap_or_default();
        summary.paragraph(rich![format!("It ran {}", counted(self.outcome.steps, "instruction")), last, "."]);
        for setting in &self.unused {
            summary.paragraph(rich![
                Piece::code(setting),
                " was not used: it must name an input below and give it a number."
            ]);
        }
        let row = |input: Term| {
            let is_given = self.inputs.values.iter().any(|(given, _)| *given == input);
            let value = self.outcome.values[input].as_ref().map(shown).unwrap_or_default();
            vec![self.cx.term(input).into(), value, if is_given { "given" } else { "assumed" }.into()]
        };
        let rows: Vec<_> = input_terms(self.cx).map(row).collect();
        if !rows.is_empty() {
            summary.table(&["Input", "Value", ""], rows);
        }
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        let Some(value) = focus.place.value() else { return self.summary() };
        let Some(last) = &self.outcome.values[value.into()] else {
            return Explanation::new(rich![self.cx.value(value), " was never reached."]);
        };
        let mut why = Explanation::new(rich![self.cx.value(value), " = ", shown(last)]);
        if let Datum::Unknown(cause) = last {
            why.paragraph(format!("Here {cause}."));
        } else if self.cx.function().definition(value).is_some() {
            why.paragraph(rich![
                "It is ",
                Piece::Code(self.cx.meaning().expression(self.cx.function(), value.into())),
                "."
            ]);
        }
        let mut history = History { of: value.into(), first: Vec::new(), count: 0 };
        execute(self.cx, &self.inputs, &mut history);
        if history.count > 1 {
            let more = if history.count > history.first.len() { ", …" } else { "" };
            why.paragraph(rich![
                format!("It was computed {} times: ", history.count),
                Rich::join(history.first.iter().map(Piece::code), ", "),
                more
            ]);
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
            Event::Ended => match self.outcome.at {
                Some(inst) => Step::new(self.ending()).at(inst).annotate(inst, self.ending()),
                None => Step::new(self.ending()),
            },
        })
    }
}

struct History {
    of: Term,
    first: Vec<Datum>,
    count: usize,
}

impl Observer for History {
    fn term(&mut self, term: Term, value: &Datum) {
        if term == self.of {
            self.count += 1;
            self.first.extend((self.count <= RESULTS_LISTED).then(|| value.clone()));
        }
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
