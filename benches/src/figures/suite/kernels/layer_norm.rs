//! Normalises each row, by one block in three passes.

use super::prelude::*;

const EPSILON: f32 = 1e-5;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn layer_norm(#[specialize] columns: usize, x: &[f32], gain: &[f32], bias: &[f32], y: &mut [f32]) {
        let start = block_idx().x * columns;
        let (mut sum, mut squares) = (0.0, 0.0);
        for c in (thread_idx().x..columns).step_by(block_dim().x) {
            sum += x[start + c];
        }
        let mean = block::sum(sum) / columns as f32;
        for c in (thread_idx().x..columns).step_by(block_dim().x) {
            squares += (x[start + c] - mean) * (x[start + c] - mean);
        }
        let scale = (block::sum(squares) / columns as f32 + EPSILON).rsqrt();
        for c in (thread_idx().x..columns).step_by(block_dim().x) {
            y[start + c] = (x[start + c] - mean) * scale * gain[c] + bias[c];
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::layer_norm),
    cuda: concat!(include_str!("block_sum.cuh"), include_str!("layer_norm.cu")),
    unit: "element",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[32, 768],
        large: &[16_384, 4096],
        odd: &[12_007, 4099],
        traced: &[2, 4096],
        tiny: &[2, 601],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, columns] = trial.shape();
    let x = trial.reals(rows * columns, -1.0..3.0)?;
    let (gain, bias) = (trial.reals(columns, 0.5..1.5)?, trial.reals(columns, -1.0..1.0)?);
    let moments = |row: &[f32]| {
        let mean = row.iter().map(|&x| f64::from(x)).sum::<f64>() / columns as f64;
        let squares: f64 = row.iter().map(|&x| (f64::from(x) - mean).powi(2)).sum();
        (mean, (squares / columns as f64 + f64::from(EPSILON)).sqrt())
    };
    let moments: Vec<_> = x.host.chunks(columns).map(moments).collect();
    let normalised = |i: usize| {
        let ((mean, deviation), c) = (moments[i / columns], i % columns);
        (x.at(i) - mean) / deviation * gain.at(c) + bias.at(c)
    };
    trial.run(Problem {
        units: rows * columns,
        output: vec![f32::NAN; rows * columns],
        reference: Reference::within(2e-5, &normalised),
        ours: &|turn, y| {
            launch_as!(turn, layer_norm, rows, any of LINES,
                (columns, &x.ours, &gain.ours, &bias.ours, y))
        },
        peer: Counterpart::new(
            [rows, 1],
            [THREADS, 1],
            &[int(columns), x.peer(), gain.peer(), bias.peer(), Output],
        ),
    })
}
