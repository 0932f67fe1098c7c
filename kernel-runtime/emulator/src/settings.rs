//! What machine the emulator pretends to be.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

/// Whose libraries are emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vendor {
    /// The CUDA driver and NVRTC.
    Cuda,
    /// The HIP runtime and hipRTC.
    Hip,
}

impl Vendor {
    pub(crate) fn is_stub(self) -> bool {
        self == Self::Cuda && Setting::Stub.number::<u8>(self) != 0
    }

    pub(crate) fn pick<T>(self, cuda: T, hip: T) -> T {
        match self {
            Self::Cuda => cuda,
            Self::Hip => hip,
        }
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident = $variable:literal, $cuda:literal, $hip:literal;)*) => {
        /// A knob of the emulator, set through an environment variable or on a library's copy.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Setting {$(
            $(#[$doc])*
            #[doc = concat!("\n\n`KERNEL_EMULATOR_", $variable, "`. ")]
            #[doc = concat!("Default: \"", $cuda, "\" on CUDA, \"", $hip, "\" on HIP.")]
            $name,
        )*}

        impl Setting {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn variable(self) -> &'static str {
                match self { $(Self::$name => concat!("KERNEL_EMULATOR_", $variable),)* }
            }

            pub(crate) fn default(self, vendor: Vendor) -> &'static str {
                match self { $(Self::$name => vendor.pick($cuda, $hip),)* }
            }
        }
    };
}

settings! {
    /// The driver's version, as `major.minor`.
    DriverVersion = "DRIVER_VERSION", "13.0", "6.3";
    /// The compiler's version, as `major.minor`.
    CompilerVersion = "COMPILER_VERSION", "13.0", "9.0";
    /// The architectures that the compiler knows, separated by commas.
    CompilerArchs = "COMPILER_ARCHS",
        "sm_75,sm_80,sm_86,sm_87,sm_88,sm_89,sm_90,sm_100,sm_103,sm_110,sm_120,sm_121",
        "gfx900,gfx906,gfx908,gfx90a,gfx942,gfx1030,gfx1100,gfx1101,gfx1102,gfx1200,gfx1201";
    /// The GPUs' architectures, separated by commas. Devices take their vendor's in turn.
    Arch = "ARCH", "sm_90", "gfx90a";
    /// How many GPUs there are.
    Devices = "DEVICES", "1", "1";
    /// Each GPU's memory, in bytes.
    Memory = "MEMORY", "8589934592", "8589934592";
    /// `0` makes the GPUs lack pools of memory.
    Pools = "POOLS", "1", "1";
    /// The most bytes that one pool can reserve, as when address space is short.
    PoolLimit = "POOL_LIMIT", "281474976710656", "281474976710656";
    /// `1` makes the CUDA driver the toolkit's stub, whose every call returns 34.
    Stub = "STUB", "0", "0";
    /// The largest block that any kernel accepts, as if it used many registers.
    KernelMaxThreads = "KERNEL_MAX_THREADS", "1024", "1024";
    /// `0` makes launches do nothing, for a test that needs a great many.
    RunKernels = "RUN_KERNELS", "1", "1";
    /// `1` has kernels check their proofs as they run, and abort if one is wrong.
    Audit = "AUDIT", "0", "0";
    /// A call to fail, in the syntax of [`inject`](crate::inject).
    Fail = "FAIL", "", "";
}

impl Setting {
    pub(crate) fn text(self, vendor: Vendor) -> &'static str {
        static GIVEN: LazyLock<Vec<Option<String>>> = LazyLock::new(read_all);
        GIVEN[self as usize].as_deref().map_or(self.default(vendor), str::trim)
    }

    pub(crate) fn number<T: FromStr>(self, vendor: Vendor) -> T {
        self.parse(self.text(vendor))
    }

    pub(crate) fn version(self, vendor: Vendor) -> (i32, i32) {
        let text = self.text(vendor);
        let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
        (self.parse(major), self.parse(minor))
    }

    /// The vendor's architectures in this list, or the default if it has none of them.
    pub(crate) fn archs(self, vendor: Vendor) -> Vec<&'static str> {
        let own = |list: &'static str| -> Vec<_> {
            let names = list.split(',').map(str::trim);
            names.filter(|name| name.starts_with(vendor.pick("sm_", "gfx"))).collect()
        };
        let given = own(self.text(vendor));
        if given.is_empty() { own(self.default(vendor)) } else { given }
    }

    fn parse<T: FromStr>(self, text: &str) -> T {
        text.parse().unwrap_or_else(|_| panic!("{}: {text:?} is not a number", self.variable()))
    }
}

/// The number in an NVIDIA architecture's name: 90 for `sm_90a` or `compute_90`.
pub(crate) fn capability(arch: &str) -> i32 {
    arch.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0)
}

/// The first line of a settings file. The others are `VARIABLE=value`.
pub(crate) const FILE_HEADER: &str = "kernel-emulator settings 1\n";

/// The file whose settings override the environment for one copy of the library.
pub(crate) fn file_beside(library: &Path) -> PathBuf {
    library.with_added_extension("settings")
}

fn read_all() -> Vec<Option<String>> {
    let file = own_path().and_then(|path| std::fs::read_to_string(file_beside(&path)).ok());
    let file = file.as_deref().map(|text| text.strip_prefix(FILE_HEADER).expect("version 1"));
    let read = |setting: &Setting| {
        let mut lines = file.unwrap_or_default().lines().filter_map(|line| line.split_once('='));
        let line = lines.rfind(|(variable, _)| *variable == setting.variable());
        line.map(|(_, value)| value.to_owned()).or_else(|| std::env::var(setting.variable()).ok())
    };
    Setting::ALL.iter().map(read).collect()
}

fn own_path() -> Option<PathBuf> {
    // SAFETY: zeros are a valid `Dl_info`. On success its name is a string that the loader owns.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(own_path as *const _, &mut info) != 0).then(|| CStr::from_ptr(info.dli_fname))
    };
    Some(OsStr::from_bytes(name?.to_bytes()).into())
}

/// How many lanes a warp has on an architecture.
pub(crate) fn warp_size(arch: &str) -> i32 {
    if arch.starts_with("gfx9") { 64 } else { 32 }
}
