//! Sorting in place, with no recursion, no stack and no buffer.
//!
//! No index depends on the order being a total one, so a bad comparison cannot lead out of bounds.

use super::modify::rotate;
use super::unchecked::{element, exchange, mutable, part};
use kernel_macros::gpu_library;
use std::cmp::Ordering;

/// Up to this many elements are sorted by insertion.
const SHORT: usize = 20;

#[gpu_library]
fn insertion_sort<T, F: FnMut(&T, &T) -> bool>(slice: &mut [T], is_less: &mut F) {
    for next in 1..slice.len() {
        for step in 0..next {
            let at = next - step;
            if !is_less(element(slice, at), element(slice, at - 1)) {
                break;
            }
            exchange(slice, at, at - 1);
        }
    }
}

/// Moves the element at `parent` down a max-heap until no child is greater.
#[gpu_library]
fn sink<T, F: FnMut(&T, &T) -> bool>(heap: &mut [T], mut parent: usize, is_less: &mut F) {
    while parent < heap.len() / 2 {
        let mut child = 2 * parent + 1;
        if child + 1 < heap.len() && is_less(element(heap, child), element(heap, child + 1)) {
            child += 1;
        }
        if !is_less(element(heap, parent), element(heap, child)) {
            break;
        }
        exchange(heap, parent, child);
        parent = child;
    }
}

/// Heapsort, in O(n log n).
#[gpu_library]
fn unstable_sort<T, F: FnMut(&T, &T) -> bool>(slice: &mut [T], mut is_less: F) {
    let len = slice.len();
    if len <= SHORT {
        return insertion_sort(slice, &mut is_less);
    }
    for step in 0..len / 2 {
        sink(slice, len / 2 - 1 - step, &mut is_less);
    }
    for sorted in 1..len {
        exchange(slice, 0, len - sorted);
        sink(mutable(part(slice, 0, len - sorted)), 0, &mut is_less);
    }
}

/// Given two sorted runs, brings the `count` elements that sort first to the front. Each side is
/// then two sorted runs again.
#[gpu_library]
fn divide<T, F: FnMut(&T, &T) -> bool>(runs: &mut [T], count: usize, is_less: &mut F) {
    // Finding the seam again costs no more than the rotation, and saves keeping a stack of them.
    let mut seam = 1;
    while seam < runs.len() && !is_less(element(runs, seam), element(runs, seam - 1)) {
        seam += 1;
    }
    if seam >= runs.len() || count >= runs.len() {
        return;
    }
    // Bisects for how many of them the first run gives.
    let mut low = count - Ord::min(count, runs.len() - seam);
    let mut high = Ord::min(count, seam);
    while low < high {
        let taken = (low + high) / 2;
        if is_less(element(runs, seam + count - taken - 1), element(runs, taken)) {
            high = taken;
        } else {
            low = taken + 1;
        }
    }
    rotate(mutable(part(runs, low, seam + count - 2 * low)), seam - low);
}

/// A bottom-up merge sort that merges by rotations, in O(n log² n).
#[gpu_library]
fn stable_sort<T, F: FnMut(&T, &T) -> bool>(slice: &mut [T], mut is_less: F) {
    let len = slice.len();
    // The blocks of `merged` elements are being sorted, and each block of `size` has two runs.
    let (mut merged, mut size) = (SHORT, SHORT);
    loop {
        let mut start = 0;
        while start < len {
            let block = mutable(part(slice, start, Ord::min(size, len - start)));
            if size == SHORT {
                insertion_sort(block, &mut is_less);
            } else {
                divide(block, size / 2, &mut is_less);
            }
            start += size;
        }
        if size > SHORT {
            size /= 2;
        } else if merged < len {
            merged *= 2;
            size = merged;
        } else {
            return;
        }
    }
}

#[gpu_library]
fn select<T, F: FnMut(&T, &T) -> bool>(
    slice: &mut [T],
    index: usize,
    is_less: F,
) -> (&mut [T], &mut T, &mut [T]) {
    let len = slice.len();
    assert!(index < len, "partition_at_index index {index} greater than length of slice {len}");
    unstable_sort(slice, is_less);
    let (before, after) = (part(slice, 0, index), part(slice, index + 1, len - index - 1));
    (mutable(before), mutable(element(slice, index)), mutable(after))
}

#[gpu_library(SliceSortTwins)]
impl<T> [T] {
    fn sort(&mut self)
    where
        T: Ord,
    {
        stable_sort(self, |a, b| *a < *b);
    }

    fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        stable_sort(self, |a, b| compare(a, b).is_lt());
    }

    fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        stable_sort(self, |a, b| key(a) < key(b));
    }

    fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        unstable_sort(self, |a, b| *a < *b);
    }

    fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        unstable_sort(self, |a, b| compare(a, b).is_lt());
    }

    fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        unstable_sort(self, |a, b| key(a) < key(b));
    }

    fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T])
    where
        T: Ord,
    {
        select(self, index, |a, b| *a < *b)
    }

    fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(
        &mut self,
        index: usize,
        mut compare: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        select(self, index, |a, b| compare(a, b).is_lt())
    }

    fn select_nth_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(
        &mut self,
        index: usize,
        mut key: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        select(self, index, |a, b| key(a) < key(b))
    }
}
