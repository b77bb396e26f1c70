//! Whether a load could be done once before its loop, as LICM would have it.

use irlens_ir::{Attribute, GlobalKind, Inst, Linkage, ValueKind};

use crate::flow::{Loop, Point};
use crate::gvn::pass::Pass;
use crate::gvn::scoped::Position;
use crate::gvn::table::{Address, Operator};
use crate::meaning::{Op, Term};
use crate::memory::Verdict;
use crate::rich;
use crate::view::{Check, Explanation, Piece, Rich, Section};

pub(super) struct Hoisting {
    pub this: Loop,
    is_plain: bool,
    is_invariant: bool,
    /// The writes in the loop that may change what it reads.
    pub writes: Vec<(Inst, Verdict)>,
    /// What may keep the first iteration from reaching the load, unless its address is safe to read anyway.
    guard: Option<Inst>,
}

impl Hoisting {
    /// For the innermost loop around the load, if there is one.
    pub fn of(pass: &Pass, load: Term) -> Option<Hoisting> {
        let (inst, loops) = (pass.meaning[load].inst?, pass.cx.loops());
        let this = loops.innermost(pass.function[inst].block)?;
        let address = pass.address_read_by(load)?;
        let is_invariant = pass.has_fixed_address(load, this)?;
        let writes = if is_invariant { pass.memory.writes_in_loop(inst, this).collect() } else { Vec::new() };
        let is_safe = || {
            Some(
                u64::try_from(address.offset).ok()? + pass.size_of(&pass.type_of(load))?
                    <= readable_bytes(pass, address)?,
            )
        };
        let guard = guard(pass, inst, this).filter(|_| is_safe() != Some(true));
        Some(Hoisting {
            this,
            is_plain: pass.is_plain(inst) && !pass.is_lane_bound(load),
            is_invariant,
            writes,
            guard,
        })
    }

    pub fn is_possible(&self) -> bool {
        self.is_worth_asking() && self.writes.is_empty() && self.guard.is_none()
    }

    /// Whether a promise could make it possible.
    pub fn is_worth_asking(&self) -> bool {
        self.is_plain && self.is_invariant
    }

    pub fn write(
        &self,
        pass: &Pass,
        list: impl Fn(&[(Inst, Verdict)], &mut Explanation),
        explanation: &mut Explanation,
    ) {
        let (cx, header) = (pass.cx, pass.cx.block(pass.cx.loops()[self.this].header));
        explanation.heading(rich![
            if self.is_possible() { "It could be hoisted out of " } else { "It cannot be hoisted out of " },
            header
        ]);
        let check = |holds: bool, yes: &str, no: Rich, code: &'static str| match holds {
            true => (Check::Passed, yes.into()),
            false => (Check::Failed, no.with(Piece::cause(code))),
        };
        let guard = self.guard.map(|guard| {
            rich![
                "It is conditional: ",
                cx.inst(guard),
                " may keep it from running, and its address may not be safe to read then."
            ]
        });
        let mut checks = Vec::from_iter((!self.is_plain).then(|| {
            check(false, "", "It is volatile or ordered, so it keeps its place.".into(), "hoist.ordered")
        }));
        checks.push(check(
            self.is_invariant,
            "Its address is the same in every iteration.",
            "Its address rests on a value that the loop computes.".into(),
            "hoist.address",
        ));
        if self.is_invariant {
            checks.push(check(
                guard.is_none(),
                "It is sure to run, or its address is safe to read anyway.",
                guard.unwrap_or_default(),
                "hoist.conditional",
            ));
            checks.push(check(
                self.writes.is_empty(),
                "Nothing in the loop writes what it reads.",
                "The loop may write what it reads.".into(),
                "hoist.written",
            ));
        }
        explanation.sections.push(Section::Checklist(checks));
        list(&self.writes, explanation);
    }
}

impl Pass<'_> {
    pub fn has_fixed_address(&self, load: Term, this: Loop) -> Option<bool> {
        Some(!self.cx.loops().contains(this, self.table[self.address_read_by(load)?.root].home))
    }

    pub fn address_read_by(&self, load: Term) -> Option<Address> {
        let position = Position::before(self.function, self.meaning[load].inst?);
        Some(self.table[self.operand_number(self.meaning[load].args[0], position)].address)
    }
}

/// A branch that leaves the loop or goes round it without the load, or a call before it that may not return.
fn guard(pass: &Pass, load: Inst, this: Loop) -> Option<Inst> {
    let (function, cx, own) = (pass.function, pass.cx, pass.function[load].block);
    let (loops, dominators) = (cx.loops(), cx.dominators());
    let is_earlier = |block| loops.contains(this, block) && !dominators.dominates(own, block);
    let ends = loops[this].exits.iter().map(|&(from, _)| from).chain(loops[this].latches.iter().copied());
    let avoiding = ends
        .filter(|&end| is_earlier(end))
        .map(|end| dominators.common(Point::end_of(end), Point::end_of(own)).block);
    let branch =
        avoiding.max_by_key(|&block| dominators.depth(block)).and_then(|block| function.last_inst(block));
    let is_before = |&inst: &Inst| {
        if function[inst].block == own { inst < load } else { is_earlier(function[inst].block) }
    };
    branch.or_else(|| function.insts.keys().filter(is_before).find(|&inst| pass.may_stop(inst)))
}

/// How many bytes from an address's root on can always be read.
fn readable_bytes(pass: &Pass, address: Address) -> Option<u64> {
    let (function, meaning) = (pass.function, pass.meaning);
    match &pass.table[address.root].expression.operator {
        Operator::Generic(Op::Global(name)) => {
            let global =
                pass.cx.module().global(name).filter(|global| global.linkage != Linkage::ExternWeak)?;
            if let GlobalKind::Variable(variable) = &global.kind { pass.size_of(&variable.ty) } else { None }
        }
        &Operator::Generic(Op::Slot(slot)) => function.stack_object(slot)?.size,
        &Operator::Unique(term) if matches!(meaning[term].op, Op::Alloca { .. }) => {
            meaning.constant(*meaning[term].args.first()?)?.to_u64()
        }
        &Operator::Unique(term) => {
            let ValueKind::Argument(index) = function[meaning.value_of(term)?].kind else { return None };
            let attributes = function.signature.as_ref()?.attributes.parameter(index as usize);
            attributes
                .iter()
                .filter(|attribute| attribute.name == "dereferenceable")
                .filter_map(Attribute::number)
                .max()
        }
        _ => None,
    }
}
