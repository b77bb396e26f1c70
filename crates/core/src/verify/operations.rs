//! The value of each kind of term, as formulas.

use irlens_ir::{Constant, Flags, Int, IntPredicate};
use smol_str::format_smolstr;

use super::execution::{Execution, Mend};
use super::values::{Leaf, Scalar, Scalars, leaves, leaves_of, member_range, type_of, words_of};
use crate::interpreter::{overflow_operation, resolve};
use crate::meaning::{BinaryOp, Effects, Op, Shape, Term, TermData, Uninterpreted, pieces_of_lane};
use crate::operation::{Arithmetic, apply};

/// The interpreter runs them. Each is poison only if an operand is, or by a rule that is itself left uninterpreted.
const FLOATING: &str = "fadd fsub fmul fdiv frem fneg fpext fptrunc sitofp uitofp fptosi fptoui fabs copysign sqrt floor ceil trunc \
    round roundeven rint nearbyint fma fmuladd minnum maxnum minimum maximum";
const FAST_MATH: Flags = Flags::NNAN
    .union(Flags::NINF)
    .union(Flags::NSZ)
    .union(Flags::ARCP)
    .union(Flags::CONTRACT)
    .union(Flags::AFN)
    .union(Flags::REASSOC);

impl Execution<'_, '_> {
    pub fn evaluate(&mut self, term: Term) -> Result<Scalars, String> {
        let (cx, formulas, data) = (self.cx, self.formulas, &self.cx.meaning()[term]);
        let value = match (&data.op, data.inst) {
            (Op::Assume, _) => {
                let holds = self.decisive(data.args[0])?.bits;
                self.trap(formulas.not(holds));
                Scalars::default()
            }
            (Op::Load | Op::Store | Op::FillMemory | Op::MoveMemory, _) => self.access(term)?,
            (_, Some(inst)) if cx.meaning().effects(inst).contains(Effects::CALL) => self.call(term, inst)?,
            (Op::Alloca { .. }, _) => [self.alloca(term)?].into(),
            (Op::Global(name), _) if data.width() == self.world.objects.width => {
                [self.world.objects.global(name, self.plan.side)?].into()
            }
            _ => self.pure(term)?,
        };
        let flags = data.inst.map_or(Flags::empty(), |inst| cx.function()[inst].flags & FAST_MATH);
        if flags.is_empty() {
            return Ok(value);
        }
        // It may be poison, or another number than it would have been.
        self.doubt("a fast-math flag", formulas.truth(true));
        let operands = data
            .args
            .iter()
            .filter(|_| matches!(data.op, Op::Opaque(_)))
            .map(|&arg| self.read(arg))
            .collect::<Result<Vec<_>, _>>()?;
        let loosened = |(lane, scalar): (usize, &Scalar)| {
            let bits = Vec::from_iter(
                operands.iter().filter_map(|operand| operand.get(lane)).chain([scalar]).map(|it| it.bits),
            );
            let of = |part: &str, width| {
                formulas.apply(
                    format_smolstr!(
                        "{part} {flags:?} {:?}",
                        Vec::from_iter(bits.iter().map(|&it| formulas.width_of(it)))
                    ),
                    &bits,
                    width,
                )
            };
            Scalar { bits: of("value under", formulas.width_of(scalar.bits)), ..*scalar }
                .poison_if(formulas, of("poison under", 1))
        };
        Ok(value.iter().enumerate().map(loosened).collect())
    }

