//! What `tune!` runs on: it times candidates once, remembers their order, and runs the best.
//!
//! A candidate is the user's own code, which runs under an interceptor. In a [`rehearsal`] its writes
//! go to scratch copies, so there is nothing to undo, however it ends.

mod candidates;
mod contest;
mod memory;
mod plan;
mod rehearsal;
mod report;
mod saved;
mod scratch;
mod size;

pub use candidates::Walk;
pub use report::{Trial, Tuned};
pub use size::ProblemSize;

use crate::host::intercept;
use crate::{Device, Error, ErrorKind, Location, Result};
use candidates::Candidates;
use contest::Contest;
use kernel_support::lock;
use memory::{Keys, Memory};
use size::Size;
use std::any::TypeId;
use std::fmt::Display;
use std::sync::Mutex;

/// One `tune!` in the source, and what it has learnt.
pub struct Tuner {
    location: Location<'static>,
    text: &'static str,
    /// Never locked while the user's code runs. Threads that race each tune for themselves.
    memory: Mutex<Memory>,
}

impl Tuner {
    /// `text` is all that the macro was given.
    pub const fn new(location: Location<'static>, text: &'static str) -> Self {
        Self { location, text, memory: Mutex::new(Memory::new()) }
    }

    /// Runs the best of the candidates that `walk` passes through, once.
    #[inline]
    pub fn run<F>(&'static self, device: Device, size: Size, mut walk: F) -> Result<Tuned>
    where
        F: FnMut(&mut Walk) -> Result<()>,
    {
        // In generic code, each instance has a closure of its own but shares the `static`.
        self.run_best(typeid::of::<F>(), &device, size, &mut walk)
    }

    fn run_best(
        &'static self,
        instance: TypeId,
        device: &Device,
        size: Size,
        walk: &mut dyn FnMut(&mut Walk) -> Result<()>,
    ) -> Result<Tuned> {
        let mut candidates = Candidates::survey(self, walk)?;
        let keys = Keys::new(instance, device, candidates.signature(), size);
        let known = lock(&self.memory).choice(&keys);
        let tuned = known.map_or_else(|| self.choose(device, &keys, &mut candidates), Ok)?;
        candidates.commit(tuned)
    }

    #[cold]
    fn choose(&self, device: &Device, keys: &Keys, candidates: &mut Candidates) -> Result<Tuned> {
        let known = lock(&self.memory).ranking(keys);
        let is_early = intercept::is_deferring();
        let tuned = intercept::to(None, || {
            // Earlier work would disturb the timings.
            device.default_stream().finish()?;
            Contest::new(self, device, keys.size, is_early, candidates).decide(known)
        })?;
        lock(&self.memory).remember(keys, &tuned);
        Ok(tuned)
    }

    #[cold]
    fn error(&self, kind: ErrorKind, why: impl Display) -> Error {
        Error::new(kind, format_args!("cannot tune at {}: {why}", self.location))
    }
}
