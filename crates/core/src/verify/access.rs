//! Loads, stores, and the operations on stretches of memory.

use irlens_ir::Metadata;
use irlens_ir::{Constant, Inst, Name, Type};

use super::behaviour::Touch;
use super::bytes::Bytes;
use super::execution::Execution;
use super::memory::{Change, Place};
use super::provenance;
use super::values::{Leaf, Scalar, Scalars, is_misaligned, leaves_of, type_of};
use crate::interpreter::{final_initializer, required_alignment};
use crate::meaning::{Access, Effects, Op, Term};
use crate::operation::Arithmetic;
use crate::solver::Word;

/// Up to so many bytes, a move is a load and a store.
const LONGEST_COPY: u64 = 256;
/// A read follows each longer move by recursion, on both sides of it.
const MOST_MOVES: usize = 8;
/// Of a larger constant, nothing is known but that it does not change.
const LARGEST_TABLE: u64 = 2048;

impl Execution<'_, '_> {
    pub fn access(&mut self, term: Term) -> Result<Scalars, String> {
        let (cx, formulas, data) = (self.cx, self.formulas, &self.cx.meaning()[term]);
        let inst = data.inst.ok_or("an access of no instruction")?;
        let is_stretch = matches!(data.op, Op::FillMemory | Op::MoveMemory);
        let args: Vec<Scalars> = if is_stretch && !cx.function().is_mir() {
            self.passed(inst)?
        } else {
            data.args.iter().map(|&arg| self.read(arg)).collect::<Result<_, _>>()?
        };
        if cx.meaning().effects(inst).contains(Effects::ORDERED) {
            self.volatile(term, inst, &args[..data.args.len()])?;
        }
        if is_stretch {
            return self.stretch(term, &args).map(|()| Scalars::default());
        }
        let moved = if data.op == Op::Store { data.args[1] } else { term };
        let (leaves, length) =
            self.layout(moved).ok_or_else(|| format!("an access of the type `{}`", type_of(cx, moved)))?;
        if length == 0 {
            return Ok(Scalars::default());
        }
        let (pointer, place) =
            self.reach(term, 0, &args[0], formulas.unsigned(self.world.objects.width, length.into()))?;
        // The LangRef leaves open where such bits lie, and what a load gives of bytes that another type wrote.
        let is_odd = leaves.iter().any(|(leaf, _)| leaf.width % 8 != 0)
            && (data.op == Op::Load || cx.module().is_big_endian());
        self.doubt("an access that is not whole bytes", formulas.truth(is_odd));
        if data.op == Op::Load {
            let bytes = self.bytes_at(pointer, place, length)?;
            return Ok(leaves
                .into_iter()
                .map(|(leaf, offset)| {
                    self.loaded(term, bytes.slice(formulas, offset, leaf.width.div_ceil(8)), leaf)
                })
                .collect());
        }
        self.capture(&args[1], formulas.truth(true));
        let parts = Vec::from_iter(
            leaves
                .into_iter()
                .zip(args[1].iter())
                .map(|((_, offset), &scalar)| (offset, self.stored(term, scalar, place))),
        );
        self.change(Change::Store(place, self.with_padding(parts, length)));
        Ok(Scalars::default())
    }

    fn change(&mut self, change: Change) {
        self.state.memory = self.world.changed(self.state.memory, change);
    }

    /// Each scalar with its offset, and the number of bytes.
    fn layout(&self, term: Term) -> Option<(Vec<(Leaf, u32)>, u32)> {
        let leaves: Vec<(Leaf, u32)> = leaves_of(self.cx, term)?
            .into_iter()
            .map(|leaf| Some((leaf, leaf.offset?.try_into().ok()?)))
            .collect::<Option<_>>()?;
        let length = match self.cx.meaning()[term].width() {
            0 => self.cx.module().llvm_sizes().store_size(type_of(self.cx, term))?,
            width => u64::from(width.div_ceil(8)) * leaves.len() as u64,
        };
        (length <= LARGEST_TABLE).then_some((leaves, length as u32))
    }

    /// What lies between the parts is undefined.
    fn with_padding(&self, parts: Vec<(u32, Bytes)>, length: u32) -> Bytes {
        let (formulas, mut all, mut end) = (self.formulas, Vec::new(), 0);
        for (offset, bytes) in parts {
            all.extend(
                (offset > end).then(|| Bytes::undef(formulas, offset - end)).into_iter().chain([bytes]),
            );
            end = offset + bytes.length(formulas);
        }
        all.extend((length > end).then(|| Bytes::undef(formulas, length - end)));
        Bytes::joined(formulas, &all)
    }

    fn loaded(&mut self, load: Term, mut bytes: Bytes, leaf: Leaf) -> Scalar {
        let formulas = self.formulas;
        if !formulas.is_false(bytes.is_undef) {
            let any = self.undefined(load, formulas.width_of(bytes.bits));
            bytes = bytes.map(formulas, 1, |byte, offset| {
                let Scalar { bits, provenance, .. } = self.chosen(formulas.extract(any, 8 * offset, 8));
                Bytes::select(formulas, byte.is_undef, Bytes { bits, provenance, ..byte }, byte)
            });
        }
        let scalar = bytes.scalar(formulas, self.cx.module().is_big_endian());
        Scalar { bits: formulas.extract(scalar.bits, 0, leaf.width), ..scalar }
    }

