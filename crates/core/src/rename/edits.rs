//! The names as edits of the text, which change nothing else and leave it valid.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Function, MachineInfo, Mention, Named, Role, Value};

use super::Naming;
use crate::rewrite::Edit;

type Spellings = SecondaryMap<Value, Option<String>>;

pub(super) fn of(function: &Function, naming: &Naming) -> Vec<Edit> {
    let mut spellings = Spellings::with_capacity(function.values.len());
    for (value, name) in naming.in_text_order(function) {
        spellings[value] = Some(format!("%{name}"));
    }
    let machine = function.machine.as_deref();
    for &value in machine.iter().flat_map(|machine| &machine.number_bound) {
        spellings[value] = None;
    }
    let in_header =
        |mention: &Mention| mention.role == Role::Aside && machine.is_some_and(|machine| !machine.is_dump);
    let mentions = function.mentions.iter().filter_map(|mention| {
        let Named::Value(value) = mention.of else { return None };
        let spelling = spellings[value].as_ref()?;
        // The header names such a register only under `virtual-reg:`, where llc takes no name.
        Some(if in_header(mention) {
            Edit::delete(mention.span)
        } else {
            Edit::replace(mention.span, spelling)
        })
    });
    let mut edits: Vec<Edit> = mentions.collect();
    match machine {
        Some(machine) => move_classes(function, machine, &spellings, &mut edits),
        None => spell_out_implied_numbers(function, &spellings, &mut edits),
    }
    edits
}

/// `registers:` lists only numbered registers, so a named one carries its class where it is defined.
fn move_classes(function: &Function, machine: &MachineInfo, spellings: &Spellings, edits: &mut Vec<Edit>) {
    for &(value, entry) in machine.declared_registers.iter().filter(|(value, _)| spellings[*value].is_some())
    {
        edits.push(Edit::delete(entry));
        edits.extend(missing_class(function, value));
    }
}

/// Adds a register's class to its definition, unless it is written there.
pub(crate) fn missing_class(function: &Function, value: Value) -> Option<Edit> {
    let after_name = &function.text[function[value].span.end as usize..];
    let rest =
        after_name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter));
    let has_class = rest.trim_ascii_start().starts_with(':') && !rest.trim_ascii_start().starts_with("::");
    let class = || format!(":{}", function[value].class.as_deref().unwrap_or("_"));
    (!has_class).then(|| Edit::insert((function.text.len() - rest.len()) as u32, class()))
}

/// IR gives the next number to a result or a block that has no name, and renaming changes which that is.
fn spell_out_implied_numbers(function: &Function, spellings: &Spellings, edits: &mut Vec<Edit>) {
    for (block, data) in &function.blocks {
        let written =
            function.insts_of(block).map(|inst| &function[inst]).filter(|inst| !inst.span.is_empty());
        for (inst, index) in written.zip(0..) {
            if index == 0 && data.span.is_empty() && block != function.entry() && function.signature.is_some()
            {
                edits.push(Edit::insert(inst.span.start, format!("{}: ", data.name)));
            }
            if let Some(value) = inst.result().filter(|&value| function[value].span.is_empty()) {
                let name = spellings[value].clone().unwrap_or_else(|| function.value_name(value));
                edits.push(Edit::insert(inst.span.start, format!("{name} = ")));
            }
        }
    }
}
