//! Sums, minima, maxima and scans of a buffer or a part of one, on the device that holds it.
//!
//! ```
//! use kernel_runtime::{Device, device_wide};
//!
//! let device = Device::best()?;
//! let counts = device.upload(&[3_u32, 1, 4, 1, 5])?;
//! assert_eq!(device_wide::sum(&counts)?.to_vec()?, [14]);
//! assert_eq!(device_wide::max(&counts)?.to_vec()?, [5]);
//!
//! let mut offsets = device.zeros(counts.len())?;
//! device_wide::exclusive_scan(&counts, &mut offsets)?;
//! assert_eq!(offsets.to_vec()?, [0, 3, 4, 8, 9]);
//! # Ok::<(), kernel_runtime::Error>(())
//! ```
//!
//! The order in which numbers are added depends only on the length and the warp size, so one
//! device gives the same bits on every run. Results stay on the device.
//!
//! With `overflow-checks`, as in a debug build, an integer result that does not fit its type is a
//! kernel's panic, so the call or a read of the result is an `Err`. Only the exact results count,
//! whatever lies on the way to them. Without those checks, and in [`wrapping_sum`] and the like,
//! integers wrap. A scan's output stays [poisoned](crate::DeviceSlice::clear_poison) until you
//! clear it, even after another scan.
//!
//! The work is queued on this thread's default stream, or with [`on`] on another, and no call waits for it.
//!
//! Each function fails as a launch does, or if there is no room for its scratch memory, which is
//! under a thousandth of a large input's size.

mod reduce;
mod scan;

use crate::{Kernel, Number, gpu_device, thread_idx};
pub use reduce::{max, min, sum, wrapping_sum};
pub use scan::{exclusive_scan, inclusive_scan, wrapping_exclusive_scan, wrapping_inclusive_scan};

/// The kernels behind these functions for one element type, to [precompile](crate::Precompile).
pub fn kernels<T: Number>() -> impl Iterator<Item = Kernel> {
    let checked =
        is_checked::<T>().then(|| [reduce::checked_kernel::<T>(), scan::kernel_for::<T, true>()]);
    let wrapping = reduce::kernels::<T>().into_iter().chain([scan::kernel_for::<T, false>()]);
    wrapping.chain(checked.into_iter().flatten())
}

/// Whether a sum must fit. As for any function, the setting is that of the crate which defines it.
const fn is_checked<T: Number>() -> bool {
    T::PLUS_WRAPS && kernel_macros::overflow_checks!()
}

/// The same functions on a stream of the input's device: `on(&stream).sum(&input)`.
pub fn on(stream: &crate::Stream) -> On<'_> {
    On(stream)
}

/// What [`on`] gives.
#[derive(Clone, Copy, Debug)]
pub struct On<'a>(&'a crate::Stream);

/// The size of every block here.
const THREADS: usize = 256;

/// The remainder changes nothing, but lets the compiler drop the checks on indices made from it.
#[gpu_device]
fn own_thread() -> usize {
    thread_idx().x % THREADS
}

/// `row * width + column`, with no check for overflow, which would keep a debug build from unrolling.
#[gpu_device]
fn offset(row: usize, width: usize, column: usize) -> usize {
    row.wrapping_mul(width).wrapping_add(column)
}

/// Visits every `THREADS`th place of the tile at `start`, from this thread's on, as long as
/// `start` plus the place is under `len`.
#[gpu_device]
fn own_column<const ROWS: usize>(start: usize, len: usize, mut visit: impl FnMut(usize)) {
    let rest = len.saturating_sub(start);
    // With a test between them, each load would wait for the one before.
    if rest >= offset(ROWS, THREADS, 0) {
        for row in 0..ROWS {
            visit(offset(row, THREADS, own_thread()));
        }
    } else {
        for at in (own_thread()..rest).step_by(THREADS) {
            visit(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::reduce::{checked_sum_tiles, reduce_tiles};
    use super::scan::scan_tiles;
    use crate::kernel;

    #[test]
    #[ignore = "needs the toolchains"]
    fn the_real_compilers_accept_the_kernels() {
        let kernels = [
            kernel!(reduce_tiles::<u32, 0>),
            kernel!(reduce_tiles::<f64, 1>),
            kernel!(reduce_tiles::<i8, 2>),
            kernel!(checked_sum_tiles::<i8>),
            kernel!(scan_tiles::<u32, 23, false>),
            kernel!(scan_tiles::<f64, 23, false>),
            kernel!(scan_tiles::<u128, 11, true>),
        ];
        for (kernel, arch) in kernels.iter().flat_map(|k| ["sm_90", "gfx90a"].map(|arch| (k, arch)))
        {
            let code = kernel.compile(arch).unwrap_or_else(|error| panic!("{error}"));
            assert!(code.binary().starts_with(b"\x7fELF"), "{kernel:?} for {arch}");
        }
    }
}
