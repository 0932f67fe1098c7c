//! Where the first thread to panic in a launch leaves its record.

use super::Context;
use crate::Result;
use kernel_compiler::abi::{FaultRecord, FaultSink};
use kernel_driver::{DriverError, Stream};
use std::mem;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

/// A sink in device memory, and the record in mapped host memory that it points to. Neither is ever
/// freed, since freeing would wait for the whole device.
#[derive(Clone, Copy)]
pub(super) struct Mailbox {
    pub sink: u64,
    record: *mut FaultRecord,
}

// SAFETY: the record lives for ever, and is read only as the methods say.
unsafe impl Send for Mailbox {}
// SAFETY: as above.
unsafe impl Sync for Mailbox {}

impl Mailbox {
    /// The first of `count` empty ones in a row.
    pub fn allocate(context: &Context, count: usize) -> Result<Self> {
        let action = "make room for kernels' panics";
        let (gpu, failed) = (context.gpu, |error| context.failed(action, &error));
        let sinks =
            context.with_room(|| gpu.allocate(count * size_of::<FaultSink>())).map_err(failed)?;
        let records = gpu.allocate_mapped(count * size_of::<FaultRecord>()).map_err(failed)?;
        let addresses = (records.address()..).step_by(size_of::<FaultRecord>()).take(count);
        let empty: Vec<_> = addresses.map(FaultSink::new).collect();
        let bytes: &[u8] = bytemuck::cast_slice(&empty);
        // SAFETY: both ends hold that many bytes, and the copy ends before they are dropped.
        aside(context, action, |stream| unsafe {
            stream.copy_to_device(sinks.address(), bytes.as_ptr(), bytes.len())
        })?;
        let first = Self { sink: sinks.address(), record: records.host().cast() };
        mem::forget((sinks, records));
        Ok(first)
    }

    /// # Safety
    /// It was allocated with at least `index` others after it.
    #[inline(always)]
    pub unsafe fn nth(self, index: usize) -> Self {
        let sink = self.sink + (index * size_of::<FaultSink>()) as u64;
        // SAFETY: the caller's promise.
        Self { sink, record: unsafe { self.record.add(index) } }
    }

    /// Any thread may ask at any time.
    #[inline]
    pub fn has_record(self) -> bool {
        self.is_taken().load(Acquire) != 0
    }

    /// The launch that wrote the record must have ended.
    pub fn record(self) -> FaultRecord {
        // SAFETY: it is plain data, which nothing writes until the mailbox is emptied.
        unsafe { self.record.read_volatile() }
    }

    /// Readies them for other launches. None that has one may be in flight.
    pub fn empty(context: &Context, all: impl Iterator<Item = Self> + Clone) -> Result<()> {
        let full = all.filter(|mailbox| mailbox.has_record());
        aside(context, "recover from a kernel's panic", |stream| {
            // SAFETY: a sink starts with its claim, and is never freed.
            full.clone().try_for_each(|it| unsafe { stream.fill(it.sink, 0, size_of::<u64>()) })
        })?;
        full.for_each(|mailbox| mailbox.is_taken().store(0, Release));
        Ok(())
    }

    #[inline]
    fn is_taken(&self) -> &AtomicU64 {
        // SAFETY: the field is aligned and lives for ever, and the GPU writes it whole.
        unsafe { AtomicU64::from_ptr(&raw mut (*self.record).is_taken) }
    }
}

/// Runs `work` on a stream of its own and waits for it, so that it is ordered with no kernel.
fn aside(
    context: &Context,
    action: &str,
    work: impl FnOnce(&Stream) -> Result<(), DriverError>,
) -> Result<()> {
    let failed = |error| context.failed(action, &error);
    let stream = context.with_room(|| context.gpu.create_stream()).map_err(failed)?;
    let queued = work(&stream).map_err(failed);
    context.wait(|| stream.synchronize()).and(queued)
}
