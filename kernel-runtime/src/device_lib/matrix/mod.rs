//! Products of small matrices of `f16` or `bf16`, on tensor cores where the device has them.
//!
//! A [`Fragment`] is a matrix that is spread over the registers of [`LANES`] neighbouring threads.
//! Its size is counted in tiles of [`TILE`] × [`TILE`] elements.
//!
//! ```
//! use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB};
//! use kernel_runtime::prelude::*;
//!
//! /// 32 × 16 times 16 × 16.
//! #[gpu_kernel]
//! fn product(a: &[f16], b: &[f16], c: &mut [f32]) {
//!     let mut sums = Accumulator::<2, 1>::fill(0.0);
//!     sums.add_product(&FragmentA::<f16, 2, 1>::load(a, 0, 16), &FragmentB::load(b, 0, 16));
//!     sums.store(c, 0, 16);
//! }
//!
//! let device = Device::best()?;
//! let (a, b) = (device.upload(&[f16::ONE; 512])?, device.upload(&[f16::from_f32(0.5); 256])?);
//! let mut c = device.zeros(512)?;
//! launch!(product, 1, 32, (&a, &b, &mut c))?;
//! assert_eq!(c.to_vec()?, [8.0; 512]);
//! # Ok::<(), kernel_runtime::Error>(())
//! ```
//!
//! All 32 threads must come to the same load or product, with the same arguments. If any has
//! returned, the others panic. A warp of 64 lanes holds two fragments, one in each half.

#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

mod checks;
mod copy;
mod fragment;
mod lines;
mod memory;
mod product;

mod tile;

pub use copy::{commit_copies, copy_async, copy_rows_async, wait_for_copies};
pub use fragment::{Accumulator, Fragment, FragmentA, FragmentB};
pub use lines::{LINE, swizzle};
pub use tile::MatrixElement;

/// The number of threads that hold one fragment, whatever the size of a warp.
pub const LANES: usize = 32;
/// The number of rows and of columns in a tile.
pub const TILE: usize = 16;
