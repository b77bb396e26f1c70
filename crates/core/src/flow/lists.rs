//! A list for each of many keys, in two allocations.

use std::marker::PhantomData;
use std::ops::Index;

use cranelift_entity::EntityRef;

pub(crate) struct Lists<K, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    keys: PhantomData<K>,
}

impl<K: EntityRef, T: Copy> Lists<K, T> {
    /// Groups items by key. Each list keeps the order of `pairs`.
    pub fn new(key_count: usize, pairs: &[(K, T)]) -> Lists<K, T> {
        let mut starts = vec![0; key_count + 1];
        for (key, _) in pairs {
            starts[key.index()] += 1;
        }
        for key in 0..key_count {
            starts[key + 1] += starts[key];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key.index()] -= 1;
            items[starts[key.index()] as usize] = item;
        }
        Lists { starts, items, keys: PhantomData }
    }
}

impl<K: EntityRef, T> Index<K> for Lists<K, T> {
    type Output = [T];

    fn index(&self, key: K) -> &[T] {
        &self.items[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}
