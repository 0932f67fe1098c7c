//! NVIDIA's and AMD's libraries behind one interface. Nothing links to them.
//!
//! Layers, lowest first: `vendor`, `unavailable`, `sys`, `search`, `rtc`, `gpu`.
//!
//! - `sys` declares the libraries' symbols and constants, and `search` finds their files.
//! - `rtc` turns C++ into machine code with NVRTC or hipRTC, and needs neither a GPU nor a driver.
//! - `gpu` owns GPUs and what lives on them. It checks nothing that the driver checks.

#![allow(missing_docs, reason = "no user depends on this crate")]

mod gpu;
mod rtc;
mod search;
mod sys;
mod unavailable;
mod vendor;

pub use gpu::{DeviceMemory, DriverError, Event, Function, Gpu, MappedMemory, Stream};
pub use gpu::{Graph, Node, Pool, Transfer, describe_driver, gpus, wants_audits};
pub use rtc::{
    Arch, CompileError, DebugInfo, Footprint, Format, Image, Mode, Multiprocessor, Output, Target,
};
pub use unavailable::{Unavailable, misconfigured, with_reason};
pub use vendor::Vendor;

/// A path in the folder that `scripts/toolchains` fills.
#[cfg(test)]
fn toolchain(path: &str) -> std::path::PathBuf {
    let root = std::env::var_os("GPU_KERNEL_TOOLCHAINS");
    std::path::Path::new(&root.expect("run this test through `scripts/toolchains run`")).join(path)
}
