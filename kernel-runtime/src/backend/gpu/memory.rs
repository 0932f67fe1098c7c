//! A buffer's bytes on a GPU, which are freed only after the work on them.

use super::uses::Uses;
use super::{Context, Queue};
use crate::Result;
use crate::backend::{Access, Contents, Owner};
use crate::poison::PoisonMap;
use kernel_driver::{DeviceMemory, MappedMemory};
use std::mem;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct Memory {
    context: &'static Context,
    allocation: Allocation,
    pub(super) usage: Uses,
    pub poison: Arc<PoisonMap>,
}

enum Allocation {
    Own(DeviceMemory),
    Pinned(MappedMemory),
    Foreign { address: u64, _owner: Owner },
    Freed,
}

/// Where memory came from, which drivers tell apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Pooled,
    Plain,
    Pinned,
}

impl Memory {
    /// With the turn. `None` means that there is no room.
    pub fn new(
        queue: &'static Queue,
        bytes: usize,
        contents: Contents<'_>,
    ) -> Result<Option<Self>> {
        queue.keep_pace()?;
        let Some(allocation) = queue.allocate(bytes)? else { return Ok(None) };
        let memory = Self::starting_on(queue, Allocation::Own(allocation));
        let to = memory.address();
        match contents {
            Contents::Unset => queue.skip_sequence(),
            Contents::Zeros => {
                // SAFETY: it has that many bytes, and is freed only after this work.
                queue.submit("zero a buffer", |stream| unsafe { stream.fill(to, 0, bytes) })?;
            }
            // SAFETY: it has that many bytes.
            Contents::Bytes(from) => unsafe { queue.upload(&from[..bytes], to) }?,
        }
        Ok(Some(memory))
    }

    /// Zeroed host memory. `None` means that there is no room.
    pub fn new_pinned(context: &'static Context, bytes: usize) -> Result<Option<Self>> {
        context.check()?;
        let pinned = context.unless_full(context.gpu.allocate_mapped(bytes))?;
        Ok(pinned.map(|pinned| Self {
            context,
            allocation: Allocation::Pinned(pinned),
            usage: Uses::default(),
            poison: Arc::default(),
        }))
    }

    /// Memory that is ready once the queue's stream gets to where it ends now. With the turn.
    pub fn foreign(queue: &'static Queue, address: u64, owner: Owner) -> Self {
        let memory = Self::starting_on(queue, Allocation::Foreign { address, _owner: owner });
        queue.skip_sequence();
        memory
    }

    fn starting_on(queue: &'static Queue, allocation: Allocation) -> Self {
        Self {
            context: queue.context,
            allocation,
            usage: Uses::starting_on(queue),
            poison: Arc::default(),
        }
    }

    pub fn address(&self) -> u64 {
        match &self.allocation {
            Allocation::Own(own) => own.address(),
            Allocation::Pinned(pinned) => pinned.address(),
            Allocation::Foreign { address, .. } => *address,
            Allocation::Freed => 0,
        }
    }

    /// It is unknown for another library's.
    pub(super) fn kind(&self) -> Option<Origin> {
        match &self.allocation {
            Allocation::Own(own) => {
                Some(if own.is_pooled() { Origin::Pooled } else { Origin::Plain })
            }
            Allocation::Pinned(_) => Some(Origin::Pinned),
            Allocation::Foreign { .. } | Allocation::Freed => None,
        }
    }

    /// Its address for the host, if it has one.
    pub fn pinned(&self) -> Option<*mut u8> {
        if let Allocation::Pinned(pinned) = &self.allocation { Some(pinned.host()) } else { None }
    }

    /// Waits until the host may use these bytes.
    pub fn settle(&self, range: Range<usize>, access: Access) -> Result<()> {
        self.context.check()?;
        self.usage.settle(range, access)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if matches!(&self.allocation, Allocation::Own(own) if own.address() == 0) {
            // There are no bytes to wait for.
            return;
        }
        let in_flight = self.usage.in_flight();
        self.usage.bequeath(&self.poison, &in_flight);
        let allocation =
            match (mem::replace(&mut self.allocation, Allocation::Freed), self.usage.origin()) {
                (Allocation::Own(own), Some(origin)) => {
                    let Some(own) = self.context.free_after(own, origin, &in_flight) else {
                        return;
                    };
                    Allocation::Own(own)
                }
                (other, _) => other,
            };
        let is_over = |&(queue, sequence): &(&Queue, u64)| queue.outlast(sequence);
        if !in_flight.iter().all(is_over) || self.context.check().is_err() {
            mem::forget(allocation);
        }
    }
}
