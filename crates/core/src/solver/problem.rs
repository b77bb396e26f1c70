//! One question for the SAT solver, which grows until a model of its clauses is one of the formula.
//!
//! At first the solver knows nothing of the axioms, of wide products and divisions, nor that a function gives equal results
//! for equal arguments. Each is added where a model goes against it. So if there is no model, the formula has none.

use std::collections::hash_map::Entry;

use irlens_ir::{Int, Name};
use rustc_hash::FxHashMap;

use super::circuits::Bits;
use super::formulas::{Formulas, Node, Word};
use super::gates::Gates;
use super::{Answer, Model};
use crate::operation::BinaryOp;

/// Making a gate takes about as long as so many propagations, and so does evaluating a word.
const WORK_PER_GATE: u64 = 8;
const WORK_PER_WORD: u64 = 2;
/// A hard operation is told to agree with so many earlier ones of its kind before any model asks for it.
const MOST_KIN: usize = 8;

pub(super) struct Problem<'f> {
    formulas: &'f Formulas,
    gates: Gates,
    bits: FxHashMap<Word, Bits>,
    /// The variables and applications that have bits.
    free: Vec<Word>,
    /// The hard operations that have bits.
    hard: Vec<Word>,
    budget: u64,
    evaluated: u64,
}

impl<'f> Problem<'f> {
    pub fn new(formulas: &'f Formulas, budget: u64) -> Problem<'f> {
        Problem {
            formulas,
            gates: Gates::new(),
            bits: FxHashMap::default(),
            free: Vec::new(),
            hard: Vec::new(),
            budget,
            evaluated: 0,
        }
    }

    pub fn work_left(&self) -> u64 {
        self.budget.saturating_sub(
            self.gates.count * WORK_PER_GATE + self.evaluated * WORK_PER_WORD + self.gates.propagations(),
        )
    }

    /// Starts with the first of the wanted truths. None if the budget runs out.
    pub fn solve(&mut self, wanted: &[Word], cone: &[Word]) -> Option<Answer> {
        self.require(wanted[0])?;
        loop {
            if !self.gates.solve(self.gates.propagations() + self.work_left())? {
                return Some(Answer::Never);
            }
            self.evaluated += cone.len() as u64;
            let (model, conflicts) = self.model();
            let values = self.formulas.values_in(cone, &model);
            let broken = Vec::from_iter(wanted.iter().copied().filter(|truth| values[truth].is_zero()));
            if broken.is_empty() {
                return Some(Answer::Holds(model));
            }
            let unheard = Vec::from_iter(
                broken
                    .into_iter()
                    .filter(|truth| self.bits.get(truth).is_none_or(|bit| !self.gates.value(bit[0]))),
            );
            let is_refined = !unheard.is_empty() || !conflicts.is_empty();
            let wrong =
                Vec::from_iter(self.hard.iter().copied().filter(|&word| !is_refined && self.is_wrong(word)));
            conflicts.into_iter().for_each(|pair| self.agree(pair));
            unheard.into_iter().try_for_each(|truth| self.require(truth))?;
            wrong.into_iter().try_for_each(|word| self.expand(word))?;
            (self.work_left() > 0).then_some(())?;
        }
    }

    fn require(&mut self, truth: Word) -> Option<()> {
        for word in self.formulas.cone_through(&[truth], |word| !self.bits.contains_key(&word)) {
            let (node, width) = (self.formulas.node(word), self.formulas.width_of(word));
            let is_hard = self.hard_operation(word).is_some();
            let own = self.circuit(if is_hard { &Node::Variable(0) } else { &node }, width)?;
            self.bits.insert(word, own);
            if is_hard {
                let kin = self
                    .hard
                    .iter()
                    .rev()
                    .copied()
                    .filter(|&it| self.hard_operation(it) == self.hard_operation(word));
                Vec::from_iter(kin.take(MOST_KIN)).into_iter().for_each(|other| self.agree([word, other]));
                self.hard.push(word);
            }
            self.free.extend(matches!(node, Node::Variable(_) | Node::Apply(..)).then_some(word));
        }
        self.gates.require(&self.bits[&truth]);
        Some(())
    }

    fn circuit(&mut self, node: &Node, width: u32) -> Option<Bits> {
        let rows = match node {
            Node::Product(_)
            | Node::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem, ..) => width,
            Node::Sum(_, parts) => {
                parts.iter().map(|(_, factor)| factor.count_ones().min(factor.neg().count_ones())).sum()
            }
            _ => 1,
        };
        (u64::from(width) * u64::from(rows) * WORK_PER_GATE < self.work_left()).then_some(())?;
        Some(self.gates.circuit(
            node,
            &Vec::from_iter(node.operands().iter().map(|operand| &self.bits[operand])),
            width,
        ))
    }

