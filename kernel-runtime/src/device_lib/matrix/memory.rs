//! Loads and stores of whole fragments.

use super::TILE;
use super::checks::{Layout, Rows, check_lanes};
use super::fragment::{Accumulator, Fragment, zeroed};
use super::lines::Lines;
use super::tile::{Operand, SLOTS, Sums, Tile, lane, position};
use crate::{DeviceCell, Element};
use kernel_macros::gpu_library;

/// An element of a slice that a fragment can be loaded from: a `T`, or its cell.
#[gpu_library(real)]
#[diagnostic::on_unimplemented(
    message = "a fragment of `{T}` cannot be loaded from a slice of `{Self}`",
    note = "use `from_fn` to convert each element"
)]
pub trait Holds<T>: Sized {
    #[track_caller]
    fn held(&self) -> T;
}

#[gpu_library(real)]
impl<T: Element> Holds<T> for T {
    #[inline]
    fn held(&self) -> T {
        *self
    }
}

#[gpu_library(real)]
impl<T: Element> Holds<T> for DeviceCell<T> {
    #[inline]
    fn held(&self) -> T {
        self.get()
    }
}

#[gpu_library(real)]
impl<K: Operand, const R: usize, const C: usize> Fragment<K, R, C> {
    /// Loads the matrix whose element `(row, column)` is `from[start + row * stride + column]`.
    ///
    /// `from` is an input, an output or shared memory. The last is the fastest.
    ///
    /// # Panics
    /// If it is not all inside `from`, if a row does not start at a multiple of 16 bytes, or if any
    /// of the 32 threads is absent.
    #[inline(always)]
    #[track_caller]
    pub fn load<E: Holds<K::Element>>(from: &[E], start: usize, stride: usize) -> Self {
        Self::load_as::<_, _, false>(from, Rows { start, stride, count: R * TILE, len: C * TILE })
    }

    /// Loads the matrix whose element `(row, column)` is `from[start + column * stride + row]`.
    ///
    /// # Panics
    /// As [`load`](Self::load) does.
    #[inline(always)]
    #[track_caller]
    pub fn load_transposed<E: Holds<K::Element>>(from: &[E], start: usize, stride: usize) -> Self {
        Self::load_as::<_, _, true>(from, Rows { start, stride, count: C * TILE, len: R * TILE })
    }

    /// Loads the matrix whose element `(r, c)` is `from[swizzle(line + r, column + c)]`. See
    /// [`swizzle`](super::swizzle()).
    ///
    /// # Panics
    /// If it is not all inside the whole lines of `from`, if `column` is no multiple of 8 or `from`
    /// does not start at a multiple of 16 bytes, or if any of the 32 threads is absent.
    #[inline(always)]
    #[track_caller]
    pub fn load_swizzled<E: Holds<K::Element>>(from: &[E], line: usize, column: usize) -> Self {
        Self::load_as::<_, _, false>(from, Lines { line, column, count: R * TILE, len: C * TILE })
    }

    /// Loads the matrix whose element `(r, c)` is `from[swizzle(line + c, column + r)]`.
    ///
    /// # Panics
    /// As [`load_swizzled`](Self::load_swizzled) does.
    #[inline(always)]
    #[track_caller]
    pub fn load_swizzled_transposed<E: Holds<K::Element>>(
        from: &[E],
        line: usize,
        column: usize,
    ) -> Self {
        Self::load_as::<_, _, true>(from, Lines { line, column, count: C * TILE, len: R * TILE })
    }

    #[inline(always)]
    #[track_caller]
    fn load_as<E: Holds<K::Element>, L: Layout, const IS_TRANSPOSED: bool>(
        from: &[E],
        rows: L,
    ) -> Self {
        rows.check(from);
        check_lanes();
        if !loads_in_hardware(from) {
            // SAFETY: the rows were checked.
            return unsafe { read(from, rows, IS_TRANSPOSED) };
        }
        // Each eight lanes point to the lines of one quarter of a tile.
        let lane = lane();
        let (top, left) = swap_if(IS_TRANSPOSED, lane / 8 % 2 * 8, lane / 16 * 8);
        let own_row = top + lane % 8;
        let below = rows.row_start(own_row).wrapping_sub(rows.row_start(0));
        let mut fragment = Self::fill(zeroed());
        #[unroll]
        for down in 0..R {
            #[unroll]
            for across in 0..C {
                let (row, column) = swap_if(IS_TRANSPOSED, down * TILE, across * TILE);
                // Apart, the lane's own offset stays out of loops, and the other goes in the instruction.
                let own = below.wrapping_add(rows.along(own_row, left + column));
                let (common, flips) = (rows.row_start(row), IS_TRANSPOSED != K::PAIRS_ARE_UPRIGHT);
                // SAFETY: the line is aligned and in the rows that were checked, and all lanes are here.
                let words = unsafe { load_tile(from, own, common, flips) };
                fragment.tiles[down][across] = K::from_words(words);
            }
        }
        fragment
    }
}

