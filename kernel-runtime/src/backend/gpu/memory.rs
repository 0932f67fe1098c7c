//! A buffer's bytes on a GPU, and the queues that may be using them.

use super::{Context, Queue, lease};
use crate::Result;
use crate::backend::lock;
use crate::launch::Access;
use crate::vendor::DeviceMemory;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// `home` and `written` change only under the buffer's `&mut`, so they need no ordering.
pub(crate) struct Memory {
    context: &'static Context,
    allocation: ManuallyDrop<DeviceMemory>,
    /// The index of the queue that wrote it last, which may use it without more ado.
    home: AtomicUsize,
    /// The sequence number there of the last launch that wrote it, or zero.
    written: AtomicU64,
    /// The [`reader_bit`] of each other queue that has read it since. Any bit also means that the
    /// write is known to have finished without a panic, so queues can share a bit.
    readers: AtomicU64,
}

fn reader_bit(queue: &Queue) -> u64 {
    1 << (queue.index % u64::BITS as usize)
}

impl Memory {
    /// Allocates a copy of `contents`, or zeros. `None` means that there is no room.
    pub fn new(
        context: &'static Context,
        bytes: usize,
        contents: Option<&[u8]>,
    ) -> Result<Option<Self>> {
        context.check()?;
        lease::with_queue(context, |queue| {
            let allocation = match context.gpu.allocate(bytes) {
                Ok(allocation) => allocation,
                Err(error) if error.is_out_of_memory() => return Ok(None),
                Err(error) => return Err(context.failed("allocate a buffer", &error)),
            };
            let memory = Self {
                context,
                allocation: ManuallyDrop::new(allocation),
                home: AtomicUsize::new(queue.index),
                written: AtomicU64::new(0),
                readers: AtomicU64::new(0),
            };
            let to = memory.address();
            if let Some(from) = contents.map(|contents| contents[..bytes].as_ptr()) {
                queue.submit("upload a buffer", |stream| {
                    // SAFETY: both ends hold that many bytes, and the copy ends before this returns.
                    unsafe { stream.copy_to_device(to, from, bytes) }
                })?;
                queue.finish()?;
            } else {
                // SAFETY: it has that many bytes, and waits for its home before it is freed.
                queue.submit("zero a buffer", |stream| unsafe { stream.fill(to, 0, bytes) })?;
            }
            Ok(Some(memory))
        })
    }

    /// Copies all the bytes to `to`, which has their size, and reports this thread's panic.
    pub fn read(&self, to: &mut [u8]) -> Result<()> {
        self.context.check()?;
        lease::with_queue(self.context, |queue| {
            self.prepare(queue, Access::Read)?;
            queue.submit("read a buffer", |stream| {
                // SAFETY: both ends hold that many bytes, and the copy ends before this returns.
                unsafe { stream.copy_to_host(to.as_mut_ptr(), self.address(), to.len()) }
            })?;
            queue.synchronize()
        })
    }

    #[inline]
    pub fn address(&self) -> u64 {
        self.allocation.address()
    }

    /// Makes it safe for `queue` to use the memory.
    #[inline]
    pub(super) fn prepare(&self, queue: &Queue, access: Access) -> Result<()> {
        let (is_home, readers) =
            (self.home.load(Relaxed) == queue.index, self.readers.load(Acquire));
        let is_ready = match access {
            Access::Read => is_home || readers & reader_bit(queue) != 0,
            Access::Write => is_home && readers == 0,
        };
        if is_ready { Ok(()) } else { self.change_queue(queue, access) }
    }

    #[inline]
    pub(super) fn mark_written(&self, sequence: u64) {
        self.written.store(sequence, Relaxed);
    }

    #[cold]
    fn change_queue(&self, queue: &Queue, access: Access) -> Result<()> {
        let home = lock(&self.context.queues)[self.home.load(Relaxed)];
        if home.index != queue.index && self.readers.load(Acquire) == 0 {
            home.hand_over(self.written.load(Relaxed))?;
        }
        match access {
            Access::Read => {
                self.readers.fetch_or(reader_bit(queue), Release);
            }
            Access::Write => {
                let mut others = self.users().into_iter().filter(|user| user.index != queue.index);
                others.try_for_each(Queue::finish)?;
                self.home.store(queue.index, Relaxed);
                self.written.store(0, Relaxed);
                self.readers.store(0, Relaxed);
            }
        }
        Ok(())
    }

    /// Every queue that may have unfinished work on the memory.
    fn users(&self) -> Vec<&'static Queue> {
        let (home, readers) = (self.home.load(Relaxed), self.readers.load(Acquire));
        let is_user = |queue: &&Queue| queue.index == home || readers & reader_bit(queue) != 0;
        lock(&self.context.queues).iter().copied().filter(is_user).collect()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // A panic that this waits for stays pending for the thread that launched it.
        for queue in self.users() {
            let _ = queue.finish();
        }
        if self.context.check().is_ok() {
            // SAFETY: it is not used again, and no work on it is left.
            unsafe { ManuallyDrop::drop(&mut self.allocation) }
        }
    }
}
