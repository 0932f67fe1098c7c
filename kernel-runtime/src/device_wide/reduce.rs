//! Each block turns a tile into one number, again and again until one is left.

use super::{On, THREADS, is_checked, on, own_column};
use crate::{
    Atomic, Buffer, DeviceSlice, Number, Result, block, block_idx, gpu_kernel, grid_dim, kernel,
    launch, thread_idx,
};

const PER_THREAD: usize = 32;
const TILE: usize = THREADS * PER_THREAD;

const SUM: u8 = 0;
const MIN: u8 = 1;
const MAX: u8 = 2;

/// A buffer of one element: the sum, which is zero for an empty input.
///
/// # Errors
/// If overflow is checked and the exact sum does not fit. See also the [module](super).
pub fn sum<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    on(&input.device().default_stream()).sum(input)
}

/// As [`sum`], but integers wrap in every build.
///
/// # Errors
/// See the [module](super).
pub fn wrapping_sum<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    on(&input.device().default_stream()).wrapping_sum(input)
}

/// A buffer of the least element, or of none for an empty input. A NaN counts only if all are.
///
/// # Errors
/// See the [module](super).
pub fn min<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    on(&input.device().default_stream()).min(input)
}

/// A buffer of the greatest element, or of none for an empty input. A NaN counts only if all are.
///
/// # Errors
/// See the [module](super).
pub fn max<T: Number>(input: &DeviceSlice<T>) -> Result<Buffer<T>> {
    on(&input.device().default_stream()).max(input)
}

impl On<'_> {
    /// [`sum`] on this stream.
    ///
    /// # Errors
    /// The same.
    pub fn sum<T: Number>(self, input: &DeviceSlice<T>) -> Result<Buffer<T>> {
        if const { is_checked::<T>() } && !input.is_empty() {
            return self.checked_sum(input, &mut self.0.zeros(1)?);
        }
        self.wrapping_sum(input)
    }

    /// [`wrapping_sum`] on this stream.
    ///
    /// # Errors
    /// The same.
    pub fn wrapping_sum<T: Number>(self, input: &DeviceSlice<T>) -> Result<Buffer<T>> {
        if input.is_empty() { self.0.filled(1, T::zero()) } else { self.reduce::<T, SUM>(input) }
    }

    /// [`min`] on this stream.
    ///
    /// # Errors
    /// The same.
    pub fn min<T: Number>(self, input: &DeviceSlice<T>) -> Result<Buffer<T>> {
        self.reduce::<T, MIN>(input)
    }

    /// [`max`] on this stream.
    ///
    /// # Errors
    /// The same.
    pub fn max<T: Number>(self, input: &DeviceSlice<T>) -> Result<Buffer<T>> {
        self.reduce::<T, MAX>(input)
    }

    fn reduce<T: Number, const OPERATION: u8>(self, input: &DeviceSlice<T>) -> Result<Buffer<T>> {
        let tiles = input.len().div_ceil(TILE);
        let mut totals = self.0.zeros(tiles)?;
        launch!(
            reduce_tiles::<T, OPERATION>,
            tiles,
            THREADS,
            (input, &mut totals),
            stream = self.0
        )?;
        if tiles > 1 { self.reduce::<T, OPERATION>(&totals) } else { Ok(totals) }
    }

    fn checked_sum<T: Number>(
        self,
        input: &DeviceSlice<T>,
        wraps: &mut Buffer<i64>,
    ) -> Result<Buffer<T>> {
        let tiles = input.len().div_ceil(TILE);
        let mut totals = self.0.zeros(tiles)?;
        launch!(
            checked_sum_tiles::<T>,
            tiles,
            THREADS,
            (input, wraps, &mut totals),
            stream = self.0
        )?;
        if tiles > 1 { self.checked_sum(&totals, wraps) } else { Ok(totals) }
    }
}

pub(super) fn kernels<T: Number>() -> [crate::Kernel; 3] {
    [
        kernel!(reduce_tiles::<T, SUM>),
        kernel!(reduce_tiles::<T, MIN>),
        kernel!(reduce_tiles::<T, MAX>),
    ]
}

pub(super) fn checked_kernel<T: Number>() -> crate::Kernel {
    kernel!(checked_sum_tiles::<T>)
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

/// Adds with wrapping, and counts in `wraps[0]` the wraps upwards less those downwards. In any order
/// of adding, the exact sum fits if they cancel, which the last round's only block can tell.
#[gpu_kernel]
pub(super) fn checked_sum_tiles<T: Number>(input: &[T], wraps: &[Atomic<i64>], totals: &mut [T]) {
    let add = |(a, of_a): (T, i64), (b, of_b): (T, i64)| {
        (a.plus(b), of_a.wrapping_add(of_b).wrapping_add(a.wraps_in_plus(b)))
    };
    let start = block_idx().x * TILE;
    let mut own = (T::zero(), 0);
    own_column::<PER_THREAD>(start, input.len(), |at| {
        // SAFETY: `own_column` stays under the length.
        own = add(own, (unsafe { *input.get_unchecked(start.wrapping_add(at)) }, 0));
    });
    let (total, in_tile) = block::reduce(own, add);
    if thread_idx().x == 0 {
        totals[block_idx().x] = total;
        let earlier = wraps[0].fetch_add(in_tile);
        assert!(
            grid_dim().x > 1 || earlier + in_tile == 0,
            "the sum overflows its type: use a wider one, or `device_wide::wrapping_sum`"
        );
    }
}
