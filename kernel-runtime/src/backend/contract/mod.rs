//! The backend contract: all that the layers above can ask of a device, and the only code that asks
//! which kind of backend it has. A new backend is a variant of each enum here.
//!
//! | file | a backend must |
//! | --- | --- |
//! | `discovery` | list its devices with their limits, or say why it has none |
//! | `device` | tell a device's properties |
//! | `memory` | allocate, adopt others' memory, and say where and when the host may touch it |
//! | `stream`, `event` | run a stream's work in order, wait for it, and mark points in it |
//! | `transfer` | copy and fill |
//! | `launch` | say whether it can run a kernel, make that ready, and launch it |
//! | `script` | record launches, copies and fills, and replay them |
//!
//! A backend trusts what it is given. Its caller has checked the arguments against the kernel and the
//! buffers against the device, and has the sole right to whatever is written. In return:
//!
//! - Work on one span runs in the order in which it was queued, on whichever streams.
//! - Memory stays alive until the work on it has ended.
//! - A kernel's panic is an `Err`, never a lost device, and [spreads](crate::poison::spread) as poison.
//! - Work may be done before its call returns, but need not be unless the call says that it waits.

mod device;
mod discovery;
mod event;
mod launch;
mod memory;
mod script;
mod stream;
mod transfer;

pub use device::{Device, MemoryInfo};
pub use discovery::Backend;
pub use event::Event;
pub(super) use memory::Memory;
pub(crate) use script::Script;
pub use stream::Stream;

use super::{cpu, gpu};

/// What runs a device's kernels.
#[expect(clippy::large_enum_variant, reason = "each device has one, and a box would slow a launch")]
enum Engine {
    Cpu(cpu::Runner),
    Gpu(gpu::Context),
}
