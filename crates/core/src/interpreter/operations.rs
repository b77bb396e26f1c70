//! The value of each kind of term.

use std::rc::Rc;

use irlens_ir::{Flags, Global, Module};
use irlens_ir::{Int, Name};
use smallvec::SmallVec;

use super::aggregates::{self, member_types, overflow_operation, with_member};
use super::floats;
use super::machine::{Frame, Machine};
use super::memory::Address;
use super::memory::{Request, gap, room};
use super::{Datum, End};
use crate::context::Context;
use crate::meaning::machine::{in_lane_zero, is_lane_mask};
use crate::meaning::{BinaryOp, Lanes, Op, Promise, Shape, Term, TermData};
use crate::meaning::{CallSite, Contract};
use crate::meaning::{Uninterpreted, pieces_of_lane};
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
            _ if bits == 0
                && let Some(value) = self.aggregate(frame, term, &args)? =>
            {
                Ok(value)
            }
            Op::Argument => self.unset_argument(cx, term),
            Op::Register(name) if is_lane_mask(cx.target(), name) => Ok(Datum::Int(Int::one(bits))),
            Op::Register(name) if data.shape == Shape::scalar(bits.max(1)) => {
                Ok(Datum::Int(self.unset_register(cx, name, bits)))
            }
            Op::Undef | Op::Register(_) => {
                Datum::build(data.shape, |_| Ok(Datum::Int(self.chosen_bits(term, bits))))
            }
            Op::Global(name) if cx.function().is_mir() => {
                Ok(pointer(bits, self.globals.address(&mut self.memory, name)))
            }
            Op::Global(name) => Ok(self.global(cx.module(), name, bits)),
            Op::Slot(slot) => {
                Ok(pointer(bits, frame.slots.address(cx.function(), &mut self.memory, *slot, bits)))
            }
            Op::Alloca { align } => {
                match args.first().map_or(Some(room(bits)), |size| size.int()?.to_u64()) {
                    Some(size) => {
                        let start = (self.depth == 0).then(|| self.observer.place(term)).flatten();
                        let request = Request { size, align: *align, start, ..Request::default() };
                        let address = pointer(bits, self.memory.allocate(bits, request));
                        Ok(if args.is_empty() { address } else { bounded(address) })
                    }
                    None => unknown("its size is not known".into()),
                }
            }
            Op::Load | Op::Store | Op::FillMemory | Op::MoveMemory => self.access(frame, term, &args),
            Op::Assume if frame.decisive(data.args[0], "an assume of poison")?.is_zero() => {
                Err(End::Undefined("an assume that is false"))
            }
            Op::Assume => Ok(Datum::Poison),
            Op::Call(name) => match data.inst.map(|inst| (inst, CallSite::of(cx, inst))) {
                Some((inst, Some(site))) => {
                    let result = self.call(frame, inst, name, &self.passed(frame, &site)?)?;
                    if self.skipped_calls == 0 && site.attribute("noreturn").is_some() {
                        return Err(End::Undefined("a return from a `noreturn` function"));
                    }
                    self.under(&Contract::of(site.result_attributes()), result)
                }
                Some((inst, None)) => self.call(frame, inst, name, &args),
                None => unknown("no instruction makes the call".into()),
            },
            Op::Opaque(Uninterpreted::ExtractMember(path)) => Ok(member_at(&args[0], path)),
            Op::Opaque(name) => {
                let first = args.first().and_then(|first| first.int());
                let on_lanes =
                    in_lane_zero(data.op.opaque_name().unwrap_or_default(), first, bits).map(Datum::Int);
                let computed =
                    on_lanes.or_else(|| (!cx.function().is_mir()).then(|| on_bits(cx, data, &args))?);
                computed.map_or_else(|| unknown(format!("`{name}` is not an operation that we run")), Ok)
            }
            Op::Unknown(cause) => unknown(cause.describe()),
            Op::Select if !data.shape.is_vector() => Ok(select(&args, 0).clone()),
            Op::BuildVector | Op::ExtractLane | Op::InsertLane | Op::Shuffle(_) => {
                move_lanes(data, cx.meaning()[data.args[0]].shape, &args)
            }
            _ => Datum::build(data.shape, |lane| self.lane(term, data, &args, lane)),
        }
    }

    /// An operation whose result is an aggregate. None for one that treats it as it does any value.
    fn aggregate(&mut self, frame: &Frame, term: Term, args: &[Datum]) -> Result<Option<Datum>, End> {
        let (cx, data) = (frame.cx, &frame.cx.meaning()[term]);
        let Some(value) = cx.meaning().value_of(term) else { return Ok(None) };
        let (module, ty) = (cx.module(), &cx.function()[value].ty);
        Ok(Some(match (&data.op, overflow_operation(&data.op)) {
            _ if member_types(module, ty).is_none() => return Ok(None),
            _ if let Some(constant) = cx.function().constant(value) => self.constant(module, ty, constant)?,
            (Op::Opaque(Uninterpreted::InsertMember(path)), _) => {
                with_member(module, ty, &args[0], path, &args[1])
            }
            (Op::Argument | Op::Freeze, _) => {
                aggregates::map(module, ty, args.first().unwrap_or(&Datum::Poison), &mut |old, shape| {
                    Datum::build(shape, |lane| match old.lane(lane) {
                        Datum::Poison => Ok(Datum::Int(self.chosen_bits(term, shape.width))),
                        defined => Ok(defined.clone()),
                    })
                })?
            }
            (_, Some(operations)) if args.len() == 2 => {
                let shape = cx.meaning()[data.args[0]].shape;
                let members = operations.into_iter().zip([shape, shape.with_width(1)]).map(|(op, shape)| {
                    let data = data.with_operation(op, shape);
                    Datum::build(shape, |lane| self.lane(term, &data, args, lane))
                });
                Datum::Aggregate(members.collect::<Result<_, _>>()?)
            }
            _ => return Ok(None),
        }))
    }

    /// The address of a global of IR, which is bound to it if the text settles its size.
    pub fn global(&mut self, module: &Module, name: &Name, bits: u32) -> Datum {
        let address = pointer(bits, self.globals.address(&mut self.memory, name));
        let variable =
            module.global(name).filter(|global| !module.is_interposable(global)).and_then(Global::variable);
        let size = variable
            .filter(|it| it.initializer.is_some())
            .and_then(|it| module.llvm_sizes().allocation_size(&it.ty));
        let is_placed = self.inputs.objects.iter().any(|object| object.name.as_ref() == Some(name));
        if is_placed || size.is_some_and(|size| size > 0) { bounded(address) } else { address }
    }

    pub fn buffer(&mut self, bits: u32, elements: &[Int]) -> Datum {
        let size = elements.iter().map(|element| u64::from(element.width() / 8)).sum();
        let start = self.memory.allocate(bits, Request { size, align: gap(bits), ..Request::default() });
        for (element, index) in elements.iter().zip(0..) {
            let at = start
                .iter()
                .map(|&number| Address { space: 0, number }.plus(index * u64::from(element.width() / 8)));
            at.for_each(|at| self.memory.store(at, element.width(), &Datum::Int(element.clone())));
        }
        bounded(pointer(bits, start))
    }

    fn chosen_bits(&mut self, term: Term, width: u32) -> Int {
        let chosen = (self.depth == 0).then(|| self.observer.choose(term)).flatten();
        chosen.map_or_else(|| self.any_bits(width), |bits| bits.resize(width))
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

    fn lane(&mut self, term: Term, data: &TermData, args: &[Datum], lane: usize) -> Result<Datum, End> {
        let inputs = || args.iter().map(|arg| arg.lane(lane));
        let divides =
            matches!(data.op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem));
        match (&data.op, args.first().map(|first| first.lane(lane))) {
            (Op::Select, _) => return Ok(select(args, lane).lane(lane).clone()),
            (Op::Freeze, Some(Datum::Poison)) => return Ok(Datum::Int(self.chosen_bits(term, data.width()))),
            (Op::Freeze, Some(pointer @ Datum::Pointer(..))) => return Ok(pointer.clone()),
            (Op::AnyExtend, Some(Datum::Int(low))) => {
                return Ok(Datum::Int(self.chosen_bits(term, data.width() - low.width()).concat(low)));
            }
            _ if divides
                && args[1].lane(lane).int().map_or(*args[1].lane(lane) == Datum::Poison, Int::is_zero) =>
            {
                return Err(End::Undefined("a division by zero or by poison"));
            }
            _ => {}
        }
        // Poison may be the one dividend that overflows.
        let may_overflow = matches!(data.op, Op::Binary(BinaryOp::SDiv | BinaryOp::SRem))
            && *args[0].lane(lane) == Datum::Poison;
        if may_overflow && args[1].lane(lane).int().is_some_and(Int::is_all_ones) {
            return Err(End::Undefined("a division of poison by -1"));
        }
        let Some(numbers) = inputs().map(Datum::int).collect::<Option<SmallVec<[&Int; 3]>>>() else {
            return Ok(inputs()
                .find(|input| matches!(input, Datum::Unknown(_)))
                .cloned()
                .unwrap_or(Datum::Poison));
        };
        match evaluate(&data.op, data.flags, data.width(), &numbers) {
            Some(Evaluated::Value(int)) => Ok(match (&data.op, args.first().map(|base| base.lane(lane))) {
                (Op::PointerAdd, Some(Datum::Pointer(base, object))) => {
                    let extent = self.memory.extent(*object);
                    let is_within = |address: &Int| {
                        address.to_u64().is_some_and(|it| (extent.start..=extent.end).contains(&it))
                    };
                    let leaves = data.flags.contains(Flags::INBOUNDS)
                        && *base != int
                        && !(is_within(base) && is_within(&int));
                    if leaves { Datum::Poison } else { Datum::Pointer(int, *object) }
                }
                _ => Datum::Int(int),
            }),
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

/// The start of an object, as a pointer that cannot leave it.
fn bounded(start: Datum) -> Datum {
    match start.int().and_then(|int| Some((int, int.to_u64()?))) {
        Some((int, object)) => Datum::Pointer(int.clone(), object),
        None => start,
    }
}

fn member_at(whole: &Datum, path: &[u32]) -> Datum {
    path.iter().fold(whole, |whole, &index| whole.member(index as usize)).clone()
}

/// A floating-point operation, or a `bitcast` that changes the number of lanes.
fn on_bits(cx: &Context, data: &TermData, args: &[Datum]) -> Option<Datum> {
    let undecided =
        |lanes: &[&Datum]| lanes.iter().find(|lane| lane.int().is_none()).map(|&lane| lane.clone());
    if data.op.opaque_name() != Some("bitcast") {
        let lane = |lane| {
            let lanes = Vec::from_iter(args.iter().map(|arg| arg.lane(lane)));
            let zeros = data.args.iter().map(|&arg| Int::zero(cx.meaning()[arg].width().max(1)));
            let numbers = Vec::from_iter(
                lanes.iter().zip(zeros).map(|(lane, zero)| lane.int().cloned().unwrap_or(zero)),
            );
            let value =
                floats::evaluate(&data.op, data.flags, data.width(), &Vec::from_iter(&numbers)).ok_or(())?;
            Ok::<_, ()>(undecided(&lanes).unwrap_or(value))
        };
        return Datum::build(data.shape, lane).ok();
    }
    let from = cx.meaning()[data.args[0]].shape;
    let lane = |lane: usize| {
        let pieces = pieces_of_lane(from, data.shape, lane, cx.module().is_big_endian()).ok_or(())?;
        let lanes = Vec::from_iter(pieces.iter().map(|piece| args[0].lane(piece.lane)));
        let bits = pieces
            .iter()
            .zip(&lanes)
            .filter_map(|(piece, lane)| Some(lane.int()?.extract(piece.low, piece.width)));
        undecided(&lanes).or_else(|| bits.reduce(|low, high| high.concat(&low)).map(Datum::Int)).ok_or(())
    };
    Datum::build(data.shape, lane).ok()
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
