//! Gives a load the bits that a store, a fill or a copy left in memory.

use irlens_ir::{Inst, Int, Opcode, Type};

use super::draft::{Addition, AdditionKind, Holder, Reason};
use super::events::Event;
use super::loads::{Part, Read, Supply};
use super::pass::Pass;
use super::scoped::Position;
use super::table::{Address, Expression, Number, Operator};
use crate::meaning::{BinaryOp, Op, Shape, Term, WIDEST};
use crate::memory::AliasResult;

/// Through how many copies of memory a read is followed.
const MOST_COPIES: u32 = 4;

impl Pass<'_> {
    pub fn written_by(&mut self, writer: Inst, read: &Read) -> Option<Supply> {
        let is_write =
            |term: &&Term| matches!(self.meaning[**term].op, Op::Store | Op::FillMemory | Op::MoveMemory);
        let writes: Vec<Term> = self.meaning.terms_of(writer).iter().filter(is_write).copied().collect();
        let position = Position::before(self.function, writer);
        // Of an instruction that writes twice, such as a store of a pair, each address must be known.
        let distances: Option<Vec<i64>> =
            writes.iter().map(|&write| self.distance(writer, write, read)).collect();
        let distances = distances
            .or_else(|| self.fills_object_of(&writes, read).then(|| vec![0]))
            .filter(|_| self.is_plain(writer))?;
        writes.iter().zip(distances).find_map(|(&write, distance)| {
            let args = &self.meaning[write].args;
            let holder = self.operand(args[1], position);
            let supply = |holder, part| Supply {
                holder,
                part,
                reason: Reason::Forwarded(writer),
                is_same_load: false,
            };
            if self.meaning[write].op == Op::Store {
                return Some(supply(holder, self.part_of(write, &self.type_of(args[1]), distance, read)?));
            }
            let length = self.table.int(self.operand_number(args[2], position))?.to_u64()?;
            let end = u64::try_from(distance).ok()?.checked_add(self.size_of(&read.ty)?)?;
            if end > length || read.is_atomic {
                return None;
            }
            if self.meaning[write].op == Op::MoveMemory {
                return self.copied_by(writer, args[1], distance, read);
            }
            let is_byte = self.type_of(args[1]) == Type::Int(8);
            (is_byte && self.has_plain_bits(&read.ty)).then(|| supply(holder, Part::Repeated))
        })
    }

    /// A copy leaves what a read of its source would have given just before it.
    fn copied_by(&mut self, copy: Inst, source: Term, distance: i64, read: &Read) -> Option<Supply> {
        let position = Position::before(self.function, copy);
        let address = self.table[self.operand_number(source, position)].address;
        if let Some(constant) =
            self.constant_at(Address { offset: address.offset.checked_add(distance)?, ..address }, &read.ty)
        {
            return Some(Supply::whole(self.literal(constant)?, Reason::Forwarded(copy)));
        }
        let read =
            Read { copies: Some(read.copies + 1).filter(|&copies| copies <= MOST_COPIES)?, ..read.clone() };
        let read = self.read_through(&read, source, distance, position, false)?;
        let clobber = self.memory.walk(self.memory.ssa().before(copy), &read.query, &mut self.recorder.sink);
        Some(Supply { reason: Reason::Forwarded(copy), ..self.leader_or_supply(&read, clobber, position)? })
    }

    /// Whether the writes are one fill of all of the stack object that is read. No read may leave its object.
    fn fills_object_of(&self, writes: &[Term], read: &Read) -> bool {
        let (&[fill], [location]) = (writes, &read.query.locations[..]) else { return false };
        let (meaning, data) = (self.meaning, &self.meaning[fill]);
        let object = location
            .object()
            .filter(|&object| data.op == Op::FillMemory && meaning.source(data.args[0]) == object);
        let size = object
            .filter(|&object| matches!(meaning[object].op, Op::Alloca { .. }))
            .and_then(|object| meaning.constant(*meaning[object].args.first()?)?.to_u64());
        size.is_some() && meaning.constant(data.args[2]).and_then(Int::to_u64) >= size
    }

    /// How many bytes past the start of a write the read starts.
    fn distance(&self, writer: Inst, write: Term, read: &Read) -> Option<i64> {
        let position = Position::before(self.function, writer);
        let written = self.table[self.operand_number(self.meaning[write].args[0], position)].address;
        let wanted = self.table[read.pointer].address;
        if written.root == wanted.root && self.meaning.address_space(write) == read.space {
            return wanted.offset.checked_sub(written.offset);
        }
        let [location] = &read.query.locations[..] else { return None };
        if self.function.is_mir() {
            return None;
        }
        match self.memory.alias(location, &self.memory.location(writer)?).result {
            AliasResult::MustAlias => Some(0),
            AliasResult::PartialAlias(offset) => Some(offset),
            AliasResult::NoAlias | AliasResult::MayAlias => None,
        }
    }

    /// Which part of a value that `source` stored or loaded is read, if it holds all of the read.
    pub fn part_of(&self, source: Term, ty: &Type, distance: i64, read: &Read) -> Option<Part> {
        if distance == 0 && *ty == read.ty {
            return (!read.is_atomic || self.meaning.is_atomic(self.function, source)).then_some(Part::Whole);
        }
        let start = u64::try_from(distance).ok()?;
        let fits = start.checked_add(self.size_of(&read.ty)?)? <= self.size_of(ty)?;
        if let Some(lane) = ty
            .vector()
            .filter(|vector| vector.element == read.ty && !vector.scalable && self.has_plain_bits(&read.ty))
            .and(self.size_of(&read.ty))
            && fits
            && start.is_multiple_of(lane)
            && !read.is_atomic
        {
            return Some(Part::Lane(start / lane));
        }
        // One poison lane would spread over all that is cut from a vector.
        let is_lane_wise = ty.vector().is_some()
            && (read.ty.vector().is_some() || self.size_of(ty) != self.size_of(&read.ty));
        let is_convertible = self.has_plain_bits(ty)
            && self.has_plain_bits(&read.ty)
            && !(ty.is_pointer() && read.ty.is_pointer());
        (fits && is_convertible && !is_lane_wise && !read.is_atomic).then_some(Part::From(start))
    }

    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        self.cx.sizes().store_size(ty)
    }

    /// Whether one cast turns the type into an integer that fills its bytes.
    fn has_plain_bits(&self, ty: &Type) -> bool {
        let module = self.cx.module();
        let is_castable = match (ty, ty.scalar()) {
            (Type::Pointer(space), _) => !module.is_non_integral(*space),
            (_, Type::Int(width)) => width % 8 == 0,
            (_, Type::Float(kind)) => kind.bits() <= 64,
            _ => false,
        };
        is_castable
            && self.cx.sizes().size_in_bits(ty).is_some_and(|bits| bits % 8 == 0 && bits <= WIDEST.into())
    }

    /// The read's value at a position, with whatever instructions it takes to get it from the supply.
    pub fn take(&mut self, supply: Supply, read: &Read, position: Position) -> Holder {
        if supply.is_same_load {
            self.weaken(supply.holder, self.meaning[read.load].inst.filter(|_| supply.part == Part::Whole));
        }
        let mut steps = Steps { pass: self, position, load: read.load, value: supply.holder };
        let wanted = steps.bits_in(&read.ty);
        match supply.part {
            Part::Whole => return supply.holder,
            Part::From(start) => steps.cut(start as u32 * 8, wanted),
            Part::Repeated => steps.repeat(wanted),
            Part::Lane(lane) => steps.apply(
                Opcode::ExtractElement,
                Op::ExtractLane,
                read.ty.clone(),
                Some(Int::new(64, lane)),
            ),
        }
        steps.cast_to(&read.ty);
        steps.value
    }
}

