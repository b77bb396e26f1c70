//! The value of each kind of term.

use std::rc::Rc;

use irlens_ir::{Int, Name};
use smallvec::SmallVec;

use super::machine::{Frame, Machine};
use super::memory::{Request, gap, room};
use super::{Datum, End};
use crate::context::Context;
use crate::meaning::machine::{in_lane_zero, is_lane_mask};
use crate::meaning::{BinaryOp, Lanes, Op, Promise, Shape, Term, TermData};
use crate::operation::{Evaluated, evaluate};

/// So many incoming registers are kept in step with those that overlap them.
const MOST_REGISTERS: usize = 256;

impl<'m> Machine<'m, '_> {
    pub fn evaluate(&mut self, frame: &mut Frame<'_, 'm>, term: Term) -> Result<Datum, End> {
        let cx = frame.cx;
        let data = &cx.meaning()[term];
        let args: SmallVec<[Datum; 3]> = data.args.iter().map(|&arg| frame.get(arg)).collect();
        let bits = data.width();
        let unknown = |cause: String| {
            let place = cx.place_of(term).and_then(|place| place.inst(cx.function()));
            let opcode =
                place.map(|inst| format!(" from `{}`", cx.function().opcode_name(inst))).unwrap_or_default();
            Ok(Datum::Unknown(format!("a value{opcode} is unknown, because {cause}").into()))
        };
        match &data.op {
            // A run reads memory itself, and so tests what the analyses take a reload to give.
            Op::Copy
                if let Some(&load) =
                    data.inst.and_then(|inst| cx.meaning().notes().reloads.get(&(inst, data.args[0]))) =>
            {
                Ok(frame.get(load))
            }
            Op::Copy => Ok(args[0].clone()),
            Op::Poison => Ok(Datum::Poison),
            Op::Argument => self.unset_argument(cx, term),
            Op::Register(name) if is_lane_mask(cx.target(), name) => Ok(Datum::Int(Int::one(bits))),
            Op::Register(name) if data.shape == Shape::scalar(bits.max(1)) => {
                Ok(Datum::Int(self.unset_register(cx, name, bits)))
            }
            Op::Undef | Op::Register(_) => Datum::build(data.shape, |_| Ok(Datum::Int(self.any_bits(bits)))),
            Op::Global(name) => Ok(pointer(bits, self.globals.address(&mut self.memory, name))),
            Op::Slot(slot) => {
                Ok(pointer(bits, frame.slots.address(cx.function(), &mut self.memory, *slot, bits)))
            }
            Op::Alloca { align } => {
                match args.first().map_or(Some(room(bits)), |size| size.int()?.to_u64()) {
                    Some(size) => {
                        let request = Request { size, align: *align, ..Request::default() };
                        Ok(pointer(bits, self.memory.allocate(bits, request)))
                    }
                    None => unknown("its size is not known".into()),
                }
            }
            Op::Load | Op::Store | Op::FillMemory | Op::MoveMemory => self.access(frame, term, &args),
            Op::Assume if frame.decisive(data.args[0], "an assume of poison")?.is_zero() => {
                Err(End::Undefined("an assume that is false"))
            }
            Op::Assume => Ok(Datum::Poison),
            Op::Call(name) => match data.inst {
                Some(inst) => self.call(frame, inst, name, &args),
                None => unknown("no instruction makes the call".into()),
            },
            Op::Opaque(name) => {
                match in_lane_zero(
                    data.op.opaque_name().unwrap_or_default(),
                    args.first().and_then(|first| first.int()),
                    data.width(),
                ) {
                    Some(value) => Ok(Datum::Int(value)),
                    None => unknown(format!("`{name}` is not an integer operation that we run")),
                }
            }
            Op::Unknown(cause) => unknown(cause.describe()),
            Op::Select if !data.shape.is_vector() => Ok(select(&args, 0).clone()),
            Op::BuildVector | Op::ExtractLane | Op::InsertLane | Op::Shuffle(_) => {
                move_lanes(data, cx.meaning()[data.args[0]].shape, &args)
            }
            _ => Datum::build(data.shape, |lane| self.lane(data, &args, lane)),
        }
    }

    fn any_bits(&mut self, width: u32) -> Int {
        let Some(dice) = &mut self.dice else { return Int::zero(width) };
        (0..width.div_ceil(64))
            .fold(Int::zero(width), |bits, _| bits.shl(64).or(&Int::new(width, dice.u64(..))))
    }

    /// A pointer gets memory of its own. Either way, the value is one that its attributes allow.
    fn unset_argument(&mut self, cx: &Context, term: Term) -> Result<Datum, End> {
        let (meaning, shape) = (cx.meaning(), cx.meaning()[term].shape);
        let (bits, promises) = (shape.width, meaning.promises(term));
        if bits > 0 && meaning.value_of(term).is_some_and(|value| cx.function()[value].ty.is_pointer()) {
            let promised =
                promises.iter().map(|it| if let Promise::Aligned(align) = it { *align } else { 1 });
            let request =
                Request { size: room(bits), align: promised.fold(gap(bits), u64::max), ..Request::default() };
            return Ok(pointer(bits, self.memory.allocate(bits, request)));
        }
        let kept = |number: Int, promise: &Promise| match promise {
            Promise::Within(ranges) if !promise.is_kept_by(&number) => ranges[0].0.clone(),
            _ => number,
        };
        Datum::build(shape, |_| Ok(Datum::Int(promises.iter().fold(self.any_bits(bits), kept))))
    }

    /// It agrees with the registers that it overlaps, as `$w0` does with `$x0`.
    fn unset_register(&mut self, cx: &Context, name: &Name, width: u32) -> Int {
        let fresh = self.any_bits(width);
        let value = self.noisy_registers.iter().fold(fresh, |value, (other, number)| {
            cx.target().after_setting(name, &value, other, number).unwrap_or(value)
        });
        if self.dice.is_some() && self.noisy_registers.len() < MOST_REGISTERS {
            self.noisy_registers.push((name.clone(), value.clone()));
        }
        value
    }

    fn lane(&mut self, data: &TermData, args: &[Datum], lane: usize) -> Result<Datum, End> {
        let inputs = || args.iter().map(|arg| arg.lane(lane));
        let divides =
            matches!(data.op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem));
        match (&data.op, args.first().map(|first| first.lane(lane))) {
            (Op::Select, _) => return Ok(select(args, lane).lane(lane).clone()),
            (Op::Freeze, Some(Datum::Poison)) => return Ok(Datum::Int(self.any_bits(data.width()))),
            (Op::AnyExtend, Some(Datum::Int(low))) => {
                return Ok(Datum::Int(self.any_bits(data.width() - low.width()).concat(low)));
            }
            _ if divides
                && args[1].lane(lane).int().map_or(*args[1].lane(lane) == Datum::Poison, Int::is_zero) =>
            {
                return Err(End::Undefined("a division by zero or by poison"));
            }
            _ => {}
        }
        let Some(numbers) = inputs().map(Datum::int).collect::<Option<SmallVec<[&Int; 3]>>>() else {
            return Ok(inputs()
                .find(|input| matches!(input, Datum::Unknown(_)))
                .cloned()
                .unwrap_or(Datum::Poison));
        };
        match evaluate(&data.op, data.flags, data.width(), &numbers) {
            Some(Evaluated::Value(int)) => Ok(Datum::Int(int)),
            Some(Evaluated::Poison) => Ok(Datum::Poison),
            Some(Evaluated::Trap) => Err(End::Undefined("a division that overflows")),
            None => Err(End::Stuck("a PHI follows another instruction".into())),
        }
    }
}

