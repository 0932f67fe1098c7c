//! A buffer's bytes in host memory.

use crate::backend::Contents;
use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// What a GPU's buffers are aligned to, so that a cast works on all backends or on none.
const ALIGN: usize = 256;

pub(crate) struct Memory {
    base: NonNull<u8>,
    /// It asks for no alignment, since zeroed pages would then no longer come untouched.
    allocation: Layout,
    start: NonNull<u8>,
}

// SAFETY: it owns its bytes as a `Box<[u8]>` would, and hands out only their address.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// `None` means that there is no room.
    pub fn new(layout: Layout, contents: Contents<'_>) -> Option<Self> {
        let (bytes, align, skipped) = (layout.size(), layout.align().max(ALIGN), stagger(layout));
        let allocation = Layout::array::<u8>(bytes.checked_add(skipped + align)?).ok()?;
        // SAFETY: the size is not zero.
        let base = NonNull::new(unsafe {
            match contents {
                Contents::Bytes(_) => alloc::alloc(allocation),
                Contents::Zeros | Contents::Unset => alloc::alloc_zeroed(allocation),
            }
        })?;
        let offset = (base.addr().get() + skipped).next_multiple_of(align) - base.addr().get();
        // SAFETY: the offset is under `skipped + align`, which leaves room for the bytes.
        let start = unsafe { base.add(offset) };
        if let Contents::Bytes(from) = contents {
            // SAFETY: both hold that many bytes, and the allocation is new.
            unsafe { start.as_ptr().copy_from_nonoverlapping(from[..bytes].as_ptr(), bytes) };
        }
        Some(Self { base, allocation, start })
    }

    pub fn address(&self) -> u64 {
        self.start.as_ptr().expose_provenance() as u64
    }
}

/// Unused bytes before a large buffer. Buffers of 2²⁴ floats would otherwise lie almost a power of
/// two apart, where their `i`th elements evict each other from the cache: a third slower on Zen.
fn stagger(layout: Layout) -> usize {
    const LARGE: usize = 4 << 20;
    const STEP: usize = 21 * 4096 + 5 * ALIGN;
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    if layout.size() < LARGE { 0 } else { (1 + COUNT.fetch_add(1, Relaxed) % 8) * STEP }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: that is what `new` allocated, and CPU launches end before they return.
        unsafe { alloc::dealloc(self.base.as_ptr(), self.allocation) }
    }
}
