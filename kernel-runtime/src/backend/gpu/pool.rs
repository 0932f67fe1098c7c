//! Allocates and frees in a stream's order, so that neither waits: from the driver's pool where it
//! has one that works, and otherwise from our [`Cache`].

use super::cache::{Cache, Spare, rounded};
use super::{Context, Queue};
use crate::Result;
use kernel_driver::{DeviceMemory, DriverError, Pool, Stream};
use kernel_support::lock;
use once_cell::sync::OnceCell;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Beyond the most that was ever in use, the cache may hold as much again, or this part of the GPU.
const SURPLUS_PART: usize = 8;

/// Where one GPU's buffers come from.
#[derive(Default)]
pub(super) struct Allocator {
    /// `None` if there is none to be had.
    pool: OnceCell<Option<Pool>>,
    /// Whether the pool has failed where a plain allocation did not.
    pool_has_failed: AtomicBool,
    /// Frees what several streams use, so that none of them has to wait for the others.
    reaper: OnceCell<Stream>,
    cache: Mutex<Cache>,
    total_bytes: OnceCell<usize>,
}

impl Queue {
    /// Memory that the next work may use. With the turn. `None` means that there is no room.
    pub(super) fn allocate(&self, bytes: usize) -> Result<Option<DeviceMemory>> {
        let context = self.context;
        if bytes == 0 {
            return context.unless_full(context.gpu.allocate(0));
        }
        let Some(pool) = context.working_pool()? else { return self.allocate_cached(bytes) };
        match context.with_room(|| self.stream().allocate(pool, bytes)) {
            Err(error) if error.is_unsupported() => {}
            // It keeps what it gathered on its way to failing.
            Err(error) if error.is_out_of_memory() => context.trim_pool()?,
            outcome => return context.unless_full(outcome),
        }
        // A pool works in large pieces and needs address space, so a plain allocation may still fit.
        let memory = self.allocate_cached(bytes)?;
        context.allocator.pool_has_failed.fetch_or(memory.is_some(), Relaxed);
        Ok(memory)
    }

    /// Tries each way in the order of its cost: a spare, a new block, a wait on the device, and a
    /// wait on the host.
    fn allocate_cached(&self, bytes: usize) -> Result<Option<DeviceMemory>> {
        let (context, size) = (self.context, rounded(bytes));
        if let Some(memory) = self.reuse(|cache| cache.take(self, bytes)) {
            return Ok(Some(memory));
        }
        let may_grow = context.cache_may_grow(size)?;
        if may_grow && let Some(memory) = context.grow_cache(size)? {
            return Ok(Some(memory));
        }
        if let Some(memory) = self.reuse(|cache| cache.take_any(bytes)) {
            return Ok(Some(memory));
        }
        if !may_grow {
            context.free_spares();
            if let Some(memory) = context.grow_cache(size)? {
                return Ok(Some(memory));
            }
        }
        context.trim()?;
        context.grow_cache(bytes)
    }

    /// Takes a spare, and orders the next work after all that uses it. With the turn.
    fn reuse(&self, take: impl FnOnce(&mut Cache) -> Option<Spare>) -> Option<DeviceMemory> {
        let cache = &self.context.allocator.cache;
        let spare = take(&mut lock(cache))?;
        // A failure may be another GPU's or another stream's, and a new block does as well.
        if spare.in_flight.iter().all(|&(other, sequence)| self.follow(other, sequence).is_ok()) {
            return Some(spare.memory);
        }
        lock(cache).give_back(spare);
        None
    }
}

impl Context {
    pub(super) fn unless_full<T>(&self, outcome: Result<T, DriverError>) -> Result<Option<T>> {
        match outcome {
            Ok(memory) => Ok(Some(memory)),
            Err(error) if error.is_out_of_memory() => Ok(None),
            Err(error) => Err(self.failed("allocate a buffer", &error)),
        }
    }

    /// Runs a call that needs memory, which dropped buffers may be holding.
    pub(super) fn with_room<T>(
        &self,
        call: impl Fn() -> Result<T, DriverError>,
    ) -> Result<T, DriverError> {
        call().or_else(|error| if self.makes_room_after(&error) { call() } else { Err(error) })
    }

    /// Whether a call that failed so is worth another try.
    pub(super) fn makes_room_after(&self, error: &DriverError) -> bool {
        error.is_out_of_memory() && self.trim().is_ok()
    }

