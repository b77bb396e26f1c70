//! Stable sorting that costs the page little to download.
//!
//! The standard library's sorts compile to some 4 KB of wasm for each element type and comparison.
//! In wasm these share one sort of indices instead. Both are stable, so they give the same order.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.arrange_by(|left, right| key(left).cmp(&key(right)));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if cfg!(target_arch = "wasm32") { sort_by_indices(self, compare) } else { self.sort_by(compare) }
    }
}

fn sort_by_indices<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (one, other) in swaps(items.len(), &|left, right| compare(&items[left], &items[right])) {
        items.swap(one, other);
    }
}

/// The exchanges that put `count` items in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&left, &right| compare(left, right));
    let mut swaps = Vec::new();
    for start in 0..count {
        // Round a cycle of the permutation, each exchange settles one place.
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::sort_by_indices;

    #[test]
    fn sorting_by_indices_is_the_stable_sort() {
        const KEYS: usize = 4;
        for length in 0..=6 {
            for code in 0..KEYS.pow(length) {
                let mut items: Vec<_> =
                    (0..length).map(|place| (code / KEYS.pow(place) % KEYS, place)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|&(key, _)| key);
                sort_by_indices(&mut items, |left, right| left.0.cmp(&right.0));
                assert_eq!(items, expected);
            }
        }
    }
}
