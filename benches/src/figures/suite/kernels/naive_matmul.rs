//! `c = a × b`, one element in each thread, straight from global memory.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn naive_matmul(
        #[specialize] m: usize,
        #[specialize] n: usize,
        #[specialize] k: usize,
        a: &[f32],
        b: &[f32],
        c: &mut [f32],
    ) {
        let (row, column) = (global_idx().y, global_idx().x);
        if row < m && column < n {
            let mut sum = 0.0;
            for i in 0..k {
                sum += a[row * k + i] * b[i * n + column];
            }
            c[row * n + column] = sum;
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::naive_matmul),
    cuda: include_str!("naive_matmul.cu"),
    unit: "product",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[64, 64, 64],
        large: &[2048, 2048, 2048],
        odd: &[1999, 2003, 1001],
        traced: &[8, 32, 2048],
        tiny: &[9, 35, 21],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [m, n, k] = trial.shape();
    let (a, b) = (trial.whole_numbers(m * k)?, trial.whole_numbers(k * n)?);
    trial.run(Problem {
        units: m * n * k,
        output: vec![f32::NAN; m * n],
        reference: Reference::exact(&|at| a.times(&b, [n, k], at)).costing(k),
        ours: &|turn, c| {
            launch_as!(turn, naive_matmul, cover((n, m)), any of RECTANGLES,
                (m, n, k, &a.ours, &b.ours, c))
        },
        peer: Counterpart::covering(
            [n, m],
            [32, 8],
            &[int(m), int(n), int(k), a.peer(), b.peer(), Output],
        ),
    })
}
