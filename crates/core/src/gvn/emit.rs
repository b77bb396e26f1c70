//! The working copy of an IR function, as edits of its text.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cranelift_entity::{EntityRef, SecondaryMap};
use irlens_ir::{Block, Function, Inst, LocalName, Named, Operand, Role, Span};
use rustc_hash::FxHashMap;

use super::draft::{Added, Addition, AdditionKind, Holder};
use super::literals::spell_literal;
use super::pass::Pass;
use super::scoped::Position;
use crate::meaning::Term;
use crate::rewrite::{self, Edit, Rewriter, spell_flags};

struct Emitter<'p, 'a> {
    pass: &'p Pass<'a>,
    /// Only the additions that something uses have names.
    names: SecondaryMap<Added, Option<String>>,
    /// How often each block's terminator names each successor.
    edges: OnceCell<FxHashMap<(Block, Block), usize>>,
    /// The name of the new block on each edge that is split.
    splits: FxHashMap<(Block, Block), String>,
}

pub(super) fn edits(pass: &Pass) -> Vec<Edit> {
    let function = pass.function;
    let is_removed = |inst: Inst| match (function[inst].result(), pass.meaning.terms_of(inst)) {
        (Some(result), _) => pass.draft.replacements[result.into()].is_some(),
        _ if pass.joins.dead_blocks.contains(function[inst].block) => pass.can_go_when_dead(inst),
        (None, terms) => terms.iter().any(|&store| pass.draft.replacements[store].is_some()),
    };
    let mut rewriter = Rewriter::new(pass.cx, function.insts.keys().filter(|&inst| is_removed(inst)));
    let substitutes = substitutes(pass, is_removed);
    let mut emitter =
        Emitter { pass, names: SecondaryMap::new(), edges: OnceCell::new(), splits: FxHashMap::default() };
    emitter.name_additions(&mut rewriter, substitutes.iter().map(|&(_, holder)| holder).collect());
    emitter.split_edges(&mut rewriter);
    for (added, addition) in &pass.draft.additions {
        emitter.write(&mut rewriter, added, addition);
    }
    for inst in pass.claims.by_inst.keys().filter(|&&inst| !is_removed(inst)) {
        emitter.lost_claims(*inst).into_iter().for_each(|edit| rewriter.push(edit));
    }
    let mut substitutes = substitutes.into_iter().peekable();
    rewriter.finish(|rewriter, _, mention| {
        substitutes
            .next_if(|&(start, _)| start == mention.span.start)
            .map(|(_, holder)| emitter.spell(rewriter, holder))
    })
}

/// Where each mention that changes starts, and what it becomes, in the text's order.
fn substitutes(pass: &Pass, is_removed: impl Fn(Inst) -> bool) -> Vec<(u32, Holder)> {
    let function = pass.function;
    let mut insts = function.insts.iter().peekable();
    let mut found = Vec::new();
    for mention in function.mentions.iter().filter(|mention| mention.role != Role::Definition) {
        let Named::Value(value) = mention.of else { continue };
        while insts.next_if(|(_, data)| data.span.end <= mention.span.start).is_some() {}
        let user = insts.peek().filter(|_| mention.role == Role::Use).map(|&(inst, _)| inst);
        let holder = match user {
            Some(user) if is_removed(user) => continue,
            Some(user) if !function.is_phi(user) && pass.cx.cfg().is_reachable(function[user].block) => {
                pass.operand(value.into(), Position::before(function, user))
            }
            _ => pass.draft.current(Holder::Term(value.into())),
        };
        found.extend((holder != Holder::Term(value.into())).then_some((mention.span.start, holder)));
    }
    found
}

impl Emitter<'_, '_> {
    fn name_additions(&mut self, rewriter: &mut Rewriter, mut waiting: Vec<Holder>) {
        let draft = &self.pass.draft;
        let mut is_used = vec![false; draft.additions.len()];
        while let Some(holder) = waiting.pop() {
            if let Holder::Added(added) = draft.current(holder)
                && !std::mem::replace(&mut is_used[added.index()], true)
            {
                waiting.extend(draft.additions[added].kind.inputs());
            }
        }
        for (added, addition) in draft.additions.iter().filter(|(added, _)| is_used[added.index()]) {
            let value = self.pass.meaning.value_of(addition.made_for);
            let stem = match value.and_then(|value| self.pass.function[value].name.as_ref()) {
                Some(LocalName::Text(name)) => name.as_str(),
                _ => "gvn",
            };
            let suffix = match addition.kind {
                AdditionKind::Phi { .. } => "phi",
                AdditionKind::Copy { .. } => "pre",
                AdditionKind::Step { opcode, .. } => opcode.keyword(),
            };
            self.names[added] = Some(rewriter.fresh_name(&format!("{stem}.{suffix}")));
        }
    }

    fn split_edges(&mut self, rewriter: &mut Rewriter) {
        let mut lines = BTreeMap::<_, Vec<String>>::new();
        for (added, addition) in &self.pass.draft.additions {
            if let AdditionKind::Copy { at, .. } = addition.kind
                && let Some(to) = at.towards()
                && let Some(line) = self.line(rewriter, added, addition)
            {
                lines.entry((at.block, to)).or_default().push(line);
            }
        }
        let split = |((from, to), lines): (_, Vec<String>)| {
            Some(((from, to), rewriter.split_edge(from, to, &lines)?))
        };
        self.splits = lines.into_iter().filter_map(split).collect();
    }

