//! The size of a block: its threads, and its dynamic shared memory.

use super::geometry::{Axes, Extent};

/// What [`Kernel::launch`](crate::Kernel::launch) takes as a block: an [`Extent`] that counts
/// threads, or [`with_shared_bytes`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a block",
    label = "expected an integer, a tuple of two or three, or `with_shared_bytes(extent, bytes)`"
)]
pub trait Block {
    #[doc(hidden)]
    fn size(block: Self) -> BlockSize;
}

/// What [`with_shared_bytes`] returns.
#[derive(Clone, Copy, Debug)]
pub struct BlockSize {
    pub(super) threads: Axes,
    pub(super) shared_bytes: Option<usize>,
}

impl BlockSize {
    #[doc(hidden)]
    #[inline]
    pub fn new(threads: Axes, shared_bytes: Option<usize>) -> Self {
        Self { threads, shared_bytes }
    }
}

/// A block whose `shared!([T])` has so many bytes. In `launch!`, that is `shared_bytes = bytes`.
pub fn with_shared_bytes(threads: impl Extent, bytes: usize) -> BlockSize {
    BlockSize::new(Extent::axes(threads), Some(bytes))
}

#[diagnostic::do_not_recommend]
impl Block for BlockSize {
    fn size(block: Self) -> BlockSize {
        block
    }
}

#[diagnostic::do_not_recommend]
impl<E: Extent> Block for E {
    fn size(block: Self) -> BlockSize {
        BlockSize::new(E::axes(block), None)
    }
}
