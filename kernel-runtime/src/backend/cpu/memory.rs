//! A buffer's bytes in host memory.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Enough for any vector load, and still small enough for zeroed pages to come untouched.
const MIN_ALIGN: usize = 16;

pub(crate) struct Memory {
    /// The buffer, which ends where its allocation does.
    bytes: NonNull<[u8]>,
    allocation: Layout,
}

// SAFETY: it owns its bytes as a `Box<[u8]>` would. A kernel writes them only through cells, and
// only while its launch holds the buffer's `&mut`.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Allocates a copy of `contents`, or zeros. `None` means that there is no room.
    pub fn new(layout: Layout, contents: Option<&[u8]>) -> Option<Self> {
        let padding = Layout::from_size_align(stagger(layout.size()), MIN_ALIGN).ok()?;
        let (allocation, offset) = padding.extend(layout).ok()?;
        let base = match allocation.size() {
            0 => allocation.dangling_ptr(),
            // SAFETY: the size is not zero.
            _ => NonNull::new(unsafe { alloc::alloc_zeroed(allocation) })?,
        };
        // SAFETY: the offset is within the allocation.
        let mut bytes = NonNull::slice_from_raw_parts(unsafe { base.add(offset) }, layout.size());
        if let Some(contents) = contents {
            // SAFETY: the bytes are initialised, and nothing else refers to them yet.
            unsafe { bytes.as_mut() }.copy_from_slice(contents);
        }
        Some(Self { bytes, allocation })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes are initialised, and no launch writes a buffer that is shared.
        unsafe { self.bytes.as_ref() }
    }

    /// The bytes as `len` values of `T`, if they have that size and alignment.
    pub fn elements<T>(&self, len: usize) -> Option<NonNull<[T]>> {
        let start = self.bytes.cast::<T>();
        (len.checked_mul(size_of::<T>()) == Some(self.bytes.len()) && start.is_aligned())
            .then(|| NonNull::slice_from_raw_parts(start, len))
    }
}

/// Unused bytes before a large buffer. Buffers of 2²⁴ floats would otherwise lie almost a power of
/// two apart, where their `i`th elements evict each other from the cache: a third slower on Zen.
fn stagger(bytes: usize) -> usize {
    const LARGE: usize = 4 << 20;
    const STEP: usize = 21 * 4096 + 17 * 64;
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    if bytes < LARGE { 0 } else { (1 + COUNT.fetch_add(1, Relaxed) % 8) * STEP }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.allocation.size() != 0 {
            let offset = self.allocation.size() - self.bytes.len();
            // SAFETY: that is what `new` allocated, and CPU launches end before they return.
            unsafe { alloc::dealloc(self.bytes.cast::<u8>().sub(offset).as_ptr(), self.allocation) }
        }
    }
}
