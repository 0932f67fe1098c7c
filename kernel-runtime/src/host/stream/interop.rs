//! Raw pointers, to and from other libraries on a device's primary context.

use crate::backend::{Access, Span};
use crate::host::intercept;
use crate::{Buffer, DeviceSlice, Error, ErrorKind, Result, Stream};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::{fmt, ptr};

impl Stream {
    /// Lets other code read the elements, with work that it queues on this stream during the loan.
    ///
    /// That work runs after whatever wrote them, and before whatever writes or frees them later.
    /// For code that takes no stream, [`synchronize`](Self::synchronize) after lending, and have
    /// it finish before the loan ends.
    ///
    /// Lending does not wait to learn whether the elements are [poisoned](DeviceSlice::clear_poison).
    /// If they turn out to be, so are those lent mutably on this stream meanwhile, and its next
    /// `synchronize` fails.
    ///
    /// # Errors
    /// If the elements are on another device or known to be poisoned, or the driver fails.
    pub fn lend<'a, T>(&'a self, slice: &'a DeviceSlice<T>) -> Result<Loan<'a, T>> {
        Loan::new(self, slice.span(), Access::Read)
    }

    /// Like [`lend`](Self::lend), for code that may also write the elements.
    ///
    /// # Errors
    /// The same.
    pub fn lend_mut<'a, T>(&'a self, slice: &'a mut DeviceSlice<T>) -> Result<Loan<'a, T>> {
        Loan::new(self, slice.span(), Access::Write)
    }
}

/// Elements that [`Stream::lend`] has lent to other code. Drop it once that has queued its work.
///
/// It stays on its thread, since a default stream is another on each.
#[must_use = "the loan ends when this is dropped"]
pub struct Loan<'a, T> {
    stream: &'a Stream,
    span: Span<'a>,
    access: Access,
    element: PhantomData<*mut T>,
}

impl<'a, T> Loan<'a, T> {
    fn new(stream: &'a Stream, span: Span<'a>, access: Access) -> Result<Self> {
        intercept::allow_loan("lend a buffer to other code", access)?;
        span.announce(access);
        stream.check_device("lend", &span.storage.device)?;
        span.vouch_so_far("lend")?;
        stream.begin_loan(span, access)?;
        Ok(Self { stream, span, access, element: PhantomData })
    }

    /// The first element's address on the device, as a `CUdeviceptr`.
    pub fn address(&self) -> u64 {
        self.span.address()
    }

    /// The same as a pointer, which the host can dereference only on the CPU.
    pub fn as_ptr(&self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.address() as usize)
    }
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        self.stream.end_loan(self.span, self.access);
    }
}

impl<T> fmt::Debug for Loan<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Loan of {} bytes at {:#x}", self.span.bytes, self.address())
    }
}

impl<T: Pod> Buffer<T> {
    /// Uses `len` elements of another library's memory, with no copy. Work on them runs after all
    /// that is on `stream` now.
    ///
    /// Dropping the buffer waits for its work, and then drops `owner`. So pass the value that frees
    /// the memory to hand it over, or `()` to borrow it. A [`Recording`](crate::Recording) that
    /// uses the buffer puts that off until it is gone too.
    ///
    /// # Safety
    /// - `address` is that of `len` elements in the primary context of the stream's device, or in
    ///   host memory on the CPU. They are initialised once the work now on `stream` has run.
    /// - They stay valid until `owner` is dropped, or for ever if the buffer is leaked.
    /// - Until then, other code uses them only through a [`Loan`]. If the buffer is never written,
    ///   other code may also read them.
    ///
    /// # Errors
    /// If the address is null or not aligned for `T`, or the driver fails.
    pub unsafe fn from_raw(
        stream: &Stream,
        address: u64,
        len: usize,
        owner: impl Send + Sync + 'static,
    ) -> Result<Self> {
        Self::with_storage(len, &stream.device, |layout| {
            let (bytes, align) = (layout.size(), layout.align() as u64);
            if bytes != 0 && (address == 0 || !address.is_multiple_of(align)) {
                let message = format!(
                    "cannot make a buffer at {address:#x}: \
                     its elements need an address that is a multiple of {align} and not null"
                );
                return Err(Error::new(ErrorKind::InvalidShape, message));
            }
            stream.adopt(address, bytes, Box::new(owner))
        })
    }
}
