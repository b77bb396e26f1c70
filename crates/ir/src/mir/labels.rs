//! Resolves the numbers by which a body names its blocks, and stands in for those that a fragment lacks.
//!
//! A block may be named before its label, so until [`Builder::resolve_blocks`] a `Block` in an
//! operand, a list or a mention holds the number that the text gives it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Form;
use super::builder::Builder;
use crate::{Block, BlockData, Diagnostic, LocalName, Named, OperandKind, Span};

#[derive(Default)]
pub(super) struct Labels {
    /// The block that each number labels.
    pub defined: FxHashMap<u32, Block>,
    /// Whether the text starts with instructions that have no label.
    pub starts_unlabelled: bool,
}

/// A block that a fragment names but does not have.
#[derive(Default)]
struct Missing {
    span: Span,
    is_branched_to: bool,
    /// The blocks whose PHIs have an input from it.
    leads_to: Vec<Block>,
}

impl Builder<'_> {
    /// Turns every block number into its block.
    pub fn resolve_blocks(&mut self) {
        let mut missing = self.missing_blocks();
        if self.labels.starts_unlabelled || self.function.blocks.is_empty() {
            let is_free =
                |number: &u32| !self.labels.defined.contains_key(number) && !missing.contains_key(number);
            // The block that it falls into may say what it is called.
            let falls_in =
                |block: &Missing| !block.is_branched_to && block.leads_to.contains(&Block::from_u32(1));
            let named = missing.iter().find(|(_, block)| falls_in(block)).map(|(&number, _)| number);
            let number = named.or_else(|| (0..).find(is_free)).unwrap_or_default();
            missing.remove(&number);
            self.current_block();
            self.function.blocks[Block::from_u32(0)].name = LocalName::Number(number);
            self.labels.defined.insert(number, Block::from_u32(0));
        }
        if !missing.is_empty() {
            self.add_missing_blocks(missing);
        }
        let resolve = |block: &mut Block| *block = self.labels.defined[&block.as_u32()];
        for operand in &mut self.function.operands {
            if let OperandKind::Block(block) = &mut operand.kind {
                resolve(block);
            }
        }
        for mention in &mut self.function.mentions {
            if let Named::Block(block) = &mut mention.of {
                resolve(block);
            }
        }
        let lists = self.function.blocks.values_mut().filter_map(|block| block.listed_successors.as_mut());
        lists
            .chain(self.machine.jump_tables.iter_mut().map(|(_, targets)| targets))
            .flatten()
            .for_each(resolve);
    }

    fn missing_blocks(&self) -> BTreeMap<u32, Missing> {
        let function = &self.function;
        let mut missing = BTreeMap::<u32, Missing>::new();
        let mut phis =
            function.insts.keys().filter(|&inst| function.is_phi(inst)).map(|phi| &function[phi]).peekable();
        for mention in &function.mentions {
            let Named::Block(number) = mention.of else { continue };
            if self.labels.defined.contains_key(&number.as_u32()) {
                continue;
            }
            let entry = missing
                .entry(number.as_u32())
                .or_insert(Missing { span: mention.span, ..Missing::default() });
            while phis.next_if(|phi| phi.span.end <= mention.span.start).is_some() {}
            match phis.peek().filter(|phi| phi.span.contains(mention.span.start)) {
                Some(phi) if entry.leads_to.last() != Some(&phi.block) => entry.leads_to.push(phi.block),
                Some(_) => {}
                None => entry.is_branched_to = true,
            }
        }
        missing
    }

    /// Stands an empty block in for each missing one. Those that only PHIs name are ways into the
    /// fragment: they go first, and the very first leads to the others, so that all can be reached.
    fn add_missing_blocks(&mut self, missing: BTreeMap<u32, Missing>) {
        let number_of = |data: &BlockData| match data.name {
            LocalName::Number(number) => Block::from_u32(number),
            LocalName::Text(_) => unreachable!("MIR blocks are numbered"),
        };
        let (mut ways_in, mut ways_out) = (Vec::new(), Vec::new());
        for (number, block) in missing {
            self.report(match self.form {
                Form::LoneBody => Diagnostic::assumption(
                    block.span,
                    format!("`%bb.{number}` is not here, so it is taken as empty"),
                ),
                _ => Diagnostic::error(block.span, format!("there is no block `bb.{number}`")),
            });
            let first_inst = if block.is_branched_to { self.function.insts.len() as u32 } else { 0 };
            let mut data =
                BlockData::empty(LocalName::Number(number), Span::empty_at(block.span.start), first_inst);
            data.listed_successors =
                Some(block.leads_to.iter().map(|&to| number_of(&self.function[to])).collect());
            if block.is_branched_to { &mut ways_out } else { &mut ways_in }.push(data);
        }
        let first = number_of(&self.function[self.function.entry()]);
        let reaches_first =
            ways_in.iter().flat_map(|data| &data.listed_successors).any(|list| list.contains(&first));
        let others: Vec<Block> =
            ways_in.iter().skip(1).map(number_of).chain((!reaches_first).then_some(first)).collect();
        if let Some(entry) = ways_in.first_mut() {
            entry.listed_successors.get_or_insert_default().extend(others);
        }
        for inst in self.function.insts.values_mut() {
            inst.block = Block::from_u32(inst.block.as_u32() + ways_in.len() as u32);
        }
        let written = std::mem::take(&mut self.function.blocks).into_iter().map(|(_, data)| data);
        self.function.blocks = ways_in.into_iter().chain(written).chain(ways_out).collect();
        self.labels.defined =
            self.function.blocks.iter().map(|(block, data)| (number_of(data).as_u32(), block)).collect();
    }
}
