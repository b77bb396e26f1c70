//! Numbers, expressions and holders as rich text, and the finished annotations.

use cranelift_entity::SecondaryMap;
use irlens_ir::Inst;

use super::Narrator;
use crate::gvn::claims::Loss;
use crate::gvn::draft::{AdditionKind, Holder, Reason};
use crate::gvn::literals::spell_literal;
use crate::gvn::scoped::Position;
use crate::gvn::table::{Expression, Number, Operator};
use crate::meaning::{Op, Term};
use crate::report::{Annotation, Place};
use crate::rewrite::spell_flags;
use crate::rich;
use crate::view::{Piece, Rich, Tone};

/// How many numbers without a label are spelled out within one another.
const DEPTH: u32 = 4;
const MOST_OPERANDS: usize = 8;

impl Reason {
    /// Its word in JSON.
    pub fn keyword(self) -> &'static str {
        match self {
            Reason::SameNumber | Reason::SameInputs => "same-number",
            Reason::Simplified(_) => "simplified",
            Reason::Settled => "condition",
            Reason::Forwarded(_) => "forwarded",
            Reason::ConstantMemory => "constant-memory",
            Reason::FreshMemory => "fresh-memory",
            Reason::OnEveryPath => "on-every-path",
            Reason::Moved(_) => "moved",
            Reason::EitherPointer => "either-pointer",
            Reason::Assumed => "optimistic",
            Reason::Unreachable => "unreachable",
            Reason::AlreadyThere => "already-there",
        }
    }
}

