//! The pull of all bodies on each, a tile at a time from shared memory.

use super::prelude::*;

/// A position and a mass.
type Body = Vector<f32, 4>;

const SOFTENING: f32 = 0.01;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn nbody(#[specialize] bodies: &[Body], pulls: &mut [Vector<f32, 4>]) {
        let (tile, me, i) = (shared!([Body; THREADS]), thread_idx().x, global_idx().x);
        let body_or_none = |at: usize| bodies.get(at).copied().unwrap_or(Vector::splat(0.0));
        let (own, mut pull) = (body_or_none(i), [0.0; 4]);
        for first in (0..bodies.len()).step_by(THREADS) {
            tile[me] = body_or_none(first + me);
            sync_threads();
            for j in 0..THREADS {
                let [x, y, z, mass] = tile[j].to_array();
                let (dx, dy, dz) = (x - own[0], y - own[1], z - own[2]);
                let nearness = (SOFTENING + dx * dx + dy * dy + dz * dz).rsqrt();
                let strength = mass * nearness * nearness * nearness;
                pull[0] += dx * strength;
                pull[1] += dy * strength;
                pull[2] += dz * strength;
            }
            sync_threads();
        }
        if i < pulls.len() {
            pulls[i] = Vector::new(pull);
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::nbody),
    cuda: include_str!("nbody.cu"),
    unit: "pair",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[256],
        large: &[1 << 17],
        odd: &[100_003],
        traced: &[512],
        tiny: &[301],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [len] = trial.shape();
    let bodies = trial.reals(4 * len, 0.0..1.0)?;
    let pull = |at: usize| {
        let of_one = |other: usize| {
            let apart =
                [0, 1, 2].map(|axis| bodies.at(4 * other + axis) - bodies.at(at / 4 * 4 + axis));
            let square = f64::from(SOFTENING) + apart.iter().map(|d| d * d).sum::<f64>();
            apart
                .get(at % 4)
                .map_or(0.0, |d| d * bodies.at(4 * other + 3) / (square * square.sqrt()))
        };
        (0..len).map(of_one).sum()
    };
    trial.run(Problem {
        units: len * len,
        output: vec![f32::NAN; 4 * len],
        reference: Reference::within(1e-4 * len as f64, &pull).costing(len),
        ours: &|turn, pulls| {
            let (bodies, pulls) = (bodies.ours.as_vectors()?, pulls.as_vectors_mut()?);
            launch_as!(turn, nbody, cover(len), THREADS, (bodies, pulls))
        },
        peer: Counterpart::covering([len, 1], [THREADS, 1], &[bodies.peer(), Output, int(len)]),
    })
}
