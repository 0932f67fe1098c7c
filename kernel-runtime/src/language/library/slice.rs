//! Slices.

use kernel_macros::gpu_library;

#[gpu_library(SliceTwins)]
impl<T> [T] {
    #[cpp("$1.len")]
    fn len(&self) -> usize;
}
