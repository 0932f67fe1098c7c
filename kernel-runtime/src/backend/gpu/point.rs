//! An event that a user has recorded, with the number that it has in its queue.

use super::Queue;
use crate::Result;
use kernel_driver::Event;
use std::time::Duration;

pub(crate) struct Point {
    event: Event,
    queue: &'static Queue,
    sequence: u64,
}

impl Point {
    /// With the turn.
    pub fn record(queue: &'static Queue) -> Result<Self> {
        let event = queue.context.gpu.create_timed_event();
        let event = event.map_err(|error| queue.context.failed("create an event", &error))?;
        let sequence = queue.next_sequence();
        queue.submit("record an event", |stream| stream.record(&event))?;
        Ok(Self { event, queue, sequence })
    }

    /// Makes later work on a queue of the same vendor wait for it. With that queue's turn.
    pub fn hold_up(&self, queue: &Queue) -> Result<()> {
        self.queue.context.check()?;
        if !queue.is_after(self.queue, self.sequence) {
            queue.keep_pace()?;
            queue.submit("wait for an event", |stream| {
                stream
                    .wait_for(&self.event)
                    .map(|()| queue.note_followed(self.queue, self.sequence))
            })?;
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<()> {
        self.queue.context.check()?;
        if !self.queue.has_finished(self.sequence) {
            self.queue.context.wait(|| self.event.synchronize())?;
            self.queue.mark_finished(self.sequence);
        }
        Ok(())
    }

    pub fn synchronize(&self) -> Result<()> {
        self.finish()?;
        self.queue.check_until(self.sequence)
    }

    pub fn is_done(&self) -> Result<bool> {
        let context = self.queue.context;
        context.check()?;
        let is_done =
            self.event.is_done().map_err(|error| context.failed("query an event", &error))?;
        if is_done {
            self.queue.mark_finished(self.sequence);
        }
        Ok(is_done)
    }

    /// `start` is of the same GPU.
    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        let context = self.queue.context;
        for point in [start, self] {
            // The driver gives a time only for events that it has itself seen complete.
            context.check().and_then(|()| context.wait(|| point.event.synchronize()))?;
            point.queue.mark_finished(point.sequence);
            point.queue.check_until(point.sequence)?;
        }
        self.event
            .elapsed_since(&start.event)
            .map_err(|error| context.failed("time events", &error))
    }
}
