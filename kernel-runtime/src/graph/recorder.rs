//! Takes a thread's work in place of its streams, and notes what memory that uses.

use crate::backend::{Access, Held, Script, Span, Watch};
use crate::host::intercept::{self, Bypass, Interceptor, Work, unrecordable};
use crate::{Device, Error, ErrorKind, Kernel, Result};
use rustc_hash::{FxHashSet, FxHasher};
use std::cell::RefCell;
use std::hash::Hasher;
use std::sync::Arc;

pub(super) struct Recorder {
    pub device: Device,
    pub script: Script,
    pub watch: Arc<Watch>,
    /// The first `unsafe fn` among its kernels.
    pub unsafe_kernel: Option<Kernel>,
    /// The serial number, offset, size and mutability of each use that the watch has.
    seen: FxHashSet<(u64, usize, usize, bool)>,
    /// Of the storages, in the order of their first uses.
    pub arrangement: FxHasher,
}

impl Recorder {
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            script: Script::new(device),
            watch: Arc::default(),
            unsafe_kernel: None,
            seen: FxHashSet::default(),
            arrangement: FxHasher::default(),
        }
    }

    pub fn record(&mut self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        intercept::forbid_while_recording("record another graph")?;
        intercept::allow("record a graph", Bypass::Writes)?;
        // The last recording may have been forgotten.
        self.clear();
        let watch = Arc::clone(&self.watch);
        watch.recording(|| intercept::to(Some(&RefCell::new(self)), work))
    }

    /// Lets go of the work and its memory, but keeps the room that they took.
    pub fn clear(&mut self) {
        self.script.clear();
        (self.unsafe_kernel, self.arrangement) = Default::default();
        self.seen.clear();
        self.watch.clear();
    }

    pub fn check_device(&self, action: &str, device: &Device) -> Result<()> {
        if *device == self.device {
            return Ok(());
        }
        let message = format!(
            "a graph on {} cannot {action} on {device}: give each device a graph of its own, \
             and copy between devices outside them",
            self.device
        );
        Err(Error::new(ErrorKind::WrongDevice, message))
    }

    fn take(&mut self, work: Work<'_>) -> Result<()> {
        match work {
            Work::Launch(launch) => {
                self.check_device("launch a kernel", launch.device)?;
                self.script.launch(launch)?;
                launch.arguments.buffers().for_each(|(span, access)| self.uses(span, access));
                if launch.kernel.is_unsafe() {
                    self.unsafe_kernel.get_or_insert(launch.kernel);
                }
                Ok(())
            }
            Work::Fill { stream, to, pattern } | Work::Write { stream, from: pattern, to } => {
                self.check_device("use a stream", &stream.device)?;
                self.check_device("write a buffer", &to.storage.device)?;
                if let Some(staged) = self.script.fill(to, pattern)? {
                    self.uses(staged.span(), Access::Read);
                }
                self.uses(to, Access::Write);
                Ok(())
            }
            Work::Copy { stream, from, to } => {
                self.check_device("copy a buffer", &from.storage.device)?;
                self.check_device("copy to a buffer", &to.storage.device)?;
                self.check_device("use a stream", &stream.device)?;
                self.script.copy(from, to);
                self.uses(from, Access::Read);
                self.uses(to, Access::Write);
                Ok(())
            }
            // No recorded work can touch another device's elements.
            Work::ClearPoison(of) if of.storage.device != self.device => of.clear_poison(),
            Work::ClearPoison(of) => {
                self.script.clear_poison(of);
                self.uses(of, Access::Write);
                Ok(())
            }
        }
    }

    fn uses(&mut self, span: Span<'_>, access: Access) {
        let key = (span.storage.serial, span.offset, span.bytes, access == Access::Write);
        // Most uses are repeats, and looking is quicker than trying to insert.
        if self.seen.contains(&key) {
            return;
        }
        self.seen.insert(key);
        if self.watch.add(span, access) {
            // By address, since a pool gives a closure's own buffers the same ones again.
            self.arrangement.write_u64(Span { offset: 0, ..span }.address());
        }
    }
}

/// Its methods run with no interceptor in place, so nothing borrows the cell twice.
impl Interceptor for RefCell<&mut Recorder> {
    fn take(&self, work: Work<'_>) -> Result<()> {
        self.borrow_mut().take(work)
    }

    fn substitute(&self, action: &str, _: Span<'_>) -> Result<Option<Held>> {
        Err(unrecordable(action))
    }

    fn allow(&self, action: &str, _: Bypass) -> Result<()> {
        Err(unrecordable(action))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.watch.clear();
    }
}
