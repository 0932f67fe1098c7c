//! The running sums of each row. A block scans one stretch after another, and carries the total.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel]
    fn scan(#[specialize] columns: usize, x: &[f32], y: &mut [f32]) {
        let (total, me, start) = (shared!([f32; 1]), thread_idx().x, block_idx().x * columns);
        let mut carry = 0.0;
        for first in (0..columns).step_by(THREADS) {
            let column = first + me;
            let value = if column < columns { x[start + column] } else { 0.0 };
            let sum = carry + block::inclusive_sum(value);
            if column < columns {
                y[start + column] = sum;
            }
            if me == THREADS - 1 {
                total[0] = sum;
            }
            sync_threads();
            carry = total[0];
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::scan),
    cuda: include_str!("scan.cu"),
    unit: "element",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[64, 256],
        large: &[4096, 16_384],
        odd: &[3001, 10_007],
        traced: &[1, 16_384],
        tiny: &[2, 601],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, columns] = trial.shape();
    let x = trial.whole_numbers(rows * columns)?;
    let mut sums = x.host.clone();
    for row in sums.chunks_mut(columns) {
        (1..columns).for_each(|column| row[column] += row[column - 1]);
    }
    trial.run(Problem {
        units: rows * columns,
        output: vec![f32::NAN; rows * columns],
        reference: Reference::exact(&|i| sums[i].into()),
        ours: &|turn, y| launch_as!(turn, scan, rows, THREADS, (columns, &x.ours, y)),
        peer: Counterpart::new([rows, 1], [THREADS, 1], &[int(columns), x.peer(), Output]),
    })
}
