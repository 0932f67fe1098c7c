//! Parts of a slice, seen as arrays.

use super::unchecked::{both_mutable, chunk, halves, mutable, part, regrouped};
use kernel_macros::gpu_library;

/// How many elements are left over when `len` of them are put in arrays of `N`.
#[gpu_library]
fn left_over<const N: usize>(len: usize) -> usize {
    assert!(N != 0, "chunk size must be non-zero");
    len % N
}

/// Tells the compiler of `[T; N]`, which no other code may have built.
#[gpu_library]
#[intrinsic(Same)]
#[builds([T; N])]
fn described<T, const N: usize>(slice: &[[T; N]]) -> &[[T; N]];

#[gpu_library]
fn arrays<T, const N: usize>(slice: &[T]) -> &[[T; N]] {
    described::<T, N>(regrouped(slice, slice.len() / N))
}

#[gpu_library(SliceChunkTwins)]
impl<T> [T] {
    fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() == N { Some(chunk(self, 0)) } else { None }
    }

    fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.as_array::<N>().map(|array| mutable(array))
    }

    fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() >= N { Some(chunk(self, 0)) } else { None }
    }

    fn first_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.first_chunk::<N>().map(|array| mutable(array))
    }

    fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        if self.len() >= N { Some(chunk(self, self.len() - N)) } else { None }
    }

    fn last_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.last_chunk::<N>().map(|array| mutable(array))
    }

    fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        Some((self.first_chunk::<N>()?, part(self, N, self.len() - N)))
    }

    fn split_first_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T; N], &mut [T])> {
        Some(both_mutable(self.split_first_chunk::<N>()?))
    }

    fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        let last = self.last_chunk::<N>()?;
        Some((part(self, 0, self.len() - N), last))
    }

    fn split_last_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T], &mut [T; N])> {
        Some(both_mutable(self.split_last_chunk::<N>()?))
    }

    unsafe fn as_chunks_unchecked<const N: usize>(&self) -> &[[T; N]] {
        arrays::<T, N>(self)
    }

    unsafe fn as_chunks_unchecked_mut<const N: usize>(&mut self) -> &mut [[T; N]] {
        mutable(self.as_chunks_unchecked::<N>())
    }

    fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        let (whole, rest) = halves(self, self.len() - left_over::<N>(self.len()));
        (arrays::<T, N>(whole), rest)
    }

    fn as_chunks_mut<const N: usize>(&mut self) -> (&mut [[T; N]], &mut [T]) {
        both_mutable(self.as_chunks::<N>())
    }

    fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        let (rest, whole) = halves(self, left_over::<N>(self.len()));
        (rest, arrays::<T, N>(whole))
    }

    fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) {
        both_mutable(self.as_rchunks::<N>())
    }
}

#[gpu_library(NestedSliceTwins)]
impl<T, const N: usize> [[T; N]] {
    fn as_flattened(&self) -> &[T] {
        regrouped(self, self.len() * N)
    }

    fn as_flattened_mut(&mut self) -> &mut [T] {
        mutable(self.as_flattened())
    }
}
