//! `Clone`. A derived `clone` is a copy, and the compiler refuses any other.

use kernel_macros::gpu_library;

#[gpu_library]
pub trait CloneTwin: Clone {
    fn clone(&self) -> Self {
        intrinsic!(clone, self)
    }

    fn clone_from(&mut self, source: &Self) {
        *self = intrinsic!(clone, source);
    }
}

impl<T: Clone> CloneTwin for T {}
