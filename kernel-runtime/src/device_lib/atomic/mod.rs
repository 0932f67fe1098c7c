//! Numbers that many threads change at once, and the fences that order memory around them.

mod fences;
mod on_cpu;
mod ordered;

pub use fences::{fence_block, fence_device, fence_system};
pub use on_cpu::{AtomicInteger, AtomicNumber};

use crate::describe::{DeviceType, Fact, Facts, name};
use kernel_macros::gpu_library;
use std::any::TypeId;
use std::cell::UnsafeCell;

/// A number in global or shared memory whose every access is indivisible.
///
/// A kernel takes `&[Atomic<T>]`, for which the launch passes a `&mut Buffer<T>`.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn histogram(digits: &[u8], counts: &[Atomic<u32>]) {
///     for i in grid_stride(digits.len()) {
///         counts[digits[i] as usize].fetch_add(1);
///     }
/// }
///
/// let device = Device::best()?;
/// let (digits, mut counts) = (device.upload(&[2, 0, 2, 2])?, device.zeros(3)?);
/// launch!(histogram, 2, 64, (&digits, &mut counts))?;
/// assert_eq!(counts.to_vec()?, [1, 0, 3]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
///
/// Operations are relaxed unless their name says otherwise: they order no other memory. Each
/// `fetch_` method returns the previous value, and integers wrap.
#[repr(transparent)]
pub struct Atomic<T>(UnsafeCell<T>);

// SAFETY: every access is an atomic one of the number's size.
unsafe impl<T: AtomicNumber> Sync for Atomic<T> {}

#[gpu_library(real)]
impl<T: AtomicNumber> Atomic<T> {
    /// Reads the value.
    #[inline]
    #[track_caller]
    #[cooperates]
    #[intrinsic(LoadRelaxed)]
    pub fn load(&self) -> T {
        self.read_on_cpu()
    }

    /// Writes the value.
    #[inline]
    #[track_caller]
    #[intrinsic(StoreRelaxed)]
    pub fn store(&self, value: T) {
        self.write_on_cpu(value);
    }

    /// Writes the value, and returns the previous one.
    #[inline]
    #[track_caller]
    #[cooperates]
    #[intrinsic(Swap)]
    pub fn swap(&self, value: T) -> T {
        self.change_on_cpu(|_| Some(value))
    }

    /// Writes `new` if the value has the same bits as `current`.
    ///
    /// # Errors
    /// If it has not. Either way, the result holds the previous value.
    #[inline]
    #[track_caller]
    pub fn compare_exchange(&self, current: T, new: T) -> Result<T, T> {
        let found = self.compare_and_swap(current, new);
        if same_bits(found, current) { Ok(found) } else { Err(found) }
    }

    /// Writes what `change` makes of the value, and calls it again if another thread came between.
    ///
    /// # Errors
    /// If `change` gives `None`. Either way, the result holds the previous value.
    #[inline]
    #[track_caller]
    pub fn fetch_update(&self, mut change: impl FnMut(T) -> Option<T>) -> Result<T, T> {
        let mut old = self.load();
        while let Some(new) = change(old) {
            let found = self.compare_and_swap(old, new);
            if same_bits(found, old) {
                return Ok(old);
            }
            old = found;
        }
        Err(old)
    }

    /// Adds to the value. In NVIDIA's global memory, an `f32` that is subnormal counts as zero.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchAdd)]
    pub fn fetch_add(&self, value: T) -> T {
        self.add_on_cpu(value)
    }

    /// Subtracts from the value, as [`fetch_add`](Self::fetch_add) adds.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchSub)]
    pub fn fetch_sub(&self, value: T) -> T {
        self.add_on_cpu(value.negated())
    }

    /// Keeps the lesser of the two values. Floats ignore a NaN on either side, as `f32::min` does.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchMin)]
    pub fn fetch_min(&self, value: T) -> T {
        self.change_on_cpu(|old| unless_same(old.lesser(value), old))
    }

    /// Keeps the greater of the two values. Floats ignore a NaN on either side, as `f32::max` does.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchMax)]
    pub fn fetch_max(&self, value: T) -> T {
        self.change_on_cpu(|old| unless_same(old.greater(value), old))
    }

    #[inline]
    #[track_caller]
    #[cooperates]
    #[intrinsic(CompareAndSwap)]
    fn compare_and_swap(&self, current: T, new: T) -> T {
        self.change_on_cpu(|old| same_bits(old, current).then_some(new))
    }
}

#[gpu_library(real)]
impl<T: AtomicInteger> Atomic<T> {
    /// Keeps only the bits that are set in `value`.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchAnd)]
    pub fn fetch_and(&self, value: T) -> T {
        self.change_on_cpu(|old| Some(T::from_word(old.to_word() & value.to_word())))
    }

    /// Sets the bits that are set in `value`.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchOr)]
    pub fn fetch_or(&self, value: T) -> T {
        self.change_on_cpu(|old| Some(T::from_word(old.to_word() | value.to_word())))
    }

    /// Flips the bits that are set in `value`.
    #[inline]
    #[track_caller]
    #[intrinsic(FetchXor)]
    pub fn fetch_xor(&self, value: T) -> T {
        self.change_on_cpu(|old| Some(T::from_word(old.to_word() ^ value.to_word())))
    }
}

#[gpu_library(real)]
#[inline]
#[intrinsic(SameBits)]
fn same_bits<T: AtomicNumber>(a: T, b: T) -> bool {
    a.to_word() == b.to_word()
}

/// A minimum or maximum that changes nothing writes nothing, which leaves the cache line shared.
#[inline]
fn unless_same<T: AtomicNumber>(new: T, old: T) -> Option<T> {
    (!same_bits(new, old)).then_some(new)
}

impl<T: AtomicNumber> Atomic<T> {
    /// Views memory that the host has to itself as atomics, so that it can call a helper that takes them.
    pub fn from_mut_slice(numbers: &mut [T]) -> &[Self] {
        // SAFETY: an atomic has its number's layout, and the borrow keeps all other access away.
        unsafe { std::slice::from_raw_parts(numbers.as_mut_ptr().cast(), numbers.len()) }
    }
}

impl<T: AtomicNumber + std::fmt::Debug> std::fmt::Debug for Atomic<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.load().fmt(formatter)
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it describes each type that it holds.
unsafe impl<T: DeviceType> DeviceType for Atomic<T> {
    fn describe(facts: &mut Facts) -> TypeId {
        let number = T::describe(facts);
        // SAFETY: an atomic is a cell of its number.
        unsafe { facts.learn(name::<Self>, Fact::Cell(number)) }
    }
}
