//! The leaves that all slice code is written with. None of them checks its bounds.

use kernel_macros::gpu_library;

/// `&slice[index]`
#[gpu_library]
#[intrinsic(SliceElement)]
pub fn element<T>(slice: &[T], index: usize) -> &T;

/// Moves `slice[index]` out. The caller sees to it that the element is not used twice.
#[gpu_library]
pub fn read<T>(slice: &[T], index: usize) -> T {
    *element(slice, index)
}

/// `&slice[start..][..len]`
#[gpu_library]
#[intrinsic(SlicePart)]
pub fn part<T>(slice: &[T], start: usize, len: usize) -> &[T];

/// `&slice[start..][..N]`, as an array.
#[gpu_library]
#[intrinsic(SliceElement)]
#[builds([T; N])]
pub fn chunk<T, const N: usize>(slice: &[T], start: usize) -> &[T; N];

/// The same memory, as `len` elements of another type.
#[gpu_library]
#[intrinsic(SliceCast)]
#[builds(&[U])]
pub fn regrouped<T, U>(slice: &[T], len: usize) -> &[U];

/// A slice of one element.
#[gpu_library]
#[intrinsic(SliceOfOne)]
#[builds(&[T])]
pub fn single<T>(value: &T) -> &[T];

/// A GPU has one kind of reference, so each `_mut` method can borrow through its shared form.
#[gpu_library]
#[intrinsic(Same)]
pub fn mutable<T: ?Sized>(reference: &T) -> &mut T;

/// [`mutable`], twice.
#[gpu_library]
pub fn both_mutable<'a, A: ?Sized, B: ?Sized>(pair: (&'a A, &'a B)) -> (&'a mut A, &'a mut B) {
    (mutable(pair.0), mutable(pair.1))
}

/// `slice.split_at(mid)`
#[gpu_library]
pub fn halves<T>(slice: &[T], mid: usize) -> (&[T], &[T]) {
    (part(slice, 0, mid), part(slice, mid, slice.len() - mid))
}

/// Swaps two elements, which may be the same one.
#[gpu_library]
pub fn exchange<T>(slice: &mut [T], a: usize, b: usize) {
    std::mem::swap(mutable(element(slice, a)), mutable(element(slice, b)));
}