impl Narrator<'_> {
    pub fn number(&self, number: Number) -> Rich {
        self.number_within(number, DEPTH)
    }

    fn number_within(&self, number: Number, depth: u32) -> Rich {
        let entry = &self.table[number];
        match (entry.label, &entry.expression.operator) {
            (Some(label), _) => Piece::label(format!("#{}", label.index), Tone::Group(label.index)).into(),
            _ if entry.expression.is_literal() => Piece::Code(spell_literal(&entry.expression)).into(),
            (_, &Operator::Unique(term)) => self.holder(Holder::Term(term)),
            _ if depth == 0 => "…".into(),
            _ => rich!["(", self.expression_within(&entry.expression, depth - 1), ")"],
        }
    }

    /// What a number stands for, such as `add #1, #2`.
    pub fn definition(&self, number: Number) -> Rich {
        self.expression_within(&self.table[number].expression, DEPTH)
    }

    fn expression_within(&self, expression: &Expression, depth: u32) -> Rich {
        let operands =
            expression.operands.iter().take(MOST_OPERANDS).map(|&it| self.number_within(it, depth));
        let more = (expression.operands.len() > MOST_OPERANDS).then(|| Rich::from("…"));
        let mut text = match expression.operator {
            Operator::Unique(term) if self.is_named(term) => return rich!["only ", self.cx.term(term)],
            Operator::Unique(_) => return "unique".into(),
            _ if expression.is_literal() => return Piece::Code(spell_literal(expression)).into(),
            _ if expression.operands.is_empty() => return Piece::Code(self.operator(expression)).into(),
            _ => rich![Piece::Code(self.operator(expression)), " ", Rich::join(operands.chain(more), ", ")],
        };
        if let Operator::Load { offset, .. } = expression.operator
            && offset != 0
        {
            text.push(format!(" {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()));
        }
        expression
            .state
            .into_iter()
            .fold(text, |text, state| rich![text, " in state ", self.memory.state_number(state)])
    }

    /// The operation, with the type where the operands do not tell it.
    pub fn operator(&self, expression: &Expression) -> String {
        let ty = &expression.ty;
        match &expression.operator {
            Operator::Unique(_) => "unique".into(),
            Operator::Load { is_atomic, space, .. } => {
                let space = if *space == 0 { String::new() } else { format!(" addrspace({space})") };
                format!("load {}{ty}{space}", if *is_atomic { "atomic " } else { "" })
            }
            Operator::Call(_) => "call".into(),
            Operator::Generic(op) => match op {
                Op::Compare(predicate) => format!("icmp {}", predicate.keyword()),
                Op::PointerAdd => "ptradd".into(),
                Op::Select => "select".into(),
                Op::Reinterpret => format!("cast {ty}"),
                Op::Register(name) => format!("${name}"),
                Op::Slot(slot) => crate::meaning::slot_name(*slot),
                Op::Shuffle(mask) => format!("shuffle {:?}", &mask[..mask.len().min(16)]),
                op => {
                    crate::meaning::function_name(op, crate::meaning::Shape::of(self.cx.module(), ty).width)
                }
            },
        }
    }

    pub fn holder(&self, holder: Holder) -> Rich {
        match holder {
            Holder::Term(term) if self.meaning[term].op == Op::Load => self.subject(term),
            Holder::Term(term) => match self.ir_value(term) {
                Some(value) => self.cx.value(value).into(),
                None => self.cx.term(term).into(),
            },
            Holder::Literal(number) => self.number(number),
            Holder::Added(added) => match self.draft.additions[added].kind {
                AdditionKind::Phi { block, .. } => rich!["a new PHI in ", self.cx.block(block)],
                AdditionKind::Copy { at, .. } => rich!["a copy ", self.end_of(at)],
                AdditionKind::Step { opcode, .. } => rich!["a new ", Piece::code(opcode.keyword())],
            },
        }
    }

    /// `at the end of %b`, or `on the edge %b → %c`.
    pub fn end_of(&self, position: Position) -> Rich {
        let block = self.cx.block(position.block);
        position.towards().map_or_else(
            || rich!["at the end of ", block.clone()],
            |to| rich!["on the edge ", block.clone(), " → ", self.cx.block(to)],
        )
    }

    /// A term by its name. A store, or a load within a machine instruction, has none.
    pub fn subject(&self, term: Term) -> Rich {
        self.subject_with("the", term)
    }

    /// The same at the start of a sentence.
    pub fn opening(&self, term: Term) -> Rich {
        self.subject_with("The", term)
    }

    fn subject_with(&self, article: &str, term: Term) -> Rich {
        match self.meaning[term].inst.filter(|_| !self.is_named(term)) {
            Some(inst) if self.meaning[term].op == Op::Load => {
                rich![article, " load in ", self.cx.inst(inst)]
            }
            Some(inst) => self.cx.inst(inst).into(),
            None => self.cx.term(term).into(),
        }
    }

    /// A clause that can follow "because".
    pub fn reason(&self, reason: Reason) -> Rich {
        match reason {
            Reason::SameNumber => "that has the same number and dominates it".into(),
            Reason::SameInputs => "that is a PHI of the same block with the same inputs".into(),
            Reason::Simplified(clause) => clause.into(),
            Reason::Settled => "a condition that holds here says so".into(),
            Reason::Forwarded(source) => rich!["it reads the bytes of ", self.cx.inst(source)],
            Reason::ConstantMemory => "it reads a constant global".into(),
            Reason::FreshMemory => "nothing has written that memory since it was allocated".into(),
            Reason::OnEveryPath => "every path to it has the value".into(),
            Reason::Moved(block) => {
                rich!["every path has the value once it is computed after ", self.cx.block(block)]
            }
            Reason::EitherPointer => {
                "it loads through a select, and what either pointer points to is at hand".into()
            }
            Reason::Assumed => {
                "that holds on entry to its loop, and holds again after each trip on which it is assumed"
                    .into()
            }
            Reason::Unreachable => "no edge that can be taken leads to its block".into(),
            Reason::AlreadyThere => "memory holds that value already".into(),
        }
    }

    pub fn loss(&self, loss: &Loss) -> Rich {
        let words = spell_flags(loss.flags).into_iter();
        let spans = loss.spans.iter().map(|&span| self.function.source(span).trim_start_matches([',', ' ']));
        Rich::join(words.chain(spans).map(Piece::code), ", ")
    }

    /// What stands beside a term whose value something else has.
    pub fn verdict(&self, term: Term, by: Holder) -> Rich {
        let mark = self.is_removed(term).then(|| rich![Piece::label("redundant", Tone::Good), " "]);
        rich![mark.unwrap_or_default(), "= ", self.holder(by)]
    }

    pub fn final_annotations(&self) -> Vec<Annotation> {
        let mut users = SecondaryMap::<Number, u32>::new();
        self.named_terms().filter_map(|term| self.final_number(term)).for_each(|number| users[number] += 1);
        let mut annotations = self.memory.phi_annotations();
        for term in self.named_terms() {
            let (Some(number), Some(place)) = (self.final_number(term), self.cx.place_of(term)) else {
                continue;
            };
            let mut text = match self.table[number].label {
                // Colour is for numbers that values share.
                Some(label) if users[number] == 1 => {
                    Piece::label(format!("#{}", label.index), Tone::Faint).into()
                }
                _ => self.number(number),
            };
            if let Some((by, _)) = self.draft.replacements[term] {
                let verdict = self.verdict(term, self.draft.current(by));
                text = if self.table[number].label.is_some() { rich![text, " ", verdict] } else { verdict };
            }
            annotations.push((place, text));
        }
        annotations.extend(
            self.function
                .insts
                .keys()
                .filter_map(|inst| Some((Place::Inst(inst), self.inst_annotation(inst)?))),
        );
        annotations
    }

    pub fn highlights(&self) -> Vec<Annotation> {
        let highlight = |term: Term| {
            let label = match (self.meaning[term].op == Op::Load, self.draft.replacements[term].is_some()) {
                (true, false) => Piece::label("load stays", Tone::Plain),
                (true, true) => Piece::label("load is redundant", Tone::Good),
                (false, true) => Piece::label("redundant", Tone::Good),
                (false, false) => return None,
            };
            Some((self.cx.place_of(term)?, label.into()))
        };
        let (mut highlights, loops) =
            (Vec::from_iter(self.named_terms().filter_map(highlight)), self.cx.loops());
        // What runs most often comes first.
        highlights.sort_by_key(|(place, _): &Annotation| {
            std::cmp::Reverse(loops.innermost(place.block(self.function)).map(|it| loops[it].depth))
        });
        highlights
    }

    pub fn idle_loads(&self) -> Vec<(Place, Option<Rich>)> {
        let terms = self
            .function
            .insts
            .keys()
            .flat_map(|inst| self.meaning.terms_of(inst).iter().map(move |&term| (inst, term)));
        let idle = |(inst, load): (Inst, Term)| {
            let holder = match self.draft.replacements[load] {
                Some((_, Reason::Unreachable)) => return None,
                Some((by, _)) => Some(self.holder(self.draft.current(by))),
                None if self.cx.cfg().is_reachable(self.function[inst].block)
                    && self.is_plain(inst)
                    && !self.is_lane_bound(load) =>
                {
                    let this = self.cx.loops().innermost(self.function[inst].block)?;
                    self.has_fixed_address(load, this)?.then_some(None)?
                }
                None => return None,
            };
            Some((self.cx.place_of(load)?, holder))
        };
        terms.filter(|&(_, term)| self.meaning[term].op == Op::Load).filter_map(idle).collect()
    }

    /// A store's number, the instruction's memory access, and what it no longer claims.
    fn inst_annotation(&self, inst: Inst) -> Option<Rich> {
        let terms = self.meaning.terms_of(inst).iter().copied();
        let stores = terms.filter(|&term| self.meaning[term].op == Op::Store).filter_map(|term| {
            match self.draft.replacements[term] {
                Some(_) => Some(Piece::label("redundant", Tone::Good)),
                None => self.table[self.numbers[term]?]
                    .label
                    .map(|label| Piece::label(format!("#{}", label.index), Tone::Faint)),
            }
        });
        let mut parts: Vec<Rich> = stores.map(Rich::from).collect();
        if self.memory.ssa().kind(inst).is_some() {
            let clobber = self.reads.clobbers[inst].unwrap_or_else(|| self.memory.ssa().before(inst));
            parts.push(self.memory.annotation(inst, clobber));
        }
        let stays =
            self.function[inst].result().is_none_or(|it| self.draft.replacements[it.into()].is_none());
        parts.extend(
            self.claims.by_inst.get(&inst).filter(|_| stays).map(|loss| rich!["loses ", self.loss(loss)]),
        );
        (!parts.is_empty()).then(|| Rich::join(parts, "  "))
    }
}