    fn write(&self, rewriter: &mut Rewriter, added: Added, addition: &Addition) {
        let Some(line) = self.line(rewriter, added, addition) else { return };
        match addition.kind {
            AdditionKind::Phi { block, .. } => rewriter.add_phi(block, &line),
            AdditionKind::Copy { at, .. } if at.towards().is_some() => {}
            AdditionKind::Copy { at, .. } | AdditionKind::Step { at, .. } => {
                rewriter.add_before(at.next_inst(self.pass.function), &line)
            }
        }
    }

    fn line(&self, rewriter: &Rewriter, added: Added, addition: &Addition) -> Option<String> {
        let name = self.names[added].as_ref()?;
        let typed = |&input: &Holder| {
            format!(
                "{} {}",
                self.pass.table[self.pass.number_of(input)].expression.ty,
                self.spell(rewriter, input)
            )
        };
        let operation = match &addition.kind {
            AdditionKind::Phi { block, inputs } => {
                format!("phi {} {}", addition.ty, self.phi_inputs(rewriter, *block, inputs))
            }
            AdditionKind::Copy { inputs, .. } => self.copy(rewriter, addition.made_for, inputs),
            AdditionKind::Step { opcode, inputs, .. } => {
                let operands = match &inputs[..] {
                    [only] => format!("{} to {}", typed(only), addition.ty),
                    [left, right] if opcode.is_binary() => {
                        format!("{}, {}", typed(left), self.spell(rewriter, *right))
                    }
                    all => all.iter().map(typed).collect::<Vec<_>>().join(", "),
                };
                format!("{} {operands}", opcode.keyword())
            }
        };
        Some(format!("{name} = {operation}"))
    }

    /// A PHI has an input for each edge, also those that repeat or come from unreachable blocks.
    fn phi_inputs(&self, rewriter: &Rewriter, block: Block, inputs: &[(Block, Holder)]) -> String {
        let function = self.pass.function;
        let mut entries = Vec::new();
        for &from in self.pass.cx.cfg().predecessors(block) {
            let input = inputs.iter().find(|&&(source, _)| source == from);
            let value =
                input.map_or_else(|| "poison".to_owned(), |&(_, holder)| self.spell(rewriter, holder));
            let edges = 0..self.edges.get_or_init(|| count_edges(function))[&(from, block)];
            let source = self.splits.get(&(from, block)).cloned().unwrap_or_else(|| rewriter.block(from));
            entries.extend(edges.map(|_| format!("[ {value}, {source} ]")));
        }
        entries.join(", ")
    }

    /// An instruction's text without its name, with other inputs and the claims that are left.
    fn copy(&self, rewriter: &Rewriter, of: Term, inputs: &[Holder]) -> String {
        let function = self.pass.function;
        let Some(inst) = self.pass.meaning[of].inst else { return String::new() };
        let data = &function[inst];
        let operands = function.operands_of(inst).iter().zip(inputs);
        let mut edits = self.lost_claims(inst);
        edits.extend(
            operands.map(|(operand, &input)| Edit::replace(operand.span, self.spell(rewriter, input))),
        );
        let start = data.opcode_span.start;
        for edit in &mut edits {
            edit.span = Span { start: edit.span.start - start, end: edit.span.end - start };
        }
        rewrite::apply(function.source(Span { start, ..data.span }), edits)
    }

    fn lost_claims(&self, inst: Inst) -> Vec<Edit> {
        let Some(loss) = self.pass.claims.by_inst.get(&inst) else { return Vec::new() };
        let function = self.pass.function;
        let with_space = |span: &Span| Span {
            start: span.start - u32::from(function.text[..span.start as usize].ends_with(' ')),
            ..*span
        };
        let mut edits: Vec<Edit> = loss.spans.iter().map(with_space).map(Edit::delete).collect();
        if !loss.flags.is_empty() {
            let words: String = spell_flags(self.pass.claims.flags_left(self.pass, inst))
                .iter()
                .map(|word| format!(" {word}"))
                .collect();
            edits.push(Edit::replace(
                Span { start: function[inst].opcode_span.end, ..function[inst].flags_span },
                words,
            ));
        }
        edits
    }

    fn spell(&self, rewriter: &Rewriter, holder: Holder) -> String {
        match self.pass.draft.current(holder) {
            Holder::Term(term) => {
                self.pass.meaning.value_of(term).map(|value| rewriter.value(value)).unwrap_or_default()
            }
            Holder::Literal(number) => spell_literal(&self.pass.table[number].expression),
            Holder::Added(added) => self.names[added].clone().unwrap_or_default(),
        }
    }
}

fn count_edges(function: &Function) -> FxHashMap<(Block, Block), usize> {
    let mut edges = FxHashMap::default();
    for last in function.blocks.keys().filter_map(|block| function.last_inst(block)) {
        for to in function.operands_of(last).iter().filter_map(Operand::block) {
            *edges.entry((function[last].block, to)).or_default() += 1;
        }
    }
    edges
}