/// A value on its way from what was stored to what is loaded.
struct Steps<'p, 'a> {
    pass: &'p mut Pass<'a>,
    position: Position,
    load: Term,
    value: Holder,
}

impl Steps<'_, '_> {
    fn ty(&self) -> Type {
        self.pass.table[self.pass.number_of(self.value)].expression.ty.clone()
    }

    fn bits_in(&self, ty: &Type) -> u32 {
        self.pass.cx.sizes().size_in_bits(ty).unwrap_or(0) as u32
    }

    fn cut(&mut self, start: u32, wanted: u32) {
        let width = self.bits_in(&self.ty());
        if wanted == width {
            return;
        }
        self.cast_to(&Type::Int(width));
        let shift = if self.pass.cx.module().is_big_endian() { width - wanted - start } else { start };
        self.apply(
            Opcode::LShr,
            Op::Binary(BinaryOp::LShr),
            Type::Int(width),
            Some(Int::new(width, shift.into())),
        );
        self.apply(Opcode::Trunc, Op::Truncate, Type::Int(wanted), None);
    }

    fn repeat(&mut self, wanted: u32) {
        if wanted > 8 {
            let ones = (0..wanted)
                .step_by(8)
                .fold(Int::zero(wanted), |ones, bit| ones.or(&Int::single_bit(wanted, bit)));
            self.apply(Opcode::ZExt, Op::ZeroExtend, Type::Int(wanted), None);
            self.apply(Opcode::Mul, Op::Binary(BinaryOp::Mul), Type::Int(wanted), Some(ones));
        }
    }

