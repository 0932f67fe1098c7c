//! Adaptors reach the same overrides of a user's iterator as `core`'s do.

use super::trace::Trace;
use crate::digest::Digest;
use kernel_runtime::prelude::*;
use std::ops::Range;

/// A range that records which of its methods is called.
#[gpu_device]
struct Spy(Trace, Range<usize>);

#[gpu_device]
impl Iterator for Spy {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0.see(('a', self.1.next())).1
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.1.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<usize> {
        self.0.see(('b', self.1.nth(n))).1
    }

    fn count(self) -> usize {
        self.0.see(('c', self.1.count())).1
    }

    fn last(self) -> Option<usize> {
        self.0.see(('d', self.1.last())).1
    }

    fn fold<B, F: FnMut(B, usize) -> B>(self, init: B, f: F) -> B {
        self.0.see('e');
        self.1.fold(init, f)
    }

    fn find<P: FnMut(&usize) -> bool>(&mut self, predicate: P) -> Option<usize> {
        self.0.see(('f', self.1.find(predicate))).1
    }

    fn find_map<B, F: FnMut(usize) -> Option<B>>(&mut self, f: F) -> Option<B> {
        self.0.see('g');
        self.1.find_map(f)
    }
}

#[gpu_device]
impl DoubleEndedIterator for Spy {
    fn next_back(&mut self) -> Option<usize> {
        self.0.see(('h', self.1.next_back())).1
    }

    fn nth_back(&mut self, n: usize) -> Option<usize> {
        self.0.see(('i', self.1.nth_back(n))).1
    }

    fn rfold<B, F: FnMut(B, usize) -> B>(self, init: B, f: F) -> B {
        self.0.see('j');
        self.1.rfold(init, f)
    }

    fn rfind<P: FnMut(&usize) -> bool>(&mut self, predicate: P) -> Option<usize> {
        self.0.see(('k', self.1.rfind(predicate))).1
    }
}

#[gpu_device]
impl ExactSizeIterator for Spy {}

#[gpu_device]
fn spy(t: Trace) -> Spy {
    Spy(t, 0..t.below(7))
}

#[gpu_device]
fn search<I: Iterator<Item: Digest>>(t: Trace, mut items: I) {
    if t.below(2) == 0 {
        t.see(items.find(|_| t.below(3) == 0));
    }
    t.forwards(items);
}

#[gpu_device]
fn search_both_ends<I: DoubleEndedIterator<Item: Digest>>(t: Trace, mut items: I) {
    match t.below(3) {
        0 => _ = t.see(items.find(|_| t.below(3) == 0)),
        1 => _ = t.see(items.rfind(|_| t.below(3) == 0)),
        _ => {}
    }
    t.both_ways(items);
}

/// Takes an item from each end, and folds the rest.
#[gpu_device]
fn step_and_fold(t: Trace, mut items: impl DoubleEndedIterator<Item = usize>) {
    t.see((items.next(), items.next_back()));
    t.see(if t.below(2) == 0 { items.sum::<usize>() } else { items.rev().sum() });
}

traced! { as_in_core:
    reversed |t| { search_both_ends(t, spy(t).rev()); }
    mapped |t| { search_both_ends(t, spy(t).map(|i| i + 1).inspect(|&i| _ = t.see(i)).enumerate()); }
    filtered |t| { step_and_fold(t, spy(t).filter(|i| i % 3 > 0)); }
    filtered_and_mapped |t| { step_and_fold(t, spy(t).filter_map(|i| i.checked_sub(2))); }
    fused |t| { search_both_ends(t, spy(t).fuse()); }
    chained |t| { search_both_ends(t, spy(t).chain(spy(t))); }
    peeked |t| {
        let mut items = spy(t).peekable();
        if t.below(2) == 0 {
            t.see(items.peek());
        }
        t.both_ways(items);
    }
    taken |t| { t.both_ways(spy(t).take(t.below(6))); }
    skipped |t| { t.both_ways(spy(t).skip(t.below(3))); }
    stepped |t| { t.both_ways(spy(t).step_by(1 + t.below(3))); }
    zipped |t| { search_both_ends(t, spy(t).zip(spy(t))); }
    flattened |t| { search_both_ends(t, spy(t).flat_map(|_| spy(t))); }
    borrowed |t| { search_both_ends(t, &mut spy(t)); }
    skipped_while |t| { t.see(spy(t).skip_while(|&i| i < 2).sum::<usize>()); }
    taken_while |t| { search(t, spy(t).take_while(|&i| i < 4)); }
    mapped_while |t| { search(t, spy(t).map_while(|i| 4_usize.checked_sub(i))); }
    scanned |t| { search(t, spy(t).scan(0, |_, i| 4_usize.checked_sub(i))); }
}
