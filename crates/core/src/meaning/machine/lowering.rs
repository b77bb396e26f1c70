//! Lowers a function's instructions, each after those that dominate it.

use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};
use irlens_ir::{
    AtomicOrdering, Block, Flags, Function, Inst, MemoryFlags, Name, Opcode, Operand, OperandFlags,
    OperandKind, Type, Value,
};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::exits::Transfer;
use super::joins::Join;
use super::operands::Datum;
use super::phis::PhiParts;
use super::registers::{Content, Registers, Root, View};
use super::slots::Slots;
use super::values::Chains;
use super::variables::{self, Variables};
use super::{Notes, flags, widths};
use crate::flow::{ControlFlow, Loop};
use crate::meaning::{Builder, Cause, Effects, Meaning, Op, Shape, Term};
use crate::target::Target;
use crate::target::table::{Results, Role, Row, Upper};

/// Where each of an instruction's operands is set against all the others, only this many are followed.
pub(super) const LONGEST_LIST: usize = 64;

/// One line can ask for hundreds of lanes, and one block for a PHI of every register. A function is
/// allowed this many such parts, and some more for each instruction.
const ALLOWANCE: usize = 1 << 16;
const ALLOWANCE_PER_INSTRUCTION: usize = 8;

pub(super) struct Lowering<'a> {
    pub flow: &'a ControlFlow<'a>,
    pub function: &'a Function,
    pub target: Target,
    pub builder: Builder<'a>,
    pub rows: SecondaryMap<Inst, Option<&'static Row>>,
    pub registers: Registers<'a>,
    pub joins: SecondaryMap<Block, Vec<Join>>,
    /// Virtual registers that hold flags or a jump table's entry, which are not terms.
    pub held: FxHashMap<Value, Datum>,
    pub variables: Variables,
    pub slots: Slots,
    /// Kept only where each definition is to be a value.
    pub chains: Option<Chains>,
    pub addresses: FxHashMap<(Op, Shape), Term>,
    pub parts: PhiParts,
    pub notes: Notes,
    /// The loops that lanes may leave at different times.
    pub divergent_loops: EntitySet<Loop>,
    /// The instruction that is being lowered.
    pub inst: Inst,
    /// Its writes of physical registers, which wait until it has read all that it needs.
    pub writes: Vec<(Rc<View>, Datum, Upper)>,
    /// How many loads it has made.
    pub load_count: usize,
    /// Why its other results are unknown.
    pub cause: Cause,
    /// How the block's instructions so far pass control on.
    pub transfers: Vec<Transfer>,
    /// What the roots that a parallel bundle has written held before it.
    pub before_bundle: FxHashMap<Root, Content>,
    /// Whether control may have left the block before this instruction's bundle.
    pub may_have_left: bool,
    allowance: usize,
}

pub(in crate::meaning) fn lower(flow: &ControlFlow) -> Meaning {
    let mut lowering = Lowering::new(flow);
    lowering.run();
    lowering.finish()
}

