//! A stream, and the waits for it.

use super::Device;
use crate::backend::{Access, Span, gpu};
use crate::{Error, ErrorKind, Result};
use std::ffi::c_void;
use std::{fmt, ptr};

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
    pub(in crate::backend) lease: Option<gpu::Lease>,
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

    /// Waits for every stream made by [`Device::stream`], and reports no panic.
    pub(crate) fn finish_named_streams(&self) -> Result<()> {
        self.on_gpu().map_or(Ok(()), gpu::Context::finish_named_streams)
    }
}

impl Stream {
    /// The device that runs its work.
    pub fn device(&self) -> Device {
        self.device.clone()
    }

    /// Whether all that is queued has finished. It reports no panic, and waits no more than
    /// [`Event::is_done`](crate::Event::is_done) does.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn is_idle(&self) -> Result<bool> {
        Ok(self.with_queue(gpu::Queue::is_idle)?.unwrap_or(true))
    }

    /// The `CUstream` or `hipStream_t`, which is null on the CPU.
    ///
    /// Others may queue work on it for as long as this value lives, or for the default stream, this
    /// thread. They must not destroy it, or capture it into a graph.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn as_raw(&self) -> Result<*mut c_void> {
        let raw = self.with_queue(|queue| Ok(queue.expose()))?;
        Ok(ptr::with_exposed_provenance_mut(raw.unwrap_or(0)))
    }

    /// Borrows another library's `CUstream` or `hipStream_t`. Null is the vendor's default stream.
    ///
    /// # Safety
    /// `raw` is a stream of `device`'s primary context. Until the result is dropped, or for ever if
    /// it is leaked, the stream is neither destroyed nor captured into a graph.
    ///
    /// # Errors
    /// If the device is no GPU, `raw` means another stream on each thread or is being captured, or
    /// the driver fails.
    pub unsafe fn from_raw(device: &Device, raw: *mut c_void) -> Result<Self> {
        /// `CU_STREAM_PER_THREAD` and `hipStreamPerThread`.
        const PER_THREAD: usize = 2;
        let refuse = |kind, why| Error::new(kind, format_args!("cannot borrow a stream: {why}"));
        let Some(context) = device.on_gpu() else {
            return Err(refuse(ErrorKind::WrongDevice, format!("{device} is no GPU")));
        };
        if raw.addr() == PER_THREAD {
            let why = "the per-thread handle names another on each thread, so pass a created one";
            return Err(refuse(ErrorKind::Unsupported, why.into()));
        }
        // SAFETY: the caller's promise.
        let lease = unsafe { gpu::Lease::borrowing(context, raw.expose_provenance()) }?;
        Ok(Self { device: device.clone(), lease: Some(lease) })
    }

    /// Waits for all that is queued, and reports its first panic.
    pub(crate) fn finish_and_report(&self) -> Result<()> {
        // Other threads may go on queueing during the long wait, which leaves only their work.
        self.lease.as_ref().map_or(Ok(()), |lease| lease.queue.finish())?;
        self.with_queue(gpu::Queue::synchronize).map(drop)
    }

    /// Orders other code's work on `span`, which that queues here until [`Self::end_loan`].
    pub(crate) fn begin_loan(&self, span: Span<'_>, access: Access) -> Result<()> {
        self.with_queue(|queue| queue.begin_loan(span, access)).map(drop)
    }

    pub(crate) fn end_loan(&self, span: Span<'_>, access: Access) {
        // Only a lost context can fail this.
        let _ = self.with_queue(|queue| {
            queue.end_loan(span, access);
            Ok(())
        });
    }

    /// Waits for all that is queued, and reports no panic.
    pub(crate) fn finish(&self) -> Result<()> {
        self.with_queue(gpu::Queue::finish).map(drop)
    }

    /// Gives `None` on the CPU.
    #[inline]
    pub(super) fn with_queue<T>(
        &self,
        work: impl FnOnce(&'static gpu::Queue) -> Result<T>,
    ) -> Result<Option<T>> {
        self.device.on_gpu().map(|context| context.with_queue(Some(self), work)).transpose()
    }

    /// Checks that the stream can do `action` to elements on `device`.
    pub(crate) fn check_device(&self, action: &str, device: &Device) -> Result<()> {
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
