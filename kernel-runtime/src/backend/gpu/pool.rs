//! Allocates and frees in a stream's order, from a pool of the driver's, so that neither waits.

use super::{Context, Queue};
use crate::Result;
use crate::backend::lock;
use crate::vendor::{DeviceMemory, DriverError, Stream, Vendor};

impl Queue {
    /// Memory that the next work may use. With the turn. `None` means that there is no room.
    pub(super) fn allocate(&self, bytes: usize) -> Result<Option<DeviceMemory>> {
        let context = self.context;
        for _attempt in 0..2 {
            if let Some(memory) = context.unless_full(self.stream().allocate(bytes))? {
                return Ok(Some(memory));
            }
            // After the second, this frees what the pool gathered on its way to failing.
            context.trim()?;
        }
        // A pool works in large pieces, and can fail where a plain allocation fits.
        context.unless_full(context.gpu.allocate(bytes))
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

    /// Queues freeing `memory` after the work in flight. `None` leaves that to the caller.
    pub(super) fn free_after(
        &self,
        memory: &mut DeviceMemory,
        origin: &'static Queue,
        in_flight: &[(&'static Queue, u64)],
    ) -> Option<()> {
        if !memory.is_pooled() {
            return None;
        }
        // HIP's pools have been seen to hand out live memory after a free on a second stream.
        let stays_at_origin = self.gpu.vendor() == Vendor::Hip;
        let is_last = |queue: &&Queue| {
            std::ptr::eq(queue.context, self)
                && (*queue == origin || !stays_at_origin)
                && in_flight.iter().all(|&(other, sequence)| queue.is_after(other, sequence))
        };
        let mut users = in_flight.iter().map(|&(queue, _)| queue).chain([origin]);
        // After a failure, the caller's wait finds out whether the context was lost.
        if let Some(last) = users.find(is_last) {
            // SAFETY: all work on the memory is over, or comes before this on the stream.
            return last.visit(|stream| unsafe { stream.free(memory) }).ok();
        }
        let stream = if stays_at_origin { &origin.own } else { self.reaper().ok()? };
        in_flight.iter().try_for_each(|(queue, _)| queue.hold_up(stream, self)).ok()?;
        // SAFETY: the stream now waits for all work on the memory.
        unsafe { stream.free(memory) }.ok()
    }

    /// Frees what several streams use, so that none of them has to wait for the others.
    fn reaper(&self) -> Result<&Stream, DriverError> {
        self.reaper.get_or_try_init(|| self.gpu.create_stream())
    }

    /// Waits for the frees that are queued, and gives the pool's unused memory back to the driver.
    pub fn trim(&self) -> Result<()> {
        self.check()?;
        let queues = lock(&self.queues).clone();
        for queue in queues {
            queue.visit(|stream| self.wait(|| stream.synchronize()))?;
        }
        self.reaper.get().map_or(Ok(()), |reaper| self.wait(|| reaper.synchronize()))?;
        self.gpu.trim_pool().map_err(|error| self.failed("release unused memory", &error))
    }

    /// The bytes that are free, and those that there are in all.
    pub fn memory(&self) -> Result<(usize, usize)> {
        self.check()?;
        self.gpu.memory().map_err(|error| self.failed("measure memory", &error))
    }
}
