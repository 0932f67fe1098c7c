//! What is particular to hipRTC: its architectures and its options.

use std::path::{Path, PathBuf};

use libloading::Library;

use super::{Arch, DebugInfo, Mode, Output};
use crate::Vendor;
use crate::search::{COMGR_FILES, companion, file_of};
use crate::sys::comgr::ComgrApi;
use crate::sys::text_at;

/// Parsing hipRTC's header takes most of a small kernel's time, and the prelude needs none of it.
const NO_HEADER: &str = "--hiprtc-no-builtin-header";

/// LLVM works out a loop's number of turns by dividing its range by its stride, and hipRTC gets some
/// divisions wrong. So each pass that would put such a number into the code is kept from it.
const NO_INVENTED_DIVISIONS: [&str; 5] = [
    "-scev-cheap-expansion-budget=0",
    // These do not keep to that budget.
    "-replexitval=never",
    "-indvars-predicate-loops=false",
    "-vectorize-loops=false",
    "-runtime-check-per-loop-load-elim=0",
];

#[derive(PartialEq)]
pub(super) struct Hiprtc {
    /// hipRTC crashes on any other architecture, and has no call that lists these.
    pub archs: Vec<String>,
}

impl Hiprtc {
    /// Also gives the file of the code object manager, which does the compiling.
    pub fn open(library: &'static Library, path: &Path) -> Result<(Self, Option<PathBuf>), String> {
        let ask = |library| {
            Some((
                Self { archs: known_archs(library)? },
                file_of(library, "amd_comgr_get_isa_count"),
            ))
        };
        // Some builds link to it, and others load it by name.
        ask(library)
            .or_else(|| ask(Box::leak(Box::new(companion(path, COMGR_FILES)?))))
            .ok_or_else(|| "needs ROCm's amd_comgr library beside it".into())
    }

    pub fn output_for(&self, arch: &Arch) -> Result<Output, String> {
        if self.archs.contains(&arch.to_string()) {
            Ok(Output::MachineCode(arch.clone()))
        } else {
            Err(format!("does not know {arch}, only {}", self.archs.join(" ")))
        }
    }
}

pub(super) fn options(output: &Output, mode: Mode) -> Vec<String> {
    let Mode { fuse, fast_math, whole_language, debug_info } = mode;
    let options = [
        ("-std=c++20", true),
        (if debug_info == DebugInfo::Full { "-O0" } else { "-O3" }, true),
        // Rust lets memory be read as any type.
        ("-fno-strict-aliasing", true),
        // Rust's floats: nothing fuses, nothing is flushed, division and roots round correctly.
        (if fuse || fast_math { "-ffp-contract=fast" } else { "-ffp-contract=off" }, true),
        ("-fno-gpu-flush-denormals-to-zero", !fast_math),
        ("-fhip-fp32-correctly-rounded-divide-sqrt", !fast_math),
        // Never `-ffast-math`, under which a NaN is undefined behaviour.
        ("-fgpu-flush-denormals-to-zero", fast_math),
        ("-fno-hip-fp32-correctly-rounded-divide-sqrt", fast_math),
        ("-fapprox-func", fast_math),
        // Native float atomics. They fail only on fine-grained memory, so a launch refuses pinned memory.
        ("-munsafe-fp-atomics", true),
        ("-gline-tables-only", debug_info == DebugInfo::Lines),
        ("-g", debug_info == DebugInfo::Full),
        ("-w", true),
        (NO_HEADER, !whole_language),
        // ROCm 7 drops this along with its header, and Clang then wants the host's C++ headers.
        ("-nogpuinc", !whole_language),
    ];
    let wanted = options.into_iter().filter(|(_, wanted)| *wanted);
    wanted
        .map(|(option, _)| option)
        .chain(NO_INVENTED_DIVISIONS.into_iter().flat_map(|option| ["-mllvm", option]))
        .map(str::to_owned)
        .chain([format!("--offload-arch={output}")])
        .collect()
}

/// The options to try next, if a failure's log shows a ROCm before 6.3. No call tells the release.
pub(super) fn options_for_older(mut options: Vec<String>, log: &str) -> Option<Vec<String>> {
    options.retain(|option| option != NO_HEADER);
    log.contains(&format!("unknown argument: '{NO_HEADER}'")).then_some(options)
}

pub(super) fn help(arch: Option<&Arch>) -> String {
    let which = arch.map_or("your GPU".into(), Arch::to_string);
    format!("install a release of ROCm 6 or 7 that supports {which}")
}

fn known_archs(library: &'static Library) -> Option<Vec<String>> {
    // SAFETY: symbols with these names are AMD's, and the library is never closed.
    let api = unsafe { ComgrApi::bind(Vendor::Hip, library) };
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { api.isa_count(&mut count) }.succeeded().then_some(())?;
    let arch = |index| {
        let mut name = std::ptr::null();
        // SAFETY: the call stores a static string or, if it fails, leaves null.
        let name = unsafe {
            let _ = api.isa_name(index, &mut name);
            text_at(name)?
        };
        // As in `amdgcn-amd-amdhsa--gfx90a`.
        Some(name.split_once("--")?.1.to_owned())
    };
    // Families such as `gfx9-generic` are listed too, but ROCm 6 ends the process on them.
    Some((0..count).filter_map(arch).filter(|arch| !arch.ends_with("generic")).collect())
}
