//! A layout of shared memory that needs no padding to keep copies and loads off each other's banks.

use super::checks::{Layout, VECTOR, address};
use kernel_macros::gpu_library;

/// The number of halves in a line of a swizzled array, which is 128 bytes.
pub const LINE: usize = 64;
/// The number of halves that move together, and of such runs in a line.
const RUN: usize = 8;

/// The index of an element in a swizzled array: one of [`LINE`] columns, in which each line has its
/// runs of eight halves in an order of its own.
///
/// The order repeats every eight lines. So [`copy_rows_async`](super::copy_rows_async) fills such an
/// array if it starts at `swizzle(line, column)`, with a stride of a multiple of `8 * LINE`.
/// [`load_swizzled`](super::Fragment::load_swizzled) reads it.
///
/// ```
/// use kernel_runtime::matrix::{LINE, swizzle};
///
/// assert_eq!([0, 1, 8].map(|column| swizzle(1, column) - LINE), [8, 9, 0]);
/// ```
#[gpu_library(real)]
#[inline]
pub fn swizzle(line: usize, column: usize) -> usize {
    line.wrapping_mul(LINE).wrapping_add(within_line(line, column))
}

#[gpu_library(real)]
#[inline]
fn within_line(line: usize, column: usize) -> usize {
    ((column / RUN) ^ (line % RUN)) * RUN + column % RUN
}

/// `count` rows of `len` elements in a swizzled array.
#[gpu_library]
#[derive(Clone, Copy)]
pub struct Lines {
    pub line: usize,
    pub column: usize,
    pub count: usize,
    pub len: usize,
}

#[gpu_library(real)]
impl Layout for Lines {
    #[inline]
    fn row_start(self, row: usize) -> usize {
        self.line.wrapping_add(row).wrapping_mul(LINE)
    }

    #[inline]
    fn along(self, row: usize, column: usize) -> usize {
        within_line(self.line.wrapping_add(row), self.column.wrapping_add(column))
    }

    #[inline]
    #[track_caller]
    fn check<E>(self, memory: &[E]) {
        let (Self { line, column, count, len }, lines) = (self, memory.len() / LINE);
        assert!(
            self.fit(lines),
            "out of bounds: {count} × {len} elements from line {line}, column {column} do not fit \
             in a swizzled array of {lines} × 64"
        );
        assert!(
            self.are_aligned(memory),
            "misaligned: a swizzled array must start at a multiple of 16 bytes, and a load from it \
             at a multiple of 8 columns, but the column is {column}"
        );
    }
}

#[gpu_library(real)]
impl Lines {
    #[inline]
    fn fit(self, lines: usize) -> bool {
        let is_across = (self.len <= LINE) & (self.column <= LINE.wrapping_sub(self.len));
        is_across & (self.count <= lines) & (self.line <= lines.wrapping_sub(self.count))
    }

    #[inline]
    fn are_aligned<E>(self, memory: &[E]) -> bool {
        (address(memory) & (VECTOR - 1) == 0) & (self.column & (RUN - 1) == 0)
    }
}
