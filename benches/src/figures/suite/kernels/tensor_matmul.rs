//! `c = a × b` of `f16` on tensor cores, as in the example. Sizes are whole numbers of tiles.

use super::prelude::*;

#[path = "../../../../../examples/tensor_matmul/product.rs"]
mod product;

/// A wide block reads a quarter less from the L2 cache than a square one. It takes 192 KiB.
const WIDTH: usize = 256;
const AHEAD: usize = 2;
const SHARED_BYTES: usize = 2 * (AHEAD + 2) * (product::HEIGHT + WIDTH) * product::DEPTH;
/// A lane's share of an `mma.m16n8k16`.
const PRODUCTS_PER_MMA: usize = 16 * 8 * 16 / 32;

plain_and_specialised! {
    #[gpu_kernel]
    fn tensor_matmul(
        #[specialize] n: usize,
        #[specialize] k: usize,
        a: &[f16],
        b: &[f16],
        c: &mut [f32],
    ) {
        product::multiply::<WIDTH, AHEAD>(n, k, a, b, c);
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::tensor_matmul),
    cuda: concat!(include_str!("tensor_cores.cuh"), include_str!("tensor_matmul.cu")),
    unit: "mma",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[128, 256, 128],
        large: &[4096, 4096, 4096],
        odd: &[3968, 4352, 2112],
        traced: &[128, 256, 4096],
        tiny: &[128, 256, 64],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [m, n, k] = trial.shape();
    let (a, b) = (trial.whole_halves(m * k)?, trial.whole_halves(k * n)?);
    let (across, down) = (n / WIDTH, m / product::HEIGHT);
    trial.run(Problem {
        units: m * n * k / PRODUCTS_PER_MMA,
        output: vec![f32::NAN; m * n],
        reference: Reference::exact(&|at| a.times(&b, [n, k], at)).costing(k),
        ours: &|turn, c| {
            launch_as!(turn, tensor_matmul, (across, down), WIDTH, (n, k, &a.ours, &b.ours, c))
        },
        peer: Counterpart::new(
            [across, down],
            [WIDTH, 1],
            &[int(n), int(k), a.peer(), b.peer(), Output],
        )
        .with_shared_bytes(SHARED_BYTES),
    })
}
