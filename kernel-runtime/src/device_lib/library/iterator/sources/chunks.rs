//! The iterators over the pieces of a slice that have a given size.

use super::numbered::{Numbered, cursor, numbered};
use crate::device_lib::library::iterator::promise::ALL;
use crate::device_lib::library::model::model;
use crate::device_lib::library::slice::unchecked::{chunk, mutable, part};
use kernel_macros::gpu_library;
use std::slice::{
    ArrayWindows, Chunks, ChunksExact, ChunksExactMut, ChunksMut, RChunks, RChunksExact,
    RChunksExactMut, RChunksMut, Windows,
};

/// A slice, and the size of its pieces.
#[gpu_library]
pub struct Pieces<'a, T> {
    slice: &'a [T],
    size: usize,
}

numbered! {
    ALL;
    ['a, T] Chunks<'a, T>: Pieces<'a, T>, |all, n| from_start(all, n, false);
    ['a, T] ChunksMut<'a, T>: Pieces<'a, T>, |all, n| mutable(from_start(all, n, false));
    ['a, T] ChunksExact<'a, T>: Pieces<'a, T>, |all, n| from_start(all, n, true);
    ['a, T] ChunksExactMut<'a, T>: Pieces<'a, T>, |all, n| mutable(from_start(all, n, true));
    ['a, T] RChunks<'a, T>: Pieces<'a, T>, |all, n| from_end(all, n, false);
    ['a, T] RChunksMut<'a, T>: Pieces<'a, T>, |all, n| mutable(from_end(all, n, false));
    ['a, T] RChunksExact<'a, T>: Pieces<'a, T>, |all, n| from_end(all, n, true);
    ['a, T] RChunksExactMut<'a, T>: Pieces<'a, T>, |all, n| mutable(from_end(all, n, true));
    ['a, T] Windows<'a, T>: Pieces<'a, T>, |all, n| part(all.slice, n, all.size);
    ['a, T, const N: usize] ArrayWindows<'a, T, N>: &'a [T], |slice, number| chunk(*slice, number);
}

/// A piece, counted from the start. Unless all are known to be whole, the last may be short.
#[gpu_library]
fn from_start<'a, T>(pieces: &Pieces<'a, T>, number: usize, is_whole: bool) -> &'a [T] {
    let start = number.wrapping_mul(pieces.size);
    let rest = pieces.slice.len().wrapping_sub(start);
    part(pieces.slice, start, if is_whole || pieces.size < rest { pieces.size } else { rest })
}

/// A piece, counted from the end.
#[gpu_library]
fn from_end<'a, T>(pieces: &Pieces<'a, T>, number: usize, is_whole: bool) -> &'a [T] {
    let end = pieces.slice.len().wrapping_sub(number.wrapping_mul(pieces.size));
    let len = if is_whole || pieces.size < end { pieces.size } else { end };
    part(pieces.slice, end.wrapping_sub(len), len)
}

/// The iterator over as many pieces as it takes to cover the slice.
#[gpu_library]
fn covering<'a, T, I: Numbered<Source = Pieces<'a, T>>>(slice: &'a [T], size: usize) -> I {
    assert!(size != 0, "chunk size must be non-zero");
    cursor(Pieces { slice, size }, slice.len().div_ceil(size))
}

/// The iterator over as many whole pieces as fit.
#[gpu_library]
fn fitting<'a, T, I: Numbered<Source = Pieces<'a, T>>>(slice: &'a [T], size: usize) -> I {
    assert!(size != 0, "chunk size must be non-zero");
    cursor(Pieces { slice, size }, slice.len() / size)
}

#[gpu_library(SlicePieceTwins)]
impl<T> [T] {
    fn chunks(&self, size: usize) -> Chunks<'_, T> {
        covering(self, size)
    }

    fn chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {
        covering(self, size)
    }

    fn chunks_exact(&self, size: usize) -> ChunksExact<'_, T> {
        fitting(self, size)
    }

    fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<'_, T> {
        fitting(self, size)
    }

    fn rchunks(&self, size: usize) -> RChunks<'_, T> {
        covering(self, size)
    }

    fn rchunks_mut(&mut self, size: usize) -> RChunksMut<'_, T> {
        covering(self, size)
    }

    fn rchunks_exact(&self, size: usize) -> RChunksExact<'_, T> {
        fitting(self, size)
    }

    fn rchunks_exact_mut(&mut self, size: usize) -> RChunksExactMut<'_, T> {
        fitting(self, size)
    }

    fn windows(&self, size: usize) -> Windows<'_, T> {
        assert!(size != 0, "window size must be non-zero");
        cursor(Pieces { slice: self, size }, self.len().saturating_sub(size - 1))
    }

    fn array_windows<const N: usize>(&self) -> ArrayWindows<'_, T, N> {
        assert!(N != 0, "window size must be non-zero");
        cursor::<ArrayWindows<T, N>>(self, self.len().saturating_sub(N - 1))
    }
}

/// What whole pieces leave over, at the end of the slice or at its start.
#[gpu_library]
fn left_over<'a, T>(pieces: &Pieces<'a, T>, is_at_end: bool) -> &'a [T] {
    let len = pieces.slice.len() % pieces.size;
    part(pieces.slice, if is_at_end { pieces.slice.len() - len } else { 0 }, len)
}

macro_rules! remainders {
    ($($twins:ident $shared:ident, $mut_twins:ident $mutable:ident, is_at_end: $end:literal;)*) => {$(
        #[gpu_library($twins)]
        impl<'a, T: 'a> $shared<'a, T> {
            fn remainder(&self) -> &'a [T] {
                left_over(&model(self).source, $end)
            }
        }

        #[gpu_library($mut_twins)]
        impl<'a, T: 'a> $mutable<'a, T> {
            fn into_remainder(self) -> &'a mut [T] {
                mutable(left_over(&model(&self).source, $end))
            }
        }
    )*};
}

remainders! {
    ChunksExactTwins ChunksExact, ChunksExactMutTwins ChunksExactMut, is_at_end: true;
    RChunksExactTwins RChunksExact, RChunksExactMutTwins RChunksExactMut, is_at_end: false;
}
