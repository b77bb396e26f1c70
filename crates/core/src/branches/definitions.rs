//! What an operation says of its result, as inequalities. Each operation here is poison if an operand is.

use irlens_ir::{Flags, Linkage};
use smallvec::SmallVec;

use super::linear::{Form, Reading, is_readable, limits};
use crate::context::Context;
use crate::meaning::{BinaryOp, CallSite, Contract, Op, Term, UnaryOp};

/// The first sum is at least 0 if the second is.
pub type Inequality = (Form, Option<Form>);

pub struct Definition {
    result: Form,
    limits: [i128; 2],
    pub inequalities: SmallVec<[Inequality; 2]>,
}

impl Definition {
    fn at_most(&mut self, bound: &Form, provided: Option<Form>) {
        self.inequalities.push((bound.minus(&self.result), provided));
    }

    fn at_least(&mut self, bound: &Form, provided: Option<Form>) {
        self.inequalities.push((self.result.minus(bound), provided));
    }

    /// The result has the low bits of a sum. Wrapping can lower it only if the sum is too large, and raise it only if that is too small.
    fn wraps_to(&mut self, sum: Option<Form>, is_exact: bool) {
        let Some(sum) = sum else { return };
        let [least, greatest] = self.limits.map(Form::constant);
        self.at_most(&sum, (!is_exact).then(|| sum.minus(&least)));
        self.at_least(&sum, (!is_exact).then(|| greatest.minus(&sum)));
    }

    /// The result is a quotient, rounded down.
    fn divides(&mut self, dividend: &Form, divisor: i128, is_exact: bool) {
        let rest = dividend.combined(1, &self.result, -divisor);
        let both = rest.map(|rest| [rest.negation().plus(if is_exact { 1 } else { divisor }), rest]);
        self.inequalities.extend(both.into_iter().flatten().map(|form| (form, None)));
    }

