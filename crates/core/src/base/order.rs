//! Sorting that keeps the page small.
//!
//! The standard library compiles a whole sort for each type and closure, and another for each iterator that is
//! collected into a `BTreeSet` or a `BTreeMap`. These share one. `clippy.toml` forbids the slice's own methods.

use std::cmp::Ordering;

/// Like the slice's `sort` methods: stable, and O(n log n).
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (one, other) in swaps_to_sort(self.len(), &|one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// Like `collect`, for a `BTreeSet` or a `BTreeMap`.
pub trait Gather: Iterator + Sized {
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> Gather for I {}

#[expect(clippy::disallowed_methods, reason = "this is the one sort")]
fn swaps_to_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    // For each place, where its item is before any swap.
    let mut origins: Vec<usize> = (0..count).collect();
    origins.sort_by(|one, other| compare(*one, *other));
    let mut swaps = Vec::with_capacity(count);
    for start in 0..count {
        // Follows one cycle of moves, and marks each of its places as settled.
        let mut place = start;
        loop {
            let origin = std::mem::replace(&mut origins[place], place);
            if origin == start {
                break;
            }
            swaps.push((place, origin));
            place = origin;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::proptest;

    use super::Order;

    proptest! {
        #[test]
        #[expect(clippy::disallowed_methods)]
        fn agrees_with_the_standard_stable_sort(items: Vec<(u8, u8)>) {
            let (mut ours, mut standard) = (items.clone(), items);
            ours.order_by_key(|item| item.0 % 8);
            standard.sort_by_key(|item| item.0 % 8);
            assert_eq!(ours, standard);
        }
    }
}
