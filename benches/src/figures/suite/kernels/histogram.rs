//! Counts the bytes of words, first in shared memory. A block has a thread for each bin.

use super::prelude::*;

const BINS: usize = 256;

plain_and_specialised! {
    #[gpu_kernel]
    fn histogram(#[specialize] words: &[u32], counts: &[Atomic<u32>]) {
        let (bins, me) = (shared!([Atomic<u32>; BINS]), thread_idx().x);
        bins[me].store(0);
        sync_threads();
        for i in grid_stride(words.len()) {
            for byte in words[i].to_le_bytes() {
                bins[usize::from(byte)].fetch_add(1);
            }
        }
        sync_threads();
        counts[me].fetch_add(bins[me].load());
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::histogram),
    cuda: include_str!("histogram.cu"),
    unit: "word",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[1 << 12],
        large: &[1 << 26],
        odd: &[50_000_017],
        traced: &[1 << 17],
        tiny: &[3001],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let (words, blocks) =
        (trial.random(len, |random| random.u32(..))?, trial.striding_blocks(len)?);
    let mut counts = [0_u32; BINS];
    for byte in words.host.iter().flat_map(|word| word.to_le_bytes()) {
        counts[usize::from(byte)] += 1;
    }
    trial.run(Problem {
        units: len,
        output: vec![0_u32; BINS],
        reference: Reference::exact(&|bin| counts[bin].into()),
        ours: &|turn, counts| launch_as!(turn, histogram, blocks, BINS, (&words.ours, counts)),
        peer: Counterpart::new([blocks, 1], [BINS, 1], &[words.peer(), Output, int(len)]),
    })
}
