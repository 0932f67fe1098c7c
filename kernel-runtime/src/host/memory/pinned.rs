//! Host memory that a GPU can copy to and from while the host does something else.

use super::{Buffer, DeviceSlice};
use crate::backend::Access;
use crate::host::intercept::{self, Work};
use crate::{Device, Error, ErrorKind, Result};
use bytemuck::Pod;
use std::fmt;
use std::ops::{Deref, DerefMut, RangeBounds};
use std::ptr::NonNull;

/// Page-locked host memory of one device, made by [`Device::pinned`].
///
/// It dereferences to a [`DeviceSlice`], so [`Stream::copy`](crate::Stream::copy) takes it, or a
/// part of it, and returns at once. The host gets at the elements through the methods here, which
/// wait for the work that is in their way. Dropping it waits too.
pub struct PinnedBuffer<T>(Buffer<T>);

impl Device {
    /// Makes a pinned buffer of `len` elements whose bytes are all zero. That is slow, so keep it.
    ///
    /// # Errors
    /// If the host cannot lock so much memory, or the driver fails.
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<PinnedBuffer<T>> {
        let place = &"the host's pinned memory";
        let buffer = Buffer::with_storage(len, place, |layout| self.allocate_pinned(layout))?;
        let stream = &self.default_stream();
        Work::Fill { stream, to: buffer.span(), pattern: &[0] }.repeat_if_deferring()?;
        Ok(PinnedBuffer(buffer))
    }
}

impl<T: Pod> PinnedBuffer<T> {
    /// Waits for the work that writes the elements, and lends them to the host.
    ///
    /// # Errors
    /// If they are [poisoned](DeviceSlice::clear_poison), or the driver fails.
    pub fn as_slice(&self) -> Result<&[T]> {
        self.host_slice(..)
    }

    /// Waits for the work that reads or writes the elements, and lends them to the host.
    ///
    /// # Errors
    /// As for [`as_slice`](Self::as_slice).
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.host_slice_mut(..)
    }

    /// Like [`as_slice`](Self::as_slice), for a part. Work on other parts goes on.
    ///
    /// # Errors
    /// The same, or if the range is out of bounds.
    pub fn host_slice(&self, range: impl RangeBounds<usize>) -> Result<&[T]> {
        // SAFETY: no write is in flight, and queueing one takes `&mut self`.
        Ok(unsafe { settled(self.slice(range)?, Access::Read)?.as_ref() })
    }

    /// Like [`as_mut_slice`](Self::as_mut_slice), for a part. Work on other parts goes on.
    ///
    /// # Errors
    /// The same, or if the range is out of bounds.
    pub fn host_slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<&mut [T]> {
        // SAFETY: no work on them is in flight, and queueing any takes a borrow of `self`.
        Ok(unsafe { settled(self.slice(range)?, Access::Write)?.as_mut() })
    }
}

fn settled<T>(slice: &DeviceSlice<T>, access: Access) -> Result<NonNull<[T]>> {
    intercept::allow_loan("use pinned memory on the host", access)?;
    slice.span().settle(access)?;
    slice.span().vouch("read")?;
    slice.span().elements(slice.len()).ok_or_else(|| {
        let message =
            format!("pinned memory is not aligned for a {slice:?}: use a smaller alignment");
        Error::new(ErrorKind::InvalidShape, message)
    })
}

impl<T> Deref for PinnedBuffer<T> {
    type Target = DeviceSlice<T>;

    #[inline]
    fn deref(&self) -> &DeviceSlice<T> {
        &self.0
    }
}

impl<T> DerefMut for PinnedBuffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut DeviceSlice<T> {
        &mut self.0
    }
}

impl<T> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("PinnedBuffer", f)
    }
}