    fn working_pool(&self) -> Result<Option<&Pool>> {
        let Allocator { pool, pool_has_failed, .. } = &self.allocator;
        let pool = pool.get_or_try_init(|| match self.gpu.create_pool() {
            Err(error) if error.is_sticky() => Err(self.failed("create a pool", &error)),
            Err(error) => {
                log::debug!("{self} does without a memory pool, since {error}");
                Ok(None)
            }
            Ok(pool) => Ok(pool),
        })?;
        Ok(pool.as_ref().filter(|_| !pool_has_failed.load(Relaxed)))
    }

    fn cache_may_grow(&self, size: usize) -> Result<bool> {
        let (peak, surplus) = lock(&self.allocator.cache).peak_and_surplus(size);
        let total = || self.allocator.total_bytes.get_or_try_init(|| self.memory().map(|it| it.1));
        Ok(surplus <= peak || surplus <= total()? / SURPLUS_PART)
    }

    fn grow_cache(&self, size: usize) -> Result<Option<DeviceMemory>> {
        let memory = self.unless_full(self.gpu.allocate(size))?;
        Ok(memory.inspect(|memory| lock(&self.allocator.cache).count_as_used(memory)))
    }

    /// Takes a buffer's memory, to be used again after the work in flight. If that cannot be
    /// arranged, it gives the memory back, for the caller to wait and free.
    pub(super) fn free_after(
        &self,
        mut memory: DeviceMemory,
        origin: &'static Queue,
        in_flight: &[(&'static Queue, u64)],
    ) -> Option<DeviceMemory> {
        if !memory.is_pooled() {
            let spare = Spare { memory, origin, in_flight: in_flight.to_vec() };
            lock(&self.allocator.cache).give_back(spare);
            return None;
        }
        // After a failure, the caller's wait finds out whether the context was lost.
        self.queue_free(&mut memory, origin, in_flight).is_none().then_some(memory)
    }

    fn queue_free(
        &self,
        memory: &mut DeviceMemory,
        origin: &'static Queue,
        in_flight: &[(&'static Queue, u64)],
    ) -> Option<()> {
        self.check().ok()?;
        let is_last = |queue: &&Queue| {
            std::ptr::eq(queue.context, self)
                && in_flight.iter().all(|&(other, sequence)| queue.is_after(other, sequence))
        };
        let mut users = in_flight.iter().map(|&(queue, _)| queue).chain([origin]);
        if let Some(last) = users.find(is_last) {
            // SAFETY: all work on the memory is over, or comes before this on the stream.
            return last.visit(|stream| unsafe { stream.free(memory) }).ok();
        }
        let reaper = self.allocator.reaper.get_or_try_init(|| self.gpu.create_stream()).ok()?;
        in_flight.iter().try_for_each(|(queue, _)| queue.hold_up(reaper, self)).ok()?;
        // SAFETY: the stream now waits for all work on the memory.
        unsafe { reaper.free(memory) }.ok()
    }

    /// Waits for the work on the cache's spares, and frees them.
    fn free_spares(&self) {
        let spares = lock(&self.allocator.cache).take_all();
        for spare in spares {
            if !spare.in_flight.iter().all(|&(queue, sequence)| queue.outlast(sequence)) {
                lock(&self.allocator.cache).keep(spare);
            }
        }
    }

    fn trim_pool(&self) -> Result<()> {
        let Some(Some(pool)) = self.allocator.pool.get() else { return Ok(()) };
        pool.trim().map_err(|error| self.failed("release unused memory", &error))
    }

    /// Waits for all work, and gives the memory of dropped buffers back to the driver.
    pub(super) fn trim(&self) -> Result<()> {
        self.check()?;
        let queues = lock(&self.queues).clone();
        // A queued free has no number, so even a queue that counts as finished is asked.
        for queue in queues {
            queue.visit(|stream| self.wait(|| stream.synchronize()))?;
        }
        if let Some(reaper) = self.allocator.reaper.get() {
            self.wait(|| reaper.synchronize())?;
        }
        self.free_spares();
        lock(&self.allocator.cache).forget_peak();
        self.trim_pool()
    }

    /// The same, and a pool that failed gets another chance.
    pub fn release_unused_memory(&self) -> Result<()> {
        self.trim().map(|()| self.allocator.pool_has_failed.store(false, Relaxed))
    }

    /// The bytes that are free, and those that there are in all.
    pub fn memory(&self) -> Result<(usize, usize)> {
        self.check()?;
        self.gpu.memory().map_err(|error| self.failed("measure memory", &error))
    }
}
