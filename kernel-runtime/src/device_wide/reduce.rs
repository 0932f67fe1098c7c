//! Each block turns a tile into one number, again and again until one is left.

use super::{THREADS, own_column};
use crate::prelude::*;
use crate::{Number, Result};

const PER_THREAD: usize = 32;
const TILE: usize = THREADS * PER_THREAD;

const SUM: u8 = 0;
const MIN: u8 = 1;
const MAX: u8 = 2;

/// A buffer of one element: the sum, which is zero for an empty input.
///
/// # Errors
/// See the [module](super).
pub fn sum<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    if input.is_empty() { input.device().filled(1, T::zero()) } else { reduce::<T, SUM>(input) }
}

/// A buffer of the least element, or of none for an empty input. A NaN counts only if all are.
///
/// # Errors
/// See the [module](super).
pub fn min<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    reduce::<T, MIN>(input)
}

/// A buffer of the greatest element, or of none for an empty input. A NaN counts only if all are.
///
/// # Errors
/// See the [module](super).
pub fn max<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    reduce::<T, MAX>(input)
}

fn reduce<T: Number, const OPERATION: u8>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    let mut totals = input.device().zeros(input.len().div_ceil(TILE))?;
    if !totals.is_empty() {
        launch!(reduce_tiles::<T, OPERATION>, totals.len(), THREADS, (input, &mut totals))?;
    }
    if totals.len() > 1 { reduce::<T, OPERATION>(&totals) } else { Ok(totals) }
}

pub(super) fn kernels<T: Number>() -> [crate::Kernel; 3] {
    [
        kernel!(reduce_tiles::<T, SUM>),
        kernel!(reduce_tiles::<T, MIN>),
        kernel!(reduce_tiles::<T, MAX>),
    ]
}

#[gpu_kernel]
pub(super) fn reduce_tiles<T: Number, const OPERATION: u8>(input: &[T], totals: &mut [T]) {
    let combine = |a: T, b: T| match OPERATION {
        SUM => a.plus(b),
        MIN => a.lesser(b),
        _ => a.greater(b),
    };
    let start = block_idx().x * TILE;
    // What a tile holds already changes neither its minimum nor its maximum.
    let neutral = if OPERATION == SUM { T::zero() } else { input[start] };
    let mut own = neutral;
    own_column::<PER_THREAD>(start, input.len(), |at| {
        // SAFETY: `own_column` stays under the length.
        own = combine(own, unsafe { *input.get_unchecked(start.wrapping_add(at)) });
    });
    let total = match OPERATION {
        SUM => block::sum(own),
        MIN => block::min(own),
        _ => block::max(own),
    };
    if thread_idx().x == 0 {
        totals[block_idx().x] = total;
    }
}
