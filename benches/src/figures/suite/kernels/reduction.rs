//! A sum: a grid-stride loop, a tree in shared memory, and one atomic addition.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel]
    fn reduction(#[specialize] x: &[f32], total: &[Atomic<f32>]) {
        let (sums, me) = (shared!([f32; THREADS]), thread_idx().x);
        let mut own = 0.0;
        for i in grid_stride(x.len()) {
            own += x[i];
        }
        sums[me] = own;
        let mut half = THREADS / 2;
        while half > 0 {
            sync_threads();
            if me < half {
                sums[me] += sums[me + half];
            }
            half /= 2;
        }
        if me == 0 {
            total[0].fetch_add(sums[0]);
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::reduction),
    cuda: include_str!("reduction.cu"),
    unit: "element",
    kind: Kind::Streaming { bytes_per_unit: 4 },
    shapes: Shapes {
        small: &[1 << 14],
        large: &[1 << 27],
        odd: &[100_000_007],
        traced: &[1 << 18],
        tiny: &[3001],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let (x, blocks) = (trial.whole_numbers(len)?, trial.striding_blocks(len)?);
    trial.run(Problem {
        units: len,
        output: vec![0.0_f32],
        reference: Reference::exact(&|_| (0..len).map(|i| x.at(i)).sum()),
        ours: &|turn, total| launch_as!(turn, reduction, blocks, THREADS, (&x.ours, total)),
        peer: Counterpart::new([blocks, 1], [THREADS, 1], &[x.peer(), Output, int(len)]),
    })
}
