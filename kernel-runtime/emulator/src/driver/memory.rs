//! Allocations, copies and fills.

use super::Context;
use super::region::Region;
use super::stream::Work;
use crate::Vendor;
use crate::error::*;
use crate::handle::Handle;
use std::sync::Arc;

impl Context {
    pub fn free_memory(&self) -> usize {
        let is_plain =
            |region: &Region| !region.is_pinned && !self.pooled.contains_key(&region.address);
        let plain = self.memory.values().filter(|region| is_plain(region)).map(|region| region.len);
        let pools = self.pools.live.values().map(|pool| pool.reserved);
        self.gpu.memory() - plain.chain(pools).sum::<usize>()
    }

    pub fn allocate(&mut self, len: usize, is_pinned: bool) -> Result<u64> {
        if len == 0 {
            require!(self.gpu.vendor == Vendor::Hip, INVALID_VALUE, "zero bytes were asked for");
            return Ok(0);
        }
        if !is_pinned && len > self.free_memory() {
            return Err(OUT_OF_MEMORY.into());
        }
        let region = Region::new(len, is_pinned).ok_or(OUT_OF_MEMORY)?;
        let address = region.address;
        self.memory.insert(address, Arc::new(region));
        Ok(address)
    }

    /// Waits for the device first, as the real drivers do, unless the memory is from a pool.
    pub fn free(&mut self, address: u64, is_pinned: bool) -> Result {
        if address == 0 {
            return Ok(());
        }
        let known = self.memory.get(&address).is_some_and(|region| region.is_pinned == is_pinned);
        require!(known, INVALID_VALUE, "{address:#x} starts no such allocation in this context");
        if self.pooled.contains_key(&address) {
            return self.promise_back(address).and_then(|tenant| self.give_back(address, tenant));
        }
        self.synchronize()?;
        self.memory.remove(&address);
        Ok(())
    }

    pub(super) fn region_at(&self, address: u64) -> Option<&Arc<Region>> {
        let (_, region) = self.memory.range(..=address).next_back()?;
        (address - region.address < region.len as u64).then_some(region)
    }

    pub fn is_pinned(&self, address: u64) -> bool {
        self.region_at(address).is_some_and(|region| region.is_pinned)
    }

    pub(super) fn check_range(&self, address: u64, len: usize) -> Result {
        let is_freed = |start| self.pooled.get(&start).is_some_and(|pooled| pooled.is_freed);
        let region = self.region_at(address).filter(|region| !is_freed(region.address));
        let room = region.map_or(0, |region| region.address + region.len as u64 - address);
        require!(
            len as u64 <= room,
            INVALID_VALUE,
            "{len} bytes at {address:#x}, where this context has {room} bytes of live memory"
        );
        Ok(())
    }

    /// For queued work, which may have lost a race with a pool's allocation or free.
    pub(super) fn check_exists(&self, address: u64, len: usize) -> Result {
        let exists = len == 0 || self.region_at(address).is_some_and(|region| region.exists());
        require!(exists, ILLEGAL_ADDRESS, "a copy or a fill ran with no memory at {address:#x}");
        Ok(())
    }

    /// Whether the host's side of a copy is ordinary memory.
    fn is_pageable(&self, host: u64) -> Result<bool> {
        require!(host != 0, INVALID_VALUE, "the host pointer is null");
        let region = self.region_at(host);
        let on_host = region.is_none_or(|region| region.is_pinned);
        require!(on_host, INVALID_VALUE, "the host pointer {host:#x} is device memory");
        Ok(region.is_none())
    }

    pub fn copy(&mut self, to: u64, from: u64, len: usize, stream: Handle) -> Result {
        self.check_range(to, len)?;
        self.check_range(from, len)?;
        require!(to.abs_diff(from) >= len as u64, INVALID_VALUE, "the two ends of a copy overlap");
        self.enqueue(stream, Work::Copy { to, from, len })
    }

    /// Pageable memory is staged at once. Pinned memory is read when the copy runs.
    ///
    /// # Safety
    /// `len` bytes at `host` can be read.
    pub unsafe fn upload(&mut self, to: u64, host: u64, len: usize, stream: Handle) -> Result {
        if len == 0 || !self.is_pageable(host)? {
            return self.copy(to, host, len, stream);
        }
        self.check_range(to, len)?;
        // SAFETY: the caller's promise.
        let staged = unsafe { std::slice::from_raw_parts(host as *const _, len) }.into();
        self.enqueue(stream, Work::Upload { to, staged })
    }

    /// A copy to pageable memory is done on return. One to pinned memory is only queued.
    ///
    /// # Safety
    /// `len` bytes at `host` can be written.
    pub unsafe fn download(&mut self, host: u64, from: u64, len: usize, stream: Handle) -> Result {
        if len == 0 || !self.is_pageable(host)? {
            return self.copy(host, from, len, stream);
        }
        self.check_range(from, len)?;
        self.enqueue(stream, Work::Download { host, from, len })?;
        self.synchronize_stream(stream)
    }

    pub fn fill(&mut self, to: u64, pattern: &[u8], count: usize, stream: Handle) -> Result {
        let aligned = to.is_multiple_of(pattern.len() as u64);
        require!(aligned, INVALID_VALUE, "{to:#x} is not aligned to {} bytes", pattern.len());
        let len = count.saturating_mul(pattern.len());
        self.check_range(to, len)?;
        self.enqueue(stream, Work::Fill { to, pattern: pattern.into(), len })
    }
}
