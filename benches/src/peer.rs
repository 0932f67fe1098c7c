//! A GPU through cudarc.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::{env, iter};

use cudarc::driver::{CudaContext, CudaFunction, CudaStream};
use cudarc::nvrtc::Ptx;
use kernel_runtime::{Backend, Device};

use crate::Result;
use crate::compiler::Compiler;

/// The first CUDA device, as kernel-runtime and as cudarc see it.
pub struct Gpu {
    /// For `launch!`.
    pub device: Device,
    /// A cudarc stream of its own.
    pub stream: Arc<CudaStream>,
    compiler: Compiler,
}

impl Gpu {
    /// Fails if there is none.
    pub fn open() -> Result<Self> {
        // This comes first, because cudarc panics where there is no driver.
        let device = Device::select(&[Backend::Cuda])?;
        let context = CudaContext::new(0)?;
        let (major, minor) = context.compute_capability()?;
        let arch = format!("sm_{major}{minor}");
        Ok(Self { device, stream: context.new_stream()?, compiler: Compiler::load(&arch)? })
    }

    /// Lets hand-written kernels fuse, and launches them with no events between, at their best.
    #[must_use]
    pub fn fusing(mut self) -> Self {
        self.compiler.fuses = true;
        // SAFETY: there is only one stream.
        unsafe { self.stream.context().disable_event_tracking() };
        self
    }

    /// Compiles and loads a hand-written kernel.
    pub fn kernel(&self, source: &str, name: &str) -> Result<CudaFunction> {
        let cubin = Ptx::from_binary(self.compiler.compile(source)?);
        Ok(self.stream.context().load_module(cubin)?.load_function(name)?)
    }
}

/// Starts this program again.
pub fn this_program() -> Result<Command> {
    Ok(Command::new(env::current_exe()?))
}

/// Runs a command in which cudarc, which only loads by name, gets kernel-runtime's driver: the one
/// given, or else the one that `GPU_KERNEL_CUDA_DRIVER` names, or else the system's.
pub fn run_with_driver(command: &mut Command, driver: Option<&Path>) -> Result<ExitStatus> {
    let folder = tempfile::tempdir()?;
    if let Some(driver) = driver.map(Into::into).or_else(|| env::var_os("GPU_KERNEL_CUDA_DRIVER")) {
        std::os::unix::fs::symlink(
            std::path::absolute(&driver)?,
            folder.path().join("libcuda.so"),
        )?;
        let others = env::var_os("LD_LIBRARY_PATH");
        let folders =
            iter::once(folder.path().into()).chain(others.iter().flat_map(env::split_paths));
        command.env("LD_LIBRARY_PATH", env::join_paths(folders)?);
        command.env("GPU_KERNEL_CUDA_DRIVER", driver);
    }
    Ok(command.status()?)
}
