//! Pools, whose memory exists only between an allocation's and a free's places in their streams.
//!
//! A pool only keeps accounts. Each allocation gets new addresses, so that a late use is noticed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::region::Region;
use super::stream::Work;
use super::{Context, Handle};
use crate::error::*;

/// With more than this waiting to be freed the stream runs, lest the host's memory fill up.
const BACKLOG_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Pool {
    /// What it has taken from the device.
    pub reserved: usize,
    /// What any stream may have.
    idle: usize,
    /// What each stream has queued frees for, and so may have again.
    returning: BTreeMap<Handle, usize>,
    /// A wait gives back idle memory while more than this is reserved.
    pub threshold: usize,
}

/// An allocation from a pool.
pub(super) struct Pooled {
    pool: Handle,
    pub is_freed: bool,
}

impl Pool {
    pub fn trim(&mut self, keep: usize) {
        let released = self.idle.min(self.reserved.saturating_sub(keep));
        (self.idle, self.reserved) = (self.idle - released, self.reserved - released);
    }
}

impl Context {
    pub fn create_pool(&mut self) -> Result<Handle> {
        require!(self.gpu.has_pools(), NOT_SUPPORTED, "this device has no pools");
        Ok(self.pools.add(Pool::default()))
    }

    pub fn default_pool(&mut self) -> Result<Handle> {
        const DEFAULT: Handle = 1;
        require!(self.gpu.has_pools(), NOT_SUPPORTED, "this device has no pools");
        self.pools.live.entry(DEFAULT).or_default();
        Ok(DEFAULT)
    }

    pub fn destroy_pool(&mut self, pool: Handle) -> Result {
        let is_used = self.pooled.values().any(|pooled| pooled.pool == pool);
        require!(!is_used, NOT_SUPPORTED, "destroying a pool that is in use is not emulated");
        self.pools.remove(pool)
    }

    pub fn set_release_threshold(&mut self, pool: Handle, bytes: usize) -> Result {
        self.pools.get(pool).map(|pool| pool.threshold = bytes)
    }

    pub fn trim_pool(&mut self, pool: Handle, keep: usize) -> Result {
        self.pools.get(pool).map(|pool| pool.trim(keep))
    }

    pub fn allocate_pooled(&mut self, len: usize, handle: Handle, stream: Handle) -> Result<u64> {
        let (room, stream) = (self.free_memory(), self.end_of(stream)?.stream);
        let pool = self.pools.get(handle)?;
        if len == 0 {
            return Ok(0);
        }
        let returning = pool.returning.entry(stream).or_default();
        let reused = len.min(*returning);
        let from_idle = (len - reused).min(pool.idle);
        let growth = len - reused - from_idle;
        let region = (growth <= room).then(|| Region::new(len, false)).flatten();
        let region = region.ok_or(OUT_OF_MEMORY)?;
        *returning -= reused;
        (pool.idle, pool.reserved) = (pool.idle - from_idle, pool.reserved + growth);
        region.set_exists(false);
        let address = region.address;
        self.memory.insert(address, Arc::new(region));
        self.pooled.insert(address, Pooled { pool: handle, is_freed: false });
        self.enqueue(stream, Work::Allocate(address)).map(|()| address)
    }

    pub fn free_pooled(&mut self, address: u64, stream: Handle) -> Result {
        let stream = self.end_of(stream)?.stream;
        self.promise_back(address, stream)?;
        self.enqueue(stream, Work::Free { address, stream })?;
        let freed = self.pooled.iter().filter(|(_, pooled)| pooled.is_freed);
        let backlog: usize = freed.map(|(address, _)| self.memory[address].len).sum();
        if backlog > BACKLOG_BYTES { self.synchronize_stream(stream) } else { Ok(()) }
    }

    pub(super) fn promise_back(&mut self, address: u64, stream: Handle) -> Result {
        let pooled = self.pooled.get_mut(&address).filter(|pooled| !pooled.is_freed);
        let unknown = || misuse(INVALID_VALUE, format!("{address:#x} is no live memory of a pool"));
        let pooled = pooled.ok_or_else(unknown)?;
        pooled.is_freed = true;
        let returning = self.pools.get(pooled.pool)?.returning.entry(stream).or_default();
        *returning += self.memory[&address].len;
        Ok(())
    }

    /// Carries out a free that was promised on `stream`.
    pub(super) fn give_back(&mut self, address: u64, stream: Handle) -> Result {
        let exists = self.memory[&address].exists();
        require!(exists, ILLEGAL_ADDRESS, "{address:#x} is freed before it is allocated");
        let (region, pooled) = (self.memory.remove(&address), self.pooled.remove(&address));
        let (region, pooled) = region.zip(pooled).expect("it is freed only once");
        let pool = self.pools.get(pooled.pool)?;
        let returning = pool.returning.entry(stream).or_default();
        let unclaimed = region.len.min(*returning);
        *returning -= unclaimed;
        pool.idle += unclaimed;
        Ok(())
    }
}
