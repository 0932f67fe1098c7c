//! Comparisons of slices and arrays.

use crate::device_lib::library::slice::unchecked::element;
use kernel_macros::gpu_library;
use std::cmp::Ordering;

#[gpu_library]
fn equal<T: PartialEq<U>, U>(left: &[T], right: &[U]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    for index in 0..left.len() {
        if *element(left, index) != *element(right, index) {
            return false;
        }
    }
    true
}

macro_rules! equal_sequences {
    ($($left:ty, $right:ty $(where $len:ident)?;)*) => {$(
        #[gpu_library]
        impl<T: PartialEq<U>, U $(, const $len: usize)?> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                equal::<T, U>(self, other)
            }
        }
    )*};
}

equal_sequences! {
    [T], [U];
    [T; N], [U; N] where N;
    [T; N], [U] where N;
    [T; N], &[U] where N;
    [T; N], &mut [U] where N;
    [T], [U; N] where N;
    &[T], [U; N] where N;
    &mut [T], [U; N] where N;
}

#[gpu_library]
impl<T: PartialOrd> PartialOrd for [T] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        for index in 0..Ord::min(self.len(), other.len()) {
            match PartialOrd::partial_cmp(element(self, index), element(other, index)) {
                Some(Ordering::Equal) => {}
                order => return order,
            }
        }
        Some(self.len().cmp(&other.len()))
    }
}

#[gpu_library]
impl<T: Ord> Ord for [T] {
    fn cmp(&self, other: &Self) -> Ordering {
        for index in 0..Ord::min(self.len(), other.len()) {
            match Ord::cmp(element(self, index), element(other, index)) {
                Ordering::Equal => {}
                order => return order,
            }
        }
        self.len().cmp(&other.len())
    }
}

#[gpu_library]
impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(self.as_slice(), other.as_slice())
    }
}

#[gpu_library]
impl<T: Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(self.as_slice(), other.as_slice())
    }
}
