//! One GPU, and what all host threads share about it.

use super::pool::Allocator;
use super::queue::Queue;
use crate::jit::Listing;
use crate::{Error, ErrorKind, Result};
use kernel_driver::{DriverError, Gpu};
use once_cell::sync::OnceCell;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Mutex;

pub(crate) struct Context {
    pub gpu: &'static Gpu,
    /// The first failure that took the context with it.
    lost: OnceCell<Error>,
    /// A queue is never destroyed: a new thread or stream takes over one that has been released.
    pub(super) queues: Mutex<Vec<&'static Queue>>,
    /// Those that nobody holds, with the next to try last.
    pub(super) released: Mutex<VecDeque<&'static Queue>>,
    pub(super) allocator: Allocator,
    pub(super) stock: super::journal::Stock,
    /// The programs that are loaded, by the number that their fault records carry.
    pub(super) programs: Mutex<Vec<&'static Listing>>,
    /// Those that no launch is printing to.
    pub(super) logs: Mutex<Vec<super::printing::Log>>,
}

impl Context {
    pub fn new(gpu: &'static Gpu) -> Self {
        let (lost, queues, released, allocator, stock, programs, logs) = Default::default();
        Self { gpu, lost, queues, released, allocator, stock, programs, logs }
    }

    /// Fails once the context is lost, even for a call that would not reach the driver.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.lost.get().map_or(Ok(()), |first| Err(first.clone()))
    }

    /// The error for a failure to do `action`, which is remembered if it took the context.
    #[cold]
    pub(crate) fn failed(&self, action: &str, error: &DriverError) -> Error {
        if error.is_sticky() {
            return self.lose(error);
        }
        if error.is_from_capture() {
            let message = format_args!(
                "could not {action} on {self}: {error}\n  \
                 help: other code is capturing a stream into a graph; try again once that has \
                 ended, and do not capture a stream that is shared with this crate"
            );
            return Error::new(ErrorKind::Driver, message);
        }
        let kind =
            if error.is_out_of_memory() { ErrorKind::OutOfMemory } else { ErrorKind::Driver };
        Error::new(kind, format_args!("could not {action} on {self}: {error}"))
    }

    /// Runs a wait. Even on an error, what it waits for is over or the context is lost, unless
    /// other code's capture forbade waiting.
    pub(super) fn wait(&self, wait: impl Fn() -> Result<(), DriverError>) -> Result<()> {
        // Callers go on to free what the work uses, so a stream that may be running is fatal.
        let is_fatal = |error: &DriverError| !error.is_from_capture();
        wait().map_err(|error| match is_fatal(&error) && wait().as_ref().is_err_and(is_fatal) {
            true => self.lose(&error),
            false => self.failed("wait for kernels", &error),
        })
    }

    pub fn make_current(&self) -> Result<()> {
        self.check()?;
        self.gpu.make_current().map_err(|error| self.failed("set the context", &error))
    }

    fn lose(&self, error: &DriverError) -> Error {
        let describe = || {
            let message = format!(
                "{self} was lost, with all its buffers, when {error}\n  \
                 help: the usual causes are a bad access in an `unsafe` kernel and a kernel that \
                 ran past the system's time limit; only a new process can use the device again"
            );
            Error::new(ErrorKind::DeviceLost, message)
        };
        self.lost.get_or_init(describe).clone()
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} ({})", self.gpu.vendor().name(), self.gpu.ordinal(), self.gpu.name())
    }
}
