//! The owner of an allocation.

use super::slice::{MAX_LEN, Words};
use super::{DeviceSlice, Memory, Storage};
use crate::backend::{Engine, cpu, gpu};
use crate::{Device, Error, ErrorKind, Result, Stream};
use bytemuck::Pod;
use std::alloc::Layout;
use std::any::type_name;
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

/// What new memory starts with.
#[derive(Clone, Copy)]
pub(crate) enum Contents<'a> {
    Zeros,
    Bytes(&'a [u8]),
    /// The caller overwrites all of it, or drops it.
    Unset,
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

impl Stream {
    /// `None` means that there is no room.
    fn allocate(&self, layout: Layout, contents: Contents<'_>) -> Result<Option<Arc<Storage>>> {
        let device = self.device();
        let allocated = match &device.0.engine {
            Engine::Cpu => {
                cpu::Memory::new(layout, contents).map(|new| (new.address(), Memory::Cpu(new)))
            }
            Engine::Gpu(context) => context
                .with_queue(Some(self), |queue| gpu::Memory::new(queue, layout.size(), contents))?
                .map(|new| (new.address(), Memory::Gpu(new))),
        };
        Ok(allocated.and_then(|(at, memory)| Storage::new(&device, at, layout.size(), memory)))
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
