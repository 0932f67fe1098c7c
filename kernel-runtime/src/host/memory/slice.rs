//! The view that host functions take.
//!
//! A reference has two words, and a slice needs three things: its storage, its start and its
//! length. So the reference points at nothing. Its address holds the start and its metadata the
//! length, and the top 16 bits of each hold half of the storage's [`StorageId`].

use crate::Device;
use crate::backend::table::StorageId;
use crate::backend::{Span, Storage};
use std::any::type_name;
use std::marker::PhantomData;
use std::{fmt, ptr};

const LOW_BITS: u32 = 48;
/// The most bytes or elements in a buffer.
pub(super) const MAX_LEN: usize = (1 << LOW_BITS) - 1;

/// Elements on a device: all of a [`Buffer`](crate::Buffer), or a part of one.
///
/// It is to a buffer as `[T]` is to `Vec<T>`. A function that takes `&DeviceSlice<T>` accepts
/// `&buffer` and `&buffer[2..5]`, and can pass either to a kernel that takes `&[T]`.
///
/// ```
/// use kernel_runtime::prelude::*;
///
/// let mut buffer = Device::best()?.upload(&[1, 2, 3, 4, 5])?;
/// let (front, back) = buffer.split_at_mut(2)?;
/// front.copy_from(&back[1..])?;
/// back.fill(0)?;
/// assert_eq!(buffer.to_vec()?, [4, 5, 0, 0, 0]);
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[repr(C)]
pub struct DeviceSlice<T> {
    element: PhantomData<T>,
    unsized_tail: [()],
}

/// What a reference to a [`DeviceSlice`] holds.
#[derive(Clone, Copy)]
pub(super) struct Words {
    address: usize,
    metadata: usize,
}

impl Words {
    /// For all of a storage that holds `len` elements. Neither size is over [`MAX_LEN`].
    pub fn whole(storage: &Storage, len: usize) -> Self {
        let StorageId { page, index } = storage.registration.number();
        let (address, metadata) = (usize::from(page) << LOW_BITS, usize::from(index) << LOW_BITS);
        Self { address, metadata: metadata | len }
    }

    /// For `len` elements that start `skipped` bytes later.
    #[inline]
    pub fn part(self, skipped: usize, len: usize) -> Self {
        Self { address: self.address + skipped, metadata: self.metadata & !MAX_LEN | len }
    }

    #[inline(always)]
    fn pointer<T>(self) -> *mut DeviceSlice<T> {
        let start = ptr::without_provenance_mut::<()>(self.address);
        ptr::slice_from_raw_parts_mut(start, self.metadata) as *mut DeviceSlice<T>
    }

    /// # Safety
    /// The words name aligned elements within a storage. For `'a` it lives, and nothing has the
    /// right to write them. Any bytes are a valid `T`.
    #[inline(always)]
    pub unsafe fn shared<'a, T>(self) -> &'a DeviceSlice<T> {
        // SAFETY: the referent has no size and an alignment of one, and the address is not null.
        unsafe { &*self.pointer() }
    }

    /// # Safety
    /// As for [`Self::shared`], and nothing else has the right to read them either.
    #[inline(always)]
    pub unsafe fn exclusive<'a, T>(self) -> &'a mut DeviceSlice<T> {
        // SAFETY: as above.
        unsafe { &mut *self.pointer() }
    }
}

impl<T> DeviceSlice<T> {
    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.unsized_tail.len() & MAX_LEN
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that holds the elements.
    pub fn device(&self) -> Device {
        self.span().storage.device.clone()
    }

    #[inline(always)]
    pub(super) fn words(&self) -> Words {
        Words { address: ptr::from_ref(self).addr(), metadata: self.unsized_tail.len() }
    }

    #[inline(always)]
    pub(crate) fn span(&self) -> Span<'_> {
        let Words { address, metadata } = self.words();
        let number =
            StorageId { page: (address >> LOW_BITS) as u16, index: (metadata >> LOW_BITS) as u16 };
        // SAFETY: every reference to a slice is made from the words of a storage that outlives it.
        let storage = unsafe { number.storage() };
        Span { storage, offset: address & MAX_LEN, bytes: self.len() * size_of::<T>() }
    }

    pub(super) fn describe(&self, noun: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{noun}<{}> of {} on {}", type_name::<T>(), self.len(), self.device())
    }
}

impl<T> fmt::Debug for DeviceSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe("DeviceSlice", f)
    }
}
