//! Sixteen threads and a million launches, after which no more memory is in use than early on.

use super::add;
use crate::allocator::IN_USE;
use kernel_emulator::{Emulator, Setting, counters};
use kernel_runtime::Result;
use kernel_runtime::prelude::*;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

const THREADS: u32 = 16;
const WAVES: u32 = 10;
const ROUNDS: u32 = 25;
const PAIRS: u32 = 25;
const PEAK_BATCHES: u32 = 6;
/// Each round has five batches of pairs.
const _: () = assert!(THREADS * WAVES * ROUNDS * 5 * PAIRS * 2 == 1_000_000);

/// What outlasts the threads, so that anything that piles up in it shows.
struct Worker {
    total: Buffer<u32>,
    graph: Graph,
}

fn batch(stream: &Stream, a: &mut DeviceSlice<u32>, b: &mut DeviceSlice<u32>) -> Result<()> {
    (0..PAIRS).try_for_each(|_| {
        launch!(add, 1, 1, (1, a, b), stream = stream)?;
        launch!(add, 1, 1, (0, b, a), stream = stream)
    })
}

impl Worker {
    /// Its `Graph` starts with the eight that it may keep. Otherwise the time when it fills up would
    /// depend on which addresses the pool hands out again.
    fn new(device: &Device) -> Result<Self> {
        let (mut graph, stream) = (Graph::new(device), device.default_stream());
        let mut a = device.zeros(2)?;
        let mut others = (0..8).map(|_| device.zeros(2)).collect::<Result<Vec<_>>>()?;
        for b in &mut others {
            graph.run(|| batch(&stream, &mut a, b))?;
        }
        Ok(Self { total: device.zeros(2)?, graph })
    }

    fn round(&mut self, zero: &DeviceSlice<u32>) -> Result<()> {
        let device = zero.device();
        let (default, stream) = (device.default_stream(), device.stream()?);
        let mut scratch = stream.copy_of(zero)?;
        for stream in [&default, &stream, &default] {
            batch(stream, &mut self.total, &mut scratch)?;
        }
        stream.wait(&default.record()?)?;
        batch(&stream, &mut self.total[..1], &mut scratch[1..])?;
        self.graph.run(|| batch(&default, &mut self.total, &mut scratch))?;
        default.synchronize()
    }
}

/// Has as many streams as far ahead as the threads can get them, which they do at no certain time.
fn reach_peak(device: &Device) -> Result<()> {
    let streams: Vec<_> = (0..2 * THREADS).map(|_| device.stream()).collect::<Result<_>>()?;
    let (mut a, mut b) = (device.zeros(2)?, device.zeros(2)?);
    for stream in &streams {
        (0..PEAK_BATCHES).try_for_each(|_| batch(stream, &mut a, &mut b))?;
    }
    device.synchronize()
}

/// Gives each worker's count of the pairs that ran, and the bytes in use after each wave of threads.
fn soak(rounds: u32) -> (Vec<u32>, Vec<usize>) {
    let device = Device::best().unwrap();
    let zero = device.zeros(2).unwrap();
    let mut workers: Vec<_> = (0..THREADS).map(|_| Worker::new(&device).unwrap()).collect();
    reach_peak(&device).unwrap();
    let mut samples = Vec::with_capacity(WAVES as usize);
    for _ in 0..WAVES {
        thread::scope(|scope| {
            let start = |worker| {
                let (worker, zero): (&mut Worker, _) = (worker, &zero);
                scope.spawn(move || (0..rounds).try_for_each(|_| worker.round(zero)))
            };
            let threads: Vec<_> = workers.iter_mut().map(start).collect();
            threads.into_iter().for_each(|thread| thread.join().unwrap().unwrap());
        });
        device.release_unused_memory().unwrap();
        samples.push(IN_USE.load(Relaxed));
    }
    let (alive, threads) = (counters(), u64::from(THREADS));
    assert!(alive.streams <= 4 * threads && alive.events <= alive.streams, "{alive:?}");
    assert!(alive.allocations <= alive.streams + threads + 1, "{alive:?}");
    assert!(alive.graphs <= 16 * threads && alive.misuses == 0, "{alive:?}");
    (workers.iter().map(|worker| worker.total.get(0).unwrap()).collect(), samples)
}

fn assert_all_ran(totals: &[u32], rounds: u32) {
    assert_eq!(totals, [WAVES * rounds * 5 * PAIRS; THREADS as usize]);
}

fn assert_flat(in_use: &[usize]) {
    // Sixteen bytes for each round since would be more, as would one for every fifteenth launch.
    assert!(in_use[in_use.len() - 1] < in_use[2] + 44_000, "{in_use:?}");
}

#[test]
fn memory_stays_flat_on_an_emulated_gpu() {
    // Running a million kernels would take the emulator most of a minute.
    Emulator::cuda().set(Setting::RunKernels, 0).isolate(|| {
        assert_flat(&soak(ROUNDS).1);
        let at_first = u64::from(2 * THREADS * PEAK_BATCHES * PAIRS * 2);
        assert_eq!(counters().launches - at_first, 800_000, "a fifth are in graphs");
    });
}

#[test]
fn every_launch_of_a_shorter_soak_runs_on_an_emulated_gpu() {
    Emulator::hip().isolate(|| assert_all_ran(&soak(1).0, 1));
}

#[test]
fn memory_stays_flat_on_the_cpu() {
    Emulator::cuda().env("GPU_KERNEL_BACKENDS", "cpu").isolate(|| {
        let (totals, in_use) = soak(ROUNDS);
        assert_all_ran(&totals, ROUNDS);
        assert_flat(&in_use);
    });
}
