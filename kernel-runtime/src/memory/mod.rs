//! Memory on a device: a [`Buffer`] owns it, and a [`DeviceSlice`] borrows all or part of it.

mod buffer;
mod cast;
mod parts;
mod pinned;
mod poison;
mod slice;
mod storage;
mod table;
mod transfer;

pub use buffer::Buffer;
pub(crate) use buffer::{Contents, out_of_memory};
pub use pinned::PinnedBuffer;
pub(crate) use poison::{Poison, PoisonMap, Role, Touch, any_is_poisoned, spread, trace};
pub use slice::DeviceSlice;
pub(crate) use storage::{Held, Memory, Owner, Span, Storage};
