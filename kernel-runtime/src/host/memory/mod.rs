//! Memory on a device: a [`Buffer`] owns it, and a [`DeviceSlice`] borrows all or part of it.

mod buffer;
mod cast;
mod parts;
mod pinned;
mod slice;
mod transfer;

pub use buffer::Buffer;
pub use pinned::PinnedBuffer;
pub use slice::DeviceSlice;
