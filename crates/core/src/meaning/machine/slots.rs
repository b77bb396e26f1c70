//! Private stack slots: those that change only where an instruction says so. They are followed like registers,
//! so a reload is the value that was spilled.
//!
//! A spill slot is private by LLVM's own rule. A local is if its `alloca` is only ever loaded and stored, but
//! for the library calls that llc adds, such as `sincos`. Once the frame is laid out, addresses no longer
//! tell the slots apart, so accesses are known by their memory operands.

use std::rc::Rc;

use cranelift_entity::EntitySet;
use irlens_ir::{
    Function, Inst, MemoryFlags, MemoryOperand, Name, Opcode, OperandKind, Pointee, Slot, StackObject, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::{ToSmolStr, format_smolstr};

use super::lowering::{LONGEST_LIST, Lowering};
use super::registers::{Root, View};
use crate::flow::ControlFlow;
use crate::meaning::{Effects, Op, Shape, Term, WIDEST, slot_name};
use crate::target::table::{Role, Upper};

pub(super) struct Private {
    name: Name,
    is_spill: bool,
    /// Its place in the frame, which orders the halves of a paired access.
    offset: Option<i64>,
}

pub(super) type Slots = FxHashMap<Pointee, Rc<Private>>;

/// A part of a private slot, with the memory operand that names it.
pub(super) type Cell<'f> = (Rc<View>, &'f MemoryOperand);

pub(super) fn find(flow: &ControlFlow) -> Slots {
    let (function, mut slots) = (flow.function(), Slots::default());
    let Some(machine) = function.machine.as_ref().filter(|_| !flow.module().is_big_endian()) else {
        return slots;
    };
    let first_spill =
        if machine.is_dump && machine.has_left_ssa { objects_before_allocation(flow) } else { None };
    let is_spill = |object: &&StackObject| {
        object.spill_slot
            || matches!((object.slot, first_spill), (Slot::Stack(number), Some(first)) if number >= first)
    };
    for object in machine.stack_objects.iter().filter(is_spill) {
        let private =
            Private { name: slot_name(object.slot).into(), is_spill: true, offset: Some(object.offset) };
        slots.insert(Pointee::Slot(object.slot), private.into());
    }
    let has_locals = machine.stack_objects.len() > slots.len();
    let ir = has_locals.then(|| flow.module().embedded_function(&function.name)).flatten();
    let objects: FxHashMap<_, _> =
        machine.stack_objects.iter().filter_map(|it| Some((it.name.as_ref()?, it))).collect();
    for name in ir.as_deref().into_iter().flat_map(unescaped_allocas) {
        let object = objects.get(&name);
        let private = Rc::new(Private {
            name: format_smolstr!("%ir.{name}"),
            is_spill: false,
            offset: object.map(|object| object.offset),
        });
        slots.extend(object.map(|object| (Pointee::Slot(object.slot), private.clone())));
        slots.insert(Pointee::IrValue(name), private);
    }
    slots
}

/// A dump does not mark spill slots, but they are the objects that its last copy in SSA form lacks.
fn objects_before_allocation(flow: &ControlFlow) -> Option<u32> {
    let (module, name) = (flow.module(), &flow.function().name);
    let earlier = module.entries()[..flow.index()].iter().rev().filter(|entry| entry.name == *name);
    let is_ssa = |code: &&str| {
        code.lines().take(3).any(|line| line.starts_with("# Machine code") && line.contains("IsSSA"))
    };
    let header = earlier.map(|entry| module.code(entry.span)).find(is_ssa)?.split("\nbb.").next()?;
    Some((header.matches(" fi#").count() - header.matches(" fi#-").count()) as u32)
}

fn unescaped_allocas(ir: &Function) -> Vec<Name> {
    let mut escaped = EntitySet::new();
    for (inst, data) in &ir.insts {
        let is_volatile = data.access().is_some_and(|access| access.volatile);
        let is_marker = ir.callee_name(inst).is_some_and(|name| name.starts_with("llvm.lifetime."));
        for (position, input) in ir.inputs_of(inst).enumerate() {
            if is_volatile
                || !(is_marker || matches!((data.opcode, position), (Opcode::Load, 0) | (Opcode::Store, 1)))
            {
                escaped.insert(input);
            }
        }
    }
    let allocas = ir.insts_of(ir.entry()).filter(|&inst| ir[inst].opcode == Opcode::Alloca);
    let kept = allocas.filter_map(|inst| ir[inst].result()).filter(|&address| !escaped.contains(address));
    kept.filter_map(|address| Some(ir[address].name.as_ref()?.to_smolstr())).collect()
}

/// Whether a loop stores to a private slot, as code from -O0 does to its counters.
pub(super) fn change_in_a_loop(flow: &ControlFlow, slots: &Slots) -> bool {
    let changes = |access: &MemoryOperand| {
        access.flags.contains(MemoryFlags::STORE) && slots.contains_key(&access.pointee)
    };
    let mut insts = flow.function().insts.values().filter(|data| data.memory_operands().iter().any(changes));
    !slots.is_empty() && insts.any(|data| flow.loops().innermost(data.block).is_some())
}

