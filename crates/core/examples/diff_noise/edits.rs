//! Seeded edits of a function's text, such as a change to a compiler makes.

use fastrand::Rng;
use irlens_ir::{
    Block, Function, Inst, LocalName, Module, Named, Opcode, Operand, OperandKind, Role, Span, Value,
    ValueKind,
};

/// What an edit calls the value or the IR block that it adds, until the function is numbered again.
const FRESH: &str = "fresh";

/// Opcodes that can stand for each other.
const OPPOSITES: &[(&str, &str)] = &[
    ("add", "sub"),
    ("and", "xor"),
    ("lshr", "ashr"),
    ("G_ADD", "G_SUB"),
    ("G_AND", "G_XOR"),
    ("G_ZEXT", "G_SEXT"),
];

type Patches = Vec<(Span, String)>;

/// None if the function has no place for the edit.
pub type Edit = fn(&Function, &mut Rng) -> Option<String>;

pub const EDITS: &[(&str, Edit)] = &[
    ("insert an instruction", insert),
    ("delete an instruction", delete),
    ("alter an instruction", alter),
    ("swap two operands", swap),
    ("add a block", add_block),
];

pub fn parse(text: &str) -> Function {
    let function = Module::read(text.to_owned()).parse_function(0);
    assert!(!function.has_errors(), "{:?}\n{text}", function.diagnostics);
    function
}

pub fn patched(text: &str, mut patches: Patches) -> String {
    patches.sort_by_key(|(span, _)| *span);
    let (mut out, mut done) = (String::new(), 0);
    for (span, replacement) in &patches {
        out.extend([&text[done..span.start as usize], replacement]);
        done = span.end as usize;
    }
    out + &text[done..]
}

fn choose<T>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    rng.choice(items.collect::<Vec<_>>())
}

/// Neither a PHI nor a terminator.
fn ordinary(function: &Function) -> impl Iterator<Item = Inst> {
    function.insts.keys().filter(|&inst| {
        let branches = function.operands_of(inst).iter().any(|operand| operand.block().is_some());
        !branches && function.last_inst(function[inst].block) != Some(inst)
    })
}

fn mentions_of(function: &Function, named: Named) -> impl Iterator<Item = Span> {
    let mentions = function
        .mentions
        .iter()
        .filter(move |mention| mention.of == named && mention.role != Role::Definition);
    mentions.map(|mention| mention.span)
}

/// A twin of an instruction, anywhere in its block after its operands: the worst case for counters.
fn insert(function: &Function, rng: &mut Rng) -> Option<String> {
    let model = choose(rng, ordinary(function).filter(|&inst| function[inst].results.len() == 1))?;
    let ready = function
        .inputs_of(model)
        .filter_map(|input| function.definition(input))
        .filter(|&from| from < model)
        .max();
    let places = ordinary(function)
        .filter(|&inst| function[inst].block == function[model].block && Some(inst) > ready);
    let place = function[choose(rng, places)?].span.start;
    let (whole, name) = (function[model].span, function[function[model].results[0]].span);
    let [before, after] = [Span { end: name.start, ..whole }, Span { start: name.end, ..whole }]
        .map(|part| function.source(part));
    Some(patched(
        &function.text,
        vec![(Span::empty_at(place), format!("{before}%{FRESH}{after}{}", line_break(function, place)))],
    ))
}

fn line_break(function: &Function, offset: u32) -> &str {
    let before = &function.text[..offset as usize];
    &before[before.rfind('\n').unwrap_or(0)..]
}

/// An instruction goes, and its uses get one of its own operands instead.
fn delete(function: &Function, rng: &mut Rng) -> Option<String> {
    let stand_in = |inst: Inst, result: Value| {
        function
            .inputs_of(inst)
            .find(|&input| function[input].name.is_some() && function[input].ty == function[result].ty)
    };
    let can_go = |&inst: &Inst| match function[inst].results[..] {
        [] => true,
        [result] => stand_in(inst, result).is_some(),
        _ => false,
    };
    let inst = choose(rng, ordinary(function).filter(can_go))?;
    let span = function[inst].span;
    let mut patches = vec![(
        Span { start: span.start - line_break(function, span.start).len() as u32, ..span },
        String::new(),
    )];
    if let Some(result) = function[inst].result() {
        let name = function.value_name(stand_in(inst, result)?);
        let uses =
            mentions_of(function, Named::Value(result)).filter(|mention| !span.contains(mention.start));
        patches.extend(uses.map(|mention| (mention, name.clone())));
    }
    Some(patched(&function.text, patches))
}

/// An instruction gets another constant, or another opcode.
fn alter(function: &Function, rng: &mut Rng) -> Option<String> {
    let other_number = |operand: &Operand| {
        let spelled = function.source(operand.span);
        let digits = spelled.rsplit(' ').next()?;
        let number: i64 = digits.parse().ok()?;
        Some((
            Span { start: operand.span.end - digits.len() as u32, ..operand.span },
            (number ^ 1).to_string(),
        ))
    };
    let changes = ordinary(function).filter_map(|inst| {
        let opposite = OPPOSITES.iter().find(|(opcode, _)| *opcode == function.opcode_name(inst));
        let opcode = opposite.map(|(_, other)| (function[inst].opcode_span, other.to_string()));
        // A struct's field number cannot change freely.
        let operands =
            if function[inst].opcode == Opcode::GetElementPtr { &[] } else { function.operands_of(inst) };
        operands.iter().find_map(other_number).or(opcode)
    });
    Some(patched(&function.text, vec![choose(rng, changes)?]))
}

