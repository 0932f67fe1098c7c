//! From C++ to machine code, through NVRTC or hipRTC.

mod arch;
mod footprint;
mod hiprtc;
mod image;
mod installed;
mod memo;
mod mode;
mod multiprocessor;
mod nvrtc;
mod output;
mod program;
mod stand_ins;
mod target;
#[cfg(test)]
mod tests;

pub use arch::Arch;
pub use footprint::Footprint;
pub use image::Image;
use installed::{Compiler, Release};
pub use mode::{DebugInfo, Mode};
pub use multiprocessor::Multiprocessor;
pub use output::{Format, Output};
pub use target::Target;

use super::Unavailable;

/// Why there is no compiled code.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CompileError {
    #[error("`{0}` is not a GPU architecture; write one such as `sm_90` or `gfx90a`")]
    UnknownArch(String),
    /// No compiler is installed, or none knows the architecture.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    #[error("{compiler} could not compile `{name}` for {arch}: {log}")]
    Failed { compiler: String, name: String, arch: String, log: String },
}
