//! Allocations, copies and fills on a stream.

use crate::backend::{Contents, Span};
use crate::error::out_of_memory;
use crate::host::intercept::{self, Work};
use crate::{Buffer, DeviceSlice, Error, ErrorKind, Result, Stream};
use bytemuck::Pod;

impl Stream {
    /// Makes a buffer of `len` elements whose bytes are all zero, without waiting.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::new(self, len, Contents::Zeros)?;
        Work::Fill { stream: self, to: buffer.span(), pattern: &[0] }.repeat_if_deferring()?;
        Ok(buffer)
    }

    /// Makes a buffer of `len` copies of `value`, as [`fill`](Self::fill) sets them.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn filled<T: Pod>(&self, len: usize, value: T) -> Result<Buffer<T>> {
        let buffer = Buffer::new(self, len, Contents::Unset)?;
        initialise(Work::Fill {
            stream: self,
            to: buffer.span(),
            pattern: bytemuck::bytes_of(&value),
        })?;
        Ok(buffer)
    }

    /// Copies `values` to a new buffer, and waits for the stream.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let from = bytemuck::cast_slice(values);
        let buffer = Buffer::new(self, values.len(), Contents::Bytes(from))?;
        Work::Write { stream: self, from, to: buffer.span() }.repeat_if_deferring()?;
        Ok(buffer)
    }

    /// Makes a buffer with the elements of `from`, as [`copy`](Self::copy) moves them.
    ///
    /// # Errors
    /// If the device is out of memory, or a driver fails.
    pub fn copy_of<T: Pod>(&self, from: &DeviceSlice<T>) -> Result<Buffer<T>> {
        let buffer = Buffer::new(self, from.len(), Contents::Unset)?;
        initialise(Work::Copy { stream: self, from: from.span(), to: buffer.span() })?;
        Ok(buffer)
    }

    /// Queues setting every element to `value`. It waits only for a value of over 64 bytes.
    ///
    /// # Errors
    /// If the elements are on another device, or the driver fails.
    pub fn fill<T: Pod>(&self, to: &mut DeviceSlice<T>, value: T) -> Result<()> {
        Work::Fill { stream: self, to: to.span(), pattern: bytemuck::bytes_of(&value) }.submit()
    }

    /// Queues a copy between any two devices, of which the stream's is one.
    ///
    /// It returns at once within a GPU, between a GPU and its [pinned](crate::PinnedBuffer) memory,
    /// and between two GPUs of one vendor. Any other copy is done when it returns.
    ///
    /// # Errors
    /// If the lengths differ, neither end is on the stream's device, or a driver fails.
    pub fn copy<T: Pod>(&self, from: &DeviceSlice<T>, to: &mut DeviceSlice<T>) -> Result<()> {
        check_lengths(from.len(), to.len())?;
        Work::Copy { stream: self, from: from.span(), to: to.span() }.submit()
    }

    /// Copies from the host, and waits for the stream.
    ///
    /// # Errors
    /// If the lengths differ, the elements are on another device, or the driver fails.
    pub fn write<T: Pod>(&self, from: &[T], to: &mut DeviceSlice<T>) -> Result<()> {
        check_lengths(from.len(), to.len())?;
        Work::Write { stream: self, from: bytemuck::cast_slice(from), to: to.span() }.submit()
    }

    /// Copies to the host, and waits for the stream.
    ///
    /// # Errors
    /// As for [`write`](Self::write), or if the elements are [poisoned](DeviceSlice::clear_poison).
    pub fn read<T: Pod>(&self, from: &DeviceSlice<T>, to: &mut [T]) -> Result<()> {
        check_lengths(from.len(), to.len())?;
        self.read_bytes(from.span(), bytemuck::cast_slice_mut(to))
    }

    fn read_bytes(&self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        intercept::read(from, |from| self.read_span(from, to).and_then(|()| from.vouch("read")))
    }

    /// Like [`read`](Self::read), into a new `Vec`.
    ///
    /// # Errors
    /// The same, or if the host is out of memory.
    pub fn download<T: Pod>(&self, from: &DeviceSlice<T>) -> Result<Vec<T>> {
        let mut values = bytemuck::allocation::try_zeroed_vec::<T>(from.len())
            .map_err(|()| out_of_memory::<T>(from.len(), &"the host"))?;
        self.read(from, &mut values).map(|()| values)
    }
}

fn initialise(work: Work<'_>) -> Result<()> {
    intercept::to(None, || work.run()).and_then(|()| work.repeat_if_deferring())
}

fn check_lengths(from: usize, to: usize) -> Result<()> {
    if from == to {
        return Ok(());
    }
    let message = format!("cannot copy {from} elements over {to}: slice the longer one to fit");
    Err(Error::new(ErrorKind::InvalidShape, message))
}
