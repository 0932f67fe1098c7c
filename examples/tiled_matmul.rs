//! Multiplies `f32` matrices in tiles: `cargo run --release --example tiled_matmul [SIDE]`.

mod support;

use kernel_runtime::prelude::*;
use support::{Outcome, Sizes};

/// A block is a square of this many threads each way, and takes that many terms at a time.
const THREADS: usize = 16;
/// Each thread keeps a square of this many sums each way in registers.
const SUMS: usize = 4;
const TILE: usize = THREADS * SUMS;

#[gpu_device]
fn element_or_zero(matrix: View2<f32>, row: usize, column: usize) -> f32 {
    if row < matrix.rows() && column < matrix.columns() { matrix[(row, column)] } else { 0.0 }
}

#[gpu_kernel(fuse)]
fn tiled_matmul(a: View2<f32>, b: View2<f32>, c: ViewMut2<f32>) {
    let (near_a, near_b) = (shared!([[f32; THREADS]; TILE]), shared!([[f32; TILE]; THREADS]));
    let (x, y) = (thread_idx().x, thread_idx().y);
    let (top, left) = (block_idx().y * TILE, block_idx().x * TILE);
    let mut sums = [[0.0_f32; SUMS]; SUMS];
    for first in (0..a.columns()).step_by(THREADS) {
        for i in 0..SUMS {
            let (row, column) = (i * THREADS + y, i * THREADS + x);
            near_a[row][x] = element_or_zero(a, top + row, first + x);
            near_b[y][column] = element_or_zero(b, first + y, left + column);
        }
        sync_threads();
        for k in 0..THREADS {
            for (i, row) in sums.iter_mut().enumerate() {
                for (j, sum) in row.iter_mut().enumerate() {
                    *sum += near_a[i * THREADS + y][k] * near_b[k][j * THREADS + x];
                }
            }
        }
        sync_threads();
    }
    for i in 0..SUMS {
        for j in 0..SUMS {
            let (row, column) = (top + i * THREADS + y, left + j * THREADS + x);
            if row < c.rows() && column < c.columns() {
                c[(row, column)] = sums[i][j];
            }
        }
    }
}

fn multiply(device: &Device, side: usize) -> Outcome {
    let (a, b) = (support::random_matrix(side, 1), support::random_matrix(side, 2));
    let (left, right) = (device.upload(&a)?, device.upload(&b)?);
    let mut c = device.zeros::<f32>(side * side)?;
    let (shape, tiles) = ((side, side), side.div_ceil(TILE));
    let seconds = support::time(device, || {
        let (a, b, c) = (left.view(shape)?, right.view(shape)?, c.view_mut(shape)?);
        launch!(tiled_matmul, (tiles, tiles), (THREADS, THREADS), (a, b, c))
    })?;
    support::check_product(side, &a, &b, &c.to_vec()?)?;
    let speed = 2.0 * (side as f64).powi(3) / seconds / 1e9;
    println!("multiplied {side} × {side} f32 correctly on {device}: {speed:.3} GFLOP/s");
    Ok(())
}

fn main() -> std::process::ExitCode {
    support::run(Sizes { on_cpu: 768, on_gpu: 4096, most: 32_768 }, multiply)
}
