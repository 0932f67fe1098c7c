//! Guarded stacks, pooled since mapping one costs as much as a thousand switches.

use crate::{Error, ErrorKind, Result};
use corosensei::stack::{self, DefaultStack, StackPointer};
use kernel_support::lock;
use once_cell::sync::Lazy;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The size of the smallest stack. Only the pages that are touched cost memory.
const LEAST_BYTES: usize = 1 << 20;
/// What a stack has beyond a kernel's values, for the runtime, formatting and unwinding.
const SPARE_BYTES: usize = 256 << 10;
/// A stack that is larger goes back to the system after each launch.
const MOST_POOLED_BYTES: usize = 16 << 20;
/// How many threads the process keeps in flight. A stack and its guard are two mappings, of the
/// 65,530 that Linux allows by default.
pub(super) const MAX_STACKS: usize = 24 * 1024;
/// How many stacks leave the pool at once.
const BATCH: usize = 64;

/// Enough for a full block on each core. More were needed only by blocks that were spinning.
static KEPT: Lazy<usize> = Lazy::new(|| {
    MAX_STACKS.min(1024 * std::thread::available_parallelism().map_or(1, usize::from))
});
/// By their size.
static POOL: Mutex<FxHashMap<usize, Vec<Stack>>> =
    Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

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
    fn new(bytes: usize) -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let mapping = DefaultStack::new(bytes).map_err(|error| {
            let message = format!(
                "cannot map a stack of {bytes} bytes for a kernel's thread on the CPU: {error}: use \
                 smaller blocks or smaller locals, or raise the process's limits on memory and on \
                 mappings (`vm.max_map_count`)"
            );
            Error::new(ErrorKind::OutOfMemory, message)
        })?;
        Ok(Self { mapping, stagger: COUNT.fetch_add(1, Relaxed) * 5 % 53 * 64 })
    }
}

/// One OS thread's share of the pool.
pub(in crate::executor) struct Stacks {
    bytes: usize,
    free: Vec<Stack>,
}

impl Stacks {
    /// Each has room for so many bytes of a kernel's `values`.
    pub fn new(values: usize) -> Self {
        // No system maps a stack of the largest size, and nothing that is added to it overflows.
        let bytes = (values.min(usize::MAX / 8) + SPARE_BYTES).max(LEAST_BYTES);
        let bytes = if bytes > MOST_POOLED_BYTES { bytes } else { bytes.next_power_of_two() };
        Self { bytes, free: Vec::new() }
    }

    pub(super) fn take(&mut self) -> Result<Stack> {
        if self.free.is_empty()
            && let Some(pool) = lock(&POOL).get_mut(&self.bytes)
        {
            self.free.extend(pool.drain(pool.len().saturating_sub(BATCH)..));
        }
        self.free.pop().map_or_else(|| Stack::new(self.bytes), Ok)
    }

    pub(super) fn put(&mut self, stack: Stack) {
        self.free.push(stack);
    }

    /// Runs `work` on one of them.
    pub fn run<R>(mut self, work: impl FnOnce() -> R) -> Result<R> {
        let mut stack = self.take()?;
        let result = corosensei::on_stack(&mut stack, work);
        self.put(stack);
        Ok(result)
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        if self.bytes <= MOST_POOLED_BYTES {
            let mut pools = lock(&POOL);
            let pool = pools.entry(self.bytes).or_default();
            let room = (*KEPT / (self.bytes / LEAST_BYTES)).saturating_sub(pool.len());
            pool.extend(self.free.drain(..room.min(self.free.len())));
        }
    }
}
