//! Modules, and the kernels in them.

use super::{Context, Gpu};
use crate::compiler::{Image, cache_folder, shared};
use crate::error::*;
use crate::handle::Handle;
use crate::settings::capability;
use crate::{Setting, Vendor};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{c_char, c_void};
use std::io::Write;

pub(super) struct Module {
    library: Library,
    static_bytes: u32,
    local_bytes: u32,
    /// HIP makes no copy of an image. This is its address, and its first bytes when it was loaded.
    borrowed: Option<(usize, Header)>,
}

type Header = [u8; 64];

/// # Safety
/// An image was loaded from this address. If it has been freed since, this reads what a debugger would.
unsafe fn header_at(address: usize) -> Header {
    // SAFETY: the caller's promise. An image starts with an ELF header.
    unsafe { std::ptr::with_exposed_provenance::<Header>(address).read_volatile() }
}

/// `__emulator::Resources` in `emulator.hpp`.
#[repr(C)]
pub(super) struct Resources {
    warp_size: u32,
    static_offset: u32,
    static_bytes: u32,
    uses_dynamic: bool,
}

/// `__emulator::Kernel` in `emulator.hpp`.
#[repr(C)]
pub(super) struct Kernel {
    name: *const c_char,
    pub run: unsafe extern "C" fn(&Kernel, &super::Shape, &Resources, *const *const c_void) -> i32,
    invoke: *const c_void,
    /// A size and an alignment for each parameter.
    layouts: *const [usize; 2],
    parameters: usize,
    launch_bound: i32,
    uses_dynamic: bool,
}

// SAFETY: it is constant data of a loaded library.
unsafe impl Sync for Kernel {}

impl Kernel {
    pub fn layouts(&self) -> &[[usize; 2]] {
        // SAFETY: the C++ side points it at an array of at least this length.
        unsafe { std::slice::from_raw_parts(self.layouts, self.parameters) }
    }
}

pub(super) struct Function {
    module: Handle,
    pub name: String,
    /// Really valid only while the module is loaded, which outlasts its functions and launches.
    pub kernel: &'static Kernel,
    pub resources: Resources,
    pub local_bytes: u32,
    pub max_threads: i32,
    pub max_dynamic_shared: i32,
}

const MAX_DYNAMIC_SHARED_SIZE_BYTES: i32 = 8;

fn check_runs_on(image: &Image, gpu: Gpu) -> Result {
    let (target, arch) = (image.target.as_str(), gpu.arch());
    let driver = Setting::DriverVersion.version(gpu.vendor);
    let (wanted, present) = (capability(target), capability(arch));
    let compatible = match gpu.vendor {
        Vendor::Hip => target == arch,
        Vendor::Cuda if target.starts_with("gfx") => false,
        Vendor::Cuda if target.ends_with('a') => wanted == present,
        Vendor::Cuda => wanted <= present && (image.is_ptx || wanted / 10 == present / 10),
    };
    let code = if image.is_ptx { INVALID_PTX } else { NO_BINARY_FOR_GPU };
    require!(compatible, code, "code for {target} does not run on {arch}");
    if gpu.vendor == Vendor::Cuda {
        let (known, code) = match image.is_ptx {
            true => (image.compiler <= driver, UNSUPPORTED_PTX_VERSION),
            false => (image.compiler.0 <= driver.0, INVALID_IMAGE),
        };
        require!(known, code, "NVRTC {:?} is too new for driver {driver:?}", image.compiler);
    }
    Ok(())
}

fn open(object: &[u8]) -> std::result::Result<Library, Box<dyn std::error::Error>> {
    let mut file = tempfile::NamedTempFile::new_in(cache_folder()?)?;
    file.write_all(object)?;
    // SAFETY: the emulator's compiler made it, and it has no initialisers.
    Ok(unsafe { Library::open(Some(file.path()), RTLD_NOW | RTLD_LOCAL) }?)
}

impl Context {
    /// # Safety
    /// The image was read from `start`.
    pub unsafe fn load_module(&mut self, image: &Image, start: *const u8) -> Result<Handle> {
        check_runs_on(image, self.gpu)?;
        let library = open(&image.object).map_err(|why| misuse(INVALID_IMAGE, why.to_string()))?;
        let static_bytes = shared::static_bytes(&image.object);
        let (address, local_bytes) = (start.expose_provenance(), image.local_bytes);
        // SAFETY: the caller's promise.
        let header = || (address, unsafe { header_at(address) });
        let borrowed = (self.gpu.vendor == Vendor::Hip).then(header);
        Ok(self.modules.add(Module { library, static_bytes, local_bytes, borrowed }))
    }

