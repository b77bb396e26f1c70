//! The value of each kind of term.

use irlens_ir::{Constant, Int, Slot, Type};
use smallvec::SmallVec;

use super::globals::UNKNOWN_SIZE;
use super::machine::{Frame, Machine};
use super::memory::Byte;
use super::{Datum, End};
use crate::meaning::machine::{in_lane_zero, is_lane_mask};
use crate::meaning::{BinaryOp, Evaluated, Lanes, Op, Shape, Term, TermData, WIDEST, evaluate};

impl<'m> Machine<'m, '_> {
    pub fn evaluate(&mut self, frame: &mut Frame<'_, 'm>, term: Term) -> Result<Datum, End> {
        let cx = frame.cx;
        let data = &cx.meaning()[term];
        let args: SmallVec<[Datum; 3]> = data.args.iter().map(|&arg| frame.get(arg)).collect();
        let address = |address: u64| Ok(Datum::Int(Int::new(data.width(), address)));
        let unknown = |cause: String| {
            let place = cx.place_of(term).and_then(|place| place.inst(cx.function()));
            let opcode =
                place.map(|inst| format!(" from `{}`", cx.function().opcode_name(inst))).unwrap_or_default();
            Ok(Datum::Unknown(format!("a value{opcode} is unknown, because {cause}").into()))
        };
        match &data.op {
            Op::Copy => Ok(args[0].clone()),
            Op::Poison => Ok(Datum::Poison),
            Op::Argument
                if cx.meaning().value_of(term).is_some_and(|value| cx.function()[value].ty.is_pointer()) =>
            {
                address(self.memory.allocate(UNKNOWN_SIZE, 1 << 12, false))
            }
            Op::Register(name) if is_lane_mask(cx.target(), name) => Ok(Datum::Int(Int::one(data.width()))),
            Op::Undef | Op::Argument | Op::Register(_) => {
                Datum::build(data.shape, |_| Ok(Datum::Int(self.any_bits(data.width()))))
            }
            Op::Global(name) => address(self.globals.address(self.module, &mut self.memory, name)),
            Op::Slot(slot) => match self.slot(frame, *slot) {
                Some(at) => address(at),
                None => unknown("jump tables, and pool entries that are not numbers, are not run".into()),
            },
            Op::Alloca { align } => {
                let size = args.first().and_then(|size| size.int()?.to_u64());
                address(self.memory.allocate(size.unwrap_or(UNKNOWN_SIZE), *align, false))
            }
            Op::Load | Op::Store | Op::FillMemory | Op::MoveMemory => self.access(frame, term, &args),
            Op::Assume if frame.decisive(data.args[0], "an assume of poison")?.is_zero() => {
                Err(End::Undefined("an assume that is false"))
            }
            Op::Assume => Ok(Datum::Poison),
            Op::Call(name) => {
                let arguments: Vec<_> =
                    args.into_iter().zip(data.args.iter().map(|&arg| cx.meaning()[arg].width())).collect();
                match self.call(cx, name, &arguments)? {
                    Datum::Int(int) if data.width() > 0 && int.width() != data.width() => {
                        Err(End::Undefined("a call with the wrong result type"))
                    }
                    result => Ok(result),
                }
            }
            Op::Opaque(name) => {
                match in_lane_zero(name, args.first().and_then(|first| first.int()), data.width()) {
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

    fn slot(&mut self, frame: &mut Frame, slot: Slot) -> Option<u64> {
        if let Slot::ConstantPool(number) = slot {
            return self.pool_entry(frame, number);
        }
        let (Slot::Stack(_) | Slot::FixedStack(_)) = slot else { return None };
        Some(*frame.slots.entry(slot).or_insert_with(|| {
            let object = frame.cx.function().stack_object(slot);
            let (size, align) = object.map_or((None, None), |object| (object.size, object.align));
            self.memory.allocate(
                size.filter(|&size| size > 0).unwrap_or(UNKNOWN_SIZE),
                align.unwrap_or(16),
                false,
            )
        }))
    }

    /// Where a number, or a row of numbers, of the constant pool is.
    fn pool_entry(&mut self, frame: &mut Frame, number: u32) -> Option<u64> {
        if let Some(&start) = frame.slots.get(&Slot::ConstantPool(number)) {
            return Some(start);
        }
        let (_, entry) =
            frame.cx.function().machine.as_ref()?.constants.iter().find(|(known, _)| *known == number)?;
        let whole_bytes = |constant: &Constant| match constant {
            Constant::Int(int) | Constant::Float(int)
                if int.width().is_power_of_two() && (8..=WIDEST).contains(&int.width()) =>
            {
                Some(int.clone())
            }
            _ => None,
        };
        let numbers: Vec<Int> = match (&entry.constant, &entry.ty) {
            (Constant::Bytes(bytes), _) => bytes.iter().map(|&byte| Int::new(8, byte.into())).collect(),
            (Constant::Aggregate(members), Type::Array(_) | Type::Vector(_)) => {
                members.iter().map(|member| whole_bytes(&member.constant)).collect::<Option<_>>()?
            }
            (constant, _) => vec![whole_bytes(constant)?],
        };
        let size = u64::from(numbers.first()?.width() / 8);
        let start = self.memory.allocate(size * numbers.len() as u64, 64, true);
        for (at, int) in (start..).step_by(size as usize).zip(numbers) {
            self.memory.store(at, int.width(), &Datum::Int(int));
        }
        frame.slots.insert(Slot::ConstantPool(number), start);
        Some(start)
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

    fn access(&mut self, frame: &Frame, term: Term, args: &[Datum]) -> Result<Datum, End> {
        let meaning = frame.cx.meaning();
        let data = &meaning[term];
        let number = |index: usize| {
            Ok(frame
                .decisive(data.args[index], "a memory access through poison")?
                .resize(64)
                .to_u64()
                .unwrap_or(0))
        };
        let address = number(0)?;
        let shape = if data.op == Op::Store { meaning[data.args[1]].shape } else { data.shape };
        let length = match (&data.op, size_in_bytes(shape)) {
            (Op::Load | Op::Store, Some(length)) => length,
            (Op::Load, None) => return Ok(Datum::Unknown("a load of this type is not run".into())),
            (Op::Store, None) => return Err(End::Stuck("a store of this type is not run".into())),
            _ => number(2)?,
        };
        // Machine code may be given any number as an address, 0 included.
        if address == 0 && length > 0 && !frame.cx.function().is_mir() {
            return Err(End::Undefined("a memory access through null"));
        }
        self.spend((length / 8).saturating_sub(1))?;
        let stride = u64::from(shape.width.div_ceil(8));
        let at = |offset: u64| address.wrapping_add(offset);
        if self.depth == 0 {
            self.observer.access(term, address, length, data.op != Op::Load);
        }
        match data.op {
            Op::Load => {
                return Datum::build(shape, |lane| {
                    Ok(self.memory.load(at(lane as u64 * stride), shape.width))
                });
            }
            Op::Store => (0..length / stride).for_each(|lane| {
                self.memory.store(at(lane * stride), shape.width, args[1].lane(lane as usize))
            }),
            Op::FillMemory => {
                (0..length).for_each(|offset| self.memory.set_byte(at(offset), Byte::of(&args[1], 0)))
            }
            _ => {
                let source = number(1)?;
                if self.depth == 0 {
                    self.observer.access(term, source, length, false);
                }
                let bytes: Vec<Byte> =
                    (0..length).map(|offset| self.memory.byte(source.wrapping_add(offset))).collect();
                (0..).zip(bytes).for_each(|(offset, byte)| self.memory.set_byte(at(offset), byte));
            }
        }
        Ok(Datum::Poison)
    }
}

/// None unless each lane is whole bytes, or there is only one.
fn size_in_bytes(shape: Shape) -> Option<u64> {
    let lane = u64::from(shape.width.div_ceil(8));
    match shape.lanes {
        _ if lane == 0 => None,
        Lanes::Scalar => Some(lane),
        Lanes::Fixed(count) if shape.width.is_multiple_of(8) => Some(lane * u64::from(count)),
        _ => None,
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
