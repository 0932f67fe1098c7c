//! Transposes a matrix, a tile at a time through shared memory.

use super::prelude::*;

const TILE: usize = 32;
/// A block has this many rows of threads.
const ROWS: usize = 8;

plain_and_specialised! {
    #[gpu_kernel]
    fn transpose(#[specialize] from: View2<f32>, #[specialize] to: ViewMut2<f32>) {
        let tile = shared!([[f32; TILE + 1]; TILE]);
        let (left, top, x) = (block_idx().x * TILE, block_idx().y * TILE, thread_idx().x);
        for pass in 0..TILE / ROWS {
            let y = pass * ROWS + thread_idx().y;
            if top + y < from.rows() && left + x < from.columns() {
                tile[y][x] = from[(top + y, left + x)];
            }
        }
        sync_threads();
        for pass in 0..TILE / ROWS {
            let y = pass * ROWS + thread_idx().y;
            if left + y < to.rows() && top + x < to.columns() {
                to[(left + y, top + x)] = tile[x][y];
            }
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::transpose),
    cuda: include_str!("transpose.cu"),
    unit: "element",
    kind: Kind::Streaming { bytes_per_unit: 8 },
    shapes: Shapes {
        small: &[128, 128],
        large: &[8192, 8192],
        odd: &[7001, 6007],
        traced: &[64, 64],
        tiny: &[37, 45],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let [rows, columns] = trial.shape();
    let from = trial.reals(rows * columns, -1.0..1.0)?;
    let (across, down) = (columns.div_ceil(TILE), rows.div_ceil(TILE));
    trial.run(Problem {
        units: rows * columns,
        output: vec![f32::NAN; rows * columns],
        reference: Reference::exact(&|i| from.at(i % rows * columns + i / rows)),
        ours: &|turn, to| {
            let (from, to) = (from.ours.view((rows, columns))?, to.view_mut((columns, rows))?);
            launch_as!(turn, transpose, (across, down), (TILE, ROWS), (from, to))
        },
        peer: Counterpart::new(
            [across, down],
            [TILE, ROWS],
            &[int(rows), int(columns), from.peer(), Output],
        ),
    })
}