    pub(super) fn check_image_lives(&mut self, function: Handle) -> Result {
        let module = self.functions.get(function)?.module;
        let Some((address, header)) = self.modules.get(module)?.borrowed else { return Ok(()) };
        // SAFETY: the module was loaded from there.
        let is_intact = unsafe { header_at(address) } == header;
        require!(is_intact, INVALID_IMAGE, "the image of a loaded module was changed or freed");
        Ok(())
    }

    pub fn unload_module(&mut self, module: Handle) -> Result {
        self.modules.get(module)?;
        self.synchronize()?;
        self.functions.live.retain(|_, function| function.module != module);
        self.modules.remove(module)
    }

    pub fn function(&mut self, module: Handle, name: String) -> Result<Handle> {
        let mut known = self.functions.live.iter();
        if let Some((&handle, _)) = known.find(|(_, f)| f.module == module && f.name == name) {
            return Ok(handle);
        }
        let &mut Module { ref library, static_bytes, local_bytes, .. } =
            self.modules.get(module)?;
        let symbol = format!("__emulator_kernel_{name}");
        // SAFETY: the compiler gives that name only to a `Kernel`.
        let kernel = unsafe { library.get::<&'static Kernel>(symbol.as_bytes()) };
        let kernel =
            *kernel.map_err(|_| misuse(NOT_FOUND, format!("no kernel is named {name}")))?;
        let max_threads =
            kernel.launch_bound.min(Setting::KernelMaxThreads.number(self.gpu.vendor));
        let max_dynamic_shared = self.gpu.shared_memory() - static_bytes as i32;
        let resources = Resources {
            warp_size: self.gpu.warp_size() as u32,
            static_offset: shared::DYNAMIC_ROOM,
            static_bytes,
            uses_dynamic: kernel.uses_dynamic,
        };
        Ok(self.functions.add(Function {
            module,
            name,
            kernel,
            resources,
            local_bytes,
            max_threads,
            max_dynamic_shared,
        }))
    }

    /// Looks up a `CUfunction_attribute` or a `hipFunction_attribute`, which are numbered alike.
    pub fn function_attribute(&mut self, function: Handle, attribute: i32) -> Result<i32> {
        let function = self.functions.get(function)?;
        match attribute {
            0 => Ok(function.max_threads),
            1 => Ok(function.resources.static_bytes as i32),
            2 => Ok(0), // constant bytes
            3 => Ok(function.local_bytes as i32),
            4 => Ok((65_536 / function.max_threads).min(255)), // registers
            MAX_DYNAMIC_SHARED_SIZE_BYTES => Ok(function.max_dynamic_shared),
            _ => Err(misuse(INVALID_VALUE, format!("attribute {attribute} is not emulated"))),
        }
    }

    /// A multiprocessor holds 32 blocks, and twice the threads of a kernel's largest block.
    pub fn resident_blocks(
        &mut self,
        function: Handle,
        threads: i32,
        shared: usize,
    ) -> Result<i32> {
        require!(threads > 0, INVALID_VALUE, "a block of {threads} threads");
        let (function, warp) = (self.functions.get(function)?, self.gpu.warp_size());
        if threads > function.max_threads || shared > function.max_dynamic_shared as usize {
            return Ok(0);
        }
        let shared = shared as i32 + function.resources.static_bytes as i32;
        let by_threads =
            (2 * function.max_threads.max(warp)) / ((threads + warp - 1) / warp * warp);
        Ok(by_threads.min(self.gpu.shared_memory_opt_in() / shared.max(1)).min(32))
    }

    pub fn set_function_attribute(&mut self, function: Handle, attribute: i32, to: i32) -> Result {
        let (function, limit) = (self.functions.get(function)?, self.gpu.shared_memory_opt_in());
        let limit = limit - function.resources.static_bytes as i32;
        let settable = attribute == MAX_DYNAMIC_SHARED_SIZE_BYTES;
        require!(settable, INVALID_VALUE, "setting attribute {attribute} is not emulated");
        require!((0..=limit).contains(&to), INVALID_VALUE, "{to} shared bytes, of at most {limit}");
        function.max_dynamic_shared = to;
        Ok(())
    }
}
