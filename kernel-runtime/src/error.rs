//! The one error type, which says what happened, to what, and what to do.

use crate::Location;
use std::any::type_name;
use std::fmt;
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. `Debug` prints the message too, so that `unwrap` and `main` read well.
#[derive(Clone)]
pub struct Error(Arc<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    panic: Option<KernelPanic>,
}

/// The kinds of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A backend or an architecture has a name that is not known.
    InvalidSetting,
    /// No requested backend can be used, or a compiler is missing.
    Unavailable,
    /// No kernel has the name, or several have.
    KernelLookup,
    /// The grid, the block or the arguments cannot be launched. Nothing ran.
    InvalidLaunch,
    /// The device lacks something that the kernel needs. See [`Device::supports`](crate::Device::supports).
    Unsupported,
    /// A shape, a range, a length or a cast does not fit its buffer. Nothing changed.
    InvalidShape,
    /// A stream was given a buffer or an event of another device. Nothing changed.
    WrongDevice,
    /// A buffer does not fit in the device's memory.
    OutOfMemory,
    /// A kernel could not be turned into machine code.
    Compile,
    /// An [`Export`](crate::Export) cannot be read or written, or is damaged or stale.
    Export,
    /// A kernel panicked, or elements are [poisoned](crate::DeviceSlice::clear_poison) because one
    /// did. See [`Error::panic`].
    Panic,
    /// [`Backend::Checked`](crate::Backend::Checked) found a race, or another bug among threads.
    Check,
    /// An [`Event`](crate::Event) comes after a panic that its stream has yet to report.
    PendingPanic,
    /// Something cannot be part of a [`Graph`](crate::Graph), or a recording can no longer run.
    Recording,
    /// A call to the driver failed. The device can still be used.
    Driver,
    /// The device's context is gone, with all its buffers, until the process ends.
    DeviceLost,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Arc::new(Details { kind, message: message.to_string(), panic: None }))
    }

    /// The same failure in other words.
    pub(crate) fn reworded(&self, message: String) -> Self {
        Self(Arc::new(Details { kind: self.kind(), message, panic: self.0.panic.clone() }))
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The parts of the message, if the kind is [`ErrorKind::Panic`].
    pub fn panic(&self) -> Option<&KernelPanic> {
        self.0.panic.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// A panic in one thread of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelPanic {
    /// The kernel's name.
    pub kernel: &'static str,
    /// The message that the same Rust gives on the host.
    pub message: String,
    /// The Rust file that panicked.
    pub file: String,
    /// The line in that file, from 1.
    pub line: u32,
    /// The column in that line, from 1.
    pub column: u32,
    /// The block's index in the grid.
    pub block: [u32; 3],
    /// The thread's index in the block.
    pub thread: [u32; 3],
}

impl KernelPanic {
    pub(crate) fn new(
        kernel: &'static str,
        message: String,
        Location { file, line, column }: Location<'_>,
        block: [u32; 3],
        thread: [u32; 3],
    ) -> Self {
        Self { kernel, message, file: file.to_owned(), line, column, block, thread }
    }
}

impl fmt::Display for KernelPanic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kernel, message, file, line, column, .. } = self;
        let (block, thread) = (Triple(self.block), Triple(self.thread));
        write!(f, "kernel `{kernel}` panicked at {file}:{line}:{column} ")?;
        write!(f, "in block {block}, thread {thread}:\n{message}")
    }
}

impl From<crate::Unavailable> for Error {
    fn from(why: crate::Unavailable) -> Self {
        Self::new(ErrorKind::Unavailable, why)
    }
}

impl From<KernelPanic> for Error {
    fn from(panic: KernelPanic) -> Self {
        let message = panic.to_string();
        Self(Arc::new(Details { kind: ErrorKind::Panic, message, panic: Some(panic) }))
    }
}

/// Prints as `(x, y, z)`.
pub(crate) struct Triple<T>(pub [T; 3]);

impl<T: fmt::Display> fmt::Display for Triple<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = &self.0;
        write!(f, "({x}, {y}, {z})")
    }
}

pub(crate) fn out_of_memory<T>(len: usize, place: &dyn fmt::Display) -> Error {
    no_room(place, len, type_name::<T>(), size_of::<T>())
}

#[cold]
fn no_room(place: &dyn fmt::Display, len: usize, element: &str, size: usize) -> Error {
    let bytes = len as u128 * size as u128;
    Error::new(
        ErrorKind::OutOfMemory,
        format_args!(
            "out of memory: {place} has no room for {len} elements of `{element}` ({bytes} bytes)"
        ),
    )
}
