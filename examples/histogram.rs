//! Counts bytes with atomics in shared memory: `cargo run --release --example histogram [BYTES]`.

mod support;

use kernel_runtime::prelude::*;
use support::{Outcome, Sizes};

const BINS: usize = 256;
/// Each thread counts this many words, so that a block has much to add to the total at once.
const WORDS_PER_THREAD: usize = 64;

/// Counts the bytes of `words`, and then those of `rest`. A block has one thread for each bin.
#[gpu_kernel]
fn histogram(words: &[u64], rest: &[u8], counts: &[Atomic<u32>]) {
    let (bins, me) = (shared!([Atomic<u32>; BINS]), thread_idx().x);
    bins[me].store(0);
    sync_threads();
    for i in grid_stride(words.len()) {
        for byte in words[i].to_le_bytes() {
            bins[usize::from(byte)].fetch_add(1);
        }
    }
    for i in grid_stride(rest.len()) {
        bins[usize::from(rest[i])].fetch_add(1);
    }
    sync_threads();
    counts[me].fetch_add(bins[me].load());
}

fn count(device: &Device, len: usize) -> Outcome {
    let bytes = support::random_bytes(len, 1);
    let (words, rest) = bytes.as_chunks();
    let words: Vec<u64> = words.iter().copied().map(u64::from_le_bytes).collect();
    let (words, rest) = (device.upload(&words)?, device.upload(rest)?);
    let blocks = words.len().div_ceil(BINS * WORDS_PER_THREAD).max(1);

    let mut counts = device.zeros::<u32>(BINS)?;
    launch!(histogram, blocks, BINS, (&words, &rest, &mut counts))?;
    let mut expected = [0; BINS];
    bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
    if counts.to_vec()? != expected {
        return Err("the counts are wrong".into());
    }

    let seconds =
        support::time(device, || launch!(histogram, blocks, BINS, (&words, &rest, &mut counts)))?;
    println!("counted {len} bytes correctly on {device}: {:.3} GB/s", len as f64 / seconds / 1e9);
    Ok(())
}

fn main() -> std::process::ExitCode {
    support::run(Sizes { on_cpu: 1 << 24, on_gpu: 1 << 28, most: u32::MAX as usize }, count)
}
