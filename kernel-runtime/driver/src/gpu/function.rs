//! A kernel that is loaded on a GPU.

use std::ffi::{CString, c_int};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Gpu, Result};
use crate::sys::PerVendor;
use crate::sys::driver::{
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, FUNCTION_LOCAL_BYTES,
    FUNCTION_THREADS_PER_BLOCK, RawFunction, RawModule,
};
use crate::{Image, Vendor};

/// What CUDA lets a block have without asking.
const DEFAULT_SHARED_BYTES: u32 = 48 * 1024;

/// A kernel on a GPU, with the module that holds it. It must outlive its launches.
pub struct Function {
    _module: Module,
    pub(super) raw: RawFunction,
    max_threads_per_block: u32,
    local_bytes: u32,
    /// It only grows, so that no thread lowers it under another's launch.
    allowed_shared_bytes: Mutex<u32>,
}

struct Module {
    gpu: &'static Gpu,
    raw: RawModule,
    /// HIP makes no copy, and shows this one to debuggers and profilers.
    _image: Option<Arc<Image>>,
}

impl Gpu {
    /// Loads compiled code, and finds the `extern "C" __global__` function named `entry` in it.
    ///
    /// # Safety
    /// `image` is what a compiler gave, whole. Drivers take no length, and trust what they read.
    pub unsafe fn load(&'static self, image: &Arc<Image>, entry: &str) -> Result<Function> {
        // SAFETY: the caller vouches for the image.
        let raw = self.get(|api, to| unsafe { api.load_module(to, image.code.as_ptr().cast()) })?;
        let image = (self.vendor() == Vendor::Hip).then(|| Arc::clone(image));
        let module = Module { gpu: self, raw, _image: image };
        // No function has a NUL in its name, or an empty name, so the driver reports either.
        let entry = CString::new(entry).unwrap_or_default();
        // SAFETY: the module is loaded, and the name ends in a NUL.
        let raw = self.get(|api, to| unsafe { api.function(to, module.raw, entry.as_ptr()) })?;
        let attribute = |which: PerVendor<_>| {
            // SAFETY: the function is loaded, and the pointer is to a live integer.
            self.get(|api, to| unsafe { api.function_attribute(to, which[self.vendor()], raw) })
                .map(c_int::cast_unsigned)
        };
        Ok(Function {
            _module: module,
            raw,
            max_threads_per_block: attribute(FUNCTION_THREADS_PER_BLOCK)?,
            local_bytes: attribute(FUNCTION_LOCAL_BYTES)?,
            allowed_shared_bytes: Mutex::new(DEFAULT_SHARED_BYTES),
        })
    }

    /// Lets `function` be launched with so much shared memory. HIP needs no asking.
    #[inline]
    pub fn allow_shared_bytes(&self, function: &Function, bytes: u32) -> Result<()> {
        if bytes <= DEFAULT_SHARED_BYTES || self.vendor() == Vendor::Hip {
            return Ok(());
        }
        let mut allowed =
            function.allowed_shared_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        if bytes > *allowed {
            let (raw, which) = (function.raw, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
            // SAFETY: the function is loaded.
            self.call(|api| unsafe {
                api.set_function_attribute(raw, which, bytes.cast_signed())
            })?;
            *allowed = bytes;
        }
        Ok(())
    }
}

impl Function {
    /// The largest block that its registers allow.
    #[inline]
    pub fn max_threads_per_block(&self) -> u32 {
        self.max_threads_per_block
    }

    /// What each thread keeps outside its registers.
    pub fn local_bytes(&self) -> u32 {
        self.local_bytes
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: this value owns the module.
        self.gpu.dispose(|api| unsafe { api.unload_module(self.raw) });
    }
}
