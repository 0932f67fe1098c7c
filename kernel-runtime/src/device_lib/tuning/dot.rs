//! Dot products of four bytes.

use kernel_macros::gpu_library;

/// `sum` plus the products of the four bytes of `a` with those of `b`, all signed. It wraps.
///
/// It is one instruction on most GPUs.
///
/// ```
/// assert_eq!(kernel_runtime::dot4_i8(0x01_02_03_ff, 0x02_02_02_02, 100), 110);
/// ```
#[gpu_library(real)]
#[doc(alias = "dp4a")]
#[inline]
#[must_use]
#[intrinsic(Dot4)]
pub fn dot4_i8(a: u32, b: u32, sum: i32) -> i32 {
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    sum.wrapping_add(pairs.map(|(a, b)| i32::from(a as i8) * i32::from(b as i8)).sum())
}

/// Like [`dot4_i8`], for unsigned bytes.
#[gpu_library(real)]
#[inline]
#[must_use]
#[intrinsic(Dot4)]
pub fn dot4_u8(a: u32, b: u32, sum: u32) -> u32 {
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    sum.wrapping_add(pairs.map(|(a, b)| u32::from(a) * u32::from(b)).sum())
}
