//! Things: the values, blocks and whatever else a line names, and whose names a diff may exchange.

use cranelift_entity::EntityRef;
use irlens_ir::{Block, Function, LocalName, Named, OperandFlags, Value, ValueKind};
use irlens_ir::{BlockData, Name};
use rustc_hash::FxHashSet;

use super::noise::{Ignored, Noise};
use crate::context::Context;
use crate::rename::Hash;
use crate::rename::{Naming, Scheme};

#[derive(Clone, Default)]
pub(super) struct Thing {
    /// What it is called whatever the text calls it. Those of one listing all differ.
    pub stable: String,
    pub written: String,
    /// It is the same as another only if their stable names are equal.
    pub is_fixed: bool,
    /// It can be the same only as a thing of its own class.
    pub class: Hash,
    /// Of a physical register, the largest that it is part of. Those of one root are exchanged together.
    pub root: Option<Name>,
    /// What it counts as if only its written name differs.
    pub noise: Option<Noise>,
}

/// Values come first, then blocks.
pub(super) fn index_of(function: &Function, named: Named) -> usize {
    match named {
        Named::Value(value) => value.index(),
        Named::Block(block) => function.values.len() + block.index(),
    }
}

/// A function's values and blocks, with names that lack their `%`. A thing whose
/// definition the text does not show is known by nothing else, so it must not trade names with another.
pub(super) fn of(cx: &Context, scheme: Scheme, ignored: Ignored) -> Vec<Thing> {
    let function = cx.function();
    let is_embedded = function.language != cx.module().entries()[cx.index()].language;
    let naming = Naming::of(cx, scheme);
    let inputs = real_inputs(function);
    let mut undefined = 0;
    let mut value_name = |value: Value| {
        let data = &function[value];
        let written = data.name.as_ref().map(ToString::to_string).unwrap_or_default();
        match (&data.kind, naming.name(value)) {
            _ if is_embedded
                && !ignored.has(Noise::IrNames)
                && matches!(data.name, Some(LocalName::Text(_))) =>
            {
                (written, true)
            }
            (ValueKind::Argument(index), _) if is_embedded => (format!("arg{index}"), data.span.is_empty()),
            (_, Some(name)) => (name.to_string(), false),
            (ValueKind::Argument(index), _) if matches!(data.name, Some(LocalName::Number(_))) => {
                (format!("arg{index}"), data.span.is_empty())
            }
            (ValueKind::Free, _) if scheme.is_precise && !inputs.contains(&value) => {
                undefined += 1;
                (format!("undefined{undefined}"), false)
            }
            (kind, _) => (written, matches!(kind, ValueKind::Free | ValueKind::Constant(_))),
        }
    };
    let blocks = function.blocks.keys().map(|block| block_name(cx, block, &naming, scheme));
    let (mut names, fixed): (Vec<_>, Vec<_>) =
        function.values.keys().map(&mut value_name).chain(blocks).unzip();
    let mut taken = FxHashSet::default();
    for is_fixed in [true, false] {
        let chosen =
            names.iter_mut().zip(&fixed).filter(|(name, fixed)| **fixed == is_fixed && !name.is_empty());
        chosen.for_each(|(name, _)| claim(name, &mut taken));
    }
    let values =
        function.values.values().map(|data| data.name.as_ref().map(ToString::to_string).unwrap_or_default());
    let written =
        values.chain(function.blocks.values().map(|data| label(function, data, data.name.to_string())));
    let noise = is_embedded.then_some(Noise::IrNames);
    let thing =
        |((stable, is_fixed), written)| Thing { stable, written, is_fixed, noise, ..Thing::default() };
    names.into_iter().zip(fixed).zip(written).map(thing).collect()
}

/// Takes a name, changing it first if it is taken.
pub(super) fn claim(name: &mut String, taken: &mut FxHashSet<String>) {
    while !taken.insert(name.clone()) {
        name.push('\'');
    }
}

/// The values that a fragment reads from the text around it. What has no definition in a whole function
/// is bound to a register in its header, or read only as `undef` or for a debugger.
fn real_inputs(function: &Function) -> FxHashSet<Value> {
    let readers = function.insts.keys().filter(|&inst| !function.is_machine_debug(inst));
    let reads = readers
        .flat_map(|inst| function.operands_of(inst))
        .filter(|operand| !operand.flags.contains(OperandFlags::UNDEF));
    let mut inputs: FxHashSet<Value> = reads
        .filter_map(|operand| operand.value())
        .filter(|&value| function[value].kind == ValueKind::Free)
        .collect();
    for live_in in function.machine.iter().flat_map(|machine| &machine.live_ins) {
        live_in.virtual_register.map(|register| inputs.remove(&register));
    }
    inputs
}

fn block_name(cx: &Context, block: Block, naming: &Naming, scheme: Scheme) -> (String, bool) {
    let (function, data) = (cx.function(), &cx.function()[block]);
    // What takes its address may lie outside the function, and knows it only by this name.
    if !function.is_mir() && cx.module().takes_address_of(&function.name, &data.name) {
        return (data.name.to_string(), true);
    }
    let is_written =
        !data.span.is_empty() || function.insts_of(block).any(|inst| !function[inst].span.is_empty());
    let number = match &data.name {
        LocalName::Number(_) if scheme.is_precise && is_written => {
            format!("{}{}", if function.is_mir() { "" } else { "bb" }, naming.scope(block))
        }
        name => name.to_string(),
    };
    let is_fixed = data.span.is_empty() && (!is_written || block == function.entry() || function.is_mir());
    (label(function, data, number), is_fixed)
}

fn label(function: &Function, block: &BlockData, number: String) -> String {
    match (function.is_mir(), &block.ir_name) {
        (true, Some(ir_name)) => format!("bb.{number}.{ir_name}"),
        (true, None) => format!("bb.{number}"),
        (false, _) => number,
    }
}
