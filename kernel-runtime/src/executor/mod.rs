//! Takes a kernel's threads through its Rust body, on all cores. It knows no buffer or argument.
//!
//! The device library calls it for a thread's position, its barriers and its shared memory.

pub(crate) mod checked;
pub(crate) mod collective;
mod cooperation;
mod crew;
mod features;
mod job;
mod kernel;
pub(crate) mod mask;
mod panics;
mod position;
mod printing;
pub mod split;
mod threads;

pub(crate) use cooperation::{barrier, meet, pause};
pub(crate) use cooperation::{dynamic_shared_bytes, shared_array};
pub(crate) use job::Job;
pub(crate) use kernel::CpuKernel;
pub use kernel::CpuPath;
pub(crate) use position::{
    block_dim, block_idx, global_idx, grid_dim, lane, thread_idx, warp_size,
};
pub use printing::print_from_kernel;
pub use threads::Threads;

use crate::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Below this, waking other threads costs more than it saves.
const WORTH_SHARING: Duration = Duration::from_micros(50);
/// So many threads take about that long, however little each does.
const ALWAYS_SHARED: u128 = 1 << 16;

/// An H100's, so that what launches in a test launches on a GPU.
pub(crate) const MAX_SHARED_BYTES: usize = 227 * 1024;

/// Returns when the kernel has finished.
pub(crate) fn run(job: Job<'_>) -> Result<()> {
    let was_slow = &job.kernel.was_slow;
    let start = Instant::now();
    if !was_slow.load(Relaxed) && job.geometry.threads() < ALWAYS_SHARED {
        job.work_while(1, || start.elapsed() < WORTH_SHARING);
    }
    match job.unclaimed_blocks() {
        0 => {}
        1 => job.work_while(1, || true),
        blocks => {
            let workers = blocks.min(rayon_core::current_num_threads() as u64);
            crew::share(workers - 1, &|| job.work_while(workers, || true));
        }
    }
    was_slow.store(job.busy() > WORTH_SHARING, Relaxed);
    job.outcome()
}

/// Runs it all on the calling thread, and so in an order that is always the same.
fn run_alone(job: Job<'_>) -> Result<()> {
    job.work_while(1, || true);
    job.outcome()
}
