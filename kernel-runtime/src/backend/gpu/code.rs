//! Compiles and loads a kernel on its first launch. Threads that race for one kernel wait for the
//! first of them, and hold up no other kernel.

use super::Context;
use crate::append_map::AppendMap;
use crate::backend::lock;
use crate::link::Dialect;
use crate::machine_code::{LoadError, Source};
use crate::vendor::{Function, Vendor};
use crate::{Kernel, Result};
use once_cell::sync::OnceCell;

/// One kernel's code for the GPUs that it has been launched on.
pub(crate) struct Code {
    /// By the address of the [`Context`].
    loaded: AppendMap<usize, OnceCell<Loaded>>,
}

pub(super) struct Loaded {
    pub function: Function,
    /// Its index in [`Context::kernels`].
    pub number: u64,
    /// The kernel's name, if it can print.
    pub printer: Option<&'static str>,
}

impl Code {
    pub const fn new() -> Self {
        Self { loaded: AppendMap::new() }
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
        let text = &program.source(gpu.vendor().into());
        let source = Source { text, name: kernel.name(), entry: program.entry() };
        let function = source.load(gpu).map_err(|error| match error {
            LoadError::Code(error) => error,
            LoadError::Driver(error) => {
                self.failed(&format!("load kernel `{}`", kernel.name()), &error)
            }
        })?;
        let mut kernels = lock(&self.kernels);
        kernels.push(kernel);
        Ok(Loaded {
            function,
            number: kernels.len() as u64 - 1,
            printer: program.prints().then(|| kernel.name()),
        })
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