impl<'a> Lowering<'a> {
    fn cell(&mut self, access: &'a MemoryOperand) -> Option<Cell<'a>> {
        let name = self.slots.get(&access.pointee)?.name.clone();
        let width = match access.ty {
            Type::Int(width) => width.next_multiple_of(8),
            Type::Pointer(space) => self.flow.module().pointer_bits(space),
            _ => return None,
        };
        let offset = u32::try_from(access.offset)
            .ok()?
            .checked_mul(8)
            .filter(|&offset| offset < WIDEST && width <= WIDEST)?;
        Some((View { offset, ..self.registers.whole(name, width, Role::Ordinary) }.into(), access))
    }

    /// What an instruction's loads or stores touch, lowest address first. Empty unless their order is sure.
    pub(super) fn cells(&mut self, inst: Inst, direction: MemoryFlags) -> SmallVec<[Cell<'a>; 2]> {
        let accesses = self.function[inst].memory_operands();
        if self.slots.is_empty() || accesses.len() > LONGEST_LIST {
            return SmallVec::new();
        }
        let own = accesses.iter().filter(|access| access.flags.contains(direction));
        let mut cells: SmallVec<[_; 2]> =
            own.map(|access| self.cell(access)).collect::<Option<_>>().unwrap_or_default();
        let start = |(_, access): &Cell| self.slots[&access.pointee].offset?.checked_add(access.offset);
        cells.sort_by_key(start);
        let is_adjacent = |pair: &[Cell]| {
            start(&pair[0])
                .is_some_and(|first| start(&pair[1]) == first.checked_add((pair[0].0.width / 8).into()))
        };
        if cells.windows(2).all(is_adjacent) { cells } else { SmallVec::new() }
    }

    /// The private slots that an instruction may change.
    pub(super) fn slots_written(&mut self, inst: Inst) -> Vec<Root> {
        if self.slots.is_empty() {
            return Vec::new();
        }
        let (operands, accesses) = (self.function.operands_of(inst), self.function[inst].memory_operands());
        let effects = self.rows[inst].map_or(Effects::ANYTHING, |row| row.effects);
        let is_call = effects.contains(Effects::CALL);
        let stores = || accesses.iter().filter(|access| is_call || access.flags.contains(MemoryFlags::STORE));
        let is_push = operands.iter().any(|operand| {
            operand.is_def() && self.view_of(operand).is_some_and(|view| view.role == Role::Reserved)
        });
        let is_untold = effects.contains(Effects::WRITES) && accesses.is_empty() && !is_call && !is_push;
        let is_library_call =
            is_call && operands.iter().any(|it| matches!(it.kind, OperandKind::Symbol { .. }));
        let may_be_any_local = |access: &MemoryOperand| match access.pointee {
            Pointee::Slot(_) => !self.slots.contains_key(&access.pointee),
            _ => access.pointee == Pointee::Unknown,
        };
        let sweeps = is_untold || is_library_call || stores().any(may_be_any_local);
        let swept = sweeps.then(|| self.slots.values().filter(|slot| is_untold || !slot.is_spill));
        let named = stores().filter_map(|access| self.slots.get(&access.pointee));
        let names: Vec<Name> =
            named.chain(swept.into_iter().flatten()).map(|slot| slot.name.clone()).collect();
        names.into_iter().map(|name| self.registers.whole(name, 0, Role::Ordinary).roots[0]).collect()
    }

    /// The instruction's next load. From a private slot, it is a copy of what was stored there.
    pub(super) fn load_from(&mut self, address: Term, shape: Shape) -> Term {
        let load = self.builder.term(Op::Load, shape, &[address]);
        let cell = self.cells(self.inst, MemoryFlags::LOAD).into_iter().nth(self.load_count);
        self.load_count += 1;
        let Some((view, access)) = cell.filter(|(view, _)| shape == Shape::scalar(view.width)) else {
            return load;
        };
        self.note_reload(&view, access);
        let content = self.registers.content(view.roots[0]);
        let stored =
            content.holds(&view).then(|| self.registers.read(&mut self.builder, &view, &[content], shape));
        let Some(stored) = stored.flatten() else { return load };
        self.notes.reloads.insert((self.inst, stored), load);
        self.builder.copy(stored)
    }

    /// Carries out the instruction's stores to private slots.
    pub(super) fn store_to_slots(&mut self, is_told: bool) {
        for root in self.slots_written(self.inst) {
            self.registers.forget(root);
        }
        let (cells, meaning) = (self.cells(self.inst, MemoryFlags::STORE), self.builder.meaning());
        if cells.is_empty() || !is_told {
            return;
        }
        let stores = self.builder.terms_so_far().iter().filter(|&&term| meaning[term].op == Op::Store);
        let stored: SmallVec<[Term; 2]> = stores.map(|&store| meaning[store].args[1]).collect();
        let fits = |(&term, (view, _)): (&Term, &Cell)| self.builder.shape(term) == Shape::scalar(view.width);
        if stored.len() == cells.len() && stored.iter().zip(&cells).all(fits) {
            for (term, (view, access)) in stored.into_iter().zip(cells) {
                let term = self.name_spill(&view, term, access);
                self.registers.write(&view, term, Shape::scalar(view.width), Upper::Kept);
            }
        }
    }
}
