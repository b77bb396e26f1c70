//! The graph of words.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use irlens_ir::{Int, IntPredicate, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::operation::{BinaryOp, UnaryOp};

/// A number of some width. Its operands always have lower numbers than it has. A truth has one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Word(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(Int),
    Variable(u32),
    /// A constant, and words in their order, each with a factor.
    Sum(Int, Rc<[(Word, Int)]>),
    /// Two or more factors in their order.
    Product(Rc<[Word]>),
    /// A division, a shift or a bitwise operation. `x / 0` is 0, and `x % 0` is `x`.
    Binary(BinaryOp, Word, Word),
    Unary(UnaryOp, Word),
    /// `Eq`, `Ult` or `Slt`.
    Compare(IntPredicate, Word, Word),
    Select(Word, Word, Word),
    /// The bits from this one up.
    Extract(Word, u32),
    /// High and low.
    Concat(Word, Word),
    SignExtend(Word),
    /// Some function, of which nothing is known but that it is one.
    Apply(Name, Rc<[Word]>),
}

struct Entry {
    node: Node,
    width: u32,
    /// The bits that are surely 0, and those that are surely 1.
    sure: [Int; 2],
    /// It is, or is made of, a marked variable.
    is_marked: bool,
}

#[derive(Default)]
pub(crate) struct Formulas {
    nodes: RefCell<Vec<Entry>>,
    known: RefCell<FxHashMap<(Node, u32), Word>>,
    /// How many rewrites are under way, each within the one before.
    pub(super) depth: Cell<u32>,
}

impl Node {
    pub fn operands(&self) -> SmallVec<[Word; 3]> {
        match self {
            Node::Constant(_) | Node::Variable(_) => SmallVec::new(),
            Node::Sum(_, parts) => parts.iter().map(|(word, _)| *word).collect(),
            Node::Product(words) | Node::Apply(_, words) => words[..].into(),
            &Node::Binary(_, x, y) | &Node::Compare(_, x, y) | &Node::Concat(x, y) => smallvec![x, y],
            &Node::Unary(_, x) | &Node::Extract(x, _) | &Node::SignExtend(x) => smallvec![x],
            &Node::Select(condition, then, otherwise) => smallvec![condition, then, otherwise],
        }
    }
}

impl Formulas {
    pub(super) fn intern(&self, node: Node, width: u32) -> Word {
        let key = (node, width);
        if let Some(&known) = self.known.borrow().get(&key) {
            return known;
        }
        let (node, sure) = (key.0.clone(), self.sure_bits_of(&key.0, width));
        let word = if !matches!(node, Node::Constant(_)) && sure[0].or(&sure[1]).is_all_ones() {
            self.number(sure[1].clone())
        } else {
            let is_marked = node.operands().iter().any(|&operand| self.is_marked(operand));
            self.nodes.borrow_mut().push(Entry { node, width, sure, is_marked });
            Word(self.size() as u32 - 1)
        };
        self.known.borrow_mut().insert(key, word);
        word
    }

    pub(super) fn node(&self, word: Word) -> Node {
        self.nodes.borrow()[word.0 as usize].node.clone()
    }

    pub fn width_of(&self, word: Word) -> u32 {
        self.nodes.borrow()[word.0 as usize].width
    }

    pub(super) fn sure_bits(&self, word: Word) -> [Int; 2] {
        self.nodes.borrow()[word.0 as usize].sure.clone()
    }

