//! The generic opcodes that a row cannot spell: memory, pointers, vectors and lists of operands.

use irlens_ir::{Operand, OperandKind, Predicate, Type};
use smallvec::SmallVec;

use super::lowering::Lowering;
use super::operands::Datum;
use super::registers::bit_count;
use crate::meaning::BinaryOp;
use crate::meaning::builder::MOST_LANES;
use crate::meaning::{Lanes, Op, Promise, Shape, Term};

type Terms = SmallVec<[Term; 4]>;

impl Lowering<'_> {
    pub(super) fn generic(&mut self, operands: &[Operand]) -> Option<()> {
        let (results, inputs) =
            operands.split_at(operands.iter().take_while(|operand| operand.is_def()).count());
        let registers = inputs
            .iter()
            .filter(|input| matches!(input.kind, OperandKind::Value(_) | OperandKind::Physical(_)));
        let terms: Terms = registers.map(|input| self.read_term(input)).collect::<Option<_>>()?;
        let last_number =
            inputs.last().and_then(Operand::immediate).and_then(|number| u32::try_from(number).ok());
        match (self.opcode(), results, &terms[..]) {
            ("G_STORE", [], &[value, address]) => self.store(address, value),
            ("G_MEMCPY" | "G_MEMCPY_INLINE" | "G_MEMMOVE", [], [_, _, _]) => {
                self.effect(Op::MoveMemory, &terms)
            }
            ("G_MEMSET", [], &[_, byte, _]) if self.builder.shape(byte).width == 8 => {
                self.effect(Op::FillMemory, &terms)
            }
            ("G_BZERO", [], &[address, length]) => {
                let zero = self.builder.number(Shape::scalar(8), 0);
                self.effect(Op::FillMemory, &[address, zero, length])
            }
            ("G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD", [result], &[address]) => self.load(result, address),
            (
                "G_INDEXED_LOAD" | "G_INDEXED_ZEXTLOAD" | "G_INDEXED_SEXTLOAD",
                [result, next],
                &[base, offset],
            ) => {
                let next = self.define(next, Op::PointerAdd, &[base, offset])?;
                self.load(result, if last_number? == 0 { base } else { next })
            }
            ("G_INDEXED_STORE", [next], &[value, base, offset]) => {
                let next = self.define(next, Op::PointerAdd, &[base, offset])?;
                self.store(if last_number? == 0 { base } else { next }, value)
            }
            ("G_UNMERGE_VALUES", [_, _, ..], &[whole]) => self.unmerge(results, whole),
            (_, [result], _) => {
                let shape = Some(self.shape_of(result)).filter(|shape| shape.width > 0)?;
                if !terms.iter().all(|&term| self.builder.shape(term).width > 0) {
                    return None;
                }
                let (op, args) = self.operation(shape, inputs, terms, last_number)?;
                let term = self.define(result, op, &args)?;
                self.keep_flags(term);
                Some(())
            }
            _ => None,
        }
    }

    /// The last operation of an instruction that has one result and no effects.
    fn operation(
        &mut self,
        shape: Shape,
        inputs: &[Operand],
        terms: Terms,
        number: Option<u32>,
    ) -> Option<(Op, Terms)> {
        let first = terms.first().map_or(Shape::NONE, |&term| self.builder.shape(term));
        let are_scalars =
            !shape.is_vector() && terms.iter().all(|&term| !self.builder.shape(term).is_vector());
        let op = match (self.opcode(), inputs.last().map(|last| &last.kind)?, &terms[..]) {
            ("G_PTR_ADD", ..) => Op::PointerAdd,
            ("G_FREEZE", ..) => Op::Freeze,
            ("G_BITCAST" | "G_PTRTOINT" | "G_INTTOPTR", ..) if first == shape => Op::Reinterpret,
            ("G_PTRTOINT" | "G_INTTOPTR", ..) => {
                if first.width < shape.width {
                    Op::ZeroExtend
                } else {
                    Op::Truncate
                }
            }
            ("G_BITCAST", _, &[source]) => return self.regrouped(&[source], shape),
            ("G_FRAME_INDEX" | "G_GLOBAL_VALUE" | "G_CONSTANT_POOL" | "G_JUMP_TABLE", _, []) => {
                return self.symbol(&inputs[0], shape);
            }
            ("G_DYN_STACKALLOC", _, [_]) => Op::Alloca { align: number?.max(1).into() },
            ("G_ICMP", _, &[left, right]) => {
                let OperandKind::Predicate(Predicate::Int(predicate)) = inputs[0].kind else { return None };
                if shape.width > 1 {
                    let bit = self.builder.compare(predicate, left, right);
                    return Some((self.target.boolean_extension(shape.is_vector()), [bit][..].into()));
                }
                Op::Compare(predicate)
            }
            ("G_FCMP", _, [_, _]) if shape.width > 1 => {
                let bit =
                    self.builder.term(Op::opaque(self.name_with_constants()), shape.with_width(1), &terms);
                return Some((self.target.boolean_extension(shape.is_vector()), [bit][..].into()));
            }
            ("G_EXTRACT", _, &[whole]) if are_scalars && number?.checked_add(shape.width)? <= first.width => {
                let part = self.builder.extract(whole, number?, shape.width);
                return Some(self.last_step(part));
            }
            ("G_INSERT", _, &[whole, part])
                if are_scalars && number?.checked_add(self.builder.shape(part).width)? <= first.width =>
            {
                let whole = self.builder.insert(whole, part, number?);
                return Some(self.last_step(whole));
            }
            ("G_MERGE_VALUES" | "G_CONCAT_VECTORS", ..) => return self.regrouped(&terms, shape),
            ("G_BUILD_VECTOR" | "G_BUILD_VECTOR_TRUNC", ..) => {
                return Some((
                    Op::BuildVector,
                    terms.iter().map(|&lane| self.builder.resize(lane, shape.width, Op::AnyExtend)).collect(),
                ));
            }
            ("G_EXTRACT_VECTOR_ELT", ..) if first.width == shape.width => Op::ExtractLane,
            ("G_INSERT_VECTOR_ELT", _, &[vector, lane, index]) => {
                return Some((
                    Op::InsertLane,
                    [vector, self.builder.resize(lane, shape.width, Op::AnyExtend), index][..].into(),
                ));
            }
            ("G_SHUFFLE_VECTOR", OperandKind::ShuffleMask(mask), _)
                if first.is_vector() && shape.lanes == Lanes::Fixed(mask.len() as u32) =>
            {
                Op::Shuffle(mask.clone())
            }
            ("G_EXTRACT_SUBVECTOR", _, &[whole]) if first.width == shape.width => {
                let Lanes::Fixed(count) = shape.lanes else { return None };
                return Some((
                    Op::BuildVector,
                    self.builder.lanes_of(whole)?.get(number? as usize..)?.get(..count as usize)?.into(),
                ));
            }
            ("G_INSERT_SUBVECTOR", _, &[whole, part]) => {
                let (mut lanes, part) = (self.builder.lanes_of(whole)?, self.builder.lanes_of(part)?);
                lanes.get_mut(number? as usize..)?.get_mut(..part.len())?.copy_from_slice(&part);
                return Some((Op::BuildVector, lanes));
            }
            (opcode, _, &[vector]) if opcode.starts_with("G_VECREDUCE_") && first.width == shape.width => {
                let op = BinaryOp::from_name(&opcode["G_VECREDUCE_".len()..].to_lowercase())?;
                let reduced = self.builder.reduce(op, vector)?;
                return Some(self.last_step(reduced));
            }
            ("G_SPLAT_VECTOR" | "G_DUP", _, &[lane]) if first.width >= shape.width && !first.is_vector() => {
                return self.splat(lane, shape);
            }
            _ => return None,
        };
        Some((op, terms))
    }

    /// A term's own operation, so that a result is that and not a copy of it.
    fn last_step(&self, term: Term) -> (Op, Terms) {
        match self.builder.unnamed(term) {
            Some((op, args)) if !matches!(op, Op::Unknown(_) | Op::Register(_) | Op::Phi(_) | Op::Load) => {
                (op.clone(), args.into())
            }
            _ => (Op::Copy, [term][..].into()),
        }
    }

    fn symbol(&mut self, symbol: &Operand, shape: Shape) -> Option<(Op, Terms)> {
        let Datum::Bits(address) = self.read(symbol, shape)? else { return None };
        Some(match self.last_step(address) {
            (Op::Binary(_), args) => (Op::PointerAdd, args),
            step => step,
        })
    }

    fn splat(&mut self, lane: Term, shape: Shape) -> Option<(Op, Terms)> {
        match (self.builder.meaning().constant(lane), shape.lanes) {
            (_, Lanes::Fixed(lanes @ ..=MOST_LANES)) => {
                let lane = self.builder.resize(lane, shape.width, Op::AnyExtend);
                Some((Op::BuildVector, smallvec::smallvec![lane; lanes as usize]))
            }
            (Some(constant), _) => Some((Op::Constant(constant.resize(shape.width)), Terms::new())),
            // As IR spells it: the first lane is set, and then copied to all.
            (None, Lanes::Scalable(lanes @ ..=MOST_LANES)) => {
                let (poison, first) =
                    (self.builder.given(Op::Poison, shape, &[]), self.builder.number(Shape::scalar(32), 0));
                let lane = self.builder.resize(lane, shape.width, Op::AnyExtend);
                let source = self.builder.term(Op::InsertLane, shape, &[poison, lane, first]);
                Some((Op::Shuffle(vec![0; lanes as usize].into()), smallvec::smallvec![source, poison]))
            }
            _ => None,
        }
    }

    /// All the terms' lanes, cut or joined into pieces of this width, lowest first.
    fn pieces(&mut self, terms: &[Term], width: u32) -> Option<Terms> {
        let shape = self.builder.shape(*terms.first()?);
        let is_short = !matches!(shape.lanes, Lanes::Fixed(lanes) if lanes > MOST_LANES);
        if !(shape.width > 0 && is_short && terms.iter().all(|&term| self.builder.shape(term) == shape)) {
            return None;
        }
        self.afford(terms.len().saturating_mul((bit_count(shape) / width.min(shape.width)) as usize))?;
        let lanes: Terms = terms
            .iter()
            .map(|&term| self.builder.lanes_of(term))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        if shape.width.is_multiple_of(width) && shape.width / width <= MOST_LANES {
            let places = lanes
                .iter()
                .flat_map(|&lane| (0..shape.width).step_by(width as usize).map(move |offset| (lane, offset)));
            return Some(places.map(|(lane, offset)| self.builder.extract(lane, offset, width)).collect());
        }
        let join = |group: &[Term]| {
            let parts: SmallVec<[_; 8]> =
                group.iter().copied().zip((0..).step_by(shape.width as usize)).collect();
            self.builder.assemble(&parts, width)
        };
        width
            .is_multiple_of(shape.width)
            .then(|| lanes.chunks((width / shape.width) as usize).map(join).collect())
    }

    /// The bits of some terms as one value of another shape.
    fn regrouped(&mut self, terms: &[Term], shape: Shape) -> Option<(Op, Terms)> {
        let source = self.builder.shape(*terms.first()?);
        if !(self.keeps_lane_order(source, shape)
            && u64::from(bit_count(source)) * terms.len() as u64 == u64::from(bit_count(shape)))
        {
            return None;
        }
        let pieces = self.pieces(terms, shape.width)?;
        Some(if shape.is_vector() { (Op::BuildVector, pieces) } else { self.last_step(pieces[0]) })
    }

    /// On a big-endian target, lanes that are cut or joined come in another order.
    fn keeps_lane_order(&self, from: Shape, to: Shape) -> bool {
        from.width == to.width || !self.flow.module().is_big_endian() || !from.is_vector() && !to.is_vector()
    }

    fn unmerge(&mut self, results: &[Operand], whole: Term) -> Option<()> {
        let (source, shape) = (self.builder.shape(whole), self.shape_of(&results[0]));
        let adds_up = bit_count(shape) > 0
            && u64::from(bit_count(shape)) * results.len() as u64 == u64::from(bit_count(source));
        if !(adds_up && self.keeps_lane_order(source, shape)) {
            return None;
        }
        let pieces = self.pieces(&[whole], shape.width)?;
        for (result, lanes) in results.iter().zip(pieces.chunks(pieces.len() / results.len())) {
            let (op, args) =
                if shape.is_vector() { (Op::BuildVector, lanes.into()) } else { self.last_step(lanes[0]) };
            self.define(result, op, &args)?;
        }
        Some(())
    }

    fn effect(&mut self, op: Op, args: &[Term]) -> Option<()> {
        self.builder.term(op, Shape::NONE, args);
        Some(())
    }

    /// The shape in memory of a register that is loaded or stored. It may be narrower.
    fn accessed(&self, register: Shape) -> Option<Shape> {
        let in_memory = match self.function[self.inst].memory_operands() {
            [] if matches!(self.opcode(), "G_LOAD" | "G_STORE") => register,
            [access] if matches!(access.ty, Type::Pointer(_)) && !register.is_vector() => {
                register.with_width(register.width.min(Shape::of(self.flow.module(), &access.ty).width))
            }
            [access] => Shape::of(self.flow.module(), &access.ty),
            _ => return None,
        };
        match in_memory {
            _ if register.width == 0 || in_memory.width == 0 => None,
            _ if in_memory.lanes == register.lanes && in_memory.width <= register.width => Some(in_memory),
            // Old memory operands give only a size in bytes.
            _ => (bit_count(register) > 0 && bit_count(register).next_multiple_of(8) == bit_count(in_memory))
                .then_some(register),
        }
    }

    fn load(&mut self, result: &Operand, address: Term) -> Option<()> {
        let shape = self.shape_of(result);
        let in_memory = self.accessed(shape)?;
        let loaded = if in_memory == shape && self.slots.is_empty() {
            self.define(result, Op::Load, &[address])?
        } else {
            let extension = match self.opcode() {
                opcode if opcode.ends_with("ZEXTLOAD") => Op::ZeroExtend,
                opcode if opcode.ends_with("SEXTLOAD") => Op::SignExtend,
                _ => Op::AnyExtend,
            };
            let loaded = self.load_from(address, in_memory);
            if in_memory == shape && self.builder.meaning()[loaded].op == Op::Load {
                let Datum::Bits(loaded) = self.assign(result, Datum::Bits(loaded))? else { return None };
                return self.promise_range(loaded);
            }
            self.define(result, if in_memory == shape { Op::Copy } else { extension }, &[loaded])
                .map(|_| loaded)?
        };
        self.promise_range(loaded)
    }

    fn promise_range(&mut self, loaded: Term) -> Option<()> {
        let range =
            self.function[self.inst].memory_operands().first().and_then(|access| access.attachment("range"));
        if let Some(promise) = range.and_then(|node| Promise::from_range_metadata(self.flow.module(), node)) {
            self.builder.promise(loaded, promise);
        }
        Some(())
    }

    fn store(&mut self, address: Term, value: Term) -> Option<()> {
        let in_memory = self.accessed(self.builder.shape(value))?;
        let value = self.builder.resize(value, in_memory.width, Op::AnyExtend);
        self.effect(Op::Store, &[address, value])
    }
}
