//! The expression of each term.

use std::rc::Rc;
use std::sync::Arc;

use irlens_ir::{Call, Constant, Inst, Operand, Type, VectorType};

use super::claims::passing;
use super::draft::Holder;
use super::pass::Pass;
use super::scoped::Position;
use super::table::{Expression, Operands, Operator};
use crate::meaning::{CallSite, Effects, Lanes, Op, Shape, Term, UnaryOp};

pub(super) fn bits_of(shape: Shape) -> Type {
    let element = if shape.width == 0 { Type::Unknown } else { Type::Int(shape.width) };
    match shape.lanes {
        Lanes::Scalar => element,
        Lanes::Fixed(lanes) => Type::Vector(Arc::new(VectorType { lanes, scalable: false, element })),
        Lanes::Scalable(lanes) => Type::Vector(Arc::new(VectorType { lanes, scalable: true, element })),
    }
}

impl Pass<'_> {
    /// Constants and arguments have their numbers before any block is visited.
    pub fn number_given_terms(&mut self) {
        let start = Position::start_of(self.function.entry());
        self.table.leaf(Op::Poison, Type::Void);
        for &term in self.meaning.given() {
            let data = &self.meaning[term];
            let constant = self.ir_value(term).and_then(|value| self.function.constant(value));
            let is_literal = matches!(data.op, Op::Constant(_) | Op::Undef | Op::Poison | Op::Global(_))
                && !matches!(constant, Some(Constant::Expression(_)));
            let expression = self.generic(term, start).filter(|_| is_literal || constant.is_none());
            let number = match expression {
                Some(expression) => match self.table.simplify(&expression) {
                    Some((number, _)) => number,
                    None => self.table.number(expression),
                },
                None => self.unique(term),
            };
            match (constant, &data.op, &data.args[..]) {
                (Some(_), Op::Copy, &[address]) => {
                    let address = self.number_of(Holder::Term(address));
                    self.table.share_address(number, address)
                }
                (Some(_), ..) if is_literal && !self.leaders.has_any(number) => {
                    self.leaders.insert(number, start, Holder::Term(term))
                }
                _ => {}
            }
            if self.is_named(term) { self.assign(term, number) } else { self.numbers[term] = Some(number) }
        }
    }

    /// None if the term is equal only to itself.
    pub fn expression(&mut self, term: Term, position: Position) -> Option<Expression> {
        let (Some(value), Some(inst)) = (self.ir_value(term), self.meaning[term].inst) else {
            return self.generic(term, position);
        };
        // `expect` is a copy that must stay, and a flag of `abs` is one of its arguments.
        let is_as_called = matches!(
            self.meaning[term].op,
            Op::Opaque(_) | Op::Unknown(_) | Op::Call(_) | Op::Copy | Op::Unary(UnaryOp::Abs)
        );
        match self.function[inst].call() {
            _ if matches!(self.function[value].ty, Type::Token | Type::Unknown) => None,
            Some(call) if call.tail.as_deref() == Some("musttail") => None,
            Some(call) if is_as_called => self.call(inst, call, term, position),
            _ => self.generic(term, position),
        }
    }

    pub fn generic(&self, term: Term, position: Position) -> Option<Expression> {
        let data = &self.meaning[term];
        let is_ir_part = !self.function.is_mir() && self.meaning.value_of(term).is_none();
        match data.op {
            Op::Argument
            | Op::Alloca { .. }
            | Op::Call(_)
            | Op::Unknown(_)
            | Op::FillMemory
            | Op::MoveMemory => None,
            Op::Opaque(_) if !self.function.is_mir() && data.inst.is_none() => None,
            _ if self.is_lane_bound(term) => None,
            _ => {
                // A global is the same whether it is an operand or a part of one.
                let ty = match &data.op {
                    Op::Global(name) if is_ir_part => {
                        Type::Pointer(self.cx.module().global(name).map_or(0, |it| it.address_space))
                    }
                    _ => self.type_of(term),
                };
                let operands = data.args.iter().map(|&arg| self.operand_number(arg, position)).collect();
                let is_part = is_ir_part && !data.args.is_empty();
                Some(Expression {
                    operator: Operator::Generic(data.op.clone()),
                    ty,
                    operands,
                    state: None,
                    is_part,
                })
            }
        }
    }

    pub fn is_lane_bound(&self, term: Term) -> bool {
        self.meaning[term].inst.is_some_and(|inst| self.meaning.notes().lane_bound.contains(inst))
    }

    fn call(&mut self, inst: Inst, call: &Call, term: Term, position: Position) -> Option<Expression> {
        if self.why_call_is_unique(inst).is_some() {
            return None;
        }
        let mut inputs: Vec<Term> = self.function.inputs_of(inst).map(Term::from).collect();
        if let Some(relocated) = self.relocated(inst) {
            inputs.splice(2.., relocated);
        }
        let operands: Operands =
            inputs.into_iter().map(|input| self.operand_number(input, position)).collect();
        let operator =
            Operator::Call(Rc::new((Type::Function(call.ty.clone()), passing(self.function, call))));
        let mut expression = Expression::new(operator, self.type_of(term), &operands);
        if self.reads_memory(inst) {
            expression.state =
                Some(self.find_clobber(term, self.memory.ssa().before(inst), &self.memory.query(inst), None));
        }
        Some(expression)
    }

    pub fn reads_memory(&self, inst: Inst) -> bool {
        self.memory.footprint(inst).is_some() && self.relocated(inst).is_none()
    }

    /// The cause, to follow "because", if an IR call is equal only to itself.
    pub fn why_call_is_unique(&self, inst: Inst) -> Option<&'static str> {
        let (function, module) = (self.function, self.cx.module());
        let call = function[inst].call()?;
        let site = CallSite::of(self.cx, inst)?;
        let has = |name| site.may_have(name);
        let callee = function.inputs_of(inst).next().and_then(|callee| function.constant(callee));
        let own = function.signature.as_ref().map_or(&[][..], |signature| &signature.attributes.function);
        Some(match () {
            () if self.relocated(inst).is_some() => return None,
            () if self.memory.footprint(inst).is_some_and(|it| it.writes()) => "it may write memory",
            () if self.meaning.effects(inst).contains(Effects::CONTROL) => "it is also a terminator",
            () if !self.switches.memory_state && self.reads_memory(inst) => {
                "it reads memory, and memory state is switched off"
            }
            () if has("convergent") && site.attribute("convergent").is_none() => {
                "the text leaves out a group of its attributes, which may make it convergent"
            }
            () if has("convergent") => "it is convergent, so it depends on which threads run it",
            () if has("strictfp") => "it depends on the floating-point environment",
            () if has("nomerge") => "it is marked `nomerge`",
            () if !call.bundles.is_empty() => "it has operand bundles",
            () if function.call_arguments(inst).iter().any(|it| it.value().is_none()) => "it takes metadata",
            () if matches!(callee, Some(Constant::InlineAsm(text)) if text.contains("sideeffect")) => {
                "it has side effects"
            }
            () if module.find_attribute(own, "presplitcoroutine").is_some() => {
                "a coroutine may resume on another thread"
            }
            () => return None,
        })
    }

    /// The base and the derived pointer that the indices of a `gc.relocate` pick from its statepoint.
    fn relocated(&self, inst: Inst) -> Option<[Term; 2]> {
        let function = self.function;
        function.callee_name(inst).filter(|name| name.starts_with("llvm.experimental.gc.relocate"))?;
        let [token, base, derived] = function.call_arguments(inst) else { return None };
        let statepoint = function.definition(token.value()?)?;
        let live =
            &function[statepoint].call()?.bundles.iter().find(|bundle| bundle.tag == "gc-live")?.operands;
        let pick = |index: &Operand| {
            let place = live.clone().nth(function.int_constant(index.value()?)?.at_most(u32::MAX) as usize)?;
            function.operands_of(statepoint)[place as usize].value().map(Term::from)
        };
        Some([pick(base)?, pick(derived)?])
    }
}
