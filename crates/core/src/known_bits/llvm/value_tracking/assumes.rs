//! Where an assume counts: wherever it dominates, and a little before it too.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use irlens_ir::{Inst, Value};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::flow::Point;
use crate::known_bits::alignment::assumed_alignments;
use crate::known_bits::llvm::Program;
use crate::meaning::{CallSite, Effects, Op, Term};

/// An assume counts so many instructions early, if nothing in between can keep it from being reached.
const LOOK_AHEAD: usize = 15;
/// A query looks at so many of the assumes that align its pointer.
const MOST_ALIGNMENTS: usize = 16;

pub struct Assumes {
    is_empty: bool,
    aligned: FxHashMap<Term, Vec<(Inst, u64)>>,
    use_counts: OnceCell<SecondaryMap<Value, usize>>,
}

impl Assumes {
    pub fn of(cx: &Context) -> Assumes {
        let is_assume = |&inst: &Inst| {
            cx.meaning().terms_of(inst).iter().any(|&term| cx.meaning()[term].op == Op::Assume)
        };
        let mut assumes =
            Assumes { is_empty: true, aligned: FxHashMap::default(), use_counts: OnceCell::new() };
        for assume in cx.function().insts.keys().filter(is_assume) {
            assumes.is_empty = false;
            for (pointer, align) in assumed_alignments(cx.function(), assume) {
                assumes.aligned.entry(pointer.into()).or_default().push((assume, align));
            }
        }
        assumes
    }

    /// The furthest point within sight that is reached whenever this one is.
    pub(super) fn sure_to_follow(&self, cx: &Context, point: Point) -> Point {
        if self.is_empty {
            return point;
        }
        let goes_on = |&inst: &Inst| {
            let effects = cx.meaning().effects(inst);
            let returns = || CallSite::of(cx, inst).is_some_and(|site| site.always_returns());
            !effects.contains(Effects::WRITES | Effects::ORDERED)
                && (!effects.contains(Effects::CALL) || returns())
        };
        let ahead = (point.index..cx.function()[point.block].insts.end).map(Inst::from_u32);
        Point { index: point.index + ahead.take(LOOK_AHEAD + 1).take_while(goes_on).count() as u32, ..point }
    }

    /// Whether the instruction at the point is there only to compute the assume's condition. LLVM calls it
    /// ephemeral, and keeps the assume from it, lest the assume prove itself away.
    pub(super) fn serves_only(&self, cx: &Context, point: Point, assume: Inst) -> bool {
        let function = cx.function();
        if function[assume].block != point.block || assume.as_u32() < point.index {
            return false;
        }
        let counts = self.use_counts.get_or_init(|| {
            let mut counts = SecondaryMap::new();
            function
                .insts
                .keys()
                .flat_map(|inst| function.inputs_of(inst))
                .for_each(|value| counts[value] += 1);
            counts
        });
        let mut uses: Vec<Value> = function.inputs_of(assume).collect();
        let is_condition =
            function[Inst::from_u32(point.index)].result().is_some_and(|result| uses.contains(&result));
        let mut is_ephemeral = true;
        for inst in (point.index..assume.as_u32()).rev().map(Inst::from_u32) {
            let is_used_there = |result: Value| {
                uses.iter().filter(|&&used| used == result).count() == counts[result] && counts[result] > 0
            };
            is_ephemeral = function[inst].result().is_some_and(is_used_there);
            if is_ephemeral && (cx.meaning().effects(inst) - Effects::READS).is_empty() {
                uses.extend(function.inputs_of(inst));
            }
        }
        is_condition || is_ephemeral
    }

    /// The assume that gives a pointer its greatest alignment at a point.
    pub(super) fn aligning(&self, cx: &Context, pointer: Term, point: Point) -> Option<(Inst, u64)> {
        let all = self.aligned.get(&pointer)?.iter().copied().take(MOST_ALIGNMENTS);
        let ahead = self.sure_to_follow(cx, point);
        all.filter(|&(assume, _)| cx.dominators().precedes(cx.function(), assume, ahead))
            .max_by_key(|&(_, align)| align)
    }
}

impl Program<'_> {
    /// The context of a query at a point; None in MIR. Without assumes, one block's queries share their answers.
    pub(super) fn context_at(&self, point: Point) -> Option<Point> {
        Some(if self.assumes.as_ref()?.is_empty { Point::start_of(point.block) } else { point })
    }

    pub(in crate::known_bits::llvm) fn definition_point(&self, value: Value) -> Option<Point> {
        let function = self.cx.function();
        let inst = function.definition(value).or_else(|| function.insts.keys().next())?;
        self.context_at(Point::before(function, inst))
    }
}
