//! Gives a kernel's threads the stack and the scheduling that they need, or refuses the kernel.

use super::cooperation::Stacks;
use super::job::Job;
use super::split::Verdict;
use crate::{Error, ErrorKind, Result};
use kernel_compiler::cpu::CpuNeeds;
use kernel_compiler::{Location, Needs};
use once_cell::sync::OnceCell;
use std::sync::atomic::AtomicBool;

/// Without optimisation, a thread may touch many times as much.
const MOST_LOCAL_BYTES: usize = 64 << 20;
/// For all the threads of a block that runs as coroutines.
const MOST_BLOCK_BYTES: usize = 2 << 30;
/// Any thread is taken to have this much stack left.
const BORROWED_BYTES: usize = 128 << 10;

const HELP: &str = "keep large arrays in a buffer, and pass them to helpers by reference";

/// How the CPU backend takes a kernel's threads through a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuPath {
    /// One after another, since they never wait for each other.
    Loop,
    /// In a loop from each barrier to the next, which can be vectorised.
    Split,
    /// Each on a stack of its own, with a switch at every barrier. This is the slowest by far.
    Coroutines,
}

/// What the executor knows of one instance of a kernel.
pub(crate) struct CpuKernel {
    pub(super) name: &'static str,
    pub(super) location: Location<'static>,
    pub(super) needs: &'static Needs,
    pub(super) cpu_needs: CpuNeeds,
    /// Whether its last launch was worth sharing among cores.
    pub(super) was_slow: AtomicBool,
    pub(super) split: OnceCell<Verdict>,
}

impl CpuKernel {
    pub fn new(
        name: &'static str,
        location: Location<'static>,
        needs: &'static Needs,
        cpu_needs: CpuNeeds,
    ) -> Self {
        Self { name, location, needs, cpu_needs, was_slow: false.into(), split: OnceCell::new() }
    }

    /// Whether a thread may wait in a loop until another changes an atomic.
    #[inline]
    pub fn may_spin(&self) -> bool {
        self.cpu_needs.may_spin
    }

    /// Whether its threads need coroutines, unless it is split.
    pub(super) fn threads_may_wait(&self) -> bool {
        self.needs.cooperates || self.may_spin()
    }

    /// It is known once the kernel has been launched.
    pub fn path(&self) -> Option<CpuPath> {
        Some(match self.split.get()? {
            Verdict::Always | Verdict::InFlatGrids => CpuPath::Split,
            Verdict::Never if self.threads_may_wait() => CpuPath::Coroutines,
            Verdict::Never => CpuPath::Loop,
        })
    }

    /// Why its body cannot run.
    #[inline]
    pub fn obstacle(&self) -> Option<String> {
        let CpuNeeds { frames, refusal, .. } = &self.cpu_needs;
        let bytes = frames.locals;
        let too_large = (bytes > MOST_LOCAL_BYTES).then(|| {
            format!(
                "a thread's locals take {bytes} bytes, and the limit is {MOST_LOCAL_BYTES}: {HELP}"
            )
        });
        too_large.or_else(|| refusal.clone())
    }
}

/// Checks that all the threads of a block can hold theirs at once.
pub(super) fn check_coroutines(job: &Job<'_>) -> Result<()> {
    let (bytes, threads) = (job.kernel.cpu_needs.frames.locals, job.geometry.block_threads());
    if bytes.saturating_mul(threads as usize) <= MOST_BLOCK_BYTES {
        return Ok(());
    }
    let message = format!(
        "kernel `{}` cannot run on the CPU: {threads} threads that wait for each other have {bytes} \
         bytes of locals each, and the limit for all is {MOST_BLOCK_BYTES}: launch smaller blocks, \
         or {HELP}",
        job.kernel.name
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// Runs `work` on a stack that has room for the kernel's body or its split copy.
pub(super) fn with_stack(
    kernel: &'static CpuKernel,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let frames = kernel.cpu_needs.frames;
    match frames.of_body.saturating_add(frames.of_split) {
        ..=BORROWED_BYTES => work(),
        bytes => Stacks::new(bytes).run(work)?,
    }
}