    fn pure(&mut self, term: Term) -> Result<Scalars, String> {
        let (cx, formulas, data) = (self.cx, self.formulas, &self.cx.meaning()[term]);
        let unknown = || match data.inst {
            Some(inst) => format!(
                "`{}`",
                cx.function().callee_name(inst).map_or(cx.function().opcode_name(inst), |name| name)
            ),
            None => format!("`{}`", cx.meaning().name(cx.function(), term)),
        };
        let own = leaves_of(cx, term).ok_or_else(|| format!("the type of {}", unknown()))?;
        if own.iter().any(|leaf| leaf.is_pointer && leaf.width != self.world.objects.width) {
            return Err("a pointer in another address space".into());
        }
        let args: Vec<Scalars> = match data
            .inst
            .filter(|&inst| cx.function()[inst].call().is_some() && matches!(data.op, Op::Opaque(_)))
        {
            Some(call) => self.passed(call)?,
            None => data.args.iter().map(|&arg| self.read(arg)).collect::<Result<_, _>>()?,
        };
        let constant = cx.meaning().value_of(term).and_then(|value| cx.function().constant(value));
        let value = match (&data.op, &args[..]) {
            _ if let Some(constant) = constant.filter(|_| data.width() == 0) => {
                self.aggregate(term, constant, &own)
            }
            (Op::Poison, _) => self.aggregate(term, &Constant::Poison, &own),
            (Op::Undef, _) => self.aggregate(term, &Constant::Undef, &own),
            (Op::Slot(slot), _) => {
                self.doubt("where stack objects lie", formulas.truth(true));
                Some(
                    [Scalar::defined(
                        formulas,
                        formulas.apply(format_smolstr!("{slot:?}"), &[], data.width()),
                    )]
                    .into(),
                )
            }
            (Op::Copy, [same]) => Some(same.clone()),
            (Op::Freeze, [operand]) => Some(self.frozen(term, operand.clone())),
            (Op::Select, [condition, then, otherwise]) => {
                let lane = |place: usize| {
                    let Scalar { bits, is_poison, .. } = condition[place.min(condition.len() - 1)];
                    Scalar::select(formulas, bits, then[place], otherwise[place])
                        .poison_if(formulas, is_poison)
                };
                Some((0..then.len()).map(lane).collect())
            }
            (Op::AnyExtend, [low]) => {
                let extend = |&low: &Scalar| Scalar {
                    bits: formulas
                        .concat(self.undefined(term, data.width() - formulas.width_of(low.bits)), low.bits),
                    ..low
                };
                Some(low.iter().map(extend).collect())
            }
            (Op::BuildVector | Op::ExtractLane | Op::InsertLane | Op::Shuffle(_), _) => {
                Some(self.moved_lanes(data, &args, own.len()))
            }
            (Op::Opaque(_), _) => self.opaque(term, &args, &own),
            _ => self.lanewise(data, &args),
        };
        value
            .filter(|value| {
                value.iter().map(|it| formulas.width_of(it.bits)).eq(own.iter().map(|leaf| leaf.width))
            })
            .ok_or_else(unknown)
    }

    fn aggregate(&mut self, term: Term, constant: &Constant, own: &[Leaf]) -> Option<Scalars> {
        let (module, formulas) = (self.cx.module(), self.formulas);
        Some(match constant {
            Constant::Undef => {
                let bits = Vec::from_iter(own.iter().map(|leaf| self.undefined(term, leaf.width)));
                bits.into_iter().map(|bits| self.chosen(bits)).collect()
            }
            Constant::Bytes(bytes) => bytes
                .iter()
                .map(|&byte| Scalar::defined(formulas, formulas.unsigned(8, byte.into())))
                .collect(),
            Constant::Splat(lane) => self.aggregate(term, &lane.constant, own)?,
            Constant::Aggregate(members) => {
                let parts = members.iter().map(|it| {
                    self.aggregate(term, &it.constant, &leaves(module, &it.ty, Shape::of(module, &it.ty))?)
                });
                parts.collect::<Option<Vec<_>>>()?.concat().into()
            }
            _ => own.iter().map(|leaf| self.scalar_constant(constant, leaf.width)).collect::<Option<_>>()?,
        })
    }

    pub fn scalar_constant(&mut self, constant: &Constant, width: u32) -> Option<Scalar> {
        let formulas = self.formulas;
        Some(match constant {
            Constant::Int(int) | Constant::Float(int) => {
                Scalar::defined(formulas, formulas.number(int.clone()))
            }
            Constant::Zero => Scalar::defined(formulas, formulas.unsigned(width, 0)),
            Constant::Poison => Scalar::poison(formulas, width),
            _ => {
                let (name, offset) =
                    resolve(self.cx.module(), constant).filter(|_| width == self.world.objects.width)?;
                let start = self.world.objects.global(&name, self.plan.side).ok()?;
                Scalar { bits: formulas.add(start.bits, formulas.unsigned(width, offset)), ..start }
            }
        })
    }

