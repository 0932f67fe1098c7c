//! `map`, `inspect`, `copied` and `cloned`, which turn each item into one other.

use super::{With, same_length};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::PURE;
use crate::device_lib::library::model::{into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{Cloned, Copied, Inspect, Map};

models! {
    [I, F] Map<I, F> => With<I, F>;
    [I, F] Inspect<I, F> => With<I, F>;
    [I] Copied<I> => With<I, ()>;
    [I] Cloned<I> => With<I, ()>;
}

/// `$convert` makes the new item. `$extra` are items beside the common ones.
macro_rules! one_for_one {
    (
        [$($generics:tt)*] $type:ty, keeps $kept:expr, |$state:ident, $item:ident| $convert:expr,
        { $($extra:tt)* }
    ) => {
        #[gpu_library]
        impl<$($generics)*> Iterator for $type {
            const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & $kept;

            fn is_spent(&self) -> bool {
                model(self).inner.is_spent()
            }

            fn next_unless_spent(&mut self) -> Option<Self::Item> {
                let With { inner, state: $state } = model_mut(self);
                if let Some($item) = inner.next_unless_spent() { Some($convert) } else { None }
            }

            fn size_hint(&self) -> SizeHint {
                model(self).inner.size_hint()
            }

            fn fold<A, G: FnMut(A, Self::Item) -> A>(self, total: A, mut g: G) -> A {
                let With { inner, state: mut $state } = into_model(self);
                inner.fold(total, move |total, $item| g(total, $convert))
            }

            $($extra)*
        }

        #[gpu_library]
        impl<$($generics)*> DoubleEndedIterator for $type
        where
            I: DoubleEndedIterator,
        {
            fn is_spent_at_back(&self) -> bool {
                model(self).inner.is_spent_at_back()
            }

            fn next_back_unless_spent(&mut self) -> Option<Self::Item> {
                let With { inner, state: $state } = model_mut(self);
                if let Some($item) = inner.next_back_unless_spent() { Some($convert) } else { None }
            }

            fn rfold<A, G: FnMut(A, Self::Item) -> A>(self, total: A, mut g: G) -> A {
                let With { inner, state: mut $state } = into_model(self);
                inner.rfold(total, move |total, $item| g(total, $convert))
            }
        }

        same_length!([$($generics)*] $type);
    };
}

one_for_one!(
    [B, I: Iterator, F: FnMut(I::Item) -> B] Map<I, F>, keeps !PURE, |f, item| f(item),
    { const ON_GPU_NTH_0_IS_NEXT: bool = true; }
);
one_for_one!(
    [I: Iterator, F: FnMut(&I::Item)] Inspect<I, F>, keeps 0, |f, item| { f(&item); item },
    { const ON_GPU_NTH_0_IS_NEXT: bool = true; }
);
one_for_one!(
    ['a, T: Clone + 'a, I: Iterator<Item = &'a T>] Cloned<I>, keeps !PURE,
    |_nothing, item| T::clone(item), { const ON_GPU_NTH_0_IS_NEXT: bool = true; }
);
one_for_one!(
    ['a, T: Copy + 'a, I: Iterator<Item = &'a T>] Copied<I>, keeps u8::MAX, |_nothing, item| *item,
    {
        const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;

        fn can_leap(&self, count: usize) -> bool {
            model(self).inner.can_leap(count)
        }

        fn leap(&mut self, count: usize) {
            model_mut(self).inner.leap(count)
        }

        fn nth(&mut self, n: usize) -> Option<T> {
            Some(*model_mut(self).inner.nth(n)?)
        }

        fn last(self) -> Option<T> {
            Some(*into_model(self).inner.last()?)
        }

        fn count(self) -> usize {
            into_model(self).inner.count()
        }
    }
);
