//! Whether a device can run a kernel, making it ready there, and launching it.

use super::{Backend, Device, Engine};
use crate::backend::{
    Arguments, CheckedLaunch, Kernel, Sizes, UncheckedLaunch, cpu, gpu, missing_form, refuse,
};
use crate::jit::{Demand, Listing};
use crate::{Error, ErrorKind, Result};
use kernel_compiler::Needs;
use kernel_compiler::abi::Geometry;
use kernel_driver::Footprint;

/// The blocks that fill the CPU. A fixed number keeps a test's blocks the same on every machine.
const CPU_BLOCKS: u32 = 64;

impl UncheckedLaunch<'_> {
    /// Checks it and queues it.
    #[inline(always)]
    pub fn run(&self) -> Result<()> {
        match self.device.on_gpu() {
            // It checks the sizes itself, unless it has just seen them.
            Some(context) => context.launch(self),
            None => self.checked(|launch| launch.run()),
        }
    }

    /// Checks it, and hands it on unless its grid is empty.
    #[inline(never)]
    pub fn checked(&self, then: fn(&CheckedLaunch<'_>) -> Result<()>) -> Result<()> {
        let Self { kernel, device, sizes, arguments, stream } = *self;
        match sizes.fit(kernel, device)? {
            Some(geometry) => then(&CheckedLaunch { kernel, device, geometry, arguments, stream }),
            None => device.on_gpu().map_or(Ok(()), gpu::Context::check),
        }
    }
}

impl CheckedLaunch<'_> {
    /// Queues it.
    pub fn run(&self) -> Result<()> {
        let Self { kernel, device, ref geometry, arguments, stream } = *self;
        match &device.0.engine {
            Engine::Cpu(runner) => cpu::launch(self, *runner),
            Engine::Gpu(context) => {
                let sizes = &Sizes::of(kernel, geometry);
                context.launch(&UncheckedLaunch { kernel, device, sizes, arguments, stream })
            }
        }
    }
}

impl Device {
    /// Says whether the device can run `kernel`. On a GPU that compiles and loads its code for a
    /// usual launch, unless that has been done.
    ///
    /// # Errors
    /// Those that a launch would give for the kernel itself: [`ErrorKind::Unsupported`] with what
    /// the device lacks, [`ErrorKind::Compile`], or the driver's refusal to load it.
    pub fn supports(&self, kernel: Kernel) -> Result<()> {
        self.meets_needs(kernel)?;
        let Some(context) = self.on_gpu() else { return Ok(()) };
        context.check()?;
        context.load(kernel.variants().typical()?).map(drop)
    }

    /// What the kernel needs of it, or else why this kind of device cannot run the kernel at all.
    #[inline]
    pub(in crate::backend) fn needs_of(&self, kernel: Kernel) -> Result<&'static Needs, String> {
        let (needs, arch) = match self.on_gpu() {
            Some(context) => (kernel.stored_needs(), Some(context.gpu.arch())),
            None => (kernel.on_cpu().obstacle().map_or(Ok(kernel.needs()), Err)?, None),
        };
        missing_form(needs, arch).map_or(Ok(needs), Err)
    }

    /// Checks a launch that has atomics in pinned memory.
    #[cold]
    pub(crate) fn check_pinned_atomics(
        &self,
        kernel: Kernel,
        arguments: &Arguments<'_>,
    ) -> Result<()> {
        if self.backend() != Backend::Hip {
            return Ok(());
        }
        let updated = kernel.variants().universal()?.listing.program.device_atomics;
        updated.methods_shared_with(arguments.host_atomics).map_or(Ok(()), |methods| {
            let why = format_args!(
                "it is given atomics in pinned memory, where AMD's GPUs lose its {methods}: \
                 pass a `Buffer` and copy that, or use `fetch_update`"
            );
            Err(refuse(kernel, why))
        })
    }

    /// Of the `sizes` up to `most`, the block that keeps it fullest, and how many blocks that takes.
    pub(in crate::backend) fn fullest_block(
        &self,
        kernel: Kernel,
        shared_bytes: u32,
        sizes: &[u32],
        most: u32,
    ) -> Result<(u32, u32)> {
        let Some(context) = self.on_gpu() else { return Ok((sizes[0].min(most), CPU_BLOCKS)) };
        let threads = context.fullest_block(kernel, shared_bytes, sizes, most)?;
        Ok((threads, context.gpu.limits().multiprocessors))
    }

    /// Whether a kernel's first launch on it may wait for a compiler.
    pub(crate) fn compiles(&self) -> bool {
        self.on_gpu().is_some()
    }

    /// Compiles one variant, or with none those that serve every launch.
    pub(crate) fn prepare(&self, kernel: Kernel, variant: Option<&Listing>) -> Result<()> {
        self.meets_needs(kernel)?;
        let Some(context) = self.on_gpu() else { return Ok(()) };
        variant.map_or_else(|| context.preload(kernel), |it| context.load_apart(it).map(drop))
    }

    /// Compiles a launch that the tuner is to time, with all its constants. A thread's own launches
    /// get that code once it has called [`Self::forget_recent_launches`].
    pub(crate) fn prepare_trial(
        &self,
        kernel: Kernel,
        geometry: &Geometry,
        parameters: &[u64],
    ) -> Result<()> {
        let Some(context) = self.on_gpu() else { return Ok(()) };
        context.select_afresh(kernel, geometry, parameters, Demand::Trial).map(drop)
    }

    pub(crate) fn forget_recent_launches() {
        gpu::forget_recent_launches();
    }

    /// What the driver says that a kernel's typical code takes, and the spills, if its compiler told.
    pub(crate) fn footprint(&self, kernel: Kernel) -> Result<(Footprint, Option<usize>)> {
        let context = self.to_examine(kernel)?;
        let (function, image) = context.load_apart(&kernel.variants().typical()?.listing)?;
        let usage = context.gpu.usage(&function);
        let usage = usage.map_err(|error| context.failed("examine a kernel", &error))?;
        let [registers, shared, local] = usage.map(|number| number as usize);
        let spilled = image.usage(context.gpu.vendor()).map(|usage| usage.spilled);
        Ok((Footprint { registers, shared, local, spilled: 0 }, spilled))
    }

    /// How many blocks of that code a multiprocessor holds, and the most threads that it can.
    pub(crate) fn residents(
        &self,
        kernel: Kernel,
        threads: usize,
        shared: usize,
    ) -> Result<[usize; 2]> {
        let context = self.to_examine(kernel)?;
        let (function, _) = context.load_apart(&kernel.variants().typical()?.listing)?;
        let blocks = match u32::try_from(threads) {
            Ok(threads) if shared <= self.max_shared_bytes() => {
                let blocks = context.gpu.resident_blocks(&function, threads, shared as u32);
                blocks.map_err(|error| context.failed("work out an occupancy", &error))?
            }
            _ => 0,
        };
        Ok([blocks, context.gpu.limits().threads_per_multiprocessor].map(|it| it as usize))
    }

    fn to_examine(&self, kernel: Kernel) -> Result<&'static gpu::Context> {
        let context = self.on_gpu().ok_or_else(|| {
            let message = format!(
                "{self} runs the Rust of `{}`, so it has no GPU resources: ask a GPU, \
                 or the result of `compile(\"sm_90\")`",
                kernel.name()
            );
            Error::new(ErrorKind::Unsupported, message)
        })?;
        context.check().and_then(|()| self.meets_needs(kernel)).map(|()| context)
    }
}