    fn lanewise(&mut self, data: &TermData, args: &[Scalars]) -> Option<Scalars> {
        use BinaryOp::*;
        let formulas = self.formulas;
        let flags = match self.plan.mend {
            Some(Mend::Drop(inst, flag)) if data.inst == Some(inst) => data.flags - flag,
            _ => data.flags,
        };
        let lane = |place: usize| {
            let operands: Vec<Scalar> =
                args.iter().map(|arg| arg.get(place).copied()).collect::<Option<_>>()?;
            let outcome = apply(
                formulas,
                &data.op,
                flags,
                data.width(),
                &Vec::from_iter(operands.iter().map(|it| &it.bits)),
            )?;
            if let (Op::Binary(op @ (UDiv | SDiv | URem | SRem)), [x, y]) = (&data.op, &operands[..]) {
                // Poison may be the one dividend that overflows.
                let by_minus_one = formulas.equal(y.bits, formulas.number(Int::all_ones(data.width())));
                let may_overflow =
                    formulas.all([formulas.truth(matches!(op, SDiv | SRem)), x.is_poison, by_minus_one]);
                [outcome.traps, y.is_poison, may_overflow].into_iter().for_each(|fault| self.trap(fault));
            }
            let is_poison = formulas.any(operands.iter().map(|it| it.is_poison).chain([outcome.is_poison]));
            Some(self.derived(
                &data.op,
                flags,
                &operands,
                Scalar { is_poison, ..Scalar::defined(formulas, outcome.value) },
            ))
        };
        (0..data.shape.lane_count()? as usize).map(lane).collect()
    }

    fn moved_lanes(&self, data: &TermData, args: &[Scalars], count: usize) -> Scalars {
        let (formulas, poison) = (self.formulas, Scalar::poison(self.formulas, data.width()));
        let is_lane = |index: &Scalars, lane: usize| {
            let width = formulas.width_of(index[0].bits).max(32);
            let is_it = formulas.compare(
                IntPredicate::Eq,
                &formulas.resize(&index[0].bits, width, false),
                &formulas.number(Int::new(width, lane as u64)),
            );
            formulas.and(is_it, formulas.not(index[0].is_poison))
        };
        let lane = |place: usize| match (&data.op, args) {
            (Op::ExtractLane, [vector, index]) => (0..vector.len()).fold(poison, |other, lane| {
                Scalar::select(formulas, is_lane(index, lane), vector[lane], other)
            }),
            (Op::InsertLane, [vector, new, index]) => {
                let is_within = formulas.any((0..count).map(|lane| is_lane(index, lane)));
                Scalar::select(formulas, is_lane(index, place), new[0], vector[place])
                    .poison_if(formulas, formulas.not(is_within))
            }
            (Op::Shuffle(mask), [first, second]) => {
                let picked = mask.get(place).and_then(|&picked| usize::try_from(picked).ok());
                picked
                    .and_then(|picked| first.iter().chain(second.iter()).nth(picked).copied())
                    .unwrap_or(poison)
            }
            _ => args[place][0],
        };
        (0..count).map(lane).collect()
    }

