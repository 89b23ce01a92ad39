//! Stable sorting through one copy of the algorithm. `slice::sort_by` is compiled afresh for each call,
//! at about 4 KB of wasm a time.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (here, there) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(here, there);
        }
    }
}

/// `collect` for B-trees, whose own `collect` brings in another copy of the sort.
pub fn tree<T, Tree: Default + Extend<T>>(items: impl Iterator<Item = T>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

/// For each place in turn, the place to swap it with.
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut wanted: Vec<usize> = (0..length).collect();
    let (mut place_of, mut item_at) = (wanted.clone(), wanted.clone());
    wanted.sort_by(|a, b| compare(*a, *b));
    for (here, item) in wanted.iter_mut().enumerate() {
        let (there, displaced) = (place_of[*item], item_at[here]);
        (place_of[displaced], item_at[there], *item) = (there, displaced, there);
    }
    wanted
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn gives_the_order_of_a_stable_sort() {
        for number in 0..4_usize.pow(6) {
            let mut ours: Vec<_> = (0..6).map(|place| ((number >> (2 * place)) % 4, place)).collect();
            let mut theirs = ours.clone();
            ours.order_by_key(|pair| pair.0);
            theirs.sort_by_key(|pair| pair.0);
            assert_eq!(ours, theirs);
        }
    }
}
