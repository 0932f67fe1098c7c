//! Gives a kernel's threads the stack and the scheduling that they need, or refuses the kernel.

use super::cooperation::Stacks;
use super::job::Job;
use crate::link::CpuNeeds;
use crate::{Error, ErrorKind, Kernel, Result};

/// Without optimisation, a thread may touch many times as much.
const MOST_LOCAL_BYTES: usize = 64 << 20;
/// For all the threads of a block that runs as coroutines.
const MOST_BLOCK_BYTES: usize = 2 << 30;
/// Any thread is taken to have this much stack left.
const BORROWED_BYTES: usize = 128 << 10;

const HELP: &str = "keep large arrays in a buffer, and pass them to helpers by reference";

impl Kernel {
    #[inline]
    pub(super) fn cpu_needs(self) -> &'static CpuNeeds {
        let find = || CpuNeeds::of(&(self.0.definition)(), self.0.has_split_copy);
        self.instance().cpu_needs.get_or_init(find)
    }

    /// Whether a thread may wait in a loop until another changes an atomic.
    #[inline]
    pub(crate) fn may_spin_on_cpu(self) -> bool {
        self.cpu_needs().may_spin
    }

    /// Whether its threads need coroutines, unless it is split.
    pub(super) fn threads_may_wait(self) -> bool {
        self.needs().cooperates || self.may_spin_on_cpu()
    }
}

/// Why the kernel's body cannot run.
#[inline]
pub(crate) fn obstacle(kernel: Kernel) -> Option<String> {
    let CpuNeeds { frames, refusal, .. } = kernel.cpu_needs();
    let bytes = frames.locals;
    let too_large = (bytes > MOST_LOCAL_BYTES).then(|| {
        format!("a thread's locals take {bytes} bytes, and the limit is {MOST_LOCAL_BYTES}: {HELP}")
    });
    too_large.or_else(|| refusal.clone())
}

/// Checks that all the threads of a block can hold theirs at once.
pub(super) fn check_coroutines(job: &Job<'_>) -> Result<()> {
    let (bytes, threads) = (job.kernel.cpu_needs().frames.locals, job.geometry.block_threads());
    if bytes.saturating_mul(threads as usize) <= MOST_BLOCK_BYTES {
        return Ok(());
    }
    let message = format!(
        "kernel `{}` cannot run on the CPU: {threads} threads that wait for each other have {bytes} \
         bytes of locals each, and the limit for all is {MOST_BLOCK_BYTES}: launch smaller blocks, \
         or {HELP}",
        job.kernel.name()
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// Runs `work` on a stack that has room for the kernel's body or its split copy.
pub(super) fn with_stack(kernel: Kernel, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let frames = kernel.cpu_needs().frames;
    match frames.of_body.saturating_add(frames.of_split) {
        ..=BORROWED_BYTES => work(),
        bytes => Stacks::new(bytes).run(work)?,
    }
}
