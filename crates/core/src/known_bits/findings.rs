//! What each mode finds in a function under some pins, computed when first asked for.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use irlens_ir::Block;
use irlens_ir::{Inst, Value};

use super::llvm::{Limits, Program, Walk};
use super::pins::Pins;
use super::precise::FixedPoint;
use crate::context::Context;
use crate::domain::Lattice;
use crate::domain::{Facts, KnownBits};
use crate::meaning::{Effects, Exit};
use crate::view::Mode;

/// A walk's cache is emptied when it holds more.
const MOST_ANSWERS: usize = 1 << 20;

pub(super) struct Findings<'a> {
    pub cx: &'a Context<'a>,
    pub limits: Limits,
    pub pins: Pins,
    fixed_point: OnceCell<FixedPoint<'a>>,
    program: OnceCell<Program<'a>>,
    llvm_rows: OnceCell<SecondaryMap<Value, Option<(KnownBits, u32)>>>,
}

/// The named values that have bits: inputs first, then results in the text's order.
pub(super) fn listed_values(cx: &Context) -> Vec<Value> {
    let function = cx.function();
    let inputs = function.values.keys().filter(|&value| function.home(value).is_none());
    let results = function.blocks.keys().flat_map(|block| function.values_of(block));
    inputs.chain(results).filter(|&value| is_listed(cx, value)).collect()
}

pub(super) fn is_listed(cx: &Context, value: Value) -> bool {
    cx.function()[value].name.is_some() && cx.meaning()[value.into()].width() > 0
}

impl<'a> Findings<'a> {
    pub fn new(cx: &'a Context<'a>, limits: Limits, pins: Pins) -> Findings<'a> {
        Findings {
            cx,
            limits,
            pins,
            fixed_point: OnceCell::new(),
            program: OnceCell::new(),
            llvm_rows: OnceCell::new(),
        }
    }

    pub fn fixed_point(&self) -> &FixedPoint<'a> {
        self.fixed_point.get_or_init(|| FixedPoint::find(self.cx, &self.pins))
    }

    pub fn program(&self) -> &Program<'a> {
        self.program.get_or_init(|| Program::new(self.cx, self.limits, self.pins.clone()))
    }

    /// None if no run gives the value anything but poison.
    pub fn precise_facts(&self, value: Value) -> Option<&Facts> {
        self.fixed_point().of_term(value.into())
    }

    /// Whether precise mode allows that some run gives the value a number, at a use or at all.
    pub fn has_value(&self, value: Value, at: Option<Inst>) -> bool {
        let found = self.fixed_point();
        let node = at.and_then(|inst| found.at_use(value, inst)).or(found.definition(value));
        node.is_some_and(|node| found.at(node).is_some())
    }

    /// The bits and the number of sign bits of one of the [`listed_values`]. Any claim is true of a
    /// value that is never computed, and precise mode then makes LLVM's.
    pub fn row(&self, mode: Mode, value: Value) -> (&KnownBits, u32) {
        if let Some(facts) = (mode == Mode::Precise).then(|| self.precise_facts(value)).flatten() {
            return (&facts.bits, facts.sign_bits());
        }
        let row = self.llvm_rows.get_or_init(|| self.query_all())[value].as_ref();
        row.map(|(bits, sign_bits)| (bits, *sign_bits)).expect("the value is listed")
    }

    /// What precise mode knows of a value where an instruction uses it.
    pub fn bits_at(&self, value: Value, inst: Inst) -> &KnownBits {
        let facts = self.fixed_point().at_use(value, inst).and_then(|node| self.fixed_point().at(node));
        facts.map_or_else(|| self.row(Mode::Precise, value).0, |facts| &facts.bits)
    }

    /// What all returns agree on. None unless each returns one value, of one width.
    pub fn returned(&self, mode: Mode) -> Option<KnownBits> {
        let (function, meaning) = (self.cx.function(), self.cx.meaning());
        let of_return = |block: Block| {
            let (term, last) = (meaning.returned(block)?, function.last_inst(block)?);
            let unknown = Some(meaning[term].width()).filter(|&width| width > 0).map(KnownBits::unknown)?;
            let listed = [term, meaning.source(term)]
                .map(|it| meaning.value_of(it).filter(|&it| is_listed(self.cx, it)));
            Some(match (listed[0].or(listed[1]), mode) {
                _ if let Some(number) = meaning.constant(term) => KnownBits::constant(number.clone()),
                (Some(value), Mode::Precise) => self.bits_at(value, last).clone(),
                (Some(value), _) => self.row(mode, value).0.clone(),
                (None, Mode::Precise) => {
                    self.fixed_point().of_term(term).map_or(unknown, |facts| facts.bits.clone())
                }
                (None, _) => unknown,
            })
        };
        let may_return = |&&block: &&Block| match meaning.exit(block) {
            Exit::Return(_) | Exit::ReturnIf { .. } => {
                meaning.returned(block).is_some() || ends_in_control(self.cx, block)
            }
            Exit::Unknown => function.is_mir() && (self.cx.cfg().successors(block).len() < 2),
            _ => false,
        };
        let mut all =
            self.cx.cfg().reverse_post_order().iter().filter(may_return).map(|&block| of_return(block));
        let first = all.next().filter(|_| !function.has_omissions)??;
        all.try_fold(first, |shared, bits| {
            bits.filter(|it| it.width() == shared.width()).map(|it| shared.join(&it))
        })
    }

    fn query_all(&self) -> SecondaryMap<Value, Option<(KnownBits, u32)>> {
        let mut walk = Walk::new(self.program());
        let mut rows = SecondaryMap::new();
        for value in listed_values(self.cx) {
            if walk.answer_count() > MOST_ANSWERS {
                walk = Walk::new(self.program());
            }
            let answer = walk.query(value);
            rows[value] = Some((walk.bits(answer).clone(), walk.sign_bits(value)));
        }
        rows
    }
}

/// Otherwise the block ends in a call that never returns.
fn ends_in_control(cx: &Context, block: Block) -> bool {
    cx.function().last_inst(block).is_none_or(|last| cx.meaning().effects(last).contains(Effects::CONTROL))
}
