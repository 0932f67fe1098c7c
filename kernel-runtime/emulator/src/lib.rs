//! A strict stand-in for the CUDA driver, NVRTC, the HIP runtime and hipRTC, for tests on Linux.
//!
//! As a shared library it exports the vendors' symbols. Its compiler builds kernels with the host's
//! C++ compiler under UBSan, and its driver runs them one thread after another.
//!
//! As a dev-dependency it gives tests [`Emulator`], [`also_on_emulator!`], [`counters`] and
//! [`inject`]. These talk to the shared library, the one that the code under test loads.
//!
//! Layers, lowest first: `settings`, `handle`, `error`, `monitor`, `compiler`, `driver`, `api`, `testing`.

mod api;
mod compiler;
mod driver;
mod error;
mod handle;
mod monitor;
mod settings;
mod testing;

pub use monitor::Counters;
pub use settings::{Setting, Vendor};
pub use testing::{Emulator, LibraryCopy, calls_to, counters, inject, library_path};
#[doc(hidden)]
pub use testing::{rerun_checked, rerun_suite};
