//! Chooses the route for a copy or a fill.
//!
//! Both ends of a copy have the same size and do not overlap, and the caller has the sole right to
//! whatever is written.

use super::Stream;
use crate::Result;
use crate::backend::{Access, Span};
use crate::poison::{Role, spread};
use std::ptr::NonNull;

/// What the host holds at a time of a copy between two vendors' GPUs.
const STAGE_BYTES: usize = 8 << 20;

impl Stream {
    pub(crate) fn copy_span(&self, from: Span<'_>, to: Span<'_>) -> Result<()> {
        let (source, target) = (&from.storage.device, &to.storage.device);
        if *source != self.device {
            self.check_device("copy to", target)?;
        }
        let is_direct = match (from.host(), to.host()) {
            (None, None) => source.backend() == target.backend(),
            (Some(_), Some(_)) => false,
            _ => source == target,
        };
        if is_direct {
            return self.with_queue(|queue| queue.copy(from, to)).map(drop);
        }
        from.settle(Access::Read)?;
        let copied = self.copy_through_host(from, to);
        let written = to.touch(Role::Overwrite);
        let written = if copied.is_ok() { written } else { written.in_doubt() };
        spread([from.touch(Role::Read), written].into_iter(), None);
        copied
    }

    /// It leaves the poison to the caller.
    fn copy_through_host(&self, from: Span<'_>, to: Span<'_>) -> Result<()> {
        let (source, target) = (&from.storage.device, &to.storage.device);
        let defaults = [source.default_stream(), target.default_stream()];
        let [reader, writer] =
            defaults.each_ref().map(|other| if other.device == self.device { self } else { other });
        if let Some(bytes) = on_host(from, Access::Read)? {
            // SAFETY: nothing writes them while they are borrowed for reading.
            return writer.write_bytes(unsafe { bytes.as_ref() }, to);
        }
        if let Some(mut bytes) = on_host(to, Access::Write)? {
            // SAFETY: the caller has the sole right to them.
            return reader.read_span(from, unsafe { bytes.as_mut() });
        }
        let mut stage = vec![0; from.bytes.min(STAGE_BYTES)];
        for done in (0..from.bytes).step_by(STAGE_BYTES) {
            let bytes = STAGE_BYTES.min(from.bytes - done);
            let [from, to] = [from, to].map(|all| Span { offset: all.offset + done, bytes, ..all });
            reader.read_span(from, &mut stage[..bytes])?;
            writer.write_bytes(&stage[..bytes], to)?;
        }
        Ok(())
    }

    pub(crate) fn write_span(&self, from: &[u8], to: Span<'_>) -> Result<()> {
        self.check_device("write", &to.storage.device)?;
        self.write_bytes(from, to).and_then(|()| to.clear_poison())
    }

    fn write_bytes(&self, from: &[u8], to: Span<'_>) -> Result<()> {
        let Some(mut bytes) = on_host(to, Access::Write)? else {
            return self.with_queue(|queue| queue.write(from, to)).map(drop);
        };
        // SAFETY: the caller has the sole right to them.
        unsafe { bytes.as_mut() }.copy_from_slice(from);
        Ok(())
    }

    /// It reads poisoned bytes too.
    pub(crate) fn read_span(&self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        self.check_device("read", &from.storage.device)?;
        if from.host().is_none() {
            return self.with_queue(|queue| queue.read(from, to)).map(drop);
        }
        self.finish()?;
        if let Some(bytes) = on_host(from, Access::Read)? {
            // SAFETY: nothing writes them while they are borrowed for reading.
            to.copy_from_slice(unsafe { bytes.as_ref() });
        }
        Ok(())
    }

    /// `to` holds a whole number of patterns.
    pub(crate) fn fill_span(&self, to: Span<'_>, pattern: &[u8]) -> Result<()> {
        self.check_device("fill", &to.storage.device)?;
        let Some(mut bytes) = on_host(to, Access::Write)? else {
            return self.with_queue(|queue| queue.fill(to, pattern)).map(drop);
        };
        // SAFETY: the caller has the sole right to them.
        repeat(pattern, unsafe { bytes.as_mut() });
        to.clear_poison()
    }
}

/// The bytes, if the host can reach them, once no GPU's work is in the way.
fn on_host(span: Span<'_>, access: Access) -> Result<Option<NonNull<[u8]>>> {
    let Some(start) = span.host() else { return Ok(None) };
    span.settle(access)?;
    Ok(Some(NonNull::slice_from_raw_parts(start, span.bytes)))
}

fn repeat(pattern: &[u8], to: &mut [u8]) {
    /// Copies from a source this small stay in the cache.
    const CACHED: usize = 8 << 10;
    let Some(first) = to.get_mut(..pattern.len()) else { return };
    first.copy_from_slice(pattern);
    let (mut done, mut source) = (pattern.len(), pattern.len());
    while done < to.len() {
        let bytes = source.min(to.len() - done);
        to.copy_within(..bytes, done);
        done += bytes;
        if source < CACHED {
            source = done;
        }
    }
}
