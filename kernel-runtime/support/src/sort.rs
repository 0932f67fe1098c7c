//! A sort that is compiled once. The standard one costs each user's build a tenth of a second for each
//! closure that it is given.

use std::cmp::Ordering;

/// As the slice's method of this name, for code that is not hot.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let swaps = swaps(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An earlier place has been filled, and what it held went where its swap says.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[test]
fn it_agrees_with_the_standard_sort() {
    for seed in 0..2000_u32 {
        let draw = |index: u32| {
            ((seed * 77 + index).wrapping_mul(0x9e37_79b9).rotate_left(seed) % 9, index)
        };
        let mut ours = Vec::from_iter((0..seed % 40).map(draw));
        let mut expected = ours.clone();
        expected.sort_by_key(|it| it.0);
        sort_by_key(&mut ours, |it| it.0);
        assert_eq!(ours, expected);
    }
}
