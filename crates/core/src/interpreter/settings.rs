//! The switches of `run`, and the inputs that they stand for.

use dashu_int::IBig;
use irlens_ir::{Inst, Int};

use super::literals::{self, fitted};
use super::{Inputs, Stop, input_terms};
use crate::analysis::{Flaw, Unused};
use crate::context::Context;
use crate::meaning::{Op, Term, WIDEST};
use crate::report::{Place, find_value};
use crate::view::{About, Action, Scope, Settings, Switch, SwitchKind};

const SET: Switch = Switch {
    name: "set",
    label: "Arguments",
    help: "Give an argument, a register or a call its value, as in %a=5, $w0=0xff, %a=poison, %p=i32[1, 2] or @f=7",
    kind: SwitchKind::List,
    defaults: ["", ""],
    needs: None,
};

const LIMIT: Switch = Switch {
    name: "limit",
    label: "Step limit",
    help: "Stop each function after this many instructions",
    kind: SwitchKind::Number { max: 100_000_000 },
    defaults: ["1000000", "1000000"],
    needs: None,
};

const NOISE: Switch = Switch {
    name: "noise",
    label: "Seed for undefined bits",
    help: "Fill unwritten memory, undefined bits and unset arguments from this seed; 0 fills them with zeros",
    kind: SwitchKind::Seed,
    defaults: ["0", "0"],
    needs: None,
};

pub(super) const SKIP_CALLS: Switch = Switch {
    name: "skip-calls",
    label: "Skip calls that cannot be run",
    help: "Go on past a call that cannot be run; its result, and the objects that it is given, become unknown",
    kind: SwitchKind::Toggle,
    defaults: ["off", "off"],
    needs: None,
};

pub(super) const STOP_AT: Switch = Switch {
    name: "stop-at",
    label: "Stop at",
    help: "Stop once a value has been computed so often, as in %i=3, or the instruction of an index reached so often",
    kind: SwitchKind::List,
    defaults: ["", ""],
    needs: None,
};

pub(crate) static ABOUT: About = About {
    command: "run",
    scope: Scope::Function,
    tab: None,
    purpose: "Interpret each function, and show each value's last result",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: true,
    switches: &[SET, LIMIT, NOISE, SKIP_CALLS, STOP_AT],
};

impl Inputs {
    /// The inputs that the switches ask for, and the entries that have no effect on this function.
    pub fn read(cx: &Context, settings: &Settings) -> (Inputs, Vec<Unused>) {
        let mut inputs = Inputs {
            noise: Some(settings.number(&NOISE)).filter(|&seed| seed != 0),
            step_limit: settings.number(&LIMIT),
            skips_calls: settings.is_on(&SKIP_CALLS),
            ..Inputs::default()
        };
        let mut unused = Vec::new();
        for switch in [&SET, &STOP_AT] {
            for (name, text) in settings.entries(switch) {
                let read = if *switch == SET { Inputs::set } else { Inputs::stop_at };
                if let Err(flaw) = read(&mut inputs, cx, name, text) {
                    unused.push(Unused { entry: format!("{name}={text}"), flaw });
                }
            }
        }
        (inputs, unused)
    }

    fn set(&mut self, cx: &Context, name: &str, text: &str) -> Result<(), Flaw> {
        let (module, function) = (cx.module(), cx.function());
        if let Some(callee) = name.strip_prefix('@') {
            let call =
                function.insts.keys().find(|&inst| function.callee_name(inst).is_some_and(|it| it == callee));
            let result = call.and_then(|call| function[call].result());
            let result = result.ok_or_else(|| Flaw::idle("the function uses no result of such a call"))?;
            self.results.insert(0, (callee.into(), literals::value(module, &function[result].ty, text)?));
            return Ok(());
        }
        let number = || (text != "poison").then(|| literals::whole_number(text)).transpose();
        if let Some(register) = name.strip_prefix('$') {
            return self.set_register(cx, register, number()?.as_ref());
        }
        let Some(value) =
            find_value(function, name).filter(|&value| cx.meaning()[value.into()].op == Op::Argument)
        else {
            // It may be meant for another function, unless it is no value of any type.
            let is_other_literal = text.parse::<f64>().is_ok() || text.ends_with(['>', '}', ']', '"']);
            return Err(number()
                .err()
                .filter(|_| !is_other_literal)
                .unwrap_or(Flaw::idle("the function has no such input")));
        };
        let (input, ty) = (Term::from(value), &function[value].ty);
        self.take_back(input);
        match (literals::buffer(text).filter(|_| ty.is_pointer()), number()) {
            (Some(buffer), _) => self.buffers.push((input, buffer?)),
            (_, Ok(number)) if cx.meaning()[input].width() > 0 || number.is_none() => self
                .give(input, number.map(|number| fitted(&number, cx.meaning()[input].width())).transpose()?),
            _ => self.data.push((input, literals::value(module, ty, text)?)),
        }
        Ok(())
    }

