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
#[derive(Clone, Debug)]
pub enum CompileError {
    UnknownArch(String),
    /// No compiler is installed, or none knows the architecture.
    Unavailable(Unavailable),
    /// With the compiler's name and its log.
    Failed(String),
}

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::UnknownArch(typed) => {
                write!(
                    f,
                    "`{typed}` is not a GPU architecture; write one such as `sm_90` or `gfx90a`"
                )
            }
            Self::Unavailable(why) => why.fmt(f),
            Self::Failed(message) => f.write_str(message),
        }
    }
}
