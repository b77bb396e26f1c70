use irlens_ir::Function;

use super::Error;
use crate::CATALOG;
use crate::report::Focus;
use crate::report::Place;
use crate::view::{About, Mode, Selected, Selection, Settings, SwitchKind};

/// An analysis, with its mode and switches.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    #[doc(hidden)]
    pub about: &'static About,
    #[doc(hidden)]
    pub settings: Settings,
}

impl Options {
    /// The analysis that the command line calls `command`, such as `known-bits`, in precise mode. Those of
    /// `diff` are for a [`Diff`](crate::Diff).
    pub fn new(command: &str) -> Result<Options, Error> {
        let analyses = || CATALOG.iter();
        let about = analyses().find(|about| about.command == command).ok_or_else(|| {
            let known: Vec<_> = analyses().map(|about| about.command).collect();
            Error::Usage(format!("there is no analysis `{command}`; expected one of {}", known.join(", ")))
        })?;
        Ok(Options { about, settings: Settings::default() })
    }

    /// Chooses between LLVM's answer and the best one.
    pub fn mode(mut self, mode: Mode) -> Options {
        self.settings.mode = mode;
        self
    }

    /// Sets a switch, or `mode`, as `--name=value` would. A list switch gains an entry.
    pub fn set(mut self, name: &str, value: &str) -> Result<Options, Error> {
        let refuse =
            |expected: &str| Err(Error::Usage(format!("`{name}` cannot be `{value}`; expected {expected}")));
        let switch = match (name, value, self.about.all_switches().find(|switch| switch.name == name)) {
            ("mode", "llvm", _) => return Ok(self.mode(Mode::Llvm)),
            ("mode", "precise", _) => return Ok(self.mode(Mode::Precise)),
            ("mode", ..) => return refuse("llvm or precise"),
            (.., Some(switch)) if !switch.accepts(value) => return refuse(&switch.expected()),
            (.., Some(switch)) => switch,
            _ => return Err(Error::Usage(format!("`{}` has no switch `{name}`", self.about.command))),
        };
        let setting = self.settings.switches.entry(name.into()).or_default();
        *setting = if switch.kind == SwitchKind::List && !setting.is_empty() {
            format!("{setting}\n{value}")
        } else {
            value.into()
        };
        Ok(self)
    }

    /// A sentence for each switch that is set, and that the other settings leave without effect.
    #[doc(hidden)]
    pub fn idle_switches(&self) -> impl Iterator<Item = String> {
        let set = self
            .settings
            .switches
            .keys()
            .filter_map(|name| self.about.all_switches().find(|it| it.name == name));
        set.filter_map(|switch| {
            let need = switch.needs.filter(|need| !need.is_met(&self.settings))?;
            Some(format!("`--{}` has no effect without `{}`", switch.name, need.flag()))
        })
    }
}

/// What to ask "why?" of.
#[derive(Clone, Debug)]
#[must_use]
pub struct Question {
    subject: String,
    at: Option<usize>,
    bit: Option<u32>,
    other: Option<String>,
}

impl Question {
    /// About a value (`%x`), a block (`%loop`, `%bb.1`), an instruction by its index (`7`), or a source
    /// line (`a.c:6`).
    pub fn about(subject: &str) -> Question {
        Question { subject: subject.into(), at: None, bit: None, other: None }
    }

    /// About the value as the instruction of this index uses it, rather than where it is defined.
    pub fn at(self, instruction: usize) -> Question {
        Question { at: Some(instruction), ..self }
    }

    /// About one bit of the value; 0 is the lowest.
    pub fn bit(self, bit: u32) -> Question {
        Question { bit: Some(bit), ..self }
    }

    /// About why the value differs from another.
    pub fn versus(self, other: &str) -> Question {
        Question { other: Some(other.into()), ..self }
    }

    pub(crate) fn source_line(&self) -> Option<(&str, u32)> {
        let (file, line) = self.subject.rsplit_once(':').filter(|_| !self.subject.starts_with('%'))?;
        Some((file, line.parse().ok()?))
    }

    /// `on_line` is the first thing on the source line that it names, if it names one.
    pub(crate) fn focus(&self, function: &Function, on_line: Option<Place>) -> Result<Focus, Error> {
        let at = self.at.and_then(|at| at.try_into().ok());
        let find =
            |what| Focus::find(function, &Selection { what, at, bit: self.bit, other: self.other.clone() });
        let focus = match self.subject.parse() {
            _ if self.source_line().is_some() => on_line.and_then(|place| find(place.selected(function))),
            Ok(index) => find(Selected::Instruction(index)),
            Err(_) => find(Selected::Value(self.subject.clone()))
                .or_else(|| find(Selected::Block(self.subject.clone()))),
        };
        let missing = match (focus, &self.other, self.at) {
            (None, ..) if self.source_line().is_some() => format!("code from `{}`", self.subject),
            (None, ..) => format!("`{}`", self.subject),
            (Some(Focus { other: None, .. }), Some(other), _) => format!("`{other}`"),
            (Some(Focus { at: None, .. }), _, Some(at)) => {
                format!("use of `{}` in instruction {at}", self.subject)
            }
            (Some(focus), ..) => return Ok(focus),
        };
        Err(Error::Usage(format!("@{} has no {missing}", function.name)))
    }
}

impl From<&str> for Question {
    fn from(subject: &str) -> Question {
        Question::about(subject)
    }
}
