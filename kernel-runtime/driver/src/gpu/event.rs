//! Orders one stream after another without making the host wait.

use std::ffi::c_uint;
use std::time::Duration;

use super::{Gpu, Result, Stream};
use crate::sys::driver::{EVENT_NO_TIMING, RawEvent};

/// A point in a stream.
pub struct Event {
    gpu: &'static Gpu,
    raw: RawEvent,
}

impl Gpu {
    pub fn create_event(&'static self) -> Result<Event> {
        self.create_event_with(EVENT_NO_TIMING[self.vendor()])
    }

    /// One that also notes the time, which makes it slower to record.
    pub fn create_timed_event(&'static self) -> Result<Event> {
        self.create_event_with(0)
    }

    fn create_event_with(&'static self, flags: c_uint) -> Result<Event> {
        // SAFETY: the pointer is to a live handle.
        let raw = self.get(|api, raw| unsafe { api.create_event(raw, flags) })?;
        Ok(Event { gpu: self, raw })
    }
}

impl Stream {
    /// Moves an event of the same GPU to the end of what is queued so far.
    pub fn record(&self, event: &Event) -> Result<()> {
        // SAFETY: both are alive.
        self.queue(|api| unsafe { api.record_event(event.raw, self.raw) })
    }

    /// Makes later work wait for the point that the event marks now, on any GPU of this vendor.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        // SAFETY: both are alive.
        self.queue(|api| unsafe { api.wait_for_event(self.raw, event.raw, 0) })
    }
}

impl Event {
    /// Waits until its stream has reached it.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the event is alive.
        self.gpu.call(|api| unsafe { api.synchronize_event(self.raw) })
    }

    pub fn is_done(&self) -> Result<bool> {
        // SAFETY: the event is alive.
        self.gpu.query(|api| unsafe { api.query_event(self.raw) })
    }

    /// For two timed events of one GPU that are done. It is zero if `start` came later.
    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        // SAFETY: both are alive, and the pointer is to a live number.
        let milliseconds: f32 =
            self.gpu.get(|api, to| unsafe { api.elapsed_time(to, start.raw, self.raw) })?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this value owns the event. Waits that are queued still hold.
        self.gpu.dispose(|api| unsafe { api.destroy_event(self.raw) });
    }
}
