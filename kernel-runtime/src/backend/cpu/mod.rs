//! Runs a kernel's Rust body on all cores. A launch returns when the kernel has finished.

mod arguments;
pub(crate) mod collective;
mod cooperation;
mod crew;
mod devices;
mod features;
mod job;
pub(crate) mod mask;
mod memory;
mod needs;
mod panics;
mod path;
mod position;
pub mod split;
mod threads;

pub use arguments::CpuArguments;
pub(crate) use cooperation::{barrier, meet, pause};
pub(crate) use cooperation::{dynamic_shared_bytes, shared_array};
pub(crate) use devices::{device, device_of_width};
pub(crate) use memory::Memory;
pub(crate) use needs::obstacle;
pub use path::CpuPath;
pub(crate) use position::{
    block_dim, block_idx, global_idx, grid_dim, lane, thread_idx, warp_size,
};
pub use threads::Threads;

use crate::launch::{Arguments, Geometry, Limits};
use crate::{Kernel, Result};
use job::Job;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Below this, waking other threads costs more than it saves.
const WORTH_SHARING: Duration = Duration::from_micros(50);
/// So many threads take about that long, however little each does.
const ALWAYS_SHARED: u128 = 1 << 16;

pub(crate) const MAX_SHARED_BYTES: usize = Limits::PORTABLE.shared_bytes;

pub(crate) fn launch(
    kernel: Kernel,
    geometry: Geometry,
    warp_size: usize,
    arguments: &Arguments<'_>,
) -> Result<()> {
    panics::install_hook();
    let job = Job::new(kernel, geometry, warp_size, arguments);
    let was_slow = &kernel.instance().was_slow_on_cpu;
    let start = Instant::now();
    if !was_slow.load(Relaxed) && geometry.threads() < ALWAYS_SHARED {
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
pub(crate) fn launch_alone(
    kernel: Kernel,
    geometry: Geometry,
    warp_size: usize,
    arguments: &Arguments<'_>,
) -> Result<()> {
    panics::install_hook();
    let job = Job::new(kernel, geometry, warp_size, arguments);
    job.work_while(1, || true);
    job.outcome()
}