    fn opaque(&mut self, term: Term, args: &[Scalars], own: &[Leaf]) -> Option<Scalars> {
        let (cx, module, formulas) = (self.cx, self.cx.module(), self.formulas);
        let (data, from) = (&cx.meaning()[term], cx.meaning()[*cx.meaning()[term].args.first()?].shape);
        let Op::Opaque(function) = &data.op else { return None };
        let name = data
            .op
            .opaque_name()
            .map(|name| name.strip_prefix("llvm.").map_or(name, |it| it.split('.').next().unwrap_or(it)));
        // `half` and `bfloat` have one width, so the types are part of the name.
        let types =
            Vec::from_iter(data.args.iter().chain([&term]).map(|&it| type_of(cx, it).scalar().to_string()));
        match (function, args) {
            (Uninterpreted::ExtractMember(path), [whole]) => {
                Some(whole[member_range(module, type_of(cx, data.args[0]), path)?].into())
            }
            (Uninterpreted::InsertMember(path), [whole, new]) => {
                let old = member_range(module, type_of(cx, term), path)?;
                Some([&whole[..old.start], new, &whole[old.end..]].concat().into())
            }
            (_, [_, _]) if let Some([value, overflow]) = overflow_operation(&data.op) => {
                let members =
                    [data.with_operation(value, from), data.with_operation(overflow, from.with_width(1))];
                Some([self.lanewise(&members[0], args)?, self.lanewise(&members[1], args)?].concat().into())
            }
            (_, [lanes]) if name == Some("bitcast") => {
                let lane = |lane: usize| {
                    let pieces = pieces_of_lane(from, data.shape, lane, module.is_big_endian())?.into_iter();
                    let pieces = pieces.map(|it| Scalar {
                        bits: formulas.extract(lanes[it.lane].bits, it.low, it.width),
                        ..lanes[it.lane]
                    });
                    pieces.reduce(|low, high| {
                        Scalar { bits: formulas.concat(high.bits, low.bits), ..low }
                            .poison_if(formulas, high.is_poison)
                    })
                };
                (0..own.len()).map(lane).collect()
            }
            (Uninterpreted::ElementAddress(ty), [base, ..]) if !data.shape.is_vector() => {
                self.doubt(format!("the layout of `{ty}`"), formulas.truth(true));
                let (all, flags) = (args.concat(), cx.function()[data.inst?].flags);
                let offset = formulas.apply(
                    format_smolstr!("{function} {types:?}"),
                    &Vec::from_iter(all[1..].iter().map(|it| it.bits)),
                    data.width(),
                );
                let wraps = (!flags.is_empty()).then(|| {
                    formulas.apply(format_smolstr!("{function} {types:?} {flags:?}"), &words_of(&all), 1)
                });
                let is_poison = formulas.any(all.iter().map(|it| it.is_poison).chain(wraps));
                Some([Scalar { bits: formulas.add(base[0].bits, offset), is_poison, ..base[0] }].into())
            }
            _ if matches!(function, Uninterpreted::FloatCompare(_))
                || FLOATING.split(' ').any(|it| Some(it) == name) =>
            {
                let may_make_poison = name.is_some_and(|name| {
                    name.starts_with("fpto") || name == "uitofp" && data.flags.contains(Flags::NNEG)
                });
                let lane = |place: usize| {
                    let operands: Vec<Scalar> =
                        args.iter().map(|arg| arg.get(place).copied()).collect::<Option<_>>()?;
                    let mut bits = Vec::from_iter(operands.iter().map(|it| it.bits));
                    if matches!(name, Some("fadd" | "fmul")) {
                        bits.sort();
                    }
                    let made = may_make_poison.then(|| {
                        formulas.apply(format_smolstr!("float {function} {types:?} is poison"), &bits, 1)
                    });
                    let result = Scalar::defined(
                        formulas,
                        formulas.apply(format_smolstr!("float {function} {types:?}"), &bits, data.width()),
                    );
                    Some(result.poison_if(
                        formulas,
                        formulas.any(operands.iter().map(|it| it.is_poison).chain(made)),
                    ))
                };
                (0..own.len()).filter(|_| data.width() > 0).map(lane).collect()
            }
            // What it gives depends on how much the compiler knows.
            _ if name == Some("objectsize") || own.iter().any(|leaf| leaf.is_pointer) => None,
            _ => {
                self.doubt(format!("what `{function}` does"), formulas.truth(true));
                Some(self.foreign_value(
                    format_smolstr!("{function} {types:?} {from:?}"),
                    &words_of(&args.concat()),
                    own,
                ))
            }
        }
    }
}
