//! Fragments, and what a lane can do with its own elements.

use super::TILE;
use super::tile::{MatrixElement, SLOTS, Sums, Tile, TileA, TileB, lane, position};
use kernel_macros::gpu_library;

/// The left factor of a product, of `M` × `K` tiles.
pub type FragmentA<T, const M: usize = 1, const K: usize = 1> = Fragment<TileA<T>, M, K>;

/// The right factor of a product, of `K` × `N` tiles.
pub type FragmentB<T, const K: usize = 1, const N: usize = 1> = Fragment<TileB<T>, K, N>;

/// A sum of products in `f32`, of `M` × `N` tiles.
pub type Accumulator<const M: usize = 1, const N: usize = 1> = Fragment<Sums, M, N>;

/// One thread's part of a matrix of `R` × `C` tiles. Name it as [`FragmentA`], [`FragmentB`] or
/// [`Accumulator`].
///
/// Each thread holds eight elements of every tile, and the same ones on every backend.
#[gpu_library]
#[derive(Clone, Copy, Debug)]
pub struct Fragment<K, const R: usize, const C: usize> {
    pub(super) tiles: [[K; C]; R],
}

#[gpu_library(real)]
impl<K: Tile, const R: usize, const C: usize> Fragment<K, R, C> {
    /// The matrix that has `value` everywhere.
    #[inline]
    pub fn fill(value: K::Element) -> Self {
        Self { tiles: [[K::pack([value; SLOTS]); C]; R] }
    }

    /// Calls `element(row, column)` for each of this thread's elements. It can pad a ragged edge,
    /// or read memory that is not aligned.
    ///
    /// # Panics
    /// Outside a launch.
    #[inline]
    #[track_caller]
    pub fn from_fn(mut element: impl FnMut(usize, usize) -> K::Element) -> Self {
        Self::fill(zeroed()).map(|row, column, _| element(row, column))
    }

    /// Replaces each of this thread's elements by `change(row, column, value)`.
    ///
    /// # Panics
    /// Outside a launch.
    #[inline]
    #[track_caller]
    #[must_use]
    pub fn map(mut self, mut change: impl FnMut(usize, usize, K::Element) -> K::Element) -> Self {
        let lane = lane();
        #[unroll]
        for down in 0..R {
            #[unroll]
            for across in 0..C {
                let (tile, mut slots) = (self.tiles[down][across], [zeroed(); SLOTS]);
                #[unroll]
                for slot in 0..SLOTS {
                    let (row, column) = position::<K>(lane, slot);
                    slots[slot] =
                        change(down * TILE + row, across * TILE + column, tile.slot(slot));
                }
                self.tiles[down][across] = K::pack(slots);
            }
        }
        self
    }

    /// Calls `visit(row, column, value)` for each of this thread's elements.
    ///
    /// # Panics
    /// Outside a launch.
    #[inline]
    #[track_caller]
    pub fn for_each(self, mut visit: impl FnMut(usize, usize, K::Element)) {
        let _ = self.map(|row, column, value| {
            visit(row, column, value);
            value
        });
    }
}

#[gpu_library(real)]
impl<const M: usize, const N: usize> Accumulator<M, N> {
    /// Makes it the left factor of another product, with `narrow` for each element. Nothing moves
    /// between threads.
    #[inline]
    pub fn to_factor<T: MatrixElement>(self, narrow: impl Fn(f32) -> T) -> FragmentA<T, M, N> {
        let mut factor = FragmentA::fill(zeroed());
        #[unroll]
        for down in 0..M {
            #[unroll]
            for across in 0..N {
                factor.tiles[down][across] = TileA::pack(self.tiles[down][across].0.map(&narrow));
            }
        }
        factor
    }
}

#[gpu_library(real)]
#[inline]
#[intrinsic(Zero)]
pub(super) fn zeroed<T: crate::Element>() -> T {
    T::zeroed()
}
