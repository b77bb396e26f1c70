//! Makes a function's terms, and turns any whose widths do not fit into unknowns.

use std::cmp::Ordering;

use cranelift_entity::EntitySet;
use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Flags, Function, Inst, Int, IntPredicate, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{
    BinaryOp, Cause, Effects, Exit, Lanes, Meaning, Op, Promise, Shape, Term, TermData, UnaryOp, WIDEST,
};
use crate::flow::{Cfg, ControlFlow, results_of_omitted_code};

/// A vector with more lanes is not taken apart.
pub(crate) const MOST_LANES: u32 = 256;

/// Instructions may be lowered in any order, each between [`begin`](Builder::begin) and
/// [`end`](Builder::end). A term made outside them is a given term.
pub(crate) struct Builder<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    meaning: Meaning,
    current: Option<Inst>,
    constants: FxHashMap<(Int, Lanes), Term>,
    is_defined: SecondaryMap<Value, bool>,
    /// The terms that will be values, though the text has no name for them.
    named: EntitySet<Term>,
    /// A term that has been taken back, whose place can be used again.
    spare: Option<Term>,
    /// The results of left-out code, by the instruction at which they appear.
    omitted: FxHashMap<Inst, Vec<Value>>,
}

impl<'a> Builder<'a> {
    /// Starts with every value unknown, but for the inputs.
    pub fn new(flow: &'a ControlFlow, mut shape_of: impl FnMut(Value) -> Shape) -> Builder<'a> {
        let (function, cfg) = (flow.function(), flow.cfg());
        let omitted = if function.has_omissions {
            results_of_omitted_code(function, flow.dominators())
        } else {
            FxHashMap::default()
        };
        let is_omitted: FxHashSet<Value> = omitted.values().flatten().copied().collect();
        let mut meaning = Meaning { value_count: function.values.len() as u32, ..Meaning::default() };
        meaning.terms.reserve(function.values.len() * 3 / 2);
        for (value, data) in &function.values {
            let is_input =
                matches!(data.kind, ValueKind::Argument(_) | ValueKind::Free) && !is_omitted.contains(&value);
            let op = if is_input { Op::Argument } else { Op::Unknown(Cause::NoMeaning) };
            let inst = function.definition(value);
            let block = inst.map(|inst| function[inst].block);
            meaning.terms.push(TermData { op, inst, block, ..TermData::blank(shape_of(value)) });
            if is_input {
                meaning.given.push(value.into());
            }
        }
        let is_defined = SecondaryMap::with_capacity(function.values.len());
        Builder {
            function,
            cfg,
            meaning,
            current: None,
            constants: FxHashMap::default(),
            is_defined,
            named: EntitySet::new(),
            spare: None,
            omitted,
        }
    }

    /// The terms so far. Copies are not seen through until the end.
    pub fn meaning(&self) -> &Meaning {
        &self.meaning
    }

    pub fn shape(&self, term: Term) -> Shape {
        self.meaning[term].shape
    }

    pub fn is_defined(&self, value: Value) -> bool {
        self.is_defined[value]
    }

    pub fn is_named(&self, term: Term) -> bool {
        self.meaning.value_of(term).is_some() || self.named.contains(term)
    }

    /// Says that a term will be a value.
    pub fn name(&mut self, term: Term) {
        self.named.insert(term);
    }

    /// A term of the current instruction, equal to this one, that will be a value of its own.
    pub fn named_result(&mut self, term: Term) -> Term {
        let (data, is_named) = (&self.meaning[term], self.is_named(term));
        let own = match &data.op {
            _ if data.inst == self.current && !is_named => term,
            Op::Constant(_) if !is_named => self.term(data.op.clone(), data.shape, &[]),
            _ => self.copy(term),
        };
        self.name(own);
        own
    }

    /// A copy that is seen through at once. The term must be complete.
    pub fn copy(&mut self, term: Term) -> Term {
        let copy = self.term(Op::Copy, self.shape(term), &[term]);
        self.meaning.terms[copy].copied_from = Some(self.meaning.source(term));
        copy
    }

    /// Says that a value's own term stands for nothing, since each of its definitions gets one.
    pub fn set_aside(&mut self, value: Value) {
        self.is_defined[value] = true;
        if self.function.definition(value).is_some() {
            self.meaning.terms[value.into()] = TermData::blank(Shape::NONE);
        }
    }

    pub fn begin(&mut self, inst: Inst) {
        self.current = Some(inst);
        let next = self.meaning.schedule.len() as u32;
        self.meaning.insts[inst].schedule = next..next;
        for value in self.omitted.remove(&inst).unwrap_or_default() {
            self.define(value, Op::Unknown(Cause::Omitted), &[]);
        }
    }

    /// Ends the instruction. Its results that were not defined stay unknown.
    pub fn end(&mut self, effects: Effects) {
        let Some(inst) = self.current.take() else { return };
        let undefined = self.function[inst].results.iter().filter(|&&result| !self.is_defined[result]);
        self.meaning.schedule.extend(undefined.map(|&result| Term::from(result)));
        self.meaning.insts[inst].schedule.end = self.meaning.schedule.len() as u32;
        let is_omitted = self.function[inst].opcode == irlens_ir::Opcode::Omitted;
        self.meaning.insts[inst].effects = if is_omitted { effects | Effects::OMITTED } else { effects };
    }

    /// A new term of the current instruction.
    pub fn term(&mut self, op: Op, shape: Shape, args: &[Term]) -> Term {
        let term = self.spare.take().unwrap_or_else(|| self.meaning.terms.push(TermData::blank(shape)));
        self.meaning.terms[term].shape = shape;
        self.place(term, op, args, self.current)
    }

    /// The terms that the current instruction has so far.
    pub fn terms_so_far(&self) -> &[Term] {
        self.current
            .map_or(&[], |inst| &self.meaning.schedule[self.meaning.insts[inst].schedule.start as usize..])
    }

    /// The last term of the instructions so far.
    pub fn newest(&self) -> Option<Term> {
        self.meaning.schedule.last().copied()
    }

    /// A new term that belongs to no instruction. Its operands must be given terms too.
    pub fn given(&mut self, op: Op, shape: Shape, args: &[Term]) -> Term {
        let term = self.meaning.terms.push(TermData::blank(shape));
        self.place(term, op, args, None)
    }

    /// Says what a value is. Returns its term.
    pub fn define(&mut self, value: Value, op: Op, args: &[Term]) -> Term {
        self.is_defined[value] = true;
        self.place(value.into(), op, args, self.current)
    }

    /// Says that a value is this term. If that is the instruction's newest, the two change roles, so
    /// that a result is its operation and not a copy of it: the old handle becomes a copy of the value.
    pub fn define_as(&mut self, value: Value, term: Term) -> Term {
        let data = &self.meaning[term];
        let can_move = data.shape == self.shape(value.into()) && !self.is_named(term);
        if !can_move || data.inst != self.current || self.newest() != Some(term) {
            return match &data.op {
                Op::Constant(_) if can_move => self.define(value, data.op.clone(), &[]),
                _ => self.define(value, Op::Copy, &[term]),
            };
        }
        let copy = TermData { op: Op::Copy, args: smallvec![value.into()], flags: Flags::empty(), ..*data };
        self.meaning.terms[value.into()] = std::mem::replace(&mut self.meaning.terms[term], copy);
        self.meaning.schedule.insert(self.meaning.schedule.len() - 1, value.into());
        self.is_defined[value] = true;
        value.into()
    }

    /// Drops the copy that [`define_as`](Builder::define_as) left of a term to which nothing refers.
    /// False if it left none.
    pub fn drop_copy(&mut self, term: Term) -> bool {
        let is_left = self.newest() == Some(term) && self.meaning.value_of(term).is_none();
        if is_left {
            self.spare = self.meaning.schedule.pop();
            self.meaning.terms[term] = TermData::blank(Shape::NONE);
        }
        is_left
    }

    /// A PHI that no instruction spells. It is unknown until [`set_incoming`](Builder::set_incoming).
    pub fn extra_phi(&mut self, block: Block, shape: Shape) -> Term {
        let data =
            TermData { op: Op::Unknown(Cause::IllFormed), block: Some(block), ..TermData::blank(shape) };
        let phi = self.meaning.terms.push(data);
        self.meaning.extra_phis[block].push(phi);
        phi
    }

    /// Makes a term that is already in place a PHI of these inputs.
    pub fn set_incoming(&mut self, phi: Term, incoming: &[(Term, Block)]) {
        let args: Vec<Term> = incoming.iter().map(|&(term, _)| term).collect();
        self.fill(phi, Op::Phi(incoming.iter().map(|&(_, block)| block).collect()), &args);
    }

    /// Returns the term, for chaining.
    pub fn set_flags(&mut self, term: Term, flags: Flags) -> Term {
        self.meaning.terms[term].flags = flags;
        term
    }

    pub fn set_address_space(&mut self, access: Term, space: u32) {
        if space != 0 {
            self.meaning.address_spaces.insert(access, space);
        }
    }

    pub fn promise(&mut self, term: Term, promise: Promise) {
        let width = self.shape(term).width;
        let fits = match &promise {
            Promise::Within(ranges) => {
                let is_proper =
                    |(low, high): &(Int, Int)| low.width() == width && high.width() == width && low != high;
                !ranges.is_empty() && ranges.iter().all(is_proper)
            }
            Promise::Aligned(align) => width > 0 && align.is_power_of_two(),
            Promise::NonZero => width > 0,
            Promise::Defined => true,
        };
        if fits {
            self.meaning.promises.entry(term).or_default().push(promise);
        }
    }

    pub fn set_exit(&mut self, block: Block, exit: Exit) {
        let mut successors = self.cfg.successors(block).to_vec();
        successors.sort();
        let follows = |to: &Block| successors.binary_search(to).is_ok();
        let fits = match &exit {
            Exit::Jump(to) => follows(to),
            Exit::Branch { condition, then, otherwise } => {
                self.shape(*condition) == Shape::BIT && follows(then) && follows(otherwise)
            }
            Exit::Switch { value, cases, default } => {
                let shape = self.shape(*value);
                follows(default)
                    && cases.iter().all(|(case, to)| Shape::scalar(case.width()) == shape && follows(to))
            }
            Exit::ReturnIf { condition, otherwise, .. } => {
                self.shape(*condition) == Shape::BIT && follows(otherwise)
            }
            Exit::Return(_) | Exit::Unreachable | Exit::Unknown => true,
        };
        self.meaning.exits[block] = if fits { exit } else { Exit::Unknown };
    }

    pub fn finish(mut self) -> Meaning {
        // In reverse post-order a copy follows its source, so one pass finds where each chain starts.
        let blocks = self.cfg.reverse_post_order().iter();
        let in_blocks = blocks.flat_map(|&block| self.meaning.terms_in(self.function, block));
        let terms = self.meaning.given.iter().copied().chain(in_blocks);
        let copies: Vec<Term> = terms.filter(|&term| self.meaning[term].op == Op::Copy).collect();
        for copy in copies {
            self.meaning.terms[copy].copied_from = Some(self.meaning.source(self.meaning[copy].args[0]));
        }
        self.meaning
    }

    fn place(&mut self, term: Term, op: Op, args: &[Term], inst: Option<Inst>) -> Term {
        self.fill(term, op, args);
        let data = &mut self.meaning.terms[term];
        data.inst = inst;
        data.block = inst.map(|inst| self.function[inst].block);
        if inst.is_some() { &mut self.meaning.schedule } else { &mut self.meaning.given }.push(term);
        term
    }

    fn fill(&mut self, term: Term, op: Op, args: &[Term]) {
        let shape = self.shape(term);
        let op = if self.fits(&op, shape, args) {
            op
        } else if shape.width == 0 || args.iter().any(|&arg| self.shape(arg).width == 0) {
            Op::Unknown(Cause::NoWidth)
        } else {
            Op::Unknown(Cause::IllFormed)
        };
        let data = &mut self.meaning.terms[term];
        data.op = op;
        data.args = SmallVec::from_slice(args);
    }

    fn fits(&self, op: &Op, shape: Shape, args: &[Term]) -> bool {
        let arg = |index: usize| args.get(index).map_or(Shape::NONE, |&term| self.shape(term));
        let all_are = |wanted: Shape| args.iter().all(|&term| self.shape(term) == wanted);
        let sized = (1..=WIDEST).contains(&shape.width);
        let uniform = |count: usize| sized && args.len() == count && all_are(shape);
        let lane = Shape::scalar(shape.width);
        let resizes = |order: Ordering| {
            let from = arg(0);
            sized
                && args.len() == 1
                && from.width > 0
                && from.lanes == shape.lanes
                && from.width.cmp(&shape.width) == order
        };
        match op {
            Op::Constant(int) => sized && int.width() == shape.width,
            Op::Copy | Op::Freeze => args.len() == 1 && all_are(shape),
            Op::Phi(blocks) => blocks.len() == args.len() && all_are(shape),
            Op::Binary(_) | Op::PointerAdd => uniform(2),
            Op::Unary(UnaryOp::SwapBytes) => uniform(1) && shape.width.is_multiple_of(8),
            Op::Unary(_) | Op::Reinterpret => uniform(1),
            Op::FunnelLeft | Op::FunnelRight => uniform(3),
            Op::Compare(_) | Op::Overflows { .. } => {
                args.len() == 2 && arg(0).width > 0 && all_are(arg(0)) && shape == arg(0).with_width(1)
            }
            Op::Select => {
                let chooses = arg(0) == Shape::BIT || arg(0) == shape.with_width(1);
                args.len() == 3 && chooses && arg(1) == shape && arg(2) == shape
            }
            Op::ZeroExtend | Op::SignExtend | Op::AnyExtend => resizes(Ordering::Less),
            Op::Truncate => resizes(Ordering::Greater),
            Op::BuildVector => sized && shape.lanes == Lanes::Fixed(args.len() as u32) && all_are(lane),
            Op::ExtractLane => {
                sized && args.len() == 2 && arg(0).is_vector() && arg(0).width == shape.width && shape == lane
            }
            Op::InsertLane => {
                sized && args.len() == 3 && shape.is_vector() && arg(0) == shape && arg(1) == lane
            }
            Op::Shuffle(_) => sized && args.len() == 2 && all_are(arg(0)) && arg(0).width == shape.width,
            Op::Load => args.len() == 1,
            Op::Store => args.len() == 2,
            Op::FillMemory | Op::MoveMemory => args.len() == 3,
            Op::Assume => args.len() == 1 && arg(0) == Shape::BIT,
            Op::Global(_) | Op::Slot(_) | Op::Alloca { .. } => sized,
            Op::Undef | Op::Poison | Op::Argument | Op::Register(_) => true,
            Op::Call(_) | Op::Opaque(_) | Op::Unknown(_) => true,
        }
    }
}

/// Shorthands for the common terms.
impl Builder<'_> {
    pub fn constant(&mut self, int: Int) -> Term {
        self.splat(int, Lanes::Scalar)
    }

