//! Completes a lone body into a function, and lists what that assumes.
//!
//! A block that a branch names but the text lacks is taken to return. One that only a PHI names is
//! where control comes from. The blocks and terminators that are added have empty spans.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Key, Label};
use crate::{
    Block, Constant, Detail, Diagnostic, Flags, Inst, InstData, LocalName, Opcode, Operand, OperandKind,
    Span, Type, ValueKind,
};

/// A missing block that PHIs name, with the blocks of those PHIs.
type Source = (Block, Vec<Block>);

impl Builder<'_> {
    pub(super) fn complete_fragment(&mut self, is_terminated: bool, end: u32) {
        let end = Span::empty_at(end);
        if !is_terminated {
            self.push_terminator(Opcode::Ret, Vec::new(), end);
            self.assume(end, "the last block has no terminator, so it is taken to return".to_owned());
        }
        let mut sources = self.missing_sources();
        self.name_entry(&mut sources);
        let is_source: FxHashSet<Block> = sources.iter().map(|source| source.0).collect();
        let targets = self.branch_targets();
        for label in self.labels.keys() {
            if self.labels[label].block.is_none() && !is_source.contains(&label) {
                self.add_block(label, end, "return");
                self.push_terminator(Opcode::Ret, Vec::new(), end);
            }
        }
        if !sources.is_empty() {
            self.prepend_sources(sources, &targets);
        }
    }

    /// The labels that terminators name.
    fn branch_targets(&self) -> FxHashSet<Block> {
        let function = &self.function;
        let terminators = function.blocks.keys().filter_map(|block| function.last_inst(block));
        terminators.flat_map(|inst| function.operands_of(inst)).filter_map(Operand::block).collect()
    }

    fn missing_sources(&self) -> Vec<Source> {
        let function = &self.function;
        let mut users: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        for phi in function.insts.keys().filter(|&inst| function.is_phi(inst)) {
            for (_, label) in function.incoming(phi).filter(|&(_, label)| self.labels[label].block.is_none())
            {
                let blocks = users.entry(label).or_default();
                if blocks.last() != Some(&function[phi].block) {
                    blocks.push(function[phi].block);
                }
            }
        }
        self.labels.keys().filter_map(|label| users.remove_entry(&label)).collect()
    }

    /// A first block without a label is the missing block that its successors' PHIs name.
    fn name_entry(&mut self, sources: &mut Vec<Source>) {
        let entry = self.function.entry();
        if !self.function[entry].span.is_empty() {
            return;
        }
        let exits = self.function.last_inst(entry).map_or(&[][..], |last| self.function.operands_of(last));
        let successors: FxHashSet<Block> =
            exits.iter().filter_map(|exit| self.labels[exit.block()?].block).collect();
        let found = sources.iter().position(|(_, users)| users.iter().all(|user| successors.contains(user)));
        let label = match found {
            Some(index) => sources.remove(index).0,
            None => self.fresh_label("entry"),
        };
        self.labels[label].block = Some(entry);
        self.function.blocks[entry].name = self.labels[label].name.clone();
    }

    fn fresh_label(&mut self, stem: &str) -> Block {
        let mut name = stem.to_owned();
        while self.names.contains_key(&Key::Text(name.as_str().into())) {
            name.push('_');
        }
        self.labels.push(Label {
            name: LocalName::Text(name.into()),
            first_mention: Span::default(),
            block: None,
        })
    }

    /// Adds the sources, with one entry above them, and moves them all before the text's blocks.
    fn prepend_sources(&mut self, sources: Vec<Source>, targets: &FxHashSet<Block>) {
        let (blocks, insts) = (self.function.blocks.len(), self.function.insts.len());
        let label_of: FxHashMap<Block, Block> =
            self.labels.iter().filter_map(|(label, data)| Some((data.block?, label))).collect();
        let first = self.function.entry();
        let enters_first = sources.iter().any(|(_, users)| users.contains(&first));
        let mut roots: Vec<Block> = sources.iter().map(|source| source.0).collect();
        roots.extend((!enters_first).then(|| label_of[&first]));
        if roots.len() > 1 || targets.contains(&roots[0]) {
            let start = self.fresh_label("start");
            self.labels[start].block =
                Some(self.push_block(self.labels[start].name.clone(), Span::default()));
            self.push_jump(roots);
        }
        for (label, users) in sources {
            self.add_block(label, Span::default(), "lead to the PHIs that name it");
            self.push_jump(users.iter().map(|user| label_of[user]).collect());
        }
        self.rotate(blocks, insts);
    }

    /// Moves the blocks and instructions from these numbers on to the front.
    fn rotate(&mut self, first_block: usize, first_inst: usize) {
        let function = &mut self.function;
        let (block_count, inst_count) = (function.blocks.len(), function.insts.len());
        let moved = |block: Block| Block::new((block.index() + block_count - first_block) % block_count);
        let moved_inst = |inst: usize| (inst + inst_count - first_inst) % inst_count;
        function.blocks = rotated(std::mem::take(&mut function.blocks), first_block);
        function.insts = rotated(std::mem::take(&mut function.insts), first_inst);
        for block in function.blocks.values_mut() {
            let start = moved_inst(block.insts.start as usize) as u32;
            block.insts = start..start + block.insts.len() as u32;
        }
        function.insts.values_mut().for_each(|inst| inst.block = moved(inst.block));
        self.labels.values_mut().for_each(|label| label.block = label.block.map(moved));
        for value in function.values.values_mut() {
            if let ValueKind::Result(inst) = &mut value.kind {
                *inst = Inst::new(moved_inst(inst.index()));
            }
        }
    }

    fn add_block(&mut self, label: Block, span: Span, behaviour: &str) {
        let Label { name, first_mention, .. } = &self.labels[label];
        let (name, mention) = (name.clone(), *first_mention);
        self.assume(mention, format!("there is no block `%{name}`, so it is taken to {behaviour}"));
        self.labels[label].block = Some(self.push_block(name, span));
    }

    /// Ends the block with a branch that may go to any of the labels.
    fn push_jump(&mut self, labels: Vec<Block>) {
        let is_direct = labels.len() == 1;
        let address = (!is_direct)
            .then(|| self.constant(Type::Pointer(0), Constant::Other("unknown".into()), Span::default()));
        let operands =
            address.map(OperandKind::Value).into_iter().chain(labels.into_iter().map(OperandKind::Block));
        let opcode = if is_direct { Opcode::Br } else { Opcode::IndirectBr };
        self.push_terminator(opcode, operands.collect(), Span::default());
    }

    fn push_terminator(&mut self, opcode: Opcode, operands: Vec<OperandKind>, span: Span) {
        let first = self.function.operands.len() as u32;
        self.function.operands.extend(operands.into_iter().map(|kind| Operand::new(kind, span)));
        self.push_inst(InstData {
            opcode,
            flags: Flags::empty(),
            block: self.current_block(),
            results: Default::default(),
            operands: first..self.function.operands.len() as u32,
            detail: Detail::None,
            attachments: Vec::new(),
            span,
            opcode_span: span,
            flags_span: span,
        });
    }

    fn assume(&mut self, span: Span, message: String) {
        self.function.diagnostics.push(Diagnostic::assumption(span, message));
    }
}

fn rotated<K: EntityRef, V>(map: PrimaryMap<K, V>, first: usize) -> PrimaryMap<K, V> {
    let mut items: Vec<V> = map.into_iter().map(|(_, item)| item).collect();
    items.rotate_left(first);
    items.into_iter().collect()
}
