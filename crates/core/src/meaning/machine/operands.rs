//! Reading an instruction's operands, and giving it its results.

use std::rc::Rc;

use irlens_ir::{Block, Constant, Name, Operand, OperandFlags, OperandKind, Value};
use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::flags::Flags;
use super::lowering::{LONGEST_LIST, Lowering};
use super::registers::{Content, View, bit_count};
use crate::meaning::{BinaryOp, Cause, Op, Shape, Term, WIDEST};
use crate::target::table::{Role, Upper};

/// What an operand or an expression of a row comes to.
#[derive(Clone)]
pub(super) enum Datum {
    /// A plain number, which takes the width of whatever it meets.
    Number(i128),
    Bits(Term),
    Flags(Rc<Flags>),
    Block(Block),
    /// An entry of the jump table that has this number.
    Case(u32, Term),
    /// As a register's new content: whatever it holds already.
    Unchanged,
    Unknown,
}

impl Lowering<'_> {
    /// An operand that should have this shape. With `Shape::NONE`, it has its own.
    pub(super) fn read(&mut self, operand: &Operand, shape: Shape) -> Option<Datum> {
        let datum = match &operand.kind {
            OperandKind::Value(_) if self.is_variable(operand) => self.read_variable(operand)?,
            OperandKind::Value(value) => self.read_virtual(operand, *value)?,
            OperandKind::Physical(name) => self.read_physical(name, operand.flags, Shape::NONE)?,
            OperandKind::Block(block) => Datum::Block(*block),
            OperandKind::Immediate(number) => Datum::Number((*number).into()),
            OperandKind::NoRegister => Datum::Number(0),
            OperandKind::Constant(value) => match self.function.constant(*value)? {
                Constant::Int(int) | Constant::Float(int) if int.width() <= WIDEST => {
                    Datum::Bits(self.builder.constant(int.clone()))
                }
                _ => return None,
            },
            // The linker puts some part of the address here, in a way that depends on the opcode.
            _ if operand.flags.contains(OperandFlags::TARGET_FLAGS) => {
                if shape.width == 0 {
                    return None;
                }
                Datum::Bits(self.relocation(operand, shape.width).unwrap_or_else(|| {
                    let name = format_smolstr!("{} in {}", self.function.source(operand.span), self.opcode());
                    self.builder.given(Op::opaque(name), shape, &[])
                }))
            }
            _ => Datum::Bits(self.address(operand, shape)?),
        };
        match datum {
            Datum::Bits(term) if shape != Shape::NONE && self.builder.shape(term) != shape => None,
            datum => Some(datum),
        }
    }

    /// A register's or a constant's bits, in its own shape.
    pub(super) fn read_term(&mut self, operand: &Operand) -> Option<Term> {
        match self.read(operand, Shape::NONE)? {
            Datum::Bits(term) if !operand.is_def() => Some(term),
            _ => None,
        }
    }

    /// The address of a symbol or a slot, whatever its target flags say.
    pub(super) fn address(&mut self, operand: &Operand, shape: Shape) -> Option<Term> {
        let (op, offset) = match &operand.kind {
            _ if shape.width == 0 || shape.is_vector() => return None,
            OperandKind::Global { name, offset } | OperandKind::Symbol { name, offset } => {
                (Op::Global(name.clone()), *offset)
            }
            OperandKind::Slot { slot, offset } => (Op::Slot(*slot), *offset),
            _ => return None,
        };
        let base = *self
            .addresses
            .entry((op, shape))
            .or_insert_with_key(|(op, shape)| self.builder.given(op.clone(), *shape, &[]));
        let offset = self.builder.number(shape, offset);
        Some(self.builder.simple_binary(BinaryOp::Add, base, offset))
    }

    /// What is between the brackets of `target-flags(…)`.
    pub(super) fn target_flags(&self, operand: &Operand) -> Option<&str> {
        Some(self.function.source(operand.span).strip_prefix("target-flags(")?.split_once(')')?.0)
    }

    fn read_variable(&mut self, operand: &Operand) -> Option<Datum> {
        let (view, shape) = (self.view_of(operand)?, self.shape_of(operand));
        if view.width == 0 && operand.subregister.is_some() {
            None
        } else if operand.flags.contains(OperandFlags::UNDEF) {
            Some(Datum::Bits(self.builder.given(Op::Undef, shape, &[])))
        } else {
            self.read_register(&view, operand.flags, shape)
        }
    }

    fn read_virtual(&mut self, operand: &Operand, value: Value) -> Option<Datum> {
        let (whole, shape) = (self.as_seen_from_here(value), self.builder.shape(value.into()));
        let part = match &operand.subregister {
            Some(index) => Some(self.subregister(index, shape)?),
            None => None,
        };
        Some(match part {
            _ if operand.flags.contains(OperandFlags::UNDEF) => Datum::Bits(self.builder.given(
                Op::Undef,
                part.map_or(shape, |(_, width)| Shape::scalar(width)),
                &[],
            )),
            Some((offset, width)) => Datum::Bits(self.builder.extract(whole, offset, width)),
            None => self.held.get(&value).cloned().unwrap_or(Datum::Bits(whole)),
        })
    }

    /// The offset and the width of a part of a scalar.
    pub(super) fn subregister(&self, index: &str, whole: Shape) -> Option<(u32, u32)> {
        self.target
            .table()
            .layout
            .subregister(index)
            .filter(|(offset, width)| !whole.is_vector() && offset + width <= whole.width)
    }

    /// A register, or its low bits if `shape` is narrower.
    pub(super) fn read_physical(&mut self, name: &Name, flags: OperandFlags, shape: Shape) -> Option<Datum> {
        let view = self.registers.view(name);
        let shape = if shape == Shape::NONE { Shape::scalar(view.width) } else { shape };
        self.read_register(&view, flags, shape)
    }

    /// The content of each root, as an operand with these flags sees it.
    pub(super) fn contents_of(&self, view: &View, flags: OperandFlags) -> SmallVec<[Content; 2]> {
        let from_before =
            |root| self.before_bundle.get(root).filter(|_| !flags.contains(OperandFlags::INTERNAL)).cloned();
        view.roots
            .iter()
            .map(|root| from_before(root).unwrap_or_else(|| self.registers.content(*root)))
            .collect()
    }

    pub(super) fn read_register(&mut self, view: &View, flags: OperandFlags, shape: Shape) -> Option<Datum> {
        let contents = self.contents_of(view, flags);
        let is_symbol = |operand: &Operand| {
            matches!(
                operand.kind,
                OperandKind::Global { .. } | OperandKind::Symbol { .. } | OperandKind::Slot { .. }
            )
        };
        Some(match (view.role, &contents[0]) {
            (Role::Flags, Content::Flags(flags)) => Datum::Flags(flags.clone()),
            (Role::Flags, _) => Datum::Flags(Rc::new(Flags::Unknown(view.name.clone()))),
            (_, &Content::Case(table, index)) => Datum::Case(table, index),
            _ if view.width > 0 && bit_count(shape) > view.width => return None,
            (Role::Counter, _) if !self.operands().iter().take(LONGEST_LIST).any(is_symbol) => return None,
            (Role::Zero | Role::Counter, _) => {
                Datum::Bits((shape.width > 0).then(|| self.builder.number(shape, 0))?)
            }
            _ => Datum::Bits(match self.registers.read(&mut self.builder, view, &contents, shape) {
                Some(term) => term,
                None => self.name_ambiguous(view, shape),
            }),
        })
    }

    /// An unknown term for a register's content. Later reads get the same one.
    fn name_ambiguous(&mut self, view: &View, shape: Shape) -> Term {
        let term = self.builder.term(Op::Unknown(Cause::AmbiguousRegister(view.name.clone())), shape, &[]);
        let is_blank = |&root| {
            matches!(self.registers.content(root), Content::Ambiguous)
                && !self.before_bundle.contains_key(&root)
        };
        if view.roots.iter().all(is_blank) && bit_count(shape) == view.width {
            self.registers.write(view, term, shape, Upper::Lost);
        }
        term
    }

    /// A term for each register and slot that the instruction reads.
    pub(super) fn inputs(&mut self) -> SmallVec<[Term; 4]> {
        let mut inputs = SmallVec::new();
        for operand in self.operands().iter().filter(|operand| !operand.is_def()) {
            let datum = match &operand.kind {
                OperandKind::Slot { .. } => {
                    self.address(operand, Shape::scalar(self.flow.module().pointer_bits(0))).map(Datum::Bits)
                }
                OperandKind::Value(_) | OperandKind::Physical(_) => self.read(operand, Shape::NONE),
                _ => continue,
            };
            inputs.push(match (datum, operand.value().filter(|_| !self.is_variable(operand))) {
                (Some(Datum::Bits(term)), _) => term,
                (_, Some(value)) => {
                    let part = |index| self.builder.term(Op::opaque(index), Shape::NONE, &[value.into()]);
                    operand.subregister.clone().map_or(value.into(), part)
                }
                _ => self.builder.term(Op::Unknown(Cause::NoWidth), Shape::NONE, &[]),
            });
        }
        inputs
    }

    /// Gives a result its value. Returns what to call the value from now on.
    pub(super) fn assign(&mut self, result: &Operand, datum: Datum) -> Option<Datum> {
        match (&result.kind, &datum) {
            (OperandKind::NoRegister, _) => {}
            _ if !result.is_def() => return None,
            _ if let Some(view) = self.view_of(result) => self.write_register(view, datum.clone(), true)?,
            (&OperandKind::Value(value), _) if !self.is_open(value) => {}
            (&OperandKind::Value(value), &Datum::Bits(term)) => {
                if self.builder.shape(term) != self.builder.shape(value.into()) {
                    return None;
                }
                return Some(Datum::Bits(self.builder.define_as(value, term)));
            }
            (&OperandKind::Value(value), Datum::Flags(_) | Datum::Case(..)) => {
                drop(self.held.insert(value, datum.clone()))
            }
            _ => return None,
        }
        Some(datum)
    }

    /// Gives a result an operation of its own.
    pub(super) fn define(&mut self, result: &Operand, op: Op, args: &[Term]) -> Option<Term> {
        match result.value() {
            Some(value) if result.is_def() && self.is_open(value) => {
                Some(self.builder.define(value, op, args))
            }
            _ => {
                let shape = self.shape_of(result);
                let term = self.builder.term(op, shape, args);
                self.assign(result, Datum::Bits(term)).map(|_| term)
            }
        }
    }

    pub(super) fn write_physical(&mut self, name: &Name, datum: Datum) -> Option<()> {
        let view = self.registers.view(name);
        self.write_register(view, datum, true)
    }

    /// Only a real instruction is sure to clear a register's upper half: a copy may be left out.
    pub(super) fn write_register(&mut self, view: Rc<View>, datum: Datum, is_real: bool) -> Option<()> {
        let upper = self.target.table().layout.upper_bits_after(self.opcode()).unwrap_or(view.upper);
        let mut upper = if upper == Upper::Zeroed && !is_real { Upper::Undefined } else { upper };
        if let Datum::Bits(term) = datum {
            let bits = bit_count(self.builder.shape(term));
            if view.width > 0 && bits != view.width {
                if !(!is_real && bits < view.width && view.roots.len() == 1) {
                    return None;
                }
                upper = Upper::Lost;
            }
        }
        if !matches!(view.role, Role::Zero | Role::Counter) {
            self.writes.push((view, datum, upper));
        }
        Some(())
    }
}
