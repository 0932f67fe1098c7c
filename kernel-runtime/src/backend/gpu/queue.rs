//! A stream, how far it has got, and the panic that it has yet to report.
//!
//! Only the thread that holds a queue adds work to it, but any thread may wait for it.

use super::Context;
use super::mailbox::Mailbox;
use crate::backend::lock;
use crate::link::FaultRecord;
use crate::vendor::{DriverError, Stream};
use crate::{Error, ErrorKind, KernelPanic, Location, Result};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Acquire, Ordering::Relaxed, Ordering::Release};

// Its own cache lines, so that threads that launch side by side do not slow each other.
#[repr(align(128))]
pub(super) struct Queue {
    pub context: &'static Context,
    /// Its place in [`Context::queues`].
    pub index: usize,
    stream: Stream,
    mailbox: Mailbox,
    /// The sequence number of the latest work, counting from 1.
    submitted: AtomicU64,
    /// Work up to this number is known to have finished.
    finished: AtomicU64,
    /// Whether a thread holds the queue. The lock also guards the mailbox's record.
    held: Mutex<bool>,
}

impl Queue {
    /// Makes a queue that the caller holds.
    pub fn new(context: &'static Context, index: usize) -> Result<Self, DriverError> {
        let stream = context.gpu.create_stream()?;
        let mailbox = Mailbox::new(context.gpu, &stream)?;
        let (submitted, finished) = (AtomicU64::new(0), AtomicU64::new(0));
        Ok(Self { context, index, stream, mailbox, submitted, finished, held: Mutex::new(true) })
    }

    /// Takes the queue over, unless it is held or a panic may still come out of it.
    pub fn try_adopt(&self) -> bool {
        let mut held = lock(&self.held);
        let is_idle = || self.unfinished().is_none() || self.stream.is_idle().unwrap_or(false);
        let is_free = !*held && is_idle() && self.mailbox.peek(u64::MAX).is_none();
        *held |= is_free;
        is_free
    }

    pub fn release(&self) {
        *lock(&self.held) = false;
    }

    #[inline]
    pub fn sink(&self) -> u64 {
        self.mailbox.sink()
    }

    #[inline]
    pub fn next_sequence(&self) -> u64 {
        self.submitted.load(Relaxed) + 1
    }

    /// Adds work. For the holder alone, so counting needs no read-modify-write.
    #[inline]
    pub fn submit(
        &self,
        action: &str,
        work: impl FnOnce(&Stream) -> Result<(), DriverError>,
    ) -> Result<()> {
        work(&self.stream).map_err(|error| self.context.failed(action, &error))?;
        self.submitted.store(self.next_sequence(), Release);
        Ok(())
    }

    fn unfinished(&self) -> Option<u64> {
        Some(self.submitted.load(Acquire)).filter(|&last| self.finished.load(Acquire) < last)
    }

    /// Waits for the work so far. Even on an error, that work is over or the context is lost.
    pub fn finish(&self) -> Result<()> {
        self.context.check()?;
        let Some(last) = self.unfinished() else { return Ok(()) };
        if let Err(error) = self.stream.synchronize() {
            // Callers go on to free what the work uses, so a stream that may be running is fatal.
            return Err(match self.stream.synchronize() {
                Ok(()) => self.context.failed("wait for kernels", &error),
                Err(_) => self.context.lose(&error),
            });
        }
        self.finished.fetch_max(last, Release);
        Ok(())
    }

    /// Waits, and reports the pending panic. For the holder alone.
    pub fn synchronize(&self) -> Result<()> {
        self.finish()?;
        let _held = lock(&self.held);
        self.mailbox.peek(u64::MAX).map_or(Ok(()), |record| Err(self.report(&record)))
    }

    /// Waits on behalf of another thread, which wants what the launch `sequence` wrote.
    pub fn hand_over(&self, sequence: u64) -> Result<()> {
        self.finish()?;
        let held = lock(&self.held);
        let Some(record) = self.mailbox.peek(sequence) else {
            return Ok(());
        };
        if !*held {
            // The launching thread has exited, and its buffers must not stay locked for ever.
            // It may have queued more work since the wait above.
            self.finish()?;
            return Err(self.report(&record));
        }
        let message = format!(
            "a buffer may be half written, and cannot be used until the thread that launched this \
             kernel calls `Device::synchronize` or `Buffer::to_vec`: {}",
            self.describe(&record)
        );
        Err(Error::new(ErrorKind::PendingPanic, message))
    }

    fn report(&self, record: &FaultRecord) -> Error {
        match self.mailbox.empty(&self.stream) {
            Ok(()) => self.describe(record),
            // The panic stays pending, for the next call.
            Err(error) => self.context.failed("recover from a kernel's panic", &error),
        }
    }

    fn describe(&self, record: &FaultRecord) -> Error {
        let decode = || {
            let kernel = *lock(&self.context.kernels).get(record.kernel as usize)?;
            let panic = kernel.program().ok()?.panic(record)?;
            let at = Location { file: panic.file, line: panic.line, column: panic.column };
            Some(KernelPanic::new(kernel.name(), panic.message, at, record.block, record.thread))
        };
        decode().map(Error::from).unwrap_or_else(|| {
            let message = format!(
                "a kernel on {} left a panic record that cannot be read: \
                 an `unsafe` kernel may have written out of bounds",
                self.context
            );
            Error::new(ErrorKind::Driver, message)
        })
    }
}
