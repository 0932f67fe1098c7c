//! What can be queued on a stream besides kernels, and the waits for it.

mod interop;
mod transfer;

pub use interop::Loan;

use super::intercept::{self, Bypass};
use crate::{Device, Event, Result, Stream};
use std::time::Duration;

impl Device {
    /// Waits for this thread's default stream, and for every stream made by [`Device::stream`].
    ///
    /// # Errors
    /// Those of the default stream's [`synchronize`](Stream::synchronize). The others keep theirs.
    pub fn synchronize(&self) -> Result<()> {
        self.finish_named_streams()?;
        self.default_stream().synchronize()
    }
}

impl Stream {
    /// Waits for all that is queued.
    ///
    /// # Errors
    /// The first panic on this stream since the last such report. It leaves out one that a read
    /// has given as its error, if no elements have its [poison](crate::DeviceSlice::clear_poison) any more.
    pub fn synchronize(&self) -> Result<()> {
        intercept::allow("wait for a stream", Bypass::Observes)?;
        self.finish_and_report()
    }

    /// Marks the end of what is queued so far.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn record(&self) -> Result<Event> {
        intercept::allow("record an event", Bypass::Observes)?;
        self.mark()
    }

    /// Makes later work wait for `event`. The host waits only if that is of another backend.
    ///
    /// Buffers need no such call to be safe. But when one changes stream, the device waits for all
    /// that the old stream holds by then, unless an event has already covered the buffer's last use.
    ///
    /// # Errors
    /// If a driver fails.
    pub fn wait(&self, event: &Event) -> Result<()> {
        intercept::allow("wait for an event", Bypass::Observes)?;
        self.hold_for(event)
    }

    /// Waits for what `work` queues on this stream, and gives the time that the device took.
    ///
    /// A kernel's first launch compiles it, so launch it once beforehand.
    ///
    /// # Errors
    /// Those of `work` and of [`synchronize`](Self::synchronize).
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let start = self.record()?;
        work()?;
        let end = self.record()?;
        self.synchronize()?;
        end.elapsed_since(&start)
    }
}
