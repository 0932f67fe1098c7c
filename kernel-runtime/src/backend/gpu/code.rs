//! Compiles and loads a kernel on its first launch. Threads that race for one kernel wait for the
//! first of them, and hold up no other kernel.

use super::Context;
use crate::append_map::AppendMap;
use crate::backend::lock;
use crate::link::Dialect;
use crate::vendor::{Arch, CompileError, Function, Vendor};
use crate::{Error, ErrorKind, Kernel, Result};
use once_cell::sync::OnceCell;

/// One kernel's code for the GPUs that it has been launched on.
pub(crate) struct Code {
    /// A failure is kept too, because compiling again would only repeat it.
    images: AppendMap<&'static Arch, OnceCell<Result<Vec<u8>>>>,
    /// By the address of the [`Context`].
    loaded: AppendMap<usize, OnceCell<Loaded>>,
}

pub(super) struct Loaded {
    pub function: Function,
    /// Its index in [`Context::kernels`].
    pub number: u64,
}

impl Code {
    pub const fn new() -> Self {
        Self { images: AppendMap::new(), loaded: AppendMap::new() }
    }
}

impl Context {
    #[inline]
    pub(super) fn load(&self, kernel: Kernel) -> Result<&'static Loaded> {
        let key = std::ptr::from_ref(self).addr();
        let slot = kernel.instance().gpu_code.loaded.get_or_insert(key, OnceCell::new);
        slot.get_or_try_init(|| self.load_now(kernel))
    }

    #[cold]
    fn load_now(&self, kernel: Kernel) -> Result<Loaded> {
        let (gpu, program) = (self.gpu, kernel.program()?);
        let slot = kernel.instance().gpu_code.images.get_or_insert(gpu.arch(), OnceCell::new);
        let image = slot.get_or_init(|| {
            gpu.compile(&program.source(gpu.vendor().into()), kernel.name()).map_err(compile_error)
        });
        let image = image.as_ref().map_err(Clone::clone)?;
        // SAFETY: the image was compiled for a GPU of this architecture, under this driver.
        let function = unsafe { gpu.load(image, program.entry()) }
            .map_err(|error| self.failed(&format!("load kernel `{}`", kernel.name()), &error))?;
        let mut kernels = lock(&self.kernels);
        kernels.push(kernel);
        Ok(Loaded { function, number: kernels.len() as u64 - 1 })
    }
}

impl From<Vendor> for Dialect {
    fn from(vendor: Vendor) -> Self {
        match vendor {
            Vendor::Cuda => Self::Cuda,
            Vendor::Hip => Self::Hip,
        }
    }
}

pub(crate) fn compile_error(error: CompileError) -> Error {
    let kind = match error {
        CompileError::UnknownArch(_) => ErrorKind::InvalidSetting,
        CompileError::Unavailable(_) => ErrorKind::Unavailable,
        CompileError::Failed { .. } => ErrorKind::Compile,
    };
    Error::new(kind, error)
}
