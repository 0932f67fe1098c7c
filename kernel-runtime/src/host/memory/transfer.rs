//! A slice's copies and fills, each of which is that of a [`Stream`] on this thread's default one.

use super::{Buffer, DeviceSlice};
use crate::host::intercept::Work;
use crate::{Device, Error, ErrorKind, Result, Stream};
use bytemuck::Pod;

impl<T: Pod> DeviceSlice<T> {
    /// Waits for the work that writes the elements, and copies them to the host.
    ///
    /// # Errors
    /// If they are [poisoned](Self::clear_poison), or the driver fails.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.stream().download(self)
    }

    /// Like [`to_vec`](Self::to_vec), for one element.
    ///
    /// # Errors
    /// The same, or if `index` is out of bounds.
    pub fn get(&self, index: usize) -> Result<T> {
        if index >= self.len() {
            let message =
                format!("cannot read element {index} of {}: it is past the end", self.len());
            return Err(Error::new(ErrorKind::InvalidShape, message));
        }
        let mut value = [T::zeroed()];
        self.slice(index..=index)?.copy_to_slice(&mut value).map(|()| value[0])
    }

    /// Like [`to_vec`](Self::to_vec), into memory that exists.
    ///
    /// # Errors
    /// The same, or if the lengths differ.
    pub fn copy_to_slice(&self, to: &mut [T]) -> Result<()> {
        self.stream().read(self, to)
    }

    /// Overwrites the elements with the host's, and waits until that is done.
    ///
    /// # Errors
    /// If the lengths differ, or the driver fails.
    pub fn copy_from_slice(&mut self, from: &[T]) -> Result<()> {
        self.stream().write(from, self)
    }

    /// Overwrites the elements with those of `from`, which may be on any device. See
    /// [`Stream::copy`].
    ///
    /// # Errors
    /// If the lengths differ, or a driver fails.
    pub fn copy_from(&mut self, from: &Self) -> Result<()> {
        self.stream().copy(from, self)
    }

    /// A copy of the elements on `device`, which may be their own.
    ///
    /// # Errors
    /// If that device is out of memory, or a driver fails.
    pub fn to_device(&self, device: &Device) -> Result<Buffer<T>> {
        device.default_stream().copy_of(self)
    }

    /// Queues setting every element to `value`.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.stream().fill(self, value)
    }

    fn stream(&self) -> Stream {
        self.device().default_stream()
    }
}

impl<T> DeviceSlice<T> {
    /// Accepts the elements as they are, after a panic has *poisoned* them. It waits for the work
    /// that uses them.
    ///
    /// A launch that panics poisons its outputs, and work that reads poisoned elements poisons what
    /// it writes. Reading them on the host is an `Err` until they are overwritten or accepted.
    ///
    /// ```
    /// use kernel_runtime::prelude::*;
    ///
    /// #[gpu_kernel]
    /// fn share(among: &[u32], out: &mut [u32]) {
    ///     let i = global_idx().x;
    ///     out[i] = 12 / among[i];
    /// }
    ///
    /// let device = Device::best()?;
    /// let (among, mut out) = (device.upload(&[3, 0])?, device.zeros(2)?);
    /// let _ = launch!(share, 1, 2, (&among, &mut out));
    /// assert!(out.to_vec().unwrap_err().to_string().contains("divide by zero"));
    /// out.clear_poison();
    /// assert_eq!(out.to_vec()?, [4, 0]);
    /// # Ok::<(), kernel_runtime::Error>(())
    /// ```
    pub fn clear_poison(&mut self) {
        // If the driver fails, the poison stays, and the next read says so.
        let _ = Work::ClearPoison(self.span()).submit();
    }
}
