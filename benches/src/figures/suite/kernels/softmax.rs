//! The softmax of each row, by one warp in three passes.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn softmax(#[specialize] x: View2<f32>, #[specialize] y: ViewMut2<f32>) {
        let r = global_idx().x / warp::size();
        if r >= x.rows() {
            return;
        }
        let row = x.row(r);
        let own = || (warp::lane()..row.len()).step_by(warp::size());
        let most = warp::max(own().map(|c| row[c]).fold(f32::NEG_INFINITY, f32::max));
        let scale = 1.0 / warp::sum(own().map(|c| (row[c] - most).exp()).sum::<f32>());
        for c in own() {
            y[(r, c)] = (row[c] - most).exp() * scale;
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::softmax),
    cuda: include_str!("softmax.cu"),
    unit: "element",
    kind: Kind::Other,
    shapes: Shapes {
        small: &[128, 128],
        large: &[65_536, 1024],
        odd: &[50_021, 1001],
        traced: &[16, 1024],
        tiny: &[9, 75],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, columns] = trial.shape();
    let x = trial.reals(rows * columns, -4.0..4.0)?;
    let total = |row: &[f32]| row.iter().map(|&x| f64::from(x).exp()).sum();
    let totals: Vec<f64> = x.host.chunks(columns).map(total).collect();
    trial.run(Problem {
        units: rows * columns,
        output: vec![f32::NAN; rows * columns],
        reference: Reference::within(1e-4 / columns as f64, &|i| {
            x.at(i).exp() / totals[i / columns]
        }),
        ours: &|turn, y| {
            let shape = (rows, columns);
            launch_as!(turn, softmax, cover(32 * rows), any of LINES,
                (x.ours.view(shape)?, y.view_mut(shape)?))
        },
        peer: Counterpart::covering(
            [32 * rows, 1],
            [THREADS, 1],
            &[int(rows), int(columns), x.peer(), Output],
        ),
    })
}
