//! What code inside a kernel can use.

use std::cell::UnsafeCell;

pub(crate) mod private {}

/// A type whose values can be kernel arguments and constants.
pub trait DeviceValue: Copy + Send + Sync + 'static {
    /// Its size on a GPU.
    #[doc(hidden)]
    const SIZE: usize;
    /// Its alignment on a GPU.
    #[doc(hidden)]
    const ALIGN: usize;
    /// Writes the GPU's form of the value to the first `SIZE` bytes.
    #[doc(hidden)]
    fn encode(&self, bytes: &mut [u8]);
}

/// A type that the slices of a kernel can hold.
pub trait Element: DeviceValue + bytemuck::Pod {}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl DeviceValue for $type {
            const SIZE: usize = size_of::<Self>();
            const ALIGN: usize = size_of::<Self>();
            fn encode(&self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(bytemuck::bytes_of(self));
            }
        }
    )*};
}
scalars!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char);
impl<T: DeviceValue + bytemuck::Pod> Element for T {}

/// An element that many threads may write.
#[repr(transparent)]
pub struct DeviceCell<T>(UnsafeCell<T>);

// SAFETY: every access is a relaxed atomic, and any bit pattern is a valid element.
unsafe impl<T: Element> Sync for DeviceCell<T> {}

impl DeviceCell<f32> {
    /// Reads the element.
    #[inline]
    pub fn get(&self) -> f32 {
        // SAFETY: the pointer is valid and aligned, and every access is atomic.
        f32::from_bits(
            unsafe { std::sync::atomic::AtomicU32::from_ptr(self.0.get().cast()) }
                .load(std::sync::atomic::Ordering::Relaxed),
        )
    }

    /// Writes the element.
    #[inline]
    pub fn set(&self, value: f32) {
        // SAFETY: as in `get`.
        unsafe { std::sync::atomic::AtomicU32::from_ptr(self.0.get().cast()) }
            .store(value.to_bits(), std::sync::atomic::Ordering::Relaxed);
    }
}
