//! A buffer's bytes in host memory.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

/// Enough for any vector load, and still small enough for zeroed pages to come untouched.
const MIN_ALIGN: usize = 16;

pub(crate) struct Memory {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its bytes as a `Box<[u8]>` would. A kernel writes them only through cells, and
// only while its launch holds the buffer's `&mut`.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Allocates a copy of `contents`, or zeros. `None` means that there is no room.
    pub fn new(layout: Layout, contents: Option<&[u8]>) -> Option<Self> {
        let layout = layout.align_to(MIN_ALIGN).ok()?;
        if layout.size() == 0 {
            return Some(Self { start: layout.dangling_ptr(), layout });
        }
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        if let Some(contents) = contents {
            // SAFETY: the bytes are initialised, and nothing else refers to them yet.
            unsafe { NonNull::slice_from_raw_parts(start, layout.size()).as_mut() }
                .copy_from_slice(contents);
        }
        Some(Self { start, layout })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes are initialised, and no launch writes a buffer that is shared.
        unsafe { NonNull::slice_from_raw_parts(self.start, self.layout.size()).as_ref() }
    }

    /// The bytes as `len` values of `T`, if they have that size and alignment.
    pub fn elements<T>(&self, len: usize) -> Option<NonNull<[T]>> {
        let wanted = Layout::array::<T>(len).ok()?;
        (wanted.size() == self.layout.size() && wanted.align() <= self.layout.align())
            .then(|| NonNull::slice_from_raw_parts(self.start.cast(), len))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: it was allocated with this layout, and CPU launches end before they return.
            unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
        }
    }
}
