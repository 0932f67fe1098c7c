//! A square matrix in compressed sparse rows times a vector, with eight lanes for each row.

use super::prelude::*;

const LANES: usize = 8;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn spmv(
        #[specialize] starts: &[u32],
        #[specialize] columns: &[u32],
        #[specialize] values: &[f32],
        #[specialize] x: &[f32],
        #[specialize] y: &mut [f32],
    ) {
        let (row, lane) = (global_idx().x / LANES, thread_idx().x % LANES);
        let mut sum = 0.0;
        if row < y.len() {
            for at in (starts[row] as usize + lane..starts[row + 1] as usize).step_by(LANES) {
                sum += values[at] * x[columns[at] as usize];
            }
        }
        let sum = warp::part(LANES).sum(sum);
        if row < y.len() && lane == 0 {
            y[row] = sum;
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::spmv),
    cuda: include_str!("spmv.cu"),
    unit: "entry",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[512, 16],
        large: &[1 << 19, 128],
        odd: &[1_000_003, 37],
        traced: &[128, 128],
        tiny: &[45, 19],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, mean_entries] = trial.shape();
    let lens = trial.random(rows, |random| random.u32(..=2 * mean_entries as u32))?.host;
    let mut starts = vec![0];
    (0..rows).for_each(|row| starts.push(starts[row] + lens[row]));
    let (entries, starts) = (starts[rows] as usize, trial.input(starts)?);
    let columns = trial.random(entries, |random| random.u32(..rows as u32))?;
    let (values, x) = (trial.whole_numbers(entries)?, trial.whole_numbers(rows)?);
    let product = |row: usize| {
        let entries = starts.host[row] as usize..starts.host[row + 1] as usize;
        entries.map(|at| values.at(at) * x.at(columns.host[at] as usize)).sum()
    };
    trial.run(Problem {
        units: entries,
        output: vec![f32::NAN; rows],
        reference: Reference::exact(&product),
        ours: &|turn, y| {
            let (starts, columns, values) = (&starts.ours, &columns.ours, &values.ours);
            launch_as!(turn, spmv, cover(LANES * rows), any of LINES,
                (starts, columns, values, &x.ours, y))
        },
        peer: Counterpart::covering(
            [LANES * rows, 1],
            [THREADS, 1],
            &[starts.peer(), columns.peer(), values.peer(), x.peer(), Output, int(rows)],
        ),
    })
}
