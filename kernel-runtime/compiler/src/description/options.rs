//! What the brackets of `#[gpu_kernel(…)]` say.

use crate::abi::MOST_BLOCK_THREADS;
use std::num::NonZero;

/// A kernel's options. Each has a method of its name, which the macro calls.
#[derive(Clone, Copy)]
pub struct Options {
    pub fuse: bool,
    pub fast_math: bool,
    pub max_threads: Option<NonZero<usize>>,
    pub min_blocks: Option<NonZero<usize>>,
    /// A bit for each parameter that is marked `#[specialize]`.
    pub specialized: u32,
}

#[allow(missing_docs)]
impl Options {
    pub const NONE: Self =
        Self { fuse: false, fast_math: false, max_threads: None, min_blocks: None, specialized: 0 };

    pub const fn fuse(self, fuse: bool) -> Self {
        Self { fuse, ..self }
    }

    pub const fn fast_math(self, fast_math: bool) -> Self {
        Self { fast_math, ..self }
    }

    #[track_caller]
    pub const fn max_threads(self, threads: usize) -> Self {
        let fits = threads >= 1 && threads <= MOST_BLOCK_THREADS as usize;
        assert!(fits, "`max_threads` must be from 1 to 1024");
        Self { max_threads: NonZero::new(threads), ..self }
    }

    #[track_caller]
    pub const fn min_blocks(self, blocks: usize) -> Self {
        assert!(blocks >= 1 && blocks <= 32, "`min_blocks` must be from 1 to 32");
        Self { min_blocks: NonZero::new(blocks), ..self }
    }

    pub const fn specialize(self, specialized: u32) -> Self {
        Self { specialized, ..self }
    }
}
