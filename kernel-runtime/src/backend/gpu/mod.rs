//! Runs kernels on NVIDIA and AMD GPUs. Everything that differs between them is in `kernel_driver`.
//!
//! Each stream, and each host thread on each GPU, has a [`Queue`]. A buffer's [`Memory`] remembers which
//! queues use it, so that a launch pays for ordering only when a buffer changes queue.

pub(crate) mod availability;
mod cache;
mod code;
mod context;
mod fault;
mod fill;
mod graph;
mod journal;
mod launch;
mod lease;
mod locals;
mod mailbox;
mod memory;
mod order;
mod point;
mod pool;
mod printing;
mod queue;
mod recent;
mod select;
mod transfer;
mod uses;

pub(crate) use context::Context;
pub(crate) use graph::Player;
pub(crate) use lease::Lease;
pub(crate) use memory::Memory;
pub(crate) use point::Point;
pub(crate) use queue::Queue;
pub(crate) use recent::forget_recent_launches;
pub(crate) use select::Residence;
