//! Rebuilds SSA form for late code: each definition of a register or a private slot becomes a value.
//!
//! Lowering has already found the definitions that reach each use. Here they get names: `$w8@7` for what
//! instruction 7 leaves in `$w8`, `$w8@bb.3` where several meet, and `$w8` for what the function is entered
//! with. The function is then given these values as its results and operands, so that no analysis need know
//! that the text is not in SSA form.

use cranelift_entity::EntityRef;
use irlens_ir::{
    Block, Function, Inst, LocalName, MemoryOperand, Mention, Name, Named, Operand, OperandFlags,
    OperandKind, Role as Part, Span, Type, Value, ValueData, ValueKind,
};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::lowering::Lowering;
use super::registers::{Content, View};
use super::slots;
use crate::flow::{ControlFlow, Stage};
use crate::meaning::{Meaning, Shape, Term};
use crate::operation::with_sigil;
use crate::target::table::Role;

#[derive(Default)]
pub(super) struct Chains {
    definitions: Vec<Definition>,
    /// Each read, with a definition that reaches it. Of several, the last to be written comes first.
    uses: Vec<(Site, Term, Part)>,
}

#[derive(Clone)]
struct Definition {
    term: Term,
    name: Name,
    kind: ValueKind,
    site: Site,
    /// The variable of which it is the whole.
    whole_of: Option<Value>,
}

/// Where the text names a register or a slot.
#[derive(Clone, Copy)]
struct Site {
    span: Span,
    /// By its place among the function's operands.
    operand: Option<usize>,
}

/// The function with a value for each definition, and its meaning. None if it is good as it is.
pub(crate) fn rebuild_ssa(flow: &ControlFlow) -> Option<(Function, Meaning)> {
    let (function, stage) = (flow.function(), flow.stage()?);
    if function.has_errors() || flow.validity().has_broken_phi {
        return None;
    }
    let slots = slots::find(flow);
    let is_late = matches!(stage, Stage::OutOfSsa | Stage::Allocated) || !flow.validity().is_ssa;
    if !is_late && !slots::change_in_a_loop(flow, &slots) {
        return None;
    }
    let mut lowering = Lowering::new(flow);
    (lowering.slots, lowering.chains) = (slots, Some(Chains::default()));
    lowering.run();
    let (chains, mut rebuilt) = (lowering.chains.take()?, function.clone());
    let is_variable = |value: Value| lowering.variables[value].is_some();
    let values = chains.add_values(&mut rebuilt, is_variable);
    chains.connect(&mut rebuilt, &values, is_variable);
    let mut meaning = lowering.finish();
    meaning
        .make_values(chains.definitions.iter().map(|it| (it.term, values[&it.term])), rebuilt.values.len());
    Some((rebuilt, meaning))
}

impl Chains {
    /// A variable's own value serves for its first definition, so that its number means the same in the text.
    fn add_values(
        &self,
        function: &mut Function,
        is_variable: impl Fn(Value) -> bool,
    ) -> FxHashMap<Term, Value> {
        let mut values = FxHashMap::default();
        let mut in_order: Vec<&Definition> = self.definitions.iter().collect();
        in_order.sort_by_key(|it| (it.site.span.start, &it.name));
        for Definition { term, name, kind, site, whole_of } in in_order {
            let register = site.operand.and_then(|place| function.operands[place].value());
            let data = ValueData {
                kind: kind.clone(),
                ty: whole_of.map_or(Type::Unknown, |whole| function[whole].ty.clone()),
                name: Some(LocalName::Version(name.clone())),
                class: whole_of.or(register).and_then(|register| function[register].class.clone()),
                span: site.span,
            };
            let is_first = |&it: &Value| {
                is_variable(it)
                    && function[it].span == site.span
                    && !matches!(function[it].name, Some(LocalName::Version(_)))
            };
            let value = register.filter(is_first).unwrap_or_else(|| function.values.push(data.clone()));
            function.values[value] = data;
            if let ValueKind::Merge(block) = *kind {
                function.blocks[block].merges.push(value);
            }
            values.insert(*term, value);
        }
        values
    }

    fn connect(
        &self,
        function: &mut Function,
        values: &FxHashMap<Term, Value>,
        is_variable: impl Fn(Value) -> bool,
    ) {
        let is_single = |value: Value| !is_variable(value);
        function.mentions.retain(|mention| !matches!(mention.of, Named::Value(value) if is_variable(value)));
        function.insts.values_mut().for_each(|data| data.results.retain(|&mut result| is_single(result)));
        for operand in function.operands.iter_mut().filter(|it| it.value().is_some_and(&is_variable)) {
            operand.kind = OperandKind::Other(function.text[operand.span.range()].into());
        }
        let defined = self.definitions.iter().filter(|it| matches!(it.kind, ValueKind::Result(_)));
        let sites = defined.map(|it| (it.site, it.term, Part::Definition)).chain(self.uses.iter().copied());
        for (site, term, role) in sites {
            let Some(&value) = values.get(&term) else { continue };
            if let Some(operand) =
                site.operand.map(|place| &mut function.operands[place]).filter(|it| it.value().is_none())
            {
                operand.kind = OperandKind::Value(value);
            }
            if let Some(inst) = function.definition(value).filter(|_| role == Part::Definition) {
                function.insts[inst].results.push(value);
            }
            if !site.span.is_empty() {
                function.mentions.push(Mention { span: site.span, of: Named::Value(value), role });
            }
        }
        function.mentions.sort_by_key(|mention| mention.span.start);
        let Function { insts, values, .. } = function;
        for data in insts.values_mut() {
            data.results.sort_by_key(|&result| (values[result].span.is_empty(), values[result].span.start));
        }
    }
}

