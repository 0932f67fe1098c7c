//! A sum: a grid-stride loop, a tree in shared memory, and one atomic addition.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel]
    fn reduction(#[specialize] x: &[Vector<f32, 4>], total: &[Atomic<f32>]) {
        let (sums, me) = (shared!([f32; THREADS]), thread_idx().x);
        let mut own = 0.0;
        for i in grid_stride(x.len()) {
            own += x[i].to_array().iter().sum::<f32>();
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
    unit: "vector",
    kind: Kind::Streaming { bytes_per_unit: 16 },
    shapes: Shapes {
        small: &[1 << 12],
        large: &[1 << 25],
        odd: &[25_000_009],
        traced: &[1 << 16],
        tiny: &[1001],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let (x, blocks) = (trial.whole_numbers(4 * len)?, trial.striding_blocks(len)?);
    trial.run(Problem {
        units: len,
        output: vec![0.0_f32],
        reference: Reference::exact(&|_| (0..4 * len).map(|i| x.at(i)).sum()),
        ours: &|turn, total| {
            launch_as!(turn, reduction, blocks, THREADS, (x.ours.as_vectors()?, total))
        },
        peer: Counterpart::new([blocks, 1], [THREADS, 1], &[x.peer(), Output, int(len)]),
    })
}
