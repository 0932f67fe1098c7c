//! Arrays, and the functions of `core::array`.

use super::slice::unchecked::{chunk, element, mutable, read, single};
use kernel_macros::gpu_library;

/// An array whose elements have yet to be written.
#[gpu_library]
#[intrinsic(Zero)]
#[builds([T; N])]
fn blank<T, const N: usize>() -> [T; N];

#[gpu_library]
#[stands_for(std::array::from_fn::<T, N, F>)]
pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut make: F) -> [T; N] {
    let mut array = blank::<T, N>();
    for index in 0..N {
        array[index] = make(index);
    }
    array
}

#[gpu_library]
#[stands_for(std::array::repeat::<T, N>)]
pub fn array_repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    std::array::from_fn(|_| value.clone())
}

#[gpu_library]
#[stands_for(std::array::from_ref::<T>)]
pub fn from_ref<T>(value: &T) -> &[T; 1] {
    chunk::<T, 1>(single(value), 0)
}

#[gpu_library]
#[stands_for(std::array::from_mut::<T>)]
pub fn from_mut<T>(value: &mut T) -> &mut [T; 1] {
    mutable(chunk::<T, 1>(single(value), 0))
}

#[gpu_library(ArrayTwins)]
impl<T, const N: usize> [T; N] {
    fn map<F: FnMut(T) -> U, U>(self, mut f: F) -> [U; N] {
        std::array::from_fn(|index| f(read(&self, index)))
    }

    fn as_slice(&self) -> &[T] {
        self
    }

    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn each_ref(&self) -> [&T; N] {
        std::array::from_fn(|index| element(self, index))
    }

    fn each_mut(&mut self) -> [&mut T; N] {
        std::array::from_fn(|index| mutable(element(self, index)))
    }
}
