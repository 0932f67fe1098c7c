//! Which of a kernel's variants a launch runs on one GPU.

use super::Context;
use super::recent::Likeness;
use crate::backend::{Sizes, refuse};
use crate::jit::{Demand, Loaded, Runnable, machine_code};
use crate::{Error, ErrorKind, Kernel, Result};
use kernel_compiler::abi::{Geometry, Sample};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// What is known of one kernel on one GPU.
pub(crate) struct Residence {
    /// Whether it was compiled ahead, so that no launch should wait for a compiler.
    is_precompiled: AtomicBool,
    /// The shared memory that [`Context::fullest_block`] was last asked about, and below it the answer.
    fullest: AtomicU64,
}

/// What a launch comes to on a GPU.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub geometry: Geometry,
    pub(super) loaded: &'static Loaded,
    /// See [`Runnable::watched`].
    pub(super) watched: &'static [(usize, u64)],
}

impl Context {
    /// The code for a launch, ready for its block and shared memory. `parameters` need no tag.
    #[inline]
    pub fn select(
        &self,
        kernel: Kernel,
        geometry: &Geometry,
        parameters: &[u64],
    ) -> Result<&'static Loaded> {
        let sizes = Sizes::of(kernel, geometry);
        let likeness = Likeness::new(self, kernel, &sizes, parameters);
        let afresh = |demand| self.select_afresh(kernel, geometry, parameters, demand);
        Ok(likeness.recall().map_or_else(|| likeness.renew(afresh), Ok)?.loaded)
    }

    /// Like [`Self::select`], whatever this thread launched before.
    pub fn select_afresh(
        &self,
        kernel: Kernel,
        geometry: &Geometry,
        parameters: &[u64],
        demand: Demand,
    ) -> Result<Selection> {
        self.check()?;
        let (bytes, warp_size) = (bytemuck::cast_slice(parameters), self.gpu.limits().warp_size);
        let sample = Sample { parameters: bytes, geometry: *geometry, warp_size };
        let (runnable, loaded) = self.best_at_hand(kernel, &sample, demand)?;
        let most = loaded.function.max_threads_per_block();
        if geometry.block_threads() > most.into() {
            return Err(self.too_few_registers(kernel, geometry.block_threads(), most));
        }
        self.gpu.allow_shared_bytes(&loaded.function, geometry.shared_bytes).map_err(|error| {
            self.failed(&format!("give kernel `{}` its shared memory", kernel.name()), &error)
        })?;
        Ok(Selection { geometry: *geometry, loaded, watched: &runnable.watched })
    }

    /// Loads the variants that depend on no launch. From then on, launches compile nothing.
    pub fn preload(&self, kernel: Kernel) -> Result<()> {
        for runnable in kernel.variants().standard()? {
            self.load(runnable)?;
        }
        self.residence(kernel).is_precompiled.store(true, Relaxed);
        Ok(())
    }

    /// Of the `sizes` up to `most`, the first that keeps the most threads resident.
    pub fn fullest_block(
        &self,
        kernel: Kernel,
        shared_bytes: u32,
        sizes: &[u32],
        most: u32,
    ) -> Result<u32> {
        let known = &self.residence(kernel).fullest;
        let last = known.load(Relaxed);
        if last >> 32 == shared_bytes.into() {
            return Ok(last as u32);
        }
        let function = &self.load(kernel.variants().typical()?)?.function;
        let most = most.min(function.max_threads_per_block());
        let (mut best, mut best_resident) = (most, 0);
        for &threads in sizes.iter().filter(|&&threads| threads <= most).chain([&most]) {
            let blocks = self.gpu.resident_blocks(function, threads, shared_bytes);
            let blocks = blocks.map_err(|error| {
                self.failed(&format!("find a block size for kernel `{}`", kernel.name()), &error)
            })?;
            if blocks.saturating_mul(threads) > best_resident {
                (best, best_resident) = (threads, blocks.saturating_mul(threads));
            }
        }
        known.store(u64::from(shared_bytes) << 32 | u64::from(best), Relaxed);
        Ok(best)
    }

    /// The launch's own variant, or a standard one where that would need a compiler in vain.
    fn best_at_hand(
        &self,
        kernel: Kernel,
        sample: &Sample<'_>,
        demand: Demand,
    ) -> Result<(&'static Runnable, &'static Loaded)> {
        let is_precompiled = self.residence(kernel).is_precompiled.load(Relaxed);
        if !is_precompiled || demand == Demand::Trial {
            let own = kernel.variants().for_launch(sample, demand)?;
            match self.load(own) {
                Err(error) if is_precompiled && error.kind() == ErrorKind::Unavailable => {}
                loaded => return Ok((own, loaded?)),
            }
        } else if machine_code::may_have_variant(self.gpu, kernel.name()) {
            let own = kernel.variants().for_launch(sample, demand)?;
            if let Some(loaded) = self.load_if_compiled(own) {
                return Ok((own, loaded));
            }
        }
        let standard = kernel.variants().standard_for(sample)?;
        Ok((standard, self.load(standard)?))
    }

    fn residence(&self, kernel: Kernel) -> &'static Residence {
        kernel.instance().on_gpus.get_or_insert(std::ptr::from_ref(self).addr(), || Residence {
            is_precompiled: machine_code::is_shipped(self.gpu, kernel.name()).into(),
            fullest: u64::MAX.into(),
        })
    }

    #[cold]
    fn too_few_registers(&self, kernel: Kernel, threads: u64, most: u32) -> Error {
        refuse(
            kernel,
            format_args!(
                "its block has {threads} threads, but it uses so many registers that the largest \
                 block that fits on {self} has {most}"
            ),
        )
    }
}
