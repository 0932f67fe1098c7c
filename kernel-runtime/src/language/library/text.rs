//! `str`, as far as its bytes. Every string on a GPU is a constant.

use kernel_macros::gpu_library;

#[gpu_library(TextTwins)]
impl str {
    fn as_bytes(&self) -> &[u8] {
        intrinsic!(bytes, self)
    }

    fn len(&self) -> usize {
        self.as_bytes().len()
    }

    fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }
}
