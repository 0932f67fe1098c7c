//! Allocating, and when and where the host may touch the result.

use super::{Device, Stream};
use crate::Result;
use crate::backend::{Access, Contents, Owner, Span, Storage, cpu, gpu};
use crate::poison::PoisonMap;
use std::alloc::Layout;
use std::ptr::{self, NonNull};
use std::sync::Arc;

/// `None` means that there is no room.
type Allocated = Result<Option<Arc<Storage>>>;

#[expect(dead_code, reason = "host memory is reached by its address, and kept only to be dropped")]
pub(in crate::backend) enum Memory {
    Cpu(cpu::Memory),
    ForeignCpu(Owner),
    Gpu(gpu::Memory),
}

impl Memory {
    /// A GPU's queues keep the map for as long as they may write to it.
    pub fn poison(&self) -> Arc<PoisonMap> {
        if let Self::Gpu(memory) = self { memory.poison.clone() } else { Arc::default() }
    }
}

impl Storage {
    #[inline]
    pub(in crate::backend) fn on_gpu(&self) -> Option<&gpu::Memory> {
        if let Memory::Gpu(memory) = &self.memory { Some(memory) } else { None }
    }
}

impl Span<'_> {
    /// Where the host finds it, if it is on the CPU or pinned. A GPU may still be using it.
    pub fn host(self) -> Option<NonNull<u8>> {
        NonNull::new(match self.storage.on_gpu() {
            Some(memory) => memory.pinned()?.wrapping_add(self.offset),
            None => ptr::with_exposed_provenance_mut(self.address() as usize),
        })
    }

    /// Waits until the host may use it.
    pub fn settle(self, access: Access) -> Result<()> {
        self.announce(access);
        self.storage.on_gpu().map_or(Ok(()), |memory| memory.settle(self.range(), access))
    }
}

impl Stream {
    pub(crate) fn allocate(&self, layout: Layout, contents: Contents<'_>) -> Allocated {
        let allocated = match self.device.on_gpu() {
            Some(context) => context
                .with_queue(Some(self), |queue| gpu::Memory::new(queue, layout.size(), contents))?
                .map(|new| (new.address(), Memory::Gpu(new))),
            None => cpu::Memory::new(layout, contents).map(|new| (new.address(), Memory::Cpu(new))),
        };
        Ok(allocated.and_then(|(at, memory)| Storage::new(&self.device, at, layout.size(), memory)))
    }

    /// Takes on another library's memory, which `owner` keeps alive.
    pub(crate) fn adopt(&self, address: u64, bytes: usize, owner: Owner) -> Allocated {
        let memory =
            match self.device.on_gpu() {
                Some(context) => Memory::Gpu(context.with_queue(Some(self), |queue| {
                    Ok(gpu::Memory::foreign(queue, address, owner))
                })?),
                None => Memory::ForeignCpu(owner),
            };
        Ok(Storage::new(&self.device, address, bytes, memory))
    }
}

impl Device {
    /// Zeroed memory that both the host and the device can reach.
    pub(crate) fn allocate_pinned(&self, layout: Layout) -> Allocated {
        let Some(context) = self.on_gpu() else {
            return self.default_stream().allocate(layout, Contents::Zeros);
        };
        let memory = gpu::Memory::new_pinned(context, layout.size())?;
        Ok(memory
            .and_then(|new| Storage::new(self, new.address(), layout.size(), Memory::Gpu(new))))
    }
}