#[gpu_library(real)]
impl<const M: usize, const N: usize> Accumulator<M, N> {
    /// Loads the matrix whose element `(row, column)` is `from[start + row * stride + column]`.
    ///
    /// # Panics
    /// If it is not all inside `from`, or a row does not start at a multiple of 16 bytes.
    #[inline]
    #[track_caller]
    pub fn load_sums<E: Holds<f32>>(from: &[E], start: usize, stride: usize) -> Self {
        let rows = Rows { start, stride, count: M * TILE, len: N * TILE };
        rows.check(from);
        // SAFETY: the rows were checked.
        unsafe { read(from, rows, false) }
    }

    /// Writes this thread's elements to `to[start + row * stride + column]`.
    ///
    /// # Panics
    /// If it is not all inside `to`, or a row does not start at a multiple of 16 bytes.
    #[inline]
    #[track_caller]
    pub fn store(&self, to: &[DeviceCell<f32>], start: usize, stride: usize) {
        let rows = Rows { start, stride, count: M * TILE, len: N * TILE };
        rows.check(to);
        let lane = lane();
        #[unroll]
        for down in 0..M {
            #[unroll]
            for across in 0..N {
                let sums = self.tiles[down][across].0;
                #[unroll]
                for pair in 0..SLOTS / 2 {
                    let (row, column) = position::<Sums>(lane, 2 * pair);
                    let at = rows.index(down * TILE + row, across * TILE + column);
                    // SAFETY: the pair is at an even column of the rows that were checked.
                    unsafe { store_pair(to, at, sums[2 * pair], sums[2 * pair + 1]) };
                }
            }
        }
    }
}

/// Each lane reads its own elements. A closure would hide the user's line from the race checker.
///
/// # Safety
/// The rows are inside `from`.
#[gpu_library(real)]
#[inline]
#[track_caller]
unsafe fn read<K: Tile, E: Holds<K::Element>, const R: usize, const C: usize>(
    from: &[E],
    rows: impl Layout,
    is_transposed: bool,
) -> Fragment<K, R, C> {
    let (lane, mut fragment) = (lane(), Fragment::fill(zeroed()));
    #[unroll]
    for tile in 0..R * C {
        let (down, across, mut slots) = (tile / C, tile % C, [zeroed(); SLOTS]);
        #[unroll]
        for slot in 0..SLOTS {
            let (row, column) = position::<K>(lane, slot);
            let (row, column) = swap_if(is_transposed, down * TILE + row, across * TILE + column);
            // SAFETY: the element is in the rows.
            slots[slot] = unsafe { from.get_unchecked(rows.index(row, column)) }.held();
        }
        fragment.tiles[down][across] = K::pack(slots);
    }
    fragment
}

#[gpu_library(real)]
#[inline]
fn swap_if(swaps: bool, first: usize, second: usize) -> (usize, usize) {
    if swaps { (second, first) } else { (first, second) }
}

#[gpu_library(real)]
#[inline]
#[intrinsic(LoadsTilesFrom)]
fn loads_in_hardware<E>(_from: &[E]) -> bool {
    false
}

/// `ldmatrix`, which `flips` each quarter about its diagonal if asked.
///
/// # Safety
/// [`loads_in_hardware`] holds, 16 aligned bytes lie at `own + common`, and all lanes are here.
#[gpu_library(real)]
#[inline]
#[intrinsic(LoadTile)]
#[builds([u32; 4])]
unsafe fn load_tile<E>(_from: &[E], _own: usize, _common: usize, _flips: bool) -> [u32; 4] {
    unreachable!("the CPU has no tensor cores")
}

/// # Safety
/// Both cells are inside the slice, and the first is aligned to 8 bytes.
#[gpu_library(real)]
#[inline]
#[track_caller]
#[intrinsic(StorePair)]
unsafe fn store_pair(to: &[DeviceCell<f32>], at: usize, first: f32, second: f32) {
    to[at].set(first);
    to[at + 1].set(second);
}
