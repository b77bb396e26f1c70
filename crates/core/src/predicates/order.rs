//! The order in which values are renamed, and why "A dominates B" cannot give one.

use irlens_ir::{Block, Inst, Value, ValueKind};

use super::collect::Subject;
use super::events::Event;
use crate::context::Context;
use crate::report::Sink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Discovery,
    DfsIn,
    Dominance,
}

/// What decided whether one value comes before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// At least one is an argument. Arguments come first, by number.
    Argument,
    /// They are in one block.
    Position,
    /// Their blocks' DFS-in numbers.
    DfsIn(u32, u32),
    /// One's block dominates the other's.
    Dominance,
    /// Neither block dominates the other, so neither comes first.
    Unordered,
}

pub(super) fn arrange(
    cx: &Context,
    mut subjects: Vec<Subject>,
    order: Order,
    seed: u64,
    sink: &mut Sink<Event>,
) -> Vec<Subject> {
    let values = |subjects: &[Subject]| subjects.iter().map(|subject| subject.value).collect();
    if order != Order::Discovery && subjects.len() > 1 {
        shuffle(&mut subjects, seed);
        sink.emit(|| Event::Shuffled(values(&subjects)));
        subjects = merge_sort(subjects, |first, second| {
            let (first, second) = (first.value, second.value);
            let (is_before, reason) = comes_before(cx, order, first, second);
            sink.emit(|| Event::Compared { first, second, is_before, reason });
            is_before
        });
    }
    sink.emit(|| Event::Ordered(values(&subjects)));
    subjects
}

/// Draws 32-bit numbers, so that a seed gives one order on every platform.
fn shuffle<T>(items: &mut [T], seed: u64) {
    let mut dice = fastrand::Rng::with_seed(seed);
    for last in 1..items.len() {
        items.swap(last, dice.u32(..=last as u32) as usize);
    }
}

/// The standard library's sorts may panic on a comparator that is no order. This one just goes by
/// whatever it is told.
fn merge_sort<T>(items: Vec<T>, mut is_before: impl FnMut(&T, &T) -> bool) -> Vec<T> {
    let mut runs: std::collections::VecDeque<Vec<T>> = items.into_iter().map(|item| vec![item]).collect();
    while let Some(left) = runs.pop_front() {
        let Some(right) = runs.pop_front() else { return left };
        let mut merged = Vec::with_capacity(left.len() + right.len());
        let (mut left, mut right) = (left.into_iter().peekable(), right.into_iter().peekable());
        while let (Some(from_left), Some(from_right)) = (left.peek(), right.peek()) {
            merged.extend(if is_before(from_right, from_left) { right.next() } else { left.next() });
        }
        merged.extend(left.chain(right));
        runs.push_back(merged);
    }
    Vec::new()
}

pub(super) fn comes_before(cx: &Context, order: Order, first: Value, second: Value) -> (bool, Reason) {
    let (first_key, second_key) = (key(cx, first), key(cx, second));
    let (Some((first_in, first_block, _)), Some((second_in, second_block, _))) = (first_key.0, second_key.0)
    else {
        return (first_key < second_key, Reason::Argument);
    };
    let dominates = |upper, lower| cx.dominators().dominates(upper, lower);
    match order {
        _ if first_block == second_block => (first_key < second_key, Reason::Position),
        Order::Dominance if dominates(first_block, second_block) => (true, Reason::Dominance),
        Order::Dominance if dominates(second_block, first_block) => (false, Reason::Dominance),
        Order::Dominance => (false, Reason::Unordered),
        Order::DfsIn | Order::Discovery => (first_key < second_key, Reason::DfsIn(first_in, second_in)),
    }
}

/// Its block's DFS-in number, that block, and its instruction unless it is a merge.
type Definition = (u32, Block, Option<Inst>);

/// A total order that agrees with dominance: a dominator is entered before the blocks under it.
fn key(cx: &Context, value: Value) -> (Option<Definition>, u32, Value) {
    let function = cx.function();
    let place = function.home(value).map(|block| {
        (
            cx.dominators().dfs_numbers(block).map_or(u32::MAX, |(enter, _)| enter),
            block,
            function.definition(value),
        )
    });
    (place, if let ValueKind::Argument(number) = function[value].kind { number } else { u32::MAX }, value)
}

/// Values `[a, b, c]` where `a` dominates `c`, but `b` is unordered with both. A sort takes
/// unordered values to be equal, and so concludes `a = b = c` while it is told `a < c`.
pub(super) fn broken_law(cx: &Context, mut values: Vec<Value>) -> Option<[Value; 3]> {
    values.sort_by_key(|&value| key(cx, value));
    let dominates = |upper, lower| comes_before(cx, Order::Dominance, upper, lower).0;
    // In this order the values under one follow it directly. So a value that does not dominate its
    // follower is unordered with all later ones, and one that does not dominate the last is unordered with it.
    let (last, mut finished) = (*values.last()?, None);
    for pair in values.windows(2) {
        if !dominates(pair[0], pair[1]) {
            finished = finished.or(Some(pair[0]));
        } else if let Some(unordered) = finished.or((!dominates(pair[0], last)).then_some(last)) {
            return Some([pair[0], unordered, pair[1]]);
        }
    }
    None
}
