//! Users' own impls of the iterator traits, under the library's adaptors.

use super::trace::Trace;
use kernel_runtime::prelude::*;
use std::iter::{Product, Sum};

/// Shows which of its methods is called.
#[gpu_device]
#[derive(Clone)]
struct Countdown {
    t: Trace,
    low: usize,
    high: usize,
}

#[gpu_device]
impl Iterator for Countdown {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.t.see('n');
        (self.low < self.high).then(|| {
            self.high -= 1;
            self.high
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.high - self.low, Some(self.high - self.low))
    }

    fn nth(&mut self, n: usize) -> Option<usize> {
        self.high = self.high.saturating_sub(self.t.see(n)).max(self.low);
        self.next()
    }

    fn fold<B, F>(self, init: B, f: F) -> B
    where
        Self: Sized,
        F: FnMut(B, Self::Item) -> B,
    {
        self.t.see('f');
        (self.low..self.high).rfold(init, f)
    }
}

#[gpu_device]
impl DoubleEndedIterator for Countdown {
    fn next_back(&mut self) -> Option<usize> {
        (self.low < self.high).then(|| {
            self.low += 1;
            self.t.see(self.low - 1)
        })
    }
}

#[gpu_device]
impl ExactSizeIterator for Countdown {}

#[gpu_device]
fn countdown(t: Trace) -> Countdown {
    Countdown { t, low: 0, high: t.below(10) }
}

/// Goes on after it has given `None`, and has no size hint.
#[gpu_device]
struct Flicker(Trace);

#[gpu_device]
impl Iterator for Flicker {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0.below(4).checked_sub(1)
    }
}

#[gpu_device]
impl ExactSizeIterator for Flicker {}

#[gpu_device]
#[derive(Clone, Copy)]
struct Pair(u32, u32);

#[gpu_device]
impl IntoIterator for Pair {
    type Item = u32;
    type IntoIter = core::array::IntoIter<u32, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.0, self.1].into_iter()
    }
}

#[gpu_device]
impl Sum for Pair {
    fn sum<I: Iterator<Item = Self>>(pairs: I) -> Self {
        pairs.fold(Pair(0, 0), |a, b| Pair(a.0 + b.0, a.1 + b.1))
    }
}

#[gpu_device]
impl<'a> Product<&'a Pair> for u32 {
    fn product<I: Iterator<Item = &'a Pair>>(pairs: I) -> u32 {
        pairs.flat_map(|pair| *pair).product()
    }
}

#[gpu_device]
fn total<T: Sum>(items: impl IntoIterator<Item = T>) -> T {
    items.into_iter().sum()
}

traced! { own_impls:
    overrides |t| {
        t.exactly(countdown(t).skip(t.below(3)).enumerate());
        t.forwards(countdown(t).step_by(1 + t.below(3)));
        t.forwards(countdown(t).map(|i| i + 1).filter(|i| i % 3 > 0).chain(countdown(t)));
        t.forwards(countdown(t).peekable());
        t.forwards(countdown(t).take(8).skip(t.below(2)).step_by(2).skip(t.below(2)));
        t.both_ways(countdown(t).rev().zip(countdown(t)));
    }
    not_fused |t| {
        t.forwards(Flicker(t).fuse());
        t.forwards(Flicker(t).chain(Flicker(t)));
        t.forwards(Flicker(t).take(t.below(9)));
        t.forwards(Flicker(t).flat_map(|_| Flicker(t)));
    }
    sums |t| {
        let pairs = t.digits().map(|digit| Pair(digit + 1, 2));
        t.see((total(pairs).0, total(pairs[0])));
        t.see(pairs[..t.below(5)].iter().product::<u32>());
        t.see(pairs.into_iter().map(Some).sum::<Option<Pair>>().map(|pair| pair.1));
    }
}

#[gpu_device]
fn length_is_a_lie(mut x: u64) -> u64 {
    if x % 2 == 0 { Flicker(Trace(&raw mut x)).len() as u64 } else { x }
}

agrees_with_rustc!(len_checks_the_size_hint: length_is_a_lie);
