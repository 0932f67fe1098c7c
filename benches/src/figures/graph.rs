//! A thousand small launches as one graph, beside cudarc launching them on a stream of its own.

use benches::Result;
use benches::peer::Gpu;
use kernel_runtime::prelude::*;

use crate::kernels::{A, HandWritten, Saxpy, check_saxpy, saxpy, saxpy_input};
use crate::session::{Session, Target, time};

const LEN: usize = 256;
const LAUNCHES: usize = 1000;
const TIMES: usize = 5;

#[derive(Clone, Copy)]
enum Use {
    Replay,
    Run,
    /// One launch has another scalar each time.
    RunChanged,
}

struct Ours {
    graph: Graph,
    x: Buffer<f32>,
    y: Buffer<f32>,
    /// How many times `A * x` has been added to `y`.
    runs: usize,
}

fn chain(first: f32, x: &DeviceSlice<f32>, y: &mut DeviceSlice<f32>) -> kernel_runtime::Result<()> {
    launch!(saxpy, 1, LEN, (first, x, y))?;
    (1..LAUNCHES).try_for_each(|_| launch!(saxpy, 1, LEN, (A, x, y)))
}

impl Ours {
    fn new(device: &Device) -> Result<Self> {
        let (x, y) = (device.upload(&saxpy_input(LEN))?, device.zeros(LEN)?);
        Ok(Self { graph: Graph::new(device), x, y, runs: 0 })
    }

    /// The seconds for one graph, from the first call to the last result.
    fn time(&mut self, how: Use) -> Result<f64> {
        let Self { graph, x, y, runs } = self;
        let device = graph.device();
        // What is timed starts from a graph that is built and up to date.
        y.fill(0.0)?;
        let mut recording = graph.record(|| chain(A, x, y))?;
        recording.replay()?;
        device.synchronize()?;
        *runs = (1 + TIMES) * LAUNCHES;
        let seconds = if let Use::Replay = how {
            time(|| {
                Ok((0..TIMES).try_for_each(|_| recording.replay()).and(device.synchronize())?)
            })
        } else {
            drop(recording);
            time(|| {
                for number in 1..=TIMES {
                    let extra = if let Use::RunChanged = how { number } else { 0 };
                    graph.run(|| chain(A * (1 + extra) as f32, x, y))?;
                    *runs += extra;
                }
                Ok(device.synchronize()?)
            })
        };
        Ok(seconds? / TIMES as f64)
    }
}

fn compare(session: &mut Session, on_gpu: bool) -> Result {
    let gpu = Gpu::open()?;
    let mut ours = Ours::new(&gpu.device)?;
    let place = if on_gpu { gpu.device.to_string() } else { "a do-nothing driver".into() };
    session.heading(&format!("A graph of {LAUNCHES} small launches on {place}, ns"), "cudarc");
    let uses = [
        ("replay", Use::Replay),
        ("run, nothing changed", Use::Run),
        ("run, one scalar changed", Use::RunChanged),
    ];
    for (label, how) in uses {
        let mut peer = HandWritten::new(&gpu, LEN)?;
        let launch_all = || Ok(peer.time_batch(TIMES * LAUNCHES)? * LAUNCHES as f64);
        let seconds = session.in_turns(21, || ours.time(how), launch_all)?;
        if on_gpu {
            check_saxpy("our graph's", &ours.y.to_vec()?, ours.runs)?;
            peer.check()?;
        }
        session.row(label, seconds.map(|time| time * 1e9), on_gpu.then_some(Target::AtMost(0.5)));
    }
    Ok(())
}

pub fn on_null_driver(session: &mut Session) -> Result {
    compare(session, false)
}

pub fn on_gpu(session: &mut Session) -> Result {
    compare(session, true)
}
