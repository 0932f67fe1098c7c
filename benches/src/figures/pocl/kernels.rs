//! The kernels that are measured only beside PoCL.

use kernel_runtime::prelude::*;

use crate::barriers::{BLOCK, TILE};

/// Written in one piece, as its counterpart is.
#[gpu_kernel]
pub fn mandelbrot(n: usize, out: &mut [u32]) {
    let (column, row) = (global_idx().x, global_idx().y);
    if column >= n || row >= n {
        return;
    }
    let (re, im) = (3.0 * column as f32 / n as f32 - 2.0, 3.0 * row as f32 / n as f32 - 1.5);
    let (mut x, mut y, mut step) = (0.0, 0.0, 0);
    while step < 256 && x * x + y * y <= 4.0 {
        let next_x = x * x - y * y + re;
        y = 2.0 * x * y + im;
        x = next_x;
        step += 1;
    }
    out[row * n + column] = step;
}

#[gpu_kernel]
pub fn transpose(n: usize, a: &[f32], out: &mut [f32]) {
    let mut tile = shared!([[f32; TILE + 1]; TILE]);
    let (x, y) = (thread_idx().x, thread_idx().y);
    let (left, top) = (block_idx().x * TILE, block_idx().y * TILE);
    if top + y < n && left + x < n {
        tile[y][x] = a[(top + y) * n + left + x];
    }
    sync_threads();
    if left + y < n && top + x < n {
        out[(left + y) * n + top + x] = tile[x][y];
    }
}

#[gpu_kernel]
pub fn block_scan(a: &[f32], out: &mut [f32]) {
    let mut sums = shared!([f32; BLOCK]);
    let (me, i) = (thread_idx().x, global_idx().x);
    sums[me] = if i < a.len() { a[i] } else { 0.0 };
    let mut distance = 1;
    while distance < BLOCK {
        sync_threads();
        let earlier = if me >= distance { sums[me - distance] } else { 0.0 };
        sync_threads();
        sums[me] += earlier;
        distance *= 2;
    }
    if i < out.len() {
        out[i] = sums[me];
    }
}

#[gpu_kernel]
pub fn bitonic_sort(a: &[f32], out: &mut [f32]) {
    let mut keys = shared!([f32; BLOCK]);
    let (me, i) = (thread_idx().x, global_idx().x);
    keys[me] = if i < a.len() { a[i] } else { f32::INFINITY };
    for level in 1..=BLOCK.ilog2() {
        for gap in (0..level).rev() {
            sync_threads();
            let other = me ^ (1 << gap);
            if other > me && (keys[me] > keys[other]) == (me & (1 << level) == 0) {
                (keys[me], keys[other]) = (keys[other], keys[me]);
            }
        }
    }
    sync_threads();
    if i < out.len() {
        out[i] = keys[me];
    }
}

/// The n-body problem along a line.
#[gpu_kernel]
pub fn attraction(a: &[f32], b: &[f32], out: &mut [f32]) {
    let (places, masses) = (shared!([f32; BLOCK]), shared!([f32; BLOCK]));
    let (me, i, n) = (thread_idx().x, global_idx().x, a.len());
    let (own, mut force) = (if i < n { a[i] } else { 0.0 }, 0.0);
    for start in (0..n).step_by(BLOCK) {
        places[me] = if start + me < n { a[start + me] } else { 0.0 };
        masses[me] = if start + me < n { b[start + me] } else { 0.0 };
        sync_threads();
        for k in 0..BLOCK {
            let distance = places[k] - own;
            let square = distance * distance + 0.01;
            force += masses[k] * distance / (square * square.sqrt());
        }
        sync_threads();
    }
    if i < n {
        out[i] = force;
    }
}

#[gpu_kernel]
pub fn stencil(n: usize, a: &[f32], out: &mut [f32]) {
    let (x, y) = (global_idx().x, global_idx().y);
    let at = y * n + x;
    if x > 0 && y > 0 && x < n - 1 && y < n - 1 {
        out[at] = 0.25 * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
    }
}
