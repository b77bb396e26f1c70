//! `check`: what is wrong with a function, what was assumed about it, and how large it is.

pub(crate) mod json;
mod likeness;
mod meaning;
#[cfg(test)]
mod tests;

pub use self::likeness::{Likeness, Operand, Operation};
pub(crate) use self::meaning::{explain, opcodes_without};
use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::{Annotation, Focus, Trace, to_json};
use crate::rich;
use crate::view::{About, Explanation, Piece, Rich, Scope, Settings, counted};

pub(crate) static ABOUT: About = About {
    command: "check",
    scope: Scope::Module,
    tab: None,
    purpose: "Read the input, and report errors, assumptions and opcodes that have no meaning",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: false,
    switches: &[],
};

pub(crate) fn run<'a>(cx: &'a Context<'a>, _: &Settings) -> impl Analysis + 'a {
    Check { cx }
}

struct Check<'a> {
    cx: &'a Context<'a>,
}

impl Analysis for Check<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self.cx))
    }

    fn annotations(&self) -> Vec<Annotation> {
        Vec::new()
    }

    fn summary(&self) -> Explanation {
        let function = self.cx.function();
        let target = self.cx.target().title().filter(|_| function.is_mir());
        let mut summary = Explanation::new(rich![
            format!(
                "{}, {}",
                counted(function.blocks.len(), "block"),
                counted(function.insts.len(), "instruction")
            ),
            target.map(|title| format!(", for {title}")).unwrap_or_default(),
            self.cx.stage().map(|stage| format!(", {}", stage.title())).unwrap_or_default()
        ]);
        let opcodes: Vec<_> = meaning::opcodes_without(self.cx)
            .into_iter()
            .map(|(opcode, count)| rich![Piece::code(opcode), format!(" ({count})")])
            .collect();
        if !opcodes.is_empty() {
            summary.paragraph(rich!["No meaning: ", Rich::join(opcodes, ", ")]);
        }
        if let Some(advice) = meaning::missing_target(self.cx) {
            summary.paragraph(advice);
        }
        summary
    }

    /// What we take an instruction to mean.
    fn why(&self, focus: Focus) -> Explanation {
        focus
            .place
            .inst(self.cx.function())
            .map_or_else(|| self.summary(), |inst| meaning::explain(self.cx, inst))
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        Trace::default()
    }
}
