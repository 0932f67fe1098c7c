//! `y += a * x`, one element in each thread.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn saxpy(a: f32, #[specialize] x: &[f32], #[specialize] y: &mut [f32]) {
        let i = global_idx().x;
        if i < y.len() {
            y[i] += a * x[i];
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::saxpy),
    cuda: include_str!("saxpy.cu"),
    unit: "element",
    kind: Kind::Streaming { bytes_per_unit: 12 },
    shapes: Shapes {
        small: &[1 << 14],
        large: &[1 << 26],
        odd: &[50_000_017],
        traced: &[1 << 10],
        tiny: &[1003],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let ([len], a) = (trial.shape(), 0.75);
    let (x, y) = (trial.reals(len, -1.0..1.0)?, trial.reals(len, -1.0..1.0)?.host);
    trial.run(Problem {
        units: len,
        output: y.clone(),
        reference: Reference::within(1e-6, &|i| f64::from(y[i]) + f64::from(a) * x.at(i)),
        ours: &|turn, y| launch_as!(turn, saxpy, cover(len), any of LINES, (a, &x.ours, y)),
        peer: Counterpart::covering(
            [len, 1],
            [THREADS, 1],
            &[float(a), x.peer(), Output, int(len)],
        ),
    })
}
