//! Where the first thread to panic on a stream leaves its record.

use crate::link::{FaultRecord, FaultSink};
use crate::vendor::{DeviceMemory, DriverError, Gpu, MappedMemory, Stream};
use std::mem::offset_of;
use std::sync::atomic::{AtomicU64, Ordering::Acquire, Ordering::Release};

/// The mapped page. It holds the sink's first value too, so that copying that needs no wait.
#[repr(C)]
struct Page {
    record: FaultRecord,
    empty_sink: FaultSink,
}

pub(super) struct Mailbox {
    sink: DeviceMemory,
    page: MappedMemory,
    /// The earliest replay that may have panicked, which gets the blame for any, and the latest.
    replays: [AtomicU64; 2],
}

/// The sequence number in a graph's launches, which are the same in every replay.
pub(super) const REPLAYED: u64 = u64::MAX;

impl Mailbox {
    pub fn new(gpu: &'static Gpu, stream: &Stream) -> Result<Self, DriverError> {
        let sink = gpu.allocate(size_of::<FaultSink>())?;
        let page = gpu.allocate_mapped(size_of::<Page>())?;
        let mailbox = Self { sink, page, replays: Default::default() };
        let record = mailbox.page.address() + offset_of!(Page, record) as u64;
        // SAFETY: the page is new, aligned and large enough.
        unsafe { (*mailbox.page()).empty_sink = FaultSink::new(record) };
        mailbox.empty(stream)?;
        Ok(mailbox)
    }

    /// The device address of the [`FaultSink`].
    #[inline]
    pub fn sink(&self) -> u64 {
        self.sink.address()
    }

    /// The record, if it is from a launch up to `ended`, all of which must have ended. It must not
    /// race with [`Self::empty`].
    pub fn peek(&self, ended: u64) -> Option<FaultRecord> {
        // SAFETY: its kernel has ended, and no other writes the record until it is emptied.
        let read = || unsafe { (&raw const (*self.page()).record).read_volatile() };
        self.has_record(ended).then(read)
    }

    /// Whether there is a record from a launch up to `ended`. Any thread may ask at any time.
    pub fn has_record(&self, ended: u64) -> bool {
        let sequence = match self.sequence().load(Acquire) {
            REPLAYED => self.replays[0].load(Acquire),
            sequence => sequence,
        };
        (1..=ended).contains(&sequence)
    }

    /// Notes, with the turn, that the work `sequence` will be a graph's.
    pub fn expect_replay(&self, sequence: u64, ended_well: impl FnOnce(u64) -> bool) {
        let [first, latest] = &self.replays;
        if ended_well(latest.load(Acquire)) {
            first.store(sequence, Release);
        }
        latest.store(sequence, Release);
    }

    /// Makes room for the next panic. The stream must have no kernel in flight.
    pub fn empty(&self, stream: &Stream) -> Result<(), DriverError> {
        // SAFETY: both ends hold a sink. A mailbox with work queued is never dropped, and the
        // source never changes.
        unsafe {
            let from = &raw const (*self.page()).empty_sink;
            stream.copy_to_device(self.sink(), from.cast(), size_of::<FaultSink>())?;
        }
        self.sequence().store(0, Release);
        Ok(())
    }

    fn page(&self) -> *mut Page {
        self.page.host().cast()
    }

    fn sequence(&self) -> &AtomicU64 {
        // SAFETY: the field is aligned and lives as long as `self`, and the GPU writes it whole.
        unsafe { AtomicU64::from_ptr(&raw mut (*self.page()).record.sequence) }
    }
}