    /// Memory holds bytes that are wholly undefined, or not at all. The bits that fill up the last byte may be any.
    fn stored(&mut self, store: Term, scalar: Scalar, place: Place) -> Bytes {
        let (formulas, width) = (self.formulas, self.formulas.width_of(scalar.bits));
        let undefined = formulas.marked_in(&scalar.words());
        if undefined == [scalar.bits] && formulas.is_false(scalar.is_poison) {
            return Bytes::undef(formulas, width.div_ceil(8));
        }
        let (what, is_partly) =
            ("a store of a value that is partly undefined", formulas.truth(!undefined.is_empty()));
        self.claim(what, "", is_partly, &[place.address]);
        self.doubt(what, is_partly);
        let bits = if width % 8 == 0 {
            scalar.bits
        } else {
            formulas.concat(self.undefined(store, 8 - width % 8), scalar.bits)
        };
        Bytes::of(
            formulas,
            self.pinned([Scalar { bits, ..scalar }].into())[0],
            self.cx.module().is_big_endian(),
        )
    }

    fn stretch(&mut self, term: Term, args: &[Scalars]) -> Result<(), String> {
        let (formulas, width, data) = (self.formulas, self.world.objects.width, &self.cx.meaning()[term]);
        let given = self.settled_if(formulas.truth(true), args[2].clone())[0].bits;
        let length = formulas.resize(&given, width, false);
        self.trap(
            formulas.not(formulas.equal(given, formulas.resize(&length, formulas.width_of(given), false))),
        );
        let (_, place) = self.reach(term, 0, &args[0], length)?;
        if data.op == Op::FillMemory {
            let byte = Some(self.stored(term, args[1][0], place))
                .filter(|byte| byte.length(formulas) == 1)
                .ok_or("a fill with a pattern")?;
            self.change(Change::Fill(place, Some(length), byte));
            return Ok(());
        }
        let (pointer, source) = self.reach(term, 1, &args[1], length)?;
        if data
            .inst
            .and_then(|inst| self.cx.function().callee_name(inst))
            .is_some_and(|name| name.starts_with("llvm.memcpy"))
        {
            let are_apart = self.world.objects.are_apart([(place.address, length), (source.address, length)]);
            self.trap(formulas.but_not(
                formulas.equal(place.object, source.object),
                formulas.or(are_apart, formulas.equal(place.address, source.address)),
            ));
        }
        match formulas.as_number(length).and_then(|length| length.to_u64()) {
            Some(0) => {}
            Some(length @ ..=LONGEST_COPY) => {
                let bytes = self.bytes_at(pointer, source, length as u32)?;
                self.change(Change::Store(place, bytes));
            }
            _ if self.moves == MOST_MOVES => {
                return Err("a function with so many long moves of memory".into());
            }
            _ => {
                self.moves += 1;
                self.doubt(
                    "a long move from a constant",
                    provenance::is_of_constant(formulas, pointer.provenance),
                );
                self.change(Change::Move(place, length, source));
            }
        }
        Ok(())
    }

    /// The pointer in an operand and its place, with a trap unless so many bytes can be accessed there.
    fn reach(
        &mut self,
        term: Term,
        operand: usize,
        value: &Scalars,
        length: Word,
    ) -> Result<(Scalar, Place), String> {
        let (cx, formulas, data) = (self.cx, self.formulas, &self.cx.meaning()[term]);
        let (writes, touches) = (operand == 0 && data.op != Op::Load, formulas.not(formulas.is_zero(length)));
        if cx.meaning().address_space(term) != 0
            || value.len() != 1
            || formulas.width_of(value[0].bits) != self.world.objects.width
        {
            return Err("an access in another address space".into());
        }
        let pointer = self.settled_if(touches, value.clone())[0];
        let pointer = self.as_pointer(pointer);
        let place = Place {
            object: provenance::object(formulas, pointer.provenance),
            address: pointer.bits,
            align: required_alignment(cx, term, operand),
        };
        let mut faults = vec![
            formulas.not(self.is_dereferenceable(pointer, length)),
            is_misaligned(formulas, place.address, place.align),
        ];
        if writes && !self.world.objects.is_flat {
            faults.extend([
                self.world.objects.extent(place.object, self.plan.side).is_read_only,
                self.is_dead(place.object),
            ]);
        }
        faults.into_iter().for_each(|fault| self.trap(formulas.and(touches, fault)));
        self.heed_limits(pointer.provenance, if writes { Access::WRITE } else { Access::READ }, touches);
        let alias_tag = data.inst.and_then(|inst| self.heed_access(inst, place.address, writes));
        let type_tag = data.inst.and_then(|inst| match cx.function()[inst].attachment("tbaa")? {
            &Metadata::Reference(node) => Some(node),
            _ => None,
        });
        let guard = formulas.and(self.guard(), touches);
        self.behaviour.accesses.push(Touch {
            guard,
            provenance: pointer.provenance,
            address: place.address,
            length,
            writes,
            alias_tag,
            type_tag,
        });
        Ok((pointer, place))
    }

