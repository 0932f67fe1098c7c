//! Pools, whose memory exists only between an allocation's and a free's places in their streams.
//!
//! A freed block is handed out again, to any stream once its free has run. Before that:
//!
//! | who may have it | CUDA | HIP |
//! | --- | --- | --- |
//! | the stream that freed it | yes | yes |
//! | the stream that allocated it | no | yes, wrongly |
//! | a stream that waits for an event of one of those | if the event follows the free | from 6.2, wherever the event is |
//!
//! CUDA may also add a wait of its own, which no caller can count on, so this one never does.

use super::Context;
use super::region::Region;
use super::stream::{Point, Work};
use crate::error::*;
use crate::handle::Handle;
use crate::{Setting, Vendor};
use std::collections::BTreeSet;
use std::sync::Arc;

/// With more than this waiting to be freed the stream runs, lest the host's memory fill up.
const BACKLOG_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Pool {
    /// What it has taken from the device, which is the sum of its blocks' charges.
    pub reserved: usize,
    /// The blocks that have been freed.
    spares: BTreeSet<u64>,
    /// A wait gives back unused memory while more than this is reserved.
    threshold: usize,
}

/// A block of a pool.
pub(super) struct Pooled {
    pool: Handle,
    pub is_freed: bool,
    /// Its share of what the pool has reserved. CUDA splits and joins blocks, which here moves
    /// their bytes to a new address, so that each allocation still ends at a guard.
    charge: usize,
    /// Where its free is queued.
    freed_at: Option<Point>,
    /// The streams that may have it before that free has run.
    heirs: BTreeSet<Handle>,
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
        self.trim_pool(pool, 0)?;
        let is_used = self.pooled.values().any(|pooled| pooled.pool == pool);
        require!(!is_used, NOT_SUPPORTED, "destroying a pool that is in use is not emulated");
        self.pools.remove(pool)
    }

    pub fn set_release_threshold(&mut self, pool: Handle, bytes: usize) -> Result {
        self.pools.get(pool).map(|pool| pool.threshold = bytes)
    }

    pub fn trim_pool(&mut self, pool: Handle, keep: usize) -> Result {
        let Pool { reserved, spares, .. } = self.pools.get(pool)?;
        spares.retain(|address| {
            let charge = self.pooled[address].charge;
            let goes = self.memory[address].is_vacant() && (charge == 0 || *reserved > keep);
            if goes {
                *reserved -= charge;
                self.pooled.remove(address);
                self.memory.remove(address);
            }
            !goes
        });
        Ok(())
    }

    /// What a wait does to every pool.
    pub(super) fn trim_to_thresholds(&mut self) -> Result {
        let pools = Vec::from_iter(self.pools.live.iter().map(|(&pool, it)| (pool, it.threshold)));
        pools.into_iter().try_for_each(|(pool, keep)| self.trim_pool(pool, keep))
    }

    /// Whether a block of `size` bytes is handed out for `len`.
    fn serves(&self, size: usize, len: usize) -> bool {
        match (self.gpu.vendor, self.version()) {
            (Vendor::Cuda, _) => size == len,
            (Vendor::Hip, (6, 2 | 3)) => size >= len,
            (Vendor::Hip, _) => size >= len && size - len <= len / 8,
        }
    }

    pub fn allocate_pooled(&mut self, len: usize, pool: Handle, stream: Handle) -> Result<u64> {
        let (vendor, stream) = (self.gpu.vendor, self.end_of(stream)?.stream);
        self.check_not_captured(stream)?;
        let room = self.free_memory();
        let Pool { reserved, spares, .. } = self.pools.get(pool)?;
        let room = room.min(Setting::PoolLimit.number::<usize>(vendor).saturating_sub(*reserved));
        if len == 0 {
            return Ok(0);
        }
        let is_usable =
            |at: &u64| self.memory[at].is_vacant() || self.pooled[at].heirs.contains(&stream);
        let mut donors = Vec::from_iter(spares.iter().copied().filter(is_usable));
        let size = |at: &u64| self.memory[at].len;
        let reused =
            donors.iter().copied().filter(|at| self.serves(size(at), len)).min_by_key(size);
        donors.retain(|&at| vendor == Vendor::Cuda && Some(at) != reused);
        let own = reused.map_or(0, |at| self.pooled[&at].charge);
        let mut wanted = len.saturating_sub(own);
        if wanted.saturating_sub(donors.iter().map(|at| self.pooled[at].charge).sum()) > room {
            return Err(OUT_OF_MEMORY.into());
        }
        let region = match reused {
            Some(at) => self.memory[&at].clone(),
            None => Arc::new(Region::vacant(len, false).ok_or(OUT_OF_MEMORY)?),
        };
        for donor in donors {
            let charge = &mut self.pooled.get_mut(&donor).expect("a spare is pooled").charge;
            let moved = wanted.min(*charge);
            (*charge, wanted) = (*charge - moved, wanted - moved);
        }
        let (address, tenant) = (region.address, region.promise());
        let Pool { reserved, spares, .. } = self.pools.get(pool)?;
        *reserved += wanted;
        spares.remove(&address);
        let heirs = vendor.pick(None, Some(stream)).into_iter().collect();
        let block = Pooled { pool, is_freed: false, charge: own.max(len), freed_at: None, heirs };
        self.pooled.insert(address, block);
        self.memory.insert(address, region);
        self.enqueue(stream, Work::Allocate { address, tenant }).map(|()| address)
    }

    pub fn free_pooled(&mut self, address: u64, stream: Handle) -> Result {
        let stream = self.end_of(stream)?.stream;
        self.check_not_captured(stream)?;
        let tenant = self.promise_back(address)?;
        self.enqueue(stream, Work::Free { address, tenant })?;
        let end = self.end_of(stream)?;
        if let Some(block) = self.pooled.get_mut(&address) {
            block.freed_at = Some(end);
            block.heirs.insert(stream);
        }
        let spares = self.pools.live.values().flat_map(|pool| &pool.spares);
        let waiting = spares.map(|at| &self.memory[at]).filter(|region| !region.is_vacant());
        let backlog: usize = waiting.map(|region| region.len).sum();
        if backlog > BACKLOG_BYTES { self.synchronize_stream(stream) } else { Ok(()) }
    }

    /// Notes that `stream` now waits for an event that was recorded at `point`.
    pub(super) fn pass_on_spares(&mut self, point: Point, stream: Handle) {
        let is_careless = self.version() >= (6, 2);
        for block in self.pooled.values_mut().filter(|block| block.is_freed) {
            let inherits = self.gpu.vendor.pick(
                block.freed_at.is_some_and(|free| point.covers(free)),
                is_careless && block.heirs.contains(&point.stream),
            );
            block.heirs.extend(inherits.then_some(stream));
        }
    }

    /// Makes a block a spare, and gives the tenant that is to leave it.
    pub(super) fn promise_back(&mut self, address: u64) -> Result<u64> {
        let pooled = self.pooled.get_mut(&address).filter(|pooled| !pooled.is_freed);
        let unknown = || misuse(INVALID_VALUE, format!("{address:#x} is no live memory of a pool"));
        let pooled = pooled.ok_or_else(unknown)?;
        pooled.is_freed = true;
        self.pools.get(pooled.pool)?.spares.insert(address);
        Ok(self.memory[&address].latest())
    }

    /// Carries out an allocation, and leaves its memory open.
    pub(super) fn take_up(&mut self, address: u64, tenant: u64) -> Result {
        let region = self.memory.get(&address).filter(|region| region.is_ready_for(tenant));
        let in_use =
            || misuse(ILLEGAL_ADDRESS, format!("{address:#x} was handed out while in use"));
        region.ok_or_else(in_use)?.occupy().ok_or(OUT_OF_MEMORY.into())
    }

    /// Carries out a free.
    pub(super) fn give_back(&mut self, address: u64, tenant: u64) -> Result {
        let region = self.memory.get(&address).filter(|region| region.holds(tenant));
        let early =
            || misuse(ILLEGAL_ADDRESS, format!("{address:#x} is freed before it is allocated"));
        region.ok_or_else(early).map(|region| region.vacate())
    }
}