impl<'a> Lowering<'a> {
    pub fn new(flow: &'a ControlFlow<'a>) -> Lowering<'a> {
        let (function, target) = (flow.function(), flow.target());
        let mut by_opcode = FxHashMap::default();
        let mut rows = SecondaryMap::with_capacity(function.insts.len());
        for inst in function.insts.keys() {
            rows[inst] =
                *by_opcode.entry(function.opcode_name(inst)).or_insert_with_key(|opcode| target.row(opcode));
        }
        let shapes = widths::shapes(flow, &rows);
        let variables = variables::find(flow, &shapes);
        let mut builder = Builder::new(flow, |value| shapes[value]);
        variables.iter().filter(|(_, shape)| shape.is_some()).for_each(|(value, _)| builder.set_aside(value));
        Lowering {
            flow,
            function,
            target,
            builder,
            rows,
            registers: Registers::new(flow),
            joins: SecondaryMap::new(),
            held: FxHashMap::default(),
            parts: PhiParts::of(function, &variables),
            variables,
            slots: Slots::default(),
            chains: None,
            addresses: FxHashMap::default(),
            notes: Notes::default(),
            divergent_loops: EntitySet::new(),
            inst: Inst::from_u32(0),
            writes: Vec::new(),
            load_count: 0,
            cause: Cause::NoMeaning,
            transfers: Vec::new(),
            before_bundle: FxHashMap::default(),
            may_have_left: false,
            allowance: ALLOWANCE + function.insts.len() * ALLOWANCE_PER_INSTRUCTION,
        }
    }

    pub fn run(&mut self) {
        self.place_joins();
        self.find_divergence();
        for block in self.registers.ssa.blocks() {
            self.registers.ssa.enter(block);
            self.block(block);
        }
        self.complete_joins();
        self.complete_phis();
    }

    pub fn finish(self) -> Meaning {
        Meaning { notes: self.notes, ..self.builder.finish() }
    }

    fn block(&mut self, block: Block) {
        self.enter_joins(block);
        self.transfers.clear();
        let last = self.function.last_inst(block);
        for inst in self.function.insts_of(block) {
            if !self.function[inst].flags.contains(Flags::BUNDLED_WITH_PREVIOUS) {
                self.before_bundle.clear();
                self.may_have_left = !self.transfers.is_empty();
            }
            (self.inst, self.load_count, self.cause) = (inst, 0, Cause::NoMeaning);
            self.builder.begin(inst);
            self.note_uses(inst);
            let effects = self.instruction();
            self.commit_writes();
            self.store_to_slots(!effects.intersects(Effects::UNTOLD | Effects::CALL) && !self.may_have_left);
            if self.may_have_left
                && !effects.intersects(Effects::CONTROL | Effects::DEBUG)
                && !self.is_bundle_header(inst)
            {
                self.transfers.push(Transfer::Unknown);
            }
            if Some(inst) == last {
                self.take_parts_for_phis(block);
                self.feed_joins(block);
                self.leave(block);
            }
            self.builder.end(effects);
            self.note_address_spaces();
        }
        if last.is_none() {
            self.feed_joins(block);
            self.leave(block);
        }
    }

    /// A generic pointer's type names its address space. After selection only the memory operands do.
    fn note_address_spaces(&mut self) {
        let operands = self.function[self.inst].memory_operands();
        for place in 0..self.builder.meaning().terms_of(self.inst).len() {
            let meaning = self.builder.meaning();
            let access = meaning.terms_of(self.inst)[place];
            let direction = match meaning[access].op {
                Op::Load => MemoryFlags::LOAD,
                Op::Store | Op::FillMemory | Op::MoveMemory => MemoryFlags::STORE,
                _ => continue,
            };
            let space = match meaning.value_of(meaning[access].args[0]).map(|it| &self.function[it].ty) {
                Some(&Type::Pointer(space)) => Some(space),
                _ => {
                    operands.iter().filter(|it| it.flags.contains(direction)).find_map(|it| it.address_space)
                }
            };
            self.builder.set_address_space(access, space.unwrap_or(0));
        }
    }

    pub fn operands(&self) -> &'a [Operand] {
        self.function.operands_of(self.inst)
    }

    pub fn opcode(&self) -> &'a str {
        self.function.opcode_name(self.inst)
    }

    /// Takes from the allowance. None once it is spent, and from then on.
    pub fn afford(&mut self, parts: usize) -> Option<()> {
        let left = self.allowance.checked_sub(parts);
        self.allowance = left.unwrap_or(0);
        left.map(drop)
    }

    /// Whether a virtual register can still be given a meaning.
    pub fn is_open(&self, value: Value) -> bool {
        !self.builder.is_defined(value)
    }

    fn instruction(&mut self) -> Effects {
        if self.function[self.inst].opcode == Opcode::Omitted {
            if self.function.last_inst(self.function[self.inst].block) == Some(self.inst) {
                self.transfers.push(Transfer::Unknown);
            }
            return Effects::ANYTHING | Effects::CALL;
        }
        let Some(row) = self.rows[self.inst] else { return self.never_seen() };
        let effects = row.effects | self.ordering(row.effects);
        let is_understood = match row.results {
            Results::Computed => self.evaluate_row(row).is_some(),
            Results::Native => self.native().is_some(),
            Results::Nothing => true,
            Results::Pure | Results::Unknown | Results::Anything => false,
        };
        if is_understood {
            self.leave_results_unknown(Cause::NoMeaning, &[]);
            return effects;
        }
        self.writes.clear();
        if row.effects.contains(Effects::CONTROL) {
            self.transfers.push(Transfer::Unknown);
        }
        let only_branches = row.results == Results::Unknown && row.effects == Effects::CONTROL;
        if !row.effects.contains(Effects::CALL) && !only_branches {
            self.notes.unexplained.push(self.inst);
        }
        let is_pure = matches!(row.results, Results::Pure | Results::Computed | Results::Native)
            && row.effects.is_empty();
        let is_whole =
            row.results != Results::Computed || row.fits(self.operands()) && row.registers.is_empty();
        let inputs = self.inputs();
        match row.results {
            _ if is_pure
                && is_whole
                && !self.function.is_phi(self.inst)
                && !row.is_conditional(self.operands()) =>
            {
                self.make_results_opaque(&inputs)
            }
            Results::Computed | Results::Native if self.target == Target::RiscVOfUnknownWidth => {
                self.give_up(Cause::NoWidth, &inputs)
            }
            Results::Computed | Results::Native => self.give_up(Cause::IllFormed, &inputs),
            _ if row.effects.contains(Effects::CALL) => self.give_up(Cause::Outside, &inputs),
            _ => self.give_up(Cause::NoMeaning, &inputs),
        }
        if effects.is_empty() { effects } else { effects | Effects::UNTOLD }
    }

    fn never_seen(&mut self) -> Effects {
        self.notes.unexplained.push(self.inst);
        let inputs = self.inputs();
        self.give_up(Cause::NoMeaning, &inputs);
        let has =
            |wanted: fn(&OperandKind) -> bool| self.operands().iter().any(|operand| wanted(&operand.kind));
        let mut effects = Effects::ANYTHING | self.ordering(Effects::ANYTHING);
        effects.set(Effects::CONTROL, has(|kind| matches!(kind, OperandKind::Block(_))));
        effects.set(Effects::CALL, has(|kind| matches!(kind, OperandKind::RegisterMask(_))));
        let is_last = self.function.last_inst(self.function[self.inst].block) == Some(self.inst);
        if is_last || effects.contains(Effects::CONTROL) {
            self.transfers.push(Transfer::Unknown);
        }
        effects
    }

    /// As in LLVM, an access with no memory operand may be volatile.
    fn ordering(&self, effects: Effects) -> Effects {
        let accesses = self.function[self.inst].memory_operands();
        let is_ordered = accesses.iter().any(|access| {
            access.flags.contains(MemoryFlags::VOLATILE) || access.ordering > AtomicOrdering::Unordered
        });
        let may_be = accesses.is_empty()
            && effects.intersects(Effects::READS | Effects::WRITES)
            && !effects.contains(Effects::CALL);
        if is_ordered || may_be { Effects::ORDERED } else { Effects::empty() }
    }

    /// Makes the results unknown. There is a term even without results, to show what the inputs go into.
    fn give_up(&mut self, cause: Cause, inputs: &[Term]) {
        self.cause = cause.clone();
        if !self.leave_results_unknown(cause.clone(), inputs) {
            self.builder.term(Op::Unknown(cause), Shape::NONE, inputs);
        }
    }

    /// Says whether any virtual register was still to be defined.
    fn leave_results_unknown(&mut self, cause: Cause, inputs: &[Term]) -> bool {
        let mut any = false;
        for &result in &self.function[self.inst].results {
            if !self.builder.is_defined(result) {
                self.builder.define(result, Op::Unknown(cause.clone()), if any { &[] } else { inputs });
                any = true;
            }
        }
        any
    }

    fn make_results_opaque(&mut self, inputs: &[Term]) {
        let name = self.name_with_constants();
        let is_live_result = |operand: &&Operand| {
            operand.is_def() && (operand.value().is_some() || !operand.flags.contains(OperandFlags::DEAD))
        };
        for (place, result) in self
            .operands()
            .iter()
            .enumerate()
            .filter(|(_, operand)| is_live_result(operand))
            .take(LONGEST_LIST)
        {
            let op = Op::opaque(if place == 0 { name.clone() } else { format_smolstr!("{name} #{place}") });
            match &result.kind {
                &OperandKind::Value(value) if self.is_open(value) => {
                    self.builder.define(value, op, inputs);
                }
                _ if let Some(view) = self.view_of(result)
                    && (view.role == Role::Flags || !result.is_implicit()) =>
                {
                    let shape = self.shape_of(result);
                    let term = self.builder.term(op, shape, inputs);
                    let datum = if view.role == Role::Flags {
                        Datum::Flags(Rc::new(flags::Flags::Opaque(term)))
                    } else {
                        Datum::Bits(term)
                    };
                    let upper = if result.subregister.is_some() && view.upper != Upper::Zeroed {
                        view.upper
                    } else {
                        Upper::Lost
                    };
                    self.writes.push((view, datum, upper));
                }
                _ => {}
            }
        }
        self.leave_results_unknown(Cause::NoMeaning, &[]);
    }

    /// Which function the instruction is: its opcode, the address spaces of its pointers, and the operands
    /// that are not registers.
    pub fn name_with_constants(&self) -> Name {
        let types =
            self.operands().iter().filter_map(|operand| Some(self.function[operand.value()?].ty.scalar()));
        let spaces = types.filter_map(|ty| if let Type::Pointer(space) = ty { Some(*space) } else { None });
        let opcode: Name = match spaces.clone().any(|space| space != 0) {
            true => spaces.fold(self.opcode().to_owned(), |name, space| format!("{name}.p{space}")).into(),
            false => self.opcode().into(),
        };
        let inputs = || self.operands().iter().filter(|operand| !operand.is_def() && !operand.is_implicit());
        let is_register =
            |operand: &Operand| matches!(operand.kind, OperandKind::Value(_) | OperandKind::Physical(_));
        if inputs().all(is_register) {
            return opcode;
        }
        let spelled = inputs()
            .map(|operand| if is_register(operand) { "_" } else { self.function.source(operand.span) });
        format_smolstr!("{opcode} {}", spelled.collect::<Vec<_>>().join(", "))
    }
}
