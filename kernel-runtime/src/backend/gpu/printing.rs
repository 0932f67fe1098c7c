//! Lends a log to a launch that prints, and writes the log out as it fills.

use super::Context;
use crate::printing::{Limit, Transcript};
use kernel_compiler::abi::{FaultSink, PrintHeader, PrintSink};
use kernel_driver::{DriverError, MappedMemory, Stream};
use kernel_support::lock;
use std::fmt;
use std::mem::{ManuallyDrop, offset_of};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Acquire;
use std::time::{Duration, Instant};

/// A short kernel is waited for without sleeping, and a long one is looked at this often.
const PATIENCE: Duration = Duration::from_millis(1);
const HEADER_WORDS: usize = size_of::<PrintHeader>() / size_of::<u64>();

/// Mapped memory, so that it can be read while a kernel hangs and after one has crashed. It holds
/// the sink before the launch, the sink after it, and the records, which are zero between launches.
pub(super) struct Log(MappedMemory);

const RECORDS_AT: usize = size_of::<[PrintSink; 2]>();

impl Context {
    /// Runs `launch`, waits for it, and writes what it prints. `sink` is the one in its
    /// [`LaunchTag`](kernel_compiler::abi::LaunchTag), which only `stream` may be using.
    #[cold]
    pub(crate) fn printing(
        &self,
        stream: &Stream,
        sink: u64,
        source: fmt::Arguments<'_>,
        launch: impl FnOnce(&Stream) -> Result<(), DriverError>,
    ) -> Result<(), DriverError> {
        let limit = Limit::get();
        let spare = lock(&self.logs).pop();
        let log = match spare {
            Some(log) => log,
            None => Log(self.gpu.allocate_mapped(RECORDS_AT + limit.bytes)?),
        };
        let mut reader = Reader::new(self, log, limit);
        let sink = sink + offset_of!(FaultSink, print) as u64;
        let outcome = reader.run(stream, sink, launch);
        // After a failure, the work may yet be running.
        let has_ended = outcome.is_ok() || stream.synchronize().is_ok();
        reader.read_on();
        let Reader { log, transcript, read, prints, .. } = reader;
        // SAFETY: the copy to it has ended, or was never queued.
        let tried = if has_ended { unsafe { log.sink(1).read() }.prints } else { 0 };
        if has_ended {
            // SAFETY: these words are in the log, and nothing else uses it now.
            unsafe { log.records().write_bytes(0, read) };
            lock(&self.logs).push(ManuallyDrop::into_inner(log));
        }
        transcript.finish(source, tried.max(prints));
        outcome
    }
}

impl Log {
    fn sink(&self, index: usize) -> *mut PrintSink {
        self.0.host().cast::<PrintSink>().wrapping_add(index)
    }

    fn records(&self) -> *mut u64 {
        self.0.host().wrapping_add(RECORDS_AT).cast()
    }
}

struct Reader<'a> {
    context: &'a Context,
    /// It is never freed under a kernel, even if writing the output panics.
    log: ManuallyDrop<Log>,
    empty: PrintSink,
    transcript: Transcript,
    /// How many words, and how many records, have been read.
    read: usize,
    prints: u64,
    /// Whose record the last was. A graph's kernels share a log.
    kernel: u64,
}

impl<'a> Reader<'a> {
    fn new(context: &'a Context, log: Log, limit: Limit) -> Self {
        let empty = PrintSink {
            most_prints: limit.prints,
            most_words: (limit.bytes / size_of::<u64>()) as u64,
            log: log.0.address() + RECORDS_AT as u64,
            ..PrintSink::default()
        };
        let log = ManuallyDrop::new(log);
        Self { context, log, empty, transcript: Transcript::new(), read: 0, prints: 0, kernel: 0 }
    }

    fn run(
        &mut self,
        stream: &Stream,
        sink: u64,
        launch: impl FnOnce(&Stream) -> Result<(), DriverError>,
    ) -> Result<(), DriverError> {
        let (before, after, bytes) = (self.log.sink(0), self.log.sink(1), size_of::<PrintSink>());
        // SAFETY: all three hold a sink, and the log is neither reused nor freed while work runs.
        unsafe {
            before.write(self.empty);
            after.write(self.empty);
            stream.copy_to_device(sink, before.cast(), bytes)?;
        }
        launch(stream)?;
        // SAFETY: as above.
        unsafe { stream.copy_to_host(after.cast(), sink, bytes)? };
        let start = Instant::now();
        while !stream.is_idle()? {
            if start.elapsed() < PATIENCE {
                std::thread::yield_now();
            } else {
                self.read_on();
                self.transcript.flush();
                std::thread::sleep(PATIENCE);
            }
        }
        Ok(())
    }

    /// Reads up to the first record that is not whole.
    fn read_on(&mut self) {
        while let Some((header, payload)) = self.next_record() {
            self.read += HEADER_WORDS + payload.len();
            self.prints += 1;
            if std::mem::replace(&mut self.kernel, header.kernel) != header.kernel {
                self.transcript.end_lines("");
            }
            if self.transcript.room().is_some() {
                let loaded = lock(&self.context.programs).get(header.kernel as usize).copied();
                match loaded.and_then(|it| it.program.printed(&header, &payload)) {
                    Some((outlet, text)) => self.transcript.add(header.thread, outlet, &text),
                    None => self.transcript.close(),
                }
            }
        }
    }

    fn next_record(&self) -> Option<(PrintHeader, Vec<u64>)> {
        let room = (self.empty.most_words as usize - self.read).checked_sub(HEADER_WORDS)?;
        let start = self.log.records().wrapping_add(self.read);
        // SAFETY: the header is in the log, and the GPU writes its first word whole and last.
        let header = unsafe {
            (AtomicU64::from_ptr(start).load(Acquire) != 0)
                .then(|| start.cast::<PrintHeader>().read())
        };
        let header = header.filter(|header| header.words as usize <= room)?;
        // SAFETY: the words are in the log, and their record is whole.
        let payload =
            unsafe { std::slice::from_raw_parts(start.add(HEADER_WORDS), header.words as usize) };
        Some((header, payload.to_vec()))
    }
}
