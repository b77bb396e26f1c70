//! Evaluates a row on an instruction's operands. None means that they do not fit it.

use std::rc::Rc;

use irlens_ir::{Flags as InstFlags, Int, IntPredicate, Operand, OperandFlags, OperandKind, Predicate};
use smallvec::SmallVec;

use super::exits::Transfer;
use super::flags::Flags;
use super::lowering::Lowering;
use super::operands::Datum;
use super::table::{Expression, Parameter, ParameterKind, Role, Row, Statement, Width};
use crate::meaning::{BinaryOp, Op, Shape, Term};

/// What the names of a row stand for.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    slots: &'s [Datum],
    registers: &'s [Datum],
    /// The shape of whatever has none of its own.
    pub shape: Shape,
}

type Data = SmallVec<[Datum; 10]>;

impl Lowering<'_> {
    pub(super) fn evaluate_row(&mut self, row: &Row) -> Option<()> {
        let operands = Some(self.operands()).filter(|operands| row.fits(operands))?;
        let mut slots = Data::new();
        for (place, (&parameter, operand)) in row.parameters.iter().zip(operands).enumerate() {
            // A register that is named twice is one term, so that `a ^ a` is seen to be 0.
            let is_same = |earlier: &Operand| {
                !earlier.is_def()
                    && (&earlier.kind, &earlier.subregister) == (&operand.kind, &operand.subregister)
            };
            let is_like = |earlier: usize| {
                (row.parameters[earlier].kind, row.parameters[earlier].width)
                    == (parameter.kind, parameter.width)
            };
            let earlier = (0..place)
                .find(|&earlier| is_same(&operands[earlier]) && is_like(earlier))
                .filter(|_| !operand.is_def());
            slots.push(
                earlier
                    .map(|earlier| slots[earlier].clone())
                    .or_else(|| self.argument(parameter, operand))?,
            );
        }
        let mut registers = Data::new();
        for named in &row.registers {
            registers.push(if named.is_read {
                self.read_physical(&named.name, OperandFlags::empty(), Shape::NONE)?
            } else {
                Datum::Unknown
            });
        }
        let shape = match row.width {
            Width::Typed => operands.first().map_or(Shape::NONE, |first| self.shape_of(first)),
            width => Shape::scalar(width.bits(self.target.register_width())),
        };
        if row.is_conditional(operands)
            && (!row.effects.is_empty() || !self.function[self.inst].results.is_empty())
        {
            return None;
        }
        let mut transfer = None;
        for statement in &row.statements {
            let scope = Scope { slots: &slots, registers: &registers, shape };
            if let Some((slot, datum)) = self.statement(row, statement, scope, &mut transfer)? {
                slots.resize(slots.len().max(slot + 1), Datum::Unknown);
                slots[slot] = datum;
            }
        }
        if row.is_conditional(operands) {
            let condition = self.condition(row, Scope { slots: &slots, registers: &registers, shape })?;
            self.make_writes_conditional(condition)?;
        }
        self.transfers.extend(transfer);
        Some(())
    }

    fn argument(&mut self, parameter: Parameter, operand: &Operand) -> Option<Datum> {
        let shape = Shape::scalar(parameter.width.bits(self.target.register_width()));
        match (parameter.kind, &operand.kind) {
            _ if operand.is_def() => Some(Datum::Unknown),
            (ParameterKind::Ignored | ParameterKind::Condition, _) => Some(Datum::Unknown),
            (ParameterKind::Number, &OperandKind::Predicate(Predicate::Int(predicate))) => {
                Some(Datum::Number(predicate as i128))
            }
            (ParameterKind::Address, _)
                if self.target_flags(operand).is_some_and(|flags| flags.contains("tls")) =>
            {
                None
            }
            (ParameterKind::Address, _) => self.address(operand, shape).map(Datum::Bits),
            (ParameterKind::Number, OperandKind::Value(_) | OperandKind::Physical(_)) => {
                let register = self.read_term(operand)?;
                Some(Datum::Number(self.builder.meaning().constant(register)?.to_i64()?.into()))
            }
            (kind, _) => match self.read(operand, shape)? {
                number @ Datum::Number(_) if kind == ParameterKind::Bits && shape.width > 0 => {
                    self.bits(number, shape).map(Datum::Bits)
                }
                Datum::Bits(term) if self.builder.shape(term).width == 0 => None,
                datum => Some(datum),
            },
        }
    }

    /// Returns the slot that the statement sets, if any, with its new content.
    fn statement(
        &mut self,
        row: &Row,
        statement: &Statement,
        scope: Scope,
        transfer: &mut Option<Transfer>,
    ) -> Option<Option<(usize, Datum)>> {
        let operands = self.operands();
        match statement {
            Statement::Assign(slot, value) => {
                let datum = match row.parameters.get(*slot) {
                    Some(_) if self.is_unwanted_flags(&operands[*slot]) => Datum::Unknown,
                    Some(parameter) => self.result(&operands[*slot], parameter.width, value, scope)?,
                    None => self.evaluate(value, scope)?,
                };
                return Some(Some((*slot, datum)));
            }
            Statement::Write(register, value) => {
                let name = &row.registers[*register].name;
                let is_dead = |operand: &Operand| {
                    operand.flags.contains(OperandFlags::DEAD)
                        && matches!(&operand.kind, OperandKind::Physical(dead) if dead == name)
                };
                if matches!(value, Expression::Register(same) if same == register) {
                    self.write_physical(name, Datum::Unchanged, true)?;
                } else if !operands.iter().any(is_dead) {
                    let datum = self.evaluate(value, scope)?;
                    let shape = Shape::scalar(self.registers.view(name).width);
                    let datum = self.sized(datum, shape)?;
                    self.note_compare(&datum);
                    self.write_physical(name, datum, true)?;
                }
            }
            Statement::Store { address, value } => {
                let (address, value) = (self.term(address, scope)?, self.term(value, scope)?);
                self.builder.term(Op::Store, Shape::NONE, &[address, value]);
            }
            Statement::Goto { condition, to } => {
                let condition = match condition {
                    Some(condition) => {
                        Some(self.evaluate(condition, scope).and_then(|datum| self.bits(datum, Shape::BIT))?)
                    }
                    None => None,
                };
                *transfer = Some(match (condition, self.evaluate(to, scope)?) {
                    (Some(condition), Datum::Block(to)) => Transfer::If(condition, to),
                    (None, Datum::Block(to)) => Transfer::Goto(to),
                    (None, Datum::Case(table, index)) => Transfer::Case(table, index),
                    _ => Transfer::Unknown,
                });
            }
            Statement::When(_) => {}
            Statement::Return => {
                *transfer = Some(Transfer::Return(self.returned(&operands[row.parameters.len()..])))
            }
        }
        Some(None)
    }

    /// ARM's optional result, where it is left out or never read.
    fn is_unwanted_flags(&mut self, result: &Operand) -> bool {
        match &result.kind {
            OperandKind::Physical(name) => {
                result.flags.contains(OperandFlags::DEAD) && self.registers.view(name).role == Role::Flags
            }
            kind => *kind == OperandKind::NoRegister,
        }
    }

    fn result(&mut self, result: &Operand, width: Width, value: &Expression, scope: Scope) -> Option<Datum> {
        let newest_before = self.builder.newest();
        let shape = match width {
            Width::Typed => self.shape_of(result),
            width => Shape::scalar(width.bits(self.target.register_width())),
        };
        let datum = self.evaluate(
            value,
            Scope { shape: if width == Width::Typed { shape } else { scope.shape }, ..scope },
        )?;
        let datum = self.sized(datum, shape)?;
        self.note_compare(&datum);
        match (&datum, result.value()) {
            (&Datum::Bits(term), Some(value))
                if Some(term) == self.builder.newest()
                    && Some(term) != newest_before
                    && self.can_define(result, term) =>
            {
                self.is_defined[value] = true;
                let defined = self.builder.move_newest_into(value);
                self.keep_flags(defined);
                Some(Datum::Bits(defined))
            }
            _ => self.assign(result, datum),
        }
    }

    fn can_define(&self, result: &Operand, term: Term) -> bool {
        let is_open = |value| {
            !self.is_redefined[value]
                && !self.is_defined[value]
                && self.builder.shape(value.into()) == self.builder.shape(term)
        };
        result.is_def() && result.value().is_some_and(is_open)
    }

    /// Gives a generic instruction's term the instruction's flags, if it is that very operation.
    /// The legalizer keeps `nsw` and the like on operations that it widens with undefined bits.
    pub(super) fn keep_flags(&mut self, term: Term) {
        let is_legalized = self.function.machine.as_ref().is_some_and(|machine| machine.legalized);
        let is_plain = matches!(
            self.opcode(),
            "G_ADD"
                | "G_SUB"
                | "G_MUL"
                | "G_SHL"
                | "G_LSHR"
                | "G_ASHR"
                | "G_UDIV"
                | "G_SDIV"
                | "G_OR"
                | "G_ZEXT"
                | "G_TRUNC"
                | "G_ICMP"
                | "G_PTR_ADD"
        );
        if is_plain && !is_legalized {
            self.builder.set_flags(term, self.function[self.inst].flags & POISON_FLAGS);
        }
    }

    fn note_compare(&mut self, datum: &Datum) {
        if let Datum::Flags(flags) = datum
            && let Flags::Difference(left, right) = **flags
        {
            self.notes.compared.insert(self.inst, (left, right));
        }
    }

    fn condition(&mut self, row: &Row, scope: Scope) -> Option<Term> {
        if let Some(Statement::When(condition)) = row.statements.first() {
            return self.term(condition, scope);
        }
        let [code, flags, ..] = &self.operands()[row.predicate(self.operands())?..] else { return None };
        let Datum::Flags(flags) = self.read(flags, Shape::NONE)? else { return None };
        let code = u8::try_from(code.immediate()?).ok().filter(|&code| code < 16)?;
        Some(self.flag_reader().holds(code, &flags))
    }

    /// What the linker puts in an operand with target flags, if a `%` row says.
    pub(super) fn relocation(&mut self, operand: &Operand, width: u32) -> Option<Term> {
        let row =
            self.target.table().exact_row(&format!("%{}", self.target_flags(operand)?.replace(", ", "+")))?;
        let shape = Shape::scalar(row.width.bits(self.target.register_width()));
        let slots = [Datum::Bits(self.address(operand, shape)?)];
        let [Statement::Assign(_, field)] = &row.statements[..] else { return None };
        let field = self.term(field, Scope { slots: &slots, registers: &[], shape })?;
        Some(self.builder.simple_resize(field, width, Op::ZeroExtend))
    }

    fn make_writes_conditional(&mut self, condition: Term) -> Option<()> {
        for (view, new, upper) in std::mem::take(&mut self.writes) {
            let old = self.read_physical(&view.name, OperandFlags::empty(), Shape::NONE)?;
            let chosen = self.choose(condition, new, old, Shape::NONE)?;
            self.writes.push((view, chosen, upper));
        }
        Some(())
    }

    /// The value of the one register that a return passes back.
    fn returned(&mut self, operands: &[Operand]) -> Option<Term> {
        let mut passed = operands.iter().filter(|operand| match &operand.kind {
            OperandKind::Physical(name) => {
                !operand.is_def() && matches!(self.registers.view(name).role, Role::Ordinary | Role::PerLane)
            }
            _ => false,
        });
        let only = passed.next().filter(|_| passed.next().is_none())?;
        self.read_term(only)
    }

    pub(super) fn evaluate(&mut self, expression: &Expression, scope: Scope) -> Option<Datum> {
        Some(match expression {
            Expression::Number(number) => Datum::Number(*number),
            Expression::RegisterWidth => {
                Datum::Number(Some(self.target.register_width()).filter(|&width| width > 0)?.into())
            }
            Expression::Unknown => Datum::Unknown,
            Expression::Slot(slot) => scope.slots.get(*slot)?.clone(),
            Expression::Register(register) => scope.registers[*register].clone(),
            Expression::Binary(op, sides) => {
                let (left, right) = (self.evaluate(&sides[0], scope)?, self.evaluate(&sides[1], scope)?);
                self.binary(*op, left, right)?
            }
            Expression::Compare(predicate, sides) => {
                let (left, right) = (self.evaluate(&sides[0], scope)?, self.evaluate(&sides[1], scope)?);
                self.compare(*predicate, left, right)?
            }
            Expression::Choice(parts) => match self.evaluate(&parts[0], scope)? {
                Datum::Bits(condition) if self.builder.literal(condition).is_none() => {
                    let (then, otherwise) =
                        (self.evaluate(&parts[1], scope)?, self.evaluate(&parts[2], scope)?);
                    self.choose(condition, then, otherwise, scope.shape)?
                }
                known => {
                    let is_zero = self.number(&known)? == 0;
                    self.evaluate(&parts[if is_zero { 2 } else { 1 }], scope)?
                }
            },
            Expression::Builtin(builtin, arguments) => {
                let arguments = self.evaluate_all(arguments, scope)?;
                self.call(*builtin, &arguments, scope.shape)?
            }
            Expression::Defined(body, arguments) => {
                let slots = self.evaluate_all(arguments, scope)?;
                self.evaluate(body, Scope { slots: &slots, ..scope })?
            }
        })
    }

    fn evaluate_all(&mut self, expressions: &[Expression], scope: Scope) -> Option<SmallVec<[Datum; 4]>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    fn term(&mut self, expression: &Expression, scope: Scope) -> Option<Term> {
        let datum = self.evaluate(expression, scope)?;
        self.any_bits(&datum, scope.shape)
    }

    fn binary(&mut self, op: BinaryOp, left: Datum, right: Datum) -> Option<Datum> {
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
        let (left, right) = match (left, right) {
            (Datum::Number(left), Datum::Number(right)) => {
                return on_numbers(op, left, right).map(Datum::Number);
            }
            (Datum::Bits(left), Datum::Number(amount)) if is_shift => {
                let shape = self.builder.shape(left);
                (left, self.builder.number(shape, u32::try_from(amount).ok()?.min(shape.width).into()))
            }
            (Datum::Bits(left), Datum::Bits(amount)) if is_shift => {
                let shape = self.builder.shape(left);
                let amount = self.builder.simple_resize(amount, shape.width, Op::ZeroExtend);
                (left, self.bits(Datum::Bits(amount), shape)?)
            }
            (left, right) => self.pair(&left, &right, Shape::NONE)?,
        };
        Some(Datum::Bits(self.builder.simple_binary(op, left, right)))
    }

    fn compare(&mut self, predicate: IntPredicate, left: Datum, right: Datum) -> Option<Datum> {
        if let (&Datum::Number(left), &Datum::Number(right)) = (&left, &right) {
            let holds =
                Int::from_u128(128, left as u128).compare(predicate, &Int::from_u128(128, right as u128));
            return Some(Datum::Number(holds.into()));
        }
        let (left, right) = self.pair(&left, &right, Shape::NONE)?;
        Some(Datum::Bits(self.builder.simple_compare(predicate, left, right)))
    }

    fn choose(&mut self, condition: Term, then: Datum, otherwise: Datum, shape: Shape) -> Option<Datum> {
        (self.builder.shape(condition).width == 1).then_some(())?;
        Some(match (then, otherwise) {
            (Datum::Flags(then), Datum::Flags(otherwise)) if then.is_shallow() && otherwise.is_shallow() => {
                Datum::Flags(Rc::new(Flags::Either { condition, then, otherwise }))
            }
            (Datum::Flags(_), _) => Datum::Unknown,
            (then, otherwise) => {
                let (then, otherwise) = self.pair(&then, &otherwise, shape)?;
                Datum::Bits(self.builder.simple_select(condition, then, otherwise))
            }
        })
    }

    /// Two terms of one shape. A plain number takes the other's shape, and two of them `shape`.
    pub(super) fn pair(&mut self, left: &Datum, right: &Datum, shape: Shape) -> Option<(Term, Term)> {
        let shape = match (left, right) {
            (&Datum::Bits(term), _) | (_, &Datum::Bits(term)) => self.builder.shape(term),
            _ => shape,
        };
        Some((self.bits(left.clone(), shape)?, self.bits(right.clone(), shape)?))
    }

    /// A term of just this shape.
    pub(super) fn bits(&mut self, datum: Datum, shape: Shape) -> Option<Term> {
        match datum {
            _ if shape.width == 0 => None,
            Datum::Number(number) => Some(match i64::try_from(number) {
                Ok(small) => self.builder.number(shape, small),
                Err(_) => self
                    .builder
                    .splat(Int::from_u128(128, number as u128).resize_signed(shape.width), shape.lanes),
            }),
            Datum::Bits(term) => (self.builder.shape(term) == shape).then_some(term),
            _ => None,
        }
    }

    /// A term of its own shape, or of this one if it has none.
    pub(super) fn any_bits(&mut self, datum: &Datum, shape: Shape) -> Option<Term> {
        self.pair(datum, datum, shape).map(|(term, _)| term)
    }

    fn sized(&mut self, datum: Datum, shape: Shape) -> Option<Datum> {
        if matches!(datum, Datum::Number(_) | Datum::Bits(_)) {
            self.bits(datum, shape).map(Datum::Bits)
        } else {
            Some(datum)
        }
    }

    /// A plain number, or a literal as an unsigned one.
    pub(super) fn number(&self, datum: &Datum) -> Option<i128> {
        match *datum {
            Datum::Number(number) => Some(number),
            Datum::Bits(term) => self.builder.literal(term)?.to_u64().map(i128::from),
            _ => None,
        }
    }
}

const POISON_FLAGS: InstFlags = InstFlags::NUW
    .union(InstFlags::NSW)
    .union(InstFlags::EXACT)
    .union(InstFlags::DISJOINT)
    .union(InstFlags::NNEG)
    .union(InstFlags::SAMESIGN)
    .union(InstFlags::INBOUNDS)
    .union(InstFlags::NUSW);

fn on_numbers(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let amount = || u32::try_from(right).ok();
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::Shl => left.checked_mul(2i128.checked_pow(amount()?)?),
        BinaryOp::LShr | BinaryOp::AShr => left.checked_shr(amount()?),
        BinaryOp::UMin | BinaryOp::SMin => Some(left.min(right)),
        BinaryOp::UMax | BinaryOp::SMax => Some(left.max(right)),
        _ => None,
    }
}
