//! The numbers that words come to.

use irlens_ir::Int;
use irlens_ir::Name;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::formulas::{Formulas, Node, Word};
use crate::operation::{Arithmetic, BinaryOp, Numbers};

/// A function's name, the width of its result, and its arguments.
pub(super) type Application = (Name, u32, Vec<Int>);

/// A number for some variables, and for some functions on some arguments. Any other is 0.
#[derive(Clone, Default)]
pub(crate) struct Model {
    pub variables: FxHashMap<Word, Int>,
    pub(super) functions: FxHashMap<Name, FxHashMap<(u32, Vec<Int>), Int>>,
}

impl Model {
    fn result(&self, (name, width, arguments): Application) -> Option<Int> {
        self.functions.get(&name)?.get(&(width, arguments)).cloned()
    }

    /// A result that it has already stays.
    pub(super) fn define(
        &mut self,
        (name, width, arguments): Application,
        result: impl FnOnce() -> Int,
    ) -> Int {
        self.functions.entry(name).or_default().entry((width, arguments)).or_insert_with(result).clone()
    }
}

impl Node {
    pub(super) fn value(&self, operands: &[Int], width: u32) -> Int {
        match (self, operands) {
            (Node::Constant(int), _) => int.clone(),
            (Node::Sum(constant, parts), _) => operands
                .iter()
                .zip(parts.iter())
                .fold(constant.clone(), |sum, (number, (_, factor))| sum.add(&number.mul(factor))),
            (Node::Product(_), _) => {
                operands.iter().fold(Int::one(width), |product, factor| product.mul(factor))
            }
            (Node::Binary(BinaryOp::URem | BinaryOp::SRem, ..), [x, y]) if y.is_zero() => x.clone(),
            (Node::Binary(BinaryOp::SDiv, ..), [x, y]) if y.is_all_ones() => x.neg(),
            (Node::Binary(op, ..), [x, y]) => Numbers.binary(*op, x, y),
            (Node::Unary(op, _), [x]) => Numbers.unary(*op, x),
            (Node::Compare(predicate, ..), [x, y]) => Numbers.compare(*predicate, x, y),
            (Node::Select(..), [condition, then, otherwise]) => Numbers.select(condition, then, otherwise),
            (Node::Extract(_, low), [x]) => x.extract(*low, width),
            (Node::Concat(..), [high, low]) => high.concat(low),
            (Node::SignExtend(_), [x]) => x.resize_signed(width),
            _ => Int::zero(width),
        }
    }
}

impl Formulas {
    pub fn evaluate(&self, words: &[Word], model: &Model) -> Vec<Int> {
        let values = self.values_in(&self.cone(words), model);
        words.iter().map(|word| values[word].clone()).collect()
    }

    pub fn holds(&self, truth: Word, model: &Model) -> bool {
        self.evaluate(&[truth], model)[0].is_one()
    }

    /// The model with another number for a variable, or for one application of a function. None for any other word.
    pub fn with_value(&self, model: &Model, word: Word, number: Int) -> Option<Model> {
        let mut changed = model.clone();
        match self.node(word) {
            Node::Variable(_) => changed.variables.insert(word, number),
            Node::Apply(name, arguments) => changed
                .functions
                .entry(name)
                .or_default()
                .insert((number.width(), self.evaluate(&arguments, model)), number),
            _ => return None,
        };
        Some(changed)
    }

    /// The number of every word that there is.
    pub fn all_values(&self, model: &Model) -> FxHashMap<Word, Int> {
        self.values_in(&Vec::from_iter(self.all_words()), model)
    }

    /// The words with the model's number for everything that does not depend on these variables.
    pub fn with_all_fixed_but(&self, free: &[Word], words: &[Word], model: &Model) -> Vec<Word> {
        let (cone, mut open) = (self.cone(words), FxHashSet::from_iter(free.iter().copied()));
        let (values, mut fixed) = (self.values_in(&cone, model), Vec::new());
        for word in cone {
            if self.node(word).operands().iter().any(|operand| open.contains(operand)) {
                open.insert(word);
            } else if !open.contains(&word) {
                fixed.push((word, self.number(values[&word].clone())));
            }
        }
        self.substitute(words, &fixed)
    }

    pub(super) fn values_in(&self, cone: &[Word], model: &Model) -> FxHashMap<Word, Int> {
        self.evaluate_cone(cone, |word, application| match application {
            Some(application) => model.result(application),
            None => model.variables.get(&word).cloned(),
        })
    }

    /// `free` gives the number of a variable, or of a function's application.
    pub(super) fn evaluate_cone(
        &self,
        cone: &[Word],
        mut free: impl FnMut(Word, Option<Application>) -> Option<Int>,
    ) -> FxHashMap<Word, Int> {
        let mut values = FxHashMap::<Word, Int>::with_capacity_and_hasher(cone.len(), Default::default());
        for &word in cone {
            let (node, width) = (self.node(word), self.width_of(word));
            let operands = Vec::from_iter(node.operands().iter().map(|operand| values[operand].clone()));
            let value = match node {
                Node::Variable(_) => free(word, None),
                Node::Apply(name, _) => free(word, Some((name, width, operands))),
                _ => Some(node.value(&operands, width)),
            };
            values.insert(word, value.unwrap_or_else(|| Int::zero(width)));
        }
        values
    }
}
