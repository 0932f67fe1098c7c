//! The numbers that the API hands out.

use std::sync::atomic::{AtomicU64, Ordering};

/// Stands for a context, stream, event, module, function or program. None is ever reused.
pub(crate) type Handle = u64;

pub(crate) fn new_handle() -> Handle {
    static NEXT: AtomicU64 = AtomicU64::new(0x1000);
    NEXT.fetch_add(0x10, Ordering::Relaxed)
}