/// Two operands of one type change places. Where it can, it takes two that one opcode defines.
fn swap(function: &Function, rng: &mut Rng) -> Option<String> {
    let is_register = |operand: &&Operand| {
        !operand.is_def()
            && matches!(operand.kind, OperandKind::Value(value) if function[value].name.is_some())
    };
    let pair = |inst| {
        let mut operands = function.operands_of(inst).iter().filter(is_register);
        let pair = [operands.next()?, operands.next()?];
        let [left, right] = [pair[0].value()?, pair[1].value()?];
        let [from_left, from_right] =
            [left, right].map(|value| function.definition(value).map(|from| function.opcode_name(from)));
        (left != right && function[left].ty == function[right].ty).then_some((pair, from_left == from_right))
    };
    let pairs: Vec<_> = ordinary(function).filter_map(pair).collect();
    let any_alike = pairs.iter().any(|&(_, are_alike)| are_alike);
    let ([left, right], _) = choose(rng, pairs.into_iter().filter(|&(_, are_alike)| are_alike == any_alike))?;
    let text = |operand: &Operand| function.source(operand.span).to_owned();
    Some(patched(&function.text, vec![(left.span, text(right)), (right.span, text(left))]))
}

/// Splits an edge with a block that only jumps.
fn add_block(function: &Function, rng: &mut Rng) -> Option<String> {
    let jump = |from: Block| {
        let last = function.last_inst(from)?;
        let is_plain = if function.is_mir() {
            function.inputs_of(last).next().is_none()
        } else {
            function[last].opcode == Opcode::Br
        };
        Some((from, last, function.operands_of(last).iter().rev().find_map(Operand::block)?))
            .filter(|_| is_plain && !function.is_phi(last))
    };
    let (from, last, to) = choose(rng, function.blocks.keys().filter_map(jump))?;
    let (target, end) = (function.block_name(to), function[last].span.end);
    let (name, block) = if function.is_mir() {
        let (number, indent) = (u32::MAX - 1, line_break(function, function[last].span.start));
        let branch = function.source(function[last].span);
        (format!("%bb.{number}"), format!("\n\n  bb.{number}:{indent}successors: {target}{indent}{branch}"))
    } else {
        (format!("%{FRESH}"), format!("\n\n{FRESH}:\n  br label {target}"))
    };
    let is_in_phi = |block, mention: &Span| {
        function
            .insts_of(block)
            .any(|inst| function.is_phi(inst) && function[inst].span.contains(mention.start))
    };
    let source = Span { start: function[from].span.start, end };
    let branches = mentions_of(function, Named::Block(to))
        .filter(|mention| source.contains(mention.start) && !is_in_phi(from, mention));
    let inputs = mentions_of(function, Named::Block(from)).filter(|mention| is_in_phi(to, mention));
    let renamed = branches.chain(inputs).map(|mention| (mention, name.clone()));
    Some(patched(&function.text, renamed.chain([(Span::empty_at(end), block)]).collect()))
}

/// Numbers the values and blocks in the text's order, as a compiler does. With `scatter` the numbers
/// are random instead, and IR's names get new suffixes.
pub fn renumbered(function: &Function, mut scatter: Option<&mut Rng>) -> String {
    let name_of = |named| match named {
        Named::Value(value) => function[value].name.as_ref(),
        Named::Block(block) => Some(&function[block].name),
    };
    let inputs = function
        .values
        .keys()
        .filter(|&value| matches!(function[value].kind, ValueKind::Argument(_) | ValueKind::Free));
    let defined = function.blocks.keys().flat_map(|block| {
        let results = function
            .insts_of(block)
            .flat_map(|inst| function[inst].results.iter().copied().map(Named::Value));
        std::iter::once(Named::Block(block)).chain(results)
    });
    let mut things: Vec<Named> = inputs.map(Named::Value).chain(defined).collect();
    if let (Some(rng), true) = (&mut scatter, function.is_mir()) {
        rng.shuffle(&mut things);
    }
    let has_numbers = things.iter().any(|&named| matches!(name_of(named), Some(LocalName::Number(_))));
    let mut next = [0, 0];
    let mut names = std::collections::HashMap::new();
    for (index, named) in things.into_iter().enumerate() {
        let is_machine_block = function.is_mir() && matches!(named, Named::Block(_));
        let name = match (name_of(named), &mut scatter) {
            (Some(LocalName::Text(text)), None) if text != FRESH || !has_numbers => continue,
            (Some(LocalName::Text(_)), Some(_))
                if matches!(named, Named::Block(_)) || index < function.arguments.len() =>
            {
                continue;
            }
            (Some(LocalName::Text(text)), Some(rng)) if !function.is_mir() => {
                LocalName::Text(format!("{text}.{}", rng.u16(..)).into())
            }
            (_, rng) => {
                let counter = &mut next[usize::from(is_machine_block)];
                // IR's numbers may have gaps, but the entry block's is implied.
                *counter +=
                    rng.as_mut().filter(|_| index > function.arguments.len()).map_or(0, |rng| rng.u32(..3))
                        + 1;
                LocalName::Number(*counter - 1)
            }
        };
        let suffix = match named {
            Named::Block(block) => function[block].ir_name.as_ref().map(|name| format!(".{name}")),
            Named::Value(_) => None,
        };
        names.insert(
            named,
            (format!("{}{name}", if is_machine_block { "bb." } else { "" }), suffix.unwrap_or_default()),
        );
    }
    let patches = function.mentions.iter().filter_map(|mention| {
        let (name, suffix) = names.get(&mention.of)?;
        let has_sigil = function.source(mention.span).starts_with('%');
        Some((mention.span, if has_sigil { format!("%{name}") } else { format!("{name}{suffix}") }))
    });
    patched(&function.text, patches.collect())
}
