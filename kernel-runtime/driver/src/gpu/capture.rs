//! Keeps clear of other libraries, which may be capturing a stream into a graph at any time.
//!
//! By default a capture forbids every thread to allocate, free, load or wait. Such a call fails, and
//! invalidates the capture too. A thread in relaxed mode is exempt, but for the captured stream.

use super::{Driver, DriverError, Result, Stream};
use crate::sys::driver::{CAPTURE_RELAXED, CaptureMode, NOT_CAPTURING};

impl Driver {
    /// Runs `calls` with this thread in relaxed mode, and then gives it back the mode that it had.
    pub(super) fn relaxed<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.exchange_mode(CAPTURE_RELAXED[self.vendor])?;
        let outcome = calls();
        self.restore_mode(before);
        outcome
    }

    fn exchange_mode(&self, mut mode: CaptureMode) -> Result<CaptureMode> {
        // SAFETY: the pointer is to a live integer.
        self.check(unsafe { self.api.exchange_capture_mode(&mut mode) }).map(|()| mode)
    }

    /// The outcome of the calls may own something, so a failure here cannot take its place.
    fn restore_mode(&self, mode: CaptureMode) {
        let _ = self.exchange_mode(mode).or_else(|_| self.exchange_mode(mode));
    }
}

impl Stream {
    /// Fails if other code is capturing this stream. Work would then go into its graph and not
    /// run, and a wait would invalidate the capture.
    pub fn check_not_captured(&self) -> Result<()> {
        let driver = self.gpu.driver;
        // SAFETY: the stream is alive, and the pointer is to a live integer.
        let ask = || driver.get(|api, status| unsafe { api.capture_status(self.raw, status) });
        if self.is_shared
            && self.gpu.make_current().and_then(|()| ask())? != NOT_CAPTURING[driver.vendor]
        {
            return Err(DriverError::captured(driver.vendor));
        }
        Ok(())
    }
}
