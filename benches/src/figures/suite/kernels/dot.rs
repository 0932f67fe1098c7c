//! A dot product: a grid-stride loop, a sum over the block by shuffles, and one atomic addition.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn dot(
        #[specialize] x: &[Vector<f32, 4>],
        #[specialize] y: &[Vector<f32, 4>],
        total: &[Atomic<f32>],
    ) {
        let own: f32 = grid_stride(x.len()).flat_map(|i| (x[i] * y[i]).to_array()).sum();
        let sum = block::sum(own);
        if thread_idx().x == 0 {
            total[0].fetch_add(sum);
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::dot),
    cuda: concat!(include_str!("block_sum.cuh"), include_str!("dot.cu")),
    unit: "vector",
    kind: Kind::Streaming { bytes_per_unit: 32 },
    shapes: Shapes {
        small: &[1 << 12],
        large: &[1 << 24],
        odd: &[12_500_003],
        traced: &[1 << 15],
        tiny: &[1001],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let (x, y, blocks) =
        (trial.whole_numbers(4 * len)?, trial.whole_numbers(4 * len)?, trial.striding_blocks(len)?);
    trial.run(Problem {
        units: len,
        output: vec![0.0_f32],
        reference: Reference::exact(&|_| (0..4 * len).map(|i| x.at(i) * y.at(i)).sum()),
        ours: &|turn, total| {
            launch_as!(
                turn,
                dot,
                blocks,
                THREADS,
                (x.ours.as_vectors()?, y.ours.as_vectors()?, total)
            )
        },
        peer: Counterpart::new([blocks, 1], [THREADS, 1], &[x.peer(), y.peer(), Output, int(len)]),
    })
}