    /// A wide product or division, with all that makes two of them the same function.
    fn hard_operation(&self, word: Word) -> Option<(BinaryOp, u32, usize)> {
        use BinaryOp::*;
        match (self.formulas.node(word), self.formulas.width_of(word)) {
            (_, ..=8) => None,
            (Node::Product(factors), width) => Some((Mul, width, factors.len())),
            (Node::Binary(op @ (UDiv | SDiv | URem | SRem), ..), width) => Some((op, width, 2)),
            _ => None,
        }
    }

    fn is_wrong(&self, hard: Word) -> bool {
        let node = self.formulas.node(hard);
        node.value(&self.numbers(&node), self.formulas.width_of(hard)) != self.number(hard)
    }

    fn expand(&mut self, word: Word) -> Option<()> {
        let real = self.circuit(&self.formulas.node(word), self.formulas.width_of(word))?;
        let same = self.gates.equal(&real, &self.bits[&word]);
        self.gates.require(&[same]);
        Some(())
    }

    /// Two applications of one function give equal results for equal arguments. Two factors may come in either order.
    fn agree(&mut self, [first, second]: [Word; 2]) {
        let arguments =
            |words: &[Word]| Vec::from_iter(words.iter().flat_map(|word| self.bits[word].iter().copied()));
        let (node, mut others) = (self.formulas.node(first), self.formulas.node(second).operands());
        let (own, mut orders) = (arguments(&node.operands()), vec![arguments(&others)]);
        others.reverse();
        orders.extend(matches!(node, Node::Product(_)).then(|| arguments(&others)));
        for other in orders {
            let clause =
                [!self.gates.equal(&own, &other), self.gates.equal(&self.bits[&first], &self.bits[&second])];
            self.gates.require(&clause);
        }
    }

    fn number(&self, word: Word) -> Int {
        let chunks = self.bits[&word].chunks(64).map(|bits| {
            Int::new(
                bits.len() as u32,
                bits.iter().rev().fold(0, |number, &bit| number << 1 | u64::from(self.gates.value(bit))),
            )
        });
        chunks.reduce(|low, high| high.concat(&low)).expect("a word has bits")
    }

    fn numbers(&self, node: &Node) -> Vec<Int> {
        node.operands().iter().map(|&operand| self.number(operand)).collect()
    }

    /// What the solver found, and the pairs of applications in which it gave a function two results.
    fn model(&self) -> (Model, Vec<[Word; 2]>) {
        let (mut model, mut conflicts) = (Model::default(), Vec::new());
        let mut first_with = FxHashMap::<(Name, u32, Vec<Int>), Word>::default();
        for &word in &self.free {
            let (node, number) = (self.formulas.node(word), self.number(word));
            let Node::Apply(name, _) = &node else {
                model.variables.insert(word, number);
                continue;
            };
            match first_with.entry((name.clone(), number.width(), self.numbers(&node))) {
                Entry::Occupied(first) => {
                    conflicts.extend((self.number(*first.get()) != number).then_some([*first.get(), word]))
                }
                Entry::Vacant(place) => {
                    model.define(place.key().clone(), || number);
                    place.insert(word);
                }
            }
        }
        (model, conflicts)
    }
}
