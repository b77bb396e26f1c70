//! The rules of SSA that need the control flow: definitions dominate their uses, and a PHI has one
//! input for each predecessor.

use irlens_ir::{Block, Diagnostic, Inst, Operand, OperandFlags, Severity};

use super::cfg::unlisted_targets;
use super::{ControlFlow, Point};

/// One broken definition can break every use, and a few say as much as all.
const MOST_REPORTED: usize = 20;

pub(crate) struct Validity {
    /// The reader's, and those that need the control flow. Spans are the function's.
    pub diagnostics: Vec<Diagnostic>,
    /// It has no errors, and keeps every rule of SSA.
    pub is_ssa: bool,
    /// A PHI's inputs do not match its predecessors, so nothing tells what it gives.
    pub has_broken_phi: bool,
}

impl Validity {
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }
}

pub(super) fn validity(flow: &ControlFlow) -> Validity {
    let function = flow.function();
    let is_whole = !function.has_errors();
    let violations = if is_whole { violations(flow) } else { Vec::new() };
    let is_ssa = is_whole && function.is_ssa && violations.is_empty();
    let is_broken_phi = |inst| function.is_phi(inst) && phi_mismatch(flow, inst).is_some();
    let has_broken_phi = !violations.is_empty() && function.insts.keys().any(is_broken_phi);
    let blocks = function.blocks.keys().filter(|_| is_whole && function.is_mir());
    let unlisted =
        blocks.flat_map(|block| unlisted_targets(function, block, || flow.target())).map(|(inst, to)| {
            let message = format!(
                "`successors:` leaves out `{}`, but this branch is taken to go there",
                function.block_name(to)
            );
            Diagnostic::warning(function[inst].span, message)
        });
    Validity {
        diagnostics: function.diagnostics.iter().cloned().chain(unlisted).chain(violations).collect(),
        is_ssa,
        has_broken_phi,
    }
}

fn violations(flow: &ControlFlow) -> Vec<Diagnostic> {
    let function = flow.function();
    let mut found = Vec::new();
    for inst in function.insts.keys() {
        if function.is_phi(inst) {
            found.extend(phi_mismatch(flow, inst));
        }
        if function.is_ssa {
            found.extend(
                undominated_uses(flow, inst).map(|(operand, point)| undominated(flow, operand, point)),
            );
        }
        if found.len() >= MOST_REPORTED {
            found.truncate(MOST_REPORTED);
            break;
        }
    }
    if !function.is_mir()
        && function.signature.is_some()
        && !flow.cfg().predecessors(function.entry()).is_empty()
    {
        let message =
            format!("the entry block `{}` is the target of a branch", function.block_name(function.entry()));
        found.push(
            Diagnostic::error(function[function.entry()].span, message)
                .with_help("add a new first block that branches to it"),
        );
    }
    found
}

/// llc reads MIR that breaks these rules, so there it is only no longer SSA.
fn severity(flow: &ControlFlow) -> Severity {
    if flow.function().is_mir() { Severity::Warning } else { Severity::Error }
}

/// The operands that some path reaches without their value's first definition, each with the point where it is read.
pub(crate) fn undominated_uses<'f>(
    flow: &'f ControlFlow,
    inst: Inst,
) -> impl Iterator<Item = (&'f Operand, Point)> {
    let function = flow.function();
    let (is_phi, operands) = (function.is_phi(inst), function.operands_of(inst));
    let incoming = function.incoming(inst).take_while(move |_| is_phi);
    let direct = if is_phi || function.is_machine_debug(inst) { &[] } else { operands };
    let uses = (incoming.map(|(operand, from)| (operand, Point::end_of(from))))
        .chain(direct.iter().map(move |operand| (operand, Point::before(function, inst))));
    uses.filter(move |&(operand, point)| {
        let read =
            operand.value().filter(|_| !operand.flags.intersects(OperandFlags::DEF | OperandFlags::UNDEF));
        read.and_then(|value| function.definition(value)).is_some_and(|definition| {
            let is_earlier_here =
                function[definition].block == point.block && definition.as_u32() < point.index;
            !is_earlier_here
                && flow.cfg().is_reachable(point.block)
                && !flow.dominators().precedes(function, definition, point)
        })
    })
}

fn undominated(flow: &ControlFlow, operand: &Operand, point: Point) -> Diagnostic {
    let function = flow.function();
    let value = operand.value().expect("only values have definitions");
    let home = function.home(value).unwrap_or(point.block);
    let name = function.value_name(value);
    let (message, help) = if home == point.block {
        (
            format!("`{name}` is used before its definition"),
            "move the definition up, or carry the value round a loop with a PHI",
        )
    } else {
        let (from, to) = (function.block_name(home), function.block_name(point.block));
        let message = format!("`{name}` is defined in `{from}`, which does not dominate its use in `{to}`");
        (message, "some path reaches the use without the definition; merge the paths with a PHI")
    };
    Diagnostic::new(severity(flow), operand.span, message).with_help(help)
}

fn phi_mismatch(flow: &ControlFlow, phi: Inst) -> Option<Diagnostic> {
    let function = flow.function();
    let block = function[phi].block;
    let problem = |message: String| Some(Diagnostic::new(severity(flow), function[phi].span, message));
    let earlier = (function[block].insts.start..phi.as_u32()).map(Inst::from_u32);
    if earlier.rev().find(|&inst| !function.is_machine_debug(inst)).is_some_and(|inst| !function.is_phi(inst))
    {
        return problem("a PHI must come before the other instructions of its block".into());
    }
    let predecessors = flow.cfg().predecessors(block);
    let mut inputs: Vec<(Block, &Operand)> =
        function.incoming(phi).map(|(operand, from)| (from, operand)).collect();
    inputs.sort_by_key(|&(from, _)| from);
    let name = |block| function.block_name(block);
    if let Some((from, _)) = inputs.iter().find(|(from, _)| predecessors.binary_search(from).is_err()) {
        return problem(format!(
            "this PHI has an input from `{}`, which does not branch to `{}`",
            name(*from),
            name(block)
        ));
    }
    if let Some(pair) =
        inputs.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1.kind != pair[1].1.kind)
    {
        return problem(format!("this PHI has two different inputs from `{}`", name(pair[0].0)));
    }
    let missing =
        predecessors.iter().find(|from| inputs.binary_search_by_key(from, |(from, _)| from).is_err())?;
    problem(format!("this PHI has no input from `{}`, which branches to `{}`", name(*missing), name(block)))
}