    fn is_dead(&self, object: Word) -> Word {
        let locals = self.state.is_alive.iter().enumerate();
        self.formulas.any(locals.map(|(local, &is_alive)| {
            self.formulas.but_not(self.world.objects.is_local(object, local), is_alive)
        }))
    }

    pub fn mark_lifetime(&mut self, inst: Inst, object: Term, starts: bool) -> Result<(), String> {
        let (formulas, pointer) = (self.formulas, self.read(object)?[0]);
        let object = provenance::object(formulas, pointer.provenance);
        let local = (0..self.state.is_alive.len())
            .find(|&local| formulas.is_true(self.world.objects.is_local(object, local)));
        match local {
            Some(local) => self.state.is_alive[local] = formulas.truth(starts),
            None if formulas.is_true(pointer.is_poison) => return Ok(()),
            None => {
                return Err(format!(
                    "`{}` of what is not one `alloca`",
                    self.cx.function().callee_name(inst).map_or("", |name| name)
                ));
            }
        }
        self.change(Change::Fill(
            Place { object, address: pointer.bits, align: 1 },
            None,
            Bytes::undef(formulas, 1),
        ));
        Ok(())
    }

    /// A dead local gives poison, and a constant its initializer.
    fn bytes_at(&mut self, pointer: Scalar, place: Place, length: u32) -> Result<Bytes, String> {
        let (formulas, is_of_constant) =
            (self.formulas, provenance::is_of_constant(self.formulas, pointer.provenance));
        let mut bytes = self.world.read(self.state.memory, place, length);
        bytes.is_poison =
            formulas.or(bytes.is_poison, formulas.resize(&self.is_dead(place.object), length, true));
        for number in 0..self.world.objects.globals.len() {
            let (global, object) =
                (&self.world.objects.globals[number], self.world.objects.numbered(number as u64 + 1));
            let (name, is_it) =
                (global.name.clone(), formulas.and(is_of_constant, formulas.equal(place.object, object)));
            if !global.is_constant || formulas.is_false(is_it) {
                continue;
            }
            let Some(initial) =
                self.cx.module().global(&name).and_then(|global| final_initializer(self.cx.module(), global))
            else {
                continue;
            };
            let (align, address) =
                (self.world.objects.globals[number].align, self.world.objects.extent(object, 0).start);
            match self.table(&name, initial) {
                Some(table) => {
                    self.spend((table.length(formulas) * length / 64) as usize)?;
                    let own = self.world.overlaid(
                        Bytes::zeros(formulas, length),
                        Place { object, ..place },
                        Place { object, address, align },
                        table,
                    );
                    bytes = Bytes::select(formulas, is_it, own, bytes);
                }
                None => self.doubt(format!("what `@{name}` holds"), is_it),
            }
        }
        Ok(bytes)
    }

    fn table(&mut self, name: &Name, (ty, constant): (&Type, &Constant)) -> Option<Bytes> {
        if !self.tables.contains_key(name) {
            let bytes = self.laid_out(ty, constant);
            self.tables.insert(name.clone(), bytes);
        }
        self.tables[name]
    }

    fn laid_out(&mut self, ty: &Type, constant: &Constant) -> Option<Bytes> {
        let (formulas, module) = (self.formulas, self.cx.module());
        let length =
            module.llvm_sizes().store_size(ty).filter(|length| (1..=LARGEST_TABLE).contains(length))? as u32;
        let of = |scalar: Scalar| {
            Bytes::of(
                formulas,
                Scalar { bits: formulas.resize(&scalar.bits, 8 * length, false), ..scalar },
                module.is_big_endian(),
            )
        };
        let is_packed = ty.vector().is_some_and(|vector| {
            module.llvm_sizes().size_in_bits(&vector.element).is_none_or(|bits| bits % 8 != 0)
        });
        Some(match constant {
            Constant::Zero => Bytes::zeros(formulas, length),
            Constant::Undef => Bytes::undef(formulas, length),
            Constant::Bytes(bytes) if bytes.len() == length as usize => {
                let byte = |&byte: &u8| Bytes {
                    bits: formulas.unsigned(8, byte.into()),
                    ..Bytes::zeros(formulas, 1)
                };
                Bytes::joined(formulas, &Vec::from_iter(bytes.iter().map(byte)))
            }
            Constant::Aggregate(members) if !is_packed => {
                let part = |(member, index): (&irlens_ir::TypedConstant, u64)| {
                    Some((
                        module.llvm_sizes().member(ty, index)?.1? as u32,
                        self.laid_out(&member.ty, &member.constant)?,
                    ))
                };
                let parts = members.iter().zip(0..).map(part).collect::<Option<_>>()?;
                Some(self.with_padding(parts, length)).filter(|bytes| bytes.length(formulas) == length)?
            }
            _ if ty.vector().is_none() => of(self.scalar_constant(constant, 8 * length)?),
            _ => return None,
        })
    }
}
