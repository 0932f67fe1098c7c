//! Accepts the options that the real compiler does, and keeps those that matter here.

use crate::settings::{capability, warp_size};
use crate::{Setting, Vendor};

/// Options that change nothing in an emulated build. One that ends in `=` takes a value.
const NVRTC_IGNORED: &str = "--minimal -minimal --no-cache -no-cache -lineinfo \
    --generate-line-info -G --device-debug -default-device --device-as-default-execution-space \
    --fmad= -fmad= --ftz= -ftz= --prec-div= -prec-div= --prec-sqrt= -prec-sqrt= --use_fast_math \
    -use_fast_math --restrict -restrict -w --disable-warnings --diag-suppress= -diag-suppress= \
    --maxrregcount= -maxrregcount= --dopt= -dopt= --extra-device-vectorization \
    --ptxas-options= --no-source-include -no-source-include --builtin-move-forward= --builtin-initializer-list=";

const NO_HEADER: &str = "--hiprtc-no-builtin-header";
const NO_INCLUDES: &str = "-nogpuinc";

/// hipRTC's own version is always 9.0. It comes with the runtime, which has ROCm's.
fn release() -> (i32, i32) {
    Setting::DriverVersion.version(Vendor::Hip)
}

pub(super) struct Options {
    /// Such as `sm_90`, `compute_90` or `gfx90a`.
    pub target: String,
    pub has_int128: bool,
    /// For the host's compiler.
    pub flags: Vec<String>,
}

impl Options {
    /// An error is the compiler's log.
    pub fn parse(vendor: Vendor, given: &[String]) -> Result<Self, String> {
        let known = Setting::CompilerArchs.archs(vendor);
        let mut options = Self {
            target: vendor.pick(known[0].replace("sm_", "compute_"), String::new()),
            has_int128: vendor == Vendor::Hip,
            flags: vec!["-std=c++17".into()],
        };
        let mut rest = given.iter();
        while let Some(option) = rest.next() {
            let (key, value) = option.split_at(option.find('=').map_or(option.len(), |at| at + 1));
            match (vendor, key) {
                (_, "-std=" | "--std=") => options.flags.push(format!("-std={value}")),
                _ if key.starts_with("-D") => options.flags.push(option.clone()),
                (Vendor::Cuda, "-arch=" | "--gpu-architecture=")
                | (Vendor::Hip, "--offload-arch=" | "--gpu-architecture=") => {
                    options.target = value.split(':').next().unwrap_or(value).to_owned();
                }
                (Vendor::Cuda, "--device-int128" | "-device-int128") => options.has_int128 = true,
                (Vendor::Cuda, _) if NVRTC_IGNORED.split(' ').any(|name| name == key) => {}
                (Vendor::Hip, NO_HEADER) if release() < (6, 3) => {
                    return Err(format!("error: unknown argument: '{NO_HEADER}'"));
                }
                (Vendor::Hip, "-mllvm") if rest.next().is_some() => {}
                (Vendor::Hip, NO_HEADER | NO_INCLUDES | "-w") => {}
                (Vendor::Hip, _)
                    if ["-O", "-f", "-g", "-m", "-W"].iter().any(|p| key.starts_with(p)) => {}
                _ => return Err(format!("error: unrecognized option {option} found")),
            }
        }
        let has = |option| vendor == Vendor::Hip && given.iter().any(|it| it == option);
        // Clang then includes its own wrapper, which needs a host's C++ headers. There are none here.
        if has(NO_HEADER) && !has(NO_INCLUDES) && release() >= (7, 0) {
            return Err("__clang_hip_runtime_wrapper.h: fatal error: 'cmath' file not found".into());
        }
        let target = options.target.as_str();
        let define = match vendor {
            Vendor::Cuda => {
                let real = target.replace("compute_", "sm_");
                if !known.contains(&real.trim_end_matches(['a', 'f'])) {
                    return Err("nvrtc: error: invalid value for --gpu-architecture (-arch)".into());
                }
                format!("-D__CUDA_ARCH__={}0", capability(target))
            }
            Vendor::Hip => {
                assert!(known.contains(&target), "hipRTC crashes on the unknown target {target:?}");
                // The family, such as `__GFX9__` for gfx90a.
                options.flags.push(format!("-D__{}__", target[..target.len() - 2].to_uppercase()));
                format!("-D__{target}__")
            }
        };
        options.flags.extend([define, format!("-D__EMULATOR_WARP_SIZE={}", warp_size(target))]);
        Ok(options)
    }
}
