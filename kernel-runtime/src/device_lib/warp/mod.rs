//! Operations among the lanes of a warp: 32 or 64 neighbouring threads of a block.
//!
//! ```
//! use kernel_runtime::prelude::*;
//!
//! #[gpu_kernel]
//! fn total(x: &[f32], sum: &[Atomic<f32>]) {
//!     let i = global_idx().x;
//!     if i >= x.len() {
//!         return;
//!     }
//!     let of_warp = warp::sum(x[i]);
//!     if warp::lane() == 0 {
//!         sum[0].fetch_add(of_warp);
//!     }
//! }
//!
//! let device = Device::best()?;
//! let (x, mut sum) = (device.upload(&[0.5_f32; 1000])?, device.zeros(1)?);
//! launch!(total, cover(1000), 256, (&x, &mut sum))?;
//! assert_eq!(sum.to_vec()?, [500.0]);
//! # Ok::<(), kernel_runtime::Error>(())
//! ```
//!
//! A lane is *absent* if it has returned or panicked, or lies past the end of the block. Each
//! operation covers the lanes that are present, whichever they are.
//!
//! **Every present lane must come to the same call.** Where only some do, the results are valid
//! values but otherwise unspecified, and a GPU may hang. So call these outside any `if` on which
//! lanes differ, or use a [`part`] within which they agree.
//!
//! Every function here panics outside a launch.

mod combine;
pub(super) mod combiner;
mod group;
mod intrinsics;
mod on_cpu;
pub(super) mod order;
mod shuffles;

pub(super) use group::whole;
pub use group::{Part, part};
pub(super) use intrinsics::is_whole;

use crate::{DeviceValue, Number};
use kernel_macros::gpu_library;

/// The fewest lanes that a warp has on any device.
pub const MIN_SIZE: usize = 32;
/// The most lanes that a warp has on any device.
pub const MAX_SIZE: usize = 64;

/// The number of lanes in a warp, absent ones included: 32 or 64.
#[gpu_library(real)]
#[inline(always)]
#[track_caller]
pub fn size() -> usize {
    intrinsics::warp_size() as usize
}

/// This thread's place in its warp. Warps are cut from a block in the order x, then y, then z.
#[gpu_library(real)]
#[inline(always)]
#[track_caller]
pub fn lane() -> usize {
    intrinsics::own_lane() as usize
}

macro_rules! of_whole_warp {
    ($($(#[$doc:meta])* fn $name:ident $(<T: $bound:ident>)? ($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        #[gpu_library(real)]
        #[inline(always)]
        #[track_caller]
        pub fn $name $(<T: $bound>)? ($($argument: $type),*) $(-> $result)? {
            Part::$name(whole(), $($argument),*)
        }
    )*};
}

of_whole_warp! {
    /// Waits for the other lanes, and makes their earlier writes to memory visible.
    ///
    /// No other operation here orders memory.
    fn sync();

    /// A mask with bit `n` set if lane `n` is present and votes `true`.
    fn ballot(vote: bool) -> u64;
    /// Whether any lane votes `true`.
    fn any(vote: bool) -> bool;
    /// Whether every present lane votes `true`.
    fn all(vote: bool) -> bool;

    /// The value of the given lane, or the caller's own if that lane is absent or does not exist.
    fn shuffle<T: DeviceValue>(value: T, lane: usize) -> T;
    /// [`shuffle`] from the lane `lane() - by`.
    fn shuffle_up<T: DeviceValue>(value: T, by: usize) -> T;
    /// [`shuffle`] from the lane `lane() + by`.
    fn shuffle_down<T: DeviceValue>(value: T, by: usize) -> T;
    /// [`shuffle`] from the lane `lane() ^ mask`.
    fn shuffle_xor<T: DeviceValue>(value: T, mask: usize) -> T;
    /// The value of the first lane that is present.
    fn broadcast<T: DeviceValue>(value: T) -> T;

    /// Combines the values of all lanes in their order, and gives each lane the result.
    ///
    /// `combine` must be associative and do the same in every thread. It need not be commutative, and
    /// may not wait for other threads.
    fn reduce<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T;
    /// The sum over all lanes. Integers wrap.
    fn sum<T: Number>(value: T) -> T;
    /// The least value of any lane. A NaN counts only if there is nothing else.
    fn min<T: Number>(value: T) -> T;
    /// The greatest value of any lane. A NaN counts only if there is nothing else.
    fn max<T: Number>(value: T) -> T;

    /// As [`reduce`], over the lanes up to and including the caller's.
    fn inclusive_scan<T: DeviceValue>(value: T, combine: impl Fn(T, T) -> T) -> T;
    /// As [`reduce`], over `initial` and then the lanes before the caller's.
    fn exclusive_scan<T: DeviceValue>(value: T, initial: T, combine: impl Fn(T, T) -> T) -> T;
    /// The sum over the lanes up to and including the caller's.
    fn inclusive_sum<T: Number>(value: T) -> T;
    /// The sum over the lanes before the caller's.
    fn exclusive_sum<T: Number>(value: T) -> T;
}
