//! Random expressions, as words and as gates, against the same operations on numbers.

use fastrand::Rng;
use irlens_ir::{Int, IntPredicate};

use super::formulas::Node;
use super::gates::Gates;
use super::{Answer, Budget, Formulas, Model, Word};
use crate::operation::BinaryOp::*;
use crate::operation::{Arithmetic, Numbers, UnaryOp};
use crate::testing::random::interesting;
use crate::testing::seeds;

/// The same for any arithmetic, given the same dice. Divisors are odd and positive.
fn expression<A: Arithmetic>(on: &A, leaves: &[A::Number], dice: &mut Rng) -> A::Number {
    let (mut pool, width) = (leaves.to_vec(), on.width(&leaves[0]));
    pool.extend([(); 2].map(|()| on.constant(interesting(dice, width))));
    for _ in 0..8 {
        let [x, y, z] = [(); 3].map(|()| pool[dice.usize(..pool.len())].clone());
        let (signed, other_width) = (dice.bool(), dice.u32(1..2 * width));
        pool.push(match dice.u8(..10) {
            0..=3 => on.binary([Add, Sub, Mul, Shl, LShr, AShr, And, Or, Xor][dice.usize(..9)], &x, &y),
            4 => {
                let positive = on.binary(And, &y, &on.constant(Int::signed_max(width)));
                let (divisor, op) = (
                    on.binary(Or, &positive, &on.constant(Int::one(width))),
                    [UDiv, SDiv, URem, SRem][dice.usize(..4)],
                );
                let result = on.binary(op, &x, &divisor);
                if signed { on.binary(Mul, &result, &divisor) } else { result }
            }
            5 => on.select(&on.compare(IntPredicate::ALL[dice.usize(..10)], &x, &y), &z, &x),
            6 => {
                on.resize(&on.overflows([Add, Sub, Mul][dice.usize(..3)], signed, &x, &y), width, dice.bool())
            }
            7 => on.resize(&on.resize(&x, other_width, signed), width, dice.bool()),
            8 => on.binary(Xor, &x, &on.constant(Int::all_ones(width))),
            _ => {
                let counts = [
                    UnaryOp::LeadingZeros { zero_is_poison: false },
                    UnaryOp::TrailingZeros { zero_is_poison: false },
                ];
                on.unary(
                    [UnaryOp::Abs, UnaryOp::CountOnes, UnaryOp::ReverseBits, counts[0], counts[1]]
                        [dice.usize(..5)],
                    &x,
                )
            }
        });
    }
    pool[leaves.len() + 2..]
        .iter()
        .fold(leaves[0].clone(), |all, part| on.binary([Add, Xor][dice.usize(..2)], &all, part))
}

/// With constants for its variables, a circuit folds to its value.
fn by_gates(formulas: &Formulas, root: Word, model: &Model) -> Int {
    let (mut gates, mut bits) = (Gates::new(), rustc_hash::FxHashMap::default());
    for word in formulas.cone(&[root]) {
        let node =
            model.variables.get(&word).map_or(formulas.node(word), |number| Node::Constant(number.clone()));
        let own = gates.circuit(
            &node,
            &Vec::from_iter(node.operands().iter().map(|it| &bits[it])),
            formulas.width_of(word),
        );
        bits.insert(word, own);
    }
    let digits: String =
        bits[&root].iter().rev().map(|&bit| if bit == gates.always { '1' } else { '0' }).collect();
    Int::parse(formulas.width_of(root), &digits, 2).unwrap()
}

#[test]
fn words_and_gates_compute_what_numbers_do() {
    for seed in seeds(1500) {
        let (formulas, mut dice) = (Formulas::default(), Rng::with_seed(seed));
        let width = [2, 3, 5, 8, 13, 70][dice.usize(..6)];
        let variables = [(); 2].map(|()| formulas.variable(width));
        let root = expression(&formulas, &variables, &mut Rng::with_seed(seed));
        let numbers = [(); 2].map(|()| interesting(&mut dice, width));
        let expected = expression(&Numbers, &numbers, &mut Rng::with_seed(seed));
        let model =
            Model { variables: variables.into_iter().zip(numbers.clone()).collect(), ..Model::default() };
        assert_eq!(formulas.evaluate(&[root], &model)[0], expected, "seed {seed}");
        assert_eq!(by_gates(&formulas, root, &model), expected, "seed {seed}");
        let replacements = [0, 1].map(|place| (variables[place], formulas.number(numbers[place].clone())));
        assert_eq!(
            formulas.as_number(formulas.substitute(&[root], &replacements)[0]),
            Some(expected),
            "seed {seed}"
        );
    }
}

#[test]
fn the_search_agrees_with_trying_every_number() {
    let mut impossible = 0;
    for seed in seeds(150) {
        let formulas = Formulas::default();
        let x = formulas.variable(9);
        let (root, wanted) = (expression(&formulas, &[x], &mut Rng::with_seed(seed)), Int::new(9, seed * 37));
        let truth = formulas.compare(IntPredicate::Eq, &root, &formulas.number(wanted.clone()));
        let exists = (0..512)
            .any(|number| expression(&Numbers, &[Int::new(9, number)], &mut Rng::with_seed(seed)) == wanted);
        match formulas.satisfy(truth, &[], &mut Budget(10_000_000)) {
            Answer::Holds(model) => assert!(formulas.holds(truth, &model), "seed {seed}"),
            Answer::Never => assert!(!exists, "seed {seed}"),
            Answer::OutOfBudget => panic!("seed {seed}"),
        }
        impossible += u32::from(!exists);
    }
    assert!(impossible > 20, "{impossible}");
}

#[test]
fn polynomials_need_no_search() {
    let formulas = Formulas::default();
    let [x, y, z] = [(); 3].map(|()| formulas.variable(64));
    let of = |op, x: Word, y: Word| formulas.binary(op, &x, &y);
    assert_eq!(of(Mul, x, of(Add, y, z)), of(Add, of(Mul, z, x), of(Mul, x, y)));
    assert_eq!(of(Sub, x, of(Mul, of(SDiv, x, y), y)), of(SRem, x, y));
}
