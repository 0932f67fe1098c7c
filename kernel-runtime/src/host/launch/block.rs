//! The size of a block: its threads, and its dynamic shared memory.

use super::grid::Extent;
use crate::backend::BlockSize;

/// The size of a block: an [`Extent`] that counts threads, [`auto_block`] or [`with_shared_bytes`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a block",
    label = "expected an integer, a tuple of two or three, or `auto_block()`"
)]
pub trait Block {
    #[doc(hidden)]
    fn size(block: Self) -> BlockSize;
}

/// Leaves a block's shape to the runtime, which picks one that keeps the device full. The grid must
/// be a [`cover`](crate::cover), and the kernel right for any block within its `max_threads`.
#[inline]
pub fn auto_block() -> BlockSize {
    BlockSize { threads: None, shared_bytes: None }
}

/// A block whose `shared!([T])` has so many bytes. In `launch!`, that is `shared_bytes = bytes`.
#[inline]
pub fn with_shared_bytes(threads: impl Block, bytes: usize) -> BlockSize {
    BlockSize { shared_bytes: Some(bytes), ..Block::size(threads) }
}

#[diagnostic::do_not_recommend]
impl Block for BlockSize {
    #[inline]
    fn size(block: Self) -> BlockSize {
        block
    }
}

#[diagnostic::do_not_recommend]
impl<E: Extent> Block for E {
    #[inline]
    fn size(block: Self) -> BlockSize {
        BlockSize { threads: Some(E::axes(block)), shared_bytes: None }
    }
}
