//! The panic that a queue has yet to report, and who gets to hear of it.

use super::{Queue, lease};
use crate::backend::lock;
use crate::link::FaultRecord;
use crate::{Error, ErrorKind, KernelPanic, Location, Result};

impl Queue {
    /// Waits, and reports the pending panic. With the turn.
    pub fn synchronize(&self) -> Result<()> {
        self.finish()?;
        let _held = lock(&self.held);
        self.mailbox.peek(u64::MAX).map_or(Ok(()), |record| Err(self.report(&record)))
    }

    /// Whether the work up to `sequence` is known to be over, with no panic of its own pending.
    pub(super) fn ended_well(&self, sequence: u64) -> bool {
        self.has_finished(sequence) && !self.mailbox.has_record(sequence)
    }

    /// Whether the same is known of all whose results it used.
    pub(super) fn is_sound(&self, sequence: u64) -> bool {
        self.ended_well(sequence) && self.suspects(sequence).is_empty()
    }

    /// Waits for the work `sequence`, and fails if a pending panic may have spoiled what it wrote.
    pub(super) fn vouch_for(&self, sequence: u64) -> Result<()> {
        self.check_until(sequence)?;
        // All that it used has run by now, so a suspect with no record needs no wait.
        let suspects = self.suspects(sequence);
        let mut accused = suspects.iter().filter(|it| it.queue.mailbox.has_record(it.sequence));
        accused.try_for_each(|it| it.queue.check_until(it.sequence))
    }

    /// Waits for the work up to `sequence`, and fails if a panic in it is pending.
    pub(super) fn check_until(&self, sequence: u64) -> Result<()> {
        self.reach(sequence)?;
        if !self.mailbox.has_record(sequence) {
            return Ok(());
        }
        // A replay's record may be from a later one, which is still writing it.
        self.finish()?;
        let held = lock(&self.held);
        let Some(record) = self.mailbox.peek(sequence) else {
            return Ok(());
        };
        // With its holder gone, a queue's buffers must not stay locked for ever.
        if !*held || lease::is_default(self) {
            self.finish()?;
            return Err(self.report(&record));
        }
        let message = format!(
            "a result may be half written, and cannot be used until this kernel's stream has been \
             synchronised, by `Stream::synchronize` or, for a default stream, by \
             `Device::synchronize` on the thread that launched it: {}",
            self.describe(&record)
        );
        Err(Error::new(ErrorKind::PendingPanic, message))
    }

    fn report(&self, record: &FaultRecord) -> Error {
        match self.visit(|stream| self.mailbox.empty(stream)) {
            Ok(()) => self.describe(record),
            // The panic stays pending, for the next call.
            Err(error) => self.context.failed("recover from a kernel's panic", &error),
        }
    }

    fn describe(&self, record: &FaultRecord) -> Error {
        let decode = || {
            let (kernel, program) = *lock(&self.context.programs).get(record.kernel as usize)?;
            let panic = program.panic(record)?;
            let at = Location { file: panic.file, line: panic.line, column: panic.column };
            Some(KernelPanic::new(kernel.name(), panic.message, at, record.block, record.thread))
        };
        decode().map(Error::from).unwrap_or_else(|| {
            let message = format!(
                "a kernel on {} left a panic record that cannot be read: \
                 an `unsafe` kernel may have written out of bounds",
                self.context
            );
            Error::new(ErrorKind::Driver, message)
        })
    }
}