    pub fn of(cx: &Context, Reading { term, is_signed }: Reading) -> Definition {
        use BinaryOp::*;
        let (meaning, data) = (cx.meaning(), &cx.meaning()[term]);
        let mut own = Definition {
            result: Form::read(meaning, term, is_signed),
            limits: limits(data.width(), is_signed),
            inequalities: SmallVec::new(),
        };
        if !is_signed && is_address(cx, term) {
            own.at_least(&Form::constant(1), None);
        }
        if data.args.len() > 2 || !data.args.iter().all(|&arg| is_readable(meaning, arg)) {
            return own;
        }
        let (read, zero) =
            (|place: usize, is_signed| Form::read(meaning, data.args[place], is_signed), Form::constant(0));
        let has = |flag| data.flags.contains(flag);
        let is_exact = has(if is_signed { Flags::NSW } else { Flags::NUW });
        // Without a flag, adding all ones is better read as taking 1 away.
        let operand = |place: usize| {
            read(place, is_signed || !is_exact && meaning.constant(data.args[place]).is_some())
        };
        let factor = data.args.get(1).and_then(|&arg| meaning.constant(arg));
        let power = factor
            .map(|amount| amount.at_most(data.width()))
            .filter(|&amount| amount < data.width())
            .map(|amount| 1i128 << amount);
        match (&data.op, data.args.len()) {
            (Op::Binary(Add), _) => own.wraps_to(operand(0).combined(1, &operand(1), 1), is_exact),
            (Op::Binary(Or), _) if has(Flags::DISJOINT) => {
                own.wraps_to(read(0, is_signed).combined(1, &read(1, is_signed), 1), true)
            }
            (Op::Binary(Sub), _) => own.wraps_to(read(0, is_signed).combined(1, &operand(1), -1), is_exact),
            (Op::Binary(Mul), _) if factor.is_some() => {
                own.wraps_to(read(0, is_signed).combined(operand(1).constant, &zero, 0), is_exact)
            }
            (Op::Binary(Mul), _) if meaning.constant(data.args[0]).is_some() => {
                own.wraps_to(read(1, is_signed).combined(operand(0).constant, &zero, 0), is_exact)
            }
            (Op::Binary(Mul), _) if is_exact && !is_signed => (0..2)
                .for_each(|place| own.at_least(&read(place, false), Some(read(1 - place, false).plus(-1)))),
            (Op::Binary(Shl), _) if let Some(power) = power => {
                own.wraps_to(read(0, is_signed).combined(power, &zero, 0), is_exact)
            }
            (Op::Binary(Shl), _) if is_exact => {
                own.at_least(&read(0, is_signed), is_signed.then(|| read(0, true)))
            }
            (Op::Binary(Xor), _) if factor.is_some_and(|mask| mask.is_all_ones()) => {
                own.wraps_to(Some(read(1, is_signed).minus(&read(0, is_signed))), true)
            }
            (Op::Binary(LShr), _) if !is_signed && let Some(power) = power => {
                own.divides(&read(0, false), power, has(Flags::EXACT))
            }
            (Op::Binary(AShr), _) if is_signed && let Some(power) = power => {
                own.divides(&read(0, true), power, has(Flags::EXACT))
            }
            (Op::Binary(UDiv), _) if !is_signed && factor.is_some_and(|it| !it.is_zero()) => {
                own.divides(&read(0, false), read(1, false).constant, has(Flags::EXACT))
            }
            (Op::Binary(SDiv), _) if is_signed && factor.is_some() && read(1, true).constant > 0 => {
                own.divides(&read(0, true), read(1, true).constant, has(Flags::EXACT));
                // It rounds towards zero.
                own.inequalities
                    .iter_mut()
                    .filter(|_| !has(Flags::EXACT))
                    .skip(1)
                    .for_each(|it| it.1 = Some(read(0, true)));
            }
            (Op::Binary(LShr | UDiv), _) if !is_signed => own.at_most(&read(0, false), None),
            (Op::Binary(URem), _) if !is_signed => {
                [read(0, false), read(1, false).plus(-1)].iter().for_each(|bound| own.at_most(bound, None))
            }
            (Op::Binary(SRem), _) if is_signed => own.at_most(&read(1, true).plus(-1), Some(read(1, true))),
            (Op::Binary(And | UMin), _) if !is_signed => {
                (0..2).for_each(|place| own.at_most(&read(place, false), None))
            }
            (Op::Binary(Or | UMax | UAddSat), _) if !is_signed => {
                (0..2).for_each(|place| own.at_least(&read(place, false), None))
            }
            (Op::Binary(SMin), _) if is_signed => {
                (0..2).for_each(|place| own.at_most(&read(place, true), None))
            }
            (Op::Binary(SMax), _) if is_signed => {
                (0..2).for_each(|place| own.at_least(&read(place, true), None))
            }
            (Op::Binary(USubSat), _) if !is_signed => {
                own.at_most(&read(0, false), None);
                own.wraps_to(Some(read(0, false).minus(&read(1, false))), false);
            }
            (Op::Unary(UnaryOp::Abs), _) if is_signed => {
                own.at_least(&read(0, true), None);
                own.at_most(&read(0, true), Some(read(0, true)));
                own.at_least(
                    &zero.minus(&read(0, true)),
                    (!is_exact).then(|| read(0, true).plus(own.limits[1])),
                );
            }
            (Op::ZeroExtend, _) => {
                own.wraps_to(Some(read(0, false)), true);
                own.wraps_to(has(Flags::NNEG).then(|| read(0, true)), true);
            }
            (Op::SignExtend, _) => own.wraps_to(Some(read(0, true)), is_signed),
            (Op::Truncate, _) => own.wraps_to(Some(read(0, is_signed)), is_exact),
            (Op::Reinterpret, _) => own.wraps_to(Some(read(0, is_signed)), true),
            (Op::PointerAdd, _) if !is_signed => {
                let offset = read(1, has(Flags::NUSW) || !has(Flags::NUW));
                own.wraps_to(
                    read(0, false).combined(1, &offset, 1),
                    data.flags.intersects(Flags::NUSW | Flags::NUW),
                );
                own.inequalities.extend((has(Flags::NUSW) && has(Flags::NUW)).then_some((offset, None)));
                if has(Flags::INBOUNDS) && is_null_invalid(cx, term) {
                    own.at_least(&Form::constant(1), Some(read(0, false).plus(-1)));
                }
            }
            _ => {}
        }
        own
    }
}

fn is_null_invalid(cx: &Context, pointer: Term) -> bool {
    let space = cx.meaning().value_of(pointer).map(|value| &cx.function()[value].ty);
    !cx.null_is_valid() && space == Some(&irlens_ir::Type::Pointer(0))
}

/// Whether it points into an object, and so is not null.
fn is_address(cx: &Context, term: Term) -> bool {
    let (function, data) = (cx.function(), &cx.meaning()[term]);
    let is_in_object = match &data.op {
        Op::Alloca { .. } => true,
        Op::Global(name) => {
            cx.module().global(name).is_some_and(|global| global.linkage != Linkage::ExternWeak)
        }
        Op::Argument => function
            .arguments
            .iter()
            .position(|&it| Term::from(it) == term)
            .is_some_and(|place| Contract::of_argument(function, place).dereferenceable > 0),
        Op::Call(_) => data
            .inst
            .and_then(|inst| CallSite::of(cx, inst))
            .is_some_and(|site| Contract::of(site.result_attributes()).dereferenceable > 0),
        Op::Load => data.inst.is_some_and(|inst| function[inst].attachment("dereferenceable").is_some()),
        _ => false,
    };
    is_in_object && is_null_invalid(cx, term)
}
