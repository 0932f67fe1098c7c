//! The owner of an allocation.

use super::DeviceSlice;
use super::slice::{MAX_LEN, Words};
use crate::backend::{Contents, Storage};
use crate::error::out_of_memory;
use crate::{Device, Result, Stream};
use bytemuck::Pod;
use std::alloc::Layout;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// An array of `T` on one device, made by [`Device::upload`] or [`Device::zeros`].
///
/// It dereferences to a [`DeviceSlice`], which has its methods. Any thread may use or drop it, and
/// its memory is freed once the work on it has ended.
pub struct Buffer<T> {
    words: Words,
    _storage: Arc<Storage>,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn new(stream: &Stream, len: usize, contents: Contents<'_>) -> Result<Self> {
        Self::with_storage(len, &stream.device(), |layout| stream.allocate(layout, contents))
    }

    /// `make` gives a new storage of the layout's size, or `None` if `place` has no room.
    pub(crate) fn with_storage(
        len: usize,
        place: &dyn fmt::Display,
        make: impl FnOnce(Layout) -> Result<Option<Arc<Storage>>>,
    ) -> Result<Self> {
        let too_large = || out_of_memory::<T>(len, place);
        let layout = Layout::array::<T>(len).ok().filter(|all| all.size().max(len) <= MAX_LEN);
        let storage = make(layout.ok_or_else(too_large)?)?.ok_or_else(too_large)?;
        Ok(Self { words: Words::whole(&storage, len), _storage: storage, element: PhantomData })
    }
}

impl Device {
    /// Copies `values` to a new buffer.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        self.default_stream().upload(values)
    }

    /// Makes a buffer of `len` elements whose bytes are all zero.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.default_stream().zeros(len)
    }

    /// Makes a buffer of `len` copies of `value`.
    ///
    /// # Errors
    /// If the device is out of memory, or its driver fails.
    pub fn filled<T: Pod>(&self, len: usize, value: T) -> Result<Buffer<T>> {
        self.default_stream().filled(len, value)
    }
}

impl<T> Deref for Buffer<T> {
    type Target = DeviceSlice<T>;

    #[inline(always)]
    fn deref(&self) -> &DeviceSlice<T> {
        // SAFETY: the words are those of the whole storage, which the buffer owns.
        unsafe { self.words.shared() }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut DeviceSlice<T> {
        // SAFETY: as above.
        unsafe { self.words.exclusive() }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("Buffer", f)
    }
}
