//! `Iterator`. Users may override any method, so all of them are in this one trait.

use super::SizeHint;
use super::adaptors::{
    Chained, Cycling, Flattened, Fused, While, With, skipping, stepping, zipping,
};
use super::compare::{lengths_differ, lexicographic};
use super::fallible::Fallible;
use super::promise::{COUNTED, PURE, TRUSTED};
use crate::device_lib::library::model::from_model;
use kernel_macros::gpu_library;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::iter::{
    Chain, Cloned, Copied, Cycle, Enumerate, Filter, FilterMap, FlatMap, Flatten, Fuse, Inspect,
    Map, MapWhile, Peekable, Product, Rev, Scan, Skip, SkipWhile, StepBy, Sum, Take, TakeWhile,
    Zip,
};

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated over in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl Iterator`"
)]
pub trait IteratorTwin: Iterator + Sized {
    /// Flags from the `promise` module. The compiler prunes the branches that test them.
    const ON_GPU_PROMISES: u8 = 0;
    const ON_GPU_IS_TRUSTED: bool = Self::ON_GPU_PROMISES & TRUSTED != 0;
    const ON_GPU_IS_COUNTED: bool = Self::ON_GPU_PROMISES & COUNTED != 0;
    const ON_GPU_IS_PURE: bool = Self::ON_GPU_PROMISES & PURE != 0;
    /// Whether nothing can tell `nth(0)` from `next`. A user's iterator may override either.
    const ON_GPU_NTH_0_IS_NEXT: bool = Self::ON_GPU_IS_TRUSTED;

    /// An impl has either this, as users' do, or the two halves below.
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_spent() { None } else { self.next_unless_spent() }
    }

    /// True only if `next` would do nothing but give `None`. A `for` loop asks this first, so that
    /// the other half can be always `Some`: NVRTC neither unrolls a loop that ends on an `Option`,
    /// nor keeps track of which memory its item points to.
    fn is_spent(&self) -> bool {
        false
    }

    /// `next`, once `is_spent` has said no.
    fn next_unless_spent(&mut self) -> Option<Self::Item> {
        self.next()
    }

    /// Whether `leap` would leave a valid iterator. If not, there are too few items for it.
    fn can_leap(&self, count: usize) -> bool {
        true
    }

    /// Skips items of a pure iterator. Its counter may overshoot the end, which saves a test.
    fn leap(&mut self, count: usize) {
        if count > 0 {
            self.nth(count - 1);
        }
    }

    fn size_hint(&self) -> SizeHint {
        (0, None)
    }

    fn nth(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next()?;
            if n == 0 {
                return Some(item);
            }
            n -= 1;
        }
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn step_by(self, step: usize) -> StepBy<Self> {
        stepping(self, step)
    }

    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        from_model(Chained { first: self.fuse(), second: other.into_iter().fuse() })
    }

    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        zipping(self, other.into_iter())
    }

    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {
        from_model(With { inner: self, state: f })
    }

    fn filter<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> Filter<Self, P> {
        from_model(With { inner: self, state: predicate })
    }

    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {
        from_model(With { inner: self, state: f })
    }

    fn enumerate(self) -> Enumerate<Self> {
        from_model(With { inner: self, state: 0_usize })
    }

    fn peekable(self) -> Peekable<Self> {
        from_model(With { inner: self, state: None })
    }

    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> SkipWhile<Self, P> {
        from_model(While { inner: self, predicate, has_failed: false })
    }

    fn take_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> TakeWhile<Self, P> {
        from_model(While { inner: self, predicate, has_failed: false })
    }

    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, predicate: P) -> MapWhile<Self, P> {
        from_model(With { inner: self, state: predicate })
    }

    fn skip(self, count: usize) -> Skip<Self> {
        skipping(self, count)
    }

    fn take(self, count: usize) -> Take<Self> {
        from_model(With { inner: self, state: count })
    }

    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(
        self,
        state: S,
        f: F,
    ) -> Scan<Self, S, F> {
        from_model(With { inner: self, state: (state, f) })
    }

    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F> {
        from_model(self.map(f).flatten())
    }

    fn flatten(self) -> Flatten<Self>
    where
        Self::Item: IntoIterator,
    {
        from_model(Flattened { outer: self.fuse(), front: None, back: None })
    }

    fn fuse(self) -> Fuse<Self> {
        from_model(Fused { inner: self, is_over: false })
    }

    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> {
        from_model(With { inner: self, state: f })
    }

    fn rev(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
        from_model(With { inner: self, state: () })
    }

    fn copied<'a, T: Copy + 'a>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
        from_model(With { inner: self, state: () })
    }

    fn cloned<'a, T: Clone + 'a>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
        from_model(With { inner: self, state: () })
    }

    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
        from_model(Cycling { current: self.clone(), original: self })
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut total: B, mut f: F) -> B {
        for item in self {
            total = f(total, item);
        }
        total
    }

    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Fallible<B>>(
        &mut self,
        mut total: B,
        mut f: F,
    ) -> R {
        for item in self {
            match f(total, item).into_success() {
                Ok(value) => total = value,
                Err(failure) => return failure,
            }
        }
        R::succeed(total)
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut f: F) {
        self.fold((), move |(), item| f(item))
    }

    fn try_for_each<F: FnMut(Self::Item) -> R, R: Fallible<()>>(&mut self, mut f: F) -> R {
        self.try_fold((), move |(), item| f(item))
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        f: F,
    ) -> Option<Self::Item> {
        let first = self.next()?;
        Some(self.fold(first, f))
    }

    fn count(self) -> usize {
        if Self::ON_GPU_IS_PURE {
            return self.size_hint().0;
        }
        self.fold(0_usize, |count, _| count + 1)
    }

    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }

    fn sum<S: Sum<Self::Item>>(self) -> S {
        Sum::sum(self)
    }

    fn product<P: Product<Self::Item>>(self) -> P {
        Product::product(self)
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        for item in self {
            if let Some(found) = f(item) {
                return Some(found);
            }
        }
        None
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        for item in self {
            if predicate(&item) {
                return Some(item);
            }
        }
        None
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        for item in self {
            if f(item) {
                return true;
            }
        }
        false
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        for item in self {
            if !f(item) {
                return false;
            }
        }
        true
    }

    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize> {
        let mut index = 0_usize;
        for item in self {
            if predicate(item) {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        let len = ExactSizeIterator::len(&*self);
        let from_end = self.rev().position(predicate)?;
        Some(len - 1 - from_end)
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut order: F,
    ) -> Option<Self::Item> {
        self.reduce(move |a, b| if let Greater = order(&a, &b) { a } else { b })
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut order: F,
    ) -> Option<Self::Item> {
        self.reduce(move |a, b| if let Greater = order(&a, &b) { b } else { a })
    }

    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(|a, b| Ord::cmp(a, b))
    }

    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(|a, b| Ord::cmp(a, b))
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(move |item| (key(&item), item)).max_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(move |item| (key(&item), item)).min_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    fn cmp<I: IntoIterator<Item = Self::Item>>(self, other: I) -> Ordering
    where
        Self::Item: Ord,
    {
        let order = lexicographic(self, other.into_iter(), |a, b| Some(Ord::cmp(&a, &b)));
        if let Some(order) = order { order } else { Equal }
    }

    fn partial_cmp<I: IntoIterator>(self, other: I) -> Option<Ordering>
    where
        Self::Item: PartialOrd<I::Item>,
    {
        lexicographic(self, other.into_iter(), |a, b| PartialOrd::partial_cmp(&a, &b))
    }

    fn eq<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        let other = other.into_iter();
        !lengths_differ(&self, &other)
            && matches!(
                lexicographic(self, other, |a, b| if a == b { Some(Equal) } else { None }),
                Some(Equal)
            )
    }

    fn ne<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        !self.eq(other)
    }

    fn lt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        matches!(self.partial_cmp(other), Some(Less))
    }

    fn le<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        matches!(self.partial_cmp(other), Some(Less | Equal))
    }

    fn gt<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        matches!(self.partial_cmp(other), Some(Greater))
    }

    fn ge<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialOrd<I::Item>,
    {
        matches!(self.partial_cmp(other), Some(Greater | Equal))
    }

    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(mut self, mut in_order: F) -> bool {
        let Some(mut previous) = self.next() else { return true };
        self.all(move |item| {
            let is_in_order = in_order(&previous, &item);
            previous = item;
            is_in_order
        })
    }

    fn is_sorted(self) -> bool
    where
        Self::Item: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }

    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K: PartialOrd>(self, key: F) -> bool {
        self.map(key).is_sorted()
    }
}
