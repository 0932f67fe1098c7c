//! An allocation without its type, and stretches of it.

use super::PoisonMap;
use super::table::Slot;
use crate::backend::{cpu, gpu};
use crate::graph::Watchers;
use crate::launch::Access;
use crate::{Device, Result};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// Keeps another library's memory alive.
pub(crate) type Owner = Box<dyn Send + Sync>;

/// One allocation. It is freed after its last count has gone and the work on it has ended.
pub(crate) struct Storage {
    pub device: Device,
    /// As the device's kernels see it.
    address: u64,
    bytes: usize,
    memory: Memory,
    pub(super) slot: Slot,
    own_count: Weak<Storage>,
    /// No other storage ever has the same.
    pub serial: u64,
    pub watchers: Watchers,
    pub(super) poison: Arc<PoisonMap>,
}

#[expect(dead_code, reason = "host memory is reached by its address, and kept only to be dropped")]
pub(crate) enum Memory {
    Cpu(cpu::Memory),
    ForeignCpu(Owner),
    Gpu(gpu::Memory),
}

impl Storage {
    /// `memory` holds `bytes` at `address`, whose provenance is exposed if it is on the CPU.
    /// `None` means that there is no room.
    pub fn new(device: &Device, address: u64, bytes: usize, memory: Memory) -> Option<Arc<Self>> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (device, slot) = (device.clone(), Slot::take()?);
        let poison = if let Memory::Gpu(it) = &memory { it.poison.clone() } else { Arc::default() };
        let storage = Arc::new_cyclic(|own_count| Self {
            device,
            address,
            bytes,
            memory,
            slot,
            own_count: own_count.clone(),
            serial: SERIAL.fetch_add(1, Relaxed),
            watchers: Watchers::default(),
            poison,
        });
        storage.slot.fill(Arc::as_ptr(&storage));
        Some(storage)
    }

    #[inline]
    pub fn on_gpu(&self) -> Option<&gpu::Memory> {
        if let Memory::Gpu(memory) = &self.memory { Some(memory) } else { None }
    }
}

/// A stretch of a storage, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub storage: &'a Storage,
    pub offset: usize,
    pub bytes: usize,
}

impl Span<'_> {
    /// As the device's kernels see it.
    #[inline]
    pub fn address(self) -> u64 {
        self.storage.address + self.offset as u64
    }

    #[inline]
    pub fn is_whole(self) -> bool {
        self.bytes == self.storage.bytes
    }

    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.bytes
    }

    /// Keeps the memory alive. That gives no right to use it while others do.
    pub fn hold(self) -> Held {
        let storage = self.storage.own_count.upgrade().expect("a span borrows from a count");
        Held { storage, offset: self.offset, bytes: self.bytes }
    }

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

    /// Its bytes as `len` values of `T`, if the host can reach them and they have that layout.
    pub fn elements<T>(self, len: usize) -> Option<NonNull<[T]>> {
        let start = if self.bytes == 0 { NonNull::dangling() } else { self.host()?.cast::<T>() };
        (len.checked_mul(size_of::<T>()) == Some(self.bytes) && start.is_aligned())
            .then(|| NonNull::slice_from_raw_parts(start, len))
    }
}

/// A [`Span`] with a count on its storage.
#[derive(Clone)]
pub(crate) struct Held {
    storage: Arc<Storage>,
    offset: usize,
    bytes: usize,
}

impl Held {
    /// How many counts there are on its storage.
    pub fn holders(&self) -> usize {
        Arc::strong_count(&self.storage)
    }

    #[inline]
    pub fn span(&self) -> Span<'_> {
        Span { storage: &self.storage, offset: self.offset, bytes: self.bytes }
    }
}
