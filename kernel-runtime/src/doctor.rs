//! A report of what this machine offers, and of how to mend what it lacks.

use crate::{Backend, Device, Result, Unavailable};
use kernel_support::cache::{self, Status};
use std::env;
use std::fmt::{self, Display};

/// What [`doctor`] found. It prints as text to paste into a bug report.
#[derive(Clone)]
#[non_exhaustive]
pub struct Diagnosis {
    /// What [`Device::best`] gives.
    pub best: Result<Device>,
    /// Every backend, whether or not `GPU_KERNEL_BACKENDS` lists it.
    pub backends: Vec<BackendDiagnosis>,
    cache: String,
    settings: Vec<String>,
}

/// One backend in a [`Diagnosis`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BackendDiagnosis {
    /// The backend.
    pub backend: Backend,
    /// Its devices, or why it cannot be used and what to do.
    pub devices: Result<Vec<Device>, Unavailable>,
    /// A line for each of its libraries that was found, with the version and the path.
    pub libraries: Vec<String>,
    device_lines: Vec<String>,
}

/// Examines each backend, its libraries and its devices, and the disk cache. It never fails.
///
/// It loads every vendor's libraries and makes [`Device::best`]'s choice, so
/// [install](crate::Export::install) any exported kernels first.
///
/// ```
/// println!("{}", kernel_runtime::doctor());
/// ```
pub fn doctor() -> Diagnosis {
    let is_ours = |(name, _): &(std::ffi::OsString, _)| {
        let name = name.to_string_lossy();
        name.starts_with("GPU_KERNEL_") || name.ends_with("_VISIBLE_DEVICES")
    };
    let variables = env::vars_os().filter(is_ours);
    let mut settings: Vec<_> =
        variables.map(|(name, value)| format!("{}={}", name.display(), value.display())).collect();
    kernel_support::sort_by_key(&mut settings, String::clone);
    // In a program's own order, and spare compilers last: what is loaded can break what comes next.
    let best = Device::best();
    let devices: Vec<_> =
        Backend::ALL.iter().map(|&backend| (backend, backend.devices())).collect();
    let backends = devices.into_iter().map(examine).collect();
    Diagnosis { best, backends, cache: describe_cache(), settings }
}

fn examine((backend, devices): (Backend, Result<Vec<Device>, Unavailable>)) -> BackendDiagnosis {
    let [libraries, device_lines] = backend.describe();
    BackendDiagnosis { backend, devices, libraries, device_lines }
}

fn describe_cache() -> String {
    let megabytes = |bytes| format!("{:.1} MB", bytes as f64 / 1e6);
    match cache::status() {
        Status::Off { why } => format!("off: {why}"),
        Status::Unusable { folder, why } => format!(
            "unusable, so kernels are compiled at every start: {why}\n  folder: {}\n  \
             help: delete that folder, or set GPU_KERNEL_CACHE_DIR to one that you can write to",
            folder.display()
        ),
        Status::Usable { folder, entries, bytes, cap } => {
            let cap = if cap == u64::MAX { "no cap".into() } else { megabytes(cap) };
            let (bytes, folder) = (megabytes(bytes), folder.display());
            format!("usable\n  folder: {folder}\n  entries: {entries}, {bytes} of {cap}")
        }
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (release, arch, os) = (env!("CARGO_PKG_VERSION"), env::consts::ARCH, env::consts::OS);
        writeln!(f, "kernel-runtime {release} on {arch} {os}")?;
        self.settings.iter().try_for_each(|setting| writeln!(f, "  {setting}"))?;
        match &self.best {
            Ok(device) => writeln!(f, "best device: {device}")?,
            // The backends give their reasons below.
            Err(error) if error.kind() == crate::ErrorKind::Unavailable => {
                writeln!(f, "best device: none, as GPU_KERNEL_BACKENDS lists no usable backend")?;
            }
            Err(error) => writeln!(f, "best device: none, as {error}")?,
        }
        self.backends.iter().try_for_each(|backend| writeln!(f, "\n{backend}"))?;
        write!(f, "\nthe disk cache is {}", self.cache)
    }
}

impl fmt::Debug for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for BackendDiagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.devices {
            Ok(_) => write!(f, "{} is usable", self.backend)?,
            Err(unavailable) => write!(f, "{unavailable}")?,
        }
        self.libraries.iter().try_for_each(|library| write!(f, "\n  library: {library}"))?;
        self.device_lines.iter().try_for_each(|device| write!(f, "\n  device: {device}"))
    }
}
