//! The compiler that NVRTC's and hipRTC's symbols lead to.

mod frames;
mod host;
mod image;
mod kernels;
mod options;
pub(crate) mod shared;

use crate::error::{Result, misuse};
use crate::handle::{Handle, new_handle};
use crate::monitor::monitor;
use crate::settings::warp_size;
use crate::{Setting, Vendor};
use options::Options;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

pub(crate) use host::cache_folder;
pub(crate) use image::Image;

// The two compilers number these alike.
pub(crate) const INVALID_INPUT: i32 = 3;
const INVALID_PROGRAM: i32 = 4;
const INVALID_OPTION: i32 = 5;
const COMPILATION: i32 = 6;
const INTERNAL_ERROR: i32 = 11;

const WAVE_SCRATCH_BYTES: u32 = 8191 << 10;

const CUDA_HEADERS: &[&str] = &[
    include_str!("../../cpp/cuda.hpp"),
    include_str!("../../cpp/cuda_cooperation.hpp"),
    // The functions that the runtime's prelude writes in PTX.
    include_str!("../../cpp/cuda_ptx.hpp"),
];
const HIP_HEADERS: &[&str] =
    &[include_str!("../../cpp/hip.hpp"), include_str!("../../cpp/hip_cooperation.hpp")];

#[derive(Default)]
pub(crate) struct Program {
    name: String,
    source: String,
    pub log: String,
    image: Option<Image>,
}

fn programs() -> MutexGuard<'static, BTreeMap<Handle, Arc<Program>>> {
    static PROGRAMS: Mutex<BTreeMap<Handle, Arc<Program>>> = Mutex::new(BTreeMap::new());
    PROGRAMS.lock().expect("a panic in an export aborts")
}

pub(crate) fn live_programs() -> u64 {
    programs().len() as u64
}

/// One call's view of a compiler. It holds no lock, so threads compile side by side.
pub(crate) struct Compiler {
    pub vendor: Vendor,
}

/// Runs the body of an exported function, and gives its status.
pub(crate) fn call(
    vendor: Vendor,
    symbol: &'static str,
    body: impl FnOnce(&mut Compiler) -> Result,
) -> i32 {
    let entered = monitor().enter(symbol, INTERNAL_ERROR);
    let outcome = entered.and_then(|()| body(&mut Compiler { vendor }));
    monitor().leave(symbol, outcome)
}

impl Compiler {
    pub fn create(&self, name: String, source: String) -> Handle {
        let handle = new_handle();
        programs().insert(handle, Arc::new(Program { name, source, ..Program::default() }));
        handle
    }

    pub fn program(&self, handle: Handle) -> Result<Arc<Program>> {
        let found = programs().get(&handle).cloned();
        found.ok_or_else(|| misuse(INVALID_PROGRAM, format!("{handle:#x} is no live program")))
    }

    pub fn destroy(&self, handle: Handle) -> Result {
        self.program(handle)?;
        programs().remove(&handle);
        Ok(())
    }

    pub fn compile(&self, handle: Handle, options: &[String]) -> Result {
        let old = self.program(handle)?;
        let (image, log, outcome) = match self.build(&old, options) {
            Ok(image) => {
                let is_verbose = options.iter().any(|option| option == "--ptxas-options=-v");
                let log = if is_verbose { image.ptxas_report() } else { String::new() };
                (Some(image), log, Ok(()))
            }
            Err((code, log)) => (None, log, Err(code.into())),
        };
        let (name, source) = (old.name.clone(), old.source.clone());
        programs().insert(handle, Arc::new(Program { name, source, log, image }));
        outcome
    }

    /// An error is a status and the log.
    fn build(
        &self,
        program: &Program,
        options: &[String],
    ) -> std::result::Result<Image, (i32, String)> {
        let compiler = Setting::CompilerVersion.version(self.vendor);
        // hipRTC leaves its options to Clang.
        let status = self.vendor.pick(INVALID_OPTION, COMPILATION);
        let options = Options::parse(self.vendor, options).map_err(|log| (status, log))?;
        let unit: &[&str] = &[
            &shared::dynamic_definition(&shared::dynamic_names(&program.source)),
            include_str!("../../cpp/emulator.hpp"),
            include_str!("../../cpp/math.hpp"),
            include_str!("../../cpp/half.hpp"),
            include_str!("../../cpp/tuning.hpp"),
            include_str!("../../cpp/cooperation.hpp"),
            &self.vendor.pick(CUDA_HEADERS, HIP_HEADERS).concat(),
            if options.has_int128 { "" } else { "#pragma GCC poison __int128\n" },
            &format!("#line 1 {:?}\n", program.name),
            &shared::respell(&program.source),
            "\n#line 1 \"<emulator>\"\n",
            &kernels::descriptors(&program.source),
        ];
        let (object, local_bytes) =
            frames::build(&unit.concat(), &options.flags).map_err(|log| (COMPILATION, log))?;
        let (bytes, limit) = (shared::static_bytes(&object), shared::static_limit(self.vendor));
        if bytes > limit {
            let log =
                format!("error: uses too much shared data ({bytes:#x} bytes, {limit:#x} max)");
            return Err((COMPILATION, log));
        }
        // NVIDIA's compiler takes any size, and leaves the refusal to a launch.
        let limit = WAVE_SCRATCH_BYTES / warp_size(&options.target) as u32;
        if self.vendor == Vendor::Hip && local_bytes > limit {
            let log = format!("error: stack frame size ({local_bytes}) exceeds limit ({limit})");
            return Err((COMPILATION, log));
        }
        Ok(Image { is_ptx: false, target: options.target, compiler, local_bytes, object })
    }
}

impl Program {
    fn image(&self) -> Result<&Image> {
        self.image.as_ref().ok_or_else(|| misuse(INVALID_PROGRAM, "it has not been compiled"))
    }

    /// A cubin or a code object. NVRTC gives none for a virtual architecture.
    pub fn binary(&self) -> Result<Vec<u8>> {
        let image = self.image()?;
        Ok(if image.target.starts_with("compute_") { Vec::new() } else { image.to_binary() })
    }

    pub fn ptx(&self) -> Result<Vec<u8>> {
        self.image().map(Image::to_ptx)
    }
}