/// An object's address as a value, unless it has none that fits in so many bits.
fn pointer(width: u32, address: Result<u64, Rc<str>>) -> Datum {
    match address {
        Ok(address) if Int::new(64, address).active_bits() <= width => Datum::Int(Int::new(width, address)),
        Ok(_) => Datum::Unknown(format!("an address does not fit in {width} bits").into()),
        Err(cause) => Datum::Unknown(cause),
    }
}

/// Poison in the arm that is not chosen does no harm.
fn select(args: &[Datum], lane: usize) -> &Datum {
    match args[0].lane(lane) {
        Datum::Int(condition) => &args[if condition.is_zero() { 2 } else { 1 }],
        undecided => undecided,
    }
}

fn move_lanes(data: &TermData, source: Shape, args: &[Datum]) -> Result<Datum, End> {
    let Lanes::Fixed(count) = (if data.op == Op::BuildVector { data.shape } else { source }).lanes else {
        return Ok(Datum::Unknown("scalable vectors are not run".into()));
    };
    let index = |datum: &Datum| match datum {
        Datum::Int(index) if index.at_most(count) < count => Ok(index.at_most(count) as usize),
        Datum::Int(_) => Err(Datum::Poison),
        other => Err(other.clone()),
    };
    let lane_of = |lane: usize| match &data.op {
        Op::BuildVector => Ok(args[lane].clone()),
        Op::ExtractLane => index(&args[1]).map(|index| args[0].lane(index).clone()),
        Op::InsertLane => index(&args[2])
            .map(|index| if index == lane { args[1].clone() } else { args[0].lane(lane).clone() }),
        Op::Shuffle(mask) => {
            let picked =
                mask.get(lane).and_then(|&picked| u32::try_from(picked).ok()).ok_or(Datum::Poison)?;
            let vector =
                picked.checked_div(count).and_then(|which| args.get(which as usize)).ok_or(Datum::Poison)?;
            Ok(vector.lane((picked % count) as usize).clone())
        }
        _ => Err(Datum::Poison),
    };
    Datum::build(data.shape, |lane| Ok(lane_of(lane).unwrap_or_else(|undecided| undecided)))
}
