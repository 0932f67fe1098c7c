//! Saxpy's bandwidth on a GPU, beside hand-written CUDA C++.

use benches::Result;
use benches::peer::Gpu;

use crate::kernels::{HandWritten, Ours, Saxpy};
use crate::session::{Session, Target};

/// Two loads and a store.
const BYTES_PER_ELEMENT: f64 = 12.0;

pub fn run(session: &mut Session) -> Result {
    let gpu = Gpu::open()?;
    // SAFETY: there is only one stream. Without events between its kernels the peer is at its best.
    unsafe { gpu.stream.context().disable_event_tracking() };
    session.heading(&format!("Saxpy on {}", gpu.device), "CUDA C++");
    let sizes = [(1 << 16, 500), (1 << 22, 200), (50_000_017, 20), (1 << 27, 10)];
    for &(len, batch) in session.size(&sizes[..], &[(1024, 2), (5003, 2)]) {
        let (mut ours, mut peer) = (Ours::new(&gpu.device, len)?, HandWritten::new(&gpu, len)?);
        let seconds = session.in_turns(21, || ours.time_batch(batch), || peer.time_batch(batch))?;
        ours.check()?;
        peer.check()?;
        let rates = seconds.map(|time| BYTES_PER_ELEMENT * len as f64 / time / 1e9);
        session.row(&format!("{len} elements, GB/s"), rates, Some(Target::AtLeast(0.95)));
    }
    Ok(())
}
