//! A dot product: a grid-stride loop, a sum over the block by shuffles, and one atomic addition.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn dot(#[specialize] x: &[f32], #[specialize] y: &[f32], total: &[Atomic<f32>]) {
        let own: f32 = grid_stride(x.len()).map(|i| x[i] * y[i]).sum();
        let sum = block::sum(own);
        if thread_idx().x == 0 {
            total[0].fetch_add(sum);
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::dot),
    cuda: concat!(include_str!("block_sum.cuh"), include_str!("dot.cu")),
    unit: "element",
    kind: Kind::Streaming { bytes_per_unit: 8 },
    shapes: Shapes {
        small: &[1 << 14],
        large: &[1 << 26],
        odd: &[50_000_017],
        traced: &[1 << 17],
        tiny: &[3001],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let (x, y, blocks) =
        (trial.whole_numbers(len)?, trial.whole_numbers(len)?, trial.striding_blocks(len)?);
    trial.run(Problem {
        units: len,
        output: vec![0.0_f32],
        reference: Reference::exact(&|_| (0..len).map(|i| x.at(i) * y.at(i)).sum()),
        ours: &|turn, total| launch_as!(turn, dot, blocks, THREADS, (&x.ours, &y.ours, total)),
        peer: Counterpart::new([blocks, 1], [THREADS, 1], &[x.peer(), y.peer(), Output, int(len)]),
    })
}
