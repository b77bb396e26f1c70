//! What we take an instruction to mean, and which opcodes we cannot say that of.

use irlens_ir::Inst;

use super::Likeness;
use crate::context::Context;
use crate::meaning::{Effects, Exit, Op, Term, machine};
use crate::operation::with_sigil;
use crate::rich;
use crate::target::Target;
use crate::view::{Explanation, Piece, Rich};

pub(crate) fn explain(cx: &Context, inst: Inst) -> Explanation {
    let mut explanation = Explanation::new(cx.inst(inst));
    for line in statements(cx, inst) {
        explanation.line(0, line);
    }
    for like in Likeness::all(cx, inst).into_iter().filter(|_| cx.function().is_mir()) {
        explanation.paragraph(rich!["It is like ", Piece::code(like), "."]);
    }
    if let Some(effects) = effects_in_words(cx.meaning().effects(inst)) {
        explanation.paragraph(effects);
    }
    if cx.function().is_mir() {
        let opcode = cx.function().opcode_name(inst);
        match cx.target().row(opcode) {
            Some(row) => {
                explanation.heading("Its row in the table");
                row.text
                    .iter()
                    .enumerate()
                    .for_each(|(index, line)| explanation.line(index.min(1) as u32, Piece::code(line)));
            }
            None => explanation
                .paragraph(rich![Piece::code(opcode), " is in no table, so it may give and do anything."]),
        }
    }
    explanation
}

/// Its results, its stores and its branch, each as an expression.
fn statements(cx: &Context, inst: Inst) -> Vec<Rich> {
    let (function, meaning) = (cx.function(), cx.meaning());
    let code = |term: Term| Piece::Code(meaning.expression(function, term));
    let computed = |term: Term| match &meaning[term].op {
        Op::Unknown(cause) => rich![format!(" is unknown, because {}", cause.describe())],
        _ => rich![" = ", code(term)],
    };
    let mut lines: Vec<Rich> = function[inst]
        .results
        .iter()
        .map(|&result| rich![cx.value(result), computed(result.into())])
        .collect();
    if let Some((register, term)) = meaning.notes().written.get(&inst) {
        let value = if meaning[*term].inst == Some(inst) { code(*term) } else { cx.term(*term) };
        lines.push(rich![Piece::Code(with_sigil(register)), " = ", value]);
    }
    let is_store = |term: &&Term| matches!(meaning[**term].op, Op::Store | Op::FillMemory | Op::MoveMemory);
    lines.extend(meaning.terms_of(inst).iter().filter(is_store).map(|&store| code(store).into()));
    if let Exit::Branch { condition, then, .. } = *meaning.exit(function[inst].block)
        && function.operands_of(inst).iter().any(|operand| operand.block() == Some(then))
        && meaning.effects(inst).contains(Effects::CONTROL)
    {
        lines.push(rich!["to ", cx.block(then), " if ", Piece::Code(meaning.name(function, condition))]);
    }
    lines
}

fn effects_in_words(effects: Effects) -> Option<&'static str> {
    Some(match (effects.contains(Effects::READS), effects.contains(Effects::WRITES)) {
        (true, true) => "It may read and write memory.",
        (true, false) => "It reads memory.",
        (false, true) => "It writes memory.",
        (false, false) => return None,
    })
}

/// The opcodes of a MIR function that have no meaning, commonest first.
pub(crate) fn opcodes_without<'a>(cx: &'a Context) -> Vec<(&'a str, u32)> {
    if cx.function().is_mir() {
        machine::opcodes_without_meaning(cx.function(), cx.meaning())
    } else {
        Vec::new()
    }
}

/// What to tell the user if the text does not say which target it is for.
pub(super) fn missing_target(cx: &Context) -> Option<&'static str> {
    match cx.target() {
        Target::RiscVOfUnknownWidth => Some(
            "Nothing tells whether this is 32-bit or 64-bit RISC-V. Name the target as riscv32 or riscv64.",
        ),
        Target::Unknown if cx.module().triple().is_none() && !opcodes_without(cx).is_empty() => {
            Some("Nothing tells which target this is for. Naming it may give these opcodes a meaning.")
        }
        _ => None,
    }
}
