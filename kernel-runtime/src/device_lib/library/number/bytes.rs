//! Numbers as bytes. Every GPU is little-endian.

use super::{Number, bit_cast};
use kernel_macros::gpu_library;

#[gpu_library(ByteTwins)]
impl<T: Number> T {
    #[intrinsic(Transmute)]
    #[builds(T::Bytes)]
    fn to_le_bytes(self) -> T::Bytes;

    #[intrinsic(Transmute)]
    fn from_le_bytes(bytes: T::Bytes) -> T;

    fn to_ne_bytes(self) -> T::Bytes {
        self.to_le_bytes()
    }

    fn from_ne_bytes(bytes: T::Bytes) -> T {
        bit_cast(bytes)
    }

    fn to_be_bytes(self) -> T::Bytes {
        bit_cast(bit_cast::<T, T::Unsigned>(self).swap_bytes())
    }

    fn from_be_bytes(bytes: T::Bytes) -> T {
        bit_cast(bit_cast::<_, T::Unsigned>(bytes).swap_bytes())
    }
}
