//! A scan in one pass, which reads and writes each element once.
//!
//! Tiles come in runs of `THREADS`. Each publishes its own total, except the last of a run, which
//! publishes the total of everything so far. A tile adds up that figure from the previous run and
//! those of the earlier tiles of its own, one to a thread. So timing never changes the order.

use super::{On, THREADS, is_checked, offset, on, own_column, own_thread};
use crate::{
    Atomic, DeviceCell, DeviceSlice, Error, ErrorKind, Number, Result, Stream, block, gpu_device,
    gpu_kernel, kernel, launch, shared, sync_threads,
};

macro_rules! scans {
    ($($(#[$doc:meta])* fn $name:ident: $inclusive:literal, $checked:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name<T: Number>(input: &DeviceSlice<T>, output: &mut DeviceSlice<T>) -> Result<()> {
            on(&input.device().default_stream()).$name(input, output)
        }

        impl On<'_> {
            #[doc = concat!("[`", stringify!($name), "`] on this stream.")]
            ///
            /// # Errors
            /// The same.
            pub fn $name<T: Number>(
                self,
                input: &DeviceSlice<T>,
                output: &mut DeviceSlice<T>,
            ) -> Result<()> {
                if const { $checked && is_checked::<T>() } {
                    scan::<T, true>(self.0, input, output, $inclusive)
                } else {
                    scan::<T, false>(self.0, input, output, $inclusive)
                }
            }
        }
    )*};
}

scans! {
    /// Sets `output[i]` to the sum of `input[..=i]`.
    ///
    /// # Errors
    /// If the lengths differ, or overflow is checked and one of those sums does not fit. See also
    /// the [module](super).
    fn inclusive_scan: true, true;

    /// Sets `output[i]` to the sum of `input[..i]`.
    ///
    /// # Errors
    /// As for [`inclusive_scan`]. The sum of the whole input need not fit.
    fn exclusive_scan: false, true;

    /// As [`inclusive_scan`], but integers wrap in every build.
    ///
    /// # Errors
    /// If the lengths differ. See also the [module](super).
    fn wrapping_inclusive_scan: true, false;

    /// As [`exclusive_scan`], but integers wrap in every build.
    ///
    /// # Errors
    /// If the lengths differ. See also the [module](super).
    fn wrapping_exclusive_scan: false, false;
}

fn scan<T: Number, const IS_CHECKED: bool>(
    stream: &Stream,
    input: &DeviceSlice<T>,
    output: &mut DeviceSlice<T>,
    inclusive: bool,
) -> Result<()> {
    if input.len() != output.len() {
        return Err(Error::new(
            ErrorKind::InvalidLaunch,
            format_args!("cannot scan a {input:?} into a {output:?}: give both the same length"),
        ));
    }
    match size_of::<T>() {
        _ if input.is_empty() => Ok(()),
        ..=NARROW_BYTES => {
            launch_scan::<T, NARROW_PER_THREAD, IS_CHECKED>(stream, input, output, inclusive)
        }
        _ => launch_scan::<T, WIDE_PER_THREAD, IS_CHECKED>(stream, input, output, inclusive),
    }
}

// A tile must fit in 48 KiB. An odd count keeps the threads in different banks.
const NARROW_BYTES: usize = 8;
const NARROW_PER_THREAD: usize = 23;
const WIDE_PER_THREAD: usize = 11;

pub(super) fn kernel_for<T: Number, const IS_CHECKED: bool>() -> crate::Kernel {
    match size_of::<T>() {
        ..=NARROW_BYTES => kernel!(scan_tiles::<T, NARROW_PER_THREAD, IS_CHECKED>),
        _ => kernel!(scan_tiles::<T, WIDE_PER_THREAD, IS_CHECKED>),
    }
}

