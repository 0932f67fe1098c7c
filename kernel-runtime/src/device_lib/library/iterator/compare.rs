//! Comparing two iterators item by item.

use kernel_macros::gpu_library;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The order of the first pair that is not equal, or else of the lengths.
#[gpu_library]
pub fn lexicographic<A: Iterator, B: Iterator, F: FnMut(A::Item, B::Item) -> Option<Ordering>>(
    left: A,
    mut right: B,
    mut order: F,
) -> Option<Ordering> {
    for item in left {
        let Some(partner) = right.next() else { return Some(Greater) };
        match order(item, partner) {
            Some(Equal) => {}
            decided => return decided,
        }
    }
    Some(if let Some(_) = right.next() { Less } else { Equal })
}

/// True only where both lengths are promised, in which case `eq` looks at no item.
#[gpu_library]
pub fn lengths_differ<A: Iterator, B: Iterator>(left: &A, right: &B) -> bool {
    if !A::ON_GPU_IS_TRUSTED || !B::ON_GPU_IS_TRUSTED {
        return false;
    }
    match (left.size_hint().1, right.size_hint().1) {
        (Some(left), Some(right)) => left != right,
        (None, None) => false,
        _ => true,
    }
}
