//! One step of the heat equation on five points. The edge keeps its values.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn stencil(#[specialize] old: View2<f32>, #[specialize] new: ViewMut2<f32>) {
        let (y, x) = (global_idx().y, global_idx().x);
        if y > 0 && y + 1 < old.rows() && x > 0 && x + 1 < old.columns() {
            let around = old[(y - 1, x)] + old[(y + 1, x)] + old[(y, x - 1)] + old[(y, x + 1)];
            new[(y, x)] = 0.6 * old[(y, x)] + 0.1 * around;
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::stencil),
    cuda: include_str!("stencil.cu"),
    unit: "point",
    kind: Kind::Chain,
    shapes: Shapes {
        small: &[128, 128],
        large: &[8192, 8192],
        odd: &[7001, 6007],
        traced: &[64, 128],
        tiny: &[19, 45],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, columns] = trial.shape();
    let old = trial.reals(rows * columns, -1.0..1.0)?;
    let step = |i: usize| {
        if !(1..rows - 1).contains(&(i / columns)) || !(1..columns - 1).contains(&(i % columns)) {
            return old.at(i);
        }
        0.6 * old.at(i)
            + 0.1
                * [i - columns, i + columns, i - 1, i + 1].map(|at| old.at(at)).iter().sum::<f64>()
    };
    trial.run(Problem {
        units: rows * columns,
        output: old.host.clone(),
        reference: Reference::within(1e-6, &step),
        ours: &|turn, new| {
            let shape = (rows, columns);
            launch_as!(turn, stencil, cover((columns, rows)), any of RECTANGLES,
                (old.ours.view(shape)?, new.view_mut(shape)?))
        },
        peer: Counterpart::covering(
            [columns, rows],
            [32, 8],
            &[int(rows), int(columns), old.peer(), Output],
        ),
    })
}
