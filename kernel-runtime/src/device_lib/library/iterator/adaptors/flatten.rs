//! `flatten` and `flat_map`.

use super::added;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::TRUSTED;
use crate::device_lib::library::iterator::traits::IntoIteratorTwin;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{FlatMap, Flatten, Fuse, Map};

/// The model of `Flatten`, with the iterator that each end has reached.
#[gpu_library]
pub struct Flattened<I, U> {
    pub outer: Fuse<I>,
    pub front: Option<U>,
    pub back: Option<U>,
}

models! {
    [I: Iterator<Item: IntoIterator>] Flatten<I> => Flattened<I, <I::Item as IntoIterator>::IntoIter>;
    [I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U] FlatMap<I, U, F> => Flatten<Map<I, F>>;
}

#[gpu_library]
impl<I: Iterator<Item = U>, U: IntoIterator> Iterator for Flatten<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;
    const ON_GPU_PROMISES: u8 = match <U as IntoIteratorTwin>::ON_GPU_SIZE_HINT {
        (lower, Some(upper)) if lower == upper => I::ON_GPU_PROMISES & TRUSTED,
        _ => 0,
    };

    fn next_unless_spent(&mut self) -> Option<U::Item> {
        let Flattened { outer, front, back } = model_mut(self);
        if let Some(item) = take_or_clear(front, |front| front.next()) {
            return Some(item);
        }
        for group in outer {
            let mut group = group.into_iter();
            if let Some(item) = group.next() {
                *front = Some(group);
                return Some(item);
            }
        }
        take_or_clear(back, |back| back.next())
    }

    fn size_hint(&self) -> SizeHint {
        let Flattened { outer, front, back } = model(self);
        let ((fewest, most), (lower, upper)) = (outer.size_hint(), U::ON_GPU_SIZE_HINT);
        let upper = match (most, upper) {
            (Some(0), _) => Some(0),
            (Some(most), Some(upper)) => most.checked_mul(upper),
            _ => None,
        };
        added((fewest.saturating_mul(lower), upper), added(hint_of(front), hint_of(back)))
    }

    fn fold<A, G: FnMut(A, U::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let Flattened { outer, front, back } = into_model(self);
        if let Some(front) = front {
            total = front.fold(total, &mut g);
        }
        total = outer.fold(total, |total, group| group.into_iter().fold(total, &mut g));
        if let Some(back) = back { back.fold(total, &mut g) } else { total }
    }

    fn count(self) -> usize {
        let Flattened { outer, front, back } = into_model(self);
        let front = if let Some(front) = front { front.count() } else { 0 };
        let count = outer.fold(front, |count, group| count + group.into_iter().count());
        count + if let Some(back) = back { back.count() } else { 0 }
    }

    fn last(self) -> Option<U::Item> {
        let Flattened { outer, front, back } = into_model(self);
        let front = if let Some(front) = front { front.last() } else { None };
        let last = outer.fold(front, |last, group| group.into_iter().last().or(last));
        if let Some(back) = back { back.last().or(last) } else { last }
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator<Item = U>, U: IntoIterator<IntoIter: DoubleEndedIterator>>
    DoubleEndedIterator for Flatten<I>
{
    fn next_back(&mut self) -> Option<U::Item> {
        let Flattened { outer, front, back } = model_mut(self);
        if let Some(item) = take_or_clear(back, |back| back.next_back()) {
            return Some(item);
        }
        for group in outer.rev() {
            let mut group = group.into_iter();
            if let Some(item) = group.next_back() {
                *back = Some(group);
                return Some(item);
            }
        }
        take_or_clear(front, |front| front.next_back())
    }

    fn rfold<A, G: FnMut(A, U::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let Flattened { outer, front, back } = into_model(self);
        if let Some(back) = back {
            total = back.rfold(total, &mut g);
        }
        total = outer.rfold(total, |total, group| group.into_iter().rfold(total, &mut g));
        if let Some(front) = front { front.rfold(total, &mut g) } else { total }
    }
}

#[gpu_library]
impl<I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U> Iterator for FlatMap<I, U, F> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;
    const ON_GPU_PROMISES: u8 = Flatten::<Map<I, F>>::ON_GPU_PROMISES;

    fn next_unless_spent(&mut self) -> Option<U::Item> {
        model_mut(self).next_unless_spent()
    }

    fn size_hint(&self) -> SizeHint {
        model(self).size_hint()
    }

    fn fold<A, G: FnMut(A, U::Item) -> A>(self, total: A, g: G) -> A {
        into_model(self).fold(total, g)
    }

    fn count(self) -> usize {
        into_model(self).count()
    }

    fn last(self) -> Option<U::Item> {
        into_model(self).last()
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator, U: IntoIterator<IntoIter: DoubleEndedIterator>, F: FnMut(I::Item) -> U>
    DoubleEndedIterator for FlatMap<I, U, F>
{
    fn next_back(&mut self) -> Option<U::Item> {
        model_mut(self).next_back()
    }

    fn rfold<A, G: FnMut(A, U::Item) -> A>(self, total: A, g: G) -> A {
        into_model(self).rfold(total, g)
    }
}

/// The size hint of an iterator that may be gone.
#[gpu_library]
fn hint_of<I: Iterator>(slot: &Option<I>) -> SizeHint {
    if let Some(iterator) = slot { iterator.size_hint() } else { (0, Some(0)) }
}

/// Takes an item from an iterator that may be gone, and lets it go once it has none. Nothing can
/// tell if a pure one stays.
#[gpu_library]
fn take_or_clear<I: Iterator, T>(
    slot: &mut Option<I>,
    step: impl FnOnce(&mut I) -> Option<T>,
) -> Option<T> {
    let Some(iterator) = slot else { return None };
    let item = step(iterator);
    if !I::ON_GPU_IS_PURE && matches!(item, None) {
        *slot = None;
    }
    item
}
