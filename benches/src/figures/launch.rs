//! What a launch costs the host, beside cudarc on a stream of its own.

use benches::Result;
use benches::peer::Gpu;
use libloading::Library;

use crate::kernels::{HandWritten, Ours, Saxpy};
use crate::session::{Session, Target, time};
use crate::{allocations, null_driver};

const LEN: usize = 256;

/// The allocations and the driver calls in each launch.
fn count_per_launch(driver: &Library, saxpy: &mut impl Saxpy) -> Result<[f64; 2]> {
    const LAUNCHES: u64 = 10_000;
    // SAFETY: both are `uint64_t`s, and only this thread calls the driver.
    let read =
        |symbol: &[u8]| unsafe { driver.get::<*const u64>(symbol).map(|at| at.read_volatile()) };
    let (calls, launches) = (read(b"null_driver_calls")?, read(b"null_driver_launches")?);
    let before = allocations::so_far();
    saxpy.launch_many(LAUNCHES as usize)?;
    let allocated = allocations::so_far() - before;
    if read(b"null_driver_launches")? - launches != LAUNCHES {
        return Err("not every launch reached the driver".into());
    }
    Ok([allocated, read(b"null_driver_calls")? - calls].map(|count| count as f64 / LAUNCHES as f64))
}

pub fn on_null_driver(session: &mut Session) -> Result {
    let gpu = Gpu::open()?;
    let (mut ours, mut peer) = (Ours::new(&gpu.device, LEN)?, HandWritten::new(&gpu, LEN)?);
    let batch = session.size(200_000, 100);
    let seconds = session.in_turns(21, || ours.time_batch(batch), || peer.time_batch(batch))?;
    let driver = null_driver::open()?;
    let (ours, peer) =
        (count_per_launch(&driver, &mut ours)?, count_per_launch(&driver, &mut peer)?);

    session.heading("One launch against a do-nothing driver", "cudarc");
    session.row("time, ns", seconds.map(|time| time * 1e9), Some(Target::AtMost(0.5)));
    session.row("allocations", [ours[0], peer[0]], Some(Target::AtMost(0.0)));
    session.row("driver calls", [ours[1], peer[1]], None);
    if ours[0] > 0.0 { Err("a launch allocates".into()) } else { Ok(()) }
}

pub fn on_gpu(session: &mut Session) -> Result {
    // Few enough that the driver's queue never fills, so the GPU's own pace stays out of it.
    fn queue(saxpy: &mut impl Saxpy) -> Result<f64> {
        const BATCH: usize = 100;
        let seconds = time(|| saxpy.launch_many(BATCH))?;
        saxpy.synchronize().map(|()| seconds * 1e9 / BATCH as f64)
    }
    let gpu = Gpu::open()?;
    let (mut ours, mut peer) = (Ours::new(&gpu.device, LEN)?, HandWritten::new(&gpu, LEN)?);
    let nanoseconds = session.in_turns(201, || queue(&mut ours), || queue(&mut peer))?;
    ours.check()?;
    peer.check()?;
    session.heading(&format!("One launch on {}", gpu.device), "cudarc");
    session.row("time, ns", nanoseconds, None);
    Ok(())
}
