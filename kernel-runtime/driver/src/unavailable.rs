//! Why a backend cannot be used.

use std::fmt;
use std::sync::Arc;

use super::Vendor;

/// Why a backend cannot be used, where its libraries were looked for, and what to do.
///
/// ```text
/// cuda is unavailable: found an NVIDIA H100 but no NVRTC library
///   tried: libnvrtc.so.13, libnvrtc.so.12, /usr/local/cuda*/lib64, …
///   help: run `pip install nvidia-cuda-nvrtc`, or set GPU_KERNEL_NVRTC to the library's path
/// ```
#[derive(Clone, Debug)]
pub struct Unavailable(Arc<Details>);

#[derive(Clone, Debug)]
struct Details {
    backend: &'static str,
    reason: String,
    tried: Vec<String>,
    help: String,
    found_gpu: bool,
}

impl Unavailable {
    pub(super) fn new(vendor: Vendor, reason: String, tried: Vec<String>, help: String) -> Self {
        Self(Arc::new(Details { backend: vendor.name(), reason, tried, help, found_gpu: false }))
    }

    /// Says that the trouble keeps a GPU that is present from being used.
    pub(super) fn despite(self, gpu_name: &str) -> Self {
        let details = Arc::unwrap_or_clone(self.0);
        let reason = format!("found an {gpu_name} but {}", details.reason);
        Self(Arc::new(Details { reason, found_gpu: true, ..details }))
    }

    /// What is missing or wrong.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The library names and folders that were tried, in order. A `*` stands for any text.
    pub fn tried(&self) -> &[String] {
        &self.0.tried
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.0.help
    }

    /// Whether a GPU and its driver are there, so that something else is wrong: most often, the
    /// compiler is missing.
    pub fn found_gpu(&self) -> bool {
        self.0.found_gpu
    }
}

pub fn misconfigured(backend: &'static str, reason: String, help: &str) -> Unavailable {
    let (tried, help) = (Vec::new(), help.into());
    Unavailable(Arc::new(Details { backend, reason, tried, help, found_gpu: false }))
}

/// Adds a further reason.
pub fn with_reason(why: Unavailable, more: &str) -> Unavailable {
    let details = Arc::unwrap_or_clone(why.0);
    Unavailable(Arc::new(Details { reason: format!("{}, and {more}", details.reason), ..details }))
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is unavailable: {}", self.0.backend, self.reason())?;
        if !self.tried().is_empty() {
            write!(f, "\n  tried: {}", self.tried().join(", "))?;
        }
        write!(f, "\n  help: {}", self.help())
    }
}

impl std::error::Error for Unavailable {}
