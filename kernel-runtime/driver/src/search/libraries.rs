//! What each library is called, and where it gets installed.

use super::Pattern;
use super::places::{
    below, installed, loader_folders, named_by, prefixes_of, python_folders, system_folders,
};
use crate::Vendor;
use crate::sys::PerVendor;

/// A library to look for.
pub struct Wanted {
    pub vendor: Vendor,
    pub title: &'static str,
    /// Names the exact library, in place of a search.
    pub variable: &'static str,
    /// Best first. Those with no `*` go to the system's loader before any folder is searched.
    pub files: &'static [&'static str],
    pub folders: fn() -> Vec<Pattern>,
}

pub static DRIVER: PerVendor<Wanted> = PerVendor([
    Wanted {
        vendor: Vendor::Cuda,
        title: "CUDA driver",
        variable: "GPU_KERNEL_CUDA_DRIVER",
        files: by_system(&["libcuda.so.1", "libcuda.so*"], &["nvcuda.dll"]),
        folders: cuda_driver_folders,
    },
    Wanted {
        vendor: Vendor::Hip,
        title: "HIP runtime",
        variable: "GPU_KERNEL_HIP_RUNTIME",
        files: by_system(
            &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so*"],
            &["amdhip64_7.dll", "amdhip64_6.dll"],
        ),
        folders: rocm_folders,
    },
]);

pub static COMPILER: PerVendor<Wanted> = PerVendor([
    Wanted {
        vendor: Vendor::Cuda,
        title: "NVRTC",
        variable: "GPU_KERNEL_NVRTC",
        files: by_system(
            &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.*"],
            &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
        ),
        folders: nvrtc_folders,
    },
    Wanted {
        vendor: Vendor::Hip,
        title: "hipRTC",
        variable: "GPU_KERNEL_HIPRTC",
        files: by_system(
            &["libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so*"],
            &["hiprtc07*.dll", "hiprtc06*.dll"],
        ),
        folders: rocm_folders,
    },
]);

pub const COMGR_FILES: &[&str] =
    by_system(&["libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so*"], WINDOWS_COMGR_FILES);
const WINDOWS_COMGR_FILES: &[&str] =
    &["amd_comgr0*.dll", "amd_comgr.dll", "amd_comgr_3.dll", "amd_comgr_2.dll"];

/// The file that NVRTC loads by name on its first compile.
pub fn nvrtc_builtins_file(major: i32, minor: i32) -> String {
    match cfg!(windows) {
        true => format!("nvrtc-builtins64_{major}{minor}.dll"),
        false => format!("libnvrtc-builtins.so.{major}.{minor}"),
    }
}

const fn by_system<'a>(linux: &'a [&'a str], windows: &'a [&'a str]) -> &'a [&'a str] {
    if cfg!(windows) { windows } else { linux }
}

fn cuda_driver_folders() -> Vec<Pattern> {
    // WSL, containers and NixOS.
    let special = ["usr/lib/wsl/lib", "usr/local/nvidia/lib*", "run/opengl-driver/lib"];
    in_order([loader_folders(), installed(&special, &[]), system_folders()])
}

fn nvrtc_folders() -> Vec<Pattern> {
    let in_toolkit = by_system(&["lib*"], &["bin/x64", "bin"]);
    let in_wheels =
        by_system(&["nvidia/cu*/lib"], &["nvidia/cu*/bin/x86_64", "nvidia/cu*/bin", "torch/lib"]);
    let toolkits =
        installed(&["usr/local/cuda*", "opt/cuda*"], &["NVIDIA GPU Computing Toolkit/CUDA/v*"]);
    in_order([
        loader_folders(),
        below(&named_by(&["CUDA_HOME", "CUDA_PATH"]), in_toolkit),
        python_folders(in_wheels),
        below(&in_order([prefixes_of(&["nvcc"]), toolkits]), in_toolkit),
        system_folders(),
    ])
}

fn rocm_folders() -> Vec<Pattern> {
    let in_toolkit = by_system(&["lib"], &["bin"]);
    let in_wheels = by_system(&["_rocm_sdk_core/lib"], &["_rocm_sdk_core/bin"]);
    let toolkits = installed(&["opt/rocm*"], &["AMD/ROCm/*"]);
    in_order([
        loader_folders(),
        below(&named_by(&["ROCM_PATH", "HIP_PATH"]), in_toolkit),
        python_folders(in_wheels),
        below(&in_order([prefixes_of(&["hipcc"]), toolkits]), in_toolkit),
        system_folders(),
    ])
}

fn in_order<const N: usize>(groups: [Vec<Pattern>; N]) -> Vec<Pattern> {
    groups.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::super::files_in;
    use super::WINDOWS_COMGR_FILES;

    #[test]
    fn each_name_that_windows_has_for_comgr_is_found() {
        for name in ["amd_comgr0602.dll", "amd_comgr_2.dll", "amd_comgr_3.dll", "amd_comgr.dll"] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join(name);
            std::fs::write(&file, "").unwrap();
            assert_eq!(Vec::from_iter(files_in(folder.path(), WINDOWS_COMGR_FILES)), [file]);
        }
    }
}
