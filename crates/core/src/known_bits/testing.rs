//! Small numbers and abstract values, all of them.

use irlens_ir::Int;

use super::domain::{Facts, KnownBits};

pub(super) fn numbers(width: u32) -> Vec<Int> {
    (0..1 << width).map(|number| Int::new(width, number)).collect()
}

pub(super) fn all_bits(width: u32) -> impl Iterator<Item = KnownBits> {
    let with_zeros = move |zeros: Int| {
        numbers(width).into_iter().map(move |ones| KnownBits { zeros: zeros.clone(), ones })
    };
    numbers(width).into_iter().flat_map(with_zeros).filter(|bits| bits.zeros.and(&bits.ones).is_zero())
}

pub(super) fn members(facts: &Facts) -> Vec<Int> {
    numbers(facts.width()).into_iter().filter(|number| facts.admits(number)).collect()
}

/// Every way to take one item of each list.
pub(super) fn tuples<T>(lists: &[Vec<T>]) -> impl Iterator<Item = Vec<&T>> {
    (0..lists.iter().map(Vec::len).product()).map(move |mut rest: usize| {
        let pick = |list| {
            let list: &Vec<T> = list;
            let item = &list[rest % list.len()];
            rest /= list.len();
            item
        };
        lists.iter().map(pick).collect()
    })
}
