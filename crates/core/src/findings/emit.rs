//! The findings' rewrites, as edits of IR.

use irlens_ir::Value;
use rustc_hash::FxHashMap;

use super::{Change, Findings};
use crate::rewrite::{Edit, Rewriter, spell_flags};

pub(super) fn edits(findings: &Findings) -> Vec<Edit> {
    let (cx, function) = (findings.cx, findings.cx.function());
    let changes = || {
        findings
            .all
            .iter()
            .filter_map(|found| Some((found.place.value()?, findings.inst(found)?, found.change?)))
    };
    let replaced = || changes().filter(|it| matches!(it.2, Change::Constant(_) | Change::Operand(_)));
    let mut rewriter = Rewriter::new(cx, replaced().map(|it| it.1));
    for (_, inst, change) in changes() {
        let Change::Flags(flags) = change else { continue };
        let words = spell_flags(flags).into_iter().map(|word| format!(" {word}"));
        rewriter.push(Edit::insert(function[inst].opcode_span.end, words.collect::<String>()));
    }
    let replacements: FxHashMap<Value, Change> =
        replaced().map(|(value, _, change)| (value, change)).collect();
    rewriter.finish(|rewriter, value, _| {
        let next = |change: &&Change| {
            if let Change::Operand(operand) = change { replacements.get(operand) } else { None }
        };
        match *std::iter::successors(replacements.get(&value), next).last()? {
            Change::Constant(holds) => Some(holds.to_string()),
            Change::Operand(operand) => Some(rewriter.value(operand)),
            _ => None,
        }
    })
}
