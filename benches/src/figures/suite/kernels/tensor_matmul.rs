//! `c = a × b` of `f16` on tensor cores, as in the example. Sizes are whole numbers of tiles.

use super::prelude::*;

#[path = "../../../../../examples/tensor_matmul/product.rs"]
mod product;

/// C++ can have no more than 48 KiB without asking at the launch.
const PEER_SHARED_BYTES: usize = 2 * 3 * (128 * 40 + 32 * 136);
/// A lane's share of an `mma.m16n8k16`.
const PRODUCTS_PER_MMA: usize = 16 * 8 * 16 / 32;

plain_and_specialised! {
    #[gpu_kernel(max_threads = product::THREADS, min_blocks = 2)]
    fn tensor_matmul(
        #[specialize] n: usize,
        #[specialize] k: usize,
        a: &[f16],
        b: &[f16],
        c: &mut [f32],
    ) {
        product::multiply(n, k, a, b, c);
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::tensor_matmul),
    cuda: concat!(include_str!("tensor_cores.cuh"), include_str!("tensor_matmul.cu")),
    unit: "mma",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[128, 128, 128],
        large: &[4096, 4096, 4096],
        odd: &[3968, 4224, 2112],
        traced: &[128, 128, 4096],
        tiny: &[128, 128, 64],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [m, n, k] = trial.shape();
    let (a, b) = (trial.whole_halves(m * k)?, trial.whole_halves(k * n)?);
    let (across, down) = (n / product::BLOCK, m / product::BLOCK);
    trial.run(Problem {
        units: m * n * k / PRODUCTS_PER_MMA,
        output: vec![f32::NAN; m * n],
        reference: Reference::exact(&|at| a.times(&b, [n, k], at)).costing(k),
        ours: &|turn, c| {
            launch_as!(
                turn,
                tensor_matmul,
                (across, down),
                product::THREADS,
                (n, k, &a.ours, &b.ours, c)
            )
        },
        peer: Counterpart::new(
            [across, down],
            [product::THREADS, 1],
            &[int(n), int(k), a.peer(), b.peer(), Output],
        )
        .with_shared_bytes(PEER_SHARED_BYTES),
    })
}
