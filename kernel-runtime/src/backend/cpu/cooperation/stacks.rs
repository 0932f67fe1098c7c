//! Guarded stacks, pooled since mapping one costs as much as a thousand switches.

use crate::backend::lock;
use crate::{Error, ErrorKind, Result};
use corosensei::stack::{self, DefaultStack, StackPointer};
use once_cell::sync::Lazy;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Twice the local memory that a GPU gives a thread. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 1 << 20;
/// How many threads the process keeps in flight. A stack and its guard are two mappings, of the
/// 65,530 that Linux allows by default.
pub(super) const MAX_STACKS: usize = 24 * 1024;
/// How many stacks leave the pool at once.
const BATCH: usize = 64;

/// Enough for a full block on each core. More were needed only by blocks that were spinning.
static KEPT: Lazy<usize> = Lazy::new(|| {
    MAX_STACKS.min(1024 * std::thread::available_parallelism().map_or(1, usize::from))
});
static POOL: Mutex<Vec<Stack>> = Mutex::new(Vec::new());

pub(super) struct Stack {
    mapping: DefaultStack,
    /// Unused bytes at the top. Otherwise all threads' frames would fight over a few cache sets.
    stagger: usize,
}

// SAFETY: the guard page is the mapping's. The stagger is a small multiple of the alignment.
unsafe impl stack::Stack for Stack {
    #[inline]
    fn base(&self) -> StackPointer {
        let base = self.mapping.base();
        StackPointer::new(base.get() - self.stagger).unwrap_or(base)
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        self.mapping.limit()
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> stack::StackTebFields {
        self.mapping.teb_fields()
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        self.mapping.update_teb_fields(stack_limit, guaranteed_stack_bytes);
    }
}

impl Stack {
    fn new() -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let mapping = DefaultStack::new(STACK_BYTES).map_err(|error| {
            let message = format!(
                "cannot map a stack for a kernel's thread on the CPU: {error}: use smaller blocks, \
                 or raise the process's limits on memory and on mappings (`vm.max_map_count`)"
            );
            Error::new(ErrorKind::OutOfMemory, message)
        })?;
        Ok(Self { mapping, stagger: COUNT.fetch_add(1, Relaxed) * 5 % 53 * 64 })
    }
}

/// One OS thread's share of the pool.
#[derive(Default)]
pub(super) struct Stacks(Vec<Stack>);

impl Stacks {
    pub fn take(&mut self) -> Result<Stack> {
        if self.0.is_empty() {
            let mut pool = lock(&POOL);
            let rest = pool.len().saturating_sub(BATCH);
            self.0.extend(pool.drain(rest..));
        }
        self.0.pop().map_or_else(Stack::new, Ok)
    }

    pub fn put(&mut self, stack: Stack) {
        self.0.push(stack);
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        let mut pool = lock(&POOL);
        let room = KEPT.saturating_sub(pool.len()).min(self.0.len());
        pool.extend(self.0.drain(..room));
    }
}