impl Lowering<'_> {
    /// The name of a register's value, such as `$w8@7`.
    fn version(view: &View, place: impl std::fmt::Display) -> Name {
        format_smolstr!("{}@{place}", with_sigil(&view.name))
    }

    /// The word from the last sigil on, which is the register of an operand or the slot of a memory operand.
    fn site(&self, span: Span, operand: Option<usize>) -> Site {
        let text = self.function.source(span);
        let start = text.rfind(['$', '%']).unwrap_or(0);
        let end = |letter| " ,:()".contains(letter) || operand.is_some() && letter == '.';
        let (start, length) =
            (span.start as usize + start, text[start..].find(end).unwrap_or(text.len() - start));
        Site { span: Span::new(start, start + length), operand }
    }

    fn add_definition(&mut self, definition: Definition) {
        self.builder.name(definition.term);
        self.chains.iter_mut().for_each(|chains| chains.definitions.push(definition.clone()));
    }

    /// The term for what the current instruction leaves in a register.
    pub(super) fn name_result(&mut self, view: &View, term: Term) -> Term {
        if self.chains.is_none() {
            return term;
        }
        let (operands, first) = (self.operands(), self.function[self.inst].operands.start as usize);
        let is_it = |&(_, operand): &(usize, &Operand)| {
            operand.is_def() && self.view_of(operand).is_some_and(|own| own.name == view.name)
        };
        let (site, whole_of) = match (first..).zip(operands).find(is_it) {
            Some((place, operand)) => (
                self.site(operand.span, Some(place)),
                operand.value().filter(|_| operand.subregister.is_none()),
            ),
            None => (Site { span: Span::empty_at(self.function[self.inst].span.end), operand: None }, None),
        };
        self.name_at(view, term, site, whole_of)
    }

    /// The term for what the current instruction stores in a private slot.
    pub(super) fn name_spill(&mut self, view: &View, term: Term, access: &MemoryOperand) -> Term {
        let copy = self.builder.copy(term);
        self.name_at(view, copy, self.site(access.span, None), None)
    }

    fn name_at(&mut self, view: &View, term: Term, site: Site, whole_of: Option<Value>) -> Term {
        let (term, name) = (self.builder.named_result(term), Lowering::version(view, self.inst.index()));
        self.add_definition(Definition { term, name, kind: ValueKind::Result(self.inst), site, whole_of });
        term
    }

    pub(super) fn name_merge(&mut self, view: &View, phi: Term, block: Block) {
        let name = Lowering::version(view, format_args!("bb.{}", self.function[block].name));
        self.notes.merged.insert(phi, name.clone());
        if self.chains.is_some() {
            let site = Site { span: self.function[block].span, operand: None };
            self.add_definition(Definition {
                term: phi,
                name,
                kind: ValueKind::Merge(block),
                site,
                whole_of: None,
            });
        }
    }

    /// Notes the definitions that reach the registers which an instruction reads.
    pub(super) fn note_uses(&mut self, inst: Inst) {
        if self.chains.is_some() && !self.function.is_phi(inst) {
            let part = if self.function.is_machine_debug(inst) { Part::Debug } else { Part::Use };
            self.function[inst].operands.clone().for_each(|place| self.note_use(place as usize, part));
        }
    }

    pub(super) fn note_use(&mut self, place: usize, part: Part) {
        let operand = &self.function.operands[place];
        let is_read =
            self.chains.is_some() && !operand.is_def() && !operand.flags.contains(OperandFlags::UNDEF);
        let Some(view) = self.view_of(operand).filter(|view| is_read && view.holds_a_number()) else {
            return;
        };
        let (site, contents) = (self.site(operand.span, Some(place)), self.contents_of(&view, operand.flags));
        let mut terms: Vec<Term> = contents.iter().flat_map(|content| content.definitions(&view)).collect();
        terms.dedup();
        let is_input = matches!(view.role, Role::Ordinary | Role::PerLane)
            && part == Part::Use
            && !self.is_variable(operand);
        if is_input && contents.iter().all(|content| matches!(content, Content::Entry)) {
            let term = self.registers.at_entry(&mut self.builder, &view.name, Shape::scalar(view.width));
            if !self.builder.is_named(term) {
                let site = Site { span: self.function[self.function.entry()].span, operand: None };
                let name = with_sigil(&view.name).into();
                self.add_definition(Definition { term, name, kind: ValueKind::Free, site, whole_of: None });
            }
            terms.push(term);
        }
        self.chains
            .iter_mut()
            .for_each(|chains| chains.uses.extend(terms.iter().map(|&term| (site, term, part))));
    }

    pub(super) fn note_reload(&mut self, view: &View, access: &MemoryOperand) {
        let (site, content) = (self.site(access.span, None), self.registers.content(view.roots[0]));
        let uses = content.definitions(view).into_iter().map(|term| (site, term, Part::Use));
        if let Some(chains) = &mut self.chains {
            chains.uses.extend(uses);
        }
    }
}
