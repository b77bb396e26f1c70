//! What is wrong with a text, what was assumed about it, and what kind of function it is.

use irlens_core::{Diagnostic, Function};
use irlens_ir::LocalName;
use irlens_ir::ValueKind;

use crate::faults::MOST_PROBLEMS;
use crate::memo::Memo;
use crate::page::{Overview, Problem, Status, Update};
use crate::text::Text;

/// The Run pane has a field for this many inputs.
const MOST_INPUTS: usize = 64;

/// The status that the page was last told of one text.
#[derive(Default)]
pub(super) struct Statuses(Memo<(u32, Option<usize>, usize), Status>);

impl Statuses {
    pub fn update(&mut self, text: &Text, function: Option<&Function>) -> Update<Status> {
        let index = function.map(|function| function.flow().index());
        self.0.update(&(text.revision, index, text.faults.progress()), || status(text, function))
    }
}

/// The function's own problems come before others that are as grave.
fn status(text: &Text, function: Option<&Function>) -> Status {
    let document = text.document();
    let mut found = function.map_or_else(Vec::new, |own| [own.diagnostics(), own.assumptions()].concat());
    found.extend(document.outline_diagnostics());
    found.extend(text.faults.outside(function.map(|function| function.flow().index())));
    found.sort_by_key(|diagnostic| diagnostic.severity);
    let problem = |Diagnostic { severity, message, help, bytes, .. }| Problem {
        severity,
        range: document.range(bytes.into()),
        message,
        help,
    };
    Status {
        problems: found.into_iter().take(MOST_PROBLEMS).map(problem).collect(),
        facts: function.filter(|function| !function.has_errors()).map(facts),
    }
}

fn facts(function: &Function) -> Overview {
    let (model, module) = (function.model(), function.flow().module());
    let first_block = model.blocks.values().next().filter(|_| model.is_mir());
    let meaningless = function.opcodes_without_meaning();
    Overview {
        language: function.language(),
        target: model.is_mir().then(|| function.flow().target().title()).flatten().map(Into::into),
        lacks_target: match model.is_mir() {
            true => module.triple().is_none(),
            false => !module.layout_assumptions(model).is_empty(),
        },
        stage: function.flow().stage().map(|stage| stage.title().into()),
        is_ssa: function.is_ssa(),
        is_unpromoted: function.is_unpromoted(),
        has_debug_info: function.flow().debug_info().declaration().is_some(),
        line: function.line(first_block.map_or(0, |block| block.span.start)),
        inputs: inputs(model),
        meaningless: meaningless.into_iter().map(|(opcode, count)| (opcode.into(), count)).collect(),
    }
}

fn inputs(model: &irlens_ir::Function) -> Vec<(String, String)> {
    let live_ins = model.blocks.values().take(1).flat_map(|entry| &entry.live_ins);
    let registers = live_ins.map(|name| (format!("${}", name.trim_start_matches('$')), String::new()));
    let values = (model.values.iter())
        .filter(|(_, data)| matches!(data.kind, ValueKind::Argument(_) | ValueKind::Free))
        .filter(|(_, data)| !matches!(data.name, Some(LocalName::Version(_))))
        .map(|(value, data)| (model.value_name(value), data.ty.to_string()));
    registers.chain(values).take(MOST_INPUTS).collect()
}
