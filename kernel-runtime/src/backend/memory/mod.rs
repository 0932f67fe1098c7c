//! An allocation without its type, and stretches of it.

mod poisoned;
pub(crate) mod table;
mod watch;

pub(crate) use poisoned::any_is_poisoned;
pub(crate) use watch::{Watch, is_recording};

use super::Device;
use super::contract::Memory;
use crate::poison::PoisonMap;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use table::Registration;
use watch::Watchers;

/// Keeps another library's memory alive.
pub(crate) type Owner = Box<dyn Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    /// The launch holds the buffer's `&mut`.
    Write,
}

/// What new memory starts with.
#[derive(Clone, Copy)]
pub(crate) enum Contents<'a> {
    Zeros,
    Bytes(&'a [u8]),
    /// The caller overwrites all of it, or drops it.
    Unset,
}

/// One allocation. It is freed after its last count has gone and the work on it has ended.
pub(crate) struct Storage {
    pub device: Device,
    /// As the device's kernels see it.
    address: u64,
    bytes: usize,
    pub(super) memory: Memory,
    pub registration: Registration,
    own_count: Weak<Storage>,
    /// No other storage ever has the same.
    pub serial: u64,
    watchers: Watchers,
    poison: Arc<PoisonMap>,
}

impl Storage {
    /// `memory` holds `bytes` at `address`, whose provenance is exposed if it is on the CPU.
    /// `None` means that there is no room.
    pub(super) fn new(
        device: &Device,
        address: u64,
        bytes: usize,
        memory: Memory,
    ) -> Option<Arc<Self>> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (device, registration) = (device.clone(), Registration::take()?);
        let poison = memory.poison();
        let storage = Arc::new_cyclic(|own_count| Self {
            device,
            address,
            bytes,
            memory,
            registration,
            own_count: own_count.clone(),
            serial: SERIAL.fetch_add(1, Relaxed),
            watchers: Watchers::default(),
            poison,
        });
        storage.registration.fill(Arc::as_ptr(&storage));
        Some(storage)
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
