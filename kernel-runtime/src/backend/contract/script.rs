//! Recorded work, and its replay.

use super::{Device, Stream};
use crate::Result;
use crate::backend::{CheckedLaunch, Held, Span, Watch, cpu, gpu};

/// Its caller has checked that all the work is of its device.
pub(crate) struct Script(Player);

enum Player {
    Cpu(cpu::Player),
    Gpu(gpu::Player),
}

macro_rules! either {
    ($script:ident . $($call:tt)*) => {
        match &mut $script.0 {
            Player::Cpu(player) => player.$($call)*,
            Player::Gpu(player) => player.$($call)*,
        }
    };
}

impl Script {
    pub fn new(device: &Device) -> Self {
        let on_gpu = device.on_gpu().map(|context| Player::Gpu(gpu::Player::new(context)));
        Self(on_gpu.unwrap_or_else(|| Player::Cpu(cpu::Player::default())))
    }

    /// Lets go of the work, but keeps the room that it took.
    pub fn clear(&mut self) {
        either!(self.clear());
    }

    #[inline]
    pub fn launch(&mut self, launch: &CheckedLaunch<'_>) -> Result<()> {
        either!(self.launch(launch))
    }

    /// Gives any new memory that the script reads the pattern from.
    pub fn fill(&mut self, to: Span<'_>, pattern: &[u8]) -> Result<Option<Held>> {
        either!(self.fill(to, pattern))
    }

    pub fn copy(&mut self, from: Span<'_>, to: Span<'_>) {
        either!(self.copy(from, to));
    }

    pub fn clear_poison(&mut self, of: Span<'_>) {
        either!(self.clear_poison(of));
    }

    /// Queues the work. `arrangement` is a hash of its storages' addresses, in order of first use.
    ///
    /// # Safety
    /// `watch` has every use of memory that the script makes.
    pub unsafe fn replay(
        &mut self,
        stream: &Stream,
        watch: &Watch,
        arrangement: u64,
    ) -> Result<()> {
        match &mut self.0 {
            Player::Cpu(player) => watch.replaying(|_| player.run(stream)),
            // The turn comes before the lock, as it does for those who cancel a recording.
            Player::Gpu(player) => player.context.with_queue(Some(stream), |queue| {
                // SAFETY: the watch holds off all who could conflict with those uses.
                watch.replaying(|uses| unsafe { player.submit(queue, uses, arrangement) })
            }),
        }
    }
}
