//! The forms of compiled code, and which GPUs and drivers take each.

use super::nvrtc::Version;
use super::{Arch, CompileError};
use kernel_support::record::{Reader, Writer};
use std::fmt;
use std::str::FromStr;

/// NVIDIA promises no binary compatibility to or from its Tegra chips.
const TEGRA: [u32; 6] = [53, 62, 72, 87, 101, 110];

/// What a compiler is asked to produce.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    MachineCode(Arch),
    /// PTX for this `sm` number, which the driver finishes compiling.
    Ptx(u32),
}

impl Output {
    /// The architecture whose instructions it may use.
    pub fn arch(&self) -> Arch {
        match *self {
            Self::MachineCode(ref arch) => arch.clone(),
            Self::Ptx(number) => Arch::Sm { number, variant: None },
        }
    }

    fn runs_on(&self, gpu: &Arch) -> bool {
        let Arch::Sm { number: present, .. } = *gpu else { return self.arch() == *gpu };
        match *self {
            Self::Ptx(number) => number <= present,
            Self::MachineCode(Arch::Sm { number, .. }) if number == present => true,
            Self::MachineCode(Arch::Sm { variant: Some('a'), .. } | Arch::Gfx(_)) => false,
            Self::MachineCode(Arch::Sm { number, .. }) => {
                let is_tegra = TEGRA.contains(&number) || TEGRA.contains(&present);
                number / 10 == present / 10 && number < present && !is_tegra
            }
        }
    }
}

/// Reads an architecture, or `compute_90` for PTX.
impl FromStr for Output {
    type Err = CompileError;

    fn from_str(typed: &str) -> Result<Self, CompileError> {
        let text = typed.trim().to_ascii_lowercase();
        let Some(number) = text.strip_prefix("compute") else {
            return typed.parse().map(Self::MachineCode);
        };
        match number.parse() {
            Ok(Arch::Sm { number, variant: None }) => Ok(Self::Ptx(number)),
            _ => Err(CompileError::UnknownArch(typed.to_owned())),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MachineCode(arch) => arch.fmt(f),
            Self::Ptx(number) => write!(f, "compute_{number}"),
        }
    }
}

/// All that decides where compiled code loads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    pub output: Output,
    /// That of the NVRTC that made it. It is zero for AMD, whose runtime checks for itself.
    pub(super) release: Version,
}

impl Format {
    /// Why a GPU under this driver cannot run it. That continues a sentence about the code.
    pub fn obstacle(&self, gpu: &Arch, driver_version: Option<i32>) -> Option<String> {
        let Self { output, release } = self;
        if !output.runs_on(gpu) {
            return Some(format!("for {output} does not run on {gpu}"));
        }
        // A driver loads any cubin of its major version, but no PTX newer than itself.
        let needed = if let Output::Ptx(_) = output { *release } else { Version(release.0, 0) };
        let driver = driver_version.map(Version::of_driver).filter(|driver| *driver < needed)?;
        Some(format!("for {output} needs a driver for CUDA {needed}, not {driver}"))
    }

    /// Among formats that run on a GPU, the greatest is best: machine code, for the nearest GPU.
    pub fn merit(&self) -> (bool, u32, bool) {
        match self.output {
            Output::MachineCode(Arch::Sm { number, variant }) => (true, number, variant.is_some()),
            Output::MachineCode(Arch::Gfx(_)) => (true, 0, false),
            Output::Ptx(number) => (false, number, false),
        }
    }

    pub fn write(&self, to: &mut Writer) {
        let Version(major, minor) = self.release;
        to.text(&self.output.to_string()).number(major as u64).number(minor as u64);
    }

    pub fn read(from: &mut Reader) -> Option<Self> {
        let output = from.text()?.parse().ok()?;
        Some(Self { output, release: Version(from.number()?, from.number()?) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_runs_where_the_vendors_say() {
        for (output, runs, fails) in [
            ("sm_80", "sm_80 sm_86 sm_89", "sm_75 sm_87 sm_90 gfx90a"),
            ("sm_86", "sm_86 sm_89", "sm_80"),
            ("sm_87", "sm_87", "sm_89"),
            ("sm_100a", "sm_100", "sm_103"),
            ("sm_100f", "sm_100 sm_103", "sm_101 sm_120"),
            (" Compute_80", "sm_80 sm_87 sm_120", "sm_75 gfx90a"),
            ("gfx90a", "gfx90a", "gfx908 gfx942 sm_90"),
        ] {
            let runs_on =
                |gpu: &str| output.parse::<Output>().unwrap().runs_on(&gpu.parse().unwrap());
            assert!(runs.split(' ').all(runs_on) && !fails.split(' ').any(runs_on), "{output}");
        }
    }

    #[test]
    fn a_cubin_needs_its_major_version_and_ptx_its_own() {
        let loads = |output: &str, driver| {
            let format = Format { output: output.parse().unwrap(), release: Version(12, 9) };
            format.obstacle(&"sm_90".parse().unwrap(), Some(driver)).is_none()
        };
        assert!(loads("sm_90", 12_000) && loads("sm_90", 13_000) && !loads("sm_90", 11_080));
        assert!(loads("compute_90", 12_090) && !loads("compute_90", 12_080));
    }
}
