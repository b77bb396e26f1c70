//! Gives a fragment the blocks, instructions and edges that have been planned for it.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

use super::{Lacks, Plan, targets};
use crate::{
    Block, BlockData, Constant, Function, Inst, InstData, LocalName, Named, Opcode, Operand, OperandKind,
    Span, Type, ValueData, ValueKind,
};

/// The ways in go before the text's blocks, under one start if there are several, and the other missing
/// blocks after them.
pub(super) fn assemble(function: &mut Function, lacks: &Lacks, mut plan: Plan) {
    let end = Span::empty_at(function.text.trim_end().len() as u32);
    let mut order = plan.ways_in.clone();
    let starts = [&plan.ways_in[..], &plan.other_starts].concat();
    if starts.len() > 1 {
        function.has_omissions = true;
        let start = function.blocks.push(BlockData::empty(fresh_name(function, "start"), Span::default(), 0));
        plan.leads_to[start] = starts;
        order.insert(0, start);
    }
    let front = order.len();
    order.extend((0..lacks.first_missing).map(Block::new));
    let mut is_needed = SecondaryMap::<Block, bool>::new();
    let named = function
        .mentions
        .iter()
        .filter_map(|it| if let Named::Block(block) = it.of { Some(block) } else { None });
    named.chain(plan.leads_to.values().flatten().copied()).for_each(|block| is_needed[block] = true);
    order.iter().for_each(|&block| is_needed[block] = false);
    order.extend(
        function.blocks.keys().filter(|&block| is_needed[block] && plan.merged_into[block].is_none()),
    );

    for (missing, block) in plan.merged_into.iter().filter_map(|(missing, block)| Some((missing, (*block)?)))
    {
        function.blocks[block].name = function[missing].name.clone();
    }
    let mut insts = PrimaryMap::<Inst, InstData>::new();
    let mut moved_insts = vec![Inst::new(0); function.insts.len()];
    for (place, &block) in order.iter().enumerate() {
        let (first, is_pasted) = (insts.len() as u32, block.index() < lacks.first_missing);
        for inst in function.insts_of(block) {
            moved_insts[inst.index()] = insts.push(function[inst].clone());
        }
        let successors = &mut plan.leads_to[block];
        successors.sort();
        successors.dedup();
        if !is_pasted {
            let span = if place < front { Span::default() } else { end };
            function.blocks[block].span = span;
            if place >= front && !successors.is_empty() {
                insts.push(InstData::bare(Opcode::Omitted, block, span));
            }
            if !function.is_mir() {
                insts.push(InstData::bare(Opcode::Ret, block, span));
            }
        }
        if function.is_mir() && (!is_pasted || !successors.is_empty()) {
            let listed = if is_pasted { targets(function, block) } else { Vec::new() };
            function.blocks[block].listed_successors = Some([listed, successors.clone()].concat());
        } else if let Some((_, last)) = insts.last_mut().filter(|_| !successors.is_empty()) {
            make_jump(function, last, successors);
        }
        function.blocks[block].insts = first..insts.len() as u32;
    }
    function.has_omissions |= insts.values().any(|inst| inst.opcode == Opcode::Omitted);
    function.insts = insts;
    for value in function.values.values_mut() {
        if let ValueKind::Result(inst) = &mut value.kind {
            *inst = moved_insts[inst.index()];
        }
    }
    reorder_blocks(function, &order, &plan.merged_into);
}

/// A name that no block and no value has.
pub(crate) fn fresh_name(function: &Function, stem: &str) -> LocalName {
    let numbers = function.blocks.values().filter_map(|block| match block.name {
        LocalName::Number(number) => Some(number),
        _ => None,
    });
    if function.is_mir() {
        let mut taken: Vec<u32> = numbers.collect();
        taken.sort();
        return LocalName::Number(
            (0..).find(|number| taken.binary_search(number).is_err()).unwrap_or_default(),
        );
    }
    let names = || {
        function
            .blocks
            .values()
            .map(|block| &block.name)
            .chain(function.values.values().flat_map(|it| &it.name))
    };
    let numbered = (1..).map(|number| format!("{stem}{number}"));
    let mut candidates =
        [stem.to_owned()].into_iter().chain(numbered).map(|name| LocalName::Text(name.into()));
    candidates.find(|name| names().all(|taken| taken != name)).expect("the candidates have no end")
}

/// Turns a terminator of IR into one that may go to any of these blocks.
fn make_jump(function: &mut Function, terminator: &mut InstData, successors: &[Block]) {
    let (first, span) = (function.operands.len() as u32, terminator.span);
    terminator.opcode = if successors.len() == 1 { Opcode::Br } else { Opcode::IndirectBr };
    if terminator.opcode == Opcode::IndirectBr {
        let kind = ValueKind::Constant(Constant::Other("unknown".into()));
        let address =
            function.values.push(ValueData { kind, ty: Type::Pointer(0), name: None, class: None, span });
        function.operands.push(Operand::new(OperandKind::Value(address), span));
    }
    function.operands.extend(successors.iter().map(|&to| Operand::new(OperandKind::Block(to), span)));
    terminator.operands = first..function.operands.len() as u32;
}

fn reorder_blocks(
    function: &mut Function,
    order: &[Block],
    merged_into: &SecondaryMap<Block, Option<Block>>,
) {
    let mut places = vec![Block::new(0); function.blocks.len()];
    order.iter().enumerate().for_each(|(place, block)| places[block.index()] = Block::new(place));
    function.blocks = order.iter().map(|&block| function[block].clone()).collect();
    function.renumber_blocks(|block| places[merged_into[block].unwrap_or(block).index()]);
    function.insts.values_mut().for_each(|inst| inst.block = places[inst.block.index()]);
}

impl Function {
    /// Replaces each block that an operand, a mention or a list names.
    pub(crate) fn renumber_blocks(&mut self, new: impl Fn(Block) -> Block) {
        let in_operands = self.operands.iter_mut().filter_map(|operand| match &mut operand.kind {
            OperandKind::Block(block) => Some(block),
            _ => None,
        });
        let mentioned = self.mentions.iter_mut().filter_map(|mention| match &mut mention.of {
            Named::Block(block) => Some(block),
            Named::Value(_) => None,
        });
        let listed = self.blocks.values_mut().flat_map(|block| &mut block.listed_successors).flatten();
        let in_tables = self
            .machine
            .iter_mut()
            .flat_map(|machine| &mut machine.jump_tables)
            .flat_map(|table| &mut table.1);
        in_operands.chain(mentioned).chain(listed).chain(in_tables).for_each(|block| *block = new(*block));
    }
}