    fn cast_to(&mut self, ty: &Type) {
        let from = self.ty();
        if from == *ty {
            return;
        }
        if self.pass.table.int(self.pass.number_of(self.value)).is_some_and(Int::is_zero) {
            let zero = Int::zero(Shape::of(self.pass.cx.module(), ty).width);
            let zero = self.pass.table.constant(zero, ty);
            self.value = self.pass.literal(zero).unwrap_or(Holder::Literal(zero));
            return;
        }
        if from.is_pointer() != ty.is_pointer() && !from.is_integer() && !ty.is_integer() {
            self.cast_to(&Type::Int(self.bits_in(ty)));
        }
        let from = self.ty();
        let opcode = match (from.is_pointer(), ty.is_pointer()) {
            (true, _) => Opcode::PtrToInt,
            (_, true) => Opcode::IntToPtr,
            _ => Opcode::BitCast,
        };
        let is_lane_wise = from.vector().is_none() && ty.vector().is_none();
        self.apply(
            opcode,
            if is_lane_wise { Op::Reinterpret } else { Op::opaque("bitcast") },
            ty.clone(),
            None,
        );
    }

    fn apply(&mut self, opcode: Opcode, op: Op, ty: Type, constant: Option<Int>) {
        let constant = constant
            .map(|int| Holder::Literal(self.pass.table.constant(int.clone(), &Type::Int(int.width()))));
        self.value = self.pass.compute(
            opcode,
            op,
            ty,
            [self.value].into_iter().chain(constant).collect(),
            self.load,
            self.position,
        );
    }
}

impl Pass<'_> {
    /// The result of one operation at a position: something simpler, a leader, or else a new instruction.
    pub fn compute(
        &mut self,
        opcode: Opcode,
        op: Op,
        ty: Type,
        inputs: Vec<Holder>,
        made_for: Term,
        at: Position,
    ) -> Holder {
        let operands: Vec<Number> = inputs.iter().map(|&input| self.number_of(input)).collect();
        let expression = Expression::new(Operator::Generic(op), ty.clone(), &operands);
        let simpler = self.table.simplify(&expression).and_then(|(number, _)| {
            let input = operands.iter().position(|&operand| operand == number).map(|place| inputs[place]);
            input.or_else(|| self.literal(number)).or_else(|| self.holder_of(number, at))
        });
        simpler.unwrap_or_else(|| {
            let number = self.table.number(expression);
            let leader = self.holder_of(number, at).inspect(|&leader| self.weaken(leader, None));
            leader.unwrap_or_else(|| {
                self.add(
                    Addition { kind: AdditionKind::Step { at, opcode, inputs }, ty, number, made_for },
                    at,
                )
            })
        })
    }

    /// Adds an instruction, as the leader of its number from a position on.
    pub fn add(&mut self, addition: Addition, from: Position) -> Holder {
        let (number, term) = (addition.number, addition.made_for);
        let added = self.draft.additions.push(addition);
        self.table.give_label(number, term);
        self.leaders.insert(number, from, Holder::Added(added));
        self.recorder.emit(|| Event::Added(added));
        Holder::Added(added)
    }
}
