//! Transposes a matrix through shared memory: `cargo run --release --example transpose [SIDE]`.

mod support;

use kernel_runtime::prelude::*;
use support::{Outcome, Sizes};

const TILE: usize = 32;
/// A block has this many rows of threads, so each thread moves four elements.
const ROWS: usize = 8;

/// Neighbouring threads read neighbours and write neighbours; the tile turns in between.
#[gpu_kernel]
fn transpose(from: View2<f32>, to: ViewMut2<f32>) {
    // The spare column puts the elements of a column in different banks.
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

fn turn(device: &Device, side: usize) -> Outcome {
    let values: Vec<f32> = (0..side * side).map(|i| (i % 16_777_213) as f32).collect();
    let (from, mut to) = (device.upload(&values)?, device.zeros::<f32>(side * side)?);
    let (shape, tiles) = ((side, side), side.div_ceil(TILE));
    let seconds = support::time(device, || {
        launch!(transpose, (tiles, tiles), (TILE, ROWS), (from.view(shape)?, to.view_mut(shape)?))
    })?;

    let turned = to.to_vec()?;
    if let Some(i) = (0..side * side).find(|&i| turned[i] != values[i % side * side + i / side]) {
        return Err(format!("row {}, column {} is wrong", i / side, i % side).into());
    }
    let speed = (2 * size_of_val(&values[..])) as f64 / seconds / 1e9;
    println!("transposed {side} × {side} correctly on {device}: {speed:.3} GB/s");
    Ok(())
}

fn main() -> std::process::ExitCode {
    support::run(Sizes { on_cpu: 2048, on_gpu: 8192, most: 32_768 }, turn)
}
