//! Which of a kernel's variants a launch runs on one GPU.

use super::recent::{Likeness, Recall};
use super::{Context, Loaded};
use crate::backend::lock;
use crate::kernel::{Demand, Linked};
use crate::launch::{Geometry, refuse};
use crate::link::Sample;
use crate::{Error, ErrorKind, Kernel, Result, machine_code};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What is known of one kernel on one GPU.
pub(crate) struct Residence {
    /// Whether it was compiled ahead, so that no launch should wait for a compiler.
    is_precompiled: AtomicBool,
    /// The shared memory that [`Context::fullest_block`] was last asked about, and the answer.
    fullest: Mutex<Option<(u32, u32)>>,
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
        match Likeness::new(self, kernel, geometry, parameters).recall() {
            Recall::Known(loaded) => Ok(loaded),
            Recall::Settled => self.choose(kernel, geometry, parameters, Demand::Settled),
            Recall::New => self.choose(kernel, geometry, parameters, Demand::Ordinary),
        }
    }

    /// Like [`Self::select`], whatever this thread launched before.
    #[cold]
    pub fn choose(
        &self,
        kernel: Kernel,
        geometry: &Geometry,
        parameters: &[u64],
        demand: Demand,
    ) -> Result<&'static Loaded> {
        self.check()?;
        let sample = Sample { parameters: bytemuck::cast_slice(parameters), geometry: *geometry };
        let (linked, loaded) = self.best_at_hand(kernel, &sample, demand)?;
        let most = loaded.function.max_threads_per_block();
        if geometry.block_threads() > most.into() {
            return Err(self.too_few_registers(kernel, geometry.block_threads(), most));
        }
        self.gpu.allow_shared_bytes(&loaded.function, geometry.shared_bytes).map_err(|error| {
            self.failed(&format!("give kernel `{}` its shared memory", kernel.name()), &error)
        })?;
        Likeness::new(self, kernel, geometry, parameters).remember(&linked.watched, loaded);
        Ok(loaded)
    }

    /// Loads the variants that depend on no launch. From then on, launches compile nothing.
    pub fn preload(&self, kernel: Kernel) -> Result<()> {
        for linked in kernel.standard()? {
            self.load(kernel, linked)?;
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
        if let Some((_, threads)) = lock(known).filter(|&(bytes, _)| bytes == shared_bytes) {
            return Ok(threads);
        }
        let function = &self.load(kernel, kernel.typical()?)?.function;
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
        *lock(known) = Some((shared_bytes, best));
        Ok(best)
    }

    /// The launch's own variant, or a standard one where that would need a compiler in vain.
    fn best_at_hand(
        &self,
        kernel: Kernel,
        sample: &Sample<'_>,
        demand: Demand,
    ) -> Result<(&'static Linked, &'static Loaded)> {
        let own = kernel.variant(sample, demand)?;
        let is_precompiled = self.residence(kernel).is_precompiled.load(Relaxed);
        let loaded = match demand {
            Demand::Trial if is_precompiled => match self.load(kernel, own) {
                Err(error) if error.kind() == ErrorKind::Unavailable => None,
                outcome => Some(outcome?),
            },
            _ if is_precompiled => self.load_if_compiled(kernel, own),
            _ => Some(self.load(kernel, own)?),
        };
        if let Some(loaded) = loaded {
            return Ok((own, loaded));
        }
        let standard = kernel.standard_for(sample)?;
        Ok((standard, self.load(kernel, standard)?))
    }

    fn residence(&self, kernel: Kernel) -> &'static Residence {
        kernel.instance().on_gpus.get_or_insert(std::ptr::from_ref(self).addr(), || Residence {
            is_precompiled: machine_code::is_shipped(self.gpu, kernel.name()).into(),
            fullest: Mutex::default(),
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