fn launch_scan<T: Number, const PER_THREAD: usize, const IS_CHECKED: bool>(
    stream: &Stream,
    input: &DeviceSlice<T>,
    output: &mut DeviceSlice<T>,
    inclusive: bool,
) -> Result<()> {
    let tiles = input.len().div_ceil(THREADS * PER_THREAD);
    let (mut flags, mut figures) = (stream.zeros(1 + tiles)?, stream.zeros(tiles)?);
    launch!(
        scan_tiles::<T, PER_THREAD, IS_CHECKED>,
        tiles,
        THREADS,
        (input, inclusive, &mut flags, &mut figures, output),
        stream = stream
    )
}

/// `flags[0]` counts the tiles that have started, and `flags[1 + n]` says that `figures[n]` is ready.
#[gpu_kernel]
pub(super) fn scan_tiles<T: Number, const PER_THREAD: usize, const IS_CHECKED: bool>(
    input: &[T],
    inclusive: bool,
    flags: &[Atomic<u32>],
    figures: &mut [T],
    output: &[DeviceCell<T>],
) {
    let mut staged = shared!([T; THREADS * PER_THREAD]);
    let mut ticket = shared!([u32; 1]);
    let me = own_thread();
    // Blocks may start in any order, and none may wait for one that has not.
    if me == 0 {
        ticket[0] = flags[0].fetch_add(1);
    }
    sync_threads();
    let tile = ticket[0] as usize;

    // Neighbours load neighbouring elements, and each thread then works on a stretch of its own.
    let start = offset(tile, staged.len(), 0);
    if input.len() - start < staged.len() {
        own_column::<PER_THREAD>(0, staged.len(), |at| staged[at] = T::zero());
    }
    own_column::<PER_THREAD>(start, input.len(), |at| {
        // SAFETY: `own_column` stays under the length.
        staged[at] = unsafe { *input.get_unchecked(start.wrapping_add(at)) };
    });
    sync_threads();
    let mut own = T::zero();
    for k in 0..PER_THREAD {
        own = own.plus(staged[offset(me, PER_THREAD, k)]);
    }
    let within_tile = block::exclusive_sum(own);
    let mut sum = before_tile(tile, within_tile.plus(own), flags, figures).plus(within_tile);
    let mut overflows = false;
    for k in 0..PER_THREAD {
        let at = offset(me, PER_THREAD, k);
        let value = staged[at];
        // Wrapping leaves each sum that fits exact, so the first that does not fit wraps here.
        if IS_CHECKED && sum.wraps_in_plus(value) != 0 {
            overflows |= inclusive || start + at + 1 < input.len();
        }
        let next = sum.plus(value);
        staged[at] = if inclusive { next } else { sum };
        sum = next;
    }
    sync_threads();
    own_column::<PER_THREAD>(start, output.len(), |at| {
        // SAFETY: as above.
        unsafe { output.get_unchecked(start.wrapping_add(at)) }.set(staged[at]);
    });
    assert!(
        !overflows,
        "a running sum overflows its type: use a wider one, or \
         `device_wide::wrapping_inclusive_scan` or `wrapping_exclusive_scan`"
    );
}

/// Publishes this tile's figure, and gives the sum of all earlier tiles. Only the last thread's
/// `total` counts.
#[gpu_device]
fn before_tile<T: Number>(
    tile: usize,
    total: T,
    flags: &[Atomic<u32>],
    figures: &[DeviceCell<T>],
) -> T {
    let (me, place, last) = (own_thread(), tile % THREADS, THREADS - 1);
    let publish = |figure: T| {
        figures[tile].set(figure);
        flags[1 + tile].store_release(1);
    };
    if me == last && place < last {
        publish(total);
    }
    let (flag, mut figure) = (tile - place + me, T::zero());
    if me <= place && flag > 0 {
        while flags[flag].load_acquire() == 0 {}
        figure = figures[flag - 1].get();
    }
    let before = block::sum(figure);
    if me == last && place == last {
        publish(before.plus(total));
    }
    before
}
