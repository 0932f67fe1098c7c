//! What is particular to NVRTC: its versions, its architectures and its options.

use std::fmt;
use std::path::Path;

use super::{Arch, DebugInfo, Mode, Output};
use crate::search::{companion, nvrtc_builtins_file};
use crate::sys::compiler::CompilerApi;

/// A release of CUDA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub i32, pub i32);

const OLDEST: Version = Version(12, 0);
const FIRST_WITH_MINIMAL: Version = Version(12, 4);
const FIRST_WITH_CACHE: Version = Version(12, 9);
const OLDEST_ARCH_OF_CUDA_13: u32 = 75;

#[derive(PartialEq)]
pub(super) struct Nvrtc {
    pub version: Version,
    /// The `sm` numbers that it compiles for.
    pub archs: Vec<u32>,
}

impl Nvrtc {
    pub fn open(api: &CompilerApi, path: &Path) -> Result<Self, String> {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the pointers are to live integers.
        if !unsafe { api.version(&mut major, &mut minor) }.succeeded() {
            return Err("is not NVRTC".into());
        }
        let version = Version(major, minor);
        if version < OLDEST {
            return Ok(Self { version, archs: Vec::new() });
        }
        // NVRTC asks the loader for this by name, which fails unless it is loaded already.
        let builtins = nvrtc_builtins_file(major, minor);
        let loaded = companion(path, &[&builtins, &format!("{builtins}.*")]);
        std::mem::forget(loaded.ok_or_else(|| format!("needs {builtins} beside it"))?);
        let archs = supported_archs(api).ok_or("lists no architectures")?;
        Ok(Self { version, archs })
    }

    pub fn output_for(&self, arch: &Arch, driver_version: Option<i32>) -> Result<Output, String> {
        if self.version < OLDEST {
            return Err(format!("is too old: {OLDEST} is the oldest that works"));
        }
        let driver = driver_version.map(Version::of_driver);
        // A driver loads any cubin of its major version, but no PTX newer than itself.
        if let Some(driver) = driver.filter(|driver| driver.0 < self.version.0) {
            return Err(format!("is too new for the driver, which supports CUDA {driver}"));
        }
        let not_above = |known: &&u32| matches!(arch, Arch::Sm { number, .. } if *known <= number);
        match (arch, self.archs.iter().filter(not_above).max(), driver) {
            (Arch::Sm { number, .. }, Some(nearest), _) if nearest == number => {
                Ok(Output::MachineCode(arch.clone()))
            }
            (_, Some(&nearest), Some(driver)) if driver >= self.version => Ok(Output::Ptx(nearest)),
            (_, Some(_), Some(driver)) => Err(format!(
                "does not know {arch}, and its PTX is too new for the driver, which supports CUDA {driver}"
            )),
            _ => {
                let known: Vec<_> = self.archs.iter().map(|known| format!("sm_{known}")).collect();
                Err(format!("does not know {arch}, only {}", known.join(" ")))
            }
        }
    }

    pub fn options(&self, output: &Output, source: &str) -> Vec<String> {
        let Mode { fuse, fast_math, whole_language, debug_info } = Mode::of(source);
        let options = [
            ("--std=c++20", true),
            // Rust's floats: nothing fuses, nothing is flushed, division and roots round correctly.
            ("--fmad=false", !fuse && !fast_math),
            ("--ftz=false", !fast_math),
            ("--prec-div=true", !fast_math),
            ("--prec-sqrt=true", !fast_math),
            ("--use_fast_math", fast_math),
            ("--generate-line-info", debug_info == DebugInfo::Lines),
            ("--device-debug", debug_info == DebugInfo::Full),
            ("--disable-warnings", true),
            // Only this log tells of spills.
            ("--ptxas-options=-v", true),
            ("--minimal", self.version >= FIRST_WITH_MINIMAL && !whole_language),
            // Its cache would start the driver, even to compile for a GPU that is elsewhere.
            ("--no-cache", self.version >= FIRST_WITH_CACHE),
            // Only where needed, since NVRTC for Windows refuses it.
            ("--device-int128", source.contains("__int128")),
        ];
        let wanted = options.into_iter().filter(|(_, wanted)| *wanted);
        let arch = format!("--gpu-architecture={output}");
        wanted.map(|(option, _)| option.to_owned()).chain([arch]).collect()
    }
}

/// How to get an NVRTC that suits this architecture and driver.
pub(super) fn help(arch: Option<&Arch>, driver_version: Option<i32>) -> String {
    let old_gpu = matches!(arch, Some(Arch::Sm { number, .. }) if *number < OLDEST_ARCH_OF_CUDA_13);
    match driver_version.map(Version::of_driver) {
        Some(driver) if driver < OLDEST => "update the NVIDIA driver to version 525 or later",
        Some(Version(12, _)) => "run `pip install nvidia-cuda-nvrtc-cu12`",
        _ if old_gpu => "run `pip install nvidia-cuda-nvrtc-cu12` (sm_50 and later)",
        _ => "run `pip install nvidia-cuda-nvrtc`",
    }
    .into()
}

fn supported_archs(api: &CompilerApi) -> Option<Vec<u32>> {
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { api.arch_count(&mut count) }.succeeded().then_some(())?;
    let mut archs = vec![0_u32; usize::try_from(count).ok()?];
    // SAFETY: there is room for that many integers.
    unsafe { api.archs(archs.as_mut_ptr().cast()) }.succeeded().then_some(archs)
}

impl Version {
    pub fn of_driver(version: i32) -> Self {
        Self(version / 1000, version % 1000 / 10)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
