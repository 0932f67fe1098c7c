//! The free functions of `core::iter`.

use super::endless::Endless;
use super::numbered::cursor;
use super::option::at_most_one;
use crate::device_lib::library::model::from_model;
use kernel_macros::gpu_library;
use std::iter::{
    self, Chain, Empty, FromFn, Once, OnceWith, Repeat, RepeatN, RepeatWith, Successors, Zip,
};

#[gpu_library]
#[stands_for(iter::empty::<T>)]
pub fn empty<T>() -> Empty<T> {
    at_most_one(None)
}

#[gpu_library]
#[stands_for(iter::once::<T>)]
pub fn once<T>(value: T) -> Once<T> {
    cursor(value, 1)
}

#[gpu_library]
#[stands_for(iter::once_with::<T, F>)]
pub fn once_with<T, F: FnOnce() -> T>(make: F) -> OnceWith<F> {
    from_model(Some(make))
}

#[gpu_library]
#[stands_for(iter::repeat::<T>)]
pub fn repeat<T: Clone>(value: T) -> Repeat<T> {
    from_model(Endless { state: value })
}

#[gpu_library]
#[stands_for(iter::repeat_n::<T>)]
pub fn repeat_n<T: Clone>(value: T, count: usize) -> RepeatN<T> {
    cursor(value, count)
}

#[gpu_library]
#[stands_for(iter::repeat_with::<T, F>)]
pub fn repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<F> {
    from_model(Endless { state: make })
}

#[gpu_library]
#[stands_for(iter::from_fn::<T, F>)]
pub fn iter_from_fn<T, F: FnMut() -> Option<T>>(next: F) -> FromFn<F> {
    from_model(Endless { state: next })
}

#[gpu_library]
#[stands_for(iter::successors::<T, F>)]
pub fn successors<T, F: FnMut(&T) -> Option<T>>(
    first: Option<T>,
    successor: F,
) -> Successors<T, F> {
    from_model(Endless { state: (first, successor) })
}

#[gpu_library]
#[stands_for(iter::zip::<A, B>)]
pub fn zip<A: IntoIterator, B: IntoIterator>(left: A, right: B) -> Zip<A::IntoIter, B::IntoIter> {
    left.into_iter().zip(right)
}

#[gpu_library]
#[stands_for(iter::chain::<A, B>)]
pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(
    first: A,
    second: B,
) -> Chain<A::IntoIter, B::IntoIter> {
    first.into_iter().chain(second)
}
