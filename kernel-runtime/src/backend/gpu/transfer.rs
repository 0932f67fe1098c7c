//! Copies and fills. All need the queue's turn, and spans as `stream::bytes` describes them.

use super::Queue;
use super::fill::FillPlan;
use crate::Result;
use crate::backend::{Access, Span};
use crate::poison::Role;

impl Queue {
    /// # Safety
    /// `to` has room on this GPU, and this queue's next work may write it.
    pub(super) unsafe fn upload(&self, from: &[u8], to: u64) -> Result<()> {
        // SAFETY: the caller's promise, and the copy ends before this returns.
        self.submit("copy to a buffer", |stream| unsafe {
            stream.copy_to_device(to, from.as_ptr(), from.len())
        })?;
        self.finish()
    }

    pub fn write(&'static self, from: &[u8], to: Span<'_>) -> Result<()> {
        self.claim(&to, Access::Write)?;
        // SAFETY: it has that many bytes, and was just claimed.
        unsafe { self.upload(&from[..to.bytes], to.address()) }
    }

    pub fn read(&'static self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        self.claim(&from, Access::Read)?;
        let to = to[..from.bytes].as_mut_ptr();
        // SAFETY: both ends hold that many bytes, and the copy ends before this returns.
        self.submit("read a buffer", |stream| unsafe {
            stream.copy_to_host(to, from.address(), from.bytes)
        })?;
        self.finish()
    }

    /// Between GPUs of this one's vendor, or between this one and its pinned memory.
    pub fn copy(&'static self, from: Span<'_>, to: Span<'_>) -> Result<()> {
        let [source, target] =
            [from, to].map(|span| span.storage.device.on_gpu().unwrap_or(self.context));
        source.check().and(target.check())?;
        let room = self.room(2)?;
        self.claim(&from, Access::Read)?;
        self.claim(&to, Access::Write)?;
        let bytes = from.bytes.min(to.bytes);
        // SAFETY: both ends hold that many bytes, and are neither freed nor touched by others until
        // the claims are over. This has the turn.
        self.submit("copy a buffer", |stream| unsafe {
            match (from.host(), to.host()) {
                (Some(host), _) => stream.copy_to_device(to.address(), host.as_ptr(), bytes),
                (_, Some(host)) => stream.copy_to_host(host.as_ptr(), from.address(), bytes),
                _ if std::ptr::eq(source, target) => {
                    stream.copy_on_device(to.address(), from.address(), bytes)
                }
                _ => stream.copy_between(
                    (target.gpu, to.address()),
                    (source.gpu, from.address()),
                    bytes,
                ),
            }?;
            room.enter([from.touch(Role::Read), to.touch(Role::Overwrite)]);
            Ok(())
        })
    }

    pub fn fill(&'static self, to: Span<'_>, pattern: &[u8]) -> Result<()> {
        let Some(plan) = FillPlan::new(to, pattern) else { return Ok(()) };
        if let Some(first) = plan.to_be_copied() {
            self.write(pattern, first)?;
        }
        let room = self.room(1)?;
        self.claim(&to, Access::Write)?;
        self.submit("fill a buffer", |stream| {
            // SAFETY: every step lies within the span, which was just claimed.
            plan.steps().try_for_each(|step| unsafe { stream.queue_transfer(step) })?;
            // SAFETY: this has the turn, too.
            unsafe { room.enter([to.touch(Role::Overwrite)]) };
            Ok(())
        })
    }

    /// Readies `span` for work that other code is about to put on the stream.
    pub fn begin_loan(&'static self, span: Span<'_>, access: Access) -> Result<()> {
        self.keep_pace()?;
        self.claim(&span, access)?;
        // SAFETY: this has the turn, and has just claimed it.
        unsafe { self.enter_loan(span.touch(access.into())) };
        self.skip_sequence();
        Ok(())
    }

    /// Counts that work as a use.
    pub fn end_loan(&'static self, span: Span<'_>, access: Access) {
        span.storage.on_gpu().inspect(|memory| memory.usage.renew(self, span, access));
        // SAFETY: this has the turn, and has just renewed the claim.
        unsafe { self.enter_return(span.touch(access.into())) };
        self.skip_sequence();
    }
}
