//! Streams, and what can be queued on them besides kernels.

mod bytes;
mod event;
mod interop;
mod transfer;

pub use event::Event;
pub use interop::Loan;

use crate::backend::{Engine, gpu};
use crate::divert::{self, Bypass};
use crate::{Device, Error, ErrorKind, Result};
use std::fmt;

/// A queue of work on one device. Its work runs in order, and may overlap with that of others.
///
/// When elements move from one stream to another, the device is told to wait for what the first
/// did to them, so streams never race. On the CPU, work is done before the call returns.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn double(x: &mut [u32]) {
///     x[global_idx().x] *= 2;
/// }
///
/// let device = Device::best()?;
/// let (first, second) = (device.stream()?, device.stream()?);
/// let mut x = first.filled(64, 1)?;
/// launch!(double, 1, 64, (&mut x,), stream = &first)?;
/// launch!(double, 1, 64, (&mut x,), stream = &second)?;
/// assert_eq!(x.get(63)?, 4);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
pub struct Stream {
    pub(crate) device: Device,
    /// `None` on the CPU, and for the default stream.
    pub(crate) lease: Option<gpu::Lease>,
}

impl Device {
    /// Makes a stream. Dropping it does not wait, and its work still runs.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn stream(&self) -> Result<Stream> {
        let lease = self.on_gpu().map(gpu::Lease::new).transpose()?;
        Ok(Stream { device: self.clone(), lease })
    }

    /// Where work goes that names no stream. Each host thread has its own, and this handle means
    /// that of whichever thread uses it.
    #[inline]
    pub fn default_stream(&self) -> Stream {
        Stream { device: self.clone(), lease: None }
    }

    /// Waits for this thread's default stream, and for every stream made by [`Device::stream`].
    ///
    /// # Errors
    /// Those of the default stream's [`synchronize`](Stream::synchronize). The others keep theirs.
    pub fn synchronize(&self) -> Result<()> {
        self.on_gpu().map_or(Ok(()), gpu::Context::finish_named_streams)?;
        self.default_stream().synchronize()
    }

    #[inline]
    pub(crate) fn on_gpu(&self) -> Option<&'static gpu::Context> {
        if let Engine::Gpu(context) = &self.0.engine { Some(context) } else { None }
    }
}

impl Stream {
    /// The device that runs its work.
    pub fn device(&self) -> Device {
        self.device.clone()
    }

    /// Waits for all that is queued.
    ///
    /// # Errors
    /// The first panic on this stream since the last such report. It leaves out one that a read
    /// has given as its error, if no elements have its [poison](crate::DeviceSlice::clear_poison) any more.
    pub fn synchronize(&self) -> Result<()> {
        divert::allow("wait for a stream", Bypass::Observes)?;
        // Other threads may go on queueing during the long wait, which leaves only their work.
        self.lease.as_ref().map_or(Ok(()), |lease| lease.queue.finish())?;
        self.with_queue(gpu::Queue::synchronize).map(drop)
    }

    /// Whether all that is queued has finished. It reports no panic, and waits no more than
    /// [`Event::is_done`](crate::Event::is_done) does.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn is_idle(&self) -> Result<bool> {
        Ok(self.with_queue(gpu::Queue::is_idle)?.unwrap_or(true))
    }

    /// Waits for all that is queued, and reports no panic.
    pub(crate) fn finish(&self) -> Result<()> {
        self.with_queue(gpu::Queue::finish).map(drop)
    }

    /// Gives `None` on the CPU.
    fn with_queue<T>(
        &self,
        work: impl FnOnce(&'static gpu::Queue) -> Result<T>,
    ) -> Result<Option<T>> {
        self.device.on_gpu().map(|context| context.with_queue(Some(self), work)).transpose()
    }

    /// Checks that the stream can do `action` to elements on `device`.
    fn check_device(&self, action: &str, device: &Device) -> Result<()> {
        if *device == self.device {
            return Ok(());
        }
        let message =
            format!("a {self:?} cannot {action} elements on {device}: use a stream of that device");
        Err(Error::new(ErrorKind::WrongDevice, message))
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream on {}", self.device)
    }
}
