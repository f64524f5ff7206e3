//! Stable sorting for the code that the macro runs.
//!
//! `slice::sort_by` is compiled afresh for each caller, and every user's first build would pay for
//! twenty copies. These functions share one.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// As `slice::sort_by`.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..items.len() {
        // Walks one cycle of the permutation, and marks each place as done.
        let mut at = start;
        while sources[at] != start {
            items.swap(at, sources[at]);
            at = core::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
}

/// As `slice::sort_by_key`.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// The `items` in order, each once.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    by(&mut items, T::cmp);
    items.dedup();
    items
}

/// For each place, the position of the item that belongs there.
fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..length);
    order.sort_by(|a, b| compare(*a, *b));
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_sort_on_every_list_of_up_to_six() {
        for length in 0..=6 {
            for number in 0..6_usize.pow(length) {
                let item = |place| (number / 6_usize.pow(place) % 6, place);
                let mut ours = Vec::from_iter((0..length).map(item));
                let mut standard = ours.clone();
                by_key(&mut ours, |item| item.0);
                standard.sort_by_key(|item| item.0);
                assert_eq!(ours, standard);
            }
        }
        assert_eq!(distinct(Vec::from([2, 1, 2, 0, 1])), [0, 1, 2]);
    }
}
