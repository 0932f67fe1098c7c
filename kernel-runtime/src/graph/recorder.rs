//! Takes a thread's work in place of its streams, and notes what memory that uses.

use super::watch::Watch;
use super::{cpu, unrecordable};
use crate::backend::gpu;
use crate::divert::{self, Bypass, Diversion, Work};
use crate::launch::Access;
use crate::memory::{Held, Span};
use crate::{Device, Error, ErrorKind, Kernel, Result};
use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

pub(super) struct Recorder {
    pub device: Device,
    pub script: Script,
    pub watch: Arc<Watch>,
    /// The first `unsafe fn` among its kernels.
    pub unsafe_kernel: Option<Kernel>,
    /// The serial number, offset, size and mutability of each use that the watch has.
    seen: HashSet<(u64, usize, usize, bool), BuildHasherDefault<Digest>>,
    /// Of the storages, in the order of their first uses.
    pub arrangement: Digest,
}

pub(super) enum Script {
    Cpu(cpu::Player),
    Gpu(gpu::Player),
}

impl Recorder {
    pub fn new(device: &Device) -> Self {
        let on_gpu = device.on_gpu().map(|context| Script::Gpu(gpu::Player::new(context)));
        Self {
            device: device.clone(),
            script: on_gpu.unwrap_or_else(|| Script::Cpu(cpu::Player::default())),
            watch: Arc::default(),
            unsafe_kernel: None,
            seen: HashSet::default(),
            arrangement: Digest::default(),
        }
    }

    pub fn record(&mut self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        super::forbid_while_recording("record another graph")?;
        divert::allow("record a graph", Bypass::Writes)?;
        // The last recording may have been forgotten.
        self.clear();
        let watch = Arc::clone(&self.watch);
        watch.recording(|| divert::to(Some(&RefCell::new(self)), work))
    }

    /// Lets go of the work and its memory, but keeps the room that they took.
    pub fn clear(&mut self) {
        match &mut self.script {
            Script::Cpu(player) => player.clear(),
            Script::Gpu(player) => player.clear(),
        }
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
                match &mut self.script {
                    Script::Cpu(player) => player.launch(launch),
                    Script::Gpu(player) => player.launch(launch)?,
                }
                launch.arguments.buffers().for_each(|(span, access)| self.uses(span, access));
                if launch.kernel.is_unsafe() {
                    self.unsafe_kernel.get_or_insert(launch.kernel);
                }
                Ok(())
            }
            Work::Fill { stream, to, pattern } | Work::Write { stream, from: pattern, to } => {
                self.check_device("use a stream", &stream.device)?;
                self.check_device("write a buffer", &to.storage.device)?;
                match &mut self.script {
                    Script::Cpu(player) => player.fill(to, pattern),
                    Script::Gpu(player) => {
                        if let Some(staged) = player.fill(to, pattern)? {
                            self.uses(staged.span(), Access::Read);
                        }
                    }
                }
                self.uses(to, Access::Write);
                Ok(())
            }
            Work::Copy { stream, from, to } => {
                self.check_device("copy a buffer", &from.storage.device)?;
                self.check_device("copy to a buffer", &to.storage.device)?;
                self.check_device("use a stream", &stream.device)?;
                match &mut self.script {
                    Script::Cpu(player) => player.copy(from, to),
                    Script::Gpu(player) => player.copy(from, to),
                }
                self.uses(from, Access::Read);
                self.uses(to, Access::Write);
                Ok(())
            }
            // No recorded work can touch another device's elements.
            Work::ClearPoison(of) if of.storage.device != self.device => of.clear_poison(),
            Work::ClearPoison(of) => {
                match &mut self.script {
                    Script::Cpu(player) => player.clear_poison(of),
                    Script::Gpu(player) => player.clear_poison(of),
                }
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

/// Its methods run with no diversion in place, so nothing borrows the cell twice.
impl Diversion for RefCell<&mut Recorder> {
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

/// A hash of a few words. The standard one would take longer than the rest of recording a launch.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest(u64);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
