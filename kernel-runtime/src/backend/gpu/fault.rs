//! The panics that a queue has yet to report, and who gets to hear of them.

use super::{Context, Queue, lease};
use crate::poison::Poison;
use crate::{Error, ErrorKind, KernelPanic, Result};
use kernel_compiler::abi::FaultRecord;
use kernel_support::lock;

/// Each with the sequence number of its work, in order.
#[derive(Default)]
pub(super) struct Unreported(Vec<(u64, Poison)>);

/// Whether a read has given its error, and no elements have its poison any more.
fn is_dealt_with(panic: &Poison) -> bool {
    !panic.is_shared() && panic.has_refused()
}

impl Unreported {
    fn first(&self) -> Option<&(u64, Poison)> {
        self.0.iter().find(|(_, panic)| !is_dealt_with(panic))
    }

    /// Keeps those that may yet be the first. The list is then no longer than the poison that lives.
    fn prune(&mut self) {
        let mut is_decided = false;
        self.0.retain(|(_, panic)| {
            let is_needed = !is_decided && !is_dealt_with(panic);
            is_decided |= is_needed && !panic.is_shared();
            is_needed
        });
        // So that the next pruning is at least as many panics away as this one has kept.
        self.0.reserve(self.0.len());
    }
}

impl Queue {
    /// Leaves a panic for the next [`Self::synchronize`].
    pub(super) fn owe(&self, sequence: u64, panic: Poison) {
        let mut unreported = lock(&self.unreported);
        if unreported.0.len() == unreported.0.capacity() {
            unreported.prune();
        }
        unreported.0.push((sequence, panic));
    }

    /// Waits, reports the first panic since the last report, and forgets the others.
    pub fn synchronize(&self) -> Result<()> {
        self.finish()?;
        let unreported = std::mem::take(&mut *lock(&self.unreported));
        unreported.first().map_or(Ok(()), |(_, first)| Err(first.panic().clone()))
    }

    /// Fails if there is a panic to report in the work up to `sequence`, which has finished.
    pub(super) fn check_until(&self, sequence: u64) -> Result<()> {
        let first = lock(&self.unreported).first().filter(|it| it.0 <= sequence).map(|(_, it)| {
            let message = format!(
                "a kernel before this event panicked, which its stream has yet to report, by \
                 `Stream::synchronize` or, for a default stream, by `Device::synchronize` on the \
                 thread that launched it: {}",
                it.panic()
            );
            Error::new(ErrorKind::PendingPanic, message)
        });
        let Some(pending) = first else { return Ok(()) };
        let held = lock(&self.held);
        if *held && !lease::is_default(self) { Err(pending) } else { self.synchronize() }
    }
}

impl Context {
    pub(super) fn poison_of(&self, record: &FaultRecord) -> Poison {
        let unreadable = |why: &str| {
            let message =
                format!("a kernel on {self} left a panic record that cannot be read: {why}");
            Error::new(ErrorKind::Driver, message)
        };
        let listing = lock(&self.programs).get(record.kernel as usize).copied();
        Poison::new(match listing.map(|it| (it.name, it.program.panic(record))) {
            Some((name, Ok(Some((at, message))))) => {
                KernelPanic::new(name, message, at, record.block, record.thread).into()
            }
            Some((_, Err(refusal))) => unreadable(&refusal.0),
            _ => unreadable("an `unsafe` kernel may have written out of bounds"),
        })
    }
}
