//! The promotion as edits of the text.

use irlens_ir::{
    Function, Inst, LocalName, Mention, Metadata, Named, Opcode, OperandKind, Role, Span, Value,
};
use rustc_hash::FxHashMap;

use super::Promotion;
use super::slots::Access;
use super::ssa::Held;
use crate::rewrite::{Edit, Rewriter};

const DECLARE: &str = "#dbg_declare(";

impl Promotion<'_> {
    pub(super) fn rewrite(&self) -> Vec<Edit> {
        let function = self.cx.function();
        let promoted: FxHashMap<Value, usize> =
            self.promoted().map(|(place, slot)| (slot.address, place)).collect();
        if promoted.is_empty() {
            return Vec::new();
        }
        let allocas = self.promoted().filter_map(|(_, slot)| function.definition(slot.address));
        let accesses = self.promoted().flat_map(|(_, slot)| &slot.accesses).map(|&(inst, _)| inst);
        let declarations = function
            .insts
            .keys()
            .filter(|&inst| declared_by(function, inst).is_some_and(|slot| promoted.contains_key(&slot)));
        let mut rewriter = Rewriter::new(self.cx, allocas.chain(accesses).chain(declarations));
        let names = self.name_phis(&mut rewriter);
        let spell = |rewriter: &Rewriter, held: Held| match self.ssa.resolved(held) {
            Held::Undefined => "undef".into(),
            Held::Value(value) => rewriter.value(value),
            Held::Phi(phi) => names[phi].clone(),
        };
        for (phi, name) in self.ssa.phis.iter().zip(&names).filter(|(phi, _)| phi.is_needed()) {
            let input = |&(held, from)| format!("[ {}, {} ]", spell(&rewriter, held), rewriter.block(from));
            let inputs: Vec<String> = phi.inputs.iter().map(input).collect();
            rewriter.add_phi(
                phi.block,
                &format!("{name} = phi {} {}", self.slots[phi.slot].ty, inputs.join(", ")),
            );
        }
        self.keep_debug_variables(&promoted, &mut rewriter, &spell);
        rewriter.finish(|rewriter, value, _| match self.ssa.loaded(value) {
            Some(held) => Some(spell(rewriter, held)),
            None => promoted.contains_key(&value).then(|| "poison".into()),
        })
    }

    /// `%i.0`, `%i.1`; empty for the PHIs that are not needed.
    fn name_phis(&self, rewriter: &mut Rewriter) -> Vec<String> {
        let mut taken = vec![0; self.slots.len()];
        let mut name = |slot: usize| {
            taken[slot] += 1;
            rewriter.fresh_name(&match &self.cx.function()[self.slots[slot].address].name {
                Some(LocalName::Text(text)) => format!("{text}.{}", taken[slot] - 1),
                _ => format!("slot{slot}.{}", taken[slot] - 1),
            })
        };
        self.ssa.phis.iter().map(|phi| if phi.is_needed() { name(phi.slot) } else { String::new() }).collect()
    }

    /// A record that says that a variable lives in a slot becomes one for each value that the slot held.
    fn keep_debug_variables(
        &self,
        promoted: &FxHashMap<Value, usize>,
        rewriter: &mut Rewriter,
        spell: &impl Fn(&Rewriter, Held) -> String,
    ) {
        let function = self.cx.function();
        let mut descriptions: Vec<Option<&str>> = vec![None; self.slots.len()];
        for mention in function.mentions.iter().filter(|mention| mention.role == Role::Debug) {
            if let Named::Value(value) = mention.of
                && let Some((&slot, record)) = promoted.get(&value).zip(declaration_around(function, mention))
            {
                rewriter.push(self.cx.delete_line(record));
                let rest = function.source(Span { start: mention.span.end, end: record.end });
                // Any other expression is about the address.
                descriptions[slot] = Some(rest).filter(|rest| rest.contains("!DIExpression()"));
            }
        }
        let phis =
            self.ssa.phis.iter().enumerate().filter(|(_, phi)| phi.is_needed()).filter_map(|(place, phi)| {
                let first = function.insts_of(phi.block).find(|&inst| !function.is_phi(inst))?;
                let is_pad = matches!(
                    function[first].opcode,
                    Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch
                );
                (!is_pad).then_some((phi.slot, first, Held::Phi(place)))
            });
        let stores = self.promoted().flat_map(|(place, slot)| {
            slot.accesses.iter().filter_map(move |&(inst, access)| match access {
                Access::Store(value) => {
                    Some((place, inst, self.ssa.loaded(value).unwrap_or(Held::Value(value))))
                }
                _ => None,
            })
        });
        for (slot, before, held) in phis.chain(stores) {
            let is_kept =
                !matches!(self.ssa.resolved(held), Held::Phi(phi) if !self.ssa.phis[phi].is_needed());
            if let Some(rest) = descriptions[slot].filter(|_| is_kept) {
                rewriter.add_before(
                    before,
                    &format!("#dbg_value({} {}{rest}", self.slots[slot].ty, spell(rewriter, held)),
                );
            }
        }
    }
}

/// The slot that a call of the older `llvm.dbg.declare` is about.
fn declared_by(function: &Function, inst: Inst) -> Option<Value> {
    function
        .callee_name(inst)
        .filter(|name| *name == "llvm.dbg.declare" && function[inst].results.is_empty())?;
    match function.call_arguments(inst).first()?.kind {
        OperandKind::Metadata(Metadata::Local(slot)) => Some(slot),
        _ => None,
    }
}

/// The `#dbg_declare(…)` whose first operand this is.
fn declaration_around(function: &Function, mention: &Mention) -> Option<Span> {
    let before = &function.text[..mention.span.start as usize];
    let start = before.rfind(['#', ',', '\n']).filter(|&start| before[start..].starts_with(DECLARE))?;
    let mut depth = 1;
    let length = function.text[mention.span.end as usize..].bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some(Span::new(start, mention.span.end as usize + length + 1))
}