    pub fn splat(&mut self, int: Int, lanes: Lanes) -> Term {
        if let Some(&known) = self.constants.get(&(int.clone(), lanes)) {
            return known;
        }
        let term = self.given(Op::Constant(int.clone()), Shape { width: int.width(), lanes }, &[]);
        self.constants.insert((int, lanes), term);
        term
    }

    pub fn number(&mut self, shape: Shape, value: i64) -> Term {
        self.splat(Int::from_i64(shape.width, value), shape.lanes)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        self.term(Op::Binary(op), self.shape(left), &[left, right])
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Term, right: Term) -> Term {
        self.term(Op::Compare(predicate), self.shape(left).with_width(1), &[left, right])
    }

    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.term(Op::Select, self.shape(then), &[condition, then, otherwise])
    }

    /// A vector's lanes, or a scalar alone; None if there are too many or an unknown number.
    pub fn lanes_of(&mut self, term: Term) -> Option<SmallVec<[Term; 4]>> {
        let shape = self.shape(term);
        let lane = |index: u32| {
            let index = self.number(Shape::scalar(32), index.into());
            self.term(Op::ExtractLane, Shape::scalar(shape.width), &[term, index])
        };
        match shape.lanes {
            Lanes::Scalar => Some(smallvec![term]),
            Lanes::Fixed(lanes @ ..=MOST_LANES) => Some((0..lanes).map(lane).collect()),
            _ => None,
        }
    }

    /// Combines all of a vector's lanes by one operation.
    pub fn reduce(&mut self, op: BinaryOp, vector: Term) -> Option<Term> {
        self.lanes_of(vector)?.into_iter().reduce(|all, lane| self.binary(op, all, lane))
    }

    /// Truncates, or widens with `extension`, or gives the term itself if it has that width.
    pub fn resize(&mut self, term: Term, width: u32, extension: Op) -> Term {
        let shape = self.shape(term);
        match shape.width.cmp(&width) {
            Ordering::Equal => term,
            Ordering::Less => self.term(extension, shape.with_width(width), &[term]),
            Ordering::Greater => self.term(Op::Truncate, shape.with_width(width), &[term]),
        }
    }
}

impl TermData {
    fn blank(shape: Shape) -> TermData {
        TermData {
            op: Op::Undef,
            args: SmallVec::new(),
            shape,
            flags: Flags::empty(),
            inst: None,
            block: None,
            copied_from: None,
        }
    }
}
