//! The iterators over the elements of slices and arrays.

use super::numbered::{cursor, numbered};
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{ALL, PURE, TRUSTED};
use crate::device_lib::library::model::{into_model, model, model_mut};
use crate::device_lib::library::slice::unchecked::{element, mutable, part, read};
use kernel_macros::gpu_library;
use std::array;
use std::slice::{Iter, IterMut};

numbered! {
    ALL;
    ['a, T] Iter<'a, T>: &'a [T], |slice, index| element(*slice, index);
    ['a, T] IterMut<'a, T>: &'a [T], |slice, index| mutable(element(*slice, index));
}

numbered! {
    TRUSTED | PURE;
    [T, const N: usize] array::IntoIter<T, N>: [T; N], |array, index| read(array, index);
}

#[gpu_library(SliceIteratorTwins)]
impl<T> [T] {
    fn iter(&self) -> Iter<'_, T> {
        cursor::<Iter<T>>(self, self.len())
    }

    fn iter_mut(&mut self) -> IterMut<'_, T> {
        cursor::<IterMut<T>>(self, self.len())
    }
}

/// `references! { [generics] Reference => method, size hint; … }`
macro_rules! references {
    ($([$($generics:tt)*] $type:ty => $method:ident, $hint:expr;)*) => {$(
        #[gpu_library]
        impl<$($generics)*> IntoIterator for $type {
            const ON_GPU_SIZE_HINT: SizeHint = $hint;

            fn into_iter(self) -> Self::IntoIter {
                self.$method()
            }
        }
    )*};
}
pub(super) use references;

references! {
    ['a, T] &'a [T] => iter, (0, None);
    ['a, T] &'a mut [T] => iter_mut, (0, None);
    ['a, T, const N: usize] &'a [T; N] => iter, (N, Some(N));
    ['a, T, const N: usize] &'a mut [T; N] => iter_mut, (N, Some(N));
}

#[gpu_library]
impl<T, const N: usize> IntoIterator for [T; N] {
    const ON_GPU_SIZE_HINT: SizeHint = (N, Some(N));

    fn into_iter(self) -> array::IntoIter<T, N> {
        cursor(self, N)
    }
}

/// Methods that give the elements that an iterator has left.
macro_rules! rest {
    ($twins:ident [$($generics:tt)*] $type:ty { $(fn $name:ident($($receiver:tt)*) -> $result:ty = $this:expr;)* }) => {
        #[gpu_library($twins)]
        impl<$($generics)*> $type {$(
            fn $name($($receiver)*) -> $result {
                let this = $this;
                mutable(part::<T>(&this.source, this.front, this.back - this.front))
            }
        )*}
    };
}

rest!(SliceIterTwins ['a, T: 'a] Iter<'a, T> {
    fn as_slice(&self) -> &'a [T] = model(self);
});
rest!(SliceIterMutTwins ['a, T: 'a] IterMut<'a, T> {
    fn as_slice(&self) -> &[T] = model(self);
    fn into_slice(self) -> &'a mut [T] = into_model(self);
});
rest!(ArrayIntoIterTwins [T, const N: usize] array::IntoIter<T, N> {
    fn as_slice(&self) -> &[T] = model(self);
    fn as_mut_slice(&mut self) -> &mut [T] = model_mut(self);
});
