//! What a kernel takes of a GPU, and so how much of the GPU it can keep busy.

use crate::{Device, Kernel, Result};
use kernel_driver::Footprint;
use std::fmt;

/// What a kernel's machine code takes, from [`Kernel::resources`] or
/// [`Compiled::resources`](crate::Compiled::resources).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// The 32-bit registers of each thread. On AMD, these are the vector registers.
    pub registers: usize,
    /// The shared memory of each block, without any that a launch asks for.
    pub shared_bytes: usize,
    /// The memory of each thread that is not in registers: spills, and arrays indexed at run time.
    pub local_bytes: usize,
    /// What is stored there for want of registers. It is not known where the driver compiles PTX.
    pub spilled_bytes: Option<usize>,
}

/// How full a launch keeps each multiprocessor, from [`Kernel::occupancy`] or
/// [`Compiled::occupancy`](crate::Compiled::occupancy).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    /// The blocks that one multiprocessor runs at once. It is zero for a block that cannot run.
    pub blocks: usize,
    /// The warps of those blocks.
    pub warps: usize,
    /// The most warps that a multiprocessor can hold.
    pub max_warps: usize,
}

impl Resources {
    pub(super) fn new(kernel: Kernel, usage: Footprint) -> Self {
        Self {
            registers: usage.registers,
            // `shared!` arrays lie in dynamic memory, of which compilers know nothing.
            shared_bytes: usage.shared.saturating_add(kernel.needs().static_shared_bytes),
            local_bytes: usage.local,
            spilled_bytes: Some(usage.spilled),
        }
    }
}

impl Occupancy {
    pub(super) fn new(blocks: usize, threads: usize, max_threads: usize, warp: usize) -> Self {
        Self { blocks, warps: blocks * threads.div_ceil(warp), max_warps: max_threads / warp }
    }

    /// The warps over the most that there could be, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.warps as f64 / self.max_warps.max(1) as f64
    }
}

impl Kernel {
    /// The registers and memory that the kernel takes on a GPU. It is compiled if need be.
    ///
    /// These are of the code that [`compile`](Self::compile) gives, with nothing specialised.
    ///
    /// # Errors
    /// Of the kind [`Unsupported`](crate::ErrorKind::Unsupported) if the device is no GPU, or else as
    /// for a launch.
    pub fn resources(&self, device: &Device) -> Result<Resources> {
        let (footprint, spilled_bytes) = device.footprint(*self)?;
        Ok(Resources { spilled_bytes, ..Resources::new(*self, footprint) })
    }

    /// The occupancy that the driver works out for blocks of `threads` threads. `shared_bytes` is
    /// what the launch asks for, which is zero unless the kernel has a `shared!([T])`.
    ///
    /// # Errors
    /// As for [`resources`](Self::resources).
    pub fn occupancy(
        &self,
        device: &Device,
        threads: usize,
        shared_bytes: usize,
    ) -> Result<Occupancy> {
        let shared = shared_bytes.saturating_add(self.needs().static_shared_bytes);
        let [blocks, max_threads] = device.residents(*self, threads, shared)?;
        Ok(Occupancy::new(blocks, threads, max_threads, device.warp_size()))
    }
}

/// Prints as `32 registers, 1024 bytes shared, 0 bytes local, 0 bytes spilled`.
impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { registers, shared_bytes, local_bytes, spilled_bytes } = self;
        write!(f, "{registers} registers, {shared_bytes} bytes shared, {local_bytes} bytes local")?;
        spilled_bytes.map_or(Ok(()), |bytes| write!(f, ", {bytes} bytes spilled"))
    }
}

/// Prints as `75% (6 blocks, 48 of 64 warps)`.
impl fmt::Display for Occupancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { blocks, warps, max_warps }, percent) = (self, self.fraction() * 100.0);
        write!(f, "{percent:.0}% ({blocks} blocks, {warps} of {max_warps} warps)")
    }
}
