//! Whether a GPU has room for the locals of a kernel's threads. A launch that lacks it gets an
//! obscure error from CUDA, and can abort the process on ROCm.

use super::Context;
use crate::{Error, ErrorKind, Result};
use kernel_compiler::abi::{LOCALS_HELP, MOST_LOCAL_BYTES};
use kernel_driver::{Function, Vendor};

/// ROCm's `MAX_WAVE_SCRATCH`, which the threads of a wave divide.
const WAVE_SCRATCH_BYTES: usize = 8191 << 10;

impl Context {
    pub(super) fn make_room_for_locals(&self, kernel: &str, function: &Function) -> Result<()> {
        let (bytes, limits) = (function.local_bytes() as usize, self.gpu.limits());
        let refuse = |why: String| {
            let message = format!(
                "kernel `{}` cannot run on {self}: each thread's locals take {bytes} bytes, \
                 {why}: {LOCALS_HELP}",
                kernel
            );
            Err(Error::new(ErrorKind::Unsupported, message))
        };
        let most = match self.gpu.vendor() {
            Vendor::Cuda => MOST_LOCAL_BYTES,
            Vendor::Hip => WAVE_SCRATCH_BYTES / limits.warp_size.max(1) as usize,
        };
        if bytes > most {
            return refuse(format!("and the limit is {most}"));
        } else if bytes == 0 || self.gpu.vendor() == Vendor::Hip {
            return Ok(());
        }
        // CUDA reserves it for all the threads that the GPU can hold, however small the launch is.
        let threads = limits.multiprocessors as usize * limits.threads_per_multiprocessor as usize;
        let (reserved, (free, total)) = (bytes * threads, self.memory()?);
        if reserved > total {
            refuse(format!("which CUDA reserves for {threads} threads, and the GPU has {total}"))
        } else if reserved > free {
            self.trim()
        } else {
            Ok(())
        }
    }
}
