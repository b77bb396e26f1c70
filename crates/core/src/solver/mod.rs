//! Decides whether a formula over fixed-width numbers can be true.
//!
//! A [`Formulas`] is a graph of words in which equal expressions are one node. It keeps them in a normal form, since a
//! SAT solver alone cannot even see that multiplication commutes. What is left is turned into [`gates`] and given to
//! batsat. Work is counted in propagations, so an answer is the same on every machine.
//!
//! See Kroening and Strichman's "Decision Procedures", chapter 6.

mod circuits;
mod evaluate;
mod formulas;
mod gates;
mod problem;
mod rewrite;
mod search;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use self::evaluate::Model;
pub(crate) use self::formulas::{Formulas, Word};
pub(crate) use self::search::{Answer, Budget};
