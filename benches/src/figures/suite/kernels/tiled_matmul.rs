//! `c = a × b`, in tiles through shared memory, with a square of sums in each thread.

use super::prelude::*;

/// A block is a square of this many threads each way, and takes that many terms at a time.
const SIDE: usize = 16;
const SUMS: usize = 4;
const TILE: usize = SIDE * SUMS;

#[gpu_device]
fn element_or_zero(matrix: View2<f32>, row: usize, column: usize) -> f32 {
    if row < matrix.rows() && column < matrix.columns() { matrix[(row, column)] } else { 0.0 }
}

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn tiled_matmul(
        #[specialize] a: View2<f32>,
        #[specialize] b: View2<f32>,
        #[specialize] c: ViewMut2<f32>,
    ) {
        let (near_a, near_b) = (shared!([[f32; SIDE]; TILE]), shared!([[f32; TILE]; SIDE]));
        let (x, y) = (thread_idx().x, thread_idx().y);
        let (top, left) = (block_idx().y * TILE, block_idx().x * TILE);
        let mut sums = [[0.0_f32; SUMS]; SUMS];
        for first in (0..a.columns()).step_by(SIDE) {
            for i in 0..SUMS {
                let (row, column) = (i * SIDE + y, i * SIDE + x);
                near_a[row][x] = element_or_zero(a, top + row, first + x);
                near_b[y][column] = element_or_zero(b, first + y, left + column);
            }
            sync_threads();
            for k in 0..SIDE {
                for (i, row) in sums.iter_mut().enumerate() {
                    for (j, sum) in row.iter_mut().enumerate() {
                        *sum += near_a[i * SIDE + y][k] * near_b[k][j * SIDE + x];
                    }
                }
            }
            sync_threads();
        }
        for i in 0..SUMS {
            for j in 0..SUMS {
                let (row, column) = (top + i * SIDE + y, left + j * SIDE + x);
                if row < c.rows() && column < c.columns() {
                    c[(row, column)] = sums[i][j];
                }
            }
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::tiled_matmul),
    cuda: include_str!("tiled_matmul.cu"),
    unit: "product",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[64, 64, 64],
        large: &[4096, 4096, 4096],
        odd: &[3001, 2999, 2003],
        traced: &[64, 64, 1024],
        tiny: &[9, 67, 21],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [m, n, k] = trial.shape();
    let (a, b) = (trial.whole_numbers(m * k)?, trial.whole_numbers(k * n)?);
    let (across, down) = (n.div_ceil(TILE), m.div_ceil(TILE));
    trial.run(Problem {
        units: m * n * k,
        output: vec![f32::NAN; m * n],
        reference: Reference::exact(&|at| a.times(&b, [n, k], at)).costing(k),
        ours: &|turn, c| {
            let (a, b, c) = (a.ours.view((m, k))?, b.ours.view((k, n))?, c.view_mut((m, n))?);
            launch_as!(turn, tiled_matmul, (across, down), (SIDE, SIDE), (a, b, c))
        },
        peer: Counterpart::new(
            [across, down],
            [SIDE, SIDE],
            &[int(m), int(n), int(k), a.peer(), b.peer(), Output],
        ),
    })
}
