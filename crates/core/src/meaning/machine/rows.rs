//! Evaluates a row on an instruction's operands. None means that they do not fit it.

use irlens_ir::{Flags as InstFlags, Operand, OperandFlags, OperandKind, Predicate};
use smallvec::SmallVec;

use super::exits::Transfer;
use super::expressions::Scope;
use super::flags::Flags;
use super::lowering::Lowering;
use super::operands::Datum;
use crate::meaning::{Op, Shape, Term};
use crate::target::table::{Expression, Parameter, ParameterKind, Role, Row, Statement, Width};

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
        let has_single_result =
            operands.iter().any(|it| it.is_def() && it.value().is_some() && !self.is_variable(it));
        let condition = match row.is_conditional(operands) {
            true if has_single_result => return None,
            true => Some(self.condition(row, Scope { slots: &slots, registers: &registers, shape })?),
            false => None,
        };
        let mut transfer = None;
        for statement in &row.statements {
            let scope = Scope { slots: &slots, registers: &registers, shape };
            if let Some((slot, datum)) = self.statement(row, statement, scope, condition, &mut transfer)? {
                slots.resize(slots.len().max(slot + 1), Datum::Unknown);
                slots[slot] = datum;
            }
        }
        if let Some(condition) = condition {
            self.make_writes_conditional(condition)?;
            transfer = transfer.map(|transfer| transfer.only_if(condition));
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
        guard: Option<Term>,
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
                    self.write_physical(name, Datum::Unchanged)?;
                } else if self.registers.view(name).width > 1 || !operands.iter().any(is_dead) {
                    let datum = self.evaluate(value, scope)?;
                    let shape = Shape::scalar(self.registers.view(name).width);
                    let datum = self.sized(datum, shape)?;
                    self.note_compare(&datum);
                    self.write_physical(name, datum)?;
                }
            }
            Statement::Store { address, value } => {
                let (address, value) = (self.term(address, scope)?, self.term(value, scope)?);
                self.store_if(guard, address, value);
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
        let assigned = self.assign(result, datum.clone())?;
        // Nothing else refers to a term that was made for this result.
        if let (Datum::Bits(term), &Datum::Bits(defined)) = (datum, &assigned)
            && term != defined
            && Some(term) != newest_before
            && self.builder.drop_copy(term)
        {
            self.keep_flags(defined);
        }
        Some(assigned)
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

    /// A store that is skipped leaves the same bytes as one that puts the old ones back.
    pub(super) fn store_if(&mut self, guard: Option<Term>, address: Term, mut value: Term) {
        if let Some(guard) = guard {
            let old = self.builder.term(Op::Load, self.builder.shape(value), &[address]);
            value = self.builder.simple_select(guard, value, old);
        }
        self.builder.term(Op::Store, Shape::NONE, &[address, value]);
    }

    fn condition(&mut self, row: &Row, scope: Scope) -> Option<Term> {
        if let Some(Statement::When(condition)) = row.statements.first() {
            return self.term(condition, scope);
        }
        self.predicate_at(row.predicate(self.operands())?)
    }

    /// Whether the condition code at this place among the operands holds of the flags after it.
    pub(super) fn predicate_at(&mut self, place: usize) -> Option<Term> {
        let [code, flags, ..] = &self.operands()[place..] else { return None };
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

    pub(super) fn make_writes_conditional(&mut self, condition: Term) -> Option<()> {
        for (view, new, upper) in std::mem::take(&mut self.writes) {
            // Of two writes under opposite conditions in one packet, the second keeps what the first wrote.
            let old = self.read_register(&view, OperandFlags::INTERNAL, Shape::scalar(view.width))?;
            let chosen = self.choose(condition, new, old, Shape::NONE)?;
            self.writes.push((view, chosen, upper));
        }
        Some(())
    }

    /// The value of the one register that a return passes back, besides those that it has restored.
    pub(super) fn returned(&mut self, operands: &[Operand]) -> Option<Term> {
        let layout = &self.target.table().layout;
        let mut passed = operands.iter().filter(|operand| match &operand.kind {
            OperandKind::Physical(name) => {
                let view = self.registers.view(name);
                let is_saved = layout.is_callee_saved(self.registers.root_name(view.roots[0]));
                !operand.is_def() && matches!(view.role, Role::Ordinary | Role::PerLane) && !is_saved
            }
            _ => false,
        });
        let only = passed.next().filter(|_| passed.next().is_none())?;
        self.read_term(only)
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
