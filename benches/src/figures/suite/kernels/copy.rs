//! Copies vectors of 16 bytes, one in each thread.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel]
    fn copy(#[specialize] x: &[Vector<f32, 4>], #[specialize] y: &mut [Vector<f32, 4>]) {
        let i = global_idx().x;
        if i < y.len() {
            y[i] = x[i];
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::copy),
    cuda: include_str!("copy.cu"),
    unit: "vector",
    kind: Kind::Streaming { bytes_per_unit: 32 },
    shapes: Shapes {
        small: &[1 << 12],
        large: &[1 << 24],
        odd: &[12_500_003],
        traced: &[1 << 10],
        tiny: &[301],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let x = trial.reals(4 * len, -1.0..1.0)?;
    trial.run(Problem {
        units: len,
        output: vec![0.0_f32; 4 * len],
        reference: Reference::exact(&|i| x.at(i)),
        ours: &|turn, y| {
            launch_as!(turn, copy, cover(len), any of LINES,
                (x.ours.as_vectors()?, y.as_vectors_mut()?))
        },
        peer: Counterpart::covering([len, 1], [THREADS, 1], &[x.peer(), Output, int(len)]),
    })
}
