//! A million threads on `Checked`, beside the same kernels on the CPU backend.

use benches::Result;
use kernel_runtime::prelude::*;

use crate::barriers::{BLOCK, TILE, input, tiled_matmul, tree_sum};
use crate::kernels::{A, saxpy};
use crate::session::{Session, Target, time};

#[gpu_kernel]
fn histogram(values: &[f32], bins: &[Atomic<f32>]) {
    bins[values[global_idx().x] as usize].fetch_add(1.0);
}

/// Every thread fences, and the last block to finish adds up what the others wrote.
#[gpu_kernel]
fn last_block_sums(values: &[f32], out: &mut [f32], done: &[Atomic<usize>]) {
    let (me, blocks) = (thread_idx().x, grid_dim().x);
    out[global_idx().x] = values[global_idx().x];
    fence_device();
    sync_threads();
    if sync_threads_any(me == 0 && done[0].fetch_add(1) == blocks - 1) {
        fence_device();
        out[me] = (0..blocks).map(|block| out[block * BLOCK + me]).sum();
    }
}

#[gpu_kernel]
fn count_under_a_lock(out: &mut [f32], lock: &[Atomic<u32>]) {
    while lock[0].compare_exchange_acq_rel(0, 1).is_err() {}
    out[0] += 1.0;
    lock[0].store_release(0);
}

type Launch = fn(&Buffer<f32>, &mut Buffer<f32>) -> kernel_runtime::Result<()>;

const KERNELS: [(&str, Launch); 6] = [
    ("saxpy", |x, out| launch!(saxpy, cover(x.len()), BLOCK, (A, x, out))),
    ("histogram", |x, out| launch!(histogram, cover(x.len()), BLOCK, (x, out))),
    ("tree sum", |x, out| launch!(tree_sum, cover(x.len()), BLOCK, (x, out))),
    ("tiled matmul, 256x256", |x, out| {
        let side = x.len().isqrt() / 4;
        launch!(tiled_matmul, cover((side, side)), (TILE, TILE), (side, x, x, out))
    }),
    ("last block sums", |x, out| {
        launch!(last_block_sums, cover(x.len()), BLOCK, (x, out, &mut x.device().zeros(1)?))
    }),
    ("one lock", |x, out| {
        launch!(count_under_a_lock, cover(x.len()), BLOCK, (out, &mut x.device().zeros(1)?))
    }),
];

pub fn run(session: &mut Session) -> Result {
    let values = input(session.size(1 << 20, 1 << 12), 61);
    let threads = rayon::current_num_threads();
    session.heading(&format!("Checked, beside the CPU backend on {threads} threads"), "cpu");
    for (name, launch) in KERNELS {
        let [ours, peer] = [Backend::Checked, Backend::Cpu].map(|backend| -> Result<_> {
            let device = Device::select(&[backend])?;
            Ok((device.upload(&values)?, device.zeros(values.len())?))
        });
        let (mut ours, mut peer) = (ours?, peer?);
        let sample = |(x, out): &mut (_, _)| time(|| Ok(launch(x, out)?));
        let seconds = session.in_turns(7, || sample(&mut ours), || sample(&mut peer))?;
        if ours.1.to_vec()? != peer.1.to_vec()? {
            return Err(format!("the two backends disagree on {name}").into());
        }
        let target = Some(Target::AtMost(50.0));
        session.row(&format!("{name}, ms"), seconds.map(|time| time * 1e3), target);
    }
    Ok(())
}
