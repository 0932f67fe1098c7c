//! Points in a stream, to wait for and to time.

use super::Stream;
use crate::backend::gpu;
use crate::{Device, Error, ErrorKind, Result};
use std::fmt;
use std::time::{Duration, Instant};

/// The moment when a stream finishes what was queued before [`Stream::record`].
pub struct Event {
    device: Device,
    point: Point,
}

enum Point {
    Cpu(Instant),
    Gpu(gpu::Point),
}

impl Stream {
    /// Marks the end of what is queued so far.
    #[inline]
    pub(crate) fn mark(&self) -> Result<Event> {
        let point = self.with_queue(gpu::Point::record)?;
        let point = point.map_or_else(|| Point::Cpu(Instant::now()), Point::Gpu);
        Ok(Event { device: self.device(), point })
    }

    /// Makes later work wait for `event`.
    pub(crate) fn hold_for(&self, event: &Event) -> Result<()> {
        match &event.point {
            Point::Cpu(_) => Ok(()),
            Point::Gpu(point) if event.device.backend() == self.device.backend() => {
                self.with_queue(|queue| point.hold_up(queue)).map(drop)
            }
            Point::Gpu(point) => point.finish(),
        }
    }
}

impl Event {
    /// Waits until its stream has reached it.
    ///
    /// # Errors
    /// If a kernel before it panicked, and its stream has yet to report that.
    pub fn synchronize(&self) -> Result<()> {
        if let Point::Gpu(point) = &self.point { point.synchronize() } else { Ok(()) }
    }

    /// Whether its stream has reached it. It reports no panic.
    ///
    /// It does not wait, unless a graph has panicked whose later replays are still queued there.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn is_done(&self) -> Result<bool> {
        if let Point::Gpu(point) = &self.point { point.is_done() } else { Ok(true) }
    }

    /// Waits for both events, and gives the time between them, or zero if `start` came later.
    ///
    /// # Errors
    /// If they are of two devices, and those of [`synchronize`](Self::synchronize).
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        match (&start.point, &self.point) {
            (Point::Cpu(start), Point::Cpu(end)) => Ok(end.saturating_duration_since(*start)),
            (Point::Gpu(first), Point::Gpu(last)) if start.device == self.device => {
                last.elapsed_since(first)
            }
            _ => Err(Error::new(
                ErrorKind::WrongDevice,
                format_args!(
                    "cannot time from an {start:?} to an {self:?}: each has its own clock"
                ),
            )),
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event on {}", self.device)
    }
}
