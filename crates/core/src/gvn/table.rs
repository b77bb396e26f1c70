//! The expression table, which gives equal expressions one number.

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use irlens_ir::{Block, Int, Name, Type};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::context::Context;
use crate::meaning::{BinaryOp, Op, Term, Uninterpreted};
use crate::memory::State;

/// Values with one number are equal wherever both are defined, unless one is poison.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Number(u32);
entity_impl!(Number, "#");

pub(super) type Operands = SmallVec<[Number; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Expression {
    pub operator: Operator,
    pub ty: Type,
    pub operands: Operands,
    /// The access that last wrote what a load, a store or a read-only call touches.
    pub state: Option<State>,
    /// An unnamed step within an IR instruction, such as the scaling of an index. It never equals a
    /// named value, whose flags could make poison where the step does not.
    pub is_part: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    /// Equal only to itself.
    Unique(Term),
    Generic(Op),
    /// Reads this far past its operand.
    Load {
        offset: i64,
        space: u32,
        is_atomic: bool,
    },
    /// Its first operand is the callee. It has this function type, and the convention and the attributes
    /// that change what is passed.
    Call(Rc<(Type, Name)>),
}

/// An address, as a number and a constant distance from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub root: Number,
    pub offset: i64,
}

pub(super) struct Entry {
    pub expression: Rc<Expression>,
    pub address: Address,
    /// The lowest block in the dominator tree that has a PHI, a state or another unique value that
    /// the number rests on. In blocks below it, the number means the same in every predecessor.
    pub home: Block,
    /// What people see. Only numbers that something named has get one, so that there are no gaps.
    pub label: Option<Label>,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub index: u32,
    /// The first term to have the number.
    pub first: Term,
}

pub(super) struct Table<'a> {
    cx: &'a Context<'a>,
    entries: PrimaryMap<Number, Entry>,
    known: FxHashMap<Rc<Expression>, Number>,
    /// A term has one type, so these need no hashing.
    uniques: SecondaryMap<Term, Option<Number>>,
    labels: u32,
}

impl Expression {
    pub fn new(operator: Operator, ty: Type, operands: &[Number]) -> Expression {
        Expression { operator, ty, operands: Operands::from_slice(operands), state: None, is_part: false }
    }

    pub fn op(&self) -> Option<&Op> {
        match &self.operator {
            Operator::Generic(op) => Some(op),
            _ => None,
        }
    }

    pub fn opaque(&self) -> Option<&Uninterpreted> {
        if let Op::Opaque(function) = self.op()? { Some(function) } else { None }
    }

    /// Whether IR can write it in an operand's place.
    pub fn is_literal(&self) -> bool {
        matches!(self.op(), Some(Op::Constant(_) | Op::Undef | Op::Poison | Op::Global(_)))
    }
}

impl<'a> Table<'a> {
    pub fn new(cx: &'a Context<'a>) -> Table<'a> {
        let count = cx.meaning().term_count();
        let known = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let uniques = SecondaryMap::with_capacity(count);
        Table { cx, entries: PrimaryMap::with_capacity(count), known, uniques, labels: 0 }
    }

    pub fn number(&mut self, expression: Expression) -> Number {
        let known = match expression.operator {
            Operator::Unique(term) => self.uniques[term],
            _ => self.known.get(&expression).copied(),
        };
        if let Some(number) = known {
            return number;
        }
        let function = self.cx.function();
        let own = match expression.operator {
            Operator::Unique(term) => self.cx.meaning()[term].block,
            _ => expression.state.map(|state| state.block(function)),
        };
        let homes = expression.operands.iter().map(|&operand| self[operand].home).chain(own);
        let home = homes.max_by_key(|&block| self.cx.dominators().depth(block)).unwrap_or(function.entry());
        let address = self.address_of(&expression);
        let (number, expression) = (self.entries.next_key(), Rc::new(expression));
        match expression.operator {
            Operator::Unique(term) => self.uniques[term] = Some(number),
            _ => drop(self.known.insert(expression.clone(), number)),
        }
        let address = address.unwrap_or(Address { root: number, offset: 0 });
        self.entries.push(Entry { expression, address, home, label: None })
    }

    /// Gathers the constant parts of a sum, so that `(p + 4) + i` and `(p + i) + 4` are one address.
    fn address_of(&mut self, expression: &Expression) -> Option<Address> {
        let (op, &[base, step]) = (expression.op()?, &expression.operands[..]) else { return None };
        let address = self[base].address;
        // Far from wrapping, offsets can be compared as plain numbers.
        let within_limit = |offset: i64, width: u32| {
            (offset.unsigned_abs() < 1 << width.min(64).checked_sub(2)?).then_some(offset)
        };
        match (op, self.int(step)) {
            (Op::PointerAdd | Op::Binary(BinaryOp::Add), Some(step)) => Some(Address {
                offset: within_limit(address.offset.checked_add(step.to_i64()?)?, step.width())?,
                ..address
            }),
            (Op::Binary(BinaryOp::Mul), Some(scale)) if expression.is_part && address.offset != 0 => {
                let offset = within_limit(address.offset.checked_mul(scale.to_i64()?)?, scale.width())?;
                let root = Expression { operands: smallvec![address.root, step], ..expression.clone() };
                Some(Address { root: self.number(root), offset })
            }
            (Op::PointerAdd, None) => {
                let (ty, index) = (self[step].expression.ty.clone(), self[step].address);
                let Type::Int(width) = ty else { return None };
                let offset = within_limit(address.offset.checked_add(index.offset)?, width)?;
                let is_part = !self.cx.function().is_mir();
                let root = Expression {
                    is_part,
                    ..Expression::new(expression.operator.clone(), ty, &[address.root, index.root])
                };
                (root != *expression).then(|| Address { root: self.number(root), offset })
            }
            _ => None,
        }
    }

    /// Says that a constant expression is this address.
    pub fn share_address(&mut self, number: Number, with: Number) {
        self.entries[number].address = self[with].address;
    }

    pub fn leaf(&mut self, op: Op, ty: Type) -> Number {
        self.number(Expression::new(Operator::Generic(op), ty, &[]))
    }

    pub fn constant(&mut self, int: Int, ty: &Type) -> Number {
        self.leaf(Op::Constant(int), ty.clone())
    }

    /// For a vector, the number in every lane.
    pub fn int(&self, number: Number) -> Option<&Int> {
        match self[number].expression.op()? {
            Op::Constant(int) => Some(int),
            _ => None,
        }
    }

    /// Returns whether the number had no label before.
    pub fn give_label(&mut self, number: Number, first: Term) -> bool {
        let entry = &mut self.entries[number];
        let is_new = entry.label.is_none() && !entry.expression.is_literal();
        if is_new {
            self.labels += 1;
            entry.label = Some(Label { index: self.labels, first });
        }
        is_new
    }
}

impl Index<Number> for Table<'_> {
    type Output = Entry;

    fn index(&self, number: Number) -> &Entry {
        &self.entries[number]
    }
}
