//! The operations that also order other memory, among the threads of a device.

use super::fences::{acquire, release};
use super::{Atomic, AtomicNumber};
use kernel_macros::gpu_library;

#[gpu_library(real)]
impl<T: AtomicNumber> Atomic<T> {
    /// Reads the value. If a release wrote it, what that thread wrote earlier is now visible.
    ///
    /// ```
    /// # use kernel_runtime::prelude::*;
    /// #[gpu_kernel]
    /// fn relay(ready: &[Atomic<u32>], data: &mut [u32]) {
    ///     if block_idx().x == 0 {
    ///         data[0] = 21;
    ///         ready[0].store_release(1);
    ///     } else {
    ///         while ready[0].load_acquire() == 0 {}
    ///         data[1] = 2 * data[0];
    ///     }
    /// }
    ///
    /// let device = Device::best()?;
    /// let (mut ready, mut data) = (device.zeros(1)?, device.zeros(2)?);
    /// launch!(relay, 2, 1, (&mut ready, &mut data))?;
    /// assert_eq!(data.to_vec()?, [21, 42]);
    /// # Ok::<(), kernel_runtime::Error>(())
    /// ```
    #[inline]
    #[track_caller]
    #[cooperates]
    #[intrinsic(LoadAcquire)]
    pub fn load_acquire(&self) -> T {
        let value = self.load();
        acquire();
        value
    }

    /// Writes the value, and publishes this thread's earlier writes to any thread that acquires it.
    #[inline]
    #[track_caller]
    #[intrinsic(StoreRelease)]
    pub fn store_release(&self, value: T) {
        release();
        self.store(value);
    }

    /// [`swap`](Self::swap) that both acquires and releases.
    #[inline]
    #[track_caller]
    pub fn swap_acq_rel(&self, value: T) -> T {
        release();
        acquired(self.swap(value))
    }

    /// [`fetch_add`](Self::fetch_add) that both acquires and releases.
    #[inline]
    #[track_caller]
    pub fn fetch_add_acq_rel(&self, value: T) -> T {
        release();
        acquired(self.fetch_add(value))
    }

    /// [`compare_exchange`](Self::compare_exchange) that both acquires and releases.
    ///
    /// # Errors
    /// If the value is not `current`.
    #[inline]
    #[track_caller]
    pub fn compare_exchange_acq_rel(&self, current: T, new: T) -> Result<T, T> {
        release();
        acquired(self.compare_exchange(current, new))
    }
}

#[gpu_library(real)]
#[inline]
#[track_caller]
fn acquired<R>(result: R) -> R {
    acquire();
    result
}
