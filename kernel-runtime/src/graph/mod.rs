//! Work that is recorded once, and queued again and again with one call.

mod recorder;

use crate::host::intercept::{self, Bypass};
use crate::{Device, Error, ErrorKind, Result, Stream};
use recorder::Recorder;
use std::fmt;
use std::hash::Hasher;

/// Runs a sequence of launches, fills and copies as one CUDA or HIP graph.
///
/// It keeps the graphs that it has built, and tells the driver only what has changed since. So keep
/// one for each hot loop. Dropping it waits for its work.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// #[gpu_kernel]
/// fn add(amount: u32, from: &[u32], to: &mut [u32]) {
///     to[0] = from[0] + amount;
/// }
///
/// let device = Device::best()?;
/// let (mut a, mut b) = (device.zeros(1)?, device.zeros(1)?);
/// let mut graph = Graph::new(&device);
/// for amount in 1..=4 {
///     graph.run(|| {
///         launch!(add, 1, 1, (amount, &a, &mut b))?;
///         launch!(add, 1, 1, (10, &b, &mut a))
///     })?;
/// }
/// assert_eq!(a.to_vec()?, [50]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
pub struct Graph {
    recorder: Recorder,
}

/// The work that [`Graph::record`] has noted. It borrows the graph, and what the closure borrowed.
///
/// So drop it before using those buffers:
///
/// ```compile_fail,E0502
/// # use kernel_runtime::prelude::*;
/// # let device = Device::best()?;
/// # let (mut graph, mut buffer) = (Graph::new(&device), device.zeros::<u32>(1)?);
/// let mut recording = graph.record(|| buffer.fill(1))?;
/// buffer.to_vec()?;
/// recording.replay()?;
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[must_use = "nothing runs until it is replayed"]
pub struct Recording<'a> {
    recorder: &'a mut Recorder,
}

impl Graph {
    /// A graph for `device`, which builds nothing until it first runs.
    pub fn new(device: &Device) -> Self {
        Self { recorder: Recorder::new(device) }
    }

    /// The device that runs its work.
    pub fn device(&self) -> Device {
        self.recorder.device.clone()
    }

    /// Calls `work`, and queues its launches, fills and copies together on this thread's default
    /// stream. Scalars, buffers and all else may differ from one call to the next.
    ///
    /// # Errors
    /// Those of `work`, and then none of it runs; and those of [`Recording::replay`]. Within `work`,
    /// what needs results at once fails with [`ErrorKind::Recording`], and other devices' work fails too.
    pub fn run<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run_on(&self.device().default_stream(), work)
    }

    /// Like [`run`](Self::run), on `stream`.
    ///
    /// # Errors
    /// The same, or if the stream is of another device.
    pub fn run_on<T>(&mut self, stream: &Stream, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut value = None;
        // SAFETY: each launch runs once and in its order, as its caller expected.
        unsafe { self.record(|| work().map(|made| value = Some(made)))?.replay_unsafe(stream) }?;
        Ok(value.expect("the closure has succeeded"))
    }

    /// Calls `work`, and notes its launches, fills and copies without running them.
    ///
    /// # Errors
    /// Those of `work`, as for [`run`](Self::run).
    pub fn record<'a>(
        &'a mut self,
        work: impl FnOnce() -> Result<()> + 'a,
    ) -> Result<Recording<'a>> {
        // From here on, a failure or a panic drops this, which lets go of the buffers.
        let recording = Recording { recorder: &mut self.recorder };
        let mut work = Some(work);
        recording.recorder.record(&mut || work.take().map_or(Ok(()), |work| work()))?;
        Ok(recording)
    }
}

impl Recording<'_> {
    /// Queues the recorded work on this thread's default stream, with its values and buffers.
    ///
    /// # Errors
    /// As for a launch. It also fails, and runs nothing, if a buffer that the closure reached
    /// without borrowing it has since been used elsewhere, or if a kernel is an `unsafe fn`.
    pub fn replay(&mut self) -> Result<()> {
        self.replay_on(&self.recorder.device.default_stream())
    }

    /// Like [`replay`](Self::replay), on `stream`.
    ///
    /// # Errors
    /// The same, or if the stream is of another device.
    pub fn replay_on(&mut self, stream: &Stream) -> Result<()> {
        if let Some(kernel) = self.recorder.unsafe_kernel {
            let message = format!(
                "cannot replay a graph: kernel `{}` is an `unsafe fn`, whose conditions may not \
                 hold a second time, so it needs `Graph::run` or `Recording::replay_unsafe`",
                kernel.name()
            );
            return Err(Error::new(ErrorKind::Recording, message));
        }
        // SAFETY: safe kernels ask nothing of their caller.
        unsafe { self.replay_unsafe(stream) }
    }

    /// Like [`replay_on`](Self::replay_on), but a kernel may be an `unsafe fn`.
    ///
    /// # Safety
    /// Each launch must meet its kernel's conditions, with what the buffers will hold by then.
    ///
    /// # Errors
    /// The same.
    pub unsafe fn replay_unsafe(&mut self, stream: &Stream) -> Result<()> {
        intercept::allow("replay a graph", Bypass::Writes)?;
        self.recorder.check_device("use a stream", &stream.device())?;
        let Recorder { watch, script, arrangement, .. } = &mut *self.recorder;
        // SAFETY: the recorder adds each use to both.
        unsafe { script.replay(stream, watch, arrangement.finish()) }
    }
}

impl Drop for Recording<'_> {
    fn drop(&mut self) {
        self.recorder.clear();
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph on {}", self.recorder.device)
    }
}

impl fmt::Debug for Recording<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recording on {}", self.recorder.device)
    }
}
