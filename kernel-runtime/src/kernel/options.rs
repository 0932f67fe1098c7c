//! What the brackets of `#[gpu_kernel(…)]` say.

use crate::launch::Limits;
use std::num::NonZero;

/// A kernel's options. Each has a method of its name, which the macro calls.
#[derive(Clone, Copy)]
pub struct Options {
    pub(crate) fuse: bool,
    pub(crate) fast_math: bool,
    pub(crate) max_threads: Option<NonZero<usize>>,
    pub(crate) min_blocks: Option<NonZero<usize>>,
    /// A bit for each parameter that is marked `#[specialize]`.
    pub(crate) specialized: u32,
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
        let fits = threads >= 1 && threads <= Limits::PORTABLE.block_threads as usize;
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

    /// What goes before the entry point's name, given the block if that is known.
    pub(crate) fn launch_bounds(&self, block: Option<[u32; 3]>) -> String {
        let threads = block.map(|block| block.iter().product::<u32>() as usize);
        match (self.max_threads.map(usize::from).or(threads), self.min_blocks) {
            (Some(threads), Some(blocks)) => format!("__launch_bounds__({threads}, {blocks}) "),
            (Some(threads), None) => format!("__launch_bounds__({threads}) "),
            (None, _) => String::new(),
        }
    }
}