    /// Only what moving, masking and choosing bits shows. It spares a walk through every choice.
    fn sure_bits_of(&self, node: &Node, width: u32) -> [Int; 2] {
        let both = |x: Word, y: Word, combine: &dyn Fn(usize, &Int, &Int) -> Int| {
            let (x, y) = (self.sure_bits(x), self.sure_bits(y));
            [0, 1].map(|bit| combine(bit, &x[bit], &y[bit]))
        };
        match *node {
            Node::Constant(ref int) => [int.not(), int.clone()],
            Node::Extract(x, low) => self.sure_bits(x).map(|bits| bits.extract(low, width)),
            Node::SignExtend(x) => self.sure_bits(x).map(|bits| bits.resize_signed(width)),
            Node::Concat(high, low) => both(high, low, &|_, high, low| high.concat(low)),
            Node::Select(_, then, otherwise) => both(then, otherwise, &|_, x, y| x.and(y)),
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or), x, y) => {
                both(x, y, &|bit, x, y| if (bit == 0) == (op == BinaryOp::And) { x.or(y) } else { x.and(y) })
            }
            _ => [Int::zero(width), Int::zero(width)],
        }
    }

    pub fn is_marked(&self, word: Word) -> bool {
        self.nodes.borrow()[word.0 as usize].is_marked
    }

    /// A variable that [`marked_in`](Formulas::marked_in) finds quickly.
    pub fn marked_variable(&self, width: u32) -> Word {
        let word = self.variable(width);
        self.nodes.borrow_mut()[word.0 as usize].is_marked = true;
        word
    }

    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub(super) fn all_words(&self) -> impl Iterator<Item = Word> {
        (0..self.size() as u32).map(Word)
    }

    pub fn variable(&self, width: u32) -> Word {
        self.intern(Node::Variable(self.size() as u32), width)
    }

    pub fn number(&self, int: Int) -> Word {
        let width = int.width();
        self.intern(Node::Constant(int), width)
    }

    pub fn truth(&self, holds: bool) -> Word {
        self.number(Int::from_bool(holds))
    }

    pub fn as_number(&self, word: Word) -> Option<Int> {
        if let Node::Constant(int) = self.node(word) { Some(int) } else { None }
    }

    pub fn is_false(&self, truth: Word) -> bool {
        self.as_number(truth).is_some_and(|int| int.is_zero())
    }

    pub fn is_true(&self, truth: Word) -> bool {
        self.as_number(truth).is_some_and(|int| int.is_one())
    }

    pub fn apply(&self, function: Name, args: &[Word], width: u32) -> Word {
        self.intern(Node::Apply(function, args.into()), width)
    }

    /// The words that these are made of, themselves included, operands first.
    pub(super) fn cone(&self, roots: &[Word]) -> Vec<Word> {
        self.cone_through(roots, |_| true)
    }

    pub(super) fn cone_through(&self, roots: &[Word], is_wanted: impl Fn(Word) -> bool) -> Vec<Word> {
        let (mut seen, mut waiting) = (FxHashSet::default(), roots.to_vec());
        while let Some(word) = waiting.pop() {
            if is_wanted(word) && seen.insert(word) {
                waiting.extend(self.node(word).operands());
            }
        }
        let mut cone = Vec::from_iter(seen);
        cone.sort();
        cone
    }

    pub fn variables_in(&self, roots: &[Word]) -> Vec<Word> {
        self.cone(roots).into_iter().filter(|&word| matches!(self.node(word), Node::Variable(_))).collect()
    }

    /// The marked variables that these words are made of.
    pub fn marked_in(&self, roots: &[Word]) -> Vec<Word> {
        let cone = self.cone_through(roots, |word| self.is_marked(word));
        cone.into_iter().filter(|&word| matches!(self.node(word), Node::Variable(_))).collect()
    }

    /// The words with others in the place of some that they are made of.
    pub fn substitute(&self, roots: &[Word], replacements: &[(Word, Word)]) -> Vec<Word> {
        let Some(first) = replacements.iter().map(|it| it.0).min() else { return roots.to_vec() };
        let are_marked = replacements.iter().all(|it| self.is_marked(it.0));
        let mut new: FxHashMap<Word, Word> = replacements.iter().copied().collect();
        for word in self.cone_through(roots, |word| word > first && (!are_marked || self.is_marked(word))) {
            let (node, of) = (self.node(word), |old: &Word| *new.get(old).unwrap_or(old));
            if !new.contains_key(&word) && node.operands().iter().any(|operand| of(operand) != *operand) {
                let operands: SmallVec<[Word; 3]> = node.operands().iter().map(of).collect();
                new.insert(word, self.rebuilt(&node, &operands, self.width_of(word)));
            }
        }
        roots.iter().map(|root| *new.get(root).unwrap_or(root)).collect()
    }
}