    pub fn gives(&self, input: Term) -> bool {
        let (data, buffers) = (self.data.iter().map(|it| it.0), self.buffers.iter().map(|it| it.0));
        self.values
            .iter()
            .map(|it| it.0)
            .chain(data)
            .chain(buffers)
            .chain(self.poison.iter().copied())
            .any(|it| it == input)
    }

    /// Sets each incoming register that overlaps the named one.
    fn set_register(&mut self, cx: &Context, name: &str, number: Option<&IBig>) -> Result<(), Flaw> {
        let (meaning, target) = (cx.meaning(), cx.target());
        let registers = || {
            input_terms(cx).filter_map(|term| match &meaning[term].op {
                Op::Register(register) if meaning[term].width() > 0 => {
                    Some((term, register, meaning[term].width()))
                }
                _ => None,
            })
        };
        let as_read = registers().filter(|(_, register, _)| *register == name).map(|(.., width)| width).max();
        let width = as_read.max(target.width_of_register(name));
        let value = number
            .map(|number| fitted(number, width.filter(|&width| width > 0).unwrap_or(WIDEST)))
            .transpose()?;
        let mut is_read = false;
        for (term, register, width) in registers() {
            let earlier = self.values.iter().find(|(given, _)| *given == term);
            let old = earlier.map_or(Int::zero(width), |(_, old)| old.clone());
            let written = value.clone().unwrap_or(Int::zero(WIDEST)).resize(WIDEST);
            if let Some(new) = target.after_setting(register, &old, name, &written) {
                self.give(term, value.as_ref().map(|_| new));
                is_read = true;
            }
        }
        if is_read { Ok(()) } else { Err(Flaw::idle("the function reads no such incoming register")) }
    }

    fn take_back(&mut self, input: Term) {
        self.values.retain(|(given, _)| *given != input);
        self.data.retain(|(given, _)| *given != input);
        self.buffers.retain(|(given, _)| *given != input);
        self.poison.retain(|&given| given != input);
    }

    /// None is poison.
    fn give(&mut self, input: Term, value: Option<Int>) {
        self.take_back(input);
        match value {
            Some(number) => self.values.push((input, number)),
            None => self.poison.push(input),
        }
    }

    fn stop_at(&mut self, cx: &Context, name: &str, text: &str) -> Result<(), Flaw> {
        let count = text
            .parse()
            .ok()
            .filter(|&count| count > 0)
            .ok_or_else(|| Flaw::invalid("expected a count, from 1"))?;
        let at = match name.parse() {
            Ok(index) if (index as usize) < cx.function().insts.len() => {
                Some(Place::Inst(Inst::from_u32(index)))
            }
            _ => find_value(cx.function(), name).map(Place::Value),
        };
        let at = at.ok_or_else(|| Flaw::idle("the function has no such value or instruction"))?;
        if self.stop.is_some() {
            return Err(Flaw::invalid("a run stops at only one place"));
        }
        self.stop = Some(Stop { at, count });
        Ok(())
    }
}

/// A run as the switches of `run` spell it, so that a search and its button run the very same.
pub(crate) struct Replay {
    /// The entries of `--set`.
    pub arguments: Vec<String>,
    pub seed: u64,
    pub skips_calls: bool,
    pub stop: Stop,
}

impl Replay {
    /// Every switch is set, so that none is left over from an earlier run.
    fn switches(&self, cx: &Context) -> Vec<(String, String)> {
        let place = match self.stop.at.value() {
            Some(value) => cx.function().value_name(value),
            None => self.stop.at.inst(cx.function()).map_or(0, Inst::as_u32).to_string(),
        };
        let values = [
            (&SET, self.arguments.join("\n")),
            (&LIMIT, LIMIT.defaults[0].into()),
            (&NOISE, self.seed.to_string()),
            (&SKIP_CALLS, if self.skips_calls { "on" } else { "off" }.into()),
            (&STOP_AT, format!("{place}={}", self.stop.count)),
        ];
        values.map(|(switch, value)| (switch.name.into(), value)).into()
    }

    pub fn inputs(&self, cx: &Context) -> Inputs {
        Inputs::read(
            cx,
            &Settings { switches: self.switches(cx).into_iter().collect(), ..Settings::default() },
        )
        .0
    }

    pub fn action(&self, cx: &Context) -> Action {
        Action::Run { settings: self.switches(cx) }
    }
}
